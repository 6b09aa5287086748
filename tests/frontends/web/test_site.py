"""The static site: offline, through an update, with a GM's own rules, and when something goes wrong."""

import re
import subprocess
import sys

import openpyxl
import pytest
from playwright.sync_api import expect

from helpers import HEAD
from page_helpers import go_to, press, region
from web_helpers import BUILT, WEB, needs_build, run

pytestmark = needs_build

DRAFT = HEAD + "extends: torg\n"
KEPT = "rulewright.draft.kept"
OWN = "format: 1\nid: marsh\nname: Règles of the Marsh\ntables:\n  finds: {rows: {file: finds.csv}}\n  fogs: {rows: {file: fogs.xlsx}}\n"


@pytest.fixture
def host(tmp_path):
    """A folder that `python -m http.server` serves, with the build in a subfolder."""
    (tmp_path / "our-rules").symlink_to(BUILT)
    command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        process.site = re.search(r"http://\S+/", process.stdout.readline())[0] + "our-rules/"
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def site(host):
    expect.set_options(timeout=90_000)
    return host.site


def with_draft(page):
    page.goto("page/icon.svg")
    page.evaluate("([key, source]) => localStorage.setItem(key, JSON.stringify({source, edited: 1}))", [KEPT, DRAFT])
    return page


def has_draft(page):
    return page.evaluate("(key) => JSON.parse(localStorage.getItem(key)).source", KEPT) == DRAFT


def ask(page, path, body=None):
    """Through the page's own transport."""
    script = """async ([path, body]) => {
        const { request } = await import(new URL("page/state/api.js", location));
        return request(path, body).catch((error) => error.message);
    }"""
    return page.evaluate(script, [path, body])


def rolls(page):
    return ask(page, "v1/roll", {"expression": "1d1 + 2"})["outputs"] == {"value": 3}


def wait_until_kept(page):
    page.wait_for_function("navigator.serviceWorker.controller", timeout=120_000)


def test_after_one_visit_it_works_with_no_network(device, host):
    page = device(service_workers="allow")
    page.goto("")
    wait_until_kept(page)
    host.terminate(), host.wait()
    page.context.set_offline(True)
    page.reload()
    encounter = ask(page, "v1/encounters/new", {"fight": "torg-rooftop"})["encounter"]
    fight = ask(page, "v1/encounters/fight", {"encounter": encounter, "runs": 50, "seed": 1})["fight"]
    assert (fight["runs"], list(fight["sides"])) == (50, ["heroes", "villains"])
    go_to(page, "Odds")
    expect(region(page, "Engine")).to_have_count(0)
    page.goto("manual/")
    page.get_by_role("link", name="Characters and encounters").click()
    expect(page.get_by_role("heading", name="A first fight")).to_be_visible()


def test_a_gms_own_site_takes_over_from_an_older_one_and_keeps_the_drafts(device, tmp_path):
    rules = tmp_path / "rules"
    rules.mkdir()
    (rules / "marsh.yaml").write_text(OWN, "utf-8")
    (rules / "finds.csv").write_text("d2,Find\n1,Peat\n2,A witch’s comb\n", "cp1252")
    book = openpyxl.Workbook()
    for row in (["d2", "Fog"], [1, "Thin"], [2, "Thick"]):
        book.active.append(row)
    book.save(rules / "fogs.xlsx")
    (rules / "plot.yaml").write_text("villain: the miller\n")
    run("node", WEB / "build.js", "--rulesets", rules, "--out", tmp_path / "newer", cwd=WEB)
    assert "plot" not in (tmp_path / "newer" / "page" / "state" / "own-rulesets.js").read_text()

    page = with_draft(device(service_workers="allow"))
    page.goto("")
    wait_until_kept(page)
    (tmp_path / "our-rules").unlink()
    (tmp_path / "our-rules").symlink_to(tmp_path / "newer")
    page.evaluate("navigator.serviceWorker.getRegistration().then((each) => void each.update())")
    expect(page.get_by_text("A newer version is ready")).to_be_visible()
    assert "no ruleset" in ask(page, "v1/rulesets/marsh")
    with page.expect_navigation():
        press(page, "Use it now")
    assert "Règles of the Marsh" in [each["name"] for each in ask(page, "v1/rulesets")["rulesets"]]
    assert "A witch’s comb" in ask(page, "v1/rulesets/marsh/tables/finds/roll", {"dice": [2]})["outputs"].values()
    assert has_draft(page)


def test_a_build_refuses_broken_rules_and_a_folder_that_holds_other_files(tmp_path):
    def refusal(*flags):
        return run("node", WEB / "build.js", *flags, cwd=WEB, succeeds=False).stderr

    (tmp_path / "mine.yaml").write_text(HEAD + "extends: trog\n")
    assert "Choose an empty folder" in refusal("--out", tmp_path)
    assert "There is no folder" in refusal("--rulesets", tmp_path / "gone")
    assert re.search(r"(?m)^mine.yaml:4:\d+: error", refusal("--rulesets", tmp_path, "--out", tmp_path / "site"))
    assert [each.name for each in tmp_path.iterdir()] == ["mine.yaml"]


def test_a_browser_without_what_python_needs_is_told_so(page):
    page.add_init_script("delete WebAssembly.Tag")
    with_draft(page).goto("")
    expect(region(page, "Engine")).to_contain_text("This browser is too old")
    assert has_draft(page)


@pytest.mark.parametrize(
    ("file", "spoil"),
    [
        ("worker.js", lambda route: route.abort()),
        ("library.bin", lambda route: route.fulfill(status=404)),
        ("pyodide.asm.wasm", lambda route: route.fulfill(body="<p>Please sign in to this network</p>")),
    ],
)
def test_a_failed_download_is_told_and_can_be_tried_again(page, file, spoil):
    page.context.route(f"**/{file}", spoil)
    with_draft(page).goto("")
    expect(region(page, "Engine")).to_contain_text("could not be downloaded")
    if file == "library.bin":
        page.context.unroute(f"**/{file}")
        with page.expect_navigation():
            region(page, "Engine").get_by_role("button", name="Try again").click()
        assert rolls(page)
    assert has_draft(page)


def test_a_worker_that_dies_fails_its_work_in_words_and_is_replaced(page):
    with_draft(page).goto("")
    assert rolls(page)
    # It ends without a word as the work reaches it, as when the browser takes its memory back.
    page.workers[0].evaluate("() => { self.postMessage = () => self.close() }")
    assert "engine stopped" in ask(page, "v1/roll", {"expression": "1d6"})
    page.context.route("**/worker.js", lambda route: route.abort(), times=1)
    assert "could not be downloaded" in ask(page, "v1/roll", {"expression": "1d6"})
    assert (rolls(page), has_draft(page)) == (True, True)


def test_the_example_page_attacks_and_gives_odds(page):
    page.goto("example/")
    press(page, "Attack")
    expect(page.locator("output")).to_contain_text("1d10")
    press(page, "What are the odds?")
    expect(page.locator("output")).to_contain_text(re.compile(r"On average it takes \d\.\d\d Wounds"))
