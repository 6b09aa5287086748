"""Explains a run in plain words. `passes.py` says how."""

from rulewright.play.runs import Explanation, Run

__all__ = ["explain"]


def explain(run: Run) -> Explanation:
    from .passes import explanation_of  # so that a run which no one asks about imports none of the wording

    return explanation_of(run)
