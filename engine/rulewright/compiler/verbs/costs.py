"""What a feature costs, and the start of its use."""

import ast
from typing import NamedTuple

from rulewright.characters import features
from rulewright.compiler.checks.types import cannot_fit
from rulewright.compiler.lowering.characters import as_stored, watching_out
from rulewright.compiler.lowering.formulas import Lowered, without_dice
from rulewright.compiler.scope import Scope
from rulewright.language.captions import Caption
from rulewright.language.expressions.evaluation import Expression, Tree, call, constant, variable
from rulewright.language.expressions.functions import make_list
from rulewright.language.fields import ANY, NUMBER, Type
from rulewright.language.nodes import Map, Text, section
from rulewright.language.primitives import Assign, Branch
from rulewright.language.problems import quoted, suggest, swapping

from .assignment import set_part


class Cost(NamedTuple):
    payer: Text
    left: Tree
    """With modifiers, so that a condition can give an action or take one away."""
    amount: Expression
    on_sheet: bool

    @property
    def due(self) -> Tree:
        return ast.Compare(self.amount.tree, [ast.Gt()], [constant(0)])

    @property
    def payable(self) -> Tree:
        enough = ast.Compare(self.left, [ast.GtE()], [self.amount.tree])
        if isinstance(self.amount.tree, ast.Constant) and self.amount.tree.value:
            return enough
        return ast.BoolOp(ast.Or(), [ast.UnaryOp(ast.Not(), self.due), enough])


def read_costs(scope: Scope, owner: Map) -> list[Cost]:
    assert scope.inside is not None
    costs, feature = [], scope.inside.feature
    for payer, amount in section(owner, "cost").items():
        head = payer.partition(".")[0].partition("[")[0]
        if head == payer and not scope.is_own(payer):
            hint = suggest(payer, feature.fields, f"add it to the fields of {feature.name}, or to the sheet")
            if payer in scope.program.characters.sheet:
                hint = swapping(payer, f"self.{payer}", f"for the sheet's, write self.{payer}")
            scope.report.error(payer, "unknown-field", f"{feature.name} has no field {quoted(payer)} to pay from", hint)
            continue
        errors = scope.report.errors
        left = without_dice(scope, payer, "what a cost is paid from", ANY)
        if cannot_fit(left.type, NUMBER):
            message = f"a cost is paid from a number, but {payer} is {left.type.noun}"
            scope.report.error(payer, "wrong-type", message, "name a field that counts uses, such as self.actions")
        due = without_dice(scope, amount, "a cost", NUMBER)
        if cannot_fit(due.type, wanted := Type("integer" if left.type.kind == "integer" else "number", low=0)):
            hint = "to give something back, use set in the steps; for halves, count in a field of type number"
            if scope.report.errors == errors:
                scope.report.error(amount, "wrong-type", f"this cost must be {wanted}", hint)
        cost = Cost(payer, left.expression.tree, due.expression, not scope.is_own(head))
        costs += [cost] * (scope.report.errors == errors)
    return costs


def all_of(tests: list[Tree]) -> Tree:
    return ast.BoolOp(ast.And(), tests) if len(tests) > 1 else tests[0] if tests else constant(True)


def begin_use(scope: Scope, kind: str, costs: list[Cost], free: Tree | None = None) -> None:
    """Says who uses what, and pays. Every amount is worked out before any is taken."""
    assert scope.inside is not None
    cast, who, position, _ = scope.inside.about
    user = Expression(call(make_list, who, call(features.label_at, cast, who, position)))
    scope.emit(Assign("$user", user, Caption("feature", scope.inside.feature.name, kind="detail", words=kind)))
    held = [scope.hidden_variable() for _ in costs]
    for cost, name in zip(costs, held, strict=True):
        waived = Expression(ast.IfExp(free, constant(0), cost.amount.tree), cost.payer) if free else None
        scope.emit(Assign(name, waived if waived and cost.on_sheet else cost.amount))
    for cost, name in zip(costs, held, strict=True):
        after = Expression(ast.BinOp(as_stored(cost.left), ast.Sub(), variable(name)), cost.payer)
        with scope.collecting() as paying, watching_out(scope):
            set_part(scope, cost.payer, cost.payer, Lowered(after, NUMBER, computed=False), "cost")
        scope.emit(Branch(Expression(variable(name)), (tuple(paying), ())))
