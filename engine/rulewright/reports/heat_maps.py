"""Figures in a grid, by two things that are varied."""

from collections.abc import Sequence
from typing import NamedTuple

_SHADES = "·░▒▓█"


class HeatMap(NamedTuple):
    title: str
    down: str
    across: str
    rows: list[str]
    columns: list[str]
    cells: list[list[tuple[str, float]]]
    """Each figure, and how high it is, from 0 to 1."""

    @property
    def varies(self) -> bool:
        return len({figure for row in self.cells for figure, _ in row}) > 1

    def as_table(self) -> tuple[str, list[str], list[list[str]]]:
        """Its title, header and rows, with a shade beside each figure."""
        shaded = [[f"{figure} {_SHADES[min(4, int(5 * share))]}" for figure, share in row] for row in self.cells]
        rows = [[label, *row] for label, row in zip(self.rows, shaded, strict=True)]
        return f"{self.title}, by {self.down} (down) and {self.across} (across)", [self.down, *self.columns], rows


def heading_of(name: str) -> str:
    """What is varied, as it was typed."""
    return f"{name}=" if name.endswith(("+", "-")) else name


def heat_map(
    title: str, names: Sequence[str], places: Sequence[Sequence[str]], figures: Sequence[str], shares: Sequence[float]
) -> HeatMap:
    """From cells that come row by row, each with its two values."""
    found = dict(zip(map(tuple, places), zip(figures, shares, strict=True), strict=True))
    rows, columns = (list(dict.fromkeys(each)) for each in zip(*places, strict=True))
    cells = [[found[row, column] for column in columns] for row in rows]
    return HeatMap(title, heading_of(names[0]), heading_of(names[1]), rows, columns, cells)
