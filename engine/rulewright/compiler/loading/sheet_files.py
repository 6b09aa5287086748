"""Reads characters' sheets from a table file, for `characters: {file: bestiary.csv}` and for parties."""

from collections.abc import Mapping

from rulewright.language.fields import INTEGER, TEXT, Field
from rulewright.language.limits import Limits
from rulewright.language.nodes import Map, Place, Report, Source, map_at
from rulewright.readers.found import Cell, Choices, Findings, FoundTable, as_key

from .cell_nodes import CellReader
from .table_files import read_tables

BESIDE_THE_SHEET = {"like": Field(TEXT), "copies": Field(INTEGER), "side": Field(TEXT)}


def read_sheets(data: bytes, file: str, fields: Mapping[str, Field], limits: Limits, report: Report) -> Map:
    """Each name with its sheet, as a YAML file would give them. Raises a Fault if the file holds no table."""
    findings = Findings(Choices(by_name=True, declared=frozenset(map(as_key, [*fields, *BESIDE_THE_SHEET]))))
    reader = CellReader(Source(file, read_tables(data, file, limits, findings)), limits, report)
    for remark in findings.remarks:
        reader.pass_on(remark)
    sheets, seen = map_at(Place(reader.source)), dict[str, Cell]()
    for table in findings.tables:
        sheets.update(sheets_in(table, fields, reader, seen))
    return sheets


def sheets_in(table: FoundTable, fields: Mapping[str, Field], reader: CellReader, seen: dict[str, Cell]) -> Map:
    if not table.is_named:
        place = reader.place(table.rows[0].place(0))
        reader.report.error(place, "row-file", "this table has no column of names", "add one, headed Name")
        return map_at(place)
    fields = {**BESIDE_THE_SHEET, **fields}
    table, matches = reader.fitted(table.with_names_in(fields), fields, "the sheet")
    sheets = reader.rows(table, matches)
    for sheet in sheets:
        if sheet.get("copies") == "1":  # how a column is filled in for a hero, who should not become "Ada 1"
            del sheet["copies"]
    rows = zip(reader.names(table, seen), sheets, strict=True)
    return map_at(Place(reader.source), {name: sheet for name, sheet in rows if name})
