"""Solves a fight: the chance of each state of the characters is carried through each turn, round after round."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from math import fsum

from rulewright.analysis.odds.calls import Call
from rulewright.analysis.odds.liveness import IN_HAND, TURN
from rulewright.analysis.odds.relevance import slicer_for
from rulewright.characters import roster
from rulewright.language.budget import budget
from rulewright.language.expressions.evaluation import Expression, variable
from rulewright.language.primitives import CAST, Assign, Invoke, Routine
from rulewright.language.values import Number, Who

from .fight import ROUND, WHO, Ending, Fight, Part
from .plain import ending
from .reuse import Remembered, ReusingSolver, as_it_goes
from .states import Changes, State
from .tally import Tally

Chances = dict[State, float]
_A_SAMPLE, _WORK_BEFORE_A_FORECAST = 50, 700_000
_LEAST_WORK_AN_ORDER = 5_000


class TooLarge(Exception):
    pass


class MayFail(Exception):
    """A `require` can fail, which no one is there to put right."""


class _Move:
    """What a part of a round makes of one state: those in which the fight goes on, and those in which it ends."""

    __slots__ = ("ending", "ends", "onward", "shares", "visits")

    def __init__(self, onward: Chances, ends: Chances) -> None:
        self.onward, self.shares = tuple(onward), array("d", onward.values())
        self.ends = tuple(ends.items())
        self.ending, self.visits = fsum(ends.values()), 0.0


class FightSolver:
    def __init__(self, fight: Fight, most_states: int) -> None:
        self.fight, self._most_states = fight, most_states
        # So much of an exploding die is cut off, which keeps the whole fight well within 1e-9.
        tail = Fraction(1, 10**10 * fight.rounds * len(fight.side_of))
        self._negligible = float(tail) / 100
        whole = _everything(fight)
        unread = slicer_for(whole, [(CAST, *whole.outputs)], fight.cast, as_it_goes(fight)).unread
        self._solver = ReusingSolver(fight, tail, unread)
        self._states = self._solver.states
        is_plain = not (fight.cast.rules.conditions or fight.cast.rules.triggers)
        self._idle = {fight.turn_start, fight.turn_end, fight.turn_passes, fight.round_end} if is_plain else set()
        self._moves: dict[Part, dict[State, _Move]] = defaultdict(dict)
        self._ends_blindly = not (fight.after or fight.watched or self._states.are_entangled)
        self._seats: dict[int, set[int]] = {}
        self._merged: dict[object, dict[Changes, float]] = {}
        self._calls: dict[object, Call] = {}
        self._is_over: dict[tuple[str, ...], bool] = {}
        self._orders: dict[object, dict[tuple[int, ...], float]] = {}

    def solve(self) -> Tally:
        fight, tally = self.fight, Tally(self.fight.sides, len(self.fight.watched))
        chances = {self._states.first: 1.0}
        if fight.is_over:
            tally.rounds[0] = 1
        elif fight.rolls_order(0):
            chances = self._reordered(chances)
        for number in () if fight.is_over else range(1, fight.rounds + 1):
            before, chances = chances, self._reordered(chances) if fight.rolls_order(number) else chances
            chances, tally.rounds[number] = self._round(number, chances)
            if fsum(chances.values()) < 1e-11:
                chances = {}
                break
            if number == fight.rounds or (chances == before and fight.is_usual(number)):
                tally.rounds[fight.rounds] += fsum(chances.values())
                break
        ends: Chances = defaultdict(float, chances)
        for move in (each for moves in self._moves.values() for each in moves.values()):
            for state, chance in move.ends:
                ends[state] += move.visits * chance
        for each, chance in self._endings(ends):
            tally.add(each, chance)
        return tally

    def _round(self, number: int, chances: Chances) -> tuple[Chances, float]:
        """The chances after it, and the chance that the fight ends in it."""
        by_order: dict[tuple[str, ...], Chances] = defaultdict(dict)
        for state, chance in chances.items():
            by_order[state.order][state] = chance
        after, ended = dict[State, float](), 0.0
        for at, (order, some) in enumerate(by_order.items(), 1):
            before = budget().work_left
            for part in self.fight.parts(number, order):
                if part.routine in self._idle and part.routine not in self.fight.then:
                    continue
                some, ends = self._carried(some, part, self._negligible / len(by_order), len(by_order) - at + 1)
                ended += ends
            after |= some
            _look_ahead(before, (len(by_order) - at) * (at > 1))
        return after, ended

    def _reordered(self, chances: Chances) -> Chances:
        fight, after = self.fight, defaultdict[State, float](float)
        assert fight.initiative is not None
        for state, chance in chances.items():
            rollers = roster.rollers(state.cast, fight.rule.by_side)
            rolls = [self._rows(fight.initiative, who.name, 0, state, (CAST, "initiative")) for who in rollers]
            if (key := tuple(map(id, rolls))) not in self._orders:
                self._orders[key] = _orders(rolls)
            budget().spend(60 * len(self._orders[key]))
            for order, share in self._orders[key].items():
                ranks = tuple([-order.index(seat) for seat in range(len(order))])
                after[self._states.of(roster.ranked(state.cast, fight.rule.by_side, ranks))] += chance * share
        return after

    def _carried(self, chances: Chances, part: Part, negligible: float, orders_left: int) -> tuple[Chances, float]:
        after: Chances = defaultdict(float)
        moves, least, ended, work = self._moves[part], negligible / max(1, len(chances)), 0.0, 0
        new = [state for state, chance in chances.items() if chance > least and state not in moves]
        began = budget().work_left
        for first in range(0, len(new), _A_SAMPLE):
            before = budget().work_left
            moves |= {state: self._move(part, state) for state in new[first : first + _A_SAMPLE]}
            # The first samples pay for much that is then remembered. Other orders, and the next turn, cost as much.
            if first and began - before > _WORK_BEFORE_A_FORECAST:
                _look_ahead(before, (len(new) * 2 * orders_left - first) // _A_SAMPLE)
            if len(self._states) > self._most_states:
                raise TooLarge
        for state, chance in chances.items():
            if chance > least:
                move = moves[state]
                move.visits += chance
                ended += chance * move.ending
                work += 6 + len(move.onward)
                for following, share in zip(move.onward, move.shares, strict=False):
                    after[following] += chance * share
        budget().spend(work // 3)
        return after, ended

    def _move(self, part: Part, start: State) -> _Move:
        fight, onward, ends = self.fight, defaultdict[State, float](float), defaultdict[State, float](float)
        pending: list[tuple[Routine, State, float]] = [(part.routine, start, 1.0)]
        self._states.judged(start)
        while pending:
            routine, state, chance = pending.pop()
            routine = fight.if_out.get(routine, routine) if part.names[0] in state.out else routine
            then, names = fight.then.get(routine), () if routine in self._idle else part.names
            for new, share in self._after(routine, names, {state: chance}, part.round).items():
                if self._has_ended(new):
                    ends[new] += share
                elif then and then not in self._idle:
                    pending.append((then, new, share))
                else:
                    onward[new] += share
        return _Move(onward, ends)

    def _has_ended(self, state: State) -> bool:
        if (found := self._is_over.get(fallen := self._states.judged(state))) is None:
            found = self._is_over[fallen] = len(self.fight.standing(state.cast)) < 2
        return found

    def _after(self, routine: Routine, names: Iterable[str], chances: Chances, number: int = 0) -> Chances:
        for name in names:
            before, chances, work = chances, defaultdict(float), 0
            for state, chance in before.items():
                rows = self._shares(self._rows(routine, name, number, state), state, routine is self.fight.action)
                work += 10 + 4 * len(rows)
                for changes, share in rows.items():
                    chances[self._states.changed(state, changes)] += chance * share
            budget().spend(work)
        return chances

    def _shares(self, found: Remembered, state: State, is_action: bool) -> dict[Changes, float]:
        """Where nothing looks at the sheets afterwards, one last blow stands for all that fell the same characters."""
        if not (is_action and self._ends_blindly and len(found.rows) > _A_SAMPLE // 2):
            return {changes: weight / found.total for (_, changes), weight in found.rows.items()}
        if id(found) not in self._seats:
            self._seats[id(found)] = {seat for _, changes in found.rows for seat, _ in changes}
        key = id(found), state.fallen, state.out, *[state.members[seat] for seat in self._seats[id(found)]]
        if (shares := self._merged.get(key)) is None:
            shares, last_blows = self._merged.setdefault(key, defaultdict(float)), dict[object, Changes]()
            budget().spend(5 * len(found.rows))
            for (_, changes), weight in found.rows.items():
                ends = self._has_ended(new := self._states.changed(state, changes))
                shares[last_blows.setdefault((new.fallen, new.out), changes) if ends else changes] += (
                    weight / found.total
                )
        return shares

    def _rows(
        self, routine: Routine, name: str, number: int, state: State, wanted: tuple[str, ...] = (CAST,)
    ) -> Remembered:
        if (call := self._calls.get(key := (routine, name, number))) is None:
            given = {**dict.fromkeys((WHO, TURN, IN_HAND), Who(name)), ROUND: number}
            call = self._calls[key] = Call(routine, wanted, tuple(given.items()))
        if (found := self._solver.remembered(call, state)).refused:
            raise MayFail
        return found

    def _endings(self, ends: Chances) -> Iterable[tuple[Ending, float]]:
        """One state stands for all in which the same have fallen and are then out, and `of` reads the same."""
        fight, found, chances = self.fight, dict[object, Ending](), defaultdict[object, float](float)
        outputs = tuple(fight.watched)
        for ended, chance in ends.items():
            afterwards = {ended: chance}
            if self._has_ended(ended) and fight.after:
                names = [name for name, each in ended.cast.characters.items() if not each.arrives]
                afterwards = self._after(fight.after, names, afterwards)
            for state, share in afterwards.items():
                watched = fight.watched and self._rows(fight.watching, state.order[0], 0, state, outputs)
                key = ended.fallen, self._states.judged(state), state.out, (watched and id(watched)) or None
                if key not in found:
                    budget().spend(300)
                    found[key] = ending(fight, ended.cast, state.cast)
                chances[key] += share
        return zip(found.values(), chances.values(), strict=True)


def _look_ahead(before: int, times: int) -> None:
    """Gives up as soon as it is plain that the work will not last for so many more of what has just been done."""
    if (before - budget().work_left) * times > budget().work_left:
        raise TooLarge


def _orders(rolls: list[Remembered]) -> dict[tuple[int, ...], float]:
    """The chance of each order of the rollers. Those who tie stay as they stood."""
    if any(changes for each in rolls for _, changes in each.rows):
        raise TooLarge
    # For each start of an order, the chance of each mark of the last one in it.
    starts: dict[tuple[int, ...], dict[tuple[Number, int], float]] = {(): {}}
    for _ in rolls:
        before, starts = starts, {}
        for start, marks in before.items():
            for seat in (each for each in range(len(rolls)) if each not in start):
                budget().spend(len(rolls[seat].rows) * (2 + len(marks) // 2))
                for ((total,), _), weight in rolls[seat].rows.items():
                    if above := fsum([each for mark, each in marks.items() if mark > (total, -seat)]) if start else 1:
                        starts.setdefault((*start, seat), {})[total, -seat] = above * weight / rolls[seat].total
            if len(starts) * _LEAST_WORK_AN_ORDER > budget().work_left:
                raise TooLarge
    return {order: fsum(marks.values()) for order, marks in starts.items()}


def _everything(fight: Fight) -> Routine:
    """Runs each part of a fight once, so that the fields which none of them reads can be found."""
    parts = fight.initiative, fight.turn_start, fight.action, fight.after
    whole = Routine("fight", {}, fight.watching.outputs)
    calls = [Invoke(each, {WHO: Expression(variable(WHO))}, into="$got") for each in parts if each]
    if fight.initiative:
        calls[1:1] = [Assign(CAST, Expression(variable("$got")))]  # type: ignore[list-item]
    whole.body, whole.uses_cast = (*calls, *fight.watching.body), True
    return whole
