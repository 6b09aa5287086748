"""A built-in function is one record. The fight player's runtime holds its JavaScript, under the name of `calculate`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from rulewright.language.fields import ANY, Type
from rulewright.language.values import Value

Body = TypeVar("Body", bound=Callable[..., Any])
Words = str | Mapping[int | None, str]
Result = Type | Callable[[Sequence[Type]], Type]


class Function(NamedTuple):
    usage: str
    help: str
    words: Words
    """How a use reads in a sentence, given its values; by how many there are, where that matters."""
    parameters: tuple[Type, ...]
    result: Result
    calculate: Callable[..., Value]
    optional: int = 0
    spreads: bool = False
    """It takes one list, or that list's items as separate arguments."""
    reads: tuple[str, ...] = ()
    """What it reads of characters, among side, roster and defeated. With any, it is given the cast first."""
    is_lowering: bool = False
    """`calculate` makes its tree at load, since it rolls dice or takes a name rather than a value."""

    def in_words(self, count: int) -> str:
        return self.words if isinstance(self.words, str) else self.words.get(count) or self.words.get(None, "")


FUNCTIONS: dict[str, Function] = {}


def built_in(
    usage: str, help: str, words: Words, parameters: tuple[Type, ...], result: Result, **more: Any
) -> Callable[[Body], Body]:
    def register(calculate: Body) -> Body:
        FUNCTIONS[usage.partition("(")[0]] = Function(usage, help, words, parameters, result, calculate, **more)
        return calculate

    return register


def lowered(usage: str, help: str, words: Words, values: int, optional: int = 0) -> Callable[[Body], Body]:
    return built_in(usage, help, words, (ANY,) * values, ANY, optional=optional, is_lowering=True)
