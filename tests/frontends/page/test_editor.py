"""The page's editor, and the way from a rule in words to its change, in a real browser."""

import re

from playwright.sync_api import expect

from helpers import HEAD, ROOT
from page_helpers import editor, field, go_to, overwrite, press, region, start_with

RULE = (
    HEAD
    + "extends: only-war\nchanges:\n  - in: one_hit\n    after: damage\n    steps:\n      - note: 🎲\n        set:\n          damage: damage + 2\n"
)


def choose(page, label):
    page.get_by_role("listbox").get_by_role("option", name=label, exact=True).click()


def act(page, name):
    """Waits out the pause that stops a double tap."""
    button = page.get_by_role("button", name=name, exact=True)
    expect(button).not_to_have_attribute("aria-disabled", "true")
    button.click()


def writing(page, source):
    start_with(page, "write", {"draft.1": {"source": source}})
    expect(editor(page)).to_have_value(source)


def test_a_house_rule_is_made_by_presses_and_completions_alone_on_a_phone(phone):
    phone.goto("./#write")
    field(phone, "Part").select_option("Procedures/one_hit")
    press(phone, "More changes: damage")
    act(phone, "Add a step after")
    for label in ("set", "damage", "rolled"):
        choose(phone, label)
    change = "changes:\n  - in: one_hit\n    after: damage\n    steps:\n      - set:\n          damage: rolled\n"
    expect(editor(phone)).to_have_value(re.compile(f"extends: only-war\n\n{change}$"))
    expect(region(phone, "Problems")).to_contain_text("No problems")
    expect(region(phone, "Odds")).to_contain_text("(-4.00)")  # the shotgun of the first example has lost its +4


def test_the_keyboard_completes_indents_undoes_and_leaves(page):
    writing(page, RULE)
    editor(page).press("ControlOrMeta+End")
    page.keyboard.type("      - i")
    expect(page.get_by_role("option", name="if", exact=True)).to_have_attribute("aria-selected", "true")
    page.keyboard.press("Enter")
    page.keyboard.type("weapon.si")
    expect(page.get_by_role("option", name="sides")).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.type(" > 6\nthen:\nsay: Big.")
    typed = RULE + "      - if: weapon.sides > 6\n        then:\n          - say: Big."
    expect(editor(page)).to_have_value(typed)
    page.keyboard.press("ControlOrMeta+]")
    expect(editor(page)).to_have_value(typed.replace("- say", "  - say"))
    for _ in range(20):
        page.keyboard.press("ControlOrMeta+z")
    expect(editor(page)).to_have_value(RULE)
    for _ in range(20):
        page.keyboard.press("ControlOrMeta+Shift+z")
    expect(editor(page)).to_have_value(typed.replace("- say", "  - say"))
    page.keyboard.press("Tab")
    expect(editor(page)).not_to_be_focused()


def test_a_slip_is_underlined_and_fixed_in_one_press_and_a_word_is_explained(page):
    writing(page, slip := RULE + "      - say: 🎲 <b>{damge}</b>\n")
    expect(page.locator(".copy u")).to_have_text("damge")
    expect(page.locator(".copy")).to_contain_text("<b>{damge}</b>")
    region(page, "Problems").get_by_role("button", name="Change to damage").click()
    expect(editor(page)).to_have_value(slip.replace("damge", "damage"))
    expect(page.get_by_label("At the cursor")).to_contain_text("damage: a whole number")
    press(page, "Undo typing (Ctrl+Z)")
    expect(editor(page)).to_have_value(slip)


def test_a_long_draft_has_a_menu_that_moves_the_cursor(page):
    writing(page, long := RULE + "\n" * 60 + "options:\n  vacuum_damage: 1d6\n")
    field(page, "Go to").select_option(label="vacuum_damage")
    page.keyboard.type("# ")
    expect(editor(page)).to_have_value(long.replace("vacuum", "# vacuum"))


def test_cells_pasted_into_a_grid_become_rows_of_the_draft_which_keeps_its_text(page):
    writing(page, draft := f"# Mine.\n{HEAD}extends: only-war-kit  # the kit\n")
    press(page, "Read the rules")
    field(page, "Part").select_option("Tables/weapons")
    press(page, "Open as a grid")
    field(page, "damage, row 2").fill("1d5+1")
    press(page, "Add a row")
    page.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            // Firefox empties the data of a ClipboardEvent that a script makes.
            document.activeElement.dispatchEvent(Object.assign(new Event("paste", {cancelable: true}), {clipboardData}));
        }""",
        'Name\tDamage\tPenetration\r\nLong Las\t1d10+3\t1\r\n"Plasma Gun"\t1d10+7\t6\r\n',
    )
    act(page, "Write into the draft")
    expect(editor(page)).to_have_value(re.compile(f"^{draft}.*1d5.1.*long_las:.*plasma_gun:\n +damage: 1d10.7", re.S))
    expect(editor(page)).not_to_have_value(re.compile("rifle|Name"))
    expect(region(page, "Problems")).to_contain_text("No problems")
    page.keyboard.press("ControlOrMeta+z")
    expect(editor(page)).to_have_value(draft)


def test_a_run_is_kept_as_an_example_and_play_leads_to_its_rule(page):
    page.goto("./#play")
    act(page, "Roll")
    act(page, "Keep as an example")
    expect(editor(page)).to_be_focused()
    page.keyboard.type("My first roll")
    expect(editor(page)).to_have_value(re.compile("- name: My first roll\n"))
    expect(region(page, "Examples")).to_contain_text("0 failed")
    go_to(page, "Play")
    field(page, "Procedure").select_option("tables/locations")
    press(page, "Read or change this rule")
    expect(region(page, "The rules in words")).to_contain_text("31-70 (40.00%): body")


def test_the_tutorials_rule_reaches_the_sample_fight(page):
    source = re.search(r"# file: .*?\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text("utf-8"), re.S)[1]
    start_with(page, "encounter", {"draft.1": {"source": source}})
    page.get_by_role("button", name="Try a sample").first.click()
    field(page, "Compare with").select_option(label="With “Flesh wounds”")
    expect(page.get_by_role("row", name="Squad")).to_contain_text(re.compile("59%.*76%"))


def open_grid(page, table):
    press(page, "Read the rules")
    field(page, "Part").select_option(f"Tables/{table}")
    press(page, "Open as a grid")


def test_a_grid_waits_for_a_sound_draft_and_keeps_rows_that_it_never_showed(page):
    sound = f"{HEAD}extends: only-war-kit\ntables:\n  weapons:\n    rows:\n      pike: {{damage: 1d10+2}}\n"
    writing(page, sound + "procedures: 7\n")
    press(page, "Read the rules")
    field(page, "Part").select_option("Tables/weapons")
    expect(page.get_by_role("button", name="Open as a grid")).to_be_disabled()
    overwrite(editor(page), sound)
    expect(region(page, "The rules in words")).to_contain_text(re.compile("pike", re.I))
    press(page, "Open as a grid")
    field(page, "damage, row 1").fill("9d5")
    overwrite(editor(page), sound.replace("1d10+2", "3d10") + "      maul: {damage: 2d10}\n")
    expect(region(page, "Problems")).to_contain_text("No problems")
    act(page, "Write into the draft")
    expect(editor(page)).to_have_value(
        re.compile("(?=.*9d5)(?=.*pike: {damage: 3d10})(?=.*maul: {damage: 2d10})", re.S)
    )


def test_removing_a_bases_numbered_row_is_never_called_written_with_nothing_changed(page):
    writing(page, draft := f"{HEAD}extends: only-war\n")
    open_grid(page, "locations")
    press(page, "Remove row 2")
    act(page, "Write into the draft")
    expect(page.locator("p.error, .notice")).to_be_visible()
    assert (editor(page).input_value() == draft) == page.locator("p.error").is_visible()


def test_a_grids_cells_are_read_as_a_paste_is(page):
    columns = "columns: {kind: {one_of: [piercing, slashing]}, light: {type: boolean, default: false}}"
    writing(page, f"{HEAD}tables:\n  blades:\n    {columns}\n    rows:\n      dirk: {{kind: slashing}}\n")
    open_grid(page, "blades")
    field(page, "kind, row 1").fill("Piercing")
    field(page, "light, row 1").fill("x")
    act(page, "Write into the draft")
    expect(editor(page)).to_have_value(re.compile("dirk:.*kind: piercing.*light: (true|yes)", re.S))
    expect(region(page, "Problems")).to_contain_text("No problems")


def test_change_asks_for_a_slip_to_be_mended_and_starts_no_second_draft(page):
    writing(page, slip := RULE + "  - in: [one_hit\n")
    press(page, "Read the rules")
    field(page, "Rules to read").select_option("only-war")
    page.get_by_role("button", name=re.compile("^Change.*:")).first.click()
    expect(region(page, "The rules in words").get_by_role("alert")).to_contain_text(re.compile("mend", re.I))
    expect(editor(page)).to_have_value(slip)
    expect(field(page, "Draft").locator("option")).to_have_count(1)


def test_a_missing_space_is_found_on_its_line_and_a_number_word_is_not_offered_true(page):
    writing(page, RULE.replace("damage: damage + 2", "damage:max(0, damage)") + "          rolled: 1\n")
    expect(region(page, "Problems")).to_contain_text(f"Line {RULE.count(chr(10))}:")
    region(page, "Problems").locator("button.main").first.click()
    expect(editor(page)).to_have_value(re.compile(r"damage: max\(0, damage\)"))
    overwrite(editor(page), RULE.replace("+ 2", "- three"))
    expect(region(page, "Problems")).to_contain_text("three")
    expect(region(page, "Problems")).not_to_contain_text("true")


def test_change_does_not_scroll_the_editor_sideways_on_a_phone(phone):
    phone.goto("./#write")
    field(phone, "Part").select_option("Procedures/one_hit")
    phone.get_by_role("button", name=re.compile("^Change.*: damage$")).click()
    expect(editor(phone)).to_have_value(re.compile("replace: damage"))
    expect(region(phone, "Problems")).to_contain_text("No problems")
    assert editor(phone).evaluate("box => box.scrollLeft") == 0
