"""A real browser for the page's tests: Chromium, or the Firefox that FIREFOX names.

They run against the server, or against the static build in the folder that RULEWRIGHT_SITE names.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PATIENCE = 90_000
"""In milliseconds. Odds are worked out at a low priority, and the static build starts its engine at each reload."""
# Each window would start two renderers for its address bar. This list replaces Playwright's, so some of that is in it.
DISABLED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,AimEnabled,DestroyProfileOnBrowserClose,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch"
)
FLAGS = ["--disable-gpu", f"--disable-features={DISABLED}", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@pytest.fixture(scope="package")
def browser(tmp_path_factory):
    from playwright.sync_api import expect, sync_playwright

    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    firefox, chromium = os.environ.get("FIREFOX"), os.environ.get("CHROMIUM") or next(found, None)
    if not (firefox or chromium):
        pytest.skip("the page's tests need Chromium: put it on PATH, or set CHROMIUM")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        if firefox:
            folder = tmp_path_factory.mktemp("downloads")
            launched = playwright.firefox.launch(channel="moz-firefox", executable_path=firefox, downloads_path=folder)
            launched.downloads = folder
            yield launched
        else:
            yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture(scope="package")
def site(request, tmp_path_factory):
    """The page's address, with its closing slash. A static build is served from a subfolder."""
    if not (built := os.environ.get("RULEWRIGHT_SITE")):
        yield request.getfixturevalue("server") + "/"
        return
    folder = tmp_path_factory.mktemp("site")
    (folder / "our-rules").symlink_to(Path(built).resolve())
    command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield re.search(r"http://\S+/", process.stdout.readline())[0] + "our-rules/"
        finally:
            process.terminate()


@pytest.fixture
def device(browser, site):
    """Opens a browser with its own storage. A script error, or a request to any other site, fails the test."""
    contexts, faults = [], []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith((site, "blob:", "about:")) or faults.append(sent.url))
        page.on("dialog", lambda dialog: (dialog.type == "alert" and faults.append(dialog), dialog.accept()))

    def open_one(**settings):
        contexts.append(browser.new_context(base_url=site, **{"service_workers": "block", **settings}))
        contexts[-1].set_default_timeout(PATIENCE)
        contexts[-1].on("page", watch)
        return contexts[-1].new_page()

    yield open_one
    fit = [
        page.evaluate("document.documentElement.scrollWidth <= innerWidth") for each in contexts for page in each.pages
    ]
    for context in contexts:
        context.close()
    assert faults == []
    assert all(fit), "the page scrolls sideways"


@pytest.fixture
def page(device):
    return device(viewport={"width": 1280, "height": 800})


@pytest.fixture
def phone(device):
    from page_helpers import PHONE

    return device(viewport=PHONE, color_scheme="dark")
