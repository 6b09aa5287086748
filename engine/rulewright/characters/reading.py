"""Characters as callers and files give them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import Any

from rulewright.language.fields import TEXT, Field, Type
from rulewright.language.inputs import match_name, read_some
from rulewright.language.primitives import CAST
from rulewright.language.problems import Fault, folded, nearest, quoted, suggest, swapping
from rulewright.language.values import Record, Value, Who

from . import conditions
from .changes import change_of
from .conditions import Application
from .given import Form
from .given import PlacedFault as PlacedFault
from .given import at as at
from .given import is_blank as is_blank
from .given import with_changes as with_changes
from .picking import check_whole, instances, meets, picks_of, with_picked, without_needs
from .state import NO_FIELDS, REFILLS, Cast, Character, CharacterRules, Clock, Instance, Stock, Values
from .time import read_rounds

LONGEST_NAME = 100
_BESIDE_THE_SHEET = ("name", "conditions", "sheet", "base", "out", "side", "like")
_NOTES = {
    "left_out": Field(Type("list", of=TEXT)),
    "arrives": Field(Type("integer", optional=True, low=1, high=10_000)),
}
_CONDITION_KEYS = ("name", "for", "with", "by", "while")
_CONDITION_DESCRIBED = ("rounds_left", "fields", "source", "sustained_by", "included", "text")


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


def stock_name(rules: CharacterRules, typed: object, labels: Mapping[str, str] | None = None) -> str:
    """By its name or its label."""
    if isinstance(typed, str) and typed in rules.stock:
        return str(typed)
    if name := match_name(typed, labels or rules.stock):  # before the labels, which would compile every one
        return name
    labels = labels or {name: each.label for name, each in rules.stock.items()}
    wanted = folded(str(typed))
    if name := next((name for name in labels if folded(labels[name]) == wanted), None):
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
    _check_stored(rules, name, given)
    return with_changes(rules.stored, old, given, name, "sheet field", rules.default_from)


def _check_stored(rules: CharacterRules, name: str, given: Mapping[Any, Any], features: Sequence[str] = ()) -> None:
    for key in given:
        if key not in rules.stored and (formula := match_name(change_of(str(key), None).path, rules.formulas)):
            with at(key):
                raise Fault(f"{formula} is worked out by a formula", "set the fields that it is worked out from")
        if rules.features and key not in rules.sheet and nearest(str(key), [*rules.sheet, "features"]) == "features":
            with at(key):
                raise Fault(f"{name} has no sheet field {quoted(key)}", swapping(key, "features"), "unknown-name")
        if (whole := str(key).partition(".")[0]) in rules.conditions and not match_name(whole, rules.sheet):
            with at(key):
                hint = "apply it, with any of its fields; in a file, list it under conditions"
                if rules.conditions[whole].is_feature:
                    hint = f"list it, indented, under features:; or in a command, write features+={whole}"
                    raise Fault(f"{name} does not have the feature {whole}", hint, "unknown-name")
                raise Fault(f"{whole} is a condition, not a sheet field", hint, "unknown-name")
        if whole != key and not match_name(whole, rules.sheet):
            typed = [each.lower().replace(" ", "_") for each in features]
            if (meant := nearest(whole, [*rules.sheet, *typed])) in typed:
                with at(key):
                    raise Fault(f"{name} has no feature {quoted(whole)}", swapping(whole, meant), "unknown-name")


def _form(rules: CharacterRules, name: str) -> Form:
    return Form(rules.stored, rules.refills, rules.default_formulas, name, "sheet field", rules.default_from)


def read_stock(rules: CharacterRules, name: str, given: Any, like: object = None) -> Stock:
    """From sheet values with `like`, `side`, `features` and `conditions`, or from what `describe` made."""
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
    return _changed(
        rules, name, start._replace(label=name, description="", conditions=held, side=side), {**nested, **values}
    )


def _changed(rules: CharacterRules, name: str, old: Stock, given: Mapping[Any, Any]) -> Stock:
    rest, extra = split(rules, name, given, ("left_out", "arrives"))
    rest, features = with_picked(rules, name, old.features, rest)
    check_whole(rules, name, features, given)
    _check_stored(rules, name, rest, [each.called for each in features])
    values, later, refills_to = _form(rules, name).changed(Values(old.values, old.later, old.refills_to), rest)
    new = old._replace(values=values, later=later, refills_to=refills_to, features=features)
    with at(extra.get("left_out")):
        if "left_out" in extra:
            extra["left_out"], needs = without_needs(rules, extra["left_out"])
            new = new._replace(left_out_needs=needs)
        return new._replace(**read_some(extra, _NOTES, name, "key")) if extra else new


def read_character(rules: CharacterRules, name: str, given: Any, like: object = None) -> Character:
    return made_from(rules, name, read_stock(rules, name, given, like))


def with_edits(rules: CharacterRules, name: str, old: Character, given: Any) -> Character:
    """A character in play, changed by hand. Setting a field that refills leaves its full value as it was."""
    if not isinstance(given, Mapping):
        raise Fault("the sheet fields must be a mapping of names to values")
    full = next((each.fields for each in old.conditions if each.name == REFILLS), NO_FIELDS)
    values, _, refills_to = _form(rules, name).as_given(old.sheet, full)
    held, picks = tuple(each for each in old.conditions if each.number > 0), tuple(picks_of(rules, old))
    stock = Stock(name, "", values, held, old.side, picks, (), refills_to, old.left_out, old.arrives)
    return made_from(rules, name, _changed(rules, name, stock, given))._replace(initiative=old.initiative)


def made_from(rules: CharacterRules, name: str, stock: Stock) -> Character:
    who, form, values = Who(name), _form(rules, name), Values(stock.values, stock.later, stock.refills_to)

    def alone(sheet: dict[str, Value]) -> Cast:
        return Cast(rules, NO_FIELDS, Record({name: Character(Record(sheet), (), stock.side)}), Clock())

    sheet = form.completed(values, lambda formula, known: formula.evaluate({"self": who, CAST: alone(known)}))
    own = [Instance(REFILLS, 0, Record(form.full(values, sheet)))] if rules.refills else []
    own += instances(alone(sheet), who, stock.features) if stock.features else ()
    held = (*(each._replace(number=place - len(own)) for place, each in enumerate(own)), *stock.conditions)
    left_out = stock.left_out
    if stock.left_out_needs:
        left_out = tuple(compress(left_out, (meets(alone(sheet), who, needs) for needs in stock.left_out_needs)))
    return Character(Record(sheet), held, stock.side, left_out, stock.arrives if stock.arrives != 1 else None)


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
    name = known_name(details.get("name"), rules.applicable, "condition")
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
