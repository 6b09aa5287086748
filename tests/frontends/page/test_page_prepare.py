"""Preparing a fight or a day, sharing it, and playing it by the characters' own actions, in a real browser."""

import base64
import gzip
import json
import re

from playwright.sync_api import expect

import rulewright
from helpers import FIXTURES, cli
from page_helpers import (
    allow_meddling,
    another_tab,
    character,
    downloaded,
    enter_dice,
    field,
    press,
    region,
    start_with,
    stored,
    turn,
    unfold,
    upload,
)

BRAWL = (FIXTURES / "features.yaml").read_text(encoding="utf-8")
LURKER = """Bog Lurker
Medium Monstrosity, Unaligned
AC 13
HP 27 (5d8 + 5)
Speed 30 ft.
STR 14 (+2) DEX 12 (+1) CON 12 (+1) INT 3 (-4) WIS 10 (+0) CHA 5 (-3)
CR 1 (XP 200)
Traits
Marsh Lights. Whoever sees its lights forgets the way home.
Actions
Claw. Melee Attack Roll: +4, reach 5 ft. Hit: 6 (1d8 + 2) Slashing damage.
"""


def prepared(fight, choice="only-war-kit", **more):
    return {"fight.1": {"name": "Next week", "choice": choice, "fight": fight}, **more}


def ambush(orks=2):
    squad = {"Kell": {"like": "sergeant"}, "Guardsman": {"like": "guardsman"}}
    return {"sides": {"squad": squad, "orks": {"Ork": {"like": "ork", "copies": orks}}}}


def brawl():
    fight = {"sides": {"us": {"Ada": {"like": "rogue"}}, "them": {"Dragon": {"like": "dragon", "health": 30}}}}
    return prepared(fight, "rulewright.draft.1", **{"draft.1": {"source": BRAWL}})


def chance_of(page, side):
    """Once it is final."""
    expect(page.locator(".headline")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    return int(re.search(r"(\d+)%", region(page, "Chances").get_by_role("row", name=side).inner_text())[1])


def saved_as(page, path):
    path.write_bytes(downloaded(page, "Save").read_bytes())
    return path


def test_a_fight_is_built_from_heroes_the_bestiary_and_a_pasted_block_on_a_phone(phone, tmp_path):
    phone.goto("./#prepare")
    field(phone, "Ruleset").select_option("fifth-edition-srd")
    party, foes = region(phone, "Party"), region(phone, "Foes")
    expect(party.locator(".choices .name").first).to_contain_text("Level 1")
    press(party, "Add Paladin")
    field(character(phone, "Paladin"), "Level").select_option("3")
    press(party, "Add Rogue")
    expect(field(character(phone, "Rogue"), "Level")).to_have_value("3")
    field(foes, "Search the stock").fill("cr 1/4 wolf")
    expect(foes.locator(".choices .name")).to_have_text([re.compile("^Wolf"), re.compile("^Giant Wolf Spider")])
    for _ in range(2):
        press(foes, "Add Wolf")
    press(foes, "Paste")
    field(foes, "Stat blocks").fill(LURKER)
    expect(foes).to_contain_text("Left out: Marsh Lights")
    press(foes, "Add Bog Lurker")
    chance = chance_of(phone, "Party")
    expect(phone.locator(".at-a-glance")).to_contain_text(f"{chance}%")
    expect(phone.locator(".at-a-glance")).to_be_in_viewport(ratio=1)
    expect(region(phone, "Report")).to_contain_text(re.compile("Paladin.*Bog Lurker.*Marsh Lights", re.S))
    odds = cli(["fight", saved_as(phone, tmp_path / "fight.yaml"), "--seed", "1", "--json"]).json
    assert odds["sides"] == {"party": ["Paladin", "Rogue"], "foes": ["Wolf 1", "Wolf 2", "Bog Lurker"]}
    assert abs(100 * odds["wins"]["party"]["chance"] - chance) < 3


def test_figures_for_another_fight_are_never_on_show(page):
    allow_meddling(page)
    start_with(page, "prepare", prepared(ambush()))
    before = chance_of(page, "Squad")
    other = another_tab(page, "prepare")
    page.evaluate("void (window.meddle = (path) => path.endsWith('/odds') && new Promise((go) => (window.go = go)))")
    press(other, "One Ork more")
    expect(page.get_by_role("progressbar")).to_be_visible()
    other.close()
    expect(page.locator(".results table, .headline")).to_have_count(0)
    page.wait_for_function("() => Boolean(window.go)")
    page.evaluate("go()")
    assert chance_of(page, "Squad") < before
    press(page, "Edit Kell")
    page.evaluate("window.meddle = null")
    field(page, "Wounds").fill("4+2")
    expect(region(page, "Chances").get_by_role("alert")).to_contain_text("4+2")
    expect(page.locator(".results table, .headline")).to_have_count(0)


def test_a_fight_is_made_fair_or_seventy_thirty_and_that_can_be_undone(page):
    start_with(page, "prepare", prepared(ambush(6)))
    # No number of orks makes it fair, so their Wounds must be changed too.
    for button, wanted, told in (
        ("Make it fair", 50, "Ork: 4. Wounds of Ork:"),
        ("70/30", 70, "The number of Ork: 3."),
    ):
        press(page, button)
        expect(page.locator(".notice")).to_contain_text(told)
        assert abs(chance_of(page, "Squad") - wanted) < 6
        press(page, "Undo")
        assert stored(page, "fight.1")["fight"] == ambush(6)


def test_features_are_added_changed_and_taken_away_by_pointing(page, tmp_path):
    start_with(page, "prepare", brawl())
    before = chance_of(page, "Us")
    press(page, "Edit Dragon")
    unfold(page, "Features (2)")
    unfold(page, "Fire Breath")
    press(page, "Take away Fire Breath")
    unfold(page, "Bite")
    expect(field(page, "Damage")).to_have_value(re.compile(r"2d10 ?\+ ?4"))
    field(page, "Damage").fill("1d4")
    field(page, "Add a feature").select_option("thick_hide")
    field(page, "Points").fill("1")
    assert chance_of(page, "Us") > before
    file = saved_as(page, tmp_path / "fight.yaml")
    (tmp_path / "brawl.yaml").write_bytes(downloaded(page, "Download the draft").read_bytes())
    assert cli(["fight", file, "--runs", "10"]).code == 0
    press(page, "Play this fight")
    expect(turn(page)).to_be_visible()
    press(character(page, "Dragon"), "Sheet")
    unfold(page, "Features (2)")
    expect(page.locator(".features summary")).to_have_text(["Thick hide", "Bite"])
    field(page, "Add a feature").select_option("fist")
    press(page, "Save")
    expect(page.get_by_text("Not saved yet")).to_have_count(0)
    page.reload()
    press(character(page, "Dragon"), "Sheet")
    expect(page.get_by_text("Features (3)")).to_be_visible()


def test_fights_and_rests_make_a_day_that_is_saved_and_opened(page, tmp_path):
    start_with(page, "prepare", prepared(ambush(1)))
    field(page, "Add a rest").select_option(label="1 hour")
    press(page, "Add another fight")
    expect(region(page, "Chances")).to_contain_text("Add the foes of fight 2")
    press(region(page, "Fight 2"), "Add Hound")
    chance = chance_of(page, "All")
    expect(region(page, "Report").locator("tbody tr")).to_contain_text(["orks", "foes"])
    file = saved_as(page, tmp_path / "long-day.yaml")
    assert abs(100 * cli(["fight", file, "--seed", "1", "--json"]).json["survives"]["chance"] - chance) < 3
    upload(page, "Open", file)
    expect(field(page, "Fight").locator("option:checked")).to_have_text("long-day")
    page.reload()
    assert chance_of(page, "All") == chance
    for name in ("Remove Fight 2", "Remove Wait 1 hour"):
        press(page, name)
    assert chance_of(page, "Squad") >= chance
    assert len(stored(page, "fight.1")["fight"]["day"]) == 3


def test_a_file_that_cannot_be_opened_says_why_and_a_terse_one_opens(page, tmp_path):
    start_with(page, "prepare", prepared(ambush()))
    for text, cause in (
        ("ruleset: lost.yaml\nsides: {a: {B: {}}}", "“lost.yaml”, which is not here"),
        ("sides: [", "line 1"),
    ):
        (tmp_path / "bad.yaml").write_text(text)
        upload(page, "Open", tmp_path / "bad.yaml")
        expect(region(page, "This fight").get_by_role("alert")).to_contain_text(cause)
    expect(field(page, "Fight").locator("optgroup").first.locator("option")).to_have_text(["Next week"])
    day = "day:\n  - sides: {b: {C: {}}}\n  - next\n"
    (tmp_path / "terse.yaml").write_text("ruleset: only-war-kit\nsides:\n  a:\n    B:\n" + day, encoding="utf-16")
    upload(page, "Open", tmp_path / "terse.yaml")
    expect(region(page, "Next")).to_be_visible()


def test_another_game_starts_a_new_fight_and_a_removal_is_undone_in_view_on_a_phone(phone):
    start_with(phone, "prepare", prepared(ambush()))
    press(phone, "Remove Kell")
    expect(phone.get_by_role("button", name="Undo")).to_be_in_viewport(ratio=1)
    press(phone, "Undo")
    field(phone, "Ruleset").select_option("torg-kit")
    expect(field(phone, "Fight").locator("option:checked")).to_have_text("A new fight")
    assert stored(phone, "fight.1") == {"format": 1, **prepared(ambush())["fight.1"]}


def test_a_party_is_kept_for_the_next_fight(page):
    start_with(page, "prepare", prepared(ambush()))
    squad = region(page, "Squad")
    press(page, "Edit Guardsman")
    field(page, "Called").fill("Mira")
    page.keyboard.press("Enter")
    for name in ("Add…", "Kept parties", "Keep"):
        press(squad, name)
    press(page, "New")
    page.reload()
    press(region(page, "Party"), "Add Kell, Mira")
    expect(character(page, "Mira")).to_contain_text("Wounds 11")


def test_every_sample_opens_in_the_builder(page):
    page.goto("./#prepare")
    samples = field(page, "Fight").locator("optgroup[label^=Samples] option")
    expect(samples.first).to_be_attached()
    for name in samples.all_inner_texts():
        field(page, "Fight").select_option(label=name)
        expect(field(page, "Fight")).not_to_have_value(re.compile("^sample"))
        expect(field(page, "Fight").locator("option:checked")).to_have_text(name)
        expect(page.locator(".member small").last).to_contain_text(re.compile(r"\d"))
        expect(page.locator(".error")).to_have_count(0)


def test_a_comparison_shows_the_range_of_its_change(page):
    start_with(page, "prepare", prepared(ambush(3)))
    unfold(page, "Under a house rule")
    field(page, "Compare with").select_option("only-war-kit+fury-on-nine")
    row = region(page, "Chances").get_by_role("row", name="Squad")
    expect(row.get_by_role("cell").last).to_have_text(re.compile(r"[+−]?\d+ to [+−]?\d+"))


def test_what_if_compares_sweeps_and_makes_a_grid_and_goes_when_the_fight_changes(page):
    start_with(page, "prepare", prepared(ambush()))
    unfold(page, "What if…")
    answer = page.get_by_role("group", name="What if")
    field(page, "For").select_option(label="All of Squad")
    field(page, "Change").select_option("wounds")
    field(page, "To").fill("+=20")
    press(page, "Try it")
    expect(answer).to_contain_text("raises the chance")
    field(page, "To").fill("+=0,20")
    expect(answer).to_have_count(0)
    press(page, "Change a second thing")
    field(page, "For").last.select_option(label="Ork")
    field(page, "To").last.fill("3,9")
    press(page, "Try it")
    (few, many), (few_when_tough, _) = (
        [int(each) for each in re.findall(r"(\d+)%", row)] for row in grid_of(answer, "Download the chart")
    )
    assert many < 5 < few < few_when_tough
    assert downloaded(page, "Download the chart").read_text().startswith("<svg")
    press(page, "One Ork more")
    expect(answer).to_have_count(0)


def grid_of(answer, last):
    expect(answer.get_by_role("button", name=last)).to_be_visible()
    return answer.locator("tr").all_inner_texts()[1:]


def shared(page):
    press(page, "Share")
    expect(field(page, "Link").and_(page.locator("input"))).to_have_value(re.compile("#shared/"))
    return page.locator("input[readonly]").input_value()


def test_a_shared_rule_shows_its_odds_and_its_copy_replaces_nothing(page, device):
    page.goto("./#write")
    link = shared(page)
    mine = {"source": "format: 1\nid: my-house-rules\nname: My house rules\n# Mine\n"}
    friend = device()
    start_with(friend, "play", {"draft.1": mine})
    friend.goto(link + ").")
    expect(region(friend, "Link")).to_contain_text("Every hit deals 2 more Damage")
    expect(region(friend, "Odds")).to_contain_text("(+2.00)")
    assert friend.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('rulewright.draft')).length") == 1
    press(friend, "Keep a copy")
    expect(field(friend, "Draft").locator("option")).to_have_text(["My house rules", "My house rules 2"])
    assert stored(friend, "draft.1")["source"] == mine["source"]


def test_a_shared_fight_brings_its_draft(page, device):
    start_with(page, "prepare", brawl())
    chance = chance_of(page, "Us")
    friend = device()
    friend.goto(shared(page))
    assert chance_of(friend, "Us") == chance
    press(friend, "Keep a copy")
    expect(field(friend, "Ruleset").locator("option:checked")).to_have_text("A brawl with features")
    assert chance_of(friend, "Us") == chance


def test_markup_in_a_fights_names_is_text_wherever_it_is_shown(page):
    markup = "<img src=x onerror=alert(1)><b>bold</b>"
    sides = {markup: {f"{markup}A": {"like": "sergeant"}}, "orks": {f"{markup}B": {"like": "ork", "copies": 2}}}
    start_with(page, "prepare", {"fight.1": {"name": markup, "choice": "only-war-kit", "fight": {"sides": sides}}})
    for link in ("./#prepare", shared(page)):
        page.goto(link)
        expect(page.locator("table.report").first).to_contain_text(markup)
        expect(page.locator("main img, main b")).to_have_count(0)
    expect(region(page, "Link").get_by_role("heading")).to_have_text(markup)


def test_a_link_that_is_cut_short_or_unpacks_too_far_is_refused(page):
    def packed(data):
        return base64.urlsafe_b64encode(gzip.compress(json.dumps(data).encode())).decode().rstrip("=")

    for text, cause in (
        (packed({"format": 1, "source": BRAWL})[:-6], "cut short"),
        (packed({"format": 1, "source": "#" * 3_000_000}), "more than 1 MB"),
        (packed({"format": 1, "fight": 7}), "cut short or changed"),
        (packed({"format": 2}), "a newer Rulewright"),
    ):
        page.goto(f"./#shared/{text}")
        expect(page.get_by_role("alert").last).to_contain_text(cause)


def at_the_dragons_turn():
    encounter = rulewright.Encounter(rulewright.loads(BRAWL))
    encounter.add("Dragon", {"health": 24}, like="dragon", side="them")
    for name in ("Ada", "Bo"):
        encounter.add(name, like="rogue", side="us")
    encounter.next_turn()
    kept = {"encounter": encounter.to_json(), "source": BRAWL, "choice": "rulewright.draft.1"}
    return {"draft.1": {"source": BRAWL}, "encounter": kept, "settings": {"ownDice": True}}


def test_own_actions_are_buttons_with_uses_left(phone):
    start_with(phone, "encounter", at_the_dragons_turn())
    breath = phone.get_by_role("button", name="Fire Breath", exact=True)
    expect(breath).to_contain_text("1/1")
    for name in ("Fire Breath", "On Ada", "On Bo", "Use on 2 targets"):
        press(phone, name)
    enter_dice(phone, "2 2")
    for name in ("Ada", "Bo"):
        expect(phone.locator(".needs")).to_contain_text(name)
        press(phone, "No")
    expect(character(phone, "Bo")).to_contain_text("16")
    expect(breath).to_contain_text("0/1")
    expect(region(phone, "The turn")).to_contain_text("Actions 0/1")
    expect(bite := phone.get_by_role("button", name="Bite")).to_be_disabled()
    bite.click(force=True)
    expect(phone.locator(".turn .warning")).to_contain_text("Bite: not enough actions")
    for name in ("Next turn", "Rapier"):
        press(phone, name)
    enter_dice(phone, "6")
    expect(character(phone, "Dragon").locator(".figure")).to_contain_text("14")


def test_the_odds_of_a_reaction_are_given_only_when_asked_for_and_change_nothing(page):
    start_with(page, "encounter", at_the_dragons_turn())
    press(page, "What should Dragon do?")
    advice = page.get_by_role("group", name="Advice")
    expect(advice.get_by_role("row", name="Bite")).to_have_count(2)
    press(page, "Bite")
    enter_dice(page, "9 9")
    expect(page.locator(".needs")).to_contain_text("Roll with the blow?")
    expect(advice).to_have_count(0)
    before = stored(page, "encounter")
    press(page, "What are the odds?")
    expect(advice.get_by_role("row", name="No").get_by_role("cell").last).to_have_text("0%")
    expect(advice.get_by_role("row", name="Yes").get_by_role("cell").last).not_to_have_text("0%")
    assert stored(page, "encounter") == before
