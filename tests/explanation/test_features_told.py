"""How features read: in explanations, in pauses, in the working, and in `show`."""

import re

import pytest

import rulewright
from explanation.test_explanation import lines, told
from explanation.test_explanation_truth import check
from helpers import HEAD, ROOT, cli, rules
from rulewright.compiler.loading import shipped
from rulewright.play.trace_lines import story, working

BRAWL = ROOT / "tests" / "fixtures" / "features.yaml"
FIGHTS = ["only-war-shrine", "wfrp-bridge", "soak-forge", "shapers-vault", "torg-temple"]


@pytest.fixture
def table():
    encounter = rulewright.Encounter(rulewright.load(BRAWL))
    us = {"Ada": {"like": "rogue"}, "Bo": {"features": {"flurry": {"blows": ["fist", "fist"]}, "fist": {}}}}
    encounter.add_party({"sides": {"them": {"Dragon": {"like": "dragon"}}, "us": us}})
    return encounter


def test_an_action_is_announced_with_its_targets_and_its_cost(table):
    result = table.next_turn(auto=True, dice=[4, 4], defaults=True)
    assert told(result) == lines("""
        Round 1: it is Dragon's turn
        Dragon uses Fire Breath on Ada and Bo, spending 1 action and 1 charge (0 left)
          Harm: 2d6 rolls 4 + 4 = 8
          Ada:
            Ada, roll with it: Roll with the blow? yes (the default)
            Ada uses roll with it, spending 1 reaction
              Harm: 8 ÷ 2 = 4
            Ada's health: 20 → 16
          Bo:
            Bo's health: 20 → 12
    """)
    assert result.summary[1:] == ["Dragon: charges (Fire Breath) 1 → 0", "Ada: health 20 → 16", "Bo: health 20 → 12"]
    assert {"Dragon uses Fire Breath", "Ada uses roll with it"} <= set(story(result.trace))


def test_a_summary_does_not_count_an_action_that_was_gained_and_spent():
    table = rulewright.Encounter("fifth-edition-srd")
    table.add("Ada", {"level": 2}, like="fighter", side="us")
    table.add("Dragon", like="young_green_dragon", side="them")
    result = table.next_turn(auto=True, seed=2, defaults=True)
    assert "Ada: uses (Action Surge) 1 → 0" in result.summary


def test_a_pause_names_the_feature(table):
    assert table.next_turn(auto=True, dice=[]).needs["text"] == "Dragon, Fire Breath, harm: roll 2d6"
    assert table.next_turn(auto=True, dice=[4, 4]).needs["text"] == "Ada, roll with it: Roll with the blow?"


def test_only_a_refill_that_does_not_come_every_round_is_told(table):
    for seed in range(3):
        table.next_turn(auto=True, seed=seed, defaults=True)
    result = table.next_turn(dice=[2])
    assert told(result) == "Round 2: it is Dragon's turn\nDragon, Fire Breath: 1d6 rolls 2, which is less than 5\n"
    assert not [line for line in working(result.trace) if "actions" in line.text]
    assert told(table.event("rest", "Dragon")) == "Dragon's charges (Fire Breath): 0 → 1\n"


def test_a_change_that_costs_nothing_names_its_feature_on_its_line():
    inputs = {"attacker": {"like": "slayer"}, "target": {"like": "ogre"}}
    result = rulewright.load("wfrp-kit").run("use_weapon", inputs, dice=[7, 5])
    assert [line for line in told(result).splitlines() if "Mighty" in line] == [
        "Damage: 11 + 1 = 12 (Strike Mighty Blow)"
    ]


@pytest.mark.parametrize("name", FIGHTS)
def test_a_fight_with_features_is_told_truly_and_shows_no_machinery(name):
    path = shipped.bundled_fights()[name]
    encounter = rulewright.Encounter(rulewright.load(re.search(r"ruleset: (.*)", path.read_text())[1]))
    encounter.add_party(path)
    results = [encounter.next_turn(auto=True, seed=seed, defaults=True) for seed in range(12)]
    assert sum(map(check, results)) > 5
    said = "".join(map(told, results))
    assert " uses " in said
    assert not re.search(r"refills|\(feature\)|position|house rule", said)


def test_a_fifth_edition_party_is_told_truly():
    encounter = rulewright.Encounter(rulewright.load("fifth-edition-srd"))
    sides = {"us": ["paladin", "wizard", "rogue"], "them": ["barbarian", "cleric", "monk"]}
    encounter.add_party({"sides": {side: {n: {"like": n, "level": 6} for n in own} for side, own in sides.items()}})
    results = [encounter.next_turn(auto=True, seed=seed, defaults=True) for seed in range(12)]
    assert sum(map(check, results)) > 30
    assert "house rule" not in "".join(map(told, results))


def test_show_tells_a_feature_and_a_character():
    assert re.search(r"blow +Follow “hurt”", cli(["show", BRAWL, "fist"]).out)
    assert "Tactics use it if the number of targets is at least 2." in cli(["show", BRAWL, "breath"]).out
    dragon = cli(["show", BRAWL, "dragon"]).out
    assert re.search(r"Fire Breath +is breath, damage 2d6", dragon)
    assert "Left out\n  flight" in dragon
    breath = cli(["show", BRAWL, "breath", "--json"]).json
    assert (breath["is_action"], breath["refills"]) == (True, {"charges": ["rest"]})


def test_show_stays_short_with_hundreds_of_entries_and_finds_them(folder):
    features = "".join(f"  knack_{n}: {{description: Knack {'of fire' * (n == 7)}}}\n" for n in range(200))
    stock = "".join(f"  beast_{n}: {{rating: {n % 150}}}\n" for n in range(300))
    sheet = "sheet: {rating: {type: integer, default: 0}}\n"
    (folder / "big.yaml").write_text(f"{HEAD}{sheet}features:\n{features}characters:\n{stock}")
    listing = cli("show big.yaml").out
    assert len(listing.splitlines()) < 30
    assert "and 240 more" in listing
    assert cli("show big.yaml --find rating=20").out.split()[2:] == ["beast_20", "beast_170"]
    assert cli("show big.yaml --find FIRE").out.split()[:2] == ["Features", "knack_7"]
    assert "Nothing in" in cli("show big.yaml --find dragon").out
    assert "rating" in cli("show big.yaml --find ratng=2").err


def test_what_is_advanced_is_bookkeeping_and_goes_untold():
    game = rules("""
        conditions: {counted: {advanced: true}, winded: {}}
        features:
          dash:
            fields: {ready: {type: integer, default: 1, advanced: true}}
            action: {cost: {ready: 1}, steps: [apply: counted, apply: winded]}
        procedures:
          go: {inputs: {who: character}, steps: [act: who]}
    """)
    assert (
        told(game.run("go", {"who": {"name": "Ada", "features": ["dash"]}})) == "Ada uses dash\n  Ada is now winded\n"
    )


def test_a_full_value_is_named():
    game = rules("""
        sheet: {slots: {type: integer, default: 3, refills: day_start}}
        features:
          store:
            fields: {uses: {type: integer, default: 2, refills: day_start}}
            action: {steps: [set: {power: 1d4 + full(uses) + full(self.slots)}]}
        procedures:
          go: {inputs: {who: character}, steps: [act: who]}
    """)
    result = game.run("go", {"who": {"name": "Ada", "features": ["store"]}}, dice=[1])
    assert "Power: 1 on 1d4 + 2 uses when full + 3 slots when full = 6" in told(result)


def test_a_silent_step_does_not_silence_the_actions_that_it_sets_off():
    game = rules("""
        sheet: {health: {type: integer, default: 9}}
        conditions: {prone: {}, bowed: {triggers: {turn_start: [apply: prone]}}}
        features:
          jab: {action: {steps: [set: {harm: 1d4 + 2, self.health: self.health - harm}]}}
        procedures:
          go: {inputs: {who: character}, steps: [{act: who, explain: false}]}
    """)
    table = rulewright.Encounter(game)
    table.add("Ada", {"features": ["jab"], "conditions": ["bowed"]})
    assert told(table.next_turn()).endswith("Ada is now prone (bowed)\n")
    assert told(table.run("go", dice=[1])) == "Ada uses jab\n  Harm: 1 on 1d4 + 2 = 3\n  Ada's health: 9 → 6\n"
