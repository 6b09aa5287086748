"""From a piece of a ruleset to the YAML that changes it, written into a draft."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from rulewright.api.rulesets import Ruleset, loaded_of, program_of
from rulewright.compiler.loading.layers import find_bundled
from rulewright.compiler.program import Program
from rulewright.compiler.verbs.registry import VERBS
from rulewright.language.budget import Budget
from rulewright.language.keys import Span
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.nodes import Map, Node, Seq, Text, items, map_at, plain, section, verbs_among
from rulewright.language.problems import Error, quoted
from rulewright.language.values import as_text
from rulewright.reports.yaml_writing import to_yaml

from . import step_changes
from .completion import partly_compiled
from .cursor import Keys
from .documents import Document, Lines
from .examples import example_of
from .grids import grid_of, merged, set_rows
from .mending import read_as_typed
from .shapes import Change, Changed, EntryChange, GridChange
from .yaml_edits import YamlText, as_written, bare

_NEW_DRAFT = "format: 1\nid: my-house-rules\nname: My house rules\nextends: {}\n"
_GONE = "that is no longer in these rules as it was read; read them again"


def changed_draft(source: str | None, base: Ruleset | None, change: Change) -> Changed:
    """`base` is the ruleset that was being read. If the draft is not built on it, a new draft is started."""
    if base is None:
        return changed(Document(source or ""), change)
    bases = base.id.split("+")
    if unread := [each for each in bases if not find_bundled(each)]:
        raise Error(f"a draft can extend only a bundled ruleset; to change {unread[0]}, open its file as a draft")
    draft = Document(source or "")
    if source is not None and read_as_typed(draft.text, draft.name) is None:
        raise _mend_first(draft)
    if source is not None and set(loaded_of(base).paths) <= set(draft.loaded.paths):
        return changed(draft, change, base)
    extends = bases[0] if len(bases) == 1 else f"[{', '.join(bases)}]"
    done = changed(Document(_NEW_DRAFT.format(extends)), change, base)
    return {**done, "is_new": True, "what": f"This is a new draft, built on {base.name}. {done['what']}"}


def changed(document: Document, change: Change, base: Ruleset | None = None) -> Changed:
    """`base` is the ruleset that was read or played, if that was not the draft itself."""
    program = partly_compiled(document)
    if program is None or read_as_typed(document.text, document.name) is None:
        raise _mend_first(document)
    draft = YamlText(document.text, document.name)
    with Budget(DEFAULT_LIMITS):
        if change["action"] == "keep_example":
            keys: Keys = (change["part"], change["name"], "examples")
            name = f"Kept run {len(draft.get(keys) or ()) + 1}"
            keys = draft.insert(keys, example_of(base or Ruleset(document.loaded), change, name))
            what, span = "The run is now an example. Give it a name.", _span(draft, draft.get(keys)["name"])
        elif change["action"] == "set_rows":
            keys = _write_grid(draft, document, change, base)
            what, span = f"The rows of {change['table']} were written into the draft.", _end_of(draft, keys)
        elif change["action"] == "change_entry" or change["action"] == "add_like":
            if not _is_entry(change):
                raise Error("those keys lead to nothing that can be changed this way; send one of a reading's offers")
            write = _change_entry if change["action"] == "change_entry" else _add_like
            if write is _change_entry or change["keys"][0] == "tables":
                step_changes.override(draft, program, tuple(change["keys"]))
            what, node = write(draft, program, tuple(change["keys"]))
            span = _span(draft, node)
        else:
            what, found = step_changes.write(draft, program, lambda: _base_of(document, draft.tree), change)
            span = (found, found) if isinstance(found, int) else _end_of(draft, found)
    source = document.as_typed(draft.text)
    lines = Lines(source)
    selection = lines.range(*(min(offset, len(lines.text)) for offset in span))
    return {"source": source, "is_new": False, "what": what, "selection": selection}


def _write_grid(draft: YamlText, document: Document, change: GridChange, base: Ruleset | None) -> Keys:
    if (program := document.loaded.program) is None:
        raise _mend_first(document)
    table, shown = (each.tables.get(change["table"]) for each in (program, program_of(base) if base else program))
    if table is None or shown is None:
        raise Error(_GONE)
    rows = merged(change.get("opened") or grid_of(shown)["rows"], change["rows"], table)
    step_changes.override(draft, program, ("tables", table.name))
    return set_rows(draft, document, table, rows)


def _mend_first(document: Document) -> Error:
    problem = next(each for each in document.loaded.problems if each.severity == "error")
    where = f"line {problem.line} of the draft" if problem.file == document.name else "the draft"
    return Error(f"nothing was changed; mend {where} first: {problem.message}", problems=[problem])


def _base_of(document: Document, tree: Map) -> Program:
    """The rules without the draft."""
    text = _NEW_DRAFT.format(json.dumps(plain(items(tree, "extends"))))
    return program_of(Ruleset(document.load(text)))


def _span(draft: YamlText, node: Node) -> tuple[int, int]:
    place = node.place
    start, end = draft.lines.offset_of(*place[1:3]), draft.lines.offset_of(*place[3:5])
    return start, start + len(draft.text[start:end].rstrip())


def _end_of(draft: YamlText, keys: Keys) -> tuple[int, int]:
    """Where typing would go on: after the first value there, which in a step is its verb's."""
    node = draft.get(keys)
    if node is None:
        return len(draft.text), len(draft.text)
    if node == "":
        return (draft.block(keys).end,) * 2
    if isinstance(node, Map) and (verbs := verbs_among(node, VERBS)):
        node = node[verbs[0]]
    node = _first_value(node)
    end = _span(draft, node)[1] - (isinstance(node, Text) and node.style in ("'", '"'))
    return end, end


def _first_value(node: Node) -> Node:
    inside = [] if isinstance(node, Text) else node if isinstance(node, Seq) else _values(node)
    return node if getattr(node, "bracketed", False) or not inside else _first_value(inside[0])


def _values(node: Map) -> list[Node]:
    return sorted(node.values(), key=lambda value: any(value is node.get(key) for key in ("description", "label")))


def _is_entry(change: EntryChange) -> bool:
    match change["keys"]:
        case ["characters" | "conditions" | "features", str()] | ["tables", str(), "rows", _]:
            return True
        case ["options" | "sheet" | "functions", str()] | [
            "procedures" | "features",
            str(),
            "inputs" | "fields",
            str(),
        ]:
            return change["action"] == "change_entry"
    return False


def _entry(program: Program, keys: Keys) -> tuple[Any, Any]:
    """The key and the value, in the rules as they now stand."""
    holder: Any = None
    node: Any = program.tree
    for key in keys:
        if not (key in node if isinstance(node, Map) else isinstance(node, Seq) and key in range(len(node))):
            raise Error(_GONE)
        holder, node = node, node[key]
    return holder.key(str(keys[-1])) if isinstance(holder, Map) else None, node


def _change_entry(draft: YamlText, program: Program, keys: Keys) -> tuple[str, Node]:
    key, node = _entry(program, keys)
    is_field = keys[0] in ("options", "sheet") or keys[2:3] in (("inputs",), ("fields",))
    if draft.get(keys) is None:
        if key is None:  # a row of a list, which can only be replaced whole
            draft.put(keys[:-1], as_written(*reversed(_entry(program, keys[:-1]))))
        elif keys[0] == "options":
            draft.put(keys, to_yaml({key: _default(program, keys, node)}))
        elif keys[0] in ("conditions", "features") and not is_field and (rest := _without_steps(node)) != node:
            draft.put(keys, to_yaml({key: rest}) if rest else f"{key}:\n  description: {key}")
        else:
            draft.put(keys, as_written(node, key))
    own = draft.get(keys)
    if own is None:
        raise Error(_GONE)
    declares = keys[0] != "options" or own in ("integer", "number") or (isinstance(own, Map) and "type" in own)
    if is_field and declares and not (isinstance(own, Map) and own.keys() & {"default", "default_from", "formula"}):
        if isinstance(own, Text):
            draft.put(keys, to_yaml({key: {"type": own}}))
        draft.put((*keys, "default"), to_yaml({"default": _default(program, keys, node)}))
    own = draft.get(keys)
    main = next(
        (own[part] for part in ("formula", "default", "default_from") if isinstance(own, Map) and part in own), own
    )
    return f"{quoted(keys[-1] if key else 'That row')} is in the draft, ready to change.", _first_value(main)


def _without_steps(node: Node) -> Node:
    """A copy would hide later corrections to them, and they have changes of their own."""
    if not isinstance(node, Map):
        return node
    kept = {part: value for part, value in node.items() if part not in ("triggers", "changes", "steps", "examples")}
    parts = {part: _without_steps(value) if part == "action" else value for part, value in kept.items()}
    return map_at(node.place, {part: value for part, value in parts.items() if value or part != "action"})


def _default(program: Program, keys: Keys, node: Node) -> Any:
    if isinstance(node, Map) and "default" in node:
        return node["default"]
    procedure = program.procedures.get(str(keys[1]))
    fields = {"options": program.options, "sheet": program.characters.sheet}.get(str(keys[0]))
    if keys[0] == "features":
        fields = program.characters.features[str(keys[1])].fields
    field = (fields or (procedure.inputs if procedure else {})).get(str(keys[-1]))
    if field is None:
        raise Error(_GONE)
    if not field.required:
        default = field.to_json()["default"]
        return default if isinstance(default, dict | list) else bare(as_text(field.default))
    starts: dict[str, Any] = {"boolean": False, "text": "", "list": [], "record": {}, "dice": bare("1d6")}
    return bare(field.type.choices[0]) if field.type.choices else starts.get(field.type.kind, field.type.low or 0)


def _add_like(draft: YamlText, program: Program, keys: Keys) -> tuple[str, Node]:
    key, node = _entry(program, keys)
    if key is None:
        if draft.get(keys[:-1]) is None:
            draft.put(keys[:-1], as_written(*reversed(_entry(program, keys[:-1]))))
        return "A row was added, as a copy of the last.", _first_value(
            draft.get(draft.insert(keys[:-1], as_written(node)))
        )
    taken = {*_entry(program, keys[:-1])[1]} if keys[2:] else {*section(program.tree, str(keys[0]))}
    name = next(each for each in _new_names(program, keys) if each not in taken)
    if keys[0] in ("characters", "features"):
        written = to_yaml({bare(name): {"like": key}})
    else:
        written = re.sub(r"^(?:\"[^\"]*\"|'[^']*'|[^:]*)", name, textwrap.dedent(as_written(node, key)), count=1)
    draft.put((*keys[:-1], name), written)
    return f"A copy of {quoted(key)} was added. Type over its key, and then its values.", draft.get(keys[:-1]).key(name)


def _new_names(program: Program, keys: Keys) -> Iterator[str]:
    table = program.tables.get(str(keys[1])) if keys[0] == "tables" else None
    if table and table.rows and isinstance(last := table.rows[-1].key, Span):
        # A row of a house rule takes its numbers from the rows that had them.
        highest = int(min(last.high, max(last.low, 0) + 1000) if last.high < float("inf") else max(last.low, 0) + 1)
        yield from map(str, range(highest, highest + 1000))
    noun = {"tables": "row", "characters": "character", "features": "feature"}.get(str(keys[0]), "condition")
    yield f"new_{noun}"
    yield from (f"new_{noun}_{number}" for number in range(2, 100_000))
