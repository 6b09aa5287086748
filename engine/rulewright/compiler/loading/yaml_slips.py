"""Explains, in a GM's words, the ways in which ordinary typing trips YAML up."""

import json
import re
from collections.abc import Iterator
from itertools import islice, pairwise

from rulewright.language.nodes import Map, Node, Place, Report, Source, Text
from rulewright.language.problems import quoted, shorten, swapping

_ENTRY = re.compile(r"""(\s*(?:-\s+)*(?:[^\s:'"{\[*&!#-][^:]*:\s+)?)(\S.*?)\s*""")
_COMMENT = re.compile(r"\s*(#[^\s#].*)")
_ILLEGAL = "[\x00-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]"
_SPECIAL_START = {
    "{": "YAML reads a { at the start of a value as a mapping",
    "[": "YAML reads a [ at the start of a value as a list, and expects nothing but that list",
    "'": "YAML ends a quoted value at its closing quote",
    '"': "YAML ends a quoted value at its closing quote",
    **{sign: f"YAML gives {sign} a meaning at the start of a value" for sign in "*&!%@`|>,?-"},
}
_LONGEST_LINE = 2000
_TIGHT_COLON = re.compile(r"( *(?:- +)*)([^\W\d][\w.]*|\d[\d+-]*):(?=[^\s:/])")
_BRACED = re.compile(r"( *(?:- +)*)([^\s:{\[\"'#-][^:{]*: +)?(?=\[? *\{ *[\w.\[\]+-]+: )")
_PIECE = re.compile(r"""(?<!\w)(?:"[^"]*"|'[^']*')|.""", re.DOTALL)


def _split(line: str) -> tuple[str, str]:
    found = _ENTRY.fullmatch(line) if len(line) < _LONGEST_LINE else None
    return (found[1], found[2]) if found else (line, "")


def _with_quotes(before: str, value: str) -> str:
    written = before + json.dumps(value, ensure_ascii=False)
    return swapping(before + value, written, "put it in quotes:\n" + shorten(written, 200))


def needs_quotes(place: Place, cause: str, report: Report) -> None:
    report.error(place, "needs-quotes", cause, _with_quotes(*_split(place.source.line(place.line))))


def report_syntax(source: Source, error: Exception, report: Report) -> None:
    if illegal := re.search(_ILLEGAL, source.text):
        before = source.text[: illegal.start()].split("\n")
        place = Place(source, len(before), len(before[-1]) + 1, len(before), len(before[-1]) + 2)
        report.error(place, "encoding", f"the file holds the control character {illegal[0]!a}", "delete it")
        return
    marks = [mark for name in ("problem_mark", "context_mark") if (mark := getattr(error, name, None))]
    places = [Place(source, mark.line + 1, mark.column + 1, mark.line + 1, mark.column + 2) for mark in marks]
    problem, context = str(getattr(error, "problem", error)), str(getattr(error, "context", ""))
    if "nesting" in problem or "depth" in problem:  # libyaml's own limit, met while it looks ahead
        report.error(places[0], "limit", "this is nested too deeply", "make it smaller (the limit is nesting)")
    if "block" in context and "scalar" not in context:
        places = places[:1]
    if "simple key" in context:
        places.reverse()
    if "flow" not in context and "quoted" not in context and places and _tight_colon_near(places[0], report):
        return
    if not any(_explain(place, context, report) for place in places):
        place = places[-1 if "flow" in context or "quoted" in context else 0] if places else Place(source)
        if place.line > (last := source.text.rstrip().count("\n") + 1):  # it was left open to the end
            place = Place(source, last, len(source.line(last)), last)
        report.error(place, "yaml", *_in_general(problem, context))


def _tight_colon_near(place: Place, report: Report) -> bool:
    """YAML reads `a:1` as text that runs on, and so may stumble only at the next line."""
    lines = (number for number in range(place.line, 0, -1) if place.source.line(number).partition("#")[0].strip())
    return any(tight_colon(place.source, number, report) for number in islice(lines, 2))


def tight_colon(source: Source, number: int, report: Report) -> bool:
    """Reports a line like `a:1`, if this is one."""
    if found := _TIGHT_COLON.match(source.line(number)):
        _report_colon(Place(source, number, found.start(2) + 1, number, found.end() + 1), found[2], report)
    return bool(found)


def _report_colon(place: Place, key: str, report: Report) -> None:
    hint = swapping(f"{key}:", f"{key}: ", f'put a space after it, as in "{key}: ..."')
    report.error(place, "yaml", "the colon after a key needs a space", hint)


def _unbracing(source: Source, number: int) -> str | None:
    """The hint for a line whose value is in { }, which cannot hold the brackets and commas of a formula."""
    line = source.line(number)
    if not (found := _BRACED.match(line)):
        return None
    start, written = found.end(), "\n".join(source.lines[number - 1 : number + 20])[:_LONGEST_LINE]
    end = next((start + at + 1 for at, _, depth in _depths(written[start:]) if not depth), None)
    if end is None or written[end:].partition("\n")[0].partition("#")[0].strip():
        return None
    lines = _in_lines((found[2] or "").rstrip(), " ".join(map(str.strip, written[start:end].split("\n"))))
    new = found[1] + f"\n{' ' * len(found[1])}".join(lines)
    return swapping(written[:end], new, "write one key to a line:\n" + shorten(new, 600))


def _depths(text: str) -> Iterator[tuple[int, str, int]]:
    """Each character that is not in quotes, with its offset and how many brackets are open after it."""
    depth = 0
    for piece in _PIECE.finditer(text):
        depth += (piece[0] in ("(", "[", "{")) - (piece[0] in (")", "]", "}"))
        yield piece.start(), piece[0], depth


def _in_lines(key: str, value: str) -> list[str]:
    """An entry, or with no key only its value, with the braces of its mappings taken away."""
    if not (value[-1:] in "]}" and _BRACED.match(value)):
        needs_quotes = (value[:1] == "{" and value != "{}") or (
            value[:1] == "[" and re.search(r"[\w)\]]\[|[^\]]$", value)
        )
        return [f"{key} {json.dumps(value, ensure_ascii=False) if needs_quotes else value}".strip()]
    cuts = [0, *(at for at, sign, depth in _depths(value) if sign == "," and depth == 1), len(value) - 1]
    entries: list[str] = []
    for entry in (value[start + 1 : end] for start, end in pairwise(cuts) if value[start + 1 : end].strip()):
        is_cut_short = entries and value[0] == "{" and not re.match(r" *[^\s:]+:( |$)", entry)
        entries.append(f"{entries.pop()},{entry}" if is_cut_short else entry.lstrip())
    lines: list[str] = []
    for entry in map(str.rstrip, entries):
        if value[0] == "[":
            first, *rest = _in_lines("", entry)
            lines += [f"- {first}", *(f"  {line}" for line in rest)]
        else:
            name, _, inner = entry.partition(":")
            lines += _in_lines(f"{name}:", inner.strip())
    return [key, *(f"  {line}" for line in lines)] if key else lines


def _explain(place: Place, context: str, report: Report) -> bool:
    line = place.source.line(place.line)
    indent = line[: len(line) - len(line.lstrip(" \t-"))]
    before, value = _split(line)
    at_value = place._replace(column=len(before) + 1, end_column=len(line) + 1)
    if "\t" in indent and "flow" not in context:
        column = indent.index("\t") + 1
        hint = "indent with spaces, two for each level"
        report.error(
            place._replace(column=column, end_column=column + 1), "tab", "this line is indented with a tab", hint
        )
    elif line.startswith("```"):
        report.error(place, "yaml", "this is a Markdown code fence, not YAML", "delete it, and the one that closes it")
    elif re.match(r"\s*[–—−•] ", line):
        hint = swapping(line.strip()[0], "-", "type a plain - instead")
        report.error(place, "yaml", f"a list's item starts with {line.strip()[0]}, not a hyphen", hint)
    elif "flow" in context and (unbraced := _unbracing(place.source, place.line)):
        report.error(place, "yaml", "inside { }, YAML takes the brackets of a formula or a text for its own", unbraced)
    elif not before.strip() or not value or place.column <= len(before) or place.source.text.lstrip()[:1] == "{":
        return False
    elif value[0] in _SPECIAL_START and not (
        value[0] in "[{" and value.count(value[0]) > value.count("]") + value.count("}")
    ):
        if value[0] in "'\"" and value.count(value[0]) == 1:
            return False
        needs_quotes(at_value, _SPECIAL_START[value[0]], report)
    elif value[0] not in "[{" and (": " in value or value.endswith(":")):
        needs_quotes(at_value, "YAML reads a colon and a space as the start of another key", report)
    else:
        return False
    return True


def _in_general(problem: str, context: str) -> tuple[str, str]:
    if "quoted" in context:
        if "escape" in problem:
            return "a backslash has a meaning between double quotes", "double it, or use 'single quotes'"
        return "a quote is never closed", "add the closing quote"
    if "flow" in context:
        return "YAML cannot read what is in these brackets", "look for a missing comma or closing bracket"
    if "simple key" in context:
        return "this line has no key", 'write it as "name: value", with a space after the colon, or indent it further'
    if "block" in context or "not allowed" in problem:
        hint = "line it up with its neighbours, and see that the line above has a colon and a space after its key"
        return "this line does not fit with the ones above it", hint
    return f"YAML cannot read this: {problem}", "put the value in quotes"


def report_braces(node: Node, report: Report) -> None:
    """A {...} in which something has no colon: either a template, or a value that a comma has cut."""
    assert isinstance(node, Map)
    if tight := next((key for key in node if node[key] == "" and _TIGHT_COLON.match(key)), None):
        _report_colon(tight.place, tight.partition(":")[0], report)
        return
    if all(value == "" for value in node.values()):
        needs_quotes(node.place, _SPECIAL_START["{"], report)
        return
    entries = list(node)
    starts = [key for key in entries if node[key] != "" or key is entries[0]]
    ends = [
        *(key.place for key in starts[1:]),
        Place(node.place.source, node.place.end_line, node.place.end_column - 1),
    ]
    written = (
        key.place._replace(end_line=end.line, end_column=end.column).written()
        for key, end in zip(starts, ends, strict=True)
    )
    block = "".join(f"\n  {shorten(' '.join(each.split()).rstrip(','), 200)}" for each in written)
    stray = next(key for key in entries if key not in starts or node[key] == "")
    hint = _unbracing(node.place.source, node.place.line) or f"write one key to a line:{block}"
    where = stray if stray.place.line == node.place.line else node
    report.error(where, "comma-split", "inside { } a comma splits a value in two", hint)


def warn_of_comment(text: Text, report: Report) -> None:
    place = text.place
    line = place.source.line(place.end_line)
    if found := _COMMENT.match(line, place.end_column - 1):
        where = Place(place.source, place.end_line, found.start(1) + 1, place.end_line, found.end() + 1)
        hint = "if it is a comment, put a space after the #; if not, " + _with_quotes(*_split(line))
        report.warn(where, "cut-by-comment", f"{quoted(found[1].strip())} was read as a comment", hint)


def warn_of_anchor(text: Text, report: Report) -> None:
    message = "the word after & was read as a marker, and left out of the value"
    report.warn(text, "cut-by-anchor", message, _with_quotes(*_split(text.place.source.line(text.place.line))))
