"""A table of 10,000 rows beside one of 1,000, and a long weapons list with its bestiary."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import rulewright
from rulewright.api.importing import import_tables

from .measuring import Figure, peak_bytes, seconds

_LOOKUPS = 2_000
_ARMOURY = """
format: 1
id: armoury
name: An armoury
tables:
  weapons:
    columns:
      damage: dice
      pierce: integer
      cost: integer
      weight: integer
      traits: {type: list, of: {one_of: [light, heavy, keen]}}
    rows: {file: weapons.csv}
sheet:
  health: integer
  skill: integer
  armour: integer
  speed: integer
  weapon: {row_of: weapons}
characters: {file: bestiary.csv}
"""


def imported(rows: int) -> str:
    text = "Roll,Item,Value\n" + "".join(f"{2 * n + 1}-{2 * n + 2},Trinket number {n},{n} gp\n" for n in range(rows))
    return import_tables([("loot.csv", text.encode())], "loot").yaml


def look_up(rules: rulewright.Ruleset) -> None:
    for seed in range(_LOOKUPS):
        rules.roll("loot", seed=seed)


def figures() -> Iterator[Figure]:
    long, short = partial(imported, 10_000), partial(imported, 1_000)
    large, small = seconds(long, short, rounds=5)
    yield Figure("Importing and checking 10,000 rows, against 1,000", large, small, "s", most=12)
    yield Figure("Its peak memory, against 1,000", peak_bytes(long), peak_bytes(short), "bytes", most=12)
    large, small = seconds(*(partial(look_up, rulewright.loads(text())) for text in (long, short)))
    yield Figure("A lookup in 10,000 rows, against 1,000", large / _LOOKUPS, small / _LOOKUPS, "s", most=2)
    yield from _catalogues()


def _weapons(rows: int) -> str:
    lines = (
        f'Blade of Kind {n},4 (1d{4 + 2 * (n % 5)} + {n % 4}),{n % 7},"{n + 1},200",{n % 9} lb.,"light, keen",Old\n'
        for n in range(rows)
    )
    return "Name,Damage,Pierce,Cost,Weight,Traits,Notes\n" + "".join(lines)


def _bestiary(rows: int) -> str:
    lines = (
        f"Beast Number {n},{n + 7} ({n % 9 + 1}d8 + 2),{20 + n % 50},{n % 6},Blade of Kind {n},30 ft.,page {n}\n"
        for n in range(rows)
    )
    return "Name,Health,Skill,Armour,Weapon,Speed,Source\n" + "".join(lines)


def _catalogues() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {"weapons.csv": _weapons(500), "bestiary.csv": _bestiary(300), "a.yaml": _ARMOURY}.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        load = partial(rulewright.load, Path(folder, "a.yaml"))
        described = load().describe()
        if (len(described["tables"]["weapons"]["rows"]), len(described["characters"])) != (500, 300):
            raise RuntimeError("rows were lost")
        (taken,) = seconds(load, rounds=5)
    yield Figure("Loading 500 weapons and 300 stock characters from CSV, against a second", taken, 1, "s", most=1)
