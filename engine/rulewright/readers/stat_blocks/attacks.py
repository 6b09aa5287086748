"""Reads an entry that is an attack roll or a saving throw."""

import re
from typing import NamedTuple

from .clauses import Clauses, Fields, Reading, circumstance_in, damage_fields
from .words import ABILITY, CONDITION, CREATURE_TYPE, SIZE, SOMEONE, search, sentences, words_in

_ATTACK = re.compile(
    r"(?P<reach>melee or ranged|melee|ranged) (?:weapon |(?P<spell>spell) )?attack(?: roll)?: ?(?P<bonus>[-+] ?\d\d?)"
    r"(?: to hit)?(?: \((?P<aside>[^()]*)\))?(?P<whom>.{0,160}?) Hit: ?(?P<hit>.*)",
    re.I,
)
_SAVE = re.compile(rf"({ABILITY}) Saving Throw: DC (\d\d?)([^.]*)\.", re.I)
_OUTCOME = re.compile(r"(?:^| )((?:First |Second |Subsequent )?Failures?(?: or Success| by \d+ or More)?|Success): ")
_OLD_SAVE = re.compile(rf"must (?:succeed on|make) a DC \d\d? (?:{ABILITY}) saving throw", re.I)
ONCE_A_ROUND = rf" ?(?:Failure or Success: )?{SOMEONE} can't take this action again until the start of its next turn\."
_AREAS = (
    ("cone", r"(\d+)[- ]foot cone"),
    ("line", r"(\d+)[- ]foot[- ](?:long, \d+-foot-wide )?line|line that is (\d+) feet long"),
    ("sphere", r"(\d+)[- ]foot[- ]radius"),
    ("cube", r"(\d+)[- ]foot cube"),
    ("emanation", r"(\d+)[- ]foot emanation|(?:each|any) [^.]*?within (\d+) f(?:ee)?t"),
)
_WORSE = r"(?:,? instead of the \w+ condition,?)"


class Read(NamedTuple):
    fields: Fields
    unread: list[str]


def read_attack(text: str) -> Read | None:
    if not (found := _ATTACK.match(text)):
        return None
    clauses, (on_hit, *save) = Clauses(), _SAVE.split(found["hit"], maxsplit=1)
    clauses.read(on_hit.strip())
    if save and clauses.is_stopped:
        clauses.reading.unread.append(found["hit"][len(on_hit) :])
    elif save:
        _read_outcomes(clauses, save[0], save[1], save[3])
    reading = _without_empty_effects(clauses.reading)
    advantage = circumstance_in(found["aside"]) if search("^with advantage if", found["aside"] or "") else None
    unread = [found["aside"]] if found["aside"] and not advantage else []
    half, failure = reading.fields.pop("half", False), reading.failure
    save_fields: Fields = {key: reading.fields.pop(key) for key in ("ability", "dc") if key in reading.fields}
    save_fields |= {**damage_fields(failure.parts), **({"half": True} if half else {})}
    reading.fields.pop("once_each", None)
    fields = {
        "is": "attack",
        "to_hit": int(found["bonus"].replace(" ", "")),
        "reach": {"melee": None, "ranged": "ranged"}.get(found["reach"].lower(), "either"),
        "spell": bool(found["spell"]) or None,
        **damage_fields(reading.hit.parts),
        "advantage_when": advantage,
        "only_if": words_in(CONDITION, found["whom"]) or None,
        **reading.fields,
        "inflicts": reading.hit.effects or None,
        "save": save_fields if failure.parts or failure.effects else None,
        "on_failure": failure.effects or None,
    }
    return _finished(fields, reading, unread) if reading.hit.parts or reading.hit.effects or fields["save"] else None


def read_save(text: str) -> Read | None:
    clauses = Clauses()
    if found := _SAVE.search(text):
        lead, whom = text[: found.start()], found[3]
        _read_outcomes(clauses, found[1], found[2], text[found.end() :])
    elif found := _OLD_SAVE.search(text):
        *before, whom = sentences(text[: found.start()]) or [""]
        lead = " ".join(before)
        clauses.read(text[found.start() :])
    else:
        return None
    reading, area = _without_empty_effects(clauses.reading), area_in(whom) or area_in(lead)
    if not (reading.failure.parts or reading.failure.effects) or search(r"\bunderwater\b|^Trigger:", lead + whom):
        return None
    own, size = dict(reading.fields), search(rf"({SIZE}) or smaller", whom)
    only_if = words_in(CONDITION, whom)
    spared = words_in(CREATURE_TYPE, " ".join(re.findall(r"isn't an? \w+|non-\w+", whom)))
    fields = {
        "is": "save",
        "ability": own.pop("ability"),
        "dc": own.pop("dc"),
        **(area or {"reach": "melee" if search(r"within (5|10) f|'s space", whom) else None}),
        "up_to": 2 if not area and search(r"\beach\b", whom) else None,
        "size": size and size[1].lower(),
        "only_if": only_if or None,
        "spares": spared or None,
        **damage_fields(reading.failure.parts),
        "half": None if own.pop("half", False) or not reading.failure.parts else False,
        **own,
        "on_failure": reading.failure.effects or None,
    }
    # Words before the save set the scene, unless they hold rules of their own.
    unread = [each for each in sentences(lead) if search(rf"\dd\d|\bDC\b|\b({CONDITION})\b", each)]
    unread += [whom.strip(", ")] if search(r"hit points|automatically|humanoid", whom) else []
    return _finished(fields, reading, unread)


def _without_empty_effects(reading: Reading) -> Reading:
    for effects in (reading.hit.effects, reading.failure.effects):
        for effect in [each for each in effects if each.get("conditions") == []]:
            del effect["conditions"]
            if "no_healing" not in effect:
                effects.remove(effect)
    return reading


def area_in(text: str) -> Fields:
    for shape, pattern in _AREAS:
        if found := search(pattern, text):
            return {"area": shape, "feet": int(next(filter(None, found.groups())))}
    return {}


def _finished(fields: Fields, reading: Reading, unread: list[str]) -> Read:
    return Read({key: value for key, value in fields.items() if value is not None}, unread + reading.unread)


def _read_outcomes(clauses: Clauses, ability: str, dc: str, text: str) -> None:
    """The 2024 wording, in which each outcome has a label."""
    clauses.reading.fields |= {"ability": ability[:3].lower(), "dc": int(dc)}
    clauses.is_failure = True
    before, *parts = _OUTCOME.split(text)
    clauses.reading.unread += sentences(before.strip())
    for label, words in zip(parts[::2], parts[1::2], strict=True):
        if label in ("Failure", "First Failure"):
            clauses.read(words)
            continue
        if label == "Success" and (half := re.match(r"Half damage(?: only)?[.,]? ?(?:and )?", words)):
            clauses.reading.fields["half"], words = True, words[half.end() :]
        other = Clauses()
        other.is_failure = True
        other.read(re.sub(_WORSE, "", words))
        effects, more = clauses.reading.failure.effects, other.reading
        if label == "Second Failure" and effects and len(more.failure.effects) == 1 and not more.unread:
            (worse,) = more.failure.effects
            effects[-1]["worsens"] = {"to": worse.pop("conditions", ["stunned"])[0], **worse}
        elif more.failure.parts or more.failure.effects or more.unread:
            clauses.reading.unread.append(f"{label}: {words}")
        else:
            clauses.reading.fields |= more.fields
