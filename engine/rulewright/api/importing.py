"""Makes a ruleset from other people's files: the readers find what is in them, and `reports.exchange` writes it."""

import dataclasses
import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from typing_extensions import TypedDict

from rulewright.compiler.loading.garbage import collection_paused
from rulewright.compiler.loading.loader import load_text
from rulewright.compiler.loading.table_files import read_tables
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.problems import Error, Fault
from rulewright.readers.found import Choices, Findings, Remark
from rulewright.reports.exchange.catalogues import CatalogueWriter
from rulewright.reports.exchange.rulesets import Base, bundled_stack, write_ruleset

# An export from another program carries much that is not tables.
SOURCE_LIMITS = dataclasses.replace(DEFAULT_LIMITS, file_bytes=10 * DEFAULT_LIMITS.file_bytes)
_GUESS_ALL = Choices()


class ImportedSheet(TypedDict):
    """A character on its own, whose `sheet` can stand in a fight's side."""

    label: str
    sheet: dict[str, Any]
    left_out: list[str]
    remarks: list[str]


class ImportedJson(TypedDict):
    """A ruleset made from tables, with how many rows each has, and notes on what was guessed or left out."""

    source: str
    tables: dict[str, int]
    characters: list[str]
    remarks: list[str]
    columns: list[str]
    sheets: dict[str, ImportedSheet]


class Imported(NamedTuple):
    yaml: str
    tables: dict[str, int]
    """How many rows each has."""
    remarks: list[Remark]
    characters: list[str]
    columns: list[str]
    """What a roll, key or weight column may be chosen from."""
    sheets: dict[str, ImportedSheet]

    def to_json(self) -> ImportedJson:
        return {
            "source": self.yaml,
            "tables": self.tables,
            "characters": self.characters,
            "remarks": list(map(str, self.remarks)),
            "columns": self.columns,
            "sheets": self.sheets,
        }


@collection_paused()
def import_tables(
    files: Iterable[tuple[str, bytes]],
    name: str,
    choices: Choices = _GUESS_ALL,
    as_characters: bool | None = None,
    base: Base | None = None,
) -> Imported:
    """Unless `as_characters` says, named rows become stock characters where they fit the base's sheet best."""
    features = frozenset(base.program.characters.features if base else ())
    choices = choices._replace(needs_headers=base is not None, features=None if as_characters is False else features)
    findings = Findings(choices._replace(by_name=True) if as_characters else choices)
    texts = _read_all(files, findings)
    catalogues = CatalogueWriter(findings, texts, base.program if base else None, SOURCE_LIMITS)
    text, sizes, characters = write_ruleset(findings, name, as_characters, base, catalogues)
    _check(text, name, base)
    sheets = {key: _sheet(key, each, catalogues.notes.get(key, [])) for key, each in characters.items()}
    return Imported(text, sizes, findings.remarks, list(characters), list(dict.fromkeys(findings.headers)), sheets)


def _sheet(key: str, written: dict[str, Any], notes: list[str]) -> ImportedSheet:
    sheet = json.loads(json.dumps(written))
    return {"label": sheet.pop("label", key), "sheet": sheet, "left_out": sheet.get("left_out", []), "remarks": notes}


def _read_all(files: Iterable[tuple[str, bytes]], findings: Findings) -> dict[str, str]:
    texts = {}
    for file, data in files:
        try:
            texts[file] = read_tables(data, file, SOURCE_LIMITS, findings)
        except Fault as fault:
            raise fault.about(f"{file}:").as_error() from None
    try:
        findings.check_choices()
    except Fault as fault:
        raise fault.as_error() from None
    if errors := [remark for remark in findings.remarks if remark.is_error]:
        raise Error("\n".join(map(str, errors[:20])))
    return texts


def _check(text: str, name: str, base: Base | None) -> None:
    """Text cannot extend a file, so there the cells' own checks against that base must do."""
    if base is None or bundled_stack(base):
        for problem in load_text(text, name, DEFAULT_LIMITS, check_example=None).problems:
            if problem.severity == "error":
                raise Error(f"these tables do not make a usable ruleset: {problem.message}; {problem.hint}")
