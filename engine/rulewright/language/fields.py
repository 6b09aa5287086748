"""Types and fields, and the holding of a computed value to its type."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Final, NamedTuple, NotRequired, cast

from typing_extensions import TypedDict

from rulewright.language.dice.terms import Dice

from .budget import budget
from .nodes import Node
from .problems import Fault, folded, listed, near_ones, nearest, quoted, swapping
from .values import Catalogue, Number, Record, TableRow, Value, Who, as_text, as_written, is_number, to_json

NO_DEFAULT: Final = object()
_NOUNS = {
    "any": "any value",
    "none": "none",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "text": "text",
    "dice": "dice",
    "list": "a list",
    "record": "a record",
    "character": "a character",
    "row": "a row of a table",
}
KINDS = tuple(kind for kind in _NOUNS if kind not in ("any", "none", "row"))


class TypeJson(TypedDict):
    """What a value may be. A row has its table's keys as `one_of`, their `labels`, and its columns as `fields`."""

    type: str
    one_of: NotRequired[list[str | int]]
    min: NotRequired[int | float | str]
    max: NotRequired[int | float | str]
    optional: NotRequired[bool]
    of: NotRequired["TypeJson"]
    fields: NotRequired[dict[str, "FieldJson"]]
    row_of: NotRequired[str]
    labels: NotRequired[dict[str, str]]
    simple: NotRequired[bool]


class FieldJson(TypeJson):
    """An input, an output, an option, a column or a field of a sheet."""

    required: bool
    description: str
    default: NotRequired[Any]
    label: NotRequired[str]
    advanced: NotRequired[bool]
    listed: NotRequired[bool]
    friendly: NotRequired[bool]
    assumption: NotRequired[bool]
    worked_out: NotRequired[bool]


class Type(NamedTuple):
    """What a field holds, or what checking can tell of an expression. A `one_of` is text with `choices`."""

    kind: str
    optional: bool = False
    low: Number | None = None
    high: Number | None = None
    choices: tuple[Value, ...] = ()
    of: "Type | None" = None
    fields: Mapping[str, "Field"] = Record({})
    table: Catalogue | None = None
    simple: bool = False

    @property
    def item(self) -> "Type":
        return self.of or ANY

    @property
    def is_prose(self) -> bool:
        return self.kind == "text" and not self.choices

    @property
    def holds_characters(self) -> bool:
        return "character" in (self.kind, self.item.kind)

    def __str__(self) -> str:
        if self.choices and not self.table:
            return f"one of {listed(self.choices, 'or')}"
        return self.noun + self.range_in_words()

    @property
    def noun(self) -> str:
        if self.table:
            return f"a row of {self.table.name}"
        return "a word" if self.choices and self.kind == "text" else _NOUNS[self.kind]

    def range_in_words(self) -> str:
        if self.low is not None and self.high is not None:
            return f" from {as_text(self.low)} to {as_text(self.high)}"
        if self.low is not None:
            return f" of {as_text(self.low)} or more"
        return "" if self.high is None else f" of at most {as_text(self.high)}"

    def to_json(self) -> TypeJson:
        described = {
            "type": self.kind,
            "one_of": list(self.choices) or None,
            "min": to_json(self.low),
            "max": to_json(self.high),
            "optional": self.optional or None,
            "of": self.of.to_json() if self.of else None,
            "fields": {name: each.to_json() for name, each in self.fields.items()} or None,
            "row_of": self.table and self.table.name,
            "labels": self.table and dict(self.table.labels),
            "simple": self.simple or None,
        }
        return cast(TypeJson, {key: value for key, value in described.items() if value is not None})


ANY, NONE, INTEGER, NUMBER, BOOLEAN, TEXT, DICE, LIST, RECORD, CHARACTER = map(Type, ("any", "none", *KINDS))


HINTS = ("listed", "friendly", "assumption")


class Field(NamedTuple):
    type: Type
    default: Value = NO_DEFAULT
    description: str = ""
    advanced: bool = False
    origin: Node | None = None
    label: str = ""
    """As the author gave it. `label_of` falls back on the name."""
    hints: tuple[str, ...] = ()
    """Those of `HINTS` that it has. Only front ends read them."""

    @property
    def required(self) -> bool:
        return self.default is NO_DEFAULT

    @property
    def assumption(self) -> bool:
        return "assumption" in self.hints

    def to_json(self) -> FieldJson:
        described = cast(FieldJson, self.type.to_json())
        described["required"], described["description"] = self.required, self.description
        if not self.required:
            described["default"] = to_json(self.default, exact=True)
        if self.label:
            described["label"] = self.label
        described.update(cast(FieldJson, dict.fromkeys(self.hints, True)))
        return {**described, "advanced": True} if self.advanced else described


def conform(value: Value, wanted: Type) -> Value:
    """A computed value as its field holds it. The fault's message is written to follow the field's name."""
    kind, given = wanted.kind, type(value)
    if (given is int and kind == "integer") or (kind in ("integer", "number") and is_number(value)):
        if given is Fraction and kind == "integer":
            raise Fault(f"must be a whole number, not {as_text(value)}", "use floor(...), ceil(...) or round(...)")
        if (wanted.low is not None and value < wanted.low) or (wanted.high is not None and value > wanted.high):
            raise Fault(f"must be {wanted}, not {as_text(value)}")
        if wanted.choices and value not in wanted.choices:
            raise Fault(f"must be {wanted}, not {as_text(value)}")
        return value + 0
    if kind == "text" and given is str:
        if wanted.choices and value not in wanted.choices:
            close = nearest(value, wanted.choices)
            raise Fault(f"must be {wanted}, not {quoted(value)}", swapping(value, close) if close else "")
        return value
    if kind == "dice" and given is Dice:
        if wanted.simple and not value.is_simple:
            raise not_simple(value)
        return value
    if (kind, given) in _AS_IT_IS or (value is None and wanted.optional):
        return value
    if kind == "any":
        return budget().sized(value)
    if kind == "dice" and is_number(value):
        return Dice((), value + 0)
    if kind == "list" and given is tuple:
        return tuple(convert_part(conform, each, wanted.item, "") for each in budget().sized(value))
    if kind == "record" and given is Record:
        if not wanted.fields:
            return budget().sized(value)
        return record_from(conform, {name: value[name] for name in wanted.fields if name in value}, wanted.fields)
    if wanted.table and given is TableRow and value.table is wanted.table:
        return value
    if wanted.table and given in (str, Record):
        return row_from(conform, value, wanted.table)
    if kind == "text" and given is TableRow:
        return conform(value.key if wanted.choices else value.label, wanted)
    raise Fault(f"must be {wanted}, not {as_written(value)}", parts_hint(wanted))


_AS_IT_IS = {("boolean", bool), ("character", Who)}


def parts_hint(wanted: Type) -> str:
    return f"give its parts by name: {listed(wanted.fields)}" if wanted.kind == "record" and wanted.fields else ""


def not_simple(dice: Dice) -> Fault:
    return Fault(f"must be one kind of plain dice and a bonus, not {dice}", "write it like 2d10+4")


def row_from(convert: Any, given: str | Mapping[str, Any], table: Catalogue) -> TableRow:
    parts = {"key": given} if isinstance(given, str) else dict(given)
    typed = parts.pop("key", None)
    if typed is None:
        raise Fault(f"must say which row of {table.name} it is", f"give its key too, as in {next(iter(table.labels))}")
    word = typed.key if type(typed) is TableRow else str(typed)
    if (key := word if word in table.labels else table.by_spelling.get(folded(word))) is None:
        raise Fault(f"must be a row of {table.name}, not {quoted(word)}", near_ones(word, table.labels))
    columns = [name for name in table.columns if name in parts]
    overrides = {name: convert_part(convert, parts[name], table.columns[name].type, name) for name in columns}
    return TableRow(table, key, Record(overrides))


def convert_part(convert: Any, value: Any, wanted: Type | Field, name: str) -> Value:
    try:
        return convert(value, wanted)
    except Fault as fault:
        raise fault if fault.code == "limit" else fault.about(f".{name}" if name else "has an item that") from None


def record_from(convert: Any, given: Mapping[str, Any], fields: Mapping[str, Field]) -> Record:
    budget().spend(len(fields))
    if missing := [name for name, field in fields.items() if field.required and name not in given]:
        raise Fault(f"needs a value for {listed(missing)}")
    return Record(
        {
            name: convert_part(convert, given[name], field.type, name) if name in given else field.default
            for name, field in fields.items()
        }
    )
