"""What is passed to a procedure or a table, and what comes back. Both are settled at load."""

from collections.abc import Collection, Mapping

from rulewright.compiler.checks.flow import Fact, Overwrite
from rulewright.compiler.checks.types import cannot_fit
from rulewright.compiler.program import Table
from rulewright.compiler.scope import Scope
from rulewright.language.expressions.evaluation import Expression, constant, variable
from rulewright.language.fields import Type
from rulewright.language.nodes import Node
from rulewright.language.primitives import Invoke, Routine
from rulewright.language.problems import quoted


def invoke(scope: Scope, routine: Routine, given: Mapping[str, Expression], where: Node) -> Invoke:
    """An input that is not given takes the caller's variable of its name, or else its default."""
    scope.context.calls.append((scope.routine, routine))
    arguments = dict(given)
    for name, field in routine.inputs.items():
        if name in given:
            continue
        if scope.is_own(name):
            tree, found = scope.own_field(name)
            _check_fits(scope, routine, name, found, where)
            arguments[name] = Expression(tree, where)
            continue
        fact = scope.flow.get(name)
        if fact is None:
            if field.required and not (scope.damaged or routine.damaged):
                hint = f"give it under with, as in {name}: ..."
                scope.report.error(where, "wrong-argument", f"{routine.name} needs the input {quoted(name)}", hint)
            scope.defaulted.append((name, where))
            arguments[name] = Expression(constant(field.default))
            continue
        scope.use(name, fact)
        if not fact.certain:
            scope.maybe_unset(name, where, f"{routine.name} takes {quoted(name)}, which is set on some paths only")
        else:
            _check_fits(scope, routine, name, fact.type, where)
        arguments[name] = Expression(variable(name), where)
    return Invoke(routine, arguments, where)


def _check_fits(scope: Scope, routine: Routine, name: str, found: Type, where: Node) -> None:
    if cannot_fit(found, wanted := routine.inputs[name].type):
        message = f"{routine.name}'s input {name} must be {wanted}, but here {name} is {found}"
        scope.report.error(where, "wrong-type", message, "give it another value under with")


def find_row(scope: Scope, table: Table, given: Mapping[str, Expression], where: Node) -> Invoke:
    given, complain = dict(given), not table.finder.damaged
    if "key" in given:
        scope.context.keyed_tables.add(table.name)
    elif table.roll is None and complain:
        hint = "give the lookup a key, or the table a roll"
        scope.report.error(where, "wrong-argument", f"{table.name} has no roll, so it needs a key", hint)
    if table.across and "column" not in given:
        given["column"] = Expression(constant(None))
        hint = "use a lookup step with column: ..."
        scope.report.error(where, "wrong-argument", f"{table.name} is a two-way chart, so it needs a column", hint)
    return invoke(scope, table.finder if "key" in given else table.drawer, given, where)


def receive(scope: Scope, maker: Routine, results: Mapping[str, Type], passed: Collection[str], where: Node) -> None:
    """Each result becomes a variable. One that replaces a value which still matters is flagged for whoever reads it."""
    for name, found in results.items():
        old, overwrite = scope.flow.get(name), None
        if old and name not in passed and _still_matters(scope, old, maker):
            what = "the input" if old.maker == "input" else "the value worked out for"
            message = f"{maker.name} sets {quoted(name)} too, which overwrites {what} {name}"
            overwrite = Overwrite(where, message, serious=old.maker != "input")
        scope.define(name, Fact(found, f"{maker.name}()", where, overwrite=overwrite))
    scope.damaged |= maker.damaged


def _still_matters(scope: Scope, old: Fact, maker: Routine) -> bool:
    if old.maker.endswith("()"):
        return old.maker != f"{maker.name}()" and old.time not in scope.facts_read
    return old.maker in ("formula", "input")
