"""What a ruleset's `fight` says: how the order is rolled, and what a character does in a turn."""

from typing import NamedTuple

from .primitives import Routine


class Initiative(NamedTuple):
    routine: Routine
    actor: str
    output: str


class FightRule(NamedTuple):
    turn: Routine
    actor: str
    """The input of `turn` that takes the character whose turn it is."""
    order: str | None
    """An expression or a procedure's name, as `order --roll` takes it. None for the order as listed."""
    initiative: Initiative | None
    reorders: bool = False
    """The order is rolled again for each round."""
    by_side: bool = False
    ordering: Routine | None = None
    """Rolls for everyone, or for each side, and puts the cast in that order."""
    after: Routine | None = None
    """Is run for each character once the fight is decided."""
    after_actor: str = ""
