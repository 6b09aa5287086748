"""What the page's browser tests share."""

import json

from playwright.sync_api import expect

import rulewright

PHONE = {"width": 375, "height": 667}
SKIRMISH = """format: 1
id: skirmish
name: A skirmish
round: 6 seconds
out_when: self.health <= 0
health: {left: self.health, full: self.full_health}
fight: {order: 1d20 + self.speed, turn: take_turn}
options:
  edge: {type: integer, default: 0}
tables:
  weapons:
    columns:
      damage: dice
      pierce: {type: integer, default: 0}
    rows:
      club: {damage: 1d6}
      great_spear: {damage: 1d8, pierce: 1}
sheet:
  health: {type: integer, default: 8}
  full_health: {type: integer, default: 8}
  speed: {type: integer, default: 0, label: Quickness}
  armour: {type: integer, default: 0}
  weapon: {row_of: weapons, default: club}
characters:
  bandit: {health: 4, full_health: 4}
  knight: {health: 12, full_health: 12, speed: 100, weapon: great_spear}
conditions:
  dazed: {label: Seeing stars}
procedures:
  use_weapon:
    inputs: {attacker: character, target: character}
    outputs: {harm: integer}
    steps:
      - id: harm
        note: Armour is taken from every blow.
        set:
          harm: max(0, roll(attacker.weapon.damage) + edge - max(0, target.armour - attacker.weapon.pierce))
          target.health: target.health - harm
  take_turn:
    inputs: {who: character}
    steps:
      - call: use_weapon
        with: {attacker: who, target: "lowest_by(foes(who), health)"}
"""

# Stands between the page and its transport, whichever that is.
_MEDDLER = """import * as real from "./transport.js?real";
export const start = (report) => real.start((window.report = report));
export async function send(path, body, signal, ...more) {
  await window.meddle?.(path, body, signal);
  return real.send(path, body, signal, ...more);
}"""


def allow_meddling(page):
    """Call it before the page opens. `window.meddle(path, body, signal)` can then hold a request back, or fail it."""
    page.route("**/state/transport.js", lambda route: route.fulfill(body=_MEDDLER, content_type="text/javascript"))


def press(page, name):
    button = page.get_by_role("button", name=name, exact=True)
    expect(button).to_be_enabled()  # A click that has to wait scrolls the page
    button.click()


def field(page, name):
    return page.get_by_label(name, exact=True).locator("visible=true")


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def output(page, name):
    return region(page, "Result").locator(".outputs div").filter(has=page.get_by_text(name, exact=True)).locator("dd")


def turn(page):
    return region(page, "The turn").get_by_role("status")


def happened(page):
    return region(page, "What happened")


def editor(page):
    return page.get_by_label("Your rules")


def another_tab(page, view):
    other = page.context.new_page()
    other.goto(f"./#{view}")
    return other


def settled(page):
    expect(page.locator("button[aria-disabled]:not(.off)")).to_have_count(0)
    return page


def character(page, name):
    return page.get_by_role("article", name=name, exact=True)


def unfold(page, title):
    page.locator("summary").get_by_text(title).click()


def go_to(page, view):
    page.get_by_role("link", name=view, exact=True).click()


def upload(page, button, path):
    page.get_by_role("button", name=button, exact=True).locator("+ input").set_input_files(path)


def overwrite(box, text):
    """As a paste would. Firefox's driver fills a box key by key, which the editor would indent."""
    box.evaluate("(box, text) => (box.focus(), box.select(), document.execCommand('insertText', false, text))", text)


def downloaded(page, button):
    if folder := getattr(page.context.browser, "downloads", None):  # Firefox's driver does not report a download
        before = set(folder.iterdir())
        press(page, button)
        for _ in range(100):
            page.wait_for_timeout(200)
            if new := [
                each for each in set(folder.iterdir()) - before if each.suffix != ".part" and each.stat().st_size
            ]:
                return new[0]
        raise AssertionError("nothing was downloaded")
    with page.expect_download() as download:
        press(page, button)
    return download.value.path()


def double_tap(page, name):
    """Two taps as far apart as a finger's: the server has usually answered the first before the second lands."""
    button = page.get_by_role("button", name=name, exact=True)
    expect(button).to_be_enabled()
    button.evaluate(
        """async (button) => {
            button.scrollIntoView({block: "nearest"});
            const {x, y} = button.getBoundingClientRect();
            button.click();
            await new Promise((resolve) => setTimeout(resolve, 200));
            document.elementFromPoint(x + 9, y + 9).click();
        }"""
    )


def enter_dice(page, faces):
    box = page.locator(".needs input")
    box.fill(faces)
    box.press("Enter")
    expect(box.and_(page.locator(":valid"))).to_have_count(0)


def stored(page, name):
    return json.loads(page.evaluate("key => localStorage.getItem(key)", f"rulewright.{name}"))


def saved(page):
    return stored(page, "encounter")["encounter"]


def skirmish(bandits=2):
    """What a browser stores, at the knight's turn."""
    encounter = rulewright.Encounter(rulewright.loads(SKIRMISH))
    encounter.add("Ada", like="knight", side="heroes")
    encounter.add("Bandit", like="bandit", copies=bandits, side="foes")
    encounter.next_turn()
    kept = {"encounter": encounter.to_json(), "source": SKIRMISH, "choice": "rulewright.draft.1"}
    return {"draft.1": {"source": SKIRMISH}, "encounter": kept}


def crypt():
    """At the turn of a knight, who has a friend and two foes."""
    encounter = rulewright.Encounter("fifth-edition")
    for name, side in (("Ada", "heroes"), ("Bran", "heroes"), ("Grub", "foes"), ("Snag", "foes")):
        encounter.add(name, like="knight", side=side)
    encounter.next_turn()
    return encounter


def holding(encounter):
    return {"encounter": {"encounter": encounter.to_json()}}


def start_with(page, view, items):
    """Opens a view in a browser that has stored these items."""
    page.goto("page/icon.svg")
    texts = {f"rulewright.{name}": json.dumps({"format": 1, **value}) for name, value in items.items()}
    page.evaluate("texts => Object.entries(texts).forEach(([key, text]) => localStorage.setItem(key, text))", texts)
    page.goto(f"./#{view}")
