"""How an encounter stands, ready for JSON."""

from collections.abc import Mapping

from rulewright.characters.actions import offered
from rulewright.characters.describing import CharacterJson
from rulewright.characters.features import held_by
from rulewright.characters.state import TURN_EVENTS, Cast, Instance, full_name
from rulewright.characters.time import moment_in_words
from rulewright.language.budget import Budget
from rulewright.language.inputs import match_name
from rulewright.language.values import to_json
from rulewright.play.runs import describe_all

from .format import Kept, State
from .shapes import EncounterView, OfferedAction, ShownCharacter

_MOST_WITH_ACTIONS = 100
"""Each action lists its targets, so in a larger crowd only whoever has the turn is given theirs."""


def view_of(state: State) -> EncounterView:
    cast = state.cast
    return {
        "round": cast.clock.round,
        "turn": cast.clock.turn,
        "characters": {name: _shown(state, name, each) for name, each in describe_all(cast).items()},
        "order": list(cast.characters),
        "time": moment_in_words(cast.rules, cast.clock),
        "options": to_json(cast.options, exact=True),
        "acted": state.acted,
    }


def _shown(state: State, name: str, described: CharacterJson) -> ShownCharacter:
    cast, shown = state.cast, to_json(described)
    if health := shown["health"]:
        health["most"] = state.kept.get(name, Kept()).full_health if health["full"] is None else health["full"]
    if (rolled := cast.characters[name].initiative) is not None:
        shown["initiative"] = to_json(rolled)
    is_wanted = len(cast.characters) <= _MOST_WITH_ACTIONS or name == cast.clock.turn
    if "features" in described and is_wanted and (actions := _actions(cast, name)):
        absence = f"{name} has not arrived" if "arrives" in described else f"{name} is out"
        shown["actions"] = [{**each, "why_not": absence} for each in actions] if described["out"] else actions
    character: ShownCharacter = shown
    return character


def _actions(cast: Cast, name: str) -> list[OfferedAction]:
    held = {each.called: each for _, each in held_by(cast.rules, cast.characters[name])}
    with Budget(cast.rules.limits):
        return [{**each, "left": _left(cast, name, held[each["name"]], each["cost"])} for each in offered(cast, name)]


def _left(cast: Cast, name: str, feature: Instance, cost: Mapping[str, float]) -> str | None:
    """Its own uses, unless it is free; or else those on the sheet that it costs, unless every turn refills them."""
    rules, character = cast.rules, cast.characters[name]
    played = rules.played_as[feature.name]
    free = [label for label in played.action.costs if label not in cost] if played.action else []
    own = [
        (feature.fields[each], feature.fields[full_name(each)])
        for each in played.refills
        if not match_name(played.fields[each].label or each, free)
    ]
    on_sheet = [
        (character.sheet[each], character.conditions[0].fields[full_name(each)])
        for each, events in rules.refills.items()
        if set(events).isdisjoint(TURN_EVENTS) and match_name(rules.sheet[each].label or each, cost)
    ]
    counts = ([f"{left}/{full}" for left, full in pairs if type(full) is int and full] for pairs in (own, on_sheet))
    return next(map(", ".join, filter(None, counts)), None)
