"""Distributions with whole-number weights, and the budget that they are held to."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from rulewright.language.budget import budget
from rulewright.language.problems import Fault
from rulewright.language.values import Value

Join = Callable[[Value, Value], Value]


class Distribution(NamedTuple):
    """The weights may add up to less than the total. The rest was cut off, or refused."""

    weights: Mapping[Value, int]
    total: int

    @property
    def is_cut(self) -> bool:
        return sum(self.weights.values()) < self.total


def charge(rows: int, total: int = 1) -> None:
    """Before handling so many rows, whose weights are about as long as `total`."""
    budget().spend(rows * (2 + total.bit_length() // 400))


def hold(rows: int) -> None:
    if rows > budget().limits.odds_states:
        raise Fault(f"it has more than {budget().limits.odds_states:,} different states", code="limit")


def certain(value: Value) -> Distribution:
    return Distribution({value: 1}, 1)


def reduced(weights: Mapping[Value, int], total: int) -> Distribution:
    divisor = math.gcd(total, *weights.values())
    if divisor == 1:
        return Distribution(weights, total)
    return Distribution({value: weight // divisor for value, weight in weights.items()}, total // divisor)


def mixed(parts: Iterable[tuple[int, Distribution]], total: int) -> Distribution:
    """Each distribution happens with its weight out of `total`."""
    parts = list(parts)
    common = math.lcm(*{distribution.total for _, distribution in parts})
    weights: defaultdict[Value, int] = defaultdict(int)
    largest = total * common
    for share, distribution in parts:
        charge(len(distribution.weights) + 1, largest)
        scale = share * (common // distribution.total)
        for value, weight in distribution.weights.items():
            weights[value] += weight * scale
        hold(len(weights))
    return reduced(weights, largest)


def mapped(distribution: Distribution, change: Callable[[Value], Value]) -> Distribution:
    charge(2 * len(distribution.weights))
    weights: defaultdict[Value, int] = defaultdict(int)
    for value, weight in distribution.weights.items():
        weights[change(value)] += weight
    return Distribution(weights, distribution.total)


def joined(one: Distribution, other: Distribution, join: Join) -> Distribution:
    longest = max((len(value) for value in one.weights if type(value) is tuple), default=0)
    charge(len(one.weights) * len(other.weights) * (2 + longest // 10), one.total * other.total)
    weights: defaultdict[Value, int] = defaultdict(int)
    for left, first in one.weights.items():
        for right, second in other.weights.items():
            weights[join(left, right)] += first * second
        hold(len(weights))
    return Distribution(weights, one.total * other.total)


def added(one: Distribution, other: Distribution) -> Distribution:
    return Distribution(convolve(one.weights, other.weights), one.total * other.total)


def convolve(one: Mapping[int, int], other: Mapping[int, int]) -> dict[int, int]:
    """The weights of a sum of whole numbers."""
    if not one or not other:
        return {}
    width = (sum(one.values()) * sum(other.values())).bit_length() // 8 + 1
    low, length = min(one) + min(other), max(one) - min(one) + max(other) - min(other) + 1
    pair_by_pair = len(one) * len(other) * (1 + (width / 100) ** 1.6) / 2
    packed = 3 * length + (length * width / 7.5) ** 1.585 / 40 if length < 10**9 else math.inf
    budget().spend(int(min(pair_by_pair, packed)) + 10)
    weights: dict[int, int] = defaultdict(int)
    if pair_by_pair < packed:
        for left, first in one.items():
            for right, second in other.items():
                weights[left + right] += first * second
            hold(len(weights))
        return weights
    # Written as the digits of one very long number each, their product's digits are the convolution.
    hold(length)
    digits = (_packed(one, width) * _packed(other, width)).to_bytes(length * width, "little")
    found = (int.from_bytes(digits[at : at + width], "little") for at in range(0, len(digits), width))
    return {value: weight for value, weight in enumerate(found, low) if weight}


def sum_of_many(die: Distribution, count: int) -> Distribution | None:
    """The sum of so many like dice, each weight from the few before it. None where convolution would be quicker.

    The weights are the coefficients of g = f ** count, for the die's polynomial f. With a = f * (1 - x), which has few
    terms even for a die of many sides, g' * a * (1 - x) = count * g * (a' * (1 - x) + a). That gives the recurrence.
    """
    low = min(die.weights)
    if len(die.weights) == 2:
        return _binomial(die, count)
    a = _times_one_less_x({value - low: weight for value, weight in die.weights.items()})
    if len(a) > 2 * count or count == 1:
        return None
    left = _times_one_less_x(a)
    right = _times_one_less_x({power - 1: power * each for power, each in a.items() if power})
    terms = [
        (back, count * (right.get(back - 1, 0) + a.get(back - 1, 0)), left.get(back, 0))
        for back in sorted({*left, *(power + 1 for power in (*right, *a))} - {0})
    ]
    hold(length := count * (max(die.weights) - low) + 1)
    budget().spend(length * (len(terms) + 5) * (1 + count * die.total.bit_length() // 800))
    weights = [a[0] ** count]
    for at in range(1, length):
        found = sum([(more - less * (at - back)) * weights[at - back] for back, more, less in terms if back <= at])
        weights.append(found // (at * a[0]))
    return Distribution(
        {value: weight for value, weight in enumerate(weights, count * low) if weight}, die.total**count
    )


def _binomial(die: Distribution, count: int) -> Distribution:
    (low, misses), (high, hits) = sorted(die.weights.items())
    budget().spend((count + 1) * (2 + count * die.total.bit_length() // 100))
    weights, weight = {}, misses**count
    for at in range(count + 1):
        weights[count * low + at * (high - low)] = weight
        weight = weight * (count - at) * hits // ((at + 1) * misses)
    return Distribution(weights, die.total**count)


def _times_one_less_x(polynomial: Mapping[int, int]) -> dict[int, int]:
    powers = {*polynomial, *(power + 1 for power in polynomial)}
    return {power: each for power in powers if (each := polynomial.get(power, 0) - polynomial.get(power - 1, 0))}


def _packed(weights: Mapping[int, int], width: int) -> int:
    values = range(min(weights), max(weights) + 1)
    return int.from_bytes(b"".join(weights.get(value, 0).to_bytes(width, "little") for value in values), "little")
