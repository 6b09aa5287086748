"""A simple document, written out as Markdown or as one printable HTML file."""

from collections.abc import Sequence
from typing import NamedTuple

from .escaping import for_html, for_markdown, markdown_table
from .wording import Item

_STYLE = """
body { font: 11pt/1.45 Georgia, serif; color: #1c1c1c; background: #fff }
body { max-width: 48em; margin: 2em auto; padding: 0 1em }
h1, h2, h3, th { font-family: system-ui, sans-serif }
h2 { border-bottom: 2px solid; margin-top: 1.8em }
h2, h3 { break-after: avoid }
table { border-collapse: collapse; width: 100%; margin: 1em 0; font-size: 10pt }
th, td { border-bottom: 1px solid #bbb; padding: .25em .6em; text-align: left; vertical-align: top }
td:first-child { white-space: nowrap }
tr { break-inside: avoid }
ol ol { list-style: lower-alpha }
ol ol ol { list-style: lower-roman }
@media print { body { margin: 0; max-width: none } }
"""
_LINES_WITHOUT_CONTENTS = 1000


class Heading(NamedTuple):
    level: int
    text: str


class Listing(NamedTuple):
    items: Sequence[Item]
    numbered: bool = False


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


Part = Heading | Listing | Table | str


def as_markdown(parts: Sequence[Part]) -> str:
    blocks = []
    for part in filter(None, parts):
        if isinstance(part, Heading):
            blocks.append(f"{'#' * part.level} {for_markdown(part.text)}")
        elif isinstance(part, Listing):
            blocks.append("\n".join(_markdown_items(part.items, part.numbered)))
        else:
            blocks.append(markdown_table(*part) if isinstance(part, Table) else for_markdown(part))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _markdown_items(items: Sequence[Item], numbered: bool) -> list[str]:
    lines = []
    for number, item in enumerate(items, 1):
        marker = f"{number}. " if numbered else "- "
        lines.append(marker + for_markdown(item.text) + (f" *{for_markdown(item.note)}*" if item.note else ""))
        lines += [" " * len(marker) + line for line in _markdown_items(item.under, True)]
    return lines


def as_html(parts: Sequence[Part], title: str) -> str:
    head = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{for_html(title)}</title>\n<style>{_STYLE}</style>",
    ]
    parts = list(filter(None, parts))
    body, links = list(map(_html, parts)), []
    if sum(each.count("\n") + 1 for each in body) > _LINES_WITHOUT_CONTENTS:
        for at, part in enumerate(parts):
            if isinstance(part, Heading) and part.level == 2:
                body[at] = f'<h2 id="part-{at}">{for_html(part.text)}</h2>'
                links.append(f'<a href="#part-{at}">{for_html(part.text)}</a>')
        body.insert(1, f"<nav>{' · '.join(links)}</nav>")
    return "\n".join([*head, *body, "</html>\n"])


def _html(part: Part) -> str:
    if isinstance(part, Heading):
        return f"<h{part.level}>{for_html(part.text)}</h{part.level}>"
    if isinstance(part, Table):
        rows = (_html_row("td", row) for row in part.rows)
        return "\n".join([f"<table>\n<thead>{_html_row('th', part.header)}</thead>", *rows, "</table>"])
    if not isinstance(part, Listing):
        return f"<p>{for_html(part)}</p>"
    tag, lines = "ol" if part.numbered else "ul", []
    for text, under, note in ((each.text, each.under, each.note) for each in part.items):
        aside = f" <em>{for_html(note)}</em>" if note else ""
        lines.append(f"<li>{for_html(text)}{aside}{_html(Listing(under, True))}</li>")
    return "\n".join([f"<{tag}>", *lines, f"</{tag}>"]) if lines else ""


def _html_row(tag: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{for_html(cell)}</{tag}>" for cell in cells) + "</tr>"
