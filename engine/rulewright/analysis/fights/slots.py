"""Numbers that stand for values, and slots that stand for characters.

A step of the automaton knows a character only as "the one in slot 2", so that what is learnt from one ork's blow
serves for every ork and every target. The slot is filled in while the fight is played.
"""

import ast
from collections.abc import Iterator
from typing import Any

from rulewright.characters.access import function_of
from rulewright.language.expressions.evaluation import Tree, children
from rulewright.language.fields import Type, conform
from rulewright.language.values import Value, Who, exact_key

SLOTS = 60
"""Codes below this are slots. An even one holds a character, and an odd one a list that is not empty."""
ACTOR_SLOT = 0


class Unsupported(Exception):
    """The fast player cannot go on with this fight, so the interpreter plays it, or says what is wrong with it."""


class Codes:
    """Gives each value a number, since numbers are the quickest keys. `values` also holds what is in the slots."""

    def __init__(self) -> None:
        self.values: list[Value] = [None] * SLOTS
        self._codes: dict[Value, int] = {}

    def of(self, value: Value) -> int:
        kind = type(value)
        if kind is Slot:
            return int(value.code)
        key = value if kind is int else exact_key(value)
        if (code := self._codes.get(key)) is None:
            code = self._codes[key] = len(self.values)
            self.values.append(value)
        return code

    def put(self, value: Value, slot: int) -> int:
        """A character or a list goes into the slot or the one after it. Anything else gets its own code."""
        kind = type(value)
        if kind is not Who and not (kind is tuple and value):
            return self.of(value)
        slot += kind is tuple
        self.values[slot] = value
        return slot


class Slot:
    """Stands in for a slot's content where all that matters is that there is one."""

    __slots__ = ("code",)

    def __init__(self, code: int) -> None:
        self.code = code


def fitted(value: Value, wanted: Type) -> Value:
    """`conform`, for a type that holds characters."""
    if type(value) is not Slot:
        return conform(value, wanted)
    if wanted.kind != ("list" if value.code % 2 else "character"):
        raise Unsupported
    return value


def first_character(*values: Value) -> Value:
    return next(each for each in values if type(each) is Who or (type(each) is Slot and each.code % 2 == 0))


def looked_into(tree: Any, passed_on: bool = True) -> Iterator[str]:
    """The variables whose content an expression needs, as against those that it only tests or passes on."""
    parts: list[tuple[Tree, bool]]
    match tree:
        case ast.Name(name):
            yield from () if passed_on else (name,)
            return
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [ast.Constant(None)]) | ast.UnaryOp(ast.Not(), left):
            parts = [(left, True)]
        case ast.IfExp(test, first, second):
            parts = [(test, True), (first, passed_on), (second, passed_on)]
        case ast.BoolOp(_, values):
            parts = [(each, passed_on) for each in values]
        case ast.Call(_, [value, _]) if function_of(tree) is fitted:
            parts = [(value, passed_on)]
        case ast.Call(_, values) if function_of(tree) is first_character:
            parts = [(each, passed_on) for each in values]
        case _:
            parts = [(each, False) for each in children(tree)]
    for part, is_passed_on in parts:
        yield from looked_into(part, is_passed_on)
