"""Odds as rows that are ready to draw, so that a front end needs no arithmetic and no wording of its own."""

from collections.abc import Sequence

from typing_extensions import TypedDict

from .figures import Bar, Side, bars, footnotes, is_yes_or_no, outputs_of, percent, signed, summary, summary_of_change

_MOST_ROWS = 30
_LEAST_DIFFERENCE = 1e-6


class ChartRowJson(TypedDict):
    """One value of an output, or a range of them."""

    label: str
    chances: list[float]
    """One for each side, for the lengths of the bars."""
    cells: list[str]
    """The figures to print, one under each of the panel's columns."""


class ChartPanelJson(TypedDict):
    """The chart of one output."""

    output: str
    label: str
    summary: str
    columns: list[str]
    rows: list[ChartRowJson]
    differs: bool


class ChartFixedJson(TypedDict):
    """An output that has only one value."""

    output: str
    label: str
    value: str


class ChartJson(TypedDict):
    """One or two sets of odds, ready to draw."""

    sides: list[str]
    panels: list[ChartPanelJson]
    """The outputs that can come out in more than one way, the most telling first."""
    fixed: list[ChartFixedJson]
    differs: bool
    """Whether two sides were compared, and their odds are not the same."""
    notes: list[str]


def chart_json(sides: Sequence[Side]) -> ChartJson:
    """Of one set of odds, or of two side by side."""
    panels, fixed = [], list[ChartFixedJson]()
    for name in most_telling_first(sides):
        found, label = bars(sides, name, _MOST_ROWS), sides[-1].odds.headings[name].label
        if len(found) == 1 and not _differs(found):
            fixed.append({"output": name, "label": label, "value": _row_label(sides, name, found[0])})
        elif found:
            panels.append(_panel(sides, name, label, found))
    return {
        "sides": [side.label for side in sides],
        "panels": panels,
        "fixed": fixed,
        "differs": any(panel["differs"] for panel in panels),
        "notes": footnotes(sides),
    }


def most_telling_first(sides: Sequence[Side]) -> list[str]:
    """Narration goes last, and what two sides differ in goes first.

    Within that: the last output if it is a figure, since that is usually what the procedure is for; then each yes or
    no; then the other numbers, the latest first; then words and lists.
    """
    names, headings = outputs_of(sides), sides[0].odds.headings

    def rank(name: str) -> tuple[int, ...]:
        heading, at = headings[name], names.index(name)
        if heading.asked_for:
            return (at,)
        is_figure = sides[0].odds.mean(name) is not None
        if is_figure and name == names[-1]:
            place = 0, at
        elif is_yes_or_no(sides, name):
            place = 1, at
        else:
            place = (2, -at) if is_figure else (3, at)
        is_narration = heading.type.is_prose or heading.type.item.is_prose
        return is_narration, not _differs(bars(sides, name, _MOST_ROWS)), heading.advanced, *place

    return sorted(names, key=rank)


def _differs(found: Sequence[Bar]) -> bool:
    return any(abs(bar.chances[0] - bar.chances[-1]) > _LEAST_DIFFERENCE for bar in found)


def _row_label(sides: Sequence[Side], name: str, bar: Bar) -> str:
    if is_yes_or_no(sides, name):
        return "yes" if bar.value else "no"
    return bar.label if sides[0].odds.headings[name].type.is_prose else bar.label.replace("_", " ")


def _panel(sides: Sequence[Side], name: str, label: str, found: list[Bar]) -> ChartPanelJson:
    compared, rows = len(sides) > 1, list[ChartRowJson]()
    for bar in sorted(found, key=lambda bar: not bar.value) if is_yes_or_no(sides, name) else found:
        cells = list(map(percent, bar.chances))
        if compared:
            cells.append(signed(100 * (bar.chances[1] - bar.chances[0])))
        elif bar.at_least:
            cells.append(percent(bar.at_least[0]))
        rows.append({"label": _row_label(sides, name, bar), "chances": list(bar.chances), "cells": cells})
    alone = ["chance", "at least"] if found[0].at_least else ["chance"]
    return {
        "output": name,
        "label": label,
        "summary": summary_of_change(sides, name) if compared else summary(sides[0].odds, name),
        "columns": [*(side.label for side in sides), "change"] if compared else alone,
        "rows": rows,
        "differs": _differs(found),
    }
