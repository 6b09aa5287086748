"""The states of a fight that is being solved. Equal ones are one object, so that they are quick to look up."""

from collections.abc import Hashable, Sequence
from typing import Any

from rulewright.characters import sheets
from rulewright.characters.state import Cast, Character
from rulewright.language.budget import budget
from rulewright.language.expressions.evaluation import Expression
from rulewright.language.problems import Fault
from rulewright.language.values import Record, Value, Who, exact_key

from .fight import has_fallen


class View:
    """A formula about one character. Of the fields that it reads, only `fields` can change in the fight."""

    def __init__(self, formula: Expression, fields: frozenset[str]) -> None:
        self.formula, self.fields = formula, fields


Reads = frozenset[View | str]
"""Of one character: views of them as they were when a call began, and fields."""
Changes = tuple[tuple[int, int], ...]
"""For each who is changed, their seat and the number of the change."""


class Member:
    """One state of one character."""

    __slots__ = ("changed", "character", "known", "name", "standing")

    def __init__(self, name: str, character: Character) -> None:
        self.name, self.character = name, character
        self.changed: dict[Hashable, Member] = {}
        self.known: dict[Hashable, Value] = {}
        self.standing: tuple[bool, bool] | None = None

    def seen_through(self, view: View, cast: Cast) -> Value:
        """Or the fault that it gives."""
        if view not in self.known:
            try:
                self.known[view] = sheets.worked_out(cast, Who(self.name), view.formula)
            except Fault as fault:
                if fault.code == "limit":
                    raise
                self.known[view] = fault
        return self.known[view]

    def looks_like(self, other: "Member", view: View) -> bool:
        one, two = self.character, other.character
        return self is other or (one[1:] == two[1:] and all(one.sheet[each] is two.sheet[each] for each in view.fields))


class State:
    __slots__ = ("_cast", "_like", "fallen", "members", "order", "out")

    def __init__(self, like: Cast, members: tuple[Member, ...], order: tuple[str, ...]) -> None:
        """Each member keeps the seat that they began in, whatever the order of turns."""
        self._like, self.members, self.order = like, members, order
        self._cast: Cast | None = None
        self.out: tuple[str, ...] = ()
        self.fallen: tuple[str, ...] | None = None
        """These two are found by `States.judged`."""

    @property
    def cast(self) -> Cast:
        """Most states never need one."""
        if self._cast is None:
            like, characters = self._like, dict.fromkeys(self.order) | {e.name: e.character for e in self.members}
            self._cast = _CastOfState(like.rules, like.options, Record(characters), like.clock)
            object.__setattr__(self._cast, "state", self)
        return self._cast


class _CastOfState(Cast):
    __slots__ = ("state",)
    state: State
    __hash__, __eq__ = object.__hash__, object.__eq__


class States:
    def __init__(self, first: Cast, are_entangled: bool) -> None:
        """They `are_entangled` if what is worked out of one character can depend on another."""
        self._like, self.are_entangled = first, are_entangled
        self._members: dict[tuple[str, Character], Member] = {}
        self._by_identity: dict[tuple[str, int], Member] = {}
        self._states: dict[object, State] = {}
        self._numbers: dict[Hashable, int] = {}
        self._changes: dict[int, tuple[Record, tuple[Any, ...]]] = {}
        """The fields that were stored, and all of a character but the sheet."""
        self.first = self.of(first)

    def __len__(self) -> int:
        return len(self._states)

    def _member(self, name: str, character: Character) -> Member:
        if (found := self._by_identity.get((name, id(character))) or self._members.get((name, character))) is None:
            budget().spend(20)
            found = self._members[name, character] = self._by_identity[name, id(character)] = Member(name, character)
        return found

    def member(self, cast: Cast, who: Who) -> Member:
        character = cast.character(who)
        return self._member(who.name, character)

    def of(self, cast: Cast) -> State:
        if type(cast) is _CastOfState:
            return cast.state
        characters = cast.characters.entries
        members = [self._member(name, characters[name]) for name in self._like.characters.entries]
        return self.having(members, tuple(characters))

    def having(self, members: Sequence[Member], order: tuple[str, ...]) -> State:
        if (found := self._states.get(key := (order, *members))) is None:
            budget().spend(6)
            found = self._states[key] = State(self._like, tuple(members), order)
        return found

    def judged(self, state: State) -> tuple[str, ...]:
        """Those who have fallen."""
        if state.fallen is None:
            out, fallen = [], []
            for each in state.members:
                if not each.standing or self.are_entangled:
                    each.standing = sheets.is_out(state.cast, each.name), has_fallen(state.cast, each.name)
                out += [each.name] * each.standing[0]
                fallen += [each.name] * each.standing[1]
            state.out, state.fallen = tuple(out), tuple(fallen)
        return state.fallen

    def signature(self, state: State, reads: tuple[Reads, ...]) -> tuple[int, ...]:
        """For each character, a number that stands for all that is read of them."""
        pairs = zip(state.members, reads, strict=True)
        return tuple([member.known.get(own) or self._signed(member, own, state) for member, own in pairs])

    def _signed(self, member: Member, reads: Reads, state: State) -> int:
        budget().spend(10 + 4 * len(reads))
        sheet = member.character.sheet
        values = {e: exact_key(sheet[e] if isinstance(e, str) else member.seen_through(e, state.cast)) for e in reads}
        number = member.known[reads] = self._number((frozenset(values.items()), member.character[1:]))
        return number

    def _number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers) + 1)

    def changes(self, before: State, after: State, reads: tuple[Reads, ...]) -> Changes:
        found = []
        for seat, (old, new, own) in enumerate(zip(before.members, after.members, reads, strict=True)):
            if new is not old:
                if (key := (own, "stored")) not in new.known:
                    sheet = new.character.sheet.entries
                    change = Record({name: sheet[name] for name in sheet if name in own}), new.character[1:]
                    self._changes[new.known.setdefault(key, self._number(change))] = change
                found.append((seat, new.known[key]))
        return tuple(found)

    def changed(self, state: State, changes: Changes) -> State:
        if not changes:
            return state
        members = list(state.members)
        for seat, change in changes:
            members[seat] = members[seat].changed.get(change) or self._with_change(members[seat], change)
        return self.having(members, state.order)

    def _with_change(self, member: Member, change: int) -> Member:
        budget().spend(30)
        stored, rest = self._changes[change]
        character = Character(Record({**member.character.sheet.entries, **stored.entries}), *rest)
        found = member.changed[change] = self._member(member.name, character)
        return found
