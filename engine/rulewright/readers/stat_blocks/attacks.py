"""Reads an entry that is an attack roll or a saving throw."""

import re

from .clauses import DRAIN, Clauses, Fields, Read, Reading, circumstance_in, damage_fields, damage_parts
from .targets import area_in, read_lead, read_whom
from .words import ABILITY, DAMAGE, SIZE, SOMEONE, search, sentences

_ATTACK = re.compile(
    r"(?P<reach>melee or ranged|melee|ranged) (?:weapon |(?P<spell>spell) )?attack(?: roll)?: ?(?P<bonus>[-+] ?\d\d?)"
    r"(?: to hit)?(?: \((?P<aside>[^()]*)\))?(?P<whom>.{0,160}?) Hit(?:: ?| (?=\d))(?P<hit>.*)",
    re.I,
)
_SAVE = re.compile(rf"({ABILITY}) Saving Throw: DC (\d\d?)([^.]*)\.", re.I)
_OUTCOME = re.compile(r"(?:^| )((?:First |Second |Subsequent )?Failures?(?: or Success| by \d+ or More)?|Success): ")
_OLD_SAVE = re.compile(rf"must (?:succeed on|make) a DC \d\d? (?:{ABILITY}) saving throw", re.I)
ONCE_A_ROUND = rf" ?(?:Failure or Success: )?{SOMEONE} can't take this action again until the start of its next turn\."
_OF_A_SAVE = ("ability", "dc", "magical")
_WORSE = r"(?:,? instead of the \w+ condition,?)"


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
    whom = read_whom(found["whom"])
    unread += [] if whom.is_understood and whom.number == 1 else [found["whom"].strip(", ")]
    half, failure = reading.fields.pop("half", False), reading.failure
    save_fields: Fields = {key: reading.fields.pop(key) for key in _OF_A_SAVE if key in reading.fields}
    save_fields |= {**damage_fields(failure.parts), **({"half": True} if half else {})}
    if reading.fields.pop("once_each", None) or reading.fields.pop("once_ever", None):
        unread.append("(whoever saves is immune to it)")
    fields = {
        "is": "attack",
        "to_hit": int(found["bonus"].replace(" ", "")),
        "reach": {"melee": None, "ranged": "ranged"}.get(found["reach"].lower(), "either"),
        "spell": bool(found["spell"]) or None,
        **damage_fields(reading.hit.parts),
        "advantage_when": advantage,
        **whom.limits,
        **reading.fields,
        "inflicts": reading.hit.effects or None,
        "save": save_fields if failure.parts or failure.effects else None,
        "on_failure": failure.effects or None,
    }
    if "fells_at" in fields:
        return None
    return _finished(fields, reading, unread) if reading.hit.parts or reading.hit.effects or fields["save"] else None


def read_save(text: str) -> Read | None:
    clauses = Clauses()
    if found := _SAVE.search(text):
        lead, aimed = text[: found.start()], found[3]
        _read_outcomes(clauses, found[1], found[2], text[found.end() :])
    elif found := _OLD_SAVE.search(text):
        *before, aimed = sentences(text[: found.start()]) or [""]
        lead = " ".join(before)
        clauses.read(text[found.start() :])
    else:
        return None
    reading, whom, scene = _without_empty_effects(clauses.reading), read_whom(aimed), read_lead(lead)
    # With dice or a DC before it, this save is only one part of something longer.
    is_beyond_us = search(r"\bunderwater\b|^Trigger:|\dd\d|\bDC\b", lead + aimed)
    if is_beyond_us or not (reading.failure.parts or reading.failure.effects):
        return None
    own, area = dict(reading.fields), whom.area or area_in(lead)
    for effect in reading.failure.effects:
        effect |= {"holds": whom.holds} if whom.holds > 1 else {}
    is_close = search(r"within (5|10) f|'s (destination )?space|whose space", lead + aimed)
    count = whom.number or (None if area else 2)
    fields = {
        "is": "save",
        "ability": own.pop("ability"),
        "dc": own.pop("dc"),
        **(area if area and count in (None, 1) else {"reach": "melee" if is_close else None}),
        "up_to": None if count == 1 else count,
        **scene.fields,
        **whom.limits,
        **damage_fields(reading.failure.parts),
        "half": None if own.pop("half", False) or not reading.failure.parts else False,
        **own,
        "on_failure": reading.failure.effects or None,
    }
    reading.guesses += [] if area or whom.number else [f"has no area to go by, so it was taken to catch {count}"]
    unread = scene.unread + ([] if whom.is_understood else [aimed.strip(", ")])
    return _finished(fields, reading, unread)


def read_unavoidable(text: str) -> Read | None:
    """Harm with no roll against it: a burst round the monster, or the swallowing of someone whom it holds."""
    clauses = Clauses()
    if found := search(rf"^{SOMEONE} swallows a ({SIZE}) or smaller target it is grappling\. (.*)", text):
        effect = clauses.begin(ailment="swallowed")
        clauses.read(found[2])
        fields = {"is": "unavoidable", "size": found[1].lower(), "only_if": ["grappled"], "inflicts": [effect]}
        return Read(fields, clauses.reading.unread) if "damage" in effect else None
    found = search(rf"^(?:{SOMEONE} teleports [^.,]*, and )?(each creature [^.]*?) takes ({DAMAGE})\.$", text)
    if found and (whom := read_whom(found[1].replace("the space it left", "it"))).area and whom.is_understood:
        fields = {"is": "unavoidable", **whom.area, **whom.limits, **damage_fields(damage_parts(found[2]))}
        return None if "spares" in fields else Read(fields, [])
    return None


def _without_empty_effects(reading: Reading) -> Reading:
    for effects in (reading.hit.effects, reading.failure.effects):
        for effect in [each for each in effects if each.get("conditions") == []]:
            del effect["conditions"]
            if "no_healing" not in effect:
                effects.remove(effect)
    return reading


def _finished(fields: Fields, reading: Reading, unread: list[str]) -> Read:
    given = {key: value for key, value in fields.items() if value is not None}
    return Read(given, unread + reading.unread, tuple(reading.guesses))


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
        if label == "Failure or Success" and clauses.reading.failure.parts and search(rf"^{DRAIN}\.$", words):
            clauses.read(words)
            continue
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
