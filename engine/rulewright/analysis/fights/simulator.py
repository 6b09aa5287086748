"""Plays many fights: as JavaScript, on several cores, and with the interpreter where the JavaScript gives up.

Each fight has its own dice, so neither the sharing nor the giving up changes any figure.
"""

import json
import os
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, NamedTuple

from rulewright.language.problems import Error, counted, listed

from .dice import seed_words, stream
from .fight import Day, Fight
from .javascript import engine
from .javascript.data import Untranslatable
from .javascript.stages import Stage
from .javascript.translation import Translation
from .plain import PlainDay
from .tally import Tally

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

_CHARACTERS_A_PIECE = 5_000
"""So many characters' fights are played in one call. It does not depend on timing, so sums of fractions repeat."""
_SECONDS_WORTH_SHARING, _SECONDS_WORTH_TELLING = 0.6, 1.0
_FEWEST_DIGITS = 15
_FRACTIONAL_DICE = "fractional dice"
_REASONS = {
    "large": "a number in it has more than 14 digits",
    "limit": "a turn of it comes near the limits of a run",
    "digits": f"the limit number_digits is under {_FEWEST_DIGITS}",
    "fault": "the rules do something in it that looks like a fault",
    "unknown": "it does something that has no translation",
}


class Job(NamedTuple):
    """What an isolate must be told before it can play a day."""

    source: str
    data: str
    stages: str


class Player(ExitStack):
    """One thread's isolates. Each keeps the stages that it was last sent."""

    def __init__(self) -> None:
        super().__init__()
        self._loaded: dict[int, tuple[Job, ExitStack, Callable[[str], str]]] = {}

    def play(self, key: int, job: Job, request: dict[str, Any]) -> Any:
        """A job takes the place of an older one with the same key."""
        last, stack, call = self._loaded.get(key) or (Job("", "", ""), self.enter_context(ExitStack()), str)
        if last[:2] != job[:2]:
            stack.close()
            call, last = stack.enter_context(engine.started(job.source)), Job("", "", "")
            call(job.data)
        self._loaded[key] = job, stack, call
        stages = "null" if last.stages == job.stages else job.stages
        try:
            return json.loads(call(f'{json.dumps(request)[:-1]}, "stages": {stages}}}'))
        except Untranslatable:
            self._loaded[key] = Job("", "", ""), stack, call
            raise


class Simulator(ExitStack):
    """One serves a whole sweep. `progress` is told how many more fights are done, and may raise to stop them."""

    def __init__(self, seed: int, cores: int | None = None, progress: Callable[[int], object] | None = None) -> None:
        super().__init__()
        self.seed, self._progress = seed, progress
        self._cores = (cores or _usable_cores()) if engine.HAS_THREADS else 1
        self.interpreted = Counter[str]()
        """How many fights the JavaScript gave up, by reason."""
        self.translations: list[Translation] = []
        self.turns = self.dice = 0
        self._seconds_interpreting = 0.0
        self._translation_for: dict[object, Translation] = {}
        self._player = self.enter_context(Player())
        self._idle: list[Player] = [self._player]
        self._pool: ThreadPoolExecutor | None = None

    @property
    def warning(self) -> str | None:
        if self._seconds_interpreting < _SECONDS_WORTH_TELLING:
            return None
        reasons = listed([_REASONS[each] for each in self.interpreted], "or")
        return (
            f"This took longer than usual: {counted(self.interpreted.total(), 'fight')} had to be played the slow way, "
            f"which happens to a fight when {reasons}. The odds are the same."
        )

    def tally(self, fight: Fight, numbers: range) -> Tally:
        return self.day(Day((), [fight], [None]), numbers)[0]

    def day(self, day: Day, numbers: range) -> list[Tally]:
        """For each fight, the tally of the days that reached it."""
        tallies = [Tally(each.sides, len(each.watched)) for each in day.fights]
        while numbers:
            try:
                numbers = self._play_until_it_changes(day, numbers, tallies)
            except (Untranslatable, RecursionError) as error:
                for number in _left(numbers, tallies[0]):
                    self._interpret(day, number, tallies, error.args[0] if type(error) is Untranslatable else "limit")
                break
        return tallies

    def _play_until_it_changes(self, day: Day, numbers: range, tallies: list[Tally]) -> range:
        """Returns those that are left, if the rules must first be translated again."""
        translation, stages, job = self.prepared(day)
        size = max(1, _CHARACTERS_A_PIECE // sum(len(each.side_of) for each in day.fights))

        def play(piece: range) -> Any:
            player = self._idle.pop()
            try:
                return player.play(
                    id(translation), job, {"seed": seed_words(self.seed), "first": piece.start, "stop": piece.stop}
                )
            finally:
                self._idle.append(player)

        for piece, reply in self._shared(play, [numbers[at : at + size] for at in range(0, len(numbers), size)]):
            while True:
                for tally, stage, sums in zip(tallies, stages, reply["tallies"], strict=True):
                    tally.merge(stage.tally(sums, piece.start))
                    self.turns, self.dice = self.turns + sums["turns"], self.dice + sums["dice"]
                piece = piece[reply["played"] :]
                self._report(reply["played"])
                if reply["reason"] == _FRACTIONAL_DICE:
                    self._translate(day.fights[0], translation.kinds.features, has_whole_dice=False)
                    return range(piece.start, numbers.stop)
                if reply["reason"]:
                    self._interpret(day, piece[0], tallies, reply["reason"])
                if not (piece := piece[1:]):
                    break
                reply = self._pool.submit(play, piece).result() if self._pool else play(piece)
        return range(0)

    def prepared(self, day: Day) -> tuple[Translation, list[Stage], Job]:
        first = day.fights[0]
        if first.program.limits.number_digits < _FEWEST_DIGITS:
            raise Untranslatable("digits")
        held = (one for fight in day.fights for each in fight.cast.characters.values() for one in each.conditions)
        features = frozenset(one.name for one in held if one.number < 0)
        translation = self._translation_for.get(_key(first)) or self._translate(first, features, has_whole_dice=True)
        if not features <= translation.kinds.features:
            translation = self._translate(first, features | translation.kinds.features, translation.has_whole_dice)
        stages = [
            Stage(translation, each, day.carried, before) for each, before in zip(day.fights, day.before, strict=True)
        ]
        translation.source()
        sent = json.dumps([each.sent() for each in stages])
        return translation, stages, Job(*translation.source(), sent)

    def _translate(self, fight: Fight, features: frozenset[str], has_whole_dice: bool) -> Translation:
        translation = self._translation_for[_key(fight)] = Translation(fight, features, has_whole_dice)
        self.translations.append(translation)
        return translation

    def _shared(self, play: Callable[[range], Any], pieces: list[range]) -> Iterator[tuple[range, Any]]:
        """In order. Each new isolate must warm up for itself, so more are started only for long work."""
        waiting, quickest = deque(pieces), float("inf")
        while waiting and not self._pool:
            began = time.perf_counter()
            reply = play(waiting[0])
            is_warm, quickest = quickest < float("inf"), min(quickest, time.perf_counter() - began)
            yield waiting.popleft(), reply
            if is_warm and (cores := min(self._cores, int(2 * quickest * len(waiting) / _SECONDS_WORTH_SHARING))) > 1:
                self._start_threads(cores)
        sent: deque[tuple[range, Future[Any]]] = deque()
        while self._pool and (waiting or sent):
            while waiting and len(sent) < 4 * self._cores:
                sent.append((waiting[0], self._pool.submit(play, waiting.popleft())))
            piece, future = sent.popleft()
            yield piece, future.result()

    def _start_threads(self, cores: int) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._idle[:0] = [self.enter_context(Player()) for _ in range(cores - 1)]
        self._pool = ThreadPoolExecutor(cores)
        self.callback(self._pool.shutdown, cancel_futures=True)

    def _interpret(self, day: Day, number: int, tallies: list[Tally], reason: str) -> None:
        began, plain = time.perf_counter(), PlainDay(day, stream(self.seed, number))
        try:
            for tally, (ending, rounds) in zip(tallies, plain.play(), strict=False):
                tally.count(number, ending, rounds, plain.player.ledger.accounts)
        except Error as error:
            raise plain.player.explained(error, number, self.seed) from None
        self.interpreted[reason] += 1
        self._seconds_interpreting += time.perf_counter() - began
        self._report(1)

    def _report(self, played: int) -> None:
        if self._progress:
            self._progress(played)


def _left(numbers: range, tally: Tally) -> range:
    return range(max(numbers.start, tally.reached.bit_length()), numbers.stop)


def _key(fight: Fight) -> object:
    return fight.program, fight.answers.key


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
