"""What holds of every explanation: it is true, complete and plain."""

import random
import re
from collections import Counter

import pytest

import generating
import rulewright
from arithmetic import claims_in
from helpers import procedure
from rulewright.api.rulesets import program_of
from rulewright.compiler.loading.shipped import bundled_paths
from rulewright.explanation import explain
from rulewright.language.budget import Budget
from rulewright.language.values import is_number
from rulewright.play.examples import plan_of
from rulewright.play.names import in_words
from rulewright.play.runs import play

CODE = re.compile(r"_|==|!=|>=|<=|\[|\]|[{}]|\$|\b(true|false|None|True|False)\b|\w\(|  ")


def check(result):
    """Returns how many claims of arithmetic were checked."""
    lines, claims, shown = result.explanation, 0, Counter()
    for before, line in zip([{"depth": 0}, *lines], lines, strict=False):
        text = line["text"]
        assert line["depth"] <= before["depth"] + 1
        assert all(0 <= step < len(result.trace) for step in line["steps"])
        if line["kind"] not in ("say", "answer"):
            made = text
            for own in (*result.narration, *(each for each in result.outputs.values() if type(each) is str)):
                made = made.replace(f": {own}", ": words") if re.search("[a-z]", own) else made
            assert not CODE.search(made), text
            claims += claims_in(made)
        if re.search(r"\dd[\dF]", text):
            shown += Counter(int(each.replace("−", "-")) for each in re.findall(r"(?<![\dd])−?\d+(?![\dd])", text))
    if not any(line["kind"] == "cut" for line in lines):
        assert not Counter(result.dice) - shown, (result.dice, [line["text"] for line in lines])
        for name, value in result.outputs.items():
            titled = [line["text"] for line in lines if re.search(rf"(^|; ){name}: ", line["text"], re.IGNORECASE)]
            if titled and is_number(value) and type(value) is not bool and "(" not in titled[-1]:
                later = " ".join(line["text"] for line in lines).rpartition(titled[-1])
                assert in_words(value) in re.findall(r"−?[\d./]*\d", later[1] + later[2]), (name, value, titled)
    return claims


@pytest.mark.parametrize(
    "line",
    [
        "Wounds: 27 damage − 4 armour = 24",
        "Harm: 9 damage − (4 armour − 1 pierce) = 4",
        "Levels: (19 − 10 toughness) ÷ 4, rounded up = 2",
        "Harm: 5 − 4 is less than 1, so 1",
        "Harm: 6 + 2 (5 armour ÷ 2, rounded up) = 8",
        "Damage: 8 on 2d6 (3, 4) + 2 = 10",
        "Bleed: 1d100 rolls 20, which is more than 20",
        "Dead: yes, since 50 metres is 51 or more",
    ],
)
def test_the_checker_catches_a_false_line(line):
    with pytest.raises(AssertionError, match="untrue"):
        claims_in(line)


def test_every_bundled_example():
    explained = claims = 0
    for name in bundled_paths():
        program = program_of(rulewright.load(name))
        for example in (each for each in program.examples if each.node.place.source is program.sources[0]):
            with Budget(program.limits):
                plan = plan_of(program, example) if "refused" not in example.node else None
            if plan and plan.task and not plan.bounds:
                claims += check(play(plan.task, plan.answers, plan.dice, defaults=True, explainer=explain))
                explained += 1
    assert explained > 250
    assert claims > 300


def test_generated_procedures():
    claims = 0
    for seed in range(100):
        rules = rulewright.loads(generating.ruleset(random.Random(seed)))
        for dice in range(4):
            try:
                claims += check(rules.run("p", seed=dice, defaults=True))
            except rulewright.Refused:
                continue
    assert claims > 300


def test_generated_games():
    changes = 0
    for seed in range(50):
        game = generating.game(random.Random(seed))
        try:
            encounter = game.encounter()
            results = [encounter.run("p", game.inputs, seed=seed, defaults=True)]
            results.append(encounter.wait(game.wait + 1, seed=seed, defaults=True))
        except rulewright.Refused:
            continue
        for result in results:
            check(result)
            changes += sum(line["kind"] == "change" for line in result.explanation)
    assert changes > 50


def formula(dice, depth):
    """Unlike those for odds, it may have fractions, signs, roundings and any dice."""
    if not depth or dice.random() < 0.15:
        return dice.choice(
            ["first", "second", "nothing", "half_step", "1", "2", "7", "(-3)", "1d6", generating.term(dice)]
        )
    forms = ["({} + {})", "({} - {})", "({} - {} - {})", "({} * {})", "({} / 3)", "({} // 2)", "({} / -2)", "(-{})"]
    forms += ["({} % 4)", "({} ** 2)", "floor({})", "ceil({})", "round({})", "abs({})", "max({}, {})", "min({}, {})"]
    forms += ["max({}, {}, {})", "clamp({}, 1, 5)", "sum([{}, {}])", "({} if {} > {} else {})", "({} + ({} < {}))"]
    form = dice.choice(forms)
    return form.format(*(formula(dice, depth - 1) for _ in range(form.count("{}"))))


def test_generated_formulas():
    claims = 0
    for seed in range(150):
        dice = random.Random(seed)
        steps = "".join(f"- set: {{{name}: '{formula(dice, depth)}'}}\n" for name, depth in (("second", 2), ("x", 3)))
        inputs = "{first: integer, second: number, nothing: integer, half_step: number}"
        try:
            rules = procedure(steps, "{x: number}", inputs)
        except rulewright.Error:  # dice that could never end
            continue
        for first in (-4, 1, 9):
            claims += check(rules.run("p", {"first": first, "second": 5, "nothing": 0, "half_step": 0.5}, seed=first))
    assert claims > 700
