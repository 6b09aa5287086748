import os
import re
import subprocess
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, settings

from helpers import COMMAND

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--rewrite", action="store_true", help="rewrite golden and generated files instead of comparing")


@pytest.fixture
def matches_file(request):
    def compare(path, text):
        if request.config.getoption("--rewrite"):
            path.write_text(text, encoding="utf-8")
        assert text == path.read_text(encoding="utf-8"), f"if the change to {path.name} is right: pytest --rewrite"

    return compare


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def serving():
    """Starts a real server on loopback, and gives its address."""

    @contextmanager
    def start(*arguments):
        import httpx

        environment = {key: value for key, value in os.environ.items() if key != "RULEWRIGHT_TOKEN"}
        command = [*COMMAND, "serve", "--port", "0", *map(str, arguments)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
            try:
                address = re.search(r"http://\S+(?=/)", process.stdout.readline())[0]
                with httpx.Client(transport=httpx.HTTPTransport(retries=9), trust_env=False) as client:
                    client.get(f"{address}/healthz", timeout=30)
                yield address
            finally:
                process.terminate()

    return start


@pytest.fixture(scope="session")
def server(serving):
    with serving() as address:
        yield address
