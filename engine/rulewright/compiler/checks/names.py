"""What a GM may call things."""

import re
from collections.abc import Iterable

from rulewright.language.expressions.parser import KEYWORDS, reads_as_dice
from rulewright.language.nodes import Report, Text
from rulewright.language.problems import nearest, quoted

_NAME = re.compile(r"[^\W\d]\w{0,99}")
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


def meant_by(name: str, known: Iterable[str]) -> str | None:
    """What an expression's unknown name most likely stands for."""
    if name.lower() in _NUMBERS:
        return str(_NUMBERS.index(name.lower()))
    return nearest(name, known) or nearest(name, ("none", "true", "false"), cutoff=0.75)


def check_name(name: Text, report: Report) -> bool:
    if not _NAME.fullmatch(name):
        tidy = re.sub(r"\W+", "_", name).strip("_")
        example = tidy if _NAME.fullmatch(tidy) else "damage_2"
        hint = f"use up to 100 letters, digits and _, starting with a letter, as in {example}"
        report.error(name, "bad-name", f"{quoted(name)} cannot be a name", hint)
        return False
    return check_word(name, report)


def check_word(word: Text, report: Report) -> bool:
    if word in KEYWORDS:
        hint = 'choose another; to allow no value, write "optional: true"' if word == "none" else "choose another"
        report.error(word, "bad-name", f"{quoted(word)} already has a meaning in expressions", hint)
    elif reads_as_dice(word) or re.fullmatch(r"[0-9]+[dD][0-9]+", word):
        report.error(word, "bad-name", f"{quoted(word)} reads as dice", f"choose another, such as die_{word}")
    else:
        return True
    return False
