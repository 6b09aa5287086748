"""A fight that is ready to be played or solved: who is in it, where it starts, and the parts of a round."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from rulewright.analysis.odds.questions import procedure_question
from rulewright.characters import jobs, roster
from rulewright.characters.playing import play
from rulewright.characters.state import Cast, Character, Clock
from rulewright.characters.time import rounds_a_day
from rulewright.language.budget import Budget
from rulewright.language.expressions.evaluation import Tree, call, constant, variable
from rulewright.language.fields import CHARACTER, Field
from rulewright.language.primitives import CAST, Primitive, Routine
from rulewright.language.problems import Error, Fault
from rulewright.language.program import Program
from rulewright.language.values import Record, Value, Who
from rulewright.play.runs import Task
from rulewright.play.tactics import fight_rule, initiative, tactics

from .answers import FightAnswers

DEFAULT_ROUNDS = 100
MOST_ROUNDS = 10_000
WHO = "who"


class Part(NamedTuple):
    """A routine, run for each of these characters. For a turn it is the first, and `Fight.then` gives the rest."""

    routine: Routine
    names: tuple[str, ...]


class Ending(NamedTuple):
    standing: tuple[str, ...]
    """The sides that are left: one for a win, none for a draw, and more if it is undecided."""
    fallen: frozenset[str]
    watched: tuple[Value, ...]
    """The exact key of each value that `of` asked for."""


class Start(NamedTuple):
    """What an encounter knows of where it stands, beyond its clock."""

    order_is_set: bool = False
    has_acted: bool = False
    """Whoever has the turn has already done something in it."""
    sides: tuple[str, ...] = ()
    """Sides that count even if a sweep of copies has left no one on them."""


class Fight:
    def __init__(self, program: Program, cast: Cast, start: Start, rounds: object, answers: Any, of: Any) -> None:
        if type(rounds) is not int or not 1 <= rounds <= MOST_ROUNDS:
            raise Error(f"the limit of rounds must be a whole number from 1 to {MOST_ROUNDS:,}")
        if of is not None and not isinstance(of, str | list | tuple):
            raise Error("of must be a list of fields or conditions, such as Ada.health")
        self.program, self.rounds, self.start = program, rounds, start
        self.clock, self.seats = cast.clock, cast.seats
        self.cast = replace(cast, clock=Clock())
        self.side_of = {name: each.side or name for name, each in cast.characters.items()}
        self.sides: dict[str, list[str]] = {side: [] for side in start.sides}
        for name, side in self.side_of.items():
            self.sides.setdefault(side, []).append(name)
        with Budget(program.limits):
            try:
                rule = fight_rule(program)
                self._check_sides()
                self.already_out = {name for name in self.side_of if roster.is_defeated(cast, name)}
                self.answers = FightAnswers(answers, program.questions, self.cast, self.sides)
                self.is_over = len(self.standing(cast)) < 2
                rolls_order = rule.order and not (start.order_is_set or cast.clock.round or self.is_over)
                self.initiative = initiative(program, WHO) if rolls_order else None
            except Fault as fault:
                raise fault.as_error() from None
        asked = procedure_question(program, None, None, None, of, None, self.cast) if of else None
        self.watched = list(asked.headings) if asked else []
        self.watching = asked.task.routine if asked else Routine("of", {}, {})
        """Works out what `of` asks for, from the characters at the end."""
        rules, who = cast.rules, variable(WHO)
        self.turn_start = _for_one("turn start", play(rules, _jobs(jobs.turn_starts)))
        self.action = _for_one("turn", tactics(program, who))
        self.turn_end = _for_one("turn end", play(rules, _jobs(jobs.turn_ends)))
        self.round_end = _for_one("round end", play(rules, _jobs(jobs.round_ends)))
        self.turn_passes = _for_one("turn passing", play(rules, _jobs(jobs.turn_passes)))
        self.round_start = _for_one("round start", play(rules, constant(jobs.round_starts())))
        self.dawn = _for_one("dawn", play(rules, call(jobs.emitting_to_all, variable(CAST), constant("day_start"))))
        self.then = {self.turn_start: self.action, self.action: self.turn_end}
        """What follows what within a turn. The fight may be over after any of them."""
        self.if_out = {self.turn_start: self.turn_passes, self.action: self.turn_end}
        """What is run instead, for a character who is out."""
        self.bookkeeping = {
            self.turn_start: jobs.turn_starts,
            self.turn_end: jobs.turn_ends,
            self.turn_passes: jobs.turn_passes,
            self.round_end: jobs.round_ends,
        }
        """The jobs that these routines do for a character."""
        self.day = rounds_a_day(rules)
        self.first_turn = None if start.has_acted else cast.clock.turn
        self.has_absent_source = any(
            one.place is not None for each in cast.characters.values() for one in each.conditions
        )
        """A condition is timed on the place of someone who has left the encounter."""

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
        return tuple(side for side, names in sides if not all(roster.is_defeated(cast, name) for name in names))

    def parts(self, number: int, order: Sequence[str]) -> Iterator[Part]:
        """Those of a round, counting from 1. The first takes up an encounter's round where it stands."""
        waiting = order
        if number == 1 and self.clock.in_round:
            waiting = self.seats[self.clock.seated :]
            if self.clock.turn is not None:
                yield Part(self.turn_end if self.start.has_acted else self.action, (self.clock.turn,))
        elif self.has_absent_source:
            yield Part(self.round_start, (order[0],))
        for name in waiting:
            yield Part(self.turn_start, (name,))
        yield Part(self.round_end, tuple(order))
        if self.has_dawn(number):
            yield Part(self.dawn, (order[0],))

    def has_dawn(self, number: int) -> bool:
        return bool(self.day and (self.clock.rounds_ended + number - self.clock.day_began) % self.day == 0)

    def is_usual(self, number: int) -> bool:
        """Whether a round is one whole turn for everyone, and nothing more."""
        return not (number == 1 and self.clock.in_round) and not self.has_dawn(number) and not self.has_absent_source

    def task(self, routine: Routine, cast: Cast, name: str) -> Task:
        return Task(self.program, routine, {WHO: Who(name)}, cast.options, cast)

    def cast_of(self, characters: dict[str, Character]) -> Cast:
        return Cast(self.cast.rules, self.cast.options, Record(characters), self.cast.clock)


def highest_first(initiatives: dict[str, Any]) -> list[str]:
    """Equals stay as they were listed."""
    return sorted(initiatives, key=initiatives.__getitem__, reverse=True)


def _for_one(name: str, step: Primitive) -> Routine:
    routine = Routine(name, {WHO: Field(CHARACTER)}, {})
    routine.body, routine.uses_cast = (step,), True
    return routine


def _jobs(maker: Callable[[str], jobs.Jobs]) -> Tree:
    return call(jobs_for, variable(CAST), variable(WHO), constant(maker))


def jobs_for(cast: Cast, who: Who, maker: Callable[[str], jobs.Jobs]) -> jobs.Jobs:
    """It takes the cast, as the other makers of jobs do, so that the fast player treats it as one of them."""
    return maker(who.name)
