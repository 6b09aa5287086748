"""An encounter's JSON form: checking it, and writing it. A key that is not needed is left out."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar

from rulewright.characters.effects import Key
from rulewright.characters.picking import picks_of
from rulewright.characters.state import Cast, Character, Instance, full_name
from rulewright.compiler.loading import shipped
from rulewright.compiler.program import Program
from rulewright.language.inputs import match_name
from rulewright.language.problems import Error, shorten
from rulewright.language.values import to_json

from .shapes import EncounterJson, SavedCharacter, SavedClock, SavedCondition, SavedFeature, SavedUndo, SetAside
from .values import saved_values

FORMAT = 1
Json = TypeVar("Json")


class Kept(NamedTuple):
    """What the file holds of one character that the ruleset has no place for, or no longer has."""

    sheet: Mapping[str, Any] = {}
    conditions: tuple[SavedCondition, ...] = ()
    fields: Mapping[Key, Mapping[str, Any]] = {}
    set_aside: tuple[SetAside, ...] = ()
    links: Mapping[Key, str] = {}
    """The condition that each of these lasted `while`, until the ruleset stopped tying the two."""
    features: tuple[tuple[int, SavedFeature], ...] = ()
    """Each with its place in the character's list."""
    feature_parts: Mapping[str, SavedFeature] = {}
    """By the character's name for each."""
    refills_to: Mapping[str, Any] = {}
    full_health: float | None = None


class State(NamedTuple):
    """All of an encounter that an action can change."""

    cast: Cast
    options: dict[str, Any]
    """Only those that were chosen, as they are saved, so that the others follow the ruleset's defaults."""
    kept: Mapping[str, Kept] = {}
    ordered: bool = False
    """The order has been set or rolled. This and `acted` are kept only for a ruleset that can play a fight on."""
    acted: bool = False
    """A procedure has been run in the turn under way."""
    rolled_by: str | None = None
    """How the order was rolled, if not by the ruleset's own rule, so that those who join can do the same."""


def damaged(cause: str) -> Error:
    return Error(f"the encounter is damaged: {cause}", "bad-encounter")


def copied(data: Json) -> Json:
    """A deep copy that is also known to be JSON."""
    try:
        copy: Json = json.loads(json.dumps(data, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise damaged(f"it is not plain JSON: {error}") from None
    return copy


@cache
def _validators() -> tuple[Any, Any]:
    from jsonschema import Draft202012Validator
    from referencing import Registry

    schema = shipped.schema("encounter")
    undo = {"$ref": "#/$defs/undo", "$defs": schema["$defs"]}
    # A long log would take seconds, and only its last entry is ever acted on.
    schema["properties"]["log"].pop("items")
    return Draft202012Validator(schema, registry=Registry()), Draft202012Validator(undo, registry=Registry())


def _validate(validator: Any, data: Any, within: str) -> None:
    try:
        error = next(validator.iter_errors(data), None)
    except RecursionError:
        raise damaged("it is nested too deeply") from None
    if error is not None:
        raise damaged(f"at {within + error.json_path[1:] or 'its top'}, {shorten(error.message, 200)}")


def validate(data: Any) -> EncounterJson:
    version = data.get("format") if isinstance(data, Mapping) else None
    if type(version) is int and version > FORMAT:
        raise Error(f"the encounter is in format {version}, which needs a later Rulewright", "bad-encounter")
    _validate(_validators()[0], data, "")
    for number, entry in enumerate(data["log"]):
        shapes = {"action": str, "round": int, "story": list, "undo": dict}
        if not (isinstance(entry, dict) and all(type(entry.get(key)) is kind for key, kind in shapes.items())):
            raise damaged(f"entry {number + 1} of its log lacks an action, a round, a story or its undo")
        if not all(type(line) is str for line in entry["story"]):
            raise damaged(f"the story of entry {number + 1} of its log is not text")
    valid: EncounterJson = data
    return valid


def validate_undo(undo: Any) -> None:
    _validate(_validators()[1], undo, "the last log entry's undo")


def save_clock(state: State) -> SavedClock:
    clock = state.cast.clock
    saved: SavedClock = {
        "round": clock.round,
        "seated": clock.seated,
        "in_round": clock.in_round,
        "turn": clock.turn,
        "day_began": clock.day_began,
    }
    if clock.this_round:
        saved["this_round"] = list(clock.this_round)
    if state.ordered:
        saved["ordered"] = True
    if state.acted:
        saved["acted"] = True
    if state.rolled_by:
        saved["rolled_by"] = state.rolled_by
    return saved


def save_character(program: Program, state: State, name: str) -> SavedCharacter:
    character, kept = state.cast.characters[name], state.kept.get(name, Kept())
    rules, held = program.characters, [each for each in character.conditions if each.number >= 0]
    saved: SavedCharacter = {
        "name": name,
        "sheet": {**kept.sheet, **saved_values(program, character.sheet.entries, rules.stored)},
        "conditions": [*(_save_condition(program, each, kept) for each in held), *kept.conditions],
    }
    if character.side:
        saved["side"] = character.side
    if kept.set_aside:
        saved["set_aside"] = list(kept.set_aside)
    if features := _save_features(program, character, kept):
        saved["features"] = features
    full = {field: character.conditions[0].fields[full_name(field)] for field in rules.refills}
    if full or kept.refills_to:
        saved["refills_to"] = {**kept.refills_to, **saved_values(program, full, rules.stored)}
    if character.left_out:
        saved["left_out"] = list(character.left_out)
    if character.arrives:
        saved["arrives"] = character.arrives
    if character.initiative is not None:
        saved["initiative"] = to_json(character.initiative, exact=True)
    if kept.full_health is not None:
        saved["full_health"] = kept.full_health
    return saved


def _save_features(program: Program, character: Character, kept: Kept) -> list[SavedFeature]:
    features: list[SavedFeature] = []
    for called, kind, values, _ in picks_of(program.characters, character):
        declared, gone = program.characters.features[kind].fields, kept.feature_parts.get(called)
        fields, full = (saved_values(program, each, declared) for each in (values.given, values.refills_to))
        if gone and gone["is"] == kind:
            fields, full = {**gone["fields"], **fields}, {**gone["refills_to"], **full}
        features.append({"name": called, "is": kind, "fields": fields})
        if full:
            features[-1]["refills_to"] = full
    for place, each in kept.features:
        if not match_name(each["name"], [other["name"] for other in features]):
            features.insert(place, each)
    return features


def _save_condition(program: Program, instance: Instance, kept: Kept) -> SavedCondition:
    fields = saved_values(program, instance.fields.entries, program.characters.conditions[instance.name].fields)
    saved: SavedCondition = {
        "name": instance.name,
        "number": instance.number,
        "fields": {**kept.fields.get(instance[:2], {}), **fields},
        "rounds": instance.rounds,
        "begun": instance.begun,
        "included": instance.included,
    }
    if instance.source:
        saved["source"] = instance.source
    if sustainer := instance.sustained_by or kept.links.get(instance[:2]):
        saved["sustained_by"] = sustainer
    if instance.place is not None:
        saved["place"] = instance.place
    return saved


def way_back(program: Program, before: State, after: State) -> SavedUndo:
    """Only what changed, so that the file grows no faster than the actions."""
    old, new = before.cast.characters.entries, after.cast.characters.entries
    changed = [
        name
        for name, each in old.items()
        if (new.get(name) is not each and new.get(name) != each) or before.kept.get(name) != after.kept.get(name)
    ]
    undo: SavedUndo = {
        "clock": save_clock(before),
        "characters": [save_character(program, before, name) for name in changed],
    }
    if list(old) != list(new):
        undo["order"] = list(old)
    if before.options != after.options:
        undo["options"] = before.options
    return undo
