"""Slow work: its time limit, its progress, and its end when nobody waits for it."""

import asyncio
import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from helpers import COMMAND, FIXTURES
from rulewright.frontends.server.handlers import odds
from rulewright.frontends.server.library import Library
from rulewright.frontends.server.workers import Job, Workers
from typed_client import connect

ENDLESS = {"expression": "5000d6kh9", "simulate": 1_000_000}
"""Hours of work."""
LINES = {"accept": "application/x-ndjson"}


@pytest.fixture(scope="module")
def client(serving):
    """Of a server whose time limit never ends the work for it."""
    with serving("--max-seconds", 9999) as address, connect(address) as made:
        yield made


def mean_of_2d6(client):
    return client.post("/v1/odds", json={"expression": "2d6"}).json()["outputs"]["value"]["mean"]


def test_work_stops_when_its_clients_hang_up(client):
    def hang_up(_):
        with pytest.raises(httpx.ReadTimeout):
            client.post("/v1/odds", json=ENDLESS, timeout=1.5)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(hang_up, range(4)))
    assert mean_of_2d6(client) == 7


def test_progress_is_told_while_other_requests_are_answered_and_stops_with_its_reader(client):
    for _ in range(2):  # once for each worker, so that the last question needs one of them stopped
        with client.stream("POST", "/v1/odds", json=ENDLESS, headers=LINES) as reply:
            lines = map(json.loads, reply.iter_lines())
            first = next(lines)["progress"]
            assert client.post("/v1/roll", json={"expression": "1d1"}).json()["outputs"] == {"value": 1}
            assert first["done"] < next(lines)["progress"]["done"] < first["total"] == 1_000_000
    assert mean_of_2d6(client) == 7


def test_the_last_line_is_the_result_or_the_error(client):
    def last_line(body):
        return json.loads(client.post("/v1/odds", json=body, headers=LINES).text.splitlines()[-1])

    body = {"expression": "2d6", "simulate": 50, "seed": 1}
    assert last_line(body) == {"result": client.post("/v1/odds", json=body).json()}
    assert (
        last_line({"expression": "2d"})["error"] == client.post("/v1/odds", json={"expression": "2d"}).json()["error"]
    )


def test_work_is_stopped_at_the_time_limit(serving):
    with serving("--max-seconds", 2) as address, connect(address) as client:
        error = client.post("/v1/odds", json=ENDLESS).json()["error"]
        assert (error["code"], "more than 2 seconds" in error["message"]) == ("too-large", True)
        assert mean_of_2d6(client) == 7


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("workers", [1, 2])
def test_a_server_that_is_killed_in_the_middle_of_a_fight_leaves_no_process(workers):
    def still_running():
        found = []
        for file in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                state, _, group = file.read_text().rpartition(")")[2].split()[:3]
                found += [int(file.parent.name)] * (int(group) == server.pid and state != "Z")
        return found

    command = [*COMMAND, "serve", "--port", "0", "--workers", str(workers)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            patient = httpx.HTTPTransport(retries=8)
            with httpx.Client(base_url=address, transport=patient, trust_env=False, timeout=60) as client:
                encounter = client.post("v1/encounters/new", json={"fight": "wfrp-highway"}).json()["encounter"]
                body = {"encounter": encounter, "runs": 1_000_000}
                with client.stream("POST", "v1/encounters/fight", json=body, headers=LINES) as reply:
                    lines = reply.iter_lines()
                    assert "progress" in json.loads(next(lines))
                    assert len(still_running()) > 1
                    server.kill()
                    deadline = time.monotonic() + 20
                    while still_running() and time.monotonic() < deadline:
                        time.sleep(0.05)
            assert still_running() == []
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)


def test_a_worker_whose_work_is_no_longer_wanted_is_kept_for_the_next(monkeypatch):
    monkeypatch.setattr("rulewright.frontends.server.workers._SECONDS_FOR_A_STOP", 60)

    async def stop_and_ask_again():
        workers, told = Workers(Library(())), asyncio.Event()
        try:
            endless = asyncio.create_task(workers.do(Job(odds.of_dice, {}, ENDLESS), 600, lambda _: told.set()))
            await told.wait()
            before = set(multiprocessing.active_children())
            endless.cancel()
            await asyncio.sleep(0)
            reply = await workers.do(Job(odds.of_dice, {}, {"expression": "2d6"}), 600, print)
            return reply["outputs"]["value"]["mean"], set(multiprocessing.active_children()) == before
        finally:
            workers.close()

    # A browser test may have left its event loop running in this thread.
    with ThreadPoolExecutor() as thread:
        assert thread.submit(asyncio.run, stop_and_ask_again()).result() == (7, True)


def test_advice_is_sent_as_each_choice_is_weighed(client):
    source = (FIXTURES / "features.yaml").read_text()
    party = {"sides": {"them": {"Wyrm": {"like": "dragon"}}, "us": {"Ida": {"like": "rogue"}}}}
    encounter = client.post("/v1/encounters/new", json={"source": source, "party": party}).json()["encounter"]
    encounter = client.post("/v1/encounters/next", json={"encounter": encounter, "source": source}).json()["encounter"]
    body = {"encounter": encounter, "source": source, "runs": 20, "seed": 1}
    *told, last = map(json.loads, client.post("/v1/encounters/advise", json=body, headers=LINES).text.splitlines())
    first = next(each["progress"]["advice"] for each in told if "advice" in each["progress"])
    assert 0 < len(first["advice"]) < len(last["result"]["advice"])
