"""Reads what to vary, and over which values."""

import re
from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

from rulewright.language.inputs import PLAIN_DASHES, match_name, read_number
from rulewright.language.problems import Error, quoted

MOST_VALUES, MOST_CELLS = 200, 400
_END = r"\s*([-+]?[0-9]{1,9})\s*"
_RANGE = re.compile(rf"{_END}\.\.{_END}(?::{_END})?")
_EXAMPLES = "Ork.copies=3..8, Ork.health=10..30:5 or Ork.weapon=club,spear"


class Sweep(NamedTuple):
    name: str
    """It ends with + or - if the values are added or taken away."""
    values: Sequence[Any]
    written: str

    @property
    def notes(self) -> list[str]:
        if self.name.endswith(("+", "-")) or not re.search(r"(?:^|,|\.\.)\s*\+\s*[0-9]", self.written):
            return []
        unsigned = re.sub(r"(^|,|\.\.)\s*\+\s*", r"\1", self.written)
        return [f"{self.name} is set to each value; to add to it, write {self.name}+={unsigned}"]


def read_sweep(vary: object, examples: str = _EXAMPLES, most: int = MOST_VALUES) -> Sweep:
    name, _, written = (each.strip() for each in str(vary).partition("="))
    span = _RANGE.fullmatch(written.translate(PLAIN_DASHES))
    if not (name and written.strip(", ")) or (".." in written and not span):
        raise Error(f"vary takes a name and a rising range of whole numbers or a list, as in {examples}")
    values: Sequence[Any]
    if span:
        first, last, step = int(span[1]), int(span[2]), int(span[3] or 1)
        if step < 1:
            raise Error(f"the step in {quoted(written)} must be 1 or more")
        if first > last:
            raise Error(f"{quoted(written)} has no values; write a rising range, as in {name}={last}..{first}")
        values = range(first, last + 1, step)
    else:
        values = [_typed(each) for each in _parts(written)]
    if len(values) > most:
        hint = f"take bigger steps, as in {name}={first}..{last}:{-(-(last - first + 1) // most)}" if span else ""
        raise Error(f"vary takes at most {most:,} values, and {name} has {len(values):,}; {hint or 'give fewer'}")
    return Sweep(name, values, written)


def read_sweeps(vary: object, examples: str = _EXAMPLES) -> list[Sweep]:
    """None, one, or two for a grid."""
    written = listing(vary)
    if len(written) > 2:
        raise Error(f"at most two things can be varied at once, not {len(written)}; fix the others at one value")
    sweeps = [read_sweep(each, examples) for each in written]
    if len(sweeps) == 2 and match_name(sweeps[0].name, [sweeps[1].name]):
        raise Error(f"{sweeps[0].name} is varied twice; give all of its values in one list")
    for each in (each for each in sweeps if len(sweeps) == 2 and len(set(each.values)) < len(each.values)):
        raise Error(f"{each.name} has the same value twice in {quoted(each.written)}; in a grid, give each once")
    if (size := prod(len(each.values) for each in sweeps)) > MOST_CELLS:
        raise Error(f"a grid may have at most {MOST_CELLS} cells, and this has {size:,}; take steps, as in 10..100:10")
    return sweeps


def listing(given: object) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, list | tuple) else [given]


def cells(sweeps: Sequence[Sweep]) -> list[tuple[Any, ...]]:
    """A value of each sweep, row by row."""
    return list(product(*(each.values for each in sweeps)))


def split_at_commas(listings: Iterable[str]) -> list[str]:
    return [each for text in listings for each in _parts(text) if each]


def _parts(text: str) -> list[str]:
    """A comma inside brackets or quotes splits nothing."""
    parts, start, depth = [], 0, 0
    for found in re.finditer(r"""(?<!\w)'[^']*'|"[^"]*"|[][(){},]""", text):
        depth += (found[0] in ("(", "[", "{")) - (found[0] in (")", "]", "}"))
        if found[0] == "," and not depth:
            parts.append(text[start : found.start()].strip())
            start = found.end()
    return [*parts, text[start:].strip()]


def _typed(text: str) -> Any:
    number = read_number(text) if len(text) <= 30 else None
    return text if number is None else number
