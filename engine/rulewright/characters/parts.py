"""The parts of the characters' state that something can read or write. `access` works them out."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Parts:
    fields: frozenset[str] = frozenset()
    """Stored fields of the sheet; a formula stands for those that it is worked out from."""
    conditions: frozenset[str] = frozenset()
    clock: bool = False
    roster: bool = False
    """Who there is, in what order and on what side: it finds characters beyond those that it is given."""

    def __or__(self, other: "Parts") -> "Parts":
        return Parts(
            self.fields | other.fields,
            self.conditions | other.conditions,
            self.clock or other.clock,
            self.roster or other.roster,
        )

    def __bool__(self) -> bool:
        return bool(self.fields or self.conditions or self.clock or self.roster)


class Access(NamedTuple):
    reads: Parts = Parts()
    writes: Parts = Parts()
    refuses: bool = False
    """It can reach a `require`."""

    def __or__(self, other: "Access") -> "Access":
        return Access(self.reads | other.reads, self.writes | other.writes, self.refuses or other.refuses)
