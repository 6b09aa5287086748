"""Odds as a bar chart to post."""

import math
from collections.abc import Sequence
from itertools import count

from rulewright.language.problems import Error, shorten
from rulewright.language.values import as_text

from .escaping import for_html
from .figures import Bar, bars, outputs_of, summary
from .heat_maps import HeatMap
from .odds_tables import Case, heat_maps, notes, sweep_figures

_WIDTH, _PANEL, _LEFT, _PLOT_HEIGHT = 720, 290, 56, 170
_COLOURS = ("#2f6fb0", "#e08a1e")
_CENTRED, _FAINT = 'text-anchor="middle"', ' fill="#555"'


def chart(cases: Sequence[Case], varied: Sequence[str], title: str) -> str:
    """One panel for each output that can come out in more than one way."""
    sides = cases[0].sides
    if len(varied) > 1:
        maps = [each for name in outputs_of(sides) for each in heat_maps(cases, varied, name)]
        if not maps:
            raise Error("a heat map needs an output that is a number, or a yes or no; choose one with --of")
        return heat_chart([each for each in maps if each.varies] or maps, title, notes(cases, varied))
    panels = []
    for name in outputs_of(sides):
        label = sides[-1].odds.headings[name].label
        if not varied:
            legend = [": ".join(filter(None, (side.label, summary(side.odds, name)))) for side in sides]
            panels.append((label, legend, bars(sides, name), True))
        elif (found := sweep_figures(cases, name))[0]:
            swept = [
                Bar(as_text(case.value), tuple(each or 0 for each in row), None)
                for case, row in zip(cases, found[1], strict=True)
            ]
            panels.append(
                (f"{label}: {found[0]}, by {varied[0]}", [side.label for side in sides], swept, found[0] == "chance")
            )
    panels = [panel for panel in panels if len(panel[2]) > 1] or panels
    footnotes = notes(cases, varied)
    height = 44 + _PANEL * len(panels) + 16 * len(footnotes)
    parts = [text(16, 24, shorten(title, 95), 'font-size="13" fill="#555"')]
    for number, panel in enumerate(panels):
        parts += _panel(36 + number * _PANEL, *panel)
    parts += [
        text(16, height - 16 * (len(footnotes) - at) + 4, note, 'fill="#555"') for at, note in enumerate(footnotes)
    ]
    return picture(title, _WIDTH, height, parts)


def heat_chart(maps: Sequence[HeatMap], title: str, footnotes: Sequence[str]) -> str:
    """The darker the cell, the higher its figure."""
    left, row_height, top, parts = 110, 26, 0, []
    width = max(_WIDTH, *(left + 16 + 52 * len(each.columns) for each in maps))
    for each in maps:
        cell = min(110, (width - left - 16) / len(each.columns))
        parts.append(text(16, top + 30, shorten(each.title, 80), 'font-size="16" font-weight="bold"'))
        parts.append(text(left + cell * len(each.columns) / 2, top + 54, shorten(each.across, 60), _CENTRED + _FAINT))
        parts.append(text(left - 8, top + 74, shorten(each.down, 16), 'text-anchor="end"' + _FAINT))
        for at, label in enumerate(each.columns):
            parts.append(text(left + cell * (at + 0.5), top + 74, shorten(label, int(cell / 7)), _CENTRED))
        top += 82
        for label, row in zip(each.rows, each.cells, strict=True):
            parts.append(text(left - 8, top + 17, shorten(label, 14), 'text-anchor="end"'))
            for at, (figure, share) in enumerate(row):
                box = f'x="{left + cell * at:.1f}" y="{top}" width="{cell - 1:.1f}" height="{row_height - 1}"'
                parts.append(f'<rect {box} fill="#174a80" fill-opacity="{0.04 + 0.96 * share:.2f}"/>')
                parts.append(
                    text(left + cell * (at + 0.5), top + 17, figure, _CENTRED + ' fill="#fff"' * (share > 0.6))
                )
            top += row_height
    for note in (shorten(title, 95), *footnotes):
        parts.append(text(16, (top := top + 18) + 6, note, _FAINT))
    return picture(title, width, top + 22, parts)


def picture(title: str, width: int, height: int, parts: Sequence[str]) -> str:
    opening = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'role="img" font-family="system-ui, sans-serif" font-size="12" fill="#222">',
        f"<title>{for_html(title)}</title>",
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
    ]
    return "\n".join([*opening, *parts, "</svg>\n"])


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{for_html(words)}</text>'


def _panel(top: int, title: str, legend: list[str], found: list[Bar], as_percent: bool) -> list[str]:
    parts = [text(16, top + 18, title, 'font-size="15" font-weight="bold"')]
    for number, words in enumerate(legend):
        if words:
            parts.append(
                f'<rect x="{16 + 350 * number}" y="{top + 29}" width="11" height="11" fill="{_COLOURS[number]}"/>'
            )
            parts.append(text(32 + 350 * number, top + 39, shorten(words, 54)))
    figures = [0.0, *(each for bar in found for each in bar.chances)]
    step = _round_step((max(figures) - min(figures)) / 4 or 1)
    low, high = math.floor(min(figures) / step), max(1, math.ceil(max(figures) / step))

    def height_of(figure: float) -> float:
        return top + 58 + _PLOT_HEIGHT * (high - figure / step) / (high - low)

    for line in range(low, high + 1):
        y = height_of(line * step)
        parts.append(f'<path d="M{_LEFT} {y:.1f}H{_WIDTH - 16}" stroke="{"#ddd" if line else "#888"}"/>')
        parts.append(
            text(_LEFT - 6, y + 4, f"{100 * line * step:g}%" if as_percent else f"{line * step:g}", 'text-anchor="end"')
        )
    slot = (_WIDTH - 16 - _LEFT) / max(1, len(found))
    every = math.ceil(7.5 * min(9, max((len(bar.label) for bar in found[1:-1] or found), default=1) + 1) / slot)
    for at, bar in enumerate(found):
        width = 0.8 * slot / len(bar.chances)
        for number, figure in enumerate(bar.chances):
            upper, lower = sorted((height_of(figure), height_of(0)))
            x = _LEFT + slot * (at + 0.1) + width * number
            size = f'width="{width:.1f}" height="{lower - upper:.1f}"'
            parts.append(f'<rect x="{x:.1f}" y="{upper:.1f}" {size} fill="{_COLOURS[number]}"/>')
        if at % every == 0:
            parts.append(
                text(
                    _LEFT + slot * (at + 0.5),
                    top + 76 + _PLOT_HEIGHT,
                    shorten(bar.short or bar.label, max(8, int(slot / 7))),
                    'text-anchor="middle"',
                )
            )
    return parts


def _round_step(least: float) -> float:
    sizes = (digit * 10.0**power for power in count(math.floor(math.log10(least))) for digit in (1, 2, 5))
    return next(size for size in sizes if size >= least)
