"""Tables as web pages and books lay them out, and lists that leave something unsaid."""

import pytest
import yaml

import rulewright
from helpers import HEAD, cli
from rulewright.api.rulesets import program_of
from rulewright.editing.joining import extend, join
from rulewright.editing.yaml_edits import YamlText
from rulewright.frontends.server.calls import Call
from rulewright.frontends.server.handlers.importing import import_table


def imported(text, flags=""):
    ran = cli(f"import - {flags}", text)
    assert ran.code == 0, ran.err
    return yaml.safe_load(ran.out), ran.err


PAGE = """<!DOCTYPE html><html><body><table><tr><td>
<h2>Moor <em>weather</em></h2><p>Roll each dawn.</p>
<table><tr><th>d4<th>Sky<th>Wind
<tr><td colspan=3>In winter

<tr><td>1&ndash;2<td rowspan=2>Sleet &amp; fog<td>Still
<tr><td>3<td><a href="#">Gusts</a>
<tr><td>4<td>Clear<script>x()</script><td>Gale</table>
</td></tr></table></body></html>"""


def test_a_web_page_gives_its_tables_without_headings_or_tags():
    tree, notes = imported(PAGE)
    assert tree["tables"]["moor_weather"]["rows"] == {
        "1-2": {"sky": "Sleet & fog", "wind": "Still"},
        3: {"sky": "Sleet & fog", "wind": "Gusts"},
        4: {"sky": "Clear", "wind": "Gale"},
    }
    assert '4: "In winter" is a heading' in notes


def html(*rows):
    return "<table>\n" + "".join(f"<tr>{''.join(f'<{tag}>{each}</{tag}>' for each in row.split('|'))}</tr>\n" for tag, row in zip(["th", *["td"] * 9], rows, strict=False)) + "</table>\n"  # fmt: skip


def test_a_chapter_gives_each_list_of_prices_under_its_own_name():
    chapter = f"""# Trade\n\nPrices rise in winter.\n\n**Boats**\n\n{html("Hull|Crew", "Punt|1", "Barge|4")}
## Food\n\n{html("Item|Cost|Item|Cost", "Eel|2 sp|Pie|1 sp", "Ale|3 sp|Eel|4 sp")}
## Tutors\n\n{html("Rank|Fee", "Novice|5", "1|20", "2-3|90")}"""
    tables = imported(chapter)[0]["tables"]
    assert {name: list(each["rows"]) for name, each in tables.items()} == {
        "boats": ["punt", "barge"],
        "food": ["eel", "ale", "pie", "eel_2"],
        "tutors": [1, "2-3", "Novice"],
    }
    assert tables["boats"]["rows"]["barge"]["crew"] == 4
    assert "roll" not in tables["tutors"]


def test_rows_copied_from_a_web_page_leave_the_prose_around_them():
    copied = "Our boats\nAll are for hire, by the day.\nName\tCrew\tCost\nSmall boats\nPunt\t1\t2\nBarge\t4\t9\nAsk at the quay.\n"
    assert list(imported(copied)[0]["tables"]["pasted"]["rows"]) == ["punt", "barge"]


@pytest.mark.parametrize(
    "text",
    [
        "# The fen\n\nNo one goes there. It is wet.\n\nThose who do are sorry.\n",
        "No one who knows the fen will go into it after dark, for\nthe paths move. Those who try are seldom\nfound.\n",
        "<html><body><p>Nothing</p>\n<p>here</p></body></html>",
    ],
)
def test_prose_is_no_table(text):
    ran = cli("import -", text)
    assert ran.code != 0
    assert "no table was found" in ran.err


def test_a_list_among_prose_is_the_table():
    tree, notes = imported("Roll for a rumour.\n\n- The mill is\n  haunted.\n- The well is dry.\n\nHalf are true.\n")
    assert tree["tables"]["pasted"]["rows"] == ["The mill is haunted.", "The well is dry."]
    assert "this is prose" in notes
    assert len(imported("The mill is haunted.\nThe well is dry.\n")[0]["tables"]["pasted"]["rows"]) == 2


@pytest.mark.parametrize("dash", ["—", "–", "-"])
def test_a_dash_among_figures_is_an_empty_cell(dash):
    tree, _ = imported("d6 Furs Gems\n1-2 2d4 (5) —\n3-5 — 1d4 × 10\n6 — 3\n".replace("—", dash))
    assert [list(row.items()) for row in tree["tables"]["pasted"]["rows"].values()] == [
        [("furs", "2d4 (5)"), ("gems", "")],
        [("furs", ""), ("gems", "1d4 × 10")],
        [("furs", ""), ("gems", "3")],
    ]


def test_a_dash_after_every_roll_only_parts_it_from_its_result():
    assert imported("1-2 - 2d6\n3-4 - 30\n")[0]["tables"]["pasted"]["rows"] == {"1-2": "2d6", "3-4": "30"}


@pytest.mark.parametrize(
    "text", ["1 A tremen-\ndous toad\n2 A newt\n", 'd2,Result\n1,"A tremen-\ndous toad"\n2,A newt\n']
)
def test_a_word_broken_across_lines_is_one_word(text):
    assert imported(text)[0]["tables"]["pasted"]["rows"][1] == "A tremendous toad"


def test_a_word_keeps_the_hyphen_that_it_has_elsewhere():
    rows = imported("1 A red-\neyed toad\n2 A red-eyed newt\n3 A half-\neaten eel\n")[0]["tables"]["pasted"]["rows"]
    assert (rows[1], rows[3]) == ("A red-eyed toad", "A half-eaten eel")


@pytest.mark.parametrize("text", ["Flail\t1d8\tbludgeoning\nPike\t1d10\tpiercing\n", "Flail\t10 gp\nPike\t5 gp\n"])
def test_a_games_list_needs_a_header(text):
    ran = cli("import - --extends fifth-edition", text)
    assert ran.code != 0
    assert "no header" in ran.err


def test_a_row_that_replaces_the_bases_keeps_what_the_list_lacks():
    tree, notes = imported("Name,Damage,Type\nShortbow,1d10,Cold\nSling,1d4,Bludgeoning\n", "--extends fifth-edition")
    assert tree["tables"]["weapons"]["rows"]["shortbow"] == {
        "label": "Shortbow",
        "damage": "1d10",
        "damage_type": "cold",
        "ranged": True,
    }
    assert '"Shortbow" replaces the row' in notes
    assert "Sling will have the defaults for what the list lacks: ranged no" in notes


def test_a_type_column_of_other_words_is_not_the_damage_type():
    tree, notes = imported("Name,Type,Damage\nPike,Martial,1d10 piercing\n", "--extends fifth-edition")
    assert tree["tables"]["weapons"]["rows"]["pike"]["damage_type"] == "piercing"
    assert '"Type" is not in the table' in notes


def test_the_defaults_that_a_character_gets_are_told():
    _, notes = imported("Name,Hit Points,Armour Class\nFen Hag,40,13\n", "--extends fifth-edition")
    assert all(each in notes for each in ("weapon club", "attack_bonus 0", "monster no", "Death Saving"))
    assert "max_hp" not in notes


def pasted(text, into, **body):
    call = Call({}, rulewright.load, rulewright.loads, print)
    return import_table(call, {"text": text, "into": into, **body})["merged"]


def test_pasted_rows_join_a_drafts_own():
    own = "      sling: {damage: 1d4, damage_type: bludgeoning, ranged: true}\n      whip: {damage: 1d4, damage_type: slashing}  # mine\n"
    draft = f"{HEAD}extends: fifth-edition\ntables:\n  weapons:\n    rows:\n{own}"
    merged = pasted("Name,Damage\nSling,1d6 piercing\nPike,1d10 piercing\n", draft, extends="fifth-edition")
    assert (merged["added"], merged["replaced"], merged["extends"]) == (["weapons: pike"], ["weapons: sling"], None)
    rows = yaml.safe_load(merged["source"])["tables"]["weapons"]["rows"]
    assert list(rows) == ["sling", "whip", "pike"]
    assert (rows["sling"]["damage"], rows["sling"]["ranged"]) == ("1d6", True)
    assert "# mine" in merged["source"]
    assert not rulewright.loads(merged["source"]).problems


def test_a_list_joins_a_list_and_a_rolled_table_is_replaced():
    draft = YamlText(f"{HEAD}tables:\n  names:\n    rows: [Ada]\n  loot:\n    roll: 1d2\n    rows: {{1-2: Tin}}\n", "")
    merged = join(
        draft, "tables:\n  names:\n    rows:\n      - Bo\n  loot:\n    roll: 1d1\n    rows: {1: Gold}\n", None
    )
    tables = yaml.safe_load(merged["source"])["tables"]
    assert (tables["names"]["rows"], tables["loot"]["rows"]) == (["Ada", "Bo"], {1: "Gold"})
    assert merged["replaced"] == ["loot"]


@pytest.mark.parametrize(
    ("before", "wanted", "after"),
    [("torg", "torg-kit", "torg-kit"), ("torg-kit", "torg", "torg-kit"), ("fury-on-nine", "only-war-kit", ["only-war-kit", "fury-on-nine"])],
)  # fmt: skip
def test_a_draft_comes_to_extend_the_kit_that_its_list_is_for(before, wanted, after):
    draft = YamlText(f"{HEAD}extends: {before}\n", "")
    assert extend(draft, wanted, lambda name: program_of(rulewright.load(name))) == (after != before)
    assert yaml.safe_load(draft.text)["extends"] == after


def test_a_list_for_a_kit_makes_a_sound_draft_and_one_for_another_game_is_refused():
    merged = pasted("Name\tLike\nGuard\t\n", f"{HEAD}extends: torg\n", extends="torg-kit", **{"as": "characters"})
    assert merged["extends"] == "torg-kit"
    assert "Guard" in merged["added"][0]
    assert not rulewright.loads(merged["source"]).problems
    with pytest.raises(rulewright.Error, match="another game"):
        pasted("1 A\n2 B\n", f"{HEAD}extends: wfrp\n", extends="torg-kit")
