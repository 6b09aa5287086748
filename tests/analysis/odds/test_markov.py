import random
from fractions import Fraction

import pytest

from rulewright.analysis.odds.distributions import Distribution, certain
from rulewright.analysis.odds.markov import NeverEnds, absorbed


def chances(distribution):
    return {value: Fraction(weight, distribution.total) for value, weight in distribution.weights.items()}


def test_a_biased_walk_meets_its_closed_form():
    moves = {at: Distribution({at - 1: 2, at: 4, at + 1: 1}, 7) for at in range(1, 60)}
    assert chances(absorbed(certain(7), moves))[60] == Fraction(2**7 - 1, 2**60 - 1)


def test_random_chains_equal_many_passes():
    for seed in range(40):
        dice = random.Random(seed)
        moves = {}
        for state in range(9):
            weights = {to: dice.randint(1, 5) for to in dice.sample(range(9), dice.randint(0, 3))}
            weights[dice.choice("ab")] = 3
            moves[state] = Distribution(weights, sum(weights.values()) + dice.randint(0, 1))
        held = {0: 0.5, 4: 0.25, "a": 0.25}
        for _ in range(200):
            before, held = held, {}
            for state, chance in before.items():
                weights, total = moves.get(state, certain(state))
                for to, weight in weights.items():
                    held[to] = held.get(to, 0) + chance * weight / total
        solved = chances(absorbed(Distribution({0: 2, 4: 1, "a": 1}, 4), moves))
        assert solved == pytest.approx({end: held[end] for end in "ab" if end in held}, abs=1e-12)


def test_a_trap_is_reported():
    with pytest.raises(NeverEnds):
        absorbed(certain(0), {0: Distribution({1: 1, "end": 1}, 2), 1: certain(2), 2: certain(1)})
