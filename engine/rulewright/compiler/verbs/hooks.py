"""A feature's `changes`: steps that run, in the middle of another's, for whoever has the feature."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from rulewright.characters import features
from rulewright.characters.state import POSITION
from rulewright.compiler.checks.flow import Fact, Path
from rulewright.compiler.checks.names import check_name
from rulewright.compiler.lowering import captions, loops
from rulewright.compiler.lowering.formulas import lower_test, without_dice
from rulewright.compiler.scope import InFeature, Scope
from rulewright.language.captions import Caption
from rulewright.language.expressions.evaluation import Expression, Tree, call, constant, variable
from rulewright.language.expressions.functions import fill
from rulewright.language.fields import BOOLEAN, CHARACTER
from rulewright.language.keys import KeyIndex
from rulewright.language.nodes import Hook, Map, Node, items, plain, text_at
from rulewright.language.primitives import Ask, Assign, Block, Branch

from .acting import some_characters
from .costs import all_of, begin_use, read_costs
from .dialogue import emit_question
from .registry import lower_steps


def lower_with_hooks(scope: Scope, steps: Sequence[Map], hooks: Sequence[Hook]) -> None:
    hooks = [each for each in hooks if not each.within or scope.feature in each.within]
    done, hooks = 0, sorted(hooks, key=lambda each: (each.start, each.end))
    for (start, end, replaces), here in groupby(hooks, lambda each: (each.start, each.end, "replace" in each.change)):
        if start < done:  # among steps that another feature replaces, which lowered it with them
            continue
        lower_steps(scope, steps[done:start])
        group = list(here)
        within = [each for each in hooks if start <= each.start <= each.end <= end and each not in group]
        within = [
            each._replace(start=each.start - start, end=each.end - start) for each in within if start < each.start < end
        ]
        _Site(scope, replaces).lower(group, steps[start:end], within)
        done = end
    lower_steps(scope, steps[done:])


class _Site:
    """One place in a list of steps, and every feature that comes in there."""

    def __init__(self, scope: Scope, replaces: bool) -> None:
        self.scope = scope
        self.replaced = scope.hidden_variable() if replaces else None
        self.taken: list[Path] = []

    def lower(self, hooks: list[Hook], usual_steps: Sequence[Map], within: list[Hook]) -> None:
        scope = self.scope
        known = {*scope.flow.facts, *scope.routine.outputs, *scope.program.options}
        scope.emit(*([Assign(self.replaced, Expression(constant(False)))] if self.replaced else ()))
        with scope.flow.path(looping=True):
            for (is_own, _), group in groupby(hooks, lambda each: (each.is_own, plain(each.change.get("self", "")))):
                (self._in_own_action if is_own else self._for_bearers)(list(group))
        with scope.collecting() as block, scope.flow.path() as usual:
            lower_with_hooks(scope, usual_steps, within)
        if self.replaced:
            scope.emit(Branch(Expression(variable(self.replaced)), ((), tuple(block))))
        for path in self.taken:  # what a feature sets for its own use must not reach a later call by its name
            path.after = {name: fact for name, fact in path.after.items() if name in known or name in usual.after}
        scope.flow.join([*self.taken, usual])

    def _in_own_action(self, hooks: list[Hook]) -> None:
        """For the one that is in use, however many of its kind the character has."""
        for hook in hooks:
            with self._inside(hook, variable(POSITION)):
                self._change(hook.change)

    def _for_bearers(self, hooks: list[Hook]) -> None:
        scope, known = self.scope, self.scope.program.characters.features
        if (whose := self._whose(hooks[0].change)) is None:
            return
        bearers, position = some_characters(scope, whose, "self"), scope.hidden_variable()
        arms: dict[str, Block] = {}
        with self._as_self():
            for hook in hooks:
                with scope.collecting() as block, self._inside(hook, variable(position)):
                    self._change(hook.change)
                kind = known[hook.feature].condition.name
                arms[kind] = (*arms.get(kind, ()), *block)
            about = scope.cast(), variable("self")
            which = Expression(call(features.kind_at, *about, variable(position)))
            held = Expression(call(features.positions, *about, constant(tuple(arms))))
            each_feature = loops.over(
                scope, held, position, (Branch(which, (*arms.values(), ()), KeyIndex(list(arms))),)
            )
            if bearers.type.kind == "list":
                scope.emit(*loops.over(scope, bearers.expression, "self", each_feature))
            else:
                scope.emit(Assign("self", bearers.expression), *each_feature)

    def _whose(self, change: Map) -> Node | None:
        inputs = self.scope.routine.inputs
        first = (
            "self"
            if "self" in inputs
            else next((name for name in inputs if inputs[name].type.kind == "character"), None)
        )
        if "self" not in change and first is None:
            message = f"{self.scope.routine.name} takes no character, so no one's feature can change it"
            self.scope.report.error(change["in"], "wrong-argument", message, "name a procedure that takes one")
            return None
        return change.get("self") or text_at(str(first), change["in"].place)

    @contextmanager
    def _as_self(self) -> Iterator[None]:
        """Where there is a `self` already, it is `other` for the while."""
        scope, flow = self.scope, self.scope.flow
        outer = flow.get("self")
        with scope.flow.path(), _borrowing(scope, "self"), _borrowing(scope, "other" if outer else None):
            if outer:
                scope.emit(Assign("other", Expression(variable("self"))))
                flow.set("other", outer)
            flow.set("self", Fact(CHARACTER, "input"))
            yield

    @contextmanager
    def _inside(self, hook: Hook, position: Tree) -> Iterator[None]:
        scope = self.scope
        outer = scope.inside, scope.feature, scope.step_ids
        scope.inside = InFeature(scope.program.characters.features[hook.feature], position)
        scope.feature, scope.step_ids = hook.feature, {}
        yield
        scope.inside, scope.feature, scope.step_ids = outer

    def _change(self, change: Map) -> None:
        scope = self.scope
        with scope.collecting() as whole:
            scope.mark("step", "feature", change)
            when = lower_test(scope, change["when"]) if "when" in change else None
            costs = read_costs(scope, change)
            with scope.collecting() as offer:
                wanted = self._wanted(change)
                with scope.arm(self.taken) as use:
                    scope.mark("branch", "feature", change["in"], "used")
                    begin_use(scope, "reaction" if costs or "ask" in change else "change", costs)
                    lower_steps(scope, items(change, "steps"))
                    scope.emit(*([Assign(self.replaced, Expression(constant(True)))] if self.replaced else ()))
                    scope.emit(
                        Assign(
                            "$user", Expression(constant(None)), Caption("feature_end", scope.feature, kind="detail")
                        )
                    )
                scope.emit(Branch(Expression(wanted, change), (tuple(use), ())))
            paid: Block = (Branch(Expression(all_of([each.payable for each in costs]), change), (tuple(offer), ())),)
            caption = captions.tested("if", when.formula, "skipped") if when else None
            scope.emit(*((Branch(when.expression, (paid, ()), caption=caption),) if when else paid))
        scope.emit(*((Branch(Expression(variable(self.replaced)), ((), tuple(whole))),) if self.replaced else whole))

    def _wanted(self, change: Map) -> Tree:
        scope = self.scope
        if "ask" not in change:
            return lower_test(scope, change["wise"]).expression.tree if "wise" in change else constant(True)
        wise = without_dice(scope, change["wise"], "wise", BOOLEAN).expression if "wise" in change else None
        name, answer = change.get("as", scope.feature), scope.hidden_variable()
        if "as" in change:
            check_name(name, scope.report)
        prompt, who = without_dice(scope, change["ask"], "a question's text").expression, call(fill, variable("self"))
        with _borrowing(scope, str(name)):
            emit_question(scope, Ask(str(name), BOOLEAN, prompt, wise or Expression(constant(True)), Expression(who)))
            scope.emit(Assign(answer, Expression(variable(str(name)))))
        return variable(answer)


@contextmanager
def _borrowing(scope: Scope, name: str | None) -> Iterator[None]:
    """Lets a variable be used for something else, and then gives it back its value."""
    fact = scope.flow.get(name) if name else None
    kept: Tree = constant(None)
    if name and ((fact and fact.certain) or name in scope.program.options):
        kept = variable(held := scope.hidden_variable())
        scope.emit(Assign(held, Expression(variable(name))))
    elif name and (fact or name in scope.routine.outputs):
        message = f"{scope.routine.name} has a variable {name}, whose name a feature needs here"
        where = fact.origin if fact and fact.origin is not None else scope.routine.origin_of(name)
        scope.report.error(
            scope.program.tree if where is None else where, "overwrite", message, "rename one, or add as:"
        )
    yield
    if name:
        scope.emit(Assign(name, Expression(kept)))
