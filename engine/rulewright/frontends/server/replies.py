"""What routes send back, where that is not one of the public types as it stands."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from rulewright.analysis.fights.shapes import AdviceJson, FightStudyJson
from rulewright.reports.catalogue import RulesetHeading
from rulewright.reports.charts import ChartJson
from rulewright.reports.listing import Kind, System
from rulewright.types import (
    ComparisonJson,
    EncounterJson,
    EncounterView,
    OddsJson,
    ProblemJson,
    ResultJson,
    RulesetDescription,
)


class Health(TypedDict):
    status: Literal["ok"]
    version: str


class Problems(TypedDict):
    problems: list[ProblemJson]


class RulesetSummary(RulesetHeading, Problems):
    """A served ruleset. With errors among its problems, its last good version is served, if it had one."""

    bundled: bool
    system: str
    kind: Kind


class Rulesets(TypedDict):
    rulesets: list[RulesetSummary]
    systems: list[System]


class DescribedRuleset(RulesetDescription, Problems):
    """What a served ruleset or a draft offers."""

    bundled: bool


class ExampleResult(TypedDict):
    """`changed` is an example of a base that a house rule makes come out otherwise."""

    name: str
    file: str
    line: int
    status: str
    differences: list[str]


class Examples(TypedDict):
    examples: list[ExampleResult]


class Handout(TypedDict):
    text: str


class ChartedOdds(OddsJson):
    """The chance of each value of each output, and the same as rows that are ready to draw."""

    chart: ChartJson


class ComparedOdds(ComparisonJson):
    """The change from the first to the second, and the odds under each."""

    sides: list[OddsJson]
    chart: ChartJson


class EncounterReply(TypedDict):
    """The encounter to send next time, and what to show of it. A paused `result` has changed nothing."""

    encounter: EncounterJson
    view: EncounterView
    notices: list[str]
    titles: list[str]
    """For each entry of the encounter's log, its action in words."""
    result: NotRequired[ResultJson]


class UndoReply(EncounterReply):
    """`undone` is the action as the log had it, and `message` says so in words."""

    undone: str
    message: str


class ProgressReport(TypedDict):
    """How many runs or fights have been played, of how many if that is known."""

    done: int
    total: int | None
    study: NotRequired[FightStudyJson]
    """For fights, now and then: the answer so far."""
    advice: NotRequired[AdviceJson]
    """The choices that have been weighed so far."""


def holds_findings(report: ProgressReport) -> bool:
    """A mere count may be dropped when they come too fast, but this may not."""
    return "study" in report or "advice" in report
