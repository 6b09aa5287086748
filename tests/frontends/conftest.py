"""A real browser for the page's tests: Chromium, or the Firefox that FIREFOX names."""

import os
import shutil

import pytest


@pytest.fixture(scope="package")
def browser(tmp_path_factory):
    from playwright.sync_api import expect, sync_playwright

    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    firefox, chromium = os.environ.get("FIREFOX"), os.environ.get("CHROMIUM") or next(found, None)
    if not (firefox or chromium):
        pytest.skip("the page's tests need Chromium: put it on PATH, or set CHROMIUM")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        if firefox:
            folder = tmp_path_factory.mktemp("downloads")
            launched = playwright.firefox.launch(channel="moz-firefox", executable_path=firefox, downloads_path=folder)
            launched.downloads = folder
            yield launched
        else:
            yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def device(browser, server):
    """Opens a browser with its own storage. A script error, or a request to any other site, fails the test."""
    contexts, faults = [], []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith((server, "blob:", "about:")) or faults.append(sent.url))
        page.on("dialog", lambda dialog: (dialog.type == "alert" and faults.append(dialog), dialog.accept()))

    def open_one(**settings):
        contexts.append(browser.new_context(base_url=server, **settings))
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
