"""Odds as people ask for them: by labels, over grids, and of a d66."""

import xml.etree.ElementTree as xml
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from helpers import cli, fails, rules, source
from rulewright.frontends.server.service import Service

BLOW = """
labels: {harm: Wounds Dealt}
procedures:
  blow:
    inputs: {weapon: {type: dice, default: 1d4}, armour: {type: integer, default: 0}}
    steps: [{set: {harm: "max(0, roll(weapon) - armour)", mood: "'Harm'"}}]
    outputs: {harm: integer, mood: text}
"""


@pytest.mark.parametrize("given", ["Wounds Dealt > 2", "Harm > 2", "wounds_dealt > 2 + ARMOUR and mood == 'Harm'"])
def test_given_takes_labels(given):
    assert rules(BLOW).odds("blow", given=given)["harm"] == {3: Fraction(1, 2), 4: Fraction(1, 2)}


def test_one_equals_sign_gets_a_hint_of_two(folder):
    with fails("bad-input", "write == to compare"):
        rules(BLOW).odds("blow", given="Wounds Dealt = 2")
    (folder / "r.yaml").write_text(source(BLOW))
    assert "write == to compare" in cli("odds r.yaml blow --given harm = 2").err


def test_two_sweeps_make_a_grid(folder):
    (folder / "r.yaml").write_text(source(BLOW))
    assert "to add to it, write armour+=0,1" in cli("odds r.yaml blow --of harm --vary armour=+0,+1").err
    line = "odds r.yaml blow --of harm --vary armour=0..2:2 --vary weapon+=0,1"
    found = [(e["value"], e["across"], e["outputs"]["harm"]["mean"]) for e in cli(f"{line} --json").json["results"]]
    assert found == [(0, 0, 2.5), (0, 1, 3.5), (2, 0, 0.75), (2, 1, 1.5)]
    assert cli(f"{line} --svg a.svg").out.splitlines()[-1].split() == ["2", "0.75", "·", "1.50", "░"]
    assert "3.50" in [each.text for each in xml.parse(folder / "a.svg").iter()]
    assert cli(f"{line} --csv").out.startswith("armour,weapon+,output,")


def test_a_d66_is_warned_of_over_http():
    ask = Service().ask
    assert "most games mean" in ask("/v1/odds", {"expression": "d66", "given": "value > 1"})["warnings"][0]
    body = {"source": source(BLOW), "procedure": "blow", "inputs": {"weapon": "d66"}, "of": ["harm > 3"]}
    assert "most games mean" in ask("/v1/drafts/odds", body)["warnings"][0]
    assert "warnings" not in ask("/v1/odds", {"expression": "2d6"})


def test_a_feature_that_sets_itself_off_is_not_called_too_large():
    thorns = rules("""
sheet: {hp: {type: integer, default: 5}}
features:
  thorns: {changes: [{in: hurt, self: target, after: wound, steps: [{call: hurt}]}]}
procedures:
  hurt:
    inputs: {target: character}
    steps: [{id: wound, set: {target.hp: target.hp - 1}}]
""")
    with fails("too-large", "sets itself off again and again", "cost or when"):
        thorns.odds("hurt", {"target": {"features": ["thorns"]}}, of=["target.hp"])


def test_exact_odds_count_a_feature_and_what_it_costs():
    """A blow of 1d4, halved once if it is 3 or more; and then another."""
    parry = rules("""
sheet: {hp: {type: integer, default: 10}}
features:
  parry:
    fields: {uses: {type: integer, default: 1}}
    changes:
      - {in: hurt, self: target, before: wound, when: harm >= 3, cost: {uses: 1}, steps: [{set: {harm: harm // 2}}]}
procedures:
  hurt:
    inputs: {target: character}
    steps: [{set: {harm: 1d4}}, {id: wound, set: {target.hp: target.hp - harm}}]
  twice:
    inputs: {target: character}
    steps: [{call: hurt}, {call: hurt}]
""")
    left = Counter(
        10 - (a // 2 + b if a >= 3 else a + (b // 2 if b >= 3 else b)) for a, b in product(range(1, 5), repeat=2)
    )
    odds = parry.odds("twice", {"target": {"name": "Ada", "features": ["parry"]}}, of=["Ada.hp", "Ada.parry.uses"])
    assert odds["Ada.hp"] == {hp: Fraction(count, 16) for hp, count in left.items()}
    assert odds["Ada.parry.uses"] == {0: Fraction(3, 4), 1: Fraction(1, 4)}
