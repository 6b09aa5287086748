"""The rows of a chart: one or more sets of odds, with a long run of numbers gathered into a readable few."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from rulewright.analysis.odds.results import Odds, reading_order
from rulewright.language.problems import folded
from rulewright.language.values import Value, as_text, is_number

_FAINT = 0.002


class Side(NamedTuple):
    label: str
    odds: Odds


class Bar(NamedTuple):
    label: str
    chances: tuple[float, ...]
    at_least: tuple[float, ...] | None
    short: str = ""
    """The label where there is little room, as under a column."""
    value: Value = None
    """The one value that it stands for, where values are not gathered into ranges."""


def percent(chance: float | Fraction) -> str:
    """Never 0% or 100% for what is only nearly so."""
    if 0 < chance < 0.00005 or 0.99995 <= chance < 1 - 1e-8:
        return "<0.01%" if chance < 0.5 else ">99.99%"
    return f"{float(chance):.2%}"


def signed(change: float, unit: str = "") -> str:
    return f"{change:+.2f}{unit}" if abs(change) >= 0.005 else "0"


def label_of(value: Value) -> str:
    return as_text(value) or "(empty)"


def title_of(sides: Sequence[Side], output: str) -> str:
    """Its label, with the name that `--of` takes wherever the label would not do for that."""
    heading = sides[-1].odds.headings[output]
    if not heading.is_labelled:
        return output
    return heading.label if folded(heading.label) == folded(output) else f"{heading.label} ({output})"


def is_yes_or_no(sides: Sequence[Side], output: str) -> bool:
    return all(isinstance(value, bool) for side in sides for value in side.odds[output])


def bars(sides: Sequence[Side], output: str, most: int = 40) -> list[Bar]:
    tables = [{value: float(chance) for value, chance in side.odds[output].items()} for side in sides]
    values = list({value: None for table in tables for value in table})
    numeric = bool(values) and all(is_number(value) and not isinstance(value, bool) for value in values)
    if any(map(is_number, values)):
        values.sort(key=reading_order)

    def share(group: Sequence[Value]) -> tuple[float, ...]:
        return tuple(sum(table.get(value, 0) for value in group) for table in tables)

    if not numeric:
        if len(values) <= most:
            return [Bar(label_of(value), share([value]), None, value=value) for value in values]
        values.sort(key=lambda value: -max(share([value])))
        rest = Bar(f"({len(values) - most:,} others)", share(values[most:]), None)
        return [*(Bar(label_of(value), share([value]), None, value=value) for value in values[:most]), rest]
    groups, found, left = _groups(values, [max(share([value])) for value in values], most), [], share(values)
    for label, short, group in groups:
        found.append(Bar(label, chances := share(group), left, short))
        left = tuple(max(0.0, rest - chance) for rest, chance in zip(left, chances, strict=True))
    return found


def _groups(values: list[Value], chances: list[float], most: int) -> list[tuple[str, str, list[Value]]]:
    low, high = _faint(chances), len(values) - _faint(chances[::-1])
    if len(values) <= most // 2 or low >= high:
        low, high = 0, len(values)
    size = -(-(high - low) // most)
    middle = [values[at : min(at + size, high)] for at in range(low, high, size)]
    groups = []
    for each in middle:
        ends = dict.fromkeys(map(as_text, (each[0], each[-1])))
        groups.append((" to ".join(ends), "–".join(ends), each))
    if low:
        groups.insert(0, (f"{as_text(values[low - 1])} or less", f"{as_text(values[low - 1])}−", values[:low]))
    if high < len(values):
        groups.append((f"{as_text(values[high])} or more", f"{as_text(values[high])}+", values[high:]))
    return groups


def _faint(chances: list[float]) -> int:
    """How many values at the start are, all together, too unlikely to draw."""
    total = 0.0
    for count, chance in enumerate(chances):
        if (total := total + chance) > _FAINT:
            return count if count > 1 else 0
    return 0


def summary(odds: Odds, output: str) -> str:
    mean = odds.mean(output)
    if mean is None or is_yes_or_no([Side("", odds)], output):
        return ""
    margin = f" ± {odds.mean_interval(output, mean)[1] - float(mean):.2f}" if odds.runs else ""
    return f"mean {float(mean):.3f}".rstrip("0").rstrip(".") + f"{margin}, median {as_text(odds.median(output))}"


def summary_of_change(sides: Sequence[Side], output: str) -> str:
    first, second = (side.odds.mean(output) for side in sides)
    if first is None or second is None or is_yes_or_no(sides, output):
        return ""
    return f"mean {float(first):.2f} → {float(second):.2f} ({signed(float(second - first))})"


def outputs_of(sides: Sequence[Side]) -> list[str]:
    return [name for name in sides[0].odds if all(name in side.odds for side in sides)]


def footnotes(sides: Sequence[Side]) -> list[str]:
    """What the figures leave out or assume. A note that is not true of every side names those that it is true of."""
    found: dict[str, list[str]] = {}
    for label, odds in sides:
        for note in _footnotes(odds):
            found.setdefault(note, []).append(label)
    notes = [note if len(at) == len(sides) else f"{note} ({'; '.join(at)})" for note, at in found.items()]
    if any(side.odds.unresolved for side in sides):
        notes.append("This could go on for ever, so the longest runs are left out: less than one chance in a billion.")
    return notes


def _footnotes(odds: Odds) -> list[str]:
    notes = [f"Estimates from {odds.runs:,} runs (seed {odds.seed}), with 95% intervals."] if odds.runs else []
    if odds.given:
        notes.append(f"Given {odds.given.expression}, which holds in {percent(odds.given.chance)} of runs.")
    notes += [f"Refused: {percent(odds.refused)}."] if odds.refused else []
    for name, taken in odds.questions.items():
        answer = "the answer given" if taken["from"] == "given" else "its default"
        notes.append(f"The question {name} takes {answer}: {' or '.join(map(as_text, taken['values'][:5]))}.")
    return notes
