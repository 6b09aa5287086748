"""The functions that an expression may call, each beside its signature."""

import math
from collections.abc import Sequence
from fractions import Fraction

from rulewright.language.budget import budget
from rulewright.language.dice.terms import Dice
from rulewright.language.fields import ANY, BOOLEAN, DICE, INTEGER, LIST, NUMBER, TEXT, Type
from rulewright.language.limits import exceeded
from rulewright.language.problems import Fault
from rulewright.language.reach import span_of
from rulewright.language.values import Number, Value, as_text

from .dice_values import as_dice
from .operators import number, occurrences, sequence, whole
from .registry import FUNCTIONS as FUNCTIONS
from .registry import built_in

NUMBERS = Type("list", of=NUMBER)
FOLDS = ("sum", "min", "max", "any", "all")
"""Those whose result stays the same when the start of their list is replaced by its own result."""


def _like_numbers(given: Sequence[Type]) -> Type:
    kinds = {(each.item if each.kind == "list" else each).kind for each in given}
    return INTEGER if kinds <= {"integer", "boolean"} else NUMBER


def _like_list(given: Sequence[Type]) -> Type:
    return Type("list", of=given[0].of)


def _numbers(given: tuple[Value, ...], user: str) -> list[Number]:
    values = sequence(given[0], user) if len(given) == 1 and type(given[0]) is tuple else given
    return [value if type(value) is int else number(value, user) for value in values]


def _some_numbers(given: tuple[Value, ...], user: str) -> Sequence[Number]:
    if len(given) == 2 and type(given[0]) is type(given[1]) is int:
        return given
    if found := _numbers(given, user):
        return found
    raise Fault(f"{user} needs at least one number, but the list is empty")


@built_in("floor(number)", "Rounds down.", "{0}, rounded down", (NUMBER,), INTEGER)
def _floor(value: Value) -> int:
    return math.floor(number(value, "floor"))


@built_in("ceil(number)", "Rounds up.", "{0}, rounded up", (NUMBER,), INTEGER)
def _ceil(value: Value) -> int:
    return math.ceil(number(value, "ceil"))


@built_in(
    "round(number)",
    "Rounds to the nearest whole number. A half goes up.",
    "{0}, rounded to the nearest",
    (NUMBER,),
    INTEGER,
)
def _round(value: Value) -> int:
    budget().spend(10)
    return math.floor(number(value, "round") + Fraction(1, 2))


@built_in("abs(number)", "The number without its sign.", "the size of {0}", (NUMBER,), _like_numbers)
def _abs(value: Value) -> Value:
    return abs(number(value, "abs"))


@built_in(
    "min(a, b, ...) or min(list)",
    "The lowest of them.",
    {2: "the lower of {0} and {1}", None: "the lowest of {all}"},
    (NUMBERS,),
    _like_numbers,
    spreads=True,
)
def _min(*values: Value) -> Number:
    return min(_some_numbers(values, "min"))


@built_in(
    "max(a, b, ...) or max(list)",
    "The highest of them. max(0, x) keeps x from going below 0.",
    {2: "the higher of {0} and {1}", None: "the highest of {all}"},
    (NUMBERS,),
    _like_numbers,
    spreads=True,
)
def _max(*values: Value) -> Number:
    return max(_some_numbers(values, "max"))


@built_in(
    "clamp(number, low, high)",
    "The number, kept between the other two.",
    "{0}, kept between {1} and {2}",
    (NUMBER, NUMBER, NUMBER),
    _like_numbers,
)
def _clamp(*values: Value) -> Number:
    value, low, high = _numbers(values, "clamp")
    if low > high:
        raise Fault(f"clamp's low end, {as_text(low)}, is above its high end, {as_text(high)}")
    return max(low, min(value, high))


@built_in("sum(list)", "Adds up a list.", "the sum of {all}", (NUMBERS,), _like_numbers, spreads=True)
def _sum(*values: Value) -> Number:
    total: Number = 0
    for each in _numbers(values, "sum"):
        total = total + each if type(each) is int else budget().number(total + each)
    return budget().number(total)


@built_in("len(list)", "How many items a list has.", "the number of {0}", (LIST,), Type("integer", low=0))
def _len(values: Value) -> int:
    return len(values if type(values) in (tuple, str) else sequence(values, "len"))


@built_in("sorted(list)", "The list, lowest first.", "{0}, in order", (LIST,), _like_list)
def _sorted(values: Value) -> tuple[Value, ...]:
    budget().spend(2 * len(sequence(values, "sorted")))
    return tuple(sorted(values if all(type(each) is str for each in values) else _numbers((values,), "sorted")))


@built_in("any(list)", "Whether any item is true.", "any of {0}", (LIST,), BOOLEAN)
def _any(values: Value) -> bool:
    return any(sequence(values, "any"))


@built_in("all(list)", "Whether every item is true.", "all of {0}", (LIST,), BOOLEAN)
def _all(values: Value) -> bool:
    return all(sequence(values, "all"))


@built_in(
    "range(first, last)",
    "The whole numbers from the first to the last.",
    "the numbers from {0} to {1}",
    (INTEGER, INTEGER),
    Type("list", of=INTEGER),
)
def _range(first: Value, last: Value) -> tuple[int, ...]:
    first, last = whole(first, "range"), whole(last, "range")
    if last - first >= budget().limits.list_size:
        raise exceeded(budget().limits, "list_size")
    budget().spend(max(0, last - first))
    return tuple(range(first, last + 1))


@built_in(
    "count(list, value)",
    "How many times the value is in the list.",
    "how many of {0} are {1}",
    (LIST, ANY),
    Type("integer", low=0),
)
def _count(values: Value, value: Value) -> int:
    return occurrences(sequence(values, "count"), value)


@built_in("unique(list)", "The list without its repeats.", "{0}, each once", (LIST,), _like_list)
def _unique(values: Value) -> Value:
    kept: tuple[Value, ...] = ()
    for each in sequence(values, "unique"):
        budget().spend(len(kept) // 4)
        kept += () if occurrences(kept, each) else (each,)
    return kept


def _how_many(count: Value, user: str) -> int:
    if whole(count, user) < 0:
        raise Fault(f"{user} cannot take {count} items", "use max(0, ...)")
    return int(count)


@built_in("highest(list, n)", "The highest n items.", "the highest {1} of {0}", (NUMBERS, INTEGER), _like_list)
def _highest(values: Value, count: Value) -> Value:
    ranked = _sorted(sequence(values, "highest"))
    return ranked[max(0, len(ranked) - _how_many(count, "highest")) :]


@built_in("lowest(list, n)", "The lowest n items.", "the lowest {1} of {0}", (NUMBERS, INTEGER), _like_list)
def _lowest(values: Value, count: Value) -> Value:
    return _sorted(sequence(values, "lowest"))[: _how_many(count, "lowest")]


@built_in("dice_only(dice)", "The dice without their bonus.", "the dice of {0}", (DICE,), DICE)
def _dice_only(dice: Value) -> Dice:
    return Dice(as_dice(dice).terms)


@built_in("max_roll(dice)", "The most that the dice can roll.", "the most that {0} can roll", (DICE,), INTEGER)
def _max_roll(value: Value) -> Number:
    dice = as_dice(value)
    budget().spend(10 * len(dice.terms))
    ends = [span_of(term).high if term.sign > 0 else -span_of(term).low for term in dice.terms]
    if math.inf in ends:
        raise Fault(f"{dice} has no highest roll", "dice that explode can go on for ever")
    return budget().number(sum(map(int, ends)) + dice.bonus)


@built_in("join(list, separator)", "The items as one text.", "{0}", (LIST, TEXT), TEXT, optional=1)
def _join(values: Value, separator: Value = ", ") -> str:
    if len(as_text(separator)) * (len(sequence(values, "join")) - 1) > budget().limits.text_length:
        raise exceeded(budget().limits, "text_length")
    budget().spend(4 * len(values))
    return budget().text(as_text(separator).join(map(as_text, values)))


@built_in("label(word)", "A word as people read it, with spaces.", "{0}", (ANY,), TEXT)
def _label(word: Value) -> str:
    return fill(word).replace("_", " ")


@built_in(
    "plural(number, 'one', 'many')",
    "A number with its noun, as in 2 rounds.",
    {2: "{0} {1}(s)", 3: "{0} {2}"},
    (NUMBER, TEXT, TEXT),
    TEXT,
    optional=1,
)
def _plural(count: Value, one: Value, many: Value = None) -> str:
    return fill(number(count, "plural"), " ", one if count == 1 else many or fill(one, "s"))


def fill(*parts: Value) -> str:
    """A template's text."""
    budget().spend(len(parts))
    text = ""
    for part in parts:
        text += part if type(part) is str else str(part) if type(part) is int else as_text(budget().sized(part))
        if len(text) > budget().limits.text_length:
            break
    return budget().text(text)


def make_list(*values: Value) -> Value:
    return budget().sized(values)
