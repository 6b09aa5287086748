"""Reads a long bundled ruleset only as far as it is used: a fight needs few of its monsters and spells."""

import re
import threading
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from rulewright.language.nodes import Map, Node, Seq, Source, Text

from .trusted import read_trusted

# Each match starts at the line break before it, since a search for a plain character is much the quickest.
_CHARACTERS = re.compile(r"\ncharacters:.*+(?:\n(?:[ #].*+|(?=\n)))*+")
_CHARACTER = re.compile(r"(\n  \w++:)(?: *+(?:#.*+)?\n    \w| \{).*+(?:\n(?:   .*+|(?=\n)))*+")
_BLOCK = re.compile(
    r"(\n( *+)(?:action|(?!changes)\w++(?=:\n\2 ++- )):)\n\2 ++[\w-].*+(?:\n(?:\2 .*+| *+#.*+|(?=\n)))*+"
)
_HOLD_NO_STEPS = {"characters", "examples", "sheet", "types", "inputs", "outputs", "fields", "with", "set", "functions"}
_READING = threading.RLock()


class Deferred:
    """A mapping or a list that is still text. Its first use reads it, and makes it a plain Map or Seq."""

    def __init__(self, source: Source, line: int, text: str) -> None:
        self.text, self.source, self._line = text, source, line
        self.afterwards: list[Callable[[Any], None]] = []

    def read(self) -> None:
        with _READING:
            if isinstance(self, Deferred):
                (node,) = read_trusted(self.source, self.text, self._line).values()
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


def read_deferring(source: Source) -> Any:
    """For a file that is known to have no problem, since one in what is deferred would go unreported."""
    outline, blocks = _carved(source.text)
    return read_trusted(source, outline, 1, {line: kind(source, line, text) for line, kind, text in blocks})


@cache
def _carved(text: str) -> tuple[str, list[tuple[int, type, str]]]:
    """The text with its stock characters and lists of steps left blank, and each of those with its line."""
    text, kept, blocks, at, line = f"\n{text}", [], [], 0, 0
    stock = _CHARACTERS.search(text)
    start, end = stock.span() if stock else (0, 0)
    found = *_BLOCK.finditer(text, 0, start), *_CHARACTER.finditer(text, start, end), *_BLOCK.finditer(text, end)
    for block in found:
        line += text.count("\n", at, block.start()) + 1
        is_list = block[0][len(block[1]) :].lstrip().startswith("-")
        blocks.append((line, _DeferredSeq if is_list else _DeferredMap, f"{block[0][1:]}\n"))
        kept += [text[at : block.start()], block[1], "\n" * (height := block[0].count("\n") - 1)]
        at, line = block.end(), line + height
    return "".join([*kept, text[at:]])[1:], blocks


def steps_with(key: str, node: Node) -> Iterator[Map]:
    """Every step that has this key, however deep, with those that features add. What cannot hold one is left unread."""
    pending, written = [node], rf"{key}:(?<!\w{key}:)"
    while pending:
        node = pending.pop()
        if isinstance(node, Text) or (isinstance(node, Deferred) and not re.search(written, node.text)):
            continue
        if isinstance(node, Seq):
            pending += *node, *(hook.change for hook in node.hooks)
            continue
        if key in node:
            yield node
        pending += (each for name, each in node.items() if name not in _HOLD_NO_STEPS or not _is_shipped(name))


def _is_shipped(key: str) -> bool:
    return isinstance(key, Text) and key.place.source.may_wait


def may_wait(node: Node) -> bool:
    """Whether all of this, with what features add to its steps, is as it was shipped, and so is known to compile."""
    if isinstance(node, Deferred):
        return bool(node.source.may_wait)
    if isinstance(node, Text):
        return node.place.source.may_wait
    inside = [*node, *(hook.change for hook in node.hooks)] if isinstance(node, Seq) else node.values()
    return node.place.source.may_wait and all(map(may_wait, inside))
