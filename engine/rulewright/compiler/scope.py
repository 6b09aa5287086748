"""The state of lowering: for a whole ruleset, and for the routine in hand."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, Protocol

from rulewright.characters import features
from rulewright.characters.state import Feature
from rulewright.compiler.checks.flow import Fact, Flow, Path
from rulewright.compiler.checks.names import meant_by
from rulewright.compiler.checks.types import cannot_fit, either
from rulewright.compiler.loading.text_files import is_table_file
from rulewright.compiler.program import Function, Program, Table
from rulewright.language.expressions import evaluation
from rulewright.language.expressions.evaluation import Expression, Tree, call, constant, variable
from rulewright.language.expressions.parser import Syntax, our_dice
from rulewright.language.fields import ANY, Field, Type
from rulewright.language.nodes import Map, Node, Place, Report, Text, map_at, section
from rulewright.language.primitives import CAST, Mark, Primitive, Routine
from rulewright.language.problems import failure, listed, nearest, quoted, suggest, swapping

_FOR_A_CHARACTER = ("self", "who", "me", "user", "actor", "attacker", "caster", "bearer", "owner")
"""What people call whoever acts."""


class Observer(Protocol):
    """An editor's view of the compiler at work. Each is called before the thing is compiled."""

    def begin(self, context: "Context") -> None: ...
    def step(self, scope: "Scope", step: Map) -> None: ...
    def expression(self, scope: "Scope", text: Text, wanted: Type, is_template: bool) -> None: ...


class Context:
    def __init__(self, program: Program, report: Report, observer: Observer | None = None) -> None:
        self.observer = observer
        self.program = program
        self.report = report
        self.words: dict[str, Type] = {}
        self.types: dict[str, Field] = {}
        self.row_types: dict[Any, Type] = {}
        """By the first mention of each table that is used as a type."""
        self.functions: dict[str, Callable[[], tuple[Function, Scope] | None]] = {}
        """Each compiles its function at the first use, since one may use another."""
        self.compiled_functions: dict[str, Function] = {}
        self.uses_of_inputs: dict[Expression, Counter[str]] = {}
        """How often each function's formula reads each name."""
        self.parsed: dict[tuple[str, bool, int | None], Syntax] = {}
        """By the text, whether it is a template, and where it ends. Features that are alike repeat theirs."""
        self.open_types: list[str] = []
        self.options_read: set[str] = set()
        self.keyed_tables: set[str] = set()
        self.plain_reads: list[tuple[Table, Text]] = []
        self.calls: list[tuple[Routine, Routine]] = []
        self.expression_parts = 0
        self.newly_modified: set[str] = set()
        """The fields that only bundled features modify, which an older house rule could not know of."""
        self.formula_reads: dict[str, set[str]] = {}
        """The fields of the sheet that each of its formulas reads."""
        self.features = map_at(program.tree.place)
        """Each as it is written, with whatever it takes from one that it is like."""
        self.damaged = program.tree.damaged
        """A whole section was unreadable, so a name that is missing may only seem so."""

    def check_event(self, event: Text, known: tuple[str, ...]) -> bool:
        if event not in known and not self.damaged:
            hint = suggest(event, known, f"choose from {listed(known, 'or')}; or list it under events, at the top")
            if meant := next((each for each in known if {*each.split("_")} == {*event.split("_")} - {"of"}), None):
                hint = swapping(event, meant)
            self.report.error(event, "unknown-event", f"there is no event {quoted(event)}", hint)
        return event in known

    def declare_words(self, declared: Type) -> None:
        closed = Type("text", choices=declared.choices)
        for word in declared.choices:
            known = self.words.get(word)
            # A word shared by very many lists is left unchecked, which keeps loading linear.
            self.words[word] = closed if not known else either(known, closed) if len(known.choices) < 200 else known


class InFeature:
    """The feature whose steps are being lowered. Its fields read as variables, but live on the character."""

    def __init__(self, feature: Feature, position: Tree) -> None:
        self.feature = feature
        self.position = position
        self.hidden: dict[str, Node | None] = {}
        """The fields whose names a step has also given to a result."""

    @property
    def about(self) -> tuple[Tree, ...]:
        return variable(CAST), variable("self"), self.position, constant(self.feature.condition.name)

    @property
    def fields(self) -> Tree:
        return call(features.own, *self.about)


class Scope:
    def __init__(self, context: Context, routine: Routine) -> None:
        self.context = context
        self.program = context.program
        self.report = context.report
        self.routine = routine
        self.flow = Flow()
        self.block: list[Primitive] = []
        self.depth = 0
        self.step_ids: dict[tuple[str, bool], Text] = {}
        """By id, and whether a bundled file wrote it: a GM's own step may share an id with one of those."""
        self.read: set[str] = set()
        self.facts_read: set[int] = set()
        self.sheet_reads: set[tuple[str, bool]] = set()
        self.defaulted: list[tuple[str, Node]] = []
        self.damaged = routine.damaged or context.damaged
        self._unknown: dict[str, tuple[Place, str]] = {}
        """With the hint for each."""
        self._excused: set[str] = set()
        self._ever_set: dict[str, Node | None] = {}
        self._hidden = 0
        self.hidden_prefix = "$"
        self.inside: InFeature | None = None
        self.feature = ""
        """The one whose action, change or trigger this is."""
        for name, field in routine.inputs.items():
            self.flow.set(name, Fact(field.type, "input"))

    def emit(self, *primitives: Primitive) -> None:
        self.block += primitives

    def hidden_variable(self) -> str:
        self._hidden += 1
        return f"{self.hidden_prefix}{self._hidden}"

    def cast(self) -> Tree:
        self.routine.uses_cast = True
        return variable(CAST)

    def inherit(self, function: "Scope") -> None:
        """Whatever a function reads of characters, so does the place where it is used."""
        self.sheet_reads |= function.sheet_reads
        self.routine.uses_cast |= function.routine.uses_cast

    def mark(self, kind: str, verb: str, node: Node, title: str = "") -> Mark:
        step_id, note = (node.get("id"), node.get("note")) if kind == "step" and isinstance(node, Map) else (None, None)
        mark = Mark(
            kind,
            verb,
            node.place,
            self.routine.name,
            self.depth,
            _plain(step_id),
            _plain(note),
            title,
            None,
            self.feature,
        )
        self.program.marks.append(mark)
        self.emit(mark)
        return mark

    @contextmanager
    def collecting(self) -> Iterator[list[Primitive]]:
        outer, self.block = self.block, []
        try:
            yield self.block
        finally:
            self.block = outer

    @contextmanager
    def arm(self, paths: list[Path], looping: bool = False) -> Iterator[list[Primitive]]:
        """Lower one arm of a branch, or a loop's body. Give `paths` to `flow.join` after the last."""
        defaulted = len(self.defaulted)
        self.depth += 1
        with self.collecting() as block, self.flow.path(looping) as path:
            yield block
        self.depth -= 1
        paths.append(path)
        for name, where in self.defaulted[defaulted:] if looping else ():
            if name in path.after:
                hint = f"set {name} before the loop, or give it under with"
                self.report.error(where, "maybe-unset", f"{quoted(name)} is set only after the loop's first pass", hint)

    def is_own(self, name: str) -> bool:
        return self.inside is not None and name in self.inside.feature.fields

    def own_field(self, name: str) -> tuple[Tree, Type]:
        assert self.inside is not None
        if (where := self.inside.hidden.get(name)) is not None:
            message = f"this sets {quoted(name)}, which is also a field of {self.inside.feature.name}"
            hint = f'add "as: result" and read result.{name}, or give one of the two another name'
            self.report.error(where, "overwrite", message, hint)
        self.routine.uses_cast = True
        return evaluation.field(self.inside.fields, name), self.inside.feature.fields[name].type

    def define(self, name: str, fact: Fact) -> None:
        if self.inside and self.is_own(name):
            self.inside.hidden[name] = fact.origin
            if fact.origin is not None and fact.type.kind == self.inside.feature.fields[name].type.kind:
                message = f"this gives a result called {quoted(name)}, which does not change the feature's own {name}"
                hint = f'give the result another name with "as:"; then, to keep it, set {name} to it'
                self.report.warn(fact.origin, "overwrite", message, hint)
        self.flow.set(name, fact)
        self._ever_set.setdefault(name, fact.origin)

    def declared(self, name: str) -> Type:
        field = self.routine.outputs.get(name) or self.routine.inputs.get(name)
        return field.type if field else ANY

    def use(self, name: str, fact: Fact) -> None:
        self.read.add(name)
        self.facts_read.add(fact.time)
        if fact.overwrite and not self.damaged:
            where, message, serious = fact.overwrite
            hint = f'add "as: result" and read result.{name}, or give one of the two another name'
            (self.report.error if serious else self.report.warn)(where, "overwrite", message, hint)

    def maybe_unset(self, name: str, where: Node | Place, message: str = "") -> None:
        if self._first_complaint(name) and self.flow.reachable:
            hint = "give it a starting value before the if, match or loop that sets it"
            self.report.error(where, "maybe-unset", message or f"{quoted(name)} is set on some paths only", hint)

    def unknown(self, name: str, place: Place, words: tuple[str, ...], otherwise: str = "") -> None:
        """Reported when the routine ends, since by then it is known whether the name is only set too late."""
        if self._first_complaint(name):
            known = [
                *words,
                *(self.inside.feature.fields if self.inside else ()),
                *islice(reversed(self.flow.facts), 200),
                *self.program.options,
                *self.context.words,
            ]
            close = meant_by(name, known) if len(self._unknown) < 30 else None
            if is_table_file(place.source.name):
                otherwise = "this column holds values, not words: correct the cell, or declare the column as text"
            if name in self.program.tables or name in self.context.functions:
                close = None
            hint = self._whose(name) or (swapping(name, close) if close else our_dice(name) or otherwise)
            self._unknown[name] = place, hint or "set it first or make it an input; for text, use text: ..."
            self._excused.add(close or "")

    def has_unknown(self, name: str) -> bool:
        return name in self._unknown

    def _whose(self, name: str) -> str:
        """A hint for a character who goes by another name here, or for a sheet's field that stands alone."""
        if name in ("target", "targets") and self.inside and self.routine.name == self.inside.feature.name:
            return self._how_targets_come(name)
        here = [each for each, field in self.routine.inputs.items() if field.type.kind == "character"]
        if name in self.program.characters.sheet:
            owned = [f"{each}.{name}" for each in (["self"] if self.inside else here)]
            words = f"say whose it is: {listed(owned, 'or')}"
            return swapping(name, owned[0], words) if len(owned) == 1 else words * bool(owned)
        if name not in _FOR_A_CHARACTER or not here:
            return ""
        return (
            swapping(name, "self", "whoever has the feature is self") if self.feature else f"use {listed(here, 'or')}"
        )

    def _how_targets_come(self, name: str) -> str:
        action = section(self.context.features[self.routine.name], "action")
        if "targets" not in action:
            return "say who may be chosen, as in targets: foes(self)"
        if "up_to" in action and name == "target":
            return "with up_to, those who are chosen are targets; go through them with for_each"
        if "$free" in self.routine.inputs:  # its steps
            return swapping(name, "target", "without up_to, the one who is chosen is target")
        return "no one is chosen yet; to rule some out, write targets: [each for each in foes(self) if ...]"

    def _first_complaint(self, name: str) -> bool:
        first = name not in self._excused and not self.damaged
        self._excused.add(name)
        return first

    def check_outputs(self, where: Node | None = None, owner: str = "") -> None:
        """At each point where the routine can end."""
        for name, field in self.routine.outputs.items() if self.flow.reachable else ():
            fact = self.flow.get(name)
            if fact:
                self.use(name, fact)
                self._note_origin(name, fact)
            place = where if where is not None else field.origin
            if place is None:
                continue
            if fact and cannot_fit(fact.type, field.type):
                if fact.origin is not None or self._first_complaint(name):
                    message = f"{name} must be {field.type}, but this is {fact.type}"
                    place = place if fact.origin is None else fact.origin
                    self.report.error(place, "wrong-type", message, fix_for(fact.type, field.type))
            elif field.required and fact and not fact.certain:
                self.maybe_unset(name, place, f"the output {quoted(name)} is set on some paths only")
            elif field.required and not fact and not self.damaged and (owner or self._first_complaint(name)):
                self._never_set(name, place, owner)

    def _note_origin(self, name: str, fact: Fact) -> None:
        origin = self.routine.outputs[name].origin if name in self.routine.set_at else fact.origin
        if origin is not None:
            self.routine.set_at[name] = origin

    def _never_set(self, name: str, place: Node, owner: str) -> None:
        if owner:
            self.report.error(place, "missing-cell", f"{owner} has no {name}", "add it, or give the column a default")
            return
        close = nearest(name, (each for each in self._ever_set if each not in self.routine.outputs))
        hint = (
            f'a step sets "{close}"; give the two one name'
            if close
            else 'set it in a step, or give it "optional: true"'
        )
        self.report.error(place, "maybe-unset", f"the output {quoted(name)} has not been set", hint)

    def finish(self) -> None:
        self.routine.body = tuple(self.block)
        for name, (place, hint) in self._unknown.items():
            later = self._ever_set.get(name)
            if later is not None and later.place.line >= place.line:
                hint = f"it is first set on line {later.place.line}; give it a value before this"
                self.report.error(place, "maybe-unset", f"{quoted(name)} is read before it is set", hint)
                continue
            self.report.error(place, "unknown-name", f"nothing here is called {quoted(name)}", hint)


@contextmanager
def lone_scope(program: Program, routine: Routine) -> Iterator[Scope]:
    """For an expression that a caller typed, and that is in no file. Its problems are raised at the end."""
    report = Report()
    with suppress(Report.Full):
        scope = Scope(Context(program, report), routine)
        yield scope
        scope.finish()
    if report.failed:
        raise failure(report.problems, "bad-input")
    if not program.sources:
        program.warnings = report.problems


def _plain(text: Text | None) -> str | None:
    return None if text is None else str(text).strip()


def fix_for(given: Type, wanted: Type) -> str:
    if given.kind == "dice" and wanted.kind in ("integer", "number"):
        return "roll it first, with roll(...)"
    if given.kind == "none":
        return 'give it a value, or let the field be none with "optional: true"'
    if given.kind == "list" and wanted.kind in ("integer", "number"):
        return "use sum(...), len(...) or max(...) to get a number from a list"
    if given.kind == "number" and wanted.kind == "integer":
        return "use floor(...), ceil(...) or round(...)"
    if wanted.kind == "boolean":
        return "compare it with something, as in x > 0"
    return "change the value, or the type that is declared for it"
