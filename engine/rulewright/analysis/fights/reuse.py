"""The general solver, with each call remembered by what it read of the characters, and not by all that they are.

So a blow is worked out once for each state of its target, however hurt the attacker is. The rules are rewritten so that
every read of a sheet goes through a `View`, and every store says so. Conditions always count whole.
"""

import ast
from collections import defaultdict
from copy import copy
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from rulewright.analysis.odds.calls import Call, CallPlanner, pruned
from rulewright.analysis.odds.distributions import Distribution
from rulewright.analysis.odds.evaluation import Stepper
from rulewright.analysis.odds.liveness import Rewrite, Slice, Slicer
from rulewright.analysis.odds.solver import Solver
from rulewright.analysis.odds.states import Outcome
from rulewright.characters import features, sheets
from rulewright.characters.access import access_of, function_of, reads_roster
from rulewright.characters.state import Cast
from rulewright.language.budget import budget
from rulewright.language.expressions.evaluation import Expression, Tree, call, children, constant, variable
from rulewright.language.primitives import CAST, Branch, Invoke, Primitive, Routine
from rulewright.language.problems import Fault
from rulewright.language.values import Value, Who, exact_key

from .fight import Fight
from .standing import reads_others
from .states import Changes, Member, Reads, State, States, View

_READERS = (sheets.base_value, sheets.current_value, sheets.has, sheets.stacks)
_SELF = variable("self")


class Remembered(NamedTuple):
    reads: tuple[Reads, ...]
    rows: dict[tuple[tuple[Value, ...], Changes], int]
    """The weight of each set of other results and of changes."""
    total: int
    refused: Fraction


def as_it_goes(fight: Fight) -> Rewrite:
    """Writes in the fight's answers, and takes out the features that no one in it has."""
    held = {one.name for each in fight.cast.characters.values() for one in each.conditions}

    def rewritten(primitive: Primitive, routine: Routine) -> Primitive:
        if type(primitive) is Branch and primitive.keys and function_of(primitive.test.tree) is features.kind_at:
            arms = [primitive.arms[at] if kind in held else () for at, kind in enumerate(primitive.keys.keys)]
            return primitive._replace(arms=(*arms, ()))
        return fight.answers.written_in(primitive, routine)

    return rewritten


class _JoiningPlanner(CallPlanner):
    def plan(self, call: Call, body: Slice, *rest: Any) -> tuple[list[Any], dict[Any, Call]]:
        """Changing a sheet is dear, so many sets of arguments are joined whatever else the body does."""
        return super().plan(call, body._replace(steps=()) if CAST in body.needs else body, *rest)


class ReusingSolver(Solver):
    def __init__(self, fight: Fight, tail: Fraction, unread: frozenset[str]) -> None:
        program, rules, slicer = fight.program, copy(fight.cast.rules), Slicer(unread, self._rewritten)
        super().__init__(fight.cast.options, fight.answers, tail, program.limits.call_depth, program.cache, slicer)
        self._fight, self._written = fight, frozenset(rules.stored) - unread
        self._as_it_goes = as_it_goes(fight)
        tests = rules.out_when, rules.defeated_when
        self._is_entangled = reads_others(rules, tests, rules.conditions.values(), rules.sheet)
        rules.out_when, rules.defeated_when = (each and Expression(self._viewed(_SELF, each.tree)) for each in tests)
        self.states = States(replace(fight.cast, rules=rules), self._is_entangled)
        self._seen: set[tuple[Member, View | str]] = set()
        self._primitives: dict[int, tuple[Primitive, Primitive]] = {}
        self._known: dict[object, dict[tuple[Reads, ...], dict[object, Remembered]]] = defaultdict(dict)
        has_answers = fight.answers.key[0] != repr(None)  # which may be tests
        self._may_all_look = bool(rules.sustained) or self._is_entangled or has_answers
        self._goes_by_order: dict[Routine, bool] = {}
        self._planner = _JoiningPlanner()
        self._outcomes: dict[tuple[int, State], Outcome] = {}

    def remembered(self, call: Call, state: State) -> Remembered:
        """For a call that lacks its cast."""
        if not (found := self._recalled(call, state)):
            self.solve(call._replace(arguments=(*call.arguments, (CAST, state.cast))))
        return found or self.remembered(call, state)

    def _known_for(self, call: Call, state: State) -> dict[tuple[Reads, ...], dict[object, Remembered]]:
        """The order counts only for what can look through the characters."""
        if (by_order := self._goes_by_order.get(call.routine)) is None:
            by_order = self._may_all_look or reads_roster(self._fight.cast.rules, call.routine)
            self._goes_by_order[call.routine] = by_order
        return self._known[call, by_order and state.order]

    def _recalled(self, call: Call, state: State) -> Remembered | None:
        for reads, known in self._known_for(call, state).items():
            budget().spend(2 + len(reads))
            if found := known.get(self.states.signature(state, reads)):
                return found
        return None

    def _call(self, call: Call, depth: int) -> Outcome:
        given = {**dict(call.arguments), **{name: column[0] for name, column in call.uncertain if name == CAST}}
        if CAST not in given:
            known = len(self._calls)
            outcome = super()._call(call, depth)
            if len(self._calls) > known and (entry := self._calls.get((call, None))):
                outcome = outcome._replace(distribution=pruned(outcome.distribution, self.tail))
                self._calls[call, None] = outcome, entry[1]
            return outcome
        state = self.states.of(given.pop(CAST))
        call = call._replace(arguments=tuple(given.items()), uncertain=tuple(e for e in call.uncertain if e[0] != CAST))
        found = self._recalled(call, state) or self._worked_out(call, state, depth)
        if not depth:
            return Outcome(Distribution({}, 1))
        self._seen.update(
            [(member, each) for member, own in zip(state.members, found.reads, strict=True) for each in own]
        )
        if (key := (id(found), state)) not in self._outcomes:
            budget().spend(20 + 5 * len(found.rows))
            weights, at = defaultdict[Value, int](int), call.wanted.index(CAST) if CAST in call.wanted else None
            for (others, changes), weight in found.rows.items():
                cast = self.states.changed(state, changes).cast
                weights[others if at is None else (*others[:at], cast, *others[at:])] += weight
            self._outcomes[key] = Outcome(Distribution(weights, found.total), found.refused)
        return self._outcomes[key]

    def _worked_out(self, call: Call, state: State, depth: int) -> Remembered:
        # A stepper of its own remembers nothing, so nothing is read without being seen.
        outer, cuts = (self._seen, self._stepper), self.depth_cuts
        self._seen, self._stepper = (seen := set[tuple[Member, View | str]]()), Stepper(self._fight.program.cache)
        try:
            outcome = super()._call(call._replace(arguments=(*call.arguments, (CAST, state.cast))), depth)
        finally:
            self._seen, self._stepper = outer
        if self.depth_cuts > cuts:
            raise RecursionError
        start = {each.name: each for each in state.members}
        found = {name: set[View | str](self._written if self._is_entangled else ()) for name in start}
        for member, each in seen:
            if isinstance(each, View) and not member.looks_like(start[member.name], each):
                found[member.name].update(each.fields)
            else:
                found[member.name].add(each)
        reads = tuple(frozenset(e for e in own if isinstance(e, str) or not e.fields <= own) for own in found.values())
        (weights, total), rows = pruned(outcome.distribution, self.tail), defaultdict[Any, int](int)
        at = call.wanted.index(CAST) if CAST in call.wanted else len(call.wanted)
        for row, weight in weights.items():
            changes = self.states.changes(state, self.states.of(row[at]), reads) if at < len(row) else ()
            rows[row[:at] + row[at + 1 :], changes] += weight
        budget().spend(8 * len(rows) + len(seen))
        known = self._known_for(call, state).setdefault(reads, {})
        return known.setdefault(self.states.signature(state, reads), Remembered(reads, rows, total, outcome.refused))

    def _read(self, cast: Cast, who: Who, view: View) -> Value:
        member = self.states.member(cast, who)
        if view.fields:
            self._seen.add((member, view))
        if isinstance(value := member.seen_through(view, cast), Fault):
            raise value
        return value

    def _store(self, cast: Cast, who: Who, name: str, value: Value) -> Cast:
        old, state = self.states.member(cast, who), self.states.of(cast)
        self._seen.add((old, name))
        if (new := old.changed.get(key := (name, exact_key(value)))) is None:
            new = old.changed[key] = self.states.member(sheets.store(cast, who, name, value), who)
        return self.states.having([new if each is old else each for each in state.members], state.order).cast

    def _rewritten(self, primitive: Primitive, routine: Routine) -> Primitive:
        if id(primitive) not in self._primitives:
            made: Any = self._as_it_goes(primitive, routine)
            parts = made.arguments if type(made) is Invoke else made._asdict()
            parts = {name: self._expression(each) for name, each in parts.items() if isinstance(each, Expression)}
            made = made._replace(**{"arguments": parts} if type(made) is Invoke else parts)
            self._primitives[id(primitive)] = primitive, made
        return self._primitives[id(primitive)][1]

    def _expression(self, expression: Expression) -> Expression:
        if CAST not in expression.reads or self._is_entangled:
            return expression
        return Expression(self._viewed(*self._about_one(expression.tree)), expression.origin)

    def _viewed(self, who: Tree | None, tree: Tree) -> Tree:
        if who is None or self._is_entangled:
            return tree
        formula = Expression(tree)
        view = View(formula, access_of(self._fight.cast.rules, formula).reads.fields & self._written)
        return call(self._read, variable(CAST), who, constant(view))

    def _about_one(self, tree: Any) -> tuple[Tree | None, Tree]:
        """If it reads one character and nothing else: who, and the tree about `self`. Or None, and it with views."""
        function, parts = function_of(tree), children(tree)
        if function in _READERS and isinstance(parts[2], ast.Constant):
            return self._viewed(*self._about_one(parts[1])), call(function, parts[0], _SELF, parts[2])
        inner = [(None, each) if isinstance(each, ast.Constant) else self._about_one(each) for each in parts]
        about = [who for who, each in inner if not isinstance(each, ast.Constant)]
        names = {who.id if isinstance(who, ast.Name) else None for who in about}
        if about and (None not in names and len(names) == 1) and not isinstance(tree, ast.ListComp):
            return about[0], _with_children(tree, [each for _, each in inner])
        parts = [self._viewed(*each) for each in inner]
        if function is sheets.store and parts[2].value in self._written:  # type: ignore[attr-defined]
            return None, call(self._store, *parts)
        return None, _with_children(tree, parts)


def _with_children(tree: Any, parts: list[Tree]) -> Tree:
    """The counterpart of `children`."""
    match tree:
        case ast.BinOp():
            return ast.BinOp(parts[0], tree.op, parts[1])
        case ast.Call():
            return ast.Call(tree.func, parts, [])
        case ast.Compare():
            return ast.Compare(parts[0], tree.ops, parts[1:])
        case ast.BoolOp():
            return ast.BoolOp(tree.op, parts)
        case ast.IfExp():
            return ast.IfExp(*parts)
        case ast.UnaryOp():
            return ast.UnaryOp(tree.op, parts[0])
        case ast.Attribute():
            return ast.Attribute(parts[0], tree.attr, tree.ctx)
        case ast.ListComp():
            return ast.ListComp(parts[-1], [ast.comprehension(tree.generators[0].target, parts[0], parts[1:-1], 0)])
    same: Tree = tree
    return same
