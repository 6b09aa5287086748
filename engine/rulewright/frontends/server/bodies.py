"""Reads a request's JSON, and holds it to its route's type."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from typing_extensions import is_typeddict

from rulewright import Error
from rulewright.language.problems import listed, quoted, suggest

from .requests import UNCHECKED
from .routes import Operation

_DEEPEST = 100
_MOST_FAULTS = 100
_NOUNS = {
    dict: "a JSON object",
    list: "a JSON array",
    str: "a JSON string",
    int: "a JSON integer",
    float: "a JSON number",
    bool: "a JSON boolean",
}


def parsed(data: bytes | bytearray) -> Any:
    try:
        body = json.loads(data or b"{}", parse_constant=_no_constant)
    except (ValueError, RecursionError) as error:
        raise Error(f"the body is not JSON: {error}") from None
    if data.count(b"[") + data.count(b"{") > _DEEPEST and _depth(body) > _DEEPEST:
        raise Error(f"the body is nested more than {_DEEPEST} levels deep")
    return body


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _depth(value: Any) -> int:
    level, depth = [value], 0
    while level := [
        part
        for each in level
        if isinstance(each, dict | list)
        for part in (each.values() if isinstance(each, dict) else each)
    ]:
        depth += 1
    return depth


class BodyChecker:
    """pydantic would do, but it is a fifth of what a browser would have to download and start."""

    def __init__(self, request_type: type) -> None:
        self._type = request_type

    def checked(self, body: Any) -> Any:
        """A null is the same as leaving its key out, so it is taken out."""
        if faults := list(islice(_faults(body, self._type, ()), _MOST_FAULTS)):
            raise Error(_worded(faults))
        return body


@cache
def checker_of(operation: Operation) -> BodyChecker | None:
    """None for a route that takes no body."""
    return BodyChecker(operation.request_type) if operation.request_type else None


Path = tuple[str | int, ...]


class _Fault(NamedTuple):
    kind: Literal["unknown", "missing", "word", "type"]
    path: Path
    allowed: Sequence[str] = ()


@cache
def _keys(shape: Any) -> dict[str, Any]:
    """Of a TypedDict, each with its type."""
    marked = get_type_hints(shape, include_extras=True)
    return {key: Any if _is_unchecked(marked[key]) else each for key, each in get_type_hints(shape).items()}


def _is_unchecked(marked: Any) -> bool:
    return any(each is UNCHECKED or _is_unchecked(each) for each in get_args(marked))


def _faults(value: Any, wanted: Any, path: Path) -> Iterator[_Fault]:
    if wanted is Any or type(value) is wanted or (wanted is float and type(value) is int):
        return
    kind, parts = dict if is_typeddict(wanted) else get_origin(wanted) or wanted, get_args(wanted)
    if kind in (Union, UnionType):
        yield from _of_union([list(islice(_faults(value, each, path), _MOST_FAULTS)) for each in parts])
    elif kind is Literal:
        if not any(type(value) is type(each) and value == each for each in parts):
            yield _Fault("word", path, parts)
    elif type(value) is not kind:
        yield _Fault("type", path, [_NOUNS[kind]] if kind is not NoneType else [])
    elif not parts:
        yield from _of_object(value, wanted, path)
    elif parts[-1] is not Any:
        for key, each in value.items() if kind is dict else enumerate(value):
            yield from _faults(each, parts[-1], (*path, key))


def _of_object(value: dict[str, Any], shape: Any, path: Path) -> Iterator[_Fault]:
    keys = _keys(shape)
    for key, each in list(value.items()):
        if key not in keys:
            yield _Fault("unknown", (*path, key), list(keys))
        elif each is None and any(_faults(None, keys[key], path)):
            del value[key]
        else:
            yield from _faults(each, keys[key], (*path, key))
    if not shape.__required_keys__ <= value.keys():
        yield from (_Fault("missing", (*path, key)) for key in keys if key in shape.__required_keys__ - value.keys())


def _of_union(members: list[list[_Fault]]) -> list[_Fault]:
    """What is wrong with the member that was meant, which a word such as `action` tells; or with them all."""
    if not all(members):
        return []
    meant = [faults for faults in members if all(each.kind != "word" for each in faults)]
    if not meant:
        return [each for faults in members for each in faults if each.kind == "word"]
    inside = [faults for faults in meant if len(faults[0].path) > min(len(each[0].path) for each in members)]
    if inside or meant[0][0].kind != "type":
        return (inside or meant)[0]
    return [each for faults in meant for each in faults]


def _worded(faults: list[_Fault]) -> str:
    # A misspelt key is named first, since it is also why another is missing.
    first = min(faults, key=lambda each: (each.kind != "unknown", each.kind == "missing"))
    if first.kind == "unknown":
        *path, key = first.path
        return f"{_place(path)} has no key {quoted(key)}; {suggest(str(key), first.allowed)}"
    if first.kind == "missing":
        missing = [each.path[-1] for each in faults if each.path[:-1] == first.path[:-1]]
        return f"{_place(first.path[:-1])} needs {listed(missing)}"
    forms = [form for each in faults if each.path == first.path for form in each.allowed]
    return f"{_place(first.path)} must be {listed(dict.fromkeys(forms), 'or')}"


def _place(path: Sequence[str | int]) -> str:
    return "".join(f"[{each}]" if isinstance(each, int) else f".{each}" for each in path)[1:] or "the body"
