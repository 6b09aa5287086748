"""Follows every outcome of a routine at once: the counterpart of the interpreter."""

import ast
from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import Any

from rulewright.language.budget import budget
from rulewright.language.cache import ExpressionCache
from rulewright.language.expressions.evaluation import Expression, call, constant
from rulewright.language.fields import NO_DEFAULT, Type, conform
from rulewright.language.nodes import Place
from rulewright.language.primitives import CAST, Ask, Assign, Branch, Invoke, Loop, Refuse, Roll, Stop
from rulewright.language.problems import Fault
from rulewright.language.values import Value, exact_key, from_key
from rulewright.play.answers import Answers, needed_for_odds
from rulewright.play.errors import origin_of, run_error

from .calls import Call, CallPlanner, CallResults, pruned
from .distributions import Distribution, mapped
from .errors import never_ends, too_large
from .evaluation import Stepper
from .factors import Factor, product
from .liveness import IN_HAND, TURN, Live, Slice, Slicer, Step, every_step, may_explode, names_read, reads_of, writes_of
from .loops import LoopChain, TooWide
from .markov import NeverEnds
from .passes import Ends, Passes
from .pools import dice_distribution
from .states import ALWAYS, NEVER, Outcome, States, better_apart, extended, merged, of_outcome, settled

_STEP_COST = 10
_CALL_COST = 60
_CALLS_A_STACK = 12
_NO_OUTCOME = Outcome(Distribution({}, 1))

Cases = list[States]
"""Sets of states that do not overlap. There is more than one only where merging them would cost more later."""


class _TooDeepForPython(Exception):
    """The call is worked out first, on an empty stack, and is then found among those remembered."""

    def __init__(self, call: Call, depth: int) -> None:
        self.call = call
        self.depth = depth


class _Frame:
    """One call: how deep it is, and where its runs have got to, apart from the end of its steps."""

    __slots__ = ("depth", "looping", "refused", "stopped")

    def __init__(self, depth: int, looping: bool = False) -> None:
        self.depth = depth
        self.looping = looping
        self.stopped: Cases = []
        self.refused = NEVER


class Solver:
    def __init__(
        self,
        options: Mapping[str, Value],
        answers: Answers,
        tail: Fraction,
        deepest: int,
        cache: ExpressionCache | None = None,
        slicer: Slicer | None = None,
    ) -> None:
        """About `tail` of each endless explosion or loop is cut off, and so is any call more than `deepest` deep."""
        self.options = options
        self.answers = answers
        self.tail = tail
        self.deepest = deepest
        self.depth_cuts = 0
        self.cut_at: Place | None = None
        self.questions: dict[str, dict[str, Any]] = {}
        self._slicer = slicer or Slicer(rewrite=answers.written_in)
        self._stepper = Stepper(cache or ExpressionCache())
        self._calls: dict[tuple[Call, int | None], tuple[Outcome, bool]] = {}
        """Each outcome, and whether any dice were rolled for it."""
        self._dice: dict[tuple[Value, bool, bool], Outcome] = {}
        self._recurring: dict[Hashable, tuple[Outcome, States | None]] = {}
        """By an outcome's identity. It holds on to the outcome, so that the identity is not used again."""
        self._planner = CallPlanner()
        self._results = CallResults()
        self._endless_loops: set[str | None] = set()
        self._stack_base = 0
        self._rolls = 0

    def solve(self, call: Call) -> Outcome:
        """The arguments, and the rows of the outcome, are exact keys."""
        pending = [(call, 0)]
        while True:
            try:
                self._stack_base = pending[-1][1]
                outcome = self._call(*pending[-1])
            except _TooDeepForPython as deeper:
                pending.append((deeper.call, deeper.depth))
                continue
            pending.pop()
            if not pending:
                return outcome

    def _call(self, call: Call, depth: int) -> Outcome:
        """A result that no depth limit touched holds at any depth."""
        found = self._calls.get((call, None))
        if not found and self.depth_cuts and (found := self._calls.get((call, depth))):
            self.depth_cuts += 1
        if found:
            self._rolls += found[1]
            return found[0]
        if depth > self.deepest:
            self.depth_cuts += 1
            return _NO_OUTCOME
        if depth - self._stack_base > _CALLS_A_STACK:
            raise _TooDeepForPython(call, depth)
        routine, wanted, arguments, uncertain, weights = call
        frame, cuts, rolls = _Frame(depth), self.depth_cuts, self._rolls
        known = {**routine.presets, **self.options, **{name: from_key(key) for name, key in arguments}}
        budget().spend(_CALL_COST + len(known) // 2)
        body = self._slicer.routine(routine, wanted)
        if IN_HAND in body.needs:  # a variable that may hold the character in hand need not have been set
            known = {name: None for name in body.needs - dict(uncertain).keys() if isinstance(name, str)} | known
        start = States(ALWAYS, known)
        start = start.replacing((), settled(Factor(dict(uncertain), weights))) if uncertain else start
        cases = self._block(body, [start], frame) + frame.stopped
        distribution = self._results.of(routine, wanted, merged(cases, wanted)) if cases else _NO_OUTCOME.distribution
        was_cut = self.depth_cuts > cuts
        outcome = Outcome(pruned(distribution, self.tail) if was_cut else distribution, frame.refused)
        self._calls[call, depth if was_cut else None] = outcome, self._rolls > rolls
        return outcome

    def _block(self, block: Slice, cases: Cases, frame: _Frame) -> Cases:
        spend, stepper = budget().spend, self._stepper
        if len(cases) != 1 or cases[0].factors:
            cases = [stepper.only(each, block.needs) for each in cases]
        for step in block.steps:
            if not cases:
                break
            try:
                mass = cases[0].mass
                spend(len(cases) * (_STEP_COST if mass is ALWAYS else _STEP_COST + mass.denominator.bit_length() // 40))
                cases = _HANDLERS[type(step.primitive)](self, step, step.primitive, cases, frame)
                if len(cases) > 1 and not (frame.looping and better_apart(cases)):
                    cases = [merged(cases, step.keep)]
            except Fault as fault:
                origin = origin_of(step.primitive)
                place = step.place if origin is None else origin.place
                if place is None:
                    raise
                raise (
                    too_large(fault, place) if fault.code == "limit" else run_error(fault, place, stepper.variables)
                ) from None
        return cases

    def _assign(self, step: Step, assign: Assign, cases: Cases, frame: _Frame) -> Cases:
        if len(cases) == 1:
            return self._stepper.assign(cases[0], assign.target, assign.value, step.keep)
        return [after for each in cases for after in self._stepper.assign(each, assign.target, assign.value, step.keep)]

    def _roll(self, step: Step, roll: Roll, cases: Cases, frame: _Frame) -> Cases:
        self._rolls += 1
        targets, after = (roll.target,) if roll.target in step.keep else (), []
        for states in cases:
            touched = states.touching(roll.dice.reads)
            if not touched or (roll.faces and frame.looping):  # so that the faces have a factor of their own
                for dice, part in self._stepper.split(states, roll.dice, None, step.keep):
                    after += self._having(part, targets, self._rolled(dice, roll.faces, bool(targets)), frame)
                continue
            keys = self._stepper.column(roll.dice, states.known, whole := product(touched))
            outcomes = {dice: self._rolled(dice, roll.faces, bool(targets)) for dice in dict.fromkeys(keys)}
            if found := extended(whole, keys, outcomes, targets, step.keep)[0]:
                after.append(states.replacing(touched, found))
        return after

    def _rolled(self, dice: Value, faces: bool, wanted: bool) -> Outcome:
        if not (found := self._dice.get((dice, faces, wanted))):
            if wanted or may_explode(dice):
                rows = mapped(dice_distribution(dice, faces, self.tail), lambda value: (value,) if wanted else ())
            else:
                rows = Distribution({(): 1}, 1)
            found = self._dice[dice, faces, wanted] = Outcome(rows)
        return found

    def _having(self, states: States, names: tuple[str, ...], outcome: Outcome, frame: _Frame) -> Cases:
        """With variables that are independent of all the others."""
        budget().spend(_CALL_COST)
        if not frame.looping:
            found = of_outcome(names, outcome.distribution)
        elif (key := (names, id(outcome))) in self._recurring:
            found = self._recurring[key][1]
        else:
            self._recurring[key] = outcome, (found := of_outcome(names, outcome.distribution))
            for factor in found.factors if found else ():
                factor.recurs = True
        return [states.replacing((), found)] if found else []

    def _arms(self, cases: Cases, branch: Branch, keep: Live) -> dict[int, Cases]:
        arms: dict[int, Cases] = {}
        for states in cases:
            for arm, part in self._stepper.split(states, branch.test, branch.arm_for, keep):
                arms.setdefault(arm, []).append(part)
        return arms

    def _branch(self, step: Step, branch: Branch, cases: Cases, frame: _Frame) -> Cases:
        if len(cases) == 1 and not (states := cases[0]).touching(names_read(branch.test)):
            taken = step.blocks[branch.arm_for(self._stepper.value(branch.test, states.known))]
            return self._block(taken, cases, frame) if taken.steps or states.factors else cases
        arms = self._arms(cases, branch, step.needs)
        return [each for arm, taking in arms.items() for each in self._block(step.blocks[arm], taking, frame)]

    def _loop(self, step: Step, loop: Loop, cases: Cases, frame: _Frame) -> Cases:
        (body, shortcut), test, left = step.blocks, Branch(loop.test, ()), list[States]()
        least = NEVER if loop.counted else self.tail * sum(each.mass for each in cases)
        is_chain, was_looping, frame.looping = bool(step.origin), frame.looping, True
        while cases:
            arms = self._arms(cases, test, step.needs)
            left += arms.get(1, ())
            cases = arms.get(0, [])
            if cases and is_chain:
                cases = [merged([self._stepper.only(each, body.needs) for each in cases], body.needs)]
                if ends := self._chain(step, test, cases[0], least, frame.depth):
                    left += ends.left
                    frame.stopped += ends.stopped
                    frame.refused += ends.refused
                    break
                is_chain = False
            if least and sum(each.mass for each in cases) < least:
                break
            budget().spend(_STEP_COST)
            rolls = self._rolls
            cases = self._block(body, cases, frame)
            if shortcut.steps and rolls == self._rolls:
                cases = self._block(shortcut, cases, frame)
            if any(factor.recurs for each in cases for factor in each.factors):
                _stop_recurring(cases, body)
        frame.looping = was_looping
        return [self._stepper.only(each, step.keep) for each in left]

    def _chain(self, step: Step, test: Branch, start: States, least: Fraction, depth: int) -> Ends | None:
        """None if the loop is better followed pass by pass."""

        def one_pass(states: States) -> Ends:
            frame = _Frame(depth, looping=True)
            arms = self._arms(self._block(step.blocks[0], [states], frame), test, step.needs)
            return Ends(arms.get(0, []), arms.get(1, []), frame.stopped, frame.refused)

        chain = LoopChain(Passes(step, start, one_pass), step.origin in self._endless_loops)
        try:
            ends = chain.solve(least / start.mass)
        except TooWide:
            return None
        except NeverEnds:
            raise never_ends(test.test.origin.place if test.test.origin else step.place) from None
        self._endless_loops |= {step.origin} if chain.is_endless else set()
        return ends

    def _invoke(self, step: Step, invoke: Invoke, cases: Cases, frame: _Frame) -> Cases:
        routine, stepper, targets, after = invoke.routine, self._stepper, writes_of(step), []
        body = self._slicer.routine(routine, step.wanted)
        arguments = {**invoke.arguments, CAST: _CAST} if routine.uses_cast and CAST in body.needs else invoke.arguments
        if frame.depth == self.deepest:
            self.cut_at = step.place or self.cut_at

        def fitted(name: str, value: Value) -> Value:
            return value if name in (CAST, IN_HAND, TURN) else exact_key(routine.argument(name, value))

        def outcome_of(call: Call) -> Outcome:
            budget().spend(10 + 4 * len(arguments))
            outcome = self._call(call, frame.depth + 1)
            return self._results.as_records(outcome, step.wanted) if invoke.into else outcome

        for states in cases:
            touched = states.touching(reads_of(step)) if states.factors else []
            uncertain = {
                name: each for name, each in arguments.items() if touched and states.touching(names_read(each))
            }
            known = [
                (name, stepper.value(each, states.known)) for name, each in arguments.items() if name not in uncertain
            ]
            call = Call(routine, step.wanted, tuple([(name, fitted(name, value)) for name, value in known]))
            if uncertain:
                whole, columns = product(touched), {}
                for name, each in uncertain.items():
                    column = stepper.column(each, states.known, whole)
                    fits = {} if name == CAST else {key: fitted(name, from_key(key)) for key in dict.fromkeys(column)}
                    columns[name] = list(map(fits.__getitem__, column)) if fits else column
                staying = [name for name in whole.columns if name in step.keep and name not in targets]
                keys, calls = self._planner.plan(call, body, columns, whole, staying)
                outcomes = {key: outcome_of(each) for key, each in calls.items()}
                new, refused = extended(whole, keys, outcomes, targets, step.keep)
                found = [states.replacing(touched, new)] if new else []
            else:
                refused, found = (outcome := outcome_of(call)).refused, self._having(states, targets, outcome, frame)
            if refused:
                frame.refused += refused * states.mass
            after += [stepper.only(each, step.keep) for each in found]
        return after

    def _ask(self, step: Step, ask: Ask, cases: Cases, frame: _Frame) -> Cases:
        try:
            given = self.answers.next_for(ask.target, ask.type)
        except Fault as fault:
            raise fault.as_error() from None
        if given is not NO_DEFAULT:
            tree: ast.expr = constant(given)
            cases = [self._stepper.only(each, step.keep - {ask.target}) for each in cases]
        elif ask.default:
            tree = call(_fit_default, ask.default.tree, constant(ask.type))
        else:
            raise needed_for_odds(ask.target)
        cases = self._assign(step, Assign(ask.target, Expression(tree)), cases, frame)
        taken = self.questions.setdefault(
            ask.target, {"from": "default" if given is NO_DEFAULT else "given", "values": {}}
        )
        for states in cases:
            taken["values"] |= dict.fromkeys(states.joint([ask.target]).columns[ask.target])
        return cases

    def _refuse(self, step: Step, refuse: Refuse, cases: Cases, frame: _Frame) -> Cases:
        frame.refused += sum(each.mass for each in cases)
        return []

    def _stop(self, step: Step, stop: Stop, cases: Cases, frame: _Frame) -> Cases:
        frame.stopped += [self._stepper.only(each, step.keep) for each in cases]
        return []


def _stop_recurring(cases: Cases, body: Slice) -> None:
    """What a pass hands on to the next is the loop's state, and differs from pass to pass."""
    written = {name for step in every_step(body) for name in writes_of(step)}
    for states in cases:
        states.factors = tuple(
            each if written.isdisjoint(each.columns) else Factor(each.columns, each.weights) for each in states.factors
        )


def _fit_default(value: Value, wanted: Type) -> Value:
    try:
        return conform(value, wanted)
    except Fault as fault:
        raise fault.about("the default") from None


_CAST = Expression(ast.Name(CAST))
_HANDLERS: dict[type, Any] = {
    Assign: Solver._assign,
    Roll: Solver._roll,
    Branch: Solver._branch,
    Loop: Solver._loop,
    Invoke: Solver._invoke,
    Ask: Solver._ask,
    Refuse: Solver._refuse,
    Stop: Solver._stop,
}
