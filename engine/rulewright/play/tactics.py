"""The steps that play a character by the ruleset's `fight` rule."""

from rulewright.characters.roster import foes
from rulewright.characters.sheets import is_out
from rulewright.characters.state import Cast
from rulewright.compiler.loading import shipped
from rulewright.compiler.program import Program
from rulewright.language.expressions.evaluation import Expression, Tree, call, constant, field, variable
from rulewright.language.fields import CHARACTER, NUMBER, Field
from rulewright.language.fight_rule import FightRule
from rulewright.language.primitives import CAST, Assign, Branch, Invoke, Primitive, Routine
from rulewright.language.problems import Fault
from rulewright.language.values import Who


def fight_rule(program: Program) -> FightRule:
    if program.fight is None:
        kit = f"{program.id}-kit"
        own = "give it fight: {turn: take_turn}, where take_turn is a procedure that takes a character"
        hint = f"use {kit}, which has one" if kit in shipped.bundled_paths() else own
        raise Fault(f"{program.id} has no fight rule, so it cannot play a turn by itself", hint)
    return program.fight


def tactics(program: Program, who: Tree) -> Invoke:
    rule = fight_rule(program)
    return with_character(rule.turn, rule.actor, who)


def automatic_turn(program: Program) -> Primitive:
    """Plays the turn that has just begun, unless its start put the character out or there is no foe left."""
    holder = call(_acting, variable(CAST))
    return Branch(Expression(holder), ((tactics(program, holder),), ()))


def initiative(program: Program, name: str) -> Routine:
    """Takes a character as the input `name`, and gives the output `initiative`."""
    rule = fight_rule(program).initiative
    assert rule is not None
    rolling = with_character(rule.routine, rule.actor, variable(name))._replace(into="$rolled")
    routine = Routine("order", {name: Field(CHARACTER)}, {"initiative": Field(NUMBER)})
    routine.body = rolling, Assign("initiative", Expression(field(variable("$rolled"), rule.output)))
    routine.uses_cast = True
    return routine


def with_character(routine: Routine, actor: str, who: Tree) -> Invoke:
    defaults = {name: Expression(constant(each.default)) for name, each in routine.inputs.items()}
    return Invoke(routine, {**defaults, actor: Expression(who)})


def _acting(cast: Cast) -> Who | None:
    name = cast.clock.turn
    return None if name is None or is_out(cast, name) or not foes(cast, Who(name)) else Who(name)
