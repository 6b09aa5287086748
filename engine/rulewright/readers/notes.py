"""Tables in Markdown or a web page, and lines pasted from a book."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from .figures import figures_in, in_columns
from .found import HYPHENATED, Cell, Findings, Grid
from .grids import read_grid
from .headers import is_roll_header
from .rolls import die_in, read_span
from .web_pages import html_tables

_DASH = r"[-–—−‑]"
_KEY = rf"(\d+(?: ?{_DASH} ?\d+| to \d+| or (?:less|lower|more|higher)|\+)?)(?:[.):]\s*|\s+{_DASH}\s+|\s+|$)"
_KEYED_LINE = re.compile(_KEY + "(.*)")
_INNER_KEY = re.compile(rf"(?<=\s){_KEY}(?=\S)")
_LONGEST_TITLE = 60
_BULLET = re.compile(r"[-*+•–]\s+")
_BROKEN_WORD = re.compile(r"([^\W\d_]{1,40})[-‐\xad]$")
_WORD_END = re.compile(r"\s*([a-zß-ÿ]+)")
_SENTENCE_END = re.compile(r'[a-z]{2}[.!?][*_"”)]*( |$)')
_RULE = re.compile(r"(?m)^[ >]*\|? *:?-+:? *(?:\| *:?-+:? *)+\|? *$")


def has_markdown_table(text: str) -> bool:
    return any(_RULE.match(line) for line in text.split("\n") if len(line) < 5000)


def read_markdown(text: str, file: str, title: str, findings: Findings) -> None:
    from markdown_it import MarkdownIt

    lines, in_html = text.split("\n"), html_tables(text)
    for table in in_html:
        lines[table.line - 1 : table.last_line] = [""] * (table.last_line - table.line + 1)
    tokens = MarkdownIt("commonmark").enable("table").parse("\n".join(lines))
    heading, caption, used = title, "", False
    grid: Grid = []
    line = 1
    for before, token in zip([None, *tokens], tokens, strict=False):
        while in_html and token.map and in_html[0].line <= token.map[0]:
            table = in_html.pop(0)
            table.read(file, caption or table.heading or heading, findings)
            caption = ""
        if token.type == "tr_open":
            line = (token.map or [0])[0] + 1
            grid.append([])
        elif token.type == "inline" and before and before.type in ("th_open", "td_open"):
            grid[-1].append(Cell(_plain(token), line, max(0, lines[line - 1].find(token.content)) + 1))
        elif token.type == "tr_close":
            cells = re.split(r"(?<!\\)\|", lines[line - 1].lstrip("> ").strip().removeprefix("|"))
            if extra := " ".join(cells[len(grid[-1]) :]).strip():
                findings.remark(file, line, f'"{extra}" is past the last column, so it was left out')
        elif token.type == "inline" and before and before.type == "heading_open":
            heading, caption, used = _plain(token), "", False
        elif token.type == "inline":
            caption = re.sub(r"^Table\W+", "", _plain(token)) if re.fullmatch(r"\*\*[^*]+\*\*", token.content) else ""
        elif token.type == "table_close":
            found = len(findings.tables)
            read_grid(grid, file, caption if used and caption else heading, findings, in_prose=True)
            grid, used = [], used or len(findings.tables) > found
    for table in in_html:
        table.read(file, caption or table.heading or heading, findings)


def _plain(inline: Any) -> str:
    """Without emphasis and links. What only looks like HTML, such as <name>, stays."""
    parts = []
    for child in inline.children or ():
        if child.type == "html_inline":
            known = re.fullmatch(r"</?(br|b|i|u|em|strong|sup|sub|span)\b[^>]*>", child.content, re.I)
            parts.append(child.content if not known else "\n" if known[1].lower() == "br" else "")
        else:
            parts.append(" " if child.type == "softbreak" else child.content)
    return "".join(parts).strip()


def read_lines(text: str, file: str, title: str, findings: Findings) -> None:
    """A `#` heading starts a table, and so do numbers that start again from 1."""
    lines: list[Cell] = []
    for number, written in enumerate([*text.split("\n"), "# "], 1):
        if heading := re.match(r"#{1,6} +(.*)", written):
            _read_run(lines, file, title, findings)
            lines, title = [], heading[1].strip()
        elif lines and (broken := _BROKEN_WORD.search(lines[-1].text)) and (rest := _WORD_END.match(written)):
            has_hyphen = broken[1].lower() in HYPHENATED or f"{broken[1]}-{rest[1]}".lower() in text.lower()
            word = f"{broken[1]}{'-' * has_hyphen}{rest[1]}"
            findings.remark(file, number - 1, f'a word broken across lines was joined, as "{word}"')
            whole = lines[-1].text[: broken.start()] + word + written[rest.end() :].rstrip()
            lines[-1] = lines[-1]._replace(text=whole)
        elif written.strip():
            lines.append(Cell(written.strip(), number))


def _is_prose(lines: list[Cell]) -> bool:
    """Paragraphs: sentences with empty lines between them, or that run on from one line to the next."""
    if not any(_SENTENCE_END.search(line.text) and line.text.count(" ") > 2 for line in lines):
        return False
    signs = sum(
        after.line > one.line + 1 or (len(one.text) > 40 and one.text[-1] not in ".!?" and after.text[0].islower())
        for one, after in pairwise(lines)
    )
    return 3 * signs >= len(lines) or len(lines) == 1


def _read_list(lines: list[Cell], bullets: set[int], file: str, title: str, findings: Findings) -> None:
    """`bullets` holds the numbers of the lines that had one."""
    if findings.choices.by_name is None and not findings.choices.of("roll"):
        items, prose = list[Cell](), list[Cell]()
        for before, line in zip([None, *lines], lines, strict=False):
            if line.line in bullets:
                items.append(line)
            elif before and items and before.line == line.line - 1 and not (prose and prose[-1] is before):
                items[-1] = items[-1]._replace(text=f"{items[-1].text} {line.text}")
            else:
                prose.append(line)
        if len(items) > 1 or _is_prose(prose):
            lines = items
            if prose:
                message = "this is prose, so it was left out; if each line is a row, start each with a dash"
                findings.remark(file, prose[0].line, message)
    read_grid([[line] for line in lines], file, title, findings)


def _read_run(lines: list[Cell], file: str, title: str, findings: Findings) -> None:
    bullets = {line.line for line in lines if _BULLET.match(line.text)}
    lines = [
        line._replace(text=line.text[found.end() :]) if (found := _BULLET.match(line.text)) else line for line in lines
    ]
    matches = [_keyed(line.text) for line in lines]
    if findings.choices.weight == "1" and any(matches):
        read_grid([_parts(line, found) for line, found in zip(lines, matches, strict=True)], file, title, findings)
        return
    wrapped = set(_wrapped_lines(lines, matches))
    matches = [None if at in wrapped else found for at, found in enumerate(matches)]
    keys = [found[1] for found in matches if found]
    if len(keys) > 1 and set(keys) == {"1"} and all(found[0].startswith("1.") for found in matches if found):
        # In Markdown every item of a numbered list may be written "1."
        lines = [line._replace(text=found[2]) if found else line for line, found in zip(lines, matches, strict=True)]
        keys, bullets = [], {line.line for line, found in zip(lines, matches, strict=True) if found}
    first = read_span(keys[0], keys[0][:2] != "00") if keys else None
    choice = findings.choices.of("roll").lower()
    is_rolled = first and first.low <= 11 and 3 * len(keys) >= len(lines) and _counts_upward(keys)
    if not (first and choice != "none" and (is_rolled or choice)):
        if not choice and len(keys) > 1 and 2 * len(keys) >= len(lines):
            message = "the numbers that start these lines do not count upward, so they are text, and this is a list"
            findings.guessed(file, lines[0].line, message, "roll")
        if lines and re.match(rf"1?[dD]{len(lines) - 1}\b", lines[0].text):  # a heading such as "d6 Names"
            title, lines = lines[0].text.partition(" ")[2] or title, lines[1:]
        _read_list(lines, bullets, file, title, findings)
        return
    above: list[Cell] = []
    grid: Grid = []
    last = -1.0
    for at, (line, found) in enumerate(zip(lines, matches, strict=True)):
        span = found and read_span(found[1], bool(grid) or found[1][:2] != "00")
        if span and grid and span.low != last + 1:
            # A wrapped line may happen to start with a number; the next roll then carries on from the last.
            following = next((read_span(each[1]) for each in matches[at + 1 : at + 10] if each), None)
            span = None if following and following.low == last + 1 else span
        if found and span and grid and span.low == 1 and last > 2:
            _read_keyed(above, grid, file, title, findings)
            above, grid = [], []
        if found and span:
            grid.append(_parts(line, found))
            last = span.high
        elif grid:
            grid[-1][1] = grid[-1][1]._replace(text=f"{grid[-1][1].text} {line.text}".strip())
            if not line.text[0].islower() and grid[-1][1].text != line.text:
                findings.remark(file, line.line, "this line has no roll, so it was joined to the row above")
        else:
            above.append(line)
    _read_keyed(above, grid, file, title, findings)


def _keyed(line: str) -> re.Match[str] | None:
    """`6 — 3` runs backwards, so it is a roll, an empty cell and a figure."""
    found = _KEYED_LINE.fullmatch(line)
    is_backwards = found and " " in found[1] and not read_span(found[1])
    return re.fullmatch(r"(\d+) +(.*)", line) if is_backwards else found


def _parts(line: Cell, found: re.Match[str] | None) -> list[Cell]:
    if not found:
        return [line._replace(text=""), line]
    # Before figures, a dash is an empty cell. Before words, it only parts the roll from its result.
    rest = line.text[found.end(1) :].lstrip()
    rest = rest if len(figures_in(rest)) > 1 else found[2]
    return [line._replace(text=found[1]), Cell(rest, line.line, len(line.text) - len(rest) + 1)]


def _wrapped_lines(lines: list[Cell], matches: list[re.Match[str] | None]) -> Iterator[int]:
    """Lines such as `3 times a day`, which start with a number but carry on the sentence above."""
    keyed = [(at, span, found[2]) for at, found in enumerate(matches) if found and (span := read_span(found[1]))]
    if 2 * sum(text[:1].isupper() for _, _, text in keyed) < len(keyed):
        return
    last = None
    for number, (at, span, text) in enumerate(keyed):
        comes_again = any(each == span and words[:1].isupper() for _, each, words in keyed[number + 1 : number + 3])
        carries_on = text[:1].islower() and span.low == span.high and not lines[at - 1].text.endswith((".", "!", "?"))
        if last is not None and carries_on and (span.low != last + 1 or comes_again):
            yield at
        else:
            last = span.high


def _counts_upward(keys: list[str]) -> bool:
    """Unlike a plain list whose items happen to start with amounts."""
    spans = [span for key in keys if (span := read_span(key))]
    steps = [after.low == one.high + 1 for one, after in pairwise(spans)]
    return any(span.low < span.high for span in spans) or 2 * sum(steps) >= len(steps) > 0


def _read_keyed(above: list[Cell], grid: Grid, file: str, title: str, findings: Findings) -> None:
    die = next(filter(None, (die_in(line.text) for line in above)), None) or die_in(title)
    texts = [line.text for line in above]
    top = texts[-1] if texts and is_roll_header(texts[-1].split()[0]) and _is_short(texts[-1]) else ""
    names = ["result"]
    if top and (die or len(top.split()) < 3):
        texts.pop()
    if all(len(figures_in(rest.text)) == 2 and rest.text[0] in "-–—" for _, rest in grid) and len(top.split()) != 3:
        grid = [[key, rest._replace(text=figures_in(rest.text)[1])] for key, rest in grid]
    rows = grid if findings.choices.of("roll") else _in_one_column(grid, die)
    if rows is grid and (parted := in_columns(top, grid)):
        names, grid = parted
        if not any(names):
            findings.remark(file, grid[0][0].line, f"these rows have {len(names)} figures each, and no header to match")
    elif rows is not grid:
        message = "these lines hold several rows each, side by side, so they were parted at their numbers"
        findings.guessed(file, grid[0][0].line, message, "roll")
        grid = rows
    header = [Cell(name, grid[0][0].line) for name in (die or "roll", *names)]
    found = len(findings.tables)
    read_grid([header, *grid], file, title, findings, in_prose=True)
    if findings.choices.of("roll"):
        findings.chosen.add("roll")
    is_titled = bool(texts) and _is_short(texts[0])
    for table in findings.tables[found:]:
        table.description = " ".join(texts[is_titled:])
        if is_titled:
            table.name, table.title = table.title, texts[0]


def _is_short(line: str) -> bool:
    return len(line) <= _LONGEST_TITLE and not line.endswith((".", ":", ","))


def _in_one_column(grid: Grid, die: str | None) -> Grid:
    """`1 Sword 4 Axe` above `2 Spear 5 Bow` is a table that was printed in two columns."""
    done: Grid = []
    column = grid
    while (end := read_span(column[-1][0].text)) and die != f"1d{end.high}":
        left: Grid = []
        right: Grid = []
        for key, cell in column:
            inner = ((each, read_span(each[1])) for each in _INNER_KEY.finditer(cell.text))
            found, span = next(
                ((each, span) for each, span in inner if span and span.low == end.high + 1), (None, None)
            )
            if not (found and span) or (cell.text[0].isupper() and cell.text[found.end()].islower()):
                break
            left.append([key, cell._replace(text=cell.text[: found.start()])])
            right.append(
                [key._replace(text=found[1]), Cell(cell.text[found.end() :], key.line, cell.column + found.end())]
            )
            end = span
        if len(right) < min(2, len(column) - 1) or 2 * len(right) < len(column) or len(grid) < 2:
            break
        done, column = [*done, *left, *column[len(left) :]], right
    return [*done, *column] if done else grid
