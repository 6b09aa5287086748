"""Compiles `default_from`: another field to copy, or a formula that is worked out when the character is made."""

from collections.abc import Mapping
from functools import partial
from graphlib import CycleError, TopologicalSorter

from rulewright.characters.access import access_of, finds_characters
from rulewright.language.expressions.evaluation import Expression
from rulewright.language.fields import Field, conform
from rulewright.language.later import LaterEntries
from rulewright.language.nodes import Map, Node, Text, section, text_at
from rulewright.language.primitives import Routine
from rulewright.language.problems import Fault, listed, quoted, suggest

from .conditions import SELF
from .lowering.formulas import without_dice
from .scope import Context, Scope
from .waiting import when_needed


def declare_defaults(context: Context, stored: list[str]) -> None:
    """The sheet's plain copies. A field with a formula need not be given, so until then it has none as its default."""
    rules, sheet = context.program.characters, section(context.program.tree, "sheet")
    written = _written(sheet)
    for name, other in ((name, written[name]) for name in stored if name in written):
        own = rules.sheet[name]
        if not (isinstance(other, Text) and other.isidentifier()) or (other in stored and other in written):
            rules.sheet[name] = _not_needed(own)
        elif other not in stored:
            hint = suggest(other, stored, "name a field that has no formula, or write one, as in self.level * 2")
            context.report.error(other, "unknown-field", f"{name} cannot start as {quoted(other)}", hint)
        else:
            rules.default_from[name], first = str(other), rules.sheet[other]
            try:
                if not first.required:
                    rules.sheet[name] = own._replace(default=conform(first.default, own.type))
            except Fault as fault:
                context.report.fault(other, fault.about(f"{name}, which starts as {other},"))


def compile_defaults(context: Context) -> None:
    """The sheet's formulas must have been compiled."""
    rules, sheet = context.program.characters, section(context.program.tree, "sheet")
    rules.default_formulas = LaterEntries(when_needed(context, sheet, partial(_of_the_sheet, context, sheet)))
    for name, node in context.features.items():
        feature, declared = rules.features[name], section(node, "fields")
        if written := _written(declared):
            compile_them = partial(_of_a_feature, context, dict(feature.fields), declared)
            feature.default_formulas = LaterEntries(when_needed(context, declared, compile_them))
            feature.fields |= {key: _not_needed(feature.fields[key]) for key in written}


def _of_the_sheet(context: Context, sheet: Map) -> dict[str, Expression]:
    rules, formulas = context.program.characters, {}
    for name, node in _written(sheet).items():
        if (
            name in rules.stored
            and name not in rules.default_from
            and not (isinstance(node, Text) and node.isidentifier() and node not in rules.stored)
        ):
            node = text_at(f"self.{node}", node.place) if isinstance(node, Text) and node in rules.stored else node
            formulas[name] = _formula(context, node, rules.stored[name], {})
    reads = {name: access_of(rules, each).reads.fields for name, each in formulas.items()}
    return _in_order(context, formulas, reads, sheet)


def _of_a_feature(context: Context, fields: dict[str, Field], declared: Map) -> dict[str, Expression]:
    formulas = {key: _formula(context, each, fields[key], fields) for key, each in _written(declared).items()}
    return _in_order(context, formulas, {key: frozenset(each.reads) for key, each in formulas.items()}, declared)


def _not_needed(field: Field) -> Field:
    return field._replace(default=None if field.required else field.default, hints=(*field.hints, "worked_out"))


def _written(declared: Map) -> dict[str, Node]:
    return {str(name): form["default_from"] for name in declared if "default_from" in (form := section(declared, name))}


def _formula(context: Context, node: Node, field: Field, beside: Mapping[str, Field]) -> Expression:
    scope = Scope(context, Routine("default_from", {**beside, **SELF}, {}))
    formula = without_dice(scope, node, "default_from", field.type).expression
    scope.finish()
    rules, options = context.program.characters, context.program.options.keys()
    seen = {name for name, _ in scope.sheet_reads}
    for name in (pending := list(seen)):
        further = context.formula_reads.get(name, set()) - seen
        seen |= further
        pending += further
    read = {*formula.reads}.difference(beside).union(
        *(rules.formulas[name].reads for name in seen & rules.formulas.keys())
    )
    if what := listed(sorted(read & options)) if read & options else "others" * finds_characters(formula):
        message = f"default_from is worked out from one character alone, so it cannot read {what}"
        context.report.error(node, "bad-field", message, "use formula: for a value that should follow them")
    return formula


def _in_order(
    context: Context, formulas: dict[str, Expression], reads: Mapping[str, frozenset[str]], declared: Map
) -> dict[str, Expression]:
    try:
        order = TopologicalSorter({name: sorted(each & formulas.keys()) for name, each in reads.items()}).static_order()
        return {name: formulas[name] for name in order}
    except CycleError as error:
        names = list(dict.fromkeys(error.args[1]))
        message = f"{listed(names)} would start from itself"
        own = min(names, key=lambda name: declared[name].place.source is not context.program.sources[0])
        context.report.error(declared[own]["default_from"], "cycle", message, "give one of them a plain default")
        return {}
