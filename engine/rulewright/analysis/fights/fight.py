"""A fight that is ready to be played or solved: who is in it, where it starts, and the parts of a round."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from rulewright.analysis.odds.questions import procedure_question
from rulewright.characters import jobs, roster
from rulewright.characters.playing import play
from rulewright.characters.state import Cast, Clock
from rulewright.characters.time import rounds_a_day
from rulewright.compiler.program import Program
from rulewright.language.budget import Budget
from rulewright.language.expressions.evaluation import Expression, Tree, call, constant, variable
from rulewright.language.fields import CHARACTER, Field
from rulewright.language.primitives import CAST, Invoke, Primitive, Routine
from rulewright.language.problems import Error, Fault
from rulewright.language.values import Value, Who
from rulewright.play.runs import Task
from rulewright.play.tactics import fight_rule, initiative, tactics, with_character

from .ledger import resources_of
from .questions import FightAnswers

DEFAULT_ROUNDS = 100
MOST_ROUNDS = 10_000
WHO, ROUND = "who", "round"


class Part(NamedTuple):
    """A routine, run for each of these characters. For a turn it is the first, and `Fight.then` gives the rest."""

    routine: Routine
    names: tuple[str, ...]
    round: int = 0
    """For the start of a round, its number on the encounter's clock."""


class Ending(NamedTuple):
    standing: tuple[str, ...]
    """The sides that are left: one for a win, none for a draw, and more if it is undecided."""
    fallen: frozenset[str]
    watched: tuple[Value, ...]
    """The exact key of each value that `of` asked for."""
    gone: frozenset[str]
    """Those who are out once the ruleset's `after` has been run."""


class Opening(NamedTuple):
    """An action that each fight starts with. Once its dice and answers are used up, it goes on as a fight does."""

    task: Task
    dice: Sequence[int] = ()
    answers: Mapping[str, Sequence[Value]] = {}


class Start(NamedTuple):
    """What an encounter knows of where it stands, beyond its clock."""

    order_is_set: bool = False
    has_acted: bool = False
    """Whoever has the turn, after any opening, has already done something in it."""
    sides: tuple[str, ...] = ()
    """Sides that count even if a sweep of copies has left no one on them."""
    opening: Opening | None = None


class Fight:
    def __init__(self, program: Program, cast: Cast, start: Start, rounds: object, answers: Any, of: Any) -> None:
        if type(rounds) is not int or not 1 <= rounds <= MOST_ROUNDS:
            raise Error(f"the limit of rounds must be a whole number from 1 to {MOST_ROUNDS:,}")
        if of is not None and not isinstance(of, str | list | tuple):
            raise Error("of must be a list of fields or conditions, such as Ada.health")
        self.program, self.rounds, self.start = program, rounds, start
        self._stand_at(cast)
        self.side_of = {name: each.side or name for name, each in cast.characters.items()}
        self.sides: dict[str, list[str]] = {side: [] for side in start.sides}
        for name, side in self.side_of.items():
            self.sides.setdefault(side, []).append(name)
        with Budget(program.limits):
            try:
                self.rule = rule = fight_rule(program)
                self._check_sides()
                self.already_out = {name for name in self.side_of if has_fallen(cast, name)}
                self.answers = FightAnswers(answers, program, self.cast, self.sides)
                self.is_over = len(self.standing(cast)) < 2
            except Fault as fault:
                raise fault.as_error() from None
        asked = procedure_question(program, None, None, None, of, None, self.cast) if of else None
        self.watched = list(asked.headings) if asked else []
        self.watching = asked.task.routine if asked else Routine("of", {}, {})
        """Works out what `of` asks for, from the characters at the end."""
        rules, who = cast.rules, variable(WHO)
        self.initiative = initiative(program, WHO) if rule.initiative else None
        self.turn_start = _for_one("turn start", play(rules, _jobs(jobs.turn_starts)))
        self.action = _for_one("turn", tactics(program, who))
        self.turn_end = _for_one("turn end", play(rules, _jobs(jobs.turn_ends)))
        self.round_end = _for_one("round end", play(rules, _jobs(jobs.round_ends)))
        self.turn_passes = _for_one("turn passing", play(rules, _jobs(jobs.turn_passes)))
        self.round_start = _for_one("round start", play(rules, call(_round_starts, variable(ROUND))))
        self.dawn = _for_one("dawn", play(rules, call(jobs.emitting_to_all, variable(CAST), constant("day_start"))))
        self.after = rule.after and _for_one("after", with_character(rule.after, rule.after_actor, who))
        self.then = {self.turn_start: self.action, self.action: self.turn_end}
        """What follows what within a turn. The fight may be over after any of them."""
        self.if_out = {self.turn_start: self.turn_passes, self.action: self.turn_end}
        """What is run instead, for a character who is out."""
        self.day = rounds_a_day(rules)
        self.first_turn = None if start.has_acted else cast.clock.turn
        self.opening = start.opening and _as_scene(start.opening.task)
        self.resources = {
            each.name: each.events for one in cast.characters.values() for each in resources_of(rules, one)
        }
        """The events that refill each field that does, of a sheet or of a feature."""

    def _stand_at(self, cast: Cast) -> None:
        self.clock, self.seats, self.cast = cast.clock, cast.seats, replace(cast, clock=Clock())
        self._last_arrival = max((each.arrives or 0 for each in cast.characters.values()), default=0)
        # A condition may be timed on the place of someone who has left.
        self._has_places = any(one.place is not None for each in cast.characters.values() for one in each.conditions)

    def resumed(self, cast: Cast) -> "Fight":
        """The same fight, from where an opening or the fight before has left its characters and their clock."""
        fight = copy(self)
        fight._stand_at(cast)
        return fight

    def _check_sides(self) -> None:
        for name, each in self.cast.characters.items():
            if each.side is None and len(self.sides[name]) > 1:
                raise Fault(f"{name} is on no side, but a side has that name too", f"put {name} on a side")
        if len(self.sides) < 2 or not self.side_of:
            found = f"everyone is on the side {next(iter(self.sides))}" if self.side_of else "there is no one in it"
            found = f"{next(iter(self.side_of))} is alone" if len(self.side_of) == 1 else found
            raise Fault(f"a fight needs at least two sides, but {found}", "add foes, and give them a side of their own")

    def standing(self, cast: Cast) -> tuple[str, ...]:
        sides = self.sides.items()
        return tuple(side for side, names in sides if not all(has_fallen(cast, name) for name in names))

    def rolls_order(self, number: int) -> bool:
        """Whether it does so before this round; or, for round 0, before the fight."""
        if number == 0:
            return self.initiative is not None and not (self.start.order_is_set or self.clock.round)
        return self.rule.reorders and self.clock.rounds_ended + number > 1 and (number > 1 or not self.clock.in_round)

    def parts(self, number: int, order: Sequence[str]) -> Iterator[Part]:
        """Those of a round, counting from 1. The first takes up an encounter's round where it stands."""
        waiting = order
        if number == 1 and self.clock.in_round:
            waiting = self.seats[self.clock.seated :]
            if self.clock.turn is not None:
                yield Part(self.turn_end if self.start.has_acted else self.action, (self.clock.turn,))
        elif self._has_places or self._last_arrival:
            yield Part(self.round_start, (order[0],), min(self.clock.rounds_ended + number, self._last_arrival))
        for name in waiting:
            yield Part(self.turn_start, (name,))
        yield Part(self.round_end, tuple(order))
        if self.has_dawn(number):
            yield Part(self.dawn, (order[0],))

    def has_dawn(self, number: int) -> bool:
        return bool(self.day and (self.clock.rounds_ended + number - self.clock.day_began) % self.day == 0)

    def is_usual(self, number: int) -> bool:
        """Whether this round and all those after it have the same parts."""
        return number > 1 and not self.day and self.clock.rounds_ended + number >= self._last_arrival

    def task(self, routine: Routine, cast: Cast, name: str, number: int = 0) -> Task:
        return Task(self.program, routine, {WHO: Who(name), ROUND: number}, cast.options, cast)


class Day(NamedTuple):
    """Fights in a row. It ends at the first that no side of those who are `carried` wins."""

    carried: tuple[str, ...]
    fights: Sequence[Fight]
    """Each is set up with those who are carried, and its own foes."""
    before: Sequence[Routine | None]
    """What happens to those who are carried, ahead of each fight."""


def has_fallen(cast: Cast, name: str) -> bool:
    return roster.is_defeated(cast, name) and not cast.characters[name].arrives


def highest_first(initiatives: dict[str, Any]) -> list[str]:
    """Equals stay as they were listed."""
    return sorted(initiatives, key=initiatives.__getitem__, reverse=True)


def _for_one(name: str, step: Primitive) -> Routine:
    routine = Routine(name, {WHO: Field(CHARACTER)}, {})
    routine.body, routine.uses_cast = (step,), True
    return routine


def _as_scene(task: Task) -> Routine:
    routine, inputs = (
        Routine("opening", {}, {}),
        {name: Expression(constant(each)) for name, each in task.inputs.items()},
    )
    routine.body, routine.uses_cast = (Invoke(task.routine, inputs),), True
    return routine


def _jobs(maker: Callable[[str], jobs.Jobs]) -> Tree:
    return call(_jobs_for, variable(WHO), constant(maker))


def _jobs_for(who: Who, maker: Callable[[str], jobs.Jobs]) -> jobs.Jobs:
    return maker(who.name)


def _round_starts(number: int) -> jobs.Jobs:
    return *jobs.arrivals(number), *jobs.round_starts()
