"""Odds as tables, for a terminal, Markdown or CSV."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rulewright.analysis.odds.results import exactly
from rulewright.language.values import as_text

from .escaping import csv_text, for_markdown, markdown_table
from .figures import (
    Side,
    bars,
    footnotes,
    is_yes_or_no,
    label_of,
    outputs_of,
    percent,
    signed,
    summary,
    summary_of_change,
    title_of,
)
from .heat_maps import HeatMap, heading_of, heat_map

_BAR_WIDTH = 30


class Case(NamedTuple):
    """One or two sets of odds, at one value of whatever is being varied."""

    value: Any
    sides: list[Side]
    across: Any = None
    """In a grid, the value of the second thing."""

    @property
    def values(self) -> list[str]:
        return [as_text(each) for each in (self.value, self.across) if each is not None]


class Grid(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def grids(cases: Sequence[Case], varied: Sequence[str]) -> list[Grid]:
    sides = cases[0].sides
    if varied:
        return [
            each for name in outputs_of(sides) for each in _grids(cases, varied, name) or [_sweep(cases, varied, name)]
        ]
    return [(_single if len(sides) == 1 else _side_by_side)(sides, name) for name in outputs_of(sides)]


def notes(cases: Sequence[Case], varied: Sequence[str]) -> list[str]:
    return footnotes(
        [
            Side(", ".join(filter(None, (label, *map("{}={}".format, varied, case.values)))), odds)
            for case in cases
            for label, odds in case.sides
        ]
    )


def _single(sides: Sequence[Side], name: str) -> Grid:
    odds, found = sides[0].odds, bars(sides, name)
    if len(found) == 1 and not odds.refused and not odds.runs:
        return Grid(f"{title_of(sides, name)}: always {found[0].label}", [], [])
    tallest = max((bar.chances[0] for bar in found), default=1) or 1
    rows = []
    for bar in found:
        interval = [" to ".join(map(percent, odds.interval(bar.chances[0])))] if odds.runs else []
        at_least = [percent(bar.at_least[0])] if bar.at_least else []
        drawn = "█" * round(_BAR_WIDTH * bar.chances[0] / tallest) or "▏"
        rows.append([bar.label, percent(bar.chances[0]), *interval, *at_least, drawn])
    header = ["value", "estimate" if odds.runs else "chance", *["95% interval"] * bool(odds.runs)]
    header += ["at least"] * bool(found and found[0].at_least)
    return Grid(": ".join(filter(None, (title_of(sides, name), summary(odds, name)))), [*header, ""], rows)


def _side_by_side(sides: Sequence[Side], name: str) -> Grid:
    found = bars(sides, name)
    if (
        sides[0].odds[name].keys() == sides[1].odds[name].keys()
        and len(found) == 1
        and min(found[0].chances) > 1 - 1e-8
    ):
        return Grid(f"{title_of(sides, name)}: always {found[0].label} in both", [], [])
    rows = [
        [bar.label, *map(percent, bar.chances), signed(100 * (bar.chances[1] - bar.chances[0]), " points")]
        for bar in found
    ]
    title = ": ".join(filter(None, (title_of(sides, name), summary_of_change(sides, name))))
    return Grid(title, ["value", *(side.label for side in sides), "change"], rows)


def sweep_figures(cases: Sequence[Case], name: str) -> tuple[str, list[list[float | None]]]:
    """What is plotted against a varied input, and its value for each case and side."""
    every = [side for case in cases for side in case.sides]
    if any(side.odds.mean(name) is not None for side in every):
        means = [[side.odds.mean(name) for side in case.sides] for case in cases]
        what = "chance" if is_yes_or_no(every, name) else "mean"
        return what, [[None if mean is None else float(mean) for mean in row] for row in means]
    return "", []


def heat_maps(cases: Sequence[Case], varied: Sequence[str], name: str) -> list[HeatMap]:
    """One for each side, if two things are varied and the output has a chance or a mean."""
    what, figures = sweep_figures(cases, name)
    if len(varied) < 2 or not what:
        return []
    maps = []
    for at, side in enumerate(cases[0].sides):
        title = ", ".join(filter(None, (f"{title_of(cases[0].sides, name)}: {what}", side.label)))
        found = [row[at] for row in figures]
        shown = ["-" if each is None else percent(each) if what == "chance" else f"{each:.2f}" for each in found]
        every = [each for row in figures for each in row if each is not None]
        low, high = (0.0, 1.0) if what == "chance" else (min(every), max(every))
        shares = [0 if each is None else (each - low) / (high - low or 1) for each in found]
        maps.append(heat_map(title, varied, [case.values for case in cases], shown, shares))
    return maps


def _grids(cases: Sequence[Case], varied: Sequence[str], name: str) -> list[Grid]:
    return [Grid(*each.as_table()) for each in heat_maps(cases, varied, name)]


def _sweep(cases: Sequence[Case], names: Sequence[str], name: str) -> Grid:
    varied = " and ".join(map(heading_of, names))
    title, (what, figures) = title_of(cases[0].sides, name), sweep_figures(cases, name)
    labels = [side.label or what for side in cases[0].sides]
    if not what:
        values = list({value: None for case in cases for side in case.sides for value in side.odds[name]})[:12]
        rows = [
            [
                f"{', '.join(case.values)} {side.label}".strip(),
                *(percent(side.odds[name].get(each, 0)) for each in values),
            ]
            for case in cases
            for side in case.sides
        ]
        return Grid(f"{title}, by {varied}", [varied, *map(label_of, values)], rows)
    scale, tallest = (100 if what == "chance" else 1), max(abs(each or 0) for row in figures for each in row) or 1
    rows = []
    for case, row in zip(cases, figures, strict=True):
        shown = ["-" if each is None else percent(each) if what == "chance" else f"{each:.2f}" for each in row]
        if len(row) == 1:
            last = "█" * round(_BAR_WIDTH * abs(row[0] or 0) / tallest)
        else:
            last = (
                "-" if row[0] is None or row[1] is None else signed(scale * (row[1] - row[0]), " points" * (scale > 1))
            )
        rows.append([as_text(case.value), *shown, last])
    return Grid(f"{title}: {what}, by {varied}", [varied, *labels, "change" if len(labels) > 1 else ""], rows)


def as_markdown(cases: Sequence[Case], varied: Sequence[str]) -> str:
    parts = []
    for title, header, rows in grids(cases, varied):
        parts += [f"**{for_markdown(title)}**", *([markdown_table(header, rows)] if rows else [])]
    return "\n\n".join([*parts, *map(for_markdown, notes(cases, varied))])


def as_csv(cases: Sequence[Case], varied: Sequence[str]) -> str:
    """One line for each value, with nothing gathered or left out."""
    compared, estimated = len(cases[0].sides) > 1, bool(cases[0].sides[0].odds.runs)
    figures = ["estimate", "low", "high"] if estimated else ["chance", "exact"]
    lines: list[list[object]] = [[*varied, *["side"] * compared, "output", "value", *figures]]
    for case in cases:
        for label, odds in case.sides:
            start = [*case.values, *[label] * compared]
            for name, chances in odds.items():
                lost = {"(unresolved)": odds.unresolved, "(refused)": odds.refused}
                for value, chance in [*chances.items(), *((key, each) for key, each in lost.items() if each)]:
                    extra = odds.interval(chance) if estimated else [exactly(chance)]
                    lines.append([*start, name, as_text(value), float(chance), *extra])
    return csv_text(lines)
