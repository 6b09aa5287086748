"""Timing and memory, with the contenders taking turns so that a busy moment costs each alike."""

import gc
import statistics
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
COMMAND = str(Path(sys.executable).with_name("rulewright"))
MEGABYTE = 1e6

# A child's peak memory starts at its parent's, so it is started from a parent that holds nothing.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss * 1024, os.waitstatus_to_exitcode(status), file=sys.stderr)
"""


class Figure(NamedTuple):
    name: str
    ours: float
    against: float
    unit: str
    most: float | None = None
    least: float | None = None

    @property
    def holds(self) -> bool:
        return (self.least or 0) <= self.ours / self.against <= (self.most or float("inf"))

    def __str__(self) -> str:
        target = f"≤ {self.most:.3g}" if self.most else f"≥ {self.least:.3g}" if self.least else "-"
        cells = (self.name, self._amount(self.ours), self._amount(self.against), f"{self.ours / self.against:.2f}")
        return f"| {' | '.join(cells)} | {target}{'' if self.holds else ' **missed**'} |"

    def _amount(self, number: float) -> str:
        if self.unit == "s":
            scale, unit = next((each for each in ((1, "s"), (1e3, "ms")) if number * each[0] >= 1), (1e6, "µs"))
            return f"{number * scale:.3g} {unit}"
        return f"{number / MEGABYTE:.3g} MB" if self.unit == "bytes" else f"{number:,.0f} {self.unit}"


def seconds(*contenders: Callable[[], object], rounds: int = 9) -> list[float]:
    """The median time of each."""
    times: list[list[float]] = [[] for _ in contenders]
    for _ in range(rounds + 1):
        for contender, found in zip(contenders, times, strict=True):
            gc.collect()
            start = time.perf_counter()
            contender()
            found.append(time.perf_counter() - start)
    return [statistics.median(found[1:]) for found in times]


def peak_bytes(work: Callable[[], object]) -> int:
    gc.collect()
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


class Process(NamedTuple):
    seconds: float
    bytes: float
    outputs: list[str]


def processes(*commands: Sequence[str], rounds: int = 9, exit_code: int = 0) -> list[Process]:
    """The median wall time and the greatest peak memory of each, in fresh processes."""
    runs: list[list[Process]] = [[] for _ in commands]
    for _ in range(rounds + 1):
        for command, found in zip(commands, runs, strict=True):
            done = subprocess.run([sys.executable, "-S", "-c", _LAUNCHER, *command], capture_output=True, text=True)
            elapsed, peak, status = done.stderr.split()[-3:]
            if int(status) != exit_code:
                raise RuntimeError(f"{command} failed: {done.stderr}")
            found.append(Process(float(elapsed), float(peak), [done.stdout or done.stderr]))
    return [
        Process(
            statistics.median(run.seconds for run in found[1:]),
            max(run.bytes for run in found),
            [run.outputs[0] for run in found[1:]],
        )
        for found in runs
    ]
