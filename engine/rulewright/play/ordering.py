"""Rolls a turn order."""

from rulewright.characters.state import Cast
from rulewright.compiler.lowering import captions
from rulewright.compiler.lowering.formulas import lower
from rulewright.compiler.program import Program
from rulewright.compiler.scope import lone_scope
from rulewright.language.expressions.evaluation import Expression, constant, field, variable
from rulewright.language.fields import CHARACTER, NUMBER, Field
from rulewright.language.inputs import match_name
from rulewright.language.nodes import lone_text
from rulewright.language.primitives import Assign, Invoke, Primitive, Routine
from rulewright.language.problems import Error
from rulewright.language.values import Who

from .runs import Task
from .tasks import make_task


def initiative_task(program: Program, cast: Cast, by: str) -> Task:
    """Its outputs are a number for each character, from a procedure or from an expression that may read `self`."""
    name = match_name(by, program.procedures)
    each = program.procedures[name] if name else _from_expression(program, str(by))
    actor = next((key for key, declared in each.inputs.items() if declared.type.kind == "character"), None)
    number = next((key for key, declared in each.outputs.items() if declared.type.kind in ("integer", "number")), None)
    if actor is None or number is None:
        raise Error(
            f"{each.name} cannot roll an order; it needs a character among its inputs, and a number as an output"
        )
    body: list[Primitive] = []
    for who in cast.characters:
        given = make_task(program, each, {actor: who}, None, cast).inputs
        arguments = {key: Expression(constant(value)) for key, value in {**given, actor: Who(who)}.items()}
        result = Expression(field(variable("$rolled"), number))
        body += [
            Invoke(each, arguments, into="$rolled", about=who),
            Assign(f"initiative of {who}", result, captions.announced(who)),
        ]
    routine = Routine("order", {}, {f"initiative of {who}": Field(NUMBER) for who in cast.characters})
    routine.body, routine.uses_cast = tuple(body), True
    return Task(program, routine, {}, cast.options, cast)


def _from_expression(program: Program, expression: str) -> Routine:
    routine = Routine("initiative", {"self": Field(CHARACTER)}, {"initiative": Field(NUMBER)})
    routine.uses_cast = True
    with lone_scope(program, routine) as scope:
        lowered = lower(scope, lone_text(expression, "expression"), NUMBER, subject="the initiative")
        scope.emit(Assign("initiative", lowered.expression, captions.assigned("initiative", lowered.formula)))
    return routine
