"""A fight's odds as a chart to post: lines for a sweep, a heat map for a grid, and otherwise bars."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from rulewright.analysis.fights.advice import Choices
from rulewright.analysis.fights.results import DayOdds, FightOdds
from rulewright.analysis.fights.studies import Study
from rulewright.language.problems import shorten
from rulewright.language.values import as_text

from . import advice as advising
from .fight_footnotes import method
from .fight_tables import groups, heat_maps
from .fight_words import in_words, outcomes, percent, succeeds
from .svg import heat_chart, picture, text

_WIDTH, _MARGIN, _ROW = 720, 20, 22
_COLOURS = ("#2f6fb0", "#c96a00", "#2e8b57", "#9b4f96", "#b03a3a", "#6b6b2a")
_GREYS = {"a draw": "#666", "undecided": "#999"}
_MOST_CHARACTERS = 24
_FAINT = 'fill="#555"'


def chart(study: Study, title: str) -> str:
    if study.across:
        return heat_chart(heat_maps(study), title, [method(study)])
    return _framed(title, method(study), *(_sweep if study.vary else _day if study.is_day else _single)(study))


def advice_chart(advice: Choices, title: str) -> str:
    table = advising.table(advice)
    rows = [(row[0], [bar], row[1]) for row, bar in zip(table.rows, table.bars, strict=True)]
    headline = f"{table.header[1]}, by {advice.who}'s {'answer' if advice.question else 'action'}"
    return _framed(title, advising.summary(advice)[-1], headline, *_bars(rows, 50))


def _framed(title: str, method: str, headline: str, parts: list[str], bottom: int) -> str:
    height = bottom + 34
    top = text(_MARGIN, 30, shorten(headline, 70), 'font-size="17" font-weight="bold"')
    foot = text(_MARGIN, height - 14, shorten(f"{shorten(title, 40)}. {method}", 115), _FAINT)
    return picture(f"{title}: {headline}", _WIDTH, height, [top, *parts, foot])


def _bars(rows: Sequence[tuple[str, Sequence[float], str]], top: int) -> tuple[list[str], int]:
    """Each row has a label, a chance under each ruleset, and words to put after them."""
    parts = []
    for number, (label, chances, words) in enumerate(rows):
        y, height = top + _ROW * number, (_ROW - 6) / len(chances)
        parts += [text(210, y + 12, shorten(label, 28), 'text-anchor="end"'), text(548, y + 12, words, _FAINT)]
        parts += [_box(218, y, 320, _ROW - 6, "#eee")]
        parts += [
            _box(218, y + at * height, 320 * each, height, _COLOURS[0], at > 0) for at, each in enumerate(chances)
        ]
    return parts, top + _ROW * len(rows)


def _day(study: Study) -> tuple[str, list[str], int]:
    days = [each for each in study.all_odds if isinstance(each, DayOdds)]
    rows = []
    for at, fight in enumerate(days[0].fights):
        foes = ", ".join(side for side in fight.sides if side != days[0].side)
        starts = [start["health"] for day in days if (start := day.starts[at]) and start["health"] is not None]
        through = [day.reached[at] * day.fights[at].wins[day.side] for day in days]
        worn = f", from {starts[0]:.0%} health" if len(days) == len(starts) == 1 else ""
        rows.append((f"{at + 1}. {foes}", through, " → ".join(map(percent, through)) + worn))
    parts, bottom = _bars(rows, 68)
    paler = f" (paler: {shorten(study.rulesets[-1], 40)})" if len(days) > 1 else ""
    parts.append(text(_MARGIN, 54, f"The chance to win each fight, and all those before it{paler}", _FAINT))
    return f"The chance that {succeeds(study)}: {' → '.join(percent(day.survives) for day in days)}", parts, bottom


def _box(x: float, y: float, width: float, height: float, colour: str, pale: bool = False) -> str:
    """The second ruleset's bars are pale."""
    opacity = ' opacity=".5"' * pale
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"{opacity}/>'


def _colour(name: str, number: int) -> str:
    return _GREYS.get(name, _COLOURS[number % len(_COLOURS)])


def _legend(names: Sequence[str], y: float) -> Iterator[str]:
    x, room = float(_MARGIN), (_WIDTH - 2 * _MARGIN) // len(names)
    for number, name in enumerate(names):
        yield _box(x, y - 10, 11, 11, _colour(name, number))
        yield text(x + 16, y, shown := shorten(name, max(6, (room - 34) // 7)))
        x += 34 + 7 * len(shown)


def _sweep(study: Study) -> tuple[str, list[str], int]:
    """Under two rulesets, the first side's chance under each. Under one, each side's."""
    found, count = outcomes(study), len(study.rulesets)
    first = next(iter(found))
    if count > 1:
        lines = {label: (study.all_odds[at::count], found[first][at::count]) for at, label in enumerate(study.rulesets)}
    else:
        lines = {name: (study.all_odds, chances) for name, chances in found.items()}
    left, right, top, bottom = 60, _WIDTH - _MARGIN, 80, 330
    slot = (right - left) / len(study.cases)
    xs = [left + slot * (at + 0.5) for at in range(len(study.cases))]

    def y(chance: float) -> float:
        return bottom - (bottom - top) * chance

    def path(across: Sequence[float], chances: Sequence[float]) -> str:
        return " ".join(f"{x:.1f},{y(chance):.1f}" for x, chance in zip(across, chances, strict=True))

    parts = list(_legend(list(lines), 54))
    for chance in (0, 0.25, 0.5, 0.75, 1):
        parts += [f'<path d="M{left} {y(chance):.1f}H{right}" stroke="{"#e4e4e4" if chance else "#888"}"/>']
        parts += [text(left - 8, y(chance) + 4, percent(chance), 'text-anchor="end"')]
    mark, words = (study.target.wanted, "the target") if study.target else (0.5, "even odds")
    parts.append(f'<path d="M{left} {y(mark):.1f}H{right}" stroke="#888" stroke-dasharray="4 4"/>')
    parts.append(text(right, y(mark) - 6, words, f'text-anchor="end" {_FAINT}'))
    for number, (name, (every, chances)) in enumerate(lines.items()):
        colour = _colour(name, number)
        lows, highs = zip(
            *(odds.interval(each) or (each, each) for odds, each in zip(every, chances, strict=True)), strict=True
        )
        parts.append(
            f'<polygon points="{path(xs, highs)} {path(xs[::-1], lows[::-1])}" fill="{colour}" opacity=".16"/>'
        )
        parts.append(f'<polyline points="{path(xs, chances)}" fill="none" stroke="{colour}" stroke-width="2.5"/>')
        for at, (x, chance) in enumerate(zip(xs, chances, strict=True)) if slot > 12 else ():
            parts.append(f'<circle cx="{x:.1f}" cy="{y(chance):.1f}" r="4" fill="{colour}"/>')
            if slot > 44 and len(lines) == 2:
                other = list(lines.values())[1 - number][1][at]
                above = (chance, number) > (other, 1 - number)
                style = f'text-anchor="{"start" if above else "end"}" fill="{colour}" font-weight="bold"'
                parts.append(
                    text(
                        x + (5 if above else -7),
                        min(bottom - 4, y(chance) + (-9 if above else 16)),
                        percent(chance),
                        style,
                    )
                )
    labels = [shorten(as_text(case.value), 14) for case in study.cases]
    step = math.ceil(7.5 * (max(map(len, labels)) + 1) / slot)
    parts += [
        text(x, bottom + 18, label, 'text-anchor="middle"') for x, label in list(zip(xs, labels, strict=True))[::step]
    ]
    across = in_words(study.vary or "")
    parts.append(text((left + right) / 2, bottom + 38, shorten(across, 90), f'text-anchor="middle" {_FAINT}'))
    what = f"The chance that {succeeds(study)}" if count > 1 or study.is_day else "Who wins"
    return f"{what}, by {across}", parts, bottom + 38


def _single(study: Study) -> tuple[str, list[str], int]:
    found, every = outcomes(study), [each for each in study.all_odds if isinstance(each, FightOdds)]
    parts, top, room = list(_legend(list(found), 54)), 66, _WIDTH - 2 * _MARGIN
    for at, label in enumerate(study.rulesets):
        if len(every) > 1:
            parts.append(text(_MARGIN, (top := top + 20) - 6, shorten(label, 90), _FAINT))
        x = float(_MARGIN)
        for number, (name, chances) in enumerate(found.items()):
            parts.append(_box(x, top, width := room * chances[at], 32, _colour(name, number)))
            style = 'text-anchor="middle" fill="#fff" font-size="14" font-weight="bold"'
            parts += [text(x + width / 2, top + 21, percent(chances[at]), style)] if width > 36 else []
            x += width
        top += 36
    top += 28
    out, bottom = _out(study, every, top)
    harm, bottom = _harm(every[0], max(bottom, top + 180)) if len(every) == 1 else ([], max(bottom, top + 180))
    return "Who wins", [*parts, *out, *_rounds(every, top), *harm], bottom


def _harm(odds: FightOdds, top: int) -> tuple[list[str], int]:
    if not any(each["taken"] for each in odds.characters.values()):
        return [], top
    parts = [text(_MARGIN, top + 16, "Harm dealt, and taken (paler)", 'font-size="14" font-weight="bold"')]
    means = {
        label: [fmean(odds.characters[name][key] for name in names) for key in ("dealt", "taken")]
        for label, names in list(groups(odds).items())[:_MOST_CHARACTERS]
    }
    most = max(map(max, means.values())) or 1
    rows = [(label, [each / most for each in two], "{:.1f} and {:.1f}".format(*two)) for label, two in means.items()]
    drawn, bottom = _bars(rows, top + 28)
    return parts + drawn, bottom


def _out(study: Study, every: Sequence[FightOdds], top: int) -> tuple[list[str], int]:
    paler = f" (paler: {shorten(study.rulesets[-1], 22)})" if len(every) > 1 else ""
    parts = [text(_MARGIN, top, f"Out for good{paler}", 'font-size="14" font-weight="bold"')]
    each = max(1, _MOST_CHARACTERS // len(study.sides))
    rows = [(name, number) for number, names in enumerate(study.sides.values()) for name in names[:each]]
    for row, (name, number) in enumerate(rows):
        y, height = top + 12 + _ROW * row, (_ROW - 6) / len(every)
        parts.append(text(_MARGIN + 100, y + 12, shorten(name, 15), 'text-anchor="end"'))
        for at, odds in enumerate(every):
            parts.append(
                _box(_MARGIN + 108, y + at * height, 170 * odds.gone.get(name, 0), height, _colour("", number), at > 0)
            )
        parts.append(text(_MARGIN + 284, y + 12, " → ".join(percent(odds.gone.get(name, 0)) for odds in every), _FAINT))
    return parts, top + 12 + _ROW * len(rows)


def _rounds(every: Sequence[FightOdds], top: int) -> Iterator[str]:
    left, bottom = 420, top + 140
    likely = [number for odds in every for number, chance in odds.rounds.items() if chance >= 0.002]
    numbers = range(min(likely, default=1), max(likely, default=every[0].round_limit) + 1)
    slot, highest = (_WIDTH - _MARGIN - left) / max(4, len(numbers)), max(max(odds.rounds.values()) for odds in every)
    means = " → ".join(f"{odds.mean_rounds:.1f}" for odds in every)
    yield text(left, top, f"Rounds: {means} on average", 'font-size="14" font-weight="bold"')
    yield f'<path d="M{left} {bottom}H{_WIDTH - _MARGIN}" stroke="#888"/>'
    for place, number in enumerate(numbers):
        for at, odds in enumerate(every):
            height, width = 120 * odds.rounds.get(number, 0) / highest, 0.8 * slot / len(every)
            yield _box(left + slot * (place + 0.1) + width * at, bottom - height, width, height, "#555", at > 0)
        if place % math.ceil(26 / slot) == 0:
            yield text(left + slot * (place + 0.5), bottom + 16, str(number), 'text-anchor="middle"')
