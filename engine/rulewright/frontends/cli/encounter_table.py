"""The table that a GM plays an encounter from."""

import shutil
import sys
import textwrap
from collections.abc import Container

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rulewright.api.encounters.shapes import EncounterView, ShownCharacter
from rulewright.characters.describing import CharacterJson
from rulewright.compiler.program import Program
from rulewright.language.problems import listed, printable
from rulewright.language.values import as_text

from .encounter_sheets import as_typed, at_a_glance, features_in_words, in_full
from .terminal import say

_PIPE_WIDTH = 110
_WIDEST = 40
_NARROWEST_SHEET = 30
_BETWEEN_COLUMNS = 3
_TITLES = ("", "Name", "Side", "Health", "Sheet", "Conditions")
_IF_USED = ("Side", "Health")
_MORE = "…"


def print_table(program: Program, view: EncounterView, everything: bool) -> None:
    turn = f"it is {view['turn']}'s turn" if view["turn"] else '"next" starts the next turn'
    say(f"{view['time']}: {turn}", bold=True)
    characters = view["characters"]
    hidden = {name for name, each in program.characters.conditions.items() if each.advanced and not everything}
    rows = {name: _cells(name, each, name == view["turn"], hidden) for name, each in characters.items()}
    titles = [title for title in _TITLES if title not in _IF_USED or any(row[title] for row in rows.values())]
    if everything:
        first_with: dict[str, str] = {}
        for name, row in rows.items():
            sheet = as_typed(characters[name])
            is_repeated = len(sheet) > _WIDEST and first_with.setdefault(sheet, name) != name
            row["Sheet"] = f"as {first_with[sheet]}" if is_repeated else sheet
    else:
        room = _width() - sum(_column_width(title, rows) for title in titles if title != "Sheet")
        for name, entries in at_a_glance(program, characters).items():
            rows[name]["Sheet"] = _fitted(entries, max(room, _NARROWEST_SHEET))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in titles:
        most = None if title == "Sheet" else _WIDEST
        table.add_column(title, overflow="fold", no_wrap=title in ("Name", *_IF_USED), max_width=most)
    for name, row in rows.items():
        style = "dim" if characters[name]["out"] else "bold" if name == view["turn"] else ""
        table.add_row(*(Text(printable(row[title])) for title in titles), style=style)
    _print(table)
    if any(row["Sheet"].endswith(_MORE) for row in rows.values()):
        say('"show NAME" has the rest of a sheet.', dim=True)
    if acting := view["turn"]:
        _print_actions(acting, characters[acting])
        _print_left_out(characters[acting], f" of {acting}")


def print_character(program: Program, name: str, character: ShownCharacter, everything: bool) -> None:
    cells = _cells(name, character, has_turn=False)
    health = cells["Health"] and f"health {cells['Health']}"
    say(", ".join(filter(None, (cells["Name"], cells["Side"], health))), bold=True)
    sheet = as_typed(character) if everything else "; ".join(in_full(program, character).values())
    _say_indented(sheet)
    if conditions := [each["text"] for each in character["conditions"]]:
        _say_indented(f"Conditions: {'; '.join(conditions)}")
    if features := features_in_words(program, character, everything):
        _say_indented(f"Features: {'; '.join(features.values())}")
    _print_actions(name, character)
    _print_left_out(character, "")


def _print_actions(name: str, character: ShownCharacter) -> None:
    """Those that can be taken come first."""
    if actions := sorted(character.get("actions", ()), key=lambda each: each["why_not"] is not None):
        say(f'{name}\'s actions, for "act":', bold=True)
    for each in actions:
        cost = ", ".join(f"{label} {as_text(amount)}" for label, amount in each["cost"].items())
        most = f"up to {each['up_to']} of " * (1 < (each["up_to"] or 0) < len(each["targets"] or ()))
        joining = "and" if (each["up_to"] or 0) > 1 else "or"
        targets = f"on {most}{listed(each['targets'], joining, most=5)}" if each["targets"] else ""
        details = [f"not now: {each['why_not']}"] if each["why_not"] else [cost and f"costs {cost}", targets]
        title = each["label"] + f" ({each['left']})" * bool(each["left"])
        _say_indented(" - ".join(filter(None, (title, "; ".join(filter(None, details))))), dim=bool(each["why_not"]))


def _print_left_out(character: CharacterJson, whose: str) -> None:
    if "left_out" in character:
        say(f"Left out{whose}, for you to play by hand: {'; '.join(character['left_out'])}")


def _say_indented(line: str, dim: bool = False) -> None:
    for part in textwrap.wrap(line, _width(), initial_indent="  ", subsequent_indent="    "):
        say(part, dim=dim)


def _cells(name: str, character: CharacterJson, has_turn: bool, hidden: Container[str] = ()) -> dict[str, str]:
    standing = " (out)" if character["out"] else " (defeated)" if character["defeated"] else ""
    standing = f" (from round {character['arrives']})" if "arrives" in character else standing
    health = character["health"]
    measures = (health["left"], health.get("most")) if health else ()
    return {
        "": "▶" * has_turn,
        "Name": name + standing,
        "Side": character["side"] or "",
        "Health": "/".join(as_text(each) for each in measures if each is not None),
        "Conditions": "\n".join(each["text"] for each in character["conditions"] if each["name"] not in hidden),
    }


def _width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_WIDTH


def _column_width(title: str, rows: dict[str, dict[str, str]]) -> int:
    lines = [title, *(line for row in rows.values() for line in row[title].splitlines())]
    return min(_WIDEST, max(map(cell_len, lines))) + _BETWEEN_COLUMNS


def _fitted(entries: list[str], room: int) -> str:
    """As many as fit on one line, and at least one."""
    if cell_len(whole := "; ".join(entries)) <= room or len(entries) == 1:
        return whole
    shown = entries[:1]
    for each in entries[1:]:
        if cell_len("; ".join([*shown, each, _MORE])) <= room:
            shown.append(each)
    return "; ".join([*shown, _MORE])


def _print(table: Table) -> None:
    console = Console(width=_width(), markup=False, emoji=False, highlight=False)
    if console.is_terminal and not console.no_color:
        console.print(table)
    else:
        for line in console.render_lines(table):
            say("".join(segment.text for segment in line).rstrip())
