"""Two sets of odds, side by side."""

from fractions import Fraction
from typing import Any

from typing_extensions import TypedDict

from rulewright.language.problems import Error
from rulewright.language.values import is_number, to_json

from .results import Odds, reading_order


class ChangeJson(TypedDict):
    """One figure under two rulesets."""

    first: float | None
    second: float | None
    change: float | None


class ChanceChangeJson(ChangeJson):
    """One value's chance under two rulesets."""

    value: Any


class OutputChangeJson(TypedDict):
    """One output's odds under two rulesets."""

    mean: ChangeJson
    chances: list[ChanceChangeJson]


class ComparisonJson(TypedDict):
    """How two sets of odds differ."""

    outputs: dict[str, OutputChangeJson]
    unresolved: ChangeJson
    refused: ChangeJson
    estimated: bool


def compare(first: Odds, second: Odds) -> ComparisonJson:
    """For each output that both have, the change in its mean and in each chance. Ready for JSON."""
    if not (isinstance(first, Odds) and isinstance(second, Odds)):
        raise Error("compare takes two results of odds")
    return {
        "outputs": {name: _output(first, second, name) for name in first if name in second},
        "unresolved": _pair(first.unresolved, second.unresolved),
        "refused": _pair(first.refused, second.refused),
        "estimated": bool(first.runs or second.runs),
    }


def _output(first: Odds, second: Odds, name: str) -> OutputChangeJson:
    one, other = first[name], second[name]
    values = list({**one, **other})
    if any(map(is_number, values)):
        values.sort(key=reading_order)
    never = Fraction(0)
    return {
        "mean": _pair(first.mean(name), second.mean(name)),
        "chances": [{"value": to_json(each), **_pair(one.get(each, never), other.get(each, never))} for each in values],
    }


def _pair(first: Fraction | None, second: Fraction | None) -> ChangeJson:
    change = None if first is None or second is None else second - first
    return {"first": _plain(first), "second": _plain(second), "change": _plain(change)}


def _plain(figure: Fraction | None) -> float | None:
    return None if figure is None else float(figure)
