"""The Play and Odds views, and what holds for every view, in a real browser."""

import re

from playwright.sync_api import expect

from page_helpers import (
    SKIRMISH,
    double_tap,
    enter_dice,
    field,
    go_to,
    output,
    press,
    region,
    start_with,
    stored,
    unfold,
)

BLEED = {"ruleset": "wfrp", "subject": "procedures/bleed", "inputs": {"fate_points": "2"}}
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
HOSTILE = f"""format: 1
id: hostile
name: {MARKUP}
sheet: {{motto: {{type: text, default: {MARKUP}, label: {MARKUP}}}}}
conditions: {{marked: {{description: {MARKUP}}}}}
procedures:
  p:
    name: {MARKUP}
    description: {MARKUP}
    inputs: {{word: {{one_of: [{MARKUP}], description: {MARKUP}}}}}
    outputs: {{told: text}}
    steps:
      - {{ask: {MARKUP}, as: sure, default: true, note: {MARKUP}}}
      - say: {MARKUP}
      - set: {{told: {{text: "{{word}} {{1d2}}"}}}}
"""
FORMS = """format: 1
id: forms
name: Forms
tables:
  weapons:
    columns: {pierce: integer}
    rows: {club: {pierce: 0}, great_spear: {pierce: 1}}
sheet: {skill: {type: integer, default: 1}}
characters: {knight: {skill: 500}}
procedures:
  p:
    inputs:
      weapon: {row_of: weapons}
      parts: {type: list, of: {type: record, fields: {amount: {type: integer, default: 10}}}, default: []}
      who: character
    outputs: {total: integer}
    steps:
      - {ask: Who helps?, as: helper, type: character}
      - set: {total: "weapon.pierce + sum([part.amount for part in parts]) + helper.skill"}
"""


def test_play_by_keyboard_with_entered_dice_a_question_and_a_replay(phone):
    phone.goto("./")
    expect(field(phone, "Weapon")).to_be_visible()
    expect(phone.get_by_label("Talent bonus")).to_be_hidden()
    field(phone, "Ruleset").select_option("wfrp")
    field(phone, "Procedure").select_option("procedures/bleed")
    phone.get_by_label(re.compile("^Fate points", re.I)).fill("2")
    press(phone, "Enter my dice")
    for face, then in (("101", "1 to 100"), ("7", "Spend a Fate Point")):
        expect(phone.locator(".needs input")).to_be_focused()
        phone.keyboard.press("ControlOrMeta+a")
        phone.keyboard.type(face + "\n")
        expect(phone.locator(".needs")).to_contain_text(then)
    expect(phone.get_by_role("button", name="Yes")).to_be_enabled()
    phone.keyboard.press("Enter")
    expect(output(phone, "Dead")).to_have_text("no")
    link = phone.get_by_role("link", name="Link to this run").evaluate("link => link.href")
    phone.evaluate("localStorage.clear()")
    phone.goto("about:blank")
    phone.goto(link)
    expect(output(phone, "Dead")).to_have_text("no")
    expect(phone.locator(".explanation")).to_contain_text("1d100 rolls 7")


def test_a_line_of_the_explanation_opens_to_its_working_ruling_and_source(page):
    start_with(page, "play", {"draft.1": {"source": SKIRMISH}, "choice": {"ruleset": "rulewright.draft.1"}})
    press(page, "Enter my dice")
    enter_dice(page, "5")
    expect(page.locator(".behind")).to_have_count(0)
    page.locator(".explanation summary", has_text="rolls 5").click()
    line = SKIRMISH.splitlines().index("      - id: harm") + 1
    for words in ("Armour is taken from every blow.", "rolled 1d6: 5", f"draft, line {line}"):
        expect(page.locator(".behind")).to_contain_text(words)


def test_a_double_tap_on_yes_spends_one_fate_point(page):
    twice = FORMS.partition("tables:")[0] + (
        "procedures:\n  p:\n    outputs: {spent: integer}\n    steps:\n"
        "      - {ask: Spend one?, as: first, default: true}\n      - {ask: And more?, as: second, default: true}\n"
        "      - set: {spent: (1 if first else 0) + (1 if second else 0)}\n"
    )
    start_with(page, "play", {"draft.1": {"source": twice}, "choice": {"ruleset": "rulewright.draft.1"}})
    press(page, "Roll")
    double_tap(page, "Yes")
    press(page, "No")
    expect(output(page, "Spent")).to_have_text("1")


def test_a_second_enter_does_not_answer_the_question_that_the_dice_led_to(page):
    start_with(page, "play", {"choice": BLEED})
    press(page, "Enter my dice")
    page.locator(".needs input").fill("7")
    page.evaluate("""async () => {
        document.activeElement.form.requestSubmit();
        await new Promise((resolve) => setTimeout(resolve, 200));
        document.activeElement.form?.requestSubmit() ?? document.activeElement.click();
    }""")
    expect(page.get_by_role("button", name="Yes")).to_be_enabled()
    assert (stored(page, "play")["result"]["dice"], stored(page, "play")["result"]["answers"]) == ([7], {})


def test_a_question_in_play_outlasts_a_reload_and_another_roll(page):
    start_with(page, "play", {"choice": BLEED})
    press(page, "Enter my dice")
    enter_dice(page, "7")
    page.reload()
    press(page, "Roll")
    expect(page.locator(".needs")).to_contain_text("Answer it, or cancel it")
    expect(page.locator(".explanation")).to_contain_text("rolls 7")
    press(page, "Cancel")
    expect(page.locator(".needs")).to_have_count(0)


def test_armour_changed_while_play_waits_for_dice_counts(page):
    start_with(page, "play", {"choice": {"ruleset": "only-war", "inputs": {"weapon": "1d10+4", "armour": "1"}}})
    press(page, "Enter my dice")
    expect(page.locator(".needs")).to_be_visible()
    field(page, "Armour").fill("6")
    enter_dice(page, "5")
    expect(output(page, "Wounds")).to_have_text("3")
    expect(page.get_by_text("changed since this was rolled")).to_have_count(0)
    field(page, "Armour").fill("2")
    expect(page.get_by_text("changed since this was rolled")).to_be_visible()


def test_five_numbers_for_four_dice_are_asked_about(page):
    inputs = {"damage_dice": "4", "damage_type": "slashing", "stamina": "3"}
    start_with(page, "play", {"choice": {"ruleset": "soak", "subject": "procedures/hit", "inputs": inputs}})
    press(page, "Enter my dice")
    page.locator(".needs input").fill("8 8 8 0 9")
    press(page, "Enter")
    expect(page.locator(".needs .error")).to_contain_text("5 numbers, and 4d10 needs only 4. What is the last 9 for?")
    expect(page.locator(".needs input")).to_have_value("8 8 8 0 9")
    enter_dice(page, "8 8 8 0")
    assert stored(page, "play")["result"]["dice"] == [8, 8, 8, 10]


def test_forms_for_a_row_with_overrides_a_list_of_records_a_stock_character_and_a_question(page):
    start_with(page, "play", {"draft.1": {"source": FORMS}, "choice": {"ruleset": "rulewright.draft.1"}})
    field(page, "Weapon").select_option(label="Great spear")
    unfold(page, "Change this weapon")
    expect(field(page, "Pierce")).to_have_value("1")
    field(page, "Pierce").fill("3")
    press(page, "Add to parts")
    press(page, "Add to parts")
    field(page, "Amount").last.fill("20")
    field(page, "Start from").select_option("knight")
    press(page, "Roll")
    expect(page.locator(".needs")).to_contain_text("Who helps?")
    page.locator(".needs button").first.click()
    expect(output(page, "Total")).to_have_text("533")


def test_odds_follow_the_form_and_a_comparison_outlasts_a_reload_but_not_a_change_of_system(page):
    page.goto("./#odds")
    chart = region(page, "Odds")
    field(page, "Armour").fill("4")
    expect(chart).to_contain_text("mean 6.11")
    field(page, "Compare with").select_option("fury-on-nine")
    page.reload()
    expect(chart).to_contain_text("mean 6.11 → 6.72")
    field(page, "Procedure").select_option("procedures/hit_location")
    field(page, "Ruleset").select_option("wfrp")
    expect(field(page, "Procedure")).to_have_value("procedures/critical_hit")
    expect(field(page, "Compare with")).to_have_value("")
    expect(chart.get_by_role("heading").first).to_have_text("Dead")
    expect(page.locator(".error")).to_have_count(0)
    field(page, "Ruleset").select_option("only-war")
    expect(field(page, "Armour")).to_have_value("4")


def test_the_chance_of_death_comes_first_on_a_phone(phone):
    start_with(phone, "odds", {"choice": {"ruleset": "wfrp"}})
    first = region(phone, "Odds").get_by_role("heading").first
    expect(first).to_have_text("Dead")
    assert first.bounding_box()["y"] < 1200


def test_odds_given_a_test_and_under_a_stacked_house_rule(page):
    start_with(page, "odds", {"choice": {"ruleset": "only-war", "inputs": {"weapon": "1d10"}}})
    unfold(page, "Narrow the question")
    field(page, "The odds of").fill("damage")
    field(page, "Only when").fill("not fury")
    expect(region(page, "Odds")).to_contain_text("mean 5,")
    field(page, "Add a house rule").select_option("fury-on-nine")
    expect(region(page, "Odds")).to_contain_text("mean 4.5")


def test_menus_are_grouped_by_system_and_can_be_searched(phone):
    phone.goto("./")
    family = field(phone, "Ruleset").locator("optgroup").filter(has=phone.locator("[value=only-war]"))
    expect(family.locator("option").nth(1)).to_have_attribute("value", "only-war-kit")
    expect(family.locator("[value=fury-on-nine]")).to_have_count(1)
    press(phone, "Search Ruleset")
    phone.keyboard.type("FURY 9\n")
    expect(field(phone, "Ruleset")).to_have_value("fury-on-nine")


def test_the_manual_is_served_with_its_links(page):
    page.goto("./")
    page.goto(page.get_by_role("link", name="Manual").evaluate("link => link.href"))
    page.locator("a[href^='page.']").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("The page")
    assert page.goto("manual/..%2Fpyproject.toml").status == 404


def test_html_in_a_ruleset_is_shown_as_text_in_every_view(phone):
    def is_inert(where):
        expect(where).to_contain_text(MARKUP)
        expect(phone.locator("main img, main b")).to_have_count(0)

    start_with(phone, "write", {"draft.1": {"source": HOSTILE}})
    is_inert(phone.locator("table.chart").filter(has_text="bold"))
    press(phone, "Handout")
    expect(phone.frame_locator("iframe").locator("h1")).to_have_text(MARKUP)
    go_to(phone, "Play")
    field(phone, "Ruleset").select_option(label=MARKUP)
    expect(field(phone, "Word")).to_be_visible()
    press(phone, "Roll")
    is_inert(phone.locator(".needs"))
    press(phone, "Yes")
    is_inert(phone.locator(".outputs"))
    is_inert(phone.locator(".explanation"))
    go_to(phone, "Odds")
    is_inert(phone.locator("table.chart"))
    go_to(phone, "Encounter")
    expect(phone.get_by_role("button", name="Start an encounter")).to_be_visible()
    field(phone, "Ruleset").select_option(label=MARKUP)
    press(phone, "Start an encounter")
    field(phone, "Name").fill(MARKUP)
    press(phone, "Add")
    is_inert(phone.get_by_role("article"))


def test_a_server_with_a_token_asks_for_it_and_follows_its_files(browser, serving, tmp_path):
    (file := tmp_path / "forms.yaml").write_text(FORMS)
    with serving(file, "--token", "open sesame") as address, browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        for token, then in (("wrong", "not the right token"), ("open sesame", "Great spear")):
            page.get_by_label("This server needs its token").fill(token)
            press(page, "Go on")
            expect(page.locator("main")).to_contain_text(then)
        file.write_text(FORMS.replace("great_spear", "halberd"))
        page.evaluate("dispatchEvent(new Event('focus'))")
        expect(field(page, "Weapon")).to_contain_text("Halberd")
