"""Runs what the manual prints, page by page, in an empty folder.

A block whose first line is `# file: NAME` is saved under that name. In a console block each `$` line is run: it
must exit 0, or as its `# exits N` says, and print the lines under it, where `...` stands for any lines.
The README's set-up commands are run by .ci/run.
"""

import re
import subprocess
import sys

import pytest

from helpers import ROOT, SYSTEMS, cli

PAGES = [ROOT / "README.md", *sorted(page for page in (ROOT / "docs").rglob("*.md") if page.parent.name != "systems")]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.M | re.S)
RUNNABLE = [
    page for page in PAGES if {"console", "python"} & {kind for kind, _ in BLOCK.findall(page.read_text("utf-8"))}
]


def run_console(text):
    """The block again, with any output that did not match replaced by what was printed."""
    rewritten = ""
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        line, _, code = command.partition("  # exits ")
        ran = cli(line.removeprefix("rulewright "))
        assert ran.code == int(code or 0), (command, ran)
        pattern = "".join("(?:.*\n)*" if each == "..." else re.escape(each) + "\n" for each in expected.splitlines())
        printed = ran.err + ran.out
        rewritten += f"$ {command}\n{expected if re.fullmatch(pattern, printed) else printed}"
    return rewritten


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_page(page, folder, request, matches_file):
    def run(block):
        kind, text = block.groups()
        if named := re.match(r"(?:#|//) file: (\S+)\n", text):
            (folder / named[1]).write_text(text[named.end() :], encoding="utf-8")
        elif kind == "console":
            return f"```console\n{run_console(text)}```"
        elif kind == "python":
            if "127.0.0.1:8000" in text:
                text = text.replace("http://127.0.0.1:8000", request.getfixturevalue("server"))
            done = subprocess.run([sys.executable, "-c", text], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            assert done.stdout.splitlines() == re.findall(r"print\(.*\)  # (.*)", text)
        return block[0]

    matches_file(page, BLOCK.sub(run, page.read_text(encoding="utf-8")))
    if page.name == "README.md":
        for chart in ("ambush.svg", "fury-on-nine.svg"):
            matches_file(ROOT / "docs" / "images" / chart, (folder / chart).read_text("utf-8"))


@pytest.mark.parametrize("name", [*SYSTEMS, "fifth-edition"])
def test_a_systems_page_is_its_rulesets_own_export(name, matches_file):
    note = f"<!-- Made by: rulewright export {name} --to markdown --brief -->\n"
    matches_file(ROOT / "docs" / "systems" / f"{name}.md", note + cli(f"export {name} --to markdown --brief").out)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text(encoding="utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_contents_list_every_page():
    docs = ROOT / "docs"
    listed = set(re.findall(r"\]\(([^)#]+)", (docs / "contents.md").read_text("utf-8")))
    assert listed == {page.relative_to(docs).as_posix() for page in docs.rglob("*.md")} - {"contents.md"}
