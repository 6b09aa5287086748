"""The encounter, and everything that can be done to it."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rulewright.api.rulesets import Progress, Ruleset, Values, load, program_of
from rulewright.characters.changes import as_relative, sign_notes
from rulewright.characters.parties import Arrivals
from rulewright.characters.reading import PlacedFault, read_name, with_changes
from rulewright.characters.roster import character_called
from rulewright.characters.sheets import is_out
from rulewright.characters.state import Cast
from rulewright.characters.time import read_amount
from rulewright.explanation import explain
from rulewright.language.budget import Budget
from rulewright.language.inputs import by_name, match_name
from rulewright.language.problems import Error, Fault, Problem, failure, listed, quoted
from rulewright.language.values import to_python
from rulewright.play.names import in_words
from rulewright.play.recording import Recording
from rulewright.play.runs import Result, Task, describe_all, play, run_of
from rulewright.play.scenes import Scene
from rulewright.play.shapes import ExplanationLine
from rulewright.play.tasks import find_procedure, make_task, new_cast, read_options

from . import format as saving
from . import rulesets as finding
from .edits import edit_in_words, edited, left_behind
from .format import State
from .health import health_left
from .history import History, Pause
from .ordering import by_hand, is_rolled, order_task
from .renaming import renamed
from .shapes import EncounterJson, EncounterView, LogEntry, RulesetPlace
from .titles import act_in_words, run_in_words
from .values import saved_values
from .views import view_of

if TYPE_CHECKING:
    from rulewright.analysis.fights.results import FightOdds
    from rulewright.analysis.odds.results import Odds


class Encounter:
    """Characters, a turn order, a clock and a log.

    Actions that may roll or ask take `answers`, `dice`, `seed` and `defaults`, as a run does, and return a
    Result. One that pauses, is refused or fails changes nothing; repeat it with what it needs added.
    """

    def __init__(self, ruleset: Ruleset | str, options: Values = None) -> None:
        self.ruleset = ruleset if isinstance(ruleset, Ruleset) else load(ruleset)
        self.notices: list[str] = []
        """What was done because the ruleset has been edited since it was saved, and warnings about party files."""
        self._program = program = program_of(self.ruleset)
        place: RulesetPlace = {"bundled": finding.is_bundled(self.ruleset)}
        with self._reading():
            cast = new_cast(program, read_options(program, options))
            self._history = History(program, State(cast, self._chosen(options or {}, cast)), place)

    @property
    def _cast(self) -> Cast:
        return self._history.state.cast

    def add(
        self,
        name: str,
        sheet: Values = None,
        *,
        like: str | None = None,
        copies: int | None = None,
        side: str | None = None,
        **play: Any,
    ) -> Result:
        """Adds a character, starting from a stock one with `like`. Copies are numbered."""
        result = self._add(lambda arrivals: arrivals.add(name, sheet, like, copies, side), play)
        if like and isinstance(sheet, Mapping):
            self.notices += sign_notes(self._cast.rules.stored, sheet)
        return result

    def add_party(self, party: "Mapping[str, Any] | str | os.PathLike[str]", **play: Any) -> Result:
        """Adds several, from a mapping of names to sheets or of `sides` to those, or a YAML or CSV file of them."""
        warnings: list[Problem] = []
        if isinstance(party, str | os.PathLike):
            from .parties import read_party

            party, warnings = read_party(party, self._program)
        if not isinstance(party, Mapping) or not party:
            raise Error("characters are added by name, each with a mapping of sheet values")
        result = self._add(lambda arrivals: arrivals.add_party(party), play)
        self.notices += map(str, warnings)
        if "sides" in party and party.get("options") and "options" not in self._cast.characters:
            self.notices.append("only the characters were added; the fight's options are not set by that")
        return result

    def edit(
        self, name: str, sheet: Values = None, *, side: str | None = None, rename: str | None = None, **play: Any
    ) -> Result:
        """Sets some of a character's stored values, their name, or their side; "" is no side.

        `{"hp": "+=5"}` adds to a value, and `-=` takes away.
        """
        with self._reading():
            was, state = self._name(name), self._history.state
            name = was if rename is None else self._unused(rename, was)
            state = state if name == was else renamed(state, was, name)
            old, new = state.cast.characters[name], edited(state.cast, name, sheet, side)
            task = Scene(self._program, state.cast).edit(name, new).task()
            told = [f"{was} is now called {name}"] * (name != was) + list(edit_in_words(self._program, name, old, new))
            kept = dict(state.kept)
            if name in kept and self._corrects_health(was, sheet or {}):
                kept[name] = kept[name]._replace(full_health=None)
        self.notices += sign_notes(state.cast.rules.stored, sheet or {}) + left_behind(self._program, name, old, new)
        return self._perform(f"edit {was}", task, {"defaults": True, **play}, told, kept=kept, acted=state.acted)

    def remove(self, name: str, **play: Any) -> Result:
        """Whatever named the character ends, or becomes none."""
        with self._reading():
            name = self._name(name)
        return self._act(f"remove {name}", lambda scene: scene.leave(name), {"defaults": True, **play})

    def set_options(self, options: Mapping[str, Any], **play: Any) -> Result:
        """Changes some options from here on."""
        program, old = self._program, self._history.state
        with self._reading():
            new = with_changes(program.options, old.cast.options, options, program.id, "option")
            cast = Cast(old.cast.rules, new, old.cast.characters, old.cast.clock)
            chosen = self._chosen(options, cast)
        if not chosen:
            raise Error("say which options to set")
        describe_all(cast)
        told = [
            f"The option {program.label_of(name, field)}: {in_words(old.cast.options[name])} → {in_words(new[name])}"
            for name, field in program.options.items()
            if name in chosen
        ]
        with self._reading():
            task = Scene(program, cast).after_change_from(old.cast).task()
        return self._perform(f"set {listed(chosen)}", task, {"defaults": True, **play}, told, options=chosen)

    def set_order(self, names: Sequence[str]) -> None:
        """Anyone left out follows, in the order that they had. Everyone still gets one turn in this round."""
        if not isinstance(names, list | tuple):
            raise Error("the order must be a list of names")
        with self._reading():
            order = list(dict.fromkeys([*map(self._name, names), *self._cast.characters]))
        self._commit("set the order", by_hand(self._cast, order), [_order_in_words(order)], ordered=True)

    def roll_order(self, by: str | None = None, **play: Any) -> Result:
        """Highest first, by an expression such as `1d10 + self.agility`, a procedure, or the ruleset's own rule."""
        names = list(self._cast.characters)
        with self._reading():
            task = order_task(self._program, self._cast, by)
        result = self._perform("roll the order", task, play, [], ordered=True, rolled_by=by or None, tells_order=True)
        if result.status == "done":
            result.outputs = {name: to_python(self._cast.characters[name].initiative) for name in names}
        return result

    def act(
        self,
        action: str,
        target: str | Sequence[str] | None = None,
        *,
        targets: str | Sequence[str] | None = None,
        by: str | None = None,
        **play: Any,
    ) -> Result:
        """One of a character's actions: by default whoever has the turn, and aimed as the tactics would aim it."""
        turn, chosen = self._cast.clock.turn, targets if target is None else target
        if target is not None and targets is not None:
            raise Error("give either target or targets")
        if by is None and turn is None:
            raise Error('it is no one\'s turn; "next" starts one, or say with "by" who does it')
        with self._reading():
            who = self._name(turn if by is None else by)
            if is_out(self._cast, who):
                raise Fault(f"{who} has not arrived" if self._cast.characters[who].arrives else f"{who} is out")
            task = Scene(self._program, self._cast).act(action, who, chosen).task()
            title = act_in_words(self._cast, who, action, chosen)
        return self._perform(title, task, play, [], acted=True if who == turn else None)

    def run(self, procedure: str, inputs: Values = None, **play: Any) -> Result:
        """Characters are given by name. The first, if it is left out, is whoever's turn it is."""
        task = make_task(self._program, find_procedure(self._program, procedure), inputs, None, self._cast)
        action = run_in_words(task, inputs or {})
        joining = list((task.cast or self._cast).characters)[len(self._cast.characters) :]
        told = [f"A new character, called {name}, joins the encounter" for name in joining]
        self.notices += task.warnings
        return self._act(action, lambda scene: scene.perform(task), play, told, self._cast.clock.turn is not None)

    def apply(
        self,
        condition: str,
        name: str,
        time: str | int | None = None,
        fields: Values = None,
        *,
        by: str | None = None,
        sustained_by: str | None = None,
        **play: Any,
    ) -> Result:
        """`by` is its source, and `sustained_by` the condition that the source must keep, as `while` in a step."""
        action = f"apply {condition} to {name}"
        return self._act(action, lambda scene: scene.apply(condition, name, time, fields, by, sustained_by), play)

    def remove_condition(self, condition: str, name: str, *, by: str | None = None, **play: Any) -> Result:
        """With `by`, only what came from that source."""
        return self._act(f"remove {condition} from {name}", lambda scene: scene.remove(condition, name, by), play)

    def next_turn(self, *, auto: bool = False, **play: Any) -> Result:
        """The first starts round 1; each later one ends a turn and starts the next. `auto` plays it by the tactics."""
        if auto:
            return self._act("next --auto", lambda scene: scene.next_turn().automatic_turn(), play, acted=True)
        return self._act("next", Scene.next_turn, play, acted=False)

    def play_turn(self, **play: Any) -> Result:
        """Plays the turn under way by the ruleset's tactics, and stays in it."""
        if self._cast.clock.turn is None:
            raise Error('it is no one\'s turn; "next" starts one')
        return self._act("auto", Scene.automatic_turn, play, acted=True)

    def event(self, event: str, name: str | None = None, fields: Values = None, **play: Any) -> Result:
        """For one character, or for everyone."""
        return self._act(f"event {event} {name or ''}".strip(), lambda scene: scene.event(event, name, fields), play)

    def wait(self, time: str | int, **play: Any) -> Result:
        """A number of rounds, or text such as "10 minutes". Every turn and trigger in it is played."""
        with self._reading():
            passes = read_amount(time)[0] > 0
        in_turn = self._cast.clock.turn is not None

        def waiting(scene: Scene) -> Scene:
            return scene.wait(time).pass_on_turn() if in_turn else scene.wait(time)

        return self._act(f"wait {time}", waiting, play, acted=False if passes else None)

    def undo(self) -> str:
        """Takes back the last action, and says which it was."""
        return self._history.undo()

    def redo(self) -> str:
        """Puts back what `undo` took, if nothing has been done since. `to_json` does not keep what was undone."""
        return self._history.redo()

    def odds(
        self,
        procedure: str | None = None,
        inputs: Values = None,
        answers: Values = None,
        of: Sequence[str] | None = None,
        *,
        wait: str | int | None = None,
        given: str | None = None,
        simulate: int | None = None,
        seed: int | None = None,
        progress: Progress = None,
    ) -> "Odds":
        """What a procedure, a wait, or one and then the other would do. Nothing changes.

        `of` may name `Ada.dead`, or be an expression; `given` keeps only the runs in which it holds.
        """
        from rulewright.analysis.odds.questions import procedure_question

        question = procedure_question(self._program, procedure, inputs, None, of, wait, self._cast, given)
        return question.answer(answers, simulate, seed, progress)

    def fight_odds(
        self,
        runs: int | None = None,
        seed: int | None = None,
        rounds: int = 100,
        exact: bool = False,
        answers: Values = None,
        of: Sequence[str] | None = None,
        progress: Progress = None,
        *,
        cores: int | None = None,
    ) -> "FightOdds":
        """Who wins from here, if the tactics play everyone. Solved if that is quick. It changes nothing."""
        from rulewright.api.fights.odds import encounter_odds
        from rulewright.api.fights.setups import Terms

        return encounter_odds(self, runs, seed, Terms(rounds, answers, of), exact, progress, cores)

    def show(self) -> EncounterView:
        """The round, whose turn it is, and each sheet with its modifiers and formulas applied. Ready for JSON."""
        return view_of(self._history.state)

    @property
    def log(self) -> list[LogEntry]:
        """Each action, with its round, its story, and the dice and answers that it used."""
        return list(map(self._history.public, self._history.entries))

    def to_json(self) -> EncounterJson:
        return self._history.to_json()

    @classmethod
    def from_json(cls, data: Mapping[str, Any], ruleset: Ruleset | None = None) -> "Encounter":
        """A bundled ruleset is found by its id. Any other must be given, since saved data is not trusted with paths."""
        return reopened(saving.validate(data), ruleset, cls)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Encounter) and self.to_json() == other.to_json()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with Budget(self._program.limits) as reading:
                yield
            self.notices += reading.warnings
        except PlacedFault as fault:
            code = "limit" if fault.code == "limit" else "bad-input"
            problem = fault.node.place.problem(fault.code, fault.message, fault.hint or "correct this value")
            raise failure([problem], code) from None
        except Fault as fault:
            raise fault.as_error() from None

    def _name(self, typed: object) -> str:
        return character_called(typed, self._cast.characters)

    def _chosen(self, options: Mapping[str, Any], cast: Cast) -> dict[str, Any]:
        declared = self._program.options
        return saved_values(
            self._program, {name: cast.options[name] for name in by_name(options, declared, "")}, declared
        )

    def _unused(self, typed: object, own: str) -> str:
        name = read_name(typed, "a character's")
        if other := match_name(name, [each for each in self._cast.characters if each != own]):
            raise Fault(f"there is already a character called {quoted(other)}", "choose another name")
        return name

    def _add(self, add: Callable[[Arrivals], None], play: Mapping[str, Any]) -> Result:
        with self._reading():
            add(arrivals := Arrivals(self._cast))
            cast = arrivals.cast
        if not (added := list(cast.characters)[len(self._cast.characters) :]):
            raise Error("that would add no one")
        self.notices += [
            f'{name} and {other} are easily confused; "edit {name} --rename" changes a name'
            for name in added
            if (other := match_name(name, self._cast.characters))
        ]
        state, fight = self._history.state, self._program.fight
        joins = is_rolled(state.cast) and bool(state.rolled_by or (fight and fight.order))
        with self._reading():
            scene = Scene(self._program, cast).edited(*added)
            task = (scene.perform(order_task(self._program, cast, state.rolled_by, added)) if joins else scene).task()
        return self._perform(f"add {listed(added)}", task, {"defaults": True, **play}, [], tells_order=joins)

    def _corrects_health(self, name: str, sheet: Mapping[str, Any]) -> bool:
        """Before the first round, setting the health of someone unhurt gives them another full health too."""
        state = self._history.state
        adds = any(as_relative(state.cast.rules.stored, *each) for each in sheet.items())
        return not (adds or state.cast.clock.round) and state.kept[name].full_health == health_left(state.cast, name)

    def _play(
        self,
        task: Task,
        answers: Values = None,
        dice: Sequence[int] | None = None,
        seed: int | None = None,
        defaults: bool = False,
    ) -> Result:
        return play(task, answers, dice, seed, defaults, Recording(self._program), explainer=explain)

    def _act(
        self,
        action: str,
        build: Callable[[Scene], Scene],
        play: Mapping[str, Any],
        told: Sequence[str] = (),
        acted: bool | None = None,
    ) -> Result:
        with self._reading():
            task = build(Scene(self._program, self._cast)).task()
        return self._perform(action, task, play, told, acted=acted)

    def _perform(
        self,
        action: str,
        task: Task,
        play: Mapping[str, Any],
        told: Sequence[str],
        tells_order: bool = False,
        **state: Any,
    ) -> Result:
        result, old = self._play(task, **play), self._history.state
        if result.status == "done" and (cast := run_of(result).cast):
            closing = [_order_in_words(list(cast.characters))] * tells_order
            result.explanation[:] = [*map(_news, told), *result.explanation, *map(_news, closing)]
            self._commit(action, cast, [*told, *closing], result, **state)
        else:
            acted = old.acted if state.get("acted") is None else state["acted"]
            self._history.paused = Pause(result, acted, old.ordered or state.get("ordered", False))
        return result

    def _commit(
        self,
        action: str,
        cast: Cast,
        told: list[str],
        result: Result | None = None,
        *,
        ordered: bool = False,
        acted: bool | None = None,
        options: Values = None,
        **rest: Any,
    ) -> None:
        """A change that would leave a sheet impossible to show is refused, so an encounter can always be seen."""
        before = self._cast.characters.entries
        describe_all(cast, [name for name, each in cast.characters.entries.items() if before.get(name) is not each])
        old = self._history.state
        if acted is None:
            acted = old.acted and (cast.clock.round, cast.clock.turn) == (old.cast.clock.round, old.cast.clock.turn)
        fights = self._program.fight is not None
        state = old._replace(cast=cast, ordered=fights and (ordered or old.ordered), acted=fights and acted, **rest)
        state = state._replace(options={**old.options, **options}) if options else state
        story = ["  " * line["depth"] + line["text"] for line in result.explanation] if result else told
        self._history.record(action, state, story, result)
        self._history.told = told


def history_of(encounter: Encounter) -> History:
    """Its program, state and log. For the engine's own use: none of that is promised to callers."""
    return encounter._history


def reopened(data: EncounterJson, ruleset: Ruleset | None, kind: type[Encounter] = Encounter) -> Encounter:
    """`from_json`, for data that is known to be valid."""
    data = saving.copied(data)
    encounter = kind(ruleset or finding.from_data(data["ruleset"]))
    history = history_of(encounter)
    history.place = finding.place_in_data(encounter.ruleset, data["ruleset"])
    encounter.notices = history.restore(data)
    return encounter


def _news(text: str) -> ExplanationLine:
    return {"text": text, "depth": 0, "steps": [], "kind": "change"}


def _order_in_words(order: list[str]) -> str:
    return f"The order is {listed(order, most=100)}"
