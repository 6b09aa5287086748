"""A recorded run becomes an explanation in four passes.

events.py      follows the events forward, simplifying each formula by its values (facts.py, simplifier.py)
relevance.py   works back from what the run gave, said and changed, to find what mattered
lines.py       words each line (arithmetic.py, announcements.py)
layout.py      leaves out the middle of a long run, and sets the rest under headings (summary.py)
"""

from contextlib import nullcontext

from rulewright.compiler.loading.garbage import collection_paused
from rulewright.language.budget import Budget
from rulewright.play.runs import Explanation, Run
from rulewright.play.trace import trace_of

from .events import Reading
from .layout import shortened, under_headings
from .lines import lines_of
from .naming import with_names
from .relevance import choose
from .summary import summary_of
from .terms import Line

_TRACED_FOR_WORK = 100
"""More characters of trace than a unit of work has been seen to make."""
_MOST_LINKED_EVENTS = 4000
"""Past these, an explanation's lines name no steps, rather than wait for a long trace to be made."""


def explanation_of(run: Run) -> Explanation:
    run = with_names(run)
    recording, program = run.recording, run.task.program
    pause = collection_paused() if len(recording.events) > _MOST_LINKED_EVENTS else nullcontext()
    # Parts of formulas are worked out again. Past this much work, only their results are given.
    with pause, Budget(program.limits, 4 * program.limits.work):
        made = _lines(run)
        lines = under_headings(shortened(program, made))
    if recording.work * _TRACED_FOR_WORK > program.limits.trace_length:  # so the trace may stop early
        traced = sum(entry["verb"] != "cut" for entry in trace_of(recording, _MOST_LINKED_EVENTS))
        for line in lines:
            line["steps"] = [each for each in line["steps"] if each < traced]
    return Explanation(lines, summary_of(program, made))


def _lines(run: Run) -> list[Line]:
    for thorough in (False, True):  # where nothing happened, the tests that failed say why
        reading = Reading(run, thorough)
        variables = reading.variables if run.done else {}
        outputs = {name: variables[name] for name in run.task.routine.outputs if name in variables}
        choose(reading.items, reading.context.tests, outputs.values(), thorough)
        if (lines := lines_of(reading, outputs, thorough)) or not reading.passed_over:
            break
    return lines
