"""Five questions, asked of Rulewright or of icepool. Run as a script, it answers one and prints the chances."""

import json
import os
import sys
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

ATTACK = {"weapon": "2d10+5", "tearing": True, "degrees_of_success": 4, "hits": 3, "toxic": True, "armour": 6}
ARMIES = {"attackers": 10, "defenders": 10}
HIT = {"damage_dice": 20, "damage_type": "piercing", "stamina": 7, "armour": 5, "covers": ["piercing"], "barrier": 4}


def ours(name: str) -> Callable[[], Any]:
    from rulewright import load, odds

    import_module("rulewright.analysis.odds.questions")  # which the first question would otherwise do

    procedures: dict[str, tuple[str, str, dict[str, Any], str]] = {
        "attack": ("only-war", "attack", ATTACK, "wounds"),
        "soak": ("soak", "hit", HIT, "health_lost"),
        "risk": (os.path.join(os.path.dirname(__file__), "risk.yaml"), "battle", ARMIES, "margin"),
    }
    if name not in procedures:
        return lambda: odds(name)["value"]
    ruleset, procedure, inputs, output = procedures[name]
    rules = load(ruleset)
    return lambda: rules.odds(procedure, inputs, of=[output])[output]


def theirs(name: str) -> Callable[[], Any]:
    from icepool import Die, d, d6, d10

    def attack() -> Any:
        fury = d10.explode(depth=10)

        def hit(faces: tuple[int, int]) -> Any:
            low, high = faces
            kept = [max(low, 4), high]
            total = d10.map(lambda extra: sum(kept) + extra - min(*kept, extra))
            return total + fury if high == 10 else total

        wounds = 3 @ (d10.pool(2).expand().map(hit, star=False) + 5 - 6).clip(0, None)
        return wounds.map(lambda total: total + d10 + 1 if total else 0)

    def soak() -> Any:
        damage = (20 @ (d10 >= 7)).map(lambda points: points - min(4, points // 2))
        return (damage - 12 @ (d10 >= 6)).clip(0, None)

    def risk() -> Any:
        @cache
        def losses(attack: int, defence: int) -> Any:
            pairs = min(attack, defence)
            return d6.pool(attack).highest(pairs).sort_pair(">", d6.pool(defence).highest(pairs)).size()

        def clash(attackers: int, defenders: int) -> Any:
            if not attackers or not defenders:
                return attackers, defenders
            pairs = min(attackers, defenders, 2)
            lost = losses(min(3, attackers), min(2, defenders))
            return lost.map(lambda count: (attackers - pairs + count, defenders - count))

        return Die([(10, 10)]).map(clash, star=True, repeat="inf").map(lambda left, right: left - right, star=True)

    dice = {"attack": attack, "soak": soak, "risk": risk}
    dice |= {"100d6": lambda: 100 @ d6, "20d20kh10": lambda: d(20).highest(20, 10)}

    return lambda: dict(zip(die := dice[name](), die.probabilities(), strict=True))


if __name__ == "__main__":
    question = {"ours": ours, "theirs": theirs}[sys.argv[1]](sys.argv[2])
    start = time.perf_counter()
    answer = question()
    elapsed = time.perf_counter() - start
    print(
        json.dumps({"seconds": elapsed, "chances": {value: str(chance) for value, chance in answer.items() if chance}})
    )
