"""Translates a ruleset's own function once for each kind of argument, though the compiler has put it in every use."""

import ast
import re
from functools import cache
from typing import TYPE_CHECKING

from rulewright.compiler.program import Use
from rulewright.language.expressions.evaluation import Expression, Tree, children

from .expressions import VARIABLE, Code, Expressions, called
from .inference import Shape

if TYPE_CHECKING:
    from .translation import Translation

_CANNOT_FAIL = re.compile(r"v\d+(\.features\[v\d+\]\.fields\.p\d+)?|options\[\d+\]|k\d+")
_WORTH_A_FUNCTION = 100


class Functions:
    def __init__(self, translation: "Translation") -> None:
        self.translation = translation
        self._bodies: dict[tuple[object, ...], tuple[Code, int]] = {}
        self._always_read = cache(lambda formula: _always_read(formula.tree))

    def used(self, scope: Expressions, use: Use) -> Code | None:
        """None if it must stay in place, since an argument that might fail is not always worked out."""
        formula, cost = use.function.expression, scope.cost
        if any(name in scope.known and name not in use.arguments for name in formula.reads):
            return None
        given = {name: scope.of(tree) for name, tree in use.arguments.items() if name in formula.reads}
        body, own_cost = self._body(formula, {name: each.shape for name, each in given.items()})
        read = set(VARIABLE.findall(body.text))
        names = {f"v{at}": name for at, name in enumerate(given) if f"v{at}" in read}
        computed = {name for name in names.values() if not _CANNOT_FAIL.fullmatch(given[name].text)}
        if computed and not computed <= self._always_read(formula):
            scope.cost = cost
            return None
        scope.cost += own_cost
        if not computed and len(body.text) < _WORTH_A_FUNCTION:
            return body._replace(text=VARIABLE.sub(lambda found: given[names[found[0]]].text, body.text))
        function = self.translation.define(list(names), f"let t;return {body}")
        return called(function, (given[name] for name in names.values()), body.shape)

    def _body(self, formula: Expression, shapes: dict[str, Shape]) -> tuple[Code, int]:
        if (key := (formula, *shapes.values())) not in self._bodies:
            scope = Expressions(self.translation, shapes)
            for name in shapes:
                scope.local(name)
            self._bodies[key] = scope.of(formula.tree), scope.cost
        return self._bodies[key]


def _always_read(tree: Tree) -> set[str]:
    match tree:
        case ast.Name():
            return {tree.id}
        case ast.IfExp():
            return _always_read(tree.test) | (_always_read(tree.body) & _always_read(tree.orelse))
    evaluated = {ast.BoolOp: 1, ast.ListComp: 1, ast.Compare: 2}.get(type(tree))
    return {name for each in children(tree)[:evaluated] for name in _always_read(each)}
