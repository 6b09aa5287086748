"""What a primitive means to a reader. Running and odds ignore it; the trace and the explanation are made from it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from rulewright.language.expressions.evaluation import Expression, Tree

from .values import Value

TraceKind = Literal[
    "formula", "detail", "test", "skipped", "dice", "roll", "row", "call", "say", "answer", "notice", "change"
]
Role = Literal[
    "set", "part", "input", "amount", "test", "key", "row", "change", "cast", "notices", "unseen", "feature",
    "feature_end",
]  # fmt: skip
OPENING_VERBS = ("if", "match", "repeat", "while", "for_each", "stop", "require")
"""Their `explain` is worded before they act, and stands for their own line alone."""


class Part:
    """A node of a formula's syntax, with the tree that works it out."""

    __slots__ = ("_expression", "end", "filled_in", "kind", "parts", "start", "tree", "value")

    def __init__(
        self, kind: str, value: Value, start: int, end: int, parts: tuple["Part", ...], tree: Tree | None, filled: bool
    ) -> None:
        self.kind = kind
        self.value = value
        self.start = start
        self.end = end
        self.parts = parts
        self.tree = tree
        """None for a name that is no value, such as a table's."""
        self.filled_in = filled
        """The trace puts its value in its place; or for a choice, the side that was taken."""
        self._expression: Expression | None = None

    @property
    def expression(self) -> Expression:
        if self._expression is None:
            assert self.tree is not None
            self._expression = Expression(self.tree)
        return self._expression

    def walk(self) -> Iterator["Part"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class Formula:
    """An expression as it was written, and as it was parsed."""

    def __init__(self, source: str, find_root: Callable[[], Part]) -> None:
        self.source = source
        self._find_root = find_root

    @cached_property
    def root(self) -> Part:
        """Most are never explained."""
        return self._find_root()

    @cached_property
    def reads(self) -> tuple[str, ...]:
        parts = (part for part in self.root.walk() if part.tree is not None)
        return tuple(sorted({name for part in parts for name in part.expression.reads}))

    @cached_property
    def filled_in(self) -> tuple[Part, ...]:
        return tuple(part for part in self.root.walk() if part.filled_in)

    @cached_property
    def is_plain_test(self) -> bool:
        """It asks only whether things are there, as `armour > 0 and kind == fire` does, and weighs no two amounts."""
        return self.root.kind in ("logic", "compare", "unary", "name") and all(map(_is_plain, self.root.walk()))


def _is_plain(part: Part) -> bool:
    if part.kind == "compare" and not set(part.value) <= {"==", "!=", "in", "not in"}:
        return len(part.parts) == 2 and part.parts[1].kind == "constant" and part.parts[1].value in (0, 1)
    return part.kind in ("logic", "compare", "name", "constant", "text", "list") or part.value == "not"


class Caption(NamedTuple):
    """Says what an assignment or a branch is for.

    | Role | The value is | `subject` is | `words` are |
    | set, part, input | a variable's, a part's of one, or a call's input | that name, as written | |
    | amount | a count, a list or a case that a step goes by | what it is for, if known | the trace's label |
    | test | true or false | the verb | the trace's label |
    | key, row | a table's key, as it is rolled or when its row is found | the table | the row's label |
    | change | a character, and a field's old and new values | the field | |
    | cast | every character, after that change | | |
    | notices | a record whose `notices` tell of conditions and time | | |
    | feature | who uses it, and their name for it | the feature | action, reaction or change |
    | feature_end | none: a change's steps are over | the feature | |
    | unseen | a whole record or list, after one part was set | that variable | |
    """

    role: Role
    subject: str = ""
    formula: Formula | None = None
    kind: TraceKind = "formula"
    sets: str | None = None
    """The name under which the trace lists the value."""
    words: str = ""
    condition: str = ""
    """For a length of time: what is to last so long."""


NOTICES = Caption("notices", kind="notice")
