"""Compiled expressions, and the simpleeval evaluator that they are confined to.

A compiled expression rolls no dice and changes nothing: lowering moves its dice into Roll steps before it.
"""

import ast
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from simpleeval import SimpleEval

from rulewright.language.budget import budget
from rulewright.language.nodes import Node
from rulewright.language.values import Value

from .operators import OPERATORS, field_of, sequence

Tree = ast.expr
Found = TypeVar("Found")
_LOAD = ast.Load()


def constant(value: Value) -> Tree:
    return ast.Constant(value)


def variable(name: str) -> Tree:
    return ast.Name(name, _LOAD)


class Callee(ast.Name):
    """Only lowering builds calls, so only the functions that it names can ever be reached."""

    function: Callable[..., Value]


def call(function: Callable[..., Value], *arguments: Tree) -> Tree:
    callee = Callee(f"{function.__module__}.{function.__qualname__}", _LOAD)
    callee.function = function
    return ast.Call(callee, list(arguments), [])


def field(owner: Tree, name: str) -> Tree:
    return ast.Attribute(owner, name, _LOAD)


def children(tree: Any) -> list[Tree]:
    match tree:
        case ast.BinOp():
            return [tree.left, tree.right]
        case ast.Call():
            return tree.args
        case ast.Compare():
            return [tree.left, *tree.comparators]
        case ast.BoolOp():
            return tree.values
        case ast.IfExp():
            return [tree.test, tree.body, tree.orelse]
        case ast.UnaryOp():
            return [tree.operand]
        case ast.Attribute():
            return [tree.value]
        case ast.ListComp():
            return [tree.generators[0].iter, *tree.generators[0].ifs, tree.elt]
    return []


Read = tuple[str, str | None]
"""A variable, and the one field of it that is enough, if there is one."""


def _survey(tree: Any, paths: set[Read]) -> int:
    """Gives its size, and adds what it reads to `paths`."""
    kind = type(tree)
    if kind is ast.Name:
        paths.add((tree.id, None))
    elif kind is ast.Attribute and type(tree.value) is ast.Name:
        paths.add((tree.value.id, tree.attr))
        return 2
    elif kind is not ast.Constant:
        size, found = 3 if kind is ast.Call else 1, set() if kind is ast.ListComp else paths
        for child in children(tree):
            size += _survey(child, found)
        if kind is ast.ListComp:
            paths.update(path for path in found if path[0] != tree.generators[0].target.id)
        return size
    return 1


def size_of(tree: Tree) -> int:
    return _survey(tree, set())


class _Surveyed(Generic[Found]):
    """A fact about an expression. The first that is read fills them all in, in one walk of the tree."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, expression: "Expression", owner: type) -> Found:
        paths: set[Read] = set()
        cost, reads = _survey(expression.tree, paths), tuple(sorted(dict(paths)))
        facts = vars(expression)
        facts.update(paths=frozenset(paths), reads=reads, cost=cost, worth_caching=cost > 3 and len(reads) <= 8)
        found: Found = facts[self.name]
        return found


class Expression:
    paths = _Surveyed[frozenset[Read]]()
    reads = _Surveyed[tuple[str, ...]]()
    cost = _Surveyed[int]()
    worth_caching = _Surveyed[bool]()

    def __init__(self, tree: Tree, origin: Node | None = None) -> None:
        self.tree = tree
        self.origin = origin

    def evaluate(self, variables: Mapping[str, Value]) -> Value:
        budget().spend(self.cost)
        if type(tree := self.tree) is ast.Name:
            return variables[tree.id]
        return tree.value if type(tree) is ast.Constant else Evaluator(variables).value_of(tree)


class Evaluator(SimpleEval):  # type: ignore[misc]
    """simpleeval with only our nodes, operators and functions. Each evaluation has its own, so none is shared."""

    operators = OPERATORS

    def __init__(self, names: Mapping[str, Value]) -> None:
        """simpleeval's own constructor builds the tables that this class has ready, and is far too slow to repeat."""
        self.names: Any = names

    def value_of(self, tree: Tree) -> Value:
        return _HANDLERS[type(tree)](self, tree)

    # simpleeval's own _eval also searches each result for modules and functions, which no value of ours can hold.
    _eval = value_of

    def _call(self, tree: Any) -> Value:
        return tree.func.function(*[_HANDLERS[type(each)](self, each) for each in tree.args])

    def _field(self, tree: ast.Attribute) -> Value:
        return field_of(self.value_of(tree.value), tree.attr)

    def _each(self, tree: Any) -> Value:
        loop = tree.generators[0]
        source = sequence(self.value_of(loop.iter), "for")
        budget().spend(len(source) * size_of(tree) + len(self.names) // 8)
        outer, self.names = self.names, dict(self.names)
        try:
            found = []
            for self.names[loop.target.id] in source:
                if not loop.ifs or self.value_of(loop.ifs[0]):
                    found.append(self.value_of(tree.elt))
            return budget().sized(tuple(found))
        finally:
            self.names = outer


_HANDLERS: dict[type, Callable[[Evaluator, Any], Value]] = {
    ast.Constant: lambda _, tree: tree.value,
    ast.Name: SimpleEval._eval_name,
    ast.UnaryOp: SimpleEval._eval_unaryop,
    ast.BinOp: SimpleEval._eval_binop,
    ast.BoolOp: SimpleEval._eval_boolop,
    ast.Compare: SimpleEval._eval_compare,
    ast.IfExp: SimpleEval._eval_ifexp,
    ast.Call: Evaluator._call,
    ast.Attribute: Evaluator._field,
    ast.ListComp: Evaluator._each,
}
