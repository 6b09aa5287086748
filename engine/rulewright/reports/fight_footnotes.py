"""What stands under a fight's odds: the questions that came up, what was assumed, and how the figures were found."""

from collections import defaultdict
from collections.abc import Iterator

from rulewright.analysis.fights.naming import stem
from rulewright.analysis.fights.results import DayOdds, FightOdds, mean_of
from rulewright.analysis.fights.shapes import FightQuestion
from rulewright.analysis.fights.studies import Study
from rulewright.analysis.odds.results import Z95
from rulewright.language.problems import counted, listed, shorten
from rulewright.language.values import as_answer

from .fight_words import percent, verb

_MOST_SIDES = 4


def footnotes(study: Study, flags: bool) -> Iterator[str]:
    fight = study.all_odds[0] if study.is_plain else None
    if isinstance(fight, FightOdds):
        if fight.doings.uncredited >= 0.05:
            yield f"No one is credited with {fight.doings.uncredited:.1f} of the harm in an average fight."
        if questions := sorted(fight.doings.questions, key=lambda each: -each["asked"]):
            yield f"Asked in an average fight: {'; '.join(map(_question, questions))}."
    yield from _assumed(study, flags)
    yield from _left_out(study)
    yield from _caveats(study, flags)
    yield method(study)
    if flags and isinstance(fight, FightOdds):
        yield _to_watch(fight)


def _question(question: FightQuestion) -> str:
    name, asked = question["name"].replace("_", " ").replace("@", " for "), question["asked"]
    often = f"{asked:.1f} times" if asked >= 0.095 else f"once in {1 / asked:,.0f} fights"
    answers = [(each["value"], each["share"]) for each in question["answers"]]
    if len(answers) == 1:
        how = f"always {_answer(answers[0][0])}"
    elif all(type(value) is bool for value, _ in answers):
        how = f"{percent(dict(answers)[True])} yes"
    elif answers[0][1] >= 0.75:
        how = f"mostly {_answer(answers[0][0])}"
    elif all(type(value) is int for value, _ in answers):
        how = f"{mean_of(dict(answers)):.1f} on average"
    else:
        how = listed((f"{_answer(value)} in {percent(share)}" for value, share in answers), most=3)
    return f"{name} {often} ({how})"


def _answer(value: object) -> str:
    return as_answer(value) or "nothing"


def _assumed(study: Study, flags: bool) -> Iterator[str]:
    """With `flags`, each comes with what to type to change it."""
    values: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for each in (each for odds in study.all_odds for each in odds.assumptions):
        values[each["name"], each["label"]][as_answer(each["value"])] = None
    parts = []
    for (name, label), found in values.items():
        chosen = f"{name}=" * flags + listed(found, "or", most=5)
        parts.append(chosen if flags and label.lower() == name.replace("_", " ") else f"{label} ({chosen})")
    if parts:
        yield f"Assumed: {'; '.join(parts)}."


def _left_out(study: Study) -> Iterator[str]:
    lacking: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
    for name, left_out in (each for odds in study.all_odds for each in odds.left_out.items()):
        lacking[tuple(shorten(each.rstrip("."), 200) for each in left_out)][stem(name)] = None
    if parts := [f"{listed(left_out, most=40)} ({', '.join(names)})" for left_out, names in lacking.items()]:
        yield f"Left out: {'; '.join(parts)}."


def _caveats(study: Study, flags: bool) -> Iterator[str]:
    every = [one for odds in study.all_odds for one in (odds.fights if isinstance(odds, DayOdds) else [odds])]
    if every[0].first_turn:
        yield f"It starts in {every[0].first_turn}'s turn, before they have acted."
    elif every[0].last_turn:
        yield f"It starts after {every[0].last_turn}'s turn, since they have acted."
    is_said = study.is_plain and not study.is_day and every[0].undecided > 1 - 1e-9
    if any(odds.undecided >= 0.005 for odds in every) and not is_said:
        limit, then = counted(every[0].round_limit, "round"), ", and ends the day" * study.is_day
        yield f"A fight that is still going after {limit} is undecided{then}{' (see --rounds)' * flags}."


def method(study: Study) -> str:
    every = study.all_odds
    played = [odds for odds in every if odds.runs]
    if not played:
        doings = next((each.doings for each in every if isinstance(each, FightOdds) and each.characters), None)
        if doings and not study.vary:
            return f"Solved exactly; but who did what is from {counted(doings.runs, 'fight')}, seed {doings.seed}."
        return "Solved exactly." if doings else "Solved exactly, with no fights played."
    runs, each = [odds.runs or 0 for odds in played], " for each figure" * (len(every) > 1)
    margin = ", with 95% intervals"
    if study.across:
        margin = f", each within {50 * Z95 / max(runs) ** 0.5:.1f} points 95% of the time"
    solved = " A figure with none was solved exactly." * (len(played) < len(every) and not study.across)
    return f"{counted(max(runs), 'day' if study.is_day else 'fight')}{each}, seed {played[0].seed}{margin}.{solved}"


def _to_watch(odds: FightOdds) -> str:
    wins = list(odds.doings.first_wins.items())[:_MOST_SIDES]
    ways = [f"--watch {number} ({side} {verb(side, odds.sides, 'win')})" for side, number in wins]
    return f"To see one blow by blow, add --seed {odds.doings.seed} and {listed(ways or ['--watch 1'], 'or')}."
