"""Function calls inside an expression."""

from rulewright.compiler.program import Table
from rulewright.language.expressions.evaluation import call, constant, field, variable
from rulewright.language.expressions.functions import FOLDS, FUNCTIONS
from rulewright.language.expressions.parser import Syntax
from rulewright.language.expressions.registry import lowered
from rulewright.language.fields import ANY, NUMBER, Type
from rulewright.language.primitives import Assign, Branch
from rulewright.language.problems import counted, quoted, suggest
from rulewright.language.values import Record, Value

from . import characters, choosing, dice
from .calls import find_row
from .inlining import inlined
from .translator import Translator, Typed

__all__ = ["characters", "choosing", "translate"]  # importing those two is what lists their functions


def translate(translation: Translator, node: Syntax) -> Typed:
    name, given = node.value, len(node.parts)
    if name in translation.scope.context.functions:
        return inlined(translation, node)
    function = FUNCTIONS.get(name)
    if function is None:
        hint = suggest(
            name,
            [*translation.scope.context.functions, *FUNCTIONS],
            "the language reference lists the functions",
        )
        hint = f"run a procedure with a step: call: {name}" if name in translation.scope.program.procedures else hint
        where = Syntax("name", node.start, node.start + len(name))
        return translation.error(where, "unknown-function", f"there is no function {quoted(name)}", hint)
    wanted = (NUMBER,) * given if function.spreads and given > 1 else function.parameters
    if not len(wanted) - function.optional <= given <= len(wanted):
        return _wrong_count(translation, node, function.usage)
    if function.is_lowering:
        typed: Typed = function.calculate(translation, node)
        return typed
    if name in FOLDS and given == 1 and node.parts[0].kind == "each":
        translation.folds[node.parts[0].start] = function.calculate
    arguments: list[Typed] = []
    for part, each in zip(node.parts, wanted, strict=False):
        if each is ANY and arguments and arguments[0][1].item.kind in ("text", "row"):
            each = arguments[0][1].item
        arguments.append(translation.fitting(part, each, name))
    result = function.result if isinstance(function.result, Type) else function.result([each for _, each in arguments])
    trees = [tree for tree, _ in arguments]
    if function.reads:
        return translation.show(node, call(function.calculate, translation.scope.cast(), *trees)), result
    return call(function.calculate, *trees), result


def _wrong_count(translation: Translator, node: Syntax, usage: str) -> Typed:
    message = f"{node.value} cannot take {counted(len(node.parts), 'value')}"
    return translation.error(node, "wrong-argument", message, f"write {usage}")


@lowered(
    "roll(dice)", "Rolls dice that were given as a value, such as a weapon's, and adds them up.", "a roll of {0}", 1
)
@lowered("faces(dice)", "Rolls dice, and lists what each shows, lowest first.", "the faces of {0}", 1)
def _roll(translation: Translator, node: Syntax) -> Typed:
    return dice.rolled(translation, node, node.parts[0], faces=node.value == "faces")


def _table(translation: Translator, name: Syntax) -> Table | None:
    tables = translation.scope.program.tables
    table = tables.get(name.value) if name.kind in ("name", "text") else None
    if table is None and not translation.scope.context.damaged:
        written = translation.source(name)
        translation.error(name, "unknown-table", f"there is no table {quoted(written)}", suggest(written, tables))
    return table


@lowered("row(table, key)", "A whole row of a table that has no dice or steps.", "row {1} of {0}", 2)
def _row(translation: Translator, node: Syntax) -> Typed:
    if (table := _table(translation, node.parts[0])) is None:
        return constant(None), ANY
    context = translation.scope.context
    context.keyed_tables.add(table.name)
    context.plain_reads.append((table, translation.text))
    key, _ = translation.fitting(node.parts[1], table.key_type, "the key")
    return call(plain_row, constant(table), key), Type("record", fields=table.columns)


def plain_row(table: Table, key: Value) -> Record:
    """The row of a table that is only values, which is found without running anything."""
    rows = table.finder.body[-1]
    assert isinstance(rows, Branch)
    cells = {"key": key}
    for cell in rows.arms[rows.arm_for(key)]:
        if isinstance(cell, Assign):
            cells[cell.target] = cell.value.evaluate(cells)
    return Record({name: table.finder.result(name, cells[name]) for name in table.columns})


@lowered(
    "draw(table) or draw(table, key)",
    "Rolls on a table, or finds the row of a key, and gives its first column.",
    {1: "a roll on {0}", 2: "row {1} of {0}"},
    2,
    optional=1,
)
def _draw(translation: Translator, node: Syntax) -> Typed:
    scope = translation.scope
    if (table := _table(translation, node.parts[0])) is None:
        return constant(None), ANY
    given = {}
    if len(node.parts) > 1:
        given["key"] = translation.expression(translation.fitting(node.parts[1], table.key_type, "the key")[0])
    row = scope.hidden_variable()
    scope.emit(find_row(scope, table, given, translation.text)._replace(into=row))
    name, column = next(iter(table.columns.items()))
    return field(variable(row), name), column.type
