"""Lets time pass, and skips as much of it as it can.

If a round did nothing but run timers down, so will each after it, until a condition ends that something depends
on, or the day does. The conditions that nothing depends on run out along the way, at no cost in rounds played.
"""

import ast
from collections.abc import Iterator
from functools import cached_property

from rulewright.language.budget import budget
from rulewright.language.captions import NOTICES
from rulewright.language.expressions.evaluation import Expression, call, constant, field, variable
from rulewright.language.primitives import CAST, Assign, Block, Loop
from rulewright.language.values import Record

from . import jobs
from .access import access_of
from .conditions import counted_on, with_includes
from .notices import Notice, about
from .parts import Access
from .playing import play
from .roster import named_in
from .sheets import is_out
from .state import TURN_EVENTS, Cast, Character, CharacterRules, Instance
from .time import rounds_a_day

Timer = tuple[str, Instance]


def waiting(rules: CharacterRules, rounds: int) -> Block:
    cast, left, skip = variable(CAST), variable("$left"), variable("$skip")
    last = ast.IfExp(ast.Compare(left, [ast.Eq()], [constant(1)]), constant(rounds), constant(None))
    one_round = (
        Assign("$before", Expression(cast)),
        play(rules, call(jobs.one_round, cast, variable("$in_turn"), last)),
        Assign("$left", Expression(ast.BinOp(left, ast.Sub(), constant(1)))),
    )
    shortcut = (
        Assign("$skip", Expression(call(skip_ahead, variable("$before"), cast, left)), NOTICES),
        Assign(CAST, Expression(field(skip, "cast"))),
        Assign("$left", Expression(ast.BinOp(left, ast.Sub(), field(skip, "rounds")))),
    )
    return (
        Assign("$left", Expression(constant(rounds))),
        Assign("$in_turn", Expression(call(jobs.is_in_turn, cast))),
        Loop(Expression(left), one_round, shortcut=shortcut),
    )


def skip_ahead(before: Cast, after: Cast, left: int) -> Record:
    """Given the two ends of a round in which nothing was rolled, asked or said: the `cast` some `rounds` later.

    The last round is always played, so that a condition which is renewed each round ends up renewed.
    """
    budget().spend(len(after.characters))
    rounds, timers = _Round(before, after).repeats(left - 1)
    if rounds <= 0:
        return Record({"cast": after, "rounds": 0, "notices": ()})
    characters, notices = dict(after.characters.entries), list[Notice]()
    for name, timer in timers:
        held, remaining = characters[name].conditions, (timer.rounds or 0) - rounds
        if remaining > 0:
            now = tuple(each._replace(rounds=remaining) if each is timer else each for each in held)
        else:
            now = with_includes(after.rules, [each for each in held if each is not timer], held)
            notices += [about("ended", name, each, expired=True) for each in _gone(held, now)]
        characters[name] = characters[name]._replace(conditions=now)
    cast = after.with_characters(characters).with_clock(after.clock._replace(round=after.clock.round + rounds))
    return Record({"cast": cast, "rounds": rounds, "notices": tuple(notices)})


def _gone(before: tuple[Instance, ...], after: tuple[Instance, ...]) -> list[Instance]:
    staying = {each[:2] for each in after}
    return [each for each in before if each[:2] not in staying]


class _Round:
    """One that has just been played."""

    def __init__(self, before: Cast, after: Cast) -> None:
        self.before = before
        self.after = after
        self.rules = after.rules
        self._expired: dict[str, Character] = {}

    def repeats(self, most: int) -> tuple[int, list[Timer]]:
        """For how many more rounds the same would happen, and the timers that are running, soonest to end first."""
        after, timers = self.after, list[Timer]()
        if most <= 0 or self.before.clock._replace(round=after.clock.round) != after.clock:
            return 0, []
        if day := rounds_a_day(self.rules):
            into_day = (after.clock.rounds_ended - after.clock.day_began) % day
            most = min(most, day - into_day - 1 if into_day else 0)
        for name, new in after.characters.entries.items():
            most = min(most, new.arrives - after.clock.round - 1) if new.arrives else most
            if (running := self._running(name, self.before.characters[name], new)) is None:
                return 0, []
            timers += running
        timers.sort(key=self._ending)
        for name, timer in timers:
            if (timer.rounds or 0) - 2 >= most:
                break
            if not self._ends_unnoticed(name, timer):
                return (timer.rounds or 0) - 2, timers
        return most, timers

    def _running(self, name: str, old: Character, new: Character) -> list[Timer] | None:
        """None if more has happened to the character than that."""
        if old is new:
            return []
        was, gone = {each[:2]: each for each in old.conditions}, _gone(old.conditions, new.conditions)
        if (old.sheet, old.arrives) != (new.sheet, new.arrives) or not all(
            (each.rounds == 1 or each.included) for each in gone
        ):
            return None
        if gone and (
            any(self._matters(each.name) for each in gone) or is_out(self.before, name) != is_out(self.after, name)
        ):
            return None
        running = [(name, now) for now in new.conditions if was.get(now[:2]) != now]
        only_ran_down = all(
            now.rounds and was.get(now[:2]) == now._replace(rounds=now.rounds + 1) for _, now in running
        )
        return running if only_ran_down else None

    def _ending(self, timer: Timer) -> tuple[int, int, bool]:
        """When it runs out: in which round from now, and how far into it."""
        name, instance = timer
        counter = counted_on(self.after, name, instance) or instance.place or ""
        seat = (self._seats.get(counter, -1) - self.after.clock.seated) % len(self._seats)
        at_end = self.rules.conditions[instance.name].expires == "turn_end"
        return instance.rounds or 0, -1 if instance.begun else seat, at_end

    @cached_property
    def _seats(self) -> dict[str, int]:
        return {name: seat for seat, name in enumerate(self.after.characters)}

    def _ends_unnoticed(self, name: str, timer: Instance) -> bool:
        names = (timer.name, *self.rules.conditions[timer.name].includes)
        if any(map(self._matters, names)):
            return False
        if not self._decide_who_is_out.intersection(names):
            return True
        old = self._expired.get(name) or self.after.characters[name]
        held = with_includes(self.rules, [each for each in old.conditions if each is not timer], old.conditions)
        self._expired[name] = old._replace(conditions=held)
        return is_out(self.after.with_character(name, self._expired[name]), name) == is_out(self.after, name)

    def _matters(self, condition: str) -> bool:
        triggers = self.rules.conditions[condition].triggers
        return any(event in triggers for event in ("ended", *TURN_EVENTS)) or condition in self._watched

    @cached_property
    def _decide_who_is_out(self) -> frozenset[str]:
        return access_of(self.rules, self.rules.out_when).reads.conditions if self.rules.out_when else frozenset()

    @cached_property
    def _watched(self) -> set[str]:
        """The conditions that the triggers of each round look at, and those that sustain others."""
        held = list(self._everyones_conditions())
        listeners = [self.rules.triggers, *(self.rules.conditions[name].triggers for name in {e.name for e in held})]
        access = Access()
        for trigger in (each[event] for each in listeners for event in TURN_EVENTS if event in each):
            access |= access_of(self.rules, trigger)
        watched = {*access.reads.conditions, *access.writes.conditions, *(e.sustained_by or "" for e in held)}
        # Where characters name each other, one's condition may decide whether another is out.
        characters = self.after.characters.entries.values()
        if any(e.source or any(named_in(e.fields)) for e in held) or any(any(named_in(e.sheet)) for e in characters):
            watched |= self._decide_who_is_out
        return watched

    def _everyones_conditions(self) -> Iterator[Instance]:
        for character in self.before.characters.entries.values():
            yield from character.conditions
