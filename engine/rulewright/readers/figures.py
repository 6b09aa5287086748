"""Parts a book's rows into columns where only spaces stand between them: `01-30 5d6 (17) — —`."""

import re

from .found import Cell, Grid

_FIGURE = re.compile(
    r"(?:[-–—]+|[-+−]?(?:\d*d\d+(?: ?[-+−] ?\d+(?![\dd]))?|\d[\d,./]*%?)(?: ?[×x*] ?\d[\d,]*)?(?: ?\([^()]*\))?"
    r"(?: (?:[cesgp]p|[CESGP]P|lbs?\.?|ft\.?|kg))?)(?: +|$)"
)
_GAP = re.compile(r" {2,}")


def figures_in(text: str) -> list[str]:
    """No figures at all, unless the text holds nothing else."""
    found, at = [], 0
    while figure := _FIGURE.match(text, at):
        found.append(figure[0].strip())
        at = figure.end()
    return found if at == len(text) else []


def in_columns(header: str, rows: Grid) -> tuple[list[str], Grid] | None:
    """`rows` are each a roll and the rest of the line. The names are empty where the header does not fit them."""
    parted = [figures_in(rest.text) for _, rest in rows]
    if len({len(cells) for cells in parted}) > 1 or len(parted[0]) < 2:
        parted = [_GAP.split(rest.text) for _, rest in rows]
        if {len(cells) for cells in parted} != {len(_GAP.split(header)) - 1} or len(parted[0]) < 2:
            return None
    width = len(parted[0])
    fitting = (words[1:] for words in (_GAP.split(header), header.split()) if len(words) == width + 1)
    grid = [
        [key, *(Cell("" if text.strip("-–—") == "" else text, rest.line, rest.column) for text in cells)]
        for (key, rest), cells in zip(rows, parted, strict=True)
    ]
    return next(fitting, [""] * width), grid
