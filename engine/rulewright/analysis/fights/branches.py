"""Every outcome of one part of a turn, found by following each branch of the automaton.

Outcomes are remembered by what that part read, so a blow is worked out once for each state of its target, whatever
state the attacker and the others are in.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from rulewright.analysis.odds.pools import dice_distribution
from rulewright.language.dice.terms import Dice
from rulewright.language.primitives import Routine
from rulewright.language.values import Value

from .automaton import CALL, DICE, DIE, READ, RETURN, SHEET, Automaton, Node
from .fight import Fight
from .operations import OfOne
from .slots import ACTOR_SLOT
from .states import State

States = tuple[State, ...]
"""Everyone's, in turn order."""
Outcomes = dict[tuple[Node, States], float]
"""The chance of returning at each node with each set of states."""


class TooLarge(Exception):
    pass


class _Context:
    """All of a point in a turn but its node."""

    def __init__(self, callers: Sequence[Node], slots: list[Value], states: States) -> None:
        self.callers, self.slots, self.states = callers, slots, states
        self.position = [each.step.number for each in callers]


class Branches:
    def __init__(self, fight: Fight, work: int) -> None:
        self.fight = fight
        self.automaton = Automaton(fight)
        self.world = self.automaton.world
        self.world.solving = True
        self._work_left = work
        self._tail = Fraction(1, 10**10 * fight.rounds * len(fight.side_of))
        """So much of an exploding die is cut off, which keeps the whole fight well within 1e-9."""
        self.negligible = float(self._tail) / 100
        self._turns: dict[Any, dict[Any, dict[Any, Outcomes]]] = {}
        self._ways: dict[Node, dict[Node, float]] = {}
        self._pure: dict[Node, dict[Node, float]] = {}
        self._dice: dict[tuple[Dice, bool], dict[Value, float]] = {}
        self._asked: dict[tuple[str, Any], None] = {}

    def spend(self, work: int) -> None:
        self._work_left -= work
        if self._work_left < 0:
            raise TooLarge

    def outcomes(self, routine: Routine, name: str, states: States) -> Outcomes:
        """Where the routine returns and whom it changes, with the chance of each."""
        by_name = {each.name: each for each in states}
        known = self._turns.setdefault((routine, name, *[(each.name, each.standing) for each in states]), {})
        for read, outcomes in known.items():
            if (found := outcomes.get(_seen(by_name, *read))) is not None:
                return found
        self.world.touched.clear()
        self._asked.clear()
        self.world.codes.values[ACTOR_SLOT] = self.world.who[name]
        found = self._as_changes(self._explored(self.automaton.start(routine), states), states, routine)
        whole = tuple(each for each in by_name if each in self.world.touched)
        read = whole, tuple(each for each in self._asked if each[0] not in whole)
        known.setdefault(read, {})[_seen(by_name, *read)] = found
        return found

    def _as_changes(self, outcomes: Outcomes, start: States, routine: Routine) -> Outcomes:
        """Unless `of` asks, one way to end the fight stands for all those in which the same characters fall."""
        changes: Outcomes = defaultdict(float)
        last_blows: dict[tuple[bool, ...], States] = {}
        for (node, states), chance in outcomes.items():
            if not self.fight.watched and routine is not self.fight.round_end and self.is_over(states):
                states = last_blows.setdefault(tuple([each.defeated for each in states]), states)
            changes[node, tuple([new for new, old in zip(states, start, strict=True) if new is not old])] += chance
        return changes

    def is_over(self, states: States) -> bool:
        return len({self.fight.side_of[each.name] for each in states if not each.defeated}) < 2

    def _explored(self, first: Node, start: States) -> Outcomes:
        """Goes from fork to fork, the earliest in the rules first, so that paths which will meet are joined."""
        world, values, order = self.world, self.world.codes.values, [each.name for each in start]
        outcomes: Outcomes = defaultdict(float)
        forks: dict[tuple[int, ...], dict[tuple[Node, _Context], float]] = defaultdict(lambda: defaultdict(float))
        read: dict[Any, dict[Node, float]] = {}
        contexts: dict[Any, _Context] = {}
        wave = {_Context((), [values[ACTOR_SLOT]], start): {first: 1.0}}
        world.begin(start, order)
        while wave:
            for context, chances in wave.items():
                for node, chance in chances.items():
                    self._restore(context)
                    node, callers = self._to_next_fork(node, list(context.callers))
                    states = tuple(map(world.states.__getitem__, order))
                    if node.kind == RETURN:
                        outcomes[node, states] += chance
                        continue
                    slots = values[: self.automaton.slots_used]
                    key = *callers, states, *map(id, slots)
                    reached = contexts.get(key) or contexts.setdefault(key, _Context(callers, slots, states))
                    forks[*reached.position, node.step.number][node, reached] += chance
            wave = defaultdict(lambda: defaultdict(float))
            for (node, context), chance in forks.pop(min(forks)).items() if forks else ():
                key = node, context.states, *map(id, context.slots)
                onward, ways = wave[context], read.get(key) or read.setdefault(key, self._past_sheets(node, context))
                self.spend(len(ways) // 8)
                for following, share in ways.items():
                    if chance * share > self.negligible:
                        onward[following] += chance * share
        return outcomes

    def _restore(self, context: _Context) -> None:
        self.world.codes.values[: len(context.slots)] = context.slots
        for state in context.states:
            if state is not self.world.states[state.name]:
                self.world.put(state)

    def _past_sheets(self, fork: Node, context: _Context) -> dict[Node, float]:
        """The ways on from a fork, each taken as far as reading sheets takes it, whoever the caller is."""
        self._restore(context)
        ways: dict[Node, float] = defaultdict(float)
        for node, chance in self._ways_on(fork).items():
            self.spend(1)
            while node.kind == SHEET:
                self.spend(1)
                node = self._answered(node)
            ways[node] += chance
        return ways

    def _answered(self, node: Node) -> Node:
        answer = None
        if node.kind in (SHEET, READ):
            state = self.world.states[self.world.codes.values[node.subject].name]
            self._asked[state.name, node.operation] = None
            answer = state.likeness.answers.get(node.key)
        answer = node.operation.perform() if answer is None else answer
        return node.following.get(answer) or self.automaton.extend(node, answer)

    def _to_next_fork(self, node: Node, callers: list[Node]) -> tuple[Node, list[Node]]:
        """Or to the end."""
        work = 5
        while (kind := node.kind) not in (DIE, DICE) and (work := work + 1) < self._work_left:
            if kind == CALL:
                if node.is_pure:
                    break
                callers.append(node.caller)
                node = node.entry
            elif kind == RETURN:
                if not callers:
                    break
                caller = callers.pop()
                node = caller.following.get(node) or self.automaton.extend(caller, node)
            else:
                node = self._answered(node)
        self.spend(work + 1)
        return node, callers

    def _ways_on(self, node: Node) -> dict[Node, float]:
        if node not in self._ways:
            ways: dict[Node, float] = defaultdict(float)
            for answer, chance in self._answers(node):
                self.spend(10)
                ways[node.following.get(answer) or self.automaton.extend(node, answer)] += chance
            self._ways[node] = ways
        return self._ways[node]

    def _answers(self, node: Node) -> Iterator[tuple[Any, float]]:
        if node.kind == CALL:
            yield from self._returns(node.entry).items()
        elif node.kind == DIE:
            yield from ((face, 1 / node.sides) for face in range(node.sides))
        else:
            if (key := (node.dice, node.step.detail)) not in self._dice:
                weights, total = dice_distribution(*key, self._tail)
                self._dice[key] = {value: weight / total for value, weight in weights.items()}
            yield from self._dice[key].items()

    def _returns(self, entry: Node) -> dict[Node, float]:
        """Where a call that has nothing to do with characters returns."""
        if entry not in self._pure:
            returns: dict[Node, float] = defaultdict(float)
            wave = {entry: 1.0}
            while wave:
                wave, before = defaultdict(float), wave
                for node, chance in before.items():
                    if node.kind == RETURN:
                        returns[node] += chance
                    else:
                        likely = [each for each in self._answers(node) if chance * each[1] > self.negligible]
                        self.spend(1 + 5 * len(likely))
                        for answer, share in likely:
                            wave[node.following.get(answer) or self.automaton.extend(node, answer)] += chance * share
            self._pure[entry] = returns
        return self._pure[entry]


def _seen(states: dict[str, State], whole: Sequence[str], asked: Sequence[tuple[str, OfOne]]) -> tuple[Any, ...]:
    """All that a turn saw: the states of those whom it changed or looked over, and its answers from the others."""
    return *map(states.__getitem__, whole), *[operation.answer_of(states[name]) for name, operation in asked]
