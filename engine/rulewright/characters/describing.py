"""Characters as callers get them back."""

from collections.abc import Iterable, Mapping
from typing import Any, NotRequired

from typing_extensions import TypedDict

from rulewright.language.problems import listed
from rulewright.language.values import Record, Value, Who, as_text, to_json, to_python

from . import conditions
from .picking import picks_of
from .reading import known_name as known_name
from .roster import is_defeated
from .sheets import current_value, is_out, worked_out
from .state import Cast, Character, CharacterRules, Instance, Picked, full_name
from .time import time_in_words


class ConditionJson(TypedDict):
    """A condition on a character. `text` is all of it in words."""

    name: str
    rounds_left: int | None
    text: str
    fields: NotRequired[dict[str, Any]]
    included: NotRequired[bool]
    source: NotRequired[str]
    sustained_by: NotRequired[str]


class HealthJson(TypedDict):
    """How hurt a character is, by the ruleset's own measure."""

    left: float
    full: float | None
    most: NotRequired[float | None]
    """In an encounter's view: `full`, or if the ruleset has no measure of that, the most that they have had."""


class CharacterJson(TypedDict):
    """A character: `sheet` with modifiers and formulas applied, and `base` as it is stored."""

    sheet: dict[str, Any]
    base: dict[str, Any]
    conditions: list[ConditionJson]
    out: bool
    defeated: bool
    side: str | None
    health: HealthJson | None
    features: NotRequired[dict[str, dict[str, Any]]]
    refills_to: NotRequired[dict[str, Any]]
    left_out: NotRequired[list[str]]
    arrives: NotRequired[int]


class StockJson(TypedDict):
    """A stock character. `sheet` holds the values that are given for it; the others take their defaults."""

    label: str
    description: str
    sheet: dict[str, Any]
    conditions: list[str]
    side: str | None
    features: dict[str, dict[str, Any]]
    left_out: list[str]


def describe(cast: Cast, name: str) -> CharacterJson:
    character: Character = cast.characters[name]
    who, out, held = Who(name), is_out(cast, name), character.conditions
    described: CharacterJson = {
        "sheet": {field: to_python(current_value(cast, who, field)) for field in cast.rules.sheet},
        "base": to_python(character.sheet),
        "conditions": [_condition(cast.rules, held, each) for each in held if each.number > 0],
        "out": out,
        "defeated": is_defeated(cast, name) if cast.rules.defeated_when else out,
        "side": character.side,
        "health": _health(cast, who),
    }
    if features := features_of(cast.rules, character):
        described["features"] = features
    if cast.rules.refills:
        described["refills_to"] = refills_of(cast.rules, character)
    if character.left_out:
        described["left_out"] = list(character.left_out)
    if character.arrives:
        described["arrives"] = character.arrives
    return described


def features_of(rules: CharacterRules, character: Character) -> dict[str, dict[str, Any]]:
    """In the form in which they are given, so that they can be read back."""
    return _features(picks_of(rules, character))


def _features(picks: Iterable[Picked]) -> dict[str, dict[str, Any]]:
    return {
        called: {
            "is": feature,
            **to_json(values.given, exact=True),
            **({"refills_to": to_json(values.refills_to, exact=True)} if values.refills_to else {}),
            **({"needs": to_json(needs, exact=True)} if needs else {}),
        }
        for called, feature, values, needs in picks
    }


def refills_of(rules: CharacterRules, character: Character) -> dict[str, Any]:
    return {name: to_json(character.conditions[0].fields[full_name(name)], exact=True) for name in rules.refills}


def _health(cast: Cast, who: Who) -> HealthJson | None:
    if cast.rules.health is None:
        return None
    left, full = (to_json(worked_out(cast, who, each)) if each else None for each in cast.rules.health)
    return {"left": left or 0, "full": full}


def _condition(rules: CharacterRules, held: tuple[Instance, ...], instance: Instance) -> ConditionJson:
    rounds, condition = conditions.rounds_left(rules, held, instance), rules.conditions[instance.name]
    details = [] if rounds is None else [f"{time_in_words(rules, rounds)} left"]
    if instance.included:
        keepers = (rules.conditions[each.name].label for each in conditions.includers(rules, held, instance.name))
        details.append(f"part of {listed(dict.fromkeys(keepers))}")
    if instance.source:
        sustainer = rules.conditions.get(instance.sustained_by or "")
        details.append(f"from {instance.source}" + (f" while {sustainer.label}" if sustainer else ""))
    for key, value in instance.fields.entries.items():
        if value and not (isinstance(value, Who) and str(value) == instance.source):
            label = condition.fields[key].label or key.replace("_", " ")
            details.append(label if value is True else f"{label} {briefly(value)}")
    text = condition.label + (f" ({', '.join(details)})" if details else "")
    described: ConditionJson = {"name": instance.name, "rounds_left": rounds, "text": text}
    if instance.fields:
        described["fields"] = to_python(instance.fields)
    if instance.included:
        described["included"] = True
    if instance.source:
        described["source"] = instance.source
    if instance.sustained_by:
        described["sustained_by"] = instance.sustained_by
    return described


def briefly(value: Value) -> str:
    """A value for a narrow column. A record shows only its parts that are set."""
    if isinstance(value, Record | Mapping):
        return ", ".join(f"{key.replace('_', ' ')} {briefly(each)}" for key, each in value.items() if each)
    if isinstance(value, list | tuple):
        return ", ".join(map(briefly, value))
    return value.replace("_", " ") if isinstance(value, str) and value.isidentifier() else as_text(value)


def describe_stock(rules: CharacterRules) -> dict[str, StockJson]:
    return {
        name: {
            "label": each.label,
            "description": each.description,
            "sheet": to_json(each.values, exact=True),
            "conditions": [held.name for held in each.conditions if not held.included],
            "side": each.side,
            "features": _features(each.features),
            "left_out": list(each.left_out),
        }
        for name, each in rules.stock.items()
    }
