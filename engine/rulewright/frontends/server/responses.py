"""Replies and errors as HTTP responses."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from typing import Any

import orjson
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from rulewright import Error

from .replies import ProgressReport
from .service import Report, status_of

JSON_LINES = "application/x-ndjson"
_HEADERS = {"x-content-type-options": "nosniff"}


def _encoded(value: object) -> bytes:
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:  # it is several times as fast, but stops at 64-bit numbers and broken Unicode
        return json.dumps(value, separators=(",", ":")).encode()


def json_response(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(_encoded(value), status, {**_HEADERS, **(headers or {})}, "application/json")


def error_response(error: Error, headers: Mapping[str, str] | None = None) -> Response:
    extra = {"unauthorized": {"www-authenticate": "Bearer"}, "busy": {"retry-after": "1"}}.get(error.code, headers)
    return json_response(error.to_json(), status_of(error), extra)


async def slow_response(request: Request, work: Callable[[Report], Coroutine[Any, Any, object]]) -> Response:
    """The reply to long work, which is cancelled if the client hangs up. The request's body must have been read."""
    if JSON_LINES in request.headers.get("accept", ""):
        return StreamingResponse(_with_progress(work), headers=_HEADERS, media_type=JSON_LINES)
    working, hanging_up = asyncio.create_task(work(lambda _: None)), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, hanging_up], return_when=asyncio.FIRST_COMPLETED)
        return json_response(working.result()) if working.done() else Response(status_code=499)
    finally:
        working.cancel()
        hanging_up.cancel()


async def _with_progress(work: Callable[[Report], Coroutine[Any, Any, object]]) -> AsyncIterator[bytes]:
    """Starlette stops this when the client hangs up."""
    reports: asyncio.Queue[ProgressReport | None] = asyncio.Queue()
    working = asyncio.create_task(work(reports.put_nowait))
    working.add_done_callback(lambda _: reports.put_nowait(None))
    try:
        while report := await reports.get():
            yield _encoded({"progress": report}) + b"\n"
        yield _encoded({"result": working.result()}) + b"\n"
    except Error as error:
        yield _encoded(error.to_json()) + b"\n"
    finally:
        working.cancel()
