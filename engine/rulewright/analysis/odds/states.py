"""Every state that a run could be in at one point, with its chance.

Variables that do not depend on each other are held in separate factors, and are only multiplied out when a
step reads them together.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from rulewright.language.values import Value, exact_key, from_key

from .distributions import Distribution, charge, hold
from .factors import Factor, Row, from_rows, product, summed

NEVER, ALWAYS = Fraction(0), Fraction(1)
_MOST_APART = 64
WORTH_KEEPING_APART = 20


class Outcome(NamedTuple):
    """Of a roll or a call: a distribution of rows, and how much of what it lacks was refused."""

    distribution: Distribution
    refused: Fraction = NEVER


class States:
    """`known` holds the variables that have one value, and may hold dead ones. The factors hold only live ones.

    A step uses up the states that it is given, and may change `known` in place.
    """

    __slots__ = ("factors", "known", "mass")

    def __init__(self, mass: Fraction, known: dict[str, Value], factors: tuple[Factor, ...] = ()) -> None:
        self.mass = mass
        self.known = known
        self.factors = factors

    def touching(self, names: Collection[str]) -> list[Factor]:
        return [factor for factor in self.factors if not factor.columns.keys().isdisjoint(names)]

    def replacing(self, old: Sequence[Factor], new: "States") -> "States":
        """With some factors giving way to what a step made of them, whose mass is a share of this one's."""
        known = {**self.known, **new.known}
        for factor in new.factors:
            for name in factor.columns:
                known.pop(name, None)
        mass = self.mass if new.mass is ALWAYS else new.mass if self.mass is ALWAYS else self.mass * new.mass
        return States(mass, known, (*[each for each in self.factors if each not in old], *new.factors))

    def joint(self, names: Sequence[str]) -> Factor:
        """One factor of just these variables, in this order."""
        whole = product([factor.only(names) for factor in self.touching(names)])
        columns, size = whole.columns, len(whole)
        return Factor(
            {name: columns.get(name) or (exact_key(self.known.get(name)),) * size for name in names}, whole.weights
        )


def settled(factor: Factor, mass: Fraction = ALWAYS) -> States:
    """The states of one factor. Any of its variables that turns out to have just one value becomes known."""
    known = {
        name: from_key(column[0])
        for name, column in factor.columns.items()
        if column[0] == column[-1] and column.count(column[0]) == len(column)
    }
    if len(known) == len(factor.columns):
        return States(mass, known)
    if known:
        factor = Factor({name: each for name, each in factor.columns.items() if name not in known}, factor.weights)
    return States(mass, known, (factor,))


def of_outcome(names: Sequence[str], distribution: Distribution) -> States | None:
    weights, total = distribution
    if not weights:
        return None
    found = sum(weights.values())
    charge(len(weights) // 2)
    return settled(from_rows(names, weights), ALWAYS if found == total else Fraction(found, total))


def extended(
    whole: Factor,
    keys: Sequence[Row],
    outcomes: Mapping[Row, Outcome],
    targets: Sequence[str],
    keep: Collection[object],
) -> tuple[States | None, Fraction]:
    """Each row of a factor goes on to the outcome for its key. Also gives the share that was refused."""
    staying = [name for name in whole.columns if name in keep and name not in targets]
    common = math.lcm(*{outcome.distribution.total for outcome in outcomes.values()})
    rows: dict[Row, int] = {}
    so_far, refused = rows.get, NEVER
    charge(2 * len(whole))
    for (key, stay), weight in summed(zip(keys, whole.rows(staying), strict=True), whole.weights).items():
        (weights, total), turned_down = outcomes[key]
        charge(len(weights) + 1, common * whole.total)
        scale = weight * (common // total)
        for new, share in weights.items():
            row = stay + new
            rows[row] = so_far(row, 0) + scale * share
        hold(len(rows))
        if turned_down:
            charge(10)
            refused += turned_down * weight
    return of_outcome([*staying, *targets], Distribution(rows, whole.total * common)), refused and refused / whole.total


def _common_factors(cases: Sequence[States]) -> tuple[tuple[Factor, ...], list[list[Factor]]]:
    """The factors that every case has, and each case's others."""
    shared = tuple(
        factor for factor in cases[0].factors if all(any(map(factor.same_as, each.factors)) for each in cases[1:])
    )
    return shared, [[factor for factor in each.factors if not any(map(factor.same_as, shared))] for each in cases]


def better_apart(cases: Sequence[States]) -> bool:
    """Whether merging would tie recurring dice to other variables, so that work on those dice could not be reused."""
    return len(cases) <= _MOST_APART and any(
        math.prod([len(factor) for factor in own if factor.recurs]) >= WORTH_KEEPING_APART
        for own in _common_factors(cases)[1]
    )


def merged(cases: Sequence[States], keep: Collection[object]) -> States:
    """What all of them have in common stays apart; the rest becomes one factor."""
    if len(cases) == 1:
        return cases[0]
    shared, differing = _common_factors(cases)
    first, missing = cases[0].known, object()
    varying = {name: None for factors in differing for factor in factors for name in factor.columns}
    for each in cases[1:]:
        charge(15 + len(first) // 8)
        varying |= {
            name: None
            for name, value in each.known.items()
            if (other := first.get(name, missing)) is not value
            and name in keep
            and exact_key(other) != exact_key(value)
        }
    names = list(varying)
    parts = [each.joint(names) for each in cases]
    denominators = [each.mass.denominator * part.total for each, part in zip(cases, parts, strict=True)]
    common = math.lcm(*denominators)
    weights: list[int] = []
    for each, part, denominator in zip(cases, parts, denominators, strict=True):
        charge(len(part) + 10, common)
        times = each.mass.numerator * (common // denominator)
        weights += [weight * times for weight in part.weights]
    columns: dict[str, Sequence[Value]] = {name: [*chain(*[part.columns[name] for part in parts])] for name in names}
    hold(len(whole := Factor(columns, weights).distinct(names)))
    return States(ALWAYS, first, shared).replacing((), settled(whole, Fraction(sum(weights), common)))
