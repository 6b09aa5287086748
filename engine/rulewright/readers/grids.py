"""Reads the tables in a grid of cells: rolled, listed or found by name."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from rulewright.language.inputs import read_number
from rulewright.language.keys import Span
from rulewright.language.problems import quoted

from . import layouts
from .columns import Columns
from .found import DASHES, ROLES, Cell, Findings, FoundRow, FoundTable, Grid, Role, as_key
from .headers import (
    Start,
    find_start,
    header_word,
    looks_like_key,
)
from .rolls import die_in, is_date, read_span, roll_for

_BROKEN_WORD = re.compile(r"\xad\s*|(?<=[a-z])-\n(?=[a-z])")
_DATE_SERIALS = Span(36526, 60000)


def read_grid(grid: Grid, file: str, title: str, findings: Findings, in_prose: bool = False) -> None:
    """A table `in_prose` starts with its header, and is left out if it has no rolls, chances or names."""
    has_header = in_prose and any(cell.text for cell in grid[0]) and not looks_like_key(grid[0][0])
    if not (grid := _squared(grid)):
        return
    choices = findings.choices
    expected = {*choices.declared, *(header_word(choices.of(role)) for role in ROLES if choices.of(role).isalpha())}
    start = Start(1, True) if has_header else find_start(grid, expected - {"none"})
    if start.is_guess:
        message = "this row was taken as the header; if it is not one, add one above it"
        findings.remark(file, grid[start.row - 1][0].line, message)
    findings.tables += _GridReader(grid, start, file, title, findings, in_prose).tables()


def _squared(grid: Grid) -> Grid:
    """Without empty rows and columns, and with every row as long as the longest."""
    rows = [[cell._replace(text=_BROKEN_WORD.sub("", cell.text.strip())) for cell in row] for row in grid]
    rows = [row for row in rows if any(cell.text for cell in row)]
    used = sorted({at for row in rows for at, cell in enumerate(row) if cell.text})[:200]
    return [[row[at] if at < len(row) else row[-1]._replace(text="") for at in used] for row in rows]


class _GridReader(Columns):
    def __init__(self, grid: Grid, start: Start, file: str, title: str, findings: Findings, in_prose: bool) -> None:
        super().__init__(grid, start, title, findings, in_prose)
        self.file = file

    def remark(self, line: int, message: str, is_error: bool = False) -> None:
        self.findings.remark(self.file, line, message, is_error)

    def guessed(self, at: int, meaning: str, role: Role) -> None:
        column = f"the column {quoted(self.header[at])}" if self.header[at] else f"column {at + 1}"
        self.findings.guessed(self.file, self.line, f"{column} was taken as {meaning}", role)

    def tables(self) -> list[FoundTable]:
        roll, key, weight = map(self.chosen, ROLES)
        if not self.rows:
            return []
        if sum(at is not None for at in (roll, key, weight)) > 1:
            self.remark(self.line, "rows are found by a roll, a key or a weight, so name only one of them", True)
            return []
        if key is None and self.choices.by_name:
            key = self.required_name_column()
        if key is not None:
            is_numbered = not self.choices.by_name and all(looks_like_key(row[key]) for row in self.rows)
            return self.rolled([key], has_roll=False) if is_numbered else self.named(key)
        if roll is not None:
            return self.rolled([roll])
        if weight is not None:
            return self.listed(weight)
        return self.guessed_tables()

    def guessed_tables(self) -> list[FoundTable]:
        if "key" in self.names and not self.is_refused("key"):
            at = self.names.index("key")
            if not any(before < at for before in self.roll_columns()):
                return self.rolled([at], has_roll=False)
        if not self.is_refused("roll"):
            if inner := layouts.tables_in_rows(self.header_cells, self.rows):
                message = "the rolls run along the rows, so each row became a table of the headers above them"
                self.findings.guessed(self.file, self.line, message, "roll")
                for name, grid in inner:
                    read_grid(grid, self.file, f"{self.title} {name}", self.findings, in_prose=True)
                return []
            self.join_from_and_to()
            if self.in_prose and self.choices.by_name is None and self.is_ladder():
                self.guessed(0, "the key, so rows are found by it and not rolled", "key")
                return self.rolled([0], has_roll=False)
            if rolls := layouts.side_by_side(self.header, self.rows) or self.roll_columns():
                if self.is_doubtful_roll(rolls[0]):
                    self.guessed(rolls[0], "the roll", "roll")
                return self.rolled(rolls)
        weight, key = self.weight_column(), self.catalogue_key()
        is_priced = self.choices.by_name is None and not self.is_refused("key") and self.has_figures_beside_words()
        if is_priced and self.in_prose and self.header[0] and key is None:
            key = 0
        if key is not None and (weight is None or self.names[weight] == "weight"):
            if self.choices.by_name is None:
                self.guessed(key, "the key, so rows are found by name and not rolled", "key")
                if weight is not None:
                    self.guessed(weight, "what each thing weighs, and not how likely it is", "weight")
            return self.named(key)
        if weight is None and self.in_prose and not any(map(self.is_refused, ROLES)):
            self.findings.guessed(self.file, self.line, "this table has no column of rolls, so it was left out", "key")
            return []
        if is_priced and not any(self.header) and not any(map(self.choices.of, ROLES)):
            message = "these rows have no header, so their figures are unknown; add one, such as Name, Damage"
            if self.choices.needs_headers:
                self.remark(self.line, message, is_error=True)
            else:
                self.remark(self.line, f"{message}, unless they are a list to roll on")
        is_numbered = self.width > 1 and all(looks_like_key(row[0]) for row in self.rows) and weight != 0
        if is_numbered and not self.is_refused("roll") and not self.is_declared(0):
            self.guessed(0, "a figure of each row, since it does not run as a roll does", "roll")
        if weight is not None and self.names[weight] == "weight":
            if any(_weight(row[weight].text) is None for row in self.rows):
                message = "the weight column is not all numbers, so it was kept as text, and rows are equally likely"
                self.findings.guessed(self.file, self.line, message, "weight")
                return self.listed(None)
            self.guessed(weight, "how likely each row is", "weight")
        return self.listed(weight)

    def named(self, key: int) -> list[FoundTable]:
        columns, rows = [at for at in range(self.width) if at != key], []
        seen = Counter[str]()
        may_have_headings = self.choices.by_name is None and len(columns) > (0 if self.in_prose else 1)
        for row in self.rows:
            cells = [row[at] for at in columns]
            if row is self.rows[-1] and as_key(row[key].text) in ("total", "totals", "sum"):
                self.remark(row[key].line, "this row of totals was left out")
            elif may_have_headings and not any(each.text for each in cells):
                self.remark(row[key].line, f"{quoted(row[key].text)} stands alone, so it was left out as a heading")
            elif as_key(row[key].text):
                name = " ".join(row[key].text.split())
                seen[as_key(name)] += 1
                if self.in_prose and self.choices.by_name is None and (count := seen[as_key(name)]) > 1:
                    # One such table should not cost a whole chapter's others.
                    self.remark(row[key].line, f"{quoted(name)} is here again, so this one became {name} {count}")
                    name = f"{name} {count}"
                rows.append(FoundRow(name, [[each.text] for each in cells], row[key].line, places=[row[key], *cells]))
            else:
                self.remark(row[key].line, "this row has no name, so it was left out")
        table = self.table(columns, rows)
        table.columns, table.name_header = table.columns[: len(columns)], self.header_cells[key]
        return [table] if rows else []

    def rolled(self, rolls: list[int], has_roll: bool = True) -> list[FoundTable]:
        groups = [(roll, self.columns_beside(roll, rolls)) for roll in rolls]
        tables = [self.keyed(roll, columns, len(rolls) > 1, has_roll) for roll, columns in groups]
        if len(tables) > 1 and self.continues(groups, tables):
            tables[0].rows = [row for table in tables for row in table.rows]
            tables, groups = tables[:1], groups[:1]
        for table, (roll, columns) in zip(tables, groups, strict=True):
            if len(tables) > 1:
                shares_text = sum(columns == others for _, others in groups) > 1
                table.title += " " + self.header[roll if shares_text or not columns else columns[0]]
            if has_roll:
                self.choose_roll(table, die_in(self.header[roll]) or self.die_in_title())
        return [table for table in tables if table.rows]

    def continues(self, groups: list[tuple[int, list[int]]], tables: list[FoundTable]) -> bool:
        """One table printed in several columns."""
        headers = {tuple(self.header[at] for at in (roll, *columns)) for roll, columns in groups}
        spans = sorted(row.key for table in tables for row in table.rows if isinstance(row.key, Span))
        return len(headers) == 1 and not any(one.overlaps(after) for one, after in pairwise(spans))

    def keyed(self, roll: int, columns: list[int], shared: bool, has_roll: bool) -> FoundTable:
        written = [row[roll].text for row in self.rows]
        percentile = not any(re.match(r"'?00\s*[-–—]", text) for text in written) and written[:1] != ["00"]
        spans = [read_span(text, percentile) for text in written]
        small = sum(span is not None and span.low < 1001 for span in spans)
        rows = []
        for row, span in zip(self.rows, spans, strict=True):
            cell = row[roll]
            is_serial = span and span.overlaps(_DATE_SERIALS) and span.low == span.high and len(spans) < 2000 and small
            if is_date(cell.text) or is_serial:
                cause = "a spreadsheet has turned a range into a date. Format the column as text, and type it again"
                self.remark(cell.line, f"the roll {quoted(cell.text)} is a date: {cause}", is_error=True)
            elif span or (not has_roll and cell.text):
                cells = [row[at] for at in columns]
                rows.append(
                    FoundRow(
                        span or cell.text, [[each.text] for each in cells] or [[""]], cell.line, places=[cell, *cells]
                    )
                )
            elif not (shared and cell.text in DASHES):
                text = " | ".join(each.text for each in row if each.text)
                cause = f"its roll {quoted(cell.text)} is not a number or a range" if cell.text else "it has no roll"
                self.remark(cell.line, f"the row {quoted(text)} was left out, because {cause}")
        return self.table(columns, rows)

    def table(self, columns: Sequence[int], rows: list[FoundRow]) -> FoundTable:
        names, headers = [self.header[at] for at in columns] or [""], [self.header_cells[at] for at in columns]
        return FoundTable(self.file, self.title, names, rows, description=" ".join(self.above), headers=headers)

    def choose_roll(self, table: FoundTable, header: str | None) -> None:
        spans = [row.key for row in table.rows if isinstance(row.key, Span)]
        if not spans:
            return
        if spans[-1] == (0, 0) and len(spans) > 1 and max(span.high for span in spans) == 9 and spans[0].low == 1:
            table.rows[-1].key = spans[-1] = Span(10, 10)  # the 0 of a d10
        table.roll, guessed = roll_for(spans, header)
        if guessed:
            message = f"no die is named, so {table.roll} was taken from the ranges; change it if it is wrong"
            self.findings.guessed(self.file, self.line, message, "die")

    def listed(self, weighted: int | None) -> list[FoundTable]:
        weights = [Fraction(1) if weighted is None else self.weight(row[weighted]) for row in self.rows]
        columns = [at for at in range(self.width) if at != weighted]
        scale = math.lcm(*(each.denominator for each in weights if each))
        rows = []
        for row, weight in zip(self.rows, weights, strict=True):
            if weight:
                cells = [row[at] for at in columns]
                rows.append(
                    FoundRow(
                        None, [[each.text] for each in cells], row[0].line, int(weight * scale), places=[row[0], *cells]
                    )
                )
            else:
                cause = "0, so it was left out" if weight == 0 else "not a number of 0 or more"
                self.remark(row[0].line, f"this row's weight is {cause}", is_error=weight is None)
        return [self.table(columns, rows)] if rows and columns else []

    def weight(self, cell: Cell) -> Fraction | None:
        text = cell.text.removesuffix("%").strip()
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
            self.remark(
                cell.line, f"the weight {text} could be thousands or a fraction; write it without the mark", True
            )
        return _weight(text)


def _weight(text: str) -> Fraction | None:
    number = read_number(text.removesuffix("%").replace(",", ".")[:30]) if text else 1
    return None if number is None or number < 0 else Fraction(number)
