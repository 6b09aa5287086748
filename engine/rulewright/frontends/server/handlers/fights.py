"""Questions about fights: from a fight file's contents, or from where an encounter stands."""

import time
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, NotRequired, Required

from pydantic import Field
from typing_extensions import TypedDict

from rulewright import Encounter, Error, Result
from rulewright.analysis.fights.odds import DEFAULT_RUNS
from rulewright.analysis.fights.shapes import AdviceJson, DayOddsJson, FightOddsJson, FightStoryJson, FightStudyJson
from rulewright.api.fights import files
from rulewright.api.fights.advice import Advice, Dilemma
from rulewright.api.fights.studies import FightStudy, Inquiry, Subject
from rulewright.frontends.server import requests
from rulewright.frontends.server.calls import Call, arguments
from rulewright.frontends.server.requests import EncounterRequest, Rules, Seed, Values
from rulewright.reports.fight_charts import chart

from .encounters import opened
from .odds import labels_of

_SECONDS_BETWEEN_STUDIES = 0.25
Changes = Annotated[Values, Field(description='Changes for this question only, as {"Ogre.hp": 90, "party.ac+": 1}.')]
Sides = Annotated[Values, Field(description="What a fight file holds but for its ruleset: options, sides and day.")]


class Versus(Rules, total=False):
    """Another ruleset, some changes, or both."""

    set: Changes


class PlayingOn(TypedDict, total=False):
    runs: Annotated[int, Field(description="Play this many. Left out, it is solved if that is quick, or else played.")]
    seed: Seed
    rounds: Annotated[int, Field(description="After this many, a fight is undecided.")]
    answers: Annotated[Values, Field(description="By name, or for one character or side, as Otto.spend_fate.")]
    when: Annotated[Values, Field(description='Tests that answer questions, as {"spend_possibility": "levels >= 2"}.')]


class FightQuestion(PlayingOn, total=False):
    exact: Annotated[bool, Field(description="Refuse rather than estimate.")]
    of: Annotated[list[str], Field(description="Fields or conditions to report at the end, as Kell.fate_points.")]
    set: Changes
    versus: Annotated[Versus, Field(description="Play the same fight in this way too.")]
    vary: Annotated[str | list[str], Field(description="A sweep, as Ork.copies=3..8; or two, for a grid.")]
    target: Annotated[str, Field(description="Search the sweep for the value nearest to this chance, as party=70%.")]
    watch: Annotated[int, Field(description="Also tell the fight that has this number, as `story`.")]
    chart: Annotated[bool, Field(description="Also draw it, as SVG.")]


class FightRequest(EncounterRequest, FightQuestion):
    pass


class FightFileRequest(Rules, FightQuestion):
    fight: Sides


class FightReply(TypedDict):
    """`study` has every set of odds. `fight` is the first of them, or a target's; and so is `day`, if it is one."""

    fight: FightOddsJson
    day: NotRequired[DayOddsJson]
    study: FightStudyJson
    story: NotRequired[FightStoryJson]
    chart: NotRequired[str]


class AdviceRequest(EncounterRequest, PlayingOn, total=False):
    action: Annotated[
        Literal["run", "act", "next", "auto", "event", "wait", "apply", "end", "edit", "roll-order"],
        Field(description="The route that pauses at a question. Left out, each action in this turn is weighed."),
    ]
    request: Annotated[Values, Field(description="What was sent to that route, but for the encounter.")]


class ReadFightRequest(TypedDict, total=False):
    text: Annotated[str, Field(description="A fight file.")]
    sample: Annotated[str, Field(description="Or the name of a bundled one.")]


class FightFileJson(TypedDict):
    """A fight file. Every value in a sheet is read as text, and may be sent back so."""

    ruleset: Required[Annotated[list[str] | str, Field(description="Ids or files, as the fight file names them.")]]
    fight: Sides


class FightText(TypedDict):
    """A fight file, as YAML."""

    text: str


def fight(call: Call, body: FightRequest) -> FightReply:
    """The odds of a fight from where an encounter stands, with any change, sweep or target. Nothing changes."""
    return _answer(call, opened(call, body), arguments(body))


def of_file(call: Call, body: FightFileRequest) -> FightReply:
    """The odds of a fight or a day, with any change, sweep or target."""
    asked = {key: value for key, value in body.items() if key not in ("ruleset", "source", "fight")}
    return _answer(call, {**body["fight"], "ruleset": call.rules(body)}, asked)


def _answer(call: Call, subject: Subject, asked: dict[str, Any]) -> FightReply:
    runs, seed, exact, number, drawn = (asked.pop(key, None) for key in ("runs", "seed", "exact", "watch", "chart"))
    if (versus := asked.get("versus")) is not None:
        is_named = "ruleset" in versus or "source" in versus or "set" not in versus
        asked["versus"] = [*([call.rules(versus)] if is_named else []), versus.get("set", {})]
    inquiry = Inquiry(subject, **asked, naming=labels_of)
    reporter = _Reporter(call, inquiry.planned(runs))
    found = inquiry.study(runs, seed, bool(exact), reporter.count, None, reporter.so_far)
    study = found.to_json()
    values = [case.value for case in found.cases]
    first = study["results"][values.index(found.target.value) if found.target else 0]
    reply: FightReply = {"fight": first["odds"][0], "study": study}
    if "days" in first:
        reply["day"] = first["days"][0]
    if number is not None:
        reply["story"] = inquiry.story(
            number, seed if reply["fight"]["seed"] is None else reply["fight"]["seed"]
        ).to_json()
    if drawn:
        reply["chart"] = chart(found, study["rulesets"][0])
    return reply


class _Reporter:
    """Sends the study so far along with the count, but no oftener than a page can use it."""

    def __init__(self, call: Call, total: int) -> None:
        self._report, self._total, self._done, self._due = call.report, total, 0, 0.0
        self._study: FightStudy | None = None

    def so_far(self, study: FightStudy) -> None:
        self._study = study
        self.count(self._done)

    def count(self, done: int) -> None:
        self._done, began = done, time.monotonic()
        if self._study is None or began < self._due:
            self._report({"done": done, "total": self._total})
            return
        self._report({"done": done, "total": self._total, "study": self._study.to_json()})
        ended = time.monotonic()
        self._study, self._due = None, ended + max(_SECONDS_BETWEEN_STUDIES, 10 * (ended - began))


_ACTIONS: Mapping[str, tuple[Callable[..., Result], Any]] = {
    "run": (Encounter.run, requests.EncounterRunRequest),
    "act": (Encounter.act, requests.ActRequest),
    "next": (Encounter.next_turn, requests.NextRequest),
    "auto": (Encounter.play_turn, requests.TurnRequest),
    "event": (Encounter.event, requests.EventRequest),
    "wait": (Encounter.wait, requests.WaitRequest),
    "apply": (Encounter.apply, requests.ApplyRequest),
    "end": (Encounter.remove_condition, requests.EndRequest),
    "edit": (Encounter.edit, requests.EditRequest),
    "roll-order": (Encounter.roll_order, requests.RollOrderRequest),
}


def advise(call: Call, body: AdviceRequest) -> AdviceJson:
    """For each answer to a question, or each action in a turn, the chance to win and to come through."""
    encounter, asked, paused = opened(call, body), arguments(body), None
    action, request, runs, seed = (asked.pop(key, None) for key in ("action", "request", "runs", "seed"))
    if action:
        from rulewright.frontends.server.bodies import BodyChecker  # which imports the routes, and so this

        perform, shape = _ACTIONS[action]
        try:
            checked = BodyChecker(shape).checked({**(request or {}), "encounter": body["encounter"]})
        except Error as error:
            raise Error(f"in request: {error}") from None
        paused = perform(encounter, **arguments(checked))
    dilemma = Dilemma(encounter, paused, **asked)
    total = dilemma.planned(runs or DEFAULT_RUNS)

    def so_far(advice: Advice) -> None:
        call.report({"done": len(advice.choices) * advice.runs, "total": total, "advice": advice.to_json()})

    return dilemma.advice(runs, seed, call.progress(total), so_far=so_far).to_json()


def read(call: Call, body: ReadFightRequest) -> FightFileJson:
    """Read a fight file, without loading its ruleset."""
    if ("text" in body) == ("sample" in body):
        raise Error("give either text or sample")
    names, found = files.read_fight(body["text"] if "text" in body else files.sample_text(body["sample"]))
    return {"ruleset": names, "fight": found}


def write(call: Call, body: FightFileJson) -> FightText:
    """Write a fight file."""
    return {"text": files.fight_text(body["ruleset"], body["fight"])}
