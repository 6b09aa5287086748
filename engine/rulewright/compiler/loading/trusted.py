"""Reads bundled text that the tests have found sound, with no search for slips, and parses each text only once."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import Any

import yaml

from rulewright.language.nodes import Map, Node, Place, Seq, Source, Text

from .yaml_tree import LOADER

_KINDS = {
    yaml.ScalarEvent: Text,
    yaml.MappingStartEvent: Map,
    yaml.SequenceStartEvent: Seq,
    yaml.MappingEndEvent: None,
    yaml.SequenceEndEvent: None,
}
_place = partial(tuple.__new__, Place)  # a third of the time of Place(...)


@cache
def _events(text: str, first_line: int) -> list[tuple[Any, ...]]:
    """An editor loads its base again at each key press."""
    events: Iterator[Any] = yaml.parse(text, LOADER)
    return [
        (
            kind,
            event.value if kind is Text else None,
            event.style if kind is Text else kind and event.flow_style,
            (start := event.start_mark).line + first_line,
            start.column + 1,
            (end := event.end_mark).line + first_line,
            end.column + 1,
        )
        for event in events
        if (kind := _KINDS.get(type(event), False)) is not False
    ]


def read_trusted(source: Source, text: str, first_line: int = 1, given: Mapping[int, Node] = {}) -> Any:
    """What `read_tree` gives, for text with no anchors. `given` holds the values of keys left blank, by their lines."""
    made: list[Any] = []
    outer: list[tuple[Any, bool, list[Any]]] = []
    for kind, value, style, line, column, end_line, end_column in _events(text, first_line):
        if kind is None:
            inside, (node, is_braced, made) = made, outer.pop()
            if is_braced:
                node.place = _place((*node.place[:3], end_line, end_column))
            if type(node) is Map:
                node.update(zip(inside[::2], inside[1::2], strict=True))
                node.place = node.place if is_braced else inside[0].place
            else:
                node += inside
                node.bracketed = is_braced and not (node and all(isinstance(item, Map) for item in node))
            made.append(node)
        elif kind is not Text:
            node = kind()
            node.place = _place((source, line, column, end_line, end_column))
            outer.append((node, bool(style), made))
            made = []
        elif not value and line in given:
            made.append(given[line])
        else:
            made.append(node := Text(value))
            node.place = _place((source, line, column, end_line, end_column))
            if style:
                node.style = style
    return made[0]
