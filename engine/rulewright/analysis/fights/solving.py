"""Solves a fight: the chance of each state of the characters is carried through each turn, round after round.

The general solver says how one part of a turn can go from one state. The chances are carried as floats.
"""

import math
from collections import defaultdict
from fractions import Fraction
from itertools import product
from typing import Any

from rulewright.analysis.odds.calls import Call
from rulewright.analysis.odds.liveness import IN_HAND, TURN
from rulewright.analysis.odds.relevance import slicer_for
from rulewright.analysis.odds.solver import Solver
from rulewright.characters import roster
from rulewright.characters.sheets import is_out
from rulewright.characters.state import Cast
from rulewright.language.budget import budget
from rulewright.language.expressions.evaluation import Expression, variable
from rulewright.language.primitives import CAST, Assign, Invoke, Routine
from rulewright.language.values import Value, Who, from_key

from .fight import ROUND, WHO, Ending, Fight, Part
from .plain import ending
from .tally import Tally

Chances = dict[Cast, float]


class TooLarge(Exception):
    pass


class MayFail(Exception):
    """A `require` can fail, which no one is there to put right."""


class FightSolver:
    def __init__(self, fight: Fight, most_states: int) -> None:
        self.fight, self._most_states = fight, most_states
        # So much of an exploding die is cut off, which keeps the whole fight well within 1e-9.
        tail = Fraction(1, 10**10 * fight.rounds * len(fight.side_of))
        self._negligible = float(tail) / 100
        program, whole = fight.program, _everything(fight)
        slicer = slicer_for(whole, [(CAST, *whole.outputs)], fight.cast, fight.answers.written_in)
        self._solver = Solver(fight.cast.options, fight.answers, tail, program.limits.call_depth, program.cache, slicer)
        self._moves: dict[tuple[Part, Cast], tuple[Chances, Chances, float]] = {}
        self._visits: dict[tuple[Part, Cast], float] = defaultdict(float)
        self._is_over: dict[Cast, bool] = {}

    def solve(self) -> Tally:
        fight, tally = self.fight, Tally(self.fight.sides, len(self.fight.watched))
        chances = {fight.cast: 1.0}
        if fight.is_over:
            tally.rounds[0] = 1
        elif fight.rolls_order(0):
            chances = self._reordered(chances)
        for number in () if fight.is_over else range(1, fight.rounds + 1):
            before, chances = chances, self._reordered(chances) if fight.rolls_order(number) else chances
            chances, tally.rounds[number] = self._round(number, chances)
            if sum(chances.values()) < 1e-11:
                chances = {}
                break
            if number == fight.rounds or (chances == before and fight.is_usual(number)):
                tally.rounds[fight.rounds] += sum(chances.values())
                break
        ends: Chances = defaultdict(float, chances)
        for move, visited in self._visits.items():
            for cast, chance in self._moves[move][1].items():
                ends[cast] += visited * chance
        for cast, chance in ends.items():
            for each, share in self._endings(cast).items():
                tally.add(each, chance * share)
        return tally

    def _round(self, number: int, chances: Chances) -> tuple[Chances, float]:
        """The chances after it, and the chance that the fight ends in it."""
        by_order: dict[tuple[str, ...], Chances] = defaultdict(dict)
        for cast, chance in chances.items():
            by_order[tuple(cast.characters)][cast] = chance
        after, ended = dict[Cast, float](), 0.0
        for order, some in by_order.items():
            for part in self.fight.parts(number, order):
                some, ends = self._carried(some, part)
                ended += ends
            after |= some
        return after, ended

    def _reordered(self, chances: Chances) -> Chances:
        fight, after = self.fight, defaultdict[Cast, float](float)
        assert fight.initiative is not None
        for cast, chance in chances.items():
            rolls = []
            for who in roster.rollers(cast, fight.rule.by_side):
                rows = self._outcomes(fight.initiative, cast, who.name, wanted=(CAST, "initiative"))
                rolls.append([(total, share) for (same, total), share in rows if same == cast])
                if len(rolls[-1]) < len(rows) or 10 * math.prod(map(len, rolls)) > budget().work_left:
                    raise TooLarge
            budget().spend(3 * math.prod(map(len, rolls)))
            ranks: dict[tuple[int, ...], float] = defaultdict(float)
            for rolled in product(*rolls):
                totals = [total for total, _ in rolled]
                ranks[tuple(map(sorted(totals).index, totals))] += math.prod([share for _, share in rolled])
            for rank, share in ranks.items():
                after[roster.ranked(cast, fight.rule.by_side, rank)] += chance * share
        return after

    def _carried(self, chances: Chances, part: Part) -> tuple[Chances, float]:
        after: Chances = defaultdict(float)
        ended, work = 0.0, 0
        for cast, chance in chances.items():
            if chance > self._negligible / len(chances):
                onward, _, ends = self._moves.get(move := (part, cast)) or self._move(part, cast)
                self._visits[move] += chance
                ended += chance * ends
                work += 4 + len(onward)
                for new, share in onward.items():
                    after[new] += chance * share
                if len(after) > self._most_states:
                    raise TooLarge
        budget().spend(work // 4)
        return after, ended

    def _move(self, part: Part, start: Cast) -> tuple[Chances, Chances, float]:
        """The states in which the fight goes on after a part, those in which it ends, and the chance that it does."""
        fight, onward, ends = self.fight, defaultdict[Cast, float](float), defaultdict[Cast, float](float)
        pending: list[tuple[Routine, Cast, float]] = [(part.routine, start, 1.0)]
        while pending:
            routine, cast, chance = pending.pop()
            routine = fight.if_out.get(routine, routine) if is_out(cast, part.names[0]) else routine
            for new, share in self._after(routine, part.names, {cast: chance}, part.round).items():
                if new not in self._is_over:
                    self._is_over[new] = len(fight.standing(new)) < 2
                if not self._is_over[new] and (then := fight.then.get(routine)):
                    pending.append((then, new, share))
                else:
                    (ends if self._is_over[new] else onward)[new] += share
        found = self._moves[part, start] = onward, ends, sum(ends.values())
        return found

    def _after(self, routine: Routine, names: tuple[str, ...], chances: Chances, number: int = 0) -> Chances:
        for name in names:
            before, chances = chances, defaultdict(float)
            for cast, chance in before.items():
                for (new,), share in self._outcomes(routine, cast, name, number):
                    chances[new] += chance * share
        return chances

    def _outcomes(
        self, routine: Routine, cast: Cast, name: str, number: int = 0, wanted: tuple[str, ...] = (CAST,)
    ) -> list[tuple[Any, float]]:
        who = Who(name)
        given: dict[str, Value] = {WHO: who, TURN: who, IN_HAND: who, ROUND: number, CAST: cast}
        (rows, total), refused = self._solver.solve(Call(routine, wanted, tuple(given.items())))
        if refused:
            raise MayFail
        return [(from_key(row), weight / total) for row, weight in rows.items()]

    def _endings(self, ended: Cast) -> dict[Ending, float]:
        fight, endings = self.fight, defaultdict[Ending, float](float)
        chances = {ended: 1.0}
        if fight.after and len(fight.standing(ended)) < 2:
            names = tuple(name for name, each in ended.characters.items() if not each.arrives)
            chances = self._after(fight.after, names, chances)
        for cast, chance in chances.items():
            budget().spend(50)
            endings[ending(fight, ended, cast)] += chance
        return endings


def _everything(fight: Fight) -> Routine:
    """Runs each part of a fight once, so that the fields which none of them reads can be found."""
    parts = fight.initiative, fight.turn_start, fight.action, fight.after
    whole = Routine("fight", {}, fight.watching.outputs)
    calls = [Invoke(each, {WHO: Expression(variable(WHO))}, into="$got") for each in parts if each]
    if fight.initiative:
        calls[1:1] = [Assign(CAST, Expression(variable("$got")))]  # type: ignore[list-item]
    whole.body, whole.uses_cast = (*calls, *fight.watching.body), True
    return whole
