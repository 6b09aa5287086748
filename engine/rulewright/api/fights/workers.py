"""Shares many fights among the processor's cores. Each fight has its own dice, so the sharing changes no figure."""

import gc
import io
import pickle
import signal
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

from rulewright.analysis.fights.fight import Fight, Start
from rulewright.analysis.fights.simulation import Simulation
from rulewright.analysis.fights.tally import Tally
from rulewright.api.rulesets import Ruleset
from rulewright.characters.state import Cast, CharacterRules
from rulewright.language.problems import Error
from rulewright.language.program import Program
from rulewright.language.values import Catalogue, Record

_AT_A_TIME, _MOST_PIECES = 50, 2_000
_SECONDS_TO_START = 0.8
"""About what a worker takes to start, load the ruleset and warm up."""


class Setup(NamedTuple):
    """All that one fight's odds depend on."""

    ruleset: Ruleset
    cast: Cast
    start: Start
    rounds: int
    answers: Any
    of: Any

    def fight(self) -> Fight:
        return Fight(self.ruleset._program, self.cast, self.start, self.rounds, self.answers, self.of)


class Batch(NamedTuple):
    setup: Setup
    numbers: range
    tally: Tally
    """The results are added to it."""


def play_all(
    batches: Sequence[Batch], seed: int, cores: int | None, progress: Callable[[int], object], warm: Simulation
) -> None:
    """`warm` has played some fights of the first batch already. `progress` is told how many more are done.

    This process goes through the fights from the first, and workers come to meet it from further on. It waits for none
    of them, and plays whatever one has not finished, so an error is always that of the first fight to fail.
    """
    size = max(_AT_A_TIME, sum(len(each.numbers) for each in batches) // _MOST_PIECES)
    pieces = [
        each._replace(numbers=each.numbers[at : at + size])
        for each in batches
        for at in range(0, len(each.numbers), size)
    ]
    current, simulation, began = batches[0].setup, warm, time.perf_counter()
    sent: dict[int, Future[bytes]] = {}
    played: dict[int, int] = {}
    with ExitStack() as stack:
        for at, (setup, numbers, tally) in enumerate(pieces):
            if at in played:
                tally.merge(_unpacked(sent[at].result(), setup.ruleset._program))
                continue
            if setup is not current:
                simulation.forget()
                current, simulation = setup, Simulation(setup.fight(), seed)
            tally.merge(simulation.tally(numbers))
            played[at] = len(numbers)
            progress(sum(played.values()))
            seconds_left = (time.perf_counter() - began) / (at + 1) * (len(pieces) - at - 1)
            if not sent and cores != 1 and seconds_left > 2 * _SECONDS_TO_START:
                workers = min(_cores(cores) - 1, int(seconds_left / _SECONDS_TO_START) - 1)
                for share in _shares(range(at + 1, len(pieces)), workers):
                    sent |= _started(stack, {number: pieces[number] for number in reversed(share)}, seed, played)
    progress(sum(played.values()))


def _cores(cores: int | None) -> int:
    import loky

    return cores or int(loky.cpu_count())


def _shares(pieces: range, workers: int) -> list[range]:
    """A stretch for each worker, so that it learns few fights. The first is twice as long, since it is met halfway."""
    edges = [0, *(len(pieces) * number // (workers + 1) for number in range(2, workers + 2))]
    return [pieces[first:last] for first, last in pairwise(edges) if first < last]


def _started(stack: ExitStack, share: dict[int, Batch], seed: int, played: dict[int, int]) -> dict[int, Future[bytes]]:
    """A worker, which enters each piece in `played` as it finishes it."""
    import loky

    def finished(number: int, future: Future[bytes]) -> None:
        if not future.cancelled() and not future.exception():
            played[number] = len(share[number].numbers)

    pool = loky.ProcessPoolExecutor(1, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    stack.callback(pool.shutdown, kill_workers=True)
    setups = {id(each.setup): each.setup for each in share.values()}
    packed = {
        key: (each.ruleset.digest, pickle.dumps(each.ruleset._loaded.again), _packed(each[1:]), seed)
        for key, each in setups.items()
    }
    futures = {}
    for number, piece in share.items():
        futures[number] = pool.submit(_play, packed[id(piece.setup)], piece.numbers)
        futures[number].add_done_callback(partial(finished, number))
    return futures


def _play(fight: tuple[str, bytes, bytes, int], numbers: range) -> bytes:
    return _packed(_simulation(*fight).tally(numbers))


@lru_cache(maxsize=1)
def _simulation(digest: str, load_again: bytes, setup: bytes, seed: int) -> Simulation:
    """In a worker, which loads the ruleset for itself, and keeps what it has learnt from one piece to the next."""
    gc.collect()
    ruleset = Ruleset(pickle.loads(load_again)())
    if ruleset.digest != digest:
        raise Error("the ruleset has been edited since the fights began")
    return Simulation(Setup(ruleset, *_unpacked(setup, ruleset._program)).fight(), seed)


class _Packer(pickle.Pickler):
    """What belongs to the ruleset goes by name, and is found in the other process's own copy."""

    def persistent_id(self, value: object) -> str | None:
        return "" if isinstance(value, CharacterRules) else value.name if isinstance(value, Catalogue) else None

    def reducer_override(self, value: object) -> Any:
        """A record keeps its hash, which would be wrong in another process."""
        return (Record, (value.entries,)) if isinstance(value, Record) else NotImplemented


def _packed(value: object) -> bytes:
    _Packer(file := io.BytesIO()).dump(value)
    return file.getvalue()


def _unpacked(data: bytes, program: Program) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, name: str) -> object:
            return program.catalogues[name] if name else program.characters

    return Unpacker(io.BytesIO(data)).load()
