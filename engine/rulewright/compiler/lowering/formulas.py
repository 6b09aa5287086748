"""Turns a YAML value into a checked expression, whatever form it was written in."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from rulewright.compiler.checks.types import cannot_fit, either
from rulewright.compiler.scope import Scope, fix_for
from rulewright.language.captions import Formula, Part
from rulewright.language.expressions.evaluation import Expression, call, constant, variable
from rulewright.language.expressions.functions import make_list
from rulewright.language.expressions.parser import Syntax, parse, parse_template
from rulewright.language.fields import ANY, TEXT, Field, Type
from rulewright.language.inputs import by_name
from rulewright.language.limits import exceeded
from rulewright.language.nodes import Map, Node, Seq, Text, text_at
from rulewright.language.primitives import Assign
from rulewright.language.problems import Fault, listed, quoted, swapping
from rulewright.language.values import Record, Value

from . import captions
from .translation import Translation, Typed

Spans = list[tuple[int, int]]


class Lowered(NamedTuple):
    expression: Expression
    type: Type
    formula: Formula | None = None
    reads: frozenset[str] = frozenset()
    modified: frozenset[str] = frozenset()
    computed: bool = True
    rolls: bool = False


def lower(scope: Scope, node: Node, wanted: Type = ANY, *, subject: str = "", end: int | None = None) -> Lowered:
    """`wanted` gives bare words their list and keeps dice unrolled. With a `subject`, the value must also fit it."""
    if isinstance(node, Seq) and node.bracketed:
        node = text_at(node.place.written(), node.place)
    if isinstance(node, Text):
        lowered = _translate(scope, node, wanted, end=end)
    elif isinstance(node, Seq):
        lowered = _list(scope, node, wanted)
    elif list(node) == ["text"] and isinstance(node["text"], Text) and wanted.kind != "record":
        lowered = lower_text(scope, node["text"])
    else:
        lowered = _record(scope, node, wanted)
    if subject and cannot_fit(lowered.type, wanted):
        message = f"{subject} must be {wanted}, but this is {lowered.type}"
        scope.report.error(node, "wrong-type", message, fix_for(lowered.type, wanted))
        return lowered._replace(type=ANY)
    return lowered


def lower_test(scope: Scope, node: Node) -> Lowered:
    lowered = lower(scope, node)
    if lowered.type.kind in ("text", "dice") and not lowered.type.optional:
        message = f"a test must be true or false, but this is {lowered.type.noun}"
        scope.report.error(node, "wrong-type", message, "compare it with something, as in kind == fire")
    return lowered


def lower_text(scope: Scope, node: Text) -> Lowered:
    return _translate(scope, node, TEXT, template=True)


def without_dice(scope: Scope, node: Node, what: str, wanted: Type | None = None) -> Lowered:
    """An expression, or with no type a template, that may be worked out any number of times."""
    with scope.collecting() as rolls:
        is_template = wanted is None and isinstance(node, Text)
        lowered = lower_text(scope, node) if is_template else lower(scope, node, wanted or ANY, subject=what)  # type: ignore[arg-type]
    if rolls:
        scope.report.error(
            node, "no-dice", f"{what} may roll no dice", "roll them in an earlier step, and use the name"
        )
    return lowered


def _translate(scope: Scope, node: Text, wanted: Type, template: bool = False, end: int | None = None) -> Lowered:
    limits, parsed = scope.program.limits, scope.context.parsed
    if scope.context.observer:
        scope.context.observer.expression(scope, node, wanted, template)
    try:
        if node in wanted.choices and not node.isidentifier():
            syntax = Syntax("text", 0, len(node), str(node))
        else:
            in_file = bool(scope.program.sources)
            if (key := (str(node), template, end)) not in parsed:
                parsed[key] = parse_template(node, limits) if template else parse(node, limits, end, in_file)
            syntax = parsed[key]
        scope.context.expression_parts += syntax.size
        if scope.context.expression_parts > limits.expression_parts:
            raise exceeded(limits, "expression_parts")
    except Fault as fault:
        scope.report.fault(node, fault)
        return Lowered(Expression(constant(None), node), ANY)
    translation = Translation(scope, node)
    tree, found = translation.of(syntax, wanted)
    root = partial(_part, syntax, translation.parts, translation.shown, translation.choices)
    return Lowered(
        Expression(tree, node),
        found,
        None if template else Formula(node[:end], root),
        frozenset(translation.reads),
        frozenset(translation.modified),
        bool(translation.reads) or syntax.rolls,
        syntax.rolls,
    )


def _part(node: Syntax, translated: dict[tuple[int, int, str], Typed], shown: Spans, choices: Spans) -> Part:
    typed = translated.get((node.start, node.end, node.kind))
    filled_in = typed is not None and node.span in (choices if node.kind == "choice" else shown)
    parts = tuple(_part(each, translated, shown, choices) for each in node.parts)
    return Part(node.kind, node.value, node.start, node.end, parts, typed[0] if typed else None, filled_in)


def _combined(parts: list[Lowered], expression: Expression, found: Type) -> Lowered:
    reads = frozenset(name for part in parts for name in part.reads)
    modified = frozenset(name for part in parts for name in part.modified)
    return Lowered(expression, found, None, reads, modified, any(part.computed for part in parts))


def _list(scope: Scope, node: Seq, wanted: Type) -> Lowered:
    parts = [lower(scope, item, wanted.item) for item in node]
    item = parts[0].type if parts else None
    for part in parts[1:]:
        item = either(item or ANY, part.type)
    tree = call(make_list, *(part.expression.tree for part in parts))
    return _combined(parts, Expression(tree, node), Type("list", of=item))


def make_record(names: tuple[str, ...], *values: Value) -> Record:
    return Record(dict(zip(names, values, strict=True)))


def passed(scope: Scope, name: str, value: Lowered) -> Lowered:
    """Works a value out in a line of its own. That comes straight after its dice, which take their name from it."""
    held, is_name = scope.hidden_variable(), bool(value.formula and value.formula.source.isidentifier())
    scope.emit(Assign(held, value.expression, captions.passed(name, value.formula, value.computed and not is_name)))
    return value._replace(expression=Expression(variable(held), value.expression.origin))


def named_if_rolled(scope: Scope, name: str, value: Lowered) -> Lowered:
    return passed(scope, name, value) if value.rolls else value


def lower_fields(
    scope: Scope, node: Map, fields: dict[str, Field] | None, owner: str, noun: str
) -> Iterator[tuple[str, Lowered]]:
    """The entries of a `with`, or of a record. With `fields` unknown, they are checked only in themselves."""
    for name, value in node.items():
        if fields is not None and name not in fields:
            try:
                (meant,) = by_name({name: None}, fields, "")
                hint: str = swapping(name, meant)
            except Fault as fault:
                hint = fault.hint
            scope.report.error(name, "wrong-argument", f"{owner} has no {noun} {quoted(name)}", hint)
            scope.damaged = True
            continue
        yield str(name), lower(scope, value, fields[name].type if fields else ANY, subject=name)


def _record(scope: Scope, node: Map, wanted: Type) -> Lowered:
    if wanted.table:  # a row's key, and any of its cells to override
        cells = {name: Field(each.type) for name, each in wanted.fields.items()}
        wanted = Type("record", fields={"key": Field(Type("text", choices=wanted.choices)), **cells})
    if wanted.kind != "record":
        hint = f"write an expression, or text: and your words; check the indentation of {listed(node, most=3)}"
        if not node.damaged:
            scope.report.error(node, "syntax", "a value should stand here, not a mapping", hint)
        return Lowered(Expression(constant(None), node), ANY)
    parts = dict(lower_fields(scope, node, dict(wanted.fields) or None, "the record", "field"))
    values = {name: constant(each.default) for name, each in wanted.fields.items() if not each.required}
    types = {name: each for name, each in wanted.fields.items() if not each.required}
    values |= {name: part.expression.tree for name, part in parts.items()}
    types |= {name: Field(part.type) for name, part in parts.items()}
    tree = call(make_record, constant(tuple(values)), *values.values())
    return _combined(list(parts.values()), Expression(tree, node), Type("record", fields=types))
