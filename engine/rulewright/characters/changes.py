"""Changes to a sheet as people type them: `hp=5`, `hp+=5` and `hp-=5`.

In a mapping, the second is `{"hp+": 5}`, which is what splitting at the = leaves, or `{"hp": "+=5"}`.
"""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from rulewright.language.expressions.dice_values import add_dice
from rulewright.language.fields import DICE, Field, Type
from rulewright.language.inputs import PLAIN_DASHES, match_name, read
from rulewright.language.problems import Fault, quoted, suggest
from rulewright.language.values import TableRow, Value, alike, as_text

_SIGNS = ("+", "-")
_SIGNED = re.compile(r"([-+])\s*([0-9].*)")
_COUNTED = ("integer", "number", "dice")


class Change(NamedTuple):
    path: str
    """Such as `hp`, `weapon.damage`, or with whose it is in front, `party.hp`."""
    sign: str
    """Empty to set the value."""
    value: Any

    @property
    def key(self) -> str:
        """Its key in a mapping of changes."""
        return self.path + self.sign

    def __str__(self) -> str:
        return f"{self.key}={as_text(self.value)}"


def read_change(text: str) -> Change:
    key, equals, value = text.partition("=")
    change = change_of(key, value)
    if not equals or not change.path:
        raise Fault(f"{quoted(text)} should be written name=value, name+=amount or name-=amount")
    return change


def change_of(key: str, value: Any) -> Change:
    key = key.strip()
    sign = key[-1:].translate(PLAIN_DASHES)
    return Change(key[:-1].rstrip(), sign, value) if sign in _SIGNS else Change(key, "", value)


def as_relative(declared: Mapping[str, Field], key: object, value: Any) -> Change | None:
    """None if the entry simply sets a value."""
    if not isinstance(key, str) or match_name(key, declared):
        typed = Change(str(key), "", value)
    elif (typed := change_of(key, value)).sign:
        return typed
    if isinstance(value, str) and value.lstrip().translate(PLAIN_DASHES).startswith(("+=", "-=")):
        sign, _, amount = value.partition("=")
        wanted = _type_at(declared, typed.path)
        if wanted and not (wanted.is_prose or wanted.item.is_prose or wanted.kind == "any"):
            return change_of(typed.path + sign.strip(), amount)
    return None


def outcome(declared: Mapping[str, Field], values: Mapping[str, Value], change: Change) -> Value:
    """What `+=` or `-=` makes of the value that it names. A list gains or loses items."""
    value, wanted = _found(declared, values, change.path)
    sign = 1 if change.sign == "+" else -1
    if wanted.kind not in (*_COUNTED, "list") or value is None:
        what = "has no value yet" if wanted.kind in (*_COUNTED, "list") else f"is {wanted.noun}"
        raise Fault(f"{change.path} {what}, so {change.sign}= cannot change it", f"set it, as in {change.path}=...")
    try:
        amount = read(change.value, {"list": wanted, "dice": DICE}.get(wanted.kind, Type(wanted.kind)))
    except Fault as fault:
        raise fault.about(f"the change to {change.path}") from None
    if wanted.kind == "dice":
        return add_dice(value, amount, sign)
    if wanted.kind != "list":
        return value + sign * amount
    if sign > 0:
        return (*value, *(amount or ()))
    left = list(value)
    for item in amount or ():
        if (at := next((at for at, each in enumerate(left) if alike(each, item)), None)) is None:
            raise Fault(f"{change.path} has no {quoted(as_text(item))} to take away")
        del left[at]
    return tuple(left)


def sign_notes(declared: Mapping[str, Field], given: Mapping[Any, Any], whose: str = "") -> list[str]:
    """`hp=+5` sets hp to 5, since stat blocks print numbers so. Whoever typed it may have meant to add."""
    notes = []
    for key, value in given.items():
        signed = _SIGNED.fullmatch(value.strip().translate(PLAIN_DASHES)) if isinstance(value, str) else None
        if signed and (wanted := _type_at(declared, str(key))) and wanted.kind in _COUNTED:
            sign, amount = signed.groups()
            now, verb = (amount, "add") if sign == "+" else (f"-{amount}", "take away")
            notes.append(f"{whose}{key} is set to {now}; to {verb}, write {whose}{key}{sign}={amount}")
    return notes


def _parts(path: str) -> list[str]:
    return path.replace("[", ".").replace("]", "").split(".")


def _type_at(declared: Mapping[str, Field], path: str) -> Type | None:
    wanted = Type("record", fields=declared)
    for part in _parts(path):
        if name := match_name(part, wanted.fields):
            wanted = wanted.fields[name].type
        elif wanted.kind == "list" and part.isdecimal():
            wanted = wanted.item
        else:
            return None
    return wanted


def _found(declared: Mapping[str, Field], values: Mapping[str, Value], path: str) -> tuple[Value, Type]:
    value: Value = values
    wanted = Type("record", fields=declared)
    for part in _parts(path):
        if name := match_name(part, wanted.fields):
            cells = value.cells if type(value) is TableRow else value or {}
            value, wanted = cells.get(name), wanted.fields[name].type
        elif type(value) is tuple and part in map(str, range(len(value))):
            value, wanted = value[int(part)], wanted.item
        else:
            hint = suggest(part, wanted.fields) if wanted.fields else ""
            raise Fault(f"there is nothing called {quoted(path)} to change", hint, "unknown-name")
    return value, wanted
