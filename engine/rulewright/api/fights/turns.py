"""A turn played by the ruleset's own tactics, but with the choice of their `act` step made for them."""

import ast
from collections.abc import Callable, Sequence
from copy import copy

from rulewright.compiler.program import Program
from rulewright.language.expressions.evaluation import Expression, constant, variable
from rulewright.language.primitives import Assign, Block, Branch, Invoke, Loop, Primitive, Roll, Routine, walk
from rulewright.language.values import Who
from rulewright.play.tactics import fight_rule, with_character

Rewrite = Callable[[Invoke, Block], Block]
"""From an `act` step and what follows it in its block, to what stands in their place."""


def starting_with(program: Program, who: str, action: Routine, then_only: Sequence[str] | None) -> Routine:
    """The action counts as the first that `act` takes, so the turn allows as much after it as it always does.

    Where the tactics take no actions, it is the whole turn.
    """

    def rewrite(step: Invoke, after: Block) -> Block:
        given, times = dict(step.arguments), step.arguments["$times"].tree
        if not _is_none(times):
            given["$times"] = Expression(ast.BinOp(times, ast.Sub(), constant(1)))
        if then_only is not None:
            given["$only"] = Expression(constant(tuple(then_only)))
        if step.into and type(count := after[0]) is Assign:
            one_more = Expression(ast.BinOp(variable(count.target), ast.Add(), constant(1)))
            after = count, Assign(count.target, one_more), *after[1:]
        return Invoke(action, {}), step._replace(arguments=given), *after

    return _turn(program, who, rewrite) or action


def without_actions(program: Program, who: str) -> Routine | None:
    """What the tactics do when they take no action, such as use a weapon. None if they do nothing then."""
    rest: list[Primitive] = []

    def rewrite(step: Invoke, after: Block) -> Block:
        rest.extend(walk(after))
        return step._replace(arguments={**step.arguments, "$times": Expression(constant(0))}), *after

    turn = _turn(program, who, rewrite)
    return turn if any(type(each) in (Invoke, Roll) for each in rest) else None


def _turn(program: Program, who: str, rewrite: Rewrite) -> Routine | None:
    rule, act, seen = fight_rule(program), program.characters.act, set[Routine]()

    def rewritten(routine: Routine) -> Routine | None:
        """Its own `act` comes before any in the procedures that it calls."""
        seen.add(routine)
        calls = [each for each in walk(routine.body) if type(each) is Invoke]
        if step := next(
            (each for each in calls if each.routine is act and _is_none(each.arguments["$only"].tree)), None
        ):
            return _with(routine, step, rewrite)
        for call in (each for each in calls if each.routine not in seen and each.routine is not act):
            if inner := rewritten(call.routine):
                return _calling(routine, call, inner)
        return None

    if not (found := rewritten(rule.turn)):
        return None
    turn = Routine("turn", {}, {})
    turn.body, turn.uses_cast = (with_character(found, rule.actor, constant(Who(who))),), True
    return turn


def _calling(routine: Routine, call: Invoke, instead: Routine) -> Routine:
    return _with(routine, call, lambda step, after: (step._replace(routine=instead), *after))


def _with(routine: Routine, step: Invoke, rewrite: Rewrite) -> Routine:
    def changed(block: Block) -> Block:
        for at, each in enumerate(block):
            if each is step:
                return *block[:at], *rewrite(step, block[at + 1 :])
        return tuple(
            each._replace(arms=list(map(changed, each.arms)))
            if type(each) is Branch
            else each._replace(body=changed(each.body))
            if type(each) is Loop
            else each
            for each in block
        )

    found = copy(routine)
    found.body = changed(routine.body)
    vars(found).pop("outline", None)
    return found


def _is_none(tree: ast.expr) -> bool:
    return isinstance(tree, ast.Constant) and tree.value is None
