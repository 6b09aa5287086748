"""Exact odds beside icepool, and the slowest of the bundled procedures."""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from fractions import Fraction

import rulewright
from rulewright.analysis.odds.exact import exact_odds
from rulewright.api.rulesets import program_of
from rulewright.compiler.loading import shipped
from rulewright.play.examples import plan_of

from .measuring import HERE, MEGABYTE, Figure, processes, seconds

_TITLES = {
    "attack": "(a) `only-war attack`",
    "soak": "(b) a large `soak hit`",
    "risk": "(c) Risk, 10 against 10",
    "100d6": "(d) `100d6`",
    "20d20kh10": "(e) `20d20kh10`",
}

_BLEEDING = """
format: 1
id: bleeding
name: Bleeding
sheet:
  health: {type: integer, default: 20}
conditions:
  bleeding:
    triggers:
      turn_end:
        - set:
            self.health: self.health - 1d6
"""


def figures() -> Iterator[Figure]:
    answering, whole, memory = [], [], 0.0
    for name, title in _TITLES.items():
        script = [sys.executable, "-P", str(HERE / "questions.py")]
        pair = processes([*script, "ours", name], [*script, "theirs", name], rounds=11)
        one, other = (json.loads(run.outputs[0])["chances"] for run in pair)
        # Only the attack has an endless tail, which the two cut in different places.
        slack = Fraction(1, 10**9) if name == "attack" else 0
        assert all(abs(Fraction(one.get(key, 0)) - Fraction(other.get(key, 0))) <= slack for key in one | other), name
        ours, theirs = (statistics.median(json.loads(each)["seconds"] for each in run.outputs) for run in pair)
        answering.append((ours, theirs))
        whole.append((pair[0].seconds, pair[1].seconds))
        memory = max(memory, pair[0].bytes)
        yield Figure(f"Odds {title}, against icepool", ours, theirs, "s", most=1.5)
    for title, times, most in (
        ("Their geometric mean", answering, 1),
        ("The same, with start-up and loading", whole, None),
    ):
        ours, theirs = map(statistics.geometric_mean, zip(*times, strict=True))
        yield Figure(title, ours, theirs, "s", most=most)
    yield Figure("Their peak memory, against 300 MB", memory, 300 * MEGABYTE, "bytes", most=1)
    examples = list(example_times())
    title = f"All outputs of the slowest bundled example ({examples.count(None)} of {len(examples)} too large)"
    yield Figure(f"{title}, against 2 s", max(filter(None, examples)), 2, "s", most=1)
    yield Figure("`1000d6`, against 1 s", seconds(lambda: rulewright.odds("1000d6"), rounds=3)[0], 1, "s", most=1)
    yield Figure("An Only War duel as a `while` loop, against 1 s", seconds(duel, rounds=3)[0], 1, "s")
    crowded, alone = seconds(bleeding(others=10), bleeding(others=0))
    yield Figure("One character's odds with ten others bleeding, against alone", crowded, alone, "s", most=2)


def duel() -> object:
    fighter = {"armour": {"head": 2, "body": 4, "left_arm": 3, "right_arm": 3, "left_leg": 1, "right_leg": 1}}
    return rulewright.load(HERE / "duel.yaml").odds("duel", {"first": fighter, "second": fighter}, of=["first_wins"])


def bleeding(others: int) -> Callable[[], object]:
    encounter = rulewright.Encounter(rulewright.loads(_BLEEDING))
    for name in ("Ada", *(f"Guard {number}" for number in range(others))):
        encounter.add(name)
        encounter.apply("bleeding", name)
    return lambda: encounter.odds(wait=3, of=["Ada.health"])


def example_times() -> Iterator[float | None]:
    """For all outputs of each bundled example, under its own file. None for one that is refused as too large."""
    seen = set[str]()
    programs = (program_of(rulewright.load(name)) for name in shipped.bundled_paths())
    for program in sorted(programs, key=lambda each: len(each.sources)):
        for example in (each for each in program.examples if str(each.node.place) not in seen):
            seen.add(str(example.node.place))
            plan = plan_of(program, example)
            if plan.task and example.procedure:
                start = time.perf_counter()
                try:
                    exact_odds(plan.task, plan.answers, list(plan.task.routine.outputs))
                except rulewright.Error as error:
                    assert error.code == "too-large", error
                    yield None
                else:
                    yield time.perf_counter() - start
