from fractions import Fraction

import pytest

import rulewright
from helpers import FIXTURES, HEAD, fails

RULES = rulewright.load(FIXTURES / "conditions.yaml")


@pytest.fixture
def fight():
    encounter = rulewright.Encounter(RULES)
    encounter.add_party({"Ada": {}, "Bo": {}})
    return encounter


def sheet(fight, name="Ada"):
    return fight.show()["characters"][name]["sheet"]


def held(fight, name="Ada"):
    return [(each["name"], each["rounds_left"]) for each in fight.show()["characters"][name]["conditions"]]


def turns(fight, count):
    return [fight.next_turn(seed=1) for _ in range(count)]


def test_one_round_applied_in_the_bearers_turn_lasts_through_their_next(fight):
    turns(fight, 1)
    fight.apply("helpless", "Ada", 1)
    turns(fight, 2)
    assert (fight.show()["turn"], held(fight)) == ("Ada", [("helpless", 1)])
    turns(fight, 1)
    assert held(fight) == []


def test_reapplying_keeps_one_instance_and_the_longer_time(fight):
    fight.apply("helpless", "Ada", 3)
    fight.wait(2)
    fight.apply("helpless", "Ada", "3 rounds")
    fight.apply("helpless", "Ada", "15 seconds")
    assert held(fight) == [("helpless", 3)]


def test_ongoing_harm_does_not_fire_on_application(fight):
    fight.apply("poisoned", "Ada")
    assert sheet(fight)["health"] == 20
    turns(fight, 2)
    assert sheet(fight)["health"] == 17


@pytest.mark.parametrize(("bearer", "turns_before"), [("Bo", 1), ("Ada", 2)])
def test_a_one_round_poison_ticks_once_wherever_the_bearer_is_in_the_order(fight, bearer, turns_before):
    turns(fight, turns_before)
    fight.apply("poisoned", bearer, 1)
    turns(fight, 6)
    assert sheet(fight, bearer)["health"] == 17


def test_stacking_extending_and_including(fight):
    for condition in ("blinded", "blinded", "blessed", "blessed", "burning"):
        fight.apply(condition, "Ada", 2)
    assert held(fight) == [("blinded", 2), ("blinded", 2), ("blessed", 4), ("burning", 2), ("helpless", 2)]
    assert sheet(fight)["skill"] == 5
    fight.remove_condition("helpless", "Ada")
    assert sheet(fight)["skill"] == 5
    fight.remove_condition("burning", "Ada")
    fight.event("cure")
    assert (held(fight), sheet(fight)["skill"]) == ([("blessed", 4)], 30)


def test_triggers_fire_before_a_condition_ends_and_know_why_it_did(fight):
    fight.apply("poisoned", "Ada")
    assert fight.event("cure", "Ada").narration == ["last gasp"]
    assert fight.apply("blessed", "Ada", 1).narration == ["Ada glows"]
    assert fight.wait(1).narration == ["Ada fades"]
    fight.apply("blessed", "Ada")
    assert fight.remove_condition("blessed", "Ada").narration == ["Ada is cursed"]


def test_a_trigger_keeps_its_fields_and_someone_who_is_out_is_skipped(fight):
    fight.apply("burning", "Ada", fields={"heat": 5})
    fight.wait("1 hour", dice=[1, 1, 1])
    assert sheet(fight)["health"] == 20 - 6 - 7 - 8
    turns(fight, 2)
    assert (fight.show()["round"], fight.show()["turn"]) == (362, "Bo")
    fight.edit("Bo", {"health": 0})
    with fails("bad-input", "everyone is out"):
        fight.next_turn()


@pytest.mark.parametrize("started", [0, 1, 2])
def test_waiting_skips_ahead_to_the_same_end_as_playing_every_round(fight, started):
    turns(fight, started)
    fight.apply("blessed", "Ada", 40)
    fight.apply("blinded", "Bo", 70)
    fight.apply("poisoned", "Bo", 3)
    slow = rulewright.Encounter.from_json(fight.to_json(), RULES)
    fight.wait(55)
    for _ in range(55):
        slow.wait(1)
    assert fight.show() == slow.show()
    fight.wait("30 days")
    assert (sheet(fight)["days"], held(fight, "Bo")) == (pytest.approx(30 + 1 / 3), [])


def test_an_action_that_pauses_or_is_refused_changes_nothing(fight):
    before, inputs = fight.to_json(), {"attacker": "Ada", "target": "ada"}
    assert fight.run("hit", inputs, dice=[4]).needs["kind"] == "dice"
    assert fight.run("hit", inputs, dice=[4, 2]).needs["name"] == "again"
    with pytest.raises(rulewright.Refused):
        fight.run("hit", inputs, dice=[4, 2], answers={"again": True})
    with fails("bad-input", "left over"):
        fight.run("hit", inputs, dice=[4, 2, 1], defaults=True)
    assert fight.to_json() == before
    assert fight.run("hit", inputs, dice=[4, 2], defaults=True).outputs == {"left": 16}
    assert (held(fight), sheet(fight)["skill"]) == ([("blinded", 12)], 21)


def test_characters_come_back_with_a_plain_run_and_can_be_sent_again():
    first = RULES.run("harm", {"victim": {"health": 9}}, dice=[2, 1]).characters["victim"]
    second = RULES.run("harm", {"victim": first}, dice=[3, 1]).characters["victim"]
    assert (second["sheet"]["health"], second["sheet"]["skill"], second["base"]["skill"]) == (4, 10, 30)


def test_rolling_the_order_and_removing_whoever_has_the_turn(fight):
    assert fight.roll_order("1d10 + self.skill", dice=[1, 9]).outputs == {"Ada": 31, "Bo": 39}
    turns(fight, 1)
    fight.remove("Bo")
    turns(fight, 1)
    assert (fight.show()["round"], fight.show()["turn"]) == (1, "Ada")


@pytest.mark.parametrize("started", [0, 1, 2])
def test_the_odds_that_a_bleeder_is_dead_after_three_rounds(started):
    encounter = rulewright.Encounter("wfrp")
    encounter.add_party({"Otto": {}, "Grimm": {}})
    turns(encounter, started)
    encounter.apply("bleeding", "Otto")
    assert encounter.odds(wait="3 rounds", of=["Otto.dead"])["Otto.dead"][True] == Fraction(61, 125)


def test_a_condition_may_be_just_a_name():
    encounter = rulewright.Encounter(rulewright.loads(f"{HEAD}conditions:\n  prone:\n"))
    encounter.add("Ada", {"conditions": ["prone"]})
    assert held(encounter) == [("prone", None)]
