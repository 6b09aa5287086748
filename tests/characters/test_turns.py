import random

import pytest

import rulewright
from helpers import FIXTURES, rules

RULES = rulewright.load(FIXTURES / "skirmish.yaml")
TIMED = """
    round: 6 seconds
    out_when: self.vigour <= 0
    sheet:
      vigour: {type: integer, default: 2}
      seen: {type: integer, default: 0}
    conditions:
      plain: {}
      early: {expires: turn_start}
      lent: {counted_on: source}
      propped: {modifiers: {vigour: 3}}
      cursed: {includes: [plain]}
      loud: {triggers: {ended: [set: {self.seen: self.seen + 1}]}}
      shielded: {}
      exposed:
        triggers:
          turn_end:
            - if: not has(self, shielded) and self.seen < 9
              then: [set: {self.seen: self.seen + 1}]
      renewing: {triggers: {round_end: [{apply: early, for: 3 rounds}]}}
    """


def seated(names, ruleset=RULES, turns=0):
    fight = rulewright.Encounter(ruleset)
    fight.add_party(dict.fromkeys(names))
    for _ in range(turns):
        fight.next_turn()
    return fight


def next_turns(fight, count):
    return "".join(fight.next_turn() and fight.show()["turn"] for _ in range(count))


@pytest.mark.parametrize(("order", "turns"), [("DCBA", "DCDCBA"), ("BACD", "CDBACD"), ("CABD", "CDCABD")])
def test_a_change_of_order_leaves_everyone_one_turn_a_round(order, turns):
    fight = seated("ABCD", turns=2)
    fight.set_order(list(order))
    fight = rulewright.Encounter.from_json(fight.to_json(), RULES)
    assert (fight.show()["order"], next_turns(fight, 6)) == (list(order), turns)


def test_a_wait_after_a_change_of_order_comes_back_to_the_same_character():
    fight = seated("ABCD", turns=2)
    fight.set_order(list("DCBA"))
    fight.wait(3)
    assert (fight.show()["round"], fight.show()["turn"]) == (4, "B")


def test_a_wait_never_leaves_the_turn_with_someone_who_dropped_out_during_it():
    fight = seated("AB", turns=1)
    fight.edit("A", {"health": -4, "saves.con": 1})
    fight.apply("bleeding", "A")
    fight.wait(5)
    assert (fight.show()["round"], fight.show()["turn"]) == (6, "B")
    assert [line for line in fight.log[-1]["story"] if "turn" in line] == ["Round 6: it is B's turn"]


def test_a_turn_is_announced_before_what_happens_in_it():
    fight = seated("A")
    fight.apply("bleeding", "A")
    fight.next_turn()
    assert fight.log[-1]["story"][0] == "Round 1: it is A's turn" and "8 → 7" in fight.log[-1]["story"][-1]


def test_days_are_not_counted_in_rounds():
    fight = seated("A", turns=1)
    times = [fight.wait(time) and fight.show()["time"] for time in (2, "1 day", 8, "26 hours")]
    assert times == ["Round 3", "Day 2, 00:00:12", "Day 2, 00:01", "Day 3, 02:01"]


@pytest.mark.parametrize("seed", range(15))
def test_a_wait_that_skips_ends_as_one_that_plays_every_round(seed):
    chance, timed = random.Random(seed), rules(TIMED)
    fight = seated("ABCD", timed, chance.randrange(4))
    others = [name for name in "ABCD" if name != fight.show()["turn"]]  # if that one fell, the turn would move on
    for _ in range(9):
        condition, name = chance.choice(list(timed.describe()["conditions"])), chance.choice(others)
        fight.apply(
            condition,
            name,
            chance.randint(1, 40),
            by=chance.choice(others) if seed % 2 or condition == "lent" else None,
        )
        if condition == "propped":
            fight.edit(name, {"vigour": 0})
    slow, rounds = rulewright.Encounter.from_json(fight.to_json(), timed), chance.randint(10, 45)
    fight.wait(rounds)
    for _ in range(rounds):
        slow.wait(1)
    assert fight.to_json()["characters"] == slow.to_json()["characters"]


def test_an_idle_wait_plays_a_few_rounds_however_many_timers_run_out():
    fight = seated([f"C{at}" for at in range(100)], rules(TIMED, limits=rulewright.Limits(work=60_000)))
    for at in range(100):
        fight.apply(("plain", "propped", "cursed")[at % 3], f"C{at}", 50 + 7 * at)
    fight.wait("1 day")
    assert not any(each["conditions"] for each in fight.show()["characters"].values())
