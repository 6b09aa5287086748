"""Tables as CSV, and as Foundry RollTables."""

import hashlib
import math
import re
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from rulewright.compiler.program import Program, Row, Table
from rulewright.language.expressions.parser import parse_template
from rulewright.language.keys import Span
from rulewright.language.nodes import Text
from rulewright.language.problems import quoted
from rulewright.language.reach import table_reach
from rulewright.readers.foundry import WORD_JOINER
from rulewright.readers.rolls import is_roll
from rulewright.reports.escaping import csv_text, for_html
from rulewright.reports.table_rows import cell_in_words, cells_of, is_text
from rulewright.reports.wording import spoken

_THEIRS = {"!o": "xo", "!": "x", "ro": "r"}
_FAR = 1_000_000
"""Foundry has no open-ended range."""


class FoundryContent(TypedDict):
    """What a result says. Version 13 reads `name`, `description` and `documentUuid`; version 12 reads the others."""

    type: Literal["text", "document"]
    name: str
    text: str
    description: NotRequired[str]
    documentUuid: NotRequired[str]
    documentCollection: NotRequired[str]
    documentId: NotRequired[str]


class FoundryResult(FoundryContent):
    _id: str
    range: list[int]
    weight: int
    drawn: bool


class FoundryTable(TypedDict):
    _id: str
    name: str
    description: str
    formula: str
    replacement: bool
    displayRoll: bool
    results: list[FoundryResult]


class Exporter:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.remarks: list[str] = []

    def remark(self, row: Row, message: str) -> None:
        self.remarks.append(f"{row.origin.place}: {message}")

    def cells(self, table: Table, row: Row) -> dict[str, tuple[Any, bool]]:
        """Each cell, and whether it is a template."""
        written = cells_of(table, row)
        if "steps" in written:
            self.remark(row, "this row's steps cannot be exported")
        if table.across:
            return {name: (cell, False) for name, cell in written.items()}
        return {
            name: (cell, is_text(column))
            if isinstance(cell := written.get(name), Text)
            else (cell_in_words(column, cell), False)
            for name, column in table.columns.items()
        }

    def csv(self, table: Table) -> str:
        lines: list[list[str]] = []
        has_labels = not table.across and any("label" in cells_of(table, row) for row in table.rows)
        for row in table.rows:
            cells = self.cells(table, row)
            if has_labels:
                cells.setdefault("label", (cells_of(table, row).get("label", ""), False))
            # With an en dash, a spreadsheet does not take 3-4 for a date.
            key = re.sub(r"(?<=\d)-", "–", str(row.key)) if isinstance(row.key, Span) else row.label
            lines = lines or [["key" if table.roll is None else str(table.roll), *cells]]
            lines.append([key, *(self.plain(row, cell) if template else cell for cell, template in cells.values())])
        return csv_text(lines)

    def plain(self, row: Row, cell: Text) -> str:
        parts = parse_template(cell, self.program.limits).parts
        if any(part.kind != "text" for part in parts):
            self.remark(row, "what this row works out in braces is exported as plain text")
        return "".join(part.value if part.kind == "text" else cell[part.start : part.end] for part in parts)

    def foundry(self, table: Table) -> FoundryTable | None:
        formula = _their_formula(table.roll) if isinstance(table.roll, Text) else None
        if formula is None or table.across or not all(isinstance(row.key, Span) for row in table.rows):
            self.remarks.append(
                f"{table.node.place}: {table.name} is left out; Foundry needs numbered rows, and dice that it can roll"
            )
            return None
        reach = table_reach(table.node) or [Span(-_FAR, _FAR)]
        results: list[FoundryResult] = []
        for row in table.rows:
            assert isinstance(row.key, Span)
            low = row.key.low if math.isfinite(row.key.low) else min(row.key.high, max(reach[0].low, -_FAR))
            high = row.key.high if math.isfinite(row.key.high) else max(row.key.low, min(reach[-1].high, _FAR))
            results.append(
                {
                    "_id": self.id_of(f"{table.name} {row.label}"),
                    "range": [int(low), int(high)],
                    "weight": int(high - low + 1),
                    "drawn": False,
                    **self.result(table, row),
                }
            )
        return {
            "_id": self.id_of(table.name),
            "name": _title(table),
            "description": _inert(table.node.get("description", "")),
            "formula": formula,
            "replacement": True,
            "displayRoll": True,
            "results": results,
        }

    def result(self, table: Table, row: Row) -> FoundryContent:
        cells = self.cells(table, row)
        first, is_template = next(iter(cells.values()))
        link = re.fullmatch(r"\{\s*draw\(\s*(\w+)\s*\)\s*\}", first) if is_template and len(cells) == 1 else None
        if link:
            target, title = self.id_of(link[1]), _title(self.program.tables[link[1]])
            self.remark(
                row,
                f"Foundry's Import Data gives {quoted(title)} another id, which breaks this row's link to it; "
                f"after importing both tables, drag {quoted(title)} onto {quoted(_title(table))} in place of this row",
            )
            return {
                "type": "document",
                "name": title,
                "text": title,
                "documentUuid": f"RollTable.{target}",
                "documentCollection": "RollTable",
                "documentId": target,
            }
        texts = {
            name: self.enriched(row, cell) if template else _inert(cell) for name, (cell, template) in cells.items()
        }
        labelled = "<br>".join(
            f"<strong>{_inert(spoken(name))}:</strong> {text}" for name, text in texts.items() if text
        )
        text = labelled if len(texts) > 1 else next(iter(texts.values()))
        return {"type": "text", "name": "", "description": text, "text": text}

    def enriched(self, row: Row, cell: Text) -> str:
        pieces = []
        for part in parse_template(cell, self.program.limits).parts:
            written = cell[part.start : part.end]
            if part.kind != "text" and (formula := _their_formula(written)):
                pieces.append(f"[[{formula}]]")
                continue
            if part.kind != "text":
                self.remark(row, f"Foundry cannot work out {{{written}}}, so it is exported as plain text")
            pieces.append(_inert(part.value if part.kind == "text" else written))
        return "".join(pieces)

    def id_of(self, name: str) -> str:
        return hashlib.sha256(f"{self.program.id} {name}".encode()).hexdigest()[:16]


def _title(table: Table) -> str:
    return str(table.node.get("name", spoken(table.name)))


def _their_formula(ours: str) -> str | None:
    if not is_roll(ours) or re.search(r"!!|//|\*\*|[×÷−–]", ours):
        return None
    return re.sub(r"!o|!|(?<=[0-9%Ffa-z])ro(?!und)", lambda found: _THEIRS[found[0]], ours).replace("d%", "d100")


def _inert(text: str) -> str:
    """As HTML in which Foundry finds no roll and no link."""
    parted = re.sub(r"\[|[@&](?=[A-Za-z]+\[)|(?=\])", lambda found: found[0] + WORD_JOINER, text)
    return for_html(parted).replace("\n", "<br>")
