"""Builds unrolled dice from their parsed notation."""

import re

from rulewright.language.budget import budget
from rulewright.language.dice.terms import Dice, Modifier, Term
from rulewright.language.limits import Limits
from rulewright.language.problems import Fault
from rulewright.language.values import Value, as_written, is_number

from .parser import AFTER_AVERAGE, Syntax, parse

Shape = tuple[bool, tuple[tuple[str, str, bool], ...]]
_PLAIN = re.compile(r"([0-9]{1,3})d([1-9][0-9]{0,2})([-+][0-9]{1,3})?")
DIGIT_DICE = re.compile(r"(?<!\w)1?[dD](666?|44|88)(?![\w(!])")


def digit_dice_warning(sides: str) -> tuple[str, str]:
    """What is doubtful about the likes of d66, and what to do about it."""
    meant = " + ".join(f"1d{sides[0]}" + f" * {10**at}" * (at > 0) for at in reversed(range(len(sides))))
    message = f"d{sides} is one die with {sides} sides, but most games mean {meant}"
    return message, f"write that instead; or, to keep the one die, write 1d({sides})"


def build_dice(shape: Shape, *numbers: Value) -> Dice:
    """One term, from the shape that the parser found and the values of its count, sides and targets."""
    for number in numbers:
        if not isinstance(number, int):
            hint = "use floor, ceil or round" if is_number(number) else "give it a number"
            raise Fault(f"dice need whole numbers, not {as_written(number)}", hint, "bad-dice")
    count, sides, *targets = map(int, numbers)
    fudge, written = shape
    modifiers = tuple(Modifier(name, sign, targets.pop(0) if given else None) for name, sign, given in written)
    return Dice((Term(count, sides, fudge, modifiers).validated(),))


def as_dice(value: Value) -> Dice:
    if type(value) is Dice:
        return value
    if not is_number(value):
        raise Fault(f"{as_written(value)} is not dice", "give it dice, such as 1d10+4, or a number")
    return Dice((), value + 0)


def add_dice(left: Value, right: Value, sign: int) -> Dice:
    total = as_dice(left).plus(as_dice(right), sign)
    budget().sized(total.terms)
    budget().spend(10 * len(total.terms))
    budget().number(total.bonus)
    return total


def first_term(dice: Dice) -> Dice:
    return Dice(tuple(term._replace(sign=1) for term in dice.terms[:1]))


def later_terms(dice: Dice) -> tuple[Dice, ...]:
    return tuple(Dice((term._replace(sign=1),)) for term in dice.terms[1:])


def read_dice(text: str, limits: Limits) -> Dice:
    """Dice as they are typed, or as a stat block prints them, after their average: `4 (1d6 + 1)`."""
    if plain := _PLAIN.fullmatch(text):  # most are, and the parser would take a fifth of a short run
        return Dice((Term(int(plain[1]), int(plain[2])),), int(plain[3] or 0))
    averaged = AFTER_AVERAGE.fullmatch(text)
    return _fold(parse(averaged[1] if averaged else text, limits))


def _fold(node: Syntax) -> Dice:
    if node.kind == "constant" and is_number(node.value) and not isinstance(node.value, bool):
        return Dice((), node.value)
    if node.kind == "dice" and not any(part.rolls for part in node.parts):
        return build_dice(node.value, *(_fold(part).bonus for part in node.parts))
    if node.kind in ("unary", "binary") and node.value in ("+", "-"):
        left = _fold(node.parts[0]) if node.kind == "binary" else Dice()
        return left.plus(_fold(node.parts[-1]), 1 if node.value == "+" else -1)
    raise Fault("only dice and numbers, added or taken away, can stand here", "write it like 1d10+4", "bad-dice")
