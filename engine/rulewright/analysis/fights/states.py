"""The states that a character can be in during a fight. Each remembers what has been asked of it."""

import ast
from typing import Any

from rulewright.characters import roster, sheets
from rulewright.characters.access import access_of, function_of, ties
from rulewright.characters.sheets import is_out
from rulewright.characters.state import Cast, Character, CharacterRules, Condition, Instance
from rulewright.language.expressions.evaluation import children
from rulewright.language.primitives import Routine
from rulewright.language.values import Value, exact_key

from .fight import Fight
from .slots import Unsupported

SHEET_READS = (sheets.current_value, sheets.base_value, sheets.has, sheets.stacks)


class Likeness:
    """What holds of everyone with one sheet and one set of conditions, whatever they are called."""

    __slots__ = ("answers", "defeated", "is_whole", "out", "ties")

    def __init__(self, alone: Cast, name: str) -> None:
        rules, held = alone.rules, alone.characters[name].conditions
        borrowed = {each.name for each in held if each.source and _reads_source(rules.conditions[each.name])}
        self.is_whole = not borrowed
        """False if a modifier reads its source, who would seem to be gone from a cast of one."""
        for test in filter(None, (rules.out_when, rules.defeated_when)) if borrowed else ():
            if borrowed & access_of(rules, test).reads.conditions:
                raise Unsupported
        self.ties = frozenset(ties(alone.characters[name]))
        self.out = is_out(alone, name)
        self.defeated = self.out or (bool(rules.defeated_when) and roster.is_defeated(alone, name))
        self.answers: dict[object, Any] = {}


class Outline:
    """All that the bookkeeping of conditions can see of one character: their conditions, and whether they are out."""

    __slots__ = ("conditions",)

    def __init__(self, conditions: tuple[Instance, ...]) -> None:
        self.conditions = conditions


class State:
    """One character with one sheet and one set of conditions. There is only ever one such object."""

    __slots__ = (
        "after",
        "alone",
        "answers",
        "character",
        "defeated",
        "likeness",
        "name",
        "out",
        "outline",
        "standing",
        "ties",
        "variants",
    )

    def __init__(self, alone: Cast, name: str, likeness: Likeness, outline: Outline) -> None:
        self.alone, self.name, self.likeness, self.outline = alone, name, likeness, outline
        self.variants: dict[Outline, State] = {}
        self.character: Character = alone.characters[name]
        self.out, self.defeated = likeness.out, likeness.defeated
        self.ties = likeness.ties - {name} if name in likeness.ties else likeness.ties
        self.standing = self.out, self.defeated, self.ties
        self.after: dict[Routine, State | None] = {}
        """What a part of a round makes of it, where that takes nothing but bookkeeping."""
        self.answers: dict[object, Any] = {}


class KnownStates:
    def __init__(self, fight: Fight) -> None:
        self._fight, rules = fight, fight.cast.rules
        self._states: dict[tuple[str, Character], State] = {}
        self._likenesses: dict[tuple[Character, str | None], Likeness] = {}
        self._outlines: dict[Value, Outline] = {}
        self._anonymous = _formulas_ignore_names(rules)
        reads = access_of(rules, rules.out_when).reads if rules.out_when else None
        self._decide_out = sorted(reads.fields) if reads and reads.conditions else []
        """Where a condition can put someone out: the fields that have a say in it."""

    def __len__(self) -> int:
        return len(self._states)

    def of(self, name: str, character: Character) -> State:
        if (state := self._states.get((name, character))) is None:
            alone = self._fight.cast_of({name: character})
            key = character, None if self._anonymous and not ties(character) else name
            likeness = self._likenesses.get(key) or self._likenesses.setdefault(key, Likeness(alone, name))
            seen = (
                name,
                character.conditions,
                likeness.out,
                *[exact_key(character.sheet[each]) for each in self._decide_out],
            )
            outline = self._outlines.setdefault(seen, Outline(character.conditions))
            state = self._states[name, character] = State(alone, name, likeness, outline)
        return state

    def outlined(self, state: State, outline: Outline) -> State:
        """The same sheet with other conditions."""
        if (found := state.variants.get(outline)) is None:
            found = state.variants[outline] = self.of(
                state.name, state.character._replace(conditions=outline.conditions)
            )
        return found


def _formulas_ignore_names(rules: CharacterRules) -> bool:
    """Whether every formula uses `self` only to read a sheet, and never prints or compares it."""

    def ignores(tree: Any) -> bool:
        if isinstance(tree, ast.Name):
            return tree.id != "self"
        reads_sheet = isinstance(tree, ast.Call) and function_of(tree) in SHEET_READS
        return all(ignores(each) or (reads_sheet and isinstance(each, ast.Name)) for each in children(tree))

    modifiers = (each.amount for one in rules.conditions.values() for some in one.modifiers.values() for each in some)
    formulas = (*rules.formulas.values(), rules.out_when, rules.defeated_when, *modifiers)
    return all(ignores(each.tree) for each in formulas if each)


def _reads_source(condition: Condition) -> bool:
    return any("source" in each.amount.reads for modifiers in condition.modifiers.values() for each in modifiers)
