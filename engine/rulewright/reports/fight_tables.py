"""A fight's odds as tables, for a terminal, a page or a spreadsheet."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from statistics import fmean
from typing import NamedTuple

from rulewright.analysis.fights.naming import stem
from rulewright.analysis.fights.results import DayOdds, FightOdds
from rulewright.analysis.fights.shapes import DayWear
from rulewright.analysis.fights.studies import Found, Study
from rulewright.language.values import as_text, to_json

from .escaping import csv_text
from .fight_words import decimals_of, outcomes, percent, succeeds, with_interval, with_margin
from .heat_maps import HeatMap, heading_of, heat_map

_DOINGS = ("deals", "takes", "heals", "falls", "out for good")


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    bars: Sequence[float] = ()
    """A chance to draw beside each row."""
    ends_in_words: bool = False
    """The last column holds no figures to line up."""


def who_wins(study: Study) -> list[Table]:
    if study.across:
        return [Table(*each.as_table()) for each in heat_maps(study)]
    return [_sweep(study) if study.vary else _one_case(study)]


def _one_case(study: Study) -> Table:
    case, found = study.cases[0], outcomes(study)
    rows = [[name, *map(with_interval, case.odds, chances)] for name, chances in found.items()]
    if case.changes is None:
        return Table("", [], rows, [chances[0] for chances in found.values()])
    changes = [with_margin(each, decimals_of(*case.odds)) for each in case.changes.values()]
    rows = [[*row, *(changes[at : at + 1] or [""])] for at, row in enumerate(rows)]
    if rounds := [f"{odds.mean_rounds:.1f}" for odds in case.odds if isinstance(odds, FightOdds)]:
        rows.append(["mean rounds", *rounds, ""])
    return Table("", ["", *study.rulesets, "change in points"], rows)


def _sweep(study: Study) -> Table:
    """Beside a second ruleset there is room only for the first side."""
    found, side, name = outcomes(study), next(iter(study.sides)), heading_of(study.vary or "")
    rows = []
    for at, case in enumerate(study.cases):
        first = case.odds[0]
        if changes := case.changes:
            cells = [with_interval(odds, odds.wins.get(side, 0.0)) for odds in case.odds]
            cells += [with_margin(changes[side], decimals_of(*case.odds)) if side in changes else ""]
        else:
            cells = [with_interval(first, chances[at]) for chances in found.values()]
            cells += [f"{first.mean_rounds:.1f}"] if isinstance(first, FightOdds) else []
        rows.append([as_text(case.value), *cells])
    if len(study.rulesets) > 1:
        return Table(f"The chance that {succeeds(study)}", [name, *study.rulesets, "change in points"], rows)
    bars = [case.odds[0].wins.get(side, 0.0) for case in study.cases]
    return Table("", [name, *found, *["rounds"] * (not study.is_day)], rows, bars)


def heat_maps(study: Study) -> list[HeatMap]:
    """The first side's chance, under each ruleset. A grid that is still being played has only its whole rows."""
    side, columns = next(iter(study.sides)), len({case.values[1] for case in study.cases})
    cases, maps = study.cases[: len(study.cases) // columns * columns], []
    for at, label in enumerate(study.rulesets):
        chances = [case.odds[at].wins.get(side, 0.0) for case in cases]
        title = f"The chance that {succeeds(study)}" + f" ({label})" * (len(study.rulesets) > 1)
        maps.append(
            heat_map(title, study.varied, [case.values for case in cases], list(map(percent, chances)), chances)
        )
    return maps


def groups(odds: FightOdds) -> dict[str, list[str]]:
    """Copies together, by what to call them. Those who were out for good before it began are not among them."""
    found: dict[str, list[str]] = {}
    for side, members in odds.sides.items():
        copies = defaultdict(list)
        for name in (each for each in members if each not in odds.already_gone):
            copies[stem(name)].append(name)
        for name, names in copies.items():
            label = f"each {name} ({len(names)})" if len(names) > 1 else names[0]
            found[f"{label} of the {side}" if label in found else label] = names
    return found


def who_did_what(every: Sequence[FightOdds]) -> Table | None:
    """Of two sets of odds, each cell has both figures. Where whoever falls is out for good, one column says so."""
    every = [odds for odds in every if odds.characters and groups(odds)]
    if not every:
        return None
    has_health = every[0].doings.has_health
    has_healing = any(each["healed"] for odds in every for each in odds.characters.values())
    shown = has_health, has_health, has_healing, any(odds.can_rise for odds in every), True
    found = [{label: _doings(odds, names) for label, names in groups(odds).items()} for odds in every]
    rows = []
    for label in {label: None for each in found for label in each}:
        figures = zip(*(each.get(label, ["-"] * len(shown)) for each in found), strict=True)
        rows.append([label, *(" → ".join(dict.fromkeys(cell)) for cell in compress(figures, shown))])
    return Table("", ["in an average fight", *compress(_DOINGS, shown)], rows)


def _doings(odds: FightOdds, names: list[str]) -> list[str]:
    every = [odds.characters[name] for name in names]
    means = (fmean(each[key] for each in every) for key in ("dealt", "taken", "healed"))
    fell, gone = (fmean(each[key]["chance"] for each in every) for key in ("fell", "gone"))
    # In a solved fight only the second is exact, and no one goes without falling.
    return [*(f"{each:.1f}" for each in means), percent(max(fell, gone)), percent(gone)]


def spending(odds: FightOdds) -> Table | None:
    """The most first, and nothing that is spent in fewer than one fight of twenty."""
    rows = []
    for who, names in groups(odds).items() if odds.characters else ():
        spent = [odds.characters[name]["spent"] for name in names]
        means = {label: fmean(each.get(key, 0) for each in spent) for key, label in odds.doings.labels.items()}
        labels = sorted((each for each in means if means[each] >= 0.05), key=lambda each: -means[each])
        rows += [[who, ", ".join(f"{each} {means[each]:.1f}" for each in labels)]] if labels else []
    return Table("", ["", "spends"], rows, ends_in_words=True) if rows else None


def fights_of(day: DayOdds, title: str = "") -> Table:
    rows = []
    for number, (odds, reached, start) in enumerate(zip(day.fights, day.reached, day.starts, strict=True), 1):
        foes = ", ".join(side for side in odds.sides if side != day.side)
        if start is None:
            rows.append([f"{number}. {foes}", "never", "", "", ""])
        else:
            won, worn = with_interval(odds, odds.wins[day.side]), _worn(start, day)
            rows.append([f"{number}. {foes}", percent(reached), won, f"{odds.mean_rounds:.1f}", worn])
    header = ["fight", "reached", "won, if reached", "rounds", "they start it with"]
    return Table(title, header, rows, ends_in_words=True)


def _worn(start: DayWear, day: DayOdds) -> str:
    """Of what they can spend, only the few that are lowest."""
    everyone, labels = len(day.gone), day.fights[0].doings.labels
    parts = [] if start["health"] is None else [f"health {start['health']:.0%}"]
    parts += [f"{start['standing']:.1f} of {everyone} standing"] if start["standing"] < everyone - 0.05 else []
    lowest = sorted(start["left"].items(), key=lambda each: each[1])[:3]
    return ", ".join(parts + [f"{labels[key]} {share:.0%}" for key, share in lowest if share < 0.995]) or "all standing"


def as_csv(study: Study) -> str:
    """One figure a row. That of dealt, taken, healed and spent is a mean, and stands under `value`."""
    versus = len(study.rulesets) > 1
    header = [*study.varied, *["ruleset"] * versus, *["fight"] * study.is_day]
    rows: list[Sequence[object]] = [[*header, "figure", "of", "value", "chance", "low", "high"]]
    for case in study.cases:
        for label, odds in zip(study.rulesets, case.odds, strict=True):
            rows += [[*case.values, *[label] * versus, *row] for row in _figures(odds)]
    return csv_text(rows)


def _figures(odds: Found) -> Iterator[Sequence[object]]:
    def row(figure: str, of: str, value: object, chance: float) -> Sequence[object]:
        return figure, of, value, chance, *(odds.interval(chance) or (None, None))

    if isinstance(odds, DayOdds):
        yield "", *row("survives", odds.side, "", odds.survives)
        for number, (fight, reached) in enumerate(zip(odds.fights, odds.reached, strict=True), 1):
            yield number, *row("reached", "", "", reached)
            yield from ((number, *each) for each in _figures(fight) if reached)
        return
    yield from (row("wins", side, "", chance) for side, chance in odds.wins.items())
    yield from (row("draw", "", "", odds.draw), row("undecided", "", "", odds.undecided))
    yield from (row("out", name, "", chance) for name, chance in odds.out.items())
    yield from (row("losses", side, *each) for side, chances in odds.losses.items() for each in chances.items())
    yield from (row("rounds", "", *each) for each in odds.rounds.items())
    for name, rows in odds.of.items():
        yield from (row("of", name, as_text(to_json(value)), chance) for value, chance in rows)
    for name, own in odds.characters.items():
        for key in ("fell", "gone"):
            yield key, name, "", own[key]["chance"], *(own[key]["interval"] or (None, None))
        means = (
            {"dealt": own["dealt"], "taken": own["taken"], "healed": own["healed"]} if odds.doings.has_health else {}
        )
        means |= {f"spent {key}": amount for key, amount in own["spent"].items()}
        yield from ((key, name, mean, None, None, None) for key, mean in means.items())
