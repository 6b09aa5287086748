"""A grid writes what it shows, and loses nothing that it did not show."""

import copy

import pytest

import rulewright
from helpers import HEAD, fails
from rulewright.editing.changing import changed_draft
from rulewright.editing.documents import Document
from rulewright.editing.grids import grid_of

KIT = HEAD + "extends: fifth-edition\n"


def rows_of(source, table):
    return grid_of(Document(source).loaded.program.tables[table])["rows"]


def written(source, table, edit, opened_on=None):
    opened = rows_of(opened_on or source, table)
    edit(rows := copy.deepcopy(opened))
    return changed_draft(source, None, {"action": "set_rows", "table": table, "rows": rows, "opened": opened})["source"]


def table(*lines):
    return "\n      ".join([f"{HEAD}tables:\n  t:\n    rows:", *lines]) + "\n"


def swap_rows(rows):
    rows[0], rows[1] = rows[1], rows[0]


def swap_cells(rows):
    rows[0]["cells"], rows[1]["cells"] = rows[1]["cells"], rows[0]["cells"]


@pytest.mark.parametrize("swap", [swap_rows, swap_cells])
def test_comments_move_with_their_rows(swap):
    key, map_, rope = ["# the cellar's", "- Key  # iron"], ["# torn", "# and wet", "- Map"], ["- Rope  # 10 m"]
    assert written(table(*key, *map_, *rope), "t", swap) == table(*map_, *key, *rope)


def test_comments_stay_with_rows_that_exchange_their_keys():
    def exchange(rows):
        rows[0]["cells"][0], rows[1]["cells"][0] = "4-6", "1-3"

    assert written(table("1-3: Key  # iron", "4-6: Map  # torn"), "t", exchange) == table(
        "4-6: Key  # iron", "1-3: Map  # torn"
    )


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        (
            ["1: &it Key", "2: *it  # again"],
            lambda rows: rows[0]["cells"].__setitem__(1, "Map"),
            ["1: Map", "2: Key  # again"],
        ),
        (
            ["1: &it Key", "2: *it  # again"],
            lambda rows: rows[1]["cells"].__setitem__(1, "Map"),
            ["1: &it Key", "2: Map  # again"],
        ),
        (["- &it Key, iron", "- Map", "- *it"], lambda rows: rows.pop(0), ["- Map", "- 'Key, iron'"]),
        (["- &it {result: Key}", "- *it", "- Map"], list.reverse, ["- Map", "- &it {result: Key}", "- {result: Key}"]),
    ],
)
def test_a_cell_that_others_copy_changes_alone(before, edit, after):
    assert written(table(*before), "t", edit) == table(*after)


def test_rows_that_the_grid_never_showed_stay():
    draft = (
        KIT
        + "tables:\n  weapons:\n    rows:\n      flail: {damage: 1d8, damage_type: cold}  # Bo's\n      club: {damage: 2d4, damage_type: cold}\n"
    )
    source = written(
        draft,
        "weapons",
        lambda rows: rows.append({"was": None, "cells": ["Net", *rows[0]["cells"][1:]]}),
        opened_on=KIT,
    )
    assert source.startswith(draft + "      net:\n") and "remove" not in source


def test_a_bases_row_is_removed_or_the_reason_is_given():
    draft = HEAD + "extends: only-war\n"
    with fails("bad-input", "nothing was written", "has no row for 1-10"):
        written(draft, "locations", lambda rows: rows.pop(0))

    def widen(rows):
        rows.pop(0)
        rows[0]["cells"][0] = "1-20"

    assert "head" not in rulewright.loads(written(draft, "locations", widen)).odds("locations")["location"]
    own = KIT + "tables:\n  weapons:\n    rows:\n      dagger: {damage: 2d4, damage_type: cold}\n"
    source = written(own, "weapons", lambda rows: rows.remove(next(row for row in rows if row["cells"][0] == "dagger")))
    assert source == KIT + "tables:\n  weapons:\n    remove: [dagger]\n"


COLUMNS = """tables:
  t:
    columns:
      damage: dice
      kind: {one_of: [cold_iron, piercing], default: piercing}
      light: {type: boolean, default: false}
      price: {type: integer, default: 0}
      tags: {type: list, of: {one_of: [thrown, two_handed]}, default: []}
    rows:
      club: {damage: 1d4}
"""


def test_cells_are_read_as_a_paste_is():
    def add(*cells):
        return written(HEAD + COLUMNS, "t", lambda rows: rows.append({"was": None, "cells": cells}))

    source = add("Boar Spear", "7 (2d6)", "Cold Iron", "x", "1,500", "Thrown, Two-handed")
    found = rulewright.loads(source).roll("t", {"key": "boar_spear"}).outputs
    assert found == {
        "damage": "2d6",
        "kind": "cold_iron",
        "light": True,
        "price": 1500,
        "tags": ["thrown", "two_handed"],
    }
    assert add("Pin", "1", "—", "-").endswith("      pin: 1\n")
    with fails("bad-input", "nothing was written", 'did you mean "piercing"'):
        add("Pin", "1", "Percing")


def test_a_draft_with_a_slip_is_to_be_mended_first():
    change = {"action": "change_entry", "keys": ["options", "vacuum_damage"]}
    with fails("bad-input", "mend line 5 of the draft first"):
        changed_draft(HEAD + "extends: only-war\ndescription: Ours: grim\n", rulewright.load("only-war"), change)
