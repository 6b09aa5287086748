"""Stat blocks of our own making, in both wordings and in every shape that GMs have them."""

import functools
import random
import re

import pytest
import yaml

import rulewright
from helpers import cli
from rulewright.api.importing import import_tables
from rulewright.api.rulesets import program_of
from rulewright.frontends.server.service import Service
from rulewright.readers.found import Findings
from rulewright.readers.stat_blocks.files import read_stat_blocks
from rulewright.reports.exchange.rulesets import Base

NEW = """\
Fen Tyrant
Huge Monstrosity, Neutral Evil
AC 16 Initiative +5 (15)
HP 138 (12d12 + 60)
Speed 30 ft., Fly 40 ft.
MOD SAVE MOD SAVE MOD SAVE
Str 22 +6 +6 Dex 12 +1 +5 Con 20 +5 +5
Int 7 −2 −2 Wis 14 +2 +6 Cha 16 +3 +3
Resistances Cold
Immunities Acid, Poison; Exhaustion, Poisoned
Senses Darkvision 60 ft.; Passive Perception 12
Languages None
CR 9 (XP 5,000; PB +4)
Traits
Legendary Resistance (2/Day). Twice a day it shrugs off a failed save.
Mire Walker. No bog slows the tyrant.
Actions
Multiattack. The tyrant makes one Maw attack and two Tail Lash attacks.
Maw. Melee Attack Roll: +10, reach 10 ft. Hit: 19 (3d8 + 6) Piercing damage plus 7 (2d6) Acid damage. If it is Large or smaller, that creature has the Grappled condition (escape DC 16), and until this grapple ends it also has the Restrained condition.
Tail Lash. Melee Attack Roll: +10, reach 15 ft. Hit: 13 (2d6 + 6) Bludgeoning damage, and the target forgets its own name.
Spellcasting. The tyrant knows these, using Charisma as the spellcasting ability (spell save DC 15):
At Will: Detect Magic, Shatter
1/Day Each: Bog Lights, Cone of Cold
Reeking Belch (Recharge 5–6). Constitution Saving Throw: DC 17, every enemy in a 30-foot Cone. Failure: 35 (10d6) Poison damage, and the target has the Poisoned condition until the end of the tyrant's next turn. Success: Half damage only.
Legendary Actions
Legendary Action Uses: 2. They come between turns.
Flick. The tyrant makes one Tail Lash attack.
"""
TYRANT = {
    "challenge": 9,
    "xp": 5000,
    "size": "huge",
    "creature_type": "monstrosity",
    "hp": 138,
    "ac": 16,
    "scores": {"str": 22, "dex": 12, "con": 20, "int": 7, "wis": 14, "cha": 16},
    "saves": {"dex": 5, "wis": 6},
    "initiative": 5,
    "flies": True,
    "resistances": ["cold"],
    "immunities": ["acid", "poison"],
    "condition_immunities": ["exhausted", "poisoned"],
    "monster": True,
    "attacks": 0,
    "tactics": "random_foe",
    "spell_dc": 15,
    "spell_attack": 7,
    "spell_bonus": 3,
    "legendary_actions": 2,
    "features": {
        "Reeking Belch": {"is": "save", "ability": "con", "dc": 17, "area": "cone", "feet": 30, "damage": "10d6", "damage_type": "poison", "on_failure": [{"conditions": ["poisoned"], "lasts": "source_turn_end"}], "recharge": 5},
        "Cone of Cold": {"uses": 1},
        "Multiattack": {"attacks": [{"times": 1, "of": ["Maw"]}, {"times": 2, "of": ["Tail Lash"]}]},
        "Maw": {"is": "attack", "to_hit": 10, "damage": "3d8+6", "damage_type": "piercing", "extra": [{"damage": "2d6", "damage_type": "acid"}], "inflicts": [{"conditions": ["grappled", "restrained"], "size": "large", "lasts": "escape", "dc": 16}]},
        "Shatter": {"at_will": True},
        "Tail Lash": {"is": "attack", "to_hit": 10, "damage": "2d6+6", "damage_type": "bludgeoning"},
        "Flick": {"is": "one_of", "of": ["Tail Lash"], "takes": "legendary"},
        "legendary_resistance": {"uses": 2},
    },
    "left_out": ["Mire Walker", "Tail Lash (in part)", "Bog Lights"],
}  # fmt: skip
OLD = """\
Keeper of the Sluice
Medium humanoid (any race), lawful evil
Armor Class 15 (scale mail)
Hit Points 52 (8d8 + 16)
Speed 30 ft.
STR DEX CON INT WIS CHA
16 (+3) 13 (+1) 14 (+2) 10 (+0) 11 (+0) 8 (−1)
Saving Throws Str +5, Con +4
Damage Resistances cold; bludgeoning from nonmagical attacks
Condition Immunities frightened
Senses passive Perception 10
Languages Common
Challenge 1/2 (100 XP)
Pack Tactics. The keeper fights better beside a friend.
ACTIONS
Multiattack. The keeper makes three attacks: two with its boathook and one with its eel.
Boathook. Melee Weapon Attack: +5 to hit, reach 10 ft., one target. Hit: 7 (1d8 + 3) piercing damage, or 8 (1d10 + 3) piercing damage if used with two hands. If the target is a creature, it must succeed on a DC 13 Strength saving throw or be knocked prone.
Eel. Melee Weapon Attack: +5 to hit, reach 5 ft., one creature. Hit: 5 (1d4 + 3) piercing damage, and the target must make a DC 12 Constitution saving throw, taking 7 (2d6) lightning damage on a failed save, or half as much damage on a successful one.
Sludge Pot. Ranged Weapon Attack: +3 to hit, range 20/60 ft., one target. Hit: 3 (1d4 + 1) acid damage. The target must succeed on a DC 12 Constitution saving throw or be poisoned for 1 minute. A poisoned creature repeats the saving throw at the end of each of its turns, ending the poison on a success.
Open the Gate (1/Day). Water bursts out in a 30-foot line that is 10 feet wide. Each creature in that line must make a DC 13 Dexterity saving throw, taking 21 (6d6) bludgeoning damage on a failed save, or half as much damage on a successful one.
REACTIONS
Parry. The keeper adds 2 to its AC against one melee attack that would hit it.
"""
KEEPER = {
    "challenge": "1/2",
    "xp": 100,
    "size": "medium",
    "creature_type": "humanoid",
    "hp": 52,
    "ac": 15,
    "scores": {"str": 16, "dex": 13, "con": 14, "int": 10, "wis": 11, "cha": 8},
    "saves": {"str": 5, "con": 4},
    "resistances": ["cold", "bludgeoning"],
    "condition_immunities": ["frightened"],
    "monster": True,
    "attacks": 0,
    "tactics": "random_foe",
    "features": {
        "Multiattack": {"attacks": [{"times": 2, "of": ["Boathook"]}, {"times": 1, "of": ["Eel"]}]},
        "Open the Gate": {"is": "save", "ability": "dex", "dc": 13, "area": "line", "feet": 30, "damage": "6d6", "damage_type": "bludgeoning", "uses": 1},
        "Eel": {"is": "attack", "to_hit": 5, "damage": "1d4+3", "damage_type": "piercing", "save": {"ability": "con", "dc": 12, "damage": "2d6", "damage_type": "lightning", "half": True}},
        "Boathook": {"is": "attack", "to_hit": 5, "damage": "1d8+3", "damage_type": "piercing", "save": {"ability": "str", "dc": 13}, "on_failure": [{"conditions": ["prone"]}]},
        "Sludge Pot": {"is": "attack", "to_hit": 3, "reach": "ranged", "damage": "1d4+1", "damage_type": "acid", "save": {"ability": "con", "dc": 12}, "on_failure": [{"conditions": ["poisoned"], "lasts": "save_ends"}]},
        "pack_tactics": {},
        "parry": {"bonus": 2},
    },
    "left_out": ["Exceptions to its resistances"],
}  # fmt: skip
BOTH = {"Fen Tyrant": TYRANT, "Keeper of the Sluice": KEEPER}
FEATURES = {"multiattack", "legendary_resistance", "pack_tactics", "parry", "shatter", "cone_of_cold"}
ENTRY = r"(?m)^([A-Z][\w ]{2,20}(?: \([^()]*\))?\.) "
SECTION = r"(?im)^(traits|actions|reactions|legendary actions)$"


def read(text):
    findings = Findings()
    assert read_stat_blocks(text, "pasted", FEATURES, findings)
    return findings


def sheets(text):
    return {each.name: each.sheet for each in read(text).characters}


def as_markdown(block):
    name, kind, rest = block.split("\n", 2)
    rest = re.sub(SECTION, r"\n### \1\n", re.sub(ENTRY, r"\n***\1*** ", rest))
    rest = re.sub(r"(?m)^(Armor Class|AC|Hit Points|HP|Speed|Senses|Challenge|CR) ", r"- **\1** ", rest)
    rest = re.sub(r"(?m)^(STR.*)\n(.*)", lambda m: f"|{'|'.join(m[1].split())}|\n|{':-:|' * 6}\n|{m[2].replace(') ', ')|')}|", rest)  # fmt: skip
    return "".join(f"> {line}\n" for line in f"## {name}\n*{kind}*\n___\n{rest.replace('Hit:', '*Hit:*')}".split("\n"))


def as_html(block):
    name, rest = block.replace("–", "&ndash;").split("\n", 1)
    rest = re.sub(SECTION, r"<h3>\1</h3>", re.sub(ENTRY, r"<em><strong>\1</strong></em> ", rest))
    return f"<div><h1>{name}</h1>" + "".join(f"<p>{line}</p>" for line in rest.split("\n")) + "</div>"


@pytest.mark.parametrize("shape", [str, as_markdown, as_html])
def test_both_wordings_are_read_in_every_shape(shape):
    found = sheets(shape(NEW) + "\n" + shape(OLD))
    assert found == BOTH
    assert list(found["Fen Tyrant"]["features"])[:3] == ["Reeking Belch", "Cone of Cold", "Multiattack"]


def broken(text, dice):
    """As a PDF's narrow column gives it: a line may end at any space, or inside a long word with a hyphen."""

    def word(found):
        at = dice.randrange(2, len(found[0]) - 2)
        return f"{found[0][:at]}-\n{found[0][at:]}" if dice.random() < 0.1 else found[0]

    often = dice.choice([0.05, 0.2, 0.6])
    return re.sub(" ", lambda _: "\n" if dice.random() < often else " ", re.sub(r"[A-Za-z][a-z]{6,}", word, text))


def test_lines_may_break_anywhere():
    for seed in range(80):
        text = broken(NEW + OLD if seed % 2 else OLD + "\n" * (seed % 4) + NEW, random.Random(seed))
        assert sheets(text) == BOTH, text


def test_it_says_what_it_did_not_understand():
    tyrant, keeper = (" ".join(each.notes) for each in read(NEW + OLD.replace("21 (6d6)", "27 (6d6)")).characters)
    assert 'Tail Lash is played without "the target forgets its own name."' in tyrant
    assert "left out: Mire Walker and Bog Lights" in tyrant
    assert "Detect Magic" in tyrant
    assert "from nonmagical attacks" in keeper
    assert "prints 27 for 6d6" in keeper
    assert "Boathook gives two figures" in keeper
    assert "known by name alone, so played in the usual way: Pack Tactics" in keeper


@pytest.mark.parametrize(
    "rider",
    [
        ". If the target is a Fey, it takes 7 (2d6) Cold damage.",
        ", and the target has the Stunned condition unless it is wet.",
        ", and the target has the Stunned condition until it sneezes.",
        ". At night the bite is worse. The target has the Stunned condition.",
        ", plus 7 (2d6) Cold damage if the moon is full.",
    ],
)
def test_a_rider_with_a_proviso_that_is_not_known_is_not_played(rider):
    sheet = sheets(NEW.replace(", and the target forgets its own name.", rider))["Fen Tyrant"]
    assert sheet["features"]["Tail Lash"] == TYRANT["features"]["Tail Lash"]
    assert "Tail Lash (in part)" in sheet["left_out"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (NEW[: NEW.index("MOD")], "has no six ability scores"),
        (NEW[: NEW.index("Actions")], "has no Actions"),
        (OLD[: OLD.index("piercing damage, and")], "stops in the middle of Eel"),
        (OLD[OLD.index("ACTIONS") :], "this is part of a stat block"),
        (OLD[OLD.index("Medium") :], "has no name"),
        ("It rained all day. No one came to the ford, and\nso we went home.\n", "no table was found"),
    ],
    ids=range(6),
)
def test_half_a_block_or_none_gets_a_clear_message(text, cause):
    with pytest.raises(rulewright.Error, match=cause):
        import_tables([("pasted", text.encode())], "pasted", base=base())


def test_text_that_is_no_block_does_not_become_a_character_for_each_line():
    with pytest.raises(rulewright.Error, match="neither a stat block nor a list"):
        import_tables([("pasted", b"A big toad\nwith many teeth\n")], "pasted", as_characters=True, base=base())


def test_one_broken_block_does_not_cost_the_others():
    findings = read(NEW[: NEW.index("Traits")] + OLD)
    assert [each.name for each in findings.characters] == ["Keeper of the Sluice"]
    assert '"Fen Tyrant" has no Actions' in str(findings.remarks[0])


@functools.cache
def base():
    return Base("fifth-edition-srd", program_of(rulewright.load("fifth-edition-srd")))


def test_a_block_needs_a_ruleset_that_can_play_it():
    ran = cli("import - --extends fifth-edition", OLD)
    assert ran.code != 0
    assert "--extends fifth-edition-srd" in ran.err


def test_imported_monsters_fight(folder):
    (folder / "blocks.txt").write_text(NEW + OLD.replace("Keeper of the Sluice", "Ogre"), encoding="utf-8")
    ran = cli("import blocks.txt --extends fifth-edition-srd -o fen.yaml")
    assert "there is a character called ogre already, so this one is ogre_2" in ran.err
    assert list(yaml.safe_load((folder / "fen.yaml").read_text())["characters"]) == ["fen_tyrant", "ogre_2"]
    (folder / "fight.yaml").write_text(
        "ruleset: fen.yaml\nsides:\n  a: {Tyrant: {like: fen_tyrant}}\n  b: {Keeper: {like: ogre_2}}\n"
    )
    ran = cli("fight fight.yaml --watch 1 --seed 1")
    assert ran.code == 0, ran.err
    assert "Reeking Belch" in ran.out or "Maw" in ran.out


def test_the_server_gives_each_sheet():
    reply = Service([], None).ask("/v1/import", {"text": OLD, "extends": "fifth-edition-srd"})
    (found,) = reply["sheets"].values()
    assert (found["label"], found["sheet"]) == ("Keeper of the Sluice", KEEPER)
    assert found["left_out"] == KEEPER["left_out"]


def with_entry(entry, block=OLD):
    """The last monster read, with one more action."""
    return read(block.replace("REACTIONS", f"{entry}\nREACTIONS")).characters[-1]


SHOCK = "must make a DC 12 Wisdom saving throw or take 7 (2d6) psychic damage."
KICK = "Kick. Melee Weapon Attack: +5 to hit, reach 5 ft., {}. Hit: 7 (2d6) bludgeoning damage."


@pytest.mark.parametrize(
    ("entry", "fields"),
    [
        (KICK.format("one prone creature"), {"only_if": ["prone"]}),
        (KICK.format("one Small or smaller target"), {"size": "small"}),
        (f"Kick. Up to three creatures within 60 ft. of the keeper {SHOCK}", {"up_to": 3, "area": None}),
        (f"Kick. It sends out a line of mud that is 20 ft. long. Each creature in that line {SHOCK}", {"area": "line", "feet": 20}),
        (f"Kick (1/Short Rest). One creature {SHOCK}", {"once_a_rest": True}),
        (f"Kick. One creature {SHOCK.replace('throw', 'throw against this magic')}", {"magical": True}),
        ("Kick. Each creature within 10 feet of the keeper takes 3 (1d6) thunder damage.", {"is": "unavoidable", "feet": 10}),
    ],
    ids=range(7),
)  # fmt: skip
def test_whom_an_action_is_aimed_at_is_played(entry, fields):
    sheet = with_entry(entry).sheet
    assert {name: sheet["features"]["Kick"].get(name) for name in fields} == fields
    assert sheet["left_out"] == KEEPER["left_out"]


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (KICK.format("one target not grappled by the keeper"), "not grappled"),
        (KICK.format("two targets"), "two targets"),
        (f"Kick. One creature that is wearing metal {SHOCK}", "wearing metal"),
        (f"Kick. The keeper does this only at dusk. One creature {SHOCK}", "only at dusk"),
        (f"Kick. It throws three stones, each of which flies to a foe within 90 feet. A target {SHOCK}", "three stones"),
        (f"Kick (Bloodied Only). One creature {SHOCK}", "Bloodied Only"),
    ],
    ids=range(6),
)  # fmt: skip
def test_a_proviso_that_is_not_played_is_named(entry, words):
    found = with_entry(entry)
    assert not found.sheet["features"]["Kick"].keys() & {"only_if", "area"}
    assert "Kick (in part)" in found.sheet["left_out"]
    assert words in " ".join(found.notes)


@pytest.mark.parametrize(
    ("trait", "left_out"),
    [
        ("Pack Tactics. It fights better beside a friend. Its hits then do 3 (1d6) more damage.", "Pack Tactics (in part)"),
        ("Amphibious. It is so wet that whoever touches it takes 3 (1d6) cold damage.", "Amphibious"),
        ("Standing Leap. Where it lands, each creature is knocked prone.", "Standing Leap"),
        ("Regeneration. The keeper regains 5 hit points at the start of its turn while in mud.", "Regeneration (in part)"),
        ("its hits do 3 (1d6) more damage", "Text under no name"),
    ],
    ids=range(5),
)  # fmt: skip
def test_a_familiar_name_hides_no_new_rule(trait, left_out):
    findings = Findings()
    text = OLD.replace("Pack Tactics. The keeper fights better beside a friend.", trait)
    read_stat_blocks(text, "pasted", {*FEATURES, "regeneration"}, findings)
    assert left_out in findings.characters[0].sheet["left_out"]


@pytest.mark.parametrize(
    ("words", "attacks"),
    [
        ("makes three melee attacks—two with its boathook and one with its eel—or two with its sludge pot.", [(2, ["Boathook"]), (1, ["Eel"])]),
        ("makes two boathook attacks. It can use its eel in place of one attack.", [(1, ["Eel", "Boathook"]), (1, ["Boathook"])]),
        ("makes four attacks: two with its boathook and one with its eel.", []),
    ],
    ids=range(3),
)  # fmt: skip
def test_a_multiattack_has_as_many_attacks_as_it_says(words, attacks):
    (sheet,) = sheets(re.sub("makes three attacks.*", words, OLD)).values()
    found = sheet["features"].get("Multiattack", {"attacks": []})["attacks"]
    assert [(each["times"], each["of"]) for each in found] == attacks
    assert ("Multiattack" in sheet["left_out"]) == (not attacks)


def test_someone_with_a_name_of_her_own_is_read_like_any_monster():
    text = OLD.replace("Keeper of the Sluice", "Mother Sedge").replace("The keeper", "Sedge")
    text = text.replace("with its", "with her").replace("to its AC", "to her AC")
    assert sheets(text) == {"Mother Sedge": KEEPER}


def test_a_lost_full_stop_costs_no_attack():
    assert sheets(OLD.replace("one with its eel.", "one with its eel")) == {"Keeper of the Sluice": KEEPER}
    (found,) = read(OLD[: OLD.index(", and the target must make")]).characters
    assert found.sheet["features"]["Eel"]["damage"] == "1d4+3"
    assert "Eel ends with no full stop" in " ".join(found.notes)


def test_what_comes_with_a_multiattack_is_not_given_a_whole_action():
    text = OLD.replace("with its eel.", "with its eel. It can replace one attack with a use of Open the Gate.")
    (sheet,) = sheets(text.replace("21 (6d6)", "70 (20d6)")).values()
    assert list(sheet["features"])[:2] == ["Multiattack", "Open the Gate"]


def test_a_homebrewery_block_with_spell_slots_is_read():
    spells = "***Spellcasting.*** Its spellcasting ability is Wisdom (spell save DC 12).\n\n2nd level (3 slots): *shatter*\n:\n"
    text = as_markdown(OLD).replace("> ", "").replace("(100 XP)", "(100 XP) {{bonus **Proficiency Bonus** +2}}")
    (found,) = read(
        "{{monster,frame\n" + text.replace("### ACTIONS", spells + "### Actions") + "}}\n\\page\n"
    ).characters
    assert found.sheet["features"] == {**KEEPER["features"], "Shatter": {}}
    assert (found.sheet["slots_2"], found.sheet["spell_dc"], found.sheet["left_out"]) == (3, 12, KEEPER["left_out"])
