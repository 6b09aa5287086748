"""Parts of a program that are compiled when they are first needed, and that stand in for the finished thing."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Later(Generic[T]):
    """An object whose attributes are those of what `make` gives. That must give the same one each time."""

    def __init__(self, make: Callable[[], T]) -> None:
        self.make = make

    def __getattr__(self, name: str) -> Any:
        return getattr(self.make(), name)


class LaterItems(Sequence[T]):
    def __init__(self, makers: Sequence[Callable[[], T]]) -> None:
        self.makers = makers

    def __getitem__(self, at: Any) -> Any:
        return [make() for make in self.makers[at]] if isinstance(at, slice) else self.makers[at]()

    def __len__(self) -> int:
        return len(self.makers)


class LaterEntries(Mapping[str, T]):
    def __init__(self, make: Callable[[], Mapping[str, T]]) -> None:
        self.make = make

    def __getitem__(self, name: str) -> T:
        return self.make()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.make())

    def __len__(self) -> int:
        return len(self.make())
