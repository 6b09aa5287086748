"""Full health, for a ruleset that says only how much is left: it is what the character was given."""

from contextlib import suppress

from rulewright.characters.sheets import worked_out
from rulewright.characters.state import Cast
from rulewright.language.problems import Fault
from rulewright.language.values import Who, to_json

from .format import Kept, State


def health_left(cast: Cast, name: str) -> float | None:
    """None if the ruleset has its own measure of full health, or none of health at all."""
    if cast.rules.health and not cast.rules.health.full:
        with suppress(Fault):
            left: float | None = to_json(worked_out(cast, Who(name), cast.rules.health.left))
            return left
    return None


def with_full_health(state: State, names: list[str]) -> State:
    """It rises with the health that is left, and never falls."""
    kept = dict(state.kept)
    for name in names:
        if (left := health_left(state.cast, name)) is not None:
            old = kept.get(name, Kept())
            kept[name] = old._replace(full_health=left if old.full_health is None else max(left, old.full_health))
    return state._replace(kept=kept)
