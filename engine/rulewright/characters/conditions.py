"""How a character's conditions stack, include one another and run out."""

from collections.abc import Sequence
from typing import NamedTuple

from rulewright.language.values import Record

from .state import NO_FIELDS, Cast, CharacterRules, Instance


class Application(NamedTuple):
    """A condition as `apply` gives it."""

    name: str
    rounds: int | None = None
    fields: Record = NO_FIELDS
    source: str | None = None
    sustained_by: str | None = None


def with_applied(rules: CharacterRules, held: Sequence[Instance], applied: Application) -> list[Instance]:
    """Each source's instance is its own."""
    name, rounds, given, source, sustained_by = applied
    condition = rules.conditions[name]
    old = next((each for each in held if is_renewed_by(each, applied)), None)
    if old is None or condition.stacking == "stack":
        fields = Record({key: given.get(key, each.default) for key, each in condition.fields.items()})
        return [*held, Instance(name, _next_number(held), fields, rounds, source=source, sustained_by=sustained_by)]
    new = old._replace(fields=Record({**old.fields, **given}), source=source, sustained_by=sustained_by)
    if old.included or rounds is None:
        new = new._replace(rounds=rounds, begun=False, included=False)
    elif old.rounds is not None and condition.stacking == "extend":
        new = new._replace(rounds=old.rounds + rounds)
    elif old.rounds is not None and rounds >= old.rounds - old.begun:
        new = new._replace(rounds=rounds, begun=False)
    return [new if each is old else each for each in held]


def is_renewed_by(instance: Instance, applied: Application) -> bool:
    same_source = instance.source == applied.source and instance.place is None
    return instance.name == applied.name and (instance.included or same_source)


def with_includes(
    rules: CharacterRules, wanted: Sequence[Instance], before: Sequence[Instance]
) -> tuple[Instance, ...]:
    """The conditions held in their own right, and whatever they include. One that was there before stays itself."""
    held = [each for each in wanted if not each.included]
    for name in dict.fromkeys(name for each in held for name in rules.conditions[each.name].includes):
        condition = rules.conditions[name]
        stacks = condition.stacking == "stack"
        if stacks or all(each.name != name for each in held):
            old = next((each for each in before if each.name == name and (each.included or not stacks)), None)
            fields = old.fields if old else Record({key: each.default for key, each in condition.fields.items()})
            held.append(Instance(name, old.number if old else _next_number([*held, *before]), fields, included=True))
    return tuple(sorted(held, key=lambda each: each.number))


def includers(rules: CharacterRules, held: Sequence[Instance], name: str) -> list[Instance]:
    return [each for each in held if not each.included and name in rules.conditions[each.name].includes]


def rounds_left(rules: CharacterRules, held: Sequence[Instance], instance: Instance) -> int | None:
    if not instance.included:
        return instance.rounds
    times = [each.rounds for each in includers(rules, held, instance.name)]
    return None if None in times else max(time or 0 for time in times)


def counted_on(cast: Cast, bearer: str, instance: Instance) -> str | None:
    """Whose turns its time runs on. None if that is a source who has gone, and it has a `place` instead."""
    if instance.place is not None:
        return None
    on_source = (
        instance.source in cast.characters.entries and cast.rules.conditions[instance.name].counted_on == "source"
    )
    return instance.source if on_source else bearer


def _next_number(held: Sequence[Instance]) -> int:
    return max([0, *(each.number for each in held)]) + 1
