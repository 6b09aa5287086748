"""A ruleset as it stands in an editor: its text, its positions, and how to compile it."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from rulewright.compiler.loading import loader, shipped
from rulewright.compiler.loading.layers import find_bundled
from rulewright.compiler.loading.text_files import tidy
from rulewright.compiler.scope import Observer
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.nodes import Place
from rulewright.play.examples import check_example

from .shapes import Position, Range

_TOP_KEY = re.compile(r"""^["']?(\w+)["']?[ \t]*:[ \t]*["']?([\w-]*)""", re.MULTILINE)


class Lines:
    """Converts between offsets in a text, an editor's positions, and the compiler's places.

    YAML also breaks lines at three rare characters that editors do not, so the two can disagree.
    """

    def __init__(self, text: str) -> None:
        self.text = tidy(text)
        self._skipped = len(text) - len(text.lstrip("\ufeff"))

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    @cached_property
    def _yaml_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("[\n\x85\u2028\u2029]", self.text))]

    def line_around(self, offset: int) -> tuple[int, int]:
        end = self.text.find("\n", offset)
        return self.text.rfind("\n", 0, offset) + 1, len(self.text) if end < 0 else end

    def offset(self, position: Position) -> int:
        """A position past the end of its line, or of the text, stands for that end."""
        if position["line"] > len(self._starts):
            return len(self.text)
        start, end = self.line_around(self._starts[max(0, position["line"] - 1)])
        return min(end, start + max(0, position["column"] - 1 - (0 if start else self._skipped)))

    def offset_of(self, line: int, column: int) -> int:
        """Of a line and a column that the compiler gave."""
        if line > len(self._yaml_starts):
            return len(self.text)
        return min(len(self.text), self._yaml_starts[max(0, line - 1)] + max(0, column - 1))

    def position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset)
        return {"line": line, "column": offset - self._starts[line - 1] + 1 + (self._skipped if line == 1 else 0)}

    def range(self, start: int, end: int) -> Range:
        return {"start": self.position(start), "end": self.position(max(start, end))}

    def range_of(self, place: Place) -> Range:
        return self.range(self.offset_of(place.line, place.column), self.offset_of(place.end_line, place.end_column))


class Document(Lines):
    """With no `path` it is a draft, which can extend only what is bundled. `unsaved` holds other open files."""

    def __init__(
        self, text: str, path: Path | None = None, root: Path | None = None, unsaved: Mapping[Path, str] | None = None
    ) -> None:
        super().__init__(text)
        self._typed = text
        self.path = path
        self.name = str(path or "draft")
        self.root = root
        self.unsaved = unsaved or {}

    def load(self, text: str | None = None, observer: Observer | None = None) -> loader.Loaded:
        """Compiles it, or another text in its place. An observer is after names, so examples go unchecked."""
        text, check = self.text if text is None else text, None if observer else check_example
        if self.path is None:
            return loader.load_text(text, self.name, DEFAULT_LIMITS, check_example=check, observer=observer)
        # The byte order mark spares the loader a guess at the encoding.
        files = {path: each.encode("utf-8-sig", "replace") for path, each in {**self.unsaved, self.path: text}.items()}
        return loader.load_file(self.path, self.root, DEFAULT_LIMITS, files, check_example=check, observer=observer)

    def as_typed(self, edited: str) -> str:
        """An edit of the tidied text, with this one's own line ends, spaces, byte order mark and last line."""
        own = re.split("\r\n|\r|\n", self._typed[self._skipped :])
        spellings = {tidy(line): line for line in own if line.strip("\x1a")}
        lines = [spellings.get(line, line) for line in edited.split("\n")]
        if own[-1] and lines[-2:] == [own[-1], ""]:
            lines.pop()
        line_end = re.search("\r\n|\r|\n|$", self._typed)
        return self._typed[: self._skipped] + ((line_end and line_end[0]) or "\n").join(lines)

    @cached_property
    def loaded(self) -> loader.Loaded:
        return self.load()

    @property
    def is_ruleset(self) -> bool:
        """Other tools' YAML has keys such as `format` and `extends` too, so one key alone does not tell."""
        keys = dict(_TOP_KEY.findall(self.text))
        if self.text.lstrip().startswith("{"):
            return bool(re.search(r'"format"\s*:\s*"?1\b', self.text)) and '"clock"' not in self.text
        known = keys.keys() & shipped.schema("ruleset")["properties"].keys()
        if keys.get("format", "").isdigit():
            return 2 * len(known) > len(keys) and "sides" not in keys
        return bool(find_bundled(keys.get("extends", ""))) or ("procedures" in keys and len(known) == len(keys))


def path_of(file: str) -> Path:
    """Of a file as problems and definitions name it, when the document has a path."""
    paths = (*shipped.bundled_paths().values(), *shipped.part_paths().values())
    return next((path for path in paths if shipped.bundled_name(path) == file), Path(file))
