"""Compiles `fight`: the roll for order, and the procedure that plays a turn."""

from rulewright.characters import roster
from rulewright.compiler.lowering import captions, loops
from rulewright.compiler.lowering.formulas import lower
from rulewright.language.expressions.evaluation import Expression, call, constant, field, variable
from rulewright.language.expressions.functions import fill
from rulewright.language.fields import CHARACTER, NUMBER, Field
from rulewright.language.fight_rule import FightRule, Initiative
from rulewright.language.inputs import match_name
from rulewright.language.nodes import Text, section
from rulewright.language.primitives import CAST, Assign, Invoke, Routine, Say
from rulewright.language.problems import listed, quoted, suggest

from .scope import Context, Scope


def compile_fight(context: Context) -> FightRule | None:
    """Every procedure must have been declared."""
    if "fight" not in context.program.tree:
        return None
    node, procedures = section(context.program.tree, "fight"), context.program.procedures
    order, name = node.get("order"), node.get("turn")
    order = order if isinstance(order, Text) and not order.is_blank else None
    initiative = None if order is None else _initiative(context, order)
    if not isinstance(name, Text):
        if not node.damaged:
            hint = "add turn: and the name of a procedure that takes a character"
            context.report.error(node, "missing-key", "fight does not say how a turn is played", hint)
        return None
    if (actor := _actor_of(context, name, "play a turn")) is None:
        return None
    rule = FightRule(procedures[name], actor, order and str(order), initiative)
    rule = rule._replace(reorders=node.get("reorder") == "each_round", by_side=node.get("order_for") == "side")
    if (
        isinstance(after := node.get("after"), Text)
        and not after.is_blank
        and (actor := _actor_of(context, after, "follow a fight"))
    ):
        rule = rule._replace(after=procedures[after], after_actor=actor)
    if initiative:
        rule = rule._replace(ordering=_ordering(context, initiative, rule.by_side))
        context.program.characters.reordering = rule.ordering if rule.reorders else None
    elif order is None and (rule.reorders or rule.by_side):
        key = node.key("reorder" if rule.reorders else "order_for")
        context.report.error(key, "missing-key", f"{key} needs a roll for the order", "add one, as in order: 1d20")
    return rule


def _ordering(context: Context, initiative: Initiative, by_side: bool) -> Routine:
    cast, routine = variable(CAST), Routine("order", {}, {})
    given = {name: Expression(constant(each.default)) for name, each in initiative.routine.inputs.items()}
    rolling = Invoke(initiative.routine, {**given, initiative.actor: Expression(variable("self"))}, into="$rolled")
    one = rolling, loops.append("$numbers", Expression(field(variable("$rolled"), initiative.output)))
    routine.uses_cast = True
    routine.body = (
        Assign("$numbers", Expression(constant(()))),
        *loops.over(Scope(context, routine), Expression(call(roster.rollers, cast, constant(by_side))), "self", one),
        Assign(CAST, Expression(call(roster.ranked, cast, constant(by_side), variable("$numbers")))),
        Say(Expression(call(fill, constant("The order for this round: "), call(roster.everyone, cast), constant(".")))),
    )
    return routine


def _actor_of(context: Context, name: Text, purpose: str) -> str | None:
    procedures = context.program.procedures
    if name in procedures:
        return _actor(context, procedures[name], name, purpose)
    if not context.damaged:
        context.report.error(
            name, "unknown-procedure", f"there is no procedure {quoted(name)}", suggest(name, procedures)
        )
    return None


def _actor(context: Context, routine: Routine, where: Text, purpose: str) -> str | None:
    """The input that takes the character. Nothing gives the others, so they need defaults."""
    characters = [name for name, field in routine.inputs.items() if field.type.kind == "character"]
    needed = [name for name, field in routine.inputs.items() if field.required]
    actor = next((name for name in characters if name in needed), characters[0] if characters else None)
    if routine.damaged:
        return None
    if actor is None:
        message = f"{routine.name} cannot {purpose}, since it takes no character"
        context.report.error(where, "wrong-argument", message, "give it an input such as who: character")
    elif others := [name for name in needed if name != actor]:
        message = f"{routine.name} cannot {purpose}, since it needs {listed(others)} as well as {actor}"
        context.report.error(where, "wrong-argument", message, "work that out in its steps, or give it a default")
    return actor


def _initiative(context: Context, order: Text) -> Initiative | None:
    procedures = context.program.procedures
    if name := match_name(order, procedures):
        routine = procedures[name]
        number = next((key for key, each in routine.outputs.items() if each.type.kind in ("integer", "number")), None)
        actor = _actor(context, routine, order, "roll the order")
        if actor and not number:
            message = f"{name} cannot roll the order, since it gives no number"
            context.report.error(order, "wrong-type", message, "give it an output such as initiative: integer")
        return Initiative(routine, actor, number) if actor and number else None
    scope = Scope(context, Routine("initiative", {"self": Field(CHARACTER)}, {"initiative": Field(NUMBER)}))
    lowered = lower(scope, order, NUMBER, subject="the order")
    scope.emit(Assign("initiative", lowered.expression, captions.assigned("initiative", lowered.formula)))
    scope.finish()
    scope.routine.uses_cast = True
    return Initiative(scope.routine, "self", "initiative")
