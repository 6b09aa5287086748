"""The Encounter view in a real browser."""

import json
import re

from playwright.sync_api import expect

import rulewright
from helpers import FIXTURES, HEAD, cli
from page_helpers import (
    PHONE,
    SKIRMISH,
    allow_meddling,
    character,
    crypt,
    double_tap,
    downloaded,
    enter_dice,
    field,
    go_to,
    happened,
    holding,
    press,
    region,
    saved,
    settled,
    skirmish,
    start_with,
    stored,
    turn,
    unfold,
    upload,
)


def wfrp(**sheet):
    encounter = rulewright.Encounter("wfrp")
    encounter.add_party({"Otto": sheet, "Grimm": {}})
    return encounter


def test_four_heroes_and_six_foes_are_set_up_from_stock_in_under_twenty_presses(page):
    stock = [each["label"] for each in rulewright.load("wfrp-kit").describe()["characters"].values()]
    page.goto("./#encounter")
    field(page, "Ruleset").select_option("wfrp-kit")
    heroes, foes = (
        [f"Add {name} to {side}" for name in names] for side, names in (("Heroes", stock[:4]), ("Foes", stock[-1:] * 6))
    )
    presses = ["Start an encounter", *heroes, *foes, "Add 10 characters", "Roll the order", "Next turn"]
    for name in presses:
        page.get_by_role("button", name=re.compile(f"^{name}$", re.I)).click()
        while page.get_by_role("button", name="Undo").count() and settled(page).locator(".needs").count():
            press(page, "No")
    expect(turn(page)).to_contain_text("Round 1")
    expect(region(page, "Heroes")).to_contain_text("4 of 4 standing")
    expect(region(page, "Foes")).to_contain_text("6 of 6 standing")
    assert len(saved(page)["log"][1]["dice"]) >= 10
    assert len(presses) + 2 < 20


def test_a_fight_to_its_end_with_undo_and_redo(page):
    start_with(page, "encounter", {**skirmish(), "settings": {"ownDice": True}})
    expect(character(page, "Ada")).to_have_attribute("aria-current", "true")
    character(page, "Bandit 2").get_by_role("button").first.click()
    press(page, "Run")
    expect(page.locator(".needs")).to_contain_text("1d8")
    enter_dice(page, "3")
    expect(character(page, "Bandit 2").get_by_label("Health")).to_have_js_property("value", 1)
    press(page, "Undo")
    expect(happened(page)).to_contain_text(re.compile("Took back: .*Bandit 2"))
    expect(character(page, "Bandit 2")).to_contain_text("4/4")
    page.reload()
    press(page, "Redo")
    expect(character(page, "Bandit 2")).to_contain_text("1/4")
    expect(page.get_by_role("button", name="Redo")).to_be_disabled()
    for standing in (1, 0):
        press(page, "Run")
        enter_dice(page, "8")
        expect(region(page, "Foes")).to_contain_text(f"{standing} of 2 standing")
    expect(character(page, "Bandit 1")).to_contain_text("out")
    expect(happened(page)).to_contain_text("The fight is won by heroes")


def test_a_double_tap_is_one_action(page):
    start_with(page, "encounter", skirmish(bandits=4))
    for button, actions in (("Run", 4), ("Next turn", 5)):
        double_tap(page, button)
        assert len(saved(settled(page))["log"]) == actions


def test_a_death_roll_outlasts_next_turn_a_reload_another_view_and_a_lost_network(page):
    encounter = wfrp(fate_points=2)
    encounter.apply("bleeding", "Otto")
    allow_meddling(page)
    start_with(page, "encounter", {"encounter": {"encounter": encounter.to_json()}})
    field(page, "I roll my own dice").check()
    page.reload()
    expect(field(page, "I roll my own dice")).to_be_checked()
    while not page.locator(".needs").count():
        press(page, "Next turn")
        settled(page)
    expect(page.locator(".needs")).to_contain_text("Otto")
    enter_dice(page, "7")

    def still_asks():
        expect(page.locator(".needs")).to_contain_text(re.compile("Otto.*Spend a Fate Point"))
        expect(happened(page)).to_contain_text("rolls 7")

    press(page, "Next turn")
    expect(page.locator(".needs .error")).to_contain_text("Answer it, or cancel it")
    still_asks()
    page.reload()
    still_asks()
    go_to(page, "Odds")
    page.go_back()
    still_asks()
    page.evaluate("void (window.meddle = (path) => path.endsWith('/next') && Promise.reject(new TypeError()))")
    press(page, "Yes")
    expect(page.locator(".needs .error")).to_contain_text("The server did not answer")
    still_asks()
    page.evaluate("window.meddle = null")
    double_tap(page, "Yes")
    assert saved(settled(page))["characters"][0]["sheet"]["fate_points"] == 1
    assert saved(page)["log"][-1]["dice"] == [7]


def test_every_tab_has_the_current_encounter(page):
    start_with(page, "encounter", {"encounter": {"encounter": wfrp().to_json()}})
    other = page.context.new_page()
    other.goto("./#encounter")
    expect(character(other, "Otto")).to_be_visible()
    unfold(page, "Start another")
    field(page, "Ruleset").select_option("torg")
    press(page, "Start an encounter")
    field(page, "Name").fill("Zed")
    field(page, "How many").fill("2")
    press(page, "Add")
    expect(character(other, "Zed 2")).to_be_visible()
    press(other, "Next turn")
    expect(turn(page)).to_have_text("Round 1: Zed 1's turn")
    shown = cli(["encounter", downloaded(page, "Save to a file"), "show", "--json"]).json
    assert (shown["round"], shown["turn"]) == (1, "Zed 1")


def test_a_reply_that_another_tab_has_overtaken_is_not_counted(page):
    allow_meddling(page)
    start_with(page, "encounter", {"encounter": {"encounter": wfrp().to_json()}})
    other = page.context.new_page()
    other.goto("./#encounter")
    page.evaluate("void (window.meddle = (path) => path.endsWith('/next') && new Promise((go) => (window.go = go)))")
    press(page, "Next turn")
    for who in ("Otto", "Grimm"):
        press(other, "Next turn")
        expect(turn(page)).to_contain_text(who)
    page.evaluate("go()")
    expect(happened(page)).to_contain_text("changed in another tab")
    expect(turn(other)).to_have_text("Round 1: Grimm's turn")


def test_an_edit_changes_only_what_was_edited_and_other_typing_stays(page):
    start_with(page, "encounter", {"encounter": {"encounter": wfrp(lost=["hand", "hand"]).to_json()}})
    before = saved(page)["characters"]
    for name, wounds in (("Grimm", "3"), ("Otto", "5")):
        press(character(page, name), "Sheet")
        field(character(page, name), "Wounds").fill(wounds)
    press(character(page, "Otto"), "Save")
    unfold(page, "Add a character")
    field(page, "Name").fill("7")
    press(page, "Add")
    expect(page.get_by_role("article")).to_have_text([re.compile("Otto"), re.compile("Grimm"), re.compile("^37")])
    field(page, "Name").fill("Half a na")
    go_to(page, "Odds")
    page.go_back()
    expect(field(page, "Name")).to_have_value("Half a na")
    expect(field(character(page, "Grimm"), "Wounds")).to_have_value("3")
    before[0]["sheet"]["wounds"] = before[0]["full_health"] = 5  # the fight has not begun
    assert saved(page)["characters"][:2] == before


def test_options_conditions_sides_and_weapons_can_be_set(page):
    start_with(page, "encounter", skirmish())
    unfold(page, "Options")
    field(page, "Edge").fill("2")
    press(page, "Set the options")
    unfold(page, "Apply a condition")
    field(page, "For").fill("2 rounds")
    press(page, "Apply")
    expect(character(page, "Ada")).to_contain_text("Seeing stars (2 rounds left)")
    press(character(page, "Bandit 1"), "Sheet")
    field(page, "Quickness").fill("4")
    field(page, "Weapon").select_option("great_spear")
    field(page, "Side").fill("heroes")
    press(page, "Save")
    expect(region(page, "Heroes")).to_contain_text("2 of 2 standing")
    press(page, "End Seeing stars on Ada")
    expect(character(page, "Ada")).not_to_contain_text("Seeing stars")
    sheet = saved(page)["characters"][1]["sheet"]
    assert (saved(page)["options"], sheet["speed"], sheet["weapon"]) == ({"edge": 2}, 4, "great_spear")


def test_on_a_phone_the_turn_the_attack_and_its_result_are_on_one_screen(phone):
    phone.goto("./#encounter")
    field(phone, "Ruleset").select_option("only-war-kit")
    phone.get_by_role("button", name="Try a sample").first.click()
    press(phone, "Next turn")
    expect(turn(phone)).to_contain_text("Round 1")
    run, following = (phone.get_by_role("button", name=name, exact=True) for name in ("Run", "Next turn"))
    parts = [turn(phone), field(phone, "Target"), run, following, happened(phone)]
    places = [part.bounding_box() for part in parts]
    assert all(place["y"] >= 0 and place["y"] + place["height"] <= PHONE["height"] for place in places)
    for button in (run, following):
        settled(phone)
        button.click()
        while settled(phone).locator(".needs").count():
            phone.keyboard.press("Enter")
        expect(button).to_be_focused()
        assert [part.bounding_box() for part in parts] == places
    small = """targets => targets.filter((each) => each.checkVisibility()).map((each) => [each.outerHTML, each.getBoundingClientRect()])
        .filter(([, box]) => Math.min(box.width, box.height) < 43.9)"""
    assert phone.locator("a, button, select, input:not([type=checkbox]), .tick, summary").evaluate_all(small) == []
    phone.add_style_tag(content="html { font-size: 200% }")
    for link in phone.locator("nav a").all():
        assert link.evaluate("link => link.scrollWidth <= link.clientWidth && link.offsetHeight < 100")
        expect(link).to_be_in_viewport(ratio=1)


def test_a_log_too_long_to_send_stays_whole(page):
    items = skirmish()
    log = items["encounter"]["encounter"]["log"]
    log[:0] = [{**log[0], "story": ["An old campaign. " * 60]}] * 2000
    assert len(json.dumps(log)) > 2_000_000
    start_with(page, "encounter", items)
    press(page, "Next turn")
    expect(turn(page)).to_contain_text("Bandit 1")
    press(page, "Undo")
    expect(turn(page)).to_contain_text("Ada")
    assert json.loads(downloaded(page, "Save to a file").read_text())["log"] == log


def test_the_chances_of_the_fight_compared_swept_told_and_played_by_tactics(page):
    items = skirmish(bandits=3)
    items["draft.2"] = {"source": SKIRMISH.replace("A skirmish", "Harmless").replace("health - harm", "health")}
    expected = rulewright.Encounter.from_json(items["encounter"]["encounter"], rulewright.loads(SKIRMISH))
    chance = expected.fight_odds(seed=1).to_json()["wins"]["heroes"]["chance"]
    start_with(page, "encounter", items)
    chances = region(page, "Chances")
    expect(chances.get_by_role("row", name="Heroes")).to_contain_text(f"{chance:.0%}")
    unfold(page, "Tell one fight")
    expect(chances.locator(".log")).to_contain_text("Round 1: Bandit")
    unfold(page, "What if…")
    field(page, "To").fill("1..3")
    press(page, "Try it")
    rows = page.get_by_role("group", name="What if").locator("tbody tr")
    expect(rows.locator("th")).to_have_text(["1", "2", "3"])
    assert abs(int(re.search(r"(\d+)%", rows.last.inner_text())[1]) - 100 * chance) < 7
    unfold(page, "What if…")
    field(page, "Compare with").select_option(label="Harmless")
    expect(chances.get_by_role("row", name="Undecided")).to_contain_text("100%")
    press(page, "Next turn")
    press(page, "Auto turn")
    expect(character(page, "Ada")).not_to_contain_text("12/12")


def test_long_work_can_be_stopped(page):
    allow_meddling(page)
    page.add_init_script("""window.meddle = (path, body, signal) =>
        path.endsWith("/fight") && !window.held && new Promise(() => (window.held = signal))""")
    start_with(page, "encounter", skirmish())
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert page.evaluate(
        "async () => { while (!window.held) await new Promise((go) => setTimeout(go, 50)); return !held.aborted }"
    )
    press(page, "Stop")
    assert page.evaluate("held.aborted")
    press(page, "Work it out")
    expect(region(page, "Chances").get_by_role("row", name="Heroes")).to_be_visible()


def test_what_the_first_release_stored_opens_whole(page):
    items = json.loads((FIXTURES / "browser-format-1.json").read_text(encoding="utf-8"))
    items = {key.removeprefix("rulewright."): value for key, value in items.items()}
    key, source = items["writing"]["draft"], items["encounter"]["source"]
    start_with(page, "write", items)
    expect(page.get_by_label("Your rules")).to_have_value(source)
    expect(field(page, "Draft").locator("option")).to_have_count(2)
    go_to(page, "Play")
    expect(field(page, "Ruleset")).to_have_value(key)
    expect(field(page, "Armour")).to_have_value("4")
    go_to(page, "Encounter")
    expect(turn(page)).to_have_text("Round 1: Kell's turn")
    assert (saved(page), stored(page, "encounter")["choice"]) == (items["encounter"]["encounter"], key)
    press(page, "Undo")
    expect(turn(page)).to_contain_text("Not started")


def test_what_the_second_release_stored_opens_whole_in_the_middle_of_two_rolls_and_a_grid(page):
    items = json.loads((FIXTURES / "browser-second-release.json").read_text(encoding="utf-8"))
    items = {key.removeprefix("rulewright."): value for key, value in items.items()}
    start_with(page, "play", items)
    expect(field(page, "Armour")).to_have_value("4")
    enter_dice(page, "2")
    assert stored(page, "play")["result"]["dice"] == [6, 2]
    go_to(page, "Encounter")
    expect(turn(page)).to_have_text("Round 1: Kell's turn")
    expect(page.get_by_text("Details: Weapon pistol")).to_be_visible()
    expect(region(page, "Encounter")).to_contain_text("Only War kit + My house rules")
    enter_dice(page, "99")
    assert stored(page, "encounter")["last"]["result"]["dice"] == [5, 99]
    assert saved(page)["log"] == items["encounter"]["encounter"]["log"]
    go_to(page, "Write")
    field(page, "Rules to read").select_option("only-war-kit")
    field(page, "Part").select_option("Tables/weapons")
    expect(field(page, "damage, row 2")).to_have_value("7d5")


def test_a_bad_file_is_refused_and_the_open_encounter_stays(page, tmp_path):
    page.goto("./#encounter")
    upload(page, "Open a file", FIXTURES / "encounter-format-1.json")
    expect(character(page, "Otto")).to_contain_text("Stunned (3 rounds left)")
    for text, cause in (
        ("[1, 2", "it is not JSON"),
        ('{"ruleset": {"id": "wfrp"}, "log": [7]}', "its log is missing or damaged"),
        ('{"ruleset": {"id": "lost"}, "log": []}', "“lost”, which is not here"),
        ('{"ruleset": {"id": "wfrp"}, "log": []}', "The encounter is damaged"),
    ):
        (tmp_path / "bad.json").write_text(text)
        upload(page, "Open a file", tmp_path / "bad.json")
        expect(region(page, "Encounter").get_by_role("alert")).to_contain_text(cause)
    expect(turn(page)).to_have_text("Round 1: Grimm's turn")


def test_house_rules_and_a_draft_stack_on_a_kit_in_mid_encounter(page):
    encounter = rulewright.Encounter("only-war-kit")
    encounter.add("Kell", like="sergeant")
    draft = HEAD + "extends:\n  - only-war  # the book\nsheet: {luck: {type: integer, default: 77}}\n"
    start_with(page, "encounter", {"draft.1": {"source": draft}, "encounter": {"encounter": encounter.to_json()}})
    unfold(page, "Change the rules")
    for house_rule in ("Only War, with Fury on a 9", "Test"):
        field(page, "Add a house rule").select_option(label=house_rule)
        expect(region(page, "Encounter").locator(".chip").last).to_contain_text(house_rule)
        press(page, "Next turn")
        assert cli(["encounter", downloaded(settled(page), "Save to a file"), "show"]).code == 0
    opened = rulewright.Encounter.from_json(json.loads(downloaded(page, "Save to a file").read_text()))
    assert opened.show()["characters"]["Kell"]["sheet"]["luck"] == 77
    assert "use_weapon" in opened.ruleset.describe()["procedures"]
    assert opened.run("attack", {"weapon": "1d10"}, dice=[9, 1]).outputs["fury"] is True


def test_a_friend_who_was_healed_is_not_the_next_attacks_target(page):
    start_with(page, "encounter", holding(crypt()))
    field(page, "Target").select_option("Snag")
    field(page, "Action").select_option("heal")
    field(page, "Target").select_option("Bran")
    field(page, "Action").select_option("use_weapon")
    expect(field(page, "Target")).to_have_value("Snag")
    character(page, "Bran").get_by_role("button").first.click()
    field(page, "Action").select_option("heal")
    expect(field(page, "Target")).to_have_value("Bran")
    for name in ("Bran", "Grub", "Snag", "Ada"):
        press(page, "Next turn")
        expect(turn(page)).to_contain_text(name)
    expect(field(page, "Action")).to_have_value("use_weapon")
    expect(field(page, "Target")).to_have_value("Snag")


def test_a_spell_on_several_targets_sets_the_chosen_apart_and_its_result_comes_into_view(phone):
    start_with(phone, "encounter", holding(crypt()))
    field(phone, "Action").select_option("save_for_half")
    for name in ("Grub", "Snag"):
        field(phone, "Targets").select_option(name)
    expect(field(phone, "Targets").locator("optgroup[label='A second time'] option")).to_have_text(["Grub", "Snag"])
    field(phone, "Damage").fill("2d6")
    field(phone, "DC").fill("14")
    press(phone, "Run")
    expect(happened(phone)).to_contain_text("Snag's Hit Points")
    expect(happened(phone)).to_be_in_viewport(ratio=0.95)


def test_a_die_is_not_taken_for_another_when_the_rules_were_edited_meanwhile(page):
    start_with(page, "encounter", {**skirmish(), "settings": {"ownDice": True}})
    press(page, "Run")
    expect(page.locator(".needs")).to_contain_text("1d8")
    start_with(page, "encounter", {"draft.1": {"source": SKIRMISH.replace("1d8", "1d4")}})
    enter_dice(page, "3")
    expect(page.locator(".needs")).to_contain_text(re.compile("1d4.*That last entry was not used"))
    enter_dice(page, "2")
    expect(character(page, "Bandit 1")).to_contain_text("2/4")
