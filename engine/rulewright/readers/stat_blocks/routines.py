"""Reads the entries that only name other actions: Multiattack, and most legendary actions."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from .words import COUNT, COUNTS, SOMEONE, search, sentences

_MOVES = rf"^{SOMEONE} (?:can )?(?:moves?|teleports?|fl(?:y|ies)) up to [^,]*, and it |, and it can \w+ up to [^.]*"
_FILLER = re.compile(
    r"\b(the|it|its|makes?|uses?|using|can|casts?|to|of|and|or|then|either|with|attacks?|other|melee|ranged|weapon"
    r"|spell|in any combination|if available|if it can|a use|spellcasting|twice|also|on itself)\b"
    r"|\([^()]*\)|[,.:]|@\d+|" + COUNT,
    re.I,
)


class Step(NamedTuple):
    times: int
    of: list[str]
    """Any one of these, each time."""


def _as_swap(text: str) -> str:
    """The 2014 ways of saying "can replace one attack with"."""
    swapped = r"^can (?:use|make) (.*) (?:in place|instead) of (?:(any|one) (?:melee |@\d+ )?attack|its (@\d+))"
    if found := search(swapped + r"(?: attack)?\.$", text):
        return f"can replace {found[2] or 'the ' + found[3]} attack with {found[1]}"
    return text.replace(" of those attacks", " attack").replace(" of its attacks", " attack")


class Routine:
    """`names` holds the monster's actions and spells, each with its kind: melee, ranged, either or other.

    `spells` holds those that a bare "Spellcasting" stands for.
    """

    def __init__(self, text: str, names: Mapping[str, str], spells: list[str]) -> None:
        self.spells = spells
        self.names = list(names)
        self.kinds = names
        self.ways: list[list[Step]] = []
        """Each is a whole Multiattack, of which the monster picks one."""
        self.unread: list[str] = []
        for sentence in sentences(
            re.sub(rf"\. (?:Or|Alternatively,) (?:it|{SOMEONE}) (?:can )?(make|use)s? ", r", or it \1s ", text)
        ):
            marked = self.marked(re.sub(_MOVES, "", sentence, flags=re.I))
            if not self.sentence(
                re.sub(rf"^(?:{SOMEONE}|it) (?=makes|uses|can|casts|then|attacks)", "", marked, flags=re.I)
            ):
                self.unread.append(sentence)

    def marked(self, text: str) -> str:
        """With `@2` in place of the third name. The longest are found first, so Tail Spike is not Tail."""
        for at, name in sorted(enumerate(self.names), key=lambda each: -len(each[1])):
            text = re.sub(rf"(?<!^the )\b{re.escape(name.removesuffix('s'))}(?:e?s)?\b", f"@{at}", text, flags=re.I)
        return text

    def named(self, text: str) -> list[str]:
        names = [self.names[int(at)] for at in re.findall(r"@(\d+)", text)]
        return names + (self.spells if search(r"spellcasting(?! to cast)", text) else [])

    def sentence(self, text: str) -> bool:
        if swap := search(rf"^can replace (?:(any)|({COUNT})|the (@\d+)) attacks? with (.*)", _as_swap(text)):
            return self.replace(swap)
        if re.search(r"\w", _FILLER.sub("", text)):
            return False
        parts = re.split(rf"[-,— ]+or (?:it )?(?=makes|uses|(?:{COUNT}) )", text)
        ways = [self.steps(part) for part in parts]
        if not all(ways) or (self.ways and len(ways) > 1):
            return False
        self.ways = [old + new for old in self.ways or [[]] for new in ways]
        return True

    def steps(self, text: str) -> list[Step]:
        # In "three attacks: one with its bite and two with its claws", the first number is only the sum.
        whole = search(rf"\b({COUNT}) [a-z ]*attacks ?(?:[:,—]|--?) ?(?=.*\b(?:{COUNT})\b)", text)
        whole = None if whole and whole[0].endswith((",", ", ")) and search("^ ?and", text[whole.end() :]) else whole
        text = text[whole.end() :] if whole else text
        steps = []
        for part in re.split(rf"\b(?=(?:{COUNT}|uses?|casts)\b(?<!twice)(?<!once))", text):
            count = search(rf"\b({COUNT})\b", part)
            names = self.named(part)
            if count and not names and (kind := search("(melee|ranged)? ?(?:weapon )?attacks?", part)):
                wanted = (kind[1], "either") if kind[1] else ("melee", "ranged", "either")
                names = [name for name in self.names if self.kinds[name] in wanted]
            if names:
                steps.append(Step(COUNTS[count[1].lower()] if count else 1, names))
            elif count:
                return []
        return [] if whole and COUNTS[whole[1].lower()] != sum(step.times for step in steps) else steps

    def replace(self, found: re.Match[str]) -> bool:
        others, is_read = self.named(found[4]), not re.search(r"\w", _FILLER.sub("", found[4]))
        count = COUNTS.get(found[2] or "", 1)
        for steps in self.ways if others and count == 1 else ():
            at = next((at for at, step in enumerate(steps) if self.named(found[3] or "")[:1] in ([], step.of[:1])), 0)
            times, of = steps[at]
            swapped = times if found[1] else 1
            steps[at : at + 1] = [
                each for each in (Step(swapped, others + of), Step(times - swapped, of)) if each.times
            ]
        if others and count > 1 and self.ways:
            (times, of), *rest = self.ways[0]
            self.ways.append([each for each in (Step(1, others), Step(times - count, of), *rest) if each.times > 0])
        return is_read and bool(self.ways)
