"""The manual that ships with Rulewright, as HTML, so that the page can link to it with no internet."""

import re
from html import escape
from itertools import pairwise
from pathlib import Path

from rulewright.compiler.loading import shipped

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title} - Rulewright</title>
<link rel="icon" href="{top}../page/icon.svg">
<link rel="stylesheet" href="{top}../page/style.css">
<link rel="stylesheet" href="{top}../page/manual.css">
<header><nav><a href="{top}../">Rulewright</a> <a href="{top}./">Contents</a></nav></header>
<main class="manual">{body}</main>
</html>"""


def files() -> dict[str, Path]:
    """By the names that the manual's own links use."""
    folder = shipped.folder("docs")
    return {each.relative_to(folder).as_posix(): each for each in sorted(folder.rglob("*.*"))}


def page(name: str, ending: str = ".md") -> str:
    """With no name, the contents. Links to other pages get the `ending`, for a host that goes by a file's."""
    text = files()[name or "contents.md"].read_text(encoding="utf-8")
    text = text.replace("](../README.md)", "](./)")  # the README does not ship
    body = re.sub(r'(?<=href=")([^":#]+)\.md(?=["#])', rf"\1{ending}", _html(text))
    return _PAGE.format(title=escape(_title(text)), top="../" * name.count("/"), body=body)


def _title(text: str) -> str:
    return next((line[2:] for line in text.splitlines() if line.startswith("# ")), "")


def _html(text: str) -> str:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("table")
    tokens = parser.parse(text)
    for token, content in pairwise(tokens):
        if token.type == "heading_open":  # the manual's links name headings as GitHub does
            kept = (each for each in content.content.lower() if each.isalnum() or each in " -_")
            token.attrSet("id", "".join(kept).replace(" ", "-"))
    return str(parser.renderer.render(tokens, parser.options, {}))
