"""A house rule's `changes`: steps put before, after or in place of named ones."""

from collections.abc import Callable, Iterator
from typing import Any

from rulewright.language.nodes import Hook, Map, Node, Report, Seq, Text, items, section, seq_at
from rulewright.language.problems import listed, quoted, suggest

from .feature_nodes import lineage, spelt_out
from .layers import Layer

POSITIONS = ("before", "after", "replace", "at")
MayReplace = Callable[[Node, Node, str], bool]


class _Replaced(Map):
    """Holds a replaced step's id and position until every file is laid, so that the others can still attach to it."""

    old: Map


class _Marker(Map):
    """Holds the place of one end of a feature's change until the lists of steps are final."""

    hook: Hook
    closes: bool


class Changes:
    def __init__(self, tree: Map, report: Report) -> None:
        self.tree = tree
        self.report = report
        self.touched: list[Seq] = []
        self.layers: list[Layer] = []

    def apply(self, layer: Layer, may_replace: MayReplace) -> None:
        self.layers.append(layer)
        for change in items(layer.tree, "changes"):
            errors = self.report.errors
            if not change.damaged:
                self._change(change, layer, may_replace)
            if change.damaged or self.report.errors > errors:
                self.tree.damaged = True

    def finish(self) -> None:
        features = spelt_out(self.tree, self.report)
        for name, feature in features.items():
            for change in items(feature, "changes"):
                if not change.damaged:
                    self._hook(*self._aimed(features, Hook(str(name), change, 0, 0)))
        touched = {id(steps): steps for steps in self.touched}.values()
        for steps in touched:
            for each in list(_lists(steps)):
                each[:] = _flattened(each)
        for each in {id(each): each for steps in touched for each in _lists(steps)}.values():
            _take_hooks_out(each)

    def _aimed(self, features: Map, hook: Hook) -> tuple[Hook, list[Seq]]:
        """With the steps that it is in. A feature's may be those of one that it is like."""
        written = hook.change["in"]
        name = written.removeprefix("features.")
        steps = section(section(features, name), "action").get("steps")
        if not isinstance(steps, Seq) or written in section(self.tree, "procedures"):
            return hook, self._target(written)
        if any(each is hook.change for each in items(section(section(self.tree, "features"), name), "changes")):
            return hook._replace(within=frozenset([hook.feature]), is_own=True), [steps]
        return hook._replace(within=frozenset(each for each in features if name in lineage(features, each))), [steps]

    def _hook(self, hook: Hook, lists: list[Seq]) -> None:
        """A feature's change is no part of the steps, since it is only for those who have the feature."""
        change = hook.change
        if not (position := self._position(change)) or not lists:
            return
        self.touched += lists
        anchor = change[position]
        if position == "at":
            places = [(steps, _past_additions(steps, 0) if anchor == "start" else len(steps)) for steps in lists]
        elif found := self._anchor(lists, anchor):
            steps, at = found
            is_added = vars(steps[at]).get("added", False)
            places = [(steps, _past_additions(steps, at + 1, is_added) if position == "after" else at)]
        else:
            self._lacking(lists, anchor, change["in"])
            return
        for steps, at in places:
            for closes in (False, True):
                marker = _Marker()
                marker.place, marker.hook, marker.closes = change.place, hook, closes
                steps.insert(at + closes * (1 + (position == "replace")), marker)

    def _anchor(self, lists: list[Seq], anchor: Text) -> tuple[Seq, int] | None:
        inner = (steps for each in lists for steps in _lists(each))
        found = [(steps, at) for steps in inner for at, step in enumerate(steps) if step.get("id") == anchor]
        is_bundled = bool(anchor.place.source.sealed_with)
        return min(found, key=lambda at: bool(at[0][at[1]].place.source.sealed_with) != is_bundled, default=None)

    def _lacking(self, lists: list[Seq], anchor: Text, owner: str) -> None:
        ids = dict.fromkeys(step["id"] for each in lists for steps in _lists(each) for step in steps if "id" in step)
        hint = suggest(anchor, ids) if ids else "its steps have no ids, so use at: start or at: end"
        if others := [name for name, each in section(self.tree, "procedures").items() if _has_step(each, anchor)]:
            hint = f"there is one in {listed(others)}; name that after in:"
        message = f"{owner} has no step with the id {quoted(anchor)}"
        if anchor.place.source.sealed_with:  # a house rule took the step away, and may be older than the feature
            self.report.warn(anchor, "unknown-step", f"{message}, so this change does nothing", "keep that id")
        else:
            self.report.error(anchor, "unknown-step", message, hint)

    def _position(self, change: Map) -> str | None:
        positions = [key for key in change if key in POSITIONS]
        if len(positions) != 1:
            hint = f"give it just one of {listed(POSITIONS, 'or')}"
            self.report.error(change, "bad-change", "this change must say where it goes, once", hint)
            return None
        if not items(change, "steps") and positions != ["replace"]:  # it is laid even so, for an editor to see into
            self.report.error(change, "bad-change", "this change has no steps to add", "add steps:")
        return str(positions[0])

    def _change(self, change: Map, layer: Layer, may_replace: MayReplace) -> None:
        if not (position := self._position(change)):
            return
        new = items(change, "steps")
        lists = self._target(change["in"])
        if not lists:
            return
        self.touched += lists
        anchor = change[position]
        if position == "at":
            for steps in lists:
                _insert(steps, 0 if anchor == "start" else len(steps), new, layer)
        elif found := self._find(lists, anchor, change["in"], layer, may_replace):
            steps, at = found
            if position != "replace":
                _insert(steps, at + (position == "after"), new, layer)
            elif may_replace(steps[at], anchor, f"the step {anchor} of {change['in']}"):
                replaced = _Replaced({"id": anchor, "do": seq_at(anchor.place, new)})
                replaced.place, replaced.old = anchor.place, steps[at]
                steps[at] = replaced

    def _target(self, name: Text) -> list[Seq]:
        """The lists of steps in a procedure, a trigger or a table's rows."""
        if isinstance(steps := section(section(self.tree, "procedures"), name).get("steps"), Seq):
            return [steps]
        short = name.removeprefix("conditions.").replace(".triggers.", ".")
        owner = short.removeprefix("features.").partition(".")[0]
        return self._all_targets(owner).get(short) or self._no_target(name, short)

    def _all_targets(self, only_feature: str = "") -> dict[str, list[Seq]]:
        targets: dict[str, list[Seq]] = {}
        for table_name, table in section(self.tree, "tables").items():
            rows = section(table, "rows").values() or items(table, "rows")
            targets[table_name] = [row["steps"] for row in rows if isinstance(row, Map) and "steps" in row]
        for feature, entry in section(self.tree, "features").items():
            if isinstance(entry, Map) and only_feature in ("", feature):
                holders = [section(entry, "action")] if entry.keys() & {"action", "like"} else items(entry, "changes")
                own: Any = [each.get("steps") for each in holders]
                targets |= {f"features.{feature}": own, feature: targets.get(feature) or own}
                targets |= {f"{feature}.{event}": [steps] for event, steps in section(entry, "triggers").items()}
        targets |= {event: [steps] for event, steps in section(self.tree, "triggers").items()}
        for owner, entry in [("triggers", self.tree), *section(self.tree, "conditions").items()]:
            targets |= {f"{owner}.{event}": [steps] for event, steps in section(entry, "triggers").items()}
        targets |= {key: [each.get("steps")] for key, each in section(self.tree, "procedures").items()}
        return {key: found for key, lists in targets.items() if (found := [e for e in lists if isinstance(e, Seq)])}

    def _no_target(self, name: Text, short: str) -> list[Seq]:
        if not self.tree.damaged:
            message = f"{'the base has' if len(self.layers) > 1 else 'there is'} no procedure or trigger {quoted(name)}"
            known = [each for each in self._all_targets() if not each.startswith("features.")]
            like = section(section(self.tree, "features"), short).get("like")
            hint = f"its steps are those of {like}; or give {short} changes of its own" if like else None
            self.report.error(name, "unknown-procedure", message, hint or suggest(short, known))
        return []

    def _find(
        self, lists: list[Seq], anchor: Text, owner: str, layer: Layer, may_replace: MayReplace
    ) -> tuple[Seq, int] | None:
        places = [(steps, at) for each in lists for steps in _lists(each) for at in range(len(steps))]
        # A step that one of this file's own bases deleted is gone for it.
        places = [(steps, at) for steps, at in places if not _is_deleted(steps[at], layer)]
        # Where a GM's own step shares its id with a bundled one, theirs is meant.
        for steps, at in sorted(places, key=lambda place: bool(place[0][place[1]].place.source.sealed_with)):
            if steps[at].get("id") == anchor:
                return steps, at
        for step in (steps[at] for steps, at in places if isinstance(steps[at], _Replaced)):
            inside = (each.get("id") for steps in _lists(seq_at(step.place, [step.old])) for each in steps)
            if anchor in inside and not may_replace(step, anchor, f"the step {step['id']} of {owner}"):
                return None
        self._lacking(lists, anchor, owner)
        return None


def _has_step(procedure: Node, step_id: str) -> bool:
    outer = procedure.get("steps") if isinstance(procedure, Map) else None
    return isinstance(outer, Seq) and any(step.get("id") == step_id for steps in _lists(outer) for step in steps)


def _is_deleted(step: Map, layer: Layer) -> bool:
    return isinstance(step, _Replaced) and not step["do"] and step.place.source in layer.inherited


def _insert(steps: Seq, at: int, new: list[Map], layer: Layer) -> None:
    """Additions at one point keep the order in which they were written or listed."""
    if layer.inherited:
        while at < len(steps) and _is_addition(steps[at], layer):
            at += 1
    for step in new:
        vars(step)["added"] = True
    steps[at:at] = new


def _is_addition(step: Map, layer: Layer) -> bool:
    return vars(step).get("added", False) and step.place.source not in layer.inherited


def _lists(steps: Seq) -> Iterator[Seq]:
    yield steps
    for step in steps:
        cases = section(step, "cases").values() if "cases" in step else ()
        for inner in (step.get("then"), step.get("else"), step.get("do"), *cases) if step else ():
            if isinstance(inner, Seq):
                yield from _lists(inner)


def _flattened(steps: Seq) -> list[Map]:
    return [each for step in steps for each in (_flattened(step["do"]) if isinstance(step, _Replaced) else [step])]


def _past_additions(steps: Seq, at: int, among_them: bool = False) -> int:
    """Features see what house rules have done at the same place, and follow one another in the ruleset's order."""
    while at < len(steps):
        step = steps[at]
        if isinstance(step, _Marker) and not step.closes and "replace" in step.hook.change:
            break
        if not (isinstance(step, _Marker) or (vars(step).get("added") and not among_them)):
            break
        at += 1
    return at


def _take_hooks_out(steps: Seq) -> None:
    kept: list[Map] = []
    hooks: dict[int, Hook] = {}
    for step in steps:
        if not isinstance(step, _Marker):
            kept.append(step)
        elif step.closes:
            hooks[id(step.hook)] = hooks[id(step.hook)]._replace(end=len(kept))
        else:
            hooks[id(step.hook)] = step.hook._replace(start=len(kept))
    steps[:], steps.hooks = kept, tuple(hooks.values())
