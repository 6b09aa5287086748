import csv
import io
import random
from fractions import Fraction
from xml.etree import ElementTree

import icepool
import pytest

import generating
import rulewright
from helpers import ROOT, brute_force, cli, fails, procedure, rules


def test_published_figures():
    assert rulewright.odds("2d20kh1").mean("value") == Fraction("13.825")
    move = rules("tables:\n  move:\n    roll: 2d6 + 2\n    rows: {<=6: miss, 7-9: weak, 10+: strong}").odds("move")
    assert move["result"] == {"miss": Fraction(1, 6), "weak": Fraction(5, 12), "strong": Fraction(5, 12)}
    battle = rulewright.load(ROOT / "benchmarks" / "risk.yaml").odds("battle", {"attackers": 10, "defenders": 10})
    assert battle["margin"][10] == Fraction(2890, 7776) ** 5
    assert round(float(sum(chance for margin, chance in battle["margin"].items() if margin > 0)), 3) == 0.568


@pytest.mark.parametrize("wrap", ["{}", "faces({})"])
def test_random_terms_equal_brute_force(wrap):
    compared = 0
    for seed in range(120):
        term = wrap.format(generating.term(random.Random(seed), endless=False))
        if found := brute_force(lambda dice, term=term: rulewright.roll(term, dice), 40, 2000):
            assert rulewright.odds(term)["value"] == found[0]["value"], term
            compared += 1
    assert compared >= 100


def test_random_endless_terms_are_within_what_brute_force_leaves_open():
    for seed in range(60):
        term = generating.term(random.Random(seed))
        chances, _, unfinished = brute_force(lambda dice, term=term: rulewright.roll(term, dice), 6)
        odds = rulewright.odds(term)
        assert sum(odds["value"].values()) + odds.unresolved == 1
        for value in odds["value"].keys() | chances.get("value", {}).keys():
            known = chances.get("value", {}).get(value, 0)
            assert known - odds.unresolved <= odds["value"].get(value, 0) <= known + unfinished, term


def test_random_terms_agree_with_icepool():
    for seed in range(60):
        dice = random.Random(seed)
        count, sides = dice.randint(2, 9), dice.choice([4, 6, 10, 20])
        keep, target, die = dice.randint(1, count), dice.randint(2, sides - 1), icepool.d(sides)
        term, peer = dice.choice(
            [
                (f"kh{keep}", die.highest(count, keep)),
                (f"kl{keep}", die.lowest(count, keep)),
                (f"cs>={target}", count @ (die >= target)),
                (f"min{target}", count @ die.clip(target, None)),
                (f"ro1kh{keep}", die.reroll([1], depth=1).highest(count, keep)),
                (f"rr<={target}", count @ die.reroll(range(1, target + 1), depth="inf")),
                ("!o", count @ die.explode(depth=1)),
                ("!!kh1", die.explode(depth=25).highest(count, 1)),
            ]
        )
        odds = rulewright.odds(f"{count}d{sides}{term}")
        for value, chance in zip(peer, peer.probabilities(), strict=True):
            assert abs(odds["value"].get(value, 0) - chance) <= odds.unresolved, (count, sides, term)


def test_a_list_of_rolls_that_is_only_reduced_is_never_multiplied_out():
    score = icepool.d6.highest(4, 3)
    for expression, peer in (
        ("sum([4d6kh3 for n in range(1, 6)])", 6 @ score),
        ("max([4d6kh3 for n in range(1, 6)])", score.highest(6, 1)),
        ("any([1d20 == 20 for n in range(1, 30)])", 30 @ (icepool.d20 == 20) > 0),
    ):
        assert rulewright.odds(expression)["value"] == dict(zip(peer, peer.probabilities(), strict=True))
    assert rulewright.roll("min([1d6 for n in range(1, 4) if n != 2])", [5, 2, 4]).value == 2
    with fails("run-error", "the list is empty"):
        rulewright.roll("max([1d6 for n in range(1, 0)])")


ENDLESS = {
    "loop": "- set: {x: 0}\n- while: 1d2 == 2\n  do:\n    - set: {x: x + 1}",
    "recursion": "- set: {x: 0}\n- stop: 1d2 == 1\n- call: p\n  as: again\n- set: {x: again.x + 1}",
    "explosion": "- set: {x: 1d2! // 2}",
}


@pytest.mark.parametrize("steps", ENDLESS.values(), ids=ENDLESS)
def test_an_endless_tail_is_cut_and_never_spread(steps):
    odds = procedure(f"- set: {{y: 1}}\n{steps}", "{x: integer, y: integer}").odds("p")
    assert 0 < odds.unresolved < 1e-9
    assert [odds["x"][n] for n in range(20)] == [Fraction(1, 2 ** (n + 1)) for n in range(20)]
    assert sum(odds["x"].values()) == odds["y"][1] == 1 - odds.unresolved


def test_a_row_that_rolls_twice_more():
    body = "tables:\n  t:\n    roll: 1d10\n    columns: {n: {type: integer, default: 1}}\n    rows:\n      1-9: {}\n      10:\n"
    odds = rules(
        body
        + "        steps:\n          - {lookup: t, times: 2, as: both}\n          - set:\n              n: both[0].n + both[1].n"
    ).odds("t")
    assert (odds["n"][1], odds["n"][2], odds.unresolved < 1e-9) == (Fraction(9, 10), Fraction(81, 1000), True)


def test_refusals_and_questions_are_reported():
    asking = procedure(
        "- require: 1d4 > 1\n- ask: Double?\n  as: double\n  default: true\n- set:\n    x: 2 if double else 1"
    )
    odds = asking.odds("p")
    assert (odds["x"], odds.refused, odds.mean("x")) == ({2: Fraction(3, 4)}, Fraction(1, 4), 2)
    assert odds.questions == {"double": {"from": "default", "values": [True]}}
    assert asking.odds("p", answers={"double": False}).questions == {"double": {"from": "given", "values": [False]}}


def test_true_and_one_stay_apart():
    steps = "- set:\n    v: true if 1d2 == 1 else 1\n    x:\n      text: '{v}'"
    assert procedure(steps, "{x: text}").odds("p")["x"] == {"true": Fraction(1, 2), "1": Fraction(1, 2)}


def test_lists_and_records_that_read_differently_stay_apart():
    lists = procedure("- set:\n    x: '[true if 1d4 == 1 else 1]'", "{x: list}").odds("p")
    assert lists["x"] == {("true",): Fraction(1, 4), (1,): Fraction(3, 4)}
    either = "- {if: 1d2 == 1, then: [set: {r: {a: 1, b: 2}}], else: [set: {r: {b: 2, a: 1}}]}"
    assert len(procedure(either, "{r: record}").odds("p", of=["label(r)"])["label(r)"]) == 2


def test_a_call_with_no_outputs_can_still_be_named():
    steps = "- {call: nothing, as: got}\n- set:\n    x: 1d2 + (got == got)"
    assert procedure(steps, rest="  nothing:\n    steps: [say: Hm.]\n#").odds("p").mean("x") == Fraction(5, 2)


def test_a_variable_can_be_set_from_itself_among_large_factors():
    steps = "- set: {x: 3d10, y: 3d10}\n- set:\n    x: x * 0 + y % 2"
    assert procedure(steps).odds("p")["x"] == {0: Fraction(1, 2), 1: Fraction(1, 2)}


def test_a_thousand_dice():
    odds = rulewright.odds("1000d6")
    assert (odds.mean("value"), odds["value"][1002]) == (3500, Fraction(1000 * 1001 // 2, 6**1000))


def test_independent_outputs_are_never_multiplied_out():
    steps = "- set: {a: 10d20, b: 10d20, c: 10d20, e: 10d20}\n- set:\n    x: max(0, a + b + c - e)"
    assert procedure(steps, limits=rulewright.Limits(odds_work=300_000)).odds("p").mean("x") > 209


def test_too_large_a_question_names_the_step_and_can_be_simulated():
    large = procedure("- set: {x: 0}\n- set:\n    x: faces(30d20)[0]", limits=rulewright.Limits(odds_work=100_000))
    with fails("too-large", "<text>:11:", "--simulate"):
        large.odds("p")
    done = []
    estimate = large.odds("p", simulate=500, seed=1, progress=done.append).to_json()
    assert estimate == large.odds("p", simulate=500, seed=1).to_json()
    assert estimate["outputs"]["x"]["chances"][0]["chance"] == pytest.approx(1 - 0.95**30, abs=0.06)
    assert (estimate["estimate"]["runs"], done[-1]) == (500, 500)


def test_intervals_hold_the_truth_about_19_times_in_20():
    estimates = [rulewright.odds("1d4", simulate=100, seed=seed).to_json()["outputs"]["value"] for seed in range(100)]
    for truth, intervals in (
        (0.25, [each["chances"][0]["interval"] for each in estimates]),
        (2.5, [each["mean_interval"] for each in estimates]),
    ):
        assert 88 <= sum(low <= truth <= high for low, high in intervals) < 100


def test_an_example_can_pin_odds(folder):
    def outcome(pin):
        body = "format: 1\nid: a\nname: A\nprocedures:\n  p:\n    outputs: {x: integer}\n    steps: [set: {x: 1d4}]\n"
        (folder / "a.yaml").write_text(body + f"    examples:\n      - {{name: Pin, odds: {{x: {pin}}}}}\n")
        return cli("test a.yaml").code

    assert [outcome(pin) for pin in ("{1: 1/4}", "{3+: 50%}", "{mean: {min: 2, max: 2.5}}", "{9: 0}")] == [0] * 4
    assert [outcome(pin) for pin in ("{1: 1/3}", "{3+: {max: 0.4}}", "{mean: 3}")] == [1] * 3


def test_the_command_line_gives_json_csv_and_a_chart(folder):
    assert cli("odds 1d4 --json").json["outputs"]["value"]["chances"][0] == {
        "value": 1,
        "chance": 0.25,
        "exact": "1/4",
        "at_least": 1,
    }
    assert list(csv.reader(io.StringIO(cli("odds 1d2 --csv").out)))[1] == ["value", "1", "0.5", "1/2"]
    assert "mean 7, median 7" in cli("odds 2d6 --svg chart.svg").out
    assert len(ElementTree.parse("chart.svg").findall("{*}rect")) == 1 + 1 + 11
    assert "Estimates from 200 runs" in cli("odds 2d6 --simulate 200 --seed 1").out


def test_compare_and_vary():
    attack = "attack weapon=1d10+3 --of fury"
    change = cli(f"compare only-war fury-on-nine {attack} --json").json["outputs"]["fury"]["mean"]["change"]
    assert change == pytest.approx(0.1)
    assert (
        "| true | 10.00% | 0.00% | -10.00 points |"
        in cli(f"compare only-war {attack} --versus named=no --format markdown").out
    )
    swept = cli("odds torg damage damage_value=19 --vary toughness=10..12 --of levels --json").json["results"]
    assert [(each["value"], each["outputs"]["levels"]["mean"]) for each in swept] == [(10, 3), (11, 2), (12, 2)]
    by_option = cli("compare torg torg damage damage_value=19 toughness=10 --vary round_levels=up,down --of levels")
    assert by_option.out.split()[-4:] == ["down", "2.00", "2.00", "0"]
