"""Tables as books, blogs and other programs lay them out, and the guesses that reading them takes."""

import json
from fractions import Fraction

import pytest

import rulewright
from helpers import cli


def imported(folder, name, text, flags=""):
    (folder / name).write_text(text, encoding="utf-8")
    ran = cli(f"import {name} -o out.yaml --force {flags}")
    assert ran.code == 0, ran.err
    return rulewright.load("out.yaml"), ran.err


FIVE = {
    "blank header": ("t.md", "| | | | |\n|-|-|-|-|\n|1|Oak|4|Yew|\n|2|Ash|5|Fir|\n|3|Elm| | |\n"),
    "blank header, across": ("t.md", "| | | | | | |\n|-|-|-|-|-|-|\n|1|Oak|2|Ash|3|Elm|\n|4|Yew|5|Fir|||\n"),
    "no header": ("t.md", "|1|Oak|\n|-|-|\n|2|Ash|\n|3|Elm|\n|4|Yew|\n|5|Fir|\n"),
    "side by side in a spreadsheet": ("t.csv", "1,Oak,4,Yew\n2,Ash,5,Fir\n3,Elm,,\n"),
    "two columns of text": ("t.txt", "1 Oak 4 Yew\n2 Ash 5 Fir\n3 Elm\n"),
    "three columns of text": ("t.txt", "1. Oak   3. Elm   5. Fir\n2. Ash   4. Yew\n"),
    "Roll20": (
        "t.txt",
        "".join(f"!import-table-item --t --{each} --1 --\n" for each in ["Oak", "Ash", "Elm", "Yew", "Fir"]),
    ),
}


@pytest.mark.parametrize("layout", FIVE)
def test_one_table_in_many_layouts(folder, layout):
    rules, _ = imported(folder, *FIVE[layout])
    assert [rules.roll("t", dice=[face]).value for face in range(1, 6)] == ["Oak", "Ash", "Elm", "Yew", "Fir"]
    assert set(rules.odds("t")["result"].values()) == {Fraction(1, 5)}


def test_numbers_inside_rows_part_nothing_under_a_die_or_a_choice(folder):
    rows = "1 Room 3 North\n2 Room 4 South\n"
    assert "side by side" in imported(folder, "t.txt", rows)[1]
    for text, flags in ((f"d2 Door\n{rows}", ""), (rows, "--roll-column 1")):
        assert imported(folder, "t.txt", text, flags)[0].roll("t", dice=[2]).value == "Room 4 South"


def test_a_wrapped_line_may_start_with_a_number_under_a_title_and_a_header(folder):
    text = "Omens\nd3 Omen\n1 A crow that circles\n2 times, then falls.\n2 A bell, some\n40 feet away.\n3 Frost.\n"
    rules, _ = imported(folder, "t.txt", text)
    assert list(rules.odds("t")["result"]) == [
        "A bell, some 40 feet away.",
        "A crow that circles 2 times, then falls.",
        "Frost.",
    ]
    written = (folder / "out.yaml").read_text()
    assert ("name: Omens" in written, "d3 Omen" in written) == (True, False)


def test_two_dice_read_as_digits(folder):
    rules, _ = imported(folder, "t.md", "|d4;d6|Find|\n|-|-|\n|1-3;1-6|Dust|\n|4;1-5|Tin|\n|4;6|Gold|\n")
    assert rules.odds("t")["result"] == {"Dust": Fraction(3, 4), "Tin": Fraction(5, 24), "Gold": Fraction(1, 24)}


def test_rolls_that_run_along_the_rows(folder):
    rules, notes = imported(folder, "t.csv", "Season,Rain,Fog,Sun\nSpring,1-4,5,6\nSummer,-,1,2-6\n")
    assert rules.odds("t_summer")["result"] == {"Fog": Fraction(1, 6), "Sun": Fraction(5, 6)}
    assert rules.odds("t_spring")["result"]["Rain"] == Fraction(2, 3)
    assert "each row became a table" in notes


def test_roll20_weights_and_escapes(folder):
    text = "!import-table --Sky --hide\n!import-table-item --Sky --Hail <%%91%%>big<%%93%%> --3 --http://x\n"
    rules, _ = imported(folder, "t.txt", text + "!import-table-item --Sky ---5 degrees\n")
    assert rules.odds("sky")["result"] == {"Hail [big]": Fraction(3, 4), "-5 degrees": Fraction(1, 4)}


def test_a_link_with_no_name_is_not_shown_as_its_id(folder):
    results = [{"range": [1, 1], "description": "Take @UUID[Item.Zx81Qw93Er75Ty64]"}]
    rules, notes = imported(folder, "t.json", json.dumps({"name": "T", "formula": "1d1", "results": results}))
    assert (rules.roll("t").value, "has no name" in notes) == ("Take (a link with no name)", True)


@pytest.mark.parametrize("first", ["1", "Mule"])
def test_columns_with_no_header_get_plain_names(folder, first):
    rules, _ = imported(folder, "t.txt", f"{first}\tSlow\t8\tHay\n{'2' if first == '1' else 'Pony'}\tFast\t30\tOats\n")
    outputs = rules.roll("t", dice=[1]).outputs
    assert (list(outputs)[:3], list(outputs.values())[-1]) == (["result", "column_2", "column_3"], "Hay")


MOUNTS = "Legs,Name,Weight,Speed\n1,Hopper,1,10\n2,Strider,3,30\n"


def test_each_guess_is_said_and_can_be_chosen_otherwise(folder):
    rules, notes = imported(folder, "t.csv", MOUNTS)
    assert rules.roll("t", {"key": "strider"}).outputs == {"legs": 2, "weight": 3, "speed": 30}
    assert ("--key-column" in notes, "--weight-column" in notes) == (True, True)
    for flags, chance in {
        "--roll-column legs": Fraction(1, 2),
        "--weight-column Weight": Fraction(3, 4),
        "--weight-column 1": Fraction(2, 3),
        "--key-column none --roll-column none --weight-column none": Fraction(1, 2),
    }.items():
        rules, notes = imported(folder, "t.csv", MOUNTS, flags)
        assert (rules.odds("t")["name"]["Strider"], notes) == (chance, ""), flags
    assert (
        imported(folder, "t.csv", MOUNTS, "--key-column Speed")[0].roll("t", {"key": 30}).outputs["name"] == "Strider"
    )


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        ("Level,Title\n1,Squire\n2,Knight\n", "--roll-column"),
        ("Range,Name\n40,Ada\n17,Bo\n", "--key-column"),
        ("Item,Weight\nRope,2\nAnvil,50\n", "--weight-column"),
    ],
)
def test_a_doubtful_column_is_noted(folder, text, flag):
    assert flag in imported(folder, "t.csv", text)[1]


def test_a_column_that_is_not_there_lists_those_that_are(folder):
    (folder / "t.csv").write_text(MOUNTS)
    ran = cli("import t.csv --key-column Mount")
    assert (ran.code, "Legs, Name, Weight, Speed or none" in ran.err) == (2, True)
    assert "only one of them" in cli("import t.csv --key-column Name --roll-column Legs").err
