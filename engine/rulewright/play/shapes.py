"""A run's result as JSON."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from rulewright.characters.describing import CharacterJson
from rulewright.compiler.program import RulesetIdentity
from rulewright.language.captions import TraceKind
from rulewright.language.fields import FieldJson, TypeJson  # noqa: F401  (AnswerNeeded inherits a mention of it)

Section = Literal["trace", "explanation", "summary"]
ExplanationKind = Literal["dice", "sum", "test", "row", "say", "answer", "change", "time", "heading", "cut"]


class DiceNeeded(TypedDict):
    """The run waits for `count` dice, each from `min` to `max`. `text` asks for them in one line."""

    kind: Literal["dice"]
    count: int
    sides: int
    die: str
    min: int
    max: int
    why: str
    who: NotRequired[str]
    text: str


class AnswerNeeded(TypeJson):
    """The run waits for an answer. `text` is the author's `prompt`, after whose it is and what it is for."""

    kind: Literal["answer"]
    name: str
    prompt: str
    default: Any
    choices: NotRequired[list[Any]]
    why: str
    who: NotRequired[str]
    text: str


Needs = DiceNeeded | AnswerNeeded


class TraceLine(TypedDict):
    """One line of the working. Read them by `order`; people are shown those that are `shown`."""

    kind: TraceKind
    text: str
    order: int
    shown: bool


class TraceTrigger(TypedDict):
    """The trigger that a step belongs to. One with no condition serves every character."""

    condition: str | None
    event: str


TraceEntry = TypedDict(
    "TraceEntry",
    {
        "verb": str,
        "id": str | None,
        "note": str | None,
        "file": str | None,
        "line": int | None,
        "in": str | None,
        "depth": int,
        "expression": str | None,
        "dice": list[int],
        "set": dict[str, Any],
        "lines": list[TraceLine],
        "character": NotRequired[str],
        "trigger": NotRequired[TraceTrigger],
    },
)
TraceEntry.__doc__ = "One step, table roll or row of a run."


class ExplanationLine(TypedDict):
    """One line in plain words. `steps` are the indexes of the trace's entries that it tells of."""

    text: str
    depth: int
    steps: list[int]
    kind: ExplanationKind


class ResultBase(TypedDict):
    """What every result holds."""

    outputs: dict[str, Any]
    narration: list[str]
    explanation: NotRequired[list[ExplanationLine]]
    summary: NotRequired[list[str]]
    trace: NotRequired[list[TraceEntry]]
    dice: list[int]
    answers: dict[str, Any]
    seed: int | None
    ruleset: RulesetIdentity | None
    warnings: NotRequired[list[str]]
    characters: NotRequired[dict[str, CharacterJson]]


class DoneResult(ResultBase):
    """A run that has finished."""

    status: Literal["done"]


class PausedResult(ResultBase):
    """A run that waits for what it `needs`. Repeat the request with that added."""

    status: Literal["paused"]
    needs: Needs


ResultJson = DoneResult | PausedResult
