"""The static page in Chromium, beside the served page and bare Pyodide. It needs the build in web/dist."""

import gzip
import os
import shutil
import statistics
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from mimetypes import guess_type
from pathlib import Path
from typing import Any

from playwright.sync_api import BrowserType, Page, sync_playwright

from rulewright.compiler.loading import shipped

from .measuring import COMMAND, HERE, MEGABYTE, Figure, seconds
from .serving import server

_WEB = HERE.parent / "web"
_PATIENCE = 600_000
_BARE = """<!doctype html><script type="module">
import { loadPyodide } from "./pyodide/pyodide.mjs";
(await loadPyodide()).runPython("1");
finish(performance.now());
</script>"""
# The form is drawn before the engine has started, so Roll is pressed at once, and ready is when it is answered.
_WATCHING = """window.ready = new Promise((resolve) => (window.finish = resolve));
new MutationObserver(() => {
  if (document.querySelector("progress")) window.progress ??= performance.now();
  const roll = document.querySelector(".pinned .main:not([aria-disabled])");
  if (roll) window.pressed ??= setTimeout(() => roll.click());
  if (document.querySelector("[data-outcome] :is(.needs, a.target)")) finish(performance.now());
}).observe(document, { subtree: true, childList: true, attributes: true })"""
_ASKING = """async ([path, body]) => {
  const { request, requestWithProgress } = await import(new URL("page/state/api.js", location));
  return body.runs ? requestWithProgress(path, body, undefined, () => {}) : request(path, body);
}"""


@cache
def _compressed(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), 6)


@contextmanager
def _static_host(sent: list[int]) -> Iterator[str]:
    """Compresses, and lets a browser keep a file for ten minutes, as GitHub Pages does. `sent` gets each size."""

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self) -> None:
            file = Path(folder, self.path[1:] + "index.html" * self.path.endswith("/"))
            if not file.is_file():
                return self.send_error(404)
            sent.append(len(body := _compressed(file)))
            self.send_response(200)
            self.send_header("content-type", guess_type(file)[0] or "application/octet-stream")
            self.send_header("content-encoding", "gzip")
            self.send_header("content-length", str(len(body)))
            self.send_header("cache-control", "max-age=600")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with tempfile.TemporaryDirectory() as folder, ThreadingHTTPServer(("127.0.0.1", 0), Handler) as host:
        Path(folder, "site").symlink_to(_WEB / "dist")
        Path(folder, "pyodide").symlink_to(_WEB / "node_modules" / "pyodide")
        Path(folder, "index.html").write_text(_BARE)
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{host.server_port}/"
        host.shutdown()


@contextmanager
def _first_visit(browser: BrowserType, address: str) -> Iterator[Page]:
    """With a profile of its own on disk, since a private window's cache is too small to hold the engine."""
    with tempfile.TemporaryDirectory() as profile:
        context = browser.launch_persistent_context(profile, executable_path=_chromium())
        page = context.pages[0]
        page.set_default_timeout(_PATIENCE)
        page.add_init_script(_WATCHING)
        page.goto(address)
        page.evaluate("window.ready")
        yield page
        context.close()


def _chromium() -> str | None:
    return os.environ.get("CHROMIUM") or shutil.which("chromium")


def _starting(browser: BrowserType, host: str) -> Iterator[Figure]:
    def moments(address: str) -> Any:
        with _first_visit(browser, address) as page:
            return page.evaluate("async () => [await ready / 1000, (window.progress ?? 0) / 1000]")

    visits = [(*moments(f"{host}site/"), moments(host)[0]) for _ in range(4)][1:]
    ready, progress, bare = map(statistics.median, zip(*visits, strict=True))
    assert progress
    yield Figure("A first visit shows its progress, against starting bare Pyodide", progress, bare, "s", most=0.5)
    yield Figure("A first visit has made its first roll, against starting bare Pyodide", ready, bare, "s", most=3)


def _fighting(static: Page, served: Page) -> Iterator[Figure]:
    read = served.evaluate(_ASKING, ["v1/fights/read", {"sample": "fifth-edition-dragon"}])
    asked = {"ruleset": "fifth-edition-srd", "fight": read["fight"], "runs": 2000}
    found: dict[Page, list[Any]] = {static: [], served: []}

    def fight(page: Page) -> None:
        found[page].append(page.evaluate(_ASKING, ["v1/fights/odds", {**asked, "seed": len(found[page])}])["fight"])

    ours, theirs = seconds(lambda: fight(static), lambda: fight(served), rounds=3)
    assert found[static] == found[served]
    yield Figure("2,000 dragon fights with no server, against the served page", ours, theirs, "s", most=2)


def _typing(static: Page, served: Page, name: str, draft: str) -> Figure:
    """From the request that a pause in typing sends, to its problems. The pause is the same in both."""
    presses = count()

    def press(page: Page) -> None:
        body = {"source": f"{draft}# {next(presses)}\n", "include": ["problems", "outline"]}
        assert page.evaluate(_ASKING, ["v1/drafts/assist", body])["problems"] == []

    ours, theirs = seconds(lambda: press(static), lambda: press(served), rounds=5)
    return Figure(f"Problems after a key press in {name}, against the served page", ours, theirs, "s", most=4)


def figures() -> Iterator[Figure]:
    if not (_WEB / "dist").is_dir():
        sys.exit("First run npm install and npm run build in web.")
    sent: list[int] = []
    with sync_playwright() as playwright, _static_host(sent) as host, server([COMMAND, "serve"]) as (port, _):
        browser = playwright.chromium
        with _first_visit(browser, f"{host}site/") as static:
            static.wait_for_function("navigator.serviceWorker.controller")
            name = "A first visit's download, with all that is kept for offline use, against 10 MB"
            yield Figure(name, sum(sent), 10 * MEGABYTE, "bytes", most=1)
            with _first_visit(browser, f"http://127.0.0.1:{port}/") as served:
                yield from _fighting(static, served)
                house = shipped.bundled_paths()["fury-on-nine"].read_text("utf-8")
                yield _typing(static, served, "a house rule", house)
                on_srd = shipped.bundled_paths()["flanking"].read_text("utf-8")
                yield _typing(static, served, "a house rule on the SRD", on_srd)
                yield _typing(static, served, "a whole game", shipped.bundled_paths()["torg"].read_text("utf-8"))
        yield from _starting(browser, host)
