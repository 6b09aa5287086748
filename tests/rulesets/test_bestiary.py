"""The bundled monsters. tools/bestiary.py tries all of them, and these tests a seeded share."""

import importlib
import json
import random
from pathlib import Path

import pytest

import rulewright


@pytest.fixture
def tool(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "tools")
    return importlib.import_module("bestiary")


def test_all_330_are_there_and_most_of_their_damage_is_played(tool):
    printed, monsters = json.loads(tool.PRINTED.read_text(encoding="utf-8")), tool.bestiary()
    actions = {(key, name) for key, names in printed.items() for name in names}
    missing = actions - {(key, name) for key, name, _ in tool.played_actions()}
    assert len(monsters) == 330
    assert monsters.keys() == printed.keys()
    assert len(missing) <= 0.05 * len(actions)
    assert [(key, name) for key, name in missing if name not in monsters[key]["left_out"]] == []


def test_mean_damage_is_the_printed_average(tool):
    actions = random.Random(1).sample(tool.played_actions(), 23)
    misprint = ("ogre", "Greatclub", [14])
    assert list(tool.disagreements([*actions, misprint])) == ["ogre Greatclub: 13.0 against [14]"]


def test_monsters_fight_a_party_without_the_interpreter(tool):
    rules, monsters = rulewright.load("fifth-edition-srd"), tool.bestiary()
    for key in ("lich", "purple_worm", "pit_fiend", "medusa", "troll", *random.Random(1).sample(sorted(monsters), 5)):
        tally, interpreted = tool.fight(rules, key, monsters[key]["challenge"], 20)
        assert (sum(tally.wins.values()), interpreted) == (20, 0), key


def test_the_credit_names_the_version():
    text = (Path(__file__).parents[2] / "rulesets" / "fifth-edition-srd.yaml").read_text(encoding="utf-8")
    assert "System Reference Document 5.2.1" in text


CHAPTER = """\
### Mud Imp
**AC** 12 **Initiative** +0 (10) **HP** 9 **CR** 1 (XP 200)
#### Actions
**_Splat._** _Melee Attack Roll:_ +4. _Hit:_ 5 (1d6 + 2) Acid damage, and whoever is hit has the Blinded condition.
"""
SPLAT = {"to_hit": 4, "damage": "1d6+2", "damage_type": "acid", "inflicts": [{"conditions": ["blinded"]}]}


@pytest.mark.parametrize(
    ("change", "wrong", "unnamed"),
    [
        ({}, [], []),
        ({"to_hit": 5}, ["mud_imp: Splat to hit 5 against 4"], []),
        ({"damage": "1d6"}, [], ["mud_imp Splat: 1d6 + 2 Acid damage"]),
        ({"inflicts": []}, [], ["mud_imp Splat: blinded"]),
    ],
)
def test_the_audit_finds_what_a_sheet_has_lost(tool, tmp_path, change, wrong, unnamed):
    for name, text in (("monsters-A-Z.md", CHAPTER), ("animals.md", ""), ("spells.md", "")):
        (tmp_path / name).write_text(text, encoding="utf-8")
    sheet = {"ac": 12, "hp": 9, "challenge": 1, "xp": 200, "scores": {"dex": 10}, "features": {"Splat": SPLAT | change}}
    found = tool.audit(tmp_path, {"mud_imp": sheet})
    assert (found.wrong, found.unnamed, bool(found.short)) == (wrong, unnamed, bool(unnamed))
