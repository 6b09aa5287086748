"""What one step does to a set of states: assigning, branching and forgetting."""

import ast
import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction

from rulewright.language.budget import budget
from rulewright.language.cache import ExpressionCache
from rulewright.language.expressions.evaluation import Expression, Tree, children, variable
from rulewright.language.problems import Fault
from rulewright.language.values import Value, exact_key, from_key

from .columns import evaluate_columns
from .factors import Factor, convolved, product
from .liveness import Live, names_read
from .states import ALWAYS, WORTH_KEEPING_APART, States, settled

Labelled = Sequence[tuple[Value, States]]

_FACTOR_STEP_COST = 60
_SMALL_PRODUCT = 100
_FEW_VALUES = 8
_MOST_REMEMBERED_ROWS = 200_000
_LABEL = "$label"


class Stepper:
    """What it works out from recurring factors is remembered, so a loop pays for its dice once and not in each pass."""

    def __init__(self, cache: ExpressionCache) -> None:
        self.variables: Mapping[str, Value] = {}
        """Those of the latest evaluation, for the message if it fails."""
        self._evaluate = cache.evaluate
        self._parts: dict[Expression, tuple[list[tuple[str, Expression]], Expression]] = {}
        self._readers: dict[str, Expression] = {}
        self._remembered: dict[Hashable, Labelled] = {}
        self._room = _MOST_REMEMBERED_ROWS

    def value(self, expression: Expression, known: Mapping[str, Value]) -> Value:
        self.variables = known
        if type(tree := expression.tree) is ast.Name:
            return known.get(tree.id)
        return tree.value if type(tree) is ast.Constant else self._evaluate(expression, known)

    def column(self, expression: Expression, known: Mapping[str, Value], factor: Factor) -> Sequence[Value]:
        """Its exact key in each row of a factor."""
        if type(tree := expression.tree) is ast.Name and tree.id in factor.columns:
            return factor.columns[tree.id]
        self.variables = known
        try:
            return evaluate_columns(expression, known, factor.columns, len(factor))
        except Fault as fault:
            if fault.code != "limit":  # once more, row by row, to find the values that the message should name
                for row in factor.rows(factor.columns):
                    self.value(expression, {**known, **dict(zip(factor.columns, map(from_key, row), strict=True))})
            raise

    def assign(self, states: States, target: str, expression: Expression, keep: Live) -> list[States]:
        if not states.factors or not (touched := states.touching(reads := names_read(expression))):
            states.known[target] = self.value(expression, states.known)
            return [states]

        if type(expression.tree) is ast.Name and (renamed := _renamed(touched[0], reads[0], target, keep)):
            return [states.replacing(touched, States(ALWAYS, {}, (renamed,)))]

        def work(part: States) -> Labelled:
            return [(None, each) for each in self._assign(part, target, expression, keep)]

        return [each for _, each in self._change((target, expression, keep), reads, states, touched, work)]

    def _assign(self, states: States, target: str, expression: Expression, keep: Live) -> list[States]:
        """The expression reads every one of the factors."""
        touched = states.factors
        if len(touched) > 1 and math.prod(map(len, touched)) > _SMALL_PRODUCT:
            if expression not in self._parts:
                self._parts[expression] = _parts(expression)
            parts, rest = self._parts[expression]
            cases = [states]
            # The operands go first, so that each is narrowed before they meet.
            for done, (name, part) in enumerate(parts, 1):
                needed = (keep - {target}).union(rest.reads, *(each.reads for _, each in parts[done:]))
                cases = [after for each in cases for after in self.assign(each, name, part, needed)]
            if not parts and (deciding := _deciding(touched, expression.reads)):
                reading = self._readers.setdefault(deciding, Expression(variable(deciding)))
                cases = [each for _, each in self.split(states, reading, None, keep.union(rest.reads))]
            if parts or len(cases) > 1:
                return [after for each in cases for after in self.assign(each, target, rest, keep)]
            if found := _by_convolution(touched, target, expression.tree, keep):
                return [settled(found)]
        whole = product(touched)
        return [settled(whole.with_column(target, self.column(expression, states.known, whole)).only(keep))]

    def split(self, states: States, test: Expression, label: Callable[[Value], Value] | None, keep: Live) -> Labelled:
        """The states in which the test has each value or, with `label`, in which that gives each result."""
        if not states.factors or not (touched := states.touching(reads := names_read(test))):
            value = self.value(test, states.known)
            return [(label(value) if label else value, states)]
        return self._change((test, keep), reads, states, touched, lambda part: self._split(part, test, label, keep))

    def _split(self, states: States, test: Expression, label: Callable[[Value], Value] | None, keep: Live) -> Labelled:
        if len(states.factors) > 1:
            cases = self._assign(states, _LABEL, test, keep | {_LABEL})
            return [found for each in cases for found in self.split(each, _READ_LABEL, label, keep)]
        (factor,) = states.factors
        labels = self.column(test, states.known, factor)
        if label:
            budget().spend(4 * len(distinct := dict.fromkeys(labels)))
            labels = list(map({each: label(from_key(each)) for each in distinct}.__getitem__, labels))
        found = []
        for value, part in factor.grouped(labels).items():
            budget().spend(_FACTOR_STEP_COST)
            share = ALWAYS if part is factor else Fraction(part.total, factor.total)
            found.append((from_key(value), settled(part.only(keep), share)))
        return found

    def only(self, states: States, keep: Live) -> States:
        """Without the uncertain variables that nothing will read."""
        for factor in states.factors:
            if not keep.issuperset(factor.columns):
                ((_, states),) = self._change(
                    keep, (), states, [factor], lambda part: [(None, settled(part.factors[0].only(keep)))]
                )
        return states

    def _change(
        self,
        step: Hashable,
        reads: Sequence[str],
        states: States,
        touched: list[Factor],
        work: Callable[[States], Labelled],
    ) -> Labelled:
        """Does some work on just the variables that it reads, and puts each result back among the others."""
        budget().spend(_FACTOR_STEP_COST + len(states.known) // 4)
        known = {name: states.known[name] for name in reads if name in states.known}
        if not all(factor.recurs for factor in touched):
            results = work(States(ALWAYS, known, tuple(touched)))
        elif not (results := self._remembered.get(key := (step, *touched, *map(exact_key, known.values())), ())):
            results = work(States(ALWAYS, known, tuple(touched)))
            factors = [factor for _, each in results for factor in each.factors]
            if (room := self._room - 20 - sum(map(len, factors))) > 0:
                self._room, self._remembered[key] = room, results
                for factor in factors:
                    factor.recurs = True
        return [(label, states.replacing(touched, result)) for label, result in results]


_READ_LABEL = Expression(variable(_LABEL))


def _renamed(factor: Factor, old: str, new: str, keep: Live) -> Factor | None:
    """For a variable that is only copied, and then forgotten. A recurring factor must keep its identity instead."""
    if factor.recurs or old in keep or new in factor.columns:
        return None
    return Factor({new if name == old else name: column for name, column in factor.columns.items()}, factor.weights)


def _deciding(touched: Sequence[Factor], reads: Sequence[str]) -> str | None:
    """Where recurring dice meet other variables: one that has few values. With it known, the two need not be tied."""
    sides = [[factor for factor in touched if factor.recurs is recurs] for recurs in (True, False)]
    if not all(sides) or math.prod(map(len, sides[0])) < WORTH_KEEPING_APART:
        return None
    counts = [
        {name: len(set(factor.columns[name])) for factor in side for name in reads if name in factor.columns}
        for side in sides
    ]
    fewest = min(counts, key=lambda side: math.prod(side.values()))
    return next(iter(fewest)) if math.prod(fewest.values()) <= _FEW_VALUES else None


def _by_convolution(touched: Sequence[Factor], target: str, tree: Tree, keep: Live) -> Factor | None:
    """For a sum of two independent variables that nothing else needs."""
    match tree:
        case ast.BinOp(ast.Name(left), ast.Add() | ast.Sub() as sign, ast.Name(right)) if len(touched) == 2:
            if not any(name in keep and name != target for name in (left, right)):
                one, other = touched if left in touched[0].columns else touched[::-1]
                return convolved(one, left, other, right, 1 if isinstance(sign, ast.Add) else -1, target, keep)
    return None


def _parts(expression: Expression) -> tuple[list[tuple[str, Expression]], Expression]:
    """The operands that are always evaluated, each under a name, and the expression in terms of those names."""
    parts = []

    def named(operand: Tree) -> Tree:
        if not children(operand):
            return operand
        parts.append((f"$part{id(operand)}", Expression(operand)))
        return variable(parts[-1][0])

    match tree := expression.tree:
        case ast.BinOp(left, sign, right):
            tree = ast.BinOp(named(left), sign, named(right))
        case ast.Call(function, arguments):
            tree = ast.Call(function, list(map(named, arguments)), [])
        case ast.Compare(left, [comparison], [right]):
            tree = ast.Compare(named(left), [comparison], [named(right)])
        case ast.UnaryOp(unary, operand):
            tree = ast.UnaryOp(unary, named(operand))
        case ast.IfExp(test, first, second):
            tree = ast.IfExp(named(test), first, second)
        case ast.BoolOp(logic, [left, right]):
            tree = ast.BoolOp(logic, [named(left), right])
    return parts, Expression(tree) if parts else expression
