"""The chat commands that Roll20's TableExport script writes and reads."""

import re

from .found import Findings, FoundRow, FoundTable

_COMMAND = re.compile(r"(?m)^[ \t]*!import-table")


def is_roll20(text: str) -> bool:
    return _COMMAND.search(text) is not None


def read_commands(text: str, file: str, findings: Findings) -> None:
    tables: dict[str, FoundTable] = {}
    for line, written in enumerate(text.split("\n"), 1):
        command, *parts = (_unescaped(part).strip() for part in re.split(r"\s--", written.strip()))
        if command == "!import-table-item" and len(parts) > 1:
            weight = parts[2] if len(parts) > 2 and parts[2] else "1"
            if not re.fullmatch("[0-9]{1,9}", weight):
                findings.remark(file, line, "this row's weight is not a whole number", is_error=True)
            elif int(weight):
                table = tables.setdefault(parts[0], FoundTable(file, parts[0], [""], []))
                table.rows.append(FoundRow(None, [[parts[1]]], line, int(weight)))
            else:
                findings.remark(file, line, "this row's weight is 0, so it was left out")
        elif command not in ("", "!import-table"):
            findings.remark(file, line, "this is not a row of a Roll20 table, so it was left out")
    findings.tables += tables.values()


def _unescaped(text: str) -> str:
    """The script writes `[` as `<%%91%%>`, so that the chat does not roll it."""
    return re.sub(r"<%%(\d{2,3})%%>", lambda found: chr(int(found[1])), text)
