"""The jobs that put conditions on and off characters, and raise events."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from rulewright.language.budget import budget
from rulewright.language.values import Record, Value, Who

from . import conditions
from .conditions import Application
from .notices import Notice, about
from .sheets import has, is_out, source_of
from .state import NO_FIELDS, WENT_OUT, Cast, CharacterRules, Instance

Key = tuple[str, int]
"""Tells one of a character's conditions from the others: its name and its number."""


@dataclass(frozen=True, slots=True)
class Job:
    """A function that takes a Keeper and these details, and returns the jobs that must follow it at once."""

    do: Callable[..., Any]
    details: tuple[Any, ...] = ()


def job(do: Callable[..., Any], *details: Any) -> Job:
    return Job(do, details)


class Keeper:
    """The characters while jobs are being done, until a trigger falls due."""

    def __init__(self, cast: Cast) -> None:
        self.cast = cast
        self.rules = cast.rules
        self.notices: list[Notice] = []
        self.due: dict[str, Value] | None = None

    def held(self, name: str) -> tuple[Instance, ...]:
        held: tuple[Instance, ...] = self.cast.characters.entries[name].conditions
        budget().spend(2 * len(held))
        return held

    def set_clock(self, **changes: Any) -> None:
        self.cast = self.cast.with_clock(self.cast.clock._replace(**changes))


def hold(keeper: Keeper, name: str, wanted: Sequence[Instance], expired: bool = False) -> list[Job]:
    """Every change to the conditions that a character has goes through here."""
    earlier, before = keeper.cast, keeper.held(name)
    if tuple(wanted) == before:
        return []
    after = conditions.with_includes(keeper.rules, wanted, before)
    keeper.cast = earlier.with_character(name, earlier.characters[name]._replace(conditions=after))
    old, new = ({(each.name, each.number): each for each in side} for side in (before, after))
    ended = [each for key, each in old.items() if key not in new]
    applied = [each for key, each in new.items() if key not in old]
    keeper.notices += [about("ended", name, each, expired) for each in ended]
    keeper.notices += [about("applied", name, each) for each in applied]
    went_out = keeper.rules.watches_out and is_out(keeper.cast, name) and not is_out(earlier, name)
    return [
        *(job(trigger, name, "ended", each, Record({"expired": expired})) for each in ended),
        *(job(trigger, name, "applied", each) for each in applied),
        *([job(release, name)] if ended and keeper.rules.sustained else []),
        *(going_out(keeper.rules, name) if went_out else []),
    ]


def apply(keeper: Keeper, name: str, applied: Application) -> list[Job]:
    if applied.rounds == 0:
        return []
    if applied.sustained_by and not _sustains(keeper.cast, applied.source, applied.sustained_by):
        lacking = (applied.sustained_by,)
        keeper.notices.append(Notice("lapsed", name, applied.name, source=applied.source, others=lacking))
        return []
    before = keeper.held(name)
    wanted = conditions.with_applied(keeper.rules, before, applied)
    if len(wanted) == len(before):
        keeper.notices.append(about("renewed", name, next(e for e in wanted if conditions.is_renewed_by(e, applied))))
    return hold(keeper, name, wanted)


def remove(keeper: Keeper, name: str, condition: str, source: str | None) -> list[Job]:
    held = keeper.held(name)
    if keepers := conditions.includers(keeper.rules, held, condition):
        keeper.notices.append(Notice("kept", name, condition, others=tuple(each.name for each in keepers)))
    return hold(keeper, name, [each for each in held if each.name != condition or source not in (None, each.source)])


def end(keeper: Keeper, name: str, ending: tuple[Key, ...]) -> list[Job]:
    return hold(keeper, name, [each for each in keeper.held(name) if each.included or each[:2] not in ending])


def note(keeper: Keeper, notice: Notice) -> None:
    keeper.notices.append(notice)


def trigger(keeper: Keeper, name: str, event: str, instance: Instance | None, given: Record = NO_FIELDS) -> None:
    condition = keeper.rules.conditions[instance.name] if instance else None
    routine = (condition or keeper.rules).triggers.get(event)
    if routine is None or (is_out(keeper.cast, name) and not (event == WENT_OUT and keeper.rules.raises_went_out)):
        return
    if instance and event != "ended":
        key = instance.name, instance.number
        if (instance := next((each for each in keeper.held(name) if each[:2] == key), None)) is None:
            return
    source = {"source": source_of(keeper.cast, instance)} if instance and condition and condition.offers_source else {}
    keeper.due = {
        "trigger": routine.key,
        "self": Who(name),
        "fields": Record({**source, **given.entries, **(instance.fields.entries if instance else {})}),
        "instance": instance and instance[:2],
    }


def event(keeper: Keeper, name: str | None, which: str, given: Record = NO_FIELDS) -> list[Job]:
    if name is None:
        return [job(event, each, which, given) for each in keeper.cast.characters]
    held, rules = keeper.held(name), keeper.rules
    listening: list[Instance | None] = [each for each in held if which in rules.conditions[each.name].triggers]
    listening += [None] if which in rules.triggers else []
    jobs = [job(trigger, name, which, each, given) for each in listening]
    ending = tuple(each[:2] for each in held if which in rules.conditions[each.name].ends_on)
    return [*jobs, job(end, name, ending)] if ending else jobs


def going_out(rules: CharacterRules, name: str) -> list[Job]:
    return [job(event, name, WENT_OUT)] * rules.raises_went_out + [job(release, name)]


def release(keeper: Keeper, source: str) -> list[Job]:
    """Ends what a source can no longer sustain."""
    cast = keeper.cast

    def has_lapsed(each: Instance) -> bool:
        return (
            each.source == source and each.sustained_by is not None and not _sustains(cast, source, each.sustained_by)
        )

    return ending_all(cast, has_lapsed)


def ending_all(cast: Cast, ends: Callable[[Instance], bool]) -> list[Job]:
    budget().spend(len(cast.characters) // 10)
    return [
        job(end, name, ending)
        for name, character in cast.characters.entries.items()
        if character.conditions and (ending := tuple(each[:2] for each in character.conditions if ends(each)))
    ]


def _sustains(cast: Cast, source: str | None, condition: str) -> bool:
    """A run may be given a character without the source of their conditions, which then simply go on."""
    if source is None or source not in cast.characters.entries:
        return True
    return has(cast, Who(source), condition) and not is_out(cast, source)
