"""The characters of a fight that is being played fast, and what is kept about them from turn to turn."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from rulewright.characters import jobs
from rulewright.characters.state import Cast
from rulewright.language.primitives import Routine
from rulewright.language.values import Record, Who

from .fight import Ending, Fight
from .plain import watched
from .slots import Codes
from .states import KnownStates, Outline, State


class World:
    def __init__(self, fight: Fight) -> None:
        self.fight = fight
        self.codes = Codes()
        self.who = {name: Who(name) for name in fight.cast.characters}
        self.known = KnownStates(fight)
        self._done: dict[Any, tuple[list[tuple[int, Outline]], int]] = {}
        self._jobs: dict[tuple[Routine, str], int] = {}
        self.first = {name: self.known.of(name, each) for name, each in fight.cast.characters.items()}
        self.states = dict(self.first)
        self.order: Sequence[str] = list(self.first)
        self.solving = False
        self.touched: set[str] = set()
        """Those whose whole state has been looked at, for the solver."""
        self.size = 0
        """Roughly how many things are remembered."""
        self.left: dict[str, int] = {}
        self.over = False
        self.links: dict[str, set[str]] = {}
        """For each character who names another or is named, those others."""
        self._lists: dict[str | None, tuple[Who, ...]] = {}
        self.begin(self.first.values(), self.order)
        self._at_first = dict(self.left), bool(self.links)

    def proceeded(self, group: Sequence[State], to_do: int) -> tuple[list[State], int]:
        """`jobs.proceed`, for the jobs with that code: the new states, and the code of what is due."""
        if (found := self._done.get(key := (to_do, *[each.outline for each in group]))) is None:
            due = dict(jobs.proceed(self.cast(group), self.codes.values[to_do]).entries)
            after, _ = due.pop("cast").characters.entries, due.pop("notices")
            changes = [
                (at, self.known.of(each.name, after[each.name]).outline)
                for at, each in enumerate(group)
                if after[each.name] is not each.character
            ]
            found = self._done[key] = changes, self.codes.of(Record(due))
            self.size += 2 + len(group) // 20
        return [self.known.outlined(group[at], outline) for at, outline in found[0]], found[1]

    def settled(self, state: State, routine: Routine) -> State | None:
        """None unless it is only bookkeeping: no trigger falls due, it names no one else, and no one falls."""
        if routine not in state.after:
            state.after[routine] = None
            if not state.ties and (maker := self.fight.bookkeeping.get(routine)):
                if (key := (routine, state.name)) not in self._jobs:
                    self._jobs[key] = self.codes.of(maker(state.name))
                changed, due = self.proceeded([state], self._jobs[key])
                new = changed[0] if changed else state
                if self.codes.values[due]["trigger"] is None and new.standing == state.standing:
                    state.after[routine] = new
        return state.after[routine]

    @property
    def remembered(self) -> int:
        return self.size + 6 * len(self.known) + len(self.codes.values)

    def begin(self, states: Iterable[State], order: Sequence[str]) -> None:
        self.order, self.left, tied = order, dict.fromkeys(self.fight.sides, 0), False
        for state in states:
            self.states[state.name] = state
            self.left[self.fight.side_of[state.name]] += not state.defeated
            tied = tied or bool(state.ties)
        self.over = sum(map(bool, self.left.values())) < 2
        self._lists.clear()
        if tied or self.links:
            self._link()

    def restart(self) -> None:
        left, tied = self._at_first
        self.states.update(self.first)
        self.left, self.over = dict(left), self.fight.is_over
        self.reorder(list(self.first))
        if tied or self.links:
            self._link()

    def reorder(self, order: Sequence[str]) -> None:
        self.order = order
        self._lists.clear()

    def put(self, state: State) -> None:
        old, self.states[state.name] = self.states[state.name], state
        if old.defeated != state.defeated or old.out != state.out:
            side = self.fight.side_of[state.name]
            self.left[side] += old.defeated - state.defeated
            if self.over or not self.left[side]:
                self.over = sum(map(bool, self.left.values())) < 2
            own = self._lists.get(side)
            self._lists.clear()
            if own is not None:
                self._lists[side] = own  # a side's foes do not change when one of its own falls
        if old.ties != state.ties:
            self._link()

    def _link(self) -> None:
        self.links.clear()
        for name, state in self.states.items():
            for other in state.ties & self.states.keys():
                self.links.setdefault(name, set()).add(other)
                self.links.setdefault(other, set()).add(name)

    def linked(self, names: Iterable[str]) -> set[str]:
        found, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self.links.get(name, ())
        return found

    def group(self, names: Collection[str] | None) -> tuple[State, ...]:
        """In turn order. None stands for everyone."""
        chosen = self.order if names is None else [name for name in self.order if name in names]
        self.touched.update(chosen)
        return tuple(map(self.states.__getitem__, chosen))

    def cast(self, group: Iterable[State]) -> Cast:
        return self.fight.cast_of({each.name: each.character for each in group})

    def foes(self, who: Who) -> tuple[Who, ...]:
        """This and the next two give what `roster` gives, from what the states already know."""
        side_of = self.fight.side_of
        if (found := self._lists.get(side := side_of[who.name])) is None:
            states, named = self.states, self.who
            found = tuple([named[each] for each in self.order if side_of[each] != side and not states[each].defeated])
            self._lists[side] = found
        return found

    def everyone(self) -> tuple[Who, ...]:
        if (found := self._lists.get(None)) is None:
            found = self._lists[None] = tuple([self.who[each] for each in self.order if not self.states[each].out])
        return found

    def allies(self, who: Who) -> tuple[Who, ...]:
        side_of, name = self.fight.side_of, who.name
        return tuple([each for each in self.everyone() if side_of[each.name] == side_of[name] and each.name != name])

    def ending(self) -> Ending:
        standing = tuple([side for side, count in self.left.items() if count])
        fallen = frozenset([name for name, state in self.states.items() if state.defeated])
        return Ending(standing, fallen, watched(self.fight, self.cast(self.group(None))) if self.fight.watched else ())
