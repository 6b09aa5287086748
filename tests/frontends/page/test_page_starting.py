"""What the page says while it starts, and when it cannot."""

from playwright.sync_api import expect

from page_helpers import SKIRMISH, allow_meddling, downloaded, field, press, region, start_with


def test_a_browser_that_is_too_old_is_told_so(page):
    page.add_init_script("delete Map.groupBy")
    page.goto("./")
    expect(page.locator("main")).to_contain_text("This browser is too old")


def test_a_script_that_fails_to_download_can_be_tried_again(page):
    page.route("**/page/dom.js", lambda route: route.abort(), times=1)
    page.goto("./")
    expect(page.locator("main")).to_contain_text("could not be downloaded")
    press(page, "Try again")
    expect(field(page, "Weapon")).to_be_visible()


def test_the_engines_progress_and_failure_are_shown_and_drafts_are_kept(page):
    allow_meddling(page)
    start_with(page, "play", {"draft.1": {"source": SKIRMISH}})
    expect(field(page, "Weapon")).to_be_visible()
    expect(region(page, "Engine")).to_have_count(0)  # the static build draws the form while its engine starts
    page.evaluate("report({text: 'Fetching the engine', done: 3, total: 9})")
    expect(page.get_by_role("progressbar")).to_have_js_property("position", 1 / 3)
    page.evaluate("report({text: 'The engine has stopped.', isFailure: true, retry: () => report(null)})")
    expect(region(page, "Engine")).to_contain_text("The engine has stopped.")
    assert downloaded(page, "Download “A skirmish”").read_text() == SKIRMISH
    press(page, "Try again")
    expect(region(page, "Engine")).to_have_count(0)
