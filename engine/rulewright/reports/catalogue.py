"""What a ruleset offers, for menus and forms."""

from collections.abc import Mapping
from typing import Any, NotRequired, cast

from typing_extensions import TypedDict

from rulewright.characters.access import access_of, reads_roster
from rulewright.characters.describing import StockJson, describe_stock
from rulewright.characters.state import CharacterRules, Condition, Event, Feature
from rulewright.compiler.declarations import is_true
from rulewright.compiler.loading.shipped import part_paths
from rulewright.compiler.program import Program, Table
from rulewright.language.fields import Field, FieldJson, TypeJson
from rulewright.language.nodes import Map, items, plain, section
from rulewright.language.values import to_json


class ExampleDescription(TypedDict):
    """An example that a form can be filled in from. Its values are text, as they were typed."""

    name: str
    inputs: dict[str, Any]
    options: dict[str, Any]
    answers: dict[str, Any]


class ProcedureDescription(TypedDict):
    """A procedure. `name` is for people, and an `advanced` one is mostly a part of others."""

    name: str
    description: str
    advanced: bool
    needs_encounter: bool
    """It finds characters beyond those that it is given, so alone it may have nothing to do."""
    inputs: dict[str, FieldJson]
    outputs: dict[str, FieldJson]
    examples: list[ExampleDescription]


class TableDescription(TypedDict):
    """A table. Without a `roll`, its key is one of its inputs. `rows` holds each row's key as it was written."""

    name: str
    description: str
    roll: str | None
    key: TypeJson
    inputs: dict[str, FieldJson]
    columns: dict[str, FieldJson]
    rows: list[str]
    cells: dict[str, dict[str, Any]]
    """Each row's values by its key, if some field is a `row_of` this table. Otherwise empty."""


class FunctionDescription(TypedDict):
    """A formula that expressions can use by name."""

    label: str
    description: str
    inputs: dict[str, FieldJson]
    formula: str


class SheetFieldDescription(FieldJson):
    """A field of the sheet. One with a `formula` is worked out, and cannot be set."""

    formula: bool
    refills: NotRequired[list[str]]


class EventDescription(TypedDict):
    """An event, and the fields that it is raised with."""

    label: str
    description: str
    fields: dict[str, FieldJson]


class ConditionDescription(TypedDict):
    """A condition that a character can have."""

    label: str
    description: str
    fields: dict[str, FieldJson]
    stacking: str
    counted_on: str
    includes: list[str]
    ends_on: list[str]
    advanced: bool


class FeatureDescription(TypedDict):
    """A feature that a character can be given. An `advanced` one is mostly there for others to be like."""

    label: str
    description: str
    advanced: bool
    fields: dict[str, FieldJson]
    refills: dict[str, list[str]]
    """For each field that refills, the events that refill it."""
    is_action: bool


class FightDescription(TypedDict):
    """The roll for order (null for the order as listed), and the procedure that plays a turn."""

    order: str | None
    turn: str


class RulesetHeading(TypedDict):
    """What a list shows of a ruleset."""

    id: str
    name: str
    version: str | None
    description: str
    extends: list[str]


class RulesetDescription(RulesetHeading):
    """Everything that a ruleset offers, each by the name that a request gives it."""

    digest: str
    system: str
    """The id of its first base: the one that extends nothing."""
    source: list[dict[str, str]]
    main: str | None
    """The procedure to offer first."""
    options: dict[str, FieldJson]
    procedures: dict[str, ProcedureDescription]
    tables: dict[str, TableDescription]
    functions: dict[str, FunctionDescription]
    questions: dict[str, TypeJson]
    labels: dict[str, str]
    """Names for people, of any variable. Fields have theirs as `label`."""
    round_seconds: float | None
    events: list[str]
    event_details: dict[str, EventDescription]
    sheet: dict[str, SheetFieldDescription]
    health_fields: list[str]
    """The stored fields that the health left is worked out from."""
    conditions: dict[str, ConditionDescription]
    features: dict[str, FeatureDescription]
    characters: dict[str, StockJson]
    """The stock characters, by the names that `like` takes."""
    fight: FightDescription | None


def describe(program: Program) -> RulesetDescription:
    tree, rules, fight = program.tree, program.characters, program.fight
    return {
        **program.identity,
        "name": str(tree["name"]),
        "description": _description(tree),
        "extends": [str(base) for own in program.house_rules[-1:] for base in items(own, "extends")],
        "system": program.system,
        "source": [plain(each) if isinstance(each, Map) else {"title": str(each)} for each in items(tree, "source")],
        "main": _main_procedure(program),
        "options": _fields(program, program.options),
        "procedures": {name: _procedure(program, name, node) for name, node in _named(tree, "procedures")},
        "tables": {name: _table(program, table) for name, table in program.tables.items()},
        "functions": {name: _function(program, name, node) for name, node in _named(tree, "functions")},
        "questions": {name: types[0].to_json() for name, types in program.questions.items()},
        "labels": dict(program.labels),
        "round_seconds": to_json(rules.round_seconds),
        "events": list(rules.events),
        "event_details": {name: _event(program, each) for name, each in rules.events.items()},
        "sheet": {name: _sheet_field(rules, name, each) for name, each in _fields(program, rules.sheet).items()},
        "health_fields": _health_fields(rules),
        "conditions": {name: _condition(program, each) for name, each in rules.applicable.items()},
        "features": {name: _feature(program, each) for name, each in rules.features.items()},
        "characters": describe_stock(rules),
        "fight": {"order": fight.order, "turn": fight.turn.name} if fight else None,
    }


def _sheet_field(rules: CharacterRules, name: str, field: FieldJson) -> SheetFieldDescription:
    refills = {"refills": list(rules.refills[name])} if name in rules.refills else {}
    return cast(SheetFieldDescription, {**field, "formula": name in rules.formulas, **refills})


def _health_fields(rules: CharacterRules) -> list[str]:
    read = access_of(rules, rules.health.left).reads.fields if rules.health else frozenset()
    return [name for name in rules.stored if name in read]


def _main_procedure(program: Program) -> str | None:
    """The first that is not `advanced`, of the last file to add one, since a kit or a house rule is there for it."""
    procedures = section(program.tree, "procedures")
    offered = [name for name, node in procedures.items() if not is_true(node, "advanced")] or list(procedures)
    for layer in (each for each in reversed(program.house_rules) if each.place.source.name not in part_paths()):
        if added := [name for name in offered if name.place.source is layer.place.source]:
            return str(added[0])
    return str(offered[0]) if offered else None


def _named(tree: Map, part: str) -> list[tuple[str, Map]]:
    return [(str(name), node) for name, node in section(tree, part).items()]


def _description(node: Map) -> str:
    return str(node.get("description", "")).strip()


def _fields(program: Program, fields: Mapping[str, Field]) -> dict[str, FieldJson]:
    described = {name: field.to_json() for name, field in fields.items()}
    _add_labels(described, program.labels)
    return described


def _add_labels(fields: Mapping[str, FieldJson], labels: Mapping[str, str]) -> None:
    for name, field in fields.items():
        if name in labels:
            field.setdefault("label", labels[name])
        _add_labels(field.get("of", field).get("fields", {}), labels)


def _event(program: Program, event: Event) -> EventDescription:
    return {"label": event.label, "description": event.description, "fields": _fields(program, event.fields)}


def _condition(program: Program, condition: Condition) -> ConditionDescription:
    return {
        "label": condition.label,
        "description": condition.description,
        "fields": _fields(program, condition.fields),
        "stacking": condition.stacking,
        "counted_on": condition.counted_on,
        "includes": list(condition.includes),
        "ends_on": list(condition.ends_on),
        "advanced": condition.advanced,
    }


def _feature(program: Program, feature: Feature) -> FeatureDescription:
    return {
        "label": feature.label,
        "description": feature.condition.description,
        "advanced": feature.advanced,
        "fields": _fields(program, feature.fields),
        "refills": {name: list(events) for name, events in feature.refills.items()},
        "is_action": feature.action is not None,
    }


def title_of(name: str, node: Map) -> str:
    return str(node.get("name", name.replace("_", " ").capitalize()))


def _procedure(program: Program, name: str, node: Map) -> ProcedureDescription:
    routine = program.procedures[name]
    examples = [each for each in items(node, "examples") if not each.keys() & {"refused", "characters", "sides"}]
    return {
        "name": title_of(name, node),
        "description": _description(node),
        "advanced": is_true(node, "advanced"),
        "needs_encounter": routine.uses_cast and reads_roster(program.characters, routine),
        "inputs": _fields(program, routine.inputs),
        "outputs": _fields(program, routine.outputs),
        "examples": list(map(_example, examples)),
    }


def _example(node: Map) -> ExampleDescription:
    inputs, options, answers = (plain(section(node, part)) for part in ("inputs", "options", "answers"))
    return {"name": str(node["name"]), "inputs": inputs, "options": options, "answers": answers}


def _function(program: Program, name: str, node: Map) -> FunctionDescription:
    function = program.functions[name]
    return {
        "label": function.label or program.label_of(name),
        "description": function.description,
        "inputs": _fields(program, function.inputs),
        "formula": str(plain(node["formula"])).strip(),
    }


def _table(program: Program, table: Table) -> TableDescription:
    inputs, catalogue = dict(table.inputs), program.catalogues.get(table.name)
    if table.roll is None:
        inputs["key"] = Field(table.key_type, description="The row to find.")
    if table.across:
        inputs["column"] = Field(table.column_type, description="The column to read.")
    return {
        "name": title_of(table.name, table.node),
        "description": _description(table.node),
        "roll": None if table.roll is None else str(table.roll),
        "key": table.key_type.to_json(),
        "inputs": _fields(program, inputs),
        "columns": _fields(program, table.columns),
        "rows": [row.label for row in table.rows],
        "cells": to_json(dict(catalogue.cells), exact=True) if catalogue else {},
    }
