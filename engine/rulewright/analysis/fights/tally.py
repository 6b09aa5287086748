"""Adds up how fights end. A weight is a count for fights that were played, and a chance for those that were solved."""

from collections import defaultdict
from typing import Any

from rulewright.language.values import Value

from .fight import Ending
from .ledger import Accounts, add_to


class Tally(Accounts):
    def __init__(self, sides: dict[str, list[str]], outputs: int) -> None:
        super().__init__()
        self.sides = sides
        self.wins: dict[str, Any] = defaultdict(int)
        self.unwon: dict[bool, Any] = defaultdict(int)
        """By whether anyone is left: undecided, or a draw."""
        self.out: dict[str, Any] = defaultdict(int)
        self.losses: dict[tuple[str, int], Any] = defaultdict(int)
        self.rounds: dict[int, Any] = defaultdict(int)
        self.watched: list[dict[Value, Any]] = [defaultdict(int) for _ in range(outputs)]
        self.gone: dict[str, Any] = defaultdict(int)

        # The rest, and the accounts, are known only of fights that were played.
        self.reached = 0
        """Bit n is set if fight n is among them."""
        self.won: dict[str, int] = defaultdict(int)
        self.through: dict[str, int] = defaultdict(int)
        """Likewise, the fights that each side won, and those at whose end each character was not gone."""

    @property
    def played(self) -> int:
        return self.reached.bit_count()

    @property
    def first_win(self) -> dict[str, int]:
        return {side: (bits & -bits).bit_length() - 1 for side, bits in self.won.items() if bits}

    def add(self, ending: Ending, weight: float) -> None:
        if len(ending.standing) == 1:
            self.wins[ending.standing[0]] += weight
        else:
            self.unwon[bool(ending.standing)] += weight
        for name in ending.fallen:
            self.out[name] += weight
        for name in ending.gone:
            self.gone[name] += weight
        for side, names in self.sides.items():
            self.losses[side, len(ending.fallen.intersection(names))] += weight
        for weights, value in zip(self.watched, ending.watched, strict=True):
            weights[value] += weight

    def count(self, number: int, ending: Ending, rounds: int, accounts: Accounts) -> None:
        self.add(ending, 1)
        self.rounds[rounds] += 1
        self.reached |= 1 << number
        if len(ending.standing) == 1:
            self.won[ending.standing[0]] |= 1 << number
        for name in (name for names in self.sides.values() for name in names if name not in ending.gone):
            self.through[name] |= 1 << number
        super().merge(accounts)

    def merge(self, other: Accounts) -> None:
        """They have no fight in common, so adding their bits sets them."""
        assert isinstance(other, Tally)
        super().merge(other)
        self.reached |= other.reached
        for own, theirs in zip(self.watched, other.watched, strict=True):
            add_to(own, theirs)
