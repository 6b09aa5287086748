"""Type inference for the translator. The compiler's types say what may fit; a `Shape` says what is certain."""

import math
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from rulewright.language.dice.terms import Dice
from rulewright.language.fields import NO_DEFAULT, Type
from rulewright.language.values import Catalogue, Record, TableRow, Value, Who

LARGEST = 2**48
"""A whole number past this is left to the interpreter. A few such can still be added exactly as floats."""


class Shape(NamedTuple):
    kind: str
    """As a type's; or "nothing", for an item of an empty list."""
    optional: bool = False
    low: int = -LARGEST
    high: int = LARGEST
    of: "Shape | None" = None
    fields: "tuple[tuple[str, Shape], ...] | None" = None
    choices: frozenset[str] | None = None
    table: Catalogue | None = None
    simple: bool = False

    @property
    def item(self) -> "Shape":
        return self.of or ANY

    @property
    def is_whole(self) -> bool:
        """JavaScript's own arithmetic will do."""
        return self.kind in ("integer", "boolean") and not self.optional

    @property
    def is_plain(self) -> bool:
        """JavaScript's own test of truth will do."""
        return self.kind not in ("any", "list", "record")

    def field(self, name: str) -> "Shape | None":
        if self.table and name in self.table.columns:
            return shape_of_type(self.table.columns[name].type)
        return next((shape for own, shape in self.fields or () if own == name), None)


ANY, NOTHING, NONE = Shape("any"), Shape("nothing"), Shape("none", True)
INTEGER, NUMBER, TEXT, DICE, CHARACTER = map(Shape, ("integer", "number", "text", "dice", "character"))
BOOLEAN, COUNT = Shape("boolean", low=0, high=1), Shape("integer", low=0, high=2**31)


def list_of(item: Shape) -> Shape:
    return Shape("list", of=item)


def record_of(fields: dict[str, Shape]) -> Shape:
    return Shape("record", fields=tuple(fields.items()))


def number_from(*given: Shape) -> Shape:
    """What arithmetic makes of these numbers, or lists of them."""
    kinds = {(each.item if each.kind == "list" else each).kind for each in given}
    return INTEGER if kinds <= {"integer", "boolean", "nothing"} else NUMBER


def whole_range(wanted: Type) -> tuple[int, int]:
    low, high = -LARGEST if wanted.low is None else wanted.low, LARGEST if wanted.high is None else wanted.high
    return max(math.ceil(low), -LARGEST), min(math.floor(high), LARGEST)


def shape_of_type(held: Type) -> Shape:
    """Of a value that has been held to it."""
    return _shape_of(_ByIdentity(held))


class _ByIdentity:
    """A record's type cannot be hashed."""

    __slots__ = ("held",)

    def __init__(self, held: Type) -> None:
        self.held = held

    def __hash__(self) -> int:
        return id(self.held)

    def __eq__(self, other: Any) -> bool:
        return self.held is other.held


@lru_cache(2_000)
def _shape_of(key: _ByIdentity) -> Shape:
    held = key.held
    shape = Shape(held.kind, held.optional and held.kind != "any", table=held.table, simple=held.simple)
    if held.kind in ("integer", "boolean"):
        return Shape(held.kind, held.optional, *(whole_range(held) if held.kind == "integer" else (0, 1)))
    if held.kind == "text" and held.choices:
        return shape._replace(choices=frozenset(held.choices))
    if held.kind == "record" and held.fields:
        return shape._replace(fields=tuple((name, shape_of_type(each.type)) for name, each in held.fields.items()))
    return shape._replace(of=shape_of_type(held.item)) if held.kind == "list" else shape


def shape_of_value(value: Value) -> Shape:
    kind = type(value)
    if kind is int or kind is bool:
        return Shape("integer" if kind is int else "boolean", False, int(value), int(value))
    if kind is str:
        return Shape("text", choices=frozenset([value]))
    if kind is tuple:
        return list_of(reduce(either, map(shape_of_value, value), NOTHING))
    if kind is Record:
        return record_of({name: shape_of_value(each) for name, each in value.entries.items()})
    if kind is TableRow:
        return Shape("row", table=value.table)
    if kind is Dice:
        return Shape("dice", simple=value.is_simple)
    return NONE if value is None else {Fraction: NUMBER, Who: CHARACTER}.get(kind, ANY)


def only_value(shape: Shape) -> Value:
    """If it has just one, or else `NO_DEFAULT`."""
    if shape.optional:
        return None if shape.kind == "none" else NO_DEFAULT
    if shape.low == shape.high and abs(shape.low) < LARGEST:  # there a range is cut short
        return bool(shape.low) if shape.kind == "boolean" else shape.low
    if shape.choices and len(shape.choices) == 1:
        return next(iter(shape.choices))
    return () if shape.of == NOTHING else NO_DEFAULT


def either(one: Shape, other: Shape) -> Shape:
    if one is other or one == other or other.kind == "nothing":
        return one
    if one.kind == "nothing" or "none" in (one.kind, other.kind):
        rest = other if one.kind in ("nothing", "none") else one
        return rest if one.kind == "nothing" or rest.kind == "any" else rest._replace(optional=True)
    optional = one.optional or other.optional
    if one.kind != other.kind or one.table is not other.table:
        return Shape("number", optional) if {one.kind, other.kind} == {"integer", "number"} else ANY
    ours, theirs = dict(one.fields or ()), dict(other.fields or ())
    fields = tuple((name, either(each, theirs[name])) for name, each in ours.items()) if [*ours] == [*theirs] else ()
    return Shape(
        one.kind,
        optional,
        min(one.low, other.low),
        max(one.high, other.high),
        one.of and other.of and either(one.of, other.of),
        fields or None,
        one.choices and other.choices and one.choices | other.choices,
        one.table,
        one.simple and other.simple,
    )


def widened(before: Shape, after: Shape) -> Shape:
    """What a variable may be at the top of a loop. A bound that one pass moves may move all the way."""
    shape = either(before, after)
    if shape.kind != "integer" or before.kind != "integer":
        return shape
    low = min(shape.low, -LARGEST) if shape.low < before.low else shape.low
    return shape._replace(low=low, high=max(shape.high, LARGEST) if shape.high > before.high else shape.high)


def fits(shape: Shape, wanted: Type) -> bool:
    """Whether holding such a value to the type is sure to leave it as it is."""
    if wanted.kind == "any" or shape.kind == "nothing":
        return True
    if shape.optional and (not wanted.optional or shape.kind == "none"):
        return wanted.optional
    if shape.kind == "integer" and wanted.kind in ("integer", "number"):
        low, high = whole_range(wanted)
        is_listed = not wanted.choices or (shape.low == shape.high and shape.low in wanted.choices)
        return low <= shape.low and shape.high <= high and is_listed
    if shape.kind != wanted.kind or shape.table is not wanted.table or wanted.simple > shape.simple:
        return False
    if shape.kind == "number":
        return wanted.low is None and wanted.high is None and not wanted.choices
    if shape.kind == "text" and wanted.choices:
        return shape.choices is not None and shape.choices.issubset(wanted.choices)
    if shape.kind == "record" and wanted.fields:
        fields = dict(shape.fields or ())
        return [*fields] == [*wanted.fields] and all(fits(fields[name], wanted.fields[name].type) for name in fields)
    return shape.kind != "list" or fits(shape.item, wanted.item)
