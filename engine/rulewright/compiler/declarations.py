"""Reads the one form that inputs, outputs, options, columns, questions and sheet fields share."""

from rulewright.compiler.checks.keys import read_keys
from rulewright.compiler.checks.names import check_name, check_word
from rulewright.language.fields import ANY, BOOLEAN, HINTS, KINDS, NO_DEFAULT, TEXT, Field, Type
from rulewright.language.inputs import BOOLEANS, read, read_number
from rulewright.language.limits import exceeded
from rulewright.language.nodes import Map, Node, Seq, Text, map_at, section
from rulewright.language.problems import Fault, quoted, suggest, swapping
from rulewright.language.values import Catalogue, Number, Record

from .scope import Context

_OTHER_NAMES = {
    "int": "integer",
    "string": "text",
    "str": "text",
    "bool": "boolean",
    "float": "number",
    "array": "list",
}
_GOES_WITH = {
    "min": ("integer", "number"),
    "max": ("integer", "number"),
    "of": ("list",),
    "fields": ("record",),
    "one_of": ("text", "integer"),
    "simple": ("dice",),
}


def is_true(mapping: Map, key: str) -> bool:
    return BOOLEANS.get(mapping.get(key, "").lower(), False)


def read_fields(context: Context, declared: Map, may_refill: bool = False) -> dict[str, Field]:
    for name in declared:
        check_name(name, context.report)
        if not may_refill and isinstance(declared[name], Map) and "refills" in declared[name]:
            message = "only a whole field of the sheet, or of a feature, can refill"
            context.report.error(declared[name].key("refills"), "bad-field", message, "move it there, or take it away")
    return {str(name): read_field(context, node, name) for name, node in declared.items()}


def question_type(context: Context, form: Map, choices: Node | None) -> Type:
    if choices is not None:
        form["one_of"] = choices
    return read_field(context, form).type if form.keys() & {"type", "one_of", "row_of"} else BOOLEAN


def read_field(context: Context, node: Text | Map, origin: Text | None = None) -> Field:
    form = map_at(node.place, {"type": node}) if isinstance(node, Text) else node
    errors = context.report.errors
    field = Field(ANY, None) if form.damaged else _base(context, form)
    found = _refined(context, field.type, form)
    if form.damaged or context.report.errors > errors:
        return Field(ANY, None, origin=origin)
    default = field.default
    try:
        if "default" in form:
            default = read(form["default"], found)
        elif not field.required:
            default = read(default, found)
    except Fault as fault:
        context.report.fault(form.get("default", form), fault.about("the default"))
        return Field(found, None, origin=origin)
    if default is NO_DEFAULT and found.optional:
        default = None
    elif (
        default is NO_DEFAULT
        and found.kind == "record"
        and found.fields
        and not any(each.required for each in found.fields.values())
    ):
        default = Record({name: each.default for name, each in found.fields.items()})
    description = str(form.get("description", field.description)).strip()
    return Field(
        found,
        default,
        description,
        is_true(form, "advanced") or field.advanced,
        label=str(form.get("label", field.label)).strip(),
        hints=tuple(hint for hint in HINTS if (hint in form and is_true(form, hint)) or hint in field.hints),
        origin=origin,
    )


def _base(context: Context, form: Map) -> Field:
    name = form.get("type")
    if "row_of" in form:
        if name is not None:
            hint = "for a list of rows, put row_of under of" if name == "list" else "take type away"
            context.report.error(name, "bad-field", "a field has a type or row_of, not both", hint)
        return Field(_row_type(context, form["row_of"]))
    if name is None:
        if "one_of" not in form:
            context.report.error(form, "bad-field", "this field has no type", "add type: integer, or one_of: [...]")
        return Field(Type("text"))
    if name in KINDS:
        return Field(Type(str(name)))
    types = section(context.program.tree, "types")
    if name not in types:
        hint = (
            swapping(name, _OTHER_NAMES[name], f"write {_OTHER_NAMES[name]}")
            if name in _OTHER_NAMES
            else f"for a row of that table, write {{row_of: {name}}}"
            if name in section(context.program.tree, "tables")
            else f"that is a value; write {{type: ..., default: {name}}}"
            if name[:1].isdigit()
            else suggest(name, [*KINDS, *types])
        )
        if not context.damaged:
            context.report.error(name, "unknown-type", f"there is no type {quoted(name)}", hint)
        return Field(ANY, None)
    if name in context.open_types:
        context.report.error(name, "cycle", f"the type {name} is made of itself", "build it from other types")
        return Field(ANY, None)
    if name not in context.types:
        if len(context.open_types) >= context.program.limits.nesting:
            context.report.fault(name, exceeded(context.program.limits, "nesting"))
        context.open_types.append(name)
        context.types[name] = read_field(context, types[name])
        context.open_types.pop()
    return context.types[name]


def _row_type(context: Context, name: Text) -> Type:
    tables, report = section(context.program.tree, "tables"), context.report
    if name not in tables:
        if not context.damaged:
            report.error(name, "unknown-table", f"there is no table {quoted(name)}", suggest(name, tables))
        return ANY
    if (opened := f"row of {name}") in context.open_types:
        report.error(name, "cycle", f"the rows of {name} would hold themselves", "use one_of for this column")
        return ANY
    if name not in context.row_types:
        node, rows = tables[name], section(tables[name], "rows")
        if node.damaged:
            return ANY
        if not rows or "across" in node or not all(isinstance(key, str) for key in read_keys(list(rows), report)):
            hint = "key each of its rows by a word, as in spear: {damage: 1d8}"
            report.error(name, "bad-table", f"row_of needs a table of named rows, and {name} is not one", hint)
            return ANY
        context.open_types.append(opened)
        columns = read_fields(context, section(node, "columns")) or {"result": Field(TEXT)}
        context.open_types.pop()
        table = Catalogue(str(name), {key.strip(): _label(key, row) for key, row in rows.items()}, columns)
        context.row_types[name] = Type("row", choices=tuple(table.labels), fields=columns, table=table)
    return context.row_types[name]


def _label(key: str, row: Node) -> str:
    label = row.get("label") if isinstance(row, Map) else None
    return label.strip() if isinstance(label, Text) and not label.is_blank else key.strip().replace("_", " ")


def _refined(context: Context, found: Type, form: Map) -> Type:
    report = context.report
    if found.kind == "any" or ("optional" not in form and form.keys().isdisjoint(_GOES_WITH)):
        return found
    for key, kinds in _GOES_WITH.items():
        if key in form and found.kind not in kinds:
            hint = f"{key} goes with type: {kinds[0]}" + (
                "; for a list's items, put it under of" * (found.kind == "list")
            )
            report.error(form.key(key), "bad-field", f"{found.noun} cannot have {key}", hint)
            return found
    if "one_of" in form:
        found = _with_choices(context, found, form["one_of"])
    low, high = _bound(context, form, "min", found.low), _bound(context, form, "max", found.high)
    if low is not None and high is not None and low > high:
        report.error(form.get("min", form), "bad-field", "min is above max", "swap them")
    found = found._replace(
        optional=is_true(form, "optional") if "optional" in form else found.optional,
        simple=is_true(form, "simple") if "simple" in form else found.simple,
        low=low,
        high=high,
        of=read_field(context, form["of"]).type if "of" in form else found.of,
        fields=read_fields(context, section(form, "fields")) or found.fields,
    )
    if (found.of or found.fields) and _size(found, context.program.limits.list_size) < 0:
        report.error(form, "limit", "this type has too many parts", "make it smaller (the limit is list_size)")
    return found


def _size(found: Type, room: int) -> int:
    """The room that is left; types built on types can double at each level."""
    for part in [*(each.type for each in found.fields.values()), *([found.of] if found.of else [])]:
        if (room := _size(part, room - 10)) < 0:
            break
    return room


def _with_choices(context: Context, found: Type, words: Seq) -> Type:
    if all(word.lstrip("-").isdecimal() and word.isascii() and len(word) < 20 for word in words):
        return found._replace(kind="integer", choices=tuple(dict.fromkeys(map(int, words))))
    seen: dict[str, None] = {}
    for word in words:
        if word in seen:
            context.report.error(word, "repeated-key", f"{quoted(word)} is in this list twice", "take one away")
        check_word(word, context.report)
        seen[str(word)] = None
    found = found._replace(kind="text", choices=tuple(seen))
    context.declare_words(found)
    return found


def _bound(context: Context, form: Map, key: str, inherited: Number | None) -> Number | None:
    try:
        return read_number(form[key]) if key in form else inherited
    except Fault as fault:
        context.report.fault(form[key], fault)
        return None
