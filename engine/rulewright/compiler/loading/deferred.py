"""Reads a long bundled ruleset only as far as it is used: a fight needs few of its monsters and spells."""

import re
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import yaml

from rulewright.language.limits import Limits
from rulewright.language.nodes import Map, Node, Place, Report, Seq, Source, Text, section

from .yaml_tree import read_tree

_CHARACTERS = re.compile(r"^characters:.*\n(?:(?:[ #].*)?\n)*", re.MULTILINE)
_CHARACTER = re.compile(r"^(  \w+:)(?: *(?:#.*)?\n    \w| \{).*\n(?:(?:   .*)?\n)*", re.MULTILINE)
_BLOCK = re.compile(
    r"^(( *)(?:action|(?!changes)\w+(?=:\n\2 +- )):)\n\2 +[\w-].*\n(?:(?:\2 .*| *#.*)?\n)*", re.MULTILINE
)
_BUILT_ON = {
    "types": set(),
    "sheet": set(),
    "events": set(),
    "options": {"type", "one_of", "row_of"},
    "functions": {"inputs", "type"},
    "procedures": {"inputs", "outputs"},
    "tables": {"inputs", "columns", "remove"},
    "conditions": {"fields"},
    "features": {"fields", "like"},
}
"""By section, the keys of an entry that others rely on. With none named, it is all of it."""
_HOLD_NO_STEPS = {"characters", "examples", "sheet", "types", "inputs", "outputs", "fields", "with", "set"}
_READING = threading.RLock()


class _Composer(getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
    """Tags are of no use here, and working them out takes three calls into Python for each node."""

    descend_resolver = ascend_resolver = resolve = "".format


class Deferred:
    """A mapping or a list that is still text. Its first use reads it, and makes it a plain Map or Seq."""

    def __init__(self, source: Source, line: int, text: str) -> None:
        self.text, self.source, self._line = text, source, line
        self.afterwards: list[Callable[[Any], None]] = []

    def read(self) -> None:
        with _READING:
            if isinstance(self, Deferred):
                (node,) = _read(self.source, self.text, self._line, {}).values()
                for change in self.afterwards:
                    change(node)
                (dict.update if isinstance(node, Map) else list.extend)(self, node)  # type: ignore[arg-type]
                vars(self).update(vars(node))
                self.__class__ = type(node)

    def __bool__(self) -> bool:
        return True

    def __getattr__(self, name: str) -> Any:
        if name != "place":
            raise AttributeError(name)
        Deferred.read(self)
        return self.place


def _deferring(plain: type) -> type:
    def after_reading(name: str) -> Callable[..., Any]:
        def method(self: Deferred, *arguments: Any) -> Any:
            Deferred.read(self)
            return getattr(self, name)(*arguments)

        return method

    shared = {*vars(object), "__class_getitem__", "fromkeys"} - {"__eq__", "__ne__", "__repr__"}
    methods = {name: after_reading(name) for name in vars(plain.__mro__[1]) if name not in shared}
    return type(f"Deferred{plain.__name__}", (Deferred, plain), methods)


_DeferredMap, _DeferredSeq = _deferring(Map), _deferring(Seq)


def read_deferring(source: Source, limits: Limits, report: Report) -> Node | None:
    """For a file that is known to have no problem, since one in what is deferred would go unreported."""
    text, kept, at, line = source.text, [], 0, 1
    if re.search(r"[:-] [&*]\w", text):  # a copy may need an anchor from another block
        return read_tree(source, limits, report)
    stock = (each for part in _CHARACTERS.finditer(text) for each in _CHARACTER.finditer(text, *part.span()))
    deferred: dict[int, Node] = {}
    for block in sorted([*stock, *_BLOCK.finditer(text)], key=re.Match.start):
        if block.start() >= at:
            line += text.count("\n", at, block.start())
            is_list = block[0][len(block[1]) :].lstrip().startswith("-")
            deferred[line] = (_DeferredSeq if is_list else _DeferredMap)(source, line, block[0])
            kept += [text[at : block.start()], block[1], "\n" * (height := block[0].count("\n"))]
            at, line = block.end(), line + height
    tree: Node = _read(source, "".join([*kept, text[at:]]), 1, deferred)
    return tree


def _read(source: Source, text: str, first_line: int, deferred: Mapping[int, Node]) -> Any:
    """What `read_tree` gives, without its search for slips. `deferred` holds the values of keys, by their lines."""

    def located(node: Any) -> Node:
        start, end = node.start_mark, node.end_mark
        place = Place(source, start.line + first_line, start.column + 1, end.line + first_line, end.column + 1)
        made: Node
        if type(node) is yaml.ScalarNode:
            made = Text(node.value)
            if node.style:
                made.style = node.style
        elif type(node) is yaml.SequenceNode:
            made = Seq(map(located, node.value))
            made.bracketed = bool(node.flow_style) and not (made and all(isinstance(item, Map) for item in made))
            place = place if node.flow_style else Place(source, *place[1:3] * 2)
        else:
            made = Map()
            for key, value in node.value:
                made[located(key)] = deferred.get(key.start_mark.line + first_line) or located(value)
            place = place if node.flow_style else next(iter(made)).place
        made.place = place
        return made

    return located(yaml.compose(text, _Composer))


def steps_with(key: str, node: Node) -> Iterator[Map]:
    """Every step that has this key, however deep, with those that features add. What cannot hold one is left unread."""
    if isinstance(node, Text) or (isinstance(node, Deferred) and f"{key}:" not in node.text):
        return
    if isinstance(node, Map) and key in node:
        yield node
    inside = (
        node.items()
        if isinstance(node, Map)
        else (("", each) for each in (*node, *(hook.change for hook in node.hooks)))
    )
    for name, child in inside:
        if not (
            isinstance(child, Text)
            or (isinstance(name, Text) and name in _HOLD_NO_STEPS and name.place.source.may_wait)
        ):
            yield from steps_with(key, child)


def may_wait(node: Node) -> bool:
    """Whether all of this, with what features add to its steps, is as it was shipped, and so is known to compile."""
    if isinstance(node, Deferred):
        return bool(node.source.may_wait)
    if isinstance(node, Text):
        return node.place.source.may_wait
    inside = [*node, *(hook.change for hook in node.hooks)] if isinstance(node, Seq) else node.values()
    return node.place.source.may_wait and all(map(may_wait, inside))


def stop_waiting_if_disturbed(trees: list[Map]) -> None:
    """What is deferred is known to be sound only while all that it is built on is as it was shipped."""
    shipped = [tree for tree in trees if tree.place.source.may_wait]
    own = [tree for tree in trees if not tree.place.source.may_wait]
    written = ((part, *entry) for tree in own for part in _BUILT_ON for entry in section(tree, part).items())
    theirs = ((part, new, section(tree, part).get(name)) for part, name, new in written for tree in shipped)
    if any("replaces" in tree for tree in own) or any(
        old is not None and _disturbs(part, new, old) for part, new, old in theirs
    ):
        for tree in shipped:
            tree.place.source.may_wait = False


def _disturbs(part: str, new: Node, old: Node) -> bool:
    if not _BUILT_ON[part]:
        return _differs(new, old)
    keys = _BUILT_ON[part].intersection(new if isinstance(new, Map) else ())
    return any(_differs(new[key], old.get(key) if isinstance(old, Map) else None) for key in keys)  # type: ignore[index]


def _differs(new: Node, old: Node | None) -> bool:
    """In more than its words and its defaults."""
    if isinstance(new, Map) and isinstance(old, Map):
        return any(_differs(new[key], old.get(key)) for key in new.keys() - {"default", "label", "description"})
    return new != old
