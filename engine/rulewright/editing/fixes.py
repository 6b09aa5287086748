"""A document's problems, each with what to underline and the edits that would mend it."""

import re
from pathlib import Path

from rulewright.language.problems import Problem, shorten

from .documents import Document
from .shapes import Fix, FixableProblem

_OUR_SIGNS = {"=": "==", "<>": "!=", "^": "**", "=>": ">=", "=<": "<=", "x": "*", "is": "=="}
_OUR_SIGNS |= {"&": "and", "&&": "and", "AND": "and", "|": "or", "||": "or", "OR": "or"}


def problems(document: Document) -> list[FixableProblem]:
    found: list[FixableProblem] = []
    extends = re.search(r"^extends\b.*", document.text, re.MULTILINE)
    for problem in document.loaded.problems:
        if problem.file == document.name:
            start = document.offset_of(problem.line, problem.column)
            end = min(start + max(1, problem._width), document.line_around(start)[1])
            fixes = _fixes(document, problem, start, end)
        else:
            named = re.search(f"(?m)^.*{re.escape(Path(problem.file).name)}.*", document.text) or extends
            (start, end), fixes = named.span() if named else document.line_around(0), []
        found.append({**problem.to_json(), "range": document.range(start, end), "fixes": fixes})
    return found


def _fixes(document: Document, problem: Problem, start: int, end: int) -> list[Fix]:
    text, (first, last) = document.text, document.line_around(start)
    if problem._swap and (old := problem._swap[0]):
        new, whole = problem._swap[1], re.compile(rf"(?<!\w){re.escape(old)}(?!\w)")
        found = whole.search(text, start, last) or whole.search(text, first, last)
        title = "Put it in quotes" if new.endswith('"') else f"Change to {shorten(new)}"
        return [{"title": title, "range": document.range(*found.span()), "text": new}] if found else []
    if problem.code == "tab" and (tabbed := list(re.finditer(r"^[ -]*\t[ \t-]*", text, re.MULTILINE))):
        start, end = tabbed[0].start(), tabbed[-1].end()
        spaced = tabbed[0].re.sub(lambda indent: indent[0].replace("-\t", "- ").replace("\t", "  "), text[start:end])
        return [{"title": "Indent with spaces", "range": document.range(start, end), "text": spaced}]
    if problem.code == "syntax" and (sign := _OUR_SIGNS.get(text[start:end])):
        spaced = f" {sign} " if sign.isalpha() and text[start - 1] != " " else sign
        return [{"title": f"Change to {sign}", "range": document.range(start, end), "text": spaced}]
    if problem.code == "yaml" and (tight := re.compile(r" *(?:- +)*\w+:(?=[^\s:])").match(text, first, last)):
        return [
            {"title": "Put a space after the colon", "range": document.range(tight.end(), tight.end()), "text": " "}
        ]
    return []
