"""Conditions that last while their source keeps another, when the ruleset has lost either of the two for a time."""

from contextlib import suppress

from rulewright.characters.conditions import with_includes
from rulewright.characters.sheets import is_out
from rulewright.characters.state import Character, Instance
from rulewright.language.problems import Fault

from .format import Kept, State


def pruned(state: State) -> State:
    """After an action: what is only kept in the file ends when it would have ended in play."""
    characters = state.cast.characters
    return state._replace(
        kept={name: _pruned(state, each, characters[name]) for name, each in state.kept.items() if name in characters}
    )


def _pruned(state: State, kept: Kept, character: Character) -> Kept:
    if not (kept.conditions or kept.fields or kept.links):
        return kept
    held = {each[:2] for each in character.conditions}
    return kept._replace(
        conditions=tuple(
            each for each in kept.conditions if not _has_lapsed(state, each.get("source"), each.get("sustained_by"))
        ),
        fields={key: each for key, each in kept.fields.items() if key in held},
        links={key: each for key, each in kept.links.items() if key in held},
    )


def without_lapsed(state: State) -> tuple[State, list[tuple[str, Instance]]]:
    """Once the ruleset has both again: ends whatever lost its source in between, and says what that was."""
    lapsed = [
        (name, each)
        for name, character in state.cast.characters.items()
        for each in character.conditions
        if _has_lapsed(state, each.source, each.sustained_by)
    ]
    if not lapsed:
        return state, []
    cast = state.cast
    for name, instance in lapsed:
        held = cast.characters[name].conditions
        left = with_includes(cast.rules, [each for each in held if each is not instance], held)
        cast = cast.with_character(name, cast.characters[name]._replace(conditions=left))
    state, further = without_lapsed(state._replace(cast=cast))
    return state, lapsed + further


def _has_lapsed(state: State, source: str | None, sustainer: str | None) -> bool:
    if sustainer is None:
        return False
    if source is None or source not in state.cast.characters:
        return True
    with suppress(Fault):
        if is_out(state.cast, source):
            return True
    in_play = [each.name for each in state.cast.characters[source].conditions]
    return sustainer not in (*in_play, *(each["name"] for each in state.kept.get(source, Kept()).conditions))
