"""The one cache of expressions' values. Each ruleset owns its own."""

from collections.abc import Mapping
from fractions import Fraction

from .budget import budget
from .expressions.evaluation import Expression
from .values import Value, exact_key

_SIMPLE = frozenset({int, bool, Fraction, str, type(None)})
_MOST_ENTRIES = 10_000
_LONGEST_TEXT = 200


class ExpressionCache:
    """A value is kept with the work that it took, so neither a result nor a limit can tell that it was kept."""

    def __init__(self) -> None:
        self._entries: dict[tuple[Value, ...], tuple[Value, int]] = {}

    def evaluate(self, expression: Expression, variables: Mapping[str, Value]) -> Value:
        if not expression.worth_caching:
            return expression.evaluate(variables)
        parts: list[Value] = [expression]
        for name in expression.reads:
            if (kind := type(given := variables.get(name))) not in _SIMPLE:
                return expression.evaluate(variables)
            parts.append(exact_key(given) if kind is bool else given)
        spending = budget()
        if found := self._entries.get(key := tuple(parts)):
            spending.spend(found[1])
            return found[0]
        work_left, value = spending.work_left, expression.evaluate(variables)
        if type(value) in _SIMPLE and sum([len(each) for each in (value, *key) if type(each) is str]) < _LONGEST_TEXT:
            if len(self._entries) >= _MOST_ENTRIES:
                self._entries.clear()
            self._entries[key] = value, work_left - spending.work_left
        return value
