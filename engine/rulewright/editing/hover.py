"""What the word at the cursor is, and where it is defined."""

import dataclasses
import math
import re

from rulewright.api.rulesets import odds
from rulewright.language.budget import Budget
from rulewright.language.expressions.parser import parse
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.nodes import Text
from rulewright.language.problems import Error, Fault
from rulewright.language.reach import reach_of
from rulewright.reports.figures import percent
from rulewright.reports.table_rows import row_chances

from .completion import names_at
from .cursor import Cursor, cursor_at
from .documents import Document, Lines
from .mending import MARKER
from .names import Name
from .shapes import Definition, Hover, Position

_DICE = re.compile(
    r"(?<!\w)\d*d(?:\d+|%|F)(?:(?:[a-z]{2,3}|!!|!o|!)(?:[<>]?=?\d+)?)*(?: *[-+] *\d+(?![\w.(]| *[*/%]))?(?!\w)", re.I
)
_QUICK = dataclasses.replace(DEFAULT_LIMITS, odds_work=200_000)


def hover(document: Document, position: Position) -> Hover | None:
    offset = document.offset(position)
    if dice := _dice(document, offset):
        return dice
    if (cursor := cursor_at(document, offset)) is None:
        return None
    word, name = _named(document, cursor)
    if name is None:
        return _row(document, cursor)
    title = f"{name.label}: {name.detail}" if name.detail and name.kind != "function" else name.detail or name.label
    return {"range": document.range(word.start, word.end), "title": title, "text": name.description}


def definition(document: Document, position: Position) -> Definition | None:
    cursor = cursor_at(document, document.offset(position))
    name = cursor and _named(document, cursor)[1]
    if not name or not name.place:
        return None
    place, word = name.place, name.label
    if cursor and place.source.text == cursor.marked_text and MARKER in place.source.line(place.line):
        # The marker is not as long as the word that it stood for, so only the line can be trusted.
        start, end = document.line_around(document.offset_of(place.line, 1))
        start = max(start, document.text.find(word, start, end))
        return {"file": place.source.name, "range": document.range(start, min(end, start + len(word)))}
    return {"file": place.source.name, "range": Lines(place.source.text).range_of(place)}


def _named(document: Document, cursor: Cursor) -> tuple[Cursor, Name | None]:
    if cursor.start == cursor.end and cursor.text == MARKER:
        return cursor, None
    cursor, found = names_at(document, cursor, as_typed=True)
    word, is_called = document.text[cursor.start : cursor.end], document.text.startswith("(", cursor.end)
    fitting = (name for name in found if name.label == word and (is_called or name.ending != "("))
    return cursor, next(fitting, None)


def _dice(document: Document, offset: int) -> Hover | None:
    start, end = document.line_around(offset)
    found = next(
        (each for each in _DICE.finditer(document.text, start, end) if each.start() <= offset <= each.end()), None
    )
    if found is None:
        return None
    try:
        with Budget(_QUICK):
            reach = reach_of(parse(found[0], _QUICK))
    except Fault:
        return None
    if not reach:
        return None
    low, high = reach[0].low, reach[-1].high
    title = f"{found[0]}: {low:,} or more" if high == math.inf else f"{found[0]}: from {low:,} to {high:,}"
    try:
        mean = (
            f"The mean is {float(odds(found[0], limits=_QUICK).mean('value') or 0):,.2f}".rstrip("0").rstrip(".") + "."
        )
    except Error:
        mean = ""
    return {"range": document.range(*found.span()), "title": title, "text": mean}


def _row(document: Document, cursor: Cursor) -> Hover | None:
    keys = [level.key for level in cursor.levels]
    if len(keys) < 4 or (keys[0], keys[2]) != ("tables", "rows") or not (program := document.loaded.program):
        return None
    if (table := program.tables.get(str(keys[1]))) is None:
        return None
    rows = cursor.levels[3]
    line = (rows.key if isinstance(rows.key, Text) else rows.node[rows.key]).place.line  # type: ignore[index]
    with Budget(program.limits):
        chances = row_chances(program, table)
    for row, chance in zip(table.rows, chances or (), strict=False):
        if (row.origin.place.source.name, row.origin.place.line) == (document.name, line):
            text = f"{percent(chance)} of rolls of {table.roll} find this row."
            return {"range": document.range(cursor.start, cursor.end), "title": f"Row {row.label}", "text": text}
    return None
