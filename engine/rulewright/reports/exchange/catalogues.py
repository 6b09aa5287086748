"""Writes lists of named things, such as weapons or a bestiary, as typed tables or as stock characters."""

import re
from collections.abc import Container, Mapping
from typing import Any

from rulewright.compiler.loading.cell_nodes import CellReader, as_formula
from rulewright.compiler.program import Program, Table
from rulewright.language.fields import TEXT, Field
from rulewright.language.inputs import match_name
from rulewright.language.limits import Limits
from rulewright.language.nodes import Map, Node, Report, Seq, Source, lone_text
from rulewright.language.problems import Error, failure, listed, quoted
from rulewright.language.values import as_text
from rulewright.readers.cells import guess_type, split_words, unit_of
from rulewright.readers.found import (
    Cell,
    Findings,
    FoundCharacter,
    FoundTable,
    as_key,
    as_name,
    piece_as_template,
    row_key,
)
from rulewright.readers.headers import Match, match_headers
from rulewright.reports.table_rows import cells_of
from rulewright.reports.yaml_writing import OneLine, compact

_BESIDE_THE_SHEET = {"like": Field(TEXT), "side": Field(TEXT)}
_NOT_SHEET_FIELDS = ("name", "conditions", "copies")


class CatalogueWriter:
    """With a `base`, rows are fitted to its tables or its sheet. Otherwise each column is typed by its cells."""

    def __init__(self, findings: Findings, texts: Mapping[str, str], base: Program | None, limits: Limits) -> None:
        self.findings = findings
        self.texts = texts
        self.base = base
        self.limits = limits
        self.report = Report()
        self.sheet: dict[str, Field] = {}
        self.characters: dict[str, Any] = {}
        self.notes: dict[str, list[str]] = {}
        self.character_names: dict[str, Cell] = {}

    def reader(self, found: FoundTable) -> CellReader:
        # A workbook's sheets are named book.xlsx[Sheet], and have no lines to show.
        return CellReader(Source(found.file, self.texts.get(found.file, "")), self.limits, self.report)

    def finish(self) -> None:
        if self.report.failed:
            raise failure([each for each in self.report.problems if each.severity == "error"][:20], "bad-input")
        for each in self.report.problems:
            self.findings.remark(each.file, each.line, each.message)

    def base_table(self, found: FoundTable) -> Table | None:
        """The base's table of named things that has this one's name, or else the most of its columns."""
        tables = self.base.tables.values() if self.base else ()
        named = [each for each in tables if each.key_type.choices and not each.across]
        fitting = (each for each in named if each.name == found.name or _fit(found, each.columns))
        return max(fitting, key=lambda each: (each.name == found.name, _fit(found, each.columns)), default=None)

    def fits_sheet(self, found: FoundTable) -> bool:
        table = self.base_table(found)
        if self.base is None or (table and table.name == found.name):
            return False
        return _fit(found, self.base.characters.stored) > (_fit(found, table.columns) if table else 0)

    def table(self, found: FoundTable) -> tuple[str, dict[str, Any]]:
        reader, own = self.reader(found), self.base_table(found)
        written: dict[str, Any] = {}
        if own:
            columns = own.columns
            found, matches = reader.fitted(found.with_names_in(columns), columns, f"the table {own.name}")
        else:
            found, columns = self.guess_fields(found, ("label",))
            matches = [Match((name,), field) for name, field in columns.items()]
            written = {"description": found.description, "columns": _forms(columns)}
        rows, new = {}, []
        lacking = [key for key in columns if not any(match and match.path[0] == key for match in matches)]
        old = {str(row.key): cells_of(own, row) for row in own.rows} if own else {}
        for name, cells in zip(reader.names(found, {}), reader.rows(found, matches), strict=True):
            kept = {}
            if own and name and (before := old.get(row_key(name))) is not None:
                kept = {str(key): cell for key, cell in before.items() if key in (*lacking, "steps")}
                message = f"{quoted(name)} replaces the row of that name in {own.name}"
                message += f", and keeps its {listed(kept)}" if kept else ""
                self.findings.remark(found.file, name.place.line, message)
            elif name:
                new.append(str(name))
            needed = [key for key, field in columns.items() if field.required and key not in {*cells, *kept}]
            if name and (missing := [key for key in needed if not columns[key].type.is_prose]) and not cells.damaged:
                hint = "fill it in, or add a column with that header"
                self.report.error(name, "missing-key", f"{quoted(name)} has no {listed(missing, 'or')}", hint)
            if name:
                row = {key: _cell(cell, columns[key]) for key, cell in cells.items()}
                rows[row_key(name)] = {"label": str(name), **row, **kept, **dict.fromkeys(needed, "")}
        self.tell_defaults(found, new, {key: columns[key] for key in lacking})
        return own.name if own else found.name, {**{key: each for key, each in written.items() if each}, "rows": rows}

    def add_characters(self, found: FoundTable) -> None:
        reader = self.reader(found)
        if not found.columns and self.base and self.base.characters.features:
            raise Error(f"{found.file}: this is neither a stat block nor a list with columns such as Name and HP")
        # Characters always go by name, so that was no guess.
        header = (found.file, found.header(0).line)
        self.findings.remarks[:] = [each for each in self.findings.remarks if not each.guess or each[:2] != header]
        if self.base and self.base.characters.stored:
            fields = {**_BESIDE_THE_SHEET, **self.base.characters.stored}
            found, matches = reader.fitted(found.with_names_in(fields), fields, "the sheet")
        else:
            found, guessed = self.guess_fields(found, _NOT_SHEET_FIELDS)
            matches = [Match((name,), _BESIDE_THE_SHEET.get(name, field)) for name, field in guessed.items()]
            for name, field in guessed.items():
                if name not in _BESIDE_THE_SHEET:
                    self.sheet[name] = _either(self.sheet[name], field) if name in self.sheet else field
        new = []
        for written, sheet in zip(reader.names(found, self.character_names), reader.rows(found, matches), strict=True):
            if written:
                self.characters[str(written)] = _plain(sheet)
                if self.base and (stock := match_name(written, self.base.characters.stock)):
                    message = f"there is a {stock} already, which this changes; what is not given here stays as it is"
                    self.findings.remark(found.file, written.place.line, message)
                    self.characters[stock] = self.characters.pop(str(written))
                elif "like" not in sheet:
                    new.append(str(written))
        stored = self.base.characters.stored if self.base else {}
        given = {match.path[0] for match in matches if match}
        given.update(self.base.characters.default_from if self.base else ())
        self.tell_defaults(found, new, {name: field for name, field in stored.items() if name not in given})

    def add_found_character(self, found: FoundCharacter) -> None:
        """It never takes a name that is in use, since it would then be mixed with that character."""
        taken = {*(self.base.characters.stock if self.base else ()), *self.characters}
        key = as_name(found.name, taken, "monster")
        if key != as_name(found.name, (), "monster"):
            found.notes.append(f"there is a character called {as_key(found.name)} already, so this one is {key}")
        features = {name: compact(each, 108 - len(name)) for name, each in found.sheet["features"].items()}
        sheet = {name: compact(each, 110 - len(name)) for name, each in found.sheet.items()}
        self.characters[key] = {"label": found.name, **sheet, "features": features}
        self.notes[key] = found.notes
        for note in found.notes:
            self.findings.remark(found.file, found.name, note)

    def tell_defaults(self, found: FoundTable, names: list[str], lacking: Mapping[str, Field]) -> None:
        """A default can make a giant a club's wielder at +0, so none is taken in silence."""
        told = [_default_in_words(name, field) for name, field in lacking.items() if _has_telling_default(field)]
        if names and told:
            message = f"{listed(names, most=3)} will have the defaults for what the list lacks: "
            self.findings.remark(found.file, found.header(0).line, message + "; ".join(told))

    def sheet_forms(self) -> dict[str, Any]:
        """A field that some of the characters lack may be left out."""
        lacking = {name for name in self.sheet if any(name not in each for each in self.characters.values())}
        return _forms({name: _optional(each) if name in lacking else each for name, each in self.sheet.items()})

    def guess_fields(self, found: FoundTable, reserved: Container[str]) -> tuple[FoundTable, dict[str, Field]]:
        found, fields = _with_words_apart(found), dict[str, Field]()
        for at, header in enumerate(found.columns):
            texts = found.texts(at)
            guessed, misfit = guess_type(header, texts)
            if misfit is not None:
                message = f"because of {quoted(texts[misfit])}, the whole column {quoted(header)} is text"
                self.findings.remark(found.file, found.rows[misfit].where, message)
            unit = unit_of(texts) if guessed.kind in ("integer", "number") else ""
            field = Field(guessed, description=unit and f"In {unit}")
            name = as_name(header or f"column {at + 2}", fields, "column")
            name = as_name(f"own {name}", fields, "") if name in reserved else name
            fields[name] = _optional(field) if guessed.optional or not all(texts) else field
        return found, fields


def _has_telling_default(field: Field) -> bool:
    return not field.required and field.default not in (None, "", ()) and field.type.kind != "list"


def _default_in_words(name: str, field: Field) -> str:
    value = field.default
    if field.type.kind == "boolean":
        meaning = f" (yes would mean: {field.description.rstrip('.')})" if field.description and not value else ""
        return f"{name} {'yes' if value else 'no'}{meaning}"
    if field.type.kind == "record" and len(parts := set(map(as_text, value.entries.values()))) == 1:
        return f"{name} all {parts.pop()}"
    return f"{name} {as_text(value)}"


def _fit(found: FoundTable, fields: Mapping[str, Field]) -> int:
    return sum(match is not None for match in match_headers(found.columns, fields))


def _with_words_apart(found: FoundTable) -> FoundTable:
    """A Damage column of `1d8 slashing` becomes Damage and Damage kind."""
    for at in reversed(range(len(found.columns))):
        texts, header = found.texts(at), found.header(at)
        parts = [split_words(text) for text in texts]
        if any(words for _, words in parts) and guess_type(header.text, texts)[0].kind == "dice":
            found = found.with_column_split(at, parts, f"{header.text} kind")
    return found


def _optional(field: Field) -> Field:
    if field.type.is_prose:
        return field._replace(default="")
    if field.type.kind == "boolean":
        return field._replace(default=False)
    return field._replace(type=field.type._replace(optional=True), default=None)


def _either(one: Field, other: Field) -> Field:
    kinds = {one.type.kind, other.type.kind}
    wider = next((kind for kind in ("number", "dice") if kinds == {"integer", kind}), "text")
    return one if len(kinds) == 1 else Field(one.type._replace(kind=wider))


def _forms(fields: Mapping[str, Field]) -> dict[str, Any]:
    forms: dict[str, Any] = {}
    for name, field in fields.items():
        form: dict[str, Any] = {"type": field.type.kind}
        if not field.required:
            form |= {"optional": True} if field.default is None else {"default": field.default}
        if field.description:
            form["description"] = field.description
        forms[name] = form if len(form) > 1 else field.type.kind
    return forms


def _cell(node: Node, field: Field) -> Any:
    return piece_as_template(str(node)) if field.type.is_prose else _plain(as_formula(node, field.type))


def _plain(node: Node) -> Any:
    """Numbers, true and false are written bare; other text is quoted wherever YAML needs it."""
    if isinstance(node, Map):
        return {str(key): _plain(each) for key, each in node.items()}
    if isinstance(node, Seq):
        items = list(map(_plain, node))
        return OneLine(items) if all(isinstance(each, str) and as_key(each) == each for each in items) else items
    return lone_text(node, "") if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?|true|false", node) else str(node)
