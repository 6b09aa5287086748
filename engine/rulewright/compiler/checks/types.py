"""Reasoning about types. A fault is reported only where no value at all could fit."""

from rulewright.language.fields import ANY, INTEGER, NONE, NUMBER, Field, Type
from rulewright.language.values import Number, Value

NUMERIC = ("integer", "number", "boolean")


def type_of(value: Value) -> Type:
    if value is None or isinstance(value, bool):
        return NONE if value is None else Type("boolean")
    return Type("integer" if isinstance(value, int) else "number", low=value, high=value)


def either(one: Type, other: Type) -> Type:
    if one == other:
        return one
    if "none" in (one.kind, other.kind):
        return (other if one.kind == "none" else one)._replace(optional=True)
    if one.table or other.table:
        row, rest = (one, other) if one.table else (other, one)
        return row._replace(optional=one.optional or other.optional) if rest.table is row.table else ANY
    kinds = {one.kind, other.kind}
    if len(kinds) > 1 and kinds != {"integer", "number"}:
        return ANY
    shared = {name: each for name, each in one.fields.items() if name in other.fields}
    return Type(
        one.kind if len(kinds) == 1 else "number",
        one.optional or other.optional,
        None if one.low is None or other.low is None else min(one.low, other.low),
        None if one.high is None or other.high is None else max(one.high, other.high),
        tuple(dict.fromkeys(one.choices + other.choices)) if one.choices and other.choices else (),
        either(one.of, other.of) if one.of and other.of else one.of or other.of,
        {name: Field(either(each.type, other.fields[name].type)) for name, each in shared.items()},
    )


def widened(known: Type) -> Type:
    """What a variable may be inside a loop, where an earlier pass may have changed it."""
    return ANY if known.kind == "none" else known._replace(low=None, high=None)


def cannot_fit(given: Type, wanted: Type) -> bool:
    if "any" in (given.kind, wanted.kind) or (given is wanted and given.kind != "none"):
        return False
    if given.kind == "none":
        return not wanted.optional
    if wanted.kind in ("integer", "number") and given.kind in NUMERIC:
        if wanted.kind == "integer" and given.low is not None and given.low == given.high:
            return given.low.denominator != 1 or _outside(given, wanted)
        return _outside(given, wanted)
    if given.table or wanted.table:
        return _row_cannot_fit(given, wanted)
    if given.kind != wanted.kind:
        return not (wanted.kind == "dice" and given.kind in NUMERIC)
    if given.choices and wanted.choices:
        return not set(given.choices) & set(wanted.choices)
    if given.fields and any(each.required and name not in given.fields for name, each in wanted.fields.items()):
        return True
    parts = [(each.type, wanted.fields[name].type) for name, each in given.fields.items() if name in wanted.fields]
    return any(cannot_fit(*pair) for pair in [*parts, *([(given.of, wanted.item)] if given.of else [])])


def _row_cannot_fit(given: Type, wanted: Type) -> bool:
    """A word stands for its row, and a row for its word."""
    if "text" in (given.kind, wanted.kind):
        return bool(given.choices and wanted.choices) and set(given.choices).isdisjoint(wanted.choices)
    if given.kind == "record":
        return bool(given.fields) and "key" not in given.fields
    return given.table is not wanted.table


def _outside(given: Type, wanted: Type) -> bool:
    too_high = given.low is not None and wanted.high is not None and given.low > wanted.high
    return too_high or (given.high is not None and wanted.low is not None and given.high < wanted.low)


def never_equal(one: Type, other: Type) -> bool:
    kinds = {"text" if each.table else each.kind for each in (one, other)}
    if kinds & {"any", "none"} or kinds <= set(NUMERIC):
        return False
    return len(kinds) > 1 or bool(one.choices and other.choices and not set(one.choices) & set(other.choices))


def arithmetic(sign: str, left: Type, right: Type) -> Type:
    whole = {left.kind, right.kind} <= {"integer", "boolean"}
    if sign not in ("+", "-"):
        return INTEGER if sign == "//" or (whole and sign in ("*", "%")) else NUMBER
    low, high = (right.low, right.high) if sign == "+" else (_negated(right.high), _negated(right.low))
    return Type("integer" if whole else "number", low=_sum(left.low, low), high=_sum(left.high, high))


def _negated(number: Number | None) -> Number | None:
    return None if number is None else -number


def _sum(one: Number | None, other: Number | None) -> Number | None:
    # Bounds are only a help to checking; huge ones would cost more than they tell.
    if (
        one is None
        or other is None
        or max(abs(one.numerator), abs(other.numerator), one.denominator, other.denominator) > 10**9
    ):
        return None
    return one + other
