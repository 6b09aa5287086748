"""`rows: {file: loot.csv}`: puts a file's rows in the tree, located in that file."""

from collections.abc import Iterator, Sequence

from rulewright.language.fields import ANY, KINDS, TEXT, Field, Type
from rulewright.language.inputs import match_name
from rulewright.language.limits import Limits
from rulewright.language.nodes import (
    Map,
    Node,
    Report,
    Seq,
    Source,
    Text,
    map_at,
    mappings_in,
    section,
    seq_at,
    text_at,
)
from rulewright.language.problems import Fault, listed, quoted
from rulewright.readers.cells import guess_type
from rulewright.readers.found import (
    ROLES,
    Choices,
    Findings,
    FoundTable,
    as_key,
    as_name,
    piece_as_template,
    row_key,
)
from rulewright.readers.headers import Match

from .cell_nodes import CellReader
from .table_files import read_tables

_DEEPEST_TYPE = 4


def fill_rows(
    table: Map, data: bytes, file: str, limits: Limits, report: Report, name: str, trees: Sequence[Map]
) -> Source:
    """`trees` holds this ruleset after its bases, since any of them may declare the table's columns or use its rows."""
    declared = _Declared(name, trees)
    roll, key, weight = (_choice(table["rows"], f"{role}_column") for role in ROLES)
    findings = Findings(Choices(roll, key, weight, declared.is_by_name, frozenset(map(as_key, declared.columns))))
    reader = CellReader(Source(file, read_tables(data, file, limits, findings)), limits, report)
    findings.check_choices()
    for remark in findings.remarks:
        # A roll that the ruleset gives for itself settles any guess about the die.
        if remark.guess in ("die", "roll") and "roll" in table:
            continue
        if remark.guess in ROLES:
            reader.pass_on(remark, f"beside file: in the ruleset, add {remark.guess}_column: with a header, or none")
        else:
            reader.pass_on(remark)
    if len(findings.tables) > 1:
        raise Fault(f"{file} holds {len(findings.tables)} tables", 'keep one in each file, or use "import"', "row-file")
    if findings.tables:
        _fill(table, findings.tables[0], declared, reader)
    return reader.source


def _choice(rows: Map, key: str) -> str | None:
    return str(rows[key]) if isinstance(rows.get(key), Text) else None


class _Declared:
    """What the ruleset and its bases say of a table. Nothing is compiled yet, so it is read from their trees."""

    def __init__(self, name: str, trees: Sequence[Map]) -> None:
        versions = [section(section(tree, "tables"), name) for tree in trees]
        self.types = {key: form for tree in trees for key, form in section(tree, "types").items()}
        self.columns: dict[str, Field] = {}
        for each in versions:
            if isinstance(record := each.get("columns"), Text) and record in self.types:
                self.columns |= self.field(record).type.fields
            self.columns |= {str(key): self.field(form) for key, form in section(each, "columns").items()}
        self.is_chart = any("across" in each for each in versions)
        self.is_by_name = any(each.get("row_of") == name for tree in trees for each in mappings_in(tree))
        self.variables = {
            *self.columns,
            *(key for each in versions for key in section(each, "inputs")),
            *(key for tree in trees for key in section(tree, "options")),
        }

    def field(self, form: Node, depth: int = 0) -> Field:
        """Near enough to read a cell by. The compiler reports whatever is wrong with it."""
        keys = form if isinstance(form, Map) else map_at(form.place, {"type": form})
        kind, words = str(keys.get("type", "text")), keys.get("one_of")
        if depth > _DEEPEST_TYPE or keys.damaged:
            return Field(ANY)
        if kind in self.types and kind not in KINDS:
            found = self.field(self.types[kind], depth + 1).type
        else:
            found = Type("row" if "row_of" in keys else kind if kind in KINDS else "any")
        parts = {str(key): self.field(each, depth + 1) for key, each in section(keys, "fields").items()}
        found = found._replace(
            choices=tuple(map(str, words)) if isinstance(words, Seq) else found.choices,
            of=self.field(keys["of"], depth + 1).type if "of" in keys else found.of,
            fields=parts or found.fields,
        )
        return Field(found, label=str(keys.get("label", "")))


def _fill(table: Map, found: FoundTable, declared: _Declared, reader: CellReader) -> None:
    here = table["rows"].place
    found = found.with_names_in(declared.columns)
    rows = _chart_rows(found, reader) if declared.is_chart else _rows(table, found, declared, reader)
    if "weight" in declared.columns or "weight" in section(table, "columns"):
        found.number_rows()
    if found.roll and "roll" not in table:
        table[text_at("roll", here)] = text_at(found.roll, here)
    if found.is_named:
        table["rows"] = map_at(here, _by_name(found, rows, reader))
    elif found.rows[0].key is not None:
        table["rows"] = map_at(here, _by_key(found, rows, reader))
    else:
        for source, row in zip(found.rows, rows, strict=True):
            if source.weight != 1 and isinstance(row, Map):
                row[text_at("weight", row.place)] = text_at(str(source.weight), row.place)
        table["rows"] = seq_at(here, rows)


def _chart_rows(found: FoundTable, reader: CellReader) -> Sequence[Map | Seq]:
    return [
        seq_at(
            reader.place(row.place(1)),
            [reader.text("".join(map(piece_as_template, cell)), row.place(at)) for at, cell in enumerate(row.cells, 1)],
        )
        for row in found.rows
    ]


def _rows(table: Map, found: FoundTable, declared: _Declared, reader: CellReader) -> Sequence[Map | Seq]:
    """Columns are matched by name where the file has a header, and otherwise in order."""
    columns = declared.columns or _declare_columns(table, found, reader)
    if not any(found.columns) or (len(found.columns) == 1 == len(columns) and not found.is_named):
        in_order: list[Match | None] = [Match((name,), field) for name, field in columns.items()]
        if len(found.columns) > len(columns):
            message = f"the file has {len(found.columns)} columns and no header, and the table has {len(columns)}"
            raise Fault(message, f"add a header that names {listed(columns)}", "row-file")
        return reader.rows(found, in_order[: len(found.columns)], declared.variables)
    if not declared.columns:
        return reader.rows(found, [Match((name,), field) for name, field in columns.items()], declared.variables)
    for at, name in enumerate(columns):
        if found.columns[at : at + 1] == [""] and not match_name(name, found.columns):
            found.columns[at] = name
    found, matches = reader.fitted(found, columns, "the table")
    if not any(matches):
        message = f"the file's column {listed(found.columns)} is not among the table's"
        raise Fault(message, f"name them {listed(columns)}", "row-file")
    return reader.rows(found, matches, declared.variables)


def _declare_columns(table: Map, found: FoundTable, reader: CellReader) -> dict[str, Field]:
    """As text, but for a table of named things, whose columns take the types of their cells."""
    if len(found.columns) <= 1 and not (found.is_named and found.columns):
        return {"result": Field(TEXT)}
    here, columns, forms = table["rows"].place, dict[str, Field](), map_at(table["rows"].place)
    for at, header in enumerate(found.columns):
        guessed, misfit = guess_type(header, found.texts(at)) if found.is_named else (TEXT, None)
        if misfit is not None:
            cell = found.rows[misfit].place(at + 1)
            message = f"because of {quoted(cell.text)}, the whole column {quoted(header)} is text"
            reader.report.warn(reader.place(cell), "row-file", message, "correct this cell, or declare the columns")
        name = text_at(as_name(header, columns, "column" if at else "result"), here)
        blank = {"default": "false"} if guessed.kind == "boolean" else {"optional": "true"}
        form = {"type": guessed.kind, **(blank if guessed.optional else {})}
        columns[name] = Field(guessed)
        forms[name] = map_at(here, {text_at(key, here): text_at(value, here) for key, value in form.items()})
    table[text_at("columns", here)] = forms
    return columns


def _by_name(found: FoundTable, rows: Sequence[Map | Seq], reader: CellReader) -> Iterator[tuple[Text, Node]]:
    for name, row in zip(reader.names(found, {}), rows, strict=True):
        if name:
            if isinstance(row, Map):
                row.setdefault(text_at("label", name.place), text_at(name, name.place))
            yield text_at(row_key(name), name.place), row


def _by_key(found: FoundTable, rows: Sequence[Map | Seq], reader: CellReader) -> Iterator[tuple[Text, Node]]:
    lines: dict[str, int] = {}
    for source, row in zip(found.rows, rows, strict=True):
        key = reader.text(str(source.key), source.place(0))
        if key in lines:
            message = f"{key} is here twice, on lines {lines[key]} and {key.place.line}"
            reader.report.error(key, "repeated-key", message, "keep one of them")
        lines[key] = key.place.line
        yield key, row
