"""Puts a ruleset's own function in the place of each use, so that running and odds need not know of functions."""

import ast
from collections import Counter
from collections.abc import Mapping
from typing import Any

from rulewright.compiler.program import Use
from rulewright.language.expressions.evaluation import Expression, Tree, call, children, constant, size_of
from rulewright.language.expressions.parser import Syntax
from rulewright.language.fields import Type, conform
from rulewright.language.limits import exceeded
from rulewright.language.problems import Fault, counted, quoted
from rulewright.language.values import Value

from .translator import UNKNOWN, Translator, Typed

_PARTS: dict[type, tuple[str, ...]] = {
    ast.Attribute: ("value",),
    ast.BinOp: ("left", "right"),
    ast.BoolOp: ("values",),
    ast.Call: ("args",),
    ast.Compare: ("left", "comparators"),
    ast.IfExp: ("test", "body", "orelse"),
    ast.ListComp: ("elt", "generators"),
    ast.UnaryOp: ("operand",),
    ast.comprehension: ("iter", "ifs"),
}


def inlined(translation: Translator, node: Syntax) -> Typed:
    scope, name = translation.scope, node.value
    if (compiled := scope.context.functions[name]()) is None:
        return UNKNOWN
    function, inner = compiled
    left_out = list(function.inputs.values())[len(node.parts) :]
    if len(node.parts) > len(function.inputs) or any(field.required for field in left_out):
        message = f"{name} cannot take {counted(len(node.parts), 'value')}"
        return translation.error(node, "wrong-argument", message, f"write {name}({', '.join(function.inputs)})")
    arguments = {key: constant(field.default) for key, field in function.inputs.items()}
    for (key, field), part in zip(function.inputs.items(), node.parts, strict=False):
        arguments[key] = held_to(field.type, translation.fitting(part, field.type, name), f"{name}'s input {key}")
    for read in function.expression.reads:
        if read not in arguments and read in scope.flow.facts:
            message = f"{name} reads the option {quoted(read)}, which a variable of that name hides here"
            return translation.error(node, "overwrite", message, "give the variable another name")
    scope.inherit(inner)
    tree = _substituted(function.expression.tree, arguments, {})
    if type(function.expression.tree) in _PARTS:
        tree.use = Use(function, arguments)
    _count(translation, function.expression, arguments)
    return translation.show(node, tree), function.type


def _count(translation: Translator, body: Expression, arguments: Mapping[str, Tree]) -> None:
    """Functions built on functions can double in size at each level."""
    context, limits = translation.scope.context, translation.scope.program.limits
    if (uses := context.uses_of_inputs.get(body)) is None:
        uses = context.uses_of_inputs[body] = Counter(_names_in(body.tree))
    context.expression_parts += body.cost + sum(uses[name] * size_of(tree) for name, tree in arguments.items())
    if context.expression_parts > limits.expression_parts:
        context.report.fault(translation.text, exceeded(limits, "expression_parts"))


def _names_in(tree: Tree) -> list[str]:
    return [tree.id] if type(tree) is ast.Name else [name for each in children(tree) for name in _names_in(each)]


def _substituted(tree: Any, arguments: Mapping[str, Tree], done: dict[ast.AST, Any]) -> Any:
    """A part that stands in several places is copied once."""
    if type(tree) is ast.Name:
        return arguments.get(tree.id, tree)
    if type(tree) is list:
        return [_substituted(each, arguments, done) for each in tree]
    if (parts := _PARTS.get(type(tree))) is None:
        return tree
    if tree not in done:
        done[tree] = made = ast.AST.__new__(type(tree))
        vars(made).update(vars(tree), use=None)
        for key in parts:
            setattr(made, key, _substituted(getattr(tree, key), arguments, done))
    return done[tree]


def held_to(wanted: Type, given: Typed, subject: str) -> Tree:
    """Checks the value as it is used, unless its type already promises enough."""
    tree, found = given
    same = found.kind == wanted.kind or (found.kind, wanted.kind) == ("integer", "number")
    free = wanted._replace(optional=False) == Type(wanted.kind) and wanted.kind not in ("list", "record")
    if wanted.kind == "any" or found == wanted or (same and free and wanted.optional >= found.optional):
        return tree
    return call(fit, constant(wanted), constant(subject), tree)


def fit(wanted: Type, subject: str, value: Value) -> Value:
    try:
        return conform(value, wanted)
    except Fault as fault:
        raise fault if fault.code == "limit" else fault.about(subject) from None
