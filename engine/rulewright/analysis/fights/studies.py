"""One fight or day, asked about as it is and with a change, and for each value of a sweep."""

from collections.abc import Sequence
from typing import NamedTuple

from rulewright.language.values import Value, as_text

from .results import Chances, DayOdds, FightOdds, change
from .shapes import FightChange

Found = FightOdds | DayOdds
_NEAR_ENOUGH = 0.05


class Case(NamedTuple):
    value: Value
    """None without a sweep."""
    odds: list[Found]
    """Under each ruleset."""
    across: Value = None
    """In a grid, the value of the second sweep."""

    @property
    def values(self) -> list[str]:
        return [as_text(each) for each in (self.value, self.across) if each is not None]

    @property
    def changes(self) -> dict[str, FightChange] | None:
        if len(self.odds) < 2:
            return None
        return {side: change(self.odds[0], self.odds[1], side) for side in self.odds[0].wins}


class Target(NamedTuple):
    """What a search was for, and the nearest that it found."""

    side: str
    wanted: float
    value: Value
    odds: Chances
    values: Sequence[Value]
    """All that it had to choose from."""

    @property
    def chance(self) -> float:
        return self.odds.wins.get(self.side, 0.0)

    @property
    def reached(self) -> bool:
        low, high = self.odds.interval(self.chance) or (self.chance, self.chance)
        return abs(self.chance - self.wanted) <= _NEAR_ENOUGH or low <= self.wanted <= high


class Study(NamedTuple):
    vary: str | None
    rulesets: list[str]
    cases: list[Case]
    across: str | None = None
    target: Target | None = None
    notes: Sequence[str] = ()

    @property
    def varied(self) -> list[str]:
        return [each for each in (self.vary, self.across) if each]

    @property
    def all_odds(self) -> list[Found]:
        return [odds for case in self.cases for odds in case.odds]

    @property
    def is_plain(self) -> bool:
        """Nothing is swept or compared."""
        return not self.vary and len(self.rulesets) == 1

    @property
    def is_day(self) -> bool:
        return isinstance(self.cases[0].odds[0], DayOdds)

    @property
    def sides(self) -> dict[str, list[str]]:
        """Each with its members where it is largest, since a sweep of copies may start from none."""
        sides: dict[str, list[str]] = {}
        for odds in self.all_odds:
            sides |= {side: max(names, sides.get(side, []), key=len) for side, names in odds.sides.items()}
        return sides
