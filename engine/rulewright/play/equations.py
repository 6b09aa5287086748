"""Words a formula for the trace: as it was written, with its numbers filled in, and its value."""

import re
from typing import NamedTuple

from rulewright.compiler.program import Program
from rulewright.language.budget import Budget
from rulewright.language.captions import Caption, Formula, Part, TraceKind
from rulewright.language.differences import describe_change
from rulewright.language.primitives import CAST
from rulewright.language.problems import Fault
from rulewright.language.values import Value, as_written, is_number

from .recording import Computed, Variables

_DIGITS = re.compile(r"[0-9]+")
_UNREACHED = object()


class Worded(NamedTuple):
    filled: str
    kind: TraceKind
    lines: tuple[str, ...]
    length: int
    """Its share of the trace's limit, which counts heavy work as well as words."""


def worded(program: Program, event: Computed, rolled: Variables) -> Worded:
    """`rolled` holds the dice of the step in hand."""
    caption, source, filled, work = event.caption, "", "", 0
    if caption.formula:
        with Budget(program.limits) as spending:
            source, filled = caption.formula.source, _filled_in(caption.formula, event.read, rolled, spending)
        source, filled, work = (
            " ".join(source.split()),
            " ".join(filled.split()),
            spending.limits.work - spending.work_left,
        )
    lines = tuple(_lines(caption, source, filled, event.value))
    filled = f"{caption.sets} = {filled}" if caption.sets and filled else filled
    kind = "test" if caption.kind == "skipped" and event.value else caption.kind
    return Worded(filled, kind, lines, sum(map(len, lines)) + len(filled) + work)


def _lines(caption: Caption, source: str, filled: str, value: Value) -> list[str]:
    role, subject, words = caption.role, caption.subject, caption.words
    if role == "change":
        return describe_change(f"{value[0]}'s {subject}", *value[1:])
    if role == "row":
        found = "" if as_written(value).strip("'") == words else f"{as_written(value)} is in "
        return [f"{subject}: {found}row {words}"]
    # Numbers are worth filling in; `true and not false` is not.
    filled = filled if _DIGITS.findall(filled) not in ([], _DIGITS.findall(source)) else ""
    if role == "test":
        no = "no, so instead:" if subject == "if" and caption.kind == "test" else "no"
        return [f"{words} {source}{f' ({filled})' if filled else ''}: {'yes' if value else no}"]
    equation = " = ".join(dict.fromkeys(filter(None, (source, filled, as_written(value)))))
    return [line for line in f"{words or subject + ' ='} {equation}".split("\n") if line]


def _filled_in(formula: Formula, read: Variables, rolled: Variables, spending: Budget) -> str:
    """Of `a if c else b`, only the side that was taken is filled in."""

    def peek(part: Part) -> Value:
        """Dice on the side of an `if` that was not taken have no value, nor has what would fail there."""
        if any(name not in (rolled if name[0] == "$" and name != CAST else read) for name in part.expression.reads):
            return _UNREACHED
        try:
            return spending.sized(part.expression.evaluate(read))
        except Fault:
            return _UNREACHED

    source, filled, at = formula.source, [], 0
    holes: list[tuple[int, int, Part | None]] = []
    for part in formula.filled_in:
        if part.kind != "choice":
            holes.append((part.start, part.end, part))
        elif (taken := peek(part.parts[0])) is not _UNREACHED:
            if_at, else_at = part.value
            holes.append((if_at, part.end, None) if taken else (part.start, else_at, None))
    for start, end, hole in sorted(holes, key=lambda each: (each[0], -each[1])):
        value = _UNREACHED if start < at else "" if hole is None else peek(hole)
        if value is not _UNREACHED:
            text = "" if hole is None else as_written(value)
            could_mislead = is_number(value) and (text[0] == "-" or "/" in text) and end - start < len(source)
            filled += [source[at:start], f"({text})" if could_mislead else text]
            at = end
    return "".join(filled) + source[at:]
