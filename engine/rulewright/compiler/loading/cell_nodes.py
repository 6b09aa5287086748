"""Turns the cells of a table file into nodes, as if they had been typed in YAML, but located in that file."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace

from rulewright.language.expressions.parser import parse
from rulewright.language.fields import Field, Type
from rulewright.language.inputs import match_name, read
from rulewright.language.limits import Limits
from rulewright.language.nodes import Map, Node, Place, Report, Seq, Source, Text, map_at, seq_at, text_at
from rulewright.language.problems import Fault, listed, quoted, suggest
from rulewright.readers.cells import Column, split_words
from rulewright.readers.found import Cell, FoundTable, Remark, as_key, piece_as_template
from rulewright.readers.headers import Match, field_ending_in, match_headers

from .yaml_tree import read_tree

Matches = list[Match | None]


class CellReader:
    def __init__(self, source: Source, limits: Limits, report: Report) -> None:
        self.source = source
        self.limits = limits
        self.report = report

    def place(self, cell: Cell) -> Place:
        return Place(self.source, cell.line, cell.column, cell.line, cell.column + len(cell.text))

    def text(self, text: str, cell: Cell) -> Text:
        return text_at(text, self.place(cell))

    def pass_on(self, remark: Remark, hint: str = "correct it in this file") -> None:
        line = remark.where if isinstance(remark.where, int) else 1
        place = self.place(Cell(self.source.line(line), line))
        (self.report.error if remark.is_error else self.report.warn)(place, "row-file", remark.message, hint)

    def fitted(self, table: FoundTable, fields: Mapping[str, Field], owner: str) -> tuple[FoundTable, Matches]:
        """With the field for each column. It warns of the columns that have none, and of each guess."""
        table = _with_words_in(_with_whole_headers(table, fields), fields)
        matches = match_headers(table.columns, fields)
        spare = [at for at, match in enumerate(matches) if not match]
        for at, match in enumerate(matches):
            header = table.header(at)
            if match and match.is_guess:
                message = f"the column {quoted(header.text)} was taken as {'.'.join(match.path)}"
                self.report.warn(self.place(header), "row-file", message, f"head it {match.path[-1]} to confirm that")
        if spare:
            first = table.header(spare[0])
            names = listed(quoted(table.columns[at]) if table.columns[at] else "one with no header" for at in spare)
            unused = [name for name in fields if not any(match and match.path[0] == name for match in matches)]
            some = (
                "the column {} is not in {}, so it is"
                if len(spare) == 1
                else "the columns {} are not in {}, so they are"
            )
            unused += [f"{name} {part}" for name, field in fields.items() for part in field.type.fields]
            hint = suggest(first.text, unused, "that is fine for notes; to use a column, declare a field of its name")
            self.report.warn(self.place(first), "row-file", some.format(names, owner) + " passed over", hint)
        return table, matches

    def rows(
        self, table: FoundTable, matches: Sequence[Match | None], variables: Container[str] | None = None
    ) -> list[Map]:
        """Each row's cells by field. They are values, or with `variables`, formulas that may name those."""
        rows = [map_at(self.place(row.place(0))) for row in table.rows]
        for at, match in enumerate(matches):
            for row, node in zip(rows, self.column(table, at, match.field, variables), strict=True) if match else ():
                if isinstance(node, Fault):
                    row.damaged = True
                elif match and node is not None:
                    names = [text_at(name, node.place) for name in match.path]
                    holder = row.setdefault(names[0], map_at(node.place)) if len(names) > 1 else row
                    if isinstance(holder, Map):
                        holder[names[-1]] = node
        return rows

    def column(
        self, table: FoundTable, at: int, field: Field, variables: Container[str] | None
    ) -> Iterator[Node | Fault | None]:
        """None for a blank cell. A wrong one is reported, and gives its fault."""
        wanted, texts = field.type, table.texts(at)
        column, subject, warned = Column(texts, wanted), table.columns[at] or "this cell", False
        for row, text in zip(table.rows, texts, strict=True):
            cell = row.place(at + 1)
            if variables is not None and wanted.is_prose:
                yield self.text("".join(map(piece_as_template, row.cells[at])), cell)
                continue
            try:
                plain = self.text(text if variables and text in variables else column.plain(text), cell)
                if not plain:
                    yield None
                else:
                    yield self.value(plain, wanted) if variables is None else self.formula(plain, wanted, variables)
            except Fault as fault:
                hint = fault.hint or "correct this cell, or leave it blank"
                self.report.error(self.place(cell), fault.code, fault.about(subject).message, hint)
                yield fault
            if column.left_out and not warned:
                message = f"{subject} is {wanted.noun}, so words such as {quoted(column.left_out)} are passed over"
                self.report.warn(self.place(cell), "row-file", message, "give them a column of their own")
                warned = True

    def value(self, text: Text, wanted: Type) -> Node:
        node = self.structured(text, wanted)
        try:
            read(node, wanted)
        except Fault as fault:
            raise (_not_a_value(text, wanted) if wanted.kind == "dice" else fault) from None
        return node

    def formula(self, text: Text, wanted: Type, variables: Container[str]) -> Node:
        is_worked_out = text in variables or re.search(r"\w\(| for \w+ in | if .* else ", text)
        holds_words = wanted.kind == "record" or wanted.item.kind in ("record", "text", "row")
        if not is_worked_out and (holds_words or text[0] != "["):
            node = self.structured(text, wanted)
            if not isinstance(node, Text):
                return as_formula(node, wanted)
        if not text.isdigit() and text not in wanted.choices:
            try:
                parse(text, self.limits)
            except Fault as fault:
                raise (fault if fault.code == "limit" else _not_a_value(text, wanted)) from None
        return text

    def structured(self, text: Text, wanted: Type) -> Node:
        """Lists and records are written as in YAML; a plain list may leave out its brackets."""
        if wanted.kind not in ("list", "record", "row") or text.lower() == "none":
            return text
        if text[0] in "[{" or (text.startswith("- ") and wanted.kind == "list"):
            is_lone_item = wanted.kind == "list" and text[0] == "{"
            report = Report()
            tree = read_tree(Source("", f"[{text}]" if is_lone_item else str(text)), self.limits, report)
            if tree is None or report.failed:
                raise Fault(f"cannot be read: {report.problems[0].message}", "write it like [{name: value}, ...]")
            return _moved(tree, text.place)
        if wanted.kind != "list":
            return text
        parts = [part.strip() for part in re.split(r"[,;\n](?![^()]*\))", text)]
        column = Column(parts, wanted.item)
        return seq_at(text.place, [text_at(column.plain(part), text.place) for part in parts if part])

    def names(self, table: FoundTable, seen: dict[str, Cell]) -> Iterator[Text | None]:
        """Each row's name as it is written, or None for one that repeats a name in `seen`."""
        for row in table.rows:
            cell = row.place(0)
            first = seen.setdefault(as_key(str(row.key)), cell)
            if first is not cell:
                message = f"{quoted(row.key)} is here twice, on lines {first.line} and {cell.line}"
                if first.text != cell.text:
                    message += f", since only letters and digits tell it from {quoted(first.text)}"
                self.report.error(self.place(cell), "repeated-key", message, "keep one, or give them different names")
            yield self.text(str(row.key), cell) if first is cell else None


def _with_whole_headers(table: FoundTable, fields: Mapping[str, Field]) -> FoundTable:
    matches = match_headers(table.columns, fields)
    free = {name: each for name, each in fields.items() if not any(one and one.path[0] == name for one in matches)}
    columns = [
        header if match else field_ending_in(header, table.texts(at), free) or header
        for at, (header, match) in enumerate(zip(table.columns, matches, strict=True))
    ]
    return replace(table, columns=columns)


def _with_words_in(table: FoundTable, fields: Mapping[str, Field]) -> FoundTable:
    """The `slashing` of `1d8 slashing` goes to the one field that has such words, and no column of its own."""
    matches = match_headers(table.columns, fields)
    free = {name: each.type for name, each in fields.items() if not any(one and one.path[0] == name for one in matches)}
    for at, match in reversed(list(enumerate(matches))):
        if match and match.field.type.kind == "dice":
            parts = [split_words(text) for text in table.texts(at)]
            words = {as_key(word) for _, word in parts if word}
            takers = [name for name, each in free.items() if words & {as_key(str(word)) for word in each.choices}]
            if len(takers) == 1:
                table = table.with_column_split(at, parts, takers[0])
                del free[takers[0]]
    return table


def as_formula(node: Node, wanted: Type) -> Node:
    """A value as a table's cell must write it, where bare words would be taken for names."""
    if isinstance(node, Seq):
        return seq_at(node.place, [as_formula(each, wanted.item) for each in node])
    if isinstance(node, Map):
        cells = map_at(node.place)
        for key, each in node.items():
            name = match_name(key, wanted.fields)
            cells[text_at(name or key, node.place)] = as_formula(each, wanted.fields[name].type) if name else each
        return cells
    if wanted.is_prose:
        return map_at(node.place, {text_at("text", node.place): text_at(piece_as_template(node), node.place)})
    return text_at(Column([node], wanted).plain(node) or node, node.place)


def _not_a_value(text: str, wanted: Type) -> Fault:
    example = {"dice": "dice such as 1d10+4", "boolean": "yes or no"}.get(wanted.kind, str(wanted))
    return Fault(f"must be {example}, not {quoted(text)}", "correct this cell, and keep any words in another column")


def _moved(node: Node, place: Place) -> Node:
    if isinstance(node, Map):
        return map_at(place, {_moved(key, place): _moved(each, place) for key, each in node.items()})
    return seq_at(place, [_moved(each, place) for each in node]) if isinstance(node, Seq) else text_at(node, place)
