"""An encounter's state and the log of how it got there, which undo and redo move through."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from rulewright.characters.state import Cast
from rulewright.compiler.program import Program
from rulewright.language.budget import Budget
from rulewright.language.problems import Error, Fault
from rulewright.language.values import to_json
from rulewright.play.runs import Result

from .format import State, copied, save_character, save_clock, validate_undo, way_back
from .health import with_full_health
from .links import pruned, without_lapsed
from .restoring import Restorer
from .shapes import EncounterJson, LogEntry, RulesetPlace, SavedLogEntry, SavedUndo
from .titles import title_of


class Undone(NamedTuple):
    entry: SavedLogEntry
    way_forward: SavedUndo


class Pause(NamedTuple):
    """An action that is waiting for dice or an answer, and what the state would say of the turn had it finished."""

    result: Result
    acted: bool
    ordered: bool


class History:
    def __init__(self, program: Program, state: State, place: RulesetPlace) -> None:
        self.program = program
        self.place = place
        self.state = state
        self.entries: list[SavedLogEntry] = []
        self.undone: list[Undone] = []
        self.changes = 0
        self.paused: Pause | None = None
        self.told: list[str] = []
        """What the last action did that no rule did, and so is in no trace."""

    @property
    def cast(self) -> Cast:
        return self.state.cast

    @contextmanager
    def _saving(self) -> Iterator[None]:
        """What is already held is saved and restored however much work that is, since giving up would lose it."""
        try:
            with Budget(self.program.limits, 10**12):
                yield
        except Fault as fault:
            raise fault.as_error() from None

    def record(self, action: str, state: State, story: list[str], result: Result | None = None) -> None:
        with self._saving():
            before = self.cast.characters.entries
            changed = [name for name, each in state.cast.characters.items() if before.get(name) is not each]
            state = with_full_health(pruned(state), changed)
            undo = way_back(self.program, self.state, state)
        entry: SavedLogEntry = {"action": action, "round": state.cast.clock.round, "story": story, "undo": undo}
        if result and (result.dice or result.answers):
            entry["dice"], entry["answers"] = list(result.dice), to_json(result.answers, exact=True)
        self.entries.append(entry)
        self.state = state
        self.undone.clear()
        self.changes += 1
        self.paused = None

    def undo(self) -> str:
        if not self.entries:
            raise Error("there is nothing to undo")
        way_forward = self._go(self.entries[-1]["undo"])
        self.undone.append(Undone(self.entries.pop(), way_forward))
        return self.undone[-1].entry["action"]

    def redo(self) -> str:
        if not self.undone:
            raise Error("there is nothing to redo; only an undo can be redone, before any other action")
        self._go(self.undone[-1].way_forward)
        self.entries.append(self.undone.pop().entry)
        return self.entries[-1]["action"]

    def _go(self, saved: SavedUndo) -> SavedUndo:
        """Gives the way back. What is saved may be from before any edit to the ruleset."""
        validate_undo(saved)
        with self._saving():
            state = Restorer(self.program, True, self.entries).state(self.state, saved)
            back = way_back(self.program, self.state, state)
        self.state = state
        self.changes += 1
        self.paused = None
        return back

    def to_json(self) -> EncounterJson:
        with self._saving():
            characters = [save_character(self.program, self.state, name) for name in self.state.cast.characters]
        data: EncounterJson = {
            "format": 1,
            "ruleset": {**self.place, **self.program.identity},
            "options": self.state.options,
            "clock": save_clock(self.state),
            "characters": characters,
            "log": self.entries,
        }
        return copied(data)

    def restore(self, data: EncounterJson) -> list[str]:
        """Takes the data as its own. Gives notices of whatever an edit to the ruleset has made necessary."""
        program, saved, characters = self.program, data["ruleset"], data["characters"]
        restorer = Restorer(program, saved["digest"] != program.digest, data["log"])
        # A bundled ruleset's text may be tidied from one release to the next; its version says if its rules changed.
        same_version = (saved["id"], saved.get("version")) == (program.id, program.identity["version"])
        as_shipped = self.place["bundled"] and same_version
        if restorer.edited and saved["id"] != program.id:
            restorer.notices.append(f"this encounter was saved under {saved['id']}, and goes on under {program.id}")
        elif restorer.edited and not as_shipped:
            restorer.notices.append(f"the ruleset {program.id} has been edited since this encounter was saved")
        order = [each["name"] for each in characters]
        whole: SavedUndo = {
            "clock": data["clock"],
            "characters": characters,
            "order": order,
            "options": data["options"],
        }
        with self._saving():
            self.state, self.entries = restorer.state(self.state, whole), data["log"]
            if restorer.edited:
                self.state, lapsed = without_lapsed(self.state)
                restorer.notices += [
                    f"{name}'s {each.name} has ended, since it lasts only while its source has {each.sustained_by}"
                    for name, each in lapsed
                ]
        return restorer.notices

    def public(self, entry: SavedLogEntry) -> LogEntry:
        shown: LogEntry = {
            "action": entry["action"],
            "title": title_of(self.program, entry["action"]),
            "round": entry["round"],
            "story": list(entry["story"]),
        }
        if "dice" in entry:
            shown["dice"], shown["answers"] = copied(entry["dice"]), copied(entry.get("answers", {}))
        return shown
