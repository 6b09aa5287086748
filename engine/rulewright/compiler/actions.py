"""Compiles features' actions, and the one routine that chooses among them by tactics."""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from rulewright.characters import features, jobs, roster
from rulewright.characters.state import POSITION, Action, Feature, Need
from rulewright.language.expressions.evaluation import Expression, Tree, call, constant, variable
from rulewright.language.expressions.functions import FUNCTIONS, fill
from rulewright.language.expressions.operators import item_of, slice_of
from rulewright.language.fields import BOOLEAN, CHARACTER, INTEGER, Field, Type
from rulewright.language.keys import KeyIndex
from rulewright.language.later import Later, LaterItems
from rulewright.language.nodes import Map, items, section, seq_at
from rulewright.language.primitives import CAST, Assign, Block, Branch, Invoke, Loop, Refuse, Routine
from rulewright.language.problems import swapping

from .checks.flow import Fact
from .loading.deferred import steps_with
from .loading.feature_nodes import acting_alike
from .lowering import loops
from .lowering.formulas import lower_test, without_dice
from .scope import Context, InFeature, Scope
from .verbs.acting import as_characters
from .verbs.costs import Cost, all_of, begin_use, read_costs
from .verbs.registry import lower_steps
from .waiting import when_needed

_CHARACTERS = Type("list", of=CHARACTER)
_USER = {"self": Field(CHARACTER), POSITION: Field(INTEGER)}
_SELF, _FREE, _AT, _COUNT, _TIMES = map(variable, ("self", "$free", "$at", "$count", "$times"))
_ALLOWED, _CHOSEN, _AGAINST = map(variable, ("$allowed", "$chosen", "$against"))
_NONE = constant(None)
_NO_SIDE = ". A character who has no side is everyone's foe, so give each a side"


def compile_actions(context: Context) -> None:
    rules, arms = context.program.characters, {}
    alike = acting_alike(context.program.tree, context.features)
    for name, node in context.features.items():
        if action := section(node, "action"):
            feature = rules.features[name]
            compiled = when_needed(context, seq_at(name.place, [action]), partial(_compiled, context, feature, action))
            feature.action = cast(Action, Later(partial(_part, compiled, 0)))
            if name in alike and not any(steps_with("ask", action)):  # each one's questions are counted apart
                feature.acts_like = alike[name]
            arms[feature.condition.name] = partial(_part, compiled, 1)
    about, actions = (variable(CAST), _SELF), variable("$actions")
    goes_on = [
        loops.below(_AT, loops.length(actions)).tree,
        _any(_is(_TIMES, _NONE), loops.below(_COUNT, _TIMES).tree),
        call(jobs.unless_out, *about),
    ]
    which = Expression(call(features.kind_at, *about, variable(POSITION)))
    one_try = (
        _set(POSITION, call(item_of, actions, _AT)),
        loops.add("$at", 1),
        Branch(which, LaterItems([*arms.values(), tuple]), KeyIndex(list(arms))),
    )
    rules.act.uses_cast = True
    rules.act.body = (
        _set("$actions", call(features.actions_of, *about, variable("$only"))),
        *(_set(name, constant(start)) for name, start in (("$at", 0), ("$count", 0), ("$used", ()))),
        Loop(Expression(all_of(goes_on)), one_try, counted=False),
    )


def _compiled(context: Context, feature: Feature, node: Map) -> tuple[Action, Block]:
    return _Compiler(context, feature, node).compiled()


def _part(compiled: Callable[[], tuple[Action, Block]], at: int) -> Any:
    return compiled()[at]


class _Compiler:
    def __init__(self, context: Context, feature: Feature, node: Map) -> None:
        self.context = context
        self.feature = feature
        self.node = node
        self.input = None if "targets" not in node else "targets" if "up_to" in node else "target"
        self.scope = self._scope(Routine(feature.name, _USER, {}))

    def _scope(self, routine: Routine) -> Scope:
        routine.uses_cast, routine.damaged = True, self.node.damaged
        scope = Scope(self.context, routine)
        scope.inside, scope.feature = InFeature(self.feature, variable(POSITION)), self.feature.name
        return scope

    def compiled(self) -> tuple[Action, Block]:
        """With what `act` does to try it."""
        scope, node = self.scope, self.node
        for key in ("up_to", "aim") if self.input is None else ():
            if key in node:
                scope.report.error(node.key(key), "missing-key", f"{key} needs targets", "add targets: foes(self)")
        for name in {"target", "targets"} & self.feature.fields.keys() if self.input else ():
            message = f"an action's steps are given {name}, so the feature cannot have a field of that name"
            scope.report.error(self.feature.fields[name].origin or node, "overwrite", message, "rename the field")
        costs = read_costs(scope, node)
        needs = [*self._when(), *map(self._enough, costs)]
        allowed = self._targets()
        up_to = self._up_to()
        most, use = up_to.tree if up_to else constant(1), self._use(costs)
        aim = self._aim(most)
        by_hand = self._by_hand(needs, allowed, most, aim, use)
        amounts = {self._label(each): each.amount for each in costs}
        action = Action(tuple(needs), amounts, allowed, up_to, by_hand)
        tried = self._by_tactics(needs[: len(needs) - len(costs)], costs, allowed, aim, use)
        scope.finish()
        return action, tried

    def _when(self) -> list[Need]:
        if "when" not in self.node:
            return []
        when = self.node["when"]
        words = without_dice(self.scope, self.node["message"], "message").expression if "message" in self.node else None
        test = without_dice(self.scope, when, "when", BOOLEAN).expression
        return [Need(test, words or Expression(constant(f"it needs {when}")))]

    def _label(self, cost: Cost) -> str:
        program, names = self.context.program, cost.payer.replace("[", ".").split(".")
        declared = program.characters.sheet if cost.on_sheet else self.feature.fields
        names = names[1:] if cost.on_sheet else names
        return " ".join(program.label_of(each.rstrip("]"), declared.get(each)) for each in reversed(names))

    def _enough(self, cost: Cost) -> Need:
        words = (
            constant(f"not enough {self._label(cost)}: "),
            cost.left,
            constant(" left, and it takes "),
            cost.amount.tree,
        )
        return Need(Expression(cost.payable, cost.payer), Expression(call(fill, *words), cost.payer))

    def _targets(self) -> Expression | None:
        if self.input is None:
            return None
        with self.scope.collecting() as rolls:
            tree = as_characters(self.scope, self.node["targets"], "targets")
        if rolls:
            hint = "list all who may be chosen here, and choose among them under aim"
            self.scope.report.error(self.node["targets"], "no-dice", "targets may roll no dice", hint)
        return Expression(tree, self.node["targets"])

    def _up_to(self) -> Expression | None:
        if (most := self.node.get("up_to")) in ("all", "any", "everyone") and not self.scope.is_own(most):
            hint = swapping(most, "99", "for all of them, write a large one, such as 99")
            self.scope.report.error(most, "wrong-type", "up_to must be a number", hint)
            return None
        return None if most is None else without_dice(self.scope, most, "up_to", INTEGER).expression

    def _use(self, costs: list[Cost]) -> Invoke:
        """Pays, and runs the steps. It is a routine of its own, so that `stop` ends only the action."""
        chosen = {self.input: Field(CHARACTER if self.input == "target" else _CHARACTERS)} if self.input else {}
        scope = self._scope(Routine(self.feature.name, {**_USER, "$free": Field(BOOLEAN), **chosen}, {}))
        scope.mark("step", "feature", self.node)
        begin_use(scope, "action", costs, _FREE)
        lower_steps(scope, items(self.node, "steps"))
        scope.finish()
        arguments = {name: Expression(variable(name)) for name in scope.routine.inputs}
        return Invoke(scope.routine, arguments, self.node)

    def _aim(self, most: Tree) -> Block:
        """From those who are `$allowed` to those who are `$chosen`."""
        scope = self.scope
        with scope.collecting() as block, scope.flow.path():
            preferred: Tree = _ALLOWED
            if "aim" in self.node and self.input:
                scope.emit(_set("targets", _ALLOWED))
                scope.flow.set("targets", Fact(_CHARACTERS, "input"))
                preferred = _among(as_characters(scope, self.node["aim"], "aim"), _ALLOWED)
            at_most = call(FUNCTIONS["max"].calculate, constant(0), most)
            scope.emit(Assign("$chosen", Expression(call(slice_of, preferred, _NONE, at_most), self.node.get("aim"))))
        return tuple(block)

    def _handed_over(self) -> Block:
        if self.input is None:
            return ()
        return (_set(self.input, call(item_of, _CHOSEN, constant(0)) if self.input == "target" else _CHOSEN),)

    def _by_tactics(
        self, when: list[Need], costs: list[Cost], allowed: Expression | None, aim: Block, use: Invoke
    ) -> Block:
        scope, spending, position = self.scope, variable("$spending"), variable(POSITION)
        counted = call(features.still_acting, ast.BinOp(_COUNT, ast.Add(), constant(1)), constant(self.feature.name))
        dues = [all_of([ast.UnaryOp(ast.Not(), _FREE), each.due]) if each.on_sheet else each.due for each in costs]
        taking: Block = (
            Assign("$count", Expression(counted, section(self.node, "cost") or self.node)),
            _unless(_any(*dues, _is(_TIMES, _NONE, False)), (loops.append("$used", Expression(position)),)),
            use,
            _set("$at", constant(0)),
        )
        with scope.collecting() as block:
            scope.emit(*self._handed_over())
            for name in ("targets", self.input) if self.input else ():
                scope.flow.set(name, Fact(CHARACTER if name == "target" else _CHARACTERS, "input"))
            if "wise" in self.node:
                scope.emit(*([_set("targets", _CHOSEN)] if self.input else ()))
                wise = lower_test(scope, self.node["wise"]).expression
                taking = (Branch(wise, (taking, ())),)
            scope.emit(*taking)
        tried: Block = tuple(block)
        if allowed:
            narrowed = _unless(_is(_AGAINST, _NONE), (_set("$allowed", _among(_ALLOWED, _AGAINST)),))
            tried = Assign("$allowed", allowed), narrowed, _if(_ALLOWED, (*aim, _if(_CHOSEN, tried)))
        spends = (all_of([_is(spending, constant(_field_of(each))), each.due]) for each in costs if each.on_sheet)
        payable = all_of([_any(_FREE, each.payable) if each.on_sheet else each.payable for each in costs])
        tried = (Branch(Expression(all_of([_any(_is(spending, _NONE), *spends), payable]), self.node), (tried, ())),)
        for need in when:
            tried = (Branch(need.test, (tried, ())),)
        return (_if(ast.Compare(position, [ast.NotIn()], [variable("$used")]), tried),)

    def _by_hand(self, needs: list[Need], allowed: Expression | None, most: Tree, aim: Block, use: Invoke) -> Routine:
        """Refuses what the rules do not allow. With no one `$chosen`, it aims as tactics would."""
        label = call(features.label_at, variable(CAST), _SELF, variable(POSITION))

        def needing(test: Tree, *why_not: Tree) -> Branch:
            words = Expression(call(fill, _SELF, constant(" cannot use "), label, constant(": "), *why_not), self.node)
            return Branch(Expression(test, self.node), ((), (Refuse(words),)))

        body: Block = tuple(needing(each.test.tree, each.why_not.tree) for each in needs)
        if allowed:
            strays, count = _among(_CHOSEN, _ALLOWED, inside=False), loops.length(_CHOSEN)
            has_no_side = _is(call(roster.side, variable(CAST), _SELF), _NONE)
            sides = ast.IfExp(has_no_side, constant(_NO_SIDE), constant(""))
            choose = constant(" cannot be its target; choose from ")
            checks = (
                needing(ast.UnaryOp(ast.Not(), strays), strays, choose, _ALLOWED, sides),
                needing(
                    ast.Compare(count, [ast.LtE()], [most]),
                    constant("it can have at most "),
                    most,
                    constant(" of them"),
                ),
            )
            no_one = constant("it has no target")
            body += Assign("$allowed", allowed), needing(_ALLOWED, no_one, sides)
            body += Branch(Expression(_CHOSEN), (checks, aim)), needing(_CHOSEN, constant("say whom it is for"))
        else:
            body += (needing(ast.UnaryOp(ast.Not(), _CHOSEN), constant("it takes no target")),)
        routine = Routine(self.feature.name, {**_USER, "$chosen": Field(_CHARACTERS)}, {})
        routine.body, routine.uses_cast = (*body, *self._handed_over(), _set("$free", constant(False)), use), True
        return routine


def _field_of(cost: Cost) -> str:
    return cost.payer.partition(".")[2].partition(".")[0].partition("[")[0]


def _set(name: str, tree: Tree) -> Assign:
    return Assign(name, Expression(tree))


def _if(test: Tree, block: Block) -> Branch:
    return Branch(Expression(test), (block, ()))


def _unless(test: Tree, block: Block) -> Branch:
    return Branch(Expression(test), ((), block))


def _is(left: Tree, right: Tree, equal: bool = True) -> Tree:
    return ast.Compare(left, [ast.Eq() if equal else ast.NotEq()], [right])


def _any(*tests: Tree) -> Tree:
    return ast.BoolOp(ast.Or(), list(tests)) if len(tests) > 1 else tests[0]


def _among(some: Tree, others: Tree, inside: bool = True) -> Tree:
    each = variable("$each")
    test = ast.Compare(each, [ast.In() if inside else ast.NotIn()], [others])
    return ast.ListComp(each, [ast.comprehension(each, some, [test], 0)])
