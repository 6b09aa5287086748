"""The words and figures that every report of a fight shares."""

import re
from collections.abc import Mapping, Sequence

from rulewright.analysis.fights.results import Chances, FightOdds
from rulewright.analysis.fights.shapes import FightChange
from rulewright.analysis.fights.studies import Case, Study
from rulewright.language.values import Value, as_text, is_number


def verb(side: str, sides: Mapping[str, Sequence[str]], plural: str) -> str:
    """The orks win, but the squad wins, and so do Marcus and the boss."""
    is_plural = list(sides.get(side, ())) != [side] and re.search(
        r"(?<![sui])s$|men$|folk$|dead$|people$|^us$|^them$", side, re.I
    )
    return plural if is_plural else plural + "s"


def named(side: str, sides: Mapping[str, Sequence[str]]) -> str:
    """As it stands in a sentence: the squad, but Kell, and Chaos."""
    is_common = side[:1].islower() and list(sides.get(side, ())) != [side] and len(side) > 2
    return f"the {side}" if is_common and side != "them" and not side.startswith("the ") else side


def doing(side: str, sides: Mapping[str, Sequence[str]], plural: str, first: bool = False) -> str:
    """The side and its verb. With `first`, they start a sentence."""
    words = f"{named(side, sides)} {verb(side, sides, plural)}"
    return "T" + words[1:] if first and words.startswith("the ") else words


def succeeds(study: Study, side: str | None = None, first: bool = False) -> str:
    """The party wins, or lasts the day."""
    side = side or next(iter(study.sides))
    return (
        doing(side, study.sides, "last", first) + " the day" if study.is_day else doing(side, study.sides, "win", first)
    )


def percent(chance: float, decimals: int = 0) -> str:
    """Never 0% or 100% for what is only nearly so."""
    least = 0.1**decimals
    if 1e-10 < chance < least / 200 or 1 - least / 200 <= chance < 1 - 1e-10:
        return f"<{least:.{decimals}f}%" if chance < 0.5 else f">{100 - least:.{decimals}f}%"
    return f"{chance:.{decimals}%}"


def decimals_of(*every: Chances) -> int:
    """No more than the number of fights can bear."""
    return 1 if all(odds.runs is None or odds.runs >= 20_000 for odds in every) else 0


def rounded(odds: Chances, chance: float) -> str:
    return percent(chance, decimals_of(odds))


def with_interval(odds: Chances, chance: float) -> str:
    return between(chance, odds.interval(chance), decimals_of(odds))


def between(chance: float, interval: Sequence[float] | None, decimals: int = 0) -> str:
    """The ends get as many decimals as it takes to tell them apart."""
    if interval is None:
        return percent(chance, decimals)
    shown = ([f"{100 * end:.{digits}f}" for end in interval] for digits in range(decimals, 9))
    low, high = next(each for each in shown if each[0] != each[1])
    return f"{percent(chance, decimals)} ({low} to {high})"


def points(change: float, decimals: int) -> str:
    return f"{100 * change:+.{decimals}f}".replace("-", "−") if round(100 * change, decimals) else "0"


def with_margin(found: FightChange, decimals: int) -> str:
    ends = [points(end, decimals) for end in found["interval"] or ()]
    return points(found["change"], decimals) + (f" ({ends[0]} to {ends[1]})" if ends else "")


def outcomes(study: Study) -> dict[str, list[float]]:
    """Each way to end that can happen, with its chance in each set of odds."""
    every, sides = study.all_odds, study.sides
    found = {}
    for side in sides:
        doing_what = f"{verb(side, sides, 'last')} the day" if study.is_day else verb(side, sides, "win")
        found[f"{side} {doing_what}"] = [odds.wins.get(side, 0.0) for odds in every]
    fights = [odds for odds in every if isinstance(odds, FightOdds)]
    others = {"a draw": [odds.draw for odds in fights], "undecided": [odds.undecided for odds in fights]}
    return found | {name: chances for name, chances in others.items() if max(chances, default=0) > 1e-10}


def in_words(name: str) -> str:
    """What is varied, as it stands in a sentence."""
    if name.endswith(("+", "-")):
        return f"what is {'added to' if name[-1] == '+' else 'taken from'} {in_words(name[:-1])}"
    who, *fields = re.split(r"\.(?! )", name)  # not at the dot in Dr. Who
    if not fields:
        return who.replace("_", " ")
    if fields[-1] == "copies":
        return f"copies of {[who, *fields][-2]}" + f" among the {who}" * (len(fields) > 1)
    return f"{who}'s {' '.join(fields).replace('_', ' ')}".replace("s's ", "s' ")


def setting_of(name: str, value: Value) -> str:
    what, text = in_words(name.rstrip("+-")), as_text(value).replace("_", " ")
    if name.endswith(("+", "-")):
        if what.startswith("copies of "):
            return f"{text} {'more' if name[-1] == '+' else 'fewer'} {what}"
        if what.endswith(" features"):
            return f"{text} {'given to' if name[-1] == '+' else 'taken from'} {name.rpartition('.')[0]}"
        return f"{text} {'added to' if name[-1] == '+' else 'taken from'} {what}"
    if what.startswith("copies of "):
        return f"{text} {what}" if text != "1" else what.replace("copies of", "one", 1)
    return f"{what} {'at' if is_number(value) else 'as'} {text}"


def setting(study: Study, case: Case) -> str:
    return " and ".join(map(setting_of, study.varied, (case.value, case.across)))
