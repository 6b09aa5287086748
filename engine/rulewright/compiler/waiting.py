"""Puts off compiling the steps of a long bundled ruleset until they are first needed."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from rulewright.compiler.program import Waiting
from rulewright.language.budget import Budget
from rulewright.language.nodes import Node, Report
from rulewright.language.primitives import Routine
from rulewright.language.problems import failure

from .loading.deferred import may_wait, steps_with
from .loading.garbage import collection_paused
from .scope import Context

T = TypeVar("T")
_COMPILING = threading.RLock()


def can_wait(context: Context, node: Node) -> bool:
    return all(source.may_wait for source in context.program.sources) or may_wait(node)


def when_needed(context: Context, node: Node, compile_it: Callable[[], T]) -> Callable[[], T]:
    """Gives a way to the result, which is made only once: at once, unless the node is known to have no problem."""
    if not can_wait(context, node):
        made = compile_it()
        return lambda: made
    done: list[T] = []

    def result() -> T:
        if not done:
            with _COMPILING:
                done.extend([] if done else [_late(context, compile_it)])
        return done[0]

    context.program.waiting.append(Waiting(result, lambda: any(steps_with("ask", node))))
    return result


def body_when_needed(context: Context, routine: Routine, node: Node, compile_it: Callable[[], object]) -> None:
    """Whether it touches characters must be known before its callers are compiled, so it is taken to."""
    if can_wait(context, node):
        routine.uses_cast = True
        routine.compile_later(when_needed(context, node, compile_it))
    else:
        compile_it()


def _late(context: Context, compile_it: Callable[[], T]) -> T:
    """A house rule may yet have broken it, by a name that hides one of the base's."""
    outer, report = context.report, Report()
    context.report = report
    try:
        with suppress(Report.Full), Budget(context.program.limits), collection_paused():
            made = compile_it()
    finally:
        context.report = outer
    if report.failed:
        raise failure(report.problems, "bad-ruleset")
    return made
