"""What each of a character's choices leads to."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

from rulewright.analysis.odds.results import wilson_interval

from .results import paired_change
from .shapes import FightChance, FightChange


class Choice(NamedTuple):
    answer: Any
    """As JSON."""
    label: str
    won: int
    """Bit N is set if the chooser's side won fight N."""
    came_through: int


class Choices(NamedTuple):
    """They are played on the same dice, and so are compared fight by fight."""

    who: str
    side: str
    sides: dict[str, list[str]]
    question: str | None
    """None if the choice is of an action."""
    choices: Sequence[Choice]
    runs: int
    seed: int
    notes: Sequence[str] = ()

    def chance(self, fights: int) -> FightChance:
        chance = fights.bit_count() / self.runs
        return {"chance": chance, "interval": wilson_interval(chance, self.runs)}

    @property
    def leader(self) -> Choice:
        return max(self.choices, key=lambda each: (each.won.bit_count(), each.came_through.bit_count()))

    def change(self, first: int, second: int) -> FightChange:
        """The more choices there are, the likelier that one leads by luck, so the wider the interval."""
        spread = NormalDist().inv_cdf(1 - 0.025 / max(1, len(self.choices) - 1))
        return paired_change(first, second, self.runs, spread)

    def is_behind(self, first: int, second: int) -> bool:
        """Whether the second is clearly rarer."""
        return (self.change(first, second)["interval"] or [0, 0])[1] < 0

    @property
    def contenders(self) -> list[Choice]:
        """The leader, and those that cannot be told from it."""
        leader = self.leader
        return [leader, *(e for e in self.choices if e is not leader and not self.is_behind(leader.won, e.won))]
