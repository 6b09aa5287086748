"""Tables as they were found in someone's file, and remarks on what could not be carried over."""

import re
import unicodedata
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from rulewright.language.expressions.parser import KEYWORDS, reads_as_dice
from rulewright.language.fields import Field
from rulewright.language.keys import Key, Span
from rulewright.language.problems import Fault, listed, printable, quoted

DASHES = ("", "-", "–", "—", "--")
HYPHENATED = ("foot", "non", "half", "self", "two", "one")
"""At the end of a line, the hyphen after one of these is part of the word."""
Role = Literal["roll", "key", "weight"]
ROLES: tuple[Role, ...] = ("roll", "key", "weight")


class Cell(NamedTuple):
    text: str
    line: int
    column: int = 1


Grid = list[list[Cell]]


class Choices(NamedTuple):
    """Which column is which: a header, a number from 1, or "none". What is left as None is guessed."""

    roll: str | None = None
    key: str | None = None
    weight: str | None = None
    by_name: bool | None = None
    """True where the rows must have names. False where a list that could be rolled on must stay one."""
    declared: frozenset[str] = frozenset()
    """Columns that are known to hold values, so are neither rolls nor chances."""
    needs_headers: bool = False
    """The rows are for a game, which can use their figures only if it is told what they are."""
    features: frozenset[str] | None = None
    """Those of the ruleset that stat blocks are read for. With None, no stat block is looked for."""

    def of(self, role: Role) -> str:
        return (getattr(self, role) or "").strip()


class Remark(NamedTuple):
    file: str
    where: int | str
    """A line, or in a file whose lines mean nothing to its owner, the table and row."""
    message: str
    is_error: bool = False
    guess: Role | Literal["die"] | None = None
    """What was guessed, so that each front end can say how to choose otherwise."""

    def __str__(self) -> str:
        place = f"{self.file}:{self.where}" if isinstance(self.where, int) else f"{self.file}, {self.where}"
        otherwise = f"; to choose otherwise, name the {self.guess} column, or none" if self.guess in ROLES else ""
        return printable(f"{place}: {self.message}{otherwise}")


class Link(NamedTuple):
    """A roll on another table, by its id in the source."""

    target: str
    label: str


class Inline(NamedTuple):
    expression: str


class FurtherRoll(NamedTuple):
    target: str
    times: int
    unique: bool
    dice: str | None


Piece = str | Link | Inline


@dataclass
class FoundRow:
    key: Key
    """None in a list."""
    cells: list[list[Piece]]
    where: int | str
    weight: int = 1
    further: list[FurtherRoll] = field(default_factory=list)
    places: list[Cell] = field(default_factory=list)
    """Of its key, then of each cell."""

    def place(self, at: int) -> Cell:
        return self.places[at] if at < len(self.places) else Cell("", self.where if isinstance(self.where, int) else 1)


@dataclass
class FoundTable:
    file: str
    title: str
    columns: list[str]
    """Empty names where there was no header."""
    rows: list[FoundRow]
    roll: str | None = None
    description: str = ""
    ids: tuple[str, ...] = ()
    name: str = ""
    headers: list[Cell] = field(default_factory=list)
    """Where each of `columns` is written."""
    name_header: Cell | None = None
    """Set if the keys are names, as in a weapons list."""

    @property
    def is_named(self) -> bool:
        return self.name_header is not None

    def header(self, at: int) -> Cell:
        return self.headers[at] if at < len(self.headers) else self.rows[0].place(at + 1)

    def texts(self, at: int) -> list[str]:
        return ["".join(map(piece_as_text, row.cells[at])) for row in self.rows]

    def number_rows(self) -> None:
        """In a list, a cell called `weight` is the row's chance, so rows with a weight of their own need numbers."""
        if self.rows[0].key is None:
            last = 0
            for row in self.rows:
                row.key, row.weight = Span(last + 1, last := last + row.weight), 1
            self.roll = f"1d{last}"

    def with_names_in(self, fields: Mapping[str, Field]) -> "FoundTable":
        """With the names as a column too, if a field that holds text is called as their column is."""
        header, texts = self.name_header, {as_key(name) for name, each in fields.items() if each.type.kind == "text"}
        if header is None or as_key(header.text) not in texts:
            return self
        rows = [
            replace(row, cells=[*row.cells, [str(row.key)]], places=[*row.places, row.place(0)]) for row in self.rows
        ]
        return replace(self, columns=[*self.columns, header.text], headers=[*self.headers, header], rows=rows)

    def with_column_split(self, at: int, parts: Sequence[tuple[str, str]], name: str) -> "FoundTable":
        """`parts` holds each row's two cells. The second goes in a new column of this name."""
        rows = [
            replace(
                row,
                cells=[*row.cells[:at], [first], [second], *row.cells[at + 1 :]],
                places=[*row.places[: at + 2], *row.places[at + 1 :]],
            )
            for row, (first, second) in zip(self.rows, parts, strict=True)
        ]
        headers = [*self.headers[: at + 1], self.header(at)._replace(text=name), *self.headers[at + 1 :]]
        return replace(
            self, rows=rows, headers=headers, columns=[*self.columns[: at + 1], name, *self.columns[at + 1 :]]
        )


class FoundCharacter(NamedTuple):
    """One that needs no fitting to a sheet, since its reader knows the game."""

    file: str
    name: str
    sheet: dict[str, Any]
    notes: list[str]


@dataclass
class Findings:
    choices: Choices = field(default_factory=Choices)
    characters: list[FoundCharacter] = field(default_factory=list)
    tables: list[FoundTable] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    credits: list[dict[str, str]] = field(default_factory=list)
    headers: list[str] = field(default_factory=list)
    """Of every table, or the column's number where it has none."""
    chosen: set[Role] = field(default_factory=set)
    """The choices that some table had a column for."""

    def remark(self, file: str, where: int | str, message: str, is_error: bool = False) -> None:
        self.remarks.append(Remark(file, where, message, is_error))

    def guessed(self, file: str, where: int | str, message: str, guess: Role | Literal["die"]) -> None:
        self.remarks.append(Remark(file, where, message, guess=guess))

    def check_choices(self) -> None:
        for role in ROLES:
            if (choice := self.choices.of(role)) and choice.lower() != "none" and role not in self.chosen:
                hint = f"choose from {listed([*dict.fromkeys(self.headers), 'none'], 'or', 30)}"
                raise Fault(f"there is no column {quoted(choice)} to be the {role} column", hint, "bad-table")


def as_key(name: str) -> str:
    """`Power Sword` is `power_sword`."""
    return re.sub(r"[\W_]+", "_", re.sub(r"['’]", "", unicodedata.normalize("NFKC", name).casefold())).strip("_")


def as_name(title: str, taken: Container[str], otherwise: str) -> str:
    """Something that can stand in an expression, and is not yet taken."""
    name = as_key(title)[:60].rstrip("_") or otherwise
    if name[0].isdigit() or name in KEYWORDS or reads_as_dice(name) or name in ("key", "column", "steps"):
        name = f"{otherwise}_{name}"
    unique, number = name, 1
    while unique in taken:
        unique = f"{name}_{(number := number + 1)}"
    return unique


def row_key(name: str) -> str:
    """A name as a table's key: a word, even for `10` or `None`."""
    key = as_key(name)
    return f"row_{key}" if key.replace("_", "").isdigit() or key in KEYWORDS or reads_as_dice(key) else key


def piece_as_text(piece: Piece) -> str:
    return piece if isinstance(piece, str) else piece[-1]


def piece_as_template(piece: Piece) -> str:
    """A link becomes its label."""
    if isinstance(piece, Inline):
        return f"{{{piece.expression}}}"
    return (piece if isinstance(piece, str) else piece.label).replace("{", "{{").replace("}", "}}")
