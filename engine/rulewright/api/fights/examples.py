"""The odds that an example of a whole fight is held to."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from rulewright.analysis.fights.fight import DEFAULT_ROUNDS, Fight, Start
from rulewright.analysis.fights.results import FightOdds
from rulewright.analysis.odds.results import Odds
from rulewright.play.fight_examples import fight_figure
from rulewright.play.runs import Task

from .odds import Session, Trial

_SEED = 1
_ROUNDING = Fraction(1, 10**9)


def fight_example_odds(task: Task, answers: Any, outputs: Sequence[str]) -> Odds:
    """Those that `fight --seed 1` gives, so that a test comes out the same every time."""
    program, cast = task.program, task.cast
    assert cast is not None
    watched = [name for name in outputs if not fight_figure(cast, name)]
    fight = Fight(program, cast, Start(), DEFAULT_ROUNDS, answers, watched)
    with Session(program.limits, None, _SEED, False, None, 1) as session:
        found = session.bare_odds(Trial(fight), session.runs)
    assert isinstance(found, FightOdds)
    yes_or_no = {f"wins.{side}": chance for side, chance in found.wins.items()}
    yes_or_no |= {f"out.{name}": chance for name, chance in found.out.items()}
    yes_or_no |= {"draw": found.draw, "undecided": found.undecided}
    chances: dict[str, Any] = {name: [(True, chance), (False, 1 - chance)] for name, chance in yes_or_no.items()}
    chances |= {f"losses.{side}": each.items() for side, each in found.losses.items()}
    chances |= {"rounds": found.rounds.items(), **found.of}

    def least(chance: float) -> Fraction:
        """A solved chance is only within 1e-9 of the truth, so it is given as a range."""
        if found.runs:
            return Fraction(round(chance * found.runs), found.runs)
        return max(Fraction(0), Fraction(chance) - _ROUNDING / 100)

    tables = {name: {value: least(chance) for value, chance in chances[name]} for name in outputs}
    return Odds(tables, Fraction(0) if found.runs else _ROUNDING, Fraction(0), {})
