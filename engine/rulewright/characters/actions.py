"""What a character can do at the table just now."""

from typing_extensions import TypedDict

from rulewright.language.primitives import CAST
from rulewright.language.problems import Fault, folded, listed, quoted, suggest
from rulewright.language.values import Who, to_json

from .features import held_by, label_of
from .state import POSITION, Action, Cast, Instance


class ActionJson(TypedDict):
    """One of a character's actions. `targets` is null if it takes none, and `why_not` is null if it can be taken."""

    name: str
    label: str
    description: str
    cost: dict[str, float]
    targets: list[str] | None
    up_to: int | None
    why_not: str | None


def _actions(cast: Cast, name: str) -> list[tuple[int, Instance, Action]]:
    held = held_by(cast.rules, cast.characters[name])
    return [(position, each, action) for position, each in held if (action := cast.rules.played_as[each.name].action)]


def offered(cast: Cast, name: str) -> list[ActionJson]:
    return [_offer(cast, name, *each) for each in _actions(cast, name)]


def _offer(cast: Cast, name: str, position: int, instance: Instance, action: Action) -> ActionJson:
    variables = {**cast.options, CAST: cast, "self": Who(name), POSITION: position}
    offer: ActionJson = {
        "name": instance.called,
        "label": label_of(cast.rules, instance),
        "description": cast.rules.conditions[instance.name].description,
        "cost": {},
        "targets": [] if action.targets else None,
        "up_to": None,
        "why_not": None,
    }
    try:
        unmet = (each.why_not.evaluate(variables) for each in action.needs if not each.test.evaluate(variables))
        offer["why_not"] = next(unmet, None)
        amounts = {label: each.evaluate(variables) for label, each in action.costs.items()}
        offer["cost"] = {label: to_json(amount) for label, amount in amounts.items() if amount}
        offer["up_to"] = action.up_to.evaluate(variables) if action.up_to else None
        if action.targets:
            offer["targets"] = [each.name for each in action.targets.evaluate(variables) if each]
            offer["why_not"] = offer["why_not"] or (None if offer["targets"] else "it has no target")
    except Fault as fault:  # `when` may be all that keeps the other formulas from failing
        offer["why_not"] = offer["why_not"] or fault.message
    return offer


def action_called(cast: Cast, name: str, typed: object) -> tuple[int, Action]:
    """By the character's own name for it, or else its label or the ruleset's name."""
    rules, actions, wanted = cast.rules, _actions(cast, name), folded(str(typed))
    own = [found for found in actions if folded(found[1].called) == wanted]
    found = own or [
        (position, each, action)
        for position, each, action in actions
        if wanted in (folded(label_of(rules, each)), folded(rules.played_as[each.name].name))
    ]
    if len(found) > 1:
        names = listed((each.called for _, each, _ in found), "or")
        raise Fault(f"{name} has more than one {typed}", f"say which: {names}", "unknown-name")
    if not found:
        known = [each.called for _, each, _ in actions]
        hint = suggest(str(typed), known) if known else "give them a feature that has an action"
        raise Fault(f"{name} has no action called {quoted(typed)}", hint, "unknown-name")
    return found[0][0], found[0][2]
