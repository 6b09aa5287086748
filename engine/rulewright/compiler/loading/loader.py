"""The whole of loading, for a file or for text."""

import hashlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rulewright.compiler.checks.unread import warn_of_unread
from rulewright.compiler.program import Program
from rulewright.compiler.rulesets import ExampleCheck, compile_program
from rulewright.compiler.scope import Observer
from rulewright.language.budget import Budget
from rulewright.language.limits import Limits, exceeded
from rulewright.language.nodes import Place, Report, Source
from rulewright.language.problems import Error, Fault, Problem, quoted, suggest

from . import shipped
from .blame import traced_to_house_rules
from .foundations import are_disturbed
from .garbage import collection_paused
from .house_rules import combine
from .layers import Layer, Reader, Snapshot, find_bundled, stack_parts
from .namesakes import namesakes, renamed
from .yaml_tree import source_of

StrPath = str | os.PathLike[str]


class _File(NamedTuple):
    path: Path
    name: str
    """What messages call it."""
    root: Path

    def read(self, reader: Reader) -> Layer | None:
        reader.root = self.root
        return reader.read_file(self.path, self.name)


class _Text(NamedTuple):
    text: str
    name: str

    def read(self, reader: Reader) -> Layer | None:
        return reader.read_source(source_of(self.name, self.text), None)


Stack = tuple[_File | _Text, ...]


class Loaded(NamedTuple):
    program: Program | None
    """None if any problem is an error."""
    problems: list[Problem]
    paths: list[Path]
    """The files that were read, or tried."""
    snapshot: Snapshot
    stack: Stack
    limits: Limits

    @property
    def parts(self) -> tuple[Path, ...]:
        """The file that was asked for, or each file of a stack."""
        return tuple(each.path for each in self.stack if isinstance(each, _File))

    @property
    def again(self) -> Callable[[], "Loaded"]:
        """Loads the very same ruleset. It can be pickled, for another process."""
        return partial(_load, self.stack, self.limits, None, self.snapshot)


def load_file(
    ruleset: StrPath | tuple[str, ...],
    root: StrPath | None,
    limits: Limits,
    snapshot: Snapshot | None = None,
    *,
    check_example: ExampleCheck | None,
    observer: Observer | None = None,
    whole: bool = False,
) -> Loaded:
    """A string is a bundled id if there is one of that name, and otherwise a path. `a+b` or a tuple is a stack.

    With `whole`, all of a long bundled base is compiled under a house rule, so that no problem can come up later.
    """
    if isinstance(ruleset, str):
        parts = stack_parts(ruleset, Path())
    elif isinstance(ruleset, os.PathLike):
        parts = [os.fspath(ruleset)]
    elif not (isinstance(ruleset, tuple) and (parts := list(ruleset)) and all(isinstance(e, str) for e in parts)):
        raise Error("a ruleset is named by a bundled id or a path")
    files = [_find(part, not isinstance(ruleset, os.PathLike), bool(snapshot)) for part in parts]
    folder = None if root is None else Path(os.path.realpath(root))
    stack = tuple(_File(path, name, folder or path.parent) for path, name in files)
    return _load(stack, limits, check_example, snapshot, observer, whole)


def stacked(base: Loaded, other: Loaded) -> Loaded:
    """One on top of the other, as `base+other` would be."""
    return _load(base.stack + other.stack, base.limits, None, base.snapshot | other.snapshot)


def _find(name: str, may_be_bundled: bool, in_snapshot: bool) -> tuple[Path, str]:
    """The file, and what messages call it."""
    if may_be_bundled and (bundled := find_bundled(name)):
        return bundled, shipped.bundled_name(bundled) or name
    if in_snapshot or os.path.exists(name):
        return Path(os.path.realpath(name)), name
    near = [os.path.join(os.path.dirname(name), each) for each in _neighbours(name)]
    hint = suggest(name, [*shipped.bundled_paths(), *near], 'give a file, or one of those that "list" shows')
    raise Error(f"there is no ruleset {quoted(name)}; {hint}", "not-found")


def _neighbours(name: str) -> list[str]:
    try:
        return sorted(each for each in os.listdir(os.path.dirname(name) or ".") if each.endswith((".yaml", ".yml")))
    except (OSError, ValueError):
        return []


def load_text(
    text: str,
    name: str,
    limits: Limits,
    *,
    check_example: ExampleCheck | None,
    observer: Observer | None = None,
    whole: bool = False,
) -> Loaded:
    if not isinstance(text, str):
        raise Error("a ruleset's source must be text")
    return _load((_Text(text, name),), limits, check_example, None, observer, whole)


def _read(stack: Stack, reader: Reader) -> None:
    layers = [each.read(reader) for each in stack]
    if len(stack) > 1 and reader.complete:
        reader.stack([layer for layer in layers if layer])


@collection_paused()
def _load(
    stack: Stack,
    limits: Limits,
    check_example: ExampleCheck | None,
    snapshot: Snapshot | None,
    observer: Observer | None = None,
    whole: bool = False,
) -> Loaded:
    report = Report()
    reader, program = Reader(None, limits, report, snapshot), None
    try:
        with Budget(limits):
            _read(stack, reader)
            if reader.complete and (clashes := namesakes(reader.layers)):
                reader = Reader(None, limits, report, reader.snapshot, renamed(reader.layers, clashes))
                _read(stack, reader)
                for clash in clashes:
                    clash.warn(report)
            if reader.complete:
                if (whole and not reader.all_validated) or are_disturbed([each.tree for each in reader.layers]):
                    for source in reader.sources:
                        source.may_wait = False
                digest = hashlib.sha256("\0".join(source.text for source in reader.sources).encode()).hexdigest()
                program = Program(combine(reader.layers, report), reader.sources, limits, digest[:32])
                program.system = str(reader.layers[0].tree.get("id", ""))
                program.house_rules = [layer.tree for layer in reader.layers if layer.inherited]
                compile_program(program, report, None if reader.all_validated else check_example, observer)
                if not (report.failed or reader.all_validated or observer):
                    warn_of_unread(program, reader.layers[-1].tree, report)
    except Report.Full:
        return Loaded(None, report.problems, reader.paths, reader.snapshot, stack, limits)
    except Error as late:  # in a part of the base that was compiled only because this file needs it
        return Loaded(None, [*report.problems, *late.problems], reader.paths, reader.snapshot, stack, limits)
    except (RecursionError, Fault) as error:
        fault = error if isinstance(error, Fault) else exceeded(limits, "nesting")
        problem = Place(Source("+".join(each.name for each in stack), "")).problem(
            fault.code, fault.message, fault.hint
        )
        return Loaded(None, [problem, *report.problems], reader.paths, reader.snapshot, stack, limits)
    problems = traced_to_house_rules(report.problems, reader.layers) if report.failed else report.problems
    return Loaded(None if report.failed else program, problems, reader.paths, reader.snapshot, stack, limits)
