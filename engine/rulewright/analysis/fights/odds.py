"""Chooses between solving a fight and playing it."""

from rulewright.compiler.loading.garbage import collection_paused
from rulewright.language.budget import Budget
from rulewright.language.primitives import Invoke, Roll, Routine, walk
from rulewright.language.problems import Error, Fault, counted

from .fight import Fight
from .simulator import Simulator
from .solving import FightSolver, MayFail, TooLarge
from .tally import Tally

DEFAULT_RUNS = 2_000
FIRST_FEW = 100
"""If none of so many fights ends, no more are played unless they were asked for."""
_ASKED, _UNASKED = 6, 0.35
"""The work that solving may take, as a multiple of the limit for odds. Unasked, that is about a second."""
_MOST_IN_ANY_ORDER = 4
"""More have too many orders between them for a try to be worth even its setting up."""


def solved(fight: Fight, exact: bool, seed: int) -> Tally | None:
    """None if it is to be played instead. With `exact`, that is an error."""
    limits, size = fight.program.limits, len(fight.side_of)
    share = _ASKED if exact else _UNASKED / max(1, size - 2) ** 2  # a crowd can seldom be solved at all
    cause = f"with {counted(size, 'character')} it can go too many ways"
    is_crowd = size > _MOST_IN_ANY_ORDER and not fight.rule.by_side and fight.rolls_order(0)
    if is_crowd and not exact and fight.initiative and _rolls_dice(fight.initiative):
        return None
    try:
        with collection_paused(), Budget(limits, int(limits.odds_work * share)) as budget:
            if not fight.opening:
                return FightSolver(fight, 4 * limits.odds_states).solve()
    except TooLarge:
        pass
    except (MayFail, Fault, Error, RecursionError):
        if exact and budget.work_left >= 0:
            with Simulator(seed) as simulator:  # which words the fault, if it comes up
                simulator.tally(fight, range(1, DEFAULT_RUNS + 1))
            cause = "its rules do something that can only be played, or can fail in a way too rare to come up in play"
    if exact:
        raise Error(f"this fight cannot be solved: {cause}; estimate it with --runs {DEFAULT_RUNS}", "too-large")
    return None


def _rolls_dice(routine: Routine, depth: int = 4) -> bool:
    steps = walk(routine.body)
    return any(type(e) is Roll or (type(e) is Invoke and depth and _rolls_dice(e.routine, depth - 1)) for e in steps)
