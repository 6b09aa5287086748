"""Cuts a routine down to what some of its outputs depend on, and notes when each variable can be forgotten.

Whatever can end a run early or never (a require, a while, an exploding die) is always kept, so that the
chances of a refusal and of a cut tail do not depend on which output is asked for.
"""

import ast
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, assert_never

from rulewright.characters.access import stored_field
from rulewright.language.budget import budget
from rulewright.language.dice.terms import Dice
from rulewright.language.expressions.evaluation import Expression, Read
from rulewright.language.nodes import Place
from rulewright.language.primitives import (
    CAST,
    Ask,
    Assign,
    Block,
    Branch,
    Invoke,
    Loop,
    Mark,
    Primitive,
    Refuse,
    Roll,
    Routine,
    Say,
    Stop,
)

Live = frozenset[str | Read]
"""The names of the variables that will be read, and of those that hold a call's results, which fields."""
NOTHING: Live = frozenset()
_MOST_OPEN = 20
IN_HAND, TURN = "$in_hand", "$turn"
"""Where a fight's answers differ by character, every call is given these: whom it is about, and whose turn it is."""
Rewrite = Callable[[Primitive, Routine], Primitive]


class Step(NamedTuple):
    primitive: Primitive
    place: Place | None
    keep: Live
    """What is read afterwards."""
    needs: Live
    """What is read by it or afterwards, as it was before. For a branch or a loop, only what its blocks read."""
    blocks: tuple["Slice", ...] = ()
    wanted: tuple[str, ...] = ()
    """For a call, the results that are read."""
    origin: str | None = None
    """For a loop that dice steer, a variable kept all through its body, to tell which state each pass began in."""


class Slice(NamedTuple):
    steps: tuple[Step, ...]
    needs: Live


def every_step(block: Slice) -> Iterator[Step]:
    for step in block.steps:
        yield step
        for inner in step.blocks:
            yield from every_step(inner)


def names_read(expression: Expression) -> tuple[str, ...]:
    """Most arguments are a bare name or a constant, which a small question cannot afford to survey."""
    tree = expression.tree
    return (tree.id,) if type(tree) is ast.Name else () if type(tree) is ast.Constant else expression.reads


def reads_of(step: Step) -> list[str]:
    """By the step itself, apart from its blocks."""
    match step.primitive:
        case (
            Assign(value=held)
            | Roll(dice=held)
            | Branch(test=held)
            | Loop(test=held)
            | Ask(default=Expression() as held)
        ):
            return list(held.reads)
        case Invoke(routine, arguments):
            passes_cast = routine.uses_cast and CAST in step.needs
            return [*(name for each in arguments.values() for name in names_read(each)), *[CAST] * passes_cast]
        case Ask() | Mark() | Say() | Refuse() | Stop():
            return []
        case unknown:
            assert_never(unknown)


def writes_of(step: Step) -> tuple[str, ...]:
    match step.primitive:
        case Assign(target) | Roll(target) | Ask(target):
            return (target,)
        case Invoke(into=into):
            return (into, *(name for name in step.wanted if name == CAST)) if into else step.wanted
        case Branch() | Loop() | Mark() | Say() | Refuse() | Stop():
            return ()
        case unknown:
            assert_never(unknown)


def may_explode(dice: object) -> bool:
    return not isinstance(dice, Dice) or any(each.name in ("!", "!!") for term in dice.terms for each in term.modifiers)


class Slicer:
    def __init__(self, unread: frozenset[str] = frozenset(), rewrite: Rewrite | None = None) -> None:
        """Stores to the `unread` sheet fields are dropped."""
        self._rewrite = rewrite
        self.unread = unread
        self.dropped: set[str] = set()
        self._slices: dict[tuple[Routine, tuple[str, ...]], Slice] = {}
        self._open: list[Routine] = []
        self._records: set[str] = set()
        """The variables of the routine in hand that get a call's results."""

    def routine(self, routine: Routine, wanted: tuple[str, ...]) -> Slice:
        if (routine, wanted) not in self._slices:
            self._open.append(routine)
            outer, self._records = self._records, set(self._records_in(routine.body))
            try:
                at_end: Live = frozenset([*wanted, *((name, None) for name in self._records.intersection(wanted))])
                self._slices[routine, wanted] = self._block(routine.body, at_end, at_end, None)
            finally:
                self._records = outer
                self._open.pop()
        return self._slices[routine, wanted]

    def _records_in(self, block: Block) -> Iterator[str]:
        """A rewrite may take out arms, which then need never be compiled."""
        for primitive in block:
            if type(primitive) is Branch:
                branch: Any = self._rewrite(primitive, self._open[-1]) if self._rewrite else primitive
                yield from (name for arm in branch.arms for name in self._records_in(arm))
            elif type(primitive) is Loop:
                yield from self._records_in(primitive.body)
            elif type(primitive) is Invoke and primitive.into:
                yield primitive.into

    def _before(self, live: Live, targets: tuple[str, ...], *read: Expression) -> Live:
        names: tuple[str | Read, ...] = ()
        for each in read:
            names += (reads := names_read(each))
            if self._records and not self._records.isdisjoint(reads):
                names += tuple(each.paths)
        live = live.difference(targets) if targets else live
        return live if live.issuperset(names) else live.union(names)

    def _block(self, block: Block, live: Live, at_end: Live, place: Place | None) -> Slice:
        if not block or (len(block) == 1 and type(block[0]) is Mark):
            return Slice((), live)
        placed = []
        for primitive in block:
            if type(primitive) is Mark:
                place = primitive.place
            else:
                placed.append((self._rewrite(primitive, self._open[-1]) if self._rewrite else primitive, place))
        steps = []
        budget().spend(len(placed) * (10 + len(live) // 8))
        for primitive, place in reversed(placed):
            if found := self._step(primitive, place, live, at_end):
                steps.append(found[0])
                live = found[1]
        return Slice(tuple(reversed(steps)), live)

    def _step(self, primitive: Primitive, place: Place | None, live: Live, at_end: Live) -> tuple[Step, Live] | None:
        """The step and what is live before it, or None if it makes no difference."""
        match primitive:
            case Assign():
                if primitive.target not in live:
                    return None
                if primitive.target == CAST and (field := stored_field(primitive)) in self.unread:
                    self.dropped.add(field)
                    return None
                before = self._before(live, (primitive.target,), primitive.value)
            case Branch():
                arms = tuple([self._block(arm, live, at_end, place) for arm in primitive.arms])
                if not any(arm.steps for arm in arms):
                    return None
                needs = arms[0].needs.union(*[arm.needs for arm in arms[1:]])
                return Step(primitive, place, live, needs, arms), self._before(needs, (), primitive.test)
            case Invoke():
                return self._invoke(primitive, place, live)
            case Loop():
                return self._loop(primitive, place, live, at_end)
            case Roll():
                if primitive.target not in live and not _is_endless(primitive.dice):
                    return None
                before = self._before(live, (primitive.target,), primitive.dice)
            case Ask():
                if primitive.target not in live:
                    return None
                before = self._before(live, (primitive.target,), *filter(None, [primitive.default]))
            case Refuse():
                before = live = NOTHING
            case Stop():
                before = live = at_end
            case Mark() | Say():
                return None
            case _:
                assert_never(primitive)
        return Step(primitive, place, live, before), before

    def _loop(self, loop: Loop, place: Place | None, live: Live, at_end: Live) -> tuple[Step, Live] | None:
        if loop.counted and not self._block(loop.body, live, at_end, place).steps:
            return None
        origin = None
        if not loop.counted:
            steering = every_step(self._passes(loop, place, NOTHING, NOTHING)[0])
            origin = f"$origin{id(loop)}" if any(type(each.primitive) in (Roll, Invoke) for each in steering) else None
        extra = {origin} if origin else set[str]()
        body, shortcut, at_head = self._passes(loop, place, live | extra, at_end | extra)
        return Step(loop, place, live, body.needs | live | extra, (body, shortcut), origin=origin), at_head - extra

    def _passes(self, loop: Loop, place: Place | None, live: Live, at_end: Live) -> tuple[Slice, Slice, Live]:
        at_head = self._before(live, (), loop.test)
        while True:
            shortcut = self._block(loop.shortcut, at_head, at_end, place)
            body = self._block(loop.body, at_head | shortcut.needs, at_end, place)
            if body.needs <= at_head:
                return body, shortcut, at_head
            at_head |= body.needs

    def _invoke(self, invoke: Invoke, place: Place | None, live: Live) -> tuple[Step, Live] | None:
        routine, into = invoke.routine, invoke.into
        if not into:
            wanted = tuple([name for name in invoke.spread if name in live])
        elif into in live:
            wanted = tuple([name for name in routine.outputs if (into, name) in live or (into, None) in live])
        else:
            wanted = ()
        wanted += (CAST,) if routine.uses_cast and CAST in live else ()
        if routine in self._open or len(self._open) > _MOST_OPEN:
            needs: Live = frozenset([*invoke.arguments, *([CAST] if routine.uses_cast else [])])
        elif (inner := self.routine(routine, wanted)).steps or wanted or into in live:
            needs = inner.needs
        else:
            return None
        arguments = {name: value for name, value in invoke.arguments.items() if name in needs}
        step = Step(invoke._replace(arguments=arguments), place, live, NOTHING, wanted=wanted)
        before = self._before(live, writes_of(step), *arguments.values()) | ({CAST} if CAST in needs else NOTHING)
        return step._replace(needs=before), before


def _is_endless(dice: Expression) -> bool:
    return may_explode(dice.tree.value if isinstance(dice.tree, ast.Constant) else None)
