"""Compiles the sheet, and the formulas that are worked out from it: modifiers, out_when and their like."""

from graphlib import CycleError, TopologicalSorter

from rulewright.characters.access import finds_characters
from rulewright.characters.state import Condition, Health, Modifier
from rulewright.characters.time import SECONDS, read_amount
from rulewright.compiler.lowering.formulas import lower, without_dice
from rulewright.language.expressions.evaluation import Expression, constant
from rulewright.language.fields import BOOLEAN, DICE, NUMBER, Field, Type
from rulewright.language.nodes import Node, Text, section
from rulewright.language.primitives import Routine
from rulewright.language.problems import Fault, listed, quoted, suggest

from .actions import compile_actions
from .conditions import SELF, compile_triggers, declare_conditions, declare_events, offer_source, variables_of
from .declarations import read_fields
from .defaults import compile_defaults, declare_defaults
from .features import declare_features
from .scope import Context, Scope
from .stock import compile_stock

Reads = set[tuple[str, bool]]
"""Fields of the sheet, each with whether its modifiers count."""


def declare_characters(context: Context) -> None:
    tree, rules, report = context.program.tree, context.program.characters, context.report
    if "round" in tree:
        try:
            amount, unit = read_amount(tree["round"])
            if unit == "round" or not amount:
                raise Fault("a round needs a length in time", 'write it like "10 seconds"', "bad-time")
            rules.round_seconds = amount * SECONDS[unit]
        except Fault as fault:
            report.fault(tree["round"], fault)
            rules.round_seconds = 1
    declare_events(context)
    sheet = section(tree, "sheet")
    rules.sheet = read_fields(context, sheet, may_refill=True)
    stored = [name for name in rules.sheet if "formula" not in section(sheet, name)]
    declare_defaults(context, stored)
    rules.stored = {name: rules.sheet[name] for name in stored}
    # Filled in once every name is known; until then the keys tell which fields cannot be set.
    rules.formulas = {name: Expression(constant(None)) for name in rules.sheet if name not in rules.stored}
    declare_conditions(context)
    declare_features(context)


def compile_characters(context: Context) -> None:
    tree, rules = context.program.tree, context.program.characters
    sheet = section(tree, "sheet")
    offer_source(context)
    needs: dict[tuple[str, bool], Reads] = {(name, True): {(name, False)} for name in rules.sheet}
    for name in rules.formulas:
        formula, wanted = sheet[name]["formula"], rules.sheet[name].type
        rules.formulas[name], needs[name, False] = _pure(context, formula, "a formula", wanted)
    if "out_when" in tree:
        rules.out_when = _pure(context, tree["out_when"], "out_when", BOOLEAN)[0]
    if "defeated_when" in tree:
        rules.defeated_when = _pure(context, tree["defeated_when"], "defeated_when", BOOLEAN)[0]
    if "left" in (health := section(tree, "health")):
        full = _pure(context, health["full"], "health", NUMBER)[0] if "full" in health else None
        rules.health = Health(_pure(context, health["left"], "health", NUMBER)[0], full)
    context.formula_reads = {name: {each for each, _ in needs[name, False]} for name in rules.formulas}
    owners = [(rules.conditions[name], node) for name, node in section(tree, "conditions").items()]
    for condition, node in owners + [(rules.features[name].condition, node) for name, node in context.features.items()]:
        for target, amount in section(node, "modifiers").items():
            if (reads := _modifier(context, condition, target, amount)) is not None:
                needs[target.partition(".")[0], True] |= reads
    compile_triggers(context)
    compile_actions(context)
    rules.row_types = {each.table.name: each for each in context.row_types.values() if each.table}
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        names = list(dict.fromkeys(name for name, _ in error.args[1]))
        hint = "break the circle; a modifier can read base(self.field)"
        context.report.error(sheet.key(names[0]), "cycle", f"{listed(names)} would be worked out from itself", hint)
    compile_defaults(context)
    compile_stock(context)


def _modifier(context: Context, condition: Condition, target: Text, amount: Node) -> Reads | None:
    if (found := _modified_type(context, target)) is None:
        return None
    variables = variables_of(condition)
    if found.kind != "dice" and _rolls(context, amount, variables):
        hint = f'give {target} "type: dice" on the sheet, and use it as roll(who.{target})'
        context.report.error(amount, "no-dice", f"{target} is {found.noun}, so a modifier cannot add dice to it", hint)
        return None
    expression, reads = _pure(context, amount, "a modifier", DICE if found.kind == "dice" else NUMBER, variables)
    name, *path = target.split(".")
    condition.modifiers.setdefault(name, []).append(Modifier(tuple(path), expression))
    return reads


def _rolls(context: Context, amount: Node, variables: dict[str, Field]) -> bool:
    if not isinstance(amount, Text) or "d" not in amount.lower():
        return False
    scope = Scope(context, Routine("a modifier", {**variables, **SELF}, {}))
    return lower(scope, amount).type.kind == "dice" or bool(scope.block)


def _modified_type(context: Context, target: Text) -> Type | None:
    found, owner = Type("record", fields=context.program.characters.sheet), "the sheet"
    for part in target.split("."):
        if found.table:
            hint = "add the modifier to a sheet field of its own, and use the two together"
            context.report.error(target, "wrong-type", f"{owner} is a row, whose cells cannot be modified", hint)
            return None
        parts = found.fields if found.kind == "record" else {}
        if part not in parts:
            if not context.damaged:
                hint = suggest(part, parts, "" if parts else "a modifier can name only a part of a record")
                context.report.error(target, "unknown-field", f"{owner} has no field {quoted(part)}", hint)
            return None
        found, owner = parts[part].type, part
    if found.kind not in ("integer", "number", "dice", "any"):
        example = f"name one of its parts, as in {target}.{next(iter(found.fields), '')}"
        hint = (
            example if found.kind == "record" and found.fields else "give the field a formula that uses has(self, ...)"
        )
        context.report.error(target, "wrong-type", f"a modifier adds to a number, but {target} is not one", hint)
    return found


def _pure(
    context: Context, node: Node, what: str, wanted: Type, variables: dict[str, Field] | None = None
) -> tuple[Expression, Reads]:
    scope = Scope(context, Routine(what, {**(variables or {}), **SELF}, {}))
    expression = without_dice(scope, node, what, wanted).expression
    scope.finish()
    if finds_characters(expression):
        hint = "work it out in a procedure or a trigger instead"
        message = f"{what} cannot use everyone, foes or allies, since those depend on every sheet"
        context.report.error(node, "cycle", message, hint)
    return expression, scope.sheet_reads
