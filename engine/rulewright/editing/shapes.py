"""What an editor is told, as JSON."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from rulewright.language.problems import ProblemJson

NameKind = Literal[
    "key", "verb", "word", "variable", "option", "field", "function", "procedure", "table", "condition", "event",
    "character", "feature", "step", "ruleset", "type",
]  # fmt: skip


class Position(TypedDict):
    """Both count from 1. A column counts Unicode characters."""

    line: int
    column: int


class Range(TypedDict):
    """From one position up to another."""

    start: Position
    end: Position


class Fix(TypedDict):
    """Text to put in place of a range."""

    title: str
    range: Range
    text: str


class FixableProblem(ProblemJson):
    """A problem, with what to underline. For a problem in a base, that is the line that extends it."""

    range: Range
    fixes: list[Fix]


class Completion(TypedDict):
    """`text` is what to type. Where the value goes on the next line, `next_line` is how that line starts."""

    label: str
    kind: NameKind
    detail: str
    description: str
    text: str
    next_line: str


class Completions(TypedDict):
    """Everything that fits, the likeliest first, and the half-typed word that it would replace."""

    range: Range
    items: list[Completion]


class Hover(TypedDict):
    """What the word in `range` is. Both texts are plain."""

    range: Range
    title: str
    text: str


class Definition(TypedDict):
    """Where a name is defined. The file is named as in a problem."""

    file: str
    range: Range


class Symbol(TypedDict):
    """An entry of the outline. `range` is all of it."""

    name: str
    kind: NameKind
    range: Range
    name_range: Range
    under: list["Symbol"]


class StepChange(TypedDict):
    """Something done to one step. `step` is where it is written, as a reading gives it."""

    action: Literal["change_step", "add_before", "add_after", "remove_step"]
    owner: str
    step: str


class EndChange(TypedDict):
    """A new step at one end of a procedure or a trigger."""

    action: Literal["add_at_start", "add_at_end"]
    owner: str


class EntryChange(TypedDict):
    """Changes an option, a row, a field or the like, or adds another like it. `keys` lead to it in the YAML."""

    action: Literal["change_entry", "add_like"]
    keys: list[str | int]


class GridRow(TypedDict):
    """Its key or weight, and then its cells, as they are written. `was` is its index in the table, if it is there."""

    was: int | None
    cells: list[str]


class Grid(TypedDict):
    """A table, to be typed into."""

    table: str
    headers: list[str]
    rows: list[GridRow]


class GridChange(TypedDict):
    """All the rows that a table should have. Only those that differ are written.

    `opened` is the rows as the grid first showed them, which `was` counts in. Any others that the table has stay.
    """

    action: Literal["set_rows"]
    table: str
    rows: list[GridRow]
    opened: NotRequired[list[GridRow]]


class ExampleChange(TypedDict):
    """Keeps a finished run as an example. The run is played again, to find what to expect."""

    action: Literal["keep_example"]
    part: Literal["procedures", "tables"]
    name: str
    inputs: dict[str, Any]
    options: dict[str, Any]
    answers: dict[str, Any]
    dice: list[int]


Change = StepChange | EndChange | EntryChange | GridChange | ExampleChange


class Offer(TypedDict):
    """A change that fits a piece, ready to be sent back."""

    title: str
    change: Change


class Piece(TypedDict):
    """A part of a ruleset in words. `name` is a step's id, or what the YAML calls the thing."""

    text: str
    name: str
    note: str
    is_own: bool
    offers: list[Offer]
    under: list["Piece"]
    grid: NotRequired[Grid]


class Reading(TypedDict):
    """A whole ruleset in words. Each section is a piece, with its entries under it."""

    name: str
    sections: list[Piece]


class Changed(TypedDict):
    """A draft after a change, with what was done and the text to select."""

    source: str
    is_new: bool
    what: str
    selection: Range
