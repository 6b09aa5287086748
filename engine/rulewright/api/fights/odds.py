"""The odds of fights that have been set up: solved where that is quick, and otherwise played."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

from rulewright.analysis.fights.fight import Day, Fight
from rulewright.analysis.fights.odds import DEFAULT_RUNS, FIRST_FEW, solved
from rulewright.analysis.fights.results import DayOdds, FightOdds
from rulewright.analysis.fights.simulator import Simulator
from rulewright.analysis.fights.studies import Found
from rulewright.analysis.fights.tally import Tally
from rulewright.api.encounters.encounter import Encounter, history_of
from rulewright.api.rulesets import Progress
from rulewright.language.dice.supply import Supply
from rulewright.language.limits import Limits, exceeded
from rulewright.language.problems import Error

from .setups import Terms, of_encounter

_FIRST_ESTIMATE, *_SHARPER = 30, 100, 300, 900, 3_000, 10_000, 30_000, 100_000, 300_000


class Trial:
    """The fights of one setup that have been played so far."""

    def __init__(self, subject: Fight | Day) -> None:
        self.subject = subject
        self.tallies: list[Tally] = []
        self.solution: Tally | None = None

    @property
    def played(self) -> int:
        return self.tallies[0].played if self.tallies else 0


class Session(ExitStack):
    """Plays and solves for one question, on the same dice throughout. `progress` is told how many fights are done."""

    def __init__(
        self, limits: Limits, runs: int | None, seed: int | None, exact: bool, progress: Progress, cores: int | None
    ) -> None:
        super().__init__()
        _check(runs, exact, cores, limits)
        self.runs, self.seed, self.done = runs or DEFAULT_RUNS, chosen_seed(seed, limits), 0
        self._asked_for, self._exact, self._progress, self._cores = runs, exact, progress, cores
        self._solving = runs is None
        self._solving_seed = 1 if seed is None else seed
        """A solved fight prints the same each time."""
        self._simulators: dict[int, Simulator] = {}

    def simulator(self, seed: int) -> Simulator:
        if seed not in self._simulators:
            self._simulators[seed] = self.enter_context(Simulator(seed, self._cores, self._count))
        return self._simulators[seed]

    def _count(self, played: int) -> None:
        self.done += played
        if self._progress:
            self._progress(self.done)

    @property
    def warnings(self) -> list[str]:
        return [each.warning for each in self._simulators.values() if each.warning]

    def play(self, trial: Trial, runs: int) -> Found:
        """Plays on until there are so many."""
        subject, simulator, numbers = trial.subject, self.simulator(self.seed), range(trial.played + 1, runs + 1)
        if numbers:
            more = simulator.day(subject, numbers) if isinstance(subject, Day) else [simulator.tally(subject, numbers)]
            for tally, added in zip(trial.tallies, more, strict=False):
                tally.merge(added)
            trial.tallies = trial.tallies or list(more)
        if isinstance(subject, Day):
            return DayOdds(subject, trial.tallies, self.seed)
        return FightOdds(subject, trial.tallies[0], trial.played, self.seed)

    def _solve(self, trial: Trial) -> Tally | None:
        """Once one fight is too large to solve, no other is tried."""
        if isinstance(trial.subject, Day):
            if self._exact:
                raise Error("a day is always played, never solved, so leave out exact")
        elif self._solving and not trial.solution:
            trial.solution = solved(trial.subject, self._exact, self._solving_seed)
            self._solving = trial.solution is not None
        return trial.solution

    def _as_solved(self, trial: Trial, solution: Tally, sampled: bool) -> FightOdds:
        """Who did what is found only by playing."""
        fight = trial.subject
        assert isinstance(fight, Fight)
        sample = self.simulator(self._solving_seed).tally(fight, range(1, self.runs + 1)) if sampled else None
        return FightOdds(fight, solution, None, self._solving_seed, sample)

    def sharpening(self, trials: Sequence[Trial], gradually: bool = False) -> Iterator[list[Found]]:
        """Their odds; and `gradually`, rougher ones on the way, each from as many fights as the other."""
        end = self.done + sum(self.runs - each.played for each in trials)
        if gradually and not self._exact and self.runs > _FIRST_ESTIMATE:
            yield [self.play(each, _FIRST_ESTIMATE) for each in trials]
        settled = list(map(self._settled, trials))
        for runs in (*(each for each in _SHARPER if gradually and each < self.runs and not all(settled)), self.runs):
            found = [odds or self.play(each, runs) for odds, each in zip(settled, trials, strict=True)]
            self._count(max(0, end - self.done) if runs == self.runs else 0)
            yield found

    def _settled(self, trial: Trial) -> Found | None:
        """Its odds, if more fights would add nothing: it is solved, or it never ends."""
        if solution := self._solve(trial):
            return self._as_solved(trial, solution, sampled=not self._exact)
        few = None if self._asked_for else self.play(trial, FIRST_FEW)
        return few if isinstance(few, FightOdds) and few.undecided == 1 else None

    def bare_odds(self, trial: Trial, runs: int) -> Found:
        """Solved with no fight played beside it, or else from so many."""
        solution = self._solve(trial)
        return self._as_solved(trial, solution, sampled=False) if solution else self.play(trial, runs)

    def odds(self, trial: Trial) -> Found:
        return next(self.sharpening([trial]))[0]


def encounter_odds(
    encounter: Encounter, runs: Any, seed: Any, terms: Terms, exact: bool, progress: Progress, cores: int | None
) -> FightOdds:
    program = history_of(encounter).program
    with Session(program.limits, runs, seed, exact, progress, cores) as session:
        odds = session.odds(Trial(of_encounter(encounter, program, (), terms).subject))
    assert isinstance(odds, FightOdds)
    return odds


def _check(runs: object, exact: bool, cores: object, limits: Limits) -> None:
    if runs is not None and (type(runs) is not int or runs < 1):
        raise Error("the number of fights to play must be a whole number of 1 or more")
    if isinstance(runs, int) and runs > limits.simulated_runs:
        raise exceeded(limits, "simulated_runs").as_error()
    if runs is not None and exact:
        raise Error("a fight is either solved or played, so ask for exact or for runs, not both")
    if cores is not None and (type(cores) is not int or cores < 1):
        raise Error("the number of cores must be a whole number of 1 or more")


def chosen_seed(seed: int | None, limits: Limits) -> int:
    """A new one is short, since it is typed again to watch a fight."""
    chosen = Supply(None, seed, limits).seed or 0
    return chosen % 100_000 if seed is None else chosen
