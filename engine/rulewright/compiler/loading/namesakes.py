"""Keeps a house rule's own names apart from those that its bundled base has gained since the rule was written.

A house rule changes an entry of its base by declaring the same name. For a name that the base was released with, that
is what its author meant. A later name they may never have seen, so unless the file lists it under `overrides`, the
base's is renamed throughout the base, and both work as they were written.
"""

import re
from collections.abc import Container, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rulewright.language.expressions.parser import parse
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.nodes import Map, Node, Report, Seq, Source, Text, items, section
from rulewright.language.problems import Fault, quoted

from . import shipped
from .layers import Layer
from .shipped import Schema, schema_under
from .yaml_tree import read_tree

_VALUES = ("sheet", "options", "conditions", "features")
"""Expressions read these as they do variables, inputs and cells, so a name among them is renamed in all of those."""
_NAMED_BY = {
    "procedures": ("call", "run", "turn", "order", "in", "passed_from"),
    "tables": ("lookup", "row_of"),
    "types": ("type", "of", "columns", "inputs", "outputs"),
    "events": ("emit", "event", "ends_on", "refills", "events"),
    "characters": ("like",),
    "functions": (),
}
_LEFT_ALONE = ("id", "name", "label", "description", "note", "says", "before", "after", "replace", "extends", "source")


class Namesake(NamedTuple):
    part: str
    """The section of the base that has it."""
    name: Text
    """As the house rule declares it."""
    base: str

    def warn(self, report: Report) -> None:
        message = f"{self.base} also has {quoted(self.name)} among its {self.part}, which is kept apart from yours"
        hint = f"to change that one instead, add overrides: [{self.name}] at the top; otherwise rename yours"
        report.warn(self.name, "same-name", message, hint)


@cache
def _released() -> dict[tuple[str, str], list[str]]:
    lines = Path(__file__).with_name("released_names.txt").read_text(encoding="utf-8").splitlines()
    return {(words[0], words[1]): words[2:] for words in map(str.split, lines) if words[0] != "#"}


def would_be_kept_apart(part: str, name: Text, sources: Iterable[Source]) -> bool:
    """Whether a bundled file declares this, and none of these was released with it."""
    source = name.place.source
    stems = (Path(each.name).stem for each in (source, *(() if part == "triggers" else sources)) if each.sealed_with)
    return bool(source.sealed_with) and not any(name in _released().get((stem, part), ()) for stem in stems)


def namesakes(layers: list[Layer]) -> list[Namesake]:
    bundled = [layer.tree for layer in layers if layer.tree.place.source.sealed_with]
    own = [layer.tree for layer in layers if not layer.tree.place.source.sealed_with]
    sources = [tree.place.source for tree in bundled]
    meant, found = {name for tree in own for key in ("overrides", "replaces") for name in items(tree, key)}, []
    for part in (*_VALUES, *_NAMED_BY):
        theirs = {name: (name, tree) for tree in reversed(bundled) for name in _declared(tree, part)}
        # who.name may be a field or a condition, and has(who, name) a condition or a feature.
        rivals = ("sheet", "conditions") if part in ("sheet", "conditions", "features") else (part,)
        for tree, rival, name in ((t, r, name) for t in own for r in rivals for name in _declared(t, r)):
            if name not in theirs or name in meant:
                continue
            # With no entry of its own kind to change, it could only hide the base's.
            hides = rival != part and not any(name in _declared(each, rival) for each in bundled)
            if would_be_kept_apart(part, theirs[name][0], () if hides else sources):
                base = theirs[name][1]
                if not _can_only_change(rival, name, tree, base):
                    found.append(Namesake(part, name, str(base["id"])))
    return found


def _declared(tree: Map, part: str) -> list[Text]:
    return list(tree[part] if isinstance(tree.get(part), Map) else items(tree, part))


def _can_only_change(part: str, name: str, own: Map, base: Map) -> bool:
    """Whether the declaration makes no sense but as a change to the base's."""
    node = section(section(own, part), name)
    if part == "options":
        return not node.keys() & {"type", "one_of", "row_of"}
    if part == "types":
        (kind, parts), (their_kind, their_parts) = _shape(name, own, base), _shape(name, base, base)
        is_used = any(role == "types" and text == name for role, text in _words(own) if text is not own[part].key(name))
        return kind == their_kind and (parts >= their_parts if their_parts else not is_used)
    needs = {"procedures": "steps", "functions": "formula", "tables": "rows"}
    return part in needs and needs[part] not in node


def _shape(name: str, own: Map, base: Map) -> tuple[str, set[str]]:
    """A type's kind, and its words or fields."""
    types, parts = {**section(base, "types"), **section(own, "types")}, set[str]()
    while (node := types.pop(name, None)) is not None:
        form = node if isinstance(node, Map) else Map(type=node)
        parts.update(form.get("one_of", ()), form.get("fields", ()))
        name = form.get("type", "text")
    return name, parts


def renamed(layers: list[Layer], found: list[Namesake]) -> dict[str, str]:
    """The text of each bundled file, by its name, with base_ before each of these names."""
    names = {("values" if each.part in _VALUES else each.part, str(each.name)) for each in found}
    sources = [layer.tree.place.source for layer in layers]
    procedures = [
        name for layer in layers if layer.tree.place.source.sealed_with for name in section(layer.tree, "procedures")
    ]
    return {source.name: _renamed(source, names, procedures) for source in sources if source.sealed_with}


def _renamed(source: Source, names: set[tuple[str, str]], procedures: list[str]) -> str:
    tree, starts = read_tree(source, DEFAULT_LIMITS, Report()), set()
    assert isinstance(tree, Map)
    pattern = re.compile(rf"\b(?:{'|'.join(re.escape(name) for _, name in names)})\b")
    for role, text in _words(tree, procedures):
        written = text.place.written()
        for found in pattern.finditer(written):
            before, after = written[: found.start()], written[found.end() :]
            if (_role_within(role, text, before, after), found[0]) in names:
                *above, last = before.split("\n")
                starts.add((text.place.line - 1 + len(above), len(last) + (0 if above else text.place.column - 1)))
    lines = list(source.lines)
    for line, column in sorted(starts, reverse=True):
        lines[line] = f"{lines[line][:column]}base_{lines[line][column:]}"
    return "\n".join(lines)


def _words(tree: Map, procedures: Container[str] = ()) -> Iterator[tuple[str, Text]]:
    """Each key and value that may hold a name, with the section that such a name would be from."""
    root = shipped.schema("ruleset")

    def within(node: Node, schema: Schema, holder: str, role: str) -> Iterator[tuple[str, Text]]:
        if isinstance(node, Text):
            is_a_type = schema.get("title") in ("a field", "a sheet field", "an option")
            yield "types" if is_a_type else role, node
        elif isinstance(node, Seq):
            yield from (each for item in node for each in within(item, schema_under(schema, 0, root), holder, role))
        for key, child in node.items() if isinstance(node, Map) else ():
            is_grammar = key in schema.get("properties", ()) or key in ("like", "is")
            if not is_grammar:
                yield holder if holder in _NAMED_BY else "events" if holder == "triggers" else "values", key
            if not (is_grammar and key in _LEFT_ALONE):
                named = next((part for part, keys in _NAMED_BY.items() if is_grammar and key in keys), "values")
                if schema.get("title") == "a feature" or (key == "in" and child not in procedures):
                    named = "values"
                is_holder = is_grammar and (node is tree or key == "triggers")
                yield from within(child, schema_under(schema, key, root), key if is_holder else "", named)

    return within(tree, root, "", "values")


def _role_within(role: str, text: Text, before: str, after: str) -> str:
    if role != "values" and re.fullmatch(r"\w+", text):
        return role
    if after.startswith("("):
        return "functions"
    if re.search(r"\b(?:draw|row)\(\s*$", before):
        return "tables"
    is_prose = before.count("{") == before.count("}") and re.search(r"[a-z] [a-z]", text) and not _is_formula(text)
    return "prose" if is_prose else "values"


def _is_formula(text: str) -> bool:
    """Brackets and commas may have cut it short, and a length of time ends in its unit."""
    try:
        parse(re.sub(r" (round|minute|hour|day)s?$", "", text), DEFAULT_LIMITS)
    except Fault:
        return bool(re.search(r"[(\[=<>]|\w\.\w| for \w+ in ", text))
    return True
