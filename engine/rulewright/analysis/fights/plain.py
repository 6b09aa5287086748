"""Plays one fight with the interpreter. This defines a fight: the fast player and the solver are held to it."""

from collections.abc import Callable
from typing import NamedTuple

from rulewright.characters import roster
from rulewright.characters.sheets import is_out
from rulewright.characters.state import Cast
from rulewright.language.budget import Budget
from rulewright.language.dice.supply import Supply
from rulewright.language.primitives import CAST, Routine
from rulewright.language.problems import Error, Fault, Refused
from rulewright.language.values import Value, exact_key
from rulewright.play.interpreter import Machine
from rulewright.play.pauses import Paused
from rulewright.play.runs import Task

from .dice import FightDice, Stream
from .fight import Ending, Fight, highest_first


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

    def play(self) -> tuple[Ending, int]:
        """How the fight ends, and in which round."""
        try:
            with Budget(self.fight.program.limits, 10**30):
                return self._play()
        except Fault as fault:
            raise Error(str(fault), "limit" if fault.code == "limit" else "run-error") from None

    def _play(self) -> tuple[Ending, int]:
        fight, order = self.fight, list(self.cast.characters)
        if fight.initiative:
            self.initiatives = {name: self._run(fight.initiative, name)["initiative"] for name in order}
            order = highest_first(self.initiatives)
            self.cast = self.cast.in_order(order)
        standing = fight.standing(self.cast)
        while self.round < fight.rounds and len(standing) > 1:
            self.round += 1
            for first, names in fight.parts(self.round, order):
                routine: Routine | None = first
                while routine and len(standing) > 1:
                    before = self.cast.characters
                    routine = fight.if_out.get(routine, routine) if is_out(self.cast, names[0]) else routine
                    for name in names:
                        self._run(routine, name)
                    standing = standing if self.cast.characters is before else fight.standing(self.cast)
                    routine = fight.then.get(routine)
        self.has_ended = True
        fallen = frozenset(name for name in order if roster.is_defeated(self.cast, name))
        return Ending(standing, fallen, watched(fight, self.cast)), self.round

    def _run(self, routine: Routine, name: str) -> dict[str, Value]:
        fight, supply = self.fight, FightDice(self.draw, self.fight.program.limits)
        task = fight.task(routine, self.cast, name)
        self.routine, self.name, self.dice = routine, name, supply.rolled
        fight.answers.turn, fight.answers.used = name, {}
        machine, frame = Machine(fight.program, task.options, supply, fight.answers, defaults=True), task.frame
        try:
            with machine.budget:
                outputs = machine.run(routine, frame)
        except Paused as pause:
            question = pause.needs["name"]  # type: ignore[typeddict-item]
            message = f"the question {question} has no default, so a fight needs an answer to it"
            raise Error(f"{message}; give one, as in --answer {question}=...") from None
        self.cast = frame[CAST]
        if self.observe:
            self.observe(Played(self.round, name, task, supply.rolled, self.cast))
        return outputs

    @property
    def when(self) -> str:
        if self.has_ended:
            return "once it had ended"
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


def watched(fight: Fight, cast: Cast) -> tuple[Value, ...]:
    if not fight.watched:
        return ()
    machine = Machine(fight.program, cast.options, Supply((), None, fight.program.limits), fight.answers, defaults=True)
    with machine.budget:
        try:
            outputs = machine.run(fight.watching, {**cast.options, CAST: cast})
        except Paused:
            raise Error("of can only say how things stand at the end of a fight, so it may roll no dice") from None
    return tuple(exact_key(outputs[name]) for name in fight.watched)
