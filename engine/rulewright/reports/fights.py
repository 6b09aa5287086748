"""The answer to a question about a fight: a sentence, then tables, and whatever they leave unsaid."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from rulewright.analysis.fights.naming import stem
from rulewright.analysis.fights.results import DayOdds, FightOdds, change, mean_of, usual_range
from rulewright.analysis.fights.shapes import FightWords
from rulewright.analysis.fights.studies import Case, Found, Study, Target
from rulewright.language.problems import counted, listed
from rulewright.language.values import as_answer, as_text, is_number

from .fight_footnotes import footnotes
from .fight_tables import Table, fights_of, spending, who_did_what, who_wins
from .fight_words import doing, named, percent, rounded, setting, setting_of, succeeds, with_interval

_MOST_NAMED = 4
_MOST_VALUES = 8
_NEARLY_EVEN = 0.2
"""A lead of 60% to 40%."""

Block = Table | list[str]


def blocks(study: Study, flags: bool = True) -> list[Block]:
    """Tables and paragraphs. With `flags`, it says what to type next."""
    every, ends = study.all_odds, list(_ends(study))
    fights = [each for each in every if isinstance(each, FightOdds)]
    days = [each for each in every if isinstance(each, DayOdds)]
    found: list[Block | None]
    if fights and all(each.is_over for each in fights):
        return [*who_wins(study), ["The fight is already over.", *ends]]
    if study.is_plain and fights:
        found = [*who_wins(study), [_length(fights[0]), *_losses(fights[0]), *ends]]
        found += [who_did_what(fights), spending(fights[0])]
    elif study.is_plain:
        found = [headlines(study, flags), fights_of(days[0]), [*_gone(days[0]), *ends]]
    else:
        found = [headlines(study, flags), *who_wins(study)]
        found += [] if study.vary else [*map(fights_of, days, study.rulesets), who_did_what(fights)]
        found.append(ends)
    return [each for each in (*found, list(footnotes(study, flags))) if each]


def as_json(study: Study) -> FightWords:
    found = blocks(study, flags=False)
    return {
        "headline": " ".join(headlines(study, flags=False)),
        "tables": [{"title": e.title, "header": e.header, "rows": e.rows} for e in found if isinstance(e, Table)],
        "summary": [line for each in found if not isinstance(each, Table) for line in each],
    }


def headlines(study: Study, flags: bool) -> list[str]:
    first, side = study.cases[0], next(iter(study.sides))
    if study.target:
        return list(_nearest(study, study.target))
    if study.vary and len(study.cases) > 1:
        return [_span(study), *_evenness(study), *_doubt(study)]
    if len(first.odds) > 1:
        return list(_verdict(study, first, flags))
    chance, where = first.odds[0].wins.get(side, 0.0), f", with {setting(study, first)}" if study.vary else ""
    return [f"The chance that {succeeds(study)} is {with_interval(first.odds[0], chance)}{where}."]


def row_in_words(study: Study, case: Case) -> str:
    """One row of a sweep, to show while the rest are played."""
    side = study.target.side if study.target else next(iter(study.sides))
    chances = " → ".join(with_interval(odds, odds.wins.get(side, 0.0)) for odds in case.odds)
    return f"{' '.join(map('{}={}'.format, study.varied, case.values))}: {succeeds(study, side)} {chances}"


def _nearest(study: Study, target: Target) -> Iterator[str]:
    wanted, name = f"{100 * target.wanted:.3g}%", study.vary or ""
    chance = f"the chance that {succeeds(study, target.side)} is {with_interval(target.odds, target.chance)}"
    if target.reached:
        yield f"The nearest to {wanted} is with {setting_of(name, target.value)}: {chance}."
        return
    values = target.values
    among = f"from {values[0]} to {values[-1]}" if isinstance(values, range) else "in this list"
    yield f"No value {among} gives {wanted}. The nearest is with {setting_of(name, target.value)}: {chance}."
    misses = [case.odds[0].wins.get(target.side, 0.0) - target.wanted for case in study.cases]
    if isinstance(values, range) and min(misses) < 0 < max(misses):
        yield "The chance steps past it, so choose a neighbour and vary something finer."


def _span(study: Study) -> str:
    side = next(iter(study.sides))
    start = f"The chance that {succeeds(study)}" + f" ({study.rulesets[0]})" * (len(study.rulesets) > 1)

    def figure(case: Case) -> str:
        return rounded(case.odds[0], case.odds[0].wins.get(side, 0.0))

    worst, best = (end(study.cases, key=lambda case: case.odds[0].wins.get(side, 0.0)) for end in (min, max))
    first, last = study.cases[0], study.cases[-1]
    if figure(worst) == figure(best):
        return f"{start} is {figure(worst)} throughout."
    if study.across:
        return f"{start} runs from {figure(worst)} to {figure(best)}."
    if {figure(first), figure(last)} == {figure(worst), figure(best)} and _is_of_numbers(study):
        return (
            f"{start} runs from {figure(first)}, with {setting(study, first)}, to {figure(last)} with {last.values[0]}."
        )
    lowest = f"{figure(worst)}, with {as_text(worst.value).replace('_', ' ')}"
    return f"{start} is highest, at {figure(best)}, with {setting(study, best)}; and lowest, at {lowest}."


def _doubt(study: Study) -> Iterator[str]:
    """Among words, which is best is the answer, so it must not be left to luck."""
    side = next(iter(study.sides))
    best, *rest = sorted(study.cases, key=lambda case: -case.odds[0].wins.get(side, 0.0))
    intervals = [change(best.odds[0], case.odds[0], side)["interval"] for case in rest]
    close = [case.values[0] for case, interval in zip(rest, intervals, strict=True) if interval and interval[1] >= 0]
    if close and not (study.across or _is_of_numbers(study)):
        yield f"In so few fights, {best.values[0]} cannot be told from {listed(close, 'or', most=4)}."


def _is_of_numbers(study: Study) -> bool:
    return all(is_number(case.value) for case in study.cases)


def _verdict(study: Study, case: Case, flags: bool) -> Iterator[str]:
    side, found = next(iter((case.changes or {}).items()))
    low, high = found["interval"] or (found["change"], found["change"])
    what = "the day" if study.is_day else "who wins"
    if found["interval"] and case.odds[0].runs and case.odds[0].won == case.odds[1].won:
        yield f"{study.rulesets[1]} did not change {what} once in {case.odds[0].runs:,} tries."
    elif low <= 0 <= high and found["interval"]:
        more = f"More would tell: --runs {10 * (case.odds[1].runs or case.odds[0].runs or 0)}"
        yield f"If {study.rulesets[1]} changes {what}, it is by too little to show in so few fights."
        yield from [more] * flags
    elif abs(found["change"]) < 1e-9:
        yield f"{study.rulesets[1]} does not change {what}."
    else:
        before, after = (rounded(odds, odds.wins.get(side, 0.0)) for odds in case.odds)
        moves = f"{'raises' if found['change'] > 0 else 'lowers'} the chance that {succeeds(study)}"
        yield f"{study.rulesets[1]} {moves} from {before} to {after}."


def _lead(odds: Found, side: str) -> float:
    """Over the strongest of the other sides, in the fights that are won."""
    if isinstance(odds, DayOdds):
        return 2 * odds.survives - 1
    best = max(each for name, each in odds.wins.items() if name != side)
    return (odds.wins.get(side, 0.0) - best) / sum(odds.wins.values())


def _evenness(study: Study) -> list[str]:
    """Only where several numbers are swept: among words, the best and the worst are what matters."""
    if not _is_of_numbers(study) or len(study.cases) < 3:
        return []
    found = {label: words for at, label in enumerate(study.rulesets) if (words := _where_even(study, at))}
    if len(found) == len(study.rulesets) and len(same := set(found.values())) == 1:
        return [f"{'It' if len(found) == 1 else 'Either way it'} {same.pop()}."]
    starts = {label: "As it is," if label == "as it is" else f"With {label}" for label in found}
    return [f"{starts[label]} it {words}." for label, words in found.items()]


def _where_even(study: Study, at: int) -> str | None:
    side = next(iter(study.sides))
    cases = [case for case in study.cases if study.is_day or sum(case.odds[at].wins.values()) > 0]
    leads = [_lead(case.odds[at], side) for case in cases]
    if len(leads) < 2 or max(leads) - min(leads) < 1e-9:
        return None
    nearest = min(range(len(leads)), key=lambda number: abs(leads[number]))
    tips = [pair for pair in pairwise(range(len(leads))) if leads[pair[0]] * leads[pair[1]] < 0]
    if abs(leads[nearest]) <= _NEARLY_EVEN or (tips and study.across):
        return f"is most even with {setting(study, cases[nearest])}"
    if tips:
        return f"tips between {' and '.join(cases[each].values[0] for each in tips[0])}"
    leaning = "with" if leads[0] > 0 else "against"
    return f"is never even in this range: the odds are always {leaning} {named(side, study.sides)}"


def _length(odds: FightOdds) -> str:
    if odds.undecided > 1 - 1e-9:
        hint = " Check that each can harm the other, and that out_when can come true." * (odds.round_limit >= 20)
        return f"No side wins within {counted(odds.round_limit, 'round')}.{hint}"
    low, usual, high = usual_range(odds.rounds, (0.05, 0.5, 0.95))
    most = f"{high} or more" if high == odds.round_limit and odds.undecided else high
    spread = f", and {low} to {most} in nine fights of ten" if low < high else ""
    more = " or more" if usual == odds.round_limit and odds.undecided else ""
    return f"It lasts {counted(usual, 'round')}{more}{spread}."


def _losses(odds: FightOdds) -> Iterator[str]:
    """The cost to the first side. With no table of who did what, it names everyone, unless it is a duel."""
    if not odds.characters:
        names = [name for name in odds.gone if name not in odds.already_gone]
        if len(odds.gone) > 2 and any(odds.gone[name] for name in names):
            parts = (part for _, copies in groupby(names, stem) for part in _out(odds, [*copies]))
            yield f"Out for good: {', '.join(parts)}."
        return
    side, members = next(iter(odds.sides.items()))
    if len(members) > 1:
        who = "someone else" if odds.already_gone.intersection(members) else "someone"
        chance = percent(odds.loses_anyone[side])
        yield f"{doing(side, odds.sides, 'lose', first=True)} {who} for good in {chance} of fights."


def _out(odds: FightOdds, names: list[str]) -> list[str]:
    if len(names) == 1 or (len(names) <= _MOST_NAMED and len({percent(odds.gone[name]) for name in names}) > 1):
        return [f"{name} {percent(odds.gone[name])}" for name in names]
    low, high = (percent(end(odds.gone[name] for name in names)) for end in (min, max))
    return [f"each {stem(names[0])} {low if low == high else f'{low} to {high}'}"]


def _at_the_end(odds: FightOdds, where: str) -> Iterator[str]:
    for name, rows in odds.of.items():
        if all(type(value) is tuple and all(type(each) is str for each in value) for value, _ in rows):
            yield f"{name} at the end{where}: {_each_word(rows)}."
            continue
        numbers = {value: chance for value, chance in rows if value is not None and not isinstance(value, bool)}
        if (mean := mean_of(numbers)) is not None and len(rows) > 3:
            low, high = map(as_text, usual_range(numbers))
            yield f"{name} at the end{where}: {mean:.1f} on average, and {low} to {high} in nine fights of ten."
            continue
        likeliest = sorted(rows, key=lambda row: -row[1])[:_MOST_VALUES]
        shown = [row for row in rows if row in likeliest]
        parts = [f"{as_answer(value) or 'nothing'} in {percent(chance)}" for value, chance in shown]
        rest = sum(chance for _, chance in rows) - sum(chance for _, chance in shown)
        parts += [f"other values in {percent(rest)}"] if len(shown) < len(rows) else []
        yield f"{name} at the end{where}: {listed(parts)}" + ("." if mean is None else f"; {mean:.1f} on average.")


def _each_word(rows: Sequence[tuple[tuple[str, ...], float]]) -> str:
    """Of a list such as a character's conditions: the chance that each is in it."""
    chances: dict[str, float] = defaultdict(float)
    for words, chance in rows:
        for word in dict.fromkeys(words or ["none"]):
            chances[word.replace("_", " ")] += chance
    return listed(f"{word} in {percent(chances[word])}" for word in sorted(chances, key=lambda each: -chances[each]))


def _ends(study: Study) -> Iterator[str]:
    for case in study.cases:
        for label, odds in zip(study.rulesets, case.odds, strict=True):
            where = f" with {setting(study, case)}" if study.vary else ""
            where += f" ({label})" if len(case.odds) > 1 else ""
            if isinstance(odds, FightOdds):
                yield from _at_the_end(odds, where)
            for number, each in enumerate(odds.fights, 1) if isinstance(odds, DayOdds) else ():
                yield from _at_the_end(each, f" of fight {number}{where}") if each.runs else ()


def _gone(day: DayOdds) -> Iterator[str]:
    if any(day.gone.values()):
        yield f"Out for good by the day's end: {', '.join(f'{name} {percent(e)}' for name, e in day.gone.items())}."
