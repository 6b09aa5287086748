"""CSV, TSV and .xlsx files as grids."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import Any

from rulewright.language.limits import Limits, exceeded
from rulewright.language.problems import Fault

from .found import Cell, Findings, Grid
from .rolls import read_span

_SEPARATORS = "\t;|,"
# What an export puts before a cell that a spreadsheet would otherwise run.
_GUARDED = re.compile(r"'(?='*\s*[-=+@＝＋－＠])")
_UNPACKED_RATIO = 20


def separator_of(text: str) -> str | None:
    """The one that splits the lines most alike, and best of all leaves a roll at their start."""
    if declared := re.match(r'"?sep=(.)"?\n', text):
        return declared[1]
    sample, scores = "\n".join(text.split("\n", 200)[:200]), {}
    for separator in _SEPARATORS:
        try:
            rows = [
                row for row in csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True) if any(row)
            ]
        except csv.Error:
            continue
        widths = Counter(len(row) for row in rows if len(row) > 1)
        keyed = sum(len(row) > 1 and read_span(row[0] or row[1]) is not None for row in rows)
        if widths and (
            2 * keyed >= len(rows)
            or any(len(row) > 1 and row[0].strip().lower() == "name" for row in rows[:10])
            or 3 * max(widths.values()) >= 2 * len(rows)
            or len(rows[0]) > 1 < len(rows) - 1 <= 2 * widths.total()
        ):
            scores[separator] = (keyed, max(widths.values()))
    return max(scores, key=scores.__getitem__, default=None)


def csv_grid(text: str, separator: str | None, file: str, findings: Findings) -> Grid:
    """With no separator, each line is one cell."""
    reader = csv.reader(io.StringIO(text), delimiter=separator or "\x1f", skipinitialspace=True)
    lines, grid, line = text.split("\n"), [], 1
    try:
        for row in reader:
            written = lines[line - 1]
            if reader.line_num > line and "\n".join(lines[line - 1 : reader.line_num]).count('"') % 2:
                raise csv.Error("a quote is never closed")
            if written.startswith("# ") and not any(row[1:]):
                findings.remark(file, line, "this comment was left out")
            elif not (line == 1 and re.fullmatch(r'"?sep=."?', written)):
                grid.append(list(_located(row, written, line)))
            line = reader.line_num + 1
    except csv.Error as error:
        raise Fault(f"line {line} cannot be read: {error}", "look at its quotes", "bad-table") from None
    _note_long_rows(grid, separator, file, findings)
    return grid


def _located(row: list[str], written: str, line: int) -> Iterator[Cell]:
    start = 0
    for cell in row:
        at = max(start, written.find(cell.strip().partition('"')[0][:20], start))
        yield Cell(_unguarded(cell), line, min(at, len(written)) + 1)
        start = at + len(cell.strip()) + 1


def _unguarded(cell: str) -> str:
    return cell[1:] if _GUARDED.match(cell) else cell


def _note_long_rows(grid: Grid, separator: str | None, file: str, findings: Findings) -> None:
    """A separator typed inside the last cell, without quotes, would otherwise make a column of scraps."""
    widths = [len(row) for row in grid if sum(bool(cell.text) for cell in row) > 1]
    usual = max(widths[0], Counter(widths).most_common(1)[0][0]) if widths else 0
    usual = widths[0] if widths and widths[0] == 2 and len(set(widths)) > 2 else usual
    for row in grid:
        if usual and any(cell.text.strip() for cell in row[usual:]):
            joint = f"{separator} " if separator in (",", ";") else " "
            row[usual - 1 :] = [
                row[usual - 1]._replace(text=joint.join(cell.text for cell in row[usual - 1 :] if cell.text))
            ]
            findings.remark(file, row[0].line, "this row has more cells than the others, so its last ones were joined")


def xlsx_grids(data: bytes, file: str, limits: Limits, findings: Findings) -> Iterator[tuple[str, Grid]]:
    from openpyxl import load_workbook

    try:
        if (
            sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > _UNPACKED_RATIO * limits.file_bytes
        ):
            raise exceeded(limits, "file_bytes")
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (
                load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)
            )
            sheets = [
                (each.title, _sheet(each, formulas[each.title], file, limits, findings)) for each in values.worksheets
            ]
    except Fault:
        raise
    except Exception as error:  # openpyxl raises whatever its zip and XML readers do
        raise Fault(
            f"this is not a readable .xlsx file ({error})", "save it again, or save it as CSV", "bad-table"
        ) from None
    return ((title, grid) for title, grid in sheets if grid)


def _sheet(sheet: Any, formulas: Any, file: str, limits: Limits, findings: Findings) -> Grid:
    sheet.reset_dimensions()
    grid, cells, unsaved = [], 0, set()
    for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if (cells := cells + 1 + len(row)) > 20 * limits.yaml_values:
            raise exceeded(limits, "yaml_values")
        unsaved |= {(line, at) for at, value in enumerate(row) if value is None}
        if any(value is not None for value in row):
            grid.append([Cell(_cell_text(value), line, at + 1) for at, value in enumerate(row)])
    if unsaved:
        formulas.reset_dimensions()
        for line, row in enumerate(formulas.iter_rows(values_only=True), 1):
            if any((line, at) in unsaved and str(value).startswith("=") for at, value in enumerate(row)):
                findings.remark(
                    file, line, "a formula here has no saved value; open the file in a spreadsheet, and save it"
                )
    return grid


def _cell_text(value: Any) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value).replace("\xa0", " ")
