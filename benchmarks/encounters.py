"""A long encounter beside a short one, and a long wait beside a short one."""

import json
from collections.abc import Callable, Iterator
from functools import partial

import rulewright
from rulewright.api.encounters.encounter import history_of

from .measuring import Figure, seconds

_CHARACTERS = 50


def after(actions: int) -> rulewright.Encounter:
    encounter = rulewright.Encounter("wfrp")
    encounter.add_party({f"Soldier {number}": {} for number in range(_CHARACTERS)})
    for number in range(actions):
        if number % 5:
            encounter.next_turn(seed=number)
        else:
            encounter.apply("stunned", f"Soldier {number // 5 % _CHARACTERS}", 1)
    return encounter


def a_round(encounter: rulewright.Encounter) -> None:
    for _ in range(_CHARACTERS):
        encounter.next_turn(seed=1)


_TIMERS = """
format: 1
id: timers
name: Timers
round: 6 seconds
sheet:
  health: {type: integer, default: 10}
conditions:
  blessed:
    modifiers: {health: 2}
"""


def with_timers(ruleset: rulewright.Ruleset | str, condition: str, characters: int) -> Callable[[], object]:
    """Waits a day, in which everyone's condition runs out, each in a round of its own."""
    encounter = rulewright.Encounter(ruleset)
    for number in range(characters):
        encounter.add(f"Soldier {number}", {"conditions": [{"name": condition, "for": 50 + 7 * number}]})
    start = history_of(encounter).state

    def wait() -> None:
        encounter.wait("1 day")
        history_of(encounter).state = start

    return wait


def figures() -> Iterator[Figure]:
    long, middle, short = after(5_000), after(500), after(50)
    large, small = (len(json.dumps(each.to_json())) for each in (long, middle))
    # Each is played on for just one round, several times over, so that the short one stays short.
    times = [seconds(*(partial(a_round, each) for each in (long, after(50))), rounds=1) for _ in range(9)]
    late, early = (sorted(side)[4] / _CHARACTERS for side in zip(*times, strict=True))
    yield Figure("A turn after 5,000 actions, against after 50", late, early, "s", most=2)
    yield Figure("The file after 5,000 actions, against 500", large, small, "bytes", most=10)
    month, day = seconds(lambda: short.wait("30 days"), lambda: short.wait("1 day"), rounds=5)
    yield Figure("Waiting 30 days with 50 WFRP characters, against 1 day", month, day, "s")
    quiet = rulewright.Encounter("only-war")
    quiet.add_party({f"Soldier {number}": {} for number in range(_CHARACTERS)})
    month, moment = seconds(lambda: quiet.wait("30 days"), lambda: quiet.wait("2 rounds"))
    yield Figure("Waiting 30 days with nothing ticking, against 2 rounds", month, moment, "s", most=2)
    for title, ruleset, condition in (
        ("", rulewright.loads(_TIMERS), "blessed"),
        (" and an out_when", rulewright.loads(f"{_TIMERS}out_when: self.health <= 0"), "blessed"),
        (" in WFRP", "wfrp", "stunned"),
    ):
        many, few = seconds(*(with_timers(ruleset, condition, count) for count in (100, 10)))
        yield Figure(f"An idle day with 100 characters' timers{title}, against 10", many, few, "s", most=15)
