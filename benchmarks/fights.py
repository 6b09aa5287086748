"""Whole fights from cold: beside hand-written Python, beside one another, on two cores, in a crowd, and solved."""

import random
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import rulewright
from rulewright.analysis.fights.dice import stream
from rulewright.api.fights.files import FightFile
from rulewright.compiler.loading.shipped import bundled_fights

from . import fight_by_hand
from .cold import Cost, from_cold
from .measuring import COMMAND, HERE, MEGABYTE, Figure, processes, seconds

_RUNS, _MANY, _SEED = 2_000, 100_000, 7
_AMBUSH, _CRYPT, _DRAGON = "only-war-ambush", "fifth-edition-crypt", "fifth-edition-dragon"
_LAIR = "lair.yaml"
_BATTLE = """\
ruleset: fifth-edition
sides:
  town:
    Knight: {like: knight, copies: 15}
    Priest: {like: priest, copies: 5}
    Archer: {like: archer, copies: 20}
  horde:
    Ogre: {like: ogre, copies: 15}
    Skeleton: {like: skeleton, copies: 20}
    Goblin: {like: goblin, copies: 25}
"""
_DUEL = {
    "sides": {
        "squad": {"Kell": {"like": "guardsman", "wounds": 12}},
        "cult": {"Heretic": {"like": "guardsman", "wounds": 10, "armour": {"body": 4, "head": 2}}},
    }
}


def _fighters(encounter: rulewright.Encounter) -> list[fight_by_hand.Fighter]:
    characters = encounter.show()["characters"].values()
    return [fight_by_hand.Fighter(each.get("side") != "squad", each["sheet"]) for each in characters]


def _check_by_hand(encounter: rulewright.Encounter) -> None:
    fighters, odds = _fighters(encounter), encounter.fight_odds(_RUNS, _SEED, cores=1)
    played = [fight_by_hand.fight(fighters, stream(_SEED, number)) for number in range(1, _RUNS + 1)]
    lengths = {rounds: count / _RUNS for rounds, count in Counter(each[1] for each in played).items()}
    if odds.wins["orks"] != sum(each[0] for each in played) / _RUNS or odds.rounds != lengths:
        raise RuntimeError("the hand-written fight no longer follows the rules of only-war-kit")


def _by_hand(encounter: rulewright.Encounter, runs: int) -> float:
    """The processor's time."""
    began = time.process_time()
    fighters, draw, counts = _fighters(encounter), random.Random(_SEED).random, Counter[object]()
    for _ in range(runs):
        winner, rounds, _ = fight_by_hand.fight(fighters, draw)
        counts.update([("wins", winner), ("rounds", rounds), *[each for each in fighters if each.left <= 0]])
    return time.process_time() - began


def _duel() -> None:
    encounter = rulewright.Encounter("only-war-kit")
    encounter.add_party(_DUEL)
    if not encounter.fight_odds().exact:
        raise RuntimeError("the duel was not solved within the default budget")


def _against_python() -> Iterator[Figure]:
    _check_by_hand(ambush := FightFile(_AMBUSH).encounter())
    for runs, rounds, most in ((_RUNS, 5, 5), (_MANY, 1, 2)):
        ours, theirs = from_cold(_AMBUSH, runs=runs, rounds=rounds)[0], [_by_hand(ambush, runs) for _ in range(rounds)]
        name = f"{runs:,} Only War fights of four against six from cold, against hand-written"
        yield Figure(name, ours.playing, sorted(theirs)[rounds // 2], "s", most=most)


def _against_one_another(costs: dict[str, Cost]) -> Iterator[Figure]:
    a_die = {name: each.playing / each.dice for name, each in costs.items()}
    for name, each in costs.items():
        yield Figure(f"Loading {name} and playing it 2,000 times, against 1 s", each.loading + each.playing, 1, "s")
    slowest, quickest = max(a_die, key=a_die.__getitem__), min(a_die, key=a_die.__getitem__)
    name = f"A die in the slowest fight, {slowest}, against the quickest, {quickest}"
    yield Figure(name, a_die[slowest], a_die[quickest], "s", most=5)
    plain = {name: each for name, each in a_die.items() if name not in (_DRAGON, _LAIR)}
    slowest = max(plain, key=plain.__getitem__)
    yield Figure(
        f"The same without the SRD's two, where the slowest is {slowest}", plain[slowest], a_die[quickest], "s"
    )


def _dragon_against_crypt() -> Iterator[Figure]:
    costs = from_cold(_DRAGON, _CRYPT, rounds=9)
    commands = processes(*(_on_one_core(name, _RUNS) for name in (_DRAGON, _CRYPT)), rounds=9)

    def a_die(name: str, taken: list[float], most: float | None) -> Figure:
        dragon, crypt = (time / each.dice for time, each in zip(taken, costs, strict=True))
        return Figure(name, dragon, crypt, "s", most=most)

    yield a_die(f"A die in {_DRAGON}, against {_CRYPT}, by the whole command", [e.seconds for e in commands], 2)
    yield a_die("The same, once V8 is warm", [each.again for each in costs], 2)
    yield a_die(
        "The same from cold, where only the dragon still has rules to compile", [e.playing for e in costs], None
    )


def _command(name: str, runs: int, cores: int) -> list[str]:
    return [COMMAND, "fight", name, "--runs", str(runs), "--seed", str(_SEED), "--cores", str(cores)]


def _on_one_core(name: str, runs: int) -> list[str]:
    """Or V8 would compile and collect garbage on a second."""
    return [shutil.which("taskset") or "taskset", "--cpu-list", "0", *_command(name, runs, 1)]


def _on_two_cores() -> Figure:
    one, two = processes(_on_one_core(_CRYPT, _MANY), _command(_CRYPT, _MANY, 2), rounds=3)
    if one.outputs != two.outputs:
        raise RuntimeError("a seed gave other figures on two cores than on one")
    return Figure(f"100,000 fights of {_CRYPT} on two cores, against one", two.seconds, one.seconds, "s", most=0.7)


def _in_a_crowd(small: Cost) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        (battle := Path(folder, "battle.yaml")).write_text(_BATTLE, encoding="utf-8")
        (large,), (whole,) = from_cold(battle, rounds=1), processes([COMMAND, "fight", str(battle)], rounds=1)
    name = f"A turn of 60 characters against 40, against one of {_CRYPT}"
    yield Figure(name, large.playing / large.turns, small.playing / small.turns, "s", most=3)
    yield Figure("Memory for 2,000 of those, against 500 MB", whole.bytes, 500 * MEGABYTE, "bytes", most=1)


def figures() -> Iterator[Figure]:
    yield from _against_python()
    files = {name: name for name in bundled_fights()}
    files |= {name: str(HERE / name) for name in ("blessing.yaml", _LAIR)}
    costs = dict(zip(files, from_cold(*files.values()), strict=True))
    yield from _against_one_another(costs)
    yield from _dragon_against_crypt()
    yield _on_two_cores()
    yield from _in_a_crowd(costs[_CRYPT])
    name = "An Only War duel, 12 Wounds against 10, solved, against 1 s"
    yield Figure(name, seconds(_duel, rounds=3)[0], 1, "s", most=1)
