"""What one pass of a loop does from each state, worked out once for each."""

import ast
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from rulewright.language.expressions.evaluation import Expression, Tree
from rulewright.language.primitives import Assign, Stop

from .distributions import Distribution, charge
from .factors import Row, from_rows, summed
from .liveness import NOTHING, Step, every_step, reads_of, writes_of
from .states import ALWAYS, NEVER, States, of_outcome, settled

GOING, _LEFT, _STOPPED, _REFUSED = range(4)
_ROWS_A_BATCH = 20_000

State = tuple[int, Row]
"""The number of the values that steer the loop; then the tallies, and whatever only comes along with those values."""


class Ends(NamedTuple):
    """Where a pass, or a whole loop, gets to."""

    going: list[States]
    left: list[States]
    stopped: list[States]
    refused: Fraction


class Pass(NamedTuple):
    """For each set of amounts that it adds to the tallies, the weight of each number that follows."""

    weights: dict[Row, dict[int, int]]
    total: int


class Passes:
    """Each set of values that a pass starts from or ends in has a number, and a kind such as GOING."""

    def __init__(self, step: Step, start: States, one_pass: Callable[[States], Ends]) -> None:
        """`start` has passed the loop's test once."""
        body, steps = step.blocks[0], list(every_step(step.blocks[0]))
        written = dict.fromkeys(name for each in steps for name in writes_of(each))
        used = dict.fromkeys([*(name for each in steps for name in reads_of(each)), *written])
        self._origin = str(step.origin)
        self._one_pass = one_pass
        self._start = start
        self._touched = start.touching(used)
        uncertain = [name for factor in self._touched for name in factor.columns]
        self._tallies = [name for name in _tallies(steps) if name in body.needs and _is_whole(start, name)]
        self._beside = [name for name in uncertain if name not in used]
        changing = [name for name in used if (name in written or name in uncertain) and name not in self._tallies]
        at_stop = next((each.keep for each in steps if type(each.primitive) is Stop), NOTHING)
        self._live = body.needs, step.keep, at_stop
        self._names = [[name for name in changing if name in live] for live in self._live]
        self._numbers: dict[Row, int] = {}
        self._rows: list[Row] = []
        self._most_in_a_batch = 512
        self.batch = 1
        """How many states to run at once, so as to make a moderate number of rows."""
        self.kinds: list[int] = []
        self.found: dict[int, Pass] = {}
        self.unexplored: dict[int, None] = {}
        self.moves_found = 0

    def start(self) -> Distribution:
        size = len(self._names[GOING])
        whole = self._start.joint([*self._names[GOING], *self._tallies, *self._beside])
        states = [(self._number((GOING, *row[:size])), row[size:]) for row in whole.rows(whole.columns)]
        return Distribution(summed(states, whole.weights), whole.total)

    def _number(self, row: Row) -> int:
        if (number := self._numbers.setdefault(row, len(self._rows))) == len(self._rows):
            self._rows.append(row)
            self.kinds.append(row[0])
            if row[0] == GOING:
                self.unexplored[number] = None
        return number

    def explore(self, numbers: Sequence[int]) -> None:
        """Runs the body for all of these states at once, each with its number in a variable of its own."""
        rows = {(number, *self._rows[number][1:]): 1 for number in numbers}
        known = States(ALWAYS, {**self._start.known, **dict.fromkeys(self._tallies, 0)})
        ends = self._one_pass(known.replacing((), settled(from_rows([self._origin, *self._names[GOING]], rows))))
        if ends.refused and len(numbers) > 1:  # a refusal does not tell which state it came from
            self.batch = self._most_in_a_batch = 1
            return
        parts = []
        for kind, cases in ((GOING, ends.going), (_LEFT, ends.left), (_STOPPED, ends.stopped)):
            names = [self._origin, *self._names[kind], *(name for name in self._tallies if name in self._live[kind])]
            parts += [(kind, each.mass * len(numbers), each.joint(names)) for each in cases]
        common = math.lcm(ends.refused.denominator, *(mass.denominator * part.total for _, mass, part in parts))
        found: dict[int, dict[Row, dict[int, int]]] = {number: {} for number in numbers}
        for kind, mass, part in parts:
            charge(2 * len(part) + 10, common)
            scale, origins = mass.numerator * (common // (mass.denominator * part.total)), part.columns[self._origin]
            amounts = zip(*[part.columns.get(name, (0,) * len(part)) for name in self._tallies], strict=True)
            for origin, row, weight in zip(origins, part.rows(self._names[kind]), part.weights, strict=True):
                following, to = found[origin].setdefault(next(amounts, ()), {}), self._number((kind, *row))
                following[to] = following.get(to, 0) + weight * scale
        if ends.refused:
            following = found[numbers[0]].setdefault((0,) * len(self._tallies), {})
            following[self._number((_REFUSED,))] = int(ends.refused * common)
        for number, weights in found.items():
            self.found[number] = _lowest_terms(weights, common)
            del self.unexplored[number]
        self.moves_found += (made := sum(len(part) for *_, part in parts))
        self.batch = max(1, min(_ROWS_A_BATCH * len(numbers) // (1 + made), 8 * self.batch, self._most_in_a_batch))

    def ends(self, distribution: Distribution) -> Ends:
        """Puts the loop's variables back among those that it did not touch."""
        rows: dict[int, dict[Row, int]] = {_LEFT: {}, _STOPPED: {}, _REFUSED: {}}
        for (number, rest), weight in distribution.weights.items():
            kind, *values = self._rows[number]
            rows[kind][(*values, *rest)] = weight
        cases: list[list[States]] = []
        for kind in (_LEFT, _STOPPED):
            names = [*self._names[kind], *self._tallies, *self._beside]
            found = of_outcome(names, Distribution(rows[kind], distribution.total))
            cases.append([self._start.replacing(self._touched, found)] if found else [])
        refused = sum(rows[_REFUSED].values())
        return Ends(
            [], cases[0], cases[1], self._start.mass * Fraction(refused, distribution.total) if refused else NEVER
        )


def _lowest_terms(weights: dict[Row, dict[int, int]], total: int) -> Pass:
    divisor = math.gcd(total, *(weight for each in weights.values() for weight in each.values()))
    lowest = {amounts: {to: weight // divisor for to, weight in each.items()} for amounts, each in weights.items()}
    return Pass(lowest, total // divisor)


def _tallies(steps: Sequence[Step]) -> list[str]:
    """The variables that the body only adds to. A pass does the same whatever they stand at."""
    adding: dict[str, None] = {}
    otherwise_used: set[str] = set()
    for step in steps:
        names = {*reads_of(step), *writes_of(step)}
        if isinstance(assign := step.primitive, Assign) and _adds_to(assign.target, assign.value.tree):
            adding[assign.target] = None
            names.remove(assign.target)
        otherwise_used |= names
    return [name for name in adding if name not in otherwise_used]


def _adds_to(name: str, tree: Tree) -> bool:
    match tree:
        case ast.Name(found):
            return found == name
        case ast.BinOp(left, ast.Add() | ast.Sub(), right) if name not in Expression(right).reads:
            return _adds_to(name, left)
        case ast.BinOp(left, ast.Add(), right) if name not in Expression(left).reads:
            return _adds_to(name, right)
    return False


def _is_whole(states: States, name: str) -> bool:
    values = states.joint([name]).columns[name]
    return set(map(type, values)) == {int}
