"""What is promised of every run."""

import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import generating
import rulewright
from helpers import fails, rules

RUNS = [
    ("only-war", "attack", {"weapon": "2d10+2", "hits": 3, "tearing": True, "toxic": True, "degrees_of_success": 4}),
    ("wfrp", "critical_hit", {"location": "head", "critical_value": 4, "fate_points": 1}),
    ("wfrp", "test", {"target": 30, "fortune_points": 1}),
    ("soak", "hit", {"damage_dice": 8, "damage_type": "piercing", "barrier": 2, "weapon": False, "stamina": 3}),
    ("shapers", "damage", {"amount": "3d6!", "damage_type": "shock"}),
    ("torg", "damage", {"damage_value": 20, "toughness": 9, "possibilities": 1}),
]
SEEDS = {0: [56, 55, 32, 39, 64], 5: [8, 53, 52, 5, 93], -5: [35, 89, 79, 52, 14], 2**70: [63, 90, 37, 92, 28]}


def assert_replays_and_resumes(rules, name, inputs, seed):
    whole = rules.run(name, inputs, seed=seed, defaults=True)
    sent = json.loads(json.dumps(whole.to_json()))
    assert rules.run(name, inputs, dice=sent["dice"], answers=sent["answers"]).outputs == whole.outputs
    dice, answers = [], {}
    while (step := rules.run(name, inputs, dice=dice, answers=answers)).status == "paused":
        if step.needs["kind"] == "dice":
            dice = whole.dice[: len(dice) + 1]
            assert rules.run(name, inputs, dice=dice, seed=seed, defaults=True).dice == whole.dice
        else:
            answers = {
                **step.answers,
                step.needs["name"]: [*step.answers.get(step.needs["name"], []), step.needs["default"]],
            }
    assert (step.outputs, step.narration, step.dice) == (whole.outputs, whole.narration, whole.dice)


@pytest.mark.parametrize(("ruleset", "name", "inputs"), RUNS)
def test_a_bundled_run_replays_and_resumes_at_every_die(ruleset, name, inputs):
    rules = rulewright.load(ruleset)
    for seed in range(15):
        assert_replays_and_resumes(rules, name, inputs, seed)


def test_a_generated_run_replays_and_resumes_at_every_die():
    finished = 0
    for seed in range(80):
        try:
            assert_replays_and_resumes(rulewright.loads(generating.ruleset(random.Random(seed))), "p", {}, seed)
            finished += 1
        except rulewright.Refused:
            pass
    assert finished > 30


@pytest.mark.parametrize(("die", "sides"), [("d2", 2), ("dF", 3), ("d6", 6), ("d10", 10), ("d20", 20), ("d%", 100)])
def test_each_die_is_uniform(die, sides):
    along = rulewright.roll(f"20000{die}", seed=7).dice
    across = [rulewright.roll(die, seed=seed).value for seed in range(4000)]
    for faces in (along, across):
        counts, expected = Counter(faces), len(faces) / sides
        chi_square = sum((count - expected) ** 2 / expected for count in counts.values())
        assert len(counts) == sides
        assert chi_square < sides - 1 + 5 * (2 * (sides - 1)) ** 0.5


def test_threads_that_share_a_ruleset_agree_with_one_thread():
    rules, (_, name, inputs) = rulewright.load("only-war"), RUNS[0]

    def play(seed):
        odds = rules.odds("toxic", {"toughness_bonus": seed % 5}).to_json()
        return rules.run(name, {**inputs, "armour": seed % 7}, seed=seed).to_json(), odds

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(play, range(200))) == list(map(play, range(200)))


def test_a_formula_as_the_trace_fills_it_in_comes_to_the_result():
    checked = 0
    for seed in range(300):
        formula = generating.number(random.Random(seed), ["1d6"], 3).replace("draw(small)", "3")
        result = rulewright.roll(formula, seed=seed)
        filled = result.trace[0]["expression"].removeprefix("value = ")
        if (again := rulewright.roll(filled, dice=[])).status == "done":
            assert again.value == result.value, filled
            checked += 1
    assert checked > 150


def test_seeds_never_change():
    assert {seed: rulewright.roll("5d100", seed=seed).dice for seed in (0, 5, -5, 2**70)} == SEEDS


def test_a_seed_is_made_and_reported():
    first = rulewright.roll("20d20")
    assert rulewright.roll("20d20", seed=first.seed).dice == first.dice


def test_running_out_of_dice_pauses_for_the_rest():
    needs = rulewright.load("only-war").run("attack", {"weapon": "3d10"}, dice=[4]).needs
    assert needs.items() >= {"kind": "dice", "count": 2, "sides": 10, "why": "weapon dice"}.items()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"dice": [7]}, "shows 1 to 6"),
        ({"dice": [1, 2]}, "left over: 2"),
        ({"dice": [True]}, "whole"),
        ({"seed": "1"}, "seed"),
    ],
)
def test_wrong_dice(arguments, words):
    with fails("bad-input", words):
        rulewright.roll("1d6", **arguments)


def test_each_of_a_steps_dice_is_named_for_its_own_value():
    ruleset = rules("""
        conditions:
          dazed: {fields: {depth: integer}}
        procedures:
          blow:
            inputs: {attacker: character, foe: character}
            steps:
              - call: hurt
                with: {victim: foe, fire: 1d6, frost: 1d8}
              - apply: dazed
                to: pick([attacker, foe])
                for: 1d4 rounds
                with: {depth: 1d10}
              - repeat: 1d3
                do:
                  - say: It rains for {1d12} days
          hurt:
            inputs: {victim: character, fire: integer, frost: integer}
            steps:
              - say: "{victim} takes {fire + frost}"
    """)
    asked = []
    while needs := (result := ruleset.run("blow", {"attacker": "Ada", "foe": "Orc"}, dice=[1] * len(asked))).needs:
        asked.append((needs["who"], needs["why"], needs["sides"]))
    whys = {"fire": 6, "frost": 8, "target": 2, "rounds dazed": 4, "depth": 10, "times": 3, "blow": 12}
    assert asked == [("Ada", *each) for each in whys.items()]
    assert [line["text"] for line in result.explanation[:2]] == ["Fire: 1d6 rolls 1", "Frost: 1d8 rolls 1"]


@pytest.mark.parametrize("target", [{"target": "goblin"}, {"target.like": "goblin"}])
def test_a_signed_number_over_a_stock_characters_own_is_said_to_be_set(target):
    result = rulewright.load("fifth-edition").run(
        "use_weapon", {"attacker": "knight", **target, "target.ac": "+2"}, seed=1
    )
    assert result.warnings == ["target.ac is set to 2; to add, write target.ac+=2"]


def test_a_stock_character_can_be_named_and_changed_at_once():
    inputs = {"attacker": "knight", "attacker.weapon": "greatsword", "target": "goblin"}
    knight = rulewright.load("fifth-edition").run("use_weapon", inputs, seed=1).characters["knight"]["sheet"]
    assert (knight["weapon"], knight["attack_bonus"]) == ("greatsword", 5)
