"""Terms and dice in words. Wherever a value is followed by its working, that working gives exactly that value."""

import re
from fractions import Fraction

from rulewright.language.dice.terms import COUNTS, EXPLOSIONS, Modifier
from rulewright.language.problems import shorten
from rulewright.play.names import VAGUE, in_words, is_state, possessive, singular

from .terms import (
    Bounded,
    Chosen,
    Comparison,
    DiceItem,
    Die,
    Fact,
    Named,
    Phrase,
    Product,
    Rounded,
    Sum,
    Term,
    Verdict,
    is_bare,
    is_plain_roll,
    leaves,
)

_RELATIONS = {
    "<": "is less than",
    "<=": "is no more than",
    ">": "is more than",
    ">=": "is at least",
    "==": "is",
    "!=": "is not",
    "in": "is among",
    "not in": "is not among",
}
_TARGETS = {">=": "{} or more", ">": "more than {}", "<=": "{} or less", "<": "less than {}", "=": "{}"}
_JUST = {">=": "just enough", "<=": "just low enough"}
_MOST_FACES = 100
_MOST_FACES_ADDED = 8


def rolls(dice: DiceItem) -> str:
    """ "2d6 rolls 3 + 4 = 7", with whatever was rerolled, dropped or counted."""
    dice.told = True
    term, faces, kept, happened = dice.throw
    start, value = f"{term.number}{term.die} rolls ", dice.value
    if len(faces) == 1 and not term.modifiers:
        return start + in_words(faces[0])
    counts = term.counts
    changes = happened[1 : len(happened) - len(counts)]
    if term.number == 1 and all(each.name in EXPLOSIONS for each in term.modifiers) and len(faces) <= _MOST_FACES:
        told = ", then ".join(map(in_words, faces))
    elif not changes and not counts and type(value) is int and not term.fudge and len(faces) <= _MOST_FACES_ADDED:
        return f"{start}{' + '.join(map(str, faces))} = {value}" if len(faces) > 1 else f"{start}{value}"
    else:
        told = ", ".join(map(in_words, faces[: min(term.number, _MOST_FACES)]))
        told += f" and {term.number - _MOST_FACES} more" if term.number > _MOST_FACES else ""
        told += f" ({shorten('; '.join(changes), 1000).replace('-', '−')})" if changes else ""
    if counts:
        if len(counts) == 1 and type(value) is int:
            hits = [value]
        else:
            hits = [sum(each.hits(face, term.faces) for face in kept) for each in counts]
        told += f": {hits[0]} {'success' if hits[0] == 1 else 'successes'} at {_target(counts[0])}"
        if type(value) is int and any(hits[1:]):
            told += f", less {hits[1]} at {_target(counts[1])}, leaves {in_words(value)}"
        return start + told
    if type(value) is int and len(faces) + len(changes) > 1:
        return f"{start}{told}, making {in_words(value)}"
    return start + told


def _target(modifier: Modifier) -> str:
    assert modifier.name in COUNTS
    return _TARGETS[modifier.comparison].format(in_words(modifier.number))


class Phrasing:
    """Words the terms of one line. A number that the line's `title` names goes bare, and an owner is named once."""

    def __init__(self, title: str, owner: str = "") -> None:
        self._title = title
        self._owner = owner

    def whole(self, term: Term) -> str:
        """The working, and its result."""
        kind, value = type(term), in_words(term.value)
        if isinstance(term, Die):
            return rolls(term.dice) if term.dice.absorbed else value
        if isinstance(term, Bounded):
            return f"{self._bound(term)}, so {value}"
        if kind is Sum or kind is Product or kind is Rounded:
            return f"{self.working(term)} = {value}"
        return self.operand(term)

    def why(self, fact: Fact) -> str:
        """Empty where there is no more to say than the value."""
        term = fact.term
        reasons = [*(term.reasons if type(term) is Verdict else ()), *fact.reasons]
        working = [self.whole(term)] if type(term) is not Verdict else []
        said = [each for each in working if each != in_words(term.value)]
        return " and ".join([*said, *map(self.statement, reasons)])

    def working(self, term: Term) -> str:
        term = _opened(term)
        if isinstance(term, Sum):
            return self._sum(term)
        if isinstance(term, Product):
            left = _opened(term.left)
            first = self.working(left) if type(left) is Product else self._factor(left)
            return f"{first} {term.sign} {self._factor(term.right)}"
        if isinstance(term, Rounded):
            inner = _opened(term.parts[0])
            return term.words.format(self.working(inner) if type(inner) is Product else self.operand(inner))
        return self.operand(term)

    def operand(self, term: Term) -> str:
        """As it stands inside a larger formula."""
        if type(term) is Named:
            opened = _opened(term)
            return self._named(term, term.value) if opened is term else f"({self.working(opened)})"
        value = in_words(term.value)
        if isinstance(term, Die):
            return self._die(term, value)
        if isinstance(term, Bounded):
            return f"{value} ({self._bound(term)})"
        if isinstance(term, Rounded):
            return f"{value} ({self.working(term)})"
        if isinstance(term, Phrase) and term.words:
            parts = [
                self.working(part) if len(term.parts) == 1 and type(part) is Product else self._part(part, term)
                for part in term.parts
            ]
            return f"{value} ({term.words.format(*parts)})"
        return f"({self.working(term)})" if isinstance(term, Sum | Product) else value

    def _part(self, part: Term, whole: Phrase) -> str:
        """Where one of several is chosen, each shows its value."""
        return self.side(part) if type(whole) is Chosen and type(part) is not Named else self.operand(part)

    def side(self, term: Term) -> str:
        """One side of a comparison, which must show its value."""
        opened = _opened(term)
        if isinstance(opened, Sum | Product):
            return f"{in_words(term.value)} ({self.working(opened)})"
        return self.operand(_as_read(term))

    def statement(self, comparison: Comparison) -> str:
        left = _as_read(comparison.left)
        if type(left) is Named and comparison.sign in ("==", "!=") and (name := self._name(left)):
            return f"{'the roll' if name == 'rolled' else self._list_name(left)} {self._relation(comparison)}"
        return f"{self.side(left)} {self._relation(comparison)}"

    def fact_and_test(self, comparison: Comparison) -> str:
        """For a test that has no name: "harm is 6, which is 5 or more"."""
        left = _as_read(comparison.left)
        if type(left) is not Named or _opened(left) is not left or comparison.sign not in _TARGETS:
            return self.statement(comparison)
        name = self._name(left)
        if not name or name in VAGUE or name.endswith("s") or singular(name) != name:
            return self.statement(comparison)
        return f"{self._list_name(left).removeprefix('the ')} is {in_words(left.value)}{self.measured(comparison)}"

    def measured(self, comparison: Comparison) -> str:
        """What follows a roll: ", which is more than 35 toughness"."""
        left, right = comparison.left, comparison.right
        if comparison.sign in _JUST and left.value == right.value and is_bare(right):
            return f", which is {_JUST[comparison.sign]}"
        return f", which {self._relation(comparison)}"

    def against(self, comparison: Comparison) -> str:
        if comparison.sign in ("<", "<=", ">", ">="):
            right = _as_read(comparison.right)
            name = self._name(right) if type(right) is Named and not right.owner and _opened(right) is right else ""
            if name[:1].isalpha() and name not in VAGUE and singular(name) == name and not is_state(name):
                return f", against the {name} of {in_words(right.value)}"
            return f", against {self.side(right)}"
        return self.measured(comparison)

    def _relation(self, comparison: Comparison) -> str:
        right, sign = comparison.right, comparison.sign
        if is_bare(right) and sign in ("<=", ">="):
            return f"is {_TARGETS[sign].format(in_words(right.value))}"
        if type(right) is Named and right.name and sign.endswith("in"):
            return f"{_RELATIONS[sign]} {self._list_name(right)}"
        return f"{_RELATIONS[sign]} {self.side(right)}"

    def _bound(self, term: Bounded) -> str:
        left = _opened(term.left)
        amount = self.working(left) if type(left) is not Rounded else self.operand(left)
        return f"{amount} is {term.sign} than {self.side(term.right)}"

    def _factor(self, term: Term) -> str:
        text = self.operand(term)
        return f"({text})" if text[0] == "−" or "/" in text.partition(" ")[0] else text

    def _sum(self, term: Sum) -> str:
        signed = self._signed(term, 1)
        first = next((at for at, (sign, _) in enumerate(signed) if sign > 0), None)
        if first is None or (first and sum(type(leaf) is Die for leaf in leaves(term)) > 1):  # dice keep their order
            first, opening = 0, signed[0][1]
            text = f"−{opening}" if re.fullmatch(r"[0-9.]+[^0-9(]*", opening) else f"0 − {opening}"
        else:
            text = signed[first][1]
        return text + "".join(
            [f" {'+' if sign > 0 else '−'} {each}" for at, (sign, each) in enumerate(signed) if at != first]
        )

    def _signed(self, term: Sum, outer: int) -> list[tuple[int, str]]:
        """Adding −10 reads as taking 10 away."""
        signed = []
        for sign, item in term.items:
            sign, part = sign * outer, _opened(item)
            if type(part) is Sum and (sign > 0 or _needs_no_brackets(part)):
                signed += self._signed(part, sign)
            elif type(part) is Named and part.value < 0:
                signed.append((-sign, self._named(part, -part.value)))
            else:
                text = self.working(part) if type(part) is Product else self.operand(part)
                signed.append((sign, f"({text})" if text[0] == "−" else text))
        return signed

    def _die(self, die: Die, value: str) -> str:
        term, faces, _, _ = die.dice.throw
        if type(die.value) is tuple and not die.dice.absorbed:
            return value
        if not die.dice.absorbed:
            name = "successes" if term.counts else die.dice.title
            if name.lower().endswith(("die", "dice")) and name != self._title:
                return f"{value} on the {name}"
            return f"{value} {(singular(name) if die.value == 1 else name) if term.counts else 'rolled'}"
        if term.modifiers:
            return f"{value} ({rolls(die.dice)})"
        die.dice.told = True
        each = ", ".join(map(in_words, faces)) if len(faces) > 1 and type(die.value) is not tuple else ""
        aside = ": ".join(filter(None, [die.name if die.dice.among_others and die.name != self._title else "", each]))
        return f"{value} on {term.number}{term.die}" + (f" ({aside})" if aside else "")

    def _list_name(self, term: Named) -> str:
        return f"{possessive(term.owner)} {term.name}" if term.owner else f"the {self._name(term)}"

    def _name(self, term: Named) -> str:
        """The title of the line that worked it out, so that a reader can find that."""
        origin = term.origin
        if origin is None or origin.muted or (term.fact and term.fact.alias):
            return term.name
        if not origin.vague:
            return origin.title
        return "rolled" if term.name in VAGUE and is_plain_roll(origin) else term.name

    def _named(self, term: Named, value: object) -> str:
        text, name = in_words(value), self._name(term)
        if type(value) is not int and type(value) is not Fraction:
            return self._list_name(term) if type(value) is tuple and term.owner else text
        if not name or (name == self._title and term.owner in ("", self._owner)):
            return text
        # Dice may be what was rolled, or how many there are to roll.
        if term.luck and name.lower().endswith(("die", "dice")) and (not term.origin or is_plain_roll(term.origin)):
            return f"{text} on the {name}"
        text = f"{text} {singular(name) if value == 1 else name}"
        if term.owner in ("", self._owner):
            return text
        self._owner = term.owner
        return f"{possessive(term.owner)} {text}"


def _needs_no_brackets(taken: Sum) -> bool:
    """A sum that is taken away is opened out if it only adds, or would have brackets within its brackets."""
    return all(sign > 0 for sign, _ in taken.items) or any(
        sign < 0 and type(_opened(item)) is Sum for sign, item in taken.items
    )


def _as_read(term: Term) -> Term:
    """A test names the variable that it tests, even where that is a copy of a sum with another name."""
    if type(term) is Named and (origin := term.origin) and not (origin.vague or origin.inlined or term.name in VAGUE):
        return Named(term.value, term.name) if term.name != origin.title and term.fact is not origin else term
    return term


def _opened(term: Term) -> Term:
    """A fact that has no line of its own stands as its working."""
    return term.origin.term if type(term) is Named and term.origin and term.origin.inlined else term
