"""A game that is small enough to work out without the engine, for the tests of questions about fights."""

from collections import Counter
from fractions import Fraction
from functools import cache

import pytest

import rulewright
from helpers import source

SPAR = """
events: [rest]
out_when: self.hp <= 0
health: {left: self.hp, full: self.full}
options:
  edge: {type: integer, default: 0, assumption: true, label: The high ground}
sheet:
  hp: {type: integer, default: 2}
  full: {type: integer, default_from: hp}
  skill: {type: integer, default: 2}
  luck: {type: integer, default: 0, refills: rest}
triggers:
  rest:
    - set: {self.hp: "min(self.full, self.hp + 1)"}
fight: {turn: go}
procedures:
  go:
    inputs: {who: character}
    steps:
      - stop: len(foes(who)) == 0
      - set:
          foe: foes(who)[0]
          short: 1d4 - who.skill - edge
      - if: short > 0 and who.luck > 0
        then:
          - {ask: "Spend luck?", as: spend, default: false}
          - if: spend
            then:
              - set:
                  who.luck: who.luck - 1
                  short: short - 1d2
      - if: short <= 0
        then:
          - set: {foe.hp: foe.hp - 1}
"""


def spar(text=SPAR):
    return rulewright.loads(source(text))


def duel(ada=None, orc=None, rules=None):
    return {"ruleset": rules or spar(), "sides": {"heroes": {"Ada": ada or {}}, "orcs": {"Orc": orc or {}}}}


def never(short):
    return False


@cache
def endings(hp=2, foe_hp=2, skill=2, foe_skill=2, luck=0, habit=never):
    """From the start of Ada's turn: the chance of each (hp, luck) with which she wins."""
    if foe_hp <= 0 or hp <= 0:
        return Counter({(hp, luck): Fraction(1)} if hp > 0 else {})
    blows = Counter()
    for short in range(1 - skill, 5 - skill):
        for second in (1, 2):
            spends = short > 0 and luck > 0 and habit(short)
            blows[short - second * spends <= 0, luck - spends] += Fraction(1, 8)
    found, again, answer = Counter(), 0, Fraction(min(4, max(0, foe_skill)), 4)
    for (hits, left), chance in blows.items():
        for is_hit, other in [(True, answer), (False, 1 - answer)] if foe_hp > hits else [(False, 1)]:
            if (hits, is_hit, left) == (False, False, luck):
                again += chance * other
            elif other:
                for ending, each in endings(hp - is_hit, foe_hp - hits, skill, foe_skill, left, habit).items():
                    found[ending] += chance * other * each
    return Counter({ending: chance / (1 - again) for ending, chance in found.items()})


def wins(**state):
    return float(endings(**state).total())


def near(chance, runs=2000):
    """Within three and a half standard errors."""
    return pytest.approx(float(chance), abs=3.5 * (max(float(chance) * (1 - float(chance)), 1e-3) / runs) ** 0.5)
