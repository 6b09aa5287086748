"""Builds located nodes from PyYAML's events.

This is the one place that sees YAML as it was typed, so it is where repeated keys, tags, depth and
runaway aliases are refused.
"""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from rulewright.language.limits import Limits, exceeded
from rulewright.language.nodes import Map, Node, Place, Report, Seq, Source, Text, copied, map_at, seq_at, text_at
from rulewright.language.problems import Fault, failure, quoted

from . import yaml_slips
from .text_files import read_bytes, text_of, tidy

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_SURROGATE_PAIR = re.compile(r"\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w", re.ASCII)


def read_tree(source: Source, limits: Limits, report: Report) -> Node | None:
    """None if it cannot be read; `report` then says why."""
    builder = _Builder(source, limits, report)
    try:
        if len(source.text) > limits.file_bytes:
            report.fault(text_at("", Place(source)), exceeded(limits, "file_bytes"))
        for event in yaml.parse(source.text, LOADER):
            builder.take(event)
    except (yaml.YAMLError, UnicodeError) as error:
        yaml_slips.report_syntax(source, error, report)
        return None
    except _Unreadable:
        return None
    if builder.top is None:
        report.error(Place(source), "yaml", "the file is empty", "write something in it, and save it")
    return None if builder.misread else builder.top


def source_of(name: str, text: str) -> Source:
    text = tidy(text)
    if text.lstrip()[:1] in ("{", "[") and "\\u" in text:
        # JSON spells an emoji as two escapes, which YAML refuses.
        text = _SURROGATE_PAIR.sub(_joined_pair, text)
    return Source(name, text)


def _joined_pair(found: re.Match[str]) -> str:
    try:
        return found[0] if found[0] == "\\\\" else str(json.loads(f'"{found[0]}"'))
    except ValueError:
        return found[0]


def read_data_file(path: Path, limits: Limits) -> tuple[Node, Report]:
    """A YAML or JSON file that is not a ruleset, such as inputs or a party. The report holds any warnings."""
    report, tree = Report(), None
    try:
        tree = read_tree(source_of(str(path), text_of(path, read_bytes(path, limits))), limits, report)
    except Fault as fault:
        raise fault.about(f"{path}:").as_error() from None
    except Report.Full:
        pass
    if tree is None or report.failed:
        raise failure(report.problems, "bad-input")
    return tree, report


class _Unreadable(Exception):
    pass


class _Open:
    def __init__(self, node: Map | Seq, anchor: str | None, values_before: int, braced: bool) -> None:
        self.node = node
        self.anchor = anchor
        self.values_before = values_before
        self.braced = braced
        self.key: Node | None = None
        self.keys: dict[str, Text] = {}
        self.merged: list[Map] = []
        self.slipped = False


class _Builder:
    def __init__(self, source: Source, limits: Limits, report: Report) -> None:
        self.source = source
        self.limits = limits
        self.report = report
        self.top: Node | None = None
        self.misread = False
        self.open: list[_Open] = []
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.unused_anchors: dict[str, Text] = {}
        self.values = self.aliased = 0

    def take(self, event: Any) -> None:
        kind = type(event)
        if kind is yaml.StreamEndEvent:
            for text in self.unused_anchors.values():
                yaml_slips.warn_of_anchor(text, self.report)
        if kind not in _HANDLERS:
            return
        start, end = event.start_mark, event.end_mark
        place = Place(self.source, start.line + 1, start.column + 1, end.line + 1, end.column + 1)
        if getattr(event, "tag", None):
            self.refuse(place, "YAML reads a ! at the start of a value as a tag")
        _HANDLERS[kind](self, event, place)

    def refuse(self, place: Place, cause: str) -> None:
        yaml_slips.needs_quotes(place, cause, self.report)
        raise _Unreadable

    def limit(self, place: Place, name: str, amount: int) -> None:
        if amount > getattr(self.limits, name):
            self.report.fault(text_at("", place), exceeded(self.limits, name))

    def scalar(self, event: Any, place: Place) -> None:
        text = text_at(event.value, place)
        if event.style:
            text.style = event.style
        elif "#" in self.source.line(place.end_line)[place.end_column - 1 : place.end_column + 40]:
            yaml_slips.warn_of_comment(text, self.report)
        if event.anchor:
            self.anchors[event.anchor] = text, 1
            self.unused_anchors[event.anchor] = text
        self.add(text)

    def alias(self, event: Any, place: Place) -> None:
        if event.anchor not in self.anchors:
            self.refuse(place, f"YAML reads *{event.anchor} as a copy of something marked &{event.anchor} above")
        node, size = self.anchors[event.anchor]
        self.unused_anchors.pop(event.anchor, None)
        self.aliased += size + _characters(node) // 100 if size <= self.limits.alias_values else size
        self.values += size
        self.limit(place, "alias_values", self.aliased)
        self.limit(place, "nesting", len(self.open) + _depth(node))
        self.add(copied(node))

    def begin(self, event: Any, place: Place) -> None:
        self.limit(place, "nesting", len(self.open) + 1)
        node = map_at(place) if type(event) is yaml.MappingStartEvent else seq_at(place)
        if event.anchor and event.flow_style:
            node.place = place._replace(line=place.end_line, column=place.end_column - 1)
        self.open.append(_Open(node, event.anchor, self.values, bool(event.flow_style)))

    def end(self, event: Any, place: Place) -> None:
        closed = self.open.pop()
        node = closed.node
        if closed.braced:
            node.place = node.place._replace(end_line=place.end_line, end_column=place.end_column)
        else:
            first = next(iter(node), node).place
            node.place = first if isinstance(node, Map) else node.place
        if isinstance(node, Seq):
            node.bracketed = closed.braced and not (node and all(isinstance(item, Map) for item in node))
        else:
            for merged in closed.merged:
                node.update({key: value for key, value in merged.items() if key not in node})
        if closed.slipped:
            yaml_slips.report_braces(node, self.report)
            self.misread = True
        if closed.anchor:
            self.anchors[closed.anchor] = node, self.values - closed.values_before + 1
        self.add(node)

    def add(self, node: Node) -> None:
        if not self.open:
            if self.top is None:
                self.top = None if isinstance(node, Text) and not node else node
            elif node:
                hint = "take away the --- above this, or move what follows it to a file of its own"
                self.report.error(node, "yaml", "the file holds a second YAML document", hint)
            return
        parent = self.open[-1]
        if isinstance(parent.node, Map) and parent.key is None:
            parent.key = node
            return
        self.values += 1
        if self.values > self.limits.yaml_values:
            self.limit(node.place, "yaml_values", self.values)
        if isinstance(parent.node, Seq):
            parent.node.append(node)
        else:
            self.add_entry(parent, parent.node, node)

    def add_entry(self, parent: _Open, mapping: Map, value: Node) -> None:
        key, parent.key = parent.key, None
        if not isinstance(key, Text):
            self.refuse(mapping.place, "YAML reads these brackets as a mapping's key")
            return
        if parent.braced and value == "" and not getattr(value, "style", "") and not _colon_follows(key):
            parent.slipped = True
        if key == "<<" and not key.style:
            merged = value if isinstance(value, Seq) else [value]
            if not all(isinstance(each, Map) for each in merged):
                self.report.error(key, "yaml", "<< can only merge in mappings", "write <<: *name, after a &name")
            parent.merged += [each for each in merged if isinstance(each, Map)]
        elif (first := parent.keys.setdefault(key, key)) is not key and not parent.slipped:
            message = f"{quoted(key)} is here twice, on lines {first.place.line} and {key.place.line}"
            hint = "keep one; to set a name twice, use two steps" if key.isidentifier() else "keep one of them"
            self.report.error(key, "repeated-key", message, hint)
        else:
            mapping[key] = value


def _colon_follows(key: Text) -> bool:
    return (
        key.place.source.line(key.place.end_line)[key.place.end_column - 1 : key.place.end_column + 40].lstrip()[:1]
        == ":"
    )


def _depth(node: Node) -> int:
    if isinstance(node, Text):
        return 0
    return 1 + max(map(_depth, node.values() if isinstance(node, Map) else node), default=0)


def _characters(node: Node) -> int:
    if isinstance(node, Text):
        return len(node)
    return sum(map(_characters, [*node, *node.values()] if isinstance(node, Map) else node))


_HANDLERS: dict[type, Any] = {
    yaml.ScalarEvent: _Builder.scalar,
    yaml.AliasEvent: _Builder.alias,
    yaml.MappingStartEvent: _Builder.begin,
    yaml.SequenceStartEvent: _Builder.begin,
    yaml.MappingEndEvent: _Builder.end,
    yaml.SequenceEndEvent: _Builder.end,
}
