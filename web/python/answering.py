"""Answers a worker's requests, as the server would."""

import gc
import json
import time
import traceback
from collections.abc import Callable

import parsed_yaml
import yaml

yaml.CSafeLoader = parsed_yaml.loader  # type: ignore[assignment, misc]

from rulewright import Error  # noqa: E402
from rulewright.frontends.server.bodies import parsed  # noqa: E402
from rulewright.frontends.server.replies import ProgressReport, holds_findings  # noqa: E402
from rulewright.frontends.server.service import Service, status_of  # noqa: E402

_SECONDS_BETWEEN_REPORTS = 0.1


class _Stopped(BaseException):
    """No Exception, so that nothing in the engine takes it for a fault of the rules."""


class Answerer:
    def __init__(self, folder: str) -> None:
        self._service = Service([folder])
        gc.freeze()
        gc.set_threshold(10_000)

    def answer(self, path: str, body: str, is_wanted: Callable[[str], bool]) -> str:
        """The status, a space, and the JSON. `is_wanted` is told of progress, as JSON."""
        reported = time.monotonic()

        def report(progress: ProgressReport) -> None:
            nonlocal reported
            if (now := time.monotonic()) > reported + _SECONDS_BETWEEN_REPORTS or holds_findings(progress):
                reported = now
                if not is_wanted(json.dumps(progress)):
                    raise _Stopped

        try:
            status, reply = 200, self._service.ask(path, parsed(body.encode()), report)
        except Error as error:
            status, reply = status_of(error), error.to_json()
        except _Stopped:
            status, reply = 499, None
        except Exception as error:
            traceback.print_exc()
            status, reply = 500, Error(f"Rulewright has a fault of its own: {error!r}", "internal").to_json()
        return f"{status} {json.dumps(reply, separators=(',', ':'))}"
