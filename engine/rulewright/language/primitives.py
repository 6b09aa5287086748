"""The few things that a ruleset can do. Every verb is lowered to these; running and odds know nothing else.

Variables whose names start with $ are lowering's own.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from rulewright.language.expressions.evaluation import Expression

from .captions import Caption
from .fields import Field, Type, conform
from .keys import KeyIndex
from .nodes import Node, Place
from .problems import Fault
from .values import Value, as_written

CAST = "$cast"
"""The variable that holds every character. It is passed to and from any routine that touches them."""
AGAIN = "again"
"""The title of the mark that a `while` or a `for_each` makes for each pass."""


class Mark(NamedTuple):
    """A step, a branch or a row begins. It does nothing, but the trace, coverage and the step limit count it."""

    kind: str
    verb: str
    place: Place
    within: str
    depth: int = 0
    id: str | None = None
    note: str | None = None
    title: str = ""
    template: Expression | None = None
    """For the kind "explain", which stands beside a step that has that key: its line, if it is to have one."""
    feature: str = ""
    """The feature whose step it is."""


class Assign(NamedTuple):
    target: str
    value: Expression
    caption: Caption | None = None


class Roll(NamedTuple):
    target: str
    dice: Expression
    faces: bool


class Branch(NamedTuple):
    """Runs the arm whose key holds the value, or else the last. With no keys, the first arm is for true."""

    test: Expression
    arms: Sequence["Block"]
    keys: KeyIndex | None = None
    caption: Caption | None = None
    missing: str | None = None
    """If a value must have a key, the start of the error for one that has none."""

    def arm_for(self, value: Value) -> int:
        if self.keys is None:
            return 0 if value else 1
        found = self.keys.find(value)
        if found is None and self.missing:
            raise Fault(f"{self.missing} {as_written(value)}", "add one, or keep the value within those there are")
        return len(self.arms) - 1 if found is None else found


class Loop(NamedTuple):
    test: Expression
    body: "Block"
    counted: bool = True
    """It is known to end, so odds never cut it short."""
    shortcut: "Block" = ()
    """May be run after a pass that rolled, asked and said nothing, to get to the same end sooner."""


class Invoke(NamedTuple):
    routine: "Routine"
    arguments: Mapping[str, Expression]
    origin: Node | None = None
    into: str | None = None
    """The variable that gets the outputs as one record."""
    spread: tuple[str, ...] = ()
    """The outputs that become variables of the same name."""
    shown: bool = False
    about: str = ""
    """Whom it is run for, where the same routine is run for each character in turn."""


class Ask(NamedTuple):
    target: str
    type: Type
    prompt: Expression
    default: Expression | None
    who: Expression | None


class Say(NamedTuple):
    text: Expression


class Refuse(NamedTuple):
    message: Expression


class Stop(NamedTuple):
    pass


Primitive = Mark | Assign | Roll | Branch | Loop | Invoke | Ask | Say | Refuse | Stop
Block = tuple[Primitive, ...]


class StepOutline(NamedTuple):
    mark: Mark
    within: "StepOutline | None"
    primitives: list[Primitive]


class Routine:
    """A procedure, a table or a trigger. Loading fills in the body after every signature is known."""

    def __init__(self, name: str, inputs: Mapping[str, Field], outputs: Mapping[str, Field]) -> None:
        self.name = name
        self.inputs = inputs
        self.outputs = outputs
        self.presets = {name: field.default for name, field in outputs.items() if not field.required}
        self.body: Block = ()
        self.set_at: dict[str, Node] = {}
        self.uses_cast = False
        self.damaged = False

    def compile_later(self, fill_in: Callable[[], object]) -> None:
        """`fill_in` gives it its body, when that is first read."""
        del self.body
        self._fill_in = fill_in

    if not TYPE_CHECKING:  # or any attribute would pass for one

        def __getattr__(self, name: str) -> Block:
            if name != "body":
                raise AttributeError(name)
            self._fill_in()
            return self.body

    def argument(self, name: str, value: Value) -> Value:
        try:
            return conform(value, self.inputs[name].type)
        except Fault as fault:
            raise fault if fault.code == "limit" else fault.about(f"{self.name}'s input {name}") from None

    def result(self, name: str, value: Value) -> Value:
        try:
            return conform(value, self.outputs[name].type)
        except Fault as fault:
            raise fault if fault.code == "limit" else fault.about(name) from None

    @cached_property
    def outline(self) -> Mapping[int, "StepOutline"]:
        """Each step, by the identity of its mark."""
        steps: dict[int, StepOutline] = {}
        step = None
        for primitive in walk(self.body):
            if type(primitive) is Mark and primitive.kind == "branch":
                while step and step.within and step.mark.depth >= primitive.depth:
                    step = step.within
                if step:
                    steps[id(primitive)] = step
            elif type(primitive) is Mark and primitive.kind != "explain":
                while step and step.mark.depth >= primitive.depth:
                    step = step.within
                step = steps[id(primitive)] = StepOutline(primitive, step, [])
            elif step:
                step.primitives.append(primitive)
        return steps

    def origin_of(self, output: str) -> Node | None:
        return self.set_at.get(output, self.outputs[output].origin)


def walk(block: Block) -> Iterator[Primitive]:
    pending = list(reversed(block))
    while pending:
        yield (primitive := pending.pop())
        if type(primitive) is Branch:
            pending += [each for arm in reversed(primitive.arms) for each in reversed(arm)]
        elif type(primitive) is Loop:
            pending += reversed(primitive.body)
