"""Stands in for libyaml, which has no wheel for Pyodide.

PyYAML's own parser refuses some of what libyaml reads. It is also twenty times as slow, and the rulesets that ship are
most of what is ever parsed. So the build parses those, and their events are played back.
"""

import hashlib
import marshal
import re
from collections.abc import Iterable
from functools import cache, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import yaml

FILE = Path(__file__).with_name("parsed.bin")
_PAST_INDENT = re.compile(r"(?m)^([ \t?-]*)(.*)")
_ASKING = re.compile(r"(?<![\[{,])(?<![\[{,:] )\?")


class _Parser(yaml.SafeLoader):
    """As libyaml does, it takes a tab between words for a space, and allows the ? in `{ask: Spend it?}`."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        # Values are cut from the text itself, so only the scanner's choices see this.
        self._seen = _PAST_INDENT.sub(lambda line: line[1] + _ASKING.sub("x", line[2]).replace("\t", " "), self.buffer)

    def peek(self, index: int = 0) -> str:
        return self._seen[self.pointer + index]

    def scan_to_next_token(self) -> None:
        super().scan_to_next_token()
        while self.flow_level and self.peek() == "\t":
            self.forward()
            super().scan_to_next_token()


class Mark(NamedTuple):
    index: int  # type: ignore[assignment]
    line: int
    column: int


_mark = partial(tuple.__new__, Mark)


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode("utf-8", "replace")).digest()[:16]


@cache
def _recordings() -> dict[bytes, bytes]:
    return marshal.loads(FILE.read_bytes()) if FILE.is_file() else {}


def record(texts: Iterable[str]) -> None:
    FILE.write_bytes(marshal.dumps({_digest(each): _recording(each) for each in texts}, 2))
    _recordings.cache_clear()


def _recording(text: str) -> bytes:
    """In columns, with each place as a step from the one before, since that compresses well."""
    forms: list[tuple[str, dict[str, Any]]] = []
    rows = []
    for event in yaml.parse(text, _Parser):
        details = dict(vars(event))
        start, end, value = details.pop("start_mark"), details.pop("end_mark"), details.pop("value", None)
        if (form := (type(event).__name__, details)) not in forms:
            forms.append(form)
        rows.append((forms.index(form), value, start.index, start.line, start.column, end.index, end.line, end.column))
    kinds, values, *places = zip(*rows, strict=True)
    steps = [[after - before for before, after in pairwise((0, *column))] for column in places]
    return marshal.dumps((forms, kinds, values, steps), 2)


class _Playback:
    """As much of a loader as `yaml.parse` uses."""

    def __init__(self, recording: bytes) -> None:
        forms, kinds, values, steps = marshal.loads(recording)
        self._forms = [(getattr(yaml, name), details) for name, details in forms]
        starts, ends = (map(_mark, zip(*map(accumulate, each), strict=True)) for each in (steps[:3], steps[3:]))
        self._left = list(zip(kinds, values, starts, ends, strict=True))[::-1]

    def check_event(self) -> bool:
        return bool(self._left)

    def get_event(self) -> Any:
        form, value, start, end = self._left.pop()
        kind, details = self._forms[form]
        event = object.__new__(kind)
        event.__dict__ = {**details, "value": value, "start_mark": start, "end_mark": end}
        return event

    def dispose(self) -> None:
        pass


def loader(text: str) -> Any:
    return _Playback(found) if (found := _recordings().get(_digest(text))) else _Parser(text)
