"""The interpreter."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from rulewright.characters.roster import matched
from rulewright.compiler.program import Program
from rulewright.language.budget import Budget
from rulewright.language.dice.rolling import roll_term
from rulewright.language.dice.supply import OutOfDice, Supply
from rulewright.language.dice.terms import Dice, Term
from rulewright.language.fields import NO_DEFAULT, conform
from rulewright.language.limits import exceeded
from rulewright.language.nodes import Place
from rulewright.language.primitives import (
    CAST,
    Ask,
    Assign,
    Block,
    Branch,
    Invoke,
    Loop,
    Mark,
    Refuse,
    Roll,
    Routine,
    Say,
    Stop,
)
from rulewright.language.problems import Fault, Refused
from rulewright.language.values import Record, Value

from .answers import Answers
from .errors import origin_of, run_error, too_deep
from .pauses import Paused as Paused
from .pauses import Position, answer_needed, character_in_hand, dice_needed
from .recording import Observer, Throw

Frame = dict[str, Value]


class _PassEnded:
    """Stands after the body of a loop that has a shortcut."""

    def __init__(self, shortcut: Block, noise: int) -> None:
        self.shortcut = shortcut
        self.noise = noise


class Machine:
    def __init__(
        self, program: Program, options: Mapping[str, Value], supply: Supply, answers: Answers, defaults: bool
    ) -> None:
        self.program = program
        self.limits = limits = program.limits
        self.budget = Budget(limits)
        self.options = options
        self.supply = supply
        self.answers = answers
        self.defaults = defaults
        self.narration: list[str] = []
        self.observer: Observer | None = None
        self.value = program.cache.evaluate
        self._steps_left = limits.steps
        self._narration_left = limits.narration_length
        self._callers: list[Position] = []
        self._noise = 0
        self._routine: Routine
        self._step: Mark | None = None
        self._todo: list[Any] = []

    def run(self, routine: Routine, frame: Frame) -> Frame:
        """The routine's outputs, given a frame that holds its inputs."""
        self._routine = routine
        self.execute(routine.body, frame)
        outputs = {}
        for name in routine.outputs:
            try:
                outputs[name] = routine.result(name, frame[name] if name in frame else routine.presets[name])
            except Fault as fault:
                origin = routine.origin_of(name)
                raise run_error(fault, self._place if origin is None else origin.place, frame) from None
        return outputs

    def execute(self, block: Block, frame: Frame) -> None:
        outer, todo = self._todo, list(block[::-1])
        self._todo = todo
        try:
            while todo:
                primitive = todo.pop()
                _HANDLERS[type(primitive)](self, primitive, frame)
        except (Fault, RecursionError) as error:
            fault = error if isinstance(error, Fault) else exceeded(self.limits, "call_depth")
            origin = origin_of(primitive)
            if origin is None and fault.code != "limit" and self._callers and type(primitive) is Branch:
                raise  # a table that lacks a key: the lookup is the place to name
            raise run_error(fault, self._place if origin is None else origin.place, frame) from None
        finally:
            self._todo = outer

    @property
    def _place(self) -> Place | None:
        return self._step.place if self._step else None

    def _positions(self, frame: Frame) -> list[Position]:
        """Where the run stands, and where each caller does, from the innermost out."""
        return [(self._routine, self._step, frame), *reversed(self._callers)]

    def _mark(self, mark: Mark, frame: Frame) -> None:
        if (kind := mark.kind) == "explain":
            if self.observer:
                self.observer.explained(mark, frame)
            return
        self._step = mark
        if kind == "step":
            if not self._steps_left:
                raise exceeded(self.limits, "steps")
            self._steps_left -= 1
        if self.observer:
            self.observer.mark(mark)

    def _assign(self, assign: Assign, frame: Frame) -> None:
        value = self.value(assign.value, frame)
        if self.observer and assign.caption:
            self.observer.computed(assign.caption, assign.value, frame, assign.target, value)
        frame[assign.target] = value

    def _roll(self, roll: Roll, frame: Frame) -> None:
        dice, first = self.value(roll.dice, frame), len(self.supply.rolled)
        throws: list[Throw] | None = [] if self.observer else None
        self.budget.spend(5 + 5 * len(dice.terms))
        try:
            if roll.faces:
                value: Value = self.budget.sized(self._faces(dice, throws))
            else:
                value = dice.bonus
                for term in dice.terms:
                    value += term.sign * term.total(self._throw(term, throws))
        except OutOfDice as lack:
            raise Paused(dice_needed(self.program, roll, lack, self._positions(frame))) from None
        frame[roll.target] = value
        self._noise += len(self.supply.rolled) - first
        if self.observer:
            self.observer.rolled(roll, dice, throws or [], value)

    def _faces(self, dice: Dice, throws: list[Throw] | None) -> Value:
        term = dice.only_term()
        return term.shown(self._throw(term, throws if dice.terms else None))

    def _throw(self, term: Term, throws: list[Throw] | None) -> list[int]:
        if throws is None:
            return roll_term(term, self.supply, None)
        first, happened = len(self.supply.rolled), list[str]()
        kept = roll_term(term, self.supply, happened)
        throws.append(Throw(term, self.supply.rolled[first:], kept, happened))
        return kept

    def _branch(self, branch: Branch, frame: Frame) -> None:
        value = self.value(branch.test, frame)
        if self.observer and branch.caption:
            self.observer.computed(branch.caption, branch.test, frame, None, value)
        self._todo += branch.arms[branch.arm_for(value)][::-1]

    def _loop(self, loop: Loop, frame: Frame) -> None:
        if self.value(loop.test, frame):
            self.budget.spend(2)
            self._todo.append(loop)
            if loop.shortcut:
                self._todo.append(_PassEnded(loop.shortcut, self._noise))
            self._todo += loop.body[::-1]

    def _pass_ended(self, ended: _PassEnded, frame: Frame) -> None:
        if ended.noise == self._noise:
            self._todo += ended.shortcut[::-1]

    def _invoke(self, invoke: Invoke, frame: Frame) -> None:
        routine, inner = invoke.routine, dict(self.options)
        for name, expression in invoke.arguments.items():
            inner[name] = routine.argument(name, self.value(expression, frame))
        if routine.uses_cast:
            inner[CAST] = frame[CAST]
        if len(self._callers) >= self.limits.call_depth:
            raise too_deep(self.limits, (mark for _, mark, _ in self._positions(frame)))
        self.budget.spend(5 + len(inner) // 8 + 2 * len(routine.outputs))
        self._callers.append((self._routine, self._step, frame))
        if self.observer:
            self.observer.entered(invoke, inner)
        try:
            outputs = self.run(routine, inner)
        finally:
            self._routine, self._step, _ = self._callers.pop()
        if routine.uses_cast:
            frame[CAST] = inner[CAST]
        if invoke.into:
            frame[invoke.into] = Record(outputs)
        for name in invoke.spread:
            frame[name] = outputs[name]
        if self.observer:
            self.observer.returned(outputs)

    def _ask(self, ask: Ask, frame: Frame) -> None:
        whose = partial(self._whose, ask, frame)
        try:
            answer = self.answers.answer_to(ask, whose, frame)
            if ask.type.holds_characters:
                answer = matched(frame[CAST], answer)
        except Fault as fault:
            raise fault.as_error() from None
        prompt, by_default = self.value(ask.prompt, frame), answer is NO_DEFAULT
        if self.observer:
            self.observer.asked(ask)
        if by_default:
            try:
                answer = conform(self.value(ask.default, frame), ask.type) if ask.default else NO_DEFAULT
            except Fault as fault:
                raise fault.about(f"the default for {ask.target}") from None
            if answer is NO_DEFAULT or not self.defaults:
                raise Paused(answer_needed(self.program, ask, prompt, answer, whose(), self._positions(frame)))
        self.answers.used.setdefault(ask.target, []).append(answer)
        self._noise += 1
        frame[ask.target] = answer
        if self.observer:
            with Budget(self.limits):  # not the run's own, which must not depend on being observed
                self.observer.answered(ask, prompt, answer, by_default, whose())

    def _whose(self, ask: Ask, frame: Frame) -> str | None:
        return str(self.value(ask.who, frame)) if ask.who else character_in_hand(self._positions(frame), ask)

    def _say(self, say: Say, frame: Frame) -> None:
        line = self.value(say.text, frame).strip()
        self._narration_left -= len(line)
        if self._narration_left < 0:
            raise exceeded(self.limits, "narration_length")
        self.narration.append(line)
        self._noise += 1
        if self.observer:
            self.observer.said(say, line)

    def _refuse(self, refuse: Refuse, frame: Frame) -> None:
        message, origin = self.value(refuse.message, frame).strip(), refuse.message.origin
        refusal = Refused(message, problems=[] if origin is None else [origin.place.problem("refused", message, "")])
        refusal.dice, refusal.answers = self.supply.rolled, self.answers.for_replay(finished=True)
        raise refusal

    def _stop(self, stop: Stop, frame: Frame) -> None:
        self._todo.clear()


_HANDLERS: dict[type, Any] = {
    Mark: Machine._mark,
    Assign: Machine._assign,
    Roll: Machine._roll,
    Branch: Machine._branch,
    Loop: Machine._loop,
    _PassEnded: Machine._pass_ended,
    Invoke: Machine._invoke,
    Ask: Machine._ask,
    Say: Machine._say,
    Refuse: Machine._refuse,
    Stop: Machine._stop,
}
