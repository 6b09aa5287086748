"""Who did what in the fights that were played, and how worn they were as each began."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from rulewright.analysis.odds.results import wilson_interval
from rulewright.characters.features import held_by, label_of
from rulewright.characters.state import TURN_EVENTS
from rulewright.language.values import Value, from_key, to_json

from .fight import Day, Fight
from .questions import questions_in
from .shapes import DayWear, FightChance, FightCharacter, FightQuestion
from .tally import Tally


class Doings:
    """Means for one fight. With no fights played it is empty."""

    def __init__(self, fight: Fight, tally: Tally | None, seed: int | None, gone: Mapping[str, FightChance]) -> None:
        self.runs, self.seed = tally.played if tally else 0, seed or 0
        self.has_health = fight.cast.rules.health is not None
        self.labels = _lasting(fight)
        """Of what can be spent, and does not simply come back each round."""
        self.characters: dict[str, FightCharacter] = {}
        self.questions: list[FightQuestion] = []
        self.first_wins: dict[str, int] = {}
        self.uncredited = 0.0
        if not (tally and (runs := tally.played)):
            return
        spent: dict[str, dict[str, float]] = defaultdict(dict)
        for (name, resource), amount in tally.spent.items():
            spent[name] |= {resource: float(amount / runs)} if amount else {}
        for name, chance in gone.items():
            fell = tally.fell[name] / runs
            self.characters[name] = {
                "dealt": float(tally.dealt[name] / runs),
                "taken": float(tally.taken[name] / runs),
                "healed": float(tally.healed[name] / runs),
                "spent": spent[name],
                "fell": {"chance": fell, "interval": wilson_interval(fell, runs)},
                "gone": chance,
            }
        self.uncredited = float(tally.uncredited / runs)
        self.first_wins = {side: tally.first_win[side] for side in fight.sides if side in tally.first_win}
        self.questions = _questions(fight, tally)


def _questions(fight: Fight, tally: Tally) -> list[FightQuestion]:
    found: list[FightQuestion] = []
    for question in questions_in(fight.program) if tally.asked else ():
        answers = Counter[Value]()
        for (place, answer), count in tally.asked.items():
            if any(id(each.ask) == place for each in question.places):
                answers[answer] += count
        if times := answers.total():
            found.append(
                {
                    "name": question.key,
                    "prompt": question.prompt,
                    "asked": times / tally.played,
                    "answers": [{"value": to_json(from_key(k)), "share": n / times} for k, n in answers.most_common()],
                }
            )
    return found


def _lasting(fight: Fight) -> dict[str, str]:
    """A feature with only one thing to spend goes by its own label."""
    program, rules = fight.program, fight.cast.rules
    found = {name: program.label_of(name, rules.sheet[name]) for name in rules.refills}
    for _, held in (pair for each in fight.cast.characters.values() for pair in held_by(rules, each)):
        feature = rules.played_as[held.name]
        shown = {name: feature.fields[name] for name in feature.refills if not feature.fields[name].advanced}
        for name, field in shown.items():
            own = f" ({program.label_of(name, field)})" * (len(shown) > 1)
            found[f"{held.called}.{name}"] = label_of(rules, held) + own
    return {name: label for name, label in found.items() if set(fight.resources[name]).isdisjoint(TURN_EVENTS)}


def wear(day: Day, tally: Tally, first: Tally) -> DayWear | None:
    """None if no day reached the fight. What has no full value is a share of what they began the day with."""
    if not tally.played:
        return None

    def mean(what: str, of: Tally = tally) -> float:
        return float(sum(of.at_start[name, what] for name in day.carried) / of.played)

    full = mean("full health") or mean("health", first)
    left = {each: mean(each) / whole for each in _lasting(day.fights[0]) if (whole := mean(each, first)) > 0}
    return {
        "standing": len(day.carried) - mean("defeated"),
        "health": mean("health") / full if full else None,
        "left": left,
    }
