"""The solver is held to the interpreter, and the interpreter's fight to an encounter's."""

import math
import random
from collections import defaultdict
from fractions import Fraction

import pytest

import generating_fights
import rulewright
from fighting import BRAWL, SKIRMISH, assert_javascript_is_plain, chances_in, encounter, every_field, fight_of, sums_in
from rulewright.analysis.fights import reuse
from rulewright.analysis.fights.dice import stream
from rulewright.analysis.fights.odds import solved
from rulewright.analysis.fights.plain import PlainPlayer
from rulewright.analysis.fights.results import FightOdds
from rulewright.analysis.fights.solving import FightSolver, TooLarge
from rulewright.analysis.fights.tally import Tally
from rulewright.api.encounters.encounter import history_of
from rulewright.language.budget import Budget
from rulewright.language.limits import DEFAULT_LIMITS

HEROES = {"Ada": {"hexer": True, "luck": 1}, "Bo": {"health": 1}}
ANSWERS = {"Ada.cut": True, "orcs.spend_luck": False}
TOAD = """
out_when: self.health <= 0
sheet:
  health: {type: integer, default: 3}
  actions: {type: integer, default: 1, refills: turn_start}
features:
  bite:
    action: {cost: {self.actions: 1}, targets: foes(self), steps: [{call: hurt, with: {harm: 1d2 - 1}}]}
  spit:
    fields: {uses: {type: integer, default: 1}}
    action: {cost: {self.actions: 1, uses: 1}, targets: foes(self), steps: [{call: hurt, with: {harm: 1d3}}]}
  hide:
    changes: [{in: hurt, before: wound, when: harm > 2, cost: {self.actions: 1}, steps: [{set: {harm: 2}}]}]
fight: {order: 1d2, turn: take_turn}
procedures:
  take_turn: {inputs: {who: character}, steps: [{act: who}]}
  hurt:
    inputs: {target: character, harm: integer}
    steps: [{id: wound, set: {target.health: target.health - harm}}]
"""


def skirmish():
    return encounter(SKIRMISH, heroes=HEROES, orcs={"Orc": {"luck": 1, "copies": 2}})


class _Counted:
    """Stands for a draw from the stream, and learns how many sides its die has when it is multiplied by them."""

    def __init__(self, script):
        self.script, self.sides = script, []

    def __mul__(self, sides):
        self.sides.append(sides)
        return self.script[len(self.sides) - 1] if len(self.sides) <= len(self.script) else 0


def brute_force(fight):
    """Plays every sequence of dice with the interpreter."""
    tally, script = Tally(fight.sides, len(fight.watched)), []
    while True:
        dice = _Counted(script)
        ending, rounds = PlainPlayer(fight, lambda dice=dice: dice).play()
        tally.add(ending, chance := Fraction(1, math.prod(dice.sides)))
        tally.rounds[rounds] += chance
        script = script + [0] * (len(dice.sides) - len(script))
        while script and script[-1] == dice.sides[len(script) - 1] - 1:
            script.pop()
        if not script:
            return FightOdds(fight, tally)
        script[-1] += 1


def assert_solved_is_brute_force(found, rounds, **asked):
    exact = defaultdict(float, chances_in(found.fight_odds(exact=True, rounds=rounds, **asked)))
    truth = defaultdict(float, chances_in(brute_force(fight_of(found, rounds, **asked))))
    assert {
        name: (exact[name], truth[name]) for name in {*exact, *truth} if abs(exact[name] - truth[name]) > 1e-9
    } == {}
    return truth


def test_first_blood_is_two_to_one():
    odds = encounter(BRAWL, us={"Ada": {"health": 1}}, them={"Orc": {"health": 1}}).fight_odds()
    assert odds.exact and odds.wins == pytest.approx({"us": 2 / 3, "them": 1 / 3}, abs=1e-9)
    assert odds.mean_rounds == pytest.approx(4 / 3, abs=1e-9)
    assert odds.rounds[2] == pytest.approx(3 / 16)


def test_a_solved_brawl_of_three_sides_is_brute_force():
    found = encounter(BRAWL, us={"Ada": {}}, them={"Orc": {"health": 1}}, wolves={"Wolf": {"health": 1}})
    assert 0 < assert_solved_is_brute_force(found, 3, of=["Ada.health"])["undecided"] < 1


def test_solved_is_brute_force_with_conditions_triggers_and_questions():
    found = encounter(SKIRMISH, heroes={"Ada": {"hexer": True, "health": 1}}, orcs={"Orc": {"luck": 1, "health": 1}})
    truth = assert_solved_is_brute_force(
        found, 3, answers={"cut": True, "Orc.spend_luck": False}, of=every_field(found)
    )
    assert truth["wins", "heroes"] > 0 and truth["wins", "orcs"] > 0


def test_solved_is_brute_force_from_the_middle_of_a_round():
    found = skirmish()
    for seed in range(2):
        found.next_turn(auto=True, seed=seed, defaults=True)
    found.set_order(["Orc 2", "Bo"])
    found.next_turn()
    assert len(assert_solved_is_brute_force(found, 2, of=["Bo.health", "Orc 1.hexed"])) > 10


def test_both_can_fall_at_the_end_of_a_round():
    poison = "triggers: {round_end: [{set: {self.health: self.health - 1d2}}]}"
    found = encounter(BRAWL + poison, us={"Ada": {"skill": 0}}, them={"Orc": {"skill": 0}})
    assert assert_solved_is_brute_force(found, 5)["draw"] == 1 / 2


def test_played_fights_agree_with_solved_ones():
    found = encounter(SKIRMISH, heroes=HEROES, orcs={"Orc": {"luck": 1, "health": 3}})
    asked = {"answers": ANSWERS, "of": ["Ada.luck", "Orc.bleeding"]}
    exact, played = found.fight_odds(exact=True, **asked), found.fight_odds(runs=3000, seed=1, cores=1, **asked)
    truth = chances_in(exact)
    for name, chance in chances_in(played).items():
        assert abs(chance - truth[name]) <= 4 * math.sqrt(truth[name] * (1 - truth[name]) / 3000) + 1 / 3000, name


def test_an_only_war_duel_is_solved_unasked_and_agrees_with_play():
    found = rulewright.Encounter("only-war-kit")
    found.add("Kell", {"wounds": 12}, like="guardsman")
    found.add("Heretic", {"wounds": 10, "armour": {"head": 0}}, like="guardsman")
    exact, played = found.fight_odds(), found.fight_odds(runs=3000, seed=1, cores=1)
    assert exact.exact and sum(exact.wins.values()) + exact.undecided == pytest.approx(1, abs=1e-9)
    assert played.wins["Kell"] == pytest.approx(exact.wins["Kell"], abs=0.03)


def test_a_fight_goes_as_an_encounter_played_by_next_auto_does():
    for number in range(1, 9):
        found, runs = skirmish(), []
        found.set_order(["Orc 1", "Ada"])
        player = PlainPlayer(fight_of(found, answers={"cut": True}), stream(1, number), runs.append)
        player.play()
        actions = [at for at, each in enumerate(runs) if each.task.routine is player.fight.action]
        assert len(actions) > 2
        for first, last in zip([-1, *actions], actions, strict=False):
            dice = [face for each in runs[first + 1 : last + 1] for face in each.dice]
            assert found.next_turn(auto=True, dice=dice, answers={"cut": True}, defaults=True).status == "done"
            assert (history_of(found).cast.characters, found.show()["round"]) == (
                runs[last].after.characters,
                runs[last].round,
            )


def test_a_day_starts_and_a_removed_sources_effect_runs_out():
    daily = SKIRMISH.replace("6 seconds", "12 hours") + "triggers: {day_start: [{set: {self.luck: 1}}]}"
    found = encounter(daily, heroes={"Ada": {"health": 1}}, orcs={"Orc": {"health": 1}})
    assert assert_solved_is_brute_force(found, 3, of=["Ada.luck"])["of", "Ada.luck", 1] > 0
    assert_javascript_is_plain(fight_of(found, of=["Ada.luck"]), 10)
    found = encounter(SKIRMISH, heroes={"Ada": {"health": 9}}, orcs={"Witch": {}, "Orc": {"health": 9}})
    found.apply("hexed", "Ada", 2, by="Witch")
    found.remove("Witch")
    hexed = [found.fight_odds(runs=5, rounds=rounds, of=["Ada.hexed"]).of["Ada.hexed"] for rounds in (1, 2)]
    assert hexed == [[(True, 1)], [(False, 1)]]
    assert_javascript_is_plain(fight_of(found, of=["Ada.hexed"]), 3)
    assert found.fight_odds(exact=True, rounds=2, of=["Ada.hexed"]).of["Ada.hexed"] == [(False, pytest.approx(1))]


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4, 8, 9])
def test_what_the_solver_remembers_holds_for_other_states(seed, monkeypatch):
    """Against the same solver, told that every call reads all of everyone."""
    fight = generating_fights.of_a_game(random.Random(seed), rounds=2)
    reusing = sums_in(solved(fight, exact=True, seed=1))
    monkeypatch.setattr(reuse, "reads_others", lambda *_: True)
    assert reusing == pytest.approx(sums_in(solved(fight, exact=True, seed=1)), abs=1e-9)


def test_features_that_spend_and_refill_are_solved_as_brute_force_has_them():
    found = encounter(
        TOAD, pond={"Toad": {"features": ["spit", "bite"]}}, farm={"Hound": {"features": ["bite", "hide"]}}
    )
    assert 0 < assert_solved_is_brute_force(found, 3, of=["Toad.spit.uses", "Hound.actions"])["wins", "pond"] < 1


@pytest.mark.parametrize(
    "order", ["order: 1d2 + self.skill", "order: 1d2, reorder: each_round", "order: 1d3, order_for: side"]
)
def test_the_chance_of_each_order_is_brute_force(order):
    rules = BRAWL.replace("turn: take_turn", f"{{turn: take_turn, {order}}}")
    found = encounter(rules, us={"Ada": {"health": 1}, "Bo": {"health": 1, "skill": 2}}, them={"Orc": {}})
    assert_solved_is_brute_force(found, 2)


def test_a_fight_that_is_far_too_large_is_given_up_after_little_work():
    found = encounter(
        BRAWL.replace("turn: take_turn", "{turn: take_turn, order: 1d20}"),
        us={"A": {"copies": 5}},
        them={"B": {"copies": 5}},
    )
    with Budget(DEFAULT_LIMITS, 20_000_000) as budget, pytest.raises(TooLarge):
        FightSolver(fight_of(found), 10**6).solve()
    assert budget.work_left > 17_000_000


def test_last_blows_of_many_sizes_are_solved_as_brute_force_has_them():
    rules = BRAWL.replace("health - 1", "health - 1d30").replace("1d2 <=", "1 <=")
    rules = rules.replace("out_when: self.health <= 0", "out_when: self.health <= -9\ndefeated_when: self.health <= 0")
    found = encounter(rules, us={"Ada": {"health": 2}}, them={"Orc": {"health": 3}})
    assert 0 < assert_solved_is_brute_force(found, 9)["gone", "Orc"] < 1
