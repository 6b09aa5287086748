"""The list of verbs, and the lowering of a list of steps."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext

from rulewright.compiler.lowering.explaining import explaining
from rulewright.compiler.scope import Scope
from rulewright.language.nodes import Map, verbs_among
from rulewright.language.problems import quoted

Verb = Callable[[Scope, Map], None]
VERBS: dict[str, Verb] = {}


def verb(name: str) -> Callable[[Verb], Verb]:
    def register(lower: Verb) -> Verb:
        VERBS[name] = lower
        return lower

    return register


def verb_of(step: Map) -> str:
    return str(verbs_among(step, VERBS)[0])


def lower_steps(scope: Scope, steps: Sequence[Map]) -> None:
    if hooks := getattr(steps, "hooks", ()):
        from .hooks import lower_with_hooks  # they hold steps, and pay as `set` does

        lower_with_hooks(scope, steps, hooks)
        return
    for step in steps:
        if scope.context.observer:
            scope.context.observer.step(scope, step)
        if step.damaged:
            scope.damaged = True
            continue
        name, bundled = step.get("id"), bool(step.place.source.sealed_with)
        if name is not None and (first := scope.step_ids.setdefault((name, bundled), name)) is not name:
            message = f"two steps have the id {quoted(name)}; the other is at {first.place}"
            scope.report.error(name, "repeated-id", message, "give each step its own id")
        own_verb = verb_of(step)
        mark = scope.mark("step", own_verb, step)
        with explaining(scope, step, mark) if "explain" in step else nullcontext():
            VERBS[own_verb](scope, step)
