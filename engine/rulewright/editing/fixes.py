"""A document's problems, each with what to underline and the edits that would mend it."""

import re
from pathlib import Path

from rulewright.language.problems import Problem, shorten, swap_of, width_of

from .documents import Document
from .shapes import Fix, FixableProblem
from .yaml_edits import YamlText

_OUR_SIGNS = {"=": "==", "<>": "!=", "^": "**", "=>": ">=", "=<": "<=", "x": "*", "is": "=="}
_OUR_SIGNS |= {"&": "and", "&&": "and", "AND": "and", "|": "or", "||": "or", "OR": "or"}


def problems(document: Document) -> list[FixableProblem]:
    found: list[FixableProblem] = []
    extends = re.search(r"^extends\b.*", document.text, re.MULTILINE)
    for problem in document.loaded.problems:
        if problem.file == document.name:
            start = document.offset_of(problem.line, problem.column)
            end = min(start + width_of(problem), document.line_around(start)[1])
            fixes = _fixes(document, problem, start, end)
        else:
            named = re.search(f"(?m)^.*{re.escape(Path(problem.file).name)}.*", document.text) or extends
            (start, end), fixes = named.span() if named else document.line_around(0), []
        found.append({**problem.to_json(), "range": document.range(start, end), "fixes": fixes})
    return found


def _fixes(document: Document, problem: Problem, start: int, end: int) -> list[Fix]:
    text, (first, last) = document.text, document.line_around(start)
    if (swap := swap_of(problem)) and swap[0]:
        old, new = swap
        whole = re.compile(r"(?<!\w)" + re.escape(old) + r"(?!\w)" * old[-1].isalnum())
        reach = last + (len(old) if "\n" in old else 0)
        found = whole.search(text, start, reach) or whole.search(text, first, reach)
        if not found:
            return []
        # An unknown name is reported once, however often the line has it. A text's other words are left alone.
        start, end = found.span()
        if problem.code == "unknown-name" and "{" not in text[first:last]:
            end = max((each.end() for each in whole.finditer(text, first, last)), default=end)
        changed = whole.sub(lambda _: new, text[start:end])
        return [{"title": _title(new), "range": document.range(start, end), "text": changed}]
    if problem.code == "same-name":
        draft, name = YamlText(text, document.name), text[start:end]
        draft.add_word(("overrides",), name)
        return [{"title": f"Change the base's {name}", "range": document.range(0, len(text)), "text": draft.text}]
    if problem.code == "tab" and (tabbed := list(re.finditer(r"^[ -]*\t[ \t-]*", text, re.MULTILINE))):
        start, end = tabbed[0].start(), tabbed[-1].end()
        spaced = tabbed[0].re.sub(lambda indent: indent[0].replace("-\t", "- ").replace("\t", "  "), text[start:end])
        return [{"title": "Indent with spaces", "range": document.range(start, end), "text": spaced}]
    if problem.code == "syntax" and (sign := _OUR_SIGNS.get(text[start:end])):
        spaced = f" {sign} " if sign.isalpha() and text[start - 1] != " " else sign
        return [{"title": f"Change to {sign}", "range": document.range(start, end), "text": spaced}]
    return []


def _title(new: str) -> str:
    if "\n" in new:
        return "Write one key to a line"
    if new.endswith(": "):
        return "Put a space after the colon"
    return "Put it in quotes" if new.endswith('"') else f"Change to {shorten(new)}"
