"""A table's rows as they are printed, with the chance of each."""

from fractions import Fraction

from rulewright.analysis.odds.exact import exact_odds
from rulewright.compiler.program import Program, Row, Table
from rulewright.compiler.tables import rejoined
from rulewright.language.fields import Field
from rulewright.language.inputs import read_number
from rulewright.language.nodes import Map, Node, Seq, Text, items, map_at, text_at
from rulewright.language.problems import Error
from rulewright.language.values import as_text
from rulewright.play.tasks import make_task

from .figures import percent
from .wording import Item, Wording, spoken


def row_chances(program: Program, table: Table) -> list[Fraction] | None:
    """With the table's inputs at their defaults. None if there is no roll, or its odds cannot be had."""
    if table.roll is None:
        return None
    try:
        keys = exact_odds(make_task(program, table.roller, {}, None), None, ["key"])["key"]
    except Error:
        return None
    chances = [Fraction(0)] * len(table.rows)
    for key, chance in keys.items():
        if (position := table.index.find(key)) is not None:
            chances[position] += chance
    return chances


def cells_of(table: Table, row: Row) -> Map:
    """By column, whichever way the row was written."""
    if table.across:
        assert isinstance(row.node, Seq)
        return map_at(row.node.place, zip(table.node["across"], rejoined(row.node), strict=True))
    if isinstance(row.node, Map):
        return row.node
    return map_at(row.node.place, {text_at(next(iter(table.columns)), row.node.place): row.node})


def is_text(column: Field | None) -> bool:
    return column is not None and column.type.is_prose


def cell_in_words(column: Field | None, cell: Node | None, wording: Wording | None = None) -> str:
    if cell is None:
        return "" if column is None or column.required or not column.default else as_text(column.default)
    wording = wording or Wording()
    return wording.template(cell) if is_text(column) and isinstance(cell, Text) else wording.value(cell)


def _row_wording(program: Program, table: Table, cells: Map) -> Wording:
    """A row's text may quote its own numbers, as in "at {penalty} for a round"."""
    numbers = {name: read_number(cell) for name, cell in cells.items() if isinstance(cell, Text)}
    return Wording(program, {name: each for name, each in numbers.items() if each is not None}, table.roller)


def _flattened(steps: tuple[Item, ...]) -> str:
    return " ".join(f"{step.text} {_flattened(step.under)}".strip() for step in steps)


def table_grid(program: Program, table: Table) -> tuple[list[str], list[list[str]]]:
    """Where many columns are mostly empty, each row lists just its own cells."""
    names = [str(each) for each in table.node["across"]] if table.across else list(table.columns)
    columns = {} if table.across else table.columns
    header, chances = [program.label_of(name, columns.get(name)) for name in names], row_chances(program, table)
    written = [cells_of(table, row) for row in table.rows]
    body = []
    for cells in written:
        wording = _row_wording(program, table, cells)
        body.append([cell_in_words(columns.get(name), cells.get(name), wording) for name in names])
    if len(names) > 5 and 2 * sum(map(bool, (cell for row in body for cell in row))) < len(names) * len(body):
        prose = [at for at, name in enumerate(names) if is_text(columns.get(name))]
        others = [at for at in range(len(names)) if at not in prose]
        body = [
            [*(row[at] for at in prose), "; ".join(f"{header[at]}: {row[at]}" for at in others if row[at])]
            for row in body
        ]
        header = [*(header[at] for at in prose), "effect"]
    if any(then := [_flattened(Wording(program).steps(items(cells, "steps"))) for cells in written]):
        header, body = [*header, "then"], [[*row, steps] for row, steps in zip(body, then, strict=True)]
    starts = [[spoken(row.label), *([percent(chances[at])] if chances else [])] for at, row in enumerate(table.rows)]
    first = ["key" if table.roll is None else str(table.roll), *["chance"] * bool(chances)]
    return [*first, *header], [start + row for start, row in zip(starts, body, strict=True)]
