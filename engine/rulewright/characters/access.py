"""Which parts of the characters an expression or a routine can read and write, worked out without running it.

The answer may hold too much, but never too little, so that caches can be keyed on it.
"""

import ast
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rulewright.language.expressions.evaluation import Expression, Tree, children
from rulewright.language.expressions.registry import FUNCTIONS
from rulewright.language.primitives import CAST, Assign, Block, Invoke, Refuse, Routine, walk

from . import features, jobs, roster, sheets
from .parts import Access, Parts
from .state import WENT_OUT, Cast, Character, CharacterRules, Trigger

Touch = tuple[Any, ...]
"""A method of the collector, and what to give it."""


def access_of(rules: CharacterRules, thing: Expression | Routine | Block) -> Access:
    """It takes in calls, formulas, modifiers, and the triggers that a step can set off."""
    if isinstance(thing, tuple):
        return _Collector(rules).of(_Collector.block, thing)
    if (found := rules.accesses.get(thing)) is None:
        found = _Collector(rules).of(_Collector.routine if isinstance(thing, Routine) else _Collector.expression, thing)
        if len(rules.accesses) > _MOST_KEPT:
            rules.accesses.clear()
            rules.touches.clear()
        rules.accesses[thing] = found
    return found


def reads_roster(rules: CharacterRules, routine: Routine) -> bool:
    """As `access_of` would say. It stops at the first proof, and so leaves most of a long ruleset uncompiled."""
    return _Collector(rules).of(_Collector.routine, routine, until_roster=True).reads.roster


def linked(cast: Cast, names: Iterable[str]) -> set[str]:
    """Everyone whom something that is given these characters can reach, unless it reads the roster."""
    characters, dependants = cast.characters.entries, dict[str | None, list[str]]()
    for bearer, character in characters.items():
        for each in character.conditions:
            if each.source or each.place:
                dependants.setdefault(each.source or each.place, []).append(bearer)
    found, pending = set(), list(names)
    while pending:
        if (name := pending.pop()) in characters and name not in found:
            found.add(name)
            pending += [*dependants.get(name, ()), *ties(characters[name])]
    return found


def ties(character: Character) -> set[str]:
    """The characters whom one's sheet and conditions name."""
    names = set(roster.named_in(character.sheet))
    for each in character.conditions:
        names.update(roster.named_in(each.fields), filter(None, (each.source, each.place)))
    return names


def stored_field(assign: Assign) -> str | None:
    """The field of a sheet, or the condition, that a step stores to, if that is all that it does."""
    tree = assign.value.tree
    return getattr(children(tree)[2], "value", None) if function_of(tree) is sheets.store else None


def finds_characters(expression: Expression) -> bool:
    """It uses everyone, foes or allies itself."""
    return any("roster" in _READS.get(function_of(each), ()) for each in _calls(expression))


def function_of(tree: Tree) -> Callable[..., Any] | None:
    return getattr(tree.func, "function", None) if isinstance(tree, ast.Call) else None


def _calls(expression: Expression) -> Iterator[ast.Call]:
    """Those that are given the characters."""
    pending = [expression.tree] if CAST in expression.reads else []
    while pending:
        pending += children(tree := pending.pop())
        if isinstance(tree, ast.Call) and any(getattr(each, "id", None) == CAST for each in tree.args):
            yield tree


def _touches(rules: CharacterRules, block: Block) -> Iterator[Touch]:
    for primitive in walk(block):
        parts: Iterable[object] = primitive
        if type(primitive) is Refuse:
            yield (_Collector.refuse,)
        elif type(primitive) is Invoke:
            parts = primitive.arguments.values()
            if primitive.routine is not rules.play:
                yield _Collector.call, primitive.routine
            elif not isinstance(primitive.arguments["jobs"].tree, ast.Call):
                yield (_Collector.everything,)
        yield from (touch for part in parts if isinstance(part, Expression) for touch in _touches_of(part))


def _touches_of(expression: Expression) -> Iterator[Touch]:
    for tree in _calls(expression):
        if visit := _CALLS.get(function_of(tree)):
            yield visit, *(each.value if isinstance(each, ast.Constant) else _UNKNOWN for each in tree.args[1:])
        elif (reads := _READS.get(function_of(tree))) is None:
            yield (_Collector.everything,)
        elif "roster" in reads:
            yield _Collector.roster, "defeated" in reads


_MOST_KEPT = 10_000


class _Collector:
    """A search through everything that can be reached. Each method adds what one kind of thing touches."""

    def __init__(self, rules: CharacterRules) -> None:
        self.rules = rules
        self.reads = Parts()
        self.writes = Parts()
        self.refuses = False
        self._seen: set[tuple[object, object]] = set()
        self._pending: deque[tuple[Callable[..., None], Any]] = deque()

    def of(self, visit: Callable[..., None], thing: Any, until_roster: bool = False) -> Access:
        visit(self, thing)
        while self._pending and not (until_roster and self.reads.roster):
            visit, thing = self._pending.popleft()
            if thing is self.rules.act and self._pending:  # last, since it holds every feature's action
                self._pending.append((visit, thing))
            else:
                visit(self, thing)
        return Access(self.reads, self.writes, self.refuses)

    def follow(self, visit: Callable[..., None], *things: Any) -> None:
        for thing in things:
            if thing is not None and (visit, thing) not in self._seen:
                self._seen.add((visit, thing))
                self._pending.append((visit, thing))

    def routine(self, routine: Routine) -> None:
        """Its steps are gone through once, however many searches reach it."""
        if (touches := self.rules.touches.get(routine)) is None:
            touches = self.rules.touches[routine] = list(dict.fromkeys(_touches(self.rules, routine.body)))
        self.visit(touches)

    def block(self, block: Block) -> None:
        self.visit(_touches(self.rules, block))

    def expression(self, expression: Expression) -> None:
        self.visit(_touches_of(expression))

    def visit(self, touches: Iterable[Touch]) -> None:
        for visit, *given in touches:
            visit(self, *given)

    def call(self, routine: Routine) -> None:
        self.follow(_Collector.routine, routine)

    def refuse(self) -> None:
        self.refuses = True

    def everything(self) -> None:
        self.reads = self.writes = Parts(frozenset(self.rules.stored), frozenset(self.rules.conditions), True, True)
        self.follow(_Collector.routine, *self.rules.all_triggers)

    def _conditions(self, name: object) -> list[str]:
        return [name] if isinstance(name, str) else list(self.rules.conditions) if name is _UNKNOWN else []

    def base_value(self, name: object) -> None:
        if not isinstance(name, str):
            self.follow(_Collector.current_value, *self.rules.sheet)
        elif name in self.rules.formulas:
            self.expression(self.rules.formulas[name])
        elif name in self.rules.sheet:
            self.reads |= Parts(fields=frozenset([name]))
        else:
            self.has(name)

    def current_value(self, name: object) -> None:
        self.follow(_Collector.base_value, name)
        for condition in self.rules.conditions.values() if name in self.rules.modified else ():
            for modifier in condition.modifiers.get(str(name), ()):
                self.has(condition.name)
                self.expression(modifier.amount)

    def store(self, name: str) -> None:
        self.writes |= (
            Parts(fields=frozenset([name])) if name in self.rules.sheet else Parts(conditions=frozenset([name]))
        )

    def store_fields(self, kind: str) -> None:
        self.writes |= Parts(conditions=frozenset([kind]))

    def has(self, condition: object) -> None:
        self.reads |= Parts(conditions=frozenset(self._conditions(condition)))

    def out(self) -> None:
        self.follow(_Collector.expression, self.rules.out_when)

    def roster(self, defeated: bool = False) -> None:
        self.reads |= Parts(roster=True)
        self.out()
        self.follow(_Collector.expression, self.rules.defeated_when if defeated else None)

    def change(self, name: str) -> None:
        """A condition is put on or taken off."""
        rules, condition = self.rules, self.rules.conditions[name]
        self.has(name)
        self.writes |= Parts(conditions=frozenset([name]))
        self.reads |= Parts(conditions=frozenset(e.name for e in rules.conditions.values() if name in e.includes))
        self.follow(_Collector.change, *condition.includes)
        self.follow(_Collector.trigger, *map(condition.triggers.get, ("applied", "ended")))
        self.follow(_Collector.change, *rules.sustained.get(name, ()))
        self.going_out()

    def going_out(self) -> None:
        if self.rules.watches_out:
            self.out()
            self.follow(_Collector.event, WENT_OUT if self.rules.raises_went_out else None)
            self.follow(_Collector.change, *(each for names in self.rules.sustained.values() for each in names))
            self.reads |= Parts(conditions=frozenset(self.rules.sustained))

    def trigger(self, trigger: Trigger) -> None:
        self.out()
        self.routine(trigger)
        if trigger.outputs:
            self.writes |= Parts(conditions=frozenset([str(trigger.condition)]))
        if trigger.may_put_out:
            self.going_out()

    def event(self, event: str) -> None:
        self.follow(_Collector.trigger, self.rules.triggers.get(event))
        for name, condition in self.rules.conditions.items():
            if event in condition.triggers:
                self.has(name)
                self.follow(_Collector.trigger, condition.triggers[event])
            if event in condition.ends_on:
                self.follow(_Collector.change, name)

    def applying(self, condition: object, *others: object) -> None:
        self.follow(_Collector.change, *self.rules.applicable.keys() & self._conditions(condition))
        if len(others) > 4 and others[4] is not None:
            self.has(others[4])
            self.out()

    def emitting_to_all(self, event: str, *_: object) -> None:
        self.reads |= Parts(roster=True, clock=event == "day_start")
        self.writes |= Parts(clock=event == "day_start")
        self.follow(_Collector.event, event)


_UNKNOWN = object()
_READS: dict[object, tuple[str, ...]] = {each.calculate: each.reads for each in FUNCTIONS.values() if each.reads}
_CALLS: dict[Callable[..., Any] | None, Callable[..., None]] = {
    sheets.base_value: lambda found, who, name: found.follow(_Collector.base_value, name),
    sheets.current_value: lambda found, who, name: found.follow(_Collector.current_value, name),
    sheets.store: lambda found, who, name, value: found.store(name),
    sheets.has: lambda found, who, condition: found.has(condition),
    sheets.stacks: lambda found, who, condition: found.has(condition),
    roster.matched: lambda found, value: found.roster(),
    features.positions: lambda found, who, kinds: None,  # no step gives a feature or takes one away
    features.actions_of: lambda found, who, only: None,
    features.kind_at: lambda found, who, position: None,
    features.label_at: lambda found, who, position: None,
    features.own: lambda found, who, position, kind: found.has(kind),
    features.keep: lambda found, who, position, kind, fields: found.store_fields(kind),
    jobs.applying: _Collector.applying,
    jobs.removing: lambda found, condition, *_: found.applying(condition),
    jobs.emitting: lambda found, event, *_: found.follow(_Collector.event, event),
    jobs.emitting_to_all: _Collector.emitting_to_all,
    jobs.after_change: lambda found, *changed: found.going_out(),
    jobs.unless_out: lambda found, who: found.out(),
}
