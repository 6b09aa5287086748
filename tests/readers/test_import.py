import datetime
import json
import random
from fractions import Fraction

import openpyxl
import pytest
import yaml

import rulewright
from helpers import HEAD, cli


def bring_in(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    ran = cli(["import", *files, "-o", "out.yaml", "--force"])
    assert ran.code == 0, ran.err
    assert rulewright.check("out.yaml") == []
    return rulewright.load("out.yaml"), ran.err


def results(rules, table, *faces):
    return [rules.roll(table, dice=[face]).value for face in faces]


LOOT = {
    "loot.csv": 'd6,Item\n1-2,Café key\n3-5,"Rope, 50 ft"\n6,{gem}\n',
    "loot.tsv": "1–2\tCafé key\r\n3–5\tRope, 50 ft\r\n6\t{gem}".encode("utf-16"),
    "Loot.csv": "My loot;\n;\nRoll;Item\n01-02;Café key\n03-05;Rope, 50 ft\n06;{gem}\n".encode("cp1252"),
    "LOOT.csv": "1-2|Café key\n3-5|Rope, 50 ft\n6|{gem}",
    "loot_.csv": 'item,min,max\nCafé key,1,2\n"Rope, 50 ft",3,5\n{gem},6,6\n',
    "loot.txt": "01-02 Café key\n3 - 5. Rope,\n50 ft\n6: {gem}\n",
    "loot-.csv": 'Item,Weight\nCafé key,2\n"Rope, 50 ft",3\n{gem},\n',
    "notes.md": "# Loot\nSome words.\n\n| d6 | Item |\n|:-:|--|\n| 1-2 | *Café* key |\n| 3-5 | [Rope](x), 50 ft |\n| 6 | {gem} |\n",
}


@pytest.mark.parametrize("name", LOOT)
def test_one_table_in_many_shapes(folder, name):
    rules, _ = bring_in(folder, {name: LOOT[name]})
    assert rules.odds("loot")["result"] == {
        "Café key": Fraction(1, 3),
        "Rope, 50 ft": Fraction(1, 2),
        "{gem}": Fraction(1, 6),
    }


def test_a_workbook_gives_a_table_for_each_sheet_and_names_a_date(folder):
    book = openpyxl.Workbook()
    book.active.title = "Weather"
    for sheet, rows in (
        (book.active, [["2d4", "Sky"], ["2-4", "Rain"], [5, "Fog"], ["6-8", "Sun"]]),
        (book.create_sheet("Names"), [["Ada"], ["Bo"]]),
    ):
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    rules, _ = bring_in(folder, {"book.xlsx": (folder / "book.xlsx").read_bytes()})
    assert (rules.odds("weather")["result"]["Fog"], results(rules, "names", 1, 2)) == (Fraction(1, 4), ["Ada", "Bo"])
    book.active["A2"] = datetime.datetime(2026, 2, 4)
    book.save("book.xlsx")
    assert "turned a range into a date" in cli("import book.xlsx").err


@pytest.mark.parametrize("key", ["04-Mar", "2026-03-04", "3/4/2026", "46085"])
def test_a_range_that_became_a_date_is_an_error(folder, key):
    (folder / "t.csv").write_text(f"d6,Item\n1,a\n{key},b\n6,c\n")
    ran = cli("import t.csv -o out.yaml")
    assert (ran.code, "t.csv:3:" in ran.err, "date" in ran.err, (folder / "out.yaml").exists()) == (
        2,
        True,
        True,
        False,
    )


def test_an_empty_cell_shifts_nothing(folder):
    rules, _ = bring_in(folder, {"t.md": "|d2|A|B|\n|-|-|-|\n|1|x|y|\n|2||rope|\n"})
    assert rules.roll("t", dice=[2]).outputs == {"a": "", "b": "rope"}


def test_a_blank_weight_is_1(folder):
    rules, _ = bring_in(folder, {"t.csv": "name,weight\na,\nb,3\n"})
    assert rules.odds("t")["result"] == {"a": Fraction(1, 4), "b": Fraction(3, 4)}


def test_a_missing_row_is_reported_and_marked(folder):
    rules, notes = bring_in(
        folder, {"t.md": "## Seeds\n|d100|Effect|\n|-|-|\n|01-70|Weeds. 71-80 A tree.|\n|81-00|A well|\n|||\n"}
    )
    assert "t.md:5: no row holds 71-80" in notes
    assert results(rules, "seeds", 75, 100) == ["(missing from the source)", "A well"]


def test_markdown_with_several_roll_columns_and_tables(folder):
    text = "# Gear\n|Minor|Major|Item|\n|-|-|-|\n|1-3|—|Rope|\n|4|1-2|Lamp|\n|—|3-4|Wand|\n\n"
    text += (
        "# Names\n|d4|Name|d4|Name|\n|-|-|-|-|\n|1|A|3|C|\n|2|B|4|D|\n\n# Prices\n|Thing|Cost|\n|-|-|\n|Ale|cheap|\n"
    )
    rules, notes = bring_in(folder, {"t.md": text})
    found = {name: results(rules, name, 1, 4) for name in rules.describe()["tables"]}
    assert found == {"gear_minor": ["Rope", "Lamp"], "gear_major": ["Lamp", "Wand"], "names": ["A", "D"]}
    assert "t.md:15: this table has no column of rolls" in notes


def test_a_plain_list_and_a_d66(folder):
    d66 = "".join(f"{a}1-{a}6 Group {a}\n" for a in range(1, 7))
    rules, _ = bring_in(folder, {"list.txt": "- 10 feet of rope\n- A lamp, unlit\n- 3 candles\n", "d66.txt": d66})
    assert results(rules, "list", 1, 2, 3) == ["10 feet of rope", "A lamp, unlit", "3 candles"]
    assert rules.roll("table_d66", dice=[4, 6]).value == "Group 4"


def foundry(name, formula, *rows):
    return {"_id": f"id{name}", "name": name, "formula": formula, "results": [{"weight": 1, **row} for row in rows]}


def test_foundry_overlaps_give_both_and_ranges_beat_weights(folder):
    purse = foundry(
        "Purse", "1d6", {"type": 0, "range": [1, 6], "text": "coin"}, {"type": 0, "range": [1, 3], "text": "gem"}
    )
    stale = foundry(
        "Stale", "1d6", {"range": [1, 1], "text": "a"}, {"type": "text", "range": [2, 6], "description": "b"}
    )
    rules, _ = bring_in(folder, {"p.json": json.dumps(purse), "s.yml": yaml.safe_dump(stale)})
    assert results(rules, "purse", 2, 4) == ["coin; gem", "coin"]
    assert rules.odds("stale")["result"]["b"] == Fraction(5, 6)


def test_foundry_links_inline_rolls_and_markup(folder):
    text = "<p><b>[[1d4x]]</b> rats &amp; {more}, [[/r d8]] @UUID[Compendium.a.b.Item.c]{Slow}</p>"
    links = [
        {"type": 1, "range": [1, 1], "text": "Flat", "documentCollection": "RollTable", "documentId": "idFlat"},
        {"type": "document", "range": [2, 2], "name": "Flat", "documentUuid": "Compendium.a.b.RollTable.idFlat"},
        {"type": "document", "range": [3, 3], "name": "Lost", "documentUuid": "RollTable.nowhere"},
    ]
    tables = [foundry("Flat", "1d1", {"range": [1, 1], "text": text}), foundry("Top", "1d3r1", *links)]
    rules, notes = bring_in(folder, {"t.json": json.dumps(tables)})
    assert {rules.roll("top", dice=[*top, 1, 4, 2]).value for top in ([1, 1], [2])} == {"6 rats & {more}, d8 Slow"}
    assert results(rules, "top", 3) == ["Lost"]
    assert all(
        words in notes for words in ('Top, result 3: "Lost" is not among', 'Flat, result 1: the roll button "d8"')
    )


def test_a_row_may_draw_30_times_from_a_flat_table(folder):
    link = {"type": "document", "range": [1, 1], "name": "Flat", "documentUuid": "RollTable.idFlat"}
    tables = [foundry("Hoard", "1", *[link] * 30), foundry("Flat", "1d2", {"range": [1, 2], "text": "coin"})]
    assert bring_in(folder, {"t.json": json.dumps(tables)})[0].roll("hoard").value.count("coin") == 30


@pytest.mark.parametrize("version", ["0.0.10", "0.1.0"])
def test_datasworn(folder, version):
    def row(low, high, text, **more):
        ends = {"min": low, "max": high}
        return {**({"roll": low and ends} if version == "0.1.0" else ends), "text": text, **more}

    twice = {"oracle": None, "dice": None, "auto": True, "duplicates": "reroll", "number_of_rolls": 2}
    rows = [
        row(1, 1, "[Ash](id:x)"),
        row(2, 3, "Oak"),
        row(None, None, "Elm"),
        row(4, 4, "Twice", oracle_rolls=[twice]),
    ]
    package = {"datasworn_version": version, "title": "Woods", "license": "CC0", "authors": [{"name": "The tests"}]}
    package["oracles"] = {
        "wild": {"contents": {"tree": {"_id": "w/tree", "name": "Tree", "dice": "1d4", "rows": rows}}}
    }
    rules, notes = bring_in(folder, {"w.json": json.dumps(package)})
    assert rules.roll("wild_tree", dice=[4, 2, 3, 1]).value == "Twice: Oak; Ash"
    assert rules.describe()["source"] == [{"title": "Woods", "author": "The tests", "licence": "CC0"}]
    assert 'row 3: "Elm" cannot be rolled' in notes


def test_an_existing_file_is_not_overwritten(folder):
    bring_in(folder, {"t.txt": "a\nb\n"})
    before = (folder / "out.yaml").read_text()
    (folder / "t.txt").write_text("c\nd\n")
    assert (cli("import t.txt -o out.yaml").code, (folder / "out.yaml").read_text()) == (2, before)


def test_rows_from_a_file_with_problems_located_in_it(folder):
    (folder / "r.yaml").write_text(
        HEAD + "tables:\n  t:\n    columns: {item: text, coins: integer}\n    rows: {file: t.csv}\n"
    )
    (folder / "t.csv").write_text("d4,Coins,Item\n1-3,1d6 * 10,{a} purse\n4,0,Nothing\n")
    assert rulewright.load("r.yaml").roll("t", dice=[2, 5]).outputs == {"item": "{a} purse", "coins": 50}
    (folder / "t.csv").write_text("d4,Coins,Item\n1-2,lots,A purse\n4,0,Nothing\n")
    found = [(each.file, each.line, each.column, each.code) for each in rulewright.check("r.yaml")]
    assert found == [("t.csv", 2, 5, "unknown-name"), ("t.csv", 3, 1, "gap")]


def test_damaged_files_get_an_error_and_no_traceback(folder):
    table = json.dumps(foundry("T", "1d2", {"range": [1, 2], "text": "a [[1d4]]"}))
    codes = set()
    for seed in range(300):
        dice = random.Random(seed)
        name, content = dice.choice([*LOOT.items(), ("t.json", table), ("t.yml", table), ("t.xlsx", "PK" + table)])
        data = bytearray(content if isinstance(content, bytes) else content.encode())
        for _ in range(dice.randint(1, 4)):
            at = dice.randrange(len(data) + 1)
            data[at : at + dice.randint(0, 6)] = dice.choice(
                [b"", b",", b"\n", b'"', b"|", b"0", b"-", b"99", b"null", b"+"]
            )
        (folder / name).write_bytes(data)
        codes.add(cli(["import", name]).code)
    assert codes == {0, 2}


def test_a_header_alone_is_no_table(folder):
    (folder / "t.csv").write_text("d6,Item\n")
    assert "no table was found" in cli("import t.csv").err
