"""Tables as types."""

from fractions import Fraction

import pytest

import rulewright
from helpers import HEAD, cli, fails, procedure, rules, source

WEAPONS = """
tables:
  weapons:
    columns:
      damage: dice
      pierce: {type: integer, default: 0, min: 0}
    rows:
      club: {damage: 1d6}
      spear: {damage: 1d8, pierce: 1}
      power_sword: {label: Power Sword, damage: 1d10+5, pierce: 5}
      short_sword: {damage: 1d6+1}
sheet:
  weapon: {row_of: weapons, default: club}
"""
WEAPON = "{weapon: {row_of: weapons, default: club}}"


def giving(expression, kind="integer", inputs=WEAPON):
    return procedure(f"- set:\n    x: {expression}", f"{{x: {kind}}}", inputs, WEAPONS)


@pytest.mark.parametrize(
    ("given", "pierce"),
    [
        ({}, 0),
        ({"weapon": "spear"}, 1),
        ({"weapon": "POWER SWORD"}, 5),
        ({"weapon": {"key": "spear", "pierce": 3}}, 3),
        ({"weapon": "spear", "weapon.pierce": "3"}, 3),
        ({"weapon.pierce": "3", "weapon": "spear"}, 3),
        ({"weapon.pierce": 2}, 2),
        ({"weapon": '{"key": "spear", "pierce": 4}'}, 4),
    ],
)
def test_a_row_is_given_by_its_word_with_any_overrides(given, pierce):
    assert giving("weapon.pierce").run("p", given).value == pierce


def test_bad_rows_say_what_was_meant():
    ruleset = giving("weapon.pierce")
    with fails("bad-input", "weapon must be a row of weapons", '"power_sword"', '"short_sword"'):
        ruleset.run("p", {"weapon": "sword"})
    with fails("bad-input", "weapon.pierce must be a whole number of 0 or more"):
        ruleset.run("p", {"weapon.pierce": -1})
    with fails("bad-input", "must say which row of weapons"):
        giving("0", inputs="{weapon: {row_of: weapons, optional: true}}").run("p", {"weapon.pierce": 1})
    with fails("bad-ruleset", 'did you mean "pierce"'):
        giving("weapon.peirce")
    with fails("bad-ruleset", 'did you mean "spear"'):
        giving("weapon == spaer", "boolean")


def test_rows_compare_by_key_and_print_by_label():
    overridden = {"weapon": {"key": "power_sword", "pierce": 9}}
    for test in ("weapon == power_sword", "power_sword == weapon", "weapon in [club, power_sword]", "weapon != club"):
        assert giving(test, "boolean").run("p", overridden).value is True
    assert giving("weapon.key", "text").run("p", overridden).value == "power_sword"
    assert giving("weapon", "{row_of: weapons}").run("p", overridden).to_json()["outputs"] == {
        "x": overridden["weapon"]
    }
    steps = "- match: weapon\n  cases:\n    power_sword:\n      - say: A {weapon}!"
    assert procedure(steps, "{}", WEAPON, WEAPONS).run("p", overridden).narration == ["A Power Sword!"]


def test_lists_of_rows():
    inputs = "{pack: {type: list, of: {row_of: weapons}}}"
    given = {"pack": "club, spear, Power Sword"}
    assert giving("highest_by(pack, pierce)", "{row_of: weapons}", inputs).run("p", given).value == "power_sword"
    assert giving("count(pack, spear) + (club in pack)", inputs=inputs).run("p", given).value == 2


def test_a_sheet_holds_a_row_and_steps_change_it():
    steps = (
        "- set:\n    who.weapon: spear\n    who.weapon.pierce: who.weapon.pierce + 1\n    x: roll(who.weapon.damage)"
    )
    ruleset = procedure(steps, inputs="{who: character}", rest=WEAPONS)
    result = ruleset.run("p", {"who": "Ada"}, dice=[8])
    assert result.characters["Ada"]["sheet"]["weapon"] == {"key": "spear", "pierce": 2}
    assert ruleset.odds("p", {"who": "Ada"}).mean("x") == Fraction(9, 2)


def test_forms_get_a_menu():
    field = rules(WEAPONS).describe()["sheet"]["weapon"]
    assert (field["type"], field["row_of"], field["default"]) == ("row", "weapons", "club")
    assert field["labels"]["power_sword"] == "Power Sword"
    assert list(field["fields"]) == ["damage", "pierce"]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("{roll: 1d2, rows: {1: a, 2: b}}", "needs a table of named rows"),
        ("{columns: {n: integer}, rows: {a: {n: 1d6}}}", "only a table of plain values"),
        ("{columns: {n: {row_of: t}}, rows: {a: {n: a}}}", "would hold themselves"),
        ("{columns: {n: integer}, rows: {a: {n: 1 / 0}}}", "in a, cannot divide by zero"),
    ],
)
def test_tables_that_cannot_be_types(table, words):
    with fails("bad-ruleset", words):
        rules(f"tables:\n  t: {table}\nsheet:\n  held: {{row_of: t}}\n")


def test_an_edit_to_the_table_reaches_a_saved_encounter(folder):
    look = "procedures:\n  p:\n    inputs: {who: character}\n    steps: [{set: {x: who.weapon.pierce}}]\n    outputs: {x: integer}\n"
    (folder / "r.yaml").write_text(source(WEAPONS + look))
    cli("encounter e.json new r.yaml")
    cli("encounter e.json add Ada weapon=spear")
    (folder / "r.yaml").write_text(source(WEAPONS.replace("pierce: 1}", "pierce: 7}") + look))
    assert cli("encounter e.json run p who=Ada --json").json["outputs"] == {"x": 7}
    assert rulewright.load("r.yaml").run("p", {"who": {"weapon": "spear"}}).value == 7


def test_a_cell_may_hold_a_list_of_records_and_rows_need_no_examples(folder):
    table = """
    tables:
      swords:
        columns: {parts: {type: list, of: {type: record, fields: {dice: dice}}}}
        rows:
          flaming: {parts: [{dice: 1d8}, {dice: 1d6}]}
    sheet:
      sword: {row_of: swords, default: flaming}
    """
    ruleset = procedure(
        "- set:\n    x: sum([roll(p.dice) for p in who.sword.parts])", inputs="{who: character}", rest=table
    )
    assert ruleset.run("p", {"who": "Ada"}, dice=[8, 6]).value == 14
    (folder / "r.yaml").write_text(source(table))
    assert "flaming" not in cli("test r.yaml --coverage").out


def test_a_question_may_ask_for_a_row():
    rules = rulewright.loads(
        HEAD
        + """extends: fifth-edition
procedures:
  draw_one:
    steps:
      - {ask: Which?, as: tool, row_of: weapons, default: club}
      - set: {harm: roll(tool.damage)}
    outputs: {harm: integer}
"""
    )
    assert rules.run("draw_one", answers={"tool": "greatsword"}, dice=[5, 6]).outputs == {"harm": 11}
