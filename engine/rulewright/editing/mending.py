"""Makes half-typed YAML readable, changing as little as it can and moving no line."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from rulewright.compiler.loading.garbage import collection_paused
from rulewright.compiler.loading.yaml_tree import read_tree
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.nodes import Map, Report, Source
from rulewright.language.problems import swap_of

from .documents import Lines

MARKER = "zqcursorqz"
"""Stands in for the word at the cursor. It reads as a name anywhere, so the compiler carries it to its meaning."""
_MOST_MENDS = 12
_KEY_SO_FAR = re.compile(r" *(?:- +)*(?:\w+\.)*")
_ENTRY = re.compile(r"( *(?:- +)*(?:[^\s:{\[\"'#][^:]*: +)?)(.*)")
_TEMPLATE = re.compile(r" *(?:- +)*(?:say|ask|message|explain|text|who): +\{")
_PROCEDURES = re.compile(r"^procedures:.*\n(?:(?:[ #].*)?\n)*", re.MULTILINE)
_STEPS_OR_EXAMPLES = re.compile(
    r"^(?P<indent> +)(?P<key>steps|examples): *\n(?:(?P=indent)[ -].*\n| *\n)+", re.MULTILINE
)
_TELLS_OTHERS = re.compile(r"&|\bby:")  # an anchor; or a source, which a condition's triggers can then read
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@collection_paused()
def _read(text: str, name: str) -> tuple[Map | None, Report]:
    report, tree = Report(), None
    with suppress(Report.Full, RecursionError):
        tree = read_tree(Source(name, text), DEFAULT_LIMITS, report)
    return tree if isinstance(tree, Map) else None, report


def read_as_typed(text: str, name: str) -> Map | None:
    return _read(text, name)[0]


def mended(text: str, name: str) -> Map | None:
    """The tree of the text without the lines that YAML cannot read. Its source holds the mended text."""
    for _ in range(_MOST_MENDS):
        tree, report = _read(text, name)
        errors = [each for each in report.problems if each.severity == "error" and each.code != "repeated-key"]
        if tree is not None or not errors:
            return tree
        lines = Lines(text)
        start, end = lines.line_around(lines.offset_of(errors[0].line, errors[0].column))
        # YAML may notice only at the cursor's line, or at the end, what went wrong above.
        while start and (MARKER in text[start:end] or not text[start:end].strip()):
            start, end = lines.line_around(start - 1)
        line = text[start:end]
        if MARKER in line or not line.strip():
            return None
        swap = swap_of(errors[0])
        text = (
            text[:start]
            + (line.replace(*swap, 1) if swap and swap[0] in line and "\n" not in swap[1] else "")
            + text[end:]
        )
    return None


def marked(lines: Lines, start: int, end: int, name: str) -> Map | None:
    """The tree of the text with the marker in place of these characters, and their line finished off."""
    first, last = lines.line_around(start)
    above, below = _without_other_steps(lines.text, first, last)
    endings = [
        line
        for line in dict.fromkeys(_finished(lines.text[first:start], lines.text[end:last]))
        if read_as_typed(f"key:\n  {line.lstrip()}", name) is not None
    ] or [lines.text[first:start] + MARKER + lines.text[end:last]]
    for line in endings:
        if (tree := read_as_typed(above + line + below, name)) is not None:
            return tree
    return mended(above + endings[0] + below, name) or mended(above + endings[0], name)


def _without_other_steps(text: str, first: int, last: int) -> tuple[str, str]:
    """The text above and below a line. Other procedures' steps and examples are most of a long file, and tell nothing
    of that line, so their lines are left empty. Changes and examples do name what is in them, and so keep it all."""
    blocks = [
        block for section in _PROCEDURES.finditer(text) for block in _STEPS_OR_EXAMPLES.finditer(text, *section.span())
    ]
    is_in_steps = any(block["key"] == "steps" and block.start() < first < block.end() for block in blocks)
    sections = re.findall(r"^\w+", text[:last], re.MULTILINE)
    if not is_in_steps and sections[-1:] not in (["conditions"], ["triggers"], ["tables"], ["sheet"]):
        return text[:first], text[last:]
    spare = [each for each in blocks if not _TELLS_OTHERS.search(each[0])]
    return _emptied(text, 0, first, spare), _emptied(text, last, len(text), spare)


def _emptied(text: str, start: int, end: int, blocks: list[re.Match[str]]) -> str:
    parts = []
    for block in blocks:
        if start <= block.start() and block.end() <= end:
            breaks = re.sub("[^\n\x85\u2028\u2029]+", "", block[0])
            parts += [text[start : block.start()], f"{block['indent']}{block['key']}: []{breaks}"]
            start = block.end()
    return "".join([*parts, text[start:end]])


def _finished(before: str, after: str) -> Iterator[str]:
    """What the line might be on its way to, the likeliest first."""
    entry = _ENTRY.match(before)
    assert entry
    key, value = entry.groups()
    in_quotes = key + json.dumps(value + MARKER + after, ensure_ascii=False)
    if _TEMPLATE.match(before):
        yield in_quotes
    is_alone = not after.partition("#")[0].strip()
    if is_alone and _KEY_SO_FAR.fullmatch(before):
        yield f"{before}{MARKER}:"
    yield before + MARKER + after
    for ending in (after, f": {after}", closers(value), f": {closers(value)}"):
        yield before + MARKER + ending
    yield in_quotes


def closers(text: str) -> str:
    """What would close the brackets and the quote that are open at the end of the text."""
    wanted: list[str] = []
    for at, sign in enumerate(text):
        if wanted and sign == wanted[-1]:
            wanted.pop()
        elif wanted and wanted[-1] in "'\"":
            continue
        elif sign in _CLOSERS or (sign in "'\"" and not text[at - 1 : at].isalnum()):
            wanted.append(_CLOSERS.get(sign, sign))
    return "".join(reversed(wanted))
