"""The values that rules compute with. All are immutable and hashable, so odds can merge equal states.

Numbers are int or Fraction, lists are tuples, words and text are str, and none is None.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Any

from rulewright.language.dice.terms import Dice

from .problems import folded, shorten

Value = Any
Number = int | Fraction


class Record(Mapping[str, Value]):
    """Two are equal only if no rule can tell them apart. What a rule's own `==` asks is `alike`."""

    __slots__ = ("_hash", "entries")

    def __init__(self, entries: dict[str, Value]) -> None:
        self.entries = entries
        self._hash: int | None = None

    def __getitem__(self, name: str) -> Value:
        return self.entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __eq__(self, other: object) -> bool:
        if type(other) is not Record:
            return NotImplemented
        one, two = self.entries, other.entries
        if one is two or one != two:
            return one is two
        # Equal to Python, and so are any records inside. That leaves their order, and true against 1.
        kinds = list(map(type, one.values()))
        if list(one) != list(two) or kinds != list(map(type, two.values())):
            return False
        pairs = zip(one.values(), two.values(), strict=True) if tuple in kinds else ()
        return all(exact_key(left) == exact_key(right) for left, right in pairs if left is not right)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(tuple(self.entries.items()))
        return self._hash

    def __repr__(self) -> str:
        return repr(self.entries)

    def replacing(self, name: str, value: Value) -> "Record":
        return Record({**self.entries, name: value})


@dataclass(frozen=True, slots=True)
class Who:
    """A character, by name. The sheet lives in the cast, so that every procedure changes the same one."""

    name: str

    def __str__(self) -> str:
        return self.name


class Catalogue:
    """A table whose rows are values. Its cells are filled in once the table is compiled."""

    def __init__(self, name: str, labels: dict[str, str], columns: Mapping[str, Any]) -> None:
        self.name = name
        self.labels = labels
        self.columns = columns
        self.cells: Mapping[str, Record] = {}
        self.by_spelling = {folded(name): key for key, label in labels.items() for name in (label, key)}


@dataclass(frozen=True, slots=True)
class TableRow:
    """Only the key and what was overridden are kept, so an edit to the table reaches saved characters."""

    table: Catalogue
    key: str
    overrides: Record = Record({})  # noqa: RUF009

    @property
    def label(self) -> str:
        return self.table.labels[self.key]

    @property
    def cells(self) -> Record:
        own = self.table.cells[self.key]
        return Record({**own.entries, **self.overrides.entries}) if self.overrides.entries else own

    def __str__(self) -> str:
        return self.label


class _Truth(Enum):
    NO = False
    YES = True

    __hash__ = object.__hash__


_PLAIN = frozenset({int, str})


def exact_key(value: Value) -> Value:
    """Stands for a value in a cache or a distribution. To Python True is 1, but a template tells them apart."""
    kind = type(value)
    if kind is bool:
        return _Truth.YES if value else _Truth.NO
    return tuple(map(exact_key, value)) if kind is tuple and not _PLAIN.issuperset(map(type, value)) else value


def from_key(key: Value) -> Value:
    kind = type(key)
    if kind is _Truth:
        return key is _Truth.YES
    return tuple(map(from_key, key)) if kind is tuple and not _PLAIN.issuperset(map(type, key)) else key


def alike(left: Value, right: Value) -> bool:
    """A rule's `==`: true is 1, a row is its key, and the order of a record's fields does not count."""
    kind = type(left)
    if kind is Record and type(right) is Record:
        one, other = left.entries, right.entries
        return one.keys() == other.keys() and all(alike(each, other[name]) for name, each in one.items())
    if kind is tuple and type(right) is tuple:
        return len(left) == len(right) and all(map(alike, left, right))
    return bool((left.key if kind is TableRow else left) == (right.key if type(right) is TableRow else right))


def simplest(number: Number) -> Number:
    return number.numerator if number.denominator == 1 else number


def is_number(value: Value) -> bool:
    return type(value) in (int, bool, Fraction)


def as_text(value: Value) -> str:
    """A value as it reads in a sentence."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Fraction):
        return _decimal(value)
    if isinstance(value, tuple | list):
        return ", ".join(map(as_text, value))
    if isinstance(value, Mapping):
        return ", ".join(f"{name}: {as_text(each)}" for name, each in value.items())
    return str(value)


def as_answer(value: Value) -> str:
    """A value as a person would give it."""
    return ("yes" if value else "no") if isinstance(value, bool) else as_text(value)


def as_written(value: Value) -> str:
    """A value as it would stand in an expression, cut short if it is long."""
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(as_written, value[:30])) + (", ...]" if len(value) > 30 else "]")
    if isinstance(value, Mapping):
        return "(" + shorten(", ".join(f"{name}: {as_written(each)}" for name, each in value.items()), 300) + ")"
    if type(value) is TableRow:
        return as_written(value.key)
    if isinstance(value, str) and not value.isidentifier():
        return f"'{shorten(value, 200)}'"
    return shorten(as_text(value), 200)


def _decimal(number: Fraction) -> str:
    if 10**6 % number.denominator:
        return str(number)
    whole, millionths = divmod(int(abs(number) * 10**6), 10**6)
    return f"{'-' if number < 0 else ''}{whole}.{millionths:06}".rstrip("0").rstrip(".")


def to_python(value: Value) -> Any:
    """A value as a caller gets it: lists, dicts and strings, with fractions still exact."""
    kind = type(value)
    if kind is tuple:
        return [to_python(item) for item in value]
    if kind is Record:
        return {name: to_python(each) for name, each in value.entries.items()}
    if kind is TableRow:
        return {"key": value.key, **to_python(value.overrides)} if value.overrides else value.key
    return str(value) if kind is Dice or kind is Who else value


def to_json(value: Value, exact: bool = False) -> Any:
    """A JSON-ready value. With `exact`, a fraction that a float would change is written as "1/3"."""
    if value is None or isinstance(value, int):
        return value
    if type(value) is Record:
        value = value.entries
    elif type(value) is TableRow:
        value = {"key": value.key, **value.overrides} if value.overrides else value.key
    if type(value) is Fraction:
        if abs(value) > 1e300 or (exact and Fraction(repr(float(value))) != value):
            return str(value)
        return float(value)
    if isinstance(value, tuple | list):
        return [item if type(item) is int else to_json(item, exact) for item in value]
    if isinstance(value, dict | Mapping):
        return {name: each if type(each) is int else to_json(each, exact) for name, each in value.items()}
    return str(value)
