"""YAML values that remember where they were written. Every scalar stays text until a field types it."""

import re
from collections.abc import Container, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from .problems import Fault, Hint, Problem, Severity

_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")


class Source:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self.may_wait = False
        """It is known to have no problem, so it is read and compiled only as far as it is used."""
        self.sealed_with: frozenset[Source] = frozenset()
        """Of a bundled file: itself and its bases. These files gain ids and `using` from release to release, and that
        must never disturb the names in a GM's own house rules."""

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_BREAK.split(self.text)

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""


class Place(NamedTuple):
    """From one position up to another, counting from 1."""

    source: Source
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1

    def written(self) -> str:
        if self.line == self.end_line:
            return self.source.line(self.line)[self.column - 1 : self.end_column - 1]
        lines = self.source.lines[self.line - 1 : self.end_line] or [""]
        lines[-1] = lines[-1][: self.end_column - 1]
        lines[0] = lines[0][self.column - 1 :]
        return "\n".join(lines)

    def problem(self, code: str, message: str, hint: str, severity: Severity = "error") -> Problem:
        excerpt = self.source.line(self.line)
        end = self.end_column if self.end_line == self.line else len(excerpt) + 1
        width, swap = end - self.column, hint.swap if isinstance(hint, Hint) else None
        return Problem(
            self.source.name, self.line, self.column, severity, code, message, str(hint), excerpt, width, swap
        )

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}"


class Text(str):
    place: Place
    style = ""

    def within(self, start: int, end: int) -> Place:
        """Where characters of the value stand in the file, despite quotes, folding and indentation."""
        line, column = self.place.line, self.place.column
        written = self.place.written()
        at = written.find("\n") + 1 if self.style in ("|", ">") else len(self.style)
        start = min(start, len(self.rstrip()) - 1)
        for character in self[: max(start, 0) + 1]:
            if not character.isspace() and (found := written.find(character, at)) >= 0:
                at = found + 1
        before = written[: max(at - 1, 0)]
        if "\n" in before:
            line, column = line + before.count("\n"), 1
        column += len(before.rpartition("\n")[2])
        return Place(self.place.source, line, column, line, column + max(1, end - start))

    @property
    def is_blank(self) -> bool:
        return not self.style and self in ("", "~", "null", "Null", "NULL")


class Map(dict[Any, Any]):
    place: Place
    damaged = False
    """The schema found a fault here, so what is missing from it must not be reported a second time."""

    def key(self, name: str) -> Text:
        found: Text = next(key for key in self if key == name)
        return found


class Seq(list[Any]):
    place: Place
    bracketed = False
    """Written as [a, b], and so perhaps an expression. A list of mappings cannot be one."""
    hooks: tuple["Hook", ...] = ()
    """In a list of steps: where features change it."""


class Hook(NamedTuple):
    """One of a feature's `changes`. It stands before the step at `start`, and in place of those up to `end`."""

    feature: str
    change: Map
    start: int
    end: int
    within: frozenset[str] = frozenset()
    """Where features share their steps: those in whose use it comes in. Empty for all."""
    is_own: bool = False
    """It is a change to the feature's own action."""


Node = Text | Map | Seq


def text_at(value: str, place: Place) -> Text:
    text = Text(value)
    text.place = place
    return text


def map_at(place: Place, entries: Any = ()) -> Map:
    mapping = Map(entries)
    mapping.place = place
    return mapping


def seq_at(place: Place, items: Any = ()) -> Seq:
    sequence = Seq(items)
    sequence.place = place
    return sequence


def lone_text(value: str, name: str) -> Text:
    """Text that is the whole of its source, such as an expression typed on the command line."""
    source = Source(name, value)
    return text_at(value, Place(source, 1, 1, len(source.lines), len(source.lines[-1]) + 1))


def section(mapping: Map, name: str) -> Map:
    """The mapping under a key that may be missing or left blank."""
    found = mapping.get(name)
    return found if isinstance(found, Map) else map_at(mapping.place)


def items(mapping: Map, name: str) -> list[Any]:
    """The list under a key that may be missing, blank, or one item written without a list."""
    found = mapping.get(name)
    if isinstance(found, Seq):
        return found
    return [] if found is None or (isinstance(found, Text) and found.is_blank) else [found]


def copied(node: Node) -> Node:
    """House rules change nodes in place and ids are told apart by identity, so no node may stand in two places."""
    copy: Node
    if isinstance(node, Text):
        copy = Text(node)
    else:
        copy = Seq(map(copied, node)) if isinstance(node, Seq) else Map({key: copied(node[key]) for key in node})
    vars(copy).update(vars(node))
    return copy


def plain(node: Any) -> Any:
    if isinstance(node, dict):
        return {str(key): plain(value) for key, value in node.items()}
    return [plain(item) for item in node] if isinstance(node, list) else str(node)


def locate(fault: Fault, node: Node) -> Place:
    return node.within(*fault.span) if fault.span and isinstance(node, Text) else node.place


class Report:
    """Collects the problems of one ruleset."""

    MOST = 200

    class Full(Exception):
        """Looking further is pointless: a limit was passed, or there are more problems than anyone would read."""

    def __init__(self) -> None:
        self._problems: dict[Problem, None] = {}
        self.failed = False
        self.errors = 0

    def error(self, where: Node | Place, code: str, message: str, hint: str) -> None:
        self.failed = True
        self.errors += 1
        self._add(where, code, message, hint, "error")
        if self.errors >= self.MOST or code == "limit":
            raise self.Full

    def warn(self, where: Node | Place, code: str, message: str, hint: str) -> None:
        if len(self._problems) < self.MOST:
            self._add(where, code, message, hint, "warning")

    def fault(self, node: Node, fault: Fault) -> None:
        self.error(locate(fault, node), fault.code, fault.message, fault.hint or "correct this value")

    def _add(self, where: Node | Place, code: str, message: str, hint: str, severity: Severity) -> None:
        place = where if isinstance(where, Place) else where.place
        if place.source.sealed_with and code in ("unknown-name", "maybe-unset"):
            hint = "a step that your house rule replaces or deletes gave it its value, so set it in yours"
        self._problems[place.problem(code, message, hint, severity)] = None

    @property
    def problems(self) -> list[Problem]:
        return sorted(self._problems, key=lambda problem: (problem.file, problem.line, problem.column))


def mappings_in(node: Node) -> Iterator[Map]:
    """Every mapping, however deep, each before those inside it."""
    if isinstance(node, Map):
        yield node
    for child in node.values() if isinstance(node, Map) else node if isinstance(node, Seq) else ():
        if isinstance(child, Map | Seq):
            yield from mappings_in(child)


def verbs_among(step: Map, verbs: Container[str]) -> list[Text]:
    """`while` is a verb of its own, and also a key of `apply`."""
    return [key for key in step if key in verbs and not (key == "while" and "apply" in step)]
