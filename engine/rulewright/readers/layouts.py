"""Rearranges the layouts that books use to save space into plain grids, with one roll for each row."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from rulewright.language.keys import Span

from .found import DASHES, Cell, Grid
from .rolls import die_in, read_span

_TWO_DICE = re.compile(r"\b1?d(\d{1,2}) ?[;,/] ?1?d(\d{1,2})\b", re.I)


def is_unbroken(spans: Iterable[Span | None]) -> bool:
    return all(one and after and one.high + 1 == after.low for one, after in pairwise(spans))


def spans_of(cells: Iterable[Cell]) -> list[Span | None]:
    return [read_span(cell.text) for cell in cells if cell.text not in DASHES]


def side_by_side(header: Sequence[str], rows: Grid) -> list[int]:
    """The roll columns of one table that is printed in several parts, each under the same header or none."""
    for step in range(2, len(header) // 2 + 1):
        starts = list(range(0, len(header) - 1, step))
        if len({tuple(header[at : at + step]) for at in starts}) == 1:
            spans = spans_of(row[at] for row in rows for at in starts)
            if len(spans) > len(rows) and all(spans) and is_unbroken(sorted(filter(None, spans))):
                return starts
    return []


def named_parts_stacked(header: list[Cell], rows: Grid) -> tuple[list[Cell], Grid]:
    """`Item Cost Item Cost` heads one list of named things, printed in two parts."""
    names = [cell.text for cell in header]
    for step in range(2, len(names) // 2 + 1):
        if all(names) and names == names[:step] * (len(names) // step):
            parts = [row[at : at + step] for at in range(0, len(names), step) for row in rows]
            return header[:step], [row for row in parts if any(cell.text for cell in row)]
    return header, rows


def with_dice_as_digits(header: list[Cell], rows: Grid) -> tuple[list[Cell], Grid]:
    """Under `1d6;1d6`, the key `2;1-3` is 21-23, as on a d66."""
    if not (dice := _TWO_DICE.search(header[0].text[:100])):
        return header, rows
    base, joined = 10 if int(dice[2]) < 10 else 100, []
    for row in rows:
        tens, _, units = re.sub("[,/]", ";", row[0].text).partition(";")
        first, second = read_span(tens), read_span(units)
        if not (first and second and first.low >= 0 and first.high < 100 and second.low >= 0 and second.high < base):
            return header, rows
        for start in range(int(first.low) * base, int(first.high) * base + 1, base):
            joined.append([row[0]._replace(text=str(Span(start + second.low, start + second.high))), *row[1:]])
    return [header[0]._replace(text=f"1d{dice[1]} * {base} + 1d{dice[2]}"), *header[1:]], joined


def tables_in_rows(header: list[Cell], rows: Grid) -> list[tuple[str, Grid]]:
    """Where the rolls run along each row and the results are the header, every row is a table, named at its left."""
    if any(read_span(row[0].text) for row in rows):
        return []
    spans = [spans_of(row[1:]) for row in rows]
    if not (
        all(cell.text for cell in header[1:])
        and all(each and each[0] and each[0].low <= 4 and is_unbroken(each) for each in spans)
        and any(len(each) > 1 and any(span and span.low < span.high for span in each) for each in spans)
        and len({each[-1].high for each in spans if each[-1]}) == 1
        and not any(die_in(cell.text) for cell in header[1:])
    ):
        return []
    top = [header[0]._replace(text=die_in(header[0].text) or "roll"), header[0]._replace(text="result")]
    pairs = ([[roll, result] for roll, result in zip(row[1:], header[1:], strict=True)] for row in rows)
    return [
        (row[0].text, [top, *(pair for pair in each if pair[0].text not in DASHES)])
        for row, each in zip(rows, pairs, strict=True)
    ]
