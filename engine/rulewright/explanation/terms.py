"""What an explanation is made of: formulas as they were simplified by their values, and the items that hold them."""

from collections.abc import Iterator, Sequence

from rulewright.characters.notices import Notice
from rulewright.language.captions import Role
from rulewright.language.values import Value
from rulewright.play.recording import Step, Throw
from rulewright.play.shapes import ExplanationKind

TACTICS = "tactics"
"""The title of dice that only choose an action or its target."""


class Term:
    __slots__ = ("value",)
    value: Value

    @property
    def parts(self) -> Sequence["Term"]:
        return ()


class Named(Term):
    """A value that needs no working here: a plain number, an input, a sheet field, or the result of a `fact`."""

    __slots__ = ("fact", "luck", "name", "origin", "owner")

    def __init__(
        self,
        value: Value,
        name: str = "",
        owner: str = "",
        fact: "Fact | None" = None,
        origin: "Fact | None" = None,
        luck: int = 0,
    ) -> None:
        self.value = value
        self.name = name
        self.owner = owner
        self.fact = fact
        self.origin = origin
        """The fact that worked it out, past any copies. None for a value that was given."""
        self.luck = luck


class Die(Term):
    __slots__ = ("dice", "name")

    def __init__(self, value: Value, dice: "DiceItem", name: str) -> None:
        self.value = value
        self.dice = dice
        self.name = name


class Sum(Term):
    __slots__ = ("items",)

    def __init__(self, value: Value, items: list[tuple[int, Term]]) -> None:
        self.value = value
        self.items = items
        """Each with its sign, 1 or -1."""

    @property
    def parts(self) -> Sequence[Term]:
        return [term for _, term in self.items]


class Pair(Term):
    __slots__ = ("left", "right", "sign")

    def __init__(self, value: Value, left: Term, sign: str, right: Term) -> None:
        self.value = value
        self.left = left
        self.sign = sign
        self.right = right

    @property
    def parts(self) -> Sequence[Term]:
        return self.left, self.right


class Product(Pair):
    """Its sign is × or ÷."""

    __slots__ = ()


class Bounded(Pair):
    """The left went past a limit, so the right stands. Its sign is "less" or "more"."""

    __slots__ = ()


class Comparison(Pair):
    __slots__ = ()


class Phrase(Term):
    """Any other operation, in words with a {} for each part. With no words, only its value is told."""

    __slots__ = ("_parts", "words")

    def __init__(self, value: Value, words: str = "", *parts: Term) -> None:
        self.value = value
        self.words = words
        self._parts = parts

    @property
    def parts(self) -> Sequence[Term]:
        return self._parts


class Rounded(Phrase):
    __slots__ = ()


class Chosen(Phrase):
    """The highest or the lowest of its parts."""

    __slots__ = ()


class Verdict(Term):
    """How a test came out: the comparisons worth telling that decided it, and the names of the flags that held."""

    __slots__ = ("flags", "reasons")

    def __init__(self, value: bool, reasons: list[Comparison], flags: list[str]) -> None:
        self.value = value
        self.reasons = reasons
        self.flags = flags

    @property
    def parts(self) -> Sequence[Term]:
        return self.reasons


def leaves(term: Term) -> list[Term]:
    if type(term) is Named or type(term) is Die:
        return [term]
    found: list[Term] = []
    for part in term.parts:
        if type(part) is Named:
            found.append(part)
        else:
            found += leaves(part)
    return found


class Loop:
    passes = 0


class Group:
    """The lines of a trigger, of a feature's use, or of one pass of a loop, which stand under a heading."""

    bearer = ""
    is_for_character = False
    """It is a pass of a loop over characters, as each target of a spell has."""
    moment = ""
    comes_unbidden = False
    """It is the trigger of a condition or a feature, and not that of its coming or going."""
    feature = ""
    use: "Use | None" = None

    def __init__(self, within: "Group | None", step: Step | None, title: str, loop: Loop | None = None) -> None:
        self.within = within
        self.step = step
        self.title = title
        self.loop = loop
        """None unless it is a pass."""
        if loop:
            self.number = loop.passes = loop.passes + 1

    def outwards(self) -> Iterator["Group"]:
        group: Group | None = self
        while group:
            yield group
            group = group.within


class Item:
    """Something that happened, and may get a line."""

    needed = False
    muted = False
    """An `explain` stands in its place."""
    house_rule = ""
    by_feature = False
    """A feature's change set it, in the middle of another's steps."""
    also: Sequence["Fact"] = ()
    """What it rests on without printing it, which must therefore have a line of its own."""

    def __init__(self, step: Step | None, group: Group | None) -> None:
        self.step = step
        self.group = group

    @property
    def attributed(self) -> bool:
        """Its line says whose doing it is, so it must have one."""
        return self.by_feature or bool(self.house_rule)


class Fact(Item):
    """A value that was worked out or copied, or a test that was made."""

    worked = False
    """It is no mere copy, so it can have a line."""
    origin: "Fact | None" = None
    """For a copy: the fact that worked its value out, if any did."""
    alias = ""
    """For a copy that passed a limit untouched, as `soaked` may: the name that it goes by from there on."""
    leaves: Sequence[Term] = ()
    reasons: Sequence[Comparison] = ()
    """Why one side of an `a if c else b` was taken."""
    grounds: Sequence[str] = ()
    """For a flag that holds: the states of characters that made it so."""
    subsumed = False
    """A later flag is made from it, and gives those."""
    qualifier = ""
    """What it is the case for: "tearing", where only Tearing weapons take this step."""
    luck = 0
    """1 if its own dice decided it, 2 if those of a fact that it reads did, and so on; 0 if none did."""
    vague = False
    """Its name does not say what it is, so its title is borrowed."""
    settled = False
    """Its borrowed title is a good one."""
    grows = False
    """It adds to its own earlier value."""
    row: "RowItem | None" = None
    cell: "Cell | None" = None
    """Its place in the line of that row, if it needs none of its own."""
    fields: "dict[str, Fact] | None" = None
    """For the outputs of a call, kept as a record."""
    idle = False
    """A test that failed, with no `else`."""
    compound = False
    """A test with an `and` or an `or`, of which one comparison would tell only half."""
    order = 0
    readers = 0
    """How many facts read it, whether or not they matter."""
    said = False
    applied = False
    """It went into a change to a sheet."""
    recorded = False
    """A change to a sheet shows all that its line would."""

    # Found by working back:
    uses = 0
    used = False
    pinned = False
    """It must have its own line, if it has anything to tell."""
    inlined = False
    size = 1
    spans_passes = False
    """It totals several passes of a loop, so it is told after the last."""
    told = False

    def __init__(self, step: Step | None, group: Group | None, role: Role, name: str, title: str, term: Term) -> None:
        self.step = step
        self.group = group
        self.role = role
        self.name = name
        self.title = title
        self.term = term
        self.value = term.value

    @property
    def root(self) -> "Fact":
        return self.origin or self


def is_bare(term: Term) -> bool:
    return type(term) is Named and not term.name


def is_plain_roll(fact: Fact) -> bool:
    return type(fact.term) is Die and not fact.term.dice.throw.term.counts


def has_bare_number(fact: Fact) -> bool:
    return any(map(is_bare, fact.leaves))


class DiceItem(Item):
    """The dice of one term. They get a line of their own unless the formula that rolled them tells of them."""

    needed = True
    throw: Throw
    value: Value
    title = ""
    absorbed = False
    among_others = False
    told = False


class Cell:
    needed = told = False

    def __init__(self, title: str, value: Value, lucky: bool) -> None:
        self.title = title
        self.value = value
        self.lucky = lucky


class RowItem(Item):
    table: str
    key: Value
    roll: Fact | None = None
    cells: list["Cell"]
    columns: int
    leads_on = False
    """Steps of its own mattered, or a cell that has a line of its own."""
    column: Named | None = None
    text = ""
    """A cell that was said aloud next, and so stands in this line instead."""


class Told(Item):
    """Words that are ready: narration, an answer, or the author's own line."""

    needed = True
    kind: ExplanationKind
    text: str
    is_narration = False


class News(Item):
    needed = True
    notice: Notice
    stacks = 0
    """How many times the character has that condition, once it has happened."""


class Change(Item):
    needed = True
    who: str
    path: tuple[str, ...]
    called = ""
    """The character's own name for the feature whose field it is."""
    old: Value
    new: Value
    fact: Fact | None = None
    """The formula that gave the new value, if there is more to it than the two values show."""


class Use(Item):
    """A character uses a feature. A plain `change` costs nothing and is not chosen, so it is not announced."""

    kind: str
    who: str
    feature: str
    label: str
    targets: Sequence[Value] = ()
    costs: Sequence[Change] = ()


class Line:
    joined: Sequence[Item] = ()
    """Other news and changes that it tells as well."""

    def __init__(self, text: str, kind: ExplanationKind, item: Item | None, group: Group | None, steps: list[int]):
        self.text = text
        self.kind = kind
        self.item = item
        self.group = group
        self.steps = steps
