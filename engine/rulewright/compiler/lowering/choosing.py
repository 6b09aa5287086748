"""Choosing one item of a list: lowest_by, highest_by and pick; and ordering one."""

import ast

from rulewright.compiler.checks.types import cannot_fit
from rulewright.language.budget import budget
from rulewright.language.dice.terms import Dice, Term
from rulewright.language.expressions.evaluation import Expression, call, constant, variable
from rulewright.language.expressions.functions import make_list
from rulewright.language.expressions.operators import number, sequence, slice_of
from rulewright.language.expressions.parser import Syntax
from rulewright.language.expressions.registry import lowered
from rulewright.language.fields import LIST, NUMBER
from rulewright.language.primitives import Assign, Loop
from rulewright.language.values import Value

from . import loops
from .dice import emit_roll
from .translator import Translator, Typed


@lowered("lowest_by(list, field)", "The item that has the least of a field.", "whichever of {0} has the lowest {1}", 2)
@lowered("highest_by(list, field)", "The item that has the most of a field.", "whichever of {0} has the highest {1}", 2)
@lowered("sorted_by(list, field)", "The list, with the least of a field first.", "{0}, lowest {1} first", 2)
def _by_field(translation: Translator, node: Syntax) -> Typed:
    source, found = translation.fitting(node.parts[0], LIST, node.value)
    item = translation.scope.hidden_variable()
    path = _of_item(node.parts[1], Syntax("item", *node.parts[0].span, item))
    if path is None:
        hint = f"write {node.value}(list, health), with the field's name alone"
        return translation.error(node.parts[1], "wrong-argument", f"{node.value} needs the name of a field", hint)
    with translation.for_each_item(item, (variable(item), found.item)):
        measure, kind = translation.of(path)
    if cannot_fit(kind, NUMBER):
        message = f"{node.value} compares numbers, but {translation.source(path)} is {kind.noun}"
        return translation.error(path, "wrong-type", message, "choose a field that holds a number")
    pairs = ast.ListComp(call(make_list, measure, variable(item)), [ast.comprehension(variable(item), source, [], 0)])
    if node.value == "sorted_by":
        return translation.show(node, call(sorted_by, pairs)), found
    tree = call(lowest_by if node.value == "lowest_by" else highest_by, pairs)
    return translation.show(node, tree), found.item._replace(optional=True)


def _of_item(path: Syntax, item: Syntax) -> Syntax | None:
    """`weapon.reach`, as read from the item."""
    owner = item if path.kind in ("name", "text") else _of_item(path.parts[0], item) if path.kind == "field" else None
    return owner and Syntax("field", path.start, path.end, path.value, (owner,))


def lowest_by(pairs: Value) -> Value:
    return min(pairs, key=lambda pair: number(pair[0], "lowest_by"))[1] if pairs else None


def highest_by(pairs: Value) -> Value:
    return max(pairs, key=lambda pair: number(pair[0], "highest_by"))[1] if pairs else None


def sorted_by(pairs: Value) -> Value:
    budget().spend(2 * len(pairs))
    return tuple(item for _, item in sorted(pairs, key=lambda pair: number(pair[0], "sorted_by")))


@lowered("shuffled(list)", "The list in a random order.", "{0}, in a random order", 1)
def _shuffled(translation: Translator, node: Syntax) -> Typed:
    """One pick after another, from those that are left."""
    scope, (source, found) = translation.scope, translation.fitting(node.parts[0], LIST, "shuffled")
    left, result = scope.hidden_variable(), scope.hidden_variable()
    with scope.collecting() as body:
        face = variable(emit_roll(translation, call(die_for, variable(left))))
        before = call(slice_of, variable(left), constant(None), ast.BinOp(face, ast.Sub(), constant(1)))
        rest = ast.BinOp(before, ast.Add(), call(slice_of, variable(left), face, constant(None)))
        scope.emit(loops.append(result, Expression(call(picked, variable(left), face))), Assign(left, Expression(rest)))
    scope.emit(Assign(left, translation.expression(source)), Assign(result, Expression(constant(()))))
    scope.emit(Loop(loops.below(constant(0), loops.length(variable(left))), tuple(body)))
    return translation.show(node, variable(result)), found


@lowered("pick(list)", "One item, at random.", "one of {0} at random", 1)
def _pick(translation: Translator, node: Syntax) -> Typed:
    source, found = translation.fitting(node.parts[0], LIST, "pick")
    choices = translation.scope.hidden_variable()
    translation.scope.emit(Assign(choices, translation.expression(source)))
    face = emit_roll(translation, call(die_for, variable(choices)))
    return translation.show(node, call(picked, variable(choices), variable(face))), found.item._replace(optional=True)


def die_for(choices: Value) -> Dice:
    """With one item or none there is nothing to roll for."""
    count = len(sequence(choices, "pick"))
    return Dice((Term(1, count),)) if count > 1 else Dice((), count)


def picked(choices: Value, face: int) -> Value:
    return choices[face - 1] if choices else None
