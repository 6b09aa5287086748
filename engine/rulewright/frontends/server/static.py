"""Serves the page's files, and the manual."""

import os
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from . import manual

# Windows takes media types from its registry, where .js may be plain text, which a browser refuses to run.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}
_MANUAL_HEADERS = {"content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; script-src 'none'"}


class _PageFiles(StaticFiles):
    def file_response(self, full_path: str | os.PathLike[str], *arguments: Any, **named: Any) -> Response:
        response = super().file_response(full_path, *arguments, **named)
        media_type = _MEDIA_TYPES.get(Path(full_path).suffix, "text/plain")
        response.headers.update({**_HEADERS, "content-type": f"{media_type}; charset=utf-8"})
        return response


def _manual(request: Request) -> Response:
    name, files = request.path_params["file"], manual.files()
    if name and name not in files:
        raise HTTPException(404)
    if name and not name.endswith(".md"):
        return FileResponse(files[name], headers=_MANUAL_HEADERS)
    return HTMLResponse(manual.page(name), headers=_MANUAL_HEADERS)


def page_routes() -> list[BaseRoute]:
    files = _PageFiles(directory=Path(__file__).parents[1] / "page")

    async def index(request: Request) -> Response:
        return await files.get_response("index.html", request.scope)

    return [Route("/", index), Mount("/page", files), Route("/manual/{file:path}", _manual)]
