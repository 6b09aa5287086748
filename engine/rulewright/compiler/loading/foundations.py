"""Whether a house rule touches what a long bundled ruleset's steps are built on. If so, none of them may wait."""

import re

from rulewright.language.nodes import Map, Node, Text, section

_PARTS = ("types", "sheet", "events", "options", "functions", "procedures", "tables", "conditions", "features")
_WORDS = {"label", "description", "default"}
_CHECKED_IN_PLACE = {"steps", "rows", "triggers", "modifiers", "action", "changes", "with", "examples"}
"""The keys of an entry that nothing else relies on. Any other is taken to matter."""


def are_disturbed(trees: list[Map]) -> bool:
    shipped = [tree for tree in trees if tree.place.source.may_wait]
    return bool(shipped) and any(_disturbs(tree, shipped) for tree in trees if not tree.place.source.may_wait)


def _disturbs(own: Map, shipped: list[Map]) -> bool:
    def is_written(pattern: str) -> bool:
        return any(re.search(pattern, tree.place.source.text) for tree in shipped)

    def theirs(part: str, name: str) -> list[Node]:
        return [entries[name] for tree in shipped if name in (entries := section(tree, part))]

    if "replaces" in own or "passed_from" in own.place.source.text:
        return True
    for part, name, new in [(each, *entry) for each in _PARTS for entry in section(own, each).items()]:
        if olds := theirs(part, name):
            is_a_default = part == "options" and isinstance(new, Text)
            if not is_a_default and any(_differs(new, old, _WORDS | _CHECKED_IN_PLACE) for old in olds):
                return True
        # A new name may hide a word, a built-in function, or a part of a character.
        elif part in ("options", "functions"):
            if is_written(rf"{re.escape(name)}\b(?<!\w.{{{len(name)}}})"):
                return True
        elif any(theirs(rival, name) for rival in ("sheet", "conditions", "features")):
            return True
    # A step may not write a modified value back to the sheet.
    fresh = _modified([own]) - _modified(shipped)
    return any(is_written(rf"\.{re.escape(key.partition('.')[0])}\b[\w.\[\]]*: ") for key in fresh)


def _modified(trees: list[Map]) -> set[str]:
    owners = (each for tree in trees for part in ("conditions", "features") for each in section(tree, part).values())
    return {key for each in owners if isinstance(each, Map) for key in section(each, "modifiers")}


def _differs(new: Node | None, old: Node | None, ignored: set[str]) -> bool:
    """A field that states its type replaces the old one whole. Anything else changes only the keys that it gives."""
    if not (isinstance(new, Map) and isinstance(old, Map)):
        return new != old
    keys = {*new, *old} if new.keys() & {"type", "one_of", "row_of"} else {*new}
    return ("default" in keys and "default" not in new) or any(
        _differs(new.get(key), old.get(key), _WORDS) for key in keys - ignored
    )
