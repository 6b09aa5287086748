"""Compiles a ruleset's own functions."""

from functools import partial

from rulewright.compiler.program import Function
from rulewright.language.expressions.evaluation import Expression
from rulewright.language.fields import ANY, Field
from rulewright.language.later import LaterEntries
from rulewright.language.limits import exceeded
from rulewright.language.nodes import Map, Text, section
from rulewright.language.primitives import Routine
from rulewright.language.problems import quoted

from .checks.names import check_name
from .declarations import read_field, read_fields
from .lowering.formulas import without_dice
from .lowering.inlining import held_to
from .scope import Context, Scope
from .waiting import when_needed


def declare_functions(context: Context) -> None:
    compiler = _Compiler(context)
    for name, node in section(context.program.tree, "functions").items():
        check_name(name, context.report)
        inputs = read_fields(context, section(node, "inputs"))
        context.functions[str(name)] = partial(compiler.compiled, name, node, inputs)


def compile_functions(context: Context) -> None:
    def every_one() -> dict[str, Function]:
        for compile_function in context.functions.values():
            compile_function()
        return {
            name: context.compiled_functions[name] for name in context.functions if name in context.compiled_functions
        }

    context.program.functions = LaterEntries(
        when_needed(context, section(context.program.tree, "functions"), every_one)
    )


class _Compiler:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.open: list[str] = []
        self.done: dict[str, tuple[Function, Scope] | None] = {}

    def compiled(self, name: Text, node: Map, inputs: dict[str, Field]) -> tuple[Function, Scope] | None:
        """None if it has a fault, which has then been reported."""
        report, limits = self.context.report, self.context.program.limits
        if name in self.open:
            circle = " → ".join([*self.open[self.open.index(name) :], name])
            report.error(name, "cycle", f"a function cannot use itself: {circle}", "use a procedure with a loop")
            return None
        if name not in self.done:
            if len(self.open) >= limits.nesting:
                report.fault(name, exceeded(limits, "nesting"))
            self.open.append(name)
            self.done[name] = self._compile(name, node, inputs)
            self.open.pop()
        return self.done[name]

    def _compile(self, name: Text, node: Map, inputs: dict[str, Field]) -> tuple[Function, Scope] | None:
        context, errors = self.context, self.context.report.errors
        if "formula" not in node and not node.damaged:
            context.report.error(name, "missing-key", f"the function {quoted(name)} has no formula", "add formula:")
        if "formula" not in node or node.damaged:
            return None
        scope = Scope(context, Routine(str(name), inputs, {}))
        scope.hidden_prefix = f"${name}."  # so that its own loops cannot capture a name in an argument
        wanted = read_field(context, node["type"]).type if "type" in node else ANY
        lowered = without_dice(scope, node["formula"], "a function", wanted)
        scope.finish()
        label, description = (str(node.get(key, "")).strip() for key in ("label", "description"))
        tree = held_to(wanted, (lowered.expression.tree, lowered.type), f"what {name} gives")
        result = lowered.type if wanted is ANY else wanted
        function = Function(str(name), inputs, Expression(tree, node["formula"]), result, label, description)
        context.compiled_functions[str(name)] = function
        return None if context.report.errors > errors else (function, scope)
