"""Edits YAML as text, so that everything else in it, comments too, stays as it was typed."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from rulewright.language.nodes import Map, Node, Place, Seq, Source, Text, plain, text_at
from rulewright.language.problems import Error
from rulewright.reports.yaml_writing import OneLine, to_yaml

from .cursor import Keys
from .documents import Lines
from .mending import read_as_typed

_OPENS_A_BLOCK = re.compile(r":[ \t]*(?:&\S+[ \t]*)?(?:#.*)?$")
_DASH = re.compile(r"-(?: |$)")
_UNREADABLE = "the draft's YAML cannot be read, so nothing was changed; mend its first problem, and try again"


class Block(NamedTuple):
    """An entry from its key, or an item from its dash, to the end of its last line."""

    start: int
    end: int
    indent: int


def bare(value: object) -> Text:
    """Text that is written without quotes wherever YAML allows."""
    return text_at(str(value), Place(Source("", "")))


def block_at(lines: Lines, start: int) -> Block:
    text, (first, end) = lines.text, lines.line_around(start)
    indent, is_item, at = start - first, bool(_DASH.match(text[start:end])), end
    while at < len(text):
        first, at = lines.line_around(at + 1)
        content = text[first:at].lstrip(" ")
        depth = at - first - len(content)
        goes_on = content.startswith(("]", "}")) or (depth == indent and not is_item and _DASH.match(content))
        if content and (depth > indent or goes_on):
            end = at
        elif content.strip() and not content.startswith("#"):
            break
    return Block(start, end, indent)


def as_written(node: Node, key: Text | None = None) -> str:
    """An entry, or with no key an item, in its file's own text; or written afresh, where that no longer says it all."""
    place, whole = (node if key is None else key).place, [node] if key is None else {key: node}
    lines = Lines(place.source.text)
    start = lines.offset_of(place.line, place.column)
    if key is None:
        start = max(0, lines.text.rfind("-", lines.line_around(start)[0], start))
    block = block_at(lines, start)
    text = textwrap.dedent(" " * block.indent + lines.text[block.start : block.end])
    again = read_as_typed("it:\n" + textwrap.indent(text, "  "), "")
    return text if again is not None and plain(again["it"]) == plain(whole) else to_yaml(whole).rstrip("\n")


class YamlText:
    """Each edit opens up, into lines of their own, any `{...}` or `[...]` that it has to go inside."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self._read(text if text.endswith("\n") else text + "\n")

    def _read(self, text: str) -> None:
        self.lines, tree = Lines(text), read_as_typed(text, self.name)
        if tree is None:
            raise Error(_UNREADABLE)
        self.tree = tree

    @property
    def text(self) -> str:
        return self.lines.text

    def get(self, keys: Keys) -> Any:
        node: Any = self.tree
        for key in keys:
            holds = key in node if isinstance(node, Map) else isinstance(node, Seq) and key in range(len(node))
            if not holds:
                return None
            node = node[key]
        return node

    def put(self, keys: Keys, entry: str) -> None:
        """`entry` is the last key with its value, unindented. It goes last, unless it takes the place of another."""
        indent, end = self._open(keys[:-1])
        if self.get(keys) is None:
            self._splice(end, end, ("\n\n" if len(keys) == 1 else "\n") + " " * indent, entry, indent)
        else:
            self._spell_out_copies(self.block(keys))
            block, place = self.block(keys), self.get(keys).place
            after = self.text[max(block.start, self.lines.offset_of(place.end_line, place.end_column)) : block.end]
            if comment := re.fullmatch(r"(?:.*\*[\w-]+)?([ \t]+#.*)", after):
                first, _, rest = entry.rstrip("\n").partition("\n")
                is_beside = not rest or first.endswith(":")
                entry = f"{first}{comment[1]}\n{rest}" if is_beside else f"{comment[1].strip()}\n{entry}"
            self._splice(block.start, block.end, "", entry, block.indent)

    def insert(self, keys: Keys, item: str, at: int | None = None) -> Keys:
        """`item` starts with its dash. It goes before the item at that index, or last. Gives the way to it."""
        indent, end = self._open(keys)
        count = len(self.get(keys))
        at = count if at is None else min(at, count)
        if at == 0 and count:
            end = self.lines.line_around(self.block(keys).start)[1]
        elif at < count:
            end = self.block((*keys, at - 1)).end
        self._splice(end, end, "\n" + " " * indent, item, indent)
        return (*keys, at)

    def add_word(self, keys: Keys, word: str) -> None:
        """To a list of words, which stays on one line unless it was written in several."""
        old = self.get(keys)
        if isinstance(old, Seq) and not old.bracketed:
            self.insert(keys, to_yaml([bare(word)]))
        else:
            words = old if isinstance(old, Seq) else [old] if old else []
            self.put(keys, to_yaml({bare(keys[-1]): OneLine([*words, bare(word)])}))

    def remove(self, keys: Keys) -> int:
        """Gives the offset at which it was."""
        self._open(keys[:-1])
        self._spell_out_copies(self.block(keys))
        block = self.block(keys)
        start = self.lines.line_around(block.start)[0]
        self._read(self.text[:start] + self.text[block.end + 1 :])
        return min(start, len(self.text))

    def reorder(self, keys: Keys, order: list[int]) -> None:
        """`order` holds a list's indexes. The comments above an item and beside it move with it."""
        self._open(keys)
        self._spell_out_copies(self.block(keys), anywhere=True)
        head = self.lines.line_around(self.block(keys).start)[1]
        ends = [head, *(self.block((*keys, at)).end for at in range(len(order)))]
        self._read(
            self.text[:head] + "".join(self.text[ends[at] : ends[at + 1]] for at in order) + self.text[ends[-1] :]
        )

    def _spell_out_copies(self, block: Block, anywhere: bool = False) -> None:
        """Each *copy of an &anchor in the block is given the value itself, so that the block can change alone."""
        if "&" not in self.text[block.start : block.end]:
            return
        values = {node.start_mark.index: node for node in _composed(yaml.compose(self.text, yaml.BaseLoader), set())}
        anchors: dict[str, int] = {}
        edits = []
        for token in yaml.scan(self.text, yaml.BaseLoader):
            at = token.start_mark.index
            if isinstance(token, yaml.AnchorToken):
                anchors[token.value] = at
            elif isinstance(token, yaml.AliasToken) and block.start <= anchors[token.value] < block.end:
                edits += [(at, token.end_mark.index, values[anchors[token.value]])] * (anywhere or at >= block.end)
        text = self.text
        for start, end, node in reversed(edits):
            text = text[:start] + " ".join(to_yaml(OneLine([_as_bare(node)])).split())[1:-1] + text[end:]
        self._read(text)

    def block(self, keys: Keys) -> Block:
        """Of something whose holder is written in lines."""
        last = keys[-1]
        if isinstance(last, int):
            return block_at(self.lines, self._dashes(self.block(keys[:-1]))[last])
        return block_at(self.lines, self._start(self.get(keys[:-1]).key(last)))

    def _dashes(self, holder: Block) -> list[int]:
        first = self.lines.line_around(holder.start)[1]
        found = list(re.compile(r"^( *)-(?: |$)", re.MULTILINE).finditer(self.text, first, holder.end))
        return [each.end(1) for each in found if each[1] == found[0][1]]

    def _open(self, keys: Keys) -> tuple[int, int]:
        """Makes sure of a mapping or a list here, in lines. Gives its entries' indentation, and their end."""
        if not keys:
            if self.text.startswith("{", self._start(self.tree)):
                self._unbracket(self.tree, 0, 0)
            return self.tree.place.column - 1, max(self.block((key,)).end for key in self.tree)
        self._open(keys[:-1])
        if self.get(keys) is None:
            self.put(keys, to_yaml(bare(keys[-1])).rstrip() + ":")
        node, block = self.get(keys), self.block(keys)
        if isinstance(node, Text) and not node.is_blank:
            raise Error(f"line {node.place.line} has one value where a change needs lines, so nothing was changed")
        if not self._is_in_lines(node, block, isinstance(keys[-1], int)):
            start = self._start(node)
            if block.start < start < block.end and self.text[start] in "[{":
                self._unbracket(node, block.start, block.indent + 2)
            else:  # an alias, or a word for nothing
                self._splice(block.start, block.end, "", _in_lines(keys[-1], node), block.indent)
            node, block = self.get(keys), self.block(keys)
        if isinstance(node, Text):
            return block.indent + 2, block.end
        return self.block((*keys, 0 if isinstance(node, Seq) else next(iter(node)))).indent, block.end

    def _start(self, node: Node) -> int:
        return self.lines.offset_of(node.place.line, node.place.column)

    def _unbracket(self, node: Node, holder: int, indent: int) -> None:
        """`holder` is where its key or its dash starts."""
        start = self._start(node)
        lines, length = _bracketed_lines(self.text[start:], "- " if isinstance(node, Seq) else "")
        opened = lines[0] + textwrap.indent("".join(f"\n{line}" for line in lines[1:]), " " * indent)
        before = self.text[holder:start].rstrip()
        if before == "-" and isinstance(node, Map) and node:
            opened = " " + opened.lstrip()
        self._read(self.text[:holder] + before + (opened if before else opened.lstrip()) + self.text[start + length :])

    def _is_in_lines(self, node: Node, block: Block, is_item: bool) -> bool:
        first_line = self.text[block.start : self.lines.line_around(block.start)[1]]
        if not is_item and not _OPENS_A_BLOCK.search(first_line):
            return False
        if isinstance(node, Text):
            return not node
        if self.text.startswith(("[", "{"), self._start(node)):
            return False
        if isinstance(node, Seq):
            return bool(node) and len(self._dashes(block)) == len(node)
        return bool(node) and all(
            block.start <= at <= block.end and not self.text[self.lines.line_around(at)[0] : at].strip("- ")
            for at in map(self._start, node)
        )

    def _splice(self, start: int, end: int, lead: str, written: str, indent: int) -> None:
        indented = textwrap.indent(written.rstrip("\n"), " " * indent)[indent:]
        self._read(self.text[:start] + lead + indented + self.text[end:])


def _composed(node: yaml.Node | None, seen: set[int]) -> Iterator[yaml.Node]:
    """Each node once, and after those inside it, which may start where it does."""
    if node and id(node) not in seen:
        seen.add(id(node))
        for child in () if isinstance(node, yaml.ScalarNode) else node.value:
            for each in child if isinstance(child, tuple) else (child,):
                yield from _composed(each, seen)
        yield node


def _as_bare(node: yaml.Node) -> Any:
    if isinstance(node, yaml.MappingNode):
        return {_as_bare(key): _as_bare(value) for key, value in node.value}
    return list(map(_as_bare, node.value)) if isinstance(node, yaml.SequenceNode) else bare(node.value)


def _bracketed_lines(text: str, dash: str) -> tuple[list[str], int]:
    """What is in the brackets that open the text, and where they end. The first line holds at most a comment."""
    lines, depth, start, end = [""], 0, None, 0
    try:
        for token in yaml.scan(text, yaml.BaseLoader):
            sign = text[token.start_mark.index : token.end_mark.index]
            depth -= sign in ("]", "}")
            parts_entries = depth == 0 or (depth == 1 and sign == ",")
            if parts_entries and start is not None:
                lines.append(dash + text[start:end].replace("\n", "\n    "))
                start = None
            if start is None:
                beside, *below = text[end : token.start_mark.index].split("\n")
                lines[-1] += beside.rstrip()
                lines += [line.strip() for line in below if line.strip()]
                start = None if parts_entries else token.start_mark.index
            end = token.end_mark.index
            if depth == 0 and sign in ("]", "}"):
                return lines, end
            depth += sign in ("[", "{")
    except yaml.YAMLError:
        pass
    raise Error(_UNREADABLE)


def _in_lines(key: str | int, node: Node) -> str:
    inside = list(node) if isinstance(node, Seq) else node
    if isinstance(key, int):
        return to_yaml([inside])
    return to_yaml({bare(key): inside}) if node and not isinstance(node, Text) else to_yaml(bare(key)).rstrip() + ":"
