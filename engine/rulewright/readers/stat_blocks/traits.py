"""Reads traits and reactions, most of which are known by their names."""

import re

from rulewright.readers.found import as_key

from .attacks import Read, area_in, read_save
from .blocks import Entry
from .clauses import Clauses, Fields, damage_fields, damage_parts
from .words import DAMAGE, DAMAGE_TYPE, SOMEONE, search, sentences, words_in

# They hold no figures, so the feature of that name says it all.
_BY_NAME = """
    aura_of_authority aversion_to_fire blood_frenzy bloodied_frenzy bloodied_fury blurred_form evasion magic_resistance
    pack_tactics swarm undead_fortitude uncanny_dodge
"""
# They are about moving, sensing, sunlight and water, or what happens long after a fight.
_NO_BEARING = """
    abduct aberrant_ground aggressive agile air_form amorphous amphibious aquatic_charge beast_of_burden bubble_dash
    compression confer_fire_resistance coven_magic cunning_action deathless_agility destroy_metal detect devils_sight
    divine_awareness earth_glide echolocation ephemeral ethereal_jaunt ethereal_sight ethereal_stride etherealness
    false_appearance flyby forbiddance freeze heart_sight hold_breath ice_walk ignited_illumination illumination
    illusory_appearance immutable_form incorporeal_movement incubus_form inscrutable iron_scent jumper
    labyrinthine_recall leap limited_amphibiousness mimicry nimble_escape probing_telepathy prowl pursuit
    reactive_heads read_thoughts reel running_leap sense_magic shadow_stealth shape_shift shapechanger shark_telepathy
    shielded_mind shriek siege_monster snow_camouflage soul_bag speak_with_beasts_and_plants spider_climb spirit_jar
    standing_leap stone_camouflage succubus_form telepathic_bond teleport training transparent treasure_sense
    tree_stride troll_spawn tunneler vampire_weakness vampiric_connection water_breathing water_form web_sense
    web_walker wishes
"""
CHARGE = re.compile(
    rf"if {SOMEONE} moves at least \d+ feet straight toward a \w+ and then hits it with an? (?P<attack>[\w ]+?) attack"
    r" on the same turn, (?P<then>.*)",
    re.I,
)
_BY_NAME_KEYS, _NO_BEARING_KEYS = frozenset(_BY_NAME.split()), frozenset(_NO_BEARING.split())


def has_no_bearing(entry: Entry) -> bool:
    key = as_key(entry.name)
    is_known = key in _NO_BEARING_KEYS or key.startswith("keen_") or key.endswith("_restoration")
    only_moves = re.fullmatch(rf"{SOMEONE} moves up to (?:half )?its [\w ]+\.", entry.text, re.I)
    # A homebrew Leap may well end in a blow.
    return bool(is_known or only_moves) and not search(r"saving throw|attack roll:|to hit", entry.text)


def read_trait(entry: Entry) -> Read | None:
    key, text = as_key(entry.name), entry.text
    if key in _BY_NAME_KEYS:
        return Read({"is": key}, [])
    if key == "legendary_resistance" and (uses := search(r"(\d)/day", entry.limit)):
        return Read({"is": key, "uses": int(uses[1])}, [])
    if key == "regeneration" and (amount := search(r"regains (\d{1,3}) hit points at the start", text)):
        stopped_by = words_in(DAMAGE_TYPE, text)
        fields = {"points": int(amount[1]), "stopped_by": stopped_by}
        unread = [each for each in sentences(text) if search("sunlight|water|dies only if", each)]
        return Read({"is": key, **{name: value for name, value in fields.items() if value}}, unread)
    if key.endswith("_absorption") and (kinds := words_in(DAMAGE_TYPE, text)):
        return Read({"is": "absorption", "damage_type": kinds[0]}, [])
    if parry := search(r"adds (\d\d?) to its AC against (?:that|the|one melee) attack[^.]*?(\.|, and .*)(.*)", text):
        return Read({"is": "parry", "bonus": int(parry[1])}, sentences((parry[2] + parry[3]).strip(" .,")))
    if search(rf"^{SOMEONE} has the invisible condition\.$", text):
        return Read({"is": "unseen"}, [])
    return _harmful_trait(text)


def add_charge(text: str, features: dict[str, Fields]) -> list[str] | None:
    """In 2014 a charge is a trait that adds to an attack. Gives what was not understood, or None if nothing was."""
    found = CHARGE.match(text)
    attack = next((each for name, each in features.items() if found and as_key(name) == as_key(found["attack"])), {})
    if not found or "damage" not in attack or attack.keys() & {"instead", "save"}:
        return None
    clauses = Clauses()
    clauses.reading.hit.parts.append(attack)
    clauses.read(found["then"], {"charging": True})
    reading = clauses.reading
    if "instead" in reading.fields:
        attack["instead"] = reading.fields["instead"]
    if reading.failure.effects and not reading.failure.parts:
        attack["save"] = {key: reading.fields[key] for key in ("ability", "dc")}
        attack["on_failure"] = [{**each, "charging": True} for each in reading.failure.effects]
    is_all_used = not (reading.failure.parts or reading.hit.effects or reading.hit.parts[1:])
    return (reading.unread if is_all_used else [found["then"]]) if attack.keys() & {"instead", "save"} else None


def _harmful_trait(text: str) -> Read | None:
    first, *rest = sentences(text) or [""]
    damage = damage_fields(damage_parts(first))
    if search(
        rf"^a creature that (touches {SOMEONE} or )?hits [\w ]+ with a melee attack[\w ]* takes {DAMAGE}\.$", first
    ):
        return Read({"is": "retort", "harm": damage["damage"], "harm_type": damage["damage_type"]}, rest)
    is_each_turn = search(rf"^at the (start|end) of each of (its|{SOMEONE}'s) turns, each creature", first)
    if is_each_turn and damage and (area := area_in(first)) and not search("saving throw", first):
        return Read({"is": "harmful_aura", "feet": area["feet"], **damage}, rest)
    if not (save := read_save(re.sub(r" while it doesn't have the Incapacitated condition", "", text))):
        return None
    kind = "death_burst" if search(r"when (it|the \w+) dies", first) else "noxious_aura"
    if kind == "noxious_aura" and not search("that starts its turn", text):
        return None
    keys = ("ability", "dc", "feet", "damage", "damage_type", "extra", "half", "on_failure")
    fields = {key: save.fields[key] for key in (*keys, *["once_each"] * (kind != "death_burst")) if key in save.fields}
    return Read({"is": kind, **fields}, [each for each in save.unread if not search("gains a new body", each)])
