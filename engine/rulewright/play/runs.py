"""A request to run something, and its result."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, Literal, NamedTuple

from rulewright.characters.describing import CharacterJson, describe
from rulewright.characters.state import Cast
from rulewright.compiler.loading.garbage import collection_paused
from rulewright.language.budget import Budget
from rulewright.language.dice.supply import Supply
from rulewright.language.primitives import CAST, Routine
from rulewright.language.problems import Error, Fault
from rulewright.language.program import Program, RulesetIdentity
from rulewright.language.values import Value, exact_key, to_json, to_python

from .answers import Answers
from .interpreter import Machine
from .pauses import Paused
from .recording import Observer, Recording
from .remembering import recalled
from .shapes import ExplanationLine, Needs, ResultBase, ResultJson, Section, TraceEntry
from .trace import trace_of

_TRACED_FOR_WORK = 100
"""More characters of trace than a unit of work has been seen to make."""
_MOST_DICE_REMEMBERED = 4
_MOST_LINKED_EVENTS = 4000
"""Past these, an explanation's lines name no steps, rather than wait for a long trace to be made."""


class Task(NamedTuple):
    """What to run, and on what. Playing it needs dice and answers as well; analysing it needs only answers."""

    program: Program
    routine: Routine
    inputs: Mapping[str, Value]
    options: Mapping[str, Value]
    cast: Cast | None = None

    @property
    def frame(self) -> dict[str, Value]:
        return {**self.options, **self.inputs, **({CAST: self.cast} if self.cast else {})}


class Result:
    """How a run ended: `done`, or `paused` on the one thing that it `needs` next."""

    status: Literal["done", "paused"]
    outputs: dict[str, Any]
    needs: Needs | None
    narration: list[str]
    dice: list[int]
    answers: dict[str, Any]
    seed: int | None
    ruleset: RulesetIdentity | None

    def __init__(self, task: Task, machine: Machine, needs: Needs | None, outputs: Mapping[str, Value]):
        self.status = "paused" if needs else "done"
        self.outputs = {name: value if type(value) is int else to_python(value) for name, value in outputs.items()}
        self.needs = needs
        self.narration = machine.narration
        self.dice = machine.supply.rolled
        self._faces = tuple(self.dice)
        self.answers = machine.answers.for_replay(finished=not needs) if machine.answers.used else {}
        self.seed = machine.supply.seed
        self.ruleset = task.program.identity.copy() if task.program.sources else None
        self._task = task
        self._unanswered = type(machine.answers) is Answers and not machine.answers.given
        self._cast = task.cast
        self._record: Recording | Callable[[], Recording]

    @property
    def value(self) -> Any:
        """The first output: all there is of a roll. None while paused."""
        return next(iter(self.outputs.values()), None)

    @property
    def _recording(self) -> Recording:
        if not isinstance(self._record, Recording):
            self._record = self._record()
        return self._record

    @property
    def trace(self) -> list[TraceEntry]:
        """Every step that ran, with its working."""
        if self._trace is None:
            self._trace = recalled(self._task.program, "trace", self._likeness, lambda: trace_of(self._recording))
        return self._trace

    @property
    def explanation(self) -> list[ExplanationLine]:
        """What happened and why, in plain words: the dice, the sums that mattered, the narration and every change."""
        if self._explanation is None:
            self._explanation = recalled(self._task.program, "explanation", self._likeness, self._explain)
        return self._explanation

    @property
    def _likeness(self) -> tuple[Value, ...]:
        """All that decided the run. Empty where characters, answers or many dice had a part in it."""
        task = self._task
        if task.cast or self.needs or not self._unanswered or len(self._faces) > _MOST_DICE_REMEMBERED:
            return ()
        values = (*task.inputs.values(), *task.options.values())
        return (task.routine, self._faces, *task.inputs, *exact_key(values))

    def _explain(self) -> list[ExplanationLine]:
        from rulewright.explanation import explain

        task, recording = self._task, self._recording
        with collection_paused() if len(recording.events) > _MOST_LINKED_EVENTS else nullcontext():
            lines = explain(recording, task.routine, task.cast, self._cast, self.needs is None)
        if recording.work * _TRACED_FOR_WORK > task.program.limits.trace_length:  # so the trace may stop early
            traced = sum(entry["verb"] != "cut" for entry in trace_of(recording, _MOST_LINKED_EVENTS))
            for line in lines:
                line["steps"] = [each for each in line["steps"] if each < traced]
        return lines

    _trace: list[TraceEntry] | None = None
    _explanation: list[ExplanationLine] | None = None

    def _add_news(self, text: str) -> None:
        """For what an encounter does with the result, such as setting the order."""
        self.explanation.append({"text": text, "depth": 0, "steps": [], "kind": "change"})

    @property
    def characters(self) -> dict[str, CharacterJson]:
        """Everyone in the run, as it left them."""
        return describe_all(self._cast) if self._cast else {}

    def to_json(self, include: Collection[Section] = ("trace", "explanation")) -> ResultJson:
        """`include` lists which of the trace and the explanation to make; the rest is always there."""
        if isinstance(include, str) or not set(include) <= {"trace", "explanation"}:
            raise Error('include must be a list, which may hold "trace" and "explanation"')
        rest: ResultBase = {
            "outputs": to_json(self.outputs),
            "narration": list(self.narration),
            "dice": list(self.dice),
            "answers": to_json(self.answers, exact=True),
            "seed": self.seed,
            "ruleset": self.ruleset,
        }
        if "explanation" in include:
            rest["explanation"] = self.explanation
        if "trace" in include:
            rest["trace"] = self.trace
        if self._cast:
            rest["characters"] = to_json(self.characters, exact=True)
        if self.needs:
            return {"status": "paused", "needs": self.needs, **rest}
        return {"status": "done", **rest}

    def __repr__(self) -> str:
        return f"<Result {self.status}: {self.needs or self.outputs}>"


def describe_all(cast: Cast, names: Sequence[str] | None = None) -> dict[str, CharacterJson]:
    described = {}
    for name in cast.characters if names is None else names:
        try:
            with Budget(cast.rules.limits):
                described[name] = describe(cast, name)
        except Fault as fault:
            raise Error(f"{name}'s sheet cannot be worked out: {fault}", "run-error") from None
    return described


def play(
    task: Task,
    answers: Any = None,
    dice: Sequence[int] | None = None,
    seed: int | None = None,
    defaults: bool = False,
    recorder: Observer | None = None,
) -> Result:
    """Unless `recorder` is a Recording, one is made when it is first needed, by replaying the same dice."""
    program = task.program
    try:
        answers = answers if isinstance(answers, Answers) else Answers(answers, program.questions)
        machine = Machine(program, task.options, Supply(dice, seed, program.limits), answers, defaults)
    except Fault as fault:
        raise fault.as_error() from None
    machine.observer, frame = recorder, task.frame
    try:
        with machine.budget:
            result = Result(task, machine, None, machine.run(task.routine, frame))
        machine.supply.finish()
        result._cast = frame.get(CAST)
    except Paused as pause:
        result = Result(task, machine, pause.needs, {})
    if isinstance(recorder, Recording):
        recorder.work = program.limits.work - machine.budget.work_left
        result._record = recorder
    else:
        result._record = partial(_replay, task, answers, result._faces, result.seed, defaults)
    return result


def _replay(task: Task, answers: Answers, dice: Sequence[int], seed: int | None, defaults: bool) -> Recording:
    recording = Recording(task.program)
    play(task, answers.again(), dice, seed, defaults, recording)
    return recording
