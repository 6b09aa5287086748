"""Turns a fault in the middle of a run into an error that names the file, the line and the values."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from rulewright.language.dice.terms import Dice
from rulewright.language.fields import not_simple
from rulewright.language.limits import Limits, exceeded
from rulewright.language.nodes import Node, Place
from rulewright.language.primitives import Ask, Assign, Branch, Invoke, Loop, Mark, Primitive, Refuse, Roll, Say
from rulewright.language.problems import Error, Fault, failure
from rulewright.language.values import Value, as_written


def origin_of(primitive: Primitive) -> Node | None:
    match primitive:
        case Invoke():
            return primitive.origin
        case Assign(value=held) | Roll(dice=held) | Branch(test=held) | Loop(test=held):
            return held.origin
        case Ask(prompt=held) | Say(text=held) | Refuse(message=held):
            return held.origin
    return None


def too_deep(limits: Limits, steps: Iterable[Mark | None]) -> Error | Fault:
    """Given the step in hand of each routine that is under way. A feature that stands there over and over is why."""
    fault, own = exceeded(limits, "call_depth"), Counter(step for step in steps if step and step.feature)
    if not own or (commonest := own.most_common(1)[0])[1] < 3:
        return fault
    step = commonest[0]
    hint = "give it a cost, or a when that is false the second time (the limit is call_depth)"
    return failure([step.place.problem("limit", f"{step.feature} sets itself off again and again", hint)], "limit")


def run_error(fault: Fault, place: Place | None, variables: Mapping[str, Value]) -> Error:
    code = "limit" if fault.code == "limit" else "run-error"
    if place is None:
        return Error(str(fault), code if code == "limit" else "bad-input")
    written = place.written()
    used = {name: each for name, each in variables.items() if name[0] != "$" and _mentions(written, name)}
    # A bundled input cannot say `simple`, since a house rule may take other dice. Yet the fault is the caller's.
    if fault.code == "not-simple" and place.source.sealed_with:
        for name, value in used.items():
            if type(value) is Dice and not value.is_simple:
                return not_simple(value).about(name).as_error()
    shown = [f"{name} = {as_written(value)}" for name, value in used.items() if name != "jobs"]
    message = f"{fault.message} (with {', '.join(shown[:12])})" if shown else fault.message
    return failure([place.problem(code, message, fault.hint)], code)


def _mentions(written: str, name: str) -> bool:
    return name in written and re.search(rf"(?<![\w.]){re.escape(name)}(?!\w)", written) is not None
