"""Works out what a typed change is to: an option, a number of copies, some characters' field, or a question."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from rulewright.analysis.fights.naming import Sides, copies_of, members, on_sides, stem
from rulewright.analysis.fights.questions import Habit, addressed, meant_by, questions_in
from rulewright.analysis.odds.sweeps import listing
from rulewright.characters.changes import Change, change_of, read_change, sign_notes
from rulewright.compiler.loading.layers import find_bundled
from rulewright.compiler.program import Program
from rulewright.language.inputs import match_name
from rulewright.language.problems import Fault, folded, listed, quoted, suggest

Changes = Mapping[str, Any] | str | Sequence[str] | None
"""As in `{"Ogre.hp": 90}` or `"party.ac+=1"`."""


class Roster(Protocol):
    """The characters of a fight file, or of an encounter."""

    @property
    def sides(self) -> Sides: ...
    def edit(self, chosen: Sides, change: Change) -> None: ...
    def set_copies(self, chosen: Sides, change: Change) -> None: ...


def read_changes(given: Any) -> list[Change]:
    """From a mapping, from text such as `party.ac+=1`, or from a list of those."""
    changes = []
    for each in listing(given):
        if isinstance(each, Mapping):
            changes += [change_of(str(key), value) for key, value in each.items()]
        else:
            changes.append(read_change(str(each)))
    return changes


def read_answers(given: Any) -> Mapping[str, Any]:
    if given is not None and not isinstance(given, Mapping):
        raise Fault("the answers must be a mapping of names to values")
    return given or {}


def with_habits(given: Any, when: Changes) -> dict[str, Any]:
    answers, habits = read_answers(given), {each.key: Habit(each.value) for each in read_changes(when)}
    if both := habits.keys() & answers.keys():
        raise Fault(f"{min(both)} has both an answer and a test", "give it one or the other")
    return {**answers, **habits}


@dataclass
class Changing:
    """Makes changes to a roster, and gathers those that are to options and to answers.

    What only the `other` ruleset of a comparison has changes nothing here.
    """

    roster: Roster
    program: Program
    other: Program
    options: list[Change] = field(default_factory=list)
    habits: dict[str, Habit] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def make(self, changes: Iterable[Change]) -> None:
        """Copies come first, so that a change to them all reaches the new ones."""
        for change in sorted(changes, key=lambda each: not self._is_copies(each.path.rpartition(".")[2])):
            self._make(change)

    def _is_copies(self, name: str) -> bool:
        return bool(match_name(name, ["copies"])) and "copies" not in self.program.characters.sheet

    def _make(self, change: Change) -> None:
        path, sides = change.path, self.roster.sides
        if match_name(path.partition(".")[0], self.program.options):
            self.options.append(change)
            self.notes += sign_notes(self.program.options, {change.key: change.value})
            return
        for at in reversed([at for at, letter in enumerate(path) if letter == "."]):
            who, own = path[:at], change._replace(path=path[at + 1 :])
            if self._is_copies(own.path) and (chosen := on_sides(who, sides, copies_of)):
                if len(chosen) > 1:
                    ways = listed((f"{side}.{path}" for side in chosen if side), "or")
                    raise Fault(f"{who} is on more than one side", f"say which, as in {ways}")
                self.roster.set_copies(chosen, own)
                return
            if chosen := members(who, sides):
                self._change_sheets(who, chosen, own, change)
                return
        if self._is_question(path):
            self._answer(change)
        elif not match_name(path.partition(".")[0], self.other.options):
            raise self._unknown(path, sides)

    def _change_sheets(self, who: str, chosen: Sides, own: Change, whole: Change) -> None:
        rules, first = self.program.characters, own.path.partition(".")[0]
        if self._is_copies(own.path):
            raise Fault(f"{who} is a side", f"say whose copies, as in {stem([*chosen.values()][-1][-1])}.copies")
        if len(chosen) > 1:
            self.notes.append(f"{who} is on {len(chosen)} sides, and all are changed; {[*chosen][-1]}.{who} names one")
        if not match_name(first, rules.sheet) and self._is_question(own.path):
            self._answer(whole)
            if match_name(first, rules.features):
                self.notes.append(f"{whole.path} answers its question; to take it away, write {who}.features-={first}")
        elif match_name(first, rules.sheet) or not match_name(first, self.other.characters.sheet):
            self.roster.edit(chosen, own)
            self.notes += sign_notes(rules.stored, {own.key: own.value}, f"{who}.")

    def _is_question(self, typed: str) -> bool:
        return not addressed(typed)[0] and any(meant_by(typed, questions_in(e)) for e in (self.program, self.other))

    def _answer(self, change: Change) -> None:
        if change.sign:
            raise Fault(f"{change.path} is a question, so {change.sign}= cannot change it", "give an answer or a test")
        self.habits = {key: each for key, each in self.habits.items() if folded(key) != folded(change.path)}
        self.habits[change.path] = Habit(change.value)

    def _unknown(self, path: str, sides: Sides) -> Fault:
        stems = list(dict.fromkeys(stem(name) for names in sides.values() for name in names))
        if stems and match_name(path.partition(".")[0], [*self.program.characters.sheet, "copies"]):
            return Fault(f"say whose {path} to vary, as in {stems[-1]}.{path}")
        if find_bundled(path):
            return Fault(
                f"{path} is a ruleset, and not an option", f"compare with it by its name alone: --versus {path}"
            )
        rest = path.partition(".")[2] or "copies"
        known = [
            *self.program.options,
            *self.program.questions,
            *(f"{each}.{rest}" for each in (*sides, *stems) if each),
        ]
        otherwise = f"name an option, a character's field, or copies, as in {stems[-1]}.copies" if stems else ""
        return Fault(f"there is nothing called {quoted(path)} to change", suggest(path, known, otherwise))
