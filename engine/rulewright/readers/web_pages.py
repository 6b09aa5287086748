"""The tables in HTML: a saved web page, or a `<table>` inside Markdown."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from .found import Cell, Findings, Grid
from .grids import read_grid

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BREAKS = ("br", "p", "div", "li")
_WIDEST = 200


@dataclass
class _Box:
    """A `<td>` or a `<th>`."""

    line: int
    column: int
    is_header: bool
    across: int
    down: int
    parts: list[str] = field(default_factory=list)

    @property
    def cell(self) -> Cell:
        lines = (" ".join(line.split()) for line in "".join(self.parts).split("\n"))
        return Cell("\n".join(filter(None, lines)), self.line, self.column)


@dataclass
class HtmlTable:
    line: int
    last_line: int
    heading: str
    caption: list[str] = field(default_factory=list)
    rows: list[list[_Box]] = field(default_factory=list)
    holds_tables: bool = False

    def read(self, file: str, title: str, findings: Findings) -> None:
        rows = [row for row in self.rows if any(box.cell.text for box in row)]
        title = " ".join("".join(self.caption).split()) or title
        if not rows:
            return
        width = max(sum(box.across for box in row) for row in rows)
        if width > 1 and len(rows) > 1 and len(rows[0]) == 1:
            title = rows.pop(0)[0].cell.text
        grid, *more = laid = _laid_out(rows)
        lower = rows[1] if len(rows) > 1 and any(box.down > 1 or box.across > 1 for box in rows[0]) else []
        kept = [grid]
        for row, cells in zip(rows[1:], more, strict=True):
            if row is lower and len(row) > 1 and all(box.is_header for box in row):
                kept = [[_over(top, under) for top, under in zip(laid[0], cells, strict=False)]]
            elif width > 1 and (len(row) == 1 < row[0].across or _is_heading(row, rows)):
                text = " | ".join(box.cell.text for box in row if box.cell.text)
                findings.remark(file, row[0].line, f'"{text}" is a heading or a note, so it was left out')
            else:
                kept.append(cells)
        read_grid(kept, file, title, findings, in_prose=all(box.is_header for box in rows[0]))


def _is_heading(row: list[_Box], rows: list[list[_Box]]) -> bool:
    return all(box.is_header for box in row) and not all(box.is_header for box in rows[-1])


def _over(top: Cell, under: Cell) -> Cell:
    return top if top.text == under.text else under._replace(text=f"{top.text} {under.text}".strip())


def _laid_out(rows: list[list[_Box]]) -> Grid:
    """A cell that spans several rows or columns stands in each of them."""
    places: list[dict[int, Cell]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for box in row:
            while left in places[top]:
                left += 1
            for taken in places[top : top + box.down]:
                taken |= dict.fromkeys(range(left, min(left + box.across, _WIDEST)), box.cell)
    return [
        [taken.get(at, Cell("", row[0].line)) for at in range(max(taken) + 1)]
        for taken, row in zip(places, rows, strict=True)
    ]


def has_html_table(text: str) -> bool:
    return re.search(r"<table[\s>]", text, re.I) is not None and re.search(r"<t[dh][\s>]", text, re.I) is not None


def html_tables(text: str) -> list[HtmlTable]:
    """A table that holds others only lays out the page, so it is not among them."""
    parser = _Parser(text.count("\n") + 1)
    parser.feed(text)
    parser.close()
    return [table for table in parser.tables if not table.holds_tables]


class _Parser(HTMLParser):
    def __init__(self, last_line: int) -> None:
        super().__init__()
        self.last_line = last_line
        self.tables: list[HtmlTable] = []
        self.open: list[HtmlTable] = []
        self.heading: list[str] = []
        self.in_heading = False
        self.text: list[str] = []
        """Where the text now being read belongs."""
        self.outer: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        line, column = self.getpos()
        if tag == "table":
            for table in self.open:
                table.holds_tables = True
            self.open.append(HtmlTable(line, self.last_line, " ".join("".join(self.heading).split())))
            self.tables.append(self.open[-1])
            self.text = []
        elif tag in ("script", "style"):
            self.outer, self.text = self.text, []
        elif tag in _BREAKS:
            self.text.append("\n")
        elif tag in _HEADINGS:
            self.heading, self.in_heading = [], True
        elif not self.open:
            return
        elif tag == "caption":
            self.text = self.open[-1].caption
        elif tag == "tr":
            self.open[-1].rows.append([])
        elif tag in ("td", "th"):
            spans = (dict(attrs).get(name) or "" for name in ("colspan", "rowspan"))
            across, down = (int(each) if re.fullmatch("[1-9][0-9]?", each) else 1 for each in spans)
            box, rows = _Box(line, column + 1, tag == "th", across, down), self.open[-1].rows
            rows += [] if rows else [[]]
            rows[-1].append(box)
            self.text = box.parts

    def handle_endtag(self, tag: str) -> None:
        if tag == "table" and self.open:
            self.open.pop().last_line = self.getpos()[0]
        if tag in ("script", "style"):
            self.text = self.outer
        elif tag in ("table", "caption", "tr", "td", "th"):
            self.text = []
        elif tag in _HEADINGS:
            self.in_heading = False

    def handle_data(self, data: str) -> None:
        self.text.append(data.replace("\n", " "))
        if self.in_heading:
            self.heading.append(data)
