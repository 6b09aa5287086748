"""What can go wrong, where, and how it is worded."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from typing_extensions import TypedDict

# Control characters, direction overrides and lone surrogates: none may reach a terminal as they are.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_EXCERPT_WIDTH = 120


def printable(text: str) -> str:
    """Spell out whatever a terminal would obey instead of showing."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def shorten(text: str, width: int = 60) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def quoted(text: object) -> str:
    return f'"{shorten(str(text))}"'


def listed(items: Iterable[object], last: str = "and", most: int = 12) -> str:
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def folded(name: str) -> str:
    """The spelling under which typed names match: any letter case, with - or _."""
    return name.strip().casefold().replace("-", "_").replace(" ", "_")


def nearest(name: str, known: Iterable[str], cutoff: float = 0.66) -> str | None:
    from difflib import get_close_matches
    from itertools import islice

    by_folded = {folded(each)[:40]: each for each in islice(known, 2000)}
    close = get_close_matches(folded(name)[:40], by_folded, n=1, cutoff=cutoff)
    return by_folded[close[0]] if close else None


class Hint(str):
    """A hint that an editor can carry out, by putting one piece of text for another in the problem's line."""

    swap: tuple[str, str]


def swapping(old: str, new: str, words: str = "") -> Hint:
    hint = Hint(words or f'did you mean "{new}"?')
    hint.swap = str(old), str(new)
    return hint


def near_ones(name: str, known: Iterable[str]) -> str:
    """A hint for a long list, such as one of weapons, where several may be near."""
    from difflib import get_close_matches

    names, typed = list(known), folded(name)[:40]
    close = [*get_close_matches(typed, names, cutoff=0.66), *(each for each in names if typed and typed in each)]
    if not close:
        return f"choose from {listed(names, 'or')}"
    return swapping(name, close[0], f"did you mean {listed(map(quoted, list(dict.fromkeys(close))[:5]), 'or')}?")


def suggest(name: str, known: Iterable[object], otherwise: str = "") -> str:
    """A hint that offers the nearest name, or else all of them."""
    names = [str(each) for each in known]
    if close := nearest(name, names):
        return swapping(name, close)
    return otherwise or (f"choose from {listed(names, 'or')}" if names else "there are none to choose from")


Severity = Literal["error", "warning"]


class ProblemJson(TypedDict):
    """One thing wrong with a file. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    severity: Severity
    code: str
    message: str
    hint: str


class ErrorDetail(TypedDict):
    """What failed. The code is stable, and the problems locate it when a file is at fault."""

    code: str
    message: str
    problems: list[ProblemJson]


class ErrorJson(TypedDict):
    """A failure."""

    error: ErrorDetail


@dataclass(frozen=True)
class Problem:
    """One thing wrong with a file. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    severity: Severity
    code: str
    message: str
    hint: str
    _excerpt: str = field(default="", compare=False, repr=False)
    _width: int = field(default=1, compare=False, repr=False)
    _swap: tuple[str, str] | None = field(default=None, compare=False, repr=False)

    def to_json(self) -> ProblemJson:
        return {
            "file": self.file,
            "line": self.line,
            "column": self.column,
            "severity": self.severity,
            "code": self.code,
            "message": self.message,
            "hint": self.hint,
        }

    def __str__(self) -> str:
        heading = printable(f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.message} [{self.code}]")
        if not self._excerpt.strip():
            return f"{heading}\n      {printable(self.hint)}".rstrip()
        start = max(0, self.column - 1 - _EXCERPT_WIDTH // 2) if len(self._excerpt) > _EXCERPT_WIDTH else 0
        shown = self._excerpt[start : start + _EXCERPT_WIDTH].replace("\t", " ")
        offset = self.column - 1 - start
        carets = " " * len(printable(shown[:offset])) + "^" * max(1, min(self._width, len(shown) - offset))
        first, *more = printable(self.hint).split("\n")
        lines = [heading, f"{self.line:>5} | {printable(shown)}", f"      | {carets} {first}"]
        return "\n".join(line.rstrip() for line in [*lines, *(f"      | {each}" for each in more)])


def width_of(problem: Problem) -> int:
    """How many characters it underlines."""
    return max(1, problem._width)


def swap_of(problem: Problem) -> tuple[str, str] | None:
    """The text that starts in its line, and what its hint would put there."""
    return problem._swap


class Error(Exception):
    """Every failure that Rulewright reports. `code` is stable; `problems` locates it when a file is at fault."""

    def __init__(self, message: str, code: str = "bad-input", problems: Sequence[Problem] = ()) -> None:
        super().__init__(printable(message))
        self.message = printable(message)
        self.code = code
        self.problems = list(problems)

    def to_json(self) -> ErrorJson:
        problems = [problem.to_json() for problem in self.problems]
        return {"error": {"code": self.code, "message": self.message, "problems": problems}}


class Refused(Error):
    """A `require` step turned the run down. `dice` and `answers` are those that it had used, for a replay."""

    def __init__(self, message: str, code: str = "refused", problems: Sequence[Problem] = ()) -> None:
        super().__init__(message, code, problems)
        self.dice: list[int] = []
        self.answers: dict[str, Any] = {}


def failure(problems: Sequence[Problem], code: str) -> Error:
    return Error("\n".join(map(str, problems)), code, problems)


class Fault(Exception):
    """A cause whose file and line are not known yet. Whoever knows them turns it into a Problem or an Error."""

    def __init__(self, message: str, hint: str = "", code: str = "bad-value", span: tuple[int, int] | None = None):
        super().__init__(f"{message}; {hint}" if hint else message)
        self.message = message
        self.hint = hint
        self.code = code
        self.span = span

    def about(self, subject: str) -> "Fault":
        """The same fault, for a message that was written to follow its subject."""
        joint = "" if self.message[:1] in ".[" else " "
        return Fault(subject + joint + self.message, self.hint, self.code, self.span)

    def as_error(self) -> Error:
        return Error(str(self), "limit" if self.code == "limit" else "bad-input")
