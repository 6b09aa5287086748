"""The odds of a fight, solved or estimated, and of a day of fights."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import accumulate
from operator import and_
from typing import Any

from rulewright.analysis.odds.results import Z95, reading_order, wilson_interval
from rulewright.language.values import Value, from_key, is_number, to_json

from .doings import Doings, wear
from .fight import Day, Fight
from .shapes import DayFight, DayOddsJson, FightAssumption, FightChance, FightChange, FightOddsJson, FightOutput
from .tally import Tally


class Chances:
    """What a fight and a day have in common. `runs` is None if it was solved."""

    def __init__(self, fights: Sequence[Fight], runs: int | None, seed: int | None) -> None:
        self.exact, self.runs, self.seed = runs is None, runs, None if runs is None else seed
        self.sides: dict[str, list[str]] = {}
        self.wins: dict[str, float] = {}
        self.won: dict[str, int] = {}
        """For each side, a number whose bit N is set if it won fight N."""
        program, options = fights[0].program, fights[0].cast.options
        self.assumptions: list[FightAssumption] = [
            {"name": name, "label": program.label_of(name, field), "value": to_json(options[name])}
            for name, field in program.options.items()
            if field.assumption
        ]
        everyone = (each for fight in fights for each in fight.cast.characters.items())
        self.left_out = {name: list(each.left_out) for name, each in everyone if each.left_out}

    def interval(self, chance: float) -> list[float] | None:
        """The 95% interval of one of these chances. None if it was solved."""
        return None if self.runs is None else wilson_interval(chance, self.runs) if self.runs else [0.0, 1.0]

    def _chance(self, chance: float) -> FightChance:
        return {"chance": chance, "interval": self.interval(chance)}


class FightOdds(Chances):
    """Each chance is a float. The wins, `draw` and `undecided` add up to 1. `runs` is None if it was solved.

    `sample` is a tally of fights that were played beside a solution, for what only playing can tell.
    """

    def __init__(
        self, fight: Fight, tally: Tally, runs: int | None = None, seed: int | None = None, sample: Tally | None = None
    ) -> None:
        super().__init__([fight], runs, seed)
        total = math.fsum([*tally.wins.values(), *tally.unwon.values()])  # a solved fight lacks a negligible tail

        def chance(weight: float) -> float:
            return min(1.0, float(weight / total)) if total else 0.0

        self.round_limit = fight.rounds
        self.sides = {side: list(names) for side, names in fight.sides.items()}
        self.wins = {side: chance(tally.wins[side]) for side in fight.sides}
        self.won = dict(tally.won)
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
        played = sample if runs is None else tally
        self.gone = {name: chance(tally.gone[name]) for name in self.out}
        """The chance that each is out for good, once the dying have lived or died."""
        self.doings = Doings(fight, played, seed, self._chances(self.gone))
        self.characters = self.doings.characters
        self.watch = {} if runs is None else self.doings.first_wins
        """For each side that ever won, the number of a fight that it wins."""
        self.is_over, self.first_turn, self.already_out = fight.is_over, fight.first_turn, fight.already_out
        self.last_turn = fight.clock.turn if fight.start.has_acted else None
        self.already_gone = {name for name in self.already_out if self.gone[name] > 1 - 1e-9}
        self.can_rise = bool(played and any(played.fell[name] != played.gone[name] for name in self.out))
        """Someone was seen to fall without being out for good."""
        self.loses_anyone = {side: self._loses_anyone(side, played) for side in self.sides if played and played.played}
        """By side, the chance that one of them is out for good who is not so already. It needs played fights."""

    def _loses_anyone(self, side: str, played: Tally) -> float:
        names = [name for name in self.sides[side] if name not in self.already_gone]
        whole = reduce(and_, (played.through[name] for name in names), played.reached)
        least = max((self.gone[name] for name in names), default=0.0)  # exact, if solved
        return max(least, 1 - whole.bit_count() / played.played)

    def _chances(self, chances: Mapping[Any, float]) -> dict[str, FightChance]:
        return {str(key): self._chance(chance) for key, chance in chances.items()}

    def _output(self, rows: list[tuple[Value, float]]) -> FightOutput:
        given = {value: chance for value, chance in rows if value is not None}
        mean = mean_of(given)
        return {
            "mean": mean,
            "range": None if mean is None or bool in map(type, given) else list(map(float, usual_range(given))),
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
            "characters": self.characters,
            "uncredited": self.doings.uncredited,
            "questions": self.doings.questions,
            "assumptions": self.assumptions,
            "left_out": self.left_out,
        }

    def __repr__(self) -> str:
        return f"<FightOdds {', '.join(f'{side} {chance:.1%}' for side, chance in self.wins.items())}>"


class DayOdds(Chances):
    """`survives` is the chance to win every fight. Each of `fights` has the odds of the days that reach it."""

    def __init__(self, day: Day, tallies: Sequence[Tally], seed: int) -> None:
        runs, first = tallies[0].played, day.fights[0]
        super().__init__(day.fights, runs, seed)
        self.side = first.side_of[day.carried[0]]
        self.fights = [FightOdds(*each, each[1].played, seed) for each in zip(day.fights, tallies, strict=True)]
        self.reached = [tally.played / runs for tally in tallies]
        self.starts = [wear(day, each, tallies[0]) for each in tallies]
        self.survives: float = tallies[-1].wins[self.side] / runs
        self.sides, self.wins = {self.side: list(day.carried)}, {self.side: self.survives}
        self.won = {self.side: tallies[-1].won[self.side]}
        later = [*(tally.reached for tally in tallies[1:]), 0]
        lasts = [(tally, tally.reached & ~after) for tally, after in zip(tallies, later, strict=True)]
        self.gone = {
            name: sum((last & ~tally.through[name]).bit_count() for tally, last in lasts) / runs for name in day.carried
        }
        """The chance that each is out for good when their day ends."""

    def to_json(self) -> DayOddsJson:
        fights: list[DayFight] = [
            {"reached": self._chance(reached), "start": start, **odds.to_json()}
            for reached, start, odds in zip(self.reached, self.starts, self.fights, strict=True)
        ]
        return {
            "side": self.side,
            "runs": self.runs or 0,
            "seed": self.seed or 0,
            "survives": self._chance(self.survives),
            "fights": fights,
            "gone": {name: self._chance(chance) for name, chance in self.gone.items()},
            "assumptions": self.assumptions,
            "left_out": self.left_out,
        }

    def __repr__(self) -> str:
        return f"<DayOdds {self.side} {self.survives:.1%}>"


def change(first: Chances, second: Chances, side: str) -> FightChange:
    """Fights that were played on the same dice are compared pair by pair. Otherwise the interval is Newcombe's."""
    one, other = first.wins.get(side, 0.0), second.wins.get(side, 0.0)
    if first.exact and second.exact:
        return {"change": other - one, "interval": None}
    if first.runs and (first.runs, first.seed) == (second.runs, second.seed):
        return paired_change(first.won.get(side, 0), second.won.get(side, 0), first.runs)
    (low, high), (other_low, other_high) = first.interval(one) or (one, one), second.interval(other) or (other, other)
    below, above = math.hypot(other - other_low, high - one), math.hypot(other_high - other, one - low)
    return {"change": other - one, "interval": [other - one - below, other - one + above]}


def paired_change(first: int, second: int, runs: int, spread: float = Z95) -> FightChange:
    """From the bits of the fights that each won, with Bonett and Price's interval for paired shares."""
    gained, lost = (second & ~first).bit_count(), (first & ~second).bit_count()
    up, down = (gained + 1) / (runs + 2), (lost + 1) / (runs + 2)
    margin = spread * math.sqrt((up + down - (up - down) ** 2) / (runs + 2))
    return {"change": (gained - lost) / runs, "interval": [max(-1, up - down - margin), min(1, up - down + margin)]}


def mean_of(chances: Mapping[Value, float]) -> float | None:
    if not chances or not all(map(is_number, chances)):
        return None
    return math.fsum(value * chance for value, chance in chances.items()) / math.fsum(chances.values())


def usual_range(chances: Mapping[Value, float], shares: Sequence[float] = (0.05, 0.95)) -> list[Value]:
    """The values, of those in rising order, at which each share of the fights is passed."""
    so_far, total = list(zip(chances, accumulate(chances.values()), strict=True)), math.fsum(chances.values())
    return [next(value for value, chance in so_far if chance > share * total) for share in shares]
