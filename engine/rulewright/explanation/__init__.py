"""Explains a run in plain words. `passes.py` says how."""

from rulewright.play.runs import Run
from rulewright.play.shapes import ExplanationLine

__all__ = ["explain"]


def explain(run: Run) -> list[ExplanationLine]:
    from .passes import explanation_of  # so that a run which no one asks about imports none of the wording

    return explanation_of(run)
