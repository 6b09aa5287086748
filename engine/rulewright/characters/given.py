"""The values that are given for a sheet or a feature, and the defaults that complete them."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rulewright.language.expressions.evaluation import Expression
from rulewright.language.fields import Field, conform
from rulewright.language.inputs import match_name, read_all, read_some, with_default
from rulewright.language.nodes import Map, Node, Seq, Text, text_at
from rulewright.language.problems import Fault
from rulewright.language.values import Record, Value

from .changes import as_relative, change_of, outcome
from .state import NO_FIELDS, Values, full_name

REFILLS_TO = "refills_to"
_OUT_OF = re.compile(r"\s*(-?[0-9]{1,9})\s*/\s*([0-9]{1,9})\s*")


class PlacedFault(Fault):
    """A fault in something that was read from a file, with the node at fault."""

    def __init__(self, fault: Fault, node: Node) -> None:
        super().__init__(fault.message, fault.hint, fault.code)
        self.node = node


@contextmanager
def at(given: object) -> Iterator[None]:
    """Places any fault, if what was given came from a file and nothing within it is more to blame."""
    try:
        yield
    except Fault as fault:
        if isinstance(given, Text | Map | Seq) and not isinstance(fault, PlacedFault):
            raise PlacedFault(fault, given) from None
        raise


def is_blank(given: object) -> bool:
    return (
        given is None or (isinstance(given, str) and not given.strip()) or (isinstance(given, Text) and given.is_blank)
    )


def with_changes(
    declared: Mapping[str, Field],
    old: Mapping[str, Value],
    given: Any,
    owner: str,
    noun: str,
    default_from: Mapping[str, str] = NO_FIELDS,
) -> Record:
    """Values are set first, and then `+=` and `-=` work on what is there, or on what it would start as."""
    entries = given.items() if isinstance(given, Mapping) else ()
    relative = {key: change for key, value in entries if (change := as_relative(declared, key, value))}
    plain = {key: value for key, value in entries if key not in relative} if relative else given
    values = _with_set(declared, old, plain, owner, noun)
    for key, change in relative.items():
        start = {name: each.default for name, each in declared.items() if not each.required}
        start |= {name: values[other] for name, other in default_from.items() if other in values}
        with at(key):
            result = outcome(declared, {**start, **values}, change)
            values = _with_set(declared, values, {change.path: result}, owner, noun)
    return values


def _with_set(declared: Mapping[str, Field], old: Mapping[str, Value], given: Any, owner: str, noun: str) -> Record:
    fields = {**declared, **{key: with_default(declared[key], value) for key, value in old.items()}}
    try:
        return Record({**old, **read_some(given, fields, owner, noun)})
    except Fault:
        for key, value in given.items() if isinstance(given, Mapping) else ():
            with at(value if match_name(key, fields) else key):
                read_some({key: value}, fields, owner, noun)
        raise


def head_of(key: object) -> str:
    """The field that a key such as `saves.dex+` is about."""
    return re.split(r"[.\[]", change_of(str(key), None).path)[0]


def under(given: Mapping[Any, Any], word: str) -> tuple[dict[Any, Any], list[tuple[Any, Any]]]:
    """The rest, and the entries that stand under a key or follow it after a dot. With "" is what is no mapping."""
    rest, found = {}, []
    for key, value in given.items():
        if not match_name(head := head_of(key), [word]):
            rest[key] = value
        elif tail := str(key).strip()[len(head) :].removeprefix("."):
            found.append((placed_like(key, tail), value))
        else:
            found += value.items() if isinstance(value, Mapping) else [("", value)]
    return rest, found


def placed_like(key: object, text: str) -> str:
    return text_at(text, key.place) if isinstance(key, Text) else text


class Form:
    """A set of fields, as values are read for it."""

    def __init__(
        self,
        declared: Mapping[str, Field],
        refills: Mapping[str, object],
        formulas: Mapping[str, Expression],
        owner: str,
        noun: str,
        copies: Mapping[str, str] = NO_FIELDS,
    ) -> None:
        self.declared = declared
        self.refilling = {name: declared[name] for name in refills}
        self.formulas = formulas
        self.copies = copies
        self.about = owner, noun

    def changed(self, old: Values, given: Mapping[Any, Any]) -> Values:
        entries, full = under(given, REFILLS_TO) if REFILLS_TO not in self.declared else (dict(given), [])
        later = list(old.later)
        for key, value in list(entries.items()):
            name = match_name(key, self.refilling)
            if name and self.declared[name].type.kind == "integer" and (both := _OUT_OF.fullmatch(str(value))):
                entries[key] = both[1]
                full.append((key, both[2]))
            elif (name := match_name(head_of(key), self.formulas)) and name not in old.given:
                if self._is_partial(name, key, value):
                    later.append((name, key, entries.pop(key)))
                else:
                    later = [each for each in later if each[0] != name or each not in old.later]
        values = with_changes(self.declared, old.given, entries, *self.about, self.copies)
        refills_to = with_changes(self.refilling, old.refills_to, dict(full), self.about[0], "field that refills")
        return Values(values, tuple(later), refills_to)

    def _is_partial(self, name: str, key: object, value: Any) -> bool:
        in_parts = isinstance(value, Mapping) and self.declared[name].type.kind == "record"
        return in_parts or not match_name(key, [name]) or as_relative(self.declared, key, value) is not None

    def completed(self, values: Values, work_out: Callable[[Expression, dict[str, Value]], Value]) -> dict[str, Value]:
        """`work_out` gives the value of a default's formula, from the fields that are known so far."""
        known = dict(values.given)
        for name, other in self.copies.items():
            if name not in known and other in known:
                try:
                    known[name] = conform(known[other], self.declared[name].type)
                except Fault as fault:
                    raise fault.about(f"{name}, which starts as {other},") from None
        lacking = {
            name: each for name, each in self.declared.items() if name not in known and name not in self.formulas
        }
        known |= read_all({}, lacking, *self.about)
        for name, formula in self.formulas.items():
            try:
                known[name] = (
                    known[name] if name in known else conform(work_out(formula, known), self.declared[name].type)
                )
            except Fault as fault:
                where = f" at {formula.origin.place}" if formula.origin else ""
                raise fault.about(f"{self.about[0]}'s {name}, by its default_from{where}:") from None
            for _, key, value in (each for each in values.later if each[0] == name):
                known |= with_changes(self.declared, known, {key: value}, *self.about)
        return {name: known[name] for name in self.declared}

    def full(self, values: Values, known: Mapping[str, Value]) -> dict[str, Value]:
        return {full_name(name): values.refills_to.get(name, known[name]) for name in self.refilling}

    def as_given(self, known: Mapping[str, Value], full: Mapping[str, Value]) -> Values:
        """Of a character in play. A field that has only now come to refill goes back to what it is."""
        refills_to = {name: full.get(full_name(name), known[name]) for name in self.refilling}
        return Values(Record({name: known[name] for name in self.declared}), (), Record(refills_to))
