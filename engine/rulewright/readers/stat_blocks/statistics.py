"""Reads the top half of a stat block: Armour Class, Hit Points, scores, defences and challenge."""

import re
from fractions import Fraction
from typing import Any

from rulewright.language.problems import Fault, listed, quoted

from .blocks import Block
from .words import ABILITIES, CONDITION, DAMAGE_TYPE, search, words_in

_LABEL = re.compile(
    r"\b(Saving Throws|Saves|Skills|Gear|Senses|Languages|Speed|CR|Challenge(?: Rating)?"
    r"|(?:Damage |Condition )?(?:Vulnerabilit|Immunit)(?:ies|y)|(?:Damage )?Resistances?)\b:?"
)
_DEFENCES = {"resistances": "Resist", "vulnerabilities": "Vulnerab", "immunities": "Immunit"}
_FRACTIONS = {"½": "1/2", "¼": "1/4", "⅛": "1/8"}


def read_statistics(block: Block, notes: list[str], left_out: list[str]) -> dict[str, Any]:
    """The sheet. Raises a Fault if the block lacks what every one has."""
    text = block.statistics
    ac, hp = search(r"(?:AC|Armou?r Class):? (\d{1,2})\b", text), search(r"(?:HP|Hit Points):? (\d{1,4})\b", text)
    scores, saves = _scores(_with_lost_scores(text, notes))
    if not (ac and hp and scores):
        missing = [name for name, found in (("Hit Points", hp), ("six ability scores", scores)) if not found]
        raise Fault(f"has no {listed(missing or ['Armour Class'], 'or')}")
    _, *parts = _LABEL.split(text)
    lines = {label: line.strip() for label, line in zip(parts[::2], parts[1::2], strict=True)}
    written = lines.get("Saving Throws") or lines.get("Saves", "")
    saves |= {name.lower(): int(bonus) for name, bonus in re.findall(r"(\w{3})\w* ([-+]\d{1,2})\b", written)}
    modifiers = {name: score // 2 - 5 for name, score in scores.items()}
    initiative = int(found[1]) if (found := search(r"Initiative:? ([-+]\d{1,2})\b", text)) else modifiers["dex"]
    sheet = {
        **_challenge(lines.get("CR") or lines.get("Challenge") or lines.get("Challenge Rating", "")),
        "size": block.size,
        "creature_type": block.creature_type,
        "hp": int(hp[1]),
        "ac": int(ac[1]),
        "scores": scores,
        "saves": {name: bonus for name, bonus in saves.items() if modifiers.get(name, bonus) != bonus} or None,
        "initiative": None if initiative == modifiers["dex"] else initiative,
        "flies": bool(search(r"\bfly \d", lines.get("Speed", ""))) or None,
    }
    if other := search(r"(?:AC|Armou?r Class):? \d+ ?(?:\(([^()]*\d[^()]*)\)|(in [\w ]+ form, \d+))", text):
        notes.append(f"its Armour Class is {ac[1]}, and {quoted(other[1] or other[2])} was passed over")
    if search("damage threshold", text):
        left_out.append("Damage Threshold")
        notes.append("its Damage Threshold is not played")
    if sheet["challenge"] is None:
        notes.append("it gives no Challenge Rating")
    for field, label in _DEFENCES.items():
        line = "; ".join(each for name, each in lines.items() if label in name)
        sheet[field] = words_in(DAMAGE_TYPE, line) or None
        if field == "immunities":
            conditions = words_in(f"{CONDITION}|exhaustion", line)
            sheet["condition_immunities"] = [each.replace("exhaustion", "exhausted") for each in conditions] or None
        known = rf"(?i)\b({DAMAGE_TYPE}|{CONDITION}|exhaustion|and|damage)\b|[,;.]"
        if rest := " ".join(re.sub(known, " ", line).split()):
            notes.append(f"its {field} are played without the words {quoted(rest)}")
            left_out.append(f"Exceptions to its {field}")
    return {field: value for field, value in sheet.items() if value is not None}


def _with_lost_scores(text: str, notes: list[str]) -> str:
    def restored(found: re.Match[str]) -> str:
        score = max(1, 10 + 2 * int(found[2]))
        notes.append(f"its {found[1]} score is missing, so {score} was taken from the modifier")
        return f"{found[1]} {score} {found[2]}"

    return re.sub(rf"(?i)\b({'|'.join(ABILITIES)}) ([-+]\d\d?)(?= [-+]\d)", restored, text)


def _scores(text: str) -> tuple[dict[str, int], dict[str, int]]:
    """In 2024 each is followed by its modifier and its save. In 2014 the six names may come first."""
    scores, saves = dict[str, int](), dict[str, int]()
    for name in ABILITIES:
        # Small capitals come out of a PDF as "S tr".
        if found := search(rf"\b{name[0]} ?{name[1:]}:? (\d\d?)\b(?: \(?[-+]?\d+\)?(?: ([-+]?\d\d?)\b)?)?", text):
            scores[name] = int(found[1])
            saves |= {name: int(found[2])} if found[2] else {}
    if len(scores) < len(ABILITIES):
        row = search(" ".join(ABILITIES) + r"((?: \d\d? ?\([-+]?\d+\)){6})", text)
        return dict(zip(ABILITIES, map(int, re.findall(r"(\d+) ?\(", row[1])), strict=True)) if row else {}, {}
    return scores, saves


def _challenge(line: str) -> dict[str, Any]:
    rating = re.match(r"1/[248]|0\.(?:5|25|125)|\d{1,2}\b", _FRACTIONS.get(line[:1], line))
    xp = search(r"XP (\d[\d,]{0,8})|(\d[\d,]{0,8}) XP", line)
    return {
        "challenge": rating and (str(Fraction(rating[0])) if Fraction(rating[0]) % 1 else int(rating[0])),
        "xp": xp and int((xp[1] or xp[2]).replace(",", "")),
    }
