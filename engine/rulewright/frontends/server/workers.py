"""Does slow work in other processes, so that it holds up no other request and can be stopped at any point."""

import asyncio
import multiprocessing
import multiprocessing.connection
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial
from itertools import count
from typing import Any, NamedTuple

from rulewright import Error, Problem

from .calls import Call, Handler
from .library import Library, Snapshot, load_draft
from .replies import ProgressReport, holds_findings
from .service import Report

_PROCESSES = 2
_MOST_WAITING = 16
_SECONDS_BETWEEN_REPORTS = 0.1
_SECONDS_OF_GRACE = 10
"""Work that nobody waits for stops when it next tells its progress. It gets this long to, since a new process has to
load its rules again."""
_SECONDS_FOR_A_STOP = 0.5
"""How long new work waits for such a process, before it takes another."""


class Job(NamedTuple):
    handle: Handler
    path: Mapping[str, str]
    body: Any


class Workers:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._idle: list[_Worker] = []
        self._turns = asyncio.Semaphore(_PROCESSES)
        self._threads = ThreadPoolExecutor(2 * _PROCESSES)
        self._waiting = 0
        self._stopping: set[asyncio.Task[Any]] = set()

    async def do(self, job: Job, seconds: float, report: Report) -> object:
        """Cancelling this stops the work."""
        if self._waiting >= _MOST_WAITING:
            raise Error("too many odds are being worked out; try again in a moment", "busy")
        self._waiting += 1
        try:
            async with self._turns:
                outcome = await self._in_worker(job, seconds, report)
        except TimeoutError:
            message = f"this takes more than {seconds:g} seconds; ask for less, or use the command line"
            raise Error(message, "too-large") from None
        except (EOFError, OSError):
            raise Error("the process that was working this out was stopped; try again", "busy") from None
        finally:
            self._waiting -= 1
        if isinstance(outcome, _Failed):
            raise Error(*outcome)
        return outcome.reply

    async def _in_worker(self, job: Job, seconds: float, report: Report) -> "_Done | _Failed":
        if self._stopping:
            await asyncio.wait(self._stopping, timeout=_SECONDS_FOR_A_STOP, return_when=asyncio.FIRST_COMPLETED)
        loop, worker = asyncio.get_running_loop(), self._idle.pop() if self._idle else _Worker()
        worker.jobs += 1
        outcome = loop.run_in_executor(
            self._threads, worker.do, job, seconds, self._library, lambda each: loop.call_soon_threadsafe(report, each)
        )
        try:
            await asyncio.wait([outcome])
            return outcome.result()
        except asyncio.CancelledError:
            worker.stop()
            if task := asyncio.current_task():
                self._stopping.add(task)
                task.add_done_callback(self._stopping.discard)
            await asyncio.wait([outcome], timeout=_SECONDS_OF_GRACE)
            raise
        finally:
            if outcome.done() and not outcome.exception():
                self._idle.append(worker)
            else:
                outcome.cancel()
                worker.process.kill()

    def close(self) -> None:
        for worker in self._idle:
            worker.process.kill()


class _Wanted(NamedTuple):
    ruleset_id: str


class _Done(NamedTuple):
    reply: object


class _Failed(NamedTuple):
    message: str
    code: str
    problems: list[Problem]


class _Worker:
    """The server's side of one process."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        stops, self._stops = context.Pipe(duplex=False)
        self.process = context.Process(target=_work, args=[theirs, stops], daemon=True)
        self.process.start()
        self.jobs = 0
        theirs.close()
        stops.close()

    def stop(self) -> None:
        """By the job's number, since it may have ended, or not yet begun."""
        with suppress(OSError):
            self._stops.send(self.jobs)

    def do(self, job: Job, seconds: float, library: Library, report: Report) -> _Done | _Failed:
        self._pipe.send(job)
        self._pipe.recv()  # a new process's start is not counted
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and self._pipe.poll(left):
            match message := self._pipe.recv():
                case _Done() | _Failed():
                    return message
                case _Wanted(ruleset_id):
                    self._pipe.send(_attempt(lambda: library.find(ruleset_id).usable().snapshot))
                case _:
                    report(message)
        raise TimeoutError


class _Stopped(BaseException):
    """No Exception, so that nothing in the engine takes it for a fault of the rules."""


def _attempt(work: Callable[[], object]) -> _Done | _Failed:
    try:
        return _Done(work())
    except Error as error:
        return _Failed(error.message, error.code, error.problems)
    except _Stopped:
        return _Done(None)


def _work(pipe: Any, stops: Any) -> None:
    """The whole life of a worker process."""
    # Ctrl+C then ends it at once and in silence, so the server has no long request to wait for.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(os, "nice"):
        os.nice(10)
    follow_parent()
    loaded, draft, reported = lru_cache(8)(Snapshot.load), lru_cache(8)(load_draft), 0.0

    def served(ruleset_id: str) -> Any:
        pipe.send(_Wanted(ruleset_id))
        if isinstance(found := pipe.recv(), _Failed):
            raise Error(*found)
        return loaded(found.reply)

    def progress(report: ProgressReport) -> None:
        nonlocal reported
        if (now := time.monotonic()) > reported + _SECONDS_BETWEEN_REPORTS or holds_findings(report):
            reported = now
            pipe.send(report)
            if stops.poll() and stops.recv() == number:
                raise _Stopped

    for number in count(1):  # noqa: B007
        try:
            job: Job = pipe.recv()
        except EOFError:
            return
        pipe.send(None)
        pipe.send(_attempt(partial(job.handle, Call(job.path, served, draft, progress), job.body)))


def follow_parent() -> None:
    """Or a server that is killed would leave its workers behind."""

    def follow(sentinel: int) -> None:
        multiprocessing.connection.wait([sentinel])
        os._exit(1)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=follow, args=[parent.sentinel], daemon=True).start()
