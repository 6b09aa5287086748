"""Reads the features that are listed for a character."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rulewright.language.expressions.evaluation import Expression
from rulewright.language.fields import NUMBER, Field
from rulewright.language.inputs import BOOLEANS, match_name, read_structure
from rulewright.language.nodes import Text
from rulewright.language.primitives import CAST
from rulewright.language.problems import Fault, folded, listed, quoted, suggest, swapping
from rulewright.language.values import Record, Value, Who

from .changes import change_of
from .features import held_by
from .given import REFILLS_TO, Form, at, head_of, is_blank, placed_like, under, with_changes
from .sheets import base_value
from .state import NO_FIELDS, Cast, Character, CharacterRules, Feature, Instance, Picked, Values

OWN_KEYS = ("is", "needs", REFILLS_TO)
_OWN_NAME = "pick one of the ruleset's; or, for a name of your own, add is: and the feature that it stands for"
Entry = tuple[Any, Any]


def form_of(feature: Feature, owner: str) -> Form:
    return Form(feature.fields, feature.refills, feature.default_formulas, owner, "field")


def with_picked(
    rules: CharacterRules, whose: str, old: Sequence[Picked], given: Mapping[Any, Any]
) -> tuple[dict[Any, Any], tuple[Picked, ...]]:
    """Takes the features out of what is given for a character, and lays them over the old. New ones come first."""
    # A sheet's own field of that name wins, but not in a bundled file, which cannot know of it.
    theirs = match_name("features", rules.sheet)
    kept = {key: given[key] for key in given if theirs and not (type(key) is Text and key.place.source.sealed_with)}
    rest, listing = under({key: given[key] for key in given if key not in kept}, "features")
    rest |= kept
    held, new = {folded(each.called): each for each in old}, dict[str, Picked]()
    for key, value in (each for entry in listing for each in _spelt_out(*entry)):
        _lay(rules, whose, held, new, key, value)
    for key in list(rest):
        if (folded(head := head_of(key)) in held or folded(head) in new) and not match_name(head, rules.sheet):
            _lay(rules, whose, held, new, key, rest.pop(key))
    return rest, (*new.values(), *held.values())


def _spelt_out(key: Any, value: Any) -> Iterator[Entry]:
    """A list or a line of names, and `features+=` and `features-=`, as the entries of a mapping."""
    sign = change_of(str(key), None).sign if len(str(key).strip()) == 1 else ""
    if key and not sign:
        yield key, value
        return
    with at(value):
        if isinstance(value, str) and value.lstrip().startswith(("+=", "-=")):
            sign, value = value.lstrip()[0], value.partition("=")[2]
        if isinstance(value, str) and (":" in value or value.lstrip().startswith("[")):
            value = read_structure(value if value.lstrip()[0] in "{[" else f"{{{value}}}")
        elif is_blank(value):
            return
        elif isinstance(value, str):
            value = [placed_like(value, each.strip()) for each in value.replace(";", ",").split(",") if each.strip()]
        for each in value if isinstance(value, list | tuple) else [value]:
            if not isinstance(each, str | Mapping):
                raise Fault("features must be a list of names, or a mapping of names to their fields")
            for name, details in each.items() if isinstance(each, Mapping) else [(each, NO_FIELDS)]:
                yield name, None if sign == "-" else details


def _lay(
    rules: CharacterRules, whose: str, held: dict[str, Picked], new: dict[str, Picked], key: Any, value: Any
) -> None:
    with at(key):
        if not (isinstance(key, str) and key.strip() and key.isprintable() and len(key) <= 200):
            raise Fault("a feature's name must be 1 to 200 printable characters")
        called = key.strip()
        if folded(called) not in (*held, *new) and not (isinstance(value, Mapping) and "is" in value):
            called, dot, part = called.partition(".")
            value = {placed_like(key, part): value} if dot else value
        among = held if folded(called) in held else new
        old = among.get(folded(called))
        details = _details(rules, called, old, value)
        if details is None:
            if among.pop(folded(called), None) is None:
                hint = suggest(called, [each.called for each in (*new.values(), *held.values())])
                raise Fault(f"{whose} has no feature {quoted(called)} to take away", hint, "unknown-feature")
            return
        details, kinds = under(details, "is")
        if "like" in details and not (kinds or old or match_name(called, rules.features)):
            with at(next(each for each in details if each == "like")):
                hint = swapping("like", "is", f"on a character, write is: {details['like']}")
                raise Fault(f"there is no feature {quoted(called)}", hint, "unknown-feature")
        feature = _feature(rules, kinds[-1][1] if kinds else old.feature if old else placed_like(key, called))
        if old is None or old.feature != feature.name:
            plain = not kinds or folded(called) == folded(feature.name)
            old = Picked(old.called if old else feature.name if plain else str(called), feature.name)
        # Whoever names a feature and no more means it to be had, whatever it needed before.
        details, needs = _with_needs(rules, old.called, old.needs if details or kinds else NO_FIELDS, details)
        among[folded(old.called if among is new else called)] = old._replace(
            values=form_of(feature, f"{whose}'s {old.called}").changed(old.values, details), needs=needs
        )


def _with_needs(
    rules: CharacterRules, called: str, old: Record, details: Mapping[Any, Any]
) -> tuple[Mapping[Any, Any], Record]:
    """The other details, and the old needs with those among them."""
    rest, needs = under(details, "needs")
    if "" in dict(needs):
        raise Fault(f"{called}'s needs must name a number on the sheet", "write it like needs: {level: 3}")
    numbers = {name: Field(NUMBER) for name, each in rules.sheet.items() if each.type.kind in ("integer", "number")}
    return rest, with_changes(numbers, old, dict(needs), f"for {called}'s needs, the sheet", "number")


def without_needs(rules: CharacterRules, left_out: Any) -> tuple[Any, tuple[Record, ...]]:
    """Splits a list in which an entry may be `Name: {needs: {level: 9}}` into its texts and their needs."""
    if not (isinstance(left_out, list | tuple) and any(isinstance(each, Mapping) for each in left_out)):
        return left_out, ()
    texts, needs = [], []
    for entry in left_out:
        for text, details in entry.items() if isinstance(entry, Mapping) else [(entry, dict[str, Any]())]:
            with at(text):
                if not isinstance(details, Mapping) or details.keys() - {"needs"}:
                    hint = "put quotes around a text that has a colon; or follow it with {needs: {FIELD: NUMBER}}"
                    raise Fault(f"what is left out, {quoted(text)}, can have only needs", hint)
                texts.append(text)
                needs.append(_with_needs(rules, text, NO_FIELDS, details)[1])
    return texts, tuple(needs)


def meets(alone: Cast, who: Who, needs: Record) -> bool:
    return all((base_value(alone, who, name) or 0) >= least for name, least in needs.items())


def _details(rules: CharacterRules, called: str, old: Picked | None, value: Any) -> Mapping[Any, Any] | None:
    """None to take the feature away. A name with nothing after its colon is given, with its defaults."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        value = read_structure(value)
    if isinstance(value, Mapping):
        return value
    word = str(value).strip().lower()
    if word in ("none", "null", "~") or BOOLEANS.get(word) is False:
        return None
    if not word or BOOLEANS.get(word):
        return {}
    problem = f"{called} must be yes, no, or a mapping of its fields"
    if kind := match_name(value, rules.features):
        with at(value):
            raise Fault(problem, swapping(value, f"{{is: {kind}}}", f"write it like {called}: {{is: {kind}}}"))
    feature = rules.features.get(old.feature if old else match_name(called, rules.features) or "")
    fields = [name for name, each in feature.fields.items() if not each.advanced] if feature else []
    example = f"{fields[0]}: {value}" if len(fields) == 1 else "FIELD: VALUE"
    choices = f", with {listed(fields, 'or')}" if len(fields) > 1 else ""
    raise Fault(problem, f"write it like {called}: {{{example}}}{choices}")


def _feature(rules: CharacterRules, typed: Any) -> Feature:
    wanted = folded(str(typed))
    labelled = (name for name, each in rules.features.items() if folded(each.label) == wanted)
    if name := match_name(typed, rules.features) or next(labelled, None):
        return rules.features[name]
    hint = (
        suggest(str(typed), rules.features, _OWN_NAME)
        if rules.features
        else "describe it under features, in the ruleset"
    )
    if match_name(typed, rules.conditions):
        hint = "that is a condition, so list it under conditions"
    with at(typed):
        raise Fault(f"there is no feature {quoted(typed)}", hint, "unknown-feature")


def check_whole(rules: CharacterRules, whose: str, picks: Sequence[Picked], given: Any) -> None:
    """A feature needs all its fields wherever it is listed, since nothing later would know whom to blame."""
    for each in picks:
        feature = rules.features[each.feature]
        known = (*each.values.given, *feature.default_formulas)
        if lacking := [name for name, field in feature.fields.items() if field.required and name not in known]:
            listing = given.get("features") if isinstance(given, Mapping) else None
            keys = listing if isinstance(listing, Mapping | list) else ()
            with at(next((key for key in keys if isinstance(key, Text) and match_name(key, [each.called])), listing)):
                hint = f"give it {feature.fields[lacking[0]].type}, as in {each.called}: {{{lacking[0]}: ...}}"
                raise Fault(f"{whose}'s {each.called} needs its field {quoted(lacking[0])}", hint, "missing-input")


def instances(alone: Cast, who: Who, picks: Sequence[Picked]) -> list[Instance]:
    """Given a cast that holds the character's finished sheet. They are not yet numbered."""

    def work_out(formula: Expression, known: dict[str, Value]) -> Value:
        return formula.evaluate({**known, "self": who, CAST: alone})

    made = []
    for each in picks:
        if meets(alone, who, each.needs):
            feature = alone.rules.features[each.feature]
            form = form_of(feature, f"{who}'s {each.called}")
            fields = form.completed(each.values, work_out)
            fields |= form.full(each.values, fields)
            made.append(Instance(feature.condition.name, 0, Record(fields), called=each.called))
    return made


def picks_of(rules: CharacterRules, character: Character) -> list[Picked]:
    """The features of a character in play, as if they had been listed just so."""
    picks = []
    for _, each in held_by(rules, character):
        feature = rules.played_as[each.name]
        values: Values = form_of(feature, each.called).as_given(each.fields, each.fields)
        picks.append(Picked(each.called, feature.name, values, NO_FIELDS))
    return picks
