"""The odds of a fight or a day: as it is, with a change, over a sweep or to a target; and one fight blow by blow."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from math import prod
from typing import Any, NamedTuple

from rulewright.analysis.fights.fight import DEFAULT_ROUNDS, Day
from rulewright.analysis.fights.odds import DEFAULT_RUNS
from rulewright.analysis.fights.results import DayOdds, FightOdds
from rulewright.analysis.fights.shapes import FightCase, FightStudyJson
from rulewright.analysis.fights.studies import Case, Found, Study, Target
from rulewright.analysis.odds.sweeps import Sweep, cells, listing, read_sweep, read_sweeps
from rulewright.api.encounters.encounter import Encounter
from rulewright.api.rulesets import Progress, Ruleset, Values, load, loaded_of, program_of
from rulewright.characters.changes import Change, change_of
from rulewright.compiler.loading.loader import stacked
from rulewright.language.problems import Error, Fault
from rulewright.language.values import to_json
from rulewright.reports import fights as wording
from rulewright.reports.fight_stories import FightStory, story_of

from . import setups, targets
from .changes import Changes, read_changes, with_habits
from .files import FightFile, reading
from .odds import Session, Trial, chosen_seed
from .setups import Setup, Terms
from .variants import under, unseen_changes

Subject = Encounter | FightFile | Mapping[str, Any] | str | os.PathLike[str]
"""An encounter, a fight file's path or what one would hold, or the name of a bundled fight."""
Versus = Ruleset | Changes | Sequence[Ruleset | Changes]


class FightStudy(Study):
    """`cases` holds, for each value of `vary`, the odds under each of `rulesets`."""

    def to_json(self) -> FightStudyJson:
        words = wording.as_json(self)
        described: FightStudyJson = {
            "vary": self.vary,
            "across": self.across,
            "rulesets": list(self.rulesets),
            "results": list(map(self._case_json, self.cases)),
            "headline": words["headline"],
            "tables": words["tables"],
            "summary": words["summary"],
            "notes": list(self.notes),
        }
        if target := self.target:
            value = to_json(target.value)
            described["target"] = {
                "side": target.side,
                "wanted": target.wanted,
                "value": value,
                "chance": target.chance,
                "interval": target.odds.interval(target.chance),
                "reached": target.reached,
                "set": {str(self.vary): value},
            }
        return described

    def _case_json(self, case: Case) -> FightCase:
        fights = [each if isinstance(each, FightOdds) else each.fights[0] for each in case.odds]
        found: FightCase = {"value": to_json(case.value), "odds": [e.to_json() for e in fights], "change": case.changes}
        if self.across:
            found["across"] = to_json(case.across)
        if days := [each.to_json() for each in case.odds if isinstance(each, DayOdds)]:
            found["days"] = days
        return found


class _Arm(NamedTuple):
    """One side of a comparison."""

    subject: Encounter | FightFile
    ruleset: Ruleset
    changes: list[Change]


class Inquiry:
    """A question about a fight. Whatever is wrong with it is found here, before any fight is played."""

    def __init__(
        self,
        fight: Subject,
        *,
        set: Changes = None,
        when: Changes = None,
        versus: Versus = None,
        vary: str | Sequence[str] | None = None,
        target: str | None = None,
        rounds: int = DEFAULT_ROUNDS,
        answers: Values = None,
        of: Sequence[str] | None = None,
        naming: Callable[[list[Ruleset]], list[str]] | None = None,
    ) -> None:
        subject = fight if isinstance(fight, Encounter | FightFile) else FightFile(fight)
        self._limits, self._notes = program_of(subject.ruleset).limits, dict[str, None]()
        with reading(self._limits):
            self._terms = Terms(rounds, with_habits(answers, when), of)
            self._arms = [_Arm(subject, subject.ruleset, read_changes(set))]
            self._labels = self._compare(listing(versus), naming or _ids)
            self._sweeps = read_sweeps(vary) if target is None else [self._searched(listing(vary))]
            self._notes |= dict.fromkeys(note for each in self._sweeps for note in each.notes)
            self._cells, self._setups = cells(self._sweeps), cache(self._set_up)
            is_lazy = target is not None and isinstance(self._sweeps[0].values, range)
            every = [self._setups(at) for at in ({0, len(self._cells) - 1} if is_lazy else range(len(self._cells)))]
            first = every[0][0].fights[0]
            self.is_day = isinstance(every[0][0].subject, Day)
            self._target = None if target is None else targets.read_target(target, list(first.sides), self.is_day)

    def _compare(self, versus: list[Any], naming: Callable[[list[Ruleset]], list[str]]) -> list[str]:
        """Adds the second arm, and says what each is called."""
        subject, base, changes = self._arms[0]
        named = [each for each in versus if isinstance(each, Ruleset | os.PathLike) or names_a_ruleset(each)]
        own = read_changes([each for each in versus if not any(each is name for name in named)])
        if len(named) > 1:
            raise Fault("a fight is compared under only one other ruleset", "stack house rules, as in one+other")
        words = " and ".join(map(str, own))
        if not named:
            self._arms += [_Arm(subject, base, changes + own)] if own else []
            return ["as it is", words] if own else naming([base])
        given = named[0] if isinstance(named[0], Ruleset) else load(named[0], limits=self._limits)
        labels, other = naming([base, given]), _able_to_fight(base, given)
        if isinstance(subject, Encounter):
            subject = under(subject, other)
            self._notes |= dict.fromkeys(unseen_changes(program_of(base), program_of(other), labels[1]))
        self._arms.append(_Arm(subject, other, changes + own))
        return [labels[0], f"{labels[1]} with {words}" if own else labels[1]]

    def _searched(self, vary: list[Any]) -> Sweep:
        if len(vary) != 1:
            raise Fault("a target needs just one thing to vary", "give one, as in --vary Ork.copies=1..20")
        if len(self._arms) > 1:
            raise Fault("a target is searched for in one fight, not in a comparison", "make the change with --set")
        written = str(vary[0]).strip()
        if not written.partition("=")[2].strip():
            subject, _, changes = self._arms[0]
            values = setups.range_for(subject, changes, name := written.removesuffix("="))
            written = f"{name}={values[0]}..{values[-1]}"
        return read_sweep(written, most=targets.MOST_VALUES)

    def _set_up(self, at: int) -> list[Setup]:
        swept = [change_of(sweep.name, value) for sweep, value in zip(self._sweeps, self._cells[at], strict=True)]
        found = []
        for (subject, ruleset, changes), other in zip(self._arms, reversed(self._arms), strict=True):
            # What is compared comes last, so that `--versus hp+=5` adds to each value of `--vary hp`.
            shared = self._arms[0].changes
            every, program = [*shared, *swept, *changes[len(shared) :]], program_of(other.ruleset)
            if isinstance(subject, Encounter):
                found.append(setups.of_encounter(subject, program, every, self._terms))
            else:
                found.append(setups.of_file(subject, ruleset, program, every, self._terms))
            self._notes |= dict.fromkeys(each for each in found[-1].notes if not _is_of_a_swept_sign(each, swept))
        return found

    @property
    def notes(self) -> list[str]:
        return list(self._notes)

    def planned(self, runs: int | None) -> int:
        """What `progress` counts up to. A fight that is solved counts as if it had been played."""
        count = prod(len(each.values) for each in self._sweeps) * len(self._arms)
        return (min(count, targets.EFFORT) if self._target else count) * (runs or DEFAULT_RUNS)

    def study(
        self,
        runs: int | None = None,
        seed: int | None = None,
        exact: bool = False,
        progress: Progress = None,
        cores: int | None = None,
        so_far: Callable[[FightStudy], object] | None = None,
    ) -> FightStudy:
        planned = self.planned(runs) if type(runs) in (int, type(None)) else 0
        counting = progress and (lambda done: progress(min(done, planned)))
        with Session(self._limits, runs, seed, exact, counting, cores) as session:
            for cases, target in self._search(session) if self._target else self._sweep(session, bool(so_far)):
                vary, across, *_ = [*(each.name for each in self._sweeps), None, None]
                study = FightStudy(vary, self._labels, cases, across, target, [*self._notes, *session.warnings])
                if so_far:
                    so_far(study)
        if progress:
            progress(planned)
        return study

    def _sweep(self, session: Session, gradually: bool) -> Iterator[tuple[list[Case], None]]:
        cases: list[Case] = []
        for at, values in enumerate(self._cells):
            trials = [Trial(each.subject) for each in self._setups(at)]
            for odds in session.sharpening(trials, gradually and not self._sweeps):
                case = Case(values[0] if values else None, odds, *values[1:])
                yield [*cases, case], None
            cases.append(case)

    def _search(self, session: Session) -> Iterator[tuple[list[Case], Target]]:
        assert self._target
        values, trial_at = self._sweeps[0].values, cache(lambda at: Trial(self._setups(at)[0].subject))
        search = targets.Search(session, values, trial_at, *self._target)
        for _ in search.steps():
            found: dict[int, Found] = search.settled
            cases = [Case(values[at], [found[at]]) for at in sorted(found)]
            yield cases, Target(*self._target, values[search.nearest], found[search.nearest], values)

    def story(self, number: int, seed: int | None) -> FightStory:
        most = self._limits.simulated_runs
        if type(number) is not int or not 1 <= number <= most:
            raise Error(f"the fight to watch must be a whole number from 1 to {most:,}")
        if several := next((each for each in self._sweeps if len(each.values) > 1), None):
            example = f"{several.name}={several.values[0]}"
            raise Error(f"only one fight can be watched, so give vary one value, as in {example}")
        return story_of(self._setups(0)[-1].subject, number, chosen_seed(seed, self._limits))


def study_fight(
    fight: Subject,
    *,
    set: Changes = None,
    when: Changes = None,
    versus: Versus = None,
    vary: str | Sequence[str] | None = None,
    target: str | None = None,
    runs: int | None = None,
    seed: int | None = None,
    rounds: int = DEFAULT_ROUNDS,
    exact: bool = False,
    answers: Values = None,
    of: Sequence[str] | None = None,
    progress: Progress = None,
    so_far: Callable[[FightStudy], object] | None = None,
    cores: int | None = None,
) -> FightStudy:
    """Solved if that is quick, and else played 2,000 times. `runs` always plays, and `exact` never does.

    `so_far` is given the study whenever it has another row or sharper figures. It and `progress` may raise to stop.
    """
    inquiry = Inquiry(
        fight, set=set, when=when, versus=versus, vary=vary, target=target, rounds=rounds, answers=answers, of=of
    )
    return inquiry.study(runs, seed, exact, progress, cores, so_far)


def watch_fight(
    fight: Subject,
    number: int = 1,
    *,
    seed: int | None = None,
    rounds: int = DEFAULT_ROUNDS,
    answers: Values = None,
    set: Changes = None,
    when: Changes = None,
    versus: Versus = None,
    vary: str | Sequence[str] | None = None,
) -> FightStory:
    """The very fight that has this number among those played from the seed. With `versus`, it is the second."""
    inquiry = Inquiry(fight, set=set, when=when, versus=versus, vary=vary, rounds=rounds, answers=answers)
    return inquiry.story(number, seed)


def _is_of_a_swept_sign(note: str, swept: list[Change]) -> bool:
    """A sweep has one such note of its own, in place of one for each value."""
    return any(note.startswith(f"{each.key} is set to ") for each in swept)


def names_a_ruleset(given: object) -> bool:
    return isinstance(given, str) and ("=" not in given or os.path.isfile(given))


def _ids(rulesets: list[Ruleset]) -> list[str]:
    return [f"{each.id} (second)" if at and each.id == rulesets[0].id else each.id for at, each in enumerate(rulesets)]


def _able_to_fight(base: Ruleset, other: Ruleset) -> Ruleset:
    """A house rule for the bare system is put on top of the fight's own ruleset."""
    own, theirs = program_of(base), program_of(other)
    if theirs.fight or not own.fight:
        return other
    if not theirs.house_rules:
        raise Error(f"{other.id} has no fight rule, so there is no fight under it to compare with")
    if theirs.system != own.system:
        raise Error(f"{other.id} has no fight rule, and is not a house rule for {own.system}")
    return Ruleset(stacked(loaded_of(base), loaded_of(other)))
