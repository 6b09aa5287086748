"""A request to run something, and its result."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple

from rulewright.characters.describing import CharacterJson, describe
from rulewright.characters.state import Cast
from rulewright.compiler.program import Program, RulesetIdentity
from rulewright.language.budget import Budget
from rulewright.language.dice.supply import Supply
from rulewright.language.primitives import CAST, Routine
from rulewright.language.problems import Error, Fault
from rulewright.language.values import Value, to_json, to_python

from .answers import Answers
from .interpreter import Machine
from .pauses import Paused
from .recording import Observer, Recording
from .shapes import ExplanationLine, Needs, ResultBase, ResultJson, Section, TraceEntry
from .trace import trace_of


class Task(NamedTuple):
    """What to run, and on what. Playing it needs dice and answers as well; analysing it needs only answers."""

    program: Program
    routine: Routine
    inputs: Mapping[str, Value]
    options: Mapping[str, Value]
    cast: Cast | None = None
    warnings: tuple[str, ...] = ()
    unnamed: tuple[tuple[str, str | None], ...] = ()
    """The characters who are called after their inputs, each with the stock character that they are like."""

    @property
    def frame(self) -> dict[str, Value]:
        return {**self.options, **self.inputs, **({CAST: self.cast} if self.cast else {})}


class Run:
    """All that a trace or an explanation is made from. `cast` is everyone, as the run left them."""

    def __init__(self, task: Task, cast: Cast | None, done: bool, replay: Callable[[Task], "Run"]) -> None:
        self.task = task
        self.cast = cast
        self.done = done
        self.replay = replay
        """Plays a task with this run's dice and answers, and records it."""

    @cached_property
    def recording(self) -> Recording:
        return self.replay(self.task).recording


class Explanation(NamedTuple):
    lines: list[ExplanationLine]
    summary: list[str]


Explainer = Callable[[Run], Explanation]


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
    warnings: list[str]
    """About what was typed, such as a d66 that is rolled as one die."""

    def __init__(
        self, run: Run, machine: Machine, needs: Needs | None, outputs: Mapping[str, Value], explainer: Explainer
    ) -> None:
        task = run.task
        self.status = "paused" if needs else "done"
        self.outputs = {name: value if type(value) is int else to_python(value) for name, value in outputs.items()}
        self.needs = needs
        self.narration = machine.narration
        self.dice = machine.supply.rolled
        self.answers = machine.answers.for_replay(finished=not needs) if machine.answers.used else {}
        self.seed = machine.supply.seed
        self.ruleset = task.program.identity.copy() if task.program.sources else None
        self.warnings = list(task.warnings)
        self._run = run
        self._explainer = explainer

    @property
    def value(self) -> Any:
        """The first output: all there is of a roll. None while paused."""
        return next(iter(self.outputs.values()), None)

    @cached_property
    def trace(self) -> list[TraceEntry]:
        """Every step that ran, with its working."""
        return trace_of(self._run.recording)

    @cached_property
    def _explained(self) -> Explanation:
        return self._explainer(self._run)

    @property
    def explanation(self) -> list[ExplanationLine]:
        """What happened and why, in plain words: the dice, the sums that mattered, the narration and every change."""
        return self._explained.lines

    @property
    def summary(self) -> list[str]:
        """How it came out, in a few lines: the narration that settled it, and a line for each character who changed."""
        return self._explained.summary

    @property
    def characters(self) -> dict[str, CharacterJson]:
        """Everyone in the run, as it left them."""
        return describe_all(self._run.cast) if self._run.cast else {}

    def to_json(self, include: Collection[Section] = ("trace", "explanation")) -> ResultJson:
        """`include` lists which of the trace, the explanation and the summary to make; the rest is always there."""
        if isinstance(include, str) or not set(include) <= {"trace", "explanation", "summary"}:
            raise Error('include must be a list, which may hold "trace", "explanation" and "summary"')
        rest: ResultBase = {
            "outputs": to_json(self.outputs),
            "narration": list(self.narration),
            "dice": list(self.dice),
            "answers": to_json(self.answers, exact=True),
            "seed": self.seed,
            "ruleset": self.ruleset,
        }
        if self.warnings:
            rest["warnings"] = list(self.warnings)
        if "explanation" in include:
            rest["explanation"] = self.explanation
        if "summary" in include:
            rest["summary"] = self.summary
        if "trace" in include:
            rest["trace"] = self.trace
        if self._run.cast:
            rest["characters"] = to_json(self.characters, exact=True)
        if self.needs:
            return {"status": "paused", "needs": self.needs, **rest}
        return {"status": "done", **rest}

    def __repr__(self) -> str:
        return f"<Result {self.status}: {self.needs or self.outputs}>"


def run_of(result: Result) -> Run:
    """For the engine's own use, so it is no attribute."""
    return result._run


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
    *,
    explainer: Explainer,
) -> Result:
    """Unless `recorder` is a Recording, one is made when it is first needed, by replaying the same dice."""
    program = task.program
    try:
        answers = answers if isinstance(answers, Answers) else Answers(answers, program.questions)
        machine = Machine(program, task.options, Supply(dice, seed, program.limits), answers, defaults)
    except Fault as fault:
        raise fault.as_error() from None
    machine.observer, frame, needs = recorder, task.frame, None
    try:
        with machine.budget:
            outputs = machine.run(task.routine, frame)
        machine.supply.finish()
    except Paused as pause:
        needs, outputs, frame = pause.needs, {}, task.frame
    replay = partial(_replay, answers, tuple(machine.supply.rolled), machine.supply.seed, defaults, explainer)
    run = Run(task, frame.get(CAST), needs is None, replay)
    if isinstance(recorder, Recording):
        recorder.work, run.recording = program.limits.work - machine.budget.work_left, recorder
    return Result(run, machine, needs, outputs, explainer)


def _replay(
    answers: Answers, dice: Sequence[int], seed: int | None, defaults: bool, explainer: Explainer, task: Task
) -> Run:
    return run_of(play(task, answers.again(), dice, seed, defaults, Recording(task.program), explainer=explainer))
