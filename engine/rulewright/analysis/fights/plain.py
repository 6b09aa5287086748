"""Plays one fight with the interpreter. This defines a fight: the JavaScript and the solver are held to it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from rulewright.characters import jobs, roster
from rulewright.characters.playing import play
from rulewright.characters.sheets import is_out
from rulewright.characters.state import Cast, Character
from rulewright.language.budget import Budget
from rulewright.language.dice.supply import Supply
from rulewright.language.expressions.evaluation import Tree, call, constant, variable
from rulewright.language.primitives import CAST, Routine
from rulewright.language.problems import Error, Fault, Refused
from rulewright.language.values import Value, exact_key
from rulewright.play.interpreter import Machine
from rulewright.play.pauses import Paused
from rulewright.play.runs import Task

from .dice import FightDice, Stream
from .fight import Day, Ending, Fight, has_fallen
from .ledger import Ledger


class Played(NamedTuple):
    """One run within a fight, with what it takes to run it again."""

    round: int
    name: str
    task: Task
    dice: list[int]
    after: Cast


class PlainPlayer:
    def __init__(self, fight: Fight, draw: Stream, observe: Callable[[Played], object] | None = None) -> None:
        self.fight, self.cast, self.draw, self.observe = fight, fight.cast, draw, observe
        self.round = 0
        self.has_ended = False
        self.name = ""
        self.routine: Routine | None = None
        self.dice: list[int] = []
        self.initiatives: dict[str, Value] = {}
        self.ledger: Ledger
        self._entered: list[int] = []

    def play(self) -> tuple[Ending, int]:
        """How the fight ends, and in which round."""
        with _unlimited(self.fight):
            return self._play()

    def _play(self) -> tuple[Ending, int]:
        self.ledger = Ledger(self.cast)
        fight = self.fight.resumed(self._after_opening())
        self.cast = fight.cast
        standing = fight.standing(self.cast)
        if fight.rolls_order(0) and len(standing) > 1:
            self.initiatives = self._roll_order()
            standing = fight.standing(self.cast)
        while self.round < fight.rounds and len(standing) > 1:
            self.round += 1
            if fight.rolls_order(self.round):
                self._roll_order()
                standing = fight.standing(self.cast)
            for first, names, number in fight.parts(self.round, list(self.cast.characters)):
                routine: Routine | None = first
                while routine and len(standing) > 1:
                    before = self.cast.characters
                    routine = fight.if_out.get(routine, routine) if is_out(self.cast, names[0]) else routine
                    for name in names:
                        self.run(routine, name, number)
                    standing = standing if self.cast.characters is before else fight.standing(self.cast)
                    routine = fight.then.get(routine)
        self.has_ended, ended = True, self.cast
        for name in [name for name, each in ended.characters.items() if not each.arrives and len(standing) < 2]:
            if fight.after:
                self.run(fight.after, name)
        return ending(fight, ended, self.cast), self.round

    def _after_opening(self) -> Cast:
        fight, opening = self.fight, self.fight.start.opening
        self.cast = self.cast.with_clock(fight.clock)
        if opening and fight.opening:
            fight.answers.scripted = {name: list(each) for name, each in opening.answers.items()}
            self._entered = list(opening.dice)
            try:
                self.run(fight.opening, fight.clock.turn or next(iter(self.cast.characters)))
            finally:
                fight.answers.scripted, self._entered = {}, []
        return self.cast

    def _roll_order(self) -> dict[str, Value]:
        routine, by_side = self.fight.initiative, self.fight.rule.by_side
        assert routine is not None
        rolled = {who.name: self.run(routine, who.name)["initiative"] for who in roster.rollers(self.cast, by_side)}
        self.cast = roster.ranked(self.cast, by_side, tuple(rolled.values()))
        return rolled

    def run(self, routine: Routine, name: str, number: int = 0) -> dict[str, Value]:
        fight, supply = self.fight, FightDice(self.draw, self.fight.program.limits, self._entered)
        task = fight.task(routine, self.cast, name, number)
        self.routine, self.name, self.dice = routine, name, supply.rolled
        fight.answers.turn, fight.answers.used = name, {}
        machine, frame = Machine(fight.program, task.options, supply, fight.answers, defaults=True), task.frame
        in_turn = routine in (fight.turn_start, fight.action, fight.turn_end, fight.turn_passes)
        machine.observer = self.ledger
        self.ledger.start(frame, name if in_turn else self.cast.clock.turn)
        try:
            with machine.budget:
                outputs = machine.run(routine, frame)
        except Paused as pause:
            question = pause.needs["name"]  # type: ignore[typeddict-item]
            message = f"the question {question} has no default, so a fight needs an answer to it"
            raise Error(f"{message}; give one, as in --answer {question}=...") from None
        self.cast = frame[CAST]
        self.ledger.settle()
        if self.observe:
            self.observe(Played(self.round, name, task, supply.rolled, self.cast))
        return outputs

    @property
    def when(self) -> str:
        if self.has_ended:
            return "once it had ended"
        if not self.round and self.routine is not self.fight.initiative:
            return "before its first turn"
        if self.routine in (self.fight.round_end, self.fight.dawn):
            return f"at the end of round {self.round}"
        return f"in {self.name}'s turn of round {self.round}" if self.round else "in the roll for order"

    def explained(self, error: Error, number: int, seed: int) -> Error:
        """The error, with where in which fight it came and how to see that fight."""
        if error.code == "bad-input":
            return error
        when, watch = self.when, f"To watch it up to there: --watch {number} --seed {seed}"
        if isinstance(error, Refused):
            where = "".join(f" ({each.file}:{each.line})" for each in error.problems)
            advice = "No one is there to choose again, so the rules must test for this before they get to the require."
            message = f"fight {number} could not go on {when}: a require failed{where}: {error}\n{advice}\n{watch}"
            return Refused(message, problems=error.problems)
        return Error(f"{error}\nThis happened in fight {number}, {when}. {watch}", error.code, error.problems)


class PlainDay:
    """`player` is the one in hand, which can say where an error came."""

    def __init__(self, day: Day, draw: Stream, observe: Callable[[Played], object] | None = None) -> None:
        self.day, self.draw, self.observe = day, draw, observe
        self.player = PlainPlayer(day.fights[0], draw)

    def play(self) -> Iterator[tuple[Ending, int]]:
        carried, characters = self.day.carried, dict[str, Character]()
        for fight, before in zip(self.day.fights, self.day.before, strict=True):
            self.player = player = PlainPlayer(fight, self.draw, self.observe)
            player.cast = fight.cast.with_characters({**fight.cast.characters, **characters})
            if before:
                player.cast = player.cast.only(carried)
                with _unlimited(fight):
                    player.ledger = Ledger(player.cast)
                    player.run(before, next(iter(player.cast.characters)))
                player.cast = fight.cast.with_characters({**fight.cast.characters, **player.cast.characters})
            ended, rounds = player.play()
            yield ended, rounds
            is_won = len(ended.standing) == 1 and not set(carried).isdisjoint(fight.sides[ended.standing[0]])
            if not is_won or fight is self.day.fights[-1]:
                return
            with _unlimited(fight):
                player.ledger = Ledger(player.cast)
                for name in (name for name in fight.side_of if name not in carried):
                    player.run(_playing(fight, constant(jobs.leaving(name))), name)
                everyone = call(jobs.emitting_to_all, variable(CAST), constant("combat_end"))
                player.run(_playing(fight, everyone), next(iter(player.cast.characters)))
            characters = dict(player.cast.characters)


def _playing(fight: Fight, to_do: Tree) -> Routine:
    routine = Routine("between fights", {}, {})
    routine.body, routine.uses_cast = (play(fight.cast.rules, to_do),), True
    return routine


@contextmanager
def _unlimited(fight: Fight) -> Iterator[None]:
    """Each run has limits of its own. This is for what is worked out between them."""
    try:
        with Budget(fight.program.limits, 10**30):
            yield
    except Fault as fault:
        raise Error(str(fault), "limit" if fault.code == "limit" else "run-error") from None


def ending(fight: Fight, ended: Cast, afterwards: Cast) -> Ending:
    fallen = frozenset(name for name in fight.side_of if has_fallen(ended, name))
    gone = frozenset(
        name for name, each in afterwards.characters.items() if is_out(afterwards, name) and not each.arrives
    )
    return Ending(fight.standing(ended), fallen, _watched(fight, afterwards), gone)


def _watched(fight: Fight, cast: Cast) -> tuple[Value, ...]:
    if not fight.watched:
        return ()
    machine = Machine(fight.program, cast.options, Supply((), None, fight.program.limits), fight.answers, defaults=True)
    with machine.budget:
        try:
            outputs = machine.run(fight.watching, {**cast.options, CAST: cast})
        except Paused:
            raise Error("of can only say how things stand at the end of a fight, so it may roll no dice") from None
    return tuple(exact_key(outputs[name]) for name in fight.watched)
