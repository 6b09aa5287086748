"""The table of routes with no transport: for a browser's worker, an assistant's tools, or any other adapter."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from rulewright import Error, Ruleset
from rulewright.language.problems import quoted

from .bodies import checker_of
from .calls import LibraryCall
from .library import Library, load_draft
from .replies import ProgressReport
from .routes import OPERATIONS, Operation

Report = Callable[[ProgressReport], object]
_STATUS = {
    "bad-input": 400,
    "bad-host": 400,
    "bad-encounter": 400,
    "unauthorized": 401,
    "not-found": 404,
    "wrong-method": 405,
    "body-too-large": 413,
    "busy": 429,
}


class Service:
    """The bundled rulesets and any in `paths`. Work is done in the caller's thread, with no time limit."""

    def __init__(self, paths: Sequence[str] = (), root: str | None = None) -> None:
        self.library = Library(paths, root)
        self._draft = lru_cache(8)(load_draft)

    def ask(self, path: str, body: Any = None, report: Report = lambda _: None) -> Any:
        """The reply's JSON for a path such as `/v1/roll`, or an Error. `report` hears of progress, and may raise."""
        operation, named = _route(path)
        checker = checker_of(operation)
        checked = checker.checked({} if body is None else body) if checker else None
        return operation.handle(self.call(named, report), checked)

    def call(
        self, path: Mapping[str, str], report: Report = lambda _: None, rules: Ruleset | None = None
    ) -> LibraryCall:
        """What a handler is given. `rules` stands in for whichever ruleset it asks for."""

        def served(ruleset_id: str) -> Ruleset:
            return rules or self.library.find(ruleset_id).usable().rules

        return LibraryCall(path, served, self._draft, report, self.library)


def status_of(error: Error) -> int:
    """A request that is well formed, but that the rules refuse or cannot carry out, is a 422."""
    return _STATUS.get(error.code, 422)


def _route(path: str) -> tuple[Operation, dict[str, str]]:
    given = [unquote(each) for each in path.lstrip("/").split("/")]
    for operation in OPERATIONS:
        wanted = operation.path[1:].split("/")
        pairs = list(zip(wanted, given, strict=False))
        if len(wanted) == len(given) and all(part == each or (part[0] == "{" and each) for part, each in pairs):
            return operation, {part[1:-1]: each for part, each in pairs if part[0] == "{"}
    raise Error(f"there is nothing at {quoted(path)}", "not-found")
