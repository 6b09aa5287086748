"""Plays one fight file in this new process, and prints what that cost: `python -m benchmarks.cold FILE RUNS`."""

import gc
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    """The times are the processor's, on one core."""

    loading: float
    playing: float
    """With the translation, V8's start, and the compiling of whatever steps were left until they were needed."""
    again: float
    """As many more fights, once V8 is warm."""
    turns: int
    dice: int


def from_cold(*files: str | Path, runs: int = 2_000, rounds: int = 3) -> list[Cost]:
    """For each, the median of so many processes. They take turns, so that a busy moment costs each alike."""
    found: list[list[Cost]] = [[] for _ in files]
    for _ in range(rounds):
        for file, costs in zip(files, found, strict=True):
            command = [sys.executable, "-m", __name__, str(file), str(runs)]
            printed = subprocess.run(command, stdout=subprocess.PIPE, check=True, cwd=Path(__file__).parent.parent)
            costs.append(Cost(*json.loads(printed.stdout)))
    return [sorted(costs, key=lambda each: each.playing)[rounds // 2] for costs in found]


def _played(name: str, runs: int) -> Cost:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    gc.set_threshold(500_000)  # these two are as the command has them
    os.environ.setdefault("RULEWRIGHT_V8_FLAGS", "")
    from rulewright.analysis.fights.fight import DEFAULT_ROUNDS, Day
    from rulewright.analysis.fights.simulator import Simulator
    from rulewright.api.fights.files import FightFile
    from rulewright.api.fights.setups import Terms, of_file
    from rulewright.api.rulesets import program_of

    began, file = time.process_time(), FightFile(name)
    subject = of_file(file, file.ruleset, program_of(file.ruleset), (), Terms(DEFAULT_ROUNDS)).subject
    loaded, day = time.process_time(), subject if isinstance(subject, Day) else Day((), [subject], [None])
    with Simulator(7, cores=1) as simulator:
        simulator.day(day, range(1, runs + 1))
        played, turns, dice = time.process_time(), simulator.turns, simulator.dice
        simulator.day(day, range(1, min(runs, 2_000) + 1))
        again = time.process_time() - played
    if simulator.interpreted:
        raise RuntimeError(f"some fights of {name} were left to the interpreter: {simulator.interpreted}")
    return Cost(loaded - began, played - loaded, again, turns, dice)


if __name__ == "__main__":
    print(json.dumps(_played(sys.argv[1], int(sys.argv[2]))))
