"""Leaves out the characters and the sheet fields that cannot affect what is asked, so that they cost nothing."""

import ast
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial, reduce
from operator import or_

from rulewright.characters import sheets
from rulewright.characters.access import access_of, function_of, ties
from rulewright.characters.parts import Access
from rulewright.characters.roster import named_in
from rulewright.characters.state import TURN_EVENTS, WENT_OUT, Cast, Character, CharacterRules
from rulewright.language.budget import budget
from rulewright.language.expressions.evaluation import Expression, children
from rulewright.language.primitives import CAST, Assign, Invoke, Primitive, Routine, walk

from .liveness import Rewrite, Slicer, every_step

ABOUT = "$about"
"""The variable that holds the names of those whom a question is about, or none if it may be anyone."""
_UNPROMPTED = (*TURN_EVENTS, "day_start", "ended", WENT_OUT)


def without_bystanders(cast: Cast, about: Collection[str] | None, applied: Collection[str] = ()) -> Cast:
    """With only those who can affect the characters that it is `about`, as time passes.

    `applied` names the conditions that they may be given first.
    """
    characters, rules = cast.characters.entries, cast.rules
    if about is None or characters.keys() <= set(about):
        return cast
    if cast.clock.this_round:  # the order has changed, and a wait ends at this turn's place in the new one
        if cast.clock.turn is None:
            return cast
        about = {*about, cast.clock.turn}
    budget().spend(10 * len(characters))
    held = {name: frozenset(each.name for each in character.conditions) for name, character in characters.items()}
    accesses = {conditions: _unprompted(rules, conditions) for conditions in {*held.values(), frozenset(applied)}}
    anyones = reduce(or_, accesses.values())  # since one can hand a condition on to another
    if anyones.reads.roster or any(named_in(cast.options)):
        return cast
    reaching: dict[str, list[str]] = {}
    for name, character in characters.items():
        for other in _reached_by(rules, character, anyones):
            reaching.setdefault(other, []).append(name)
    # A refusal ends the run for everyone.
    kept, pending = set(), [*about, *(name for name in characters if accesses[held[name]].refuses)]
    while pending:
        if (name := pending.pop()) in characters and name not in kept:
            kept.add(name)
            pending += [*ties(characters[name]), *reaching.get(name, ())]
    return cast if len(kept) == len(characters) else cast.only(kept)


def _unprompted(rules: CharacterRules, conditions: frozenset[str]) -> Access:
    """What can follow for someone who has these conditions, with nothing done to them."""
    access, seen, listeners = Access(), set[str](), [rules.triggers]
    while True:
        fresh = (conditions | access.writes.conditions) - seen
        listeners += [rules.conditions[name].triggers for name in fresh]
        if not listeners:
            return access
        for trigger in (each[event] for each in listeners for event in _UNPROMPTED if event in each):
            access |= access_of(rules, trigger)
        seen, listeners = seen | fresh, []


def _reached_by(rules: CharacterRules, character: Character, access: Access) -> Iterator[str]:
    """Those whom a character's triggers can get at."""
    for field in access.reads.fields:
        yield from named_in(character.sheet[field])
    for instance in character.conditions:
        yield from named_in(instance.fields)
        steps = (step for each in rules.conditions[instance.name].triggers.values() for step in walk(each.body))
        if instance.source and any("source" in each.reads for step in steps for each in _expressions(step)):
            yield instance.source


def slicer_for(
    routine: Routine, questions: Sequence[tuple[str, ...]], cast: Cast | None, rewrite: Rewrite | None = None
) -> Slicer:
    """One that drops each store to a sheet field that none of these sets of outputs depends on."""
    if cast is None:
        return Slicer()
    rules = cast.rules
    tests = filter(None, (rules.out_when, rules.defeated_when))
    unread = set(rules.stored).difference(*(access_of(rules, test).reads.fields for test in tests))
    fields_read = cache(partial(_fields_read, rules))
    while True:
        slicer = Slicer(frozenset(unread), rewrite)
        pending, seen, read = [(routine, wanted) for wanted in questions], set(), set[str]()
        while pending:
            if (asked := pending.pop()) not in seen:
                seen.add(asked)
                for step in every_step(slicer.routine(*asked)):
                    read.update(*map(fields_read, _expressions(step.primitive)))
                    pending += [(step.primitive.routine, step.wanted)] if type(step.primitive) is Invoke else []
        if slicer.dropped.isdisjoint(read):
            return slicer
        unread -= read


def _expressions(primitive: Primitive) -> list[Expression]:
    parts = primitive.arguments.values() if type(primitive) is Invoke else primitive
    return [part for part in parts if isinstance(part, Expression)]


def _fields_read(rules: CharacterRules, expression: Expression) -> set[str]:
    """By the expression itself. The triggers that it sets off are steps of their own."""
    found, pending = set[str](), [expression.tree] if CAST in expression.reads else []
    while pending:
        pending += children(tree := pending.pop())
        if isinstance(tree, ast.Call) and function_of(tree) in (sheets.base_value, sheets.current_value):
            found |= access_of(rules, (Assign("", Expression(tree)),)).reads.fields
    return found
