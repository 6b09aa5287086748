"""What the automaton cannot know ahead, and has to ask of the characters while a fight is played.

Each operation gives the code of its answer. It calls the same function as the interpreter would, on a cast that holds
only those whom it concerns. If that fails for lack of someone, it is tried again with everyone.
"""

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from rulewright.characters import jobs, roster
from rulewright.characters.access import access_of, function_of
from rulewright.characters.state import Cast
from rulewright.compiler.lowering import choosing
from rulewright.language.expressions.evaluation import Expression, children, constant
from rulewright.language.expressions.functions import FUNCTIONS
from rulewright.language.expressions.operators import OPERATORS, item_of, sequence
from rulewright.language.primitives import CAST
from rulewright.language.problems import Fault
from rulewright.language.values import Value, Who, exact_key

from .fight import jobs_for
from .instructions import Kind
from .procedures import Step
from .slots import SLOTS, Unsupported
from .states import SHEET_READS, State
from .world import World

_PASSED_OVER = object()
_LISTINGS = (jobs.applying, jobs.removing, jobs.emitting, jobs.emitting_to_all, jobs_for)


def _item_of(whole: Value, index: Value) -> Value:
    return whole[index] if type(index) is int and 0 <= index < len(whole) else item_of(whole, index)


def _extreme(choose: Any, pairs: Value) -> Value:
    """`lowest_by` and `highest_by`. A measure that is no number is for the interpreter to report."""
    if None in (measures := [pair[0] for pair in pairs]):
        raise Unsupported
    return pairs[measures.index(choose(measures))][1]


# A list in a slot has been held to the limits already, so there is no call to measure it again.
_ON_A_LIST: dict[object, Callable[..., Value]] = {
    FUNCTIONS["len"].calculate: len,
    item_of: _item_of,
    sequence: lambda whole, _: whole,
    choosing.lowest_by: partial(_extreme, min),
    choosing.highest_by: partial(_extreme, max),
}


class Operation:
    def __init__(self, world: World, step: Step, operands: Sequence[int], slot: int) -> None:
        self.world, self.step, self.operands, self.slot = world, step, operands, slot
        self.values = world.codes.values

    def perform(self) -> int:
        raise NotImplementedError

    def given(self) -> list[Value]:
        return [self.values[each] for each in self.operands]


class Evaluation(Operation):
    """An expression that looks into a slot."""

    def perform(self) -> int:
        return self.world.codes.put(
            self.step.detail.evaluate(dict(zip(self.step.names, self.given(), strict=True))), self.slot
        )


class Direct(Operation):
    """One call of a function that needs no cast. These come in every turn, so each shape has its own closure."""

    def __init__(self, world: World, step: Step, operands: Sequence[int], slot: int, function: Any) -> None:
        super().__init__(world, step, operands, slot)
        values, code_of, (first, second) = self.values, world.codes.of, [*operands, 0, 0][:2]
        lengths = [code_of(count) for count in range(len(world.states) + 1)]

        def length() -> int:
            count = len(values[first])
            return lengths[count] if count < len(lengths) else code_of(count)

        def of_one() -> int:
            value = function(values[first])
            if type(value) is tuple and value:
                values[slot + 1] = value
                return slot + 1
            return world.codes.put(value, slot)

        def of_two() -> int:
            value = function(values[first], values[second])
            if type(value) is Who:
                values[slot] = value
                return slot
            return world.codes.put(value, slot)

        def of_any() -> int:
            return world.codes.put(function(*self.given()), slot)

        self.perform = length if function is len else {1: of_one, 2: of_two}.get(len(operands), of_any)  # type: ignore[method-assign]


class Sameness(Operation):
    """`==` or `!=` between two characters."""

    def __init__(self, world: World, step: Step, operands: Sequence[int], is_equality: bool) -> None:
        super().__init__(world, step, operands, 0)
        self._one, self._other = operands
        self._same, self._different = world.codes.of(is_equality), world.codes.of(not is_equality)

    def perform(self) -> int:
        return self._same if self.values[self._one].name == self.values[self._other].name else self._different


class Listing(Operation):
    """Makes a list of jobs, which depends on who the characters are but not on their states."""

    def __init__(self, world: World, step: Step, operands: Sequence[int], slot: int) -> None:
        super().__init__(world, step, operands, slot)
        self._slots = [each for each in operands if each < SLOTS]
        self._memo: dict[Any, int] = {}

    def perform(self) -> int:
        values = self.values
        key = tuple([exact_key(values[each]) if each % 2 else values[each].name for each in self._slots])
        if (found := self._memo.get(key)) is None:
            found = self._memo[key] = self.world.codes.of(self.step.detail[0](self.world.fight.cast, *self.given()))
            self.world.size += 1
        return found


class OfSeveral(Operation):
    """Any call that takes the cast. Its answer is remembered by the states of those whom it concerns."""

    def __init__(self, world: World, step: Step, operands: Sequence[int], slot: int) -> None:
        super().__init__(world, step, operands, slot)
        self.function, self.cast_at, whole = step.detail
        self.is_bookkeeping = self.function is jobs.proceed
        known = [self.values[each] for each in operands if each >= SLOTS]
        self.slots = [each for each in operands if each < SLOTS]
        self.names: set[str] | None
        """Whom it concerns, beside those in the slots. None stands for everyone."""
        if self.function not in (jobs.proceed, jobs.keep_fields):
            searches = self.function is not jobs.after_change and _searches(world, whole)
            self.names = None if searches else set(roster.named_in(tuple(known)))
        elif not self.slots:
            self.names = _names_in(known[0]) if self.is_bookkeeping else {known[0]["self"].name}
        else:
            raise Unsupported
        self._memo: dict[Any, tuple[Sequence[State], Value]] = {}

    def perform(self) -> int:
        world, names = self.world, self.names
        if names is not None and self.slots:
            names = names.union(roster.named_in(tuple([self.values[each] for each in self.slots])))
        try:
            changed, code = self._among(world.group(None if names is None else world.linked(names)))
        except Fault:
            changed, code = self._among(world.group(None))
        for state in changed:
            world.put(state)
        return code

    def _among(self, group: tuple[State, ...]) -> tuple[Sequence[State], int]:
        if self.is_bookkeeping:
            return self.world.proceeded(group, self.operands[0])
        key = group, *[exact_key(self.values[each]) for each in self.slots]
        if (found := self._memo.get(key)) is None:
            found = self._memo[key] = self.called(self.world.cast(group), self.given())
            self.world.size += 1 + len(group) // 20
        codes, (changed, value) = self.world.codes, found
        return changed, codes.of(value) if self.function is jobs.after_change else codes.put(value, self.slot)

    def called(self, cast: Cast, given: Sequence[Value]) -> tuple[Sequence[State], Value]:
        """The new states of those whom it changes, and its value."""
        value = self.function(*given[: self.cast_at], cast, *given[self.cast_at :])
        if self.step.kind is not Kind.CHANGE:
            return (), value
        before, after = cast.characters.entries, value.characters.entries
        return [self.world.known.of(name, each) for name, each in after.items() if each is not before[name]], None


class OfOne(OfSeveral):
    """The same, where it concerns one character, whose state then keeps the answer under `key`."""

    def about(self, subject: int, keys: dict[Any, int]) -> "OfOne":
        """`subject` is the code of that character. Calls that differ in nothing else share a key."""
        self.subject = subject
        others = (None if each < SLOTS else each for each in self.operands)
        self.key = keys.setdefault((self.function, *others), len(keys))
        self.is_of_sheet = self.function in SHEET_READS
        """The answer is the same for everyone of one likeness, which keeps it."""
        return self

    def answer_of(self, state: State) -> Any:
        """A code, or for a change the new state and a code. None if the character alone is not enough."""
        answers = state.likeness.answers if self.is_of_sheet else state.answers
        if self.key not in answers:
            if not state.likeness.is_whole:
                return None
            given = [self.world.who[state.name] if at < SLOTS else self.values[at] for at in self.operands]
            try:
                changed, value = self._among((state,)) if self.is_bookkeeping else self.called(state.alone, given)
            except Fault:
                return None
            code = value if self.is_bookkeeping else self.world.codes.of(value)
            answers[self.key] = (changed[0] if changed else state, code) if self.step.kind is Kind.CHANGE else code
            self.world.size += 1
        return answers[self.key]

    def perform(self) -> int:
        world, name = self.world, self.values[self.subject].name
        if (self.is_bookkeeping and name in world.links) or (found := self.answer_of(world.states[name])) is None:
            return super().perform()
        if self.step.kind is not Kind.CHANGE:
            return int(found)
        world.touched.add(name)
        world.put(found[0])
        return int(found[1])


class Comprehension(OfSeveral):
    """Where each item is a character, and only that one is read, each state remembers what it gives."""

    def __init__(self, world: World, step: Step, operands: Sequence[int], slot: int) -> None:
        super().__init__(world, step, operands, slot)
        tree = step.detail[2].tree
        loop = tree.generators[0]
        self.item, self.source = loop.target.id, operands[step.names.index(loop.iter.id)]
        self.one = Expression(ast.IfExp(loop.ifs[0], tree.elt, constant(_PASSED_OVER)) if loop.ifs else tree.elt)
        self.others = [code for name, code in zip(step.names, operands, strict=True) if name in self.one.reads]
        self.varies = any(each < SLOTS for each in self.others)
        self.filters = bool(loop.ifs)
        self._keys: dict[Any, object] = step.memo
        self._key = None if self.varies else self._key_now()

    def perform(self) -> int:
        world, key, states = self.world, self._key or self._key_now(), self.world.states
        if world.solving:
            world.touched.update(each.name for each in self.values[self.source] if type(each) is Who)
        try:
            found = [states[each.name].answers[key] for each in self.values[self.source]]
        except (KeyError, AttributeError, TypeError):
            return world.codes.put(self._kept(found), self.slot) if (found := self._learnt(key)) else super().perform()
        return world.codes.put(self._kept(found), self.slot)

    def _key_now(self) -> object:
        """One for each set of values of the other variables that it reads."""
        return self._keys.setdefault(tuple([exact_key(self.values[each]) for each in self.others]), object())

    def _kept(self, found: list[Value]) -> tuple[Value, ...]:
        return tuple([each for each in found if each is not _PASSED_OVER] if self.filters else found)

    def _learnt(self, key: object) -> list[Value]:
        world, variables = self.world, dict(zip(self.step.names, self.given(), strict=True))
        items = sequence(self.values[self.source], "for")
        if self.names is not None and all(
            type(each) is Who and world.states[each.name].likeness.is_whole for each in items
        ):
            with suppress(Fault):
                for each in items:
                    if key not in (state := world.states[each.name]).answers:
                        state.answers[key] = self.one.evaluate({**variables, self.item: each, CAST: state.alone})
                        world.size += 1
                return [world.states[each.name].answers[key] for each in items]
        return []


def operation_for(world: World, step: Step, operands: Sequence[int], slot: int, keys: dict[Any, int]) -> Operation:
    """`slot` is free to take the answer, if that is a character or a list."""
    made = world, step, operands, slot
    if step.kind is Kind.COMPUTE:
        tree = step.detail.tree
        simple = isinstance(tree, ast.Call | ast.BinOp | ast.Compare) and len(getattr(tree, "ops", ())) < 2
        simple = simple and all(isinstance(each, ast.Name | ast.Constant) for each in children(tree))
        return _application(*made) if simple else Evaluation(*made)
    in_slots = {each for each in operands if each < SLOTS}
    known = [world.codes.values[each] for each in operands if each >= SLOTS]
    rosters = {roster.foes: world.foes, roster.allies: world.allies, roster.everyone: world.everyone}
    if step.detail[0] in rosters and all(type(each) is Who for each in known):
        return Direct(*made, rosters[step.detail[0]])
    if step.detail[0] in _LISTINGS:
        return Listing(*made)
    operation = OfOne(*made)
    if operation.names is None or len(operation.names) + len(in_slots) != 1 or any(each % 2 for each in in_slots):
        return (Comprehension if step.kind is Kind.EACH else OfSeveral)(*made)
    return operation.about(in_slots.pop() if in_slots else world.codes.of(Who(*operation.names)), keys)


def _application(world: World, step: Step, operands: Sequence[int], slot: int) -> Operation:
    held, tree = dict(zip(step.names, operands, strict=True)), step.detail.tree
    parts: list[Any] = children(tree)
    operands = [held[each.id] if isinstance(each, ast.Name) else world.codes.of(each.value) for each in parts]
    if isinstance(tree, ast.Call):
        function, on_a_list = function_of(tree), operands[0] < SLOTS and operands[0] % 2
        return Direct(world, step, operands, slot, _ON_A_LIST.get(function, function) if on_a_list else function)
    sign = type(tree.op if isinstance(tree, ast.BinOp) else tree.ops[0])
    if sign in (ast.Eq, ast.NotEq) and all(each < SLOTS and each % 2 == 0 for each in operands):
        return Sameness(world, step, operands, sign is ast.Eq)
    return Direct(world, step, operands, slot, OPERATORS[sign])


def _names_in(to_do: jobs.Jobs) -> set[str] | None:
    """Whom the jobs are about, and the sources of the conditions that they handle."""
    sources = {getattr(detail, "source", None) for each in to_do for detail in each.details}
    names = jobs.names_in(to_do)
    return None if names is None else names.union(filter(None, sources))


def _searches(world: World, expression: Expression) -> bool:
    """Whether it finds characters for itself, so that no smaller cast will do."""
    return access_of(world.fight.cast.rules, expression).reads.roster
