"""Stands in for rpds-py, which jsonschema needs and which has no wheel for Pyodide. Each change makes a copy."""

from collections.abc import Mapping
from typing import Any


class HashTrieMap(dict[Any, Any]):
    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    @classmethod
    def convert(cls, given: Mapping[Any, Any]) -> "HashTrieMap":
        return given if isinstance(given, cls) else cls(given)

    def insert(self, key: Any, value: Any) -> "HashTrieMap":
        return HashTrieMap({**self, key: value})

    def update(self, other: Mapping[Any, Any]) -> "HashTrieMap":  # type: ignore[override]
        return HashTrieMap({**self, **other})

    def remove(self, key: Any) -> "HashTrieMap":
        left = HashTrieMap(self)
        del left[key]
        return left


class HashTrieSet(frozenset[Any]):
    def insert(self, item: Any) -> "HashTrieSet":
        return HashTrieSet({*self, item})

    def update(self, other: frozenset[Any]) -> "HashTrieSet":
        return HashTrieSet(self | other)

    def discard(self, item: Any) -> "HashTrieSet":
        return HashTrieSet(self - {item})


class List(tuple[Any, ...]):
    def push_front(self, item: Any) -> "List":
        return List((item, *self))
