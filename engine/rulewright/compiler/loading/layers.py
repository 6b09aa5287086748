"""Reads a ruleset's file and every file that it extends, bases first."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from rulewright.language.inputs import match_name
from rulewright.language.limits import Limits, exceeded
from rulewright.language.nodes import Map, Place, Report, Source, Text, items, map_at, section, seq_at, text_at
from rulewright.language.problems import Fault, quoted, suggest

from . import shipped
from .deferred import read_deferring
from .shared_fields import spell_out_fields
from .stock_files import keep_stock_file
from .text_files import read_bytes, text_of
from .trusted import read_trusted
from .validation import validate
from .yaml_tree import read_tree, source_of

_FILE_KEYS = {"file", "roll_column", "key_column", "weight_column"}
Snapshot = dict[Path, bytes]
"""Files as they were when they were read, so that another process can load the very same ruleset."""


@dataclass(eq=False)
class Layer:
    tree: Map
    own: set[Source]
    inherited: set[Source] = field(default_factory=set)


def find_bundled(name: str) -> Path | None:
    found = match_name(name.removeprefix("house/"), shipped.bundled_paths())
    return shipped.bundled_paths()[found] if found else None


def stack_parts(name: str, folder: Path | None) -> list[str]:
    """The rulesets that `a+b` stacks. A file that has such a name wins."""
    if "+" not in name or (folder is not None and os.path.exists(folder / name)):
        return [name]
    parts = [part.strip() for part in name.split("+")]
    return parts if all(parts) else [name]


class Reader:
    """With no `root`, nothing is read but the bundled rulesets."""

    def __init__(
        self,
        root: Path | None,
        limits: Limits,
        report: Report,
        snapshot: Snapshot | None,
        renamed: dict[str, str] | None = None,
    ) -> None:
        self.root = root
        self.limits = limits
        self.report = report
        self.layers: list[Layer] = []
        self.sources: list[Source] = []
        self.paths: list[Path] = []
        self.snapshot: Snapshot = dict(snapshot or {})
        self.renamed = renamed or {}
        """Text to read in place of bundled files, by their names."""
        self.complete = True
        self.all_validated = True
        """Every file is a bundled one that the tests have already checked."""
        self._by_path: dict[Path, Layer | None] = {}
        self._open: dict[Path, str] = {}
        self._bytes = 0

    def read_file(self, path: Path, name: str, asked_at: Text | None = None) -> Layer | None:
        if path in self._open and asked_at is not None:
            chain = " → ".join([*list(self._open.values())[list(self._open).index(path) :], name])
            self.report.error(asked_at, "cycle", f"these files extend each other in a circle: {chain}", "take one out")
            self.complete = False
            return None
        if path not in self._by_path:
            self._open[path] = name
            try:
                source = source_of(name, text_of(path, self.bytes_of(path)))
            except Fault as fault:
                self.report.fault(text_at("", Place(Source(name, ""))) if asked_at is None else asked_at, fault)
                self.complete, self._by_path[path] = False, None
            else:
                self._by_path[path] = self.read_source(source, path)
            del self._open[path]
        return self._by_path[path]

    def bytes_of(self, path: Path) -> bytes:
        self.paths.append(path)
        if len(self.paths) > self.limits.files:
            raise exceeded(self.limits, "files")
        data = self.snapshot[path] = self.snapshot[path] if path in self.snapshot else read_bytes(path, self.limits)
        self._bytes += len(data)
        if self._bytes > self.limits.file_bytes:
            raise exceeded(self.limits, "file_bytes")
        return data

    def read_source(self, source: Source, path: Path | None) -> Layer | None:
        is_validated = path is not None and shipped.is_validated(source.text)
        if path and shipped.bundled_name(path) in self.renamed:
            source = Source(source.name, self.renamed[source.name])
        self.sources.append(source)
        if not is_validated or self.renamed:
            tree = read_tree(source, self.limits, self.report)
        elif shipped.part_paths().keys().isdisjoint(self._open.values()):
            tree = read_trusted(source, source.text)
        else:  # a ruleset that is made of parts is long, and this is one of them or their base
            source.may_wait, tree = True, read_deferring(source)
        if not isinstance(tree, Map):
            if tree is not None:
                self.report.error(
                    tree, "wrong-shape", "this is not a ruleset", "start it with format: 1, id: and name:"
                )
            self.complete = False
            return None
        if not is_validated:
            self.all_validated = False
            validate(tree, self.report)
        layer = Layer(tree, {source})
        for reference in (part for each in items(tree, "extends") for part in self._unstacked(each, path)):
            if base := self._base(reference, source, path):
                layer.inherited |= base.own | base.inherited
        if path and shipped.bundled_name(path):
            source.sealed_with = frozenset({source, *layer.inherited})
            source.may_wait |= is_validated and any(each.may_wait for each in layer.inherited)
        spell_out_fields(tree, [each.tree for each in self.layers], self.report)
        for name, table in section(tree, "tables").items():
            if isinstance((rows := section(table, "rows")).get("file"), Text) and rows.keys() <= _FILE_KEYS:
                self._rows_from_file(layer, name, table, rows["file"], path)
        if isinstance(bestiary := section(tree, "characters").get("file"), Text):
            self._stock_from_file(layer, bestiary, path)
        self.layers.append(layer)
        return layer

    def _unstacked(self, reference: Text, path: Path | None) -> list[Text]:
        parts = stack_parts(reference, path and path.parent)
        return [text_at(part, reference.place) for part in parts]

    def stack(self, layers: list[Layer]) -> None:
        """Lays on top a file that is never written, and that only extends these."""
        source = Source(*["+".join(str(layer.tree.get("id", "")) for layer in layers)] * 2)
        name = " + ".join(str(layer.tree.get("name", "")) for layer in layers)
        place, identity = Place(source), {"format": "1", "id": source.name, "name": name}
        tree = map_at(place, {text_at(key, place): text_at(value, place) for key, value in identity.items()})
        tree[text_at("extends", place)] = seq_at(place, (text_at(each, place) for each in source.name.split("+")))
        self.sources.insert(0, source)
        self.layers.append(Layer(tree, {source}, {each for layer in layers for each in layer.own | layer.inherited}))

    def _base(self, reference: Text, source: Source, path: Path | None) -> Layer | None:
        is_a_gms = path and not shipped.bundled_name(path) and os.path.exists(path.parent / reference)
        parts = {} if is_a_gms else shipped.part_paths()
        if bundled := find_bundled(reference) or parts.get(_named_from(source, reference)) or parts.get(reference):
            return self.read_file(bundled, shipped.bundled_name(bundled) or "", reference)
        if found := self._beside(reference, path):
            return self.read_file(found, _named_from(source, reference), reference)
        self.complete = False
        return None

    def _beside(self, reference: Text, path: Path | None) -> Path | None:
        if path is None or self.root is None:
            hint = suggest(reference, shipped.bundled_paths(), "it can only extend a bundled ruleset")
            self.report.error(
                reference, "outside-root", f"a ruleset given as text cannot read {quoted(reference)}", hint
            )
            return None
        try:
            found = Path(os.path.realpath(path.parent / reference.replace("\\", "/")))
            if not found.is_relative_to(self.root):
                hint = "move it beside this file, or allow a wider folder with --root"
                self.report.error(
                    reference, "outside-root", f"{quoted(reference)} is outside the ruleset's folder", hint
                )
                return None
            if found in self.snapshot or found.is_file():
                return found
            self.paths.append(found)
            near = [*shipped.bundled_paths(), *sorted(os.listdir(path.parent))[:200]]
        except (OSError, ValueError):
            near = []
        hint = suggest(reference, near, "give a bundled id, or a path from this file's folder")
        self.report.error(reference, "unreadable", f"there is no file {quoted(reference)}", hint)
        return None

    def _stock_from_file(self, layer: Layer, reference: Text, path: Path | None) -> None:
        if found := self._beside(reference, path):
            try:
                name = _named_from(reference.place.source, reference)
                self.sources.append(
                    keep_stock_file(layer.tree["characters"], name, self.bytes_of(found), layer.inherited)
                )
            except Fault as fault:
                self.report.fault(reference, fault)

    def _rows_from_file(self, layer: Layer, table_name: Text, table: Map, reference: Text, path: Path | None) -> None:
        from .row_files import fill_rows

        errors = self.report.errors
        if found := self._beside(reference, path):
            try:
                name = _named_from(reference.place.source, reference)
                trees = [each.tree for each in (*self.layers, layer)]
                source = fill_rows(table, self.bytes_of(found), name, self.limits, self.report, table_name, trees)
                self.sources.append(source)
                layer.own.add(source)
            except Fault as fault:
                self.report.fault(reference, fault)
        table.damaged |= self.report.errors > errors


def _named_from(source: Source, reference: str) -> str:
    """With / on every system, so that a report is the same everywhere."""
    return Path(os.path.normpath(Path(source.name).parent / reference.replace("\\", "/"))).as_posix()
