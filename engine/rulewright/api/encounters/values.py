"""Saves a value so that it comes back the very same.

Most are plain JSON, which the field's type gives meaning to. Where that would change one (the text "007" or a
character in a list of anything, the text "none" in an optional field), it is written under "$exact" with its kind.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from rulewright.compiler.program import Program
from rulewright.language.dice.terms import Dice
from rulewright.language.fields import DICE, Field, Type, conform
from rulewright.language.inputs import read
from rulewright.language.problems import Fault, quoted
from rulewright.language.values import Record, TableRow, Value, Who, exact_key, simplest, to_json

_EXACT = "$exact"


def saved_values(program: Program, values: Mapping[str, Value], fields: Mapping[str, Field]) -> dict[str, Any]:
    return {
        name: value if type(value) is int else _saved(program, value, fields[name].type)
        for name, value in values.items()
    }


def _saved(program: Program, value: Value, wanted: Type) -> Any:
    plain = to_json(value, exact=True)
    try:
        if value is None or _is_unambiguous(wanted) or exact_key(restored(program, plain, wanted)) == exact_key(value):
            return plain
    except Fault:
        pass
    return {_EXACT: _with_kind(value)}


def _is_unambiguous(wanted: Type) -> bool:
    if wanted.kind == "list":
        return _is_unambiguous(wanted.item)
    if wanted.kind == "record":
        return bool(wanted.fields) and all(_is_unambiguous(each.type) for each in wanted.fields.values())
    return wanted.kind in ("integer", "number", "boolean") or (wanted.kind == "text" and not wanted.optional)


def restored(program: Program, saved: Any, wanted: Type) -> Value:
    if wanted.kind in _MAY_HOLD_CHARACTERS:
        wanted = _allowing_departures(wanted)
    if not (isinstance(saved, dict) and list(saved) == [_EXACT]):
        return read(saved, wanted)
    try:
        return conform(_from_kind(program, saved[_EXACT]), wanted)
    except (TypeError, ValueError, ZeroDivisionError):
        raise Fault("is not a saved value") from None


def _allowing_departures(wanted: Type) -> Type:
    """A field that named a character who has been removed is none, whether or not it is optional."""
    if wanted.kind == "character":
        return wanted._replace(optional=True)
    if wanted.of:
        return wanted._replace(of=_allowing_departures(wanted.of))
    if wanted.kind == "record" and any(each.type.kind in _MAY_HOLD_CHARACTERS for each in wanted.fields.values()):
        parts = {name: each._replace(type=_allowing_departures(each.type)) for name, each in wanted.fields.items()}
        return wanted._replace(fields=parts)
    return wanted


_MAY_HOLD_CHARACTERS = ("character", "list", "record")


def _with_kind(value: Value) -> Any:
    match value:
        case tuple():
            return [_with_kind(each) for each in value]
        case Record():
            return {"record": {name: _with_kind(each) for name, each in value.entries.items()}}
        case Fraction():
            return {"number": str(value)}
        case Who():
            return {"character": value.name}
        case Dice():
            return {"dice": str(Dice(value.terms)), "plus": str(value.bonus)}
        case TableRow():
            return {"row_of": value.table.name, "row": to_json(value, exact=True)}
    return value


def _from_kind(program: Program, saved: Any) -> Value:
    match saved:
        case None | int() | str():
            return saved
        case list():
            return tuple(_from_kind(program, each) for each in saved)
        case {"record": dict(parts)}:
            return Record({name: _from_kind(program, each) for name, each in parts.items()})
        case {"number": str(number)}:
            return read(number, Type("number"))
        case {"character": str(name)}:
            return Who(name)
        case {"dice": str(terms), "plus": str(bonus)}:
            return Dice(read(terms, DICE).terms, simplest(read(bonus, Type("number"))))
        case {"row_of": str(table), "row": row}:
            if table not in program.characters.row_types:
                raise Fault(f"is a row of {quoted(table)}, which the ruleset does not have")
            return read(row, program.characters.row_types[table])
    raise Fault("is not a saved value")
