"""Odds of expressions, odds given a test, and the characters who can be left out."""

from fractions import Fraction

import icepool
import pytest

import rulewright
from helpers import cli, fails, procedure, rules

PAIR = procedure("- set: {low: 1d4, hit_points: low + 1d4}\n- require: low > 1", "{low: integer, hit_points: integer}")
FIELD = """
    round: 10 seconds
    sheet:
      hp: {type: integer, default: 20}
      mana: {type: integer, default: 0}
      ward: {type: character, optional: true}
    conditions:
      bleeding:
        triggers:
          turn_end:
            - set: {self.hp: self.hp - 1d6, self.mana: self.mana + 1d100}
      leeching:
        triggers:
          turn_end:
            - set: {self.ward.hp: self.ward.hp - 1d2}
      fragile:
        triggers:
          turn_start:
            - require: 1d4 > 1
      dazed:
        triggers:
          turn_start:
            - say: Still dazed.
      reeking:
        triggers:
          turn_end:
            - for_each: everyone()
              as: other
              do:
                - set: {other.hp: other.hp - 1}
    procedures:
      cut:
        inputs: {by: character, target: character}
        steps:
          - {apply: bleeding, to: target}
      daze:
        inputs: {target: character}
        steps:
          - {apply: dazed, to: target, for: 1d4 rounds}
"""


def field(conditions, work=300_000):
    encounter = rulewright.Encounter(rules(FIELD, limits=rulewright.Limits(odds_work=work)))
    for name in conditions:
        encounter.add(name)
    for name, condition in conditions.items():
        if condition:
            encounter.apply(condition, name)
    return encounter


def chances(die):
    return dict(zip(die, die.probabilities(), strict=True))


def test_an_expression_is_reported_under_its_text_and_a_name_is_tried_first():
    odds = PAIR.odds("p", of=["hit-points", " hit_points - low >= 3 and low > 2 "])
    assert list(odds) == ["hit_points", "hit_points - low >= 3 and low > 2"]
    assert odds["hit_points - low >= 3 and low > 2"] == {False: Fraction(1, 2), True: Fraction(1, 4)}


def test_given_keeps_only_the_runs_in_which_it_holds():
    odds = PAIR.odds("p", given="hit_points >= 7")
    assert odds["low"] == {3: Fraction(1, 3), 4: Fraction(2, 3)}
    assert (odds.refused, odds.unresolved, odds.given.chance) == (0, 0, Fraction(3, 16))
    assert odds.to_json()["given"] == {"expression": "hit_points >= 7", "chance": 0.1875, "exact": "3/16"}
    estimate = PAIR.odds("p", given="hit_points >= 7", simulate=800, seed=1).to_json()
    for truth, found in ((3 / 16, estimate["given"]), (1 / 3, estimate["outputs"]["low"]["chances"][0])):
        assert found["interval"][0] < truth < found["interval"][1]
    assert found["interval"][1] - found["interval"][0] > 0.12  # it rests on the runs that were kept


def test_a_tail_is_cut_finer_for_a_rare_given():
    odds = rulewright.odds("1d2!", given="value > 80")
    assert 0 < odds.unresolved < 1e-9
    assert odds["value"][81] == pytest.approx(0.5)
    assert sum(odds["value"].values()) + odds.unresolved == 1


def test_bad_questions_name_their_cause():
    with fails("bad-input", 'did you mean "low"'):
        PAIR.odds("p", of=["loww"])
    with fails("bad-input", "of:1:7", '"hit_points"'):
        PAIR.odds("p", of=["low + hit_pints"])
    with fails("bad-input", "never holds"):
        PAIR.odds("p", given="low == 1")
    with fails("bad-input", "none of the 20 runs"):
        PAIR.odds("p", given="low > 9", simulate=20)
    with fails("bad-input", "given must be an expression"):
        PAIR.odds("p", given=["low"])
    with fails("run-error", "of:1:", "divide by zero", "low = 3"):
        PAIR.odds("p", of=["6 // (low - 3)"])


def test_the_command_line_splits_only_at_outer_commas():
    found = cli(
        ["odds", "2d6", "--of", "max(value, 11),value in [9, 10]", "--given", "value > 8", "--given", "value < 12"]
    )
    assert "max(value, 11): always 11" in found.out
    assert "true  77.78%" in found.out
    assert "Given (value > 8) and (value < 12), which holds in 25.00% of runs." in found.out


def test_a_sweep_says_where_it_failed():
    failed = cli("odds only-war attack weapon=1d5 --vary armour=0..9 --of wounds --given 'wounds > 0'")
    assert (failed.code, "with armour=5:" in failed.err) == (2, True), failed


def test_an_expression_names_characters_and_inputs():
    encounter = field({"Ada": None, "Bandit 1": None})
    of = ["Bandit 1.hp < Ada.hp - 4", "target.bleeding and not by.bleeding"]
    odds = encounter.odds("cut", {"by": "Ada", "target": "Bandit 1"}, of=of, wait=1, given="Bandit_1.hp < 18")
    assert [odds[each][True] for each in of] == [Fraction(1, 2), 1]


def test_bystanders_and_unread_fields_cost_nothing():
    crowd = field(dict.fromkeys("ABCDEFGHIJK", "bleeding"))
    odds = crowd.odds(wait=3, of=["A.hp", "K.hp"])
    assert odds["A.hp"] == odds["K.hp"] == chances(20 - 3 @ icepool.d6)
    assert crowd.odds("cut", {"by": "B", "target": "A"}, wait=3, of=["A.hp"])["A.hp"] == odds["A.hp"]


def test_whoever_can_matter_is_kept():
    encounter = field({"Ada": None, "Leech": "leeching", "Glass": "fragile", "Other": "bleeding"})
    encounter.edit("Leech", {"ward": "Ada"})
    odds = encounter.odds(wait=1, of=["Ada.hp"])
    assert (odds["Ada.hp"], odds.refused) == ({18: Fraction(3, 8), 19: Fraction(3, 8)}, Fraction(1, 4))
    assert field({"Ada": None, "Ghoul": "reeking"}).odds(wait=2, of=["Ada.hp"])["Ada.hp"] == {18: 1}
    counting = field({"Ada": None, "Bob": "bleeding"}).odds(wait=1, of=["min([c.hp for c in everyone()])"])
    assert counting.mean("min([c.hp for c in everyone()])") == Fraction(33, 2)


def test_a_trigger_that_only_narrates():
    odds = field({"Ada": None}).odds("daze", {"target": "Ada"}, wait=2, of=["Ada.dazed"])
    assert odds["Ada.dazed"] == {False: Fraction(1, 2), True: Fraction(1, 2)}


def test_a_simulation_stops_when_its_progress_raises():
    done = []

    def progress(runs):
        done.append(runs)
        if runs == 3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        PAIR.odds("p", simulate=1_000_000, progress=progress)
    assert done == [1, 2, 3]


@pytest.mark.parametrize(("order", "turns"), [(["Bo", "Ada"], 2), (["Ada", "Bo"], 1)])
def test_a_wait_after_a_change_of_order_ends_where_it_would_in_play(order, turns):
    found = rulewright.Encounter(rules(FIELD))
    for name in ("Ada", "Bo"):
        found.add(name)
    found.apply("bleeding", "Bo")
    found.next_turn()
    found.set_order(order)
    assert max(found.odds(wait=1, of=["Bo.hp"])["Bo.hp"]) == 20 - turns
