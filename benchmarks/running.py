"""A run beside zen-engine, a roll beside d20, a command beside its imports, and an explanation beside a trace."""

import json
import random
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any

import d20
import zen

import rulewright

from .measuring import COMMAND, MEGABYTE, Figure, processes, seconds

_CALLS = 2000
_ROUNDS = 7
_LEVELS: list[tuple[int, str, object]] = [
    (0, "active", 0),
    (0, "active", 1),
    (-4, "active", 60),
    (-4, "incapacitated", 60),
]
_LEVELS += [(-4, "incapacitated", 1440), (-4, "out_of_play", "null"), (-4, "gone", "null")]


def torg_for_zen() -> Any:
    """The same rule: one node of expressions, then the table of Wound levels."""
    expressions = {
        "fours": "max([0, damage_value - toughness]) / 4",
        "levels": "round_up ? ceil($.fours) : floor($.fours)",
        "spends": "$.levels > 0 and possibilities > 0 and spend_possibility",
        "new_wounds": "$.spends ? max([0, $.levels - 2]) : $.levels",
        "possibilities": "$.spends ? possibilities - 1 : possibilities",
        "wounds": "max([wounds, min([wounds + $.new_wounds, six_wounds_as_five ? 5 : 6])])",
    }
    columns = ("penalty", "state", "rest_minutes")
    table = {
        "hitPolicy": "first",
        "passThrough": True,
        "inputs": [{"id": "wounds", "name": "wounds", "field": "wounds"}],
        "outputs": [{"id": name, "name": name, "field": name} for name in columns],
        "rules": [
            {
                "_id": str(at),
                "wounds": str(at),
                "penalty": str(penalty),
                "state": f"'{state}'",
                "rest_minutes": str(rest),
            }
            for at, (penalty, state, rest) in enumerate(_LEVELS)
        ],
    }
    sums = {"expressions": [{"id": key, "key": key, "value": value} for key, value in expressions.items()]}
    nodes = [("inputNode", {}), ("expressionNode", sums), ("decisionTableNode", table), ("outputNode", {})]
    graph = {
        "nodes": [{"id": kind, "name": kind, "type": kind, "content": content} for kind, content in nodes],
        "edges": [{"id": str(at), "sourceId": nodes[at][0], "targetId": nodes[at + 1][0]} for at in range(3)],
    }
    return zen.ZenEngine().create_decision(json.dumps(graph))


def figures() -> Iterator[Figure]:
    dice = random.Random(1)
    ranges = {"damage_value": (5, 35), "toughness": (6, 14), "wounds": (0, 4), "possibilities": (0, 2)}
    cases = [{name: dice.randint(*ends) for name, ends in ranges.items()} for _ in range(_CALLS)]
    requests = [{**case, "round_up": True, "spend_possibility": True, "six_wounds_as_five": False} for case in cases]
    torg, decision = rulewright.load("torg"), torg_for_zen()
    for case, request in zip(cases, requests, strict=True):
        theirs = decision.evaluate(request)["result"]
        assert all(theirs.get(name) == value for name, value in torg.run("damage", case, defaults=True).outputs.items())
    ours, peer = seconds(
        lambda: sum(torg.run("damage", case, defaults=True).outputs["wounds"] for case in cases),
        lambda: sum(decision.evaluate(request)["result"]["wounds"] for request in requests),
    )
    yield Figure("`torg damage`, against zen-engine", ours / _CALLS, peer / _CALLS, "s", most=1 / 3)

    # A run remembers small expressions' values, so this shows its speed on numbers that it has not met.
    shifts = count(100)

    def shifted(some: list[dict[str, int]]) -> Iterator[dict[str, int]]:
        for case, shift in zip(some, shifts, strict=False):
            yield {**case, "damage_value": case["damage_value"] + shift, "toughness": case["toughness"] + shift}

    ours, peer = seconds(
        lambda: sum(torg.run("damage", case, defaults=True).outputs["wounds"] for case in shifted(cases)),
        lambda: sum(decision.evaluate(request)["result"]["wounds"] for request in shifted(requests)),
    )
    yield Figure("The same, with inputs that never repeat", ours / _CALLS, peer / _CALLS, "s")

    ours, peer = seconds(
        lambda: [rulewright.roll("4d6kh3+2").value for _ in range(_CALLS)],
        lambda: [d20.roll("4d6kh3+2").total for _ in range(_CALLS)],
    )
    yield Figure('`roll("4d6kh3+2")`, against d20', ours / _CALLS, peer / _CALLS, "s", most=1)

    runs = {"only-war": ["attack", "weapon=1d10+4"], "wfrp": ["critical_hit", "location=head", "critical_value=3"]}
    commands = [[COMMAND, "run", name, *arguments] for name, arguments in runs.items()]
    imports, *whole = processes([sys.executable, "-c", "import yaml, jsonschema, simpleeval"], *commands, rounds=15)
    for name, run in zip(runs, whole, strict=True):
        yield Figure(
            f"`rulewright run {name}`, against importing its libraries", run.seconds, imports.seconds, "s", most=2
        )
    yield Figure("Its peak memory, against 80 MB", max(run.bytes for run in whole), 80 * MEGABYTE, "bytes", most=1)
    yield from _explanations()


def _explanations() -> Iterator[Figure]:
    """A run remembers small values, so an attack is also timed on inputs that it has not met."""
    only_war, soak, seeds = rulewright.load("only-war"), rulewright.load("soak"), count()
    attack = {"weapon": "1d10+4", "armour": 4}
    hit = {"damage_dice": 6, "damage_type": "piercing", "barrier": 4, "stamina": 1, "armour": 2, "covers": ["piercing"]}
    runs: dict[str, tuple[int, Callable[[int], rulewright.Result]]] = {
        "an attack": (300, lambda seed: only_war.run("attack", attack, seed=seed)),
        "an attack whose inputs never repeat": (
            300,
            lambda seed: only_war.run("attack", {**attack, "talent_bonus": seed}, seed=seed),
        ),
        "a soak hit through Barrier and armour": (300, lambda seed: soak.run("hit", hit, seed=seed)),
        "1,000 hits": (1, lambda seed: only_war.run("attack", {**attack, "hits": 1000}, seed=seed)),
    }

    def read(part: str, results: list[rulewright.Result], calls: int) -> None:
        for _ in range(calls):
            getattr(results.pop(), part)

    for name, (calls, run) in runs.items():
        unread = [run(next(seeds)) for _ in range(2 * (_ROUNDS + 1) * calls)]
        readers = (partial(read, part, unread, calls) for part in ("explanation", "trace"))
        ours, trace = seconds(*readers, rounds=_ROUNDS)
        yield Figure(f"Reading the explanation of {name}, against its trace", ours / calls, trace / calls, "s", most=2)
