"""Lays each file on top of those before it, leaving one tree in which every node still knows its file."""

from collections.abc import Iterator
from functools import partial

from rulewright.language.inputs import BOOLEANS
from rulewright.language.keys import Key, Span, parse_key
from rulewright.language.nodes import (
    Map,
    Node,
    Report,
    Seq,
    Source,
    Text,
    copied,
    items,
    map_at,
    mappings_in,
    section,
    seq_at,
    text_at,
)
from rulewright.language.problems import Fault, quoted, suggest
from rulewright.language.reach import is_percentile, table_reach

from .changes import Changes
from .deferred import Deferred
from .layers import Layer
from .namesakes import would_be_kept_apart

_IDENTITY = ("format", "id", "name", "version", "description", "source")
_ADDED_TO = (
    "inputs",
    "outputs",
    "columns",
    "fields",
    "modifiers",
    "triggers",
    "sheet",
    "types",
    "labels",
    "fight",
    "action",
    "with",
)
_SECTIONS = {
    "procedures": "procedure",
    "tables": "table",
    "conditions": "condition",
    "functions": "function",
    "features": "feature",
}


def combine(layers: list[Layer], report: Report) -> Map:
    top = layers[-1].tree
    combined = map_at(top.place, {key: value for key, value in top.items() if key in _IDENTITY})
    changes = Changes(combined, report)
    removed: dict[str, set[str]] = {}
    for layer in layers:
        merger = _Merger(layer, report, removed)
        merger.top_level(combined)
        changes.apply(layer, merger.may_replace)
        combined.damaged |= layer.tree.damaged
    changes.finish()
    _pass_inputs_down(section(combined, "procedures"), report)
    _put_out(combined)
    credited = [each for layer in reversed(layers) for each in items(layer.tree, "source")]
    if len(credited) > len(items(top, "source")):
        combined[text_at("source", top.place)] = seq_at(top.place, credited)
    return combined


def _pass_inputs_down(procedures: Map, report: Report) -> None:
    """Callers that are given the input hand it on by its name, as they do any variable."""
    declared = [entry for procedure in procedures.values() for entry in section(procedure, "inputs").items()]
    for name, field in declared:
        for caller in items(field, "passed_from") if isinstance(field, Map) else ():
            if caller in procedures:
                _open(procedures[caller], text_at("inputs", name.place)).setdefault(name, copied(field))
            else:
                message = f"there is no procedure {quoted(caller)}"
                report.error(caller, "unknown-procedure", message, suggest(caller, procedures))


def _put_out(tree: Map) -> None:
    """A condition with `puts_out` adds itself to whatever else puts a character out of the fight."""
    for name, condition in section(tree, "conditions").items():
        if not isinstance(condition, Map) or not BOOLEANS.get(condition.get("puts_out", "").lower()):
            continue
        test = f"has(self, {name})"
        tree.setdefault(text_at("out_when", name.place), text_at(test, name.place))
        for key in ("out_when", "defeated_when"):
            if isinstance(old := tree.get(key), Text) and test not in old.split(" or "):
                tree[key] = text_at(f"({old}) or {test}" if " if " in old else f"{old} or {test}", old.place)


def _retire(combined: Map, name: str, old: Node) -> None:
    """Those who were like a stock character keep its values, and the examples that starred it go with it."""
    for sheet in combined["characters"].values():
        if isinstance(sheet, Deferred) and name not in sheet.text:
            continue
        if isinstance(sheet, Map) and isinstance(old, Map) and sheet.get("like") == name:
            del sheet["like"]
            sheet.update({key: copied(old[key]) for key in old if key not in (*sheet, "label", "description")})

    def without_them(examples: list[Map]) -> None:
        examples[:] = [each for each in examples if name not in (part.get("like") for part in mappings_in(each))]

    for owner in (combined, *section(combined, "procedures").values()):
        if isinstance(examples := items(owner, "examples"), Deferred):
            examples.afterwards.append(without_them)
        else:
            without_them(examples)


def _nodes_in(node: Node) -> Iterator[Node]:
    yield node
    for child in node.values() if isinstance(node, Map) else node if isinstance(node, Seq) else ():
        yield from _nodes_in(child)


class _Merger:
    def __init__(self, layer: Layer, report: Report, removed: dict[str, set[str]]) -> None:
        self.layer = layer
        self.removed = removed
        """The keys that each table has lost, since two house rules may well remove the same row."""
        self.report = report
        self.known: set[Source] = layer.own | layer.inherited

    def may_replace(self, old: Node, new: Node, what: str) -> bool:
        """A file may replace what it extends, but not what a file beside it wrote."""
        rival = next((each for each in _nodes_in(old) if each.place.source not in self.known), None)
        if rival is not None:
            message = f"{new.place.source.name} and {rival.place} both replace {what}"
            self.report.error(new, "conflict", message, "keep the change in one of them, or let one extend the other")
        return rival is None

    def put(self, target: Map, key: Text, value: Node, what: str) -> None:
        if key not in target or self.may_replace(target[key], key, what):
            target[key] = value

    def top_level(self, combined: Map) -> None:
        for name in items(self.layer.tree, "replaces"):
            self.take_out(combined, name)
        for key in self.layer.tree:
            if key == "options":
                self.options(_open(combined, key), section(self.layer.tree, key))
            elif key == "events":
                self.events(_open(combined, key))
            elif key == "characters":
                self.characters(_open(combined, key), section(self.layer.tree, key))
            elif key == "triggers":
                self.triggers(_open(combined, key), section(self.layer.tree, key))
            elif key in _SECTIONS:
                entries = section(self.layer.tree, key)
                for name in entries:
                    self.entry(_open(combined, key), name, _open(entries, name), _SECTIONS[key])
            elif key not in (*_IDENTITY, "extends", "overrides", "replaces", "changes"):
                self.part(combined, self.layer.tree, key, "the ruleset")

    def take_out(self, combined: Map, name: Text) -> None:
        """Makes way for an entry that this file writes anew."""
        parts = [part for part in ("characters", *_SECTIONS) if name in section(self.layer.tree, part)]
        if not (shared := [part for part in parts if name in section(combined, part)]):
            message = f"{'the base' if parts else 'this file'} has nothing called {quoted(name)}"
            own = (each for part in ("characters", *_SECTIONS) for each in section(self.layer.tree, part))
            self.report.error(name, "unknown-name", message, suggest(name, own if not parts else (), "take it out"))
        for part in shared:
            if self.may_replace(combined[part][name], name, name):
                old = combined[part].pop(name)
                if part == "characters":
                    _retire(combined, name, old)

    def options(self, options: Map, new: Map) -> None:
        for name, value in new.items():
            old = options.get(name)
            declares = isinstance(value, Map) and bool(value.keys() & {"type", "one_of", "row_of"})
            if old is None or declares:
                self.put(options, name, value, f"the option {name}")
                continue
            is_form = isinstance(value, Map) and value.keys() <= {"default", "description", "min", "max"}
            form = options[name] = old if isinstance(old, Map) else map_at(old.place, {text_at("type", old.place): old})
            for key, each in value.items() if is_form else [(text_at("default", name.place), value)]:
                self.put(form, key, each, f"the option {name}")

    def events(self, events: Map) -> None:
        """However they were written, they end as a mapping of each name to its label and fields."""
        written = self.layer.tree["events"]
        for name in written if isinstance(written, Map) else items(self.layer.tree, "events"):
            new = _open(written, name) if isinstance(written, Map) else map_at(name.place)
            old = events.setdefault(name, new)
            for key in () if old is new else new:
                self.part(old, new, key, name)

    def triggers(self, triggers: Map, new: Map) -> None:
        """Steps for an event that the base was released with no steps for go after any that it has gained."""
        for event, steps in new.items():
            is_added = event in triggers and would_be_kept_apart("triggers", triggers.key(event), self.known)
            if is_added and event not in items(self.layer.tree, "overrides"):
                triggers[event] = seq_at(steps.place, [*triggers[event], *steps])
            else:
                self.put(triggers, event, steps, f"{quoted(event)} in the triggers of the ruleset")

    def characters(self, stock: Map, new: Map) -> None:
        for name, sheet in new.items():
            self.values(stock, name, sheet, f"the stock character {name}")

    def values(self, old: Map, key: Text, new: Node, what: str) -> None:
        """Only the values that are named change, in a record too."""
        if not (isinstance(old.get(key), Map) and isinstance(new, Map)):
            self.put(old, key, new, what)
        elif isinstance(old[key], Deferred) and isinstance(new, Deferred):
            old[key].afterwards.append(partial(self._each_value, new, what))
        else:
            self._each_value(new, what, old[key])

    def _each_value(self, new: Map, what: str, old: Map) -> None:
        for name, value in new.items():
            self.values(old, name, value, f"{name} of {what}")

    def entry(self, entries: Map, name: Text, new: Map, noun: str) -> None:
        old = entries.setdefault(name, new)
        if old is new:
            if "remove" in new:
                others = [each for each in entries if each != name]
                message = f"the base has no table {quoted(name)} to remove rows from"
                self.report.error(name, "unknown-table", message, suggest(name, others))
                new.damaged = True
            return
        if entries.key(name).place.source not in self.known:
            self.may_replace(entries.key(name), name, f"the {noun} {name}")
            return
        old.damaged |= new.damaged
        if noun == "function" and "inputs" in new:
            old.pop("inputs", None)  # they are given by position, so new ones stand in their place
        if "remove" in new:
            self.remove_rows(old, items(new, "remove"), name)
        for key, value in new.items():
            if key == "rows" and isinstance(value, Map) and isinstance(old.get("rows"), Map):
                self.rows(old, value, name)
            elif key != "remove":
                self.part(old, new, key, name)

    def part(self, old: Map, new: Map, key: Text, owner: str) -> None:
        if key in _ADDED_TO:
            for name, value in section(new, key).items():
                self.put(_open(old, key), name, value, f"{quoted(name)} in the {key} of {owner}")
        elif key == "examples" and isinstance(old.get(key), Deferred) and isinstance(new[key], Deferred):
            old[key].afterwards.append(lambda examples: examples.extend(new[key]))
        elif key == "examples":
            old[key] = seq_at(key.place, [*items(old, key), *items(new, key)])
        elif key in ("description", "name"):
            old[key] = new[key]
        else:
            self.put(old, key, new[key], f"the {key} of {owner}")

    def remove_rows(self, table: Map, keys: list[Text], name: str) -> None:
        percentile = is_percentile(table_reach(table))
        for key in keys:
            rows = section(table, "rows")
            if any(_covers(_key(key, percentile), _key(each, percentile)) for each in rows):
                self.rows(table, map_at(key.place, {key: key}), name)
                del table["rows"][key]
            elif key not in self.removed.setdefault(name, set()):
                hint = suggest(key, rows) if rows else "its rows are a list, so write the list again without it"
                self.report.error(key, "no-row", f"{name} has no row {quoted(key)} to remove", hint)
            self.removed.setdefault(name, set()).add(key)

    def rows(self, table: Map, new: Map, name: str) -> None:
        percentile = is_percentile(table_reach(table))
        rows = [(_key(written, percentile), written, row) for written, row in table["rows"].items()]
        added = [(_key(written, percentile), written, row) for written, row in new.items()]
        for key, written, _ in added:
            kept = []
            for old in rows:
                both_spans = isinstance(key, Span) and isinstance(old[0], Span)
                if not _covers(key, old[0]):
                    kept.append(old)
                    continue
                self.may_replace(old[2], written, f"row {written} of {name}")
                rest = old[0].without(key) if both_spans else []  # type: ignore[union-attr, arg-type]
                kept += [(span, text_at(str(span), old[1].place), copied(old[2])) for span in rest]
            rows = kept
        ordered = sorted(rows + added, key=lambda row: row[0].low if isinstance(row[0], Span) else float("inf"))
        table["rows"] = map_at(table["rows"].place, {written: row for _, written, row in ordered})


def _covers(key: Key, other: Key) -> bool:
    return key.overlaps(other) if isinstance(key, Span) and isinstance(other, Span) else key == other


def _key(written: Text, percentile: bool) -> Key:
    try:
        return parse_key(written, percentile)
    except Fault:
        return written


def _open(mapping: Map, key: Text) -> Map:
    if not isinstance(mapping.get(key), Map):
        mapping[key] = map_at(key.place)
    found: Map = mapping[key]
    return found
