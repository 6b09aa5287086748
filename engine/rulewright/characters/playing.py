"""The primitives that work through jobs."""

from rulewright.language.captions import NOTICES
from rulewright.language.expressions.evaluation import Expression, Tree, call, field, variable
from rulewright.language.keys import KeyIndex
from rulewright.language.nodes import Node
from rulewright.language.primitives import CAST, Assign, Block, Branch, Invoke, Loop

from . import jobs
from .state import CharacterRules
from .turns import REORDER

_CAST = variable(CAST)


def play(rules: CharacterRules, to_do: Tree, origin: Node | None = None) -> Invoke:
    return Invoke(rules.play, {"jobs": Expression(to_do, origin)}, origin)


def build_play(rules: CharacterRules) -> None:
    due = variable("$due")
    arms: list[Block] = []
    for trigger in rules.all_triggers:
        given = {name: field(due if name == "self" else field(due, "fields"), name) for name in trigger.inputs}
        keep: Block = (Assign(CAST, Expression(call(jobs.keep_fields, _CAST, due, variable("$after")))),)
        if trigger.may_put_out:
            watched = Assign("$watched", Expression(call(jobs.unless_out, _CAST, field(due, "self"))))
            keep = watched, *keep, play(rules, call(jobs.after_change, _CAST, variable("$watched")))
        arms.append((Invoke(trigger, {name: Expression(tree) for name, tree in given.items()}, into="$after"), *keep))
    arms += [(Invoke(rules.reordering, {}),)] if rules.reordering else []
    which = KeyIndex([trigger.key for trigger in rules.all_triggers] + [REORDER] * bool(rules.reordering))
    one_trigger = (
        Assign("$due", Expression(call(jobs.proceed, _CAST, variable("jobs"))), NOTICES),
        Assign(CAST, Expression(field(due, "cast"))),
        Assign("jobs", Expression(field(due, "jobs"))),
        Branch(Expression(field(due, "trigger")), (*arms, ()), which),
    )
    rules.play.body = (Loop(Expression(variable("jobs")), one_trigger),)
    rules.play.uses_cast = True
