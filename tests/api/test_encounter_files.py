import json
import os
import random
import re
import shutil
import subprocess
import sys
import time

import pytest

import rulewright
from helpers import COMMAND, FIXTURES, HEAD, cli, fails, rules
from rulewright.api.encounters import files as encounter_files
from rulewright.api.encounters.encounter import history_of

SKIRMISH = (FIXTURES / "skirmish.yaml").read_text()


@pytest.fixture
def file(folder):
    shutil.copy(FIXTURES / "conditions.yaml", "rules.yaml")
    assert cli("encounter e.json new rules.yaml").code == cli("encounter e.json add Ada health=7 skill=40").code == 0
    return folder / "e.json"


def test_a_file_of_format_1_opens_whole(folder):
    shutil.copy(FIXTURES / "encounter-format-1.json", "e.json")
    shown = cli("encounter e.json show --json").json
    otto = shown["characters"]["Otto"]
    assert (shown["round"], shown["turn"], otto["sheet"]["weapon_skill"], otto["sheet"]["armour"]["head"]) == (
        1,
        "Grimm",
        32,
        1,
    )
    assert [(each["name"], each["rounds_left"]) for each in otto["conditions"]] == [("hampered", None), ("stunned", 3)]
    assert "The scalp splits" in cli("encounter e.json log").out
    while cli("encounter e.json undo").code == 0:
        pass
    shown = cli("encounter e.json show --json").json
    assert (shown["round"], shown["turn"], shown["characters"]) == (0, None, {})


def test_a_kits_fight_from_the_second_release_shows_what_it_showed_and_plays_on():
    released = json.loads((FIXTURES / "encounter-second-release.json").read_text("utf-8"))
    fight = rulewright.Encounter.from_json(released["saved"])
    shown = fight.show()
    assert [shown[key] for key in ("round", "turn", "order")] == [
        released["shown"][key] for key in ("round", "turn", "order")
    ]
    for name, then in released["shown"]["characters"].items():
        now = shown["characters"][name]
        assert now["health"].pop("most") >= now["health"]["left"]
        assert {key: now[key] for key in then} | {"sheet": {key: now["sheet"][key] for key in then["sheet"]}} == then
    assert fight.next_turn(auto=True, defaults=True, seed=1).status == "done"
    for _ in range(len(released["saved"]["log"]) + 1):
        fight.undo()
    assert fight.show()["characters"] == {}


def test_next_says_what_ticked_and_ended_and_show_has_the_time_left(file):
    cli("encounter e.json apply poisoned Ada --for '1 round'")
    assert "poisoned (1 round left)" in cli("encounter e.json show").out
    cli("encounter e.json next")
    said = ["Ada's health: 7 → 4 (poisoned)", "Ada is no longer poisoned", "Round 2: it is Ada's turn"]
    assert cli("encounter e.json next").out.splitlines() == said


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:-20], "not JSON"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "needs a later Rulewright"),
        (lambda text: text.replace('"health": 7', '"health": "much"'), "Ada's health must be"),
        (lambda text: text.replace('"turn": null', '"turn": "Nobody"', 1), "clock"),
        (lambda text: text.replace('"story": []', '"story": 3'), "log"),
    ],
)
def test_a_damaged_or_newer_file_is_left_alone(file, spoil, words):
    file.write_text(spoilt := spoil(file.read_text()))
    ran = cli("encounter e.json next")
    assert (ran.code, words in ran.err, file.read_text()) == (2, True, spoilt), ran


def test_new_never_overwrites(file):
    before = file.read_text()
    assert (cli("encounter e.json new torg").code, file.read_text()) == (2, before)


def test_an_edited_ruleset_gives_defaults_and_keeps_what_has_gone(file, folder):
    cli("encounter e.json apply blessed Ada")
    original = (folder / "rules.yaml").read_text()
    (folder / "rules.yaml").write_text(original.replace("skill", "luck").replace("blessed", "lucky"))
    assert "has been edited" in cli("encounter e.json next").err
    ada = cli("encounter e.json show --json").json["characters"]["Ada"]
    assert (ada["sheet"]["luck"], ada["sheet"]["health"], ada["conditions"]) == (30, 7, [])
    cli("encounter e.json edit Ada health=6")
    (folder / "rules.yaml").write_text(original)
    ada = cli("encounter e.json show --json").json["characters"]["Ada"]
    assert (ada["sheet"]["skill"], ada["conditions"][0]["name"]) == (40, "blessed")


def test_a_ruleset_that_has_moved_can_be_named_again(file, folder):
    (folder / "rules.yaml").rename("moved.yaml")
    assert "use RULESET" in cli("encounter e.json show").err
    assert cli("encounter e.json use moved.yaml").code == cli("encounter e.json next").code == 0


def test_an_encounter_that_uses_nothing_new_is_written_as_in_the_first_release_but_for_full_health():
    old = json.loads((FIXTURES / "encounter-format-1.json").read_text())
    fight = rulewright.Encounter("wfrp", {"basic_armour": False})
    fight.add("Otto", {"weapon_skill": 42, "armour.head": 1, "fate_points": 2})
    fight.add("Grimm")
    for location, result, dice in (("head", 3, []), ("body", 6, [4])):
        fight.run("suffer_effect", {"target": "Otto", "location": location, "result": result}, dice=dice)
    fight.next_turn(), fight.next_turn()
    new = json.loads(re.sub(r', "full_health": \d+', "", json.dumps(fight.to_json())))
    for each in (old, new):
        each["ruleset"]["digest"] = ""
        each["log"] = [entry | {"story": []} for entry in each["log"]]
    assert new == old


def test_an_option_that_stops_fitting_is_set_aside_until_it_fits_again(folder):
    (folder / "rules.yaml").write_text(SKIRMISH)
    cli("encounter e.json new rules.yaml --option level=7"), cli("encounter e.json add Ada")
    (folder / "rules.yaml").write_text(SKIRMISH.replace("default: 1}", "default: 1, max: 3}"))
    assert cli("encounter e.json next").code == 0
    shown = cli("encounter e.json show --json")
    assert (shown.json["options"], "set aside" in shown.err) == ({"level": 1}, True)
    (folder / "rules.yaml").write_text(SKIRMISH)
    assert cli("encounter e.json options").out == "level: 7\n"
    assert cli("encounter e.json options level=2").out == "The option level: 7 → 2\n"
    cli("encounter e.json undo")
    assert cli("encounter e.json options").out == "level: 7\n"


def test_a_row_that_has_gone_is_set_aside_until_it_is_back_and_an_edit_to_one_reaches_the_sheet():
    fight = rulewright.Encounter(rulewright.loads(SKIRMISH))
    fight.add_party({"Ada": {"weapon": "spear"}, "Bo": {}, "Cy": {"weapon": "spear"}})
    edited = SKIRMISH.replace("spear: {", "pike: {").replace("weapon: spear", "weapon: pike").replace("1d6", "1d20")
    fight = rulewright.Encounter.from_json(fight.to_json(), rulewright.loads(edited))
    assert [each["value"] for each in fight.to_json()["characters"][0]["set_aside"]] == ["spear"]
    assert fight.run("blow", {"attacker": "Bo", "target": "Ada"}, dice=[]).needs["sides"] == 20
    fight.edit("Cy", {"weapon.pierce": 1})
    sheets = rulewright.Encounter.from_json(fight.to_json(), rulewright.loads(SKIRMISH)).show()["characters"]
    assert [sheets[name]["base"]["weapon"] for name in ("Ada", "Cy")] == ["spear", {"key": "club", "pierce": 1}]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("{type: list, default: []}", "[who, '12', 'true', 'none', ' 1/2', 1 / 3, [who], who.die]"),
        ("{type: list, default: [], of: {type: text, optional: true}}", "['none', none, 'NULL', '~']"),
        ("{type: text, optional: true}", "'none'"),
        ("{type: character, optional: true}", "who"),
        ("{type: dice, default: 0}", "1d6 + 1 / 3"),
    ],
)
def test_a_value_comes_back_from_a_file_and_from_undo_as_the_very_same(field, value):
    ruleset = rules(f"""
        sheet:
          kept: {field}
          die: {{type: dice, default: 1d4}}
        procedures:
          keep:
            inputs: {{who: character}}
            steps: [set: {{who.kept: "{value}"}}]
        """)
    fight = rulewright.Encounter(ruleset)
    fight.add("None")
    fight.run("keep", {"who": "None"})
    kept = history_of(fight).cast.characters
    assert rulewright.Encounter.from_json(json.loads(json.dumps(fight.to_json())), ruleset)._cast.characters == kept
    fight.remove("None"), fight.undo()
    assert history_of(fight).cast.characters == kept


def test_a_file_that_names_someone_who_was_removed_goes_on():
    ruleset = rules("""
        conditions:
          marked: {}
          marking:
            fields: {victim: character}
            triggers: {ended: [{remove: marked, from: victim}]}
        """)
    fight = rulewright.Encounter(ruleset)
    fight.add("Ada", {"conditions": [{"name": "marking", "for": 1, "with": {"victim": "Orc"}}]})
    fight.wait(2)
    assert fight.show()["characters"]["Ada"]["conditions"] == []


def test_undo_says_what_it_took_back_and_redo_lasts_until_the_next_action(file):
    cli("encounter e.json edit Ada health=3"), cli("encounter e.json next")
    whole = file.read_text()
    cli("encounter e.json undo")
    assert cli("encounter e.json undo").out == "Undone: edit Ada\n  Ada's health: 7 → 3\n"
    assert [cli("encounter e.json redo").out for _ in range(2)] == ["Redone: edit Ada\n", "Redone: next\n"]
    assert file.read_text() == whole
    cli("encounter e.json undo"), cli("encounter e.json add Bo")
    assert "nothing to redo" in cli("encounter e.json redo").err


def test_an_action_needs_none_of_the_log_and_undo_only_its_end():
    fight = rulewright.Encounter("wfrp-kit")
    fight.add_party({"sides": {"a": {"Ada": {}}, "b": {"Bo": {}}}})
    fight.set_order(["Bo"]), fight.next_turn(auto=True, seed=1, defaults=True)
    saved = fight.to_json()
    cut = rulewright.Encounter.from_json(saved | {"log": saved["log"][-1:]})
    assert cut.fight_odds(runs=20, seed=1).to_json() == fight.fight_odds(runs=20, seed=1).to_json()
    fight.undo(), cut.undo()
    assert cut.to_json() == fight.to_json() | {"log": []}


def test_a_stack_is_stored_and_moves_with_its_files(folder):
    (folder / "game").mkdir()
    (folder / "game/mine.yaml").write_text(f"{HEAD}extends: torg\nsheet: {{luck: {{type: integer, default: 4}}}}")
    assert cli("encounter game/e.json new torg-kit+game/mine.yaml").code == 0
    (folder / "game").rename("moved")
    assert cli("encounter moved/e.json add Ada luck=5").code == 0
    saved = rulewright.Encounter("only-war+fury-on-nine").to_json()
    assert rulewright.Encounter.from_json(saved).ruleset.id == "only-war+fury-on-nine"


def test_a_file_may_carry_its_own_rules(folder):
    saved = rulewright.Encounter(rulewright.loads(SKIRMISH)).to_json()
    with fails("bad-input", "must be given"):
        rulewright.Encounter.from_json(saved)
    saved["ruleset"]["source"] = SKIRMISH
    (folder / "e.json").write_text(json.dumps(saved))
    assert cli("encounter e.json add Ada --like bandit") == (0, "Done: add Ada\n", "")
    edited = SKIRMISH.replace("1d6", "1d4")
    assert rulewright.Encounter.from_json(saved, rulewright.loads(edited)).to_json()["ruleset"]["source"] == edited


def test_a_command_with_an_answer_opens_the_file_once(file, monkeypatch):
    opened, open_file = [], encounter_files.open_file
    monkeypatch.setattr(encounter_files, "open_file", lambda path: opened.append(path) or open_file(path))
    assert cli("encounter e.json run hit attacker=Ada target=Ada --answer again=no,no").code == 0
    assert len(opened) == 1


@pytest.mark.parametrize(("refusals", "code", "rounds"), [(2, 0, 1), (99, 2, 0)])
def test_a_file_that_another_program_holds_is_waited_for(file, monkeypatch, refusals, code, rounds):
    replace, refused = os.replace, []

    def as_windows_does(*paths):
        if len(refused) < refusals:
            refused.append(paths)
            raise PermissionError(13, "Access is denied")
        replace(*paths)

    monkeypatch.setattr(os, "replace", as_windows_does)
    monkeypatch.setattr(time, "sleep", lambda _: None)
    assert (cli("encounter e.json next").code, rounds_played()) == (code, rounds)


def test_a_second_writer_loses_nothing(file):
    writers = [
        subprocess.Popen([*COMMAND, "encounter", "e.json", "add", f"N{n}"], stdout=subprocess.DEVNULL) for n in range(6)
    ]
    assert [writer.wait() for writer in writers] == [0] * 6
    assert len(cli("encounter e.json show --json").json["characters"]) == 7


WRITER = """
import os, sys
from pathlib import Path
from rulewright.api.encounters import files
lines_left = int(sys.argv[1])
def die_in_time(frame, event, _):
    global lines_left
    if frame.f_code.co_name != "_write":
        return None
    if (lines_left := lines_left - 1) == 0:
        os._exit(9)
    return die_in_time
sys.settrace(die_in_time if lines_left else None)
while True:
    with files.changing(Path("e.json")) as encounter:
        encounter.next_turn()
    print(flush=True)
    if lines_left:
        break
"""


def rounds_played():
    shown = cli("encounter e.json show --json").json
    assert len(cli("encounter e.json log --json").json["log"]) == 1 + shown["round"]
    return shown["round"]


def test_a_writer_that_dies_at_any_line_leaves_the_old_file_or_the_new(file):
    changes = []
    for line in range(1, 40):
        before = rounds_played()
        code = subprocess.run([sys.executable, "-c", WRITER, str(line)], stdout=subprocess.DEVNULL).returncode
        changes.append(rounds_played() - before)
        if code == 0:
            break
    assert (code, set(changes), changes) == (0, {0, 1}, sorted(changes))


def test_a_writer_that_is_killed_leaves_a_whole_file(file):
    moments = random.Random(1)
    for _ in range(4):
        before = rounds_played()
        with subprocess.Popen([sys.executable, "-c", WRITER, "0"], stdout=subprocess.PIPE) as writer:
            writer.stdout.readline()
            time.sleep(moments.random() / 20)
            writer.kill()
        assert rounds_played() > before
