"""Finds a grid's header row, tells what its words mean, and matches them to declared fields."""

import re
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from rulewright.language.fields import Field

from .found import Cell, Grid, as_key
from .rolls import die_in, is_date, is_roll, read_span

ROLL_WORDS = {"roll", "dice", "die", "d", "die_roll", "dice_roll", "key"}
COUNTING_WORDS = {"range", "#", "no", "number"}
"""They may head a roll, or just as well a distance or an amount."""
WEIGHT_WORDS = {"weight", "weights", "weighting", "chance", "probability", "frequency"}
_NAME_WORDS = ("name", "weapon", "monster", "creature", "character", "npc", "beast", "foe", "enemy", "unit", "spell")
_MORE_NAME_WORDS = ("armour", "armor", "gear", "equipment", "item")
_RESULT_WORDS = {"result", "results", "name", "item", "entry", "text", "description", "effect", "outcome"}


def header_word(text: str) -> str:
    return as_key(text) or text.strip()


def is_roll_header(text: str) -> bool:
    return header_word(text) in ROLL_WORDS | COUNTING_WORDS or (len(text) < 30 and die_in(text) is not None)


def looks_like_key(cell: Cell) -> bool:
    return read_span(cell.text) is not None or read_span(cell.text, False) is not None or is_date(cell.text)


def name_column(words: Sequence[str]) -> int | None:
    """The column whose header says that it names the rows. `Weapon` does so only at the left: later it is a cell."""
    if "name" in words:
        return words.index("name")
    first = next((at for at, word in enumerate(words) if word not in (*COUNTING_WORDS, "id")), 0)
    word = words[first]
    is_name = word.endswith("_name") or word.removesuffix("s") in (*_NAME_WORDS, *_MORE_NAME_WORDS)
    return first if is_name else None


def is_figure(text: str) -> bool:
    """A number or dice, with or without a unit or a word after it."""
    return is_roll(text) or re.match(r"[-+−]?\d[\d,./]*(d\d+\S*)? \S+$", text) is not None


class Start(NamedTuple):
    row: int
    """The first that is neither a title nor the header."""
    has_header: bool
    is_guess: bool = False


def find_start(grid: Grid, expected: Container[str]) -> Start:
    """`expected` holds the header words that the caller knows of."""
    width, filled = len(grid[0]), [sum(bool(cell.text) for cell in row) for row in grid]
    full = [at for at, count in enumerate(filled) if count >= min(2, width)]
    for at in full[:10]:
        if looks_like_key(grid[at][0]) and width > 1:
            break
        words = [header_word(cell.text) for cell in grid[at]]
        is_widest_yet = width > 1 and filled[at] > max(filled[:at], default=0)
        is_named = (
            not {*_RESULT_WORDS, *ROLL_WORDS, *COUNTING_WORDS, *WEIGHT_WORDS}.isdisjoint(words)
            or is_roll_header(grid[at][0].text)
            or (is_widest_yet and (name_column(words) is not None or any(word in expected for word in words)))
        )
        if is_named and (width > 1 or at == 0 < len(grid) - 1) and not grid[at][0].text.endswith(":"):
            return Start(at + 1, True)
    keyed = [at for at, row in enumerate(grid) if looks_like_key(row[0])]
    if width > 1 and keyed and 2 * len(keyed) >= len(full):
        return Start(keyed[0], keyed[0] - 1 in full or (keyed[0] > 0 and is_roll_header(grid[keyed[0] - 1][0].text)))
    if width > 1 and len(full) > 1:
        first, second = grid[full[0]], grid[full[1]]
        if any(is_figure(one.text) and is_figure(below.text) for one, below in zip(first, second, strict=True)):
            return Start(full[0], False)
        return Start(full[0] + 1, True, is_guess=True)
    return Start(0, False)


class Match(NamedTuple):
    path: tuple[str, ...]
    """A field, or a record and one of its parts."""
    field: Field
    is_guess: bool = False


def match_headers(headers: Sequence[str], fields: Mapping[str, Field]) -> list[Match | None]:
    """The field for each header: by its name, then by another spelling, then by a guess at an abbreviation."""
    free: dict[tuple[str, ...], Field] = {(name,): field for name, field in fields.items()}
    for name, field in fields.items():
        if field.type.kind == "record":
            free |= {(name, part): each for part, each in field.type.fields.items()}
    matches: list[Match | None] = [None] * len(headers)
    for test in (_is_name, _is_other_spelling, _is_abbreviation):
        for at, header in enumerate(headers):
            fitting = [] if matches[at] else [path for path in free if header and test(header, path, free[path])]
            if len(fitting) == 1 or (fitting and test is _is_name):
                matches[at] = Match(fitting[0], free.pop(fitting[0]), test is _is_abbreviation)
    return matches


def field_ending_in(header: str, texts: Sequence[str], fields: Mapping[str, Field]) -> str | None:
    """`Type` is `damage_type` if its cells are that field's words, and not if they say `Martial`."""
    words = {as_key(text) for text in texts} - {""}
    fitting = [
        name
        for name, field in fields.items()
        if words and as_key(header) in name.split("_") and words <= {as_key(str(each)) for each in field.type.choices}
    ]
    return fitting[0] if len(fitting) == 1 else None


def _is_name(header: str, path: tuple[str, ...], field: Field) -> bool:
    return as_key(header) == as_key("_".join(path))


def _is_other_spelling(header: str, path: tuple[str, ...], field: Field) -> bool:
    spellings = ("_".join(path), "_".join(reversed(path)), field.label if len(path) == 1 else "")
    return _loosely(re.sub(r"\([^()]*\)\s*$", "", header) or header) in map(_loosely, filter(None, spellings))


def _loosely(text: str) -> str:
    """Without spaces, plurals, or the differences of British and American spelling."""
    return "".join(word.removesuffix("s") or word for word in as_key(text).replace("our", "or").split("_"))


def _is_abbreviation(header: str, path: tuple[str, ...], field: Field) -> bool:
    if len(path) > 1:  # Dex alone is more likely a score than the part dex of saves
        return False
    short, long = sorted((as_key(header), as_key(path[-1])), key=len)
    words = long.split("_")
    if len(words) > 1:
        return short.replace("_", "") == "".join(word[:1] for word in words)
    return len(short) == 3 and (long.startswith(short) or short == re.sub(r"(?<=.)[aeiou]", "", long))
