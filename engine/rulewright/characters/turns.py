"""The jobs that move the clock: turns, rounds and days, and taking a character out of the order."""

from rulewright.language.budget import budget
from rulewright.language.fields import Type, conform
from rulewright.language.problems import Fault
from rulewright.language.values import Who

from .conditions import counted_on
from .effects import Job, Keeper, Key, ending_all, event, hold, job
from .notices import Notice
from .roster import forgetting, named_in
from .sheets import is_out
from .state import Cast, Character, Condition, Instance
from .time import rounds_a_day

Timers = list[tuple[str, tuple[Key, ...]]]
"""Conditions with a time limit, by bearer."""
REORDER = "the order"
"""Falls due as a trigger does, since it rolls the ruleset's own dice."""
_FIRST = ""
_IN_A_TURN = ("turn_start", "turn_end")


def start_turn(keeper: Keeper, announced: bool = False) -> list[Job]:
    """The next seat comes up."""
    seated = keeper.cast.clock.seated
    name = keeper.cast.seats[seated]
    out = is_out(keeper.cast, name)
    keeper.set_clock(seated=seated + 1, turn=None if out else name)
    if announced and not out:
        keeper.notices.append(Notice("turn", name, clock=keeper.cast.clock))
    return turn_passes(keeper, name) if out else turn_starts(keeper, name)


def turn_passes(keeper: Keeper, name: str) -> list[Job]:
    """Someone who is out takes no turn, but what is counted on them as a source runs down."""
    return _whole_turn(keeper, _timers(keeper, name, own=False) + _timers_after(keeper, name))


def turn_starts(keeper: Keeper, name: str) -> list[Job]:
    _begin(keeper, _timers(keeper, name))
    return [*event(keeper, name, "turn_start"), job(_count_down_all, name, "turn_start")]


def end_turn(keeper: Keeper) -> list[Job]:
    name = keeper.cast.clock.turn
    return [] if name is None else [*turn_ends(keeper, name), job(_vacate)]


def turn_ends(keeper: Keeper, name: str) -> list[Job]:
    events = [] if is_out(keeper.cast, name) else event(keeper, name, "turn_end")
    following = [job(places_pass, name)] if keeper.rules.counts_on_sources else []
    return [*events, job(_count_down_all, name, "turn_end"), *following]


def whole_turns(keeper: Keeper, count: int) -> list[Job]:
    """Those in which nothing can happen but a timer's running down are taken in one stride."""
    cast, rules, first = keeper.cast, keeper.rules, keeper.cast.clock.seated
    characters, one_turn = dict(cast.characters.entries), [job(start_turn), job(end_turn)]
    lent = rules.counts_on_sources and any(
        counted_on(cast, name, each) != name for name in characters for each in characters[name].conditions
    )
    if lent or not rules.triggers.keys().isdisjoint(_IN_A_TURN):
        return one_turn * count
    taken = 0
    for name in cast.seats[first : first + count]:
        held = characters[name].conditions
        if any(each.rounds == 1 or _listens(rules.conditions[each.name]) for each in held):
            break
        if any(each.rounds for each in held) and not is_out(cast, name):
            held = tuple(each._replace(rounds=each.rounds - 1, begun=False) if each.rounds else each for each in held)
            characters[name] = characters[name]._replace(conditions=held)
        budget().spend(1 + len(held))
        taken += 1
    keeper.cast = cast.with_characters(characters)
    keeper.set_clock(seated=first + taken)
    return [*one_turn, job(whole_turns, count - taken - 1)] if taken < count else []


def _listens(condition: Condition) -> bool:
    return any(event in condition.triggers or event in condition.ends_on for event in _IN_A_TURN)


def _vacate(keeper: Keeper) -> None:
    keeper.set_clock(turn=None)


def places_pass(keeper: Keeper, after: str = _FIRST) -> list[Job]:
    """The turns that sources who have gone would have had."""
    return _whole_turn(keeper, _timers_after(keeper, after))


def open_round(keeper: Keeper) -> list[Job]:
    keeper.set_clock(round=keeper.cast.clock.round + 1, in_round=True)
    arrive(keeper, keeper.cast.clock.round)
    return places_pass(keeper)


def arrive(keeper: Keeper, round_number: int) -> None:
    for name, character in keeper.cast.characters.entries.items():
        if character.arrives and character.arrives <= round_number:
            keeper.cast = keeper.cast.with_character(name, character._replace(arrives=None))
            keeper.notices.append(Notice("arrived", name))


def all_are_gone(cast: Cast) -> bool:
    return all(is_out(cast, name) and not each.arrives for name, each in cast.characters.entries.items())


def _reorder(keeper: Keeper) -> None:
    keeper.due = {"trigger": REORDER}


def close_round(keeper: Keeper) -> list[Job]:
    keeper.set_clock(in_round=False, seated=0, this_round=())
    day, clock = rounds_a_day(keeper.rules), keeper.cast.clock
    dawn = [job(_dawn)] if day and (clock.round - clock.day_began) % day == 0 else []
    return [*event(keeper, None, "round_end"), *dawn]


def _dawn(keeper: Keeper) -> list[Job]:
    keeper.notices.append(Notice("day", clock=keeper.cast.clock))
    return event(keeper, None, "day_start")


def restart_day(keeper: Keeper) -> None:
    keeper.set_clock(day_began=keeper.cast.clock.rounds_ended)


def seek_turn(keeper: Keeper) -> list[Job]:
    """Starts the turn of the next who can take one, unless someone has the turn."""
    cast, again = keeper.cast, job(seek_turn)
    names, clock = cast.seats, cast.clock
    if clock.turn is not None:
        return []
    if not clock.in_round:
        reorder = [job(_reorder)] if keeper.rules.reordering and clock.round else []
        return [] if all_are_gone(cast) else [*reorder, job(open_round), again]
    for seat in range(clock.seated, len(names)):
        if keeper.rules.counts_on_sources or not is_out(cast, names[seat]):
            if seat != clock.seated:
                keeper.set_clock(seated=seat)
            jobs = start_turn(keeper, announced=True)
            return jobs if keeper.cast.clock.turn is not None else [*jobs, again]
    return [job(close_round), again]


def _timers(keeper: Keeper, name: str, own: bool = True) -> Timers:
    """Those that run on a character's turns. Without `own`, only those that run on them as a source."""
    cast, conditions = keeper.cast, keeper.rules.conditions
    held = [(name, each) for each in keeper.held(name) if each.rounds] if own else []
    if not keeper.rules.counts_on_sources:
        return [(name, tuple(each[:2] for _, each in held))] if held else []
    budget().spend(len(cast.characters) // 10)
    lent = [
        (bearer, each)
        for bearer, character in cast.characters.entries.items()
        for each in character.conditions
        if each.source == name and each.rounds and conditions[each.name].counted_on == "source"
    ]
    return _by_bearer([*lent, *(pair for pair in held if pair not in lent and counted_on(cast, *pair) == name)])


def _timers_after(keeper: Keeper, place: str) -> Timers:
    """Those that run on the place of a source who has gone."""
    characters = keeper.cast.characters.entries.items() if keeper.rules.counts_on_sources else ()
    return _by_bearer(
        [(bearer, each) for bearer, one in characters for each in one.conditions if each.place == place and each.rounds]
    )


def _by_bearer(timers: list[tuple[str, Instance]]) -> Timers:
    keys: dict[str, tuple[Key, ...]] = {}
    for bearer, each in timers:
        keys[bearer] = (*keys.get(bearer, ()), (each.name, each.number))
    return list(keys.items())


def _begin(keeper: Keeper, timers: Timers) -> None:
    for bearer, keys in timers:
        character = keeper.cast.characters[bearer]
        held = tuple(each._replace(begun=True) if each[:2] in keys else each for each in character.conditions)
        keeper.cast = keeper.cast.with_character(bearer, character._replace(conditions=held))


def _whole_turn(keeper: Keeper, timers: Timers) -> list[Job]:
    _begin(keeper, timers)
    return [job(_count_down, *each, when) for when in ("turn_start", "turn_end") for each in timers]


def _count_down_all(keeper: Keeper, name: str, when: str) -> list[Job]:
    return [job(_count_down, *each, when) for each in _timers(keeper, name)]


def _count_down(keeper: Keeper, bearer: str, keys: tuple[Key, ...], when: str) -> list[Job]:
    left = []
    for each in keeper.held(bearer):
        if each.begun and each.rounds and each[:2] in keys and keeper.rules.conditions[each.name].expires == when:
            each = each._replace(rounds=each.rounds - 1, begun=False)
        if each.rounds != 0:
            left.append(each)
    return hold(keeper, bearer, left, expired=True)


def leave(keeper: Keeper, name: str) -> list[Job]:
    """What needs a character ends while they are still there, so that its triggers can name them."""
    clock = keeper.cast.clock
    cast = keeper.cast = keeper.cast.with_character(name, _without_own_needs(keeper.cast, name))
    jobs = ending_all(cast, lambda each: _needs(cast, each, name))
    counted = _timers(keeper, name, own=False)
    if clock.turn == name:
        jobs += [job(_count_down, *each, "turn_end") for each in counted if each[0] != name]
    # Their place is about to be counted as that of the one before them, whose turn in this round may be over.
    if clock.turn == name or (clock.in_round and clock.turn is None and cast.seats.index(name) == clock.seated):
        due = [*(counted if clock.turn is None else ()), *_timers_after(keeper, name)]
        jobs += _whole_turn(keeper, [each for each in due if each[0] != name])
    return [*jobs, job(_forget, name)]


def _without_own_needs(cast: Cast, name: str) -> Character:
    """Their own conditions leave with them, and fire nothing."""
    character: Character = cast.characters[name]
    return character._replace(conditions=tuple(each for each in character.conditions if not _needs(cast, each, name)))


def _needs(cast: Cast, instance: Instance, name: str) -> bool:
    """It is sustained by them, or has them in a field that cannot be none."""
    if instance.sustained_by and instance.source == name:
        return True
    if name not in named_in(instance.fields):
        return False
    try:
        conform(
            forgetting(instance.fields, Who(name)), Type("record", fields=cast.rules.conditions[instance.name].fields)
        )
    except Fault:
        return True
    return False


def _forget(keeper: Keeper, name: str) -> None:
    cast, who = keeper.cast, Who(name)
    seat = cast.seats.index(name)
    place = cast.seats[seat - 1] if seat else _FIRST

    def freed(bearer: str, each: Instance) -> Instance:
        moves = each.rounds is not None and (each.place == name or counted_on(cast, bearer, each) == name)
        return each._replace(
            fields=forgetting(each.fields, who),
            source=None if each.source == name else each.source,
            place=place if moves else each.place,
        )

    staying = cast.only(cast.characters.keys() - {name})
    keeper.cast = staying.with_characters(
        {
            bearer: character._replace(
                sheet=forgetting(character.sheet, who),
                conditions=tuple(freed(bearer, each) for each in character.conditions if not _needs(cast, each, name)),
            )
            for bearer, character in staying.characters.entries.items()
        }
    )
