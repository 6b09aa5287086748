"""What each route takes. Bodies are checked against these types, and the OpenAPI document is made from them.

Only the outer shape is given here, since the engine words what is wrong inside it better.
"""

from typing import Annotated, Any, Literal, NotRequired, Required

from pydantic import Field
from typing_extensions import TypedDict

from rulewright.play.shapes import Section
from rulewright.types import EncounterJson

UNCHECKED = object()
"""Marks a key whose value the engine checks for itself."""
Values = dict[str, Any]
Inputs = Annotated[Values, Field(description="The inputs, by name.")]
Options = Annotated[Values, Field(description="Options to set, by name.")]
Answers = Annotated[Values, Field(description="By name: one for every time that its question comes, or a list.")]
Seed = Annotated[int | None, Field(description="Makes the dice repeatable.")]
Time = Annotated[str | int, Field(description="Rounds, or a time such as 10 minutes.")]
Expression = Annotated[str, Field(description="Dice, such as 4d6kh3 + 2.")]
Source = Annotated[str, Field(description="A ruleset's YAML. It may extend a bundled ruleset, but reads no file.")]
RulesetId = Annotated[str, Field(description="A served ruleset's id, or several joined by +.")]
Name = Annotated[str, Field(description="A character's name.")]
Sheet = Annotated[Values, Field(description='Sheet values, by field. "+=5" adds to one, and "-=5" takes away.')]
Party = Annotated[Values, Field(description="Sheets by name, or `sides` that hold them.")]
Of = Annotated[list[str], Field(description="Only these: outputs, Ada.health, Ada.bleeding, or expressions.")]
Column = Annotated[str, Field(description="A header, a number from 1, or none. Left out, it is guessed.")]


class Rules(TypedDict, total=False):
    """Either a served ruleset or a draft."""

    ruleset: RulesetId
    source: Source


class DraftRequest(TypedDict):
    source: Source


class Rolling(TypedDict, total=False):
    dice: Annotated[list[int], Field(description="Entered dice, one number a die. With no seed, running out pauses.")]
    seed: Seed
    include: Annotated[list[Section], Field(description="Left out, the trace and the explanation are sent.")]


class Playing(Rolling, total=False):
    answers: Answers
    defaults: Annotated[bool, Field(description="Unanswered questions take their defaults.")]


class RunRequest(Playing, total=False):
    inputs: Inputs
    options: Options


class RollRequest(Rolling):
    expression: Expression


class DraftRunRequest(RunRequest, DraftRequest):
    procedure: str


class DraftRollRequest(RunRequest, DraftRequest):
    table: str


class Estimating(TypedDict, total=False):
    simulate: Annotated[int, Field(description="Estimate from this many runs.")]
    seed: Seed
    of: Of
    given: Annotated[str, Field(description="An expression. Only the runs in which it holds are counted.")]


class Asking(Estimating, total=False):
    inputs: Inputs
    answers: Answers


class DiceOddsRequest(Estimating):
    expression: Expression


class TableOddsRequest(Asking, total=False):
    options: Options


class OddsRequest(TableOddsRequest, total=False):
    wait: Time


class DraftOddsRequest(OddsRequest, DraftRequest):
    procedure: str


class ComparedRules(Rules, total=False):
    """A ruleset or a draft, with any inputs and options that differ under it."""

    inputs: Inputs
    options: Options


class CompareRequest(OddsRequest):
    first: ComparedRules
    second: ComparedRules
    procedure: str


class HandoutRequest(Rules):
    to: Literal["markdown", "html"]
    short: NotRequired[Annotated[bool, Field(description="Only what the house rules change.")]]


class NewEncounterRequest(Rules, total=False):
    options: Options
    fight: Annotated[
        str, Field(description="A sample fight's id. It brings its sides, and its ruleset unless one is given.")
    ]
    party: Party


class EncounterRequest(TypedDict, total=False):
    encounter: Required[
        Annotated[EncounterJson, UNCHECKED, Field(description="As a reply or the command line's file holds it.")]
    ]
    source: Source


class AddRequest(EncounterRequest, Playing, total=False):
    name: Required[Name]
    sheet: Sheet
    like: Annotated[str, Field(description="The stock character to start from.")]
    copies: Annotated[int, Field(description="Add this many, numbered.")]
    side: str


class PartyRequest(EncounterRequest, Playing):
    party: Party


class RemoveRequest(EncounterRequest, Playing):
    name: Name


class EditRequest(RemoveRequest, total=False):
    sheet: Sheet
    side: Annotated[str, Field(description="Empty for none.")]
    rename: Annotated[str, Field(description="Their new name.")]


class OptionsRequest(EncounterRequest):
    options: Options


class OrderRequest(EncounterRequest):
    names: list[Name]


class RollOrderRequest(EncounterRequest, Playing, total=False):
    by: Annotated[str, Field(description="A procedure that takes a character, or dice such as 1d10 + self.agility.")]


class EncounterRunRequest(EncounterRequest, Playing, total=False):
    procedure: Required[str]
    inputs: Inputs


class ActRequest(EncounterRequest, Playing, total=False):
    action: Required[Annotated[str, Field(description="One of the character's actions, by its name.")]]
    target: Annotated[str, Field(description="Left out, it is aimed as the tactics would aim it.")]
    targets: list[Name]
    by: Annotated[str, Field(description="Left out, whoever has the turn.")]


class EndRequest(EncounterRequest, Playing, total=False):
    condition: Required[str]
    name: Required[Name]
    by: Annotated[str, Field(description="The character who is its source.")]


class ApplyRequest(EndRequest, total=False):
    time: Time
    fields: Annotated[Values, Field(description="The condition's fields.")]
    sustained_by: Annotated[str, Field(description="It ends when its source loses this condition.")]


class TurnRequest(EncounterRequest, Playing):
    pass


class NextRequest(EncounterRequest, Playing, total=False):
    auto: Annotated[bool, Field(description="Play the new turn by the ruleset's tactics.")]


class EventRequest(EncounterRequest, Playing, total=False):
    event: Required[str]
    name: Name
    fields: Annotated[Values, Field(description="The event's fields.")]


class WaitRequest(EncounterRequest, Playing):
    time: Time


class EncounterOddsRequest(EncounterRequest, Asking, total=False):
    procedure: str
    wait: Time
