"""The table that a GM plays an encounter from."""

import sys
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rulewright.api.encounters.encounter import Encounter, history_of
from rulewright.characters.describing import CharacterJson, briefly
from rulewright.language.fields import Field
from rulewright.language.problems import printable
from rulewright.language.program import Program
from rulewright.language.values import as_text

from .terminal import say

_PIPE_WIDTH = 110
_SHORT = 40
_TITLES = ("", "Name", "Side", "Health", "Sheet", "Conditions")
_IF_USED = ("Side", "Health")


def print_table(encounter: Encounter, everything: bool) -> None:
    shown = encounter.show()
    turn = f"it is {shown['turn']}'s turn" if shown["turn"] else '"next" starts the next turn'
    say(f"{shown['time']}: {turn}", bold=True)
    rows = {
        name: _cells(history_of(encounter).program, name, character, name == shown["turn"], everything)
        for name, character in shown["characters"].items()
    }
    first_with: dict[str, str] = {}
    for name, row in rows.items():
        if len(row["Sheet"]) > _SHORT and first_with.setdefault(row["Sheet"], name) != name:
            row["Sheet"] = f"as {first_with[row['Sheet']]}"
    titles = [title for title in _TITLES if title not in _IF_USED or any(row[title] for row in rows.values())]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in titles:
        table.add_column(
            title, overflow="fold", no_wrap=title in ("Name", *_IF_USED), max_width=None if title == "Sheet" else 40
        )
    for name, row in rows.items():
        style = "dim" if shown["characters"][name]["out"] else "bold" if name == shown["turn"] else ""
        table.add_row(*(Text(printable(row[title])) for title in titles), style=style)
    console = Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH, markup=False, emoji=False, highlight=False)
    if console.is_terminal and not console.no_color:
        console.print(table)
    else:
        for line in console.render_lines(table):
            say("".join(segment.text for segment in line).rstrip())


def _cells(program: Program, name: str, character: CharacterJson, has_turn: bool, everything: bool) -> dict[str, str]:
    standing = " (out)" if character["out"] else " (defeated)" if character["defeated"] else ""
    health = character["health"]
    cells = (
        "▶" * has_turn,
        name + standing,
        character["side"] or "",
        ""
        if health is None
        else "/".join(as_text(each) for each in (health["left"], health["full"]) if each is not None),
        _whole_sheet(character) if everything else _sheet(program, character),
        "\n".join(each["text"] for each in character["conditions"]),
    )
    return dict(zip(_TITLES, cells, strict=True))


def _sheet(program: Program, character: CharacterJson) -> str:
    """By label, and without what is advanced or empty."""
    entries = []
    for name, field in program.characters.sheet.items():
        value = character["sheet"][name]
        if field.advanced or value is None or value is False or not (words := _in_words(value, field)):
            continue
        label, base = program.label_of(name, field), character["base"].get(name, value)
        modified = "" if base == value else f" (base {_unmodified(base, value)})"
        entries.append(label if value is True else f"{label} {words}{modified}")
    return "; ".join(entries)


def _unmodified(base: Any, value: Any) -> str:
    """Of a record, only the parts that are modified."""
    if not isinstance(base, dict):
        return briefly(base)
    return ", ".join(
        f"{briefly(key)} {_unmodified(each, value[key])}" for key, each in base.items() if each != value[key]
    )


def _in_words(value: Any, field: Field) -> str:
    if table := field.type.table:
        parts = dict(value) if isinstance(value, dict) else {"key": value}
        return table.labels[parts.pop("key")] + (f" ({briefly(parts)})" if parts else "")
    if field.type.item.table:
        return ", ".join(_in_words(each, Field(field.type.item)) for each in value)
    return briefly(value)


def _whole_sheet(character: CharacterJson) -> str:
    """By the names that `edit` takes."""
    return " ".join(
        f"{name}={_typed(value)}"
        + (f"({_unmodified(base, value)})" if (base := character["base"].get(name, value)) != value else "")
        for name, value in character["sheet"].items()
    )


def _typed(value: Any) -> str:
    if isinstance(value, dict):
        return ",".join(f"{key}:{_typed(each)}" for key, each in value.items() if each)
    if isinstance(value, list):
        return ",".join(f"{{{_typed(each)}}}" if isinstance(each, dict) else _typed(each) for each in value)
    return as_text(value)
