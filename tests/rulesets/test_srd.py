"""The heroes of fifth-edition-srd: their numbers, their ranks, their rests and their fights."""

import pytest

import rulewright
from fighting import assert_javascript_is_plain, fight_of
from helpers import ROOT, cli

LEVELS = range(1, 11)
# Worked by hand from each class's text: Hit Points, Armour Class and attack bonus at levels 1, 5 and 10, and its two good saves.
CLASSES = {
    "barbarian": ((14, 14, 5), (50, 14, 7), (95, 14, 9), "str con"),
    "bard": ((10, 13, 4), (38, 14, 5), (73, 14, 6), "dex cha"),
    "cleric": ((10, 17, 3), (38, 18, 4), (73, 18, 5), "wis cha"),
    "druid": ((10, 15, 1), (38, 16, 2), (73, 16, 3), "int wis"),
    "fighter": ((12, 17, 5), (44, 18, 7), (94, 18, 9), "str con"),
    "monk": ((9, 16, 5), (33, 17, 7), (63, 18, 9), "str dex"),
    "paladin": ((12, 18, 5), (44, 20, 7), (84, 20, 9), "wis cha"),
    "ranger": ((12, 15, 5), (44, 16, 9), (84, 17, 11), "str dex"),
    "rogue": ((10, 14, 5), (38, 16, 7), (83, 17, 9), "dex int"),
    "sorcerer": ((8, 12, 4), (37, 16, 5), (72, 17, 6), "con cha"),
    "warlock": ((10, 13, 1), (38, 14, 2), (73, 14, 3), "wis cha"),
    "wizard": ((8, 12, 4), (32, 12, 5), (62, 12, 6), "int wis"),
}
FULL = "2 3 42 43 432 433 4331 4332 43331 43332"
HALF = "2 2 3 3 42 42 43 43 432 432"
SLOTS = {
    **dict.fromkeys(["bard", "cleric", "druid", "sorcerer", "wizard"], FULL),
    **dict.fromkeys(["paladin", "ranger"], HALF),
    "warlock": "1 2 02 02 002 002 0002 0002 00002 00002",
}
BY_LEVEL = {
    "barbarian rage.uses": "2 2 3 3 3 4 4 4 4 4",
    "barbarian attacks": "1 1 1 1 2 2 2 2 2 2",
    "bard inspiration": "3 3 3 4 4 4 4 5 5 5",
    "cleric channel_divinity": "0 2 2 2 2 3 3 3 3 3",
    "fighter second_wind.uses": "2 2 2 3 3 3 3 3 3 4",
    "fighter damage_bonus": "3 3 3 4 4 5 5 5 5 5",
    "monk focus": "0 2 3 4 5 6 7 8 9 10",
    "paladin ac": "18 19 19 19 20 20 20 20 20 20",
    "paladin lay_on_hands.pool": "5 10 15 20 25 30 35 40 45 50",
    "ranger favored_enemy.uses": "2 2 2 2 3 3 3 3 4 4",
    "rogue sneak_attack.dice": "1d6 1d6 2d6 2d6 3d6 3d6 4d6 4d6 5d6 5d6",
    "wizard spell_dc": "13 13 13 14 15 15 15 16 17 17",
}


@pytest.fixture(scope="module")
def srd():
    return rulewright.load("fifth-edition-srd")


def meeting(rules, **sides):
    encounter = rulewright.Encounter(rules)
    encounter.add_party({"sides": sides})
    return encounter


def shown(encounter, name="Ada"):
    return encounter.show()["characters"][name]


def hero(rules, like, level, **changes):
    return shown(meeting(rules, party={"Ada": {"like": like, "level": level, **changes}}))


@pytest.mark.parametrize("like", CLASSES)
def test_a_class_has_the_numbers_of_its_text(srd, like):
    *numbers, saves = CLASSES[like]
    sheets = {level: hero(srd, like, level)["sheet"] for level in LEVELS}
    assert [(sheets[at]["hp"], sheets[at]["ac"], sheets[at]["attack_bonus"]) for at in (1, 5, 10)] == numbers
    added = {key: save - (sheets[10]["scores"][key] - 10) // 2 for key, save in sheets[10]["saves"].items()}
    assert {key: bonus for key, bonus in added.items() if bonus} == dict.fromkeys(saves.split(), 4)
    slots = ("".join(str(each[f"slots_{slot}"]) for slot in range(1, 6)).rstrip("0") for each in sheets.values())
    assert " ".join(slots).strip() == SLOTS.get(like, "")


@pytest.mark.parametrize("case", BY_LEVEL)
def test_a_number_follows_the_level(srd, case):
    like, path = case.split()
    feature, _, field = path.rpartition(".")
    heroes = [hero(srd, like, level) for level in LEVELS]
    found = [(each["features"][feature] if feature else each["sheet"])[field] for each in heroes]
    assert " ".join(map(str, found)) == BY_LEVEL[case]


def test_a_number_that_is_given_wins_and_others_follow_from_it(srd):
    sheet = hero(srd, "wizard", 5, ac=15, scores={"int": 20, "con": 10}, slots_1=3)["sheet"]
    assert (sheet["ac"], sheet["spell_dc"], sheet["max_hp"], sheet["slots_1"]) == (15, 16, 22, 3)
    archer = hero(srd, "fighter", 5, weapon="longbow")["sheet"]
    assert (archer["attack_bonus"], archer["rank"]) == (5, "back")
    assert hero(srd, "rogue", 5, weapon="rapier")["sheet"]["rank"] == "front"


def test_a_feature_can_be_added_early_changed_or_taken_away(srd):
    assert "evasion" not in hero(srd, "rogue", 5)["features"]
    changes = {"evasion": {}, "shield": {}, "uncanny_dodge": False, "sneak_attack": {"dice": "9d6"}}
    features = hero(srd, "rogue", 5, features=changes)["features"]
    assert {"evasion", "shield", "uncanny_dodge"} & set(features) == {"evasion", "shield"}
    assert str(features["sneak_attack"]["dice"]) == "9d6"
    assert "fireball" not in hero(srd, "wizard", 3, features={"fireball": {"fewest": 2}})["features"]


def test_a_misspelt_feature_is_named_as_one(srd):
    with pytest.raises(rulewright.Error, match=r'no feature "firebal".*"fireball"'):
        hero(srd, "wizard", 5, **{"firebal.damage": "6d6"})


def test_a_level_above_ten_is_refused(srd):
    with pytest.raises(rulewright.Error, match="level must be a whole number from 1 to 10, not 11"):
        hero(srd, "paladin", 11)


def test_what_is_left_out_follows_the_level(srd):
    found = [hero(srd, "paladin", level).get("left_out") for level in (4, 5, 9)]
    assert found == [None, ["Faithful Steed"], ["Faithful Steed", "Abjure Foes"]]
    assert hero(srd, "paladin", 1, left_out=["a lance", "a horse"])["left_out"] == ["a lance", "a horse"]
    with pytest.raises(rulewright.Error, match='"a lance", can have only needs'):
        hero(srd, "paladin", 1, left_out=[{"a lance": "too long"}])


@pytest.mark.parametrize("like", CLASSES)
def test_a_class_fights_at_every_level_with_nothing_left_to_the_interpreter(srd, like):
    party = {f"Level {level}": {"like": like, "level": level} for level in LEVELS}
    encounter = meeting(srd, party=party, foes={"Giant": {"like": "hill_giant", "copies": 4}})
    assert_javascript_is_plain(fight_of(encounter), runs=1)
    study = rulewright.study_fight(encounter, runs=30, seed=1)
    assert not study.notes
    odds = study.cases[0].odds[0].to_json()
    assert all(odds["characters"][name]["dealt"] > 0 for name in party)


def reach_of(encounter):
    return next(each["targets"] for each in shown(encounter)["actions"] if each["name"] == "attack_action")


@pytest.mark.parametrize(
    ("ada", "guard", "reached"),
    [
        ({}, {}, ["Guard"]),
        ({}, {"hp": 0}, ["Mage"]),
        ({"flies": True}, {}, ["Guard", "Mage"]),
        ({"skulks": True}, {}, ["Guard", "Mage"]),
        ({"weapon": "longbow"}, {}, ["Guard", "Mage"]),
    ],
)
def test_melee_stops_at_the_front_rank(srd, ada, guard, reached):
    foes = {"Guard": {"like": "fighter", **guard}, "Mage": {"like": "wizard"}}
    assert reach_of(meeting(srd, party={"Ada": {"like": "fighter", **ada}}, foes=foes)) == reached


@pytest.mark.parametrize(("spending", "spent"), [("never", 0), ("sparingly", 1), ("sensibly", 3)])
def test_spending_says_how_freely_slots_go(srd, spending, spent):
    wizard = {"like": "wizard", "level": 5, "spending": spending}
    encounter = meeting(srd, party={"Ada": wizard}, foes={"Ogre": {"like": "ogre"}})
    encounter.run("take_turn", {"who": "Ada"}, seed=1, defaults=True)
    sheet = shown(encounter)["sheet"]
    assert sum(level * (full - sheet[f"slots_{level}"]) for level, full in [(1, 4), (2, 3), (3, 2)]) == spent


def test_each_rest_gives_back_its_own(srd):
    party = {
        "Ada": {"like": "fighter", "level": 5, "hp": 4, "max_hp": 44, "features": {"action_surge": {"uses": "0/1"}}},
        "Bo": {"like": "cleric", "level": 5, "slots_3": "0/2", "channel_divinity": "0/2"},
    }
    encounter = meeting(srd, party=party)
    encounter.event("short_rest", dice=[10, 10, 10])
    ada, bo = shown(encounter), shown(encounter, "Bo")["sheet"]
    assert (ada["sheet"]["hp"], ada["sheet"]["hit_dice"], ada["features"]["action_surge"]["uses"]) == (40, 2, 1)
    assert (bo["slots_3"], bo["channel_divinity"]) == (0, 1)
    encounter.event("long_rest")
    ada, bo = shown(encounter)["sheet"], shown(encounter, "Bo")["sheet"]
    assert (ada["hp"], ada["hit_dice"], bo["slots_3"], bo["channel_divinity"]) == (44, 5, 2, 2)


def test_a_cleric_patches_up_the_bloodied_and_spends_nothing_else(srd):
    party = {"Ada": {"like": "wizard", "hp": 1, "max_hp": 8}, "Bo": {"like": "cleric"}, "Cy": {"like": "barbarian"}}
    encounter = meeting(srd, party=party)
    encounter.event("patch_up", dice=[1, 1], defaults=True)
    assert (shown(encounter)["sheet"]["hp"], shown(encounter, "Bo")["sheet"]["slots_1"]) == (6, 1)
    assert [each["conditions"] for each in encounter.show()["characters"].values()] == [[], [], []]


def test_the_dragon_fight_names_its_assumptions_and_only_what_its_heroes_lack():
    odds = cli("fight fifth-edition-dragon --runs 50 --seed 1 --json").json
    assert [each["name"] for each in odds["assumptions"]] == ["cone_feet", "sphere_feet", "line_feet", "ranks_hold"]
    assert odds["left_out"]["Paladin"] == ["Faithful Steed"]


def test_a_party_made_of_features_has_the_odds_of_the_same_rules_written_as_steps():
    """Written as steps that test each character's role, the party won 27.0% of 40,000 fights, give or take 0.5."""
    party = {name: {"like": name} for name in ("paladin", "rogue", "wizard", "cleric")}
    lair = {"Dragon": {"like": "dragon"}, "Kobold": {"like": "kobold", "copies": 4}}
    encounter = meeting(rulewright.load(ROOT / "tests" / "fixtures" / "level-five.yaml"), party=party, lair=lair)
    odds = encounter.fight_odds(runs=10_000, seed=1).to_json()
    assert odds["wins"]["party"]["chance"] == pytest.approx(0.27, abs=0.014)


def test_a_larger_budget_costs_the_party_more(srd):
    """At level 5, these many ogres fill the Low, Moderate and High budgets for four."""
    party = {name: {"like": name, "level": 5} for name in ("fighter", "cleric", "rogue", "wizard")}
    taken = []
    for ogres in (4, 6, 9):
        encounter = meeting(srd, party=party, foes={"Ogre": {"like": "ogre", "copies": ogres}})
        odds = encounter.fight_odds(runs=100, seed=1).to_json()
        taken.append(sum(odds["characters"][name]["taken"] for name in party))
    assert taken[0] * 1.5 < taken[1] < taken[2] / 1.5
