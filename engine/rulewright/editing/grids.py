"""A table as a grid of typed cells, and the rows that a changed grid writes into a draft."""

from typing import Any

from rulewright.compiler.loading.cell_nodes import CellReader
from rulewright.compiler.program import Table
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.nodes import Map, Node, Report, Seq, Source, Text, section
from rulewright.language.problems import Error, Fault, quoted
from rulewright.readers.cells import Column
from rulewright.readers.found import row_key
from rulewright.reports.table_rows import cells_of, is_text
from rulewright.reports.yaml_writing import OneLine, to_yaml

from .completion import partly_compiled
from .cursor import Keys
from .documents import Document
from .shapes import Grid, GridRow
from .yaml_edits import YamlText, bare


def grid_of(table: Table) -> Grid:
    is_list, names = isinstance(table.node["rows"], Seq), _columns(table)
    rows: list[GridRow] = []
    for at, row in enumerate(table.rows):
        cells = cells_of(table, row)
        first = _typed(cells.get("weight")) if is_list else row.label
        rows.append({"was": at, "cells": [first, *(_typed(cells.get(name)) for name in names)]})
    return {"table": table.name, "headers": ["weight" if is_list else str(table.roll or "key"), *names], "rows": rows}


def _columns(table: Table) -> list[str]:
    return [str(each) for each in table.node["across"]] if table.across else list(table.columns)


def _typed(cell: Node | None) -> str:
    if isinstance(cell, Map):
        return "{" + ", ".join(f"{key}: {_inside(value)}" for key, value in cell.items()) + "}"
    return f"[{', '.join(map(_inside, cell))}]" if isinstance(cell, Seq) else str(cell or "").strip()


def _inside(cell: Node) -> str:
    return to_yaml(OneLine([cell])).strip()[1:-1] if isinstance(cell, Text) else _typed(cell)


def merged(opened: list[GridRow], typed: list[GridRow], table: Table) -> list[GridRow]:
    """What was typed into a grid, laid over the table as it is now. Rows that the grid never showed stay."""
    now, is_list = grid_of(table), isinstance(table.node["rows"], Seq)
    shown, current = [row["cells"] for row in opened], [row["cells"] for row in now["rows"]]
    rows = [_tidied(row, len(now["headers"]), len(shown)) for row in typed if any(map(str.strip, row["cells"]))]
    if not rows or rows == opened:
        raise Error("the grid is as it was, so nothing was changed" if rows else "a table needs at least one row")
    if is_list and sorted(row["cells"] for row in rows) == sorted(shown):  # rows that were retyped in another order
        rows = [{"was": at, "cells": row["cells"]} for row, at in zip(rows, _matched(rows, shown), strict=True)]
    places, keys = _matched(opened, current), [cells[0] for cells in current]
    found: list[GridRow] = []
    for row in rows:
        old, at = (None, None) if row["was"] is None else (shown[row["was"]], places[row["was"]])
        if old and at is None and row["cells"] == old:
            continue  # the draft has since changed it, and the grid has not
        found.append(
            {**row, "was": keys.index(old[0]) if old and at is None and not is_list and old[0] in keys else at}
        )
    taken = {*places, *(row["was"] for row in found)}
    unseen = [row for row in now["rows"] if row["was"] not in taken]
    return found + [row for row in unseen if is_list or all(row["cells"][0] != each["cells"][0] for each in found)]


def _matched(rows: list[GridRow], among: list[list[str]]) -> list[int | None]:
    """For each row, the index of another with the very same cells. None is matched twice."""
    free: dict[tuple[str, ...], list[int]] = {}
    for at, cells in reversed(list(enumerate(among))):
        free.setdefault(tuple(cells), []).append(at)
    return [left.pop() if (left := free.get(tuple(row["cells"]))) else None for row in rows]


def _tidied(row: GridRow, width: int, height: int) -> GridRow:
    cells = [cell.strip() for cell in row["cells"]]
    if any(cells[width:]):
        raise Error(f"the row {quoted(cells[0])} has {len(cells)} cells, but the table has room for {width}")
    return {"was": row["was"] if row["was"] in range(height) else None, "cells": (cells + [""] * width)[:width]}


def set_rows(draft: YamlText, document: Document, table: Table, rows: list[GridRow]) -> Keys:
    """Makes these the table's rows, or says why they cannot be. Gives the way to the last that was written."""
    keys = ("tables", table.name, "rows")
    if isinstance(table.node["rows"], Seq):
        written = _set_list(draft, keys, table, rows)
    else:
        written = _set_keyed(draft, keys, table, by_key := _by_key(table, rows))
        now = partly_compiled(document, draft.text)
        for left in (
            key for key in (section(now.tree["tables"][table.name], "rows") if now else ()) if key not in by_key
        ):
            draft.add_word((*keys[:2], "remove"), left)
    if problem := next((each for each in document.load(draft.text).problems if each.severity == "error"), None):
        raise Error(f"nothing was written, since {problem.message}; {problem.hint}")
    return written


def _set_keyed(draft: YamlText, keys: Keys, table: Table, by_key: dict[str, GridRow]) -> Keys:
    """The draft's own rows are edited where they stand, so that their comments stay with them."""
    old, written = grid_of(table), keys
    was = {key: old["rows"][row["was"]]["cells"] for key, row in by_key.items() if row["was"] is not None}
    changed = {key: row for key, row in by_key.items() if [key, *row["cells"][1:]] != was.get(key)}
    heirs = {cells[0]: key for key, cells in was.items()}
    places = {key: key for key in changed}
    for number, own in enumerate([str(key) for key in draft.get(keys) or ()]):
        if own not in heirs and own not in by_key:
            draft.remove((*keys, own))
        elif heirs.get(own, own) != own:  # under a passing key, since another row may be about to take this one
            places[heirs[own]] = f"moving_{number}"
            draft.put((*keys, own), f"moving_{number}: it")
    for key, row in changed.items():
        if places[key] != key and draft.get((*keys, key)) is not None:
            draft.remove((*keys, key))
        draft.put((*keys, places[key]), to_yaml({bare(key): _row(table, old, row)}))
        written = (*keys, key)
    for emptied in (keys, keys[:2]):
        if draft.get(emptied) == "":
            draft.remove(emptied)
    return written


def _set_list(draft: YamlText, keys: Keys, table: Table, rows: list[GridRow]) -> Keys:
    """The draft's own list is edited row by row, so that its comments stay with their rows."""
    old = grid_of(table)
    written = [_row(table, old, row, row["cells"][0]) for row in rows]
    kept = [row["was"] for row in rows if row["was"] is not None]
    if not kept or len(kept) > len(set(kept)) or not isinstance(draft.get(keys), Seq):
        draft.put(keys, to_yaml({"rows": written}))
        return keys
    for gone in sorted(set(range(len(old["rows"]))) - set(kept), reverse=True):
        draft.remove((*keys, gone))
    if kept != sorted(kept):
        draft.reorder(keys, [sorted(kept).index(each) for each in kept])
    for at, row in enumerate(rows):
        if row["was"] is None:
            draft.insert(keys, to_yaml([written[at]]), at)
        elif row != old["rows"][row["was"]]:
            draft.put((*keys, at), to_yaml([written[at]]))
    return keys


def _by_key(table: Table, rows: list[GridRow]) -> dict[str, GridRow]:
    found: dict[str, GridRow] = {}
    for number, row in enumerate(rows, 1):
        key = row["cells"][0]
        if not key:
            raise Error(f"row {number} has nothing in its first column, which says when that row is found")
        key = row_key(key) if table.key_type.choices and key not in table.node["rows"] else key
        if found.setdefault(key, row) is not row:
            raise Error(f"two rows have {quoted(key)} in the first column; change one of them")
    return found


def _row(table: Table, old: Grid, row: GridRow, weight: str = "") -> Any:
    """What the grid does not show, such as a row's steps, stays."""
    before = {} if row["was"] is None else dict(cells_of(table, table.rows[row["was"]]))
    cells: dict[Any, Any] = {key: value for key, value in before.items() if key != "weight"}
    for name, typed in zip(old["headers"][1:], row["cells"][1:], strict=True):
        if typed != _typed(before.get(name)) or not typed:
            cells[bare(name)] = _cell(table, name, typed)
        if cells[name] is None:
            del cells[name]
    if table.across:
        return OneLine(cells[name] for name in old["headers"][1:])
    if weight not in ("", "1"):
        cells["weight"] = bare(weight)
    lone = cells.get(old["headers"][1]) if len(cells) == 1 else None
    return lone if isinstance(lone, Text) else cells


def _cell(table: Table, column: str, typed: str) -> Node | None:
    """As a pasted table's cell is read, so that Piercing is piercing and x is yes. None if it is blank."""
    field = table.columns.get(column)
    if not typed or field is None or is_text(field) or field.type.kind == "any":
        return bare(typed) if typed or table.across else None
    reader = CellReader(Source("", ""), DEFAULT_LIMITS, Report())
    try:
        words = Column([typed], field.type)
        plain = typed if typed in table.inputs else words.plain(typed)
        if words.left_out:
            raise Fault(f"has no room for {quoted(words.left_out)}", "put that in a column of its own")
        return reader.formula(bare(plain), field.type, table.inputs) if plain else None
    except Fault as fault:
        raise fault.about(f"nothing was written, since {column}").as_error() from None
