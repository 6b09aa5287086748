"""Runs that wait for dice while the form, the ruleset or the tab changes, in a real browser."""

import re

from playwright.sync_api import expect

from helpers import HEAD
from page_helpers import enter_dice, field, output, press, region, start_with, stored

SWING = (
    HEAD
    + """procedures:
  swing:
    inputs: {edge: {type: boolean, default: true}}
    outputs: {aim: integer, harm: integer}
    steps:
      - set: {aim: 2d20kh1 if edge else 1d20}
      - set: {harm: 1d8}
"""
)
TEARING = {"ruleset": "only-war", "inputs": {"weapon": "1d10+4", "tearing": True}}


def test_a_tearing_die_is_not_taken_for_the_next_roll_when_tearing_is_unticked(page):
    start_with(page, "play", {"choice": TEARING})
    press(page, "Enter my dice")
    for face in ("10", "3"):
        enter_dice(page, face)
    field(page, "Tearing").uncheck()
    enter_dice(page, "1")
    expect(region(page, "Result")).to_contain_text("No roll is left for the 3 that you entered")
    assert stored(page, "play")["result"]["dice"] == [10, 1]


def test_a_second_d20_does_not_become_the_damage_and_a_missing_one_is_asked_for(page):
    start_with(page, "play", {"draft.1": {"source": SWING}, "choice": {"ruleset": "rulewright.draft.1"}})
    press(page, "Enter my dice")
    enter_dice(page, "15 4")
    field(page, "Edge").uncheck()
    page.reload()
    enter_dice(page, "7")
    expect(output(page, "Harm")).to_have_text("7")
    expect(output(page, "Aim")).to_have_text("15")
    press(page, "Enter my dice")
    enter_dice(page, "9")
    field(page, "Edge").check()
    enter_dice(page, "2")
    expect(page.locator(".needs")).to_contain_text(re.compile("d20.*That last entry was not used"))
    for face in ("12", "2"):
        enter_dice(page, face)
    assert stored(page, "play")["result"]["outputs"] == {"aim": 12, "harm": 2}


def test_a_sum_typed_for_a_number_is_an_error_and_the_arrow_keys_step(page):
    page.goto("./#odds")
    field(page, "Armour").fill("")
    page.keyboard.type("4+2")
    expect(region(page, "Odds")).to_contain_text('not "4+2"')
    field(page, "Armour").fill("3")
    page.keyboard.press("ArrowUp")
    expect(region(page, "Odds")).to_contain_text("mean 6.11")


def test_a_procedure_that_finds_its_own_targets_says_that_it_needs_an_encounter(page):
    start_with(page, "play", {"choice": {"ruleset": "fifth-edition", "subject": "procedures/take_turn"}})
    expect(region(page, "Form")).to_contain_text("it needs an encounter")
    field(page, "Procedure").select_option("procedures/multiattack")
    expect(region(page, "Form")).to_contain_text("it needs an encounter")
    field(page, "Procedure").select_option("procedures/use_weapon")
    expect(region(page, "Form")).not_to_contain_text("it needs an encounter")


def test_a_link_is_in_view_on_a_phone_and_leaves_a_waiting_run_alone(phone):
    start_with(phone, "play", {"choice": TEARING})
    press(phone, "Roll")
    link = phone.get_by_role("link", name="Link to this run").evaluate("link => link.href")
    other = phone.context.new_page()
    other.goto(link)
    expect(field(other, "Armour")).to_be_visible()
    expect(other.locator(".explanation li").first).to_be_in_viewport()
    press(phone, "Enter my dice")
    enter_dice(phone, "6")
    before = stored(phone, "play"), stored(phone, "choice")
    other.goto("about:blank")
    other.goto(link)
    expect(other.get_by_text("This is the linked run")).to_be_in_viewport()
    expect(output(other, "Wounds")).to_be_visible()
    assert (stored(phone, "play"), stored(phone, "choice")) == before
    press(other, "Back to mine")
    expect(other.locator(".needs")).to_contain_text("Tearing")


def test_a_waiting_run_ends_in_view_under_another_ruleset_and_its_error_goes(page):
    start_with(page, "play", {"choice": {"ruleset": "only-war", "inputs": {"weapon": "1d10+4"}}})
    press(page, "Enter my dice")
    page.locator(".needs input").fill("11")
    press(page, "Enter")
    expect(page.locator(".needs .error")).to_be_visible()
    field(page, "Ruleset").select_option("torg")
    expect(page.locator(".error")).to_have_count(0)
    enter_dice(page, "5")
    expect(output(page, "Wounds")).to_have_text("9")
    expect(region(page, "Result")).to_contain_text("the run that was waiting, under Only War")


def test_a_comparison_that_the_menu_no_longer_offers_ends(page):
    start_with(page, "odds", {"choice": {"ruleset": "only-war", "against": "fury-on-nine"}})
    expect(region(page, "Odds")).to_contain_text("→")
    field(page, "Ruleset").select_option("only-war-kit")
    expect(region(page, "Odds")).to_contain_text("mean")
    expect(region(page, "Odds")).not_to_contain_text("→")


def test_on_a_phone_the_chart_stays_in_view_with_its_form(phone):
    phone.goto("./#odds")
    field(phone, "Armour").fill("4")
    expect(region(phone, "Odds")).to_contain_text("mean 6.11")
    for name in ("Armour", "Tearing"):
        field(phone, name).click()
        expect(region(phone, "Odds")).to_be_in_viewport(ratio=1)
        expect(field(phone, name)).to_be_in_viewport()


def test_the_manuals_contents_name_every_page(page):
    page.goto("manual/")
    assert all(page.locator("li a").all_inner_texts())
    expect(page.get_by_role("link", name=re.compile("Torg")).first).to_be_visible()
