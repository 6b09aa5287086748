"""Why a question has no exact answer."""

from rulewright.language.budget import budget
from rulewright.language.nodes import Place
from rulewright.language.problems import Error, Fault, failure


def too_large(fault: Fault, place: Place | None) -> Error:
    """`place` is that of the step that grew, if it is one of the ruleset's own."""
    work = f"it takes more than {budget().limits.odds_work:,} units of work"
    cause = work if budget().work_left < 0 else fault.message
    hint = "estimate it with --simulate 10000, or ask for fewer outputs with --of"
    if place is None:
        return Error(f"this is too large for exact odds: {cause}; {hint}", "too-large")
    return failure([place.problem("too-large", f"this step grew too large for exact odds: {cause}", hint)], "too-large")


def never_ends(place: Place | None) -> Error:
    return _at(place, "this loop can reach a state that it never leaves", "make sure that some roll can always end it")


def never_returns(place: Place | None) -> Error:
    """No run ends, so an estimate would fail too."""
    hint = "give it a way to stop, such as a feature's cost or when (the limit is call_depth)"
    return _at(place, "this sets itself off again and again", hint)


def _at(place: Place | None, message: str, hint: str) -> Error:
    return failure([place.problem("too-large", message, hint)], "too-large") if place else Error(message, "too-large")
