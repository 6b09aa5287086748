"""Chooses the reader for a file, by its ending and by what is in it."""

import json
import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Any, NamedTuple

from rulewright.language.limits import Limits
from rulewright.language.problems import Fault

from . import datasworn, foundry, notes, roll20, spreadsheets, web_pages
from .found import Findings
from .grids import read_grid

_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


class Plumbing(NamedTuple):
    """What readers borrow from the loader, so that every file is decoded, and all YAML limited, in one way."""

    decode: Callable[[bytes], str]
    read_yaml: Callable[[str], Any]


def read_file(data: bytes, file: str, limits: Limits, findings: Findings, plumbing: Plumbing) -> str:
    """Adds what it finds to `findings`, and returns the file's text, for showing lines from."""
    title, ending, found = PurePath(file).stem, PurePath(file).suffix.lower(), len(findings.tables)
    characters = len(findings.characters)
    said = len(findings.remarks)
    if ending in (".xls", ".ods", ".numbers") and not data[:200].isascii():
        raise Fault(f"{ending} files cannot be read", "save it as .xlsx or CSV", "bad-table")
    try:
        if data.startswith(b"PK") and (ending in (".xlsx", ".xlsm") or b"[Content_Types]" in data[:2000]):
            text = _read_workbook(data, file, title, limits, findings)
        else:
            _read_text(text := plumbing.decode(data), file, title, ending, findings, plumbing)
    except RecursionError:
        raise Fault("the file is nested too deeply", "export it again", "bad-table") from None
    is_empty = (len(findings.tables), len(findings.characters)) == (found, characters)
    if is_empty and not any(remark.is_error for remark in findings.remarks):
        hint = 'it needs rows such as "01-05 A rusty key", a list, or a column headed Name'
        raise Fault(
            "no table was found in the file", "; ".join(map(str, findings.remarks[said:][:3])) or hint, "bad-table"
        )
    return text


def _read_workbook(data: bytes, file: str, title: str, limits: Limits, findings: Findings) -> str:
    sheets, lines = list(spreadsheets.xlsx_grids(data, file, limits, findings)), {}
    for name, grid in sheets:
        found = len(findings.tables)
        is_unnamed = re.fullmatch(r"(sheet|tabelle|feuille|feuil|hoja|blad) ?\d*", name, re.I) and len(sheets) == 1
        read_grid(grid, file if len(sheets) == 1 else f"{file}[{name}]", title if is_unnamed else name, findings)
        if len(sheets) > 1 and len(findings.tables) > found and findings.tables[-1].rows[0].key is None:
            findings.remark(file, name, "this sheet has no rolls, so it became a list; delete that if it is only notes")
        lines = {row[0].line: " | ".join(cell.text for cell in row).replace("\n", " ") for row in grid}
    return "\n".join(lines.get(number, "") for number in range(1, max(lines, default=0) + 1))


def _read_text(text: str, file: str, title: str, ending: str, findings: Findings, plumbing: Plumbing) -> None:
    is_json = re.match(r'\s*(\[\s*)?\{\s*"', text) is not None
    if ending in (".json", ".db", ".yaml", ".yml") or (ending not in (".csv", ".tsv") and is_json):
        _read_export(_parsed(text, is_json, plumbing.read_yaml), file, findings)
    elif roll20.is_roll20(text):
        roll20.read_commands(text, file, findings)
    elif ending not in (".csv", ".tsv") and _took_stat_blocks(text, file, findings):
        pass
    elif notes.has_markdown_table(text) or (ending not in (".csv", ".tsv") and web_pages.has_html_table(text)):
        notes.read_markdown(text, file, title, findings)
    elif ending in (".html", ".htm") or re.match(r"\s*<(!doctype|html)", text, re.I):
        findings.remark(file, 1, "this web page has no <table>; copy the rows from it, and paste them into a text file")
    elif (separator := spreadsheets.separator_of(text)) and (
        ending in (".csv", ".tsv") or _is_separated(text, separator)
    ):
        read_grid(spreadsheets.csv_grid(text, separator, file, findings), file, title, findings)
    elif ending in (".csv", ".tsv") and '"' in text:
        read_grid(spreadsheets.csv_grid(text, None, file, findings), file, title, findings)
    else:
        notes.read_lines(text, file, title, findings)


def _took_stat_blocks(text: str, file: str, findings: Findings) -> bool:
    """A spreadsheet of monsters, or a chapter's tables, may quote a stat block's words and still be tables."""
    features, is_sheet = findings.choices.features, re.match(r"[^\n]*\b(Name|Monster)[\t,;]\S", text)
    if features is None or is_sheet or not re.search(r"AC\b|(?i:armou?r\s+class)|Attack|Throw|Perception", text):
        return False
    from .stat_blocks.files import read_stat_blocks

    try:
        return read_stat_blocks(text, file, features, findings)
    except Fault as fault:
        if not re.search(r"(?im)(^|\||<t[hd]>) *\d?d\d+ *(\||<|\t| [A-Z]\w*$)", text):
            raise
        findings.remark(file, "beside its tables", f"{fault.message}; {fault.hint}")
        return False


def _is_separated(text: str, separator: str) -> bool:
    """In pasted text a comma is usually just a comma, unless it comes straight after each roll, or with no space."""
    lines = [line for line in text.split("\n", 50)[:50] if line.strip()]
    starts = sum(re.match(rf'"?[-–\d+]+"?{re.escape(separator)}(?!\d{{3}}\b)', line) is not None for line in lines)
    tight = sum(re.search(rf"{re.escape(separator)}\S", _THOUSANDS.sub("", line)) is not None for line in lines)
    return separator in "\t|" or 2 * starts > len(lines) or (tight > 1 and 3 * tight >= 2 * len(lines))


def _parsed(text: str, is_json: bool, read_yaml: Callable[[str], Any]) -> Any:
    if is_json:
        try:
            return json.loads(text)
        except ValueError as error:
            try:  # an old Foundry pack holds one table on each line
                return [json.loads(line) for line in text.split("\n") if line.strip()]
            except ValueError:
                raise Fault(f"this is not valid JSON: {error}", "export it again", "bad-table") from None
    return read_yaml(text)


def _read_export(data: Any, file: str, findings: Findings) -> None:
    documents = data if isinstance(data, list) else [data]
    if not any(foundry.is_table(each) or datasworn.is_datasworn(each) for each in documents):
        raise Fault("this is neither a Foundry RollTable nor Datasworn", "for other tables, use CSV", "bad-table")
    for number, document in enumerate(documents, 1):
        if foundry.is_table(document):
            foundry.read_table(document, file, findings)
        elif datasworn.is_datasworn(document):
            datasworn.read_package(document, file, findings)
        else:
            findings.remark(file, f"item {number}", "this is not a table, so it was left out")
