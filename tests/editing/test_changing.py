"""From a ruleset read in words to the YAML that changes it."""

import random

import pytest

import rulewright
from editing_helpers import text_of
from helpers import HEAD, cli, fails
from rulewright.api.rulesets import program_of
from rulewright.api.testing import run_examples
from rulewright.editing.changing import changed_draft
from rulewright.editing.reading import reading

DRAFT = f"""# My table's rules.
{HEAD}extends: only-war   # the book

options:
    # agreed in May
    toxic_per_hit: true

# The end.
"""
OWN = f"""{HEAD}tables:
  loot:
    roll: 1d6
    rows:
      1-3: A key  # the cellar's
      4-6: A map
  moods:
    rows: [Calm, Angry]
procedures:
  p:
    outputs: {{x: integer}}
    steps: [{{set: {{x: 1}}}}, {{set: {{x: x * 3}}}}]
"""


def pieces(piece):
    for each in piece.get("under", piece.get("sections")):
        yield each
        yield from pieces(each)


def read(source):
    return reading(program_of(rulewright.loads(source, name="draft")))


def press(source, words, title, under=None):
    """The draft after a press beside the first piece that has this name, or starts with these words."""
    whole = read(source)
    whole = next(each for each in pieces(whole) if each["name"] == under) if under else whole
    piece = next(each for each in pieces(whole) if each["name"] == words or each["text"].startswith(words))
    return changed_draft(source, None, next(offer["change"] for offer in piece["offers"] if offer["title"] == title))


def typed(done, text):
    """The draft once this is typed over the selection."""
    lines, (start, end) = done["source"].split("\n"), done["selection"].values()
    line = lines[start["line"] - 1]
    lines[start["line"] - 1] = line[: start["column"] - 1] + text + line[end["column"] - 1 :]
    return "\n".join(lines)


def damage(source, **inputs):
    return rulewright.loads(source).run("attack", {"weapon": "1d10", **inputs}, dice=[5]).outputs["damage"]


def keeps(before, after):
    remaining = iter(after.splitlines())
    return all(line in remaining for line in before.splitlines())


def test_a_changed_step_starts_from_the_base_with_the_cursor_in_it_and_the_draft_as_typed():
    done = press(DRAFT, "total", "Change this step", "one_hit")
    assert "    replace: total\n    steps:\n      - id: total\n        set:\n          rolled: sum(" in done["source"]
    assert keeps(DRAFT, done["source"])
    assert damage(source := typed(done, " + 2")) == 7
    assert press(source, "total", "Change this step", "one_hit")["source"] == source
    assert damage(typed(press(source, "total", "Add a step after", "one_hit"), "set: {rolled: rolled * 2}")) == 14


def test_steps_are_added_and_removed():
    source = typed(press(DRAFT, "total", "Add a step before", "one_hit"), "set: {weapon_dice: [9]}")
    assert damage(source) == 9
    assert damage(press(source, "Set weapon dice to 9", "Remove this step")["source"]) == 5
    assert damage(typed(press(DRAFT, "attack", "Add a step at the end"), "set: {damage: 99}")) == 99
    assert damage(press(DRAFT, "swap", "Remove this step", "one_hit")["source"], degrees_of_success=8) == 5


def test_changing_a_step_keeps_the_drafts_changes_inside_it():
    source = typed(press(DRAFT, "add_up", "Add a step after", "attack"), "set: {damage: damage + 100}")
    assert damage(press(source, "hits", "Change this step", "attack")["source"]) == 105


def test_a_draft_in_braces_is_opened_up_only_where_it_must_be():
    source = typed(press(OWN, "Set x to 1", "Add a step after"), "set: {x: x + 1}")
    assert rulewright.loads(source).run("p").outputs == {"x": 6}
    assert keeps(OWN.rpartition("    steps")[0], source)


def test_a_default_is_selected_to_be_typed_over():
    done = press(DRAFT, "vacuum_damage", "Change the default")
    assert text_of(done["source"], done["selection"]) == "1d10+3"
    assert "    toxic_per_hit: true\n    vacuum_damage: 2d10\n" in typed(done, "2d10")
    assert damage(typed(press(DRAFT, "talent_bonus", "Change the default", "attack"), "4")) == 9


@pytest.mark.parametrize("name", ["only-war-kit", "fifth-edition"])
def test_whatever_is_copied_from_a_base_plays_as_it_did(name):
    base, chance = rulewright.load(name), random.Random(name)
    offers = [offer for piece in pieces(reading(program_of(base))) for offer in piece["offers"]]
    copying = [offer["change"] for offer in offers if offer["title"].startswith("Change")]
    source = None
    for change in {each.get("owner"): each for each in chance.sample(copying, 5)}.values():
        source = changed_draft(source, base, change)["source"]
    outcomes = run_examples(program_of(rulewright.loads(source))).outcomes
    assert {each.status for each in outcomes} == {"passed"}


def test_a_ruleset_that_the_draft_is_not_built_on_starts_a_new_one():
    change = {"action": "change_entry", "keys": ["options", "vacuum_damage"]}
    assert not changed_draft(DRAFT, rulewright.load("only-war"), change)["is_new"]
    done = changed_draft(OWN, rulewright.load("only-war+tough-hides"), change)
    assert done["is_new"] and "extends: [only-war, tough-hides]\n" in done["source"]


def set_rows(source, table, edit):
    rows = next(each["grid"]["rows"] for each in pieces(read(source)) if each["name"] == table and "grid" in each)
    edit(rows)
    return changed_draft(source, None, {"action": "set_rows", "table": table, "rows": rows})["source"]


def test_a_grid_writes_only_the_rows_that_differ():
    def split(rows):
        rows[1]["cells"] = ["4-5", "A map: torn"]
        rows += [{"was": None, "cells": [" 6 ", "{1d4} gems"]}, {"was": None, "cells": ["", ""]}]

    source = set_rows(OWN, "loot", split)
    assert "      1-3: A key  # the cellar's\n" in source and "4-6" not in source
    rolls = [rulewright.loads(source).roll("loot", dice=dice).outputs["result"] for dice in ([5], [6, 3])]
    assert rolls == ["A map: torn", "3 gems"]
    source = set_rows(OWN, "moods", lambda rows: rows.append({"was": None, "cells": ["2", "Sad"]}))
    assert rulewright.loads(source).odds("moods")["result"]["Sad"] == 0.5


def test_a_grid_adds_a_weapon_to_a_kit_and_says_what_it_cannot_do():
    draft = HEAD + "extends: only-war-kit\n"
    source = set_rows(
        draft, "weapons", lambda rows: rows.append({"was": None, "cells": ["Big Stick", *rows[0]["cells"][1:]]})
    )
    assert "big_stick" in rulewright.loads(source).describe()["sheet"]["weapon"]["one_of"]
    assert len(source.splitlines()) < 20
    with fails("bad-input", "nothing was written", "still uses the row"):
        set_rows(draft, "weapons", lambda rows: rows.remove(next(row for row in rows if row["cells"][0] == "rifle")))
    with fails("bad-input", "two rows have"):
        set_rows(draft, "weapons", lambda rows: rows.append(rows[0]))


def test_a_grid_of_the_base_alone_leaves_the_drafts_own_rows():
    base = rulewright.load("only-war-kit")
    rows = next(each["grid"]["rows"] for each in pieces(reading(program_of(base))) if each["name"] == "weapons")
    rows[0]["cells"][1] = "2d10"
    draft = (
        HEAD
        + "extends: only-war-kit\ntables:\n  weapons:\n    rows:\n      stick: {damage: 1d5}\n      knife: {damage: 1d4}\n"
    )
    source = changed_draft(draft, base, {"action": "set_rows", "table": "weapons", "rows": rows})["source"]
    assert source.startswith(draft + "      combat_shotgun:\n        damage: 2d10\n")


def test_a_run_is_kept_as_an_example_that_passes_until_the_rule_changes():
    inputs = {"attacker": {}, "target": {"wounds": 12}, "weapon": "1d10+3"}
    run = {"action": "keep_example", "part": "procedures", "name": "strike", "inputs": inputs}
    dice = rulewright.load("only-war").run("strike", inputs, seed=1).dice
    done = changed_draft(DRAFT, None, {**run, "options": {}, "answers": {}, "dice": dice})
    source = typed(done, "Mine")
    harder = typed(press(source, "total", "Change this step", "one_hit"), " + 2")
    for text, status in ((source, "passed"), (harder, "failed")):
        outcomes = run_examples(program_of(rulewright.loads(text))).outcomes
        assert [each.status for each in outcomes if each.name == "strike: Mine"] == [status]
    assert "target.wounds_taken: " in source


def test_an_unreadable_draft_is_left_alone():
    with fails("bad-input", "nothing was changed"):
        changed_draft(DRAFT + "tables: [", None, {"action": "add_at_end", "owner": "attack"})


def test_show_lists_the_ids_and_new_starts_from_one(folder):
    assert any(line.split()[:2] == ["buy_off", "Set"] for line in cli("show torg damage").out.splitlines())
    assert "the step to change is at line" in cli("new mine --extends torg --change damage.buy_off").out
    assert "replace: buy_off" in (folder / "mine.yaml").read_text()
    assert cli("new more --extends mine.yaml --change damage.buy_off").code == 0
    assert cli("test mine.yaml more.yaml").out.count("0 failed") == 2
    assert 'did you mean "buy_off"?' in cli("new wrong --extends torg --change damage.buyof").err
    assert "--extends" in cli("new wrong --change damage.buy_off").err
    assert not (folder / "wrong.yaml").exists()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("options: {void_damage:   1d6}  # ours\n", "options:\n  void_damage:   1d6  # ours\n  toxic_per_hit: false\n"),
        ("options: {} # none yet\n", "options: # none yet\n  toxic_per_hit: false\n"),
        (
            "options: {\n    # May\n    mine: {type: text, default: 'a, #b'},  # Bo's\n}\n",
            "options:\n  # May\n  mine: {type: text, default: 'a, #b'}  # Bo's\n  toxic_per_hit: false\n",
        ),
        (
            "options:\n    void_damage: 1d6\n# A\xa0note",
            "options:\n    void_damage: 1d6\n    toxic_per_hit: false\n# A\xa0note",
        ),
    ],
)
@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_press_leaves_the_rest_as_it_was_typed(before, after, mark, line_end):
    before, after = (f"{mark}{HEAD}extends: only-war\n{each}".replace("\n", line_end) for each in (before, after))
    done = changed_draft(before, None, {"action": "change_entry", "keys": ["options", "toxic_per_hit"]})
    assert done["source"] == after
    assert typed(done, "true") == after.replace("false", "true")


@pytest.mark.parametrize("step", ["fury_test", "attack.fury_test"])
def test_a_step_that_is_named_without_its_procedure_is_pointed_to(folder, step):
    assert "did you mean one_hit.fury_test?" in cli(f"new mine --extends only-war --change {step}").err


def test_an_entry_that_is_written_afresh_keeps_its_comment():
    draft = f"{HEAD}sheet:\n  grit: integer  # Bo's idea\n"
    done = changed_draft(draft, None, {"action": "change_entry", "keys": ["sheet", "grit"]})
    assert done["source"] == f"{HEAD}sheet:\n  grit:  # Bo's idea\n    type: integer\n    default: 0\n"


@pytest.mark.parametrize(
    ("before", "rows", "after"),
    [
        (
            ["# low", "1-3: Key  # cellar", "# high", "4-6: Map"],
            [(0, "1-2", "Key"), (1, "3-6", "Map")],
            ["# low", "1-2: Key  # cellar", "# high", "3-6: Map"],
        ),
        (
            ["# low", "- Key  # cellar", "- Rope", "- Map  # torn"],
            [(0, "1", "Key"), (None, "1", "Gem"), (2, "1", "Chart")],
            ["# low", "- Key  # cellar", "- Gem", "- Chart  # torn"],
        ),
    ],
)
def test_a_grid_leaves_rows_beside_their_comments(before, rows, after):
    before, after = ("\n      ".join([f"{HEAD}tables:\n  t:\n    rows:", *each]) + "\n" for each in (before, after))
    change = {"action": "set_rows", "table": "t", "rows": [{"was": was, "cells": cells} for was, *cells in rows]}
    assert changed_draft(before, None, change)["source"] == after
