"""Puts the server together."""

import asyncio
import gc
import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, NamedTuple

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from rulewright import Error
from rulewright.language.problems import quoted

from . import openapi
from .bodies import checker_of, parsed
from .guards import Doorkeeper
from .responses import error_response, json_response, slow_response
from .routes import OPERATIONS, Operation, Work
from .service import Service
from .static import page_routes
from .workers import Job, Workers, follow_parent

SETTINGS_VARIABLE = "RULEWRIGHT_SERVER_SETTINGS"


class Settings(NamedTuple):
    paths: tuple[str, ...] = ()
    root: str | None = None
    host: str = "127.0.0.1"
    allowed_hosts: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()
    token: str | None = None
    most_bytes: int = 2_000_000
    most_seconds: float = 15


class _Api:
    """Everything that a server holds between requests."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.service = Service(settings.paths, settings.root)
        self.library = self.service.library
        self.workers = Workers(self.library)
        self._document = openapi.Document(self.library, needs_token=bool(settings.token))

    def route(self, operation: Operation) -> Route:
        checker = checker_of(operation)

        async def respond(request: Request) -> Response:
            try:
                body = checker.checked(await _read_json(request, self.settings.most_bytes)) if checker else None
                return await self._response(operation, request, body)
            except Error as error:
                return error_response(error)

        return Route(operation.path, respond, methods=["POST" if checker else "GET"])

    def document(self, request: Request) -> Response:
        try:
            return json_response(self._document.current(request.query_params.getlist("ruleset")))
        except Error as error:
            return error_response(error)

    async def _response(self, operation: Operation, request: Request, body: object) -> Response:
        handle, path, work = operation.handle, request.path_params, operation.work
        if work is Work.INSTANT:
            return json_response(handle(self.service.call(path), body))
        if work is Work.BRIEF and (served := self.library.at_hand(path["id"])):
            try:
                response = json_response(handle(self.service.call(path, rules=served.brief), body))
                # Under load this lets the waiting requests all run, and then all be sent, which is kinder to
                # the processor's caches than switching between the engine and the network for each.
                await asyncio.sleep(0)
                return response
            except Error as error:
                if error.code != "limit":
                    raise
        if work in (Work.BRIEF, Work.BOUNDED):
            return json_response(await run_in_threadpool(handle, self.service.call(path), body))
        seconds = self.settings.most_seconds * (10 if work is Work.LONG else 1)
        return await slow_response(request, partial(self.workers.do, Job(handle, path, body), seconds))


async def _read_json(request: Request, most_bytes: int) -> Any:
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > most_bytes:
                raise Error(f"the body is larger than {most_bytes:,} bytes", "body-too-large")
    except ClientDisconnect:
        raise Error("the body was cut short") from None
    return parsed(data)


def build_app(settings: Settings) -> ASGIApp:
    api = _Api(settings)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        api.workers.close()

    routes = [*map(api.route, OPERATIONS), Route("/openapi.json", api.document)]
    starlette = Starlette(
        routes=[*routes, *page_routes()],
        exception_handlers={HTTPException: _no_route},
        lifespan=lifespan,
    )
    starlette.router.redirect_slashes = False
    app: ASGIApp = Doorkeeper(starlette, settings.host, settings.allowed_hosts, settings.token)
    if not settings.origins:
        return app
    return CORSMiddleware(app, settings.origins, ("GET", "POST"), allow_headers=("authorization", "content-type"))


def app_from_environment() -> ASGIApp:
    """Each of uvicorn's worker processes builds its own."""
    follow_parent()
    app = build_app(Settings(*json.loads(os.environ[SETTINGS_VARIABLE])))
    # A trace is many small objects, each collection would walk every loaded ruleset, and none of them is garbage.
    gc.freeze()
    gc.set_threshold(10_000)
    return app


async def _no_route(request: Request, error: Any) -> Response:
    path = quoted(request.scope["path"])
    if error.status_code == 405:
        headers = error.headers or {"Allow": "GET, HEAD"}
        return error_response(Error(f"{path} takes {headers['Allow']}", "wrong-method"), headers)
    return error_response(Error(f"there is nothing at {path}; /openapi.json lists the routes", "not-found"))
