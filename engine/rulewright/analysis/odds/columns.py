"""Works an expression out for many states at once, so that its tree is walked once and not once for each state."""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain, compress, repeat
from typing import Any

from simpleeval import SimpleEval

from rulewright.characters.state import Cast
from rulewright.language.budget import budget
from rulewright.language.expressions.evaluation import Evaluator, Expression, Tree
from rulewright.language.expressions.functions import FUNCTIONS, make_list
from rulewright.language.expressions.operators import OPERATORS, field_of, sequence
from rulewright.language.values import Value, exact_key, from_key

_TRUTHS = exact_key(False), exact_key(True)
_CHANGED_BY_KEYS = frozenset({bool, type(_TRUTHS[0]), tuple})
_FEW = 8
_CHARACTERS_COST = 15
_SMALL = 10**6
_ON_WHOLE_NUMBERS: dict[object, Callable[..., Value]] = {
    FUNCTIONS["min"].calculate: min,
    FUNCTIONS["max"].calculate: max,
    OPERATORS[ast.Add]: operator.add,
    OPERATORS[ast.Sub]: operator.sub,
    OPERATORS[ast.Lt]: operator.lt,
    OPERATORS[ast.LtE]: operator.le,
    OPERATORS[ast.Gt]: operator.gt,
    OPERATORS[ast.GtE]: operator.ge,
    OPERATORS[ast.Eq]: operator.eq,
    OPERATORS[ast.NotEq]: operator.ne,
}
"""Python's own, which give the same as ours for two or more small whole numbers."""


class Column(list[Value]):
    """A value for each state. Anything else stands for the same value in all of them."""

    __slots__ = ()


def evaluate_columns(
    expression: Expression, known: Mapping[str, Value], columns: Mapping[str, Sequence[Value]], size: int
) -> Sequence[Value]:
    """The columns and the result hold exact keys."""
    budget().spend(expression.cost * (3 + size // 2))
    names = {
        name: Column(_converted(columns[name], from_key)) if name in columns else known.get(name)
        for name in expression.reads
    }
    found = _ColumnEvaluator(names).value_of(expression.tree)
    return tuple(_converted(found, exact_key)) if type(found) is Column else (exact_key(found),) * size


def _converted(values: Sequence[Value], convert: Callable[[Value], Value]) -> Any:
    kinds = set(map(type, values))
    if kinds == {tuple}:
        kinds = set(map(type, chain.from_iterable(values)))
    elif kinds == {bool}:
        return map(_TRUTHS.__getitem__, values)
    return values if kinds.isdisjoint(_CHANGED_BY_KEYS) else map(convert, values)


def _is_small(value: Value) -> bool:
    if type(value) is not Column:
        return type(value) is int and abs(value) < _SMALL
    return set(map(type, value)) == {int} and max(map(abs, value)) < _SMALL


def _across(function: Callable[..., Value], *arguments: Value) -> Value:
    if Column not in map(type, arguments):
        return function(*arguments)
    if function in _ON_WHOLE_NUMBERS and len(arguments) > 1 and all(map(_is_small, arguments)):
        function = _ON_WHOLE_NUMBERS[function]
    return Column(map(function, *[each if type(each) is Column else repeat(each) for each in arguments]))


def _across_distinct(function: Callable[..., Value], *arguments: Value) -> Value:
    """A function may be costly, so it is called once for all the states that hand it the very same values."""
    columns = [each for each in arguments if type(each) is Column]
    samples = [each[0] if type(each) is Column else each for each in arguments]
    if not columns or len(columns[0]) <= _FEW or set(map(type, samples)) == {int}:
        return _across(function, *arguments)
    identities = list(
        map(id, columns[0]) if len(columns) == 1 else zip(*[map(id, each) for each in columns], strict=True)
    )
    position = {identity: at for at, identity in enumerate(identities)}
    budget().spend(_CHARACTERS_COST * len(position) if Cast in map(type, samples) else 0)
    if len(position) == len(identities):
        return _across(function, *arguments)
    fewer = [Column(map(each.__getitem__, position.values())) if type(each) is Column else each for each in arguments]
    results = dict(zip(position, _across(function, *fewer), strict=True))
    return Column(map(results.__getitem__, identities))


class _ColumnEvaluator(Evaluator):
    """The same evaluator, with each operator and function applied down columns."""

    operators = {kind: partial(_across, function) for kind, function in OPERATORS.items()}  # noqa: RUF012

    def value_of(self, tree: Tree) -> Value:
        return _HANDLERS[type(tree)](self, tree)

    _eval = value_of

    def _state_by_state(self, tree: Tree) -> Value:
        part = Expression(tree)
        return _across_distinct(
            lambda *values: part.evaluate(dict(zip(part.reads, values, strict=True))), *map(self.names.get, part.reads)
        )

    def _either(self, test: Value, if_true: Tree, if_false: Tree) -> Value:
        """Each side is worked out only in the states that take it."""
        if type(test) is not Column:
            return self.value_of(if_true if test else if_false)
        if all(test) or not any(test):
            return self.value_of(if_true if test[0] else if_false)
        sides = []
        for tree, taken in ((if_true, test), (if_false, [not each for each in test])):
            names = {
                name: Column(compress(each, taken)) if type(each) is Column else each
                for name, each in self.names.items()
            }
            found = _ColumnEvaluator(names).value_of(tree)
            sides.append(iter(found) if type(found) is Column else repeat(found))
        first, second = sides
        return Column([next(first if each else second) for each in test])

    def _choice(self, tree: ast.IfExp) -> Value:
        return self._either(self.value_of(tree.test), tree.body, tree.orelse)

    def _logic(self, tree: ast.BoolOp) -> Value:
        found, so_far = self.value_of(tree.values[0]), ast.Name("$so_far")
        for following in tree.values[1:]:
            sides = (following, so_far) if type(tree.op) is ast.And else (so_far, following)
            found = _ColumnEvaluator({**self.names, so_far.id: found})._either(found, *sides)
        return found

    def _each(self, tree: Any) -> Value:
        """Item by item, where every state has the same list."""
        loop = tree.generators[0]
        if loop.ifs or type(source := self.value_of(loop.iter)) is Column:
            return self._state_by_state(tree)
        size = max([len(each) for each in self.names.values() if type(each) is Column], default=1)
        budget().spend(len(sequence(source, "for")) * Expression(tree).cost * (3 + size // 2))
        return _across(
            make_list, *[_ColumnEvaluator({**self.names, loop.target.id: item}).value_of(tree.elt) for item in source]
        )

    def _comparison(self, tree: ast.Compare) -> Value:
        return self._eval_compare(tree) if len(tree.ops) == 1 else self._state_by_state(tree)


_HANDLERS: dict[type, Callable[[_ColumnEvaluator, Any], Value]] = {
    ast.Constant: lambda _, tree: tree.value,
    ast.Name: SimpleEval._eval_name,
    ast.UnaryOp: SimpleEval._eval_unaryop,
    ast.BinOp: SimpleEval._eval_binop,
    ast.BoolOp: _ColumnEvaluator._logic,
    ast.Compare: _ColumnEvaluator._comparison,
    ast.IfExp: _ColumnEvaluator._choice,
    ast.Call: lambda self, tree: _across_distinct(tree.func.function, *map(self.value_of, tree.args)),
    ast.ListComp: _ColumnEvaluator._each,
    ast.Attribute: lambda self, tree: _across(field_of, self.value_of(tree.value), tree.attr),
}
