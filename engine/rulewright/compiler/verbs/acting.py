"""act"""

import ast
from collections.abc import Iterator

from rulewright.compiler.checks.flow import Fact
from rulewright.compiler.checks.names import check_name
from rulewright.compiler.checks.types import cannot_fit
from rulewright.compiler.loading.deferred import may_wait
from rulewright.compiler.lowering import captions
from rulewright.compiler.lowering.formulas import Lowered, lower, named_if_rolled
from rulewright.compiler.scope import Scope
from rulewright.language.expressions.evaluation import Expression, Tree, call, constant, field, variable
from rulewright.language.expressions.functions import make_list
from rulewright.language.fields import BOOLEAN, CHARACTER, INTEGER, TEXT, Type
from rulewright.language.nodes import Map, Node, Seq, Text, section
from rulewright.language.primitives import Assign, Invoke
from rulewright.language.problems import quoted, suggest

from .registry import verb


@verb("act")
def lower_act(scope: Scope, step: Map) -> None:
    rules = scope.program.characters
    given = {name: constant(each.default) for name, each in rules.act.inputs.items()}
    if isinstance(who := step["act"], Text) and who in rules.features and not scope.flow.get(who):
        hint = f"name whoever acts here, and add only: {who}"
        scope.report.error(who, "wrong-type", f"act needs a character, but {who} is a feature", hint)
        return
    given["self"] = named_if_rolled(
        scope, "who", lower(scope, step["act"], CHARACTER, subject="act's value")
    ).expression.tree
    if "only" in step:
        given["$only"], given["$times"] = _names(scope, step["only"]), constant(1)
    for key, wanted in (("times", INTEGER), ("free", BOOLEAN)):
        if key in step:
            given[f"${key}"] = named_if_rolled(scope, key, lower(scope, step[key], wanted, subject=key)).expression.tree
    if "against" in step:
        given["$against"] = as_characters(scope, step["against"], "against")
    if "spending" in step:
        if (name := step["spending"].removeprefix("self.")) not in rules.stored and not scope.context.damaged:
            message = f"the sheet has no field {quoted(name)} to spend"
            scope.report.error(step["spending"], "unknown-field", message, suggest(name, rules.stored))
        given["$spending"] = constant(name)
    scope.cast()
    scope.context.calls.append((scope.routine, rules.act))
    result = scope.hidden_variable() if "as" in step else None
    scope.emit(
        Invoke(rules.act, {name: Expression(tree, step["act"]) for name, tree in given.items()}, step["act"], result)
    )
    if result and check_name(name := step["as"], scope.report):
        scope.emit(
            Assign(str(name), Expression(field(variable(result), "$count")), captions.assigned(name, None, False))
        )
        scope.define(str(name), Fact(Type("integer", low=0), "formula", name))


def _names(scope: Scope, node: Node) -> Tree:
    """The names of features, which need no quotes, or a formula that gives one or a list."""
    words, known = node if isinstance(node, Seq) else [node], dict.fromkeys(scope.program.characters.features)
    if any(isinstance(each, Text) and each not in known for each in words):
        known |= dict.fromkeys(_given_names(scope.program.tree))
    if all(
        isinstance(each, Text) and each in known and not (scope.flow.get(each) or scope.is_own(each)) for each in words
    ):
        return constant(tuple(map(str, words)))
    for word in (each for each in words if isinstance(each, Text) and each.isidentifier() and each not in known):
        if not (scope.flow.get(word) or scope.is_own(word) or word in (*scope.program.options, *scope.context.words)):
            hint = suggest(word, known, f"""if a character elsewhere has given one that name, write "'{word}'\"""")
            scope.report.error(word, "unknown-feature", f"there is no feature {quoted(word)}", hint)
            return constant(())
    value = lower(scope, node)
    if cannot_fit(value.type.item if value.type.kind == "list" else value.type, TEXT):
        message = f"only needs the name of a feature, or a list of names, but this is {value.type.noun}"
        scope.report.error(node, "wrong-type", message, "give a name, or a field that holds some")
    return value.expression.tree if value.type.kind == "list" else call(make_list, value.expression.tree)


def _given_names(tree: Map) -> Iterator[str]:
    """What the stock characters call their features, leaving a long bundled ruleset's unread."""
    for sheet in section(tree, "characters").values():
        if isinstance(sheet, Map) and not may_wait(sheet):
            yield from (
                name for name, each in section(sheet, "features").items() if isinstance(each, Map) and "is" in each
            )


def some_characters(scope: Scope, node: Node, what: str) -> Lowered:
    """One character, none, or a list of them."""
    value = lower(scope, node)
    found = value.type
    if cannot_fit(found.item if found.kind == "list" else found, CHARACTER._replace(optional=True)):
        message = f"{what} needs a character or a list of them, but this is {found.noun}"
        scope.report.error(node, "wrong-type", message, "write it like foes(self), or self")
    return value


def as_characters(scope: Scope, node: Node, what: str) -> Tree:
    """The same, as a list with no none in it."""
    value = some_characters(scope, node, what)
    found, tree = value.type, value.expression.tree
    if found.kind == "list" and not found.item.optional:
        return tree
    item = variable(scope.hidden_variable())
    return ast.ListComp(
        item, [ast.comprehension(item, tree if found.kind == "list" else call(make_list, tree), [item], 0)]
    )
