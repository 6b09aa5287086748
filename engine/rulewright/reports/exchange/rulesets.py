"""Writes the tables found in people's files as one tidy ruleset."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from rulewright.compiler.checks.keys import gaps_in
from rulewright.compiler.loading.layers import find_bundled
from rulewright.compiler.program import Program
from rulewright.language.budget import Budget
from rulewright.language.keys import KeyIndex, Span
from rulewright.language.nodes import Report, lone_text
from rulewright.language.problems import Error, quoted
from rulewright.readers.found import (
    Findings,
    FoundRow,
    FoundTable,
    Link,
    Piece,
    as_name,
    piece_as_template,
)
from rulewright.readers.rolls import reach
from rulewright.reports.yaml_writing import to_yaml

from .catalogues import CatalogueWriter

PLACEHOLDER = "(missing from the source)"
_MOST_AT_ONCE = 100


class Base(NamedTuple):
    """A ruleset for the imported one to extend."""

    name: str
    """As it is written after `extends`."""
    program: Program


class Written(NamedTuple):
    yaml: str
    tables: dict[str, int]
    """How many rows each has."""
    characters: dict[str, Any]


def write_ruleset(
    findings: Findings, name: str, as_characters: bool | None, base: Base | None, catalogues: CatalogueWriter
) -> Written:
    """Unless `as_characters` says, named rows become stock characters where they fit the base's sheet best."""
    writer, tables = _Writer(findings, base.program.tables if base else ()), dict[str, Any]()
    with suppress(Report.Full), Budget(catalogues.limits):
        for found in findings.tables:
            if not found.is_named and as_characters:
                raise Error(f"{found.file}: {found.title} has no column of names; add one, headed Name")
            if not found.is_named:
                tables[found.name] = writer.table(found)
            elif catalogues.fits_sheet(found) if as_characters is None else as_characters:
                catalogues.add_characters(found)
            else:
                key, table = catalogues.table(found)
                _add_rows(tables.setdefault(key, table), table, found, findings)
    for character in findings.characters:
        catalogues.add_found_character(character)
    catalogues.finish()
    parts = {"sheet": catalogues.sheet_forms(), "characters": catalogues.characters, "tables": tables}
    text = to_yaml(_heading(name, base, findings)) + "".join(_section(key, each) for key, each in parts.items() if each)
    return Written(text, {key: len(table["rows"]) for key, table in tables.items()}, catalogues.characters)


def _add_rows(table: dict[str, Any], more: dict[str, Any], found: FoundTable, findings: Findings) -> None:
    """Melee and ranged weapons, kept apart, may both belong in the base's one table."""
    for key, row in more["rows"].items():
        if table["rows"].setdefault(key, row) is not row:
            findings.remark(found.file, found.title, f"an earlier table has {key} too, so this one was left out")


def _heading(name: str, base: Base | None, findings: Findings) -> dict[str, Any]:
    heading: dict[str, Any] = {
        "format": 1,
        "id": re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-_")[:100] or "imported",
        "name": re.sub(r"[-_]", " ", name).strip().capitalize() or "Imported",
    }
    if base:
        heading["extends"] = stack if len(stack := bundled_stack(base)) > 1 else base.name
    if findings.credits:
        heading["source"] = findings.credits[0] if len(findings.credits) == 1 else findings.credits
    return heading


def bundled_stack(base: Base) -> list[str]:
    parts = base.name.split("+")
    return parts if all(map(find_bundled, parts)) else []


def _section(key: str, entries: dict[str, Any]) -> str:
    blocks = (
        "".join(f"  {line}\n" for line in to_yaml({name: each}, 130 if key == "characters" else 110).split("\n")[:-1])
        for name, each in entries.items()
    )
    return f"\n{key}:\n" + ("\n" if key == "tables" else "").join(blocks)


class _Writer:
    """Writes the tables that are rolled on, or found by a key as it stands."""

    def __init__(self, findings: Findings, names_in_base: Iterable[str]) -> None:
        self.findings = findings
        self.by_id: dict[str, FoundTable] = {}
        taken, in_base = set[str](), set(names_in_base)
        for table in findings.tables:
            table.name = as_name(table.name or table.title, taken, "table")
            taken.add(table.name)
            if table.is_named:
                continue
            if table.name in in_base:
                findings.remark(table.file, table.title, f"the base has a table {table.name} too, and this changes it")
            self.by_id |= dict.fromkeys(table.ids, table)
            names: list[str] = []
            for number, header in enumerate(table.columns):
                names.append(as_name(header or (f"column {number + 1}" if number else "result"), names, "column"))
            table.columns = names if len(names) > 1 else ["result"]
            if "weight" in table.columns:
                table.number_rows()

    def table(self, table: FoundTable) -> dict[str, Any]:
        title = table.title.strip()
        written: dict[str, Any] = {
            "name": title if as_name(title, (), "table") != table.name or not title.islower() else "",
            "description": table.description,
            "roll": table.roll and lone_text(table.roll, ""),
            "columns": dict.fromkeys(table.columns, "text") if len(table.columns) > 1 else None,
        }
        if table.rows[0].key is None:
            written["rows"] = [self.row(table, row) for row in table.rows]
        else:
            rows = self.without_gaps(table, list(self.without_overlaps(table)))
            written["rows"] = {_key(row.key): self.row(table, row) for row in rows}
        return {key: value for key, value in written.items() if value}

    def without_overlaps(self, table: FoundTable) -> Iterator[FoundRow]:
        """A roll that several rows hold gives all of them, as it does in Foundry."""
        starting: defaultdict[float, list[int]] = defaultdict(list)
        ending: defaultdict[float, list[int]] = defaultdict(list)
        words: defaultdict[Any, list[FoundRow]] = defaultdict(list)
        for number, row in enumerate(table.rows):
            if isinstance(row.key, Span):
                starting[row.key.low].append(number)
                ending[row.key.high + 1].append(number)
            else:
                words[row.key].append(row)
        held: set[int] = set()
        for low, above in pairwise(sorted({*starting, *ending})):
            held = held.union(starting[low]).difference(ending[low])
            if held:
                yield self.together(table, Span(low, above - 1), [table.rows[number] for number in sorted(held)])
        yield from (self.together(table, word, rows) for word, rows in words.items())

    def together(self, table: FoundTable, key: Any, rows: list[FoundRow]) -> FoundRow:
        if len(rows) > _MOST_AT_ONCE:
            raise Error(
                f"{table.file}: more than {_MOST_AT_ONCE} rows of {table.title} hold {key}; is that column a roll?"
            )
        if len(rows) > 1 and not table.ids:
            message = f"{len(rows)} rows hold {key}, so it gives them all; if the numbers are weights, head them Weight"
            self.findings.remark(table.file, rows[-1].where, message)
        cells: list[list[Piece]] = []
        for column in zip(*(row.cells for row in rows), strict=True):
            cells.append([])
            for cell in filter(any, column):
                last = next((piece for piece in reversed(cells[-1]) if piece), None)
                ends_sentence = isinstance(last, str) and last[-1] in ".!?"
                cells[-1] += [*([] if last is None else [" " if ends_sentence else "; "]), *cell]
        return FoundRow(key, cells, rows[0].where, further=[each for row in rows for each in row.further])

    def without_gaps(self, table: FoundTable, rows: list[FoundRow]) -> list[FoundRow]:
        index, reached = KeyIndex([row.key for row in rows]), reach(table.roll) if table.roll else None
        filled = list(rows)
        for gap in gaps_in(index, reached):
            after = rows[index.first_above(gap.high)]
            self.findings.remark(table.file, after.where, f"no row holds {gap}, so a placeholder marks the gap")
            filled.append(FoundRow(gap, [[PLACEHOLDER], *[[]] * (len(table.columns) - 1)], after.where))
        reachable = KeyIndex(reached or [])
        for span, at in index.spans if reached else ():
            if reachable.gaps(span) == [span]:
                self.findings.remark(table.file, rows[at].where, f"{table.roll} can never reach row {span}")
        return sorted(filled, key=lambda row: row.key.low if isinstance(row.key, Span) else float("inf"))

    def row(self, table: FoundTable, row: FoundRow) -> Any:
        cells: dict[str, Any] = {
            name: "".join(self.piece(table, row, each) for each in cell).strip()
            for name, cell in zip(table.columns, row.cells, strict=True)
        }
        if row.weight != 1:
            cells["weight"] = row.weight
        if steps := self.further_steps(table, row):
            cells["steps"] = steps
        return cells if len(cells) > 1 else cells["result"]

    def linked(self, table: FoundTable, row: FoundRow, target: str, label: str) -> FoundTable | None:
        if found := self.by_id.get(target) or self.by_id.get(f"name:{label}"):
            return found
        self.findings.remark(
            table.file, row.where, f"{quoted(label)} is not among the imported tables, so it is not rolled"
        )
        return None

    def piece(self, table: FoundTable, row: FoundRow, piece: Piece) -> str:
        if isinstance(piece, Link) and (target := self.linked(table, row, *piece)):
            return f"{{draw({target.name})}}"
        return piece_as_template(piece)

    def further_steps(self, table: FoundTable, row: FoundRow) -> list[dict[str, Any]]:
        steps: list[dict[str, Any]] = []
        results = []
        for further in row.further:
            if target := self.linked(table, row, further.target, further.target):
                name = as_name("further", [*table.columns, *(step["as"] for step in steps)], "")
                several = (
                    {"times": further.times, **({"unique": True} if further.unique else {})}
                    if further.times > 1
                    else {}
                )
                steps.append(
                    {"lookup": target.name, **({"key": further.dice} if further.dice else {}), **several, "as": name}
                )
                first = target.columns[0]
                results.append(
                    f"{{join([each.{first} for each in {name}], '; ')}}" if several else f"{{{name}.{first}}}"
                )
        first = table.columns[0]
        return [*steps, {"set": {first: {"text": f"{{{first}}}: {'; '.join(results)}"}}}] if steps else []


def _key(key: Any) -> Any:
    return lone_text(str(key), "") if isinstance(key, Span) else key
