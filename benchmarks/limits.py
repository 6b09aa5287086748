"""How soon a whole command refuses a ruleset that asks too much."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from .measuring import COMMAND, MEGABYTE, Figure, Process, processes

_TOP = "format: 1\nid: greedy\nname: Greedy\n"
_STEPS = _TOP + "procedures:\n  p:\n    steps:\n      - set: {x: 2}\n"
_FOR_EVER = _STEPS + "      - while: true\n        do:\n          - set:\n              "
_ALIASES = "a0: &a0 x\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 10))

GREEDY = [
    _TOP + "description: " + "a" * 3_000_000,
    _TOP + "description: " + "[" * 100_000,
    _TOP + _ALIASES,
    _STEPS + "      - set: {x: 1}\n" * 40_000,
    _STEPS + f"      - set:\n          x: sum([{'1,' * 900}1])\n" * 900,
    _STEPS + "      - call: p\n",
    _FOR_EVER + "x: x + 1",
    _FOR_EVER + "x: x * x",
    _FOR_EVER + "x: 10d6",
    _FOR_EVER + "x: floor(sum([n / 7 + 1 / 3 for n in range(1, 5000)]))",
    _FOR_EVER + "x: x + 1\n              words:\n                text: a" + "{plural(x, 'coin')}" * 100,
]
LATE = _STEPS + "".join(f"      - set:\n          x: {n} + {n} * 2 + 1\n" for n in range(33_000))


def refusals(texts: list[str]) -> list[Process]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.yaml") for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        runs = processes(*([COMMAND, "run", str(path), "p"] for path in paths), rounds=3, exit_code=1)
    assert all("[limit]" in run.outputs[0] for run in runs)
    return runs


def figures() -> Iterator[Figure]:
    *runs, late = refusals([*GREEDY, LATE])
    slowest = max(run.seconds for run in runs)
    yield Figure(f"The slowest of {len(runs)} refusals at a limit, against 2 s", slowest, 2, "s", most=1)
    yield Figure("Too many expressions in a file of the greatest size, against 2 s", late.seconds, 2, "s", most=1)
    largest = max(run.bytes for run in (*runs, late))
    yield Figure("Their peak memory, against 300 MB", largest, 300 * MEGABYTE, "bytes", most=1)
