"""Compiles a table into routines: one rolls a key, one finds the row for it."""

import ast
from collections.abc import Sequence

from rulewright.compiler.checks.flow import Fact, Path
from rulewright.compiler.checks.keys import check_overlaps, gaps_in, read_keys
from rulewright.compiler.lowering import captions
from rulewright.compiler.lowering.formulas import Lowered, lower, lower_text
from rulewright.compiler.lowering.functions import plain_row
from rulewright.compiler.program import Row, Table
from rulewright.compiler.verbs.assignment import assign
from rulewright.compiler.verbs.registry import lower_steps
from rulewright.language.budget import Budget
from rulewright.language.expressions.evaluation import Expression, call, constant, variable
from rulewright.language.fields import ANY, NUMBER, TEXT, Field, Type
from rulewright.language.inputs import read_number
from rulewright.language.keys import KeyIndex, Span
from rulewright.language.later import LaterEntries
from rulewright.language.nodes import Map, Node, Seq, Text, items, map_at, section, text_at
from rulewright.language.primitives import Assign, Block, Branch, Mark, Routine, walk
from rulewright.language.problems import Fault, counted, listed, quoted, suggest
from rulewright.language.reach import is_percentile, table_reach, table_results
from rulewright.language.values import Record, Value, as_text

from .declarations import read_fields
from .scope import Context, Scope
from .waiting import can_wait, when_needed

_RESERVED = ("key", "column", "steps")


def declare_table(context: Context, name: Text, node: Map) -> Table:
    report, errors = context.report, context.report.errors
    inputs, columns = (read_fields(context, section(node, part)) for part in ("inputs", "columns"))
    for part in ("inputs", "columns"):
        for reserved in (key for key in section(node, part) if key in _RESERVED):
            report.error(reserved, "bad-name", f"{quoted(reserved)} already has a meaning in a table", "choose another")
    across = KeyIndex(read_keys(node["across"], report, percentile=False)) if "across" in node else None
    if across:
        check_overlaps(across, node["across"], report, "column")
        if len(columns) > 1:
            report.error(
                node.key("columns"), "bad-table", "a two-way chart has one value in each cell", "keep one column"
            )
    if "rows" not in node and not node.damaged:
        report.error(name, "missing-key", f"the table {name} has no rows", "add rows:")
    roll, written = node.get("roll"), node.get("rows")
    if isinstance(written, Seq):
        rows, roll = _listed_rows(context, node, written)
    else:
        keyed = section(node, "rows")
        keys = read_keys(list(keyed), report, is_percentile(table_reach(node)))
        rows = [Row(key, str(text), keyed[text], text) for key, text in zip(keys, keyed, strict=True)]
    columns = columns or {"result": Field(ANY if across else TEXT)}
    key_type = _key_type([row.key for row in rows]) if report.errors == errors else ANY
    table = Table(
        str(name),
        node,
        inputs,
        columns,
        rows,
        roll,
        across,
        key_type,
        _key_type(across.keys if across else ()),
    )
    for routine in (table.roller, table.finder, table.drawer):
        routine.damaged = node.damaged or report.errors > errors
    return table


def _key_type(keys: Sequence[object]) -> Type:
    words = tuple(key for key in keys if isinstance(key, str))
    if not keys or 0 < len(words) < len(keys) - (None in keys):
        return Type("any", choices=words)
    return (Type("text", choices=words) if words else NUMBER)._replace(optional=None in keys)


def _listed_rows(context: Context, table: Map, written: Seq) -> tuple[list[Row], Node]:
    """A list's rows are numbered in turn, each taking as many numbers as its weight."""
    reach = table_reach(table)
    rows, last = [], int(reach[0].low) - 1 if reach and reach[0].low > -1e15 else 0
    for previous, node in zip([None, *written], written, strict=False):
        weight = node.get("weight") if isinstance(node, Map) else None
        share = 1 if weight is None or weight == "" else read_number(weight[:30]) if isinstance(weight, Text) else None
        if not isinstance(share, int) or share < 1:
            context.report.error(
                weight or node, "bad-table", "a weight must be a whole number of 1 or more", "correct it"
            )
            share = 1
        if written.bracketed and _is_cut_number(previous, node):
            hint = "put each row on a line of its own, after a dash"
            context.report.error(node, "comma-split", "inside [ ] a comma splits a value in two", hint)
        span = Span(last + 1, last := last + share)
        rows.append(Row(span, str(span), node, node))
    return rows, table["roll"] if "roll" in table else text_at(f"1d{max(last, 1)}", written.place)


def _is_cut_number(before: Node | None, after: Node) -> bool:
    if not (isinstance(before, Text) and isinstance(after, Text)):
        return False
    touching = (before.place.end_line, before.place.end_column + 1) == after.place[1:3]
    return touching and before[-1:].isdigit() and after[:3].isdigit() and not after.isdigit() and not after.style


def compile_table(context: Context, table: Table) -> set[str]:
    """Returns the names that it reads."""
    if table.name not in context.row_types or not can_wait(context, table.node):
        return _compile(context, table)

    def compile_it() -> dict[str, Record]:
        _compile(context, table)
        return _catalogued(context, table)

    cells, catalogue = when_needed(context, table.node, compile_it), context.row_types[table.name].table
    assert catalogue
    catalogue.cells = LaterEntries(cells)
    for routine in (table.roller, table.finder, table.drawer):
        routine.compile_later(cells)
    return set()


def _compile(context: Context, table: Table) -> set[str]:
    rolling = Scope(context, table.roller)
    if table.roll is not None:
        rolling.mark("roll", "roll", table.roll)
        key = lower(rolling, table.roll, table.key_type, subject="the roll")
        rolling.emit(Assign("key", key.expression, captions.table_key(table.name, key.formula)))
    rolling.finish()
    scope, marked = Scope(context, table.finder), len(context.program.marks)
    scope.define("key", Fact(table.key_type, "input"))
    arms = [] if table.finder.damaged else [_row(scope, table, row) for row in table.rows]
    key_expression = Expression(variable("key"), None)
    scope.emit(Branch(key_expression, (*arms, ()), table.index, missing=f"{table.name} has no row for"))
    scope.finish()
    if table.name in context.row_types:
        del context.program.marks[marked:]  # these rows are data, which coverage need not reach
    table.drawer.body = table.roller.body + table.finder.body
    table.drawer.set_at = table.finder.set_at
    context.calls += [(table.drawer, table.roller), (table.drawer, table.finder)]
    return rolling.read | scope.read


def _row(scope: Scope, table: Table, row: Row) -> Block:
    paths: list[Path] = []
    damaged, scope.step_ids, scope.depth = scope.damaged, {}, -1
    with scope.arm(paths) as block:
        scope.mark("row", "row", row.origin, f"row {row.label}")
        found = captions.row_found(table.name, row.label)
        scope.emit(Assign("key", Expression(variable("key")), found))
        if table.across:
            _chart_row(scope, table, table.across, row.node)
        elif (cells := _cells(scope, table, row.node)) is not None:
            for name, column in table.columns.items():
                _cell(scope, table, name, column, cells.get(name))
            scope.depth += 1
            lower_steps(scope, items(cells, "steps"))
            scope.depth -= 1
            scope.check_outputs(row.origin, f"row {row.label}")
    scope.damaged = damaged
    return tuple(block)


def _cells(scope: Scope, table: Table, node: Node) -> Map | None:
    first, column = next(iter(table.columns.items()))
    if isinstance(node, Text) or (isinstance(node, Seq) and column.type.kind == "list"):
        return map_at(node.place, {first: node})
    if isinstance(node, Seq):
        hint = "name each cell on a line of its own; only a chart with across has lists for rows"
        scope.report.error(node, "wrong-shape", "this row is a list", hint)
        return None
    extra = ("steps", "label", "weight") if isinstance(table.node["rows"], Seq) else ("steps", "label")
    unknown = [key for key in node if key not in table.columns and key not in extra]
    for key in unknown:
        hint = suggest(key, table.columns, "" if "columns" in table.node else "if this is text, put it in quotes")
        scope.report.error(key, "unknown-column", f"{table.name} has no column {quoted(key)}", hint)
    return None if unknown or node.damaged else node


def _cell(scope: Scope, table: Table, name: str, column: Field, node: Node | None) -> None:
    is_text = column.type.is_prose
    blank = isinstance(node, Text) and (node.is_blank or node == "none") and (column.type.optional or not node)
    if node is None or (blank and not (is_text and column.required)):
        if not column.required and name not in table.inputs:
            default = None if node == "none" else column.default
            scope.emit(Assign(name, Expression(constant(default))))
            scope.define(name, Fact(column.type, "cell"))
        return
    value = (
        lower_text(scope, node) if is_text and isinstance(node, Text) else lower(scope, node, column.type, subject=name)
    )
    assign(scope, name, _fitted(table.finder, name, value)._replace(computed=True), "cell")


def _fitted(routine: Routine, name: str, value: Lowered) -> Lowered:
    """Checked here, so that an error names the cell."""
    if isinstance(value.expression.tree, ast.Constant):
        return value
    tree = call(fit_cell, constant(routine), constant(name), value.expression.tree)
    return value._replace(expression=Expression(tree, value.expression.origin))


def fit_cell(routine: Routine, name: str, value: Value) -> Value:
    return routine.result(name, value)


def _chart_row(scope: Scope, table: Table, across: KeyIndex, node: Node) -> None:
    cells = rejoined(node) if isinstance(node, Seq) else []
    if len(cells) != len(across.keys):
        message = f"this row has {counted(len(cells), 'cell')}, but across has {counted(len(across.keys), 'column')}"
        scope.report.error(node, "bad-table", message, "write the row as a list, with one value for each column")
        return
    name, column = next(iter(table.columns.items()))
    paths: list[Path] = []
    arms = []
    for cell in cells:
        with scope.arm(paths) as block:
            assign(scope, name, lower(scope, cell, column.type, subject=name)._replace(computed=True), "cell")
        arms.append(tuple(block))
    scope.emit(Branch(Expression(variable("column")), (*arms, ()), across, missing=f"{table.name} has no column for"))


def rejoined(row: Seq) -> list[Node]:
    """YAML cuts [max(1, 2), 3] at every comma; the brackets tell which cuts were not meant."""
    cells: list[Node] = []
    for cell in row:
        last = cells[-1] if cells and row.bracketed else None
        if isinstance(last, Text) and not last.style and last.count("(") > last.count(")"):
            place = last.place._replace(end_line=cell.place.end_line, end_column=cell.place.end_column)
            cells[-1] = text_at(place.written(), place)
        else:
            cells.append(cell)
    return cells


def check_rows(context: Context, table: Table) -> None:
    """After every lookup is known, since a row that the dice miss may still be found by a key."""
    if table.finder.damaged:
        return
    report, errors = context.report, context.report.errors
    check_overlaps(table.index, [row.origin for row in table.rows], report, "row")
    reach = table_reach(table.node)
    for gap in gaps_in(table.index, reach)[:20] if report.errors == errors else ():
        after = table.rows[table.index.first_above(gap.high)]
        report.error(
            after.origin, "gap", f"{table.name} has no row for {gap}", "add a row, or widen one beside the gap"
        )
    if not reach and report.errors == errors and table.roll is not None and table.index.spans:
        results = table_results(table.node, context.functions)
        if missed := sorted(result for result in results if table.index.find(result) is None):
            hint = "round the roll with floor, ceil or round" if any(each % 1 for each in missed) else "add a row"
            report.warn(table.roll, "gap", f"{table.name} has no row for {listed(map(as_text, missed), 'or')}", hint)
    if reach and table.name not in context.keyed_tables:
        reachable = KeyIndex(reach)
        for span, at in table.index.spans:
            if reachable.gaps(span) == [span]:
                message = f"{table.roll} can never reach row {table.rows[at].label}"
                report.warn(table.rows[at].origin, "unreachable-row", message, f"it gives {listed(reach)}")


def check_plain_reads(context: Context) -> None:
    tables = context.program.tables
    uses = [(table, where, "row() reads", "use a lookup step") for table, where in context.plain_reads]
    hint = "give a column of dice the type dice, and work the rest out in a procedure"
    uses += [
        (tables[name], name, "row_of takes", hint)
        for name in context.row_types
        if not can_wait(context, tables[name].node)
    ]
    plain = {table: _is_plain(table) for table in {use[0] for use in uses}}
    for table, where, user, hint in uses:
        if not plain[table] and not table.finder.damaged:
            message = f"{user} only a table of plain values, and {table.name} has dice, steps, inputs or options"
            context.report.error(where, "no-dice", message, hint)


def fill_catalogues(context: Context) -> None:
    for found in () if context.report.failed else context.row_types.values():
        assert found.table
        table = context.program.tables[found.table.name]
        context.program.catalogues[table.name] = found.table
        if not isinstance(found.table.cells, LaterEntries):
            found.table.cells = _catalogued(context, table)


def _catalogued(context: Context, table: Table) -> dict[str, Record]:
    cells = {}
    for row in table.rows:
        try:
            with Budget(context.program.limits):
                cells[str(row.key)] = plain_row(table, row.key)
        except Fault as fault:
            context.report.fault(row.origin, fault.about(f"in {row.label},"))
    return cells


def _is_plain(table: Table) -> bool:
    own = {*table.columns, "key"}
    has_steps = any(isinstance(row.node, Map) and "steps" in row.node for row in table.rows)
    return not (table.inputs or has_steps) and all(
        isinstance(each, Mark) or (isinstance(each, Assign) and own.issuperset(each.value.reads))
        for each in list(walk(table.finder.body))[1:]
    )
