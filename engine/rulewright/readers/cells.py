"""Reads values as books and spreadsheets write them: `1,200`, `30 ft.`, `4 (1d6 + 1)`, a tick."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property

from rulewright.language.expressions.dice_values import read_dice
from rulewright.language.fields import BOOLEAN, DICE, INTEGER, NUMBER, TEXT, Type
from rulewright.language.inputs import BOOLEANS, PLAIN_DASHES
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.problems import Fault, quoted

from .found import DASHES, as_key, row_key

_TICKS = {"x": True, "✓": True, "✔": True, "✗": False}
_FRACTIONS = {"½": "1/2", "¼": "1/4", "¾": "3/4", "⅛": "1/8", "⅓": "1/3"}
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([, '’])\d{3}(?:\1\d{3})*(?:\.\d+)?")
_ONE_MARK = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_WITH_UNIT = re.compile(r"([-+]?\d[\d.,/]*(?:[ '’]\d{3})*) ?(?![dD][fF%]$)([^\W\d_]{1,12}|[%'\"])\.?")
_WITH_ASIDE = re.compile(r"([-+]?\d[\d,]*) ?\(([^()]*)\)")
_WITH_WORDS = re.compile(r"(.*[\d)]) +((?!(?:if|else|and|or|not|in|adv\w*|dis\w*)\b)[^\W\d_]+(?: [^\W\d_]+)?)")
_DECIMAL = re.compile(r"[-+]?(?:\d{1,15}(?:\.\d{1,15})?(?:[eE][-+]?\d\d?)?|\.\d{1,15}|[1-3]/[2-8]|1/1[06])")
# Where a book prints `7 (2d6)` under these, play starts from the 7.
_AVERAGED = ("hp", "hits", "hit_points", "health", "life")


def is_blank(text: str) -> bool:
    return text.lower() in (*DASHES, "n/a")


def is_dice(text: str) -> bool:
    try:
        read_dice(text, DEFAULT_LIMITS)
    except Fault:
        return False
    return True


def split_words(text: str) -> tuple[str, str]:
    """`1d8 slashing` is dice and a word."""
    found = _WITH_WORDS.fullmatch(text) if len(text) < 80 else None
    return (found[1], found[2]) if found and is_dice(_without_average(found[1])) else (text, "")


def _without_average(text: str) -> str:
    found = _WITH_ASIDE.fullmatch(text)
    return found[2].strip() if found and "d" in found[2].lower() and is_dice(found[2]) else text


def unit_of(texts: Sequence[str]) -> str:
    """The `ft` of `30 ft.`, unless the cells have different units, as 5 gp and 5 sp do."""
    units = [found[2] for text in texts if (found := _WITH_UNIT.fullmatch(text))]
    return units[0] if len({unit.lower().removesuffix("s") for unit in units}) == 1 else ""


class Column:
    """The cells of one column, since what one of them means can depend on the others."""

    def __init__(self, texts: Sequence[str], wanted: Type) -> None:
        self.wanted = wanted
        numeric = texts if wanted.kind in ("integer", "number") else ()
        self.has_one_unit = bool(unit_of(numeric))
        self.has_decimal_points = any(re.search(r"\.(\d\d?|\d{4,})\b", text) for text in numeric)
        self.left_out = ""
        """The words that `plain` took off the last cell, such as the `slashing` of `1d8 slashing`."""

    def plain(self, text: str) -> str:
        """In the language's own spelling, or as it was if that is not known. A blank cell gives no text."""
        kind, self.left_out = self.wanted.kind, ""
        if self.wanted.is_prose or kind == "any":
            return text
        if self.wanted.choices and kind != "integer" and (word := self._words.get(text, self._words.get(as_key(text)))):
            return word
        if is_blank(text):
            return ""
        if kind in ("integer", "number"):
            return self._number(text)
        if kind == "dice":
            text, self.left_out = split_words(text)
            return _without_average(text)
        if kind == "boolean":
            return str({**BOOLEANS, **_TICKS, "1": True, "0": False}.get(text.lower(), "")).lower() or text
        return row_key(text) if kind == "row" and as_key(text) not in ("", "none") and text[0] != "{" else text

    @cached_property
    def _words(self) -> dict[str, str]:
        """The choices, by their own spelling and by their keys."""
        words = [str(each) for each in self.wanted.choices]
        return {**{as_key(word): word for word in words if word[:1].isalnum()}, **{word: word for word in words}}

    def _number(self, written: str) -> str:
        text = written.translate(PLAIN_DASHES)
        text = _FRACTIONS.get(text, text)
        if found := _WITH_ASIDE.fullmatch(text):
            text, self.left_out = found[1], "" if _without_average(text) != text else f"({found[2]})"
        elif self.has_one_unit and (found := _WITH_UNIT.fullmatch(text)):
            text = found[1]
        is_whole = self.wanted.kind == "integer"
        if _ONE_MARK.fullmatch(text) and ("." in text if is_whole else "," in text and not self.has_decimal_points):
            whole, fraction = re.sub("[.,]", "", text), text.replace(",", ".").rstrip("0").rstrip(".")
            raise Fault(f"holds {quoted(written)}, which could be {whole} or {fraction}", "write the one that you mean")
        if found := _GROUPED.fullmatch(text):
            text = text.replace(found[1], "")
        elif re.fullmatch(r"[-+]?\d+,\d+", text):
            text = text.replace(",", ".")
        if _DECIMAL.fullmatch(text) and "e" in text.lower():
            text = f"{Decimal(text):f}"
        return re.sub(r"^\+|(?<=\d)\.0+$", "", text) if _DECIMAL.fullmatch(text) else text


def guess_type(header: str, texts: Sequence[str]) -> tuple[Type, int | None]:
    """The type that holds every cell. For text, also the first cell that kept a mostly typed column from its type."""
    filled = {at: text for at, text in enumerate(texts) if not is_blank(text)}
    has_dice = any(re.search(r"(?<![a-z])d[\d%]", text, re.I) for text in filled.values())
    tests: list[tuple[Type, Callable[[str], object]]] = [
        (INTEGER, re.compile(r"-?(0|[1-9]\d{0,14})").fullmatch),
        (
            NUMBER,
            lambda text: _DECIMAL.fullmatch(text) and not re.match(r"0\d", text) and not _ONE_MARK.fullmatch(text),
        ),
        (BOOLEAN, lambda text: text in ("true", "false")),
    ]
    if has_dice:
        tests.insert(as_key(header) in _AVERAGED, (DICE, is_dice))
    fewest: list[int] = list(filled)
    for wanted, fits in tests if filled else ():
        column = Column(texts, wanted)
        misfits = [at for at, text in filled.items() if not _fits(column, text, fits)]
        if not misfits:
            return wanted._replace(optional=len(filled) < len(texts)), None
        fewest = min(fewest, misfits, key=len)
    return TEXT, fewest[0] if 2 * len(fewest) < len(filled) else None


def _fits(column: Column, text: str, fits: Callable[[str], object]) -> bool:
    try:
        return len(text) < 80 and bool(fits(column.plain(text)))
    except Fault:
        return False
