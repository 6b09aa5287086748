"""The isolates that play one translation, and the sharing of fights among them."""

import json
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, NamedTuple

from rulewright.analysis.fights.dice import seed_words

from .data import Untranslatable
from .engine import Isolate

_FIRST_PIECE, _LARGEST_PIECE = 10, 5_000
_WORK_A_PIECE = 200_000_000
"""Some 50 to 100 ms. Pieces do not depend on timing, so sums of fractions repeat."""
_SECONDS_WORTH_SHARING, _SECONDS_TO_FINISH = 0.6, 0.2


class Job(NamedTuple):
    """What an isolate must be told before it can play a day."""

    source: str
    data: str
    stages: str


class Player(Isolate):
    """It keeps the stages that it was last sent."""

    def __init__(self, job: Job) -> None:
        super().__init__(job.source)
        self.job, self.last = job._replace(stages=""), self.submit(job.data)

    @property
    def is_idle(self) -> bool:
        """And its last call ended well."""
        return self.last.done() and not self.last.exception() and self.last.result() is not None

    def play(self, job: Job, seed: int, piece: range, sheets: bool = False) -> "Future[str | None]":
        request = json.dumps({"seed": seed_words(seed), "first": piece.start, "stop": piece.stop, "sheets": sheets})
        stages, self.job = "null" if self.job.stages == job.stages else job.stages, job
        self.last = self.submit(f'{request[:-1]}, "stages": {stages}}}')
        return self.last


class Players:
    def __init__(self) -> None:
        self._players: list[Player] = []

    def keep_only(self, most: int) -> None:
        """And none that is still playing, if it does not finish at once."""
        wait([each.last for each in self._players[:most]], _SECONDS_TO_FINISH)
        players, self._players = self._players, [e for e in self._players[:most] if e.is_idle]
        for each in players:
            if each not in self._players:
                each.close()

    def close(self) -> None:
        self.keep_only(0)

    def play(self, job: Job, seed: int, piece: range, sheets: bool = False) -> Any:
        """Up to the first fight that it must give up."""
        if self._players and self._players[0].job[:2] != job[:2]:
            self.close()
        self._players = self._players or [Player(job)]
        return self._read(self._players[0].play(job, seed, piece, sheets))

    def _read(self, reply: "Future[str | None]") -> Any:
        if (text := reply.result()) is None:
            self.close()
            raise Untranslatable("limit")
        return json.loads(text)

    def shared(self, job: Job, seed: int, numbers: range, cores: int) -> Iterator[tuple[range, Any]]:
        """Piece by piece, in order. A new isolate must warm up for itself, so more are started only for long work."""
        yield numbers[:_FIRST_PIECE], (first := self.play(job, seed, numbers[:_FIRST_PIECE]))
        size = min(_LARGEST_PIECE, 1 + int(_WORK_A_PIECE * max(1, first["played"]) / (1 + first["effort"])))
        waiting = deque(numbers[at : at + size] for at in range(_FIRST_PIECE, len(numbers), size))
        sent: deque[tuple[range, Future[str | None]]] = deque()
        began, pieces = time.perf_counter(), len(waiting)
        while waiting or sent:
            if len(self._players) < cores and (done := pieces - len(waiting) - len(sent)) > 1:
                seconds_left = (time.perf_counter() - began) * len(waiting) / done
                self._players += [Player(job)] if seconds_left > _SECONDS_WORTH_SHARING * len(self._players) else []
            for player in self._players[:cores]:
                if waiting and player.last.done() and len(sent) < 8 * cores:
                    sent.append((waiting[0], player.play(job, seed, waiting.popleft())))
            if sent and sent[0][1].done():
                yield sent[0][0], self._read(sent.popleft()[1])
            else:
                wait([each.last for each in self._players if not each.last.done()], return_when=FIRST_COMPLETED)
