"""Compiles a combined tree: every signature first, then every body."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from rulewright.characters.playing import build_play
from rulewright.compiler.checks.names import check_name
from rulewright.compiler.program import Example, Program
from rulewright.compiler.verbs.registry import lower_steps
from rulewright.language.fields import KINDS, Field
from rulewright.language.nodes import Map, Report, Seq, Text, items, map_at, section, text_at
from rulewright.language.primitives import Routine
from rulewright.language.problems import quoted, suggest

from .characters import compile_characters, declare_characters
from .declarations import read_field, read_fields
from .fights import compile_fight
from .functions import compile_functions, declare_functions
from .loading.deferred import Deferred
from .scope import Context, Observer, Scope
from .tables import check_plain_reads, check_rows, compile_table, declare_table, fill_catalogues
from .waiting import body_when_needed

ExampleCheck = Callable[[Program, Example, Report], None]
"""Checking an example takes the planning of a run, which is a layer above, so the caller hands it in."""


def compile_program(
    program: Program, report: Report, check_example: ExampleCheck | None, observer: Observer | None = None
) -> None:
    context, tree = Context(program, report, observer), program.tree
    if observer:
        observer.begin(context)
    for name in section(tree, "types"):
        if check_name(name, report) and name in KINDS:
            report.error(name, "bad-name", f"{name} is already a type", "choose another name")
        read_field(context, name)
    _declare_options(context, section(tree, "options"))
    declare_functions(context)
    declare_characters(context)
    for name, node in section(tree, "tables").items():
        check_name(name, report)
        program.tables[str(name)] = declare_table(context, name, node)
    for name, node in section(tree, "procedures").items():
        program.procedures[str(name)] = _declare_procedure(context, name, node)

    compile_functions(context)
    unread = [_unread(table.inputs, compile_table(context, table)) for table in program.tables.values()]
    for name, node in section(tree, "procedures").items():
        routine = program.procedures[name]
        compile_it = partial(_compile_procedure, context, routine, node, unread)
        if routine.uses_cast and "steps" in node:
            body_when_needed(context, routine, node["steps"], compile_it)
        else:
            compile_it()
    compile_characters(context)
    program.fight = compile_fight(context)
    build_play(program.characters)
    for table in program.tables.values():
        check_rows(context, table)
    check_plain_reads(context)
    fill_catalogues(context)
    _spread_use_of_cast(context.calls)
    # Where the rules themselves are wrong, the examples would only repeat it.
    for owner, examples in program.example_lists() if check_example and not report.failed else ():
        for node in () if isinstance(examples, Deferred) else examples:
            if check_example and node.place.source is program.sources[0]:
                check_example(program, Example(node, **owner), report)
    if not report.failed:
        _warn_of_unread(context, "input", (field for fields in unread for field in fields))
        _warn_of_unread(context, "option", _unread(program.options, context.options_read))


def _declare_options(context: Context, options: Map) -> None:
    types = section(context.program.tree, "types")
    declared = map_at(options.place)
    for name, node in options.items():
        if isinstance(node, Seq) or (isinstance(node, Text) and node not in KINDS and node not in types):
            hint = suggest(name, [each for each in options if each != name], "give a new option a type and a default")
            context.report.error(name, "unknown-option", f"there is no option {quoted(name)} to change", hint)
            node = map_at(node.place, {text_at("type", node.place): node})
            node.damaged = True
        declared[name] = node
    context.program.options = read_fields(context, declared)
    for name, option in context.program.options.items():
        context.program.default_options[name] = option.default
        if option.required:
            context.report.error(options.key(name), "bad-field", f"the option {name} has no default", "add default:")


def _declare_procedure(context: Context, name: Text, node: Map) -> Routine:
    check_name(name, context.report)
    inputs, outputs = (read_fields(context, section(node, part)) for part in ("inputs", "outputs"))
    routine = Routine(str(name), inputs, outputs)
    routine.uses_cast = any(each.type.holds_characters for each in inputs.values())
    routine.damaged = node.damaged or "steps" not in node
    if routine.damaged and not node.damaged and not context.damaged:
        others = [each for each, other in context.program.tree["procedures"].items() if "steps" in other]
        hint = suggest(name, others, "add steps:")
        context.report.error(name, "missing-key", f"the procedure {quoted(name)} has no steps", hint)
    return routine


def _compile_procedure(context: Context, routine: Routine, node: Map, unread: list[list[Field]]) -> None:
    scope = Scope(context, routine)
    lower_steps(scope, items(node, "steps"))
    scope.check_outputs()
    scope.finish()
    unread.append(_unread(routine.inputs, scope.read))


def _unread(fields: Mapping[str, Field], read: set[str]) -> list[Field]:
    return [field for name, field in fields.items() if name not in read]


def _warn_of_unread(context: Context, noun: str, fields: Iterable[Field]) -> None:
    for name in (field.origin for field in fields):
        # A house rule that leaves one of its base's inputs idle has no way to take it out.
        if name is not None and name.place.source is context.program.sources[0]:
            context.report.warn(name, f"unused-{noun}", f"nothing uses the {noun} {name}", "use it, or take it away")


def _spread_use_of_cast(calls: list[tuple[Routine, Routine]]) -> None:
    callers: dict[Routine, list[Routine]] = {}
    for caller, callee in calls:
        callers.setdefault(callee, []).append(caller)
    pending = [routine for routine in callers if routine.uses_cast]
    while pending:
        for caller in callers.pop(pending.pop(), ()):
            caller.uses_cast = True
            pending.append(caller)
