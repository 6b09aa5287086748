"""Who is in a fight file, as it was typed. A change is written in here, so that it means just what typing it would."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rulewright.analysis.fights.naming import Sides, stem
from rulewright.characters.changes import Change, change_of
from rulewright.characters.parties import MOST_WITH_COPIES
from rulewright.characters.reading import at, is_blank, read_name, split
from rulewright.characters.state import CharacterRules
from rulewright.language.fields import INTEGER, Type
from rulewright.language.inputs import match_name, read
from rulewright.language.problems import Fault, folded, quoted

CARRIED = -1
"""In place of a fight's number, for those under the top `sides`."""


class Entry(NamedTuple):
    fight: int
    side: str
    name: str
    given: Mapping[Any, Any]
    copies: int | None


class Lineup:
    def __init__(self, rules: CharacterRules, sides_by_fight: Mapping[int, Any]) -> None:
        self._rules = rules
        self._entries = [each for fight, sides in sides_by_fight.items() for each in self._read(fight, sides)]

    def _read(self, fight: int, sides: Any) -> Iterator[Entry]:
        if not isinstance(sides, Mapping):
            with at(sides):
                raise Fault("sides must be a mapping of names to characters", "write it like party: {Ada: {}}")
        for side, members in sides.items():
            with at(side):
                read_name(side, "a side's")
                if not (isinstance(members, Mapping) or is_blank(members)):
                    raise Fault(f"the side {side} must be a mapping of names to sheets", "write it like Ada: {}")
            for name, written in members.items() if isinstance(members, Mapping) else ():
                with at(name):
                    given, extra = split(self._rules, read_name(name, "a character's"), written, ("copies",))
                copies = None if is_blank(extra.get("copies")) else count_of(extra["copies"])
                yield Entry(fight, side, name, given, copies)

    def _named(self) -> Iterator[tuple[Entry, list[str]]]:
        """With the names that each will have. Copies are numbered on from any that come before."""
        taken: dict[int, list[str]] = {CARRIED: []}
        for entry in self._entries:
            before, name = taken.setdefault(entry.fight, list(taken[CARRIED])), entry.name.strip()
            names = [name] if entry.copies is None else numbered(name, entry.copies, before)
            before += names
            yield entry, names

    @property
    def sides(self) -> Sides:
        """One that has no copies yet goes by its own name."""
        sides: dict[str, list[str]] = {}
        for entry, names in self._named():
            sides.setdefault(match_name(entry.side, sides) or str(entry.side), []).extend(names or [entry.name])
        return sides

    def count(self, fight: int) -> int:
        return sum(len(names) for entry, names in self._named() if entry.fight in (CARRIED, fight))

    def party(self, fight: int) -> dict[str, Any]:
        """Those who are in one fight, as `add_party` takes them."""
        sides: dict[str, dict[str, Any]] = {}
        for entry in self._entries:
            if entry.fight in (CARRIED, fight):
                own = sides.setdefault(entry.side, {})
                if entry.name in own:
                    with at(entry.name):
                        raise Fault(f"there is already a character called {quoted(entry.name)}", "choose another name")
                own[entry.name] = entry.given if entry.copies is None else {**entry.given, "copies": entry.copies}
        return {"sides": sides}

    def _apart(self, chosen: Sides) -> list[int]:
        """The places of their entries, once any that they share with others have been written out copy by copy."""
        wanted = {(folded(side), name) for side, names in chosen.items() for name in names}
        entries, places = list[Entry](), []
        for entry, names in self._named():
            hits = [(folded(entry.side), name) in wanted for name in names or [entry.name]]
            if len(set(hits)) == 1:
                places += [len(entries)] * hits[0]
                entries.append(entry)
            else:
                places += [len(entries) + number for number, hit in enumerate(hits) if hit]
                entries += [entry._replace(name=name, copies=None) for name in names]
        self._entries = entries
        return places

    def edit(self, chosen: Sides, change: Change) -> None:
        for place in self._apart(chosen):
            entry = self._entries[place]
            if match_name(change.key, ["side"]) and not match_name("side", self._rules.sheet):
                self._entries[place] = entry._replace(side=read_name(change.value, "a side's"))
            else:
                self._entries[place] = entry._replace(given=_with_change(entry.given, change))

    def set_copies(self, chosen: Sides, change: Change) -> None:
        """Where they are listed one by one, fewer takes the last away, and more adds copies of the last."""
        places = self._apart(chosen)
        for fight in sorted({self._entries[place].fight for place in places}, reverse=True):
            own = [place for place in places if self._entries[place].fight == fight]
            counts = [1 if (copies := self._entries[place].copies) is None else copies for place in own]
            left = copies_after(change, sum(counts), self.count(fight))
            changed: list[list[Entry]] = []
            for place, count in zip(own, counts, strict=True):
                kept = left if place == own[-1] else min(left, count)
                changed.append(self._so_many(self._entries[place], kept))
                left -= kept
            for place, entries in reversed(list(zip(own, changed, strict=True))):
                self._entries[place : place + 1] = entries

    def _so_many(self, entry: Entry, count: int) -> list[Entry]:
        if entry.copies is not None or not count:
            return [entry._replace(copies=count)]
        taken = [f"{stem(entry.name)} 1", *(name for _, names in self._named() for name in names)]
        return [entry, *(entry._replace(name=name) for name in numbered(stem(entry.name), count - 1, taken))]


def numbered(name: str, count: int, taken: Sequence[str]) -> list[str]:
    numbers = (re.fullmatch(rf"{re.escape(name)} ([0-9]+)", each) for each in taken)
    last = max((int(found[1]) for found in numbers if found), default=0)
    return [f"{name} {last + number}" for number in range(1, count + 1)]


def _with_change(given: Mapping[Any, Any], change: Change) -> dict[Any, Any]:
    if not change.sign:
        kept = {key: value for key, value in given.items() if not match_name(change.path, [change_of(key, None).path])}
        return {**kept, change.path: change.value}
    key = change.key
    while key in given:  # the space makes a second change to the field a key of its own
        key = " " + key
    return {**given, key: change.value}


def count_of(copies: Any) -> int:
    with at(copies):
        try:
            count: int = read(copies, Type("integer", low=0))
        except Fault as fault:
            raise fault.about("copies") from None
        if count > MOST_WITH_COPIES:
            raise Fault(f"{count:,} copies would make more than {MOST_WITH_COPIES:,} characters", "ask for fewer")
    return count


def copies_after(change: Change, now: int, everyone: int) -> int:
    most = MOST_WITH_COPIES - everyone + now
    try:
        amount = read(change.value, INTEGER)
        count: Any = {"": amount, "+": now + amount, "-": now - amount}[change.sign]
    except Fault:
        count = change.value
    if type(count) is not int or not 0 <= count <= most:
        raise Fault(f"the number of copies must be a whole number from 0 to {most:,}, not {quoted(count)}")
    return count
