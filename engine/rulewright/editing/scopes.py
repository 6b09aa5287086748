"""The names that an expression can use, which the compiler tells when it reaches the cursor."""

import re
from collections.abc import Iterator
from contextlib import suppress

from rulewright.compiler.lowering.translation import Translation, Typed
from rulewright.compiler.program import Program
from rulewright.compiler.scope import Context, Scope
from rulewright.language.expressions.operators import DICE_PARTS
from rulewright.language.expressions.parser import KEYWORDS, Syntax, parse
from rulewright.language.fields import ANY, Type
from rulewright.language.nodes import Map, Text, section, text_at
from rulewright.language.problems import Fault

from . import names
from .cursor import Cursor
from .documents import Document
from .mending import MARKER, closers
from .names import Name

TEMPLATE_KEYS = ("say", "ask", "message", "explain", "text", "who")
_AFTER_A_VALUE = re.compile(r"(\w+|[)\]'\"])\s+$")
_TABLE_ARGUMENT = re.compile(r"\b(?:draw|row)\(\s*$")
_UNITS = ("rounds", "minutes", "hours", "days")
_MOST_READINGS = 30


class Watcher:
    """Keeps the program, which the loader gives back only if it has no errors."""

    program: Program | None = None

    def begin(self, context: Context) -> None:
        self.program = context.program

    def step(self, scope: Scope, step: Map) -> None:
        pass

    def expression(self, scope: Scope, text: Text, wanted: Type, is_template: bool) -> None:
        pass


class _Reached(Exception):
    """Compiling further would tell nothing more."""


class ScopeWatcher(Watcher):
    """`found` is None if the compiler never took the cursor's text for an expression."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.found: list[Name] | None = None
        self._steps = [(step.place.source.name, *step.place[1:3]) for step in cursor.within("a step")]

    def watch(self, document: Document) -> None:
        with suppress(_Reached):
            document.load(self.cursor.marked_text, self)

    def begin(self, context: Context) -> None:
        """Procedures can be compiled in any order, so the one at the cursor goes first and the rest are spared."""
        super().begin(context)
        context.damaged = True  # parts of the text were left out, so what is missing is no fault
        procedures, changes = section(context.program.tree, "procedures"), self.cursor.within("a change")
        owner = changes[0].get("in") if changes else self.cursor.levels[1].key if self._steps else None
        if self._steps and isinstance(owner, str) and owner in procedures:
            for name in [each for each in procedures if each != owner]:
                procedures[name] = procedures.pop(name)

    def step(self, scope: Scope, step: Map) -> None:
        cursor, place = self.cursor, (step.place.source.name, *step.place[1:3])
        if place not in self._steps:
            return
        if cursor.is_key and (step.damaged or place == self._steps[-1]):
            self.found = _keys_in(scope, cursor)
            raise _Reached
        if not cursor.is_key and cursor.entry.key == "only" and place == self._steps[-1]:
            self.found = [*names.of_section(scope.program, "features"), *_variables(scope)]
            raise _Reached
        if step.damaged:  # the compiler will pass over it, as it does an `if` that has no `then` yet
            self.expression(scope, cursor.text, ANY, cursor.entry.key in TEMPLATE_KEYS)

    def expression(self, scope: Scope, text: Text, wanted: Type, is_template: bool) -> None:
        if MARKER in text and not self.cursor.is_key:
            is_unit = self.cursor.entry.key == "for" and re.search(rf"[\w)] {MARKER}$", text)
            self.found = names.of_words(_UNITS) if is_unit else _names_in(scope, text, wanted, is_template)
            raise _Reached


def _keys_in(scope: Scope, cursor: Cursor) -> list[Name] | None:
    """What `set` can set, or the cases of a `match`."""
    step = cursor.within("a step")[-1]
    if cursor.keys[-1] == "cases" and isinstance(subject := step.get("match"), Text):
        with suppress(Fault):
            found = Translation(scope, subject).of(parse(subject, scope.program.limits))[1]
            return names.of_choices(scope.program, found)
    if cursor.keys[-1] != "set":
        return None
    if not cursor.text.startswith(MARKER):
        fixed = {*scope.program.characters.formulas, *scope.program.characters.conditions}
        return [each._replace(is_offered=each.label not in fixed) for each in _names_in(scope, cursor.text, ANY, False)]
    known = [name._replace(is_offered=True) for name in _variables(scope)]
    return [*known, *names.of_fields(scope.routine.outputs, "variable")]


def _names_in(scope: Scope, text: Text, wanted: Type, is_template: bool) -> list[Name]:
    before, _, after = text.partition(MARKER)
    if is_template:
        _, brace, before = before.replace("{{", "").rpartition("{")
        if not brace or "}" in before:
            return []
        after, wanted = after.partition("}")[0], ANY
    if after.startswith("("):
        return names.of_functions(scope.program)
    if _TABLE_ARGUMENT.search(before):
        return names.of_section(scope.program, "tables")
    if (last := _AFTER_A_VALUE.search(before[-100:])) and last[1] not in KEYWORDS - {"true", "false", "none"}:
        return names.of_words(("and", "or", "if", "else", "in"))
    for reading in _readings(before, after):
        probe = _Probe(scope, text_at(reading, text.place))
        with suppress(Fault, _Reached):
            probe.of(parse(reading, scope.program.limits), wanted if reading.startswith(before) else ANY)
        if probe.found is not None:
            return probe.found
    return []


def _readings(before: str, after: str) -> Iterator[str]:
    """The whole expression, and then ever less of what leads up to the cursor."""
    yield before + MARKER + after
    starts = [0, *(found.end() for found in re.finditer(r"[\s(\[,]+", before))]
    for start in starts[-_MOST_READINGS:]:
        yield before[start:] + MARKER + closers(before[start:])


class _Probe(Translation):
    found: list[Name] | None = None

    def of(self, node: Syntax, wanted: Type = ANY) -> Typed:
        if node.value != MARKER:
            return super().of(node, wanted)
        program = self.scope.program
        if node.kind == "field":
            self.found = _parts_of(program, self.of(node.parts[0])[1])
        elif node.kind == "text":
            self.found = names.of_choices(program, wanted)
        else:
            looped = [(name, found) for name, (_, found) in self.items.items() if name.isidentifier()]
            self.found = [
                *names.of_choices(program, wanted),
                *(Name(name, "variable", names.type_in_words(found)) for name, found in looped),
                *_variables(self.scope),
                *names.of_fields(program.options, "option"),
                *names.of_functions(program),
                *names.of_words(("true", "false", "none", "not")),
            ]
        raise _Reached


def _variables(scope: Scope) -> list[Name]:
    """The latest to be set comes first."""
    found = names.of_fields(scope.inside.feature.fields) if scope.inside else []
    for name, fact in sorted(scope.flow.facts.items(), key=lambda entry: -entry[1].time):
        if not name.isidentifier():
            continue
        if field := scope.routine.inputs.get(name):
            found.append(names.of_field(name, field, "variable"))
            continue
        output = scope.routine.outputs.get(name)
        detail = names.type_in_words(output.type if output else fact.type._replace(low=None, high=None))
        place = names.place_of(fact.origin if fact.origin is not None or not output else output.origin)
        description = output.description if output else ""
        found.append(Name(name, "variable", detail, description, place, is_offered=fact.certain))
    return found


def _parts_of(program: Program, owner: Type) -> list[Name]:
    if owner.kind == "character":
        held = (name for part in ("conditions", "features") for name in names.of_section(program, part))
        return [*names.of_fields(program.characters.sheet), *held]
    if owner.kind == "dice":
        return [Name(part, "field", "a whole number") for part in DICE_PARTS]
    own = [Name("key", "field", "the row's word"), Name("label", "field", "the row's name")] if owner.table else []
    return [*names.of_fields(owner.fields), *own]
