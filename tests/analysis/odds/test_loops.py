import random
from fractions import Fraction
from functools import cache
from itertools import product

import icepool
import pytest

import rulewright
from helpers import ROOT, fails, procedure

RUIN = """
    - set: {gold: 3, x: 0}
    - while: 0 < gold < GOAL
      do:
        - set:
            bet: 1 if 1dSIDES == 1 else -1
            gold: gold + bet
            x: TALLY
    - set:
        won: gold == GOAL
"""


def ruin(goal=10, sides=2, tally="x"):
    steps = RUIN.replace("GOAL", str(goal)).replace("SIDES", str(sides)).replace("TALLY", tally)
    return procedure(steps, "{won: boolean, x: integer}")


def test_a_gamblers_ruin_is_exact():
    odds = ruin().odds("p")
    assert (odds["won"], odds.unresolved) == ({False: Fraction(7, 10), True: Fraction(3, 10)}, 0)


def test_states_far_less_likely_than_a_cut_tail_are_still_solved():
    odds = ruin(goal=120, sides=3).odds("p")
    assert (odds["won"][True], odds.unresolved) == (Fraction(2**3 - 1, 2**120 - 1), 0)


def test_a_tally_is_cut_only_where_it_can_grow_for_ever():
    net = ruin(tally="x + bet").odds("p")
    assert (net["x"], net.unresolved) == ({-3: Fraction(7, 10), 7: Fraction(3, 10)}, 0)
    bets = ruin(tally="x + 1").odds("p")
    assert 0 < bets.unresolved < 1e-9
    assert (bets["x"][3], bets.mean("x")) == (Fraction(1, 8), pytest.approx(21))
    assert sum(bets["won"].values()) == sum(bets["x"].values()) == 1 - bets.unresolved


def test_a_loop_that_may_never_end_says_so():
    with fails("too-large", "<text>:10:", "never leaves"):
        procedure("- set: {x: 1d4}\n- while: x < 4\n  do:\n    - set:\n        x: 3 if x == 3 else 1d4").odds("p")


def test_a_value_that_outgrows_its_limit_only_in_the_far_tail_is_no_error():
    odds = procedure("- set: {x: 1}\n- while: 1d6 == 1\n  do:\n    - set:\n        x: x * 1000").odds("p")
    assert (odds["x"][1000], odds.unresolved < 1e-9) == (Fraction(5, 36), True)


def test_a_wide_loop_is_followed_pass_by_pass():
    steps = """
        - set: {a: 60, b: 60, x: 0}
        - while: a > 0 and b > 0 and x < 8
          do:
            - set: {a: a - 2d6, b: b - 1d12, x: x + 1}
    """
    lasts = (14 @ icepool.d6 < 60).probability(True) * (7 @ icepool.d12 < 60).probability(True)
    assert procedure(steps).odds("p")["x"][8] == lasts


def random_body(dice):
    moves = [
        "set: {a: '(a + 1d3) % 4'}",
        "set: {b: 'clamp(b + 1d3 - 2, 0, 2)'}",
        "set: {x: x + 1d2 - 1}",
        "set: {x: x - b}",
        "set: {y: 'max(y, a)'}",
        "{if: a == b, then: [set: {y: 1d2}]}",
        "{if: 'max(faces((b + 1)d3)) > max(faces(2d3))', then: [set: {a: 1}], else: [set: {x: x + 1}]}",
        "stop: 1d4 == a",
        "require: 1d6 > b - 1",
        "{while: 1d3 <= b, do: [set: {b: 1d2 - 1}]}",
    ]
    return ", ".join(dice.sample(moves, dice.randint(2, 4)))


@pytest.mark.parametrize("seed", range(25))
def test_a_solved_loop_equals_many_passes_of_its_body(seed):
    body, test = random_body(random.Random(seed)), "1d3 == 1 and a + b > 0"
    start = "- set: {a: 1d3, b: 1d2, x: 1d2, y: 0, z: a + 1d2, on_it_goes: true}\n"
    outputs = "{x: integer, y: integer, z: integer}"
    solved = procedure(f"{start}- {{while: {test}, do: [{body}]}}", outputs)
    once = f"set: {{on_it_goes: on_it_goes and {test}}}, {{if: on_it_goes, then: [{body}]}}"
    unrolled = procedure(f"{start}- {{repeat: 14, do: [{once}]}}", outputs)
    one, other = (each.odds("p", of=["x", "y * 10 + z"]) for each in (solved, unrolled))
    assert float(one.refused) == pytest.approx(other.refused, abs=1e-6)
    for name in one:
        for value in {*one[name], *other[name]}:
            assert float(one[name].get(value, 0)) == pytest.approx(other[name].get(value, 0), abs=1e-6)


CLASHES = {
    "ifs": """
        - {if: 'A[-1] > D[-1]', then: [set: {b: b - 1}], else: [set: {a: a - 1}]}
        - if: len(A) > 1 and len(D) > 1
          then:
            - {if: 'A[-2] > D[-2]', then: [set: {b: b - 1}], else: [set: {a: a - 1}]}
    """,
    "sums": """
        - set:
            n: min(a, b, 2)
            b: b - sum([A[-i] > D[-i] for i in range(1, n)])
            a: a - sum([A[-i] <= D[-i] for i in range(1, n)])
    """,
    "choices": """
        - set:
            two: a > 1 and b > 1
            b: b - (A[-1] > D[-1]) - (1 if two and A[-2] > D[-2] else 0)
            a: a - (A[-1] <= D[-1]) - (1 if two and A[-2] <= D[-2] else 0)
    """,
}


@pytest.mark.parametrize("clash", CLASHES.values(), ids=CLASHES)
def test_work_does_not_depend_on_style(clash):
    steps = """
    - set: {a: 10, b: 10}
    - while: a > 0 and b > 0
      do:
        - set:
            A: faces((min(3, a))d6)
            D: faces((min(2, b))d6)"""
    rules = procedure(f"{steps}{clash}- set: {{x: a - b}}", limits=rulewright.Limits(odds_work=600_000))
    battle = rulewright.load(ROOT / "benchmarks" / "risk.yaml").odds("battle", {"attackers": 10, "defenders": 10})
    assert rules.odds("p")["x"] == battle["margin"]


def test_a_duel_between_characters_equals_one_worked_out_by_hand():
    duel = rulewright.load(ROOT / "benchmarks" / "duel.yaml")
    first, second = {"armour": {"body": 4}}, {"armour": {"head": 2}}
    to_first, to_second = (
        duel.odds("blow", {"attacker": {}, "target": each}, of=["target.wounds_taken"])["target.wounds_taken"]
        for each in (first, second)
    )

    @cache
    def first_wins(one, other):
        found = sum(float(chance) for harm, chance in to_second.items() if harm >= other)
        for (dealt, chance), (taken, reply) in product(to_second.items(), to_first.items()):
            if dealt < other and taken < one and dealt + taken:
                found += float(chance * reply) * first_wins(one - taken, other - dealt)
        return found / float(1 - to_first[0] * to_second[0])

    inputs = {"first": first, "second": second, "first_wounds": 5, "second_wounds": 6}
    assert duel.odds("duel", inputs, of=["first_wins"]).mean("first_wins") == pytest.approx(first_wins(5, 6), abs=1e-9)
