"""Finds the characters that a typed name stands for."""

import re
from collections.abc import Callable, Mapping, Sequence

from rulewright.characters.state import Cast
from rulewright.language.inputs import match_name
from rulewright.language.problems import folded

Sides = Mapping[str, list[str]]
"""The names on each side. Those who have none are under ""."""


def sides_of(cast: Cast) -> Sides:
    sides: dict[str, list[str]] = {}
    for name, each in cast.characters.items():
        sides.setdefault(each.side or "", []).append(name)
    return sides


def stem(name: str) -> str:
    """A copy's name without its number."""
    return re.sub(r" [0-9]+$", "", name)


def copies_of(typed: str, names: Sequence[str]) -> list[str]:
    """`Ork` stands for Ork, Ork 1, Ork 2 and so on."""
    return [name for name in names if folded(typed) in (folded(name), folded(stem(name)))]


def named_by(typed: str, names: Sequence[str]) -> list[str]:
    """The character of that name, or else all of its copies."""
    found = match_name(typed, dict.fromkeys(names))
    return [found] if found else copies_of(typed, names)


def on_sides(typed: str, sides: Sides, find: Callable[[str, Sequence[str]], list[str]] = named_by) -> Sides:
    """Those whom `find` takes the name for, by side. `thugs.Guard` looks on that side alone."""
    names = set(find(typed, [name for each in sides.values() for name in each]))
    if found := {side: own for side, each in sides.items() if (own := [name for name in each if name in names])}:
        return found
    for side in sides:
        if folded(typed).startswith(f"{folded(side)}.") and (own := find(typed[len(side) + 1 :], sides[side])):
            return {side: own}
    return {}


def members(typed: str, sides: Sides) -> Sides:
    """A character, all the copies of one, or a side."""
    side = match_name(typed, [each for each in sides if each])
    return on_sides(typed, sides) or ({side: sides[side]} if side else {})
