"""Searches a sweep for the value that brings a side's chance nearest to a target, without playing each in full."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from rulewright.analysis.fights.studies import Found
from rulewright.language.inputs import match_name, read_number
from rulewright.language.problems import Error, listed, quoted, suggest

from .odds import Session, Trial

MOST_VALUES = 10_000
EFFORT = 6
"""A search plays about this many times the fights of one plain question."""
_SCANNED = 9


def read_target(written: object, sides: Sequence[str], is_day: bool) -> tuple[str, float]:
    """Without a side, it is for the first."""
    typed, _, amount = (each.strip() for each in str(written).rpartition("="))
    side = match_name(typed, sides) if typed else sides[0]
    if is_day and side != sides[0]:
        raise Error(f"a day's target is for the side that goes through it, as in {sides[0]}=70%, not {quoted(typed)}")
    if side is None:
        hint = suggest(typed, sides, f"choose from {listed(sides, 'or')}")
        raise Error(f"there is no side called {quoted(typed)} to have a target; {hint}")
    number = read_number(amount.removesuffix("%")) if len(amount) < 20 else None
    if number is None or not 0 <= number <= 100:
        raise Error(f"a target is a side and a chance from 0% to 100%, as in {side}=70%, not {quoted(written)}")
    return side, float(number / 100 if amount.endswith("%") or number > 1 else number)


def are_in_order(values: Sequence[Any]) -> bool:
    return isinstance(values, range) or (all(type(each) is int for each in values) and list(values) == sorted(values))


class Search:
    """Numbers are scanned coarsely, and then narrowed down where the chance crosses the target. Words are all tried."""

    def __init__(
        self, session: Session, values: Sequence[Any], trial_at: Callable[[int], Trial], side: str, wanted: float
    ) -> None:
        self._session, self._trial_at, self._side, self._wanted = session, trial_at, side, wanted
        self._count, self._is_ordered = len(values), are_in_order(values)
        self._found: dict[int, Found] = {}
        self.settled: dict[int, Found] = {}
        """By their places among the values: those that were solved, or played in full."""

    @property
    def nearest(self) -> int:
        """Of two that are as near, the one that is closer to where the chance crosses the target."""
        crossing = self._crossing() or (0,)
        return min(self.settled, key=lambda at: (self._distance(at), abs(at - crossing[0])))

    def steps(self) -> Iterator[None]:
        """Yields whenever another value is settled."""
        runs, count = self._session.runs, self._count
        if count <= EFFORT:
            for each in range(count):
                self._settle(each)
                yield
            return
        scanned = min(count, _SCANNED) if self._is_ordered else count
        for number in range(scanned):
            self._try(round(number * (count - 1) / (scanned - 1)), runs // 10)
        while (at := self._next()) is not None:
            if at not in self._found:
                self._try(at, runs // 4 if self.settled or self._is_narrow() else runs // 8)
            elif self._is_ordered and self.settled and self._spent() > (EFFORT - 0.5) * runs:
                return
            else:
                self._settle(at)
                yield

    def _spent(self) -> int:
        return sum(each.runs or 0 for each in self._found.values())

    def _miss(self, at: int) -> float:
        return self._found[at].wins.get(self._side, 0.0) - self._wanted

    def _distance(self, at: int) -> float:
        return abs(self._miss(at))

    def _crossing(self) -> tuple[int, int] | None:
        """Two neighbours among those tried that lie either side of the target."""
        pairs = [(a, b) for a, b in pairwise(sorted(self._found)) if self._miss(a) * self._miss(b) <= 0]
        return min(pairs, key=lambda pair: min(map(self._distance, pair)), default=None) if self._is_ordered else None

    def _is_narrow(self) -> bool:
        crossing = self._crossing()
        return bool(crossing and crossing[1] - crossing[0] <= 4)

    def _next(self) -> int | None:
        """The value to try, or to play in full."""
        tried, best = sorted(self._found), min(self._found, key=self._distance)
        if not self._is_ordered:
            bar = min(map(self._distance, self.settled), default=1.0)
            rivals = (at for at in tried if at not in self.settled and self._distance(at) - self._margin(at) < bar)
            return min(rivals, key=self._distance, default=None)
        crossing = self._crossing()
        around = [crossing] if crossing else [pair for pair in pairwise(tried) if best in pair]
        for low, high in around:
            # Between two figures that cannot be told apart, there is nothing to find until they are sharper.
            if high - low > 1 and abs(self._miss(low) - self._miss(high)) > min(map(self._margin, (low, high))):
                return (low + high) // 2
        unsettled = sorted((at for at in crossing or [best] if at not in self.settled), key=self._distance)
        if unsettled or not crossing or crossing[1] - crossing[0] == 1:
            return unsettled[0] if unsettled else None
        return sum(crossing) // 2

    def _margin(self, at: int) -> float:
        low, high = self._found[at].interval(self._miss(at) + self._wanted) or (0, 0)
        return (high - low) / 2

    def _try(self, at: int, runs: int) -> None:
        self._found[at] = self._session.bare_odds(self._trial_at(at), max(runs, min(self._session.runs, 50)))

    def _settle(self, at: int) -> None:
        self._found[at] = self.settled[at] = self._session.odds(self._trial_at(at))
