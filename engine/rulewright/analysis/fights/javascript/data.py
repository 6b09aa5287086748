"""Values as JSON for the runtime, and back. Whatever a ruleset spells travels this way, and never as code."""

import json
import math
from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import Any, Generic, TypeVar

from rulewright.language.dice.terms import Dice, Modifier, Term
from rulewright.language.fields import Field, Type
from rulewright.language.keys import KeyIndex
from rulewright.language.values import Catalogue, Record, TableRow, Value, Who

from .inference import LARGEST

Key = TypeVar("Key", bound=Hashable)


class Untranslatable(Exception):
    """Its argument is one of the reasons that `simulator.py` has words for."""


class Numbering(dict[Key, int], Generic[Key]):
    """Gives each new key the next number."""

    def __missing__(self, key: Key) -> int:
        self[key] = len(self)
        return self[key]


class Data:
    def __init__(self) -> None:
        self.names = Numbering[str]()
        self.constants = Numbering[str]()
        self.tables = Numbering[Catalogue]()
        self.members: Mapping[str, object] | None = None
        """While sheets are being encoded, those who are in the fight."""
        self._catalogues: list[Any] = []
        self.slot("key"), self.slot("expired")

    def slot(self, name: str) -> str:
        """A record's field as a property."""
        return f"p{self.names[name]}"

    def constant(self, value: Value) -> str:
        return self.sent(self.encoded(value))

    def sent(self, encoded: Any) -> str:
        return f"k{self.constants[json.dumps(encoded)]}"

    def encoded(self, value: Value) -> Any:
        match value:
            case None | bool() | str():
                return value
            case int():
                if abs(value) > LARGEST:
                    raise Untranslatable("large")
                return value
            case Type():
                return self._type(value)
            case tuple() | list():
                return [self.encoded(each) for each in value]
            case Record():
                return {self.slot(name): self.encoded(each) for name, each in value.entries.items()}
            case Fraction():
                over, under = map(self.encoded, value.as_integer_ratio())
                return over if under == 1 else {"$": "fraction", "over": over, "under": under}
            case Dice():
                return {"$": "dice", "terms": list(map(self._term, value.terms)), "bonus": self.encoded(value.bonus)}
            case TableRow():
                overrides = self.encoded(value.overrides)
                return {"$": "row", "table": self.tables[value.table], "key": value.key, "overrides": overrides}
            case Who():
                is_stranger = self.members is not None and value.name not in self.members
                return {"$": "stranger" if is_stranger else "character", "name": value.name}
            case KeyIndex():
                spans = [[*(None if math.isinf(end) else end for end in span), arm] for span, arm in value.spans]
                return {"spans": self.encoded(spans), "words": self.map(value.words)}
        raise Untranslatable("unknown")

    def map(self, entries: Mapping[Any, Value]) -> Any:
        return {"$": "map", "pairs": self.encoded(list(entries.items()))}

    def _term(self, term: Term) -> Any:
        count, sides = self.encoded(term[:2])
        modifiers = [{**each._asdict(), "number": self.encoded(each.number)} for each in term.modifiers]
        return {"count": count, "sides": sides, "fudge": term.fudge, "modifiers": modifiers, "sign": term.sign}

    def _type(self, wanted: Type) -> Any:
        ends: dict[str, Any] = {"low": wanted.low, "high": wanted.high}
        parts = {name: self.encoded(end) for name, end in ends.items() if end is not None and abs(end) <= LARGEST}
        if wanted.table:
            return {"kind": "row", "optional": wanted.optional, "table": self.tables[wanted.table]}
        given = {"optional": wanted.optional, "choices": wanted.choices, "of": wanted.of, "simple": wanted.simple}
        parts |= {name: self.encoded(each) for name, each in given.items() if each}
        return {"kind": wanted.kind, **parts, **({"fields": self.fields(wanted.fields)} if wanted.fields else {})}

    def fields(self, fields: Mapping[str, Field]) -> list[Any]:
        return [
            {"slot": self.slot(name), "type": self._type(each.type)}
            | ({} if each.required else {"default": self.encoded(each.default)})
            for name, each in fields.items()
        ]

    def text(self, kinds: list[Any]) -> str:
        """All of it. Encoding one table's rows may bring in another table."""
        while len(self._catalogues) < len(self.tables):
            table = list(self.tables)[len(self._catalogues)]
            rows = [[key, label, self.encoded(table.cells[key])] for key, label in table.labels.items()]
            columns = self.fields(table.columns)
            self._catalogues.append({"rows": rows, "spellings": list(table.by_spelling.items()), "columns": columns})
        rest = json.dumps({"names": list(self.names), "catalogues": self._catalogues, "kinds": kinds})
        return f'{rest[:-1]}, "constants": [{", ".join(self.constants)}]}}'

    def decoded(self, sent: Any) -> Value:
        match sent:
            case list():
                return tuple(map(self.decoded, sent))
            case {"$": "fraction"}:
                return Fraction(sent["over"], sent["under"])
            case {"$": "dice"}:
                terms = (
                    Term(each["count"], each["sides"], each["fudge"], _modifiers(each["modifiers"]), each["sign"])
                    for each in sent["terms"]
                )
                return Dice(tuple(terms), self.decoded(sent["bonus"]))
            case {"$": "row"}:
                table, given = list(self.tables)[sent["table"]], self.decoded(sent["overrides"])
                return TableRow(
                    table, sent["key"], Record({each: given[each] for each in table.columns if each in given})
                )
            case {"$": "character"}:
                return Who(sent["name"])
            case dict():
                names = list(self.names)
                return Record({names[int(slot[1:])]: self.decoded(each) for slot, each in sent.items()})
        return sent


def _modifiers(sent: list[Any]) -> tuple[Modifier, ...]:
    return tuple(Modifier(**each) for each in sent)
