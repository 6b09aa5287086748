"""Characters as callers and files give them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rulewright.language.fields import Field, conform
from rulewright.language.inputs import match_name, read_all, read_some, with_default
from rulewright.language.nodes import Map, Node, Seq, Text
from rulewright.language.problems import Fault, folded, quoted, suggest
from rulewright.language.values import Record, Value

from . import conditions
from .changes import as_relative, change_of, outcome
from .conditions import Application
from .state import NO_FIELDS, Character, CharacterRules, Instance, Stock
from .time import read_rounds

LONGEST_NAME = 100
_BESIDE_THE_SHEET = ("name", "conditions", "sheet", "base", "out", "side", "like")
_CONDITION_KEYS = ("name", "for", "with", "by", "while")
_CONDITION_DESCRIBED = ("rounds_left", "fields", "source", "sustained_by", "included", "text")


class PlacedFault(Fault):
    """A fault in something that was read from a file, with the node at fault."""

    def __init__(self, fault: Fault, node: Node) -> None:
        super().__init__(fault.message, fault.hint, fault.code)
        self.node = node


@contextmanager
def at(given: object) -> Iterator[None]:
    """Places any fault, if what was given came from a file and nothing within it is more to blame."""
    try:
        yield
    except Fault as fault:
        if isinstance(given, Text | Map | Seq) and not isinstance(fault, PlacedFault):
            raise PlacedFault(fault, given) from None
        raise


def known_name(typed: object, names: Iterable[str], noun: str) -> str:
    if name := match_name(typed, names):
        return name
    raise Fault(f"there is no {noun} called {quoted(typed)}", suggest(str(typed), names), "unknown-name")


def read_name(given: object, whose: str) -> str:
    if not (isinstance(given, str) and given.strip() and given.isprintable() and len(given) <= LONGEST_NAME):
        raise Fault(f"{whose} name must be 1 to {LONGEST_NAME} printable characters")
    return str(given).strip()


def read_side(given: object) -> str | None:
    with at(given):
        return None if is_blank(given) else read_name(given, "a side's")


def is_blank(given: object) -> bool:
    return (
        given is None or (isinstance(given, str) and not given.strip()) or (isinstance(given, Text) and given.is_blank)
    )


def stock_name(rules: CharacterRules, typed: object, labels: Mapping[str, str] | None = None) -> str:
    """By its name or its label."""
    if isinstance(typed, str) and typed in rules.stock:
        return str(typed)
    labels = labels or {name: each.label for name, each in rules.stock.items()}
    wanted = folded(str(typed))
    if name := match_name(typed, labels) or next((name for name in labels if folded(labels[name]) == wanted), None):
        return name
    hint = suggest(str(typed), labels) if labels else "list some under characters, at the top of the ruleset"
    with at(typed):
        raise Fault(f"there is no stock character called {quoted(typed)}", hint, "unknown-character")


def split(rules: CharacterRules, name: str, given: Any, keys: Iterable[str]) -> tuple[dict[Any, Any], dict[str, Any]]:
    """What is given for a character, as the rest and those keys. A sheet's own field wins over a key of its name."""
    if is_blank(given):
        return {}, {}
    if not isinstance(given, Mapping):
        with at(given):
            hint = f"to start from a stock character, write {{like: {given}}}" if match_name(given, rules.stock) else ""
            raise Fault(f"{name} must be a mapping of sheet fields to values", hint)
    rest, found = {}, {}
    for key, value in given.items():
        if key not in rules.sheet and (meant := match_name(key, keys)) and not match_name(key, rules.sheet):
            found[meant] = value
        else:
            rest[key] = value
    return rest, found


def read_values(rules: CharacterRules, name: str, given: Any, old: Mapping[str, Value]) -> Record:
    """The old values of a sheet, with those that are given in their place."""
    if not isinstance(given, Mapping):
        raise Fault("the sheet fields must be a mapping of names to values")
    for key in given:
        if key not in rules.stored and (formula := match_name(change_of(str(key), None).path, rules.formulas)):
            with at(key):
                raise Fault(f"{formula} is worked out by a formula", "set the fields that it is worked out from")
        if (whole := str(key).partition(".")[0]) in rules.conditions and not match_name(whole, rules.sheet):
            with at(key):
                hint = "apply it, with any of its fields; in a file, list it under conditions"
                raise Fault(f"{whole} is a condition, not a sheet field", hint, "unknown-name")
    return with_changes(rules.stored, old, given, name, "sheet field", rules.default_from)


def with_changes(
    declared: Mapping[str, Field],
    old: Mapping[str, Value],
    given: Any,
    owner: str,
    noun: str,
    default_from: Mapping[str, str] = NO_FIELDS,
) -> Record:
    """Values are set first, and then `+=` and `-=` work on what is there, or on what it would start as."""
    entries = given.items() if isinstance(given, Mapping) else ()
    relative = {key: change for key, value in entries if (change := as_relative(declared, key, value))}
    plain = {key: value for key, value in entries if key not in relative} if relative else given
    values = _with_set(declared, old, plain, owner, noun)
    for key, change in relative.items():
        start = {name: each.default for name, each in declared.items() if not each.required}
        start |= {name: values[other] for name, other in default_from.items() if other in values}
        with at(key):
            result = outcome(declared, {**start, **values}, change)
            values = _with_set(declared, values, {change.path: result}, owner, noun)
    return values


def _with_set(declared: Mapping[str, Field], old: Mapping[str, Value], given: Any, owner: str, noun: str) -> Record:
    fields = {**declared, **{key: with_default(declared[key], value) for key, value in old.items()}}
    try:
        return Record({**old, **read_some(given, fields, owner, noun)})
    except Fault:
        for key, value in given.items() if isinstance(given, Mapping) else ():
            with at(value if match_name(key, fields) else key):
                read_some({key: value}, fields, owner, noun)
        raise


def read_stock(rules: CharacterRules, name: str, given: Any, like: object = None) -> Stock:
    """From sheet values with `like`, `side` and `conditions`, or from what `describe` made."""
    values, extra = split(rules, name, given, _BESIDE_THE_SHEET)
    if isinstance(given, Mapping) and isinstance(given.get("sheet"), Mapping):
        described = ("defeated", "health", "side") if "base" in given and "out" in given else ()
        extra |= {key: values.pop(key) for key in (*_BESIDE_THE_SHEET[:5], *described) if key in values}
    like = extra.get("like") if like is None else like
    start = Stock(name) if is_blank(like) else rules.stock[stock_name(rules, like)]
    nested = extra.get("base", extra.get("sheet", {}))
    if not isinstance(nested, Mapping):
        raise Fault(f"{name}'s sheet must be a mapping of fields to values")
    with at(extra.get("conditions")):
        held = _read_conditions(rules, name, extra.get("conditions", []), start.conditions)
    side = read_side(extra["side"]) if "side" in extra else start.side
    return Stock(name, "", read_values(rules, name, {**nested, **values}, start.values), held, side)


def read_character(rules: CharacterRules, name: str, given: Any, like: object = None) -> Character:
    stock = read_stock(rules, name, given, like)
    values = dict(stock.values)
    for field, other in rules.default_from.items():
        if field not in values and other in values:
            try:
                values[field] = conform(values[other], rules.stored[field].type)
            except Fault as fault:
                raise fault.about(f"{field}, which starts as {other},") from None
    defaults = read_all({}, {key: each for key, each in rules.stored.items() if key not in values}, name, "sheet field")
    sheet = {key: values[key] if key in values else defaults[key] for key in rules.stored}
    return Character(Record(sheet), stock.conditions, stock.side)


def _read_conditions(rules: CharacterRules, name: str, listing: Any, old: tuple[Instance, ...]) -> tuple[Instance, ...]:
    if isinstance(listing, str):
        listing = [each for each in listing.split(",") if each.strip()]
    if not isinstance(listing, list | tuple):
        raise Fault(f"{name}'s conditions must be a list")
    held = list(old)
    for each in listing:
        if not (isinstance(each, Mapping) and each.get("included")):
            with at(each):
                held = conditions.with_applied(rules, held, _read_condition(rules, each))
    return conditions.with_includes(rules, held, held)


def _read_condition(rules: CharacterRules, given: Any) -> Application:
    details = given if isinstance(given, Mapping) else {"name": given}
    if unknown := [key for key in details if key not in (*_CONDITION_KEYS, *_CONDITION_DESCRIBED)]:
        raise Fault(f"a condition has no {quoted(unknown[0])}", "give its name, and if you like for, with and by")
    name = known_name(details.get("name"), rules.conditions, "condition")
    time = details.get("for", details.get("rounds_left"))
    rounds = None if time is None else read_rounds(rules, time)
    if rounds == 0:
        raise Fault(f"{name} cannot last 0 rounds", "leave it out")
    fields = rules.conditions[name].read_fields(details.get("with", details.get("fields", {})))
    by = details.get("by", details.get("source"))
    source = None if by is None else read_name(by, "a source's")
    sustained_by = read_sustainer(rules, name, details.get("while", details.get("sustained_by")), source)
    return Application(name, rounds, fields, source, sustained_by)


def read_sustainer(rules: CharacterRules, condition: str, given: object, source: object) -> str | None:
    """What odds and fights know of a ruleset is worked out from its steps, so only they can tie two conditions."""
    if given is None:
        return None
    name = known_name(given, rules.conditions, "condition")
    if source is None:
        raise Fault(f"{condition} can last while someone has {name} only if it has a source", "say who, with by")
    if condition not in rules.sustained.get(name, ()):
        hint = f"give the ruleset a step with apply: {condition} and while: {name}"
        raise Fault(f"in this ruleset, {condition} never depends on {name}", hint)
    return name
