"""Joins the lines of a function, without those that are dead, and with long parts as functions of their own."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from .expressions import VARIABLE

if TYPE_CHECKING:
    from .translation import Translation

_SET = re.compile(r"\b(v\d+)=(?!=)")
_WORTH_A_FUNCTION = 200


class Line(NamedTuple):
    text: str
    target: str | None
    """The variable that it sets, if it does nothing else."""
    arm: tuple[int, int] | None
    """If it is run only for one feature: which choice among features that is, and which arm."""


def assembled(translation: "Translation", lines: list[Line], result: str, inputs: Iterable[str]) -> str:
    """V8 never optimises a very long function, and starts again whenever a part of one is first reached."""
    lines = _live(lines, result)
    parts = [(arm, "".join([f"{each.text}\n" for each in own])) for arm, own in groupby(lines, lambda each: each.arm)]
    users: dict[str, set[int | None]] = {name: {None} for name in (*inputs, *VARIABLE.findall(result))}
    for arm, text in parts:
        for name in VARIABLE.findall(text):
            users.setdefault(name, set()).add(arm and arm[0])
    texts = []
    for arm, text in ((arm, text.replace("}else{\n}", "}")) for arm, text in parts):
        stays = not arm or len(text) < _WORTH_A_FUNCTION or "break steps" in text
        texts.append(text if stays else _as_a_call(translation, text, users))
    return "".join(texts)


def _live(lines: list[Line], result: str) -> list[Line]:
    """Most of what goes is text for people, and values that only a trace would show."""
    sources: dict[str | None, list[str]] = {None: [result]}
    for text, target, _ in lines:
        sources.setdefault(target, []).append(text)
    live: set[str | None] = {None}
    pending = sources[None]
    while pending:
        for name in set(VARIABLE.findall(pending.pop())) - live:
            live.add(name)
            pending += sources.get(name, ())
    return [each for each in lines if each.target in live]


def _as_a_call(translation: "Translation", text: str, users: dict[str, set[int | None]]) -> str:
    """Variables that are used outside its choice go in as arguments, and come back through `handed`."""
    names = list(dict.fromkeys(VARIABLE.findall(text)))
    shared = [name for name in names if len(users[name]) > 1]
    changed = [name for name in dict.fromkeys(_SET.findall(text)) if name in shared]
    own = ",".join(["t", *(name for name in names if name not in shared)])
    handing = "".join(f"handed[{at}]={name};" for at, name in enumerate(changed))
    taking = "".join(f"{name}=handed[{at}];" for at, name in enumerate(changed))
    shared += ["hand"] * translation.has_personal_answers
    return f"{translation.define(shared, f'let {own};{text}{handing}')}({','.join(shared)});{taking}\n"
