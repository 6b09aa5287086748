"""The joint distribution of a few variables, held as one column of values for each."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat

from rulewright.language.values import Value

from .distributions import charge, convolve, hold

Row = tuple[Value, ...]
_LARGEST_SUMMAND = 10**6


class Factor:
    """Its values are exact keys, and its weights add up to `total`. It never changes, and is known by its identity."""

    __slots__ = ("columns", "recurs", "total", "weights")

    def __init__(self, columns: dict[str, Sequence[Value]], weights: Sequence[int], recurs: bool = False) -> None:
        self.columns = columns
        self.weights = weights
        self.total = sum(weights)
        self.recurs = recurs
        """It comes from one pass's dice alone, so later passes of the loop will meet it again."""

    def __len__(self) -> int:
        return len(self.weights)

    def same_as(self, other: "Factor") -> bool:
        return self is other or (self.weights == other.weights and self.columns == other.columns)

    def rows(self, names: Iterable[str]) -> Iterator[Row]:
        columns = [self.columns[name] for name in names]
        return zip(*columns, strict=True) if columns else repeat((), len(self))

    def only(self, keep: Collection[object]) -> "Factor":
        """Forgetting what nothing will read is what lets rows merge."""
        names = [name for name in self.columns if name in keep]
        return self if len(names) == len(self.columns) else self.distinct(names)

    def distinct(self, names: Sequence[str]) -> "Factor":
        """Of just these variables, with one row for each set of their values."""
        charge(len(self) if names else 1, self.total)
        if len(names) != 1:
            return from_rows(names, summed(self.rows(names), self.weights) if names else {(): 1})
        found = summed(self.columns[names[0]], self.weights)
        return Factor({names[0]: tuple(found)}, _lowest_terms(found.values()))

    def with_column(self, name: str, values: Sequence[Value]) -> "Factor":
        return Factor({**self.columns, name: values}, self.weights)

    def grouped(self, labels: Sequence[Value]) -> dict[Value, "Factor"]:
        """The rows that have each label. They keep their weights, so each part's total is its share."""
        charge(len(self) * (2 + len(self.columns)) // 4)
        positions: dict[Value, list[int]] = {label: [] for label in labels}
        if len(positions) == 1:
            return {labels[0]: self}
        for at, label in enumerate(labels):
            positions[label].append(at)
        return {
            label: Factor(
                {name: tuple(map(column.__getitem__, some)) for name, column in self.columns.items()},
                tuple(map(self.weights.__getitem__, some)),
            )
            for label, some in positions.items()
        }


def summed(values: Iterable[Value], weights: Iterable[int]) -> dict[Value, int]:
    found: dict[Value, int] = {}
    so_far = found.get
    for value, weight in zip(values, weights, strict=True):
        found[value] = so_far(value, 0) + weight
    return found


def _lowest_terms(weights: Collection[int]) -> Sequence[int]:
    divisor = math.gcd(*weights)
    return tuple(weights) if divisor == 1 else tuple([weight // divisor for weight in weights])


def from_rows(names: Sequence[str], rows: Mapping[Row, int]) -> Factor:
    return Factor(dict(zip(names, zip(*rows, strict=True), strict=True)), _lowest_terms(rows.values()))


def product(factors: Sequence[Factor]) -> Factor:
    whole = factors[0] if factors else Factor({}, (1,))
    for other in factors[1:]:
        hold(size := len(whole) * len(other))
        charge(size * (1 + len(whole.columns) + len(other.columns)) // 8, whole.total * other.total)
        columns: dict[str, Sequence[Value]] = {name: tuple(each) * len(other) for name, each in whole.columns.items()}
        for name, column in other.columns.items():
            columns[name] = tuple(chain.from_iterable([[value] * len(whole) for value in column]))
        whole = Factor(columns, tuple([first * second for second in other.weights for first in whole.weights]))
    return whole


def convolved(
    one: Factor, left: str, other: Factor, right: str, sign: int, target: str, keep: Collection[object]
) -> Factor | None:
    """With `left + sign * right` as the target, without multiplying the factors out. None unless both are whole."""
    sides, staying = [], []
    for factor, name, times in ((one, left, 1), (other, right, sign)):
        column = factor.columns[name]
        if set(map(type, column)) != {int} or max(map(abs, column)) > _LARGEST_SUMMAND:
            return None
        others = [each for each in factor.columns if each in keep and each != target]
        groups: dict[Row, dict[int, int]] = {}
        charge(len(factor))
        for row, value, weight in zip(factor.rows(others), column, factor.weights, strict=True):
            group = groups.setdefault(row, {})
            group[times * value] = group.get(times * value, 0) + weight
        sides.append(groups)
        staying += others
    rows: dict[Row, int] = {}
    for stay, first in sides[0].items():
        for more, second in sides[1].items():
            rows |= {(*stay, *more, value): weight for value, weight in convolve(first, second).items()}
            hold(len(rows))
    charge(len(rows))
    return from_rows([*staying, target], rows)
