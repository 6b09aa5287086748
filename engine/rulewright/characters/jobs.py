"""Turns, events and conditions as a list of small jobs.

`proceed` does jobs until one needs the ruleset's own steps. So a trigger is an ordinary routine, and playing,
pausing and odds need nothing special for it. The other functions here make the list for a verb or an action.
"""

from collections.abc import Callable, Mapping

from rulewright.language.budget import budget
from rulewright.language.fields import Field, conform
from rulewright.language.problems import Fault
from rulewright.language.values import Record, Value, Who, exact_key

from . import effects, turns
from .conditions import Application
from .effects import Job, Keeper, job
from .notices import Notice
from .sheets import is_out
from .state import NO_FIELDS, Cast, Condition

Jobs = tuple[Job, ...]
_END, _SEEK = job(turns.end_turn), job(turns.seek_turn)
_OPEN, _CLOSE = job(turns.open_round), job(turns.close_round)


def proceed(cast: Cast, jobs: Jobs) -> Record:
    """The cast and the jobs that are left when a trigger falls due, or when there is no more to do."""
    keeper, pending = Keeper(cast), list(reversed(jobs))
    while pending and keeper.due is None:
        budget().spend(6)
        first = pending.pop()
        pending += reversed(first.do(keeper, *first.details) or ())
    budget().spend(len(pending) // 20)
    due = keeper.due or {"trigger": None}
    return Record({**due, "cast": keeper.cast, "jobs": tuple(reversed(pending)), "notices": tuple(keeper.notices)})


def keep_fields(cast: Cast, due: Record, after: Record) -> Cast:
    """What a trigger set of its condition's own fields stays on the condition."""
    changed = {name: value for name, value in after.items() if exact_key(value) != exact_key(due["fields"][name])}
    if not changed:
        return cast
    character = cast.character(due["self"])
    held = (
        each._replace(fields=Record({**each.fields, **changed})) if each[:2] == due["instance"] else each
        for each in character.conditions
    )
    return cast.with_character(due["self"].name, character._replace(conditions=tuple(held)))


def _for_each(cast: Cast, who: Value, do: Callable[..., list[Job]], *details: Value) -> Jobs:
    """For one character or a list. None is no one, and someone who has left is only remarked on."""
    jobs = []
    for each in who if type(who) is tuple else (who,):
        if type(each) is Who and each.name not in cast.characters.entries:
            jobs.append(job(effects.note, Notice("absent", each.name)))
        elif each is not None:
            cast.character(each)
            jobs.append(job(do, each.name, *details))
    return tuple(jobs)


def _source(cast: Cast, by: Value) -> str | None:
    if by is None:
        return None
    cast.character(by)
    return str(by)


def _fitted(owner: str, declared: Mapping[str, Field], given: Record) -> dict[str, Value]:
    fields = {}
    for name, field in declared.items():
        try:
            if name in given:
                fields[name] = conform(given[name], field.type)
            elif field.required:
                raise Fault("needs a value", "give it under with")
        except Fault as fault:
            raise fault.about(f"{owner}'s {name}") from None
    return fields


def _applicable(cast: Cast, name: Value) -> Condition:
    if (known := cast.rules.condition(name)).is_feature:
        raise Fault(f"{name} is a feature, which no step can give or take away", "list it under a character's features")
    return known


def applying(
    cast: Cast,
    condition: Value,
    who: Value,
    rounds: int | None,
    given: Record,
    by: Value = None,
    sustained_by: Value = None,
) -> Jobs:
    known, source = _applicable(cast, condition), _source(cast, by)
    sustaining = None if sustained_by is None or source is None else cast.rules.condition(sustained_by).name
    fields = Record(_fitted(known.name, known.fields, given))
    return _for_each(cast, who, effects.apply, Application(known.name, rounds, fields, source, sustaining))


def removing(cast: Cast, condition: Value, who: Value, by: Value = None) -> Jobs:
    return _for_each(cast, who, effects.remove, _applicable(cast, condition).name, _source(cast, by))


def _event_fields(cast: Cast, event: str, given: Record) -> Record:
    declared = cast.rules.events[event].fields
    return Record({**{name: each.default for name, each in declared.items()}, **_fitted(event, declared, given)})


def emitting(cast: Cast, event: str, who: Value, given: Record = NO_FIELDS) -> Jobs:
    return _for_each(cast, who, effects.event, event, _event_fields(cast, event, given))


def emitting_to_all(cast: Cast, event: str, given: Record = NO_FIELDS) -> Jobs:
    restart = [job(turns.restart_day)] if event == "day_start" else []
    return *restart, job(effects.event, None, event, _event_fields(cast, event, given))


def unless_out(cast: Cast, who: Who) -> Who | None:
    cast.character(who)
    return None if is_out(cast, who.name) else who


def after_change(cast: Cast, *changed: Who | None) -> Jobs:
    """What follows for whoever a change to their sheet has put out. Each is as `unless_out` gave it beforehand."""
    fallen = (who.name for who in dict.fromkeys(changed) if who and is_out(cast, who.name))
    return tuple(each for name in fallen for each in effects.going_out(cast.rules, name))


def leaving(name: str) -> Jobs:
    return (job(turns.leave, name),)


def turn_starts(name: str) -> Jobs:
    """This and the next four leave the clock alone, for a caller that keeps the round itself."""
    return (job(turns.turn_starts, name),)


def turn_ends(name: str) -> Jobs:
    return (job(turns.turn_ends, name),)


def turn_passes(name: str) -> Jobs:
    """In place of those two, for someone who is out when their seat comes up."""
    return (job(turns.turn_passes, name),)


def round_starts() -> Jobs:
    return (job(turns.places_pass),)


def arrivals(round_number: int) -> Jobs:
    return (job(turns.arrive, round_number),)


def round_ends(name: str) -> Jobs:
    return (job(effects.event, name, "round_end"),)


def names_in(jobs: Jobs) -> set[str] | None:
    """Whom the jobs are about, or None if that may be anyone."""
    names = [next(iter(each.details), None) for each in jobs if each.do is not effects.note]
    return {str(name) for name in names} if all(type(name) is str for name in names) else None


def starting_turn() -> Jobs:
    return (_SEEK,)


def next_turn(cast: Cast) -> Jobs:
    if turns.all_are_gone(cast):
        raise Fault("no one can take a turn", "everyone is out" if cast.characters else "add a character first")
    return _END, _SEEK


def is_in_turn(cast: Cast) -> bool:
    return cast.clock.turn is not None


def one_round(cast: Cast, in_turn: bool, waited: int | None = None) -> Jobs:
    """From here to the same point of the next round, so that everyone starts one turn and ends one.

    `in_turn` says that the point is within a turn. The last round of a wait is given its length, to tell of it.
    """
    clock, everyone = cast.clock, len(cast.characters)
    told = () if waited is None else (job(_tell_of_wait, waited),)
    if not clock.in_round:
        return _OPEN, job(turns.whole_turns, everyone), _CLOSE, *told
    to_next_round = _END, job(turns.whole_turns, everyone - clock.seated), _CLOSE, _OPEN
    if not in_turn:
        return *to_next_round, job(turns.whole_turns, clock.seated), *told
    seat = clock.seated - 1 if clock.turn is None else list(cast.characters).index(clock.turn)
    return *to_next_round, job(turns.whole_turns, seat), *told, job(turns.start_turn, bool(told))


def _tell_of_wait(keeper: Keeper, rounds: int) -> None:
    keeper.notices.append(Notice("waited", rounds=rounds, clock=keeper.cast.clock))
