"""The dice of one fight."""

import random
from collections.abc import Callable, Sequence

from rulewright.language.dice.supply import Supply
from rulewright.language.dice.terms import Term
from rulewright.language.limits import Limits, exceeded

Stream = Callable[[], float]


def stream(seed: int, number: int) -> Stream:
    """A fight's dice depend on the seed and its number alone, not on which thread plays it or what came before."""
    return random.Random((abs(seed) * 2 + (seed < 0)) << 32 | number).random


def seed_words(seed: int) -> list[int]:
    """What follows the fight's number in the key that `random.Random` makes of that."""
    key = abs(seed) * 2 + (seed < 0)
    return [key >> shift & 0xFFFFFFFF for shift in range(0, key.bit_length(), 32)]


class FightDice(Supply):
    """One draw from the stream makes one die. The JavaScript draws in just the same way, so both play one fight."""

    __slots__ = ("draw",)

    def __init__(self, draw: Stream, limits: Limits, entered: Sequence[int] = ()) -> None:
        super().__init__(entered, None, limits)
        self.draw = draw

    def take(self, count: int, term: Term, purpose: str = "") -> list[int]:
        if len(self.rolled) + count > self._limits.dice:
            raise exceeded(self._limits, "dice")
        if term.sides > self._limits.die_sides:
            raise exceeded(self._limits, "die_sides")
        draw, sides, lowest = self.draw, term.sides, term.faces.start
        taken = list(self._entered[len(self.rolled) :][:count])
        taken += [lowest + int(draw() * sides) for _ in range(count - len(taken))]
        self.rolled += taken
        return taken
