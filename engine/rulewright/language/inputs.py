"""Reads values that were typed, saved or passed in, as their fields hold them."""

import math
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from rulewright.language.dice.terms import Dice
from rulewright.language.expressions.dice_values import DIGIT_DICE, digit_dice_warning, read_dice

from .budget import budget
from .fields import ANY, NO_DEFAULT, TEXT, Field, Type, conform, convert_part, parts_hint, record_from, row_from
from .limits import exceeded
from .problems import Fault, folded, listed, quoted, suggest
from .values import Number, Record, TableRow, Value, Who, as_text

BOOLEANS = {"true": True, "yes": True, "on": True, "y": True, "false": False, "no": False, "off": False, "n": False}
PLAIN_DASHES = str.maketrans("−–—‑‐\xa0", "----- ")
NAMED = "$name"
"""Holds the word of `attacker=knight`, beside the fields of `attacker.weapon=axe`."""
_NOTHING = ("", "none", "null", "~")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+/0*[1-9][0-9]*|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?)")
_NUMBERED = re.compile(r"[0-9]{1,4}(?:\.|$)")
_INDEX = re.compile(r"\[([0-9]+)\]")
_STRUCTURED = re.compile(r'\{|\[\s*["{[]')


def read(raw: Any, wanted: Type) -> Value:
    """A value that was typed, saved in YAML or JSON, or passed from Python, as its field holds it."""
    kind = wanted.kind
    if type(raw) is int and kind == "integer" and -1_000_000 < raw < 1_000_000:
        return conform(raw, wanted)
    if isinstance(raw, str):
        return _read_text(str(raw), wanted)
    if isinstance(raw, bool):
        if kind not in ("boolean", "any"):
            raise Fault(f"must be {wanted}, not {as_text(raw)}")
        return raw
    if isinstance(raw, int | float | Fraction | Decimal):
        if isinstance(raw, float | Decimal) and not math.isfinite(raw):
            raise Fault(f"must be {wanted}, not {raw}")
        number = budget().number(Fraction(repr(raw) if isinstance(raw, float) else raw))
        return _read_number(number, wanted)
    if isinstance(raw, list | tuple) and kind in ("list", "any"):
        budget().spend(len(raw) + 1)
        return budget().sized(tuple(convert_part(read, each, wanted.item, "") for each in raw))
    if isinstance(raw, Mapping) and wanted.table:
        return row_from(read, by_name(raw, {"key": Field(TEXT), **wanted.fields}, "has no field"), wanted.table)
    if kind == "list" and _is_numbered(raw):
        return _with_items((), raw, wanted)
    if isinstance(raw, Mapping) and kind in ("record", "any"):
        fields = wanted.fields or {str(name): Field(ANY) for name in raw}
        return budget().sized(record_from(read, by_name(raw, fields, "has no field"), fields))
    if raw is None or isinstance(raw, Who | Dice | TableRow):
        return conform(raw, wanted)
    given = "a list" if isinstance(raw, list | tuple) else "a mapping" if isinstance(raw, Mapping) else "that"
    raise Fault(f"must be {wanted}, not {given}")


def read_number(text: str) -> Number | None:
    text = text.strip().translate(PLAIN_DASHES)
    if not _NUMBER.fullmatch(text):
        return None
    if len(text) > 2 * budget().limits.number_digits + 2:
        raise exceeded(budget().limits, "number_digits")
    return budget().number(int(text) if text.isdigit() else Fraction(text))


def _read_number(number: Number, wanted: Type) -> Value:
    if wanted.kind == "integer" and type(number) is Fraction:
        raise Fault(f"must be {wanted}, not {as_text(number)}")
    return conform(as_text(number) if wanted.kind == "text" else number, wanted)


def _read_text(text: str, wanted: Type) -> Value:
    kind, bare = wanted.kind, budget().text(text).strip()
    if not text.isascii() and any("\ud800" <= character <= "\udfff" for character in text):
        raise Fault("holds a character that is not valid Unicode")
    if wanted.optional and bare.lower() in _NOTHING and (bare or kind != "text" or wanted.choices):
        return None
    if kind == "text":
        return conform(match_name(bare, wanted.choices) or text, wanted)
    if kind in ("boolean", "any") and bare.lower() in (BOOLEANS if kind == "boolean" else ("true", "false")):
        return BOOLEANS[bare.lower()]
    if kind in ("integer", "number", "any") and (number := read_number(bare)) is not None:
        return _read_number(number, wanted)
    if kind == "dice":
        try:
            dice = read_dice(bare, budget().limits)
        except Fault as fault:
            raise Fault(f"must be dice such as 1d10+4, not {quoted(text)}: {fault.message}", fault.hint) from None
        for sides in DIGIT_DICE.findall(bare):
            budget().warn(f"{digit_dice_warning(sides)[0]}, which only a formula can roll; 1d({sides}) is the one die")
        return conform(dice, wanted) if wanted.simple else dice
    if kind in ("list", "record", "row") and _STRUCTURED.match(bare) and wanted.item.kind != "text":
        return read(read_structure(bare), wanted)
    if wanted.table:
        return row_from(read, bare, wanted.table)
    if kind == "list":
        inner = bare[1:-1] if bare[:1] + bare[-1:] == "[]" else bare
        return read([item.strip() for item in inner.split(",")] if inner.strip() else [], wanted)
    if kind == "character" and bare:
        return Who(bare)
    if kind == "any":
        return None if bare == "none" else text
    raise Fault(f"must be {'yes or no' if kind == 'boolean' else wanted}, not {quoted(text)}", parts_hint(wanted))


def read_structure(text: str) -> Any:
    """Records typed on one line, as JSON or as in a YAML file."""
    import yaml

    try:
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError:
        raise Fault(f"cannot be read from {quoted(text)}", "write it like [{name: value, other: value}]") from None


def _is_numbered(raw: Any) -> bool:
    """`0.dice=1d8 1.dice=1d6` stands for a list of two records."""
    return isinstance(raw, Mapping) and bool(raw) and all(_NUMBERED.match(str(key)) for key in raw)


def _with_items(old: tuple[Value, ...], given: Mapping[Any, Any], wanted: Type) -> Value:
    numbers, items = {str(key).partition(".")[0] for key in given}, list(old)
    found = by_name({str(key): value for key, value in given.items()}, numbers, "has no item")
    for at, raw in sorted(((int(number), raw) for number, raw in found.items()), key=lambda pair: pair[0]):
        if at > len(items):
            raise Fault(f"has no item {len(items)}", "number the items from 0, leaving none out")
        item = with_default(Field(wanted.item), items[at]) if at < len(items) else Field(wanted.item)
        items[at : at + 1] = [convert_part(_read_field, raw, item, "")]
    return budget().sized(tuple(items))


def _read_field(raw: Any, field: Field) -> Value:
    """Naming one cell of a row, or one item of a list, leaves the rest as the field's default has it."""
    usual, wanted = field.default, field.type
    if type(usual) is TableRow and wanted.table and isinstance(raw, Mapping) and not match_name("key", raw):
        cells = {**usual.overrides, **read({"key": usual.key, **raw}, wanted).overrides}
        return row_from(conform, {"key": usual.key, **cells}, wanted.table)
    if type(usual) is tuple and wanted.kind == "list" and _is_numbered(raw):
        return _with_items(usual, raw, wanted)
    if wanted.kind == "record" and wanted.fields and isinstance(raw, Mapping):
        given = by_name(raw, wanted.fields, "has no field")
        parts = {name: convert_part(_read_field, each, wanted.fields[name], name) for name, each in given.items()}
        return budget().sized(record_from(conform, parts, wanted.fields))
    return read(raw, wanted)


def with_default(field: Field, value: Value) -> Field:
    """So that setting one part of a record leaves its other parts as they were."""
    if type(value) is not Record or field.type.kind != "record":
        return field._replace(default=value)
    parts = {name: with_default(each, value[name]) for name, each in field.type.fields.items()}
    return field._replace(default=value, type=field.type._replace(fields=parts))


def match_name(typed: object, names: Iterable[str]) -> str | None:
    """The declared name that was meant, in any letter case and with - or _."""
    if not isinstance(typed, str):
        return None
    if typed in names:
        return str(typed)
    wanted = folded(typed)
    return next((name for name in names if folded(name) == wanted), None)


def by_name(given: Mapping[Any, Any], names: Iterable[str], lacks: str) -> dict[str, Any]:
    """The given values under their declared names. `a.b=1` stands for `a={b: 1}`; `a=word` is then a row's key,
    or a character's name.
    """
    found: dict[str, Any] = {}
    for typed, value in given.items():
        name = match_name(typed, names)
        if name is None and isinstance(typed, str):
            whole, _, part = _INDEX.sub(r".\1", typed).partition(".")
            name, value = match_name(whole, names), {part: value}
        if name is None:
            raise Fault(f"{lacks} {quoted(typed)}", suggest(str(typed), names), "unknown-name")
        if name in found:
            both = [found[name], value]
            declared = names[name] if isinstance(names, Mapping) else None
            may_be_row = not isinstance(declared, Field) or declared.type.table
            lone = "key" if may_be_row else NAMED if declared and declared.type.kind == "character" else None
            if lone and any(isinstance(each, Mapping) for each in both):
                both = [{lone: each} if isinstance(each, str) else each for each in both]
            if not all(isinstance(each, Mapping) for each in both):
                raise Fault(f"is given {quoted(name)} twice", "give it once")
            value = {**both[0], **both[1]}
        found[name] = value
    return found


def read_all(given: Any, fields: Mapping[str, Field], owner: str, noun: str) -> dict[str, Value]:
    """A value for every field, from what was given and the defaults."""
    values = read_some(given, fields, owner, noun)
    if len(values) == len(fields):
        return values
    if missing := [name for name, field in fields.items() if name not in values and field.default is NO_DEFAULT]:
        needed = listed(f"{name} ({fields[name].type})" for name in missing)
        raise Fault(f"{owner} needs the {noun}{'s' * (len(missing) > 1)} {needed}", code="missing-input")
    return {name: values.get(name, field.default) for name, field in fields.items()}


def read_some(given: Any, fields: Mapping[str, Field], owner: str, noun: str) -> dict[str, Value]:
    if type(given) is not dict and not isinstance(given, Mapping):
        raise Fault(f"the {noun}s must be a mapping of names to values")
    if not given.keys() <= fields.keys():
        try:
            given = by_name(given, fields, f"has no {noun}")
        except Fault as fault:
            raise fault.about(owner) from None
    values = {}
    for name, raw in given.items():
        try:
            plain = type(raw) is int or type(raw) is str
            values[str(name)] = read(raw, fields[name].type) if plain else _read_field(raw, fields[name])
        except Fault as fault:
            raise fault.about(f"in {name}," if fault.code == "limit" else name) from None
        except RecursionError:
            raise exceeded(budget().limits, "nesting") from None
    return values
