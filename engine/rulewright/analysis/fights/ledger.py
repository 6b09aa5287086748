"""Watches one fight for who did what: harm, healing, falls, what was spent, and what was asked.

Health is compared whenever the credit for a change passes to someone else: round each part of a turn, each use of a
feature, and each trigger of a condition. So a blow that is taken and then raised to 0 counts as what it came to.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from rulewright.characters.roster import is_defeated
from rulewright.characters.sheets import worked_out
from rulewright.characters.state import Cast, Character, CharacterRules, Trigger
from rulewright.language.budget import Budget
from rulewright.language.captions import Caption
from rulewright.language.expressions.evaluation import Expression
from rulewright.language.primitives import CAST, Ask, Invoke, Mark
from rulewright.language.problems import Fault
from rulewright.language.values import Record, Value, Who, exact_key, is_number
from rulewright.play.recording import Observer, Variables

AT_START = ("health", "full health", "defeated")


class Resource(NamedTuple):
    """A field that refills."""

    name: str
    events: tuple[str, ...]
    position: int
    """Its feature's, or -1 for the sheet."""
    field: str

    def left(self, character: Character) -> float:
        return _amount(
            (character.sheet if self.position < 0 else character.conditions[self.position].fields)[self.field]
        )


def resources_of(rules: CharacterRules, character: Character) -> Iterator[Resource]:
    yield from (Resource(name, events, -1, name) for name, events in rules.refills.items())
    for position, each in enumerate(character.conditions):
        for name, events in feature.refills.items() if (feature := rules.played_as.get(each.name)) else ():
            yield Resource(f"{each.called}.{name}", events, position, name)


def _amount(value: Value) -> float:
    """All the numbers in it, added up."""
    if type(value) in (tuple, Record):
        return sum([_amount(each) for each in (value.values() if isinstance(value, Record) else value)])
    return 0 if not is_number(value) else value + 0 if isinstance(value, int) else float(value)


class Accounts:
    """Sums over fights that were played."""

    def __init__(self) -> None:
        self.dealt: dict[str, Any] = defaultdict(int)
        self.taken: dict[str, Any] = defaultdict(int)
        self.healed: dict[str, Any] = defaultdict(int)
        self.fell: dict[str, Any] = defaultdict(int)
        self.uncredited: float = 0
        self.spent: dict[tuple[str, str], Any] = defaultdict(int)
        """By character and resource."""
        self.at_start: dict[tuple[str, str], Any] = defaultdict(int)
        """By character, and a resource or one of `AT_START`."""
        self.asked: dict[tuple[int, Value], Any] = defaultdict(int)
        """By the identity of the `Ask`, and the answer's exact key."""

    def merge(self, other: "Accounts") -> None:
        """Adds each of the other's tables to its own."""
        self.uncredited += other.uncredited
        for name, table in vars(other).items():
            if isinstance(table, defaultdict):
                add_to(getattr(self, name), table)


def add_to(own: dict[Any, Any], theirs: dict[Any, Any]) -> None:
    for key, weight in theirs.items():
        if weight:
            own[key] += weight


class Ledger(Observer):
    def __init__(self, cast: Cast) -> None:
        self.accounts = accounts = Accounts()
        self._causes: list[str] = []
        """Whoever has the turn, and then those whose features and conditions are at work."""
        self._calls: list[tuple[Variables, int]] = [({CAST: cast}, 0)]
        """Each frame, and how many causes there were before it."""
        self._due: Value = None
        self._seen = self._settled = cast
        self._health = {name: self._measured(cast, name, 0) for name in cast.characters}
        for name, character in cast.characters.items():
            is_down = is_defeated(cast, name) and not character.arrives
            amounts = max(0, self._health[name]), self._measured(cast, name, 1), is_down
            accounts.at_start |= {(name, key): amount + 0 for key, amount in zip(AT_START, amounts, strict=True)}
            for each in resources_of(cast.rules, character):
                accounts.at_start[name, each.name] = each.left(character)
            accounts.fell[name] = is_down + 0

    def _measured(self, cast: Cast, name: str, which: int) -> float:
        formula = cast.rules.health and cast.rules.health[which]
        return _amount(worked_out(cast, Who(name), formula)) if formula else 0

    def start(self, frame: Variables, turn: str | None) -> None:
        self._calls, self._causes = [(frame, 0)], [turn] if turn else []

    def _cast(self) -> Cast:
        """As it stands, with whatever has been spent since it was last seen counted."""
        cast: Cast = next(frame[CAST] for frame, _ in reversed(self._calls) if CAST in frame)
        earlier, self._seen = self._seen.characters, cast
        for name, now in cast.characters.entries.items() if cast.characters is not earlier else ():
            for each in resources_of(cast.rules, now) if now is not earlier.get(name, now) else ():
                self.accounts.spent[name, each.name] += max(0, each.left(earlier[name]) - each.left(now))
        return cast

    def settle(self) -> None:
        cast = self._cast()
        earlier, self._settled = self._settled, cast
        # Not the run's own budget, which must not depend on being watched. In mid-action a sheet may make no sense.
        with Budget(cast.rules.limits, 10**30):
            for name, character in cast.characters.entries.items() if cast.characters is not earlier.characters else ():
                with suppress(Fault):
                    self.accounts.fell[name] |= is_defeated(cast, name) and not character.arrives
                    self._credit(name, self._measured(cast, name, 0))

    def _credit(self, name: str, health: float) -> None:
        change, self._health[name] = health - self._health.get(name, health), health
        if change > 0 and self._causes:
            self.accounts.healed[self._causes[-1]] += change
        elif change < 0:
            self.accounts.taken[name] -= change
            if cause := next((each for each in reversed(self._causes) if each != name), None):
                self.accounts.dealt[cause] -= change
            else:
                self.accounts.uncredited -= change

    def _keep_causes(self, staying: int, *added: str) -> None:
        if added or len(self._causes) > staying:
            self.settle()
        self._causes[staying:] = added

    def mark(self, mark: Mark) -> None:
        self._cast()

    def computed(self, caption: Caption, by: Expression, frame: Variables, target: str | None, value: Value) -> None:
        self._cast()
        if caption.role == "notices":
            self._due = value
        elif caption.role == "feature":
            self._keep_causes(len(self._causes), value[0].name)
        elif caption.role == "feature_end":
            self._keep_causes(len(self._causes) - 1)

    def entered(self, invoke: Invoke, frame: Variables) -> None:
        staying = len(self._causes)
        if isinstance(invoke.routine, Trigger) and invoke.routine.condition:
            self._keep_causes(staying, self._behind(invoke.routine.condition))
        self._calls.append((frame, staying))

    def _behind(self, condition: str) -> str:
        """The source of the condition whose trigger is due, or else its bearer."""
        cast, bearer, key = self._due["cast"], self._due["self"], self._due["instance"]
        if not cast.rules.conditions[condition].offers_source:
            return str(bearer)
        held = (each.source for each in cast.character(bearer).conditions if each[:2] == key)
        return str((self._due["fields"]["source"] if self._due["trigger"].endswith(".ended") else next(held)) or bearer)

    def returned(self, outputs: dict[str, Value]) -> None:
        self._keep_causes(self._calls.pop()[1])

    def answered(self, ask: Ask, prompt: str, answer: Value, by_default: bool, who: str | None) -> None:
        self.accounts.asked[id(ask), exact_key(answer)] += 1
