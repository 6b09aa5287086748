"""The server under load on loopback, beside a bare Starlette echo. It needs Linux, for /proc."""

import asyncio
import json
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import rulewright

from .measuring import COMMAND, HERE, Figure

_HOST = "127.0.0.1"
_RUN = "/v1/rulesets/only-war/procedures/attack/run"
_CLIENTS = 64
_BONUSES = count()


@contextmanager
def server(command: list[str]) -> Iterator[tuple[int, int]]:
    """Its port and its process id."""
    with socket.create_server((_HOST, 0)) as trial:
        port = trial.getsockname()[1]
    process = subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.DEVNULL, cwd=HERE.parent)
    try:
        for _ in range(200):
            with socket.socket() as probe:
                if probe.connect_ex((_HOST, port)) == 0:
                    break
            time.sleep(0.05)
        yield port, process.pid
    finally:
        process.terminate()
        process.wait()


def attack(number: int) -> dict[str, Any]:
    """No two have the same inputs."""
    return {"inputs": {"weapon": "1d10+4", "armour": number % 8, "talent_bonus": next(_BONUSES)}, "seed": number}


def unexplained_attack(number: int) -> dict[str, Any]:
    return {**attack(number), "include": []}


async def ask(port: int, path: str, bodies: Iterator[Any], take: Callable[[Any, int, bytes], None]) -> None:
    """One client, on one connection. A body of None is a GET."""
    reader, writer = await asyncio.open_connection(_HOST, port)
    with closing(writer):
        for body in bodies:
            data, method = (b"", "GET") if body is None else (json.dumps(body).encode(), "POST")
            writer.write(
                f"{method} {path} HTTP/1.1\r\nHost: {_HOST}\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data
            )
            head = await reader.readuntil(b"\r\n\r\n")
            take(
                body, int(head[9:12]), await reader.readexactly(int(head.partition(b"content-length: ")[2].split()[0]))
            )


def load(
    port: int, path: str, requests: int, body_for: Callable[[int], Any] = attack
) -> tuple[float, list[tuple[Any, bytes]]]:
    """Requests a second, and the first of the replies. Every reply must be a 200 with its own request's seed."""
    kept: list[tuple[Any, bytes]] = []

    def take(body: Any, status: int, reply: bytes) -> None:
        assert status == 200 and any(b'"seed":%d%s' % (body["seed"], end) in reply for end in (b",", b"}"))
        kept.extend([(body, reply)] * (len(kept) < 5_000))

    async def everyone() -> None:
        bodies = map(body_for, range(requests))
        await asyncio.wait_for(asyncio.gather(*(ask(port, path, bodies, take) for _ in range(_CLIENTS))), 300)

    start = time.perf_counter()
    asyncio.run(everyone())
    return requests / (time.perf_counter() - start), kept


async def health_times(port: int, heavy: bool) -> list[float]:
    statuses: list[int] = []
    slow = {"inputs": {"weapon": "3d10", "hits": 20}, "simulate": 1500}
    odds = (
        ask(port, _RUN.replace("run", "odds"), iter([slow]), lambda _, got, __: statuses.append(got))
        for _ in range(4 * heavy)
    )
    running, times = asyncio.gather(*odds), []
    for _ in range(200):
        await asyncio.sleep(0.005)
        start = time.perf_counter()
        await ask(port, "/healthz", iter([None]), lambda _, got, __: statuses.append(got))
        times.append(time.perf_counter() - start)
    assert not heavy or not running.done(), "the odds were not heavy enough"
    await running
    assert all(status < 500 for status in statuses)
    return sorted(times)


def after_hanging_up(port: int) -> float:
    async def odds(body: dict[str, Any], patience: float) -> None:
        await asyncio.wait_for(ask(port, "/v1/odds", iter([body]), lambda *_: None), patience)

    async def measure() -> float:
        endless = {"expression": "100d6kh9", "simulate": 1_000_000}
        ended = await asyncio.gather(*(odds(endless, 2) for _ in range(4)), return_exceptions=True)
        assert all(isinstance(each, TimeoutError) for each in ended)
        start = time.perf_counter()
        await odds({"expression": "2d6"}, 60)
        return time.perf_counter() - start

    return asyncio.run(measure())


def resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmRSS:")[2].split()[0]) * 1024


def figures() -> Iterator[Figure]:
    bare = [sys.executable, "-m", "uvicorn", "benchmarks.echo:app", "--log-level", "warning"]
    with server([COMMAND, "serve"]) as (port, pid), server(bare) as (echo_port, _):
        rules = rulewright.load("only-war")
        for body, reply in load(port, _RUN, 5_000)[1]:
            assert json.loads(reply) == rules.run("attack", **body).to_json()
        kinds = (attack, unexplained_attack)
        rates = [
            [load(echo_port, "/", 8_000)[0], *(load(port, _RUN, 3_000, each)[0] for each in kinds)] for _ in range(5)
        ]
        peer, usual, unexplained = (statistics.median(side) for side in zip(*rates, strict=True))
        name = "`only-war attack` over HTTP, with inputs that never repeat, against a bare echo"
        yield Figure(name, usual, peer, "a second")
        yield Figure("The same, with no trace or explanation", unexplained, peer, "a second")
        before = resident_bytes(pid)
        load(port, _RUN, 50_000)
        yield Figure(
            "Memory after 50,000 more requests, against before", resident_bytes(pid), before, "bytes", most=1.05
        )
        idle, busy = (asyncio.run(health_times(port, heavy))[197] for heavy in (False, True))
        yield Figure("`/healthz` at its 99th percentile during heavy odds, against idle", busy, idle, "s")
        yield Figure(
            "Odds of `2d6` just after four clients hang up, against 2 s", after_hanging_up(port), 2, "s", most=1
        )
