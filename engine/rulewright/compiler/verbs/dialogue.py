"""say and ask"""

from rulewright.compiler.checks.flow import Fact
from rulewright.compiler.checks.names import check_name
from rulewright.compiler.declarations import question_type
from rulewright.compiler.lowering.formulas import lower_text, without_dice
from rulewright.compiler.program import Asking
from rulewright.compiler.scope import Scope
from rulewright.language.expressions.evaluation import Expression, call, field, variable
from rulewright.language.expressions.functions import fill
from rulewright.language.nodes import Map, map_at
from rulewright.language.primitives import Ask, Assign, Say

from .registry import verb

_OF_A_FIELD = ("type", "one_of", "row_of", "min", "max", "of", "fields", "optional", "simple")


@verb("say")
def lower_say(scope: Scope, step: Map) -> None:
    scope.emit(Say(lower_text(scope, step["say"]).expression))


@verb("ask")
def lower_ask(scope: Scope, step: Map) -> None:
    name = step["as"]
    check_name(name, scope.report)
    form = {key: step[key] for key in _OF_A_FIELD if key in step}
    wanted = question_type(scope.context, map_at(step.place, form), step.get("choices"))
    if wanted.holds_characters:
        scope.cast()
    prompt = without_dice(scope, step["ask"], "a question's text").expression
    default = without_dice(scope, step["default"], "the default", wanted).expression if "default" in step else None
    emit_question(scope, Ask(str(name), wanted, prompt, default, _who(scope, step)))
    scope.define(str(name), Fact(wanted, "formula", name))


def emit_question(scope: Scope, ask: Ask) -> None:
    """A test that answers it reads variables, so a feature's fields are put into some."""
    known = {each: fact.type for each, fact in scope.flow.facts.items() if fact.certain and each.isidentifier()}
    for name, declared in scope.inside.feature.fields.items() if scope.inside else ():
        if scope.inside and name not in (*scope.flow.facts, *scope.program.options, *scope.routine.outputs):
            scope.emit(Assign(name, Expression(field(scope.inside.fields, name))))
            known[name] = declared.type
    scope.emit(ask)
    scope.program.asked_so_far.append(Asking(ask, scope.routine, known))


def _who(scope: Scope, step: Map) -> Expression | None:
    """A character's variable stands for that character; anything else is text."""
    if "who" not in step:
        return None
    name = step["who"]
    if (fact := scope.flow.get(name)) and fact.certain and fact.type.kind == "character":
        scope.use(name, fact)
        return Expression(call(fill, variable(str(name))), name)
    return without_dice(scope, name, "who").expression
