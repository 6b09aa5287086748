"""Where in a ruleset the cursor stands, and what the schema says of that place."""

import re
from typing import NamedTuple

from rulewright.compiler.loading import shipped
from rulewright.compiler.loading.shipped import Schema, schema_under
from rulewright.language.nodes import Map, Node, Seq, Text

from .documents import Document
from .mending import MARKER, marked

Keys = tuple[str | int, ...]


class Level(NamedTuple):
    """A mapping or a list on the way down to the cursor, and the key or the index that leads on from it."""

    node: Map | Seq
    key: str | int
    schema: Schema


class Cursor(NamedTuple):
    start: int
    end: int
    """The offsets of the word at the cursor."""
    levels: list[Level]
    text: Text
    """The key or the value that holds the marker."""
    is_key: bool
    schema: Schema
    """Of the mapping, for a key; and otherwise of the value."""

    @property
    def marked_text(self) -> str:
        return self.levels[0].node.place.source.text

    @property
    def keys(self) -> Keys:
        """The way to the mapping, for a key; and otherwise to the value."""
        return tuple(level.key for level in (self.levels[:-1] if self.is_key else self.levels))

    @property
    def entry(self) -> Level:
        """The innermost mapping, with the key that the cursor is in or under."""
        return next(level for level in reversed(self.levels) if isinstance(level.node, Map))

    def within(self, title: str) -> list[Map]:
        """The mappings round the cursor that the schema calls, say, "a step". The outermost is first."""
        nodes = (level.node for level in self.levels if level.schema.get("title") == title)
        return [node for node in nodes if isinstance(node, Map)]

    def widened(self) -> "Cursor":
        """For a name that may hold more than letters, such as `only-war`. It ends at a + or a colon."""
        before, _, after = self.text.partition(MARKER)
        before, after = re.split(r"[+\n]", before)[-1].lstrip(), re.split(r"[+:\n]", after)[0].rstrip()
        line = self.text.place.source.line(self.text.place.line)
        if before + MARKER + after not in line:
            return self
        return self._replace(start=self.start - len(before), end=self.end + len(after))


def cursor_at(document: Document, offset: int) -> Cursor | None:
    """None in a comment, or where nothing can be made of the text."""
    text, start, end = document.text, offset, offset
    while start and _is_letter(text[start - 1]):
        start -= 1
    while end < len(text) and _is_letter(text[end]):
        end += 1
    tree = None if MARKER in text else marked(document, start, end, document.name)
    if tree is None or not (way := _way_to_marker(tree)):
        return None
    root = shipped.schema("ruleset")
    levels, schema = [], root
    for node, key in way:
        levels.append(Level(node, key, schema))
        schema = schema_under(schema, key, root)
    last = levels[-1]
    if not (isinstance(last.key, Text) and MARKER in last.key):
        return Cursor(start, end, levels, last.node[last.key], False, schema)  # type: ignore[index]
    if len(levels) > 1 and not may_be(last.schema, "object"):  # a lone word in a list, which only looked like a key
        return Cursor(start, end, levels[:-1], last.key, False, last.schema)
    return Cursor(start, end, levels, last.key, True, last.schema)


def _is_letter(character: str) -> bool:
    return character.isalnum() or character == "_"


def _way_to_marker(node: Node) -> list[tuple[Map | Seq, str | int]]:
    if isinstance(node, Text):
        return []
    for key, child in node.items() if isinstance(node, Map) else enumerate(node):
        if MARKER in str(key) or (isinstance(child, Text) and MARKER in child):
            return [(node, key)]
        if way := _way_to_marker(child):
            return [(node, key), *way]
    return []


def types_of(schema: Schema) -> list[str]:
    types = schema.get("type", [])
    return [types] if isinstance(types, str) else types


def may_be(schema: Schema, kind: str) -> bool:
    return kind in (types_of(schema) or [kind])
