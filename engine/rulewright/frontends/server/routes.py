"""Every route of the API, in one list that both the router and the OpenAPI document are made from."""

from enum import Enum, auto
from inspect import getdoc
from types import NoneType
from typing import Any, NamedTuple, get_type_hints

from . import differences
from .calls import Handler
from .handlers import editing, encounters, fights, importing, odds, playing, rulesets


class Work(Enum):
    """How long a route can take, which decides where it runs."""

    INSTANT = auto()
    """In the event loop."""
    BRIEF = auto()
    """Tried in the event loop under low limits, since nearly every run is over sooner than a thread could be woken."""
    BOUNDED = auto()
    """In a thread. The ruleset's limits bound it."""
    SLOW = auto()
    """In a worker process, under the time limit."""
    LONG = auto()
    """The same, with ten times as long."""


class Operation(NamedTuple):
    path: str
    handle: Handler
    work: Work = Work.BOUNDED

    @property
    def summary(self) -> str:
        return getdoc(self.handle) or ""

    @property
    def request_type(self) -> type | None:
        """None for a GET."""
        found: type = get_type_hints(self.handle)["body"]
        return None if found is NoneType else found

    @property
    def reply_type(self) -> Any:
        return get_type_hints(self.handle)["return"]


_PROCEDURE, _TABLE = "/v1/rulesets/{id}/procedures/{name}", "/v1/rulesets/{id}/tables/{name}"
OPERATIONS = (
    Operation("/healthz", rulesets.health, Work.INSTANT),
    Operation("/v1/rulesets", rulesets.listing),
    Operation("/v1/rulesets/{id}", rulesets.describe),
    Operation(f"{_PROCEDURE}/run", playing.run, Work.BRIEF),
    Operation(f"{_TABLE}/roll", playing.roll_table, Work.BRIEF),
    Operation(f"{_PROCEDURE}/odds", odds.of_procedure, Work.SLOW),
    Operation(f"{_TABLE}/odds", odds.of_table, Work.SLOW),
    Operation("/v1/roll", playing.roll_dice),
    Operation("/v1/odds", odds.of_dice, Work.SLOW),
    Operation("/v1/compare", odds.compared, Work.SLOW),
    Operation("/v1/check", rulesets.check),
    Operation("/v1/drafts/describe", rulesets.describe_draft),
    Operation("/v1/drafts/run", playing.run_draft),
    Operation("/v1/drafts/roll", playing.roll_draft),
    Operation("/v1/drafts/odds", odds.of_draft, Work.SLOW),
    Operation("/v1/drafts/difference", differences.find, Work.SLOW),
    Operation("/v1/drafts/assist", editing.assist),
    Operation("/v1/drafts/read", editing.read, Work.SLOW),
    Operation("/v1/drafts/change", editing.change),
    Operation("/v1/test", rulesets.examples, Work.SLOW),
    Operation("/v1/handout", rulesets.players_handout, Work.SLOW),
    Operation("/v1/import", importing.import_table),
    Operation("/v1/encounters/new", encounters.new),
    Operation("/v1/encounters/show", encounters.show),
    Operation("/v1/encounters/add", encounters.add),
    Operation("/v1/encounters/party", encounters.party),
    Operation("/v1/encounters/edit", encounters.edit),
    Operation("/v1/encounters/remove", encounters.remove),
    Operation("/v1/encounters/options", encounters.options),
    Operation("/v1/encounters/order", encounters.order),
    Operation("/v1/encounters/roll-order", encounters.roll_order),
    Operation("/v1/encounters/run", encounters.run),
    Operation("/v1/encounters/act", encounters.act),
    Operation("/v1/encounters/apply", encounters.apply),
    Operation("/v1/encounters/end", encounters.end),
    Operation("/v1/encounters/next", encounters.next_turn),
    Operation("/v1/encounters/auto", encounters.auto),
    Operation("/v1/encounters/event", encounters.event),
    Operation("/v1/encounters/wait", encounters.wait),
    Operation("/v1/encounters/undo", encounters.undo),
    Operation("/v1/encounters/odds", odds.in_encounter, Work.SLOW),
    Operation("/v1/encounters/fight", fights.fight, Work.LONG),
    Operation("/v1/encounters/advise", fights.advise, Work.LONG),
    Operation("/v1/fights/odds", fights.of_file, Work.LONG),
    Operation("/v1/fights/read", fights.read),
    Operation("/v1/fights/write", fights.write),
)
