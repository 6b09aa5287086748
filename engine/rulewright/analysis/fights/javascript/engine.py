"""Runs JavaScript: in an embedded V8, or in the browser's own engine when Python itself is in a browser."""

import os
import sys
from concurrent.futures import Future
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any

HAS_THREADS = sys.platform != "emscripten"
_MOST_BYTES = 300_000_000
_FLAGS = ("--invocation-count-for-turbofan=150000",)
"""V8's best compiler is slow, and pays only in long work."""


@cache
def runtime() -> str:
    files = ("values", "data", "functions", "dice", "features", "characters", "conditions", "turns", "fights")
    return "".join((Path(__file__).parent / "runtime" / f"{name}.js").read_text("utf-8") for name in files)


class Isolate(ExitStack):
    """A source whose value is a function from text to text. Closing it stops whatever it is doing."""

    def __init__(self, source: str) -> None:
        super().__init__()
        if not HAS_THREADS:
            from pyodide.code import run_js  # type: ignore[import-not-found]

            self._function: Any = run_js(source)
            return

        import asyncio
        import threading

        import py_mini_racer

        # With threads of its own V8 plays up to twice as fast, but cannot be used after a fork.
        flags = os.environ.get("RULEWRIGHT_V8_FLAGS", "--single-threaded").split()
        py_mini_racer.init_mini_racer(flags=[*_FLAGS, *flags], ignore_duplicate_init=True)
        # Never the caller's own loop, which would be standing still while it waits for us.
        self._loop = asyncio.new_event_loop()
        thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        thread.start()
        self.callback(self._loop.close)
        self.callback(thread.join)
        self.callback(self._loop.call_soon_threadsafe, self._loop.stop)
        racer = self.enter_context(py_mini_racer.mini_racer(self._loop))
        self._function = racer.eval(source, max_memory=_MOST_BYTES).cancelable()  # type: ignore[union-attr]
        self.callback(lambda: asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result())

    def submit(self, text: str) -> "Future[str | None]":
        """Calls are made in turn. None comes back if it runs out of memory."""
        if not HAS_THREADS:
            (done := Future[str | None]()).set_result(self._function(text))
            return done

        import asyncio

        return asyncio.run_coroutine_threadsafe(self._call(text), self._loop)

    async def _call(self, text: str) -> Any:
        import py_mini_racer

        try:
            return await self._function(text)
        except py_mini_racer.JSOOMException:
            return None

    async def _stop(self) -> None:
        import asyncio

        calls = [each for each in asyncio.all_tasks() if each is not asyncio.current_task() and each.cancel()]
        await asyncio.gather(*calls, return_exceptions=True)
