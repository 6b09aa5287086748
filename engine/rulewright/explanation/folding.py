"""The rules by which terms fold away: zeros, ones, copies, limits that did not bite, and tests that say nothing."""

import ast

from rulewright.language.expressions.functions import FUNCTIONS
from rulewright.language.expressions.operators import BINARY, OPERATORS
from rulewright.language.values import Value

from .terms import (
    Bounded,
    Chosen,
    Comparison,
    Die,
    Fact,
    Named,
    Phrase,
    Product,
    Rounded,
    Sum,
    Term,
    is_plain_roll,
    leaves,
)

ORDERINGS = ("<", "<=", ">", ">=")


def rounding(function: str) -> str:
    return FUNCTIONS[function].in_words(1).format("{}")


def reference(fact: Fact | None, value: Value, label: str) -> Named:
    """A value that was only copied keeps the name that it first had."""
    if fact is None or (fact.value is not value and fact.value != value):
        return Named(value, label)
    if fact.worked:
        return Named(value, label or fact.title, "", fact, fact, fact.luck)
    if fact.origin is None and not fact.alias and type(given := fact.term) is Named and given.name:
        return Named(value, given.name, given.owner, fact, None, fact.luck)
    return Named(value, fact.alias or label or fact.title, "", fact, fact.origin, fact.luck)


def set_aside(term: Term, also: list[Fact]) -> None:
    """It is not printed, but whatever it was worked out from still mattered."""
    if type(term) is Named:
        if term.fact:
            also.append(term.fact)
    else:
        also += [leaf.fact for leaf in leaves(term) if type(leaf) is Named and leaf.fact]


def summed(value: Value, given: list[tuple[int, Term]], also: list[Fact]) -> Term:
    items: list[tuple[int, Term]] = []
    for item in given:
        sign, term = item
        if type(term) is Named and not term.value:
            if term.fact:
                also.append(term.fact)
        elif not term.value and isinstance(term, Phrase | Product) and not luck_of(term):
            set_aside(term, also)
        elif type(term) is Sum and (sign == 1 or len(term.items) == 1):
            items += term.items if sign == 1 else [(-term.items[0][0], term.items[0][1])]
        else:
            items.append(item)
    if len(items) == 1 and items[0][0] == 1:
        return items[0][1]
    if len(items) == 1 and type(only := items[0][1]) is Named and only.name[:1] in ("", "("):
        return Named(value, only.name)
    return Sum(value, items) if items else Named(value)


def multiplied(left: Term, sign: str, right: Term, also: list[Fact]) -> Term:
    value = OPERATORS[BINARY[sign]](left.value, right.value)
    exact = OPERATORS[ast.Div](left.value, right.value) if sign in ("//", "%") else value
    if sign == "%":
        return Phrase(value, "the remainder of {}", Product(exact, left, "÷", right))
    if sign == "*" and any(type(each) is Sum and not each.value for each in (left, right)):
        return Product(value, left, "×", right)  # alone, that sum would seem to be of another thing
    if value == left.value and not rolls_dice(right) and (right.value == 1 or (not value and sign != "**")):
        set_aside(right, also)
        return left
    if sign == "**":
        return Phrase(value, "{} to the power of {}", left, right)
    if sign == "*" and value == right.value and not (rolls_dice(left) or (value and luck_of(left))):
        set_aside(left, also)
        return right
    product = Product(exact, left, "×" if sign == "*" else "÷", right)
    return product if exact == value else Rounded(value, rounding("floor"), product)


def limited(name: str, value: Value, terms: list[Term]) -> Term:
    """For min, max and clamp: one term is the amount, and the rest are limits on it."""
    rolled = [term for term in terms if luck_of(term)]
    if name == "clamp" and rolled not in ([], terms[:1]):
        return Chosen(value, "{}, kept between {} and {}", *terms)
    if len(rolled) > 1 and any(map(rolls_dice, rolled)):
        return _chosen(name, value, terms)
    if len(terms) == 2:  # the usual case: a plain number that did not bite
        for limit, main in (terms, terms[::-1]):
            if type(limit) is Named and not limit.name and main.value == value:
                return main
    ranks = [_weight(term) for term in terms]
    main = terms[0] if name == "clamp" else terms[ranks.index(max(ranks))]
    limit = next(term for term in (main, *terms) if term.value == value)
    rivals = [term for term, rank in zip(terms, ranks, strict=True) if rank == max(ranks) and rank[2] >= 0]
    if name != "clamp" and limit in rivals and len({term.value for term in rivals} - {0}) > 1:
        return _chosen(name, value, rivals)
    if limit is main or (type(main) is Named and not (main.name and (main.value or main.luck))):
        return limit
    if value == 0 and type(limit) is Named and limit.name and not (limit.luck or rolls_dice(main)):
        return limit
    if value == 0 and type(main) is Sum and all(sign < 0 for sign, _ in main.items) and not luck_of(main):
        return Named(value)
    return Bounded(value, main, "less" if main.value < value else "more", limit)


def _chosen(name: str, value: Value, terms: list[Term]) -> Term:
    words = {"min": ("lower", "lowest"), "max": ("higher", "highest")}[name][len(terms) > 2]
    return Chosen(value, f"the {words} of {', '.join(['{}'] * (len(terms) - 1))} and {{}}", *terms)


def rolls_dice(term: Term) -> bool:
    return luck_of(term) == 1


def _weight(term: Term) -> tuple[bool, bool, int]:
    """Dice outweigh what is fixed, a sum one value, and the later the earlier. Two plain rolls weigh the same."""
    if type(term) is not Named:
        return bool(luck_of(term)), True, 1
    if term.origin and is_plain_roll(term.origin):
        return True, False, 0
    return bool(term.luck), False, term.origin.order if term.origin else 0 if term.name else -1


def luck_of(term: Term) -> int:
    """How near the nearest die is: see Fact.luck."""
    if type(term) is Named:
        return term.luck and term.luck + 1
    if type(term) is Die:
        return 1
    nearest = 0
    for part in term.parts:
        if (luck := luck_of(part)) and not 0 < nearest < luck:
            nearest = luck
    return nearest


def is_worth_telling(left: Term, sign: str, right: Term) -> bool:
    """`hits > 0` and `kind == fire` only ask whether something is there, which its own line shows."""
    one, other = luck_of(left), luck_of(right)
    if one == 1 or other == 1:
        return True
    if sign not in ORDERINGS:
        return bool((one or other) and sign in ("==", "in") and left.value and type(left.value) is not bool)
    if type(left) is Named and type(right) is Named and not (left.name or right.name):
        return False
    return not (_is_nothing(left) or _is_nothing(right))


def _is_nothing(side: Term) -> bool:
    return type(side) is Named and not side.luck and (side.value == 0 or (side.value == 1 and not side.name))


def opposite(comparison: Comparison) -> Comparison:
    """The same, said from the other side."""
    sign = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}[comparison.sign]
    return Comparison(comparison.value, comparison.right, sign, comparison.left)
