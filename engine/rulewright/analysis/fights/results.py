"""The odds of a fight, solved or estimated."""

import math
from collections.abc import Mapping
from typing import Any

from rulewright.analysis.odds.results import reading_order, wilson_interval
from rulewright.language.values import Value, from_key, is_number, to_json

from .fight import Fight
from .shapes import FightChance, FightChange, FightOddsJson, FightOutput
from .tally import Tally


class FightOdds:
    """Each chance is a float. The wins, `draw` and `undecided` add up to 1. `runs` is None if it was solved."""

    def __init__(self, fight: Fight, tally: Tally, runs: int | None = None, seed: int | None = None) -> None:
        total = runs or sum([*tally.wins.values(), *tally.unwon.values()])  # a solved fight lacks a negligible tail

        def chance(weight: float) -> float:
            return min(1.0, float(weight / total))

        self.exact, self.runs, self.seed = runs is None, runs, seed if runs else None
        self.round_limit = fight.rounds
        self.sides = {side: list(names) for side, names in fight.sides.items()}
        self.wins = {side: chance(tally.wins[side]) for side in fight.sides}
        self.draw, self.undecided = chance(tally.unwon[False]), chance(tally.unwon[True])
        self.out = {name: chance(tally.out[name]) for names in fight.sides.values() for name in names}
        """The chance that each character is out or defeated by the end."""
        self.losses = {
            side: {lost: chance(tally.losses[side, lost]) for lost in range(len(names) + 1)}
            for side, names in fight.sides.items()
        }
        self.rounds = {number: chance(weight) for number, weight in sorted(tally.rounds.items()) if weight}
        self.mean_rounds = mean_of(self.rounds) or 0.0
        self.of: dict[str, list[tuple[Value, float]]] = {}
        for name, weights in zip(fight.watched, tally.watched, strict=True):
            words = fight.watching.outputs[name].type.choices
            rows = [(from_key(key), chance(weight)) for key, weight in weights.items()]
            self.of[name] = sorted(rows, key=lambda row: reading_order(row[0], words))
        self.watch = {side: tally.first_win[side] for side in fight.sides if side in tally.first_win}
        """For each side that ever won, the number of a fight that it wins."""
        self._fight, self._seed = fight, seed

    def interval(self, chance: float) -> list[float] | None:
        """The 95% interval of one of these chances. None if it was solved."""
        return wilson_interval(chance, self.runs) if self.runs else None

    def _chance(self, chance: float) -> FightChance:
        return {"chance": chance, "interval": self.interval(chance)}

    def _chances(self, chances: Mapping[Any, float]) -> dict[str, FightChance]:
        return {str(key): self._chance(chance) for key, chance in chances.items()}

    def _output(self, rows: list[tuple[Value, float]]) -> FightOutput:
        return {
            "mean": mean_of({value: chance for value, chance in rows if value is not None}),
            "chances": [
                {"value": to_json(value), "chance": each, "interval": self.interval(each)} for value, each in rows
            ],
        }

    def to_json(self) -> FightOddsJson:
        return {
            "exact": self.exact,
            "runs": self.runs,
            "seed": self.seed,
            "round_limit": self.round_limit,
            "sides": {side: list(names) for side, names in self.sides.items()},
            "wins": self._chances(self.wins),
            "draw": self._chance(self.draw),
            "undecided": self._chance(self.undecided),
            "out": self._chances(self.out),
            "losses": {side: self._chances(chances) for side, chances in self.losses.items()},
            "rounds": {"mean": self.mean_rounds, "chances": self._chances(self.rounds)},
            "of": {name: self._output(rows) for name, rows in self.of.items()},
            "watch": dict(self.watch),
        }

    def __repr__(self) -> str:
        return f"<FightOdds {', '.join(f'{side} {chance:.1%}' for side, chance in self.wins.items())}>"


def change(first: FightOdds, second: FightOdds, side: str) -> FightChange:
    """With Newcombe's interval for a difference. It takes the two for independent, so it errs on the wide side."""
    one, other = first.wins.get(side, 0.0), second.wins.get(side, 0.0)
    if first.exact and second.exact:
        return {"change": other - one, "interval": None}
    (low, high), (other_low, other_high) = first.interval(one) or (one, one), second.interval(other) or (other, other)
    below, above = math.hypot(other - other_low, high - one), math.hypot(other_high - other, one - low)
    return {"change": other - one, "interval": [other - one - below, other - one + above]}


def mean_of(chances: Mapping[Value, float]) -> float | None:
    if not chances or not all(map(is_number, chances)):
        return None
    return float(sum(value * chance for value, chance in chances.items()) / sum(chances.values()))
