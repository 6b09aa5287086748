"""Spells out each feature that is `like` another. They share their steps, so a change to those reaches both."""

from typing import Any

from rulewright.language.nodes import Map, Node, Report, Text, items, map_at, section, seq_at, text_at
from rulewright.language.problems import quoted, suggest

_INHERITED = ("fields", "modifiers", "triggers", "action")


class Redefaulted(Map):
    """A field that `with` has given a new default."""

    def __init__(self, original: Map | Text, key: Text, default: Node) -> None:
        super().__init__(original if isinstance(original, Map) else {text_at("type", key.place): original})
        self.place, self.original = original.place, original
        self.pop("default_from", None)
        self[text_at("default", key.place)] = default


def spelt_out(tree: Map, report: Report) -> Map:
    """Of a tree whose house rules have all been laid on. It is worked out once, and kept with the tree."""
    if "features" not in vars(tree):
        vars(tree)["features"] = _spelt_out(tree, report)
    features: Map = vars(tree)["features"]
    return features


def _spelt_out(tree: Map, report: Report) -> Map:
    written = section(tree, "features")
    done = map_at(written.place)

    def spell(name: Text, within: tuple[str, ...]) -> Map:
        if name not in done:
            own = written[name] if isinstance(written[name], Map) else map_at(name.place)
            like: Any = own.get("like")
            parent = map_at(own.place)
            if like is not None and like not in written:
                report.error(like, "unknown-feature", f"there is no feature {quoted(like)}", suggest(like, written))
                parent.damaged = True
            elif like in (*within, name) or len(within) > 60:
                circle = " → ".join([*within, name, like])
                report.error(like, "cycle", f"these features are like each other in a circle: {circle}", "take one out")
                parent.damaged = True
            elif like is not None:
                parent = spell(written.key(like), (*within, name))
            done[name] = _laid(parent, own, name, report) if "like" in own or "with" in own else own
        found: Map = done[name]
        return found

    return map_at(written.place, {name: spell(name, ()) for name in written})


def lineage(features: Map, name: str) -> list[str]:
    """A feature, the one that it is like, and so on."""
    names: list[str] = []
    while name in features and name not in names:
        names.append(str(name))
        name = features[name].get("like", "")
    return names


def acting_alike(tree: Map, features: Map) -> dict[str, str]:
    """For each feature that takes its action and its fields unchanged from another, the first to have them."""
    aims = {
        name: {str(each.get("in")).removeprefix("features.") for each in items(node, "changes")}
        for name, node in features.items()
    }
    written, changed = section(tree, "features"), set().union(*aims.values())

    def is_unchanged(name: str) -> bool:
        own = section(written, name).keys()
        if "like" not in own or own & {"action", "fields"} or name in changed:
            return False
        return aims[name].isdisjoint(lineage(features, name))

    return {
        str(name): next((each for each in lineage(features, name) if not is_unchanged(each)), "")
        for name in features
        if is_unchanged(name)
    }


def _laid(parent: Map, own: Map, name: str, report: Report) -> Map:
    whole = map_at(own.place, own)
    whole.damaged = own.damaged or parent.damaged
    for part in (part for part in _INHERITED if part in parent or part in own):
        if part != "fields" and part not in own:  # it may still be text, which a copy would have to read
            whole[parent.key(part)] = parent[part]
        elif part == "fields" or part in parent:
            place = section(own if part in own else parent, part).place
            whole[text_at(part, place)] = map_at(place, {**section(parent, part), **section(own, part)})
    whole[text_at("changes", own.place)] = seq_at(own.place, [*items(parent, "changes"), *items(own, "changes")])
    fields = section(whole, "fields")
    for key, value in section(own, "with").items():
        if key in fields:
            fields[key] = Redefaulted(fields[key], key, value)
        elif not whole.damaged:
            report.error(key, "unknown-field", f"{name} has no field {quoted(key)}", suggest(key, fields))
    return whole
