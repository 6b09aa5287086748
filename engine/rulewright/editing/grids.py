"""A table as a grid of typed cells, and the rows that a changed grid writes into a draft."""

from typing import Any

from rulewright.language.nodes import Map, Node, Seq, Text
from rulewright.language.problems import Error, quoted
from rulewright.language.program import Table
from rulewright.readers.found import as_key
from rulewright.reports.table_rows import cells_of, is_text
from rulewright.reports.yaml_writing import OneLine, to_yaml

from .cursor import Keys
from .mending import read_as_typed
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


def set_rows(draft: YamlText, table: Table, rows: list[GridRow], shows_draft: bool) -> Keys:
    """Gives the way to the last row that was written. A grid of the base alone takes no row from the draft."""
    old, keys = grid_of(table), ("tables", table.name, "rows")
    rows = [_tidied(row, old) for row in rows if any(map(str.strip, row["cells"]))]
    if not rows or rows == old["rows"]:
        raise Error("the grid is as it was, so nothing was changed" if rows else "a table needs at least one row")
    if isinstance(table.node["rows"], Seq):
        if not shows_draft and draft.get(keys):
            raise Error("the draft has its own rows for this table; read the draft, and open its grid")
        _set_list(draft, keys, table, old, rows)
        return keys
    by_key = _by_key(table, rows)
    own = [str(key) for key in draft.get(keys) or () if shows_draft]
    for gone in (each["cells"][0] for each in old["rows"]):
        if gone not in (*by_key, *own) and table.key_type.choices:
            raise Error(
                f"a house rule cannot take away its base's row {quoted(gone)}; put it back, or change its cells"
            )
    written: Keys = keys
    for key, row in by_key.items():
        if row["was"] is None or [key, *row["cells"][1:]] != old["rows"][row["was"]]["cells"]:
            was = None if row["was"] is None else old["rows"][row["was"]]["cells"][0]
            is_renamed = was in own and was not in by_key and key not in own
            draft.put((*keys, str(was) if is_renamed else key), to_yaml({bare(key): _row(table, old, row)}))
            written = (*keys, key)
    for key in own:
        if key not in by_key and draft.get((*keys, key)) is not None:
            draft.remove((*keys, key))
    for emptied in (keys, keys[:2]):
        if draft.get(emptied) == "":
            draft.remove(emptied)
    return written


def _set_list(draft: YamlText, keys: Keys, table: Table, old: Grid, rows: list[GridRow]) -> None:
    """The draft's own list is edited row by row, so that its comments stay, unless its rows have changed places."""
    written = [_row(table, old, row, row["cells"][0]) for row in rows]
    kept = [row["was"] for row in rows if row["was"] is not None]
    if not kept or kept != sorted(set(kept)) or not isinstance(draft.get(keys), Seq):
        draft.put(keys, to_yaml({"rows": written}))
        return
    for gone in sorted(set(range(len(old["rows"]))) - set(kept), reverse=True):
        draft.remove((*keys, gone))
    for at, row in enumerate(rows):
        if row["was"] is None:
            draft.insert(keys, to_yaml([written[at]]), at)
        elif row != old["rows"][row["was"]]:
            draft.put((*keys, at), to_yaml([written[at]]))


def _tidied(row: GridRow, old: Grid) -> GridRow:
    width, cells = len(old["headers"]), [cell.strip() for cell in row["cells"]]
    if any(cells[width:]):
        raise Error(f"the row {quoted(cells[0])} has {len(cells)} cells, but the table has room for {width}")
    return {
        "was": row["was"] if row["was"] in range(len(old["rows"])) else None,
        "cells": (cells + [""] * width)[:width],
    }


def _by_key(table: Table, rows: list[GridRow]) -> dict[str, GridRow]:
    found: dict[str, GridRow] = {}
    for number, row in enumerate(rows, 1):
        key = row["cells"][0]
        if not key:
            raise Error(f"row {number} has nothing in its first column, which says when that row is found")
        key = as_key(key) if table.key_type.choices and key not in table.node["rows"] else key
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
        if not typed and not table.across:
            del cells[name]
    if table.across:
        return OneLine(cells[name] for name in old["headers"][1:])
    if weight not in ("", "1"):
        cells["weight"] = bare(weight)
    lone = cells.get(old["headers"][1]) if len(cells) == 1 else None
    return lone if isinstance(lone, Text) else cells


def _cell(table: Table, column: str, typed: str) -> Node:
    is_structured = typed[:1] in ("[", "{") and not is_text(table.columns.get(column))
    read = read_as_typed(f"it: {typed}", "") if is_structured else None
    found: Node = read["it"] if read else bare(typed)
    return found
