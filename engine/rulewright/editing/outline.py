"""What a document declares, as a tree for an editor's outline."""

from rulewright.language.nodes import Map, Node, Seq, Text, items, section

from .documents import Document
from .mending import mended
from .shapes import NameKind, Symbol
from .steps import walk

_KINDS: dict[str, NameKind] = {
    "types": "type",
    "options": "option",
    "functions": "function",
    "tables": "table",
    "procedures": "procedure",
    "events": "event",
    "sheet": "field",
    "characters": "character",
    "conditions": "condition",
    "features": "feature",
    "triggers": "event",
}


def outline(document: Document) -> list[Symbol]:
    tree = mended(document.text, document.name) or Map()
    found = []
    for key, node in tree.items():
        if key in _KINDS:
            entries = section(tree, key).items()
            under = [_symbol(document, name, _KINDS[key], name, each, _steps(document, each)) for name, each in entries]
        elif key == "changes":
            changes = (each for each in items(tree, key) if isinstance(each, Map) and each)
            under = [_symbol(document, _title(each), "step", each, each, _steps(document, each)) for each in changes]
        else:
            continue
        found.append(_symbol(document, key, "key", key, node, under))
    return found


def _title(change: Map) -> str:
    return " ".join(f"{key} {value}" for key, value in change.items() if isinstance(value, Text) and key != "steps")


def _steps(document: Document, node: Node) -> list[Symbol]:
    lists: list[object] = [node]
    if isinstance(node, Map):
        holders = (each for each in (node, section(node, "action"), *items(node, "changes")) if isinstance(each, Map))
        lists = [*(each.get("steps") for each in holders), *section(node, "triggers").values()]
    steps = (step for each in lists if isinstance(each, Seq) for _, step in walk(each))
    return [_symbol(document, step["id"], "step", step, step, []) for step in steps if isinstance(step.get("id"), Text)]


def _symbol(document: Document, name: str, kind: NameKind, first: Node, node: Node, under: list[Symbol]) -> Symbol:
    start = document.offset_of(first.place.line, first.place.column)
    name_end = document.offset_of(first.place.end_line, first.place.end_column)
    end = max(name_end, document.offset_of(*_end_of(node)))
    return {
        "name": str(name).strip() or "?",
        "kind": kind,
        "range": document.range(start, end),
        "name_range": document.range(start, name_end),
        "under": under,
    }


def _end_of(node: Node) -> tuple[int, int]:
    own = node.place.end_line, node.place.end_column
    last = [] if isinstance(node, Text) else list(node.values() if isinstance(node, Map) else node)[-1:]
    return max([own, *map(_end_of, last)])
