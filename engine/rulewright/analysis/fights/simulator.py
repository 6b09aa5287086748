"""Plays many fights: as JavaScript, on several cores, and with the interpreter where the JavaScript gives up.

Each fight has its own dice, so neither the sharing nor the giving up changes any figure.
"""

import atexit
import json
import os
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import NamedTuple

from rulewright.language.problems import Error, counted, listed

from .dice import stream
from .fight import Day, Fight
from .javascript import engine
from .javascript.data import Untranslatable
from .javascript.features import Features, features_in
from .javascript.players import Job, Players
from .javascript.stages import Stage
from .javascript.translation import Translation
from .plain import PlainDay
from .tally import Tally

_SECONDS_WORTH_TELLING = 1.0
_MOST_SCENES_KEPT = 50
_FEWEST_DIGITS = 15
_FRACTIONAL_DICE = "fractional dice"
_REASONS = {
    "large": "a number in it has more than 14 digits",
    "limit": "a turn of it comes near the limits of a run",
    "digits": f"the limit number_digits is under {_FEWEST_DIGITS}",
    "fault": "the rules do something in it that looks like a fault",
    "unknown": "it does something that has no translation",
}


class _Prepared(NamedTuple):
    translation: Translation
    players: Players


_spare: dict[object, _Prepared] = {}
"""What the last simulator used last. A GM asks again and again about one ruleset, and V8 is then still warm."""


def _taken_spare() -> dict[object, _Prepared]:
    with suppress(KeyError):  # in one step, since another thread may want it too
        return dict([_spare.popitem()])
    return {}


def _drop_spare() -> None:
    for each in _taken_spare().values():
        each.players.close()


atexit.register(_drop_spare)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_drop_spare)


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
        self._prepared = _taken_spare()
        self.callback(self._leave_spare)

    def _leave_spare(self) -> None:
        for key in list(self._prepared):
            used = self._prepared.pop(key)
            is_kept = not self._prepared and len(used.translation.scenes) < _MOST_SCENES_KEPT
            used.players.keep_only(int(is_kept))
            if is_kept:
                _drop_spare()
                _spare[key] = used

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
        players = self._prepared[_key(day.fights[0])].players
        for piece, reply in players.shared(job, self.seed, numbers, self._cores):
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
                reply = players.play(job, self.seed, piece)
        return range(0)

    def prepared(self, day: Day) -> tuple[Translation, list[Stage], Job]:
        first = day.fights[0]
        if first.program.limits.number_digits < _FEWEST_DIGITS:
            raise Untranslatable("digits")
        features = features_in(day.fights)
        if _key(first) not in self._prepared:
            self._translate(first, features, has_whole_dice=True)
        translation, _ = self._prepared[_key(first)] = self._prepared.pop(_key(first))  # which makes it the last used
        while True:
            if (features := features.merged(translation.kinds.still_certain)) != translation.kinds.features:
                translation = self._translate(first, features, translation.has_whole_dice)
            stages = [
                Stage(translation, e, day.carried, before) for e, before in zip(day.fights, day.before, strict=True)
            ]
            translation.source()
            if translation.kinds.still_certain == features:
                sent = json.dumps([each.sent() for each in stages])
                return translation, stages, Job(*translation.source(), sent)

    def _translate(self, fight: Fight, features: Features, has_whole_dice: bool) -> Translation:
        translation, old = Translation(fight, features, has_whole_dice), self._prepared.get(_key(fight))
        self._prepared[_key(fight)] = _Prepared(translation, old.players if old else Players())
        self.translations.append(translation)
        return translation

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
