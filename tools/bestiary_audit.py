"""Holds the bundled bestiary against the SRD's text: which figures agree, and what harm is played.

Every dose of damage, condition and extra attack in the text is looked for in the monster's features. Nothing is taken
from the reader's own account of what it understood.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from srd_text import CONDITIONS, DAMAGE, Entry, Monster, key_of, monsters_in, spells_in

Sheet = dict[str, Any]
_IMPOSED = rf"\b(?:has|have|give it|with) the ((?:{CONDITIONS})(?:,? (?:and )?(?:{CONDITIONS}))*) conditions?"
# These only ask after a condition or a death, or do their harm to objects or inside them.
_NOT_GIVEN = (
    rf"(?:\b(?:[Ii]f|[Ww]hile|unless|that) (?:it |the \w+ )?has|n't have|no longer has) the (?:{CONDITIONS}) condition"
    r"|\b(?:[Ww]hen|[Ii]f|until|or) (?:it|the [\w ]{1,20}) dies"
    r"|is a flammable object[^.]*|It takes [^.]* inside an object"
)
# Other harm in the text, each with the field of a feature that would play it.
_OTHER_HARM = {
    r"\bis cursed": "no_healing|charmed",
    r"gains 1 Exhaustion": "exhausted",
    r"starts? burning": "burning",
    r"loses \d+ \(": "wounded",
    r"maximum decreases by an amount": "drains",
    r"(?:target|creature|it) dies": "kills",
    r"score decreases": "scores",
}
# Being swallowed includes these.
_IMPLIED = {"blinded": "swallowed", "restrained": "swallowed", "prone": "spits_at|swallowed"}


class Findings(NamedTuple):
    wrong: list[str]
    """Figures that differ from the text."""
    unnamed: list[str]
    """Harm that is neither played nor named under `left_out`."""
    damaging: dict[str, bool]
    """Each action or spell that deals damage, and whether all of that damage is played."""
    short: dict[str, list[str]]
    """Each monster with harm that is not played, and where that is."""
    total: int


def audit(folder: Path, sheets: dict[str, Sheet]) -> Findings:
    monsters, spells = list(monsters_in(folder)), spells_in(folder)
    found = Findings([], [], {}, {}, len(monsters))
    for monster in monsters:
        sheet = sheets[monster.key]
        features = {key_of(name): each or {} for name, each in sheet["features"].items()}
        named = {key_of(name.removesuffix(" (in part)")) for name in sheet.get("left_out", ())}
        found.wrong.extend(f"{monster.key}: {each}" for each in _wrong_figures(monster, sheet, features))
        named |= {key_of(spell) for spell in spells for each in monster.entries if _casts(each, spell, named)}
        for name, deals_damage, lacks in _harms(monster, features, spells):
            if deals_damage:
                found.damaging[f"{monster.key} {name}"] = not any("damage" in each for each in lacks)
            if lacks:
                found.short.setdefault(monster.key, []).append(name)
            if lacks and key_of(name) not in named:
                found.unnamed.append(f"{monster.key} {name}: {', '.join(lacks)}")
    return found


def _casts(entry: Entry, spell: str, named: set[str]) -> bool:
    """Naming an entry as left out names its spells too, unless it is the general list of them."""
    return key_of(entry.name) in named - {"spellcasting"} and spell in entry.text


def _harms(monster: Monster, features: Sheet, spells: dict[str, str]) -> Iterator[tuple[str, bool, list[str]]]:
    """Each entry and harmful spell, whether it is an action that deals damage, and what of it is missing."""
    for entry in monster.entries:
        text, ways = re.sub(_NOT_GIVEN, "", entry.text), _ways_of(entry, features)
        yield entry.name, not entry.is_trait and bool(re.search(DAMAGE, text)), list(_missing(text, json.dumps(ways)))
        for other in monster.entries:
            used = re.search(rf"\b(makes?|uses?|using|with)\b[^.]* {other.name}\b", text) and other != entry
            is_harmful = re.search("Attack Roll|Saving Throw:", other.text) and key_of(other.name) in features
            if used and is_harmful and not entry.is_trait and other.name not in json.dumps(ways):
                yield entry.name, False, [f"its use of {other.name}"]
    casting = ". ".join(entry.text for entry in monster.entries if re.search(r"\bcasts\b", entry.text))
    for name, text in spells.items():
        if re.search(rf"(?:casts?(?: the)?|[,:]| or) {name}\b(?! [A-Z](?!ach))", casting) and _is_an_attack(text):
            deals_damage = bool(re.search(r"\dd\d+[ +\d]* \w+ damage", text))
            if deals_damage or re.search(_IMPOSED, re.sub(_NOT_GIVEN, "", text)):
                yield name, deals_damage, [] if key_of(name) in features else ["its damage" if deals_damage else "all"]


def _is_an_attack(spell: str) -> bool:
    """Teleport's mishap deals damage too, but no foe saves against it."""
    return bool(re.search(r"(?:succeed on|makes?) an? \w+ saving throw|spell attack|dart deals|or fewer", spell))


def _ways_of(entry: Entry, features: Sheet) -> list[Any]:
    key = key_of(entry.name)
    return [each for name, each in features.items() if name == key or name.startswith(f"{key}_with_")]


def _missing(text: str, written: str) -> Iterator[str]:
    for printed, dice, kind in re.findall(DAMAGE, text):
        amount = re.escape(dice.replace(" ", "")) + '"' if dice else f": {printed}[,}}]"
        if not re.search(amount, written) or kind.lower() not in written:
            yield f"{dice or printed} {kind} damage"
    for name in (each.lower() for names in re.findall(_IMPOSED, text) for each in re.findall(CONDITIONS, names)):
        if not re.search(rf'"(?:conditions": \[[^\]]*|to": "){name}|{_IMPLIED.get(name, "$^")}', written):
            yield name
    yield from (harm for harm, field in _OTHER_HARM.items() if re.search(harm, text) and not re.search(field, written))


def _wrong_figures(monster: Monster, sheet: Sheet, features: Sheet) -> Iterator[str]:
    def printed(pattern: str, text: str = monster.top) -> str | None:
        return found[1].replace(",", "") if (found := re.search(pattern, text)) else None

    scores = sheet["scores"]
    modifiers = {name: score // 2 - 5 for name, score in scores.items()}
    figures = [
        ("ac", printed(r"AC (\d+)"), sheet["ac"]),
        ("hp", printed(r"HP (\d+)"), sheet["hp"]),
        ("challenge", printed(r"CR ([\d/]+)"), sheet["challenge"]),
        ("xp", printed(r"XP ([\d,]*\d)") or printed(r"([\d,]+) XP"), sheet["xp"]),
        ("initiative", printed(r"Initiative \+?(-?\d+)"), sheet.get("initiative", modifiers["dex"])),
        ("flies", str("Fly" in monster.top), sheet.get("flies", False)),
    ]
    for name, save in (modifiers | sheet.get("saves", {})).items():
        figures.append((name, printed(rf"{name.upper()} (\d+)"), scores[name]))
        figures.append((f"{name} save", printed(rf"{name.upper()} (?:\d+ )?[-+]?\d+ \+?(-?\d+)"), save))
    for field in ("resistances", "vulnerabilities", "immunities"):
        line = printed(rf"{field.title()} (.*?) (?:Resistances|Immunities|Gear|Senses)") or ""
        has = sheet.get(field, []) + (sheet.get("condition_immunities", []) if field == "immunities" else [])
        if "chosen" not in line and f"Exceptions to its {field}" not in sheet.get("left_out", ()):
            words = line.lower().replace(";", "").replace("exhaustion", "exhausted").split()
            figures.append((field, str(sorted(words)), sorted(has)))
    for entry in (entry for entry in monster.entries if key_of(entry.name) in features):
        feature = features[key_of(entry.name)]
        escapes = [each.get("dc") for each in feature.get("inflicts", []) + feature.get("on_failure", [])]
        figures += [
            (f"{entry.name} to hit", printed(r"Attack Roll: \+?(-?\d+)", entry.text), feature.get("to_hit")),
            (f"{entry.name} recharge", printed(r"Recharge (\d)", entry.limit), feature.get("recharge")),
            (f"{entry.name} uses", printed(r"(\d)/Day", entry.limit), feature.get("uses")),
        ]
        if saved := feature.get("save", feature if "dc" in feature else None):
            halves = saved.get("half", saved is feature and "damage" in saved)
            figures += [
                (f"{entry.name} DC", printed(r"Saving Throw: DC (\d+)", entry.text), saved["dc"]),
                (f"{entry.name} save", printed(r"(\w{3})\w+ Saving Throw:", entry.text), saved["ability"].title()),
                (f"{entry.name} half", str("Half damage" in entry.text), halves),
            ]
        if any(escapes):
            figures.append(
                (f"{entry.name} escape", printed(r"escape DC (\d+)", entry.text), next(filter(None, escapes)))
            )
    yield from (f"{name} {ours} against {text}" for name, text, ours in figures if text not in (None, str(ours)))
