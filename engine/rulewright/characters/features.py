"""What the lowered steps of features call. Each of a character's features is known by its position among them."""

from collections.abc import Iterator

from rulewright.language.budget import budget
from rulewright.language.fields import Type, conform
from rulewright.language.problems import Fault, folded
from rulewright.language.values import Record, Value, Who

from .state import Cast, Character, CharacterRules, Instance

MOST_USES = 200


def held_by(rules: CharacterRules, character: Character) -> Iterator[tuple[int, Instance]]:
    for position, each in enumerate(character.conditions):
        if each.number > 0:
            return
        if each.name in rules.played_as:
            yield position, each


def label_of(rules: CharacterRules, instance: Instance) -> str:
    feature = rules.played_as[instance.name]
    return feature.label if instance.called == feature.name else instance.called.replace("_", " ")


def positions(cast: Cast, who: Who | None, kinds: tuple[str, ...]) -> tuple[int, ...]:
    """Of those of these kinds that a character has, in the order of the kinds."""
    held = () if who is None else cast.character(who).conditions
    budget().spend(len(held) // 4)
    found = [position for position, each in enumerate(held) if each.name in kinds]
    return tuple(sorted(found, key=lambda position: kinds.index(held[position].name)))


def actions_of(cast: Cast, who: Who, only: tuple[str, ...] | None) -> tuple[int, ...]:
    """As they are listed; or those that `only` names, by the character's name or the ruleset's, in its order."""
    rules = cast.rules
    actions = [pair for pair in held_by(rules, cast.character(who)) if rules.played_as[pair[1].name].action]
    budget().spend(len(actions) * len(only or "."))
    if only is None:
        return tuple(position for position, _ in actions)
    return tuple(
        position
        for name in map(folded, only)
        for position, each in actions
        if name in (folded(each.called), folded(rules.played_as[each.name].name))
    )


def kind_at(cast: Cast, who: Who, position: int) -> str:
    return cast.character(who).conditions[position].name


def label_at(cast: Cast, who: Who, position: int) -> str:
    return label_of(cast.rules, cast.character(who).conditions[position])


def own(cast: Cast, who: Who, position: int, kind: str) -> Record:
    """A feature's fields. The kind is there for those who read the steps without running them."""
    return cast.character(who).conditions[position].fields


def keep(cast: Cast, who: Who, position: int, kind: str, fields: Value) -> Cast:
    character = cast.character(who)
    held = list(character.conditions)
    try:
        fields = conform(fields, Type("record", fields=cast.rules.conditions[kind].fields))
    except Fault as fault:
        raise fault if fault.code == "limit" else fault.about(f"{who}'s {held[position].called}") from None
    held[position] = held[position]._replace(fields=fields)
    return cast.with_character(who.name, character._replace(conditions=tuple(held)))


def still_acting(count: int, name: str) -> int:
    if count > MOST_USES:
        hint = f"check that the steps of {name} do not give back what it costs"
        raise Fault(f"{name} never runs out: one act has taken more than {MOST_USES} actions", hint)
    return count
