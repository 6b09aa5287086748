"""A compiled ruleset. Nothing changes it once loading is over."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from typing_extensions import TypedDict

from rulewright.characters.state import CharacterRules
from rulewright.language.cache import ExpressionCache
from rulewright.language.expressions.evaluation import Expression, Tree
from rulewright.language.fields import ANY, Field, Type
from rulewright.language.fight_rule import FightRule
from rulewright.language.keys import Key, KeyIndex
from rulewright.language.later import LaterEntries
from rulewright.language.limits import Limits
from rulewright.language.nodes import Map, Node, Source, items, section
from rulewright.language.primitives import Ask, Mark, Routine
from rulewright.language.problems import Problem
from rulewright.language.values import Catalogue


class RulesetIdentity(TypedDict):
    """Which rules were played. The digest changes whenever their text does."""

    id: str
    version: str | None
    digest: str


class Row(NamedTuple):
    key: Key
    label: str
    node: Node
    origin: Node


@dataclass(eq=False)
class Table:
    name: str
    node: Map
    inputs: dict[str, Field]
    columns: dict[str, Field]
    rows: list[Row]
    roll: Node | None
    across: KeyIndex | None
    key_type: Type
    column_type: Type
    index: KeyIndex = field(init=False)
    roller: Routine = field(init=False)
    """Rolls a key."""
    finder: Routine = field(init=False)
    """Gives the row for a key."""
    drawer: Routine = field(init=False)
    """Does both."""

    def __post_init__(self) -> None:
        self.index = KeyIndex([row.key for row in self.rows])
        key = {"key": Field(ANY)}
        inputs = {**self.inputs, **({"column": Field(ANY)} if self.across else {})}
        self.roller = Routine(self.name, self.inputs, key)
        self.finder = Routine(self.name, {**inputs, **key}, {**self.columns, **key})
        self.drawer = Routine(self.name, inputs, self.finder.outputs)


class Function(NamedTuple):
    """A ruleset's own formula. Each use of it is replaced by its expression, with the arguments put in."""

    name: str
    inputs: dict[str, Field]
    expression: Expression
    type: Type
    label: str
    description: str


class Use(NamedTuple):
    """What a tree stands for, where a function's expression was put in. The tree has it as `use`."""

    function: Function
    arguments: Mapping[str, Tree]


class Asking(NamedTuple):
    """A place where a question is asked."""

    ask: Ask
    within: Routine
    known: dict[str, Type]
    """The variables that are sure to be set there, for a test that answers it."""


class Waiting(NamedTuple):
    """Steps or formulas that are left until they are needed."""

    compile: Callable[[], object]
    asks: Callable[[], bool]


class Example(NamedTuple):
    node: Map
    procedure: str | None = None
    table: str | None = None
    feature: str | None = None

    @property
    def title(self) -> str:
        owner = self.procedure or self.table or self.feature
        return f"{owner}: {self.node['name']}" if owner else str(self.node["name"])


@dataclass(eq=False)
class Program:
    tree: Map
    """The YAML, with every house rule applied."""
    sources: list[Source]
    """Every file that it was read from, its own first."""
    limits: Limits
    digest: str
    house_rules: list[Map] = field(default_factory=list)
    """The files that extend another, as they were written."""
    options: dict[str, Field] = field(default_factory=dict)
    procedures: dict[str, Routine] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    catalogues: dict[str, Catalogue] = field(default_factory=dict)
    """The tables that are used as types."""
    functions: Mapping[str, Function] = field(default_factory=dict)
    characters: CharacterRules = field(init=False)
    waiting: list[Waiting] = field(default_factory=list)
    asked_so_far: list[Asking] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    """Of the steps that have been compiled so far."""
    warnings: list[Problem] = field(default_factory=list)
    """Those of an expression that was typed alone. A file's come back from the loader."""
    fight: FightRule | None = None
    system: str = ""
    """The id of its first base: the one that extends nothing."""
    cache: ExpressionCache = field(default_factory=ExpressionCache)

    def __post_init__(self) -> None:
        self.characters = CharacterRules(self.limits)
        self.labels = {str(name): str(label).strip() for name, label in section(self.tree, "labels").items()}
        self.default_options: dict[str, object] = {}
        self.id = str(self.tree.get("id", ""))
        version = self.tree.get("version")
        self.identity: RulesetIdentity = {"id": self.id, "version": version and str(version), "digest": self.digest}

    def compile_the_rest(self) -> "Program":
        for each in self.waiting:
            each.compile()
        return self

    @cached_property
    def asked(self) -> list[Asking]:
        """In an order that does not depend on which steps were needed first."""
        for steps in (each for each in self.waiting if each.asks()):
            steps.compile()
        found = self.asked_so_far
        return sorted(found, key=lambda each: each.within.name) if self.waiting else found

    @cached_property
    def questions(self) -> Mapping[str, list[Type]]:
        def by_name() -> dict[str, list[Type]]:
            found: dict[str, list[Type]] = {}
            for each in self.asked:
                found.setdefault(each.ask.target, []).append(each.ask.type)
            return found

        return LaterEntries(cache(by_name))

    @cached_property
    def examples(self) -> list[Example]:
        return [Example(each, **owner) for owner, node in self.example_lists() for each in node]

    def example_lists(self) -> Iterator[tuple[dict[str, str], list[Map]]]:
        """Each with what it belongs to."""
        for owner in ("procedure", "table", "feature"):
            for name, node in section(self.tree, f"{owner}s").items():
                yield {owner: str(name)}, items(node, "examples") if isinstance(node, Map) else []
        yield {}, items(self.tree, "examples")

    def label_of(self, name: str, declared: Field | None = None) -> str:
        """A variable's or a field's name for people."""
        return (declared and declared.label) or self.labels.get(name) or name.replace("_", " ")
