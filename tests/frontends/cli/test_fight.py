"""The fight command, and the Python calls behind it."""

import csv
import io
import re
import xml.etree.ElementTree as xml

import pytest

import rulewright
from fighting import BRAWL, SKIRMISH, encounter
from helpers import HEAD, cli, fails, source
from rulewright.api.fights.studies import study_fight, watch_fight

DUEL = "ruleset: brawl.yaml\nsides:\n  heroes: {Ada: {health: 1}}\n  orcs: {Orc: {health: 1, copies: 1}}\n"
SURE = HEAD.replace("test", "sure") + "extends: brawl.yaml\nsheet: {skill: {type: integer, default: 2}}\n"


@pytest.fixture
def files(folder):
    def write(rules=BRAWL, fight=DUEL):
        (folder / "brawl.yaml").write_text(source(rules), encoding="utf-8")
        (folder / "duel.yaml").write_text(fight, encoding="utf-8")

    write()
    (folder / "sure.yaml").write_text(SURE, encoding="utf-8")
    return write


def wins(odds):
    return {side: each["chance"] for side, each in odds["wins"].items()}


def test_a_small_fight_is_solved_and_runs_plays_it(files):
    solved, played = cli("fight duel.yaml --json").json, cli("fight duel.yaml --json --runs 500 --seed 4").json
    assert (solved["exact"], solved["runs"], solved["seed"], solved["draw"]["interval"]) == (True, None, None, None)
    assert wins(solved) == pytest.approx({"heroes": 2 / 3, "orcs": 1 / 3})
    assert solved["losses"]["heroes"]["1"] == solved["out"]["Ada"] == solved["wins"]["orcs"]
    assert sum(wins(solved).values()) == pytest.approx(1, abs=1e-15) and played["draw"]["interval"][0] == 0
    low, high = played["wins"]["heroes"]["interval"]
    assert (played["exact"], played["runs"], played["seed"]) == (False, 500, 4) and low < 2 / 3 < high
    assert cli("fight duel.yaml").out.startswith("heroes win  66.7%  █████████████\norcs win    33.3%  ███████\n")


@pytest.mark.parametrize("flags", ["", "--runs 50"])
def test_the_fights_that_the_report_names_are_won_as_it_says(files, flags):
    offer = cli(f"fight duel.yaml {flags}").out.splitlines()[-1]
    seed, numbers = re.search(r"--seed \d+", offer)[0], re.findall(r"(--watch \d+) \((\w+) win\)", offer)
    for side, (watch, line) in zip(("heroes", "orcs"), numbers, strict=True):
        told = cli(f"fight duel.yaml {seed} {watch}").out
        assert side in line and "1d2 rolls" in told and told.splitlines()[-1].startswith(f"The {side} win in round")


def test_versus_and_vary(files, folder):
    study = cli("fight duel.yaml --versus sure.yaml --vary Orc.copies=0..2 --json --svg chart.svg").json
    assert [each["value"] for each in study["results"]] == [0, 1, 2] and study["rulesets"] == ["test", "sure"]
    heroes = [wins(odds)["heroes"] for each in study["results"] for odds in each["odds"]]
    assert heroes == pytest.approx([1, 1, 2 / 3, 1, 4 / 21, 0])
    assert study["results"][1]["change"]["heroes"] == {"change": pytest.approx(1 / 3), "interval": None}
    assert len(xml.parse(folder / "chart.svg").findall(".//{*}polyline")) == 2
    assert (
        "sure raises the chance that the heroes win from 66.7% to 100.0%."
        in cli("fight duel.yaml --versus sure.yaml").out
    )


def test_a_field_or_an_option_can_be_swept(files):
    files(BRAWL.replace("1d2 <= who.skill", "1d2 <= who.skill + edge") + "options: {edge: {type: integer, default: 0}}")
    for vary, expected in {"orcs.skill=0,1": [1, 2 / 3], "ada.skill=1..2": [2 / 3, 1], "edge=0..1": [2 / 3, 1]}.items():
        results = cli(f"fight duel.yaml --vary {vary} --json").json["results"]
        assert [wins(each["odds"][0])["heroes"] for each in results] == pytest.approx(expected)
    assert 'Ada has no sheet field "edge"' in cli("fight duel.yaml --vary Ada.edge=0..1").err
    assert wins(cli("fight duel.yaml --option edge=1 --json").json)["heroes"] == 1


def test_a_fight_that_no_one_wins_is_not_called_even(files):
    files(BRAWL.replace("1d2 <= who.skill", "1d2 <= edge") + "options: {edge: {type: integer, default: 0}}")
    assert "the odds are always with the heroes" in cli("fight duel.yaml --vary edge=0..2").out


def test_a_house_rule_for_the_bare_system_goes_on_top_of_the_kit():
    by_name, stacked = (
        study_fight("only-war-ambush", versus=each, runs=10, seed=1).cases[0].odds
        for each in ("tough-hides", "only-war-kit+tough-hides")
    )
    assert by_name[1].to_json() == stacked[1].to_json() != by_name[0].to_json()


def test_names_stay_text_in_a_spreadsheet_and_a_chart(files, folder):
    files(fight=DUEL.replace("heroes", '"=1+1<b>"'))
    rows = list(csv.DictReader(io.StringIO(cli("fight duel.yaml --csv --of Ada.health --svg chart.svg").out)))
    assert (rows[0]["of"], float(rows[0]["chance"])) == ("'=1+1<b>", pytest.approx(2 / 3))
    assert [row["value"] for row in rows if row["figure"] == "of"] == ["0", "1"]
    assert "=1+1<b> wins" in [each.text for each in xml.parse(folder / "chart.svg").iter()]


def test_an_answer_is_for_everyone_a_side_or_one_character():
    found = encounter(SKIRMISH, heroes={"Ada": {"luck": 1, "guard": 0}}, orcs={"Orc": {"luck": 1, "guard": 0}})

    def luck_left(answers):
        odds = found.fight_odds(answers=answers, rounds=1, of=["Ada.luck", "Orc.luck"])
        return [rows[0][0] for rows in odds.of.values()]

    assert luck_left(None) == [0, 0] and luck_left({"spend_luck": False}) == [1, 1]
    assert luck_left({"Ada.spend_luck": False}) == [1, 0] and luck_left({"orcs.spend_luck": False}) == [0, 1]
    assert luck_left({"spend_luck": False, "ada.spend_luck": True}) == [0, 1]
    assert luck_left({"Ada.spend_luck": False, "heroes.spend_luck": True}) == [1, 0]


def test_the_report_gives_the_chance_of_each_condition_at_the_end():
    found = encounter(SKIRMISH, heroes={"Ada": {"hexer": True, "health": 9}}, orcs={"Orc": {"health": 9, "guard": 2}})
    summary = study_fight(found, rounds=1, answers={"cut": True}, of=["Orc.conditions"]).to_json()["summary"]
    # The hex is lost if the orc goes first (1 in 4), cuts Ada (1 in 2), and she bleeds as her turn ends (1 in 2).
    assert "Orc.conditions at the end: hexed in 94%, bleeding in 50% and none in 3%." in summary


def test_an_encounter_is_taken_from_where_it_stands_and_is_not_changed(files, folder):
    def heroes():
        before = (folder / "e.json").read_bytes()
        chance = wins(cli("encounter e.json fight --json").json)["heroes"]
        assert (folder / "e.json").read_bytes() == before
        return chance

    for line in ("new brawl.yaml", "party duel.yaml", "next"):
        assert cli(f"encounter e.json {line}").code == 0
    assert heroes() == pytest.approx(2 / 3)
    cli("encounter e.json run take_turn --dice 2")
    assert heroes() == pytest.approx(1 / 3)
    cli("encounter e.json next --auto --dice 2")
    assert heroes() == pytest.approx(2 / 3)
    cli("encounter e.json next --auto --dice 1")
    assert heroes() == 1 and "already over" in cli("encounter e.json fight").out


def test_progress_counts_the_fights_and_can_stop_them(files):
    done = []
    study_fight("duel.yaml", runs=300, vary="Orc.copies=1..2", progress=done.append, cores=1)
    assert done == sorted(done) and len(done) > 1 and done[-1] == 600

    def stop(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study_fight("duel.yaml", runs=1_000_000, progress=stop)


def test_a_fight_that_cannot_end_is_undecided_after_a_few_tries():
    rolled = BRAWL.replace("turn: take_turn", "{turn: take_turn, order: 1d20}")
    odds = encounter(rolled, us={"A": {"skill": 0, "copies": 4}}, them={"B": {"skill": 0, "copies": 4}}).fight_odds()
    assert (odds.undecided, odds.runs, odds.mean_rounds) == (1, 100, 100)


@pytest.mark.parametrize(
    ("step", "code", "words"),
    [("require: 1d20 > 1", "refused", "a require failed"), ("set: {who.skill: 1 // (1d20 - 1)}", "run-error", "zero")],
)
@pytest.mark.parametrize("asked", [{}, {"exact": True}, {"runs": 500}])
def test_a_fault_says_which_fight_to_watch(step, code, words, asked):
    found = encounter(BRAWL.replace("      - id: blow", f"      - {step}\n      - id: blow"), a={"A": {}}, b={"B": {}})
    with pytest.raises(rulewright.Error, match=f"(?s){words}.*--seed 9") as caught:
        found.fight_odds(seed=9, **asked)
    assert caught.value.code == code
    number = int(str(caught.value).partition("--watch ")[2].split()[0])
    assert [watch_fight(found, each, seed=9).error is not None for each in range(1, number + 1)].index(
        True
    ) == number - 1


@pytest.mark.parametrize(
    ("fight", "flags", "words"),
    [
        (DUEL.partition("  orcs")[0], "", "needs at least two sides"),
        (
            "ruleset: only-war\nsides: {a: {A: {}}, b: {B: {}}}",
            "",
            "no fight rule, so it cannot play a turn by itself; use only-war-kit",
        ),
        (DUEL.replace("brawl", "brawls"), "", "duel.yaml:1:10: error: this ruleset cannot be found"),
        (DUEL.partition("\n")[2], "", "must name its ruleset"),
        (DUEL + "option: {}", "", 'did you mean "options"?'),
        (DUEL.replace("health", "helth"), "", "duel.yaml:3:"),
        (DUEL, "--vary Ork.copies=1..2", 'did you mean "Orc.copies"?'),
        (DUEL + "options: {egde: 1}", "", 'duel.yaml:5:11: error: test has no option "egde"'),
        (DUEL, "--vary skill=1..2", "say whose skill to vary, as in Orc.skill"),
        (DUEL, "--vary Orc.copies=5..2", "a rising range"),
        (DUEL, "--vary Orc.copies=5000", "from 0 to 999"),
        (DUEL, "--vary Orc.copies=1..2 --watch 1", "give vary one value"),
        (DUEL, "--answer Eve.flee=yes", 'no character or side called "Eve"'),
        (DUEL, "--of Ada.helth", 'did you mean "health"?'),
        (DUEL, "--versus fury-on-nine", "is not a house rule for test"),
        (DUEL, "--versus only-war", "no fight under it to compare with"),
        (DUEL, "--runs 0", "1 or more"),
        (DUEL, "--runs 9 --exact", "not both"),
        (DUEL, "--rounds 0", "from 1 to 10,000"),
    ],
)
def test_a_wrong_call_is_told_why(files, fight, flags, words):
    files(fight=fight)
    ran = cli(f"fight duel.yaml {flags}")
    assert ran.code == 2 and words in ran.err and not ran.out


def test_a_fault_in_what_is_asked_for_is_not_blamed_on_a_turn(files):
    assert "once it had ended" in cli("fight duel.yaml --of 1/Ada.health").err


def test_exact_refuses_rather_than_estimates():
    with fails("too-large", "--runs"):
        study_fight("only-war-ambush", exact=True)


@pytest.mark.parametrize(
    ("fight", "words"),
    [
        ("{turn: take_trun}", 'did you mean "take_turn"?'),
        ("{order: 1d6}", "does not say how a turn is played"),
        ("{turn: pair}", "needs other as well as who"),
        ("{turn: take_turn, order: 1d6 + self.skil}", 'did you mean "skill"?'),
        ("{turn: take_turn, order: take_turn}", "gives no number"),
    ],
)
def test_a_wrong_fight_rule_is_found_by_check(fight, words):
    pair = "  pair: {inputs: {who: character, other: character}, steps: [{say: 'To {who} from {other}'}]}\n"
    with fails("bad-ruleset", words):
        rulewright.loads(source(BRAWL.replace("turn: take_turn", fight) + pair))


def test_an_example_pins_a_fights_odds(files):
    example = "examples:\n  - name: Duel\n    sides: {us: {Ada: {health: 1}}, them: {Orc: {health: 1}}}\n    odds: "
    files(
        BRAWL
        + example
        + "{wins.us: 2/3, draw: 0, rounds: {1: 3/4, mean: 4/3}, losses.them: {1: {min: 60%}}, Ada.health: {0: 1/3}}"
    )
    assert cli("test brawl.yaml").code == 0
    files(BRAWL + example + "{wins.us: {min: 70%}}")
    assert "should be at least 0.7, but is about 0.666667" in cli("test brawl.yaml").out
    files(BRAWL + example + "{wins.thm: {min: 70%}}")
    assert 'did you mean "them"?' in "".join(cli("check brawl.yaml")[1:])
