"""Chooses between solving a fight and playing it."""

from rulewright.compiler.loading.garbage import collection_paused
from rulewright.language.budget import Budget
from rulewright.language.problems import Error, Fault, counted

from .fight import Fight
from .simulator import Simulator
from .solving import FightSolver, MayFail, TooLarge
from .tally import Tally

DEFAULT_RUNS = 2_000
FIRST_FEW = 100
"""If none of so many fights ends, no more are played unless they were asked for."""
_QUICK, _QUICK_DUEL = 8, 2
"""A fight is solved unasked if it takes no more than one part in so many of the limits for odds."""


def solved(fight: Fight, exact: bool, seed: int) -> Tally | None:
    """None if it is to be played instead. With `exact`, that is an error."""
    limits, share = fight.program.limits, 1 if exact else _QUICK_DUEL if len(fight.side_of) == 2 else _QUICK
    cause = f"with {counted(len(fight.side_of), 'character')} it can go too many ways"
    try:
        with collection_paused(), Budget(limits, limits.odds_work // share) as budget:
            if not fight.opening:
                return FightSolver(fight, limits.odds_states // share**2).solve()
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
