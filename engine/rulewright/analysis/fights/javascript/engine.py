"""Runs JavaScript: in an embedded V8, or in the browser's own engine when Python itself is in a browser."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from .data import Untranslatable

HAS_THREADS = sys.platform != "emscripten"
_MOST_BYTES = 300_000_000


@cache
def runtime() -> str:
    files = ("values", "data", "functions", "dice", "characters", "conditions", "turns", "fights")
    return "".join((Path(__file__).parent / "runtime" / f"{name}.js").read_text("utf-8") for name in files)


@contextmanager
def started(source: str) -> Iterator[Callable[[str], str]]:
    """The source's value is a function from text to text. Leaving the block stops it, from any thread."""
    if not HAS_THREADS:
        from pyodide.code import run_js  # type: ignore[import-not-found]

        yield run_js(source)
        return

    import py_mini_racer

    def call(text: str) -> Any:
        try:
            return function(text)
        except py_mini_racer.JSOOMException:
            raise Untranslatable("limit") from None

    # With threads of its own V8 plays up to twice as fast, but cannot be used after a fork.
    flags = os.environ.get("RULEWRIGHT_V8_FLAGS", "--single-threaded").split()
    py_mini_racer.init_mini_racer(flags=flags, ignore_duplicate_init=True)
    with py_mini_racer.MiniRacer() as isolate:
        function: Any = isolate.eval(source, max_memory=_MOST_BYTES)
        yield call
