"""Explains a recorded run in plain words, in four passes.

reading.py     follows the events forward, simplifying each formula by its values (facts.py, simplifying.py)
relevance.py   works back from what the run gave, said and changed, to find what mattered
lines.py       words each line (phrasing.py, news.py)
layout.py      leaves out the middle of a long run, and sets the rest under headings
"""

from rulewright.characters.state import Cast
from rulewright.language.budget import Budget
from rulewright.language.primitives import Routine
from rulewright.play.recording import Recording
from rulewright.play.shapes import ExplanationLine

from .layout import shortened, under_headings
from .lines import lines_of
from .reading import Reading
from .relevance import choose

__all__ = ["explain"]


def explain(
    recording: Recording, routine: Routine, before: Cast | None, after: Cast | None, done: bool
) -> list[ExplanationLine]:
    program = recording.program
    # Parts of formulas are worked out again. Past this much work, only their results are given.
    with Budget(program.limits, 4 * program.limits.work):
        for thorough in (False, True):  # where nothing happened, the tests that failed say why
            reading = Reading(recording, routine, before, after, thorough)
            outputs = {name: reading.variables[name] for name in routine.outputs if done and name in reading.variables}
            choose(reading.items, reading.setting.tests, outputs.values(), thorough)
            if (lines := lines_of(reading, outputs, thorough)) or not reading.passed_over:
                break
    return under_headings(shortened(program, lines))
