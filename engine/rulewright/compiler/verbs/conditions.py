"""apply, remove and emit"""

from rulewright.characters import jobs
from rulewright.characters.playing import play
from rulewright.characters.state import Condition
from rulewright.characters.time import rounds_a_unit, split_unit, to_rounds
from rulewright.compiler.checks.types import cannot_fit
from rulewright.compiler.lowering import captions
from rulewright.compiler.lowering.formulas import lower, lower_fields, make_record, named_if_rolled
from rulewright.compiler.scope import Scope
from rulewright.language.expressions.evaluation import Expression, Tree, call, constant, variable
from rulewright.language.fields import CHARACTER, NUMBER, Field, Type
from rulewright.language.nodes import Map, Text, section
from rulewright.language.primitives import Assign
from rulewright.language.problems import Fault, quoted, suggest

from .registry import verb


@verb("apply")
def lower_apply(scope: Scope, step: Map) -> None:
    name = step["apply"]
    which, known = _condition(scope, name)
    who = _bearer(scope, step, "to")
    rounds = _duration(scope, step["for"], name) if "for" in step else constant(None)
    fields = _fields(scope, step, name, known.fields if known else None)
    if "by" not in step and "while" in step:
        message = f"{name} can last while someone has {step['while']} only if it has a source"
        scope.report.error(step.key("while"), "wrong-argument", message, "add by: and that character")
    elif "by" not in step and "for" in step and known and known.counted_on == "source":
        message = f"{name} is counted on its source's turns, but this step gives it no source"
        scope.report.error(name, "wrong-argument", message, "add by: and a character")
    sustained_by = _condition(scope, step["while"])[0] if "while" in step else constant(None)
    _play(
        scope, call(jobs.applying, scope.cast(), which, who, rounds, fields, _source(scope, step), sustained_by), name
    )


@verb("remove")
def lower_remove(scope: Scope, step: Map) -> None:
    which, _ = _condition(scope, step["remove"])
    who = _bearer(scope, step, "from")
    _play(scope, call(jobs.removing, scope.cast(), which, who, _source(scope, step)), step["remove"])


@verb("emit")
def lower_emit(scope: Scope, step: Map) -> None:
    event, known = step["emit"], scope.program.characters.events
    declared = dict(known[event].fields) if scope.context.check_event(event, tuple(known)) else None
    to = [_bearer(scope, step, "to")] if "to" in step else []
    about = scope.cast(), constant(str(event)), *to, _fields(scope, step, event, declared)
    _play(scope, call(jobs.emitting if to else jobs.emitting_to_all, *about), event)


def _fields(scope: Scope, step: Map, owner: Text, declared: dict[str, Field] | None) -> Tree:
    written = lower_fields(scope, section(step, "with"), declared, owner, "field")
    given = {name: named_if_rolled(scope, name, value) for name, value in written}
    for name, field in declared.items() if declared and not scope.damaged else ():
        if field.required and name not in given:
            scope.report.error(owner, "wrong-argument", f"{owner} needs its field {quoted(name)}", "give it under with")
    return call(make_record, constant(tuple(given)), *(each.expression.tree for each in given.values()))


def _source(scope: Scope, step: Map) -> Tree:
    if "by" not in step:
        return constant(None)
    return lower(scope, step["by"], CHARACTER._replace(optional=True), subject="by").expression.tree


def _play(scope: Scope, to_do: Tree, origin: Text) -> None:
    scope.emit(play(scope.program.characters, to_do, origin))


def _condition(scope: Scope, name: Text) -> tuple[Tree, Condition | None]:
    """A condition's name, or an expression that gives one."""
    rules = scope.program.characters
    conditions = rules.applicable
    if name in conditions:
        return constant(str(name)), conditions[name]
    if name.isidentifier() and not (scope.flow.get(name) or name in scope.program.options or scope.is_own(name)):
        if not scope.context.damaged:
            hint = suggest(name, conditions, "describe it under conditions, at the top of the ruleset")
            hint = "that is a feature, which no step can give or take away" if name in rules.features else hint
            scope.report.error(name, "unknown-condition", f"there is no condition {quoted(name)}", hint)
        return constant(None), None
    return lower(scope, name, Type("text", choices=tuple(conditions)), subject="the condition").expression.tree, None


def _bearer(scope: Scope, step: Map, key: str) -> Tree:
    """One character or a list of them. In a trigger it may be left out, for the bearer."""
    if key in step:
        who = named_if_rolled(scope, "target", lower(scope, step[key]))
        if cannot_fit(who.type.item if who.type.kind == "list" else who.type, CHARACTER):
            message = f"{key} needs a character, but this is {who.type.noun}"
            scope.report.error(step[key], "wrong-type", message, "give the procedure an input of type character")
        return who.expression.tree
    if not scope.flow.get("self"):
        scope.report.error(step, "wrong-argument", "this step does not say whom", f"add {key}: and a character")
    return variable("self")


def _duration(scope: Scope, text: Text, condition: str) -> Tree:
    end, unit = split_unit(text)
    amount = lower(scope, text, NUMBER._replace(optional=True), subject="the time", end=end)
    try:
        rounds_each = rounds_a_unit(scope.program.characters, unit)
    except Fault as fault:
        scope.report.fault(text, fault)
        return constant(None)
    held = scope.hidden_variable()
    caption = captions.duration(condition, unit, amount.formula) if amount.computed else None
    scope.emit(Assign(held, amount.expression, caption))
    rounds = Expression(call(to_rounds, variable(held), constant(rounds_each)), text)
    scope.emit(Assign(held, rounds))
    return variable(held)
