"""The odds of a whole fight, under one ruleset or two and over a sweep; and one fight told blow by blow."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from rulewright.analysis.fights.fight import DEFAULT_ROUNDS, Start
from rulewright.analysis.fights.odds import DEFAULT_RUNS
from rulewright.analysis.fights.shapes import FightStudyJson
from rulewright.analysis.fights.studies import Case, Study
from rulewright.analysis.odds.sweeps import read_sweep
from rulewright.api.encounters.encounter import Encounter
from rulewright.api.rulesets import Progress, Ruleset, Values, load
from rulewright.compiler.loading.loader import stacked
from rulewright.language.inputs import match_name
from rulewright.language.problems import Error
from rulewright.language.values import to_json
from rulewright.reports.fight_stories import FightStory, story_of
from rulewright.reports.fights import summary

from .files import FightFile
from .odds import chosen_seed, odds_of
from .sweeps import under, varied
from .workers import Setup

Subject = Encounter | FightFile | str | os.PathLike[str]
"""An encounter, a fight file's path, or the name of a bundled fight."""


class FightStudy(Study):
    """`cases` holds, for each value of `vary`, the odds under each of `rulesets`."""

    def to_json(self) -> FightStudyJson:
        return {
            "vary": self.vary,
            "rulesets": list(self.rulesets),
            "results": [
                {"value": to_json(case.value), "odds": [each.to_json() for each in case.odds], "change": case.changes}
                for case in self.cases
            ],
            "summary": summary(self, flags=False),
        }


def study_fight(
    fight: Subject,
    *,
    versus: Ruleset | str | None = None,
    vary: str | None = None,
    runs: int | None = None,
    seed: int | None = None,
    rounds: int = DEFAULT_ROUNDS,
    exact: bool = False,
    answers: Values = None,
    of: Sequence[str] | None = None,
    progress: Progress = None,
    cores: int | None = None,
) -> FightStudy:
    """Solved if that is quick, and else played 2,000 times. `runs` always plays, and `exact` never does."""
    labels, encounters = _under_each(fight, versus)
    name, values = (None, [None]) if vary is None else read_sweep(vary)
    start = _start(encounters[0])
    setups = [
        Setup(
            each.ruleset,
            varied(each, name, value, other.ruleset) if name else each._cast,
            start,
            rounds,
            _own(answers, each, other),
            of,
        )
        for value in values
        for each, other in zip(encounters, reversed(encounters), strict=True)
    ]
    found = odds_of(setups, runs, seed, exact, progress, cores)
    cases = [Case(value, found[at * len(labels) :][: len(labels)]) for at, value in enumerate(values)]
    return FightStudy(name, labels, cases)


def watch_fight(
    fight: Subject,
    number: int = 1,
    *,
    seed: int | None = None,
    rounds: int = DEFAULT_ROUNDS,
    answers: Values = None,
    versus: Ruleset | str | None = None,
    vary: str | None = None,
) -> FightStory:
    """The very fight that has this number among those played from the seed. With `versus`, it is under that ruleset."""
    encounters = _under_each(fight, versus)[1]
    encounter = encounters[-1]
    cast, limits = encounter._cast, encounter._program.limits
    if type(number) is not int or not 1 <= number <= limits.simulated_runs:
        raise Error(f"the fight to watch must be a whole number from 1 to {limits.simulated_runs:,}")
    if vary is not None:
        name, values = read_sweep(vary)
        if len(values) > 1:
            raise Error(f"only one fight can be watched, so give vary one value, as in {name}={values[0]}")
        cast = varied(encounter, name, values[0], encounters[0].ruleset)
    setup = Setup(encounter.ruleset, cast, _start(encounters[0]), rounds, _own(answers, encounter, encounters[0]), None)
    return story_of(setup.fight(), number, chosen_seed(seed, limits))


def fights_planned(vary: str | None, versus: bool, runs: int | None) -> int:
    """What `progress` counts up to. A fight that is solved counts as if it had been played."""
    return (len(read_sweep(vary)[1]) if vary else 1) * (2 if versus else 1) * (runs or DEFAULT_RUNS)


def _under_each(fight: Subject, versus: Ruleset | str | None) -> tuple[list[str], list[Encounter]]:
    """Each ruleset's id, and the fight under each."""
    subject = fight if isinstance(fight, Encounter | FightFile) else FightFile(fight)
    base = subject.ruleset
    if versus is None:
        return [base.id], [subject if isinstance(subject, Encounter) else subject.encounter()]
    other = versus if isinstance(versus, Ruleset) else load(versus, limits=base._program.limits)
    labels = [base.id, f"{other.id} (second)" if other.id == base.id else other.id]
    if other._program.fight is None and base._program.fight:
        if not other._program.house_rules:
            raise Error(f"{other.id} has no fight rule, so there is no fight under it to compare with")
        if other._program.system != base._program.system:
            raise Error(f"{other.id} has no fight rule, and is not a house rule for {base._program.system}")
        other = Ruleset(stacked(base._loaded, other._loaded))
    if isinstance(subject, Encounter):
        return labels, [subject, under(subject, other)]
    return labels, [
        subject.encounter(base, other._program.options),
        subject.encounter(other, base._program.options),
    ]


def _own(answers: Any, encounter: Encounter, other: Encounter) -> Any:
    """Without the answers to questions that only the other ruleset asks."""
    if not isinstance(answers, Mapping):
        return answers
    foreign = other._program.questions.keys() - encounter._program.questions.keys()
    return {key: value for key, value in answers.items() if not match_name(str(key).rpartition(".")[2], foreign)}


def _start(encounter: Encounter) -> Start:
    state = encounter._history.state
    return Start(
        state.ordered, state.acted, tuple({each.side or name: None for name, each in state.cast.characters.items()})
    )
