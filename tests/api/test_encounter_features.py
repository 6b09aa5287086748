"""Features, full values and the order of turns, at the table."""

import json

import pytest

import rulewright
from helpers import FIXTURES, cli, fails

BRAWL = (FIXTURES / "features.yaml").read_text().partition("examples:")[0]


def started(text=BRAWL):
    fight = rulewright.Encounter(rulewright.loads(text))
    fight.add_party({"sides": {"them": {"Wyrm": {"like": "dragon"}}, "us": {"Ida": {"like": "rogue"}, "Jon": {}}}})
    return fight


def under(fight, text):
    return rulewright.Encounter.from_json(json.loads(json.dumps(fight.to_json())), rulewright.loads(text))


def shown(fight, name):
    return fight.show()["characters"][name]


def test_an_action_is_paid_for_saved_and_undone():
    fight = started()
    fight.next_turn()
    before = fight.to_json()
    assert [(each["name"], each["left"], each["why_not"]) for each in shown(fight, "Wyrm")["actions"]] == [
        ("Fire Breath", "1/1", None),
        ("Bite", None, None),
    ]
    assert fight.act("fire_breath", "ida, jon", dice=[4, 4]).needs["name"] == "roll_with_it"
    assert fight.to_json() == before
    fight.act("fire_breath", ["ida", "jon"], dice=[4, 4], answers={"roll_with_it": True})
    fight = under(fight, BRAWL)
    assert [shown(fight, name)["health"] for name in ("Ida", "Jon")] == [
        {"left": left, "full": None, "most": 20} for left in (16, 12)
    ]
    breath = shown(fight, "Wyrm")["actions"][0]
    assert (breath["left"], "not enough" in breath["why_not"], fight.show()["acted"]) == ("0/1", True, True)
    assert fight.log[-1]["title"] == "Wyrm: Fire Breath, on Ida and Jon"
    fight.undo()
    assert fight.to_json() == before


def test_an_action_that_spends_none_of_its_own_uses_shows_no_count():
    fight = started(BRAWL.replace("self.actions: 1, charges: 1}", "self.actions: 1, charges: catches - 2}"))
    assert shown(fight, "Wyrm")["actions"][0]["left"] is None
    fight.edit("Wyrm", {"fire_breath.catches": 3})
    assert shown(fight, "Wyrm")["actions"][0]["left"] == "1/1"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"action": "bight"}, "Bite"),
        ({"action": "bite", "target": "Wyrm"}, "cannot be its target"),
        ({"action": "bite", "target": "Nobody"}, "no character"),
        ({"action": "rapier", "by": "Kit"}, "has not arrived"),
        ({"action": "bite", "by": "Jon"}, "no action"),
    ],
)
def test_an_action_that_cannot_be_taken_changes_nothing(arguments, words):
    fight = started()
    fight.add("Kit", {"arrives": 2}, like="rogue"), fight.next_turn()
    before = fight.to_json()
    with pytest.raises(rulewright.Error, match=words):
        fight.act(**arguments)
    assert fight.to_json() == before


def test_features_are_given_changed_and_taken_away_by_hand():
    fight = started()
    before = fight.to_json()
    changes = {"fire_breath.damage+": "1d6", "fire_breath.charges": "1/3", "features-": "bite", "features+": "fist"}
    fight.edit("Wyrm", changes)
    assert fight.log[-1]["story"][:2] == ["Wyrm no longer has Bite", "Wyrm now has fist"]
    features = shown(under(fight, BRAWL), "Wyrm")["features"]
    assert (list(features), features["Fire Breath"]["refills_to"]) == (["fist", "Fire Breath"], {"charges": 3})
    with fails("bad-input", "no feature"):
        fight.edit("Wyrm", {"features+": "flying"})
    fight.undo()
    assert fight.to_json() == before


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("  breath:", "  gust:").replace("is: breath", "is: gust"),
        lambda text: text.replace("      catches: {type: integer, default: 2}\n", "").replace(
            "up_to: catches", "up_to: 2"
        ),
        lambda text: text.replace(
            "catches: {type: integer, default: 2}", "catches: {type: integer, default: 2, max: 3}"
        ),
        lambda text: text.replace(", refills: rest", "").replace(", refills: turn_start", ""),
    ],
)
def test_what_the_ruleset_loses_of_a_feature_comes_back_with_it(edit):
    fight = started()
    fight.edit("Wyrm", {"features+": "fist", "fire_breath.catches": 5, "fire_breath.charges": "2/4", "actions": "1/2"})
    before = shown(fight, "Wyrm")
    for _ in range(2):
        fight = under(fight, edit(BRAWL))
        fight.edit("Wyrm", {"armour": 0})
    assert shown(fight, "Wyrm") != before
    after = shown(under(fight, BRAWL), "Wyrm")
    assert (after, list(after["features"])) == (before, list(before["features"]))


def test_a_new_field_takes_the_default_that_its_formula_gives():
    fight = started()
    fight.edit("Jon", {"level": 4})
    grown = BRAWL.replace(
        "  armour:", "  luck: {type: integer, default_from: 2 * self.level, refills: rest}\n  armour:", 1
    )
    jon = shown(under(fight, grown), "Jon")
    assert (jon["sheet"]["luck"], jon["refills_to"]["luck"]) == (8, 8)


def test_an_edit_tells_what_started_from_the_old_value_and_stays():
    fight = started()
    fight.edit("Ida", {"health": 3, "armour": 1, "actions": 0})
    assert fight.notices == []
    fight.edit("Wyrm", {"features+": "thick_hide"}), fight.edit("Wyrm", {"level": 4, "armour": 2})
    (notice,) = fight.notices
    assert notice.startswith("what started from Wyrm's level has not changed with it: health and thick hide.")


def test_an_older_file_gets_its_full_values_from_its_log():
    plain = BRAWL.replace(", refills: turn_start", "")
    fight = started(plain)
    fight.next_turn(), fight.act("bite", "Jon", dice=[1, 1])
    saved = fight.to_json()
    for each in [*saved["characters"], *(one for entry in saved["log"] for one in entry["undo"]["characters"])]:
        del each["full_health"]
    fight = rulewright.Encounter.from_json(saved, rulewright.loads(BRAWL))
    assert shown(fight, "Jon")["health"] == {"left": 14, "full": None, "most": 20}
    assert (shown(fight, "Wyrm")["sheet"]["actions"], shown(fight, "Wyrm")["refills_to"]["actions"]) == (0, 1)


def test_full_health_follows_a_correction_but_not_a_wound():
    fight = started()
    fight.edit("Jon", {"health": 130}), fight.edit("Jon", {"health": 13}), fight.edit("Ida", {"health-": 5})
    fight.next_turn(), fight.edit("Jon", {"health": 6})
    assert [tuple(shown(fight, name)["health"].values()) for name in ("Ida", "Jon")] == [(15, None, 20), (6, None, 13)]


def test_someone_who_joins_rolls_as_the_others_did_and_waits_if_their_place_has_passed():
    fight = started()
    assert fight.roll_order("1d6 * 10", dice=[3, 5, 1]).outputs == {"Wyrm": 30, "Ida": 50, "Jon": 10}
    fight.next_turn(), fight.next_turn()
    fight = under(fight, BRAWL)
    fight.add("Kit", copies=2, dice=[4, 3])
    assert fight.show()["order"] == ["Ida", "Kit 1", "Wyrm", "Kit 2", "Jon"]
    turns = [(fight.next_turn(), fight.show()["turn"])[1] for _ in range(4)]
    assert turns == ["Kit 2", "Jon", "Ida", "Kit 1"]


def test_an_order_set_by_hand_has_no_rolls_unless_it_only_breaks_a_tie():
    fight = started()
    fight.roll_order(dice=[9, 9, 2]), fight.set_order(["Ida"])
    assert fight.add("Kit", dice=[]).needs["sides"] == 20
    fight.set_order(["Jon"])
    assert (fight.add("Kit", dice=[]).status, fight.show()["order"][-1]) == ("done", "Kit")


def test_sides_roll_once_each_and_a_joiner_takes_their_sides_place():
    fight = started(BRAWL.replace("fight: {", "fight: {order_for: side, "))
    assert fight.roll_order(dice=[7, 7]).outputs == {"Wyrm": 7, "Ida": 7, "Jon": 7}
    fight.add("Imp", side="them", dice=[]), fight.add("Kit", side="beasts", dice=[12])
    assert fight.show()["order"] == ["Kit", "Wyrm", "Imp", "Ida", "Jon"]


def test_an_order_for_each_round_is_rolled_by_next_and_undone_with_it():
    fight = started(BRAWL.replace("fight: {", "fight: {reorder: each_round, "))
    fight.roll_order(dice=[1, 2, 3]), fight.next_turn(dice=[]), fight.next_turn(dice=[]), fight.next_turn(dice=[])
    before = fight.to_json()
    assert fight.show()["order"] == ["Jon", "Ida", "Wyrm"]
    fight.next_turn(dice=[4, 6, 5])
    assert (fight.show()["order"], fight.show()["turn"], shown(fight, "Ida")["initiative"]) == (
        ["Ida", "Wyrm", "Jon"],
        "Ida",
        6,
    )
    fight.undo()
    assert fight.to_json() == before


def test_the_command_line_lists_actions_and_takes_one(folder):
    (folder / "rules.yaml").write_text(BRAWL)
    for line in ("new rules.yaml", "add Wyrm --like dragon", "add Jon", "next"):
        cli(f"encounter e.json {line}")
    assert cli("encounter e.json show").out.splitlines()[-3:] == [
        "  Fire Breath (1/1) - costs actions 1, charges 1; on Jon",
        "  Bite - costs actions 1; on Jon",
        "Left out of Wyrm, for you to play by hand: flight",
    ]
    assert "only target=NAME" in cli("encounter e.json act bite damage=3").err
    assert "Jon's health: 20 → 11" in cli("encounter e.json act bite target=jon --dice 2,3").out
    assert "Bite - not now: not enough actions" in cli("encounter e.json show").out


def test_an_action_over_http(server):
    from typed_client import connect

    with connect(server) as client:
        party = {"Wyrm": {"like": "dragon"}, "Jon": {}}
        encounter = client.post("/v1/encounters/new", json={"source": BRAWL, "party": party}).json()["encounter"]
        body = {
            "encounter": encounter,
            "source": BRAWL,
            "action": "Bite",
            "by": "Wyrm",
            "targets": ["Jon"],
            "dice": [2, 3],
        }
        reply = client.post("/v1/encounters/act", json=body).json()
    assert (reply["view"]["characters"]["Jon"]["health"]["left"], reply["titles"][-1]) == (11, "Wyrm: Bite, on Jon")
