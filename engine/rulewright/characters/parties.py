"""Several characters at once: by name, by side, and in copies."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from rulewright.language.budget import budget
from rulewright.language.fields import Type
from rulewright.language.inputs import match_name, read
from rulewright.language.problems import Fault, quoted

from .reading import at, is_blank, read_character, read_name, read_side, split
from .roster import character_called, matched, named_in
from .state import Cast, Character, CharacterRules

MOST_WITH_COPIES = 1_000
_OF_A_FIGHT = ("ruleset", "options", "day")


class Arrivals:
    """Characters who are being added to a cast."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._characters: dict[str, Character] = dict(cast.characters.entries)

    def add(self, typed: Any, given: Any, like: object = None, copies: object = None, side: object = None) -> None:
        """The arguments win over keys of the same names in what is given."""
        rules = self._cast.rules
        with at(typed):
            name = read_name(typed, "a character's")
            sheet, extra = split(rules, name, given, ("copies",))
            character = read_character(rules, name, sheet, like)
            if side := read_side(side) or character.side:
                character = character._replace(side=self.side_called(side))
            copies = extra.get("copies") if copies is None else copies
            for each in [name] if is_blank(copies) else self._numbered(name, copies):
                if each in self._characters:
                    hint = "choose another name, or ask for copies, which are numbered"
                    raise Fault(f"there is already a character called {quoted(each)}", hint)
                self._characters[each] = character

    def add_party(self, party: Mapping[Any, Any]) -> None:
        by_side = _has_sides(self._cast.rules, party)
        for name, given in party.items():
            if by_side and name == "sides":
                self.add_sides(given)
            elif not (by_side and name in _OF_A_FIGHT and not (name == "day" and isinstance(given, Mapping))):
                self.add(name, given)

    def add_sides(self, sides: Mapping[Any, Any]) -> None:
        for side, members in sides.items():
            with at(side):
                read_name(side, "a side's")
                if not (isinstance(members, Mapping) or is_blank(members)):
                    raise Fault(f"the side {side} must be a mapping of names to sheets", "write it like Ada: {}")
            for name, given in members.items() if isinstance(members, Mapping) else ():
                self.add(name, given, side=side)

    def side_called(self, typed: object) -> str:
        """Orks and orks are one side."""
        return match_name(typed, {each.side for each in self._characters.values() if each.side}) or str(typed)

    def _numbered(self, name: str, copies: object) -> Iterator[str]:
        with at(copies):
            try:
                count = read(copies, Type("integer", low=0))
            except Fault as fault:
                raise fault.about("copies") from None
            if len(self._characters) + count > MOST_WITH_COPIES:
                message = f"{count:,} copies of {name} would make more than {MOST_WITH_COPIES:,} characters"
                raise Fault(message, "ask for fewer")
        budget().spend(len(self._characters))
        numbered = (re.fullmatch(rf"{re.escape(name)} ([0-9]+)", each) for each in self._characters)
        last = max((int(found[1]) for found in numbered if found), default=0)
        return (f"{name} {last + number}" for number in range(1, count + 1))

    @property
    def cast(self) -> Cast:
        """One may name another who is listed later, so names are looked up last."""
        characters, cast = dict(self._characters), self._cast.with_characters(self._characters)
        for name in list(characters)[len(self._cast.characters) :]:
            sheet, held = characters[name][:2]
            held = tuple(
                each._replace(
                    fields=matched(cast, each.fields, may_come_later=True),
                    source=each.source and character_called(each.source, characters),
                )
                for each in held
            )
            sheet = matched(cast, sheet, may_come_later=True) if any(named_in(sheet)) else sheet
            characters[name] = characters[name]._replace(sheet=sheet, conditions=held)
        return self._cast.with_characters(characters)


def _has_sides(rules: CharacterRules, party: Mapping[Any, Any]) -> bool:
    """A `sides` that reads as a sheet is a character of that name."""
    if not isinstance(party.get("sides"), Mapping):
        return False
    try:
        read_character(rules, "sides", party["sides"])
    except Fault:
        return True
    return False
