"""Foundry VTT RollTables. Real files mix the shapes of versions 10 to 13, so each field is detected by itself."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from rulewright.language.keys import Span
from rulewright.language.problems import listed, quoted

from .found import Findings, FoundRow, FoundTable, Inline, Link, Piece
from .rolls import is_roll, roll_for

WORD_JOINER = "\u2060"
"""Invisible. An export puts it inside [[ and @ so that Foundry does not act on a ruleset's text."""
_ENRICHED = re.compile(
    r"\[\[(?P<roll>(?:[^\[\]]|\[[^\[\]]*\])*)\]\](?:\{(?P<caption>[^{}]*)\})?"
    r"|[@&][A-Za-z]+\[(?P<target>[^\[\]]*)\](?:\{(?P<label>[^{}]*)\})?"
)
_TERM = re.compile(r"(\d*d(?:\d+|%|f))((?:[a-z]+(?:[<>]?=?\d+)?)*)", re.I)
_MODIFIER = re.compile(r"(xo|x|rr|r|kh|kl|k|dh|dl|df|d|min|max|cs|[a-z]+)", re.I)
_ID = re.compile(r"[A-Za-z0-9]{16}")
_NAMELESS = "(a link with no name)"
_OURS = {"x": "!", "xo": "!o", "r": "ro", "k": "kh", "d": "dl"}


def is_table(data: Any) -> bool:
    return isinstance(data, dict) and isinstance(data.get("results"), list)


def our_formula(formula: str) -> str | None:
    def term(found: re.Match[str]) -> str:
        return found[1] + _MODIFIER.sub(lambda name: _OURS.get(name[0].lower(), name[0]), found[2])

    ours = _TERM.sub(term, re.sub(r"\[[^\]]*\]|#.*", "", formula[:500])).strip()
    return ours if is_roll(ours) else None


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        self.parts.append("\n" if tag in ("br", "p", "li", "div", "tr") else " " if tag == "td" else "")

    def handle_data(self, data: str) -> None:
        self.parts.append(data.replace("\n", " "))


def plain_text(markup: Any) -> str:
    parser = _Text()
    parser.feed(str(markup or ""))
    parser.close()
    return re.sub(r" *\n\s*", "\n", "".join(parser.parts)).strip()


def whole(value: Any) -> int | None:
    return int(float(value)) if re.fullmatch(r"-?\d{1,15}(\.0*)?", str(value)) else None


def read_table(data: dict[str, Any], file: str, findings: Findings) -> None:
    title = str(data.get("name") or "table")
    table = FoundTable(file, title, [""], [], ids=(str(data.get("_id") or title), f"name:{title}"))
    table.description = "".join(
        each if isinstance(each, str) else each[-1] for each in _pieces(data.get("description"), [], False)
    )
    last = 0
    for number, result in enumerate(data["results"], 1):
        where = f"{title}, result {number}"
        if not isinstance(result, dict):
            findings.remark(file, where, "this is not a result, so it was left out")
            continue
        ends = [whole(end) for end in result["range"]] if isinstance(result.get("range"), list) else []
        # The weight only matters when Foundry renumbers a table, so it is often stale.
        numbers = [end for end in ends if end is not None] or [
            last + 1,
            last + max(1, whole(result.get("weight")) or 1),
        ]
        last = max(last, *numbers)
        lost: list[str] = []
        table.rows.append(FoundRow(Span(min(numbers), max(numbers)), [_result(result, lost)], where))
        if lost:
            findings.remark(file, where, f"{listed(lost)} became plain text")
    if not table.rows:
        findings.remark(file, title, "this table has no results, so it was left out")
        return
    formula = str(data.get("formula") or "")
    table.roll = our_formula(formula)
    if table.roll is None:
        table.roll, guessed = roll_for([row.key for row in table.rows if isinstance(row.key, Span)], None)
        if formula or guessed:
            findings.remark(
                file, title, f"the formula {quoted(formula)} cannot be rolled here, so {table.roll} stands in"
            )
    if str(data.get("replacement")).lower() == "false":
        findings.remark(
            file, title, "it is drawn without replacement in Foundry; here, use a lookup with times and unique"
        )
    findings.tables.append(table)


def _result(result: dict[str, Any], lost: list[str]) -> list[Piece]:
    name = str(result.get("name") or "").replace(WORD_JOINER, "")
    text = result.get("description") or result.get("text")
    uuid = str(result.get("documentUuid") or "")
    target = uuid.rpartition(".")[2] or result.get("documentId") or result.get("resultId")
    collection = str(result.get("documentCollection") or result.get("collection") or "")
    if str(result.get("type")) in ("0", "text") or not (target or collection):
        return [*([f"{name}: " if text else name] if name and name != text else []), *_pieces(text, lost)]
    label = name or plain_text(text) or _NAMELESS
    details = [": ", *_pieces(text, lost)] if name and text and name != text else []
    is_other_kind = (
        ("RollTable" not in uuid) if uuid.count(".") in (1, 4) else collection in ("Item", "Actor", "JournalEntry")
    )
    if is_other_kind:
        lost.append(_link(label, str(target)))
    return [label if is_other_kind else Link(str(target or f"name:{label}"), label), *details]


def _link(label: str, target: str) -> str:
    return f"a link that has no name, only the id {target}," if label == _NAMELESS else f"the link to {quoted(label)}"


def _pieces(markup: Any, lost: list[str], rolls: bool = True) -> list[Piece]:
    return [
        each.replace(WORD_JOINER, "") if isinstance(each, str) else each
        for each in _enriched(plain_text(markup), lost, rolls)
    ]


def _enriched(text: str, lost: list[str], rolls: bool) -> Iterator[Piece]:
    at = 0
    for found in _ENRICHED.finditer(text):
        yield text[at : found.start()]
        at = found.end()
        if found["roll"] is None:
            target = found["target"].partition("#")[0].rpartition(".")[2]
            yield (label := found["label"] or (_NAMELESS if _ID.fullmatch(target) else target))
            lost.append(_link(label, target))
        elif found["roll"].startswith("/"):
            # A button, for a roll that the reader makes later.
            yield (label := found["caption"] or found["roll"].partition(" ")[2].strip())
            lost.append(f"the roll button {quoted(label)}")
        elif rolls and (ours := our_formula(found["roll"])):
            yield Inline(ours)
        else:
            yield found["roll"]
            lost.append(f"the roll {quoted(found['roll'])}")
    yield text[at:]
