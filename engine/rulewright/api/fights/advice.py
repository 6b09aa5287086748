"""Plays a fight on from one choice, for each way to make it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

from rulewright.analysis.fights.advice import Choice, Choices
from rulewright.analysis.fights.fight import DEFAULT_ROUNDS, Day, Fight, Opening, Start
from rulewright.analysis.fights.javascript.data import Untranslatable
from rulewright.analysis.fights.shapes import AdviceJson
from rulewright.api.encounters.encounter import Encounter, history_of
from rulewright.api.rulesets import Progress, Values
from rulewright.characters.actions import ActionJson, offered
from rulewright.characters.state import Cast
from rulewright.explanation import explain
from rulewright.language.fields import Type
from rulewright.language.inputs import read
from rulewright.language.primitives import Routine
from rulewright.language.problems import Fault, Refused, listed
from rulewright.language.values import Value, Who, as_answer, to_json
from rulewright.play.answers import Answers
from rulewright.play.runs import Result, Task, play, run_of
from rulewright.play.scenes import Scene
from rulewright.reports import advice as wording

from . import turns
from .changes import Changes, with_habits
from .files import reading
from .odds import Session
from .setups import start_of

MOST_CHOICES = 60
_MOST_GROUPS = 6


class Advice(Choices):
    def to_json(self) -> AdviceJson:
        leader = self.leader
        return {
            "who": self.who,
            "side": self.side,
            "question": self.question,
            "runs": self.runs,
            "seed": self.seed,
            "advice": [
                {
                    "answer": each.answer,
                    "label": each.label,
                    "wins": self.chance(each.won),
                    "survives": self.chance(each.came_through),
                    "change": self.change(leader.won, each.won),
                }
                for each in self.choices
            ],
            "best": self.choices.index(leader) if len(wording.alike(self, self.contenders)) == 1 else None,
            "headline": wording.headline(self),
            "summary": wording.summary(self),
        }


class _Branch(NamedTuple):
    answer: Any
    label: str
    start: Start


class Dilemma:
    """The choices before someone in an encounter, each set up to be played on from."""

    def __init__(
        self,
        encounter: Encounter,
        paused: Result | None = None,
        rounds: int = DEFAULT_ROUNDS,
        answers: Values = None,
        when: Changes = None,
    ) -> None:
        history = history_of(encounter)
        self._limits = history.program.limits
        self._question: str | None = None
        with reading(self._limits):
            self._who, branches = self._at_question(encounter, paused) if paused else _in_turn(encounter)
            if len(branches) > MOST_CHOICES:
                raise Fault(f"there are {len(branches):,} choices here, and advice can weigh at most {MOST_CHOICES}")
            habits = with_habits(answers, when)
        self._fights = [
            (each, Fight(history.program, history.cast, each.start, rounds, habits, None)) for each in branches
        ]

    def _at_question(self, encounter: Encounter, paused: Result) -> tuple[str, list[_Branch]]:
        history, needs, task = history_of(encounter), paused.needs, run_of(paused).task
        if not needs or needs["kind"] != "answer":
            why = f"it waits for dice: {needs['text']}" if needs else "it came to its end"
            raise Fault(f"advice is for an action that has paused at a question, but {why}")
        if not history.paused or history.paused.result is not paused:
            raise Fault("advice is for the encounter's last action, and only where a fight could go on from it")
        who = needs.get("who") if needs.get("who") in history.cast.characters else history.cast.clock.turn
        if who is None:
            raise Fault("this question is put to no character, and no one has the turn, so there is no side to advise")
        name, so_far = needs["name"], Answers(paused.answers, history.program.questions)
        self._question = name
        play(task, so_far, paused.dice, explainer=explain)
        start = start_of(encounter)._replace(order_is_set=history.paused.ordered, has_acted=history.paused.acted)
        wanted = next(each for each in history.program.questions[name] if each.to_json().items() <= needs.items())
        return who, [
            _Branch(
                to_json(answer),
                as_answer(answer) or "nothing",
                start._replace(
                    opening=Opening(task, paused.dice, {**so_far.used, name: [*so_far.used.get(name, ()), answer]})
                ),
            )
            for answer in _possible(wanted, history.cast, name)
        ]

    def planned(self, runs: int) -> int:
        return len(self._fights) * runs

    def advice(
        self,
        runs: int | None,
        seed: int | None,
        progress: Progress = None,
        cores: int | None = None,
        so_far: Callable[[Advice], object] | None = None,
    ) -> Advice:
        choices, refusals, first = list[Choice](), dict[str, Refused](), self._fights[0][1]
        side = first.side_of[self._who]

        def found() -> Advice:
            notes = [f"The rules refuse {listed(refusals)}, or something that can follow."] if refusals else []
            notes += session.warnings
            return Advice(self._who, side, first.sides, self._question, [*choices], session.runs, session.seed, notes)

        with Session(self._limits, runs, seed, False, progress, cores) as session:
            simulator = session.simulator(session.seed)
            with suppress(Untranslatable, RecursionError):  # all at once, or each would start the JavaScript afresh
                for _, fight in self._fights:
                    simulator.prepared(Day((), [fight], [None]))
            for branch, fight in self._fights:
                try:
                    tally = simulator.tally(fight, range(1, session.runs + 1))
                except Refused as refusal:
                    refusals[branch.label] = refusal
                    continue
                choices.append(Choice(branch.answer, branch.label, tally.won[side], tally.through[self._who]))
                if so_far:
                    so_far(found())
        if not choices:
            raise next(iter(refusals.values()))
        return found()


def advise(
    encounter: Encounter,
    paused: Result | None = None,
    *,
    runs: int | None = None,
    seed: int | None = None,
    rounds: int = DEFAULT_ROUNDS,
    answers: Values = None,
    when: Changes = None,
    progress: Progress = None,
    so_far: Callable[[Advice], object] | None = None,
    cores: int | None = None,
) -> Advice:
    """For each answer to the question at which an action has `paused`, the chance to win and to come through.

    With no paused action it is for each action and target of whoever has the turn. Nothing changes.
    `so_far` is given the advice as each choice is weighed. It and `progress` may raise to stop.
    """
    return Dilemma(encounter, paused, rounds, answers, when).advice(runs, seed, progress, cores, so_far)


def _possible(wanted: Type, cast: Cast, name: str) -> list[Value]:
    values: Sequence[Value]
    if wanted.kind == "list":
        items = _possible(wanted.item, cast, name)[:MOST_CHOICES]
        if 2 ** len(items) > MOST_CHOICES:
            raise Fault(f"{name} takes a list, which can be chosen in too many ways to weigh each")
        values = [each for size in range(len(items) + 1) for each in combinations(items, size)]
    elif wanted.kind == "boolean":
        values = True, False
    elif wanted.kind == "character":
        values = list(map(Who, cast.characters))
    elif wanted.choices:
        values = [read(each, wanted) for each in wanted.choices]
    elif wanted.kind == "integer" and wanted.low is not None and wanted.high is not None:
        values = range(int(wanted.low), int(min(wanted.high, wanted.low + 10_000)) + 1)
    else:
        raise Fault(
            f"{name} can be any {wanted.kind}, so its answers cannot be listed", "give it choices, or min and max"
        )
    return [*values, *[None] * wanted.optional]


def _in_turn(encounter: Encounter) -> tuple[str, list[_Branch]]:
    history = history_of(encounter)
    cast, who = history.cast, history.cast.clock.turn
    if who is None:
        raise Fault("no one has the turn, so there is no one to advise", "start the first turn with next")
    if not (actions := offered(cast, who)):
        raise Fault(f"{who} has no actions to choose among", "for a question, add --advise to the action that asks it")
    program, start, branches = history.program, start_of(encounter), []

    def opening_with(turn: Routine) -> Start:
        return start._replace(has_acted=True, opening=Opening(Task(program, turn, {}, cast.options, cast)))

    for action in (each for each in actions if not each["why_not"]):
        # One that costs nothing is taken once in a turn, so the tactics that finish the turn must not take it again.
        rest = None if action["cost"] else [each["name"] for each in actions if each is not action]
        for targets in _aims(action):
            chosen = Scene(program, cast).act(action["name"], who, targets).task().routine
            answer = {"action": action["name"], "target": targets[0] if len(targets) == 1 else list(targets) or None}
            aimed = f" on {listed(targets)}" if targets else ", aimed by the tactics" * (action["targets"] is not None)
            turn = turns.starting_with(program, who, chosen, rest)
            branches.append(_Branch(answer, action["label"] + aimed, opening_with(turn)))
    if not branches:
        raise Fault(f"{who} can take no action now", "; ".join(f"{e['label']}: {e['why_not']}" for e in actions))
    nothing = {"action": None, "target": None}
    if start.has_acted:
        branches.append(_Branch(nothing, "Nothing more", start))
    elif plain := turns.without_actions(program, who):
        branches.append(_Branch(nothing, "None of these", opening_with(plain)))
    return who, branches


def _aims(action: ActionJson) -> Iterator[tuple[str, ...]]:
    """Each target; or each group of as many as it takes, unless those are so many that the tactics must choose."""
    targets = action["targets"] or []
    size = min(action["up_to"] or 1, len(targets))
    if size > 1 and comb(len(targets), size) > _MOST_GROUPS:
        yield ()
    else:
        yield from combinations(targets, size)
