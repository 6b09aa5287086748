"""lookup and call"""

import ast
from collections.abc import Mapping

from rulewright.compiler.checks.flow import Fact
from rulewright.compiler.checks.names import check_name
from rulewright.compiler.declarations import is_true
from rulewright.compiler.lowering import captions, loops
from rulewright.compiler.lowering.calls import find_row, invoke, receive
from rulewright.compiler.lowering.formulas import Lowered, lower, lower_fields, passed, without_dice
from rulewright.compiler.program import Table
from rulewright.compiler.scope import Scope
from rulewright.language.expressions.evaluation import Expression, call, constant, field, variable
from rulewright.language.expressions.operators import field_of
from rulewright.language.fields import ANY, INTEGER, Field, Type
from rulewright.language.keys import KeyIndex
from rulewright.language.nodes import Map, Text, items, section, text_at
from rulewright.language.primitives import Assign, Branch, Invoke, Loop, Routine
from rulewright.language.problems import Fault, counted, quoted, suggest
from rulewright.language.values import Value, as_written

from .registry import verb


@verb("call")
def lower_call(scope: Scope, step: Map) -> None:
    name = step["call"]
    routine = scope.program.procedures.get(name)
    if routine is None:
        _report_missing(scope, name, "procedure", scope.program.procedures)
        return
    given = _given(scope, step, routine, dict(routine.inputs))
    invocation = invoke(scope, routine, _expressions(given), name)
    _emit(scope, step, invocation, {name: each.type for name, each in routine.outputs.items()}, given)


@verb("lookup")
def lower_lookup(scope: Scope, step: Map) -> None:
    name = step["lookup"]
    table = scope.program.tables.get(name)
    if table is None:
        _report_missing(scope, name, "table", scope.program.tables)
        return
    given = _given(scope, step, table.finder, table.inputs)
    for part, index, wanted in (("key", table.index, table.key_type), ("column", table.across, table.column_type)):
        if part in step and index is None:
            scope.report.error(step.key(part), "wrong-argument", f"{name} has no across", "take the column away")
        elif part in step and index is not None:
            value = lower(scope, step[part], wanted, subject=f"the {part}")
            _check_held(scope, table, index, part, value)
            given[part] = passed(scope, part, value)
    columns = {name: each.type for name, each in table.columns.items()}
    invocation = find_row(scope, table, _expressions(given), name)
    if "times" in step:
        _lookup_many(scope, step, table, invocation, given)
    else:
        _emit(scope, step, invocation, {**columns, "key": table.key_type} if "as" in step else columns, given)


def _report_missing(scope: Scope, name: Text, noun: str, known: Mapping[str, object]) -> None:
    if not scope.context.damaged:
        scope.report.error(name, f"unknown-{noun}", f"there is no {noun} {quoted(name)}", suggest(name, known))
    scope.damaged = True


def _given(scope: Scope, step: Map, routine: Routine, inputs: dict[str, Field]) -> dict[str, Lowered]:
    written = lower_fields(scope, section(step, "with"), None if routine.damaged else inputs, routine.name, "input")
    given = {name: passed(scope, name, value) for name, value in written}
    taken: dict[str, Text] = {}
    for source in items(step, "using"):
        fields, sealed = _fields_of(scope, source), source.place.source.sealed_with
        for name in (name for name in inputs if name in fields and name not in section(step, "with")):
            if sealed and not all(
                each.origin and each.origin.place.source in sealed for each in (inputs[name], fields[name])
            ):
                continue
            if name in taken:
                message = f"{taken[name]} and {source} both have {quoted(name)}, which {routine.name} takes"
                scope.report.error(
                    source, "wrong-argument", message, f"say which under with, as in {name}: {source}.{name}"
                )
                continue
            taken[name] = source
            value = lower(scope, text_at(f"{source}.{name}", source.place), inputs[name].type, subject=name)
            given[name] = passed(scope, name, value)
        if fields and not routine.damaged and fields.keys().isdisjoint(inputs):
            message = f"{source} has no field that {routine.name} takes"
            scope.report.warn(source, "unused-input", message, "take it out of using")
    return given


def _fields_of(scope: Scope, source: Text) -> Mapping[str, Field]:
    found = without_dice(scope, source, "using", ANY).type
    fields = scope.program.characters.sheet if found.kind == "character" else found.fields
    if not fields:
        scope.damaged = True
        if not scope.report.failed and not scope.has_unknown(source):
            message = f"using needs a character, a row or a record with fields, but {quoted(source)} is {found.noun}"
            scope.report.error(source, "wrong-type", message, "give the inputs under with")
    return fields


def _expressions(given: dict[str, Lowered]) -> dict[str, Expression]:
    return {name: value.expression for name, value in given.items()}


def _check_held(scope: Scope, table: Table, index: KeyIndex, part: str, given: Lowered) -> None:
    tree, where = given.expression.tree, given.expression.origin
    known = isinstance(tree, ast.Constant) and given.type.kind != "any" and not table.finder.damaged
    if known and where is not None and index.find(value := getattr(tree, "value", None)) is None:
        message = f"{table.name} has no {'row' if part == 'key' else part} for {as_written(value)}"
        scope.report.error(where, "no-row", message, suggest("", index.keys))


def _passed(invocation: Invoke, given: dict[str, Lowered]) -> set[str]:
    read = {name for value in invocation.arguments.values() for name in value.reads}
    return read.union(given, *(value.reads for value in given.values()))


def _emit(scope: Scope, step: Map, invocation: Invoke, results: dict[str, Type], given: dict[str, Lowered]) -> None:
    if "as" in step:
        scope.emit(invocation._replace(into=str(step["as"]), shown=True))
        fields = {} if invocation.routine.damaged else {name: Field(each) for name, each in results.items()}
        _define(scope, step["as"], Type("record", fields=fields))
    else:
        scope.emit(invocation._replace(spread=tuple(results), shown=True))
        receive(scope, invocation.routine, results, _passed(invocation, given), invocation.origin or step)


def _define(scope: Scope, name: Text, found: Type) -> None:
    check_name(name, scope.report)
    scope.define(str(name), Fact(found, "formula", name))


def _lookup_many(scope: Scope, step: Map, table: Table, invocation: Invoke, given: dict[str, Lowered]) -> None:
    """Under `as` the rows come as a list; without it, each column does."""
    times = lower(scope, step["times"], INTEGER, subject="times")
    rows, row = scope.hidden_variable(), scope.hidden_variable()
    keep = loops.append(rows, Expression(variable(row), step))
    scope.emit(Assign(rows, Expression(constant(()))))
    if is_true(step, "unique"):
        _unique_rows(scope, step, table, invocation._replace(into=row), times, keep)
    else:
        body = (invocation._replace(into=row), keep)
        scope.emit(*loops.repeated(scope, times.expression, body, captions.times(times.formula)))
    if "as" in step:
        scope.emit(
            Assign(str(step["as"]), Expression(variable(rows)), captions.assigned(step["as"], None, computed=False))
        )
        _define(scope, step["as"], Type("list", of=Type("record", fields=table.finder.outputs)))
        return
    for name in table.columns:
        scope.emit(
            Assign(name, Expression(call(column_of, variable(rows), constant(name))), captions.assigned(name, None))
        )
    lists = {name: Type("list", of=each.type) for name, each in table.columns.items()}
    receive(scope, table.finder, lists, _passed(invocation, given), step["lookup"])


def _unique_rows(scope: Scope, step: Map, table: Table, invocation: Invoke, times: Lowered, keep: Assign) -> None:
    """A key that finds a row for the second time is rolled again, before any of that row's own dice."""
    if "key" in step:
        scope.report.error(step.key("unique"), "wrong-argument", "unique rolls its own keys", "take the key away")
    wanted, seen, rolled, found = (scope.hidden_variable() for _ in range(4))
    key = field(variable(rolled), "key")
    roll = Invoke(table.roller, {name: invocation.arguments[name] for name in table.inputs}, step, into=rolled)
    find = invocation._replace(routine=table.finder, arguments={**invocation.arguments, "key": Expression(key)})
    is_new = Expression(ast.Compare(variable(found), [ast.NotIn()], [variable(seen)]))
    body = (
        roll,
        Assign(found, Expression(call(row_number, constant(table), key), step)),
        Branch(is_new, ((loops.append(seen, Expression(variable(found))), find, keep), ())),
    )
    enough = call(at_most_all, constant(table), variable(wanted))
    scope.emit(
        loops.count_into(wanted, times.expression, captions.times(times.formula)),
        Assign(wanted, Expression(enough, step["times"])),
        Assign(seen, Expression(constant(()))),
        Loop(loops.below(loops.length(variable(seen)), variable(wanted)), body, counted=False),
    )


def column_of(rows: Value, name: str) -> Value:
    return tuple(field_of(row, name) for row in rows)


def row_number(table: Table, key: Value) -> int | None:
    return table.index.find(key)


def at_most_all(table: Table, times: int) -> int:
    if times > len(table.rows):
        raise Fault(f"{table.name} cannot give {times} different rows", f"it has {counted(len(table.rows), 'row')}")
    return times
