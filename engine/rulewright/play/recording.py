"""A run as data: each thing that happened, with what it read, what it wrote and the branch that it was under."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rulewright.characters.notices import Notice, in_words
from rulewright.characters.state import POSITION, Cast, Trigger
from rulewright.compiler.program import Program
from rulewright.language.budget import Budget
from rulewright.language.captions import Caption
from rulewright.language.dice.terms import Dice, Term
from rulewright.language.expressions.evaluation import Expression
from rulewright.language.primitives import AGAIN, CAST, Ask, Invoke, Mark, Roll, Say
from rulewright.language.problems import Fault
from rulewright.language.values import Value

Variables = Mapping[str, Value]
_WORK_A_LINE = 2000


@dataclass(slots=True, eq=False)
class Step:
    """A step, a table's roll or a row begins. With no mark, it stands for time passing outside any step."""

    mark: Mark | None
    index: int
    """Its place in the trace."""
    call: "Call | None"
    within: "Step | None"
    """The `if`, `match`, loop or row of the same routine that it is under."""


@dataclass(slots=True, eq=False)
class Call:
    """A procedure, a table or a trigger is entered."""

    invoke: Invoke
    step: Step | None
    caller: "Call | None"
    bearer: str | None
    """Whose trigger it is, or is part of."""
    cast: Cast | None
    about: str
    """Whom it is run for, where it is run for each character in turn."""
    fields: Variables
    """For a trigger, those of its condition. For an action, whom it is aimed at."""


@dataclass(slots=True, eq=False)
class Return:
    call: Call
    outputs: dict[str, Value]


@dataclass(slots=True, eq=False)
class Computed:
    """A formula was worked out: for the variable `target`, or with none, to choose a branch."""

    step: Step | None
    caption: Caption
    expression: Expression
    names: tuple[str, ...]
    values: tuple[Value, ...]
    """Of the variables that it may read. One on a side that was not taken may be None, or left over."""
    target: str | None
    value: Value

    @property
    def read(self) -> Variables:
        return dict(zip(self.names, self.values, strict=False))


class Throw(NamedTuple):
    """The dice of one term. `happened` tells, in order, of the first faces and of each reroll, drop or count."""

    term: Term
    faces: list[int]
    kept: list[int]
    happened: list[str]


@dataclass(slots=True, eq=False)
class Rolled:
    step: Step | None
    roll: Roll
    dice: Dice
    throws: list[Throw]
    value: Value


@dataclass(slots=True, eq=False)
class Said:
    step: Step | None
    template: Expression
    text: str


@dataclass(slots=True, eq=False)
class Asked:
    """A question is put. If the run goes on, its answer is the next event."""

    ask: Ask


@dataclass(slots=True, eq=False)
class Answered:
    step: Step | None
    ask: Ask
    prompt: str
    answer: Value
    by_default: bool
    who: str | None


@dataclass(slots=True, eq=False)
class Noticed:
    """Something befell a character's conditions, or time passed."""

    step: Step | None
    notice: Notice
    words: str
    """As the trace has it."""
    before: Cast | None
    after: Cast | None
    """Everyone as they were before and after all the notices that came together with it."""


@dataclass(slots=True, eq=False)
class Explained:
    """The author's own line for a step; it is empty where they want none."""

    step: Step
    template: Expression | None
    text: str


Event = Step | Call | Return | Computed | Rolled | Said | Asked | Answered | Noticed | Explained


class Observer:
    """Is told of everything that the interpreter does. This one does nothing about it."""

    def mark(self, mark: Mark) -> None: ...
    def explained(self, mark: Mark, frame: Variables) -> None: ...
    def computed(
        self, caption: Caption, by: Expression, frame: Variables, target: str | None, value: Value
    ) -> None: ...
    def rolled(self, roll: Roll, dice: Dice, throws: list[Throw], value: Value) -> None: ...
    def said(self, say: Say, text: str) -> None: ...
    def asked(self, ask: Ask) -> None: ...
    def answered(self, ask: Ask, prompt: str, answer: Value, by_default: bool, who: str | None) -> None: ...
    def entered(self, invoke: Invoke, frame: Variables) -> None: ...
    def returned(self, outputs: dict[str, Value]) -> None: ...


class Recording(Observer):
    """The events of one run, in order."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.events: list[Event] = []
        self.work = 0
        """What the run spent of its budget."""
        self._steps = 0
        self._step: Step | None = None
        self._call: Call | None = None
        self._own_step: Step | None = None
        """The latest step of the routine in hand. Until it has one, `_step` is its caller's."""

    def mark(self, mark: Mark) -> None:
        if mark.kind == "branch":
            return
        within, depth = self._own_step, mark.depth
        if mark.title == AGAIN:  # it is within the loop's first step, though no deeper
            within = self._back_to(mark)
            within = within.within if within.mark and within.mark.title == AGAIN else within
        else:
            while within is not None and (within.mark is None or within.mark.depth >= depth):
                within = within.within
        self._step = self._own_step = step = Step(mark, self._steps, self._call, within)
        self._steps += 1
        self.events.append(step)

    def _back_to(self, mark: Mark) -> Step:
        step = self._own_step
        while step is not None and step.mark is not None and step.mark.depth > mark.depth:
            step = step.within
        assert step is not None
        return step

    def _in_a_step(self) -> Step:
        if self._step is None:
            self._step = Step(None, self._steps, self._call, None)
            self._steps += 1
            self.events.append(self._step)
        return self._step

    def explained(self, mark: Mark, frame: Variables) -> None:
        try:
            text = explained_text(self.program, mark, frame)
        except Fault:
            return  # a line that cannot be worded must not spoil the run, so the made one stands
        self.events.append(Explained(self._back_to(mark), mark.template, text))

    def computed(self, caption: Caption, by: Expression, frame: Variables, target: str | None, value: Value) -> None:
        if caption.role == "notices":
            for notice in value["notices"]:
                words = in_words(self.program.characters, notice)
                self.events.append(
                    Noticed(
                        self._in_a_step() if words else self._step, notice, words, frame.get(CAST), value.get("cast")
                    )
                )
            return
        names = () if caption.role == "cast" else (caption.formula or by).reads
        step = self._step or self._in_a_step()
        self.events.append(Computed(step, caption, by, names, tuple(map(frame.get, names)), target, value))

    def rolled(self, roll: Roll, dice: Dice, throws: list[Throw], value: Value) -> None:
        self.events.append(Rolled(self._step or self._in_a_step(), roll, dice, throws, value))

    def said(self, say: Say, text: str) -> None:
        self.events.append(Said(self._step, say.text, text))

    def asked(self, ask: Ask) -> None:
        self.events.append(Asked(ask))

    def answered(self, ask: Ask, prompt: str, answer: Value, by_default: bool, who: str | None) -> None:
        self.events.append(Answered(self._step, ask, prompt, answer, by_default, who))

    def entered(self, invoke: Invoke, frame: Variables) -> None:
        caller, routine, fields = self._call, invoke.routine, {}
        bearer = caller.bearer if caller else None
        if isinstance(routine, Trigger):
            bearer, fields = str(frame["self"]), {name: frame[name] for name in routine.outputs}
        elif POSITION in routine.inputs:
            fields = {name: frame[name] for name in ("target", "targets") if name in routine.inputs}
        about, fight = invoke.about, self.program.fight
        if fight and fight.initiative and caller and caller.invoke.routine is fight.ordering:
            about = str(frame[fight.initiative.actor])
        self._call = Call(invoke, self._step, caller, bearer, frame.get(CAST), about, fields)
        self._own_step = None
        self.events.append(self._call)

    def returned(self, outputs: dict[str, Value]) -> None:
        call = self._call
        assert call is not None
        self._call, self._step = call.caller, call.step
        self._own_step = call.step if call.step and call.step.call is call.caller else None
        self.events.append(Return(call, outputs))


def explained_text(program: Program, mark: Mark, frame: Variables) -> str:
    """It has a budget of its own, so that a run does the same whether or not it is recorded."""
    if mark.template is None:
        return ""
    with Budget(program.limits, _WORK_A_LINE):
        return str(mark.template.evaluate(frame)).strip()
