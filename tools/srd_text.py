"""Reads the SRD's Markdown by its headings and bold type alone.

This shares nothing with the reader of stat blocks, so that `bestiary.py` can check that reader against it.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

CHAPTERS = ("monsters-A-Z.md", "animals.md")
RENAMED = {"druid": "druid_npc"}  # the class has the plain name
CONDITIONS = (
    "Blinded|Charmed|Deafened|Frightened|Grappled|Incapacitated|Paralyzed|Petrified|Poisoned|Prone|Restrained|Stunned"
    "|Unconscious"
)
DAMAGE = r"(?<![\d+d])(\d+)(?: \(([^()]*\dd\d[^()]*)\))? (?:([A-Z]\w+) )?damage(?! or more| during| on a single)"


class Entry(NamedTuple):
    name: str
    limit: str
    text: str
    is_trait: bool


class Monster(NamedTuple):
    key: str
    top: str
    entries: list[Entry]


def key_of(name: str) -> str:
    return re.sub(r"\W+", "_", re.sub("['’]", "", name.lower())).strip("_")


def _plain(text: str) -> str:
    return " ".join(re.sub(r"<[^>]*>|&emsp;", " ", re.sub("[*_]", "", text)).replace("−", "-").split())


def monsters_in(folder: Path) -> Iterator[Monster]:
    for chapter in CHAPTERS:
        parts = re.split(r"(?m)^#{2,3} (?!(?:Traits|(?:\w+ )?Actions|Reactions)$)(.*)\n", _read(folder, chapter))
        for name, body in zip(parts[1::2], parts[2::2], strict=True):
            if "**AC**" in body:
                top, *sections = re.split(r"(?m)^#+ (.*)\n", body)
                entries = [each for at in range(0, len(sections), 2) for each in _entries(*sections[at : at + 2])]
                yield Monster(RENAMED.get(key_of(name), key_of(name)), _plain(top), entries)


def _entries(title: str, section: str) -> Iterator[Entry]:
    _, *parts = re.split(r"\*\*_([^*(]*?)(?: \(([^*]*)\))?\._\*\*", section)
    for name, limit, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        yield Entry(name, limit or "", _plain(text), title == "Traits")


def spells_in(folder: Path) -> dict[str, str]:
    _, *parts = re.split(r"(?m)^#### (.*)\n", _read(folder, "spells.md"))
    return {name: _plain(text) for name, text in zip(parts[::2], parts[1::2], strict=True) if "Casting Time" in text}


def _read(folder: Path, chapter: str) -> str:
    return (folder / chapter).read_text(encoding="utf-8")
