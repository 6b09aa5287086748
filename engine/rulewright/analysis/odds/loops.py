"""Solves a loop that dice steer, as a Markov chain over the variables that one pass hands to the next.

If the chain's states run out, it is solved exactly. If not, it is followed pass by pass until little is left.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import islice

from rulewright.language.budget import Budget, budget
from rulewright.language.problems import Error, Fault
from rulewright.language.values import simplest

from .distributions import Distribution, charge, hold
from .factors import Row
from .markov import absorbed, components
from .passes import GOING, Ends, Passes, State

_FIRST_SEARCH, _LAST_SEARCH = 50_000, 1_000_000
"""The work that may go on looking for an end to the states, before and after following the passes."""
_MANY_STATES, _MANY_MOVES = 1_000, 40


class TooWide(Exception):
    """There are many states, and each leads to many. Following them all together, step by step, is cheaper."""


class LoopChain:
    def __init__(self, passes: Passes, is_endless: bool) -> None:
        self.is_endless = is_endless
        """Its states are known not to run out, so it is no use looking ahead."""
        self._passes = passes

    def solve(self, tail: Fraction) -> Ends:
        passes = self._passes
        going = start = passes.start()
        ended: list[Distribution] = []
        allowance, has_tried = _FIRST_SEARCH, False
        while going.weights:
            is_cut = sum(going.weights.values()) * tail.denominator < going.total * tail.numerator
            needed = [] if is_cut else list({number: None for number, _ in going.weights})
            while needed := [number for number in needed if number in passes.unexplored]:
                self._explore(needed[: passes.batch])
            self._search(_LAST_SEARCH if is_cut else allowance)
            if not passes.unexplored and not has_tried:
                has_tried = True
                with suppress(Fault), _trial():
                    if moves := self._all_moves(start):
                        return passes.ends(absorbed(start, moves))
            if is_cut:
                self.is_endless |= bool(passes.unexplored)
                break
            work_left = budget().work_left
            going, ending = self._advanced(going)
            ended.append(ending)
            allowance = work_left - budget().work_left
        weights: dict[State, int] = {}
        for ending in ended:
            charge(len(ending.weights) + 1, going.total)
            scale = going.total // ending.total
            for state, weight in ending.weights.items():
                weights[state] = weights.get(state, 0) + weight * scale
        return passes.ends(Distribution(weights, going.total))

    def _explore(self, numbers: list[int]) -> None:
        passes = self._passes
        passes.explore(numbers)
        hold(states := len(passes.found) + len(passes.unexplored))
        if states > _MANY_STATES and passes.moves_found > _MANY_MOVES * len(passes.found):
            raise TooWide

    def _search(self, allowance: int) -> None:
        """Looks ahead, however unlikely it is to get there. A value that outgrows its limit shows it to be endless."""
        if self.is_endless or not self._passes.unexplored:
            return
        try:
            with _trial() as spending:
                until = spending.work_left - allowance
                while self._passes.unexplored and spending.work_left > until:
                    self._explore(list(islice(self._passes.unexplored, self._passes.batch)))
        except (Fault, Error):
            self.is_endless = True

    def _advanced(self, going: Distribution) -> tuple[Distribution, Distribution]:
        """One pass on: the states that are still going, and those that have just ended."""
        found, kinds = self._passes.found, self._passes.kinds
        common = math.lcm(*{found[number].total for number, _ in going.weights})
        total, by_rest = going.total * common, dict[Row, dict[int, int]]()
        for (number, rest), weight in going.weights.items():
            scale = weight * (common // found[number].total)
            for amounts, following in found[number].weights.items():
                charge(len(following) // 2 + 2, total)
                weights = by_rest.setdefault(_tallied(rest, amounts), {})
                for to, share in following.items():
                    weights[to] = weights.get(to, 0) + scale * share
        hold(size := sum(map(len, by_rest.values())))
        charge(size + 10, total)
        sides: tuple[dict[State, int], dict[State, int]] = {}, {}
        for rest, weights in by_rest.items():
            for number, weight in weights.items():
                sides[kinds[number] != GOING][number, rest] = weight
        return Distribution(sides[0], total), Distribution(sides[1], total)

    def _all_moves(self, start: Distribution) -> dict[State, Distribution] | None:
        """From every state, tallies and all. None if those do not run out soon."""
        found, kinds = self._passes.found, self._passes.kinds
        has_tallies = any(any(amounts) for each in found.values() for amounts in each.weights)
        if has_tallies and self._tallies_for_ever(start):
            return None
        moves, pending = dict[State, Distribution](), dict.fromkeys(start.weights)
        until = budget().work_left - _LAST_SEARCH
        while pending:
            if has_tallies and budget().work_left < until:
                return None
            (number, rest), weights = pending.popitem()[0], dict[State, int]()
            for amounts, following in found[number].weights.items():
                charge(len(following) // 2 + 5)
                after = _tallied(rest, amounts)
                weights |= {(to, after): weight for to, weight in following.items()}
            moves[number, rest] = Distribution(weights, found[number].total)
            pending |= {each: None for each in weights if kinds[each[0]] == GOING and each not in moves}
        return moves

    def _tallies_for_ever(self, start: Distribution) -> bool:
        """Whether the loop can go round and round while some tally only ever rises, or only ever falls."""
        found = self._passes.found
        leading = {
            number: Distribution({to: 1 for following in each.weights.values() for to in following}, 1)
            for number, each in found.items()
        }
        for component in map(set, components(Distribution({number: 1 for number, _ in start.weights}, 1), leading)):
            within = {
                amounts
                for number in component
                for amounts, following in found[number].weights.items()
                if not component.isdisjoint(following)
            }
            if any(any(each) and not min(each) < 0 < max(each) for each in zip(*within, strict=True)):
                return True
        return False


def _tallied(rest: Row, amounts: Row) -> Row:
    if not any(amounts):
        return rest
    return *[simplest(tally + amount) for tally, amount in zip(rest, amounts, strict=False)], *rest[len(amounts) :]


@contextmanager
def _trial() -> Iterator[Budget]:
    """For work that may come to nothing. It leaves a quarter of the budget for doing without it."""
    outer = budget()
    granted = outer.work_left * 3 // 4
    with Budget(outer.limits, granted) as inner:
        try:
            yield inner
        finally:
            outer.work_left -= granted - max(0, inner.work_left)
