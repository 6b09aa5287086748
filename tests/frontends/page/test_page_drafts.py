"""Drafts in a real browser: writing them, keeping them, and playing by them."""

import json
import re

import pytest
from playwright.sync_api import expect

from helpers import HEAD, cli
from page_helpers import (
    another_tab,
    downloaded,
    editor,
    field,
    go_to,
    overwrite,
    press,
    region,
    start_with,
    stored,
    unfold,
    upload,
)

SEVEN = (
    HEAD + "procedures:\n  p:\n    description: It gives 7.\n    outputs: {x: integer}\n    steps: [{set: {x: 7}}]\n"
)
LOOT = "01-03 A rusty key\n04-06 A {map}"


def type_at_end(page, text):
    editor(page).press("ControlOrMeta+End")
    page.keyboard.type(text)


def paste(page, name, rows):
    field(page, "Table name").fill(name)
    field(page, "Rows").fill(rows)
    press(page, "Add to this draft")


def test_write_shows_problems_examples_and_odds_and_keeps_the_draft(phone, tmp_path):
    phone.goto("./#write")
    expect(region(phone, "Odds")).to_contain_text("(+2.00)")
    starter = editor(phone).input_value()
    overwrite(editor(phone), starter.replace("damage + 2", "damge + 2"))
    expect(region(phone, "Problems")).to_contain_text('Line 13: nothing here is called "damge"')
    expect(phone.locator(".gutter .error")).to_have_text("13")
    overwrite(editor(phone), edited := starter.replace("damage + 2", "damage + 3"))
    phone.reload()
    expect(region(phone, "Examples")).to_contain_text("expected 10, got 11")
    expect(region(phone, "Odds")).to_contain_text("(+3.00)")
    assert downloaded(phone, "Download").read_text() == edited
    (tmp_path / "other.yaml").write_text(starter, encoding="utf-16")
    upload(phone, "Open", tmp_path / "other.yaml")
    expect(editor(phone)).to_have_value(starter)
    expect(field(phone, "Draft").locator("option")).to_have_count(2)


def test_writing_in_two_tabs_loses_nothing(page):
    start_with(page, "write", {"draft.1": {"source": SEVEN}})
    other = another_tab(page, "write")
    expect(editor(other)).to_have_value(SEVEN)
    type_at_end(page, "# An hour of work")
    expect(editor(other)).to_have_value(SEVEN + "# An hour of work")
    type_at_end(other, " ")
    expect(editor(page)).to_have_value(SEVEN + "# An hour of work ")
    assert stored(page, "draft.1")["source"] == SEVEN + "# An hour of work "
    other.keyboard.press("Control+Home")
    other.keyboard.type("# Top\n")
    expect(editor(page)).to_have_value("# Top\n" + SEVEN + "# An hour of work ")
    editor(page).press("!")
    expect(editor(other)).to_have_value("# Top\n" + SEVEN + "# An hour of work! ")


def test_typing_in_a_draft_that_another_tab_deleted_is_kept(page):
    start_with(page, "write", {"draft.1": {"source": SEVEN}, "draft.2": {"source": "name: Second"}})
    other = another_tab(page, "write")
    expect(editor(other)).to_have_value(SEVEN)
    press(page, "Delete")
    expect(editor(page)).to_have_value("name: Second")
    expect(other.get_by_text("This draft was deleted in another tab")).to_be_visible()
    field(other, "Draft").select_option(label="Test")
    type_at_end(other, "# Kept")
    expect(field(page, "Draft").locator("option")).to_have_text(["Test", "Second"])
    other.reload()
    field(other, "Draft").select_option(label="Test")
    expect(editor(other)).to_have_value(SEVEN + "# Kept")


def test_an_edit_reaches_play_an_encounter_and_a_shown_handout_with_a_notice(page):
    start_with(page, "encounter", {"draft.1": {"source": SEVEN}, "choice": {"ruleset": "rulewright.draft.1"}})
    field(page, "Ruleset").select_option(label="Test")
    press(page, "Start an encounter")
    field(page, "Name").fill("Ada")
    press(page, "Add")
    playing, writing = another_tab(page, "play"), another_tab(page, "write")
    press(writing, "Handout")
    expect(writing.frame_locator("iframe").get_by_text("It gives 7.")).to_be_visible()
    overwrite(editor(writing), SEVEN.replace("7", "8"))
    expect(writing.frame_locator("iframe").get_by_text("It gives 8.")).to_be_visible()
    for tab, button in ((writing, None), (playing, "Roll"), (page, "Run")):
        expect(tab.locator(".notice")).to_contain_text("has been edited")
        if button:
            press(tab, button)
            expect(tab.locator(".outputs dd")).to_have_text("8")
    overwrite(editor(writing), "format: [")
    expect(page.locator(".notice").first).to_contain_text("the last good version is in use")
    press(page, "Next turn")
    expect(page.get_by_role("status")).to_have_text("Round 1: Ada's turn")


def test_an_encounter_under_the_second_of_two_drafts_opens_by_the_same_rules_anywhere(page, device):
    page.goto("./#write")
    press(page, "New")
    expect(editor(page)).to_have_value(re.compile("id: my-house-rules-2\nname: My house rules 2\n"))
    overwrite(editor(page), editor(page).input_value() + "sheet: {luck: {type: integer, default: 77}}\n")
    go_to(page, "Encounter")
    field(page, "Ruleset").select_option(label="My house rules 2")
    press(page, "Start an encounter")
    field(page, "Name").fill("Ada")
    press(page, "Add")
    expect(page.get_by_role("article")).to_be_visible()
    file = downloaded(page, "Save to a file")
    elsewhere = device()
    elsewhere.goto("./#encounter")
    expect(page.get_by_role("button", name="Next turn")).to_be_enabled()
    for tab in (page, elsewhere):
        upload(tab, "Open a file", file)
        expect(tab.locator(".outcome h3")).to_contain_text("Ada")
        press(tab, "Sheet")
        expect(field(tab, "Luck")).to_have_value("77")
        expect(region(tab, "Encounter")).to_contain_text("My house rules 2")
    assert json.loads(file.read_text())["ruleset"]["id"] == "my-house-rules-2"
    assert cli(["encounter", file, "show", "--json"]).json["characters"]["Ada"]["sheet"]["luck"] == 77


def test_a_table_pasted_into_a_new_draft_is_that_draft_and_can_be_replaced_and_undone(page):
    page.goto("./#write")
    unfold(page, "Paste a table")
    paste(page, "loot", LOOT)
    expect(page.get_by_text("This draft is now loot (2 rows)")).to_be_visible()
    first = editor(page).input_value()
    assert "only-war" not in first
    paste(page, "loot", LOOT.replace("rusty", "golden"))
    expect(page.get_by_text("This draft already has loot")).to_be_visible()
    expect(editor(page)).to_have_value(first)
    press(page, "Replace")
    expect(editor(page)).to_have_value(first.replace("rusty", "golden"))
    press(page, "Undo")
    expect(editor(page)).to_have_value(first)
    paste(page, "more loot", LOOT)
    expect(page.get_by_text("Added more_loot (2 rows)")).to_be_visible()
    press(page, "Handout")
    expect(page.frame_locator("iframe").get_by_role("cell", name="A {map}")).to_have_count(2)
    assert "| 1-3 | 50.00% | A rusty key |" in downloaded(page, "Download as Markdown").read_text()


def test_paste_shows_its_guess_and_takes_another_column(page):
    page.goto("./#write")
    unfold(page, "Paste a table")
    field(page, "Table name").fill("finds")
    field(page, "Rows").fill("Find\tWeight\nRope\t3\nLamp\t1")
    expect(field(page, "Weight column").locator("option")).to_have_text(["Guess", "None", "Find", "Weight"])
    expect(page.get_by_role("status").locator(".warning")).to_contain_text("Weight")
    field(page, "Weight column").select_option("Weight")
    press(page, "Add to this draft")
    expect(region(page, "Odds")).to_contain_text("75")


@pytest.mark.parametrize(
    ("step", "procedure"),
    [
        ("{in: rest, after: heal, steps: [{set: {wounds: 0}}]}", "rest"),
        (
            "{in: damage, after: buy_off, steps: [{set: {new_wounds: 0}}]}",
            "damage",
        ),
    ],
)
def test_a_drafts_odds_open_on_what_it_changes(page, step, procedure):
    start_with(page, "write", {"draft.1": {"source": f"{HEAD}extends: torg\nchanges:\n  - {step}\n"}})
    expect(region(page, "Odds").locator("table.chart").first).to_be_visible()
    expect(field(page, "Procedure")).to_have_value(f"procedures/{procedure}")
    expect(region(page, "Odds")).not_to_contain_text("the odds are the same")


def test_full_storage_is_said_at_once_and_the_draft_can_be_downloaded(page):
    start_with(page, "write", {"draft.1": {"source": SEVEN}})
    expect(editor(page)).to_have_value(SEVEN)
    page.evaluate("""() => {
        for (let size = 2 ** 22, count = 0; size >= 1; ) {
            try { localStorage.setItem(`other ${count++}`, "x".repeat(size)) } catch { size /= 2 }
        }
    }""")
    overwrite(editor(page), longer := SEVEN + "# " + "more " * 50)
    expect(page.locator("#alert")).to_contain_text("storage is full")
    assert downloaded(page, "Download “Test”").read_text() == longer
    page.evaluate(
        "Object.keys(localStorage).filter((key) => key.startsWith('other')).map((key) => localStorage.removeItem(key))"
    )
    type_at_end(page, "!")
    expect(page.locator("#alert")).to_be_hidden()
    assert stored(page, "draft.1")["source"] == longer + "!"


def test_pasted_weapons_join_the_drafts_own_and_any_that_they_replace_are_named(page):
    own = "tables:\n  weapons:\n    rows:\n      pike: {damage: 1d10+2}  # mine\n      long_las: {damage: 1d5}\n"
    start_with(page, "write", {"draft.1": {"source": f"{HEAD}extends: only-war-kit\n{own}"}})
    unfold(page, "Paste a table")
    paste(page, "weapons", "Name\tDamage\nLong Las\t1d10+3\nMelta\t2d10+10")
    expect(page.locator(".notice")).to_contain_text(re.compile("already has.*long.las", re.I))
    expect(page.locator(".notice")).not_to_contain_text("pike")
    press(page, "Replace")
    expect(editor(page)).to_have_value(re.compile(r"pike: .*# mine.*1d10\+3.*melta", re.S))
    expect(region(page, "Problems")).to_contain_text("No problems")


def test_rows_for_a_kit_bring_the_draft_to_extend_it(page):
    start_with(page, "write", {"draft.1": {"source": f"{HEAD}extends: torg\n"}})
    unfold(page, "Paste a table")
    field(page, "For the ruleset").select_option("torg-kit")
    paste(page, "weapons", "Name\tDamage\nHarpoon\t14\nWhip\t9")
    expect(page.locator(".notice")).to_contain_text("The draft now extends")
    expect(editor(page)).to_have_value(re.compile("extends: torg-kit.*harpoon", re.S))
    expect(region(page, "Problems")).to_contain_text("No problems")


def test_a_drafts_handout_is_its_own_changes_and_can_be_printed(page):
    change = "changes:\n  - {in: one_hit, after: damage, steps: [{note: Hits sting., set: {damage: damage + 1}}]}\n"
    start_with(page, "write", {"draft.1": {"source": f"{HEAD}extends: only-war-kit\n{change}"}})
    press(page, "Handout")
    handout = page.frame_locator("iframe").locator("body")
    expect(handout).to_contain_text("Hits sting.")
    assert len(handout.inner_text()) < 2000
    page.locator("iframe").evaluate("frame => void (frame.contentWindow.print = () => (window.printed = true))")
    press(page, "Print")
    assert page.evaluate("printed")
    page.get_by_label("All the rules").check()
    expect(handout).to_contain_text("chain blade")


def test_a_comment_after_the_id_or_the_name_is_no_part_of_them(page):
    source = 'format: 1\nid: bog  # short id\nname: "Bog #2"  # for now\n'
    start_with(page, "write", {"draft.1": {"source": source}})
    expect(field(page, "Draft").locator("option")).to_have_text(["Bog #2"])
    page.evaluate("void (HTMLAnchorElement.prototype.click = function () { window.named = this.download })")
    press(page, "Download")
    assert page.evaluate("named") == "bog.yaml"
