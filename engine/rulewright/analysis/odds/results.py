"""The odds of each output, exact or estimated."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict

from rulewright.language.budget import budget
from rulewright.language.dice.terms import Dice
from rulewright.language.fields import ANY, Type
from rulewright.language.inputs import match_name
from rulewright.language.problems import Error, quoted, suggest
from rulewright.language.values import Record, TableRow, Value, Who, as_text, from_key, is_number, to_json

Chances = dict[Any, Fraction]
GIVEN = "$given"
"""The output that tells whether a run is one of those that are counted."""
Z95 = 1.959964


class ChanceJson(TypedDict):
    """One value of an output, and its chance."""

    value: Any
    chance: float
    exact: str | None
    """The chance as a fraction, such as "1/6". Null in an estimate."""
    at_least: NotRequired[float]
    interval: NotRequired[list[float]]


class OutputOddsJson(TypedDict):
    """The odds of one output."""

    mean: float | None
    median: float | str | None
    """Text only for a fraction too large for a JSON number."""
    chances: list[ChanceJson]
    mean_interval: NotRequired[list[float]]


AnswerTakenJson = TypedDict("AnswerTakenJson", {"from": Literal["given", "default"], "values": list[Any]})


class EstimateJson(TypedDict):
    """How estimated odds were made."""

    runs: int
    seed: int
    refused_interval: list[float]


class GivenJson(TypedDict):
    """The test that runs had to pass to be counted, and the chance that one does."""

    expression: str
    chance: float
    exact: str | None
    interval: NotRequired[list[float]]


class OddsJson(TypedDict):
    """The chance of each value of each output."""

    outputs: dict[str, OutputOddsJson]
    unresolved: float
    refused: float
    questions: dict[str, AnswerTakenJson]
    estimate: NotRequired[EstimateJson]
    given: NotRequired[GivenJson]
    warnings: NotRequired[list[str]]


class Given(NamedTuple):
    """The test that runs had to pass to be counted, and the chance that one does."""

    expression: str
    chance: Fraction


class Heading(NamedTuple):
    """What a report needs to know of an output, beside its chances."""

    label: str
    type: Type = ANY
    asked_for: bool = False
    advanced: bool = False
    is_labelled: bool = False
    """The label is the author's own, and not just the name with spaces."""


def wilson_interval(chance: float, runs: int) -> list[float]:
    """The 95% interval of a share of so many runs. Wilson's stays honest near 0 and 1."""
    margin = Z95 * math.sqrt(max(0.0, chance * (1 - chance)) / runs + Z95**2 / (4 * runs**2))
    low, high = ((chance + Z95**2 / (2 * runs) + side) / (1 + Z95**2 / runs) for side in (-margin, margin))
    return [low if chance > 0 else 0.0, high if chance < 1 else 1.0]


def tabulate(declared: Type, weights: Mapping[Value, int], total: int) -> Chances:
    """From exact keys, in the order in which people read them: numbers rising, and words as they were declared."""
    budget().spend(len(weights) * (5 + total.bit_length() // 40 + total.bit_length() ** 2 // 300_000))
    chances: Chances = {}
    if all(type(value) is int for value in weights):
        return {value: Fraction(weights[value], total) for value in sorted(weights)}
    shared = Counter(map(from_key, weights))
    for value in sorted(weights, key=lambda value: reading_order(from_key(value), declared.choices)):
        # A dict takes true for 1. A lone true does count as 1, but two lists that read differently must stay apart.
        key = _as_key(plain := from_key(value), (bool,) if type(plain) is tuple and shared[plain] > 1 else ())
        chances[key] = chances.get(key, 0) + Fraction(weights[value], total)
    return chances


def reading_order(value: Value, words: tuple[Value, ...] = ()) -> tuple[Any, ...]:
    if is_number(value):
        return 0, value
    if type(value) is tuple:
        return 1, tuple(map(reading_order, value))
    return (2, words.index(value)) if value in words else (3 + (value is None), as_text(value))


def _as_key(value: Value, spelt_out: tuple[type, ...]) -> Value:
    if type(value) is tuple:
        return tuple(_as_key(each, spelt_out) for each in value)
    if type(value) is TableRow:
        return Record({"key": value.key, **value.overrides}) if value.overrides else value.key
    return as_text(value) if type(value) in (Dice, Who, *spelt_out) else value


def exactly(chance: Fraction) -> str:
    """Python refuses to print an int of more than 4,300 digits, but not a Decimal."""
    parts = (chance.numerator,) if chance.denominator == 1 else (chance.numerator, chance.denominator)
    return "/".join(str(Decimal(part)) for part in parts)


class Odds(Mapping[str, Chances]):
    """For each output, the chance of each value. Those, `unresolved` and `refused` add up to exactly 1.

    A list is a tuple here, so that it can be a key. `runs` is None unless the figures are estimates. With `given`,
    the chances are among the runs in which it holds.
    """

    def __init__(
        self,
        chances: dict[str, Chances],
        unresolved: Fraction,
        refused: Fraction,
        questions: dict[str, AnswerTakenJson],
        runs: int | None = None,
        seed: int | None = None,
        given: Given | None = None,
    ) -> None:
        self._chances = chances
        self.unresolved = unresolved
        self.refused = refused
        self.questions = questions
        self.runs = runs
        self.seed = seed
        self.given = given
        self.warnings: list[str] = []
        """About what was typed, such as a d66 that is rolled as one die."""
        self.headings = {name: Heading(name.replace("_", " ")) for name in chances}

    def __getitem__(self, output: str) -> Chances:
        if (name := match_name(output, self._chances)) is None:
            raise _NoSuchOutput(f"there are no odds for {quoted(output)}; {suggest(str(output), self._chances)}")
        return self._chances[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._chances)

    def __len__(self) -> int:
        return len(self._chances)

    def __repr__(self) -> str:
        return f"<Odds of {', '.join(self)}>"

    def _numbers(self, output: str) -> Chances:
        chances = {value: chance for value, chance in self[output].items() if value is not None}
        return chances if all(map(is_number, chances)) else {}

    def mean(self, output: str) -> Fraction | None:
        """Over the runs that finished with a number. None if it is not a number."""
        if not (chances := self._numbers(output)):
            return None
        common = math.lcm(*{chance.denominator for chance in chances.values()})
        weights = {value: chance.numerator * (common // chance.denominator) for value, chance in chances.items()}
        return Fraction(sum(value * weight for value, weight in weights.items()), sum(weights.values()))

    def median(self, output: str) -> int | Fraction | None:
        """The lowest value that half of those runs do not pass."""
        chances = self._numbers(output)
        left = sum(chances.values(), Fraction()) / 2
        for value, chance in chances.items():
            if (left := left - chance) <= 0:
                found: int | Fraction = value + 0
                return found
        return None

    @property
    def _runs_counted(self) -> int:
        return int((self.runs or 1) * (self.given.chance if self.given else 1))

    def interval(self, chance: Fraction | float) -> list[float]:
        return wilson_interval(float(chance), self._runs_counted)

    def mean_interval(self, output: str, mean: Fraction) -> list[float]:
        chances = self._numbers(output)
        share = sum(chances.values())
        variance = sum(chance * (value - mean) ** 2 for value, chance in chances.items()) / share
        margin = Z95 * math.sqrt(variance / max(1, self._runs_counted * share - 1))
        return [float(mean) - margin, float(mean) + margin]

    def to_json(self) -> OddsJson:
        described: OddsJson = {
            "outputs": {name: self._output_json(name) for name in self},
            "unresolved": float(self.unresolved),
            "refused": float(self.refused),
            "questions": to_json(self.questions),
        }
        if self.runs:
            interval = self.interval(self.refused)
            described["estimate"] = {"runs": self.runs, "seed": self.seed or 0, "refused_interval": interval}
        if self.given:
            expression, chance = self.given
            described["given"] = {"expression": expression, "chance": float(chance), "exact": self._exactly(chance)}
            if self.runs:
                described["given"]["interval"] = wilson_interval(float(chance), self.runs)
        if self.warnings:
            described["warnings"] = list(self.warnings)
        return described

    def _exactly(self, chance: Fraction) -> str | None:
        return None if self.runs else exactly(chance)

    def _output_json(self, name: str) -> OutputOddsJson:
        mean, rows = self.mean(name), []
        at_least = sum(self._numbers(name).values(), Fraction())
        for value, chance in self[name].items():
            row: ChanceJson = {"value": to_json(value), "chance": float(chance), "exact": self._exactly(chance)}
            if mean is not None and value is not None and not isinstance(value, bool):
                row["at_least"], at_least = float(at_least), at_least - chance
            if self.runs:
                row["interval"] = self.interval(chance)
            rows.append(row)
        described: OutputOddsJson = {
            "mean": None if mean is None else float(mean),
            "median": to_json(self.median(name)),
            "chances": rows,
        }
        if self.runs and mean is not None:
            described["mean_interval"] = self.mean_interval(name, mean)
        return described


class _NoSuchOutput(Error, KeyError):
    """A KeyError as well, because `in` and `get` rely on one."""

    def __str__(self) -> str:
        return self.message
