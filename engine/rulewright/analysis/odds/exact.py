"""Exact odds: cuts endless tails ever finer until what is left unresolved is small enough."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from rulewright.compiler.loading.garbage import collection_paused
from rulewright.language.budget import Budget
from rulewright.language.limits import exceeded
from rulewright.language.problems import Error, Fault, quoted
from rulewright.language.values import Value, exact_key, from_key, to_python
from rulewright.play.answers import Answers
from rulewright.play.runs import Task

from .calls import Call
from .distributions import Distribution
from .errors import never_returns, too_large
from .relevance import slicer_for
from .results import GIVEN, AnswerTakenJson, Given, Odds, tabulate
from .solver import Solver
from .states import ALWAYS, NEVER, Outcome

Narrowing = Callable[[str], Task]

MOST_UNRESOLVED = Fraction(1, 10**9)
_FIRST_TAIL = Fraction(1, 5 * 10**10)
_FINEST_SEARCH = Fraction(1, 10**20)
"""How far into the tails to look for a run in which what is given holds."""
_FIRST_DEPTH = 16


def exact_odds(
    task: Task, answers: Any, outputs: Sequence[str], given: str | None = None, narrowed: Narrowing | None = None
) -> Odds:
    """`narrowed` gives the task that is enough for one output."""
    limits = task.program.limits
    with collection_paused(), Budget(limits, limits.odds_work):
        try:
            tasks: dict[tuple[str, ...], Task] = {(name,): narrowed(name) if narrowed else task for name in outputs}
            return _solved(task, tasks or {(): task}, Answers(answers, task.program.questions).one_each(), given)
        except Fault as fault:
            raise too_large(fault, None) if fault.code == "limit" else fault.as_error() from None
        except RecursionError:
            raise too_large(exceeded(limits, "nesting"), None) from None


def _solved(task: Task, tasks: Mapping[tuple[str, ...], Task], answers: Answers, given: str | None) -> Odds:
    """One output at a time, which is far cheaper than all together."""
    limits, outputs = task.program.limits, [name for wanted in tasks for name in wanted]
    slicer = slicer_for(task.routine, [(*wanted, *[GIVEN] * (given is not None)) for wanted in tasks], task.cast)
    tail, deepest = _FIRST_TAIL, min(_FIRST_DEPTH, limits.call_depth)
    while True:
        solver = Solver(task.options, answers, tail, deepest, task.program.cache, slicer)
        outcomes = [_outcome(solver, each, wanted, given is not None) for wanted, each in tasks.items()]
        counted = min(_mass(outcome.distribution) for outcome in outcomes)
        left_out = min(outcome.refused for outcome in outcomes)
        whole = ALWAYS if given is None else ALWAYS - left_out
        if given is not None and not counted and (not whole or tail < _FINEST_SEARCH):
            seldom = " (or too seldom to measure)" if whole else ""
            raise Error(f"{quoted(given)} never holds{seldom}, so there are no odds given that")
        unresolved = NEVER if counted is ALWAYS else (ALWAYS - left_out - counted) / whole
        if not unresolved or unresolved < MOST_UNRESOLVED:
            break
        if solver.depth_cuts and deepest == limits.call_depth:
            place = solver.cut_at
            raise too_large(exceeded(limits, "call_depth"), place) if counted or left_out else never_returns(place)
        tail /= 10 if solver.depth_cuts else max(10, int(4 * unresolved / MOST_UNRESOLVED))
        deepest = min(2 * deepest, limits.call_depth)
    chances = {
        name: tabulate(task.routine.outputs[name].type, *_levelled(outcome.distribution, counted, whole))
        for name, outcome in zip(outputs, outcomes, strict=False)
    }
    questions: dict[str, AnswerTakenJson] = {
        name: {"from": taken["from"], "values": [to_python(from_key(value)) for value in taken["values"]]}
        for name, taken in solver.questions.items()
    }
    if given is None:
        return Odds(chances, unresolved, left_out, questions)
    return Odds(chances, unresolved, NEVER, questions, given=Given(given, counted))


def _outcome(solver: Solver, task: Task, wanted: tuple[str, ...], conditional: bool) -> Outcome:
    """The distribution of one output. A run in which what is given fails counts as refused."""
    arguments = tuple((name, exact_key(value)) for name, value in task.frame.items())
    (rows, total), refused = solver.solve(Call(task.routine, (*wanted, GIVEN) if conditional else wanted, arguments))
    weights: defaultdict[Value, int] = defaultdict(int)
    failing = 0
    for row, weight in rows.items():
        if conditional and not from_key(row[-1]):
            failing += weight
        else:
            weights[row[0] if wanted else None] += weight
    return Outcome(Distribution(weights, total), refused + Fraction(failing, total) if failing else refused)


def _mass(distribution: Distribution) -> Fraction:
    return Fraction(sum(distribution.weights.values()), distribution.total) if distribution.is_cut else ALWAYS


def _levelled(distribution: Distribution, mass: Fraction, whole: Fraction) -> Distribution:
    """As shares of `whole`, which add up to `mass`.

    Outputs can have their tails cut in different places, but share one figure for what is unresolved. So one that
    resolved more than another gives up the difference, from its likeliest value.
    """
    if mass is ALWAYS or (not (excess := _mass(distribution) - mass) and whole is ALWAYS):
        return distribution
    scale = excess.denominator * whole.denominator
    weights = {value: weight * scale for value, weight in distribution.weights.items()}
    owed = excess.numerator * distribution.total * whole.denominator
    for value in sorted(weights, key=weights.__getitem__, reverse=True):
        taken = min(owed, weights[value])
        weights[value], owed = weights[value] - taken, owed - taken
    total = distribution.total * excess.denominator * whole.numerator
    return Distribution({value: weight for value, weight in weights.items() if weight}, total)
