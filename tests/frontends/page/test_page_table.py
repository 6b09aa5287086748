"""Slips and second thoughts in the middle of an encounter, in a real browser."""

import json
import re

from playwright.sync_api import expect

import rulewright
from helpers import FIXTURES, HEAD
from page_helpers import (
    SKIRMISH,
    another_tab,
    character,
    crypt,
    double_tap,
    downloaded,
    editor,
    enter_dice,
    field,
    go_to,
    happened,
    holding,
    overwrite,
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


def aim_at(page, name):
    character(page, name).get_by_role("button").first.click()


def test_a_file_saved_under_a_kit_and_a_draft_follows_that_draft_when_opened(page):
    draft = HEAD + "extends: only-war\nsheet: {luck: {type: integer, default: 77}}\n"
    encounter = rulewright.Encounter("only-war-kit")
    encounter.add("Kell", like="sergeant")
    start_with(page, "encounter", {"draft.1": {"source": draft}, **holding(encounter)})
    unfold(page, "Change the rules")
    field(page, "Add a house rule").select_option(label="Test")
    expect(region(page, "Encounter").locator(".chip")).to_be_visible()
    before = stored(page, "encounter")["revision"]
    upload(page, "Open a file", downloaded(page, "Save to a file"))
    expect(page.get_by_text("The characters and the log stay")).to_have_count(0)
    assert stored(page, "encounter")["revision"] != before
    expect(region(page, "Encounter")).not_to_contain_text("not among your drafts")
    start_with(page, "encounter", {"draft.1": {"source": draft.replace("luck", "grit")}})
    press(page, "Sheet")
    expect(field(page, "Grit")).to_have_value("77")


def test_advantage_is_for_one_character_and_one_turn(page):
    start_with(page, "encounter", holding(crypt()))
    unfold(page, "Details of this action")
    field(page, "Advantage").check()
    press(page, "Run")
    expect(happened(page).locator("h3")).to_contain_text(re.compile("advantage: yes", re.I))
    field(page, "Done by").select_option("Bran")
    expect(field(page, "Advantage")).not_to_be_checked()
    for name in ("Bran", "Grub", "Snag", "Ada"):
        press(page, "Next turn")
        expect(turn(page)).to_contain_text(name)
    expect(field(page, "Advantage")).not_to_be_checked()
    press(page, "Run")
    expect(happened(page).locator("h3")).to_contain_text(re.compile("^(?!.*advantage).*Grub", re.I))


def test_a_double_tap_on_roll_the_rest_leaves_the_next_question_waiting(page):
    asking = SKIRMISH.replace("  take_turn:", "      - {ask: Shout?, as: shout, default: true}\n  take_turn:")
    start_with(page, "encounter", {**skirmish(), "draft.1": {"source": asking}, "settings": {"ownDice": True}})
    press(page, "Run")
    rest = page.get_by_role("button", name="Roll the rest for me")
    expect(rest).to_be_enabled()
    rest.evaluate("""async (button) => {
        button.click();
        await new Promise((resolve) => setTimeout(resolve, 200));
        [...document.querySelectorAll(".needs button")].find((each) => each.textContent === "Cancel").click();
    }""")
    expect(settled(page).locator(".needs")).to_contain_text("Shout?")
    double_tap(page, "Cancel")
    expect(happened(page)).to_contain_text("Cancelled")


def test_an_error_goes_when_play_goes_on_in_another_tab(page):
    start_with(page, "encounter", {**skirmish(), "settings": {"ownDice": True}})
    press(page, "Run")
    press(page, "Next turn")
    expect(happened(page)).to_contain_text("Answer it, or cancel it")
    enter_dice(another_tab(page, "encounter"), "3")
    expect(happened(page)).to_contain_text("rolls 3")
    expect(page.locator(".error")).to_have_count(0)


def test_a_broken_draft_plays_as_its_last_good_version_even_if_that_was_never_played(page):
    start_with(page, "write", skirmish())
    for source, verdict in ((SKIRMISH.replace("+ edge", "+ edge + 100"), "No problems"), ("format: [", "Line 1")):
        overwrite(editor(page), source)
        page.wait_for_function(
            "text => localStorage['rulewright.sound.rulewright.draft.1']?.includes(text)", arg="+ 100"
        )
        expect(region(page, "Problems")).to_contain_text(verdict)
    go_to(page, "Encounter")
    expect(page.locator(".notice").first).to_contain_text("the last good version is in use")
    press(page, "Run")
    expect(page.locator(".outputs dd")).to_have_text(re.compile(r"10\d"))


def test_auto_turn_plays_whoever_is_shown_and_then_the_next(page):
    start_with(page, "encounter", skirmish())
    press(page, "Next turn")
    expect(turn(page)).to_contain_text("Bandit 1")
    for name in ("Bandit 1", "Bandit 2"):
        before = saved(page)["characters"][0]["sheet"]["health"]
        press(page, "Auto turn")
        assert saved(settled(page))["characters"][0]["sheet"]["health"] < before
        expect(turn(page)).to_contain_text(name)


def test_a_wounded_character_from_an_older_file_and_a_mistyped_number_leave_full_health_right(page):
    page.goto("./#encounter")
    upload(page, "Open a file", file := FIXTURES / "encounter-wounded-second-release.json")
    expect(page.locator(".figure")).to_have_text("6/13")
    press(page, "Next turn")
    expect(turn(page)).to_contain_text("Otto")
    expect(page.locator(".figure")).to_have_text("6/13")
    assert saved(page)["log"][:-1] == json.loads(file.read_text())["log"]
    press(page, "Undo")
    expect(turn(page)).to_contain_text("Not started")
    expect(page.locator(".figure")).to_have_text("6/13")
    press(page, "Sheet")
    for wounds in ("130", "13"):
        field(page, "Wounds").fill(wounds)
        press(page, "Save")
        expect(page.locator(".figure")).to_contain_text(f"{wounds}/")
    expect(page.locator(".figure")).to_have_text("13/13")


def test_a_second_spell_leaves_out_the_dead_and_sums_up_every_target(page):
    encounter = crypt()
    encounter.edit("Bran", {"hp": 900, "max_hp": 900})
    start_with(page, "encounter", holding(encounter))
    field(page, "Action").select_option("save_for_half")
    for name in ("Grub", "Bran"):
        aim_at(page, name)
    field(page, "Damage").fill("2d6+400")
    field(page, "DC").fill("14")
    press(page, "Run")
    expect(page.locator(".upshot")).to_contain_text(re.compile("Grub.*Bran|Bran.*Grub", re.S))
    aim_at(page, "Snag")
    expect(region(page, "The turn").locator(".chip")).to_have_text(["Bran×", "Snag×"])


def test_healing_offers_a_hurt_friend_first(page):
    encounter = crypt()
    for name, harm in (("Bran", 5), ("Grub", 9)):
        encounter.run("deal_damage", {"target": name, "damage": harm, "damage_type": "fire"}, seed=1)
    start_with(page, "encounter", holding(encounter))
    field(page, "Action").select_option("heal")
    expect(field(page, "Target")).to_have_value("Bran")


def test_saving_during_a_question_says_that_the_action_is_not_in_the_file(page):
    start_with(page, "encounter", {**skirmish(), "settings": {"ownDice": True}})
    press(page, "Run")
    expect(region(page, "Encounter")).to_contain_text("under way, and will not be in the file")
    enter_dice(page, "1")
    expect(region(page, "Encounter")).not_to_contain_text("under way")


def test_a_stock_character_can_be_renamed_but_not_to_anothers_name_in_other_letters(page):
    start_with(page, "encounter", skirmish())
    press(character(page, "Bandit 1"), "Sheet")
    field(page, "Called").fill("ada")
    press(page, "Save")
    expect(character(page, "Bandit 1").get_by_role("alert")).to_contain_text("Ada")
    field(page, "Called").fill("Scar")
    press(page, "Save")
    expect(character(page, "Scar")).to_be_visible()
    unfold(page, "Add a character")
    field(page, "Name").fill("SCAR")
    press(page, "Add")
    expect(region(page, "Add characters").get_by_role("alert")).to_contain_text("Scar")
