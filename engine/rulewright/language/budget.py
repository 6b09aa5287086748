"""Holds the values and the work of a run to its limits."""

from contextvars import ContextVar
from fractions import Fraction

from .limits import DEFAULT_LIMITS, Limits, exceeded
from .values import Number, Record, Value

_CHARACTERS_AN_ITEM = 20


class Budget:
    """The limits of one load, run or analysis, and the work that it has left. It is in force inside `with`."""

    __slots__ = ("_token", "limits", "warnings", "work_left")

    def __init__(self, limits: Limits, work: int | None = None) -> None:
        self.limits = limits
        self.work_left = limits.work if work is None else work
        self.warnings: tuple[str, ...] = ()
        """About values that were read while it was in force."""

    def __enter__(self) -> "Budget":
        self._token = _IN_FORCE.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _IN_FORCE.reset(self._token)

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings += (warning,)

    def spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise exceeded(self.limits, "work")

    def number(self, number: Number) -> Number:
        digits = self.limits.number_digits
        largest = max(abs(number.numerator), number.denominator)
        if largest.bit_length() > 3 * digits and largest >= 10**digits:
            raise exceeded(self.limits, "number_digits")
        if type(number) is Fraction:
            self.spend(8)
            return number.numerator if number.denominator == 1 else number
        return number

    def text(self, text: str) -> str:
        if len(text) > self.limits.text_length:
            raise exceeded(self.limits, "text_length")
        self.spend(len(text) // _CHARACTERS_AN_ITEM)
        return text

    def sized(self, value: Value) -> Value:
        """Charge for handling a list or a record, whatever is nested in it included."""
        if type(value) is tuple or type(value) is Record:
            self.spend(self._size(value, 1))
        return value

    def _size(self, value: Value, depth: int) -> int:
        if depth > self.limits.nesting:
            raise exceeded(self.limits, "nesting")
        size, most = len(value), self.limits.list_size
        for item in value if type(value) is tuple else value.entries.values():
            kind = type(item)
            if kind is str:
                size += len(item) // _CHARACTERS_AN_ITEM
            elif kind is tuple or kind is Record:
                size += self._size(item, depth + 1)
            elif kind is Fraction:
                self.spend(8)
            if size > most:
                raise exceeded(self.limits, "list_size")
        return size


# Outside every scope work never runs out, so one caller cannot use up another's work.
_IN_FORCE = ContextVar("budget", default=Budget(DEFAULT_LIMITS, 10**30))  # noqa: B039
budget = _IN_FORCE.get
"""Gives the budget in force. Operators and functions find it here, since simpleeval hands them only values."""
