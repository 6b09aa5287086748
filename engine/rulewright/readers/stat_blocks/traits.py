"""Reads traits and reactions, most of which are known by their names."""

import re

from rulewright.readers.found import as_key

from .attacks import read_save
from .blocks import Entry
from .clauses import Clauses, Fields, Read, damage_fields, damage_parts
from .targets import area_in
from .words import CONDITION, DAMAGE, DAMAGE_TYPE, DICE, SOMEONE, search, sentences, words_in

# They hold no figures, so the feature of that name says it all.
_BY_NAME = """
    aura_of_authority aversion_to_fire blood_frenzy bloodied_frenzy bloodied_fury blurred_form evasion
    greater_magic_resistance magic_resistance pack_tactics swarm undead_fortitude uncanny_dodge
"""
# They are about moving, sensing, sunlight and water, or what happens long after a fight.
_NO_BEARING = """
    abduct aberrant_ground aggressive agile air_form amorphous amphibious aquatic_charge beast_of_burden bubble_dash
    compression confer_fire_resistance coven_magic cunning_action deathless_agility destroy_metal detect devils_sight
    divine_awareness earth_glide echolocation ephemeral ethereal_jaunt ethereal_sight ethereal_stride etherealness
    false_appearance flyby forbiddance freeze heart_sight hold_breath ice_walk ignited_illumination illumination
    illusory_appearance immutable_form incorporeal_movement incubus_form inscrutable iron_scent jumper
    labyrinthine_recall leap limited_amphibiousness limited_telepathy magic_weapons mimicry nimble_escape
    probing_telepathy prowl pursuit reactive_heads read_thoughts reel running_leap sense_magic shadow_stealth
    shape_shift shapechanger shark_telepathy shielded_mind shriek siege_monster snow_camouflage soul_bag
    speak_with_beasts_and_plants spider_climb spirit_jar standing_leap stone_camouflage succubus_form telepathic_bond
    teleport training transparent treasure_sense tree_stride troll_spawn tunneler underwater_camouflage
    vampire_weakness vampiric_connection water_breathing water_form web_sense web_walker wishes
"""
CHARGE = re.compile(
    rf"if {SOMEONE} moves at least \d+ feet straight toward a \w+ and then hits it with an? (?P<attack>[\w ]+?) attack"
    r" on the same turn, (?P<then>.*)",
    re.I,
)
_REGENERATES = (
    r"regains \d+ hit points at the start of (each of )?its turns?( if it has at least 1 hit point)?\.$"
    r"|takes [\w, ]+ damage, this trait doesn't function"
)
_ABLE = r" (?:while it doesn't have|unless [\w ]+ has) the Incapacitated condition"
_BY_NAME_KEYS, _NO_BEARING_KEYS = frozenset(_BY_NAME.split()), frozenset(_NO_BEARING.split())


def has_no_bearing(entry: Entry) -> bool:
    key = as_key(entry.name)
    is_known = key in _NO_BEARING_KEYS or key.startswith("keen_") or key.endswith("_restoration")
    only_moves = re.fullmatch(rf"{SOMEONE} moves up to (?:half )?its [\w ]+\.", entry.text, re.I)
    # A homebrew Leap may well end in a blow.
    is_told_elsewhere = entry.section == "traits" and search(r"\(included in the attacks?\)\.$", entry.text)
    return bool(is_told_elsewhere or ((is_known or only_moves) and not _does_harm(entry.text, "saving throw")))


def _does_harm(text: str, *more_signs: str) -> bool:
    signs = (r"attack roll:|to hit|\d\)? (\w+ )?damage(?! if it ends its turn inside)|\bDC \d+ \w+ sav", *more_signs)
    imposes = rf"\b(target|creature|enemy)\b[\w ]* (has the|is|be|becomes|knocked) ({CONDITION})\b(?! by)"
    return bool(search("|".join(signs), text) or search(imposes, re.sub(r"(?i)\b(if|unless) [^,.]*", "", text)))


def read_trait(entry: Entry) -> Read | None:
    key, text = as_key(entry.name), entry.text
    if key in _BY_NAME_KEYS:
        return Read({"is": key}, [each for each in sentences(text) if _does_harm(each)])
    if key == "reckless":
        return Read({"is": "reckless_attack"}, [])
    if key in ("martial_advantage", "sneak_attack") and (dice := search(rf"an extra \d* ?\(?({DICE})\)? damage", text)):
        fields = {"dice": dice[1].replace(" ", ""), "or_advantage": key == "sneak_attack" or None}
        return Read({"is": "ganging_up", **{name: value for name, value in fields.items() if value}}, [])
    if key == "legendary_resistance" and (uses := search(r"(\d)/day", entry.limit)):
        return Read({"is": key, "uses": int(uses[1])}, [])
    if key == "regeneration" and (amount := search(r"regains (\d{1,3}) hit points at the start", text)):
        stopped_by = words_in(DAMAGE_TYPE, " ".join(each for each in sentences(text) if "function" in each))
        fields = {"points": int(amount[1]), "stopped_by": stopped_by}
        unread = [each for each in sentences(text) if not search(_REGENERATES, each) or search("sun|water", each)]
        return Read({"is": key, **{name: value for name, value in fields.items() if value}}, unread)
    if key.endswith("_absorption") and len(kinds := words_in(DAMAGE_TYPE, text)) == 1 and search("equal to", text):
        return Read({"is": "absorption", "damage_type": kinds[0]}, [])
    if parry := search(r"adds (\d\d?) to its AC against (?:that|the|one melee) attack[^.]*?(\.|, and .*)(.*)", text):
        more = sentences((parry[2] + parry[3]).strip(" .,"))
        return Read({"is": "parry", "bonus": int(parry[1])}, [each for each in more if not each.startswith("To do so")])
    if search(rf"^{SOMEONE} (has the invisible condition|is invisible)\.$", text):
        return Read({"is": "unseen"}, [])
    return _harmful_trait(text)


def add_charge(text: str, features: dict[str, Fields]) -> list[str] | None:
    """In 2014 a charge is a trait that adds to an attack. Gives what was not understood, or None if nothing was."""
    found = CHARGE.match(text)
    attack = next((each for name, each in features.items() if found and _is_same(name, found["attack"])), {})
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


def _is_same(name: str, other: str) -> bool:
    return as_key(name).removesuffix("s") == as_key(other).removesuffix("s")


def _harmful_trait(text: str) -> Read | None:
    able = {"while_able": True} if search(_ABLE, text) else {}
    text = re.sub(_ABLE, "", text)
    first, *rest = sentences(text) or [""]
    damage = damage_fields(damage_parts(first))
    if search(
        rf"^a creature that (touches {SOMEONE} or )?hits [\w ]+ with a melee attack[\w ]* takes {DAMAGE}\.$", first
    ):
        return Read({"is": "retort", "harm": damage["damage"], "harm_type": damage["damage_type"]}, rest)
    is_each_turn = search(rf"^at the (start|end) of each of (its|{SOMEONE}'s) turns, each creature", first)
    if is_each_turn and damage and (area := area_in(first)) and not search("saving throw", first):
        proviso = re.sub(r"^.*\d\)? \w+ damage\W*", "", first)
        aura = {"is": "harmful_aura", "feet": area["feet"], **damage, **able}
        return None if search(r"\b(if|unless|while)\b", first) else Read(aura, [*filter(None, [proviso]), *rest])
    if not (save := read_save(text)):
        return None
    kind = "death_burst" if search(r"when (it|the \w+) dies", first) else "noxious_aura"
    if kind == "noxious_aura" and not search("that starts its turn", text):
        return None
    keys = ["ability", "dc", "feet", "damage", "damage_type", "extra", "half", "on_failure"]
    keys += [] if kind == "death_burst" else ["once_each", "once_ever", "spares", "while_able"]
    fields = {key: value for key, value in (save.fields | able).items() if key in keys}
    if (
        save.fields.keys() & {"size", "only_if", "spares", "drains", "fells_at"}
    ) - fields.keys() or "feet" not in fields:
        return None
    unread = [each for each in save.unread if not search(r"gains a new body|when (it|the [\w ]+) dies", each)]
    return Read({"is": kind, **fields}, unread)
