"""Odds as people ask for them: by labels, over grids, and of a d66."""

import xml.etree.ElementTree as xml
from fractions import Fraction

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
