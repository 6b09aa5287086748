"""Reads a bundled file's long lists only as far as they are used: a fight needs a few of hundreds of monsters."""

import re
import threading
from collections.abc import Callable
from typing import Any

from rulewright.language.limits import DEFAULT_LIMITS, Limits
from rulewright.language.nodes import Map, Node, Report, Source, section

from .yaml_tree import read_tree

_SECTIONS = re.compile(r"^(characters|features):.*\n(?:(?:[ #].*)?\n)*", re.MULTILINE)
_ENTRY = re.compile(r"^  (\w+):(?: *(?:#.*)?\n    \w| \{).*\n(?:(?:   .*)?\n)*", re.MULTILINE)
_BUILT_ON = {
    "types": set(),
    "sheet": set(),
    "tables": {"columns", "remove"},
    "conditions": {"fields"},
    "features": {"fields", "like", "with"},
}
"""By section, the keys of an entry that others rely on. With none named, it is all of it."""
_READING = threading.Lock()


class Deferred(Map):
    """An entry that is still text. The first use of it as a mapping reads it, and makes it a plain Map."""

    text: str

    def __init__(self, source: Source, line: int, text: str) -> None:
        super().__init__()
        self.text, self._source, self._line = text, source, line

    def read(self) -> None:
        with _READING:
            if type(self) is Deferred:
                tree = read_tree(self._source, DEFAULT_LIMITS, Report(), (self._line, self.text))
                assert isinstance(tree, Map)
                (node,) = tree.values()
                dict.update(self, node)
                self.place, self.__class__ = node.place, Map  # type: ignore[assignment]

    def __getattr__(self, name: str) -> Any:
        if name != "place":
            raise AttributeError(name)
        Deferred.read(self)
        return self.place


def _after_reading(name: str) -> Callable[..., Any]:
    def method(self: Deferred, *arguments: Any) -> Any:
        Deferred.read(self)
        return getattr(self, name)(*arguments)

    return method


for _name in ("get", "items", "keys", "values", "pop", "setdefault", "update", "copy"):
    setattr(Deferred, _name, _after_reading(_name))
for _name in ("getitem", "setitem", "delitem", "contains", "iter", "reversed", "len", "eq", "ne", "or", "ior", "repr"):
    setattr(Deferred, f"__{_name}__", _after_reading(f"__{_name}__"))


def read_deferring(source: Source, limits: Limits, report: Report) -> Node | None:
    """For a file that is known to have no problem, since one in a deferred entry would go unreported."""
    text, kept, at, line = source.text, [], 0, 0
    entries: list[tuple[str, str, Deferred]] = []
    for part in _SECTIONS.finditer(text):
        for entry in () if re.search(r"[&*]\w", part[0]) else _ENTRY.finditer(text, *part.span()):
            line += text.count("\n", at, entry.start())
            entries.append((part[1], entry[1], Deferred(source, line, entry[0])))
            kept += [text[at : entry.start()], f"  {entry[1]}:", "\n" * (height := entry[0].count("\n"))]
            at, line = entry.end(), line + height
    tree = read_tree(source, limits, report, (0, "".join([*kept, text[at:]])))
    for holder, name, deferred in entries if isinstance(tree, Map) else ():
        section(tree, holder)[name] = deferred  # type: ignore[arg-type]
    return tree


def read_all_if_disturbed(trees: list[Map]) -> None:
    """Deferred entries are known to be sound only while what they are built on is as it was shipped."""
    bundled = [tree for tree in trees if tree.place.source.sealed_with]
    own = [tree for tree in trees if not tree.place.source.sealed_with]
    written = [(part, *entry) for tree in own for part in _BUILT_ON for entry in section(tree, part).items()]
    if any("replaces" in tree for tree in own) or any(
        _disturbs(part, node, any(name in section(tree, part) for tree in bundled)) for part, name, node in written
    ):
        for node in (
            each for tree in bundled for part in ("characters", "features") for each in section(tree, part).values()
        ):
            if isinstance(node, Deferred):
                node.read()


def _disturbs(part: str, node: Node, is_the_bases: bool) -> bool:
    return is_the_bases and (not _BUILT_ON[part] or (isinstance(node, Map) and not _BUILT_ON[part].isdisjoint(node)))
