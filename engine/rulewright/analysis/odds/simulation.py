"""Estimates, for questions too large to answer exactly."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from rulewright.language.budget import Budget
from rulewright.language.dice.supply import Supply
from rulewright.language.limits import exceeded
from rulewright.language.problems import Error, Fault, Refused, quoted
from rulewright.language.values import Value, exact_key, to_python
from rulewright.play.answers import Answers, needed_for_odds
from rulewright.play.interpreter import Machine, Paused
from rulewright.play.runs import Task

from .results import GIVEN, AnswerTakenJson, Given, Odds, tabulate


def simulated_odds(
    task: Task,
    answers: Any,
    outputs: Sequence[str],
    runs: int,
    seed: int | None,
    progress: Callable[[int], object] | None,
    given: str | None = None,
) -> Odds:
    """`progress` is told of each run as it ends, and may stop the work by raising an exception."""
    program, limits = task.program, task.program.limits
    if type(runs) is not int or runs < 1:
        raise Error("the number of runs to simulate must be a whole number of 1 or more")
    if runs > limits.simulated_runs:
        raise exceeded(limits, "simulated_runs").as_error()
    seed = Supply(None, seed, limits).seed or 0
    counts: dict[str, Counter[Value]] = {name: Counter() for name in outputs}
    taken: dict[str, dict[Value, None]] = {}
    refused = kept = 0
    try:
        chosen = Answers(answers, program.questions).one_each()
    except Fault as fault:
        raise fault.as_error() from None
    for run in range(runs):
        chosen.used = {}
        machine = Machine(
            program, task.options, Supply(None, seed % 2**400 * 2**32 + run, limits), chosen, defaults=True
        )
        try:
            with machine.budget:
                results = machine.run(task.routine, task.frame)
        except Refused:
            refused += 1
        except Paused as pause:
            assert pause.needs["kind"] == "answer"  # a seed never runs out of dice
            raise needed_for_odds(pause.needs["name"]) from None
        else:
            if given is None or results[GIVEN]:
                kept += 1
                for name, count in counts.items():
                    count[exact_key(results[name])] += 1
        for name, used in chosen.used.items():
            taken.setdefault(name, {}).update(dict.fromkeys(used))
        if progress:
            progress(run + 1)
    if given is not None and not kept:
        raise Error(f"{quoted(given)} held in none of the {runs:,} runs, so there are no odds given that")
    counted = runs if given is None else kept
    with Budget(limits, 10 * runs * (len(outputs) + 1)):
        chances = {name: tabulate(task.routine.outputs[name].type, count, counted) for name, count in counts.items()}
    questions: dict[str, AnswerTakenJson] = {
        name: {"from": "given" if name in chosen.given else "default", "values": to_python(tuple(values))}
        for name, values in taken.items()
    }
    if given is not None:
        return Odds(chances, Fraction(0), Fraction(0), questions, runs, seed, Given(given, Fraction(kept, runs)))
    return Odds(chances, Fraction(0), Fraction(refused, runs), questions, runs, seed)
