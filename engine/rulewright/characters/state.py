"""What a ruleset says about characters, and the state of those in play."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from rulewright.language.expressions.evaluation import Expression
from rulewright.language.fields import ANY, BOOLEAN, CHARACTER, INTEGER, TEXT, Field, Type
from rulewright.language.inputs import read_all, read_some
from rulewright.language.limits import Limits
from rulewright.language.primitives import Routine
from rulewright.language.problems import Fault, quoted, suggest
from rulewright.language.values import Record, Value, Who, as_written

from .parts import Access

TURN_EVENTS = ("turn_start", "turn_end", "round_end")
WENT_OUT = "went_out"
EDITED = "edited"
BUILT_IN_EVENTS = (*TURN_EVENTS, "combat_end", "day_start", WENT_OUT, EDITED)
OWN_EVENTS = ("applied", "ended")
NO_FIELDS = Record({})
REFILLS = "the sheet's refills"
"""A feature that everyone has where the sheet has fields that refill. Its own fields hold their full values."""
POSITION = "$position"
"""The variable that says which of a character's features is in use."""


def full_name(field: str) -> str:
    """Beside each field that refills stands a hidden one, with what it goes back to."""
    return f"full {field}"


class Trigger(Routine):
    """Steps that an event sets off. Their bearer is the input `self`."""

    def __init__(self, condition: str | None, event: str, inputs: Mapping[str, Field], kept: Mapping[str, Field]):
        super().__init__(f"{condition or 'triggers'}.{event}", inputs, kept)
        self.condition = condition
        """None for one that serves every character."""
        self.event = event
        self.key = f"{condition or ''}.{event}"
        self.may_put_out = False
        """Something waits for characters to go out, and that can depend on the fields that this keeps."""


class Event(NamedTuple):
    name: str
    label: str
    description: str = ""
    fields: Mapping[str, Field] = NO_FIELDS


class Modifier(NamedTuple):
    path: tuple[str, ...]
    """The part of a record that it is added to; empty for the whole field."""
    amount: Expression


@dataclass(eq=False)
class Condition:
    name: str
    label: str
    description: str
    fields: dict[str, Field]
    stacking: str
    expires: str
    counted_on: str
    includes: tuple[str, ...] = ()
    ends_on: tuple[str, ...] = ()
    modifiers: dict[str, list[Modifier]] = field(default_factory=dict)
    triggers: dict[str, Trigger] = field(default_factory=dict)
    offers_source: bool = False
    """Its triggers and modifiers can read `source`. Not so where the ruleset has its own use for that name."""
    is_feature: bool = False
    advanced: bool = False
    """It is the rules' own bookkeeping, which people are not told of."""

    def read_fields(self, given: object) -> Record:
        """Only those given, so that applying it again leaves the others as they were."""
        read_all(given, self.fields, self.name, "field")
        return Record(read_some(given, self.fields, self.name, "field"))


class Need(NamedTuple):
    """Something that must hold for an action to be taken, and the words for when it does not."""

    test: Expression
    why_not: Expression


class Action(NamedTuple):
    """Its expressions read `self` and POSITION, and roll no dice."""

    needs: tuple[Need, ...]
    costs: Mapping[str, Expression]
    """By the label of the field that pays."""
    targets: Expression | None
    up_to: Expression | None
    by_hand: Routine


@dataclass(eq=False)
class Feature:
    """What a character can pick from a list. It is played as a condition that does not end."""

    name: str
    condition: Condition
    """It has another name only where the ruleset has a true condition of the feature's."""
    fields: dict[str, Field]
    refills: dict[str, tuple[str, ...]]
    """The events that refill each field."""
    advanced: bool = False
    default_formulas: Mapping[str, Expression] = field(default_factory=dict)
    action: Action | None = None
    acts_like: str = ""
    """The feature whose action it takes unchanged, with other defaults for the same fields."""

    @property
    def label(self) -> str:
        return self.condition.label


class Values(NamedTuple):
    """What has been given for a sheet or a feature, before the rest takes its defaults."""

    given: Record = NO_FIELDS
    later: tuple[tuple[str, Any, Any], ...] = ()
    """Changes to a field whose default is a formula, which wait for it: the field, and each key and value as typed."""
    refills_to: Record = NO_FIELDS


class Picked(NamedTuple):
    """A feature as it is listed for a character."""

    called: str
    feature: str
    values: Values = Values()
    needs: Record = NO_FIELDS
    """The least that some fields of the sheet must be, for the character to have it."""


class Instance(NamedTuple):
    """A condition on one character. Features have numbers below 0, and so stand first, as they were listed."""

    name: str
    number: int
    fields: Record
    rounds: int | None = None
    """The turns that it has yet to last through, the one under way included."""
    begun: bool = False
    """The turn under way started after it was applied, and so counts."""
    included: bool = False
    source: str | None = None
    sustained_by: str | None = None
    """The condition that its source must keep."""
    place: str | None = None
    """Once the source that it is counted on has gone: whose turn came before theirs, or "" if they were first."""
    called: str = ""
    """A character's own name for a feature."""


class Stock(NamedTuple):
    """A character that `like` can start from."""

    label: str
    description: str = ""
    values: Record = NO_FIELDS
    """Only those that were given for it."""
    conditions: tuple[Instance, ...] = ()
    side: str | None = None
    features: tuple[Picked, ...] = ()
    later: tuple[tuple[str, Any, Any], ...] = ()
    refills_to: Record = NO_FIELDS
    left_out: tuple[str, ...] = ()
    arrives: int | None = None
    left_out_needs: tuple[Record, ...] = ()
    """For each of `left_out`, as a feature's `needs`; or nothing, if they all hold for everyone."""


class Health(NamedTuple):
    left: Expression
    full: Expression | None


_ACT_INPUTS = {
    "self": Field(CHARACTER),
    "$only": Field(Type("list", optional=True, of=TEXT), None),
    "$times": Field(INTEGER._replace(optional=True), None),
    "$free": Field(BOOLEAN, False),
    "$spending": Field(TEXT._replace(optional=True), None),
    "$against": Field(Type("list", optional=True), None),
}


class CharacterRules:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.sheet: dict[str, Field] = {}
        self.stored: dict[str, Field] = {}
        self.formulas: dict[str, Expression] = {}
        self.default_from: dict[str, str] = {}
        self.default_formulas: Mapping[str, Expression] = {}
        """Each after those that it reads."""
        self.refills: dict[str, tuple[str, ...]] = {}
        """The events that refill each field of the sheet."""
        self.modified: dict[str, set[str]] = {}
        """The fields that some condition modifies, each with its modifiers' keys, such as `saves.dex`."""
        self.stock: Mapping[str, Stock] = {}
        self.conditions: dict[str, Condition] = {}
        """With those that features are played as."""
        self.features: dict[str, Feature] = {}
        self.played_as: dict[str, Feature] = {}
        """The same, by their conditions' names."""
        self.triggers: dict[str, Trigger] = {}
        self.events = {name: Event(name, name.replace("_", " ")) for name in BUILT_IN_EVENTS}
        self.out_when: Expression | None = None
        self.defeated_when: Expression | None = None
        self.health: Health | None = None
        self.round_seconds: int | Fraction | None = None
        self.raises_went_out = True
        """False where the ruleset lists `went_out` as an event of its own."""
        self.raises_edited = True
        """Likewise."""
        self.watches_out = False
        """Something happens when a character goes out, so each change to one must be looked at."""
        self.counts_on_sources = False
        self.sustained: dict[str, set[str]] = {}
        """For each condition that `while` names, those that are applied with it."""
        self.row_types: dict[str, Type] = {}
        """By table, for reading back a row that was saved in a field of no particular type."""
        self.accesses: dict[object, Access] = {}
        self.touches: dict[Routine, list[Any]] = {}
        self.play = Routine("play", {"jobs": Field(ANY)}, {})
        """Works through a list of jobs, running each trigger that they set off."""
        self.act = Routine("act", _ACT_INPUTS, {"$count": Field(INTEGER)})
        """Plays a character's actions by tactics."""
        self.reordering: Routine | None = None
        """Rolls the order again, where that is done for each round."""

    @property
    def applicable(self) -> dict[str, Condition]:
        return {name: each for name, each in self.conditions.items() if not each.is_feature}

    def condition(self, name: Value) -> Condition:
        if name not in self.conditions:
            raise Fault(f"there is no condition {quoted(name)}", suggest(str(name), self.conditions))
        return self.conditions[name]

    def listens_for(self, event: str) -> bool:
        own = (event in each.triggers or event in each.ends_on for each in self.conditions.values())
        return event in self.triggers or any(own)

    @property
    def all_triggers(self) -> list[Trigger]:
        own = (trigger for condition in self.conditions.values() for trigger in condition.triggers.values())
        return [*own, *self.triggers.values()]


class Character(NamedTuple):
    sheet: Record
    conditions: tuple[Instance, ...] = ()
    side: str | None = None
    left_out: tuple[str, ...] = ()
    """What the rules do not play of them."""
    arrives: int | None = None
    """The round that they come in at. Until then they count as out."""
    initiative: int | Fraction | None = None
    """What they rolled for their place in an encounter's order."""


class Clock(NamedTuple):
    round: int = 0
    seated: int = 0
    """How many have had their turn come up in this round; 0 between rounds."""
    in_round: bool = False
    turn: str | None = None
    day_began: int = 0
    this_round: tuple[str, ...] = ()
    """After a change of order in mid-round: those who had had their turn, and then the rest in the new order."""

    @property
    def rounds_ended(self) -> int:
        return self.round - self.in_round


@dataclass(frozen=True, slots=True)
class Cast:
    rules: CharacterRules
    options: Record
    characters: Record
    """Characters by name, in turn order."""
    clock: Clock
    _hash: int = field(default=0, init=False, compare=False, repr=False)

    def __hash__(self) -> int:
        """Odds hash the same cast very many times."""
        if not self._hash:
            object.__setattr__(self, "_hash", hash((self.characters, self.clock)))
        return self._hash

    def character(self, who: Value) -> Character:
        if type(who) is not Who:
            hint = "test it with != none first" if who is None else ""
            raise Fault(f"a character is needed, not {as_written(who)}", hint)
        found: Character | None = self.characters.entries.get(who.name)
        if found is None:
            raise Fault(f"there is no character called {quoted(who)}", suggest(who.name, self.characters))
        return found

    @property
    def seats(self) -> tuple[str, ...]:
        """The order of the round under way."""
        return self.clock.this_round or tuple(self.characters.entries)

    def with_character(self, name: str, character: Character) -> "Cast":
        clock = self.clock
        if clock.this_round and name not in self.characters.entries:
            clock = clock._replace(this_round=(*clock.this_round, name))
        return Cast(self.rules, self.options, self.characters.replacing(name, character), clock)

    def with_characters(self, characters: dict[str, Character]) -> "Cast":
        """They must be those that it has, in the same order, and then any new ones."""
        clock = self.clock
        if clock.this_round:
            clock = clock._replace(this_round=(*clock.this_round, *list(characters)[len(self.characters) :]))
        return Cast(self.rules, self.options, Record(characters), clock)

    def with_clock(self, clock: Clock) -> "Cast":
        return Cast(self.rules, self.options, self.characters, clock)

    def only(self, names: Collection[str]) -> "Cast":
        """Without the others, and with the round where it was for those who stay."""
        return self.in_order([name for name in self.characters.entries if name in names])

    def in_order(self, order: list[str]) -> "Cast":
        """Those who have had their turn get no other in this round, and the rest keep theirs."""
        characters, clock = {name: self.characters.entries[name] for name in order}, self.clock
        done = dict.fromkeys(name for name in self.seats[: clock.seated] if name in characters)
        turn = clock.turn if clock.turn in characters else None
        as_listed = done.keys() == set(order[: len(done)]) and (turn is None or order[len(done) - 1] == turn)
        this_round = () if as_listed else (*done, *(name for name in order if name not in done))
        clock = clock._replace(seated=len(done), turn=turn, this_round=this_round)
        return Cast(self.rules, self.options, Record(characters), clock)
