"""Exact odds equal brute force, on random rulesets."""

import random
from collections import Counter, defaultdict
from fractions import Fraction

import pytest

import generating
import rulewright
from rulewright.analysis.odds.questions import procedure_question
from rulewright.language.dice.supply import Supply
from rulewright.play.answers import Answers
from rulewright.play.interpreter import Machine

CASES = 40
MOST_RUNS = 600


class EveryRoll(Supply):
    """Gives the dice that it was told to and then ones, and notes what else each die could have shown."""

    def __init__(self, start, limits):
        super().__init__([], None, limits)
        self.start, self.untried, self.chance = start, [], Fraction(1)

    def take(self, count, term, purpose=""):
        for _ in range(count):
            if len(self.rolled) < len(self.start):
                self.rolled.append(self.start[len(self.rolled)])
            else:
                self.untried += [[*self.rolled, face] for face in term.faces[1:]]
                self.rolled.append(term.faces[0])
            self.chance /= term.sides
        return self.rolled[len(self.rolled) - count :]


def played_every_way(task, outputs):
    """Each output's chances and the chance of a refusal, by the interpreter. None if there are too many ways."""
    chances, refused, pending = defaultdict(Counter), 0, [[]]
    for _ in range(MOST_RUNS):
        supply = EveryRoll(pending.pop(), task.program.limits)
        machine = Machine(task.program, task.options, supply, Answers(None, task.program.questions), True)
        try:
            with machine.budget:
                results = machine.run(task.routine, task.frame)
        except rulewright.Refused:
            refused += supply.chance
        else:
            for name in outputs:
                chances[name][results[name]] += supply.chance
        pending += supply.untried
        if not pending:
            return {name: dict(chances[name]) for name in outputs}, refused
    return None


def check(cases):
    """`cases` gives a seed, a task for the interpreter, and the exact odds of some of its outputs."""
    compared = varying = 0
    for seed, task, odds in cases:
        if found := played_every_way(task, list(odds)):
            assert (dict(odds), odds.refused, odds.unresolved) == (*found, 0), seed
            compared += 1
            varying += any(len(chances) > 1 for chances in odds.values())
    assert compared >= 0.95 * CASES
    assert varying >= 0.7 * CASES


def procedure_case(seed):
    rules = rulewright.loads(generating.ruleset(random.Random(seed)))
    return seed, procedure_question(rules._program, "p", None, None, None, None).task, rules.odds("p")


def game_case(seed):
    game = generating.game(random.Random(seed))
    encounter, of = game.encounter(), ["x", "y", "z", "told", *game.watched]
    question = procedure_question(encounter._program, "p", game.inputs, None, of, game.wait, encounter._cast)
    return seed, question.task, encounter.odds("p", game.inputs, of=of, wait=game.wait)


@pytest.mark.parametrize("block", range(3))
def test_random_procedures_equal_brute_force(block):
    check(map(procedure_case, range(CASES * block, CASES * (block + 1))))


@pytest.mark.parametrize("block", range(2))
def test_random_games_equal_brute_force(block):
    check(map(game_case, range(CASES * block, CASES * (block + 1))))
