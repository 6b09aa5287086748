"""Reads a request's JSON, and holds it to its route's type."""

import json
from collections.abc import Sequence
from functools import cache, reduce
from operator import getitem
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails
from typing_extensions import is_typeddict

from rulewright import Error
from rulewright.language.problems import listed, quoted, suggest

from .routes import Operation

_DEEPEST = 100
_MOST_FAULTS = 100
_NOUNS = {
    "dict_type": "a JSON object",
    "list_type": "a JSON array",
    "string_type": "a JSON string",
    "int_type": "a JSON integer",
    "bool_type": "a JSON boolean",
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
    def __init__(self, request_type: type) -> None:
        self._type = request_type
        self._adapter: TypeAdapter[Any] = TypeAdapter(request_type)

    def checked(self, body: Any, nulls_dropped: bool = False) -> Any:
        try:
            return self._adapter.validate_python(body, strict=True, extra="forbid")
        except ValidationError as failure:
            faults = [_located(each, self._type) for each in failure.errors()[:_MOST_FAULTS]]
        # A null is the same as leaving its key out.
        nulls = {each.path for each in faults if each.value is None and each.is_key and each.kind != "extra_forbidden"}
        if nulls_dropped or not nulls:
            raise Error(_worded(faults))
        for *path, key in nulls:
            del reduce(getitem, path, body)[key]
        return self.checked(body, nulls_dropped=True)


@cache
def checker_of(operation: Operation) -> BodyChecker | None:
    """None for a route that takes no body."""
    return BodyChecker(operation.request_type) if operation.request_type else None


class _Fault(NamedTuple):
    kind: str
    path: tuple[str | int, ...]
    value: Any
    wanted: Any
    known_keys: list[str]
    member: str | None
    """A union fails once for each of its members. This is the one that was being tried."""

    @property
    def is_key(self) -> bool:
        return bool(self.path) and self.path[-1] in self.known_keys


def _located(error: ErrorDetails, wanted: Any) -> _Fault:
    """Follows pydantic's path through the types, to tell the body's keys from the names of a union's members."""
    path, keys, member = [], {}, None
    for step in error["loc"]:
        members = [each for each in get_args(wanted) if each is not NoneType] if _is_union(wanted) else [wanted]
        if len(members) > 1:
            wanted, member = next((each for each in members if each.__name__ == step), Any), str(step)
            continue
        keys = get_type_hints(members[0]) if is_typeddict(members[0]) else {}
        wanted = keys.get(str(step), Any) if keys else (Any, *get_args(members[0]))[-1]
        path.append(step)
    return _Fault(error["type"], tuple(path), error["input"], wanted, list(keys), member)


def _is_union(wanted: Any) -> bool:
    return get_origin(wanted) in (Union, UnionType)


def _worded(faults: list[_Fault]) -> str:
    not_meant = {each.member for each in faults if each.kind == "literal_error" and each.member}
    faults = [each for each in faults if each.member not in not_meant] or [
        each for each in faults if each.kind == "literal_error"
    ]
    # A misspelt key is named first, since it is also why another is missing.
    first = min(faults, key=lambda each: (each.kind != "extra_forbidden", each.kind == "missing"))
    if first.kind == "extra_forbidden":
        *path, key = first.path
        return f"{_place(path)} has no key {quoted(key)}; {suggest(str(key), first.known_keys)}"
    if first.kind == "missing":
        missing = [each.path for each in faults if (each.path[:-1], each.member) == (first.path[:-1], first.member)]
        return f"{_place(first.path[:-1])} needs {listed(path[-1] for path in missing)}"
    forms = [form for each in faults if each.path == first.path for form in _forms(each)]
    return f"{_place(first.path)} must be {listed(dict.fromkeys(forms), 'or')}"


def _forms(fault: _Fault) -> Sequence[str]:
    return get_args(fault.wanted) if fault.kind == "literal_error" else [_NOUNS.get(fault.kind, "valid text")]


def _place(path: Sequence[str | int]) -> str:
    return "".join(f"[{each}]" if isinstance(each, int) else f".{each}" for each in path)[1:] or "the body"
