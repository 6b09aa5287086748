"""Finds the stat blocks in a text, and the named entries in each.

Text from a PDF has its lines broken anywhere and no bold type, so the words alone must show where things start.
Markdown and HTML are brought down to such text, with a ¶ wherever a new paragraph is certain.
"""

import html
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from rulewright.readers.found import HYPHENATED

from .words import CREATURE_TYPE, SIZE

_GAP = r"[\s¶]+"
_HEAD = re.compile(
    rf"\b(?P<size>{SIZE})(?:\s+or\s+(?:{SIZE}))?\s+(?:swarm\s+of\s+\w+\s+)?(?P<type>{CREATURE_TYPE}|monstrositie)s?"
    rf"(?:\s*\([^()]{{0,60}}\))?(?:,[^.¶]{{0,80}}?)?\.?{_GAP}(?=(?:AC|Armou?r\s+Class):?{_GAP}\d)",
    re.I,
)
_SIGNS = (
    r"(?:Melee|Ranged)\s+(?:Weapon\s+|Spell\s+)?Attack(?:\s+Roll)?:\s+[-+]\d",
    r"Saving\s+Throw:\s+DC\s+\d",
    r"(?:AC|Armou?r\s+Class):?\s+\d[^.]{0,80}(?:HP|Hit\s+Points):?\s+\d+\s+\(\d",
    r"[Pp]assive\s+Perception\s+\d+[\s¶]+Languages",
)
_CHALLENGE = re.compile(
    r"\b(?:CR|Challenge(?:\s+Rating)?):?\s+(?:[\d/½¼⅛]+(?:\.\d+)?|[-—]|None)(?:\s*\([^()]*\)|\s+[\d,]+\s+XP)?"
    r"(?:[\s¶]*(?:Proficiency\s+Bonus|PB):?\s*\+\d+)?"
)
_SECTION = re.compile(
    r"(?<![^\s¶])(?=[A-Z])((?i:traits|(?:(?:bonus|legendary|lair|mythic|villain)\s+)?actions|reactions|regional\s+effects))"
    r"(?<![a-z] [Aa]ctions)(?<![a-z] [Rr]eactions):?(?=[\s¶]+[A-Z§])"
    r"|(?<![^\s¶])((?:Bonus|Legendary) Actions):?(?=[\s¶]+[A-Z§])"
)
_WORD = r"[A-ZÀ-ÖØ-Þ][\w'/-]*"
_SMALL = "of|the|and|or|to|in|on|with|from|for|a|an|by|at"
_TITLE = rf"{_WORD}(?:\s+(?:(?:{_SMALL})\s+){{0,2}}{_WORD}){{0,6}}"
_ENTRY = re.compile(rf"({_TITLE})(?:\s*\(([^()]{{1,80}})\))?\.\s+(?=[A-Z])")
_MARKED_ENTRY = re.compile(r"§([^§().:]{1,60}?)(?:\s*\(([^()]{1,80})\))?[.:]?§[.:]?\s*")
_PLAIN = str.maketrans({"−": "-", "–": "-", "‑": "-", "’": "'", "‘": "'", "\u2003": " ", "\xa0": " ", "\t": " "})
_LIGATURES = str.maketrans({"ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl"})


class Entry(NamedTuple):
    section: str
    """In lower case: traits, actions, bonus actions and so on."""
    name: str
    limit: str
    """What stands in brackets after the name, such as `Recharge 6`."""
    text: str


class Block(NamedTuple):
    name: str
    is_name_sure: bool
    size: str
    creature_type: str
    statistics: str
    entries: list[Entry]
    preambles: dict[str, str]
    """What stands before each section's first entry."""
    stray: list[str]
    """Paragraphs that belong to no entry."""


def as_stream(text: str) -> str:
    text = re.sub(r"(?is)<(script|style|head)\b.{0,200000}?</\1>", "", text.replace("¶", " ").replace("§", " "))
    text = re.sub(r"(?m)^\\(?:page|column)\w*$|^[ >]*", "", re.sub(r"(?<=\S) *\{\{\S* ([^{}\n]*)\}\}", r" \1", text))
    text = re.sub(r"(?i)</?(?:strong|b)\b[^<>]*>", "**", text)
    text = re.sub(
        r"(?im)</?(?:h\d|p|div|hr|li|table)\b[^<>]*>|^#+ (.*)|^[-_*=:| ]{3,}$|^:+ *$|^\{\{.*|^\}\}", r"\n\n\1\n\n", text
    )
    text = re.sub(r"(?i)<br\s*/?>", "\n", re.sub(r"(?i)</?(?:em|i|a|span)\b[^<>]*>", "", text))
    text = html.unescape(re.sub(r"</?[a-zA-Z!][^<>]*>", " ", text)).translate(_PLAIN).translate(_LIGATURES)
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
    text = re.sub(r"(?m)^(?:[-*] )?[*_]{2,3}([^*_\n]{1,120}?(?:\.(?=[*_])|(?=[*_]+\.)))[*_]{2,3}", r"\n\n§\1§", text)
    text = re.sub(r"(?m)^[-•*] +(?=\D)|[*_]|::", "", text).replace("|", " ")
    text = re.sub(r"(?m)^(?:\d+ )?System Reference Document [\d.]+(?: \d+)?$\n", "", text)
    text = re.sub(r"(\w{1,30})[-\xad] *\n(?=(\w))", _joined, text).replace("\xad", "")
    text = re.sub(r" *\n *", "\n", re.sub(" +", " ", text))
    # Some PDFs leave an empty line after every line, so one in mid-sentence ends no paragraph.
    return re.sub(r"\n\n+", " ¶ ", re.sub(r"\n\n+(?=[a-z(+])|(?<=,)\n\n+", "\n", text))


def _joined(found: re.Match[str]) -> str:
    is_one_word = found[1].isalpha() and found[2].islower() and found[1].lower() not in HYPHENATED
    return found[1] if is_one_word else f"{found[1]}-"


def has_signs(stream: str) -> bool:
    """Whether this is at least part of a stat block."""
    return any(re.search(sign, stream) for sign in _SIGNS)


def find_blocks(stream: str, is_spell: Callable[[str], bool]) -> Iterator[Block]:
    heads = list(_HEAD.finditer(stream))
    names = [_name_before(stream, head.start(), is_spell) for head in heads]
    ends = [*(start for start, _, _ in names[1:]), len(stream)]
    for head, (_, name, is_sure), end in zip(heads, names, ends, strict=False):
        body = stream[head.end() : end]
        top = _CHALLENGE.search(body[: section.start() if (section := _SECTION.search(body)) else None])
        split = top.end() if top else section.start() if section else len(body)
        kind = head["type"].lower().replace("monstrositie", "monstrosity")
        block = Block(name, is_sure, head["size"].lower(), kind, _flat(body[:split]), [], {}, [])
        _add_entries(block, body[split:], is_spell)
        yield block


def _flat(text: str) -> str:
    return " ".join(re.sub("[¶§]", " ", text).split())


def _name_before(stream: str, end: int, is_spell: Callable[[str], bool]) -> tuple[int, str, bool]:
    """Where the name starts, the name, and whether it stood alone on one line."""
    before = stream[max(0, end - 200) : end].rstrip("\n ¶")
    paragraph = re.split(r"¶|(?<=[.)\d])\n|\. ", before)[-1]
    *above, last = paragraph.lstrip().split("\n")
    lines = [last]
    while above and re.fullmatch(rf"(?:{_WORD}|{_SMALL})(?: (?:{_WORD}|{_SMALL}))*", above[-1]):
        _, *spells = re.split("[,:] ", " ".join(above))
        if spells and (is_spell(spells[-1]) or spells[-1] == above[-1]):  # the block before ends with a list of them
            break
        lines.insert(0, above.pop())
    words = " ".join(lines).split()
    is_doubled = words[: len(words) // 2] == words[len(words) // 2 :]
    name = " ".join(words[len(words) // 2 * is_doubled :])
    start = max(0, end - 200) + len(before) - len("\n".join(lines))
    return start, name.title() if name.isupper() else name, len(lines) == 1 or is_doubled


def _add_entries(block: Block, body: str, is_spell: Callable[[str], bool]) -> None:
    marks = list(_SECTION.finditer(body))
    titles = ["traits", *(_flat(mark[0]).lower().rstrip(":") for mark in marks)]
    starts, ends = [0, *(mark.end() for mark in marks)], [*(mark.start() for mark in marks), len(body)]
    for title, start, end in zip(titles, starts, ends, strict=True):
        text = body[start:end]
        found = list(_MARKED_ENTRY.finditer(text)) or list(_entry_starts(text, is_spell))
        if preamble := _flat(text[: found[0].start() if found else None]):
            block.preambles[title] = preamble
        for entry, after in pairwise([*found, None]):
            assert entry is not None
            paragraphs = text[entry.end() : after.start() if after else None].split("¶")
            while not after and len(paragraphs) > 1 and _is_stray(paragraphs[-1], end == len(body)):
                block.stray.extend(filter(None, [_flat(paragraphs.pop())]))
            block.entries.append(Entry(title, _flat(entry[1]), _flat(entry[2] or ""), _flat(" ".join(paragraphs))))


def _is_stray(paragraph: str, is_last_section: bool) -> bool:
    """A heading or a description after the block, and not more of its last entry."""
    is_rule = re.search(r"\d|:|\b(target|creature|action|turn)\b", paragraph)
    return not paragraph.strip() or (is_last_section and not is_rule)


def _entry_starts(text: str, is_spell: Callable[[str], bool]) -> Iterator[re.Match[str]]:
    """A name starts after a full stop, or on a new line after a list of spells, which has none."""
    done = 0
    for gap in re.finditer(r"^[\s¶]*|(?<=\.)[\s¶]+|\s*[\n¶][\s¶]*", text):
        if gap.start() < done or not (entry := _ENTRY.match(text, gap.end())):
            continue
        before = _flat(text[done : gap.start()])
        if (before and not before.endswith((".", "):"))) or re.search(r"(will|slots?)\):$", before):
            last = re.split("[,:] ", before)[-1]
            is_ended = last.endswith(")") or last.islower() or is_spell(last) or "\n" not in entry[1]
            is_attack = "\n" in gap[0] and re.match(_SIGNS[0], text[entry.end() : entry.end() + 80])
            if not (
                "¶" in gap[0] or is_attack or (re.search(r"(?i)(at will|/day( each)?|slots?\)):", before) and is_ended)
            ):
                continue
            if before.endswith((",", ":")):
                continue
        done = entry.end()
        yield entry
