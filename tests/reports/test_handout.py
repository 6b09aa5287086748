"""Handouts speak in labels, give options as they are set, and have words for the whole language."""

import re

import pytest

import rulewright
from helpers import HEAD, cli
from rulewright.api.rulesets import program_of
from rulewright.reports.handout import handout

RULES = """
labels: {dc: DC}
options:
  bleed_chance: {type: integer, default: 20}
functions:
  can_act: {inputs: {who: character}, formula: "not has(who, stunned)"}
  bonus: {inputs: {score: integer}, formula: score // 10}
tables:
  weapons: {columns: {damage: dice}, rows: {club: {damage: 1d6}}}
events:
  hurt: {label: being hurt, fields: {amount: integer}}
sheet:
  hp: {type: integer, default: 8, label: Hit Points}
  weapon: {row_of: weapons, default: club}
characters:
  bandit: {hp: 6}
conditions:
  stunned: {}
  focused: {}
  dying: {fields: {fails: {type: integer, default: 0, label: failures}}}
procedures:
  harm:
    inputs: {hp: integer}
    steps: [say: "{hp}"]
  turn:
    inputs: {who: character}
    steps:
      - require: can_act(who)
      - set:
          target: lowest_by(foes(who), hp)
          dc: bonus(target.hp) + max_roll(who.weapon.damage) + target.dying.fails
      - if: 1d100 <= bleed_chance
        then: [say: "A {bleed_chance}% chance."]
      - {apply: stunned, to: target, by: who, while: focused, for: 1}
      - {emit: hurt, to: target, with: {amount: dc}}
      - {call: harm, using: target}
"""


@pytest.mark.parametrize(
    "words",
    [
        "only if the character can act.",
        "whichever of the character's foes has the lowest Hit Points",
        "Set DC to the bonus of target's Hit Points + the most that the character's weapon's damage can roll + target's failures (dying).",
        "If 1d100 is at most 35 (bleed chance):",
        "A 35% chance.",
        "Make target stunned for 1 round, from the character, for as long as the character is focused.",
        "This counts as “being hurt” for target, with amount = DC.",
        "Follow “harm”, using target's own values.",
        "The character can act when the character is not stunned.",
        "Bandit: Hit Points 6.",
    ],
)
def test_a_house_rules_handout(folder, words):
    (folder / "base.yaml").write_text(HEAD.replace("test", "base") + RULES, encoding="utf-8")
    (folder / "house.yaml").write_text(HEAD + "extends: base.yaml\noptions: {bleed_chance: 35}\n", encoding="utf-8")
    handout = cli("export house.yaml --to markdown").out
    assert words in handout
    assert not re.search(r"\b20\b", handout)


def test_a_brief_handout_keeps_the_names_that_are_typed():
    assert "| Hit Points (hp) |" in cli("export fifth-edition --to markdown --brief").out


def test_defaults_choices_and_a_rows_flags_read_as_english():
    text = cli("export fifth-edition --to markdown").out
    assert "If close is not given, set it to whether weapon is not ranged." in text
    assert "If ability is str or dex and" in text
    assert "One short of massive damage: with" in text
    assert "target's conditions dying" in text


ON_A_KIT = """extends: only-war-kit
tables:
  weapons:
    rows:
      boar_spear: {damage: 1d10+2}
conditions:
  fleeing: {puts_out: true}
characters:
  secret_boss: {like: ork, wounds: 99}
changes:
  - {in: one_hit, replace: fury}
"""


def test_a_short_handout_has_the_gms_own_changes_and_nothing_of_the_kits():
    program = program_of(rulewright.loads(HEAD + ON_A_KIT))
    short, whole = (handout(program, "markdown", program.default_options, short=each) for each in (True, False))
    assert all(words in short for words in ("boar spear", "the fury step is gone", "out of the fight"))
    assert not re.search("secret|rifle|use weapon", short, re.I) and len(short.splitlines()) < 30
    changes = whole.partition("house rules change")[2].partition("\n## ")[0]
    assert len(changes.strip().splitlines()) == 4
