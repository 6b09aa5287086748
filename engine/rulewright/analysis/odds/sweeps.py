"""Reads what to vary, and over which values."""

import re
from collections.abc import Sequence
from typing import Any

from rulewright.language.inputs import read_number
from rulewright.language.problems import Error

_MOST_VALUES = 200


def read_sweep(vary: object, examples: str = "Ork.copies=3..8 or Ork.weapon=club,spear") -> tuple[str, list[Any]]:
    name, _, written = str(vary).partition("=")
    span = re.fullmatch(r"\s*(-?[0-9]{1,9})\s*\.\.\s*(-?[0-9]{1,9})\s*", written)
    values: Sequence[Any] = range(int(span[1]), int(span[2]) + 1) if span else written.split(",")
    if not (name.strip() and written.strip() and 0 < len(values) <= _MOST_VALUES) or (".." in written and not span):
        raise Error(
            f"vary takes a name and a rising range or a list, of at most {_MOST_VALUES} values, as in {examples}"
        )
    return name.strip(), [each if span else _typed(each.strip()) for each in values]


def _typed(text: str) -> Any:
    number = read_number(text) if len(text) <= 30 else None
    return text if number is None else number
