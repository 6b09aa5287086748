"""What can stand at the cursor. Completion offers all of it; hover and definition pick the word that is there."""

from collections.abc import Mapping

from rulewright.characters.state import OWN_EVENTS
from rulewright.compiler.loading import shipped
from rulewright.compiler.loading.shipped import Schema, schema_under
from rulewright.compiler.loading.validation import keys_of_verb
from rulewright.compiler.program import Program
from rulewright.compiler.verbs.registry import VERBS
from rulewright.language.budget import Budget
from rulewright.language.fields import KINDS, Field, Type
from rulewright.language.inputs import match_name
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.nodes import Map, Place, Source, section, verbs_among
from rulewright.reports.listing import bundled

from . import names
from .cursor import Cursor, Keys, cursor_at, types_of
from .documents import Document
from .mending import MARKER, mended
from .names import Name
from .scopes import ScopeWatcher, Watcher
from .shapes import Completion, Completions, Position

_NAMED_BY = {
    **dict.fromkeys(("call", "run", "turn", "passed_from"), "procedures"),
    **dict.fromkeys(("lookup", "row_of"), "tables"),
    **dict.fromkeys(("apply", "remove", "includes"), "conditions"),
    **dict.fromkeys(("emit", "event", "ends_on", "refills"), "events"),
    "like": "features",
}
_PROSE = ("id", "name", "note", "description", "label", "as", "version", "title", "author", "address", "licence")
_ANCHORS = ("before", "after", "replace")
_USUAL_VERBS = ("set", "if", "say", "apply", "lookup", "call", "ask")
_BESIDE_A_SHEET = {
    "like": "The stock character to start from.",
    "features": "Their talents, traits and attacks, each with its numbers.",
    "left_out": "What the rules do not play of them.",
}
_BESIDE_A_FEATURE = {
    "is": "The feature that this is, where the character has a name of their own for it.",
    "needs": "The least that fields of the sheet must be, for the character to have it.",
}
_ON_EVERY_STEP = ("id", "note", "explain")


def completions(document: Document, position: Position) -> Completions:
    offset = document.offset(position)
    cursor = cursor_at(document, offset)
    if cursor is None or document.text[cursor.start : cursor.start + 1].isdigit():
        return {"range": document.range(offset, offset), "items": []}
    cursor, found = names_at(document, cursor)
    line_start, line_end = document.line_around(offset)
    indent = " " * (cursor.text.place.column + 1)
    is_last = not document.text[cursor.end : line_end].strip()
    in_braces = "{" in document.text[line_start : cursor.start]
    taken = cursor.entry.node if cursor.is_key and cursor.text == MARKER else ()
    items: dict[str, Completion] = {}
    for name in found:
        if name.is_offered and name.label not in taken and MARKER not in name.label:
            ending = name.ending or (": " if cursor.is_key else "")
            if ending and document.text.startswith(ending[0], cursor.end):
                ending = ""
            ending, breaks, below = ending.partition("\n")
            item = Completion(
                label=name.label,
                kind=name.kind,
                detail=name.detail,
                description=name.description,
                text=name.label + ending + (" " if breaks and in_braces else ""),
                next_line=indent + below if breaks and is_last and not in_braces else "",
            )
            items.setdefault(name.label + "(" * (name.kind == "function"), item)
    return {"range": document.range(cursor.start, cursor.end), "items": list(items.values())}


def names_at(document: Document, cursor: Cursor, as_typed: bool = False) -> tuple[Cursor, list[Name]]:
    """Also gives the cursor again, with the whole of its word. `as_typed` keeps a key, so what it declares is known."""
    entry = cursor.entry
    is_ours = entry.key in entry.schema.get("properties", ())
    if cursor.is_key and "title" in cursor.schema:
        return cursor, _keys(cursor.schema, entry.node if isinstance(entry.node, Map) else Map())
    if not cursor.is_key and is_ours:
        if entry.key == "extends":
            return cursor.widened(), _rulesets(document)
        if words := cursor.schema.get("enum") or (types_of(cursor.schema) == ["boolean"] and ["true", "false"]):
            return cursor, names.of_words(dict.fromkeys(map(str, words)))
        if entry.key in _PROSE:
            return cursor, []
    watcher = ScopeWatcher(cursor)
    if as_typed and cursor.is_key and cursor.keys[-1] not in ("set", "cases"):
        program = partly_compiled(document)
    else:
        watcher.watch(document)
        program = watcher.program
    if program is None:
        return cursor, []
    with Budget(DEFAULT_LIMITS):
        declared = _declared_keys(program, cursor) if cursor.is_key else _declared_values(program, cursor)
    if watcher.found is not None and (cursor.is_key or not (is_ours and declared)):
        return cursor, watcher.found
    return cursor.widened(), declared


def partly_compiled(document: Document, text: str | None = None) -> Program | None:
    """As much of it as compiles, or of another text in its place."""
    tree, watcher = mended(text or document.text, document.name), Watcher()
    if tree is not None:
        document.load(tree.place.source.text, watcher)
    return watcher.program


def _keys(schema: Schema, mapping: Map) -> list[Name]:
    root, known = shipped.schema("ruleset"), list(schema.get("properties", ()))
    offered = known
    if is_step := schema["title"] == "a step":
        verb = next(iter(verbs_among(mapping, VERBS)), None)
        offered = keys_of_verb(verb) if verb else [*_USUAL_VERBS, *VERBS, *_ON_EVERY_STEP]
    elif "replace" in known and not mapping.keys().isdisjoint((*_ANCHORS, "at")):
        offered = [key for key in known if key not in (*_ANCHORS, "at")]
    found = []
    for key in dict.fromkeys([*offered, *known]):
        under = schema_under(schema, key, root)
        types = set(types_of(under)) - {"null"}
        is_fields = key in ("inputs", "outputs", "columns")
        ending = ":\n" if types == {"object"} or is_fields or key == "rows" else ": "
        ending = ":\n- " if types == {"array"} and "$ref" in under["items"] else ending
        kind = "verb" if is_step and key in VERBS else "key"
        found.append(Name(key, kind, "", under.get("description", ""), None, ending, key in offered))  # type: ignore[arg-type]
    return found


def _rulesets(document: Document) -> list[Name]:
    paths = shipped.bundled_paths()
    found = [
        Name(
            each["id"],
            "ruleset",
            each["name"],
            " ".join((each["description"] or "").split()),
            Place(Source(shipped.bundled_name(paths[each["id"]]) or "", "")),
        )
        for each in bundled()["rulesets"]
    ]
    for path in sorted(document.path.parent.glob("*.y*ml")) if document.path else ():
        if path != document.path:
            found.append(Name(path.name, "ruleset", "a file beside this one", place=Place(Source(str(path), ""))))
    return found


def _declared_keys(program: Program, cursor: Cursor) -> list[Name]:
    keys = cursor.keys
    if len(keys) == 1 and keys[0] in names.SECTIONS:
        return [name._replace(ending=":\n") for name in names.of_section(program, str(keys[0]))]
    if keys[-1] == "triggers":
        own = [Name(event, "event", "this condition's own event") for event in OWN_EVENTS if keys[0] == "conditions"]
        return [name._replace(ending=":\n- ") for name in (*names.of_section(program, "events"), *own)]
    if keys[-1] == "answers":
        return [Name(name, "variable", "a question") for name in program.questions]
    if keys[0] == "features" and keys[-1] == "cost":
        return _payers(program, cursor)
    if keys[-1] == "features" and _fields_at(program, cursor, keys[:-1])[1]:
        had = _inherited(program, cursor.levels[len(keys) - 1].node)
        return [*(Name(name, "feature", f"its own {kind}") for name, kind in had.items()), *_pickable(program)]
    fields, is_sheet = _fields_at(program, cursor, keys)
    beside = _BESIDE_A_SHEET if is_sheet else _BESIDE_A_FEATURE if _is_picked(program, cursor, keys) else {}
    beside = {key: words for key, words in beside.items() if key == "like" or program.characters.features}
    found = [Name(key, "key", "", words, ending=":\n" * (key == "features")) for key, words in beside.items()]
    return [*found, *names.of_fields(fields, "option" if keys[-1] == "options" else "field")]


def _payers(program: Program, cursor: Cursor) -> list[Name]:
    feature, stored = program.characters.features.get(str(cursor.keys[1])), program.characters.stored
    if not cursor.text.startswith(MARKER):
        return names.of_fields(stored)
    fields = {**(feature.fields if feature else {}), **{f"self.{name}": field for name, field in stored.items()}}
    return names.of_fields({name: field for name, field in fields.items() if field.type.kind in ("integer", "number")})


def _pickable(program: Program) -> list[Name]:
    known = program.characters.features
    found = (name for name in names.of_section(program, "features") if name.label in known)
    return [name._replace(is_offered=not known[name.label].advanced) for name in found]


def _inherited(program: Program, sheet: object) -> dict[str, str]:
    """The features that a character has from those that it is like, by its names for them, each with what it is."""
    stock, seen, found = section(program.tree, "characters"), set(), dict[str, str]()
    while isinstance(sheet, Map) and (like := match_name(str(sheet.get("like")), stock)) and like not in seen:
        seen.add(like)
        sheet = section(stock, like)
        theirs = section(sheet, "features")
        found = {str(name): str(each["is"]) for name in theirs if "is" in (each := section(theirs, name))} | found
    return found


def _is_picked(program: Program, cursor: Cursor, keys: Keys) -> bool:
    """Whether these lead to one of a character's features."""
    return len(keys) > 2 and keys[-2] == "features" and _fields_at(program, cursor, keys[:-2])[1]


def _declared_values(program: Program, cursor: Cursor) -> list[Name]:
    entry, keys = cursor.entry, cursor.keys
    holder, key = entry.node if isinstance(entry.node, Map) else Map(), str(entry.key)
    while isinstance(keys[-1], int):
        keys = keys[:-1]
    if key in entry.schema.get("properties", ()):
        if key == "remove" and keys[0] == "tables" and len(keys) == 3:
            return names.of_words(section(section(program.tree["tables"], str(keys[1])), "rows"), "a row")
        if key == "act":
            return names.of_section(program, "features")
        if key in _NAMED_BY or (key == "while" and "apply" in holder):
            return names.of_section(program, _NAMED_BY.get(key, "conditions"))
        if key == "in":
            return names.of_owners(program)
        if key in _ANCHORS:
            return names.of_steps(program, str(holder.get("in")))
        if key in ("default_from", "spending"):
            return names.of_fields(program.characters.stored)
        if key == "default" and len(keys) > 2:
            keys, key = keys[:-1], str(keys[-2])
    is_field = cursor.schema.get("title") in ("a field", "a sheet field")
    if is_field or "examples" in cursor.schema:
        return [*(Name(kind, "type", Type(kind).noun) for kind in KINDS), *names.of_section(program, "types")]
    fields, is_sheet = _fields_at(program, cursor, keys[:-1])
    if key in fields:
        wanted = fields[key].type
        return names.of_words(("true", "false")) if wanted.kind == "boolean" else names.of_choices(program, wanted)
    if is_sheet and key == "features":
        return _pickable(program)
    if key == "is" and _is_picked(program, cursor, keys[:-1]):
        return names.of_section(program, "features")
    if is_sheet and key in ("like", "conditions"):
        return names.of_section(program, "characters" if key == "like" else "conditions")
    return []


def _fields_at(program: Program, cursor: Cursor, keys: Keys) -> tuple[Mapping[str, Field], bool]:
    """The fields that the mapping at these keys gives values to, or declares; and whether it is a character."""
    rules = program.characters
    routine = program.procedures.get(str(keys[1])) if keys[:1] == ("procedures",) and keys[1:] else None
    table = program.tables.get(str(keys[1])) if keys[:1] == ("tables",) and keys[1:] else None
    holder = cursor.levels[len(keys) - 1].node if keys else Map()
    named = {key: str(value) for key, value in holder.items()} if isinstance(holder, Map) else {}
    match keys:
        case ():
            return {}, False
        case ("options",) | (*_, "examples", int(), "options"):
            return program.options, False
        case ("sheet",) | ("conditions" | "features", _, "modifiers"):
            return rules.sheet, False
        case ("characters", _) | (*_, "examples", int(), "characters", _) | (*_, "examples", int(), "sides", _, _):
            return rules.stored, True
        case ("conditions", name, "fields") if name in rules.conditions:
            return rules.conditions[name].fields, False
        case ("features", name, "fields" | "with") if feature := rules.features.get(named.get("like", str(name))):
            return feature.fields, False
        case (*_, "features", _, "needs") if _is_picked(program, cursor, keys[:-1]):
            return rules.sheet, False
        case (*_, "features", called) if _is_picked(program, cursor, keys):
            own = cursor.levels[len(keys)].node
            had = _inherited(program, cursor.levels[len(keys) - 2].node)
            usual = had.get(match_name(called, had) or "", called)
            kind = match_name(own.get("is", usual) if isinstance(own, Map) else usual, rules.features)
            return rules.features[kind].fields if kind else {}, False
        case (*_, "with" | "inputs") if given := _given_to(program, named):
            return given, False
        case (_, _, "inputs") | (_, _, "examples", int(), "inputs") if owner := routine or table:
            return owner.inputs, False
        case (_, _, "outputs") | (_, _, "examples", int(), "expect" | "odds") if routine:
            return routine.outputs, False
        case (_, _, "columns") | (_, _, "rows", _) | (_, _, "examples", int(), "expect" | "odds") if table:
            return table.columns, False
    outer = _fields_at(program, cursor, keys[:-1])[0].get(str(keys[-1]))
    if outer and outer.type.kind == "character":
        return rules.stored, True
    return outer.type.fields if outer else {}, False


def _given_to(program: Program, step: Mapping[str, str]) -> Mapping[str, Field]:
    if routine := program.procedures.get(step.get("call") or step.get("run", "")):
        return routine.inputs
    if table := program.tables.get(step.get("lookup", "")):
        return table.inputs
    rules = program.characters
    found = rules.conditions.get(step.get("apply", "")) or rules.events.get(step.get("emit") or step.get("event", ""))
    return found.fields if found else {}
