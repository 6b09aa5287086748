"""What the solver passes to a routine, and what it gets back."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from rulewright.language.budget import budget
from rulewright.language.primitives import CAST, Loop, Roll, Routine
from rulewright.language.problems import Fault
from rulewright.language.values import Record, Value, exact_key, from_key
from rulewright.play.errors import run_error

from .distributions import Distribution, mapped, reduced
from .factors import Factor, Row, from_rows, summed
from .liveness import Slice, every_step
from .states import Outcome, States

_WORTH_JOINING = 6
_TOO_MANY_CALLS = 200
_LONGEST_WEIGHT = 1000


class Call(NamedTuple):
    """The values are exact keys."""

    routine: Routine
    wanted: tuple[str, ...]
    arguments: tuple[tuple[str, Value], ...]
    uncertain: tuple[tuple[str, Sequence[Value]], ...] = ()
    """More arguments, each a column of values, whose rows have the `weights`."""
    weights: Sequence[int] = ()


class CallPlanner:
    """Usually each set of arguments gets a call, which is then remembered.

    Where many sets are forgotten straight afterwards, one call takes them all, and merges them as it goes: a hundred
    faces of a die are soon only the few rows of a table.
    """

    def __init__(self) -> None:
        self._company: dict[Hashable, int] = {}
        """For arguments that were joined with others, a hash of them all."""

    def plan(
        self, call: Call, body: Slice, columns: Mapping[str, Sequence[Value]], whole: Factor, staying: Sequence[str]
    ) -> tuple[list[Row], dict[Row, Call]]:
        """A key for each row of `whole`, and the call for each key. `columns` are the arguments that `call` lacks."""
        keys, stays = list(zip(*columns.values(), strict=True)), list(whole.rows(staying))
        if CAST in columns:  # characters come back out of the call, so their states would never merge in it
            stays = list(zip(stays, columns[CAST], strict=True))
        distinct = dict.fromkeys(keys)
        is_many = len(distinct) >= _WORTH_JOINING and len(distinct) >= _WORTH_JOINING * len(set(stays))
        if is_many and (len(distinct) >= _TOO_MANY_CALLS or _is_straight(body)):
            groups: dict[Row, dict[Row, int]] = {}
            for (stay, key), weight in summed(zip(stays, keys, strict=True), whole.weights).items():
                groups.setdefault(stay, {})[key] = weight
            joined = {}
            for stay, rows in groups.items():
                factor = from_rows(list(columns), rows)
                joined[stay] = call._replace(uncertain=tuple(factor.columns.items()), weights=factor.weights)
            company, start = hash(tuple(joined.values())), hash(call)
            # Arguments that keep coming back in other company are better remembered one by one.
            if 2 * sum(self._company.setdefault((start, key), company) != company for key in distinct) <= len(distinct):
                return stays, joined
        routine, wanted, known, *_ = call
        return keys, {key: Call(routine, wanted, (*known, *zip(columns, key, strict=True))) for key in distinct}


def _is_straight(body: Slice) -> bool:
    """It has no loop, and at most one roll whose dice vary, so uncertain inputs cannot tie two rolls together."""
    primitives = [step.primitive for step in every_step(body)]
    varying = sum(type(each) is Roll and bool(each.dice.reads) for each in primitives)
    return varying < 2 and Loop not in map(type, primitives)


class CallResults:
    def __init__(self) -> None:
        self._casts: dict[Value, Value] = {}
        """One object for each state of the characters, since telling that two are equal is slow."""
        self._records: dict[int, tuple[Outcome, Outcome]] = {}
        """By an outcome's identity. It holds on to the outcome, so that the identity is not used again."""

    def of(self, routine: Routine, wanted: tuple[str, ...], states: States) -> Distribution:
        def fitted(name: str, value: Value) -> Value:
            try:
                return self._casts.setdefault(value, value) if name == CAST else exact_key(routine.result(name, value))
            except Fault as fault:
                origin = routine.origin_of(name)
                raise fault if origin is None or fault.code == "limit" else run_error(fault, origin.place, {}) from None

        numerator, denominator = states.mass.as_integer_ratio()
        if not states.factors:
            return Distribution(
                {tuple([fitted(name, states.known.get(name)) for name in wanted]): numerator}, denominator
            )
        whole = states.joint(wanted)
        budget().spend(4 * len(wanted) * len(whole))
        columns: dict[str, Sequence[Value]] = {
            name: column if _fits(column, routine, name) else [fitted(name, from_key(key)) for key in column]
            for name, column in whole.columns.items()
        }
        weights = whole.weights if numerator == 1 else [weight * numerator for weight in whole.weights]
        return reduced(summed(Factor(columns, weights).rows(wanted), weights), whole.total * denominator)

    def as_records(self, outcome: Outcome, wanted: tuple[str, ...]) -> Outcome:
        """With the outputs as one record, for a call that has `as`."""
        fields = [name for name in wanted if name != CAST]

        def as_record(row: Row) -> Row:
            return Record(dict(zip(fields, map(from_key, row), strict=False))), *row[len(fields) :]

        if id(outcome) not in self._records:
            self._records[id(outcome)] = outcome, Outcome(mapped(outcome.distribution, as_record), outcome.refused)
        return self._records[id(outcome)][1]


def _fits(column: Sequence[Value], routine: Routine, name: str) -> bool:
    """A quick test of the usual case: whole numbers, within any bounds."""
    if name == CAST or (wanted := routine.outputs[name].type).kind != "integer" or set(map(type, column)) != {int}:
        return False
    too_low = wanted.low is not None and min(column) < wanted.low
    return not (wanted.choices or too_low or (wanted.high is not None and max(column) > wanted.high))


def pruned(distribution: Distribution, tail: Fraction) -> Distribution:
    """In recursion that branches, both the outcomes and the digits of their weights double at each level."""
    least = distribution.total * tail.numerator // (tail.denominator * 100)
    weights, total = reduced(
        {row: weight for row, weight in distribution.weights.items() if weight > least}, distribution.total
    )
    if (excess := total.bit_length() - _LONGEST_WEIGHT) > 0:
        weights, total = {row: weight >> excess for row, weight in weights.items()}, (total >> excess) + 1
    return Distribution(weights, total)
