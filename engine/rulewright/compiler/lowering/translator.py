"""The state of one expression's translation, and what the code for each kind of syntax may ask of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rulewright.compiler.checks.types import NUMERIC, cannot_fit
from rulewright.compiler.scope import Scope, fix_for
from rulewright.language.expressions.evaluation import Expression, Tree, constant
from rulewright.language.expressions.parser import Syntax
from rulewright.language.fields import ANY, Type
from rulewright.language.nodes import Text
from rulewright.language.problems import quoted, suggest
from rulewright.language.values import Value

Typed = tuple[Tree, Type]
UNKNOWN: Typed = constant(None), ANY


class Translator(ABC):
    def __init__(self, scope: Scope, text: Text) -> None:
        self.scope = scope
        self.text = text
        self.shown: list[tuple[int, int]] = []
        """The spans whose values the trace puts in their place."""
        self.choices: list[tuple[int, int]] = []
        """The spans of each `a if test else b`, of which the trace shows only the side that was taken."""
        self.parts: dict[tuple[int, int, str], Typed] = {}
        """What each node of the syntax became, by its start, end and kind."""
        self.reads: set[str] = set()
        self.modified: set[str] = set()
        self.items: dict[str, Typed] = {}
        """The variables of the comprehensions that are open."""
        self.folds: dict[int, Callable[..., Value]] = {}
        """By where a comprehension starts: the function that will reduce it to one value."""

    def of(self, node: Syntax, wanted: Type = ANY) -> Typed:
        typed = self.parts[node.start, node.end, node.kind] = self._translate(node, wanted)
        return typed

    @abstractmethod
    def _translate(self, node: Syntax, wanted: Type) -> Typed: ...

    def fitting(self, node: Syntax, wanted: Type, user: str) -> Typed:
        return self.checked(node, self.of(node, wanted), wanted, user)

    def checked(self, node: Syntax, typed: Typed, wanted: Type, user: str) -> Typed:
        tree, found = typed
        if cannot_fit(found, wanted):
            message = f"{user} needs {wanted.noun}, but {quoted(self.source(node))} is {found.noun}"
            if found.kind == wanted.kind == "list":
                message = f"{user} cannot use {quoted(self.source(node))}, where each item is {found.item.noun}"
            return self.error(node, "wrong-type", message, fix_for(found, wanted))
        return tree, found

    def source(self, node: Syntax) -> str:
        return self.text[node.start : node.end]

    def expression(self, tree: Tree) -> Expression:
        return Expression(tree, self.text)

    def error(self, node: Syntax, code: str, message: str, hint: str) -> Typed:
        self.scope.report.error(self.text.within(*node.span), code, message, hint)
        return UNKNOWN

    def show(self, node: Syntax, tree: Tree) -> Tree:
        """Let the trace put this part's value in its place."""
        while self.shown and node.start <= self.shown[-1][0] < node.end:
            self.shown.pop()
        self.shown.append(node.span)
        return tree

    @contextmanager
    def for_each_item(self, name: str, item: Typed) -> Iterator[None]:
        """What is translated inside is worked out once for each item, so the trace has no one value to show."""
        items, shown = dict(self.items), list(self.shown)
        self.items[name] = item
        yield
        self.items, self.shown = items, shown

    def is_variable(self, name: str) -> bool:
        scope = self.scope
        return name in self.items or name in scope.flow.facts or name in scope.program.options or scope.is_own(name)

    def cannot_add(self, node: Syntax, one: Type, other: Type, hint: str) -> Typed:
        sides = zip(node.parts, (one, other)[-len(node.parts) :], strict=True)
        odd = [(part, found) for part, found in sides if found.kind not in (*NUMERIC, "any")]
        part, found = next((each for each in odd if each[1].kind != "dice"), odd[0])
        message = f"cannot add {one.noun} and {other.noun}: {quoted(self.source(part))} is {found.noun}"
        return self.error(part, "wrong-type", message, hint)

    def no_field(self, node: Syntax, known: list[str], noun: str) -> Typed:
        name = Syntax("name", node.end - len(node.value), node.end)
        message = f"{self.source(node.parts[0])} has no field {quoted(node.value)}"
        return self.error(name, "unknown-field", message, suggest(node.value, known, "" if known else f"it is {noun}"))
