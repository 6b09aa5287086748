"""How a usual party fares against encounters that the SRD's budget calls Low, Moderate and High.

python -m benchmarks.budgets
"""

import random
from collections.abc import Iterator
from statistics import fmean
from typing import Any

import rulewright

PARTY = ("fighter", "cleric", "rogue", "wizard")
XP_FOR_EACH_HERO = {1: (50, 75, 100), 5: (500, 750, 1100), 10: (1600, 2300, 3100)}
DIFFICULTIES = ("Low", "Moderate", "High")
ENCOUNTERS, FIGHTS, MOST_MONSTERS, LEAST_SPENT = 20, 200, 8, 0.85


def groups_within(budget: int, xp: dict[str, int]) -> list[tuple[str, int]]:
    """Each kind of monster that can nearly fill the budget alone, and how many it takes."""
    counts = {name: min(MOST_MONSTERS, budget // each) for name, each in xp.items()}
    return [(name, count) for name, count in counts.items() if count * xp[name] >= LEAST_SPENT * budget]


def outcome(rules: rulewright.Ruleset, level: int, monster: str, count: int) -> dict[str, Any]:
    encounter = rulewright.Encounter(rules)
    for hero in PARTY:
        encounter.add(hero, {"like": hero, "level": level}, side="party")
    encounter.add("Foe", like=monster, copies=count, side="foes")
    odds = encounter.fight_odds(runs=FIGHTS, seed=1).to_json()
    heroes = [odds["characters"][hero] for hero in PARTY]
    sheets = encounter.show()["characters"]
    return {
        "foes": f"{count} × {monster}",
        "wins": odds["wins"]["party"]["chance"],
        "harm": sum(each["taken"] for each in heroes) / sum(sheets[hero]["sheet"]["max_hp"] for hero in PARTY),
        "fall": sum(each["fell"]["chance"] for each in heroes),
        "die": sum(each["gone"]["chance"] for each in heroes),
    }


def rows() -> Iterator[str]:
    rules = rulewright.load("fifth-edition-srd")
    sheets = {name: each["sheet"] for name, each in rules.describe()["characters"].items()}
    xp = {name: sheet["xp"] for name, sheet in sheets.items() if sheet.get("xp")}
    for level, budgets in XP_FOR_EACH_HERO.items():
        for difficulty, each in zip(DIFFICULTIES, budgets, strict=True):
            groups = groups_within(each * len(PARTY), xp)
            drawn = random.Random(1).sample(groups, min(ENCOUNTERS, len(groups)))
            found = [outcome(rules, level, *group) for group in drawn]
            wins, harm, fall, die = (fmean(each[key] for each in found) for key in ("wins", "harm", "fall", "die"))
            worst = min(found, key=lambda each: (each["wins"], -each["harm"]))
            yield (
                f"| {level} | {difficulty} | {wins:.0%} | {harm:.0%} | {fall:.1f} | {die:.2f} "
                f"| {worst['foes']}, {worst['wins']:.0%} |"
            )


if __name__ == "__main__":
    print("| Level | Budget | Party wins | Damage taken | Heroes who fall | Heroes who die | Hardest, and its wins |")
    print("|---|---|---|---|---|---|---|")
    for row in rows():
        print(row, flush=True)
