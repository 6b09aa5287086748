"""How soon the chances follow a press in the Prepare view, while the dragon fight is built in Chromium."""

import shutil
import statistics
from collections.abc import Iterator

from playwright.sync_api import Locator, Page, expect, sync_playwright

from .measuring import COMMAND, Figure
from .serving import server

_MILLISECONDS_BETWEEN_PRESSES = 1_000
_PATIENCE = 120_000
_TIMED_PRESS = """async (button) => {
    const start = performance.now();
    button.click();
    do await new Promise((go) => setTimeout(go, 10)); while (!document.querySelector(".headline"));
    return (performance.now() - start) / 1000;
}"""


def _button(page: Page, side: str, name: str) -> Locator:
    return page.get_by_role("region", name=side, exact=True).get_by_role("button", name=name, exact=True)


def _seconds_to_estimate(page: Page, search: str, name: str) -> float:
    page.get_by_role("region", name="Foes").get_by_role("searchbox").fill(search)
    page.wait_for_timeout(_MILLISECONDS_BETWEEN_PRESSES)
    return float(_button(page, "Foes", name).evaluate(_TIMED_PRESS))


def figures() -> Iterator[Figure]:
    with server([COMMAND, "serve"]) as (port, _), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(_PATIENCE)
        page.goto(f"http://127.0.0.1:{port}/#prepare")
        page.get_by_label("Ruleset", exact=True).select_option("fifth-edition-srd")
        for hero in ("Paladin", "Rogue", "Wizard", "Cleric"):
            _button(page, "Party", f"Add {hero}").click()
            page.get_by_role("article", name=hero).get_by_label("Level").select_option("5")
            page.wait_for_timeout(_MILLISECONDS_BETWEEN_PRESSES)
        first = _seconds_to_estimate(page, "green", "Add Young Green Dragon")
        yield Figure("From adding the dragon to the first estimate, against a second", first, 1, "s", most=1)
        later = [_seconds_to_estimate(page, "kobold", "Add Kobold Warrior") for _ in range(4)]
        yield Figure(
            "The same for a kobold, while the last estimate sharpens", statistics.median(later), 1, "s", most=1
        )
        expect(page.get_by_role("progressbar")).to_have_count(0, timeout=_PATIENCE)
        settled = _seconds_to_estimate(page, "kobold", "One Kobold Warrior fewer")
        yield Figure("The same once it has finished", settled, 1, "s", most=1)
