"""Brings the ways that authors word an entry to one way, so that the patterns need know no other."""

import re

from .blocks import Block
from .words import ABILITY, CONDITION, DAMAGE_TYPE, DICE, SIZE, search

_REWORDINGS = (
    (r"(?<=\d) ?(?:ft\b\.(?= ?[a-z,(])|ft\b(?!\.))", " feet"),
    (r"(?<=\d)-ft\b\.?", "-foot"),
    (r"\b[Cc]annot\b", "can't"),
    (r"\b(?:he|she|him)\b|\bher\b(?! [a-zA-Z])|\bher(?= (?:must|and|that|can|or|takes)\b)", "it"),
    (r"\b(?:He|She)\b", "It"),
    (r"\b(?:his|her)\b", "its"),
    (r"\b(?:him|her)self\b", "itself"),
    (r"(?<=\d)D(?=\d)", "d"),
    (rf"(DC \d\d? (?:{ABILITY.title()})) save\b", r"\1 saving throw"),
    (rf"(?<=Hit: )\(({DICE})\)", r"\1"),
)


def in_usual_words(block: Block) -> Block:
    names = _proper_names(block)
    entries = []
    for entry in block.entries:
        text = entry.text
        if names:
            text = re.sub(rf"(?:^|(?<=[a-z,:.] ))(?<![Tt]he )(?:{'|'.join(names)})(?='s|[,.]| [a-z])", _common, text)
        for pattern, usual in _REWORDINGS:
            text = re.sub(pattern, usual, text)
        entries.append(entry._replace(text=text))
    return block._replace(entries=entries)


def _common(found: re.Match[str]) -> str:
    return "The monster" if found.string[: found.start()].rstrip()[-1:] in ("", ".", ":") else "the monster"


def _proper_names(block: Block) -> list[str]:
    """What the entries may call someone who is not "the ogre": Mother Sedge, or Sedge."""
    words = re.findall(r"\b[A-Z][\w-]+", block.name)[:6]
    taken = " ".join(entry.name for entry in block.entries)
    if any(re.search(rf"\b[Tt]he {word.lower()}\b", entry.text) for entry in block.entries for word in words):
        return []
    names = [" ".join(words[start:end]) for end in range(len(words), 0, -1) for start in range(end)]
    free = [name for name in names if name not in taken and not search(rf"^({DAMAGE_TYPE}|{CONDITION}|{SIZE})$", name)]
    return sorted(free, key=len, reverse=True)
