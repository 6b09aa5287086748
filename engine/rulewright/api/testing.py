"""Runs a ruleset's examples."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from rulewright.compiler.declarations import is_true
from rulewright.compiler.loading.shipped import own_sources
from rulewright.compiler.program import Example, Program
from rulewright.explanation import explain
from rulewright.language.budget import Budget
from rulewright.language.fields import Type
from rulewright.language.keys import Span
from rulewright.language.nodes import items
from rulewright.language.primitives import Mark
from rulewright.language.problems import Error, Refused, quoted
from rulewright.language.values import Number, Value, as_text, as_written, is_number, to_python
from rulewright.play.examples import Bound, Plan, Unusable, plan_of
from rulewright.play.recording import Observer
from rulewright.play.runs import Task, play


class Outcome(NamedTuple):
    name: str
    file: str
    line: int
    status: str
    """passed, failed, or changed: an example of a base that a house rule makes come out otherwise."""
    differences: list[str]


class Tested(NamedTuple):
    outcomes: list[Outcome]
    unreached: list[Mark]


def _spot(mark: Mark) -> object:
    """Features that are like one another share their steps, so reaching a step in one reaches it in all."""
    return (mark.place, mark.kind, mark.title) if mark.feature else id(mark)


class _Coverage(Observer):
    """Notes what is reached."""

    def __init__(self, reached: set[object]) -> None:
        self._reached = reached

    def mark(self, mark: Mark) -> None:
        self._reached.add(_spot(mark))


def run_examples(program: Program) -> Tested:
    reached: set[object] = set()
    outcomes = []
    for example in program.compile_the_rest().examples:
        with Budget(program.limits):
            differences, place = _differences(program, example, reached), example.node.place
        status = "passed" if not differences else "failed" if place.source in own_sources(program) else "changed"
        outcomes.append(Outcome(example.title, place.source.name, place.line, status, differences))
    sources = own_sources(program)
    own = {_spot(mark): mark for mark in program.marks if mark.place.source in sources and mark.kind != "roll"}.values()
    return Tested(outcomes, [mark for mark in own if _spot(mark) not in reached])


def _differences(program: Program, example: Example, reached: set[object]) -> list[str]:
    refusal = is_true(example.node, "refused")
    try:
        plan = plan_of(program, example)
        if plan.task is None:
            return []
        if plan.bounds:
            return _odds_differences(plan.task, plan)
        result = play(plan.task, plan.answers, plan.dice, defaults=True, recorder=_Coverage(reached), explainer=explain)
    except Refused as refused:
        return [] if refusal else [f"it was refused: {refused}"]
    except (Unusable, Error) as error:
        return [str(error)]
    if needs := result.needs:
        if needs["kind"] == "dice":
            return [f"it needs {needs['count']} more {needs['die']}, for {needs['why']}"]
        return [f"it needs the answer {needs['name']}, to {quoted(needs['prompt'])}"]
    if refusal:
        return ["it should have been refused, but was not"]
    unsaid = [words for words in items(example.node, "says") if not any(words in line for line in result.narration)]
    return [
        f"{name}: expected {as_written(value)}, got {as_written(result.outputs[name])}"
        for name, (value, wanted) in plan.expected.items()
        if not _same(to_python(value), result.outputs[name], wanted)
    ] + [f"the narration never says {quoted(words)}" for words in unsaid]


def _same(expected: Value, got: Value, wanted: Type) -> bool:
    """Lists of words compare in any order, and a key alone stands for its row, whatever is changed in that."""
    if wanted.table and isinstance(expected, str) and isinstance(got, dict):
        return bool(expected == got["key"])
    if wanted.item.kind == "text" and wanted.item.choices and expected and got:
        return Counter(expected) == Counter(got)
    return bool(expected == got) or (wanted.kind == "any" and as_text(expected) == as_text(got))


def _odds_differences(task: Task, plan: Plan) -> list[str]:
    from rulewright.analysis.odds.exact import exact_odds
    from rulewright.api.fights.examples import fight_example_odds

    outputs = list(dict.fromkeys(bound.output for bound in plan.bounds))
    odds = (fight_example_odds if plan.is_fight else exact_odds)(task, plan.answers, outputs)
    differences = []
    for bound in plan.bounds:
        if bound.of == "mean":
            got = odds.mean(bound.output)
            slack = Fraction(1, 10**6) if odds.unresolved else 0
            least, most = (None, None) if got is None else (got - slack, got + slack)
        else:
            least = got = sum(
                (chance for value, chance in odds[bound.output].items() if _holds(bound, value)), Fraction()
            )
            most = got + odds.unresolved
        if least is None or most is None or not _meets(bound, least, most):
            what = "the mean" if bound.of == "mean" else f"the chance of {bound.written}"
            differences.append(f"{bound.output}: {what} should be {_wanted(bound)}, but is {_figure(got)}")
    return differences


def _holds(bound: Bound, value: Value) -> bool:
    if isinstance(bound.of, Span):
        return is_number(value) and bound.of.low <= value <= bound.of.high
    return bool(as_text(value) == as_text(bound.of[0]))


def _meets(bound: Bound, least: Number, most: Number) -> bool:
    """What a cut tail left unresolved could belong to any value, so the true figure lies in a range."""
    return (bound.low is None or most >= bound.low) and (bound.high is None or least <= bound.high)


def _wanted(bound: Bound) -> str:
    if bound.low == bound.high:
        return _figure(bound.low)
    ends = (("at least", bound.low), ("at most", bound.high))
    return " and ".join(f"{words} {_figure(end)}" for words, end in ends if end is not None)


def _figure(number: Number | None) -> str:
    if number is None:
        return "undefined"
    return as_text(Fraction(number)) if number.denominator < 10**5 else f"about {float(number):.6g}"
