"""Turns what a caller asked for into a task: names matched, values typed, characters cast."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from rulewright.characters.changes import sign_notes
from rulewright.characters.reading import read_character
from rulewright.characters.roster import character_called, match_character, matched
from rulewright.characters.state import Cast, Character, Clock
from rulewright.compiler.lowering import captions
from rulewright.compiler.lowering.formulas import lower
from rulewright.compiler.program import Program
from rulewright.compiler.scope import lone_scope
from rulewright.language.budget import Budget, budget
from rulewright.language.fields import ANY, Field
from rulewright.language.inputs import NAMED, by_name, match_name, read_all, read_some
from rulewright.language.limits import Limits
from rulewright.language.nodes import lone_text, map_at
from rulewright.language.primitives import Assign, Routine
from rulewright.language.problems import Error, Fault, quoted, suggest
from rulewright.language.values import Record, Value, Who

from .runs import Task

Found = TypeVar("Found")


def _find(program: Program, name: object, known: Mapping[str, Found], noun: str) -> Found:
    if (found := match_name(name, known)) is None:
        message = f"{program.id} has no {noun} {quoted(name)}; {suggest(str(name), known)}"
        raise Error(message, "not-found")
    return known[found]


def find_procedure(program: Program, name: object) -> Routine:
    return _find(program, name, program.procedures, "procedure")


def find_table(program: Program, name: object, inputs: Any) -> Routine:
    """A table as a routine whose outputs are its columns. Its key is rolled, unless it is among the inputs."""
    table = _find(program, name, program.tables, "table")
    keyed = table.roll is None or (isinstance(inputs, Mapping) and any(match_name(key, ["key"]) for key in inputs))
    inner = table.finder if keyed else table.drawer
    types = {"key": Field(table.key_type), "column": Field(table.column_type)}
    routine = Routine(table.name, {key: types.get(key, field) for key, field in inner.inputs.items()}, table.columns)
    routine.body, routine.uses_cast, routine.set_at = inner.body, inner.uses_cast, inner.set_at
    return routine


def find_either(program: Program, name: object, inputs: Any) -> Routine:
    """A procedure wins over a table of the same name."""
    if isinstance(name, Routine):
        return name
    if match_name(name, program.tables) and not match_name(name, program.procedures):
        return find_table(program, name, inputs)
    return _find(program, name, {**dict.fromkeys(program.tables), **program.procedures}, "procedure or table")  # type: ignore[return-value]


def read_options(program: Program, options: Any) -> Mapping[str, Value]:
    if options is None:
        return program.default_options
    return {**program.default_options, **read_some(options, program.options, program.id, "option")}


def make_task(program: Program, routine: Routine, inputs: Any, options: Any, cast: Cast | None = None) -> Task:
    """With a `cast`, characters are given by name and the options are its own."""
    with Budget(program.limits) as reading:
        try:
            chosen = cast.options if cast else read_options(program, options)
            inputs = {} if inputs is None else inputs
            if cast is None and not routine.uses_cast:
                task = Task(program, routine, read_all(inputs, routine.inputs, routine.name, "input"), chosen)
            else:
                task = _with_characters(program, routine, inputs, cast or new_cast(program, chosen), cast is None)
        except Fault as fault:
            raise fault.as_error() from None
    return task._replace(warnings=reading.warnings) if reading.warnings else task


def new_cast(program: Program, options: Mapping[str, Value]) -> Cast:
    return Cast(program.characters, Record(dict(options)), Record({}), Clock())


def _with_characters(program: Program, routine: Routine, inputs: Any, cast: Cast, open_cast: bool) -> Task:
    characters: dict[str, Character] = dict(cast.characters)
    unnamed: list[tuple[str, str | None]] = []

    def named(label: str, given: Any) -> Any:
        if given is None or (isinstance(given, str) and given.lower() == "none" and given not in characters):
            return None
        if isinstance(given, str) and not open_cast:
            return Who(character_called(given, characters))
        sheet = {} if isinstance(given, str) else dict(given) if isinstance(given, Mapping) else given
        word = given if isinstance(given, str) else sheet.pop(NAMED, None) if isinstance(sheet, dict) else None
        if word and match_character(word, cast.characters):
            hint = "change their sheet first, with edit"
            raise Fault(f"{word} is in the encounter, so their sheet cannot be changed for one run", hint)
        own = sheet.get("name") if isinstance(sheet, dict) and "name" not in cast.rules.sheet else None
        name = str(own or (label if word is None else word))
        stock = match_name(word, cast.rules.stock)
        character = read_character(cast.rules, name, sheet, stock)
        if stock or match_name("like", sheet):
            for note in sign_notes(cast.rules.stored, sheet, f"{label}."):
                budget().warn(note)
        if characters.setdefault(name, character) != character and not isinstance(given, str):
            raise Fault(f"there are two characters called {quoted(name)}", "give each its own name")
        if open_cast and name == label:
            unnamed.append((name, match_name(sheet.get(match_name("like", sheet)), cast.rules.stock)))
        return Who(name)

    if isinstance(inputs, Mapping):
        try:
            inputs = by_name(inputs, routine.inputs, "has no input")
        except Fault as fault:
            raise fault.about(routine.name) from None
        if not open_cast and cast.clock.turn and (actor := _actor_left_out(routine, inputs)):
            inputs[actor] = cast.clock.turn
        for name, given in inputs.items():
            wanted = routine.inputs[name].type
            if wanted.kind == "character":
                inputs[name] = named(name, given)
            elif wanted.item.kind == "character" and isinstance(given, str | list | tuple):
                several = [each.strip() for each in given.split(",") if each] if isinstance(given, str) else given
                inputs[name] = [named(f"{name}_{number}", each) for number, each in enumerate(several, 1)]
    values = read_all(inputs, routine.inputs, routine.name, "input")
    cast = cast.with_characters(characters)
    values = {name: matched(cast, each) for name, each in values.items()}
    return Task(program, routine, values, cast.options, cast, unnamed=tuple(unnamed))


def _actor_left_out(routine: Routine, inputs: Iterable[object]) -> str | None:
    """The first character input, if it is needed and not given. Whoever has the turn stands for it."""
    first = next((name for name, field in routine.inputs.items() if field.type.kind == "character"), None)
    given = first and match_name(first, [str(name).partition(".")[0] for name in inputs])
    return first if first and routine.inputs[first].required and not given else None


@lru_cache(maxsize=256)
def expression_task(expression: str, limits: Limits) -> Task:
    text = lone_text(expression, "expression")
    program = Program(map_at(text.place), [], limits, "")
    with Budget(limits), lone_scope(program, Routine("roll", {}, {"value": Field(ANY)})) as scope:
        scope.mark("step", "roll", text)
        lowered = lower(scope, text)
        scope.emit(Assign("value", lowered.expression, captions.total(lowered.formula)))
    warnings = tuple(f"{each.message}; {each.hint}" for each in program.warnings)
    return Task(program, scope.routine, {}, {}, warnings=warnings)
