"""Dice inside an expression: kept as a value, or rolled by a step of their own."""

import ast
import math

from rulewright.compiler.checks.types import NUMERIC, arithmetic, cannot_fit
from rulewright.language.dice.terms import Dice
from rulewright.language.expressions.dice_values import (
    DIGIT_DICE,
    add_dice,
    as_dice,
    build_dice,
    digit_dice_warning,
    first_term,
    later_terms,
)
from rulewright.language.expressions.evaluation import Tree, call, constant, variable
from rulewright.language.expressions.functions import FUNCTIONS
from rulewright.language.expressions.operators import BINARY
from rulewright.language.expressions.parser import Syntax
from rulewright.language.fields import ANY, DICE, INTEGER, Type
from rulewright.language.primitives import Assign, Branch, Roll
from rulewright.language.problems import Fault
from rulewright.language.reach import span_of

from . import loops
from .translator import Translator, Typed


def unrolled(translation: Translator, node: Syntax) -> Typed:
    errors = translation.scope.report.errors
    _warn_of_digits(translation, node)
    numbers = [translation.fitting(part, INTEGER, "a dice term")[0] for part in node.parts]
    known = [each.value for each in numbers if isinstance(each, ast.Constant) and each.value is not None]
    if len(known) < len(numbers) or translation.scope.report.errors > errors:
        return call(build_dice, constant(node.value), *numbers), DICE
    try:
        return constant(build_dice(node.value, *known)), DICE
    except Fault as fault:
        return translation.error(node, fault.code, fault.message, fault.hint)


def _warn_of_digits(translation: Translator, node: Syntax) -> None:
    if found := DIGIT_DICE.fullmatch(translation.source(node)):
        message, hint = digit_dice_warning(found[1])
        translation.scope.report.warn(translation.text.within(*node.span), "digit-dice", message, hint)


def summed(translation: Translator, node: Syntax, *sides: Typed) -> Typed:
    (left, one), (right, other) = sides
    if one.kind in NUMERIC and other.kind in NUMERIC:
        return ast.BinOp(left, BINARY[node.value](), right), arithmetic(node.value, one, other)
    if cannot_fit(one, DICE) or cannot_fit(other, DICE):
        return translation.cannot_add(node, one, other, "write it like 1d10+4")
    return call(add_dice, left, right, constant(1 if node.value == "+" else -1)), DICE


def rolled(translation: Translator, node: Syntax, dice: Syntax, faces: bool = False) -> Typed:
    """Roll `dice` now. `node` is the dice themselves, or the roll(...) or faces(...) around them."""
    tree, found = translation.fitting(dice, DICE, node.value if node is not dice else "a roll")
    value = tree.value if isinstance(tree, ast.Constant) else None
    if not isinstance(value, Dice):
        tree = call(as_dice, tree)
    if faces and dice.kind != "dice":
        return translation.show(node, variable(_faces_of_sum(translation, tree))), Type("list", of=INTEGER)
    result = emit_roll(translation, tree, faces)
    total = INTEGER if found is not ANY else ANY
    if isinstance(value, Dice) and dice.kind == "dice":
        low, high = (int(end) if math.isfinite(end) else None for end in span_of(value.terms[0]))
        total = Type("integer", low=low, high=high)
    return translation.show(node, variable(result)), Type("list", of=INTEGER) if faces else total


def emit_roll(translation: Translator, dice: Tree, faces: bool = False) -> str:
    """Returns the variable that gets the result."""
    scope = translation.scope
    result = scope.hidden_variable()
    scope.emit(Roll(result, translation.expression(dice), faces))
    return result


def _faces_of_sum(translation: Translator, dice: Tree) -> str:
    """A Roll gives the faces of one term, so any later terms are rolled in turn and their faces merged in."""
    scope, later = translation.scope, translation.expression(call(later_terms, dice))
    result, term = emit_roll(translation, call(first_term, dice), faces=True), scope.hidden_variable()
    with scope.collecting() as body:
        more = emit_roll(translation, variable(term), faces=True)
        merged = call(FUNCTIONS["sorted"].calculate, ast.BinOp(variable(result), ast.Add(), variable(more)))
        scope.emit(Assign(result, translation.expression(merged)))
    scope.emit(Branch(later, (loops.over(scope, later, term, tuple(body)), ())))
    return result
