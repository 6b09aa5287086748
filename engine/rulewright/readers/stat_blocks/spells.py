"""Reads the spells that an entry casts."""

import re
import string
from collections.abc import Mapping
from typing import NamedTuple

from rulewright.readers.found import as_key

from .words import SOMEONE, search, sentences

_GROUP = re.compile(
    r"(?:Cantrips \(at will\)|at will|(?P<uses>\d)/day(?: each)?"
    r"|(?P<level>\d)\w\w[- ]level \((?P<slots>\d) slots?\)): ?",
    re.I,
)
_CASTS = re.compile(
    rf"{SOMEONE} (?:[^.]* and )?(?:can innately |innately |can )?casts? (?:the )?(?P<spells>.*?)(?: spell)?"
    r"(?: on itself| on that creature| twice| in response to the spell's trigger)?"
    r"(?:, (?:requiring|using).*|\.(?: .*)?)$",
    re.I,
)
# They have no part in a fight that has no map, so leaving them out loses nothing.
_PEACEFUL = """
    alarm animal_messenger arcane_eye arcane_lock augury clairvoyance commune commune_with_nature comprehend_languages
    control_weather create_food_and_water creation dancing_lights detect_evil_and_good detect_magic
    detect_poison_and_disease detect_thoughts dimension_door disguise_self divination druidcraft elementalism
    etherealness feather_fall find_familiar fly guidance identify jump knock legend_lore levitate light locate_creature
    locate_object longstrider long_strider mage_hand major_image mending message minor_illusion misty_step nondetection
    pass_without_trace prestidigitation project_image raise_dead remove_curse resurrection scrying sending
    silent_image speak_with_animals speak_with_dead speak_with_plants teleport thaumaturgy tongues true_seeing
    unseen_servant water_breathing water_walk wind_walk word_of_recall zone_of_truth
"""
PEACEFUL = frozenset(_PEACEFUL.split())
HIGHEST_SLOT = 5


class Cast(NamedTuple):
    name: str
    uses: int | None
    """A day. None is at will."""
    level: int | None
    slots: int | None = None
    """Of its level, which it shares with that level's other spells."""
    is_spent: bool = False
    """It was cast before the fight, and the block's figures hold it."""

    @property
    def key(self) -> str:
        return as_key(self.name)


def read_casts(text: str) -> list[Cast]:
    groups = list(_GROUP.finditer(text))
    if not groups:
        found = _CASTS.match(text)
        return _listed(found["spells"], None, None) if found and not search(r"^one of|:", found["spells"]) else []
    casts = []
    for group, end in zip(groups, [*(each.start() for each in groups[1:]), len(text)], strict=True):
        uses, level, slots = (int(group[name] or 0) or None for name in ("uses", "level", "slots"))
        casts += [cast._replace(slots=slots) for cast in _listed(text[group.end() : end], uses, level)]
    return casts


def caster_fields(text: str, scores: Mapping[str, int]) -> dict[str, int]:
    """What the entry tells of the caster's sheet."""
    fields: dict[str, int] = {}
    if dc := search(r"spell save DC (\d\d?)", text):
        fields |= {"spell_dc": int(dc[1]), "spell_attack": int(dc[1]) - 8}
    if bonus := search(r"([-+]\d\d?) to hit with spell", text):
        fields["spell_attack"] = int(bonus[1])
    if ability := search(r"using (\w{3})\w+ as (?:the )?spell-?casting|spellcasting ability is (\w{3})", text):
        fields["spell_bonus"] = scores.get((ability[1] or ability[2]).lower(), 10) // 2 - 5
    if level := search(r"(\d\d?)\w\w-level spellcaster", text):
        fields["level"] = max(1, min(10, int(level[1])))
    slots = (group for group in _GROUP.finditer(text) if 0 < int(group["level"] or 0) <= HIGHEST_SLOT)
    return fields | {f"slots_{group['level']}": int(group["slots"]) for group in slots}


def beside_the_casts(text: str) -> list[str]:
    """The sentences of an entry with no list of spells that say more than what it casts."""
    return [] if _GROUP.search(text) else sentences(text)[1:]


def _listed(text: str, uses: int | None, level: int | None) -> list[Cast]:
    casts = []
    for item in re.split(r"(?:, (?:or )?| or )(?![^()]*\))", text.strip(" .:;")):
        name, _, aside = item.partition("(")
        version = search(r"level (\d)", aside)
        is_spent = bool(search("included in|before combat", aside))
        title = string.capwords(name.strip(" .")).replace(" Of ", " of ") if name.islower() else name.strip(" .")
        casts.append(Cast(title, uses, int(version[1]) if version else level, is_spent=is_spent))
    return [cast for cast in casts if cast.name]
