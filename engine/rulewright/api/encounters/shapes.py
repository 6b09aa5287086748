"""The JSON of an encounter: what it shows, and what it saves."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from rulewright.characters.actions import ActionJson
from rulewright.characters.describing import CharacterJson


class OfferedAction(ActionJson):
    """Something that a character can do. `left` is such as "2/3", if it draws on uses that refill."""

    left: str | None


class ShownCharacter(CharacterJson):
    """A character in an encounter, with what they rolled for the order, and their actions."""

    initiative: NotRequired[float]
    actions: NotRequired[list[OfferedAction]]


class EncounterView(TypedDict):
    """How an encounter stands. `time` is "Round 3" in a fight, and "Day 2, 08:00" once longer has passed."""

    round: int
    turn: str | None
    characters: dict[str, ShownCharacter]
    order: list[str]
    time: str
    options: dict[str, Any]
    acted: bool
    """Whoever has the turn has done something in it."""


class _Action(TypedDict):
    action: str
    round: int
    story: list[str]
    dice: NotRequired[list[int]]
    answers: NotRequired[dict[str, Any]]


class LogEntry(_Action):
    """One action: as it was asked for, as a `title` for people, and its explanation a line at a time as `story`."""

    title: str


class ActionNews(TypedDict):
    """What an encounter's command adds to its result under --json: what was said and changed, and where play is now."""

    story: list[str]
    round: int
    turn: str | None


class SavedClock(TypedDict):
    """Where play has got to."""

    round: int
    seated: int
    in_round: bool
    turn: str | None
    day_began: int
    this_round: NotRequired[list[str]]
    ordered: NotRequired[bool]
    acted: NotRequired[bool]
    rolled_by: NotRequired[str]


class SavedCondition(TypedDict):
    """A condition, as a file holds it."""

    name: str
    number: int
    fields: dict[str, Any]
    rounds: int | None
    begun: bool
    included: bool
    source: NotRequired[str]
    sustained_by: NotRequired[str]
    place: NotRequired[str]


class SetAside(TypedDict):
    """A value that stopped fitting its field when the ruleset was edited, and what stood in `instead`."""

    of: str
    field: str
    value: Any
    instead: NotRequired[Any]


SavedFeature = TypedDict(
    "SavedFeature", {"name": str, "is": str, "fields": dict[str, Any], "refills_to": NotRequired[dict[str, Any]]}
)


class SavedCharacter(TypedDict):
    """A character, as a file holds them."""

    name: str
    sheet: dict[str, Any]
    conditions: list[SavedCondition]
    side: NotRequired[str]
    set_aside: NotRequired[list[SetAside]]
    features: NotRequired[list[SavedFeature]]
    refills_to: NotRequired[dict[str, Any]]
    left_out: NotRequired[list[str]]
    arrives: NotRequired[int]
    initiative: NotRequired[float | str]
    full_health: NotRequired[float]


class SavedUndo(TypedDict):
    """What an action changed, as it was before."""

    clock: SavedClock
    characters: list[SavedCharacter]
    order: NotRequired[list[str]]
    options: NotRequired[dict[str, Any]]


class SavedLogEntry(_Action):
    """One action, and how to take it back."""

    undo: SavedUndo


class RulesetPlace(TypedDict):
    """Where an encounter's ruleset is found: among the bundled, at `path`, as a `stack`, or in `source` itself."""

    bundled: bool
    path: NotRequired[str]
    stack: NotRequired[list[str]]
    root: NotRequired[str]
    source: NotRequired[str]


class SavedRuleset(RulesetPlace):
    """The rules that an encounter is played under."""

    id: str
    version: NotRequired[str | None]
    digest: str


class EncounterJson(TypedDict):
    """A whole encounter, as its file holds it."""

    format: Literal[1]
    ruleset: SavedRuleset
    options: dict[str, Any]
    clock: SavedClock
    characters: list[SavedCharacter]
    log: list[SavedLogEntry]
