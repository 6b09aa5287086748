"""Solves a finite Markov chain: where it ends, and how likely each end is."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction

from rulewright.language.budget import budget
from rulewright.language.values import Value

from .distributions import Distribution, charge, reduced

State = Value
Moves = Mapping[State, Distribution]


class NeverEnds(Exception):
    """The chain can reach states from which there is no way out."""


def absorbed(start: Distribution, moves: Moves) -> Distribution:
    """The exact chance of each end. `moves` gives each state's next states; a state that it lacks is an end.

    Whatever the weights of a move lack of its total is lacking in the result too. The states are taken in topological
    order, a move to the same state is divided out, and what still cycles is solved one component at a time.
    """
    sources: defaultdict[State, list[tuple[Fraction, int]]] = defaultdict(list)
    for state, weight in start.weights.items():
        sources[state].append((Fraction(1, start.total), weight))
    rates = [(Fraction(1, start.total), start.weights)]
    for component in reversed(list(components(start, moves))):
        inflow = {state: _weighted_sum(sources.pop(state, [])) for state in component}
        for state, visits in _visits(inflow, moves).items():
            weights, total = moves[state]
            rates.append((rate := visits / total, weights))
            for following in weights.keys() & moves.keys() - inflow.keys():
                sources[following].append((rate, weights[following]))
    common = _common_denominator([rate for rate, _ in rates])
    ends: defaultdict[State, int] = defaultdict(int)
    for rate, weights in rates:
        charge(len(weights) // 4 + 5, common)
        scale = rate.numerator * (common // rate.denominator)
        for state in weights.keys() - moves.keys():
            ends[state] += scale * weights[state]
    return reduced(ends, common)


def _common_denominator(fractions: list[Fraction]) -> int:
    common = 1
    for denominator in sorted({each.denominator for each in fractions}, reverse=True):
        charge(1, common)
        if common % denominator:
            _charge_for_division(1, common)
            common = math.lcm(common, denominator)
    return common


def _weighted_sum(terms: list[tuple[Fraction, int]]) -> Fraction:
    """Over one denominator, since adding fractions one by one would reduce each partial sum."""
    common = _common_denominator([rate for rate, _ in terms])
    charge(len(terms), common)
    _charge_for_division(2, common)
    return Fraction(sum(rate.numerator * (common // rate.denominator) * weight for rate, weight in terms), common)


def _charge_for_division(times: int, number: int) -> None:
    budget().spend(times * (3 + number.bit_length() // 200 + number.bit_length() ** 2 // 300_000))


def components(start: Distribution, moves: Moves) -> Iterator[list[State]]:
    """The strongly connected components, each before those that lead to it: Tarjan's algorithm, without recursion."""
    order: dict[State, int] = {}
    lowest: dict[State, int] = {}
    unplaced: list[State] = []
    path = [(_START, iter(start.weights))]
    while path:
        state, successors = path[-1]
        for following in successors:
            if following in moves and following not in order:
                charge(len(moves[following].weights) // 4 + 5)
                order[following] = lowest[following] = len(order)
                unplaced.append(following)
                path.append((following, iter(moves[following].weights)))
                break
            if following in lowest and lowest[following] < lowest[state]:
                lowest[state] = lowest[following]
        else:
            path.pop()
            if state is _START:
                return
            if lowest[state] < order[state]:
                lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[state])
                continue
            component = []
            while state in lowest:
                component.append(unplaced.pop())
                del lowest[component[-1]]
            yield component


_START: State = object()


def _visits(inflow: dict[State, Fraction], moves: Moves) -> dict[State, Fraction]:
    """How often each state of one component is visited, on average, by sparse Gaussian elimination."""
    rows = {state: {to: weight for to, weight in moves[state].weights.items() if to in inflow} for state in inflow}
    totals = {state: moves[state].total for state in inflow}
    leading_to: dict[State, dict[State, None]] = {state: {} for state in inflow}
    for state, row in rows.items():
        for following in row:
            leading_to[following][state] = None
    arriving, eliminated = dict(inflow), []
    for state in inflow:
        row = rows.pop(state)
        if not (leaving := totals[state] - row.pop(state, 0)):
            raise NeverEnds
        earlier = [each for each in leading_to.pop(state) if each in rows]
        eliminated.append(
            (state, Fraction(totals[state], leaving), [(each, rows[each][state], totals[each]) for each in earlier])
        )
        _charge_for_division(2 * len(row) * bool(arriving[state]), arriving[state].denominator * leaving)
        for following, weight in row.items():
            arriving[following] += arriving[state] * weight / leaving
            leading_to[following].update(dict.fromkeys(earlier))
        for each in earlier:
            through = rows[each].pop(state)
            bypassing = {to: weight * leaving for to, weight in rows[each].items()}
            _charge_for_division(1 + len(row) + len(bypassing), totals[each] * leaving)
            for following, weight in row.items():
                bypassing[following] = bypassing.get(following, 0) + through * weight
            weights, totals[each] = reduced(bypassing, totals[each] * leaving)
            rows[each] = dict(weights)
    visits: dict[State, Fraction] = {}
    for state, stays, returns in reversed(eliminated):
        coming_back = [(visits[each] / total, weight) for each, weight, total in returns]
        visits[state] = (arriving[state] + _weighted_sum(coming_back)) * stays
    return visits
