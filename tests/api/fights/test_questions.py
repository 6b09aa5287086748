"""The report, targets, days, habits and advice, against sums by hand and brute force."""

import re
import xml.etree.ElementTree as xml
from collections import Counter
from unittest.mock import patch

import pytest
import yaml

import rulewright
from asking import SPAR, duel, endings, near, spar, wins
from helpers import FIXTURES, cli, fails, source
from rulewright import advise, study_fight
from rulewright.analysis.fights.javascript.translation import Translation
from rulewright.analysis.fights.simulator import Simulator
from rulewright.frontends.server.service import Service
from rulewright.reports.advice import table

VENOM = """
events: [rest]
out_when: self.hp <= -2
defeated_when: self.hp <= 0
health: {left: self.hp}
sheet:
  hp: {type: integer, default: 10}
  venom: {type: integer, default: 0, refills: rest}
  salve: {type: integer, default: 0}
conditions:
  poisoned:
    triggers:
      turn_start: [{set: {self.hp: self.hp - 2}}]
fight: {turn: go, after: bleed_out}
procedures:
  bleed_out:
    inputs: {who: character}
    steps: [{if: who.hp <= 0, then: [{set: {who.hp: -2}}]}]
  go:
    inputs: {who: character}
    steps:
      - stop: who.hp <= 0
      - set: {foe: "foes(who)[0]"}
      - set: {foe.hp: foe.hp - 1, who.hp: who.hp + who.salve}
      - if: who.venom > 0
        then:
          - {apply: poisoned, to: foe, by: who}
          - set: {who.venom: who.venom - 1}
"""


def always(short):
    return True


def by_one(short):
    return short == 1


@pytest.fixture
def files(folder):
    def write(fight="sides: {heroes: {Ada: {luck: 1}}, orcs: {Orc: {}}}"):
        (folder / "r.yaml").write_text(source(SPAR))
        (folder / "f.yaml").write_text(f"ruleset: r.yaml\n{fight}\n")

    write()
    return write


def test_the_report_of_a_fight_without_dice():
    # Each round the orc loses 1 to the blow and 2 to the poison, and heals 1: 7, 5, 3, 1, and then it falls at 0.
    odds = study_fight(duel({"venom": 1}, {"hp": 7, "salve": 1}, spar(VENOM)), runs=3).all_odds[0]
    ada, orc = odds.characters["Ada"], odds.characters["Orc"]
    assert odds.mean_rounds == 3 and (ada["taken"], orc["dealt"], orc["healed"]) == (2, 2, 2)
    assert (ada["dealt"], ada["spent"], orc["spent"]) == (9, {"venom": 1}, {})
    assert [each[key]["chance"] for each in (ada, orc) for key in ("fell", "gone")] == [0, 0, 1, 1]


def test_the_report_of_a_duel_agrees_with_brute_force():
    odds = study_fight(duel({"luck": 1}), answers={"spend": True}, of=["heroes.hp"]).all_odds[0]
    ada, ends = odds.characters["Ada"], endings(luck=1, habit=always)
    left = float(sum(hp * chance for (hp, _), chance in ends.items()))
    assert odds.exact and ada["gone"] == {"chance": pytest.approx(1 - float(ends.total())), "interval": None}
    assert ada["fell"]["chance"] == near(1 - ends.total()) and ada["taken"] == pytest.approx(2 - left, abs=0.06)
    described = odds.to_json()
    assert described["of"]["heroes.hp"]["mean"] == pytest.approx(left)
    assert described["of"]["heroes.hp"]["range"] == [0, 2]
    (question,) = described["questions"]
    assert (question["asked"], question["answers"]) == (ada["spent"]["luck"], [{"value": True, "share": 1}])
    assert described["assumptions"] == [{"name": "edge", "label": "The high ground", "value": 0}]


@pytest.mark.parametrize(
    "name", ["only-war-ambush", "wfrp-highway", "soak-lair", "torg-rooftop", "shapers-vault", "fifth-edition-dragon"]
)
def test_harm_dealt_adds_up_to_harm_taken(name):
    odds = study_fight(name, runs=30, seed=1).all_odds[0].to_json()
    dealt, taken = (sum(each[key] for each in odds["characters"].values()) for key in ("dealt", "taken"))
    assert dealt > 0 and dealt + odds["uncredited"] == pytest.approx(taken)


def test_the_report_says_who_is_lost_for_good_and_not_who_is_merely_down():
    """The orc fells Ada, who may be saved afterwards, and then Bo fells the orc. Cy was lost before."""
    rules = spar(VENOM.replace("[{if: who.hp <= 0,", "[{if: who.hp == 0 and 1d4 == 1,"))
    heroes = {"Ada": {"hp": 1}, "Cy": {"hp": -2}, "Bo": {}}
    fight = {"ruleset": rules, "sides": {"heroes": heroes, "orcs": {"Orc": {"hp": 3}}}}
    study = study_fight(fight, runs=2000, seed=1)
    found, odds = study.to_json(), study.all_odds[0]
    assert odds.out["Ada"] == 1 and odds.loses_anyone["heroes"] == near(1 / 4)
    gone, (_, doings) = f"{odds.loses_anyone['heroes']:.0%}", found["tables"]
    assert doings["header"][-2:] == ["falls", "out for good"]
    assert [(row[0], *row[-2:]) for row in doings["rows"][:2]] == [("Ada", "100%", gone), ("Bo", "0%", "0%")]
    assert f"The heroes lose someone else for good in {gone} of fights." in found["summary"]


@pytest.mark.parametrize("name", ["fifth-edition-dragon", "wfrp-highway"])
def test_the_report_fits_a_terminal_and_shows_no_bare_ids(name):
    printed = cli(f"fight {name} --runs 40 --seed 1").out
    assert max(map(len, printed.splitlines())) <= 110 and "Asked in an average fight: " in printed
    assert "_" not in re.sub(r"\(\w+=\w+\)", "", printed)


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"vary": "Orc.hp=1..3"}, "It is most even with Orc's hp at 2."),
        ({"vary": "Orc.hp=1,5,9"}, "It tips between 1 and 5."),
        ({"vary": "Orc.hp=5..7", "versus": "Ada.luck=1"}, "Either way it is never even in this range"),
        ({"vary": "Orc.hp=2,12"}, "runs from 59.3%, with Orc's hp at 2, to <0.1% with 12."),
    ],
)
def test_a_sweep_is_summed_up(asked, words):
    assert words in study_fight(duel(), exact=True, **asked).to_json()["headline"]


def test_the_best_of_some_words_is_not_left_to_luck():
    def headline(vary):
        return study_fight(duel({"luck": 1}), vary=vary, runs=1000, seed=1).to_json()["headline"]

    assert headline("spend=no,yes,short < 9").endswith("yes cannot be told from short < 9.")
    assert "cannot be told" not in headline("spend=no,yes")


def test_what_comes_between_fights_is_told_between_them(files):
    files(DAY.replace("Ada: {}", "Ada: {hp: 5, full: 9, skill: 4}") + FIGHT + "  - event: rest\n" + FIGHT)
    told = cli("fight f.yaml --watch 1 --seed 1").out
    assert re.search(r"Fight 1 of the day.*\nBefore fight 2\n  Ada's hp: [^\n]*\n\nFight 2 of the day\n", told, re.S)


def test_a_side_is_added_up():
    odds = study_fight(
        duel({"skill": 4, "hp": 9}, {"copies": 3, "skill": 0}), of=["orcs.hp", "Orc.out"], rounds=3, runs=2
    )
    assert odds.all_odds[0].of == {"orcs.hp": [(3, 1)], "Orc.out": [(1, 1)]}


@pytest.mark.parametrize("wanted", [0.15, 0.5, 0.7])
def test_a_target_is_what_the_whole_sweep_would_show_for_a_fraction_of_the_fights(wanted):
    done = []
    asked = {"vary": "Orc.hp=1..100", "target": f"heroes={wanted:.0%}", "runs": 1000, "seed": 2, "rounds": 400}
    found = study_fight(duel({"hp": 30}), progress=done.append, **asked).to_json()["target"]
    truth = {hp: wins(hp=30, foe_hp=hp) for hp in range(1, 50)}
    assert abs(found["value"] - min(truth, key=lambda hp: abs(truth[hp] - wanted))) <= 1
    assert found["reached"] and found["chance"] == near(truth[found["value"]], 1000) and done == sorted(done)


def test_a_target_among_solved_fights_is_exactly_the_nearest():
    found = study_fight(duel({"hp": 4}), vary="Orc.hp=1..12", target="orcs=65%", exact=True).target
    assert found.value == min(range(1, 13), key=lambda hp: abs(1 - wins(hp=4, foe_hp=hp) - 0.65))


def test_a_target_out_of_reach_is_said_to_be(files):
    ran = cli("fight f.yaml --vary Orc.hp=4..40 --target heroes=90% --runs 200 --seed 1")
    assert ran.out.startswith("No value from 4 to 40 gives 90%. The nearest is with Orc's hp at 4")
    assert cli("fight f.yaml --vary Orc.hp --target 35% --runs 400 --seed 1 --json").json["target"]["value"] == 3


def day(*lines, ada=None):
    return {"ruleset": spar(), "sides": {"heroes": {"Ada": ada or {"hp": 4, "luck": 1}}}, "day": list(lines)}


WOLF, TROLL = {"sides": {"wolves": {"Wolf": {}}}}, {"sides": {"bridge": {"Troll": {"hp": 3}}}}


@pytest.mark.parametrize("rests", [False, True])
def test_a_day_agrees_with_brute_force(rests):
    first, starts = endings(hp=4, luck=1, habit=always), Counter()
    for (hp, luck), chance in first.items():
        starts[(min(4, hp + 1), 1) if rests else (hp, luck)] += chance
    both = sum(chance * endings(hp, 3, luck=luck, habit=always).total() for (hp, luck), chance in starts.items())
    fight = day(WOLF, *[{"event": "rest"}] * rests, TROLL)
    found = study_fight(fight, answers={"spend": True}, seed=1).all_odds[0].to_json()
    second = found["fights"][1]
    assert found["survives"]["chance"] == near(both) and found["gone"]["Ada"]["chance"] == near(1 - both)
    assert second["reached"]["chance"] == near(first.total())
    assert second["wins"]["heroes"]["chance"] == near(both / first.total(), 1500)
    health, luck = (float(sum(at[n] * chance for at, chance in starts.items()) / first.total()) for n in (0, 1))
    assert (second["start"]["health"], second["start"]["left"]["luck"]) == (near(health / 4), near(luck, 1500))


def test_a_change_reaches_a_later_fight_of_a_day():
    def survives(fight, **asked):
        return study_fight(fight, runs=100, seed=1, **asked).all_odds[-1].won

    trolls = {"sides": {"bridge": {"Troll": {"hp": 1, "copies": 2}}}}
    assert survives(day(WOLF, TROLL), vary="Troll.copies=2", set="bridge.hp=1") == survives(day(WOLF, trolls))
    lost = study_fight(day(WOLF, TROLL, ada={"skill": 0}), runs=20, of=["Troll.hp"]).to_json()
    assert lost["results"][0]["days"][0]["fights"][1]["start"] is None and lost["tables"][0]["rows"][1][1] == "never"


@pytest.mark.parametrize("asked", [{"exact": True}, {"runs": 4000, "seed": 1}])
def test_a_test_answers_a_question(asked):
    study = study_fight(duel({"luck": 1}), vary="spend=no,yes,short == 1,min(short, 2) == 1", **asked)
    truth = [wins(luck=1), wins(luck=1, habit=always), *[wins(luck=1, habit=by_one)] * 2]
    close = pytest.approx if "exact" in asked else lambda each: near(each, 4000)
    assert [each.wins["heroes"] for each in study.all_odds] == list(map(close, truth))
    theirs = study_fight(duel({"luck": 1}, {"luck": 3}), when={"heroes.spend": "short == 1"}, **asked)
    assert theirs.all_odds[0].wins["heroes"] == close(truth[2])


def test_two_questions_with_one_name_can_each_be_answered_alone():
    def asked(answers):
        study = study_fight("wfrp-highway", answers=answers, runs=20, seed=1)
        questions = study.all_odds[0].to_json()["questions"]
        return study.notes, {
            each["name"]: each["answers"][0]["value"] for each in questions if "fortune" in each["name"]
        }

    notes, both = asked({"spend_fortune": True})
    assert "answers 2 different questions" in notes[0] and both == {"spend_fortune@initiative": True}
    apart = {"spend_fortune@initiative": False, "spend_fortune@test": True}
    assert (
        asked({"spend_fortune@test": True})
        == asked({"spend_fortune": True, "spend_fortune@initiative": False})
        == ([], apart)
    )
    told = cli("fight wfrp-highway --answer spend_fortune=yes --watch 1 --seed 1").out.partition("Round 1")[0]
    assert "2d10" in told and "Otto's Fortune Points: 1 → 0" in told


def at_the_table(ada, orc):
    encounter = rulewright.Encounter(spar())
    encounter.add_party({"sides": duel(ada, orc)["sides"]})
    encounter.next_turn()
    return encounter


def test_advice_agrees_with_solving_each_branch():
    encounter = at_the_table({"luck": 1}, {})
    before, paused = encounter.to_json(), encounter.run("go", dice=[4])
    found = advise(encounter, paused, runs=4000, seed=1).to_json()
    assert encounter.to_json() == before

    def solved(answer, dice):
        branch = at_the_table({"luck": 1}, {})
        branch.run("go", answers={"spend": answer}, dice=dice)
        return branch.fight_odds(exact=True).wins["heroes"]

    yes, no = (solved(True, [4, 1]) + solved(True, [4, 2])) / 2, solved(False, [4])
    assert [(each["answer"], each["wins"]["chance"]) for each in found["advice"]] == [
        (True, near(yes, 4000)),
        (False, near(no, 4000)),
    ]
    assert found["advice"][0]["survives"] == found["advice"][0]["wins"] and (found["who"], found["best"]) == ("Ada", 0)
    assert "tactics" in found["summary"][0]


def test_advice_says_when_the_choices_cannot_be_told_apart():
    encounter = at_the_table({"luck": 1, "hp": 50}, {})
    found = advise(encounter, encounter.run("go", dice=[3]), runs=100).to_json()
    assert found["best"] is None and "cannot be told apart" in found["headline"]


def test_advice_weighs_each_action_and_target():
    def seated():
        encounter = rulewright.Encounter(rulewright.load(FIXTURES / "features.yaml"))
        ada = {
            "health": 2,
            "features": {"Jab": {"is": "strike", "damage": "1"}, "Swing": {"is": "strike", "damage": "1d2"}},
        }
        rat, bear = ({"health": 2, "features": {"Bite": {"is": "strike", "damage": bite}}} for bite in ("0", "1d2-1"))
        encounter.add_party({"sides": {"us": {"Ada": ada}, "them": {"Rat": rat, "Bear": bear}}})
        encounter.next_turn()
        return encounter

    def solved(action, target):
        chances = []
        for dice in ([1], [2]) if action == "Swing" else ([],):
            (branch := seated()).act(action, target, dice=dice)
            chances.append(branch.fight_odds(exact=True).wins["us"])
        return sum(chances) / len(chances)

    found = advise(seated(), seed=1).to_json()
    assert len(found["advice"]) == 4 and found["advice"][3]["answer"] == {
        "action": "Swing",
        "target": "Bear",
    }
    assert all(each["wins"]["chance"] == near(solved(*each["answer"].values())) for each in found["advice"])


TURNS = """
out_when: self.hp <= 0
sheet: {hp: {type: integer, default: 1}}
features:
  jab: {action: {targets: foes(self), steps: [{set: {target.hp: target.hp - 1}}]}}
  kick: {action: {targets: foes(self), steps: [{set: {target.hp: target.hp - 2}}]}}
fight: {turn: go}
procedures:
  punch:
    inputs: {who: character}
    steps: [{set: {foe: "foes(who)[0]"}}, {set: {foe.hp: foe.hp - 4}}]
  use_features:
    inputs: {who: character}
    steps: [{if: who.hp > 0, then: [{act: who, times: 2}]}]
  go:
    inputs: {who: character}
    steps: [%s]
"""
ONE_OR_A_PUNCH = "{act: who, times: 1, as: used}, {stop: used > 0}, {call: punch}"


@pytest.mark.parametrize(
    ("turn", "harm"),
    [
        (ONE_OR_A_PUNCH, {"jab": 1, "kick": 2, None: 4}),
        ("{act: who, times: 1}, {stop: len(foes(who)) == 0}, {call: punch}", {"jab": 5, "kick": 6, None: 4}),
        ("{act: who}", {"jab": 3, "kick": 3}),
        ("{call: use_features}", {"jab": 3, "kick": 3}),
        ("{call: punch}", {"jab": 1, "kick": 2}),
    ],
)
def test_advice_allows_as_much_in_a_turn_as_the_tactics_do(turn, harm):
    """Ada wins only if she fells the orc in this one turn."""
    rules, found = spar(TURNS % turn), Counter()
    for hp in range(1, 8):
        encounter = rulewright.Encounter(rules)
        orc = {"hp": hp, "features": ["kick"]}
        encounter.add_party({"sides": duel({"features": ["jab", "kick"]}, orc, rules)["sides"]})
        encounter.next_turn()
        for each in advise(encounter, runs=2).to_json()["advice"]:
            found[each["answer"]["action"]] += each["wins"]["chance"]
    assert found == harm


def test_advice_puts_copies_together_and_knows_that_the_turn_is_spent():
    encounter = rulewright.Encounter(rules := spar(TURNS % ONE_OR_A_PUNCH))
    encounter.add_party({"sides": duel({"hp": 13, "features": ["jab"]}, {"copies": 3, "hp": 1}, rules)["sides"]})
    encounter.next_turn()
    assert [row[0] for row in table(advise(encounter, runs=5)).rows] == [
        "jab on Orc 1 (or 2 others alike)",
        "None of these",
    ]
    encounter.act("jab", "Orc 1")
    assert advise(encounter, runs=5).choices[-1].label == "Nothing more"
    assert "It starts after Ada's turn, since they have acted." in study_fight(encounter).to_json()["summary"]


def test_advice_at_the_command_line_is_given_only_when_asked(files, folder):
    for line in ("new r.yaml", "party f.yaml", "next"):
        cli(f"encounter e.json {line}")
    before = (folder / "e.json").read_bytes()
    assert "advice" not in cli("encounter e.json run go --dice 3 --json").json
    ran = cli("encounter e.json run go --dice 3 --json --advise")
    assert ran.code == 3 and [each["answer"] for each in ran.json["advice"]] == [True, False]
    assert "The best answer is yes" in cli("encounter e.json run go --dice 3 --advise").out
    assert (folder / "e.json").read_bytes() == before
    assert "Ada has no actions" in cli("encounter e.json advise").err


DAY = "sides: {heroes: {Ada: {}}}\nday:\n"
FIGHT = "  - sides: {orcs: {Orc: {}}}\n"


@pytest.mark.parametrize(
    ("fight", "flags", "words"),
    [
        (None, "--vary Orc.hp=9..3", '"9..3" has no values'),
        (None, "--vary Orc.hp=1..9:0", "step"),
        (None, "--vary Orc.hp=1..2 --vary Ada.hp=1..2 --vary edge=0,1", "at most two"),
        (None, "--vary Orc.hp=1..2 --vary orc.hp=3..4", "varied twice"),
        (None, "--vary Orc.hp=1,2 --vary Ada.hp=1,1,2", "the same value twice"),
        (None, "--vary Orc.hp=1..30 --vary Ada.hp=1..30", "at most 400 cells, and this has 900"),
        (None, "--vary Orc.hp=1..999999999", "at most 200 values"),
        (None, "--vary Orc.hp=1,2,lots", "must be"),
        (None, "--vary Orc.hp=1..9 --target elves=70%", 'no side called "elves"'),
        (None, "--vary Orc.hp=1..9 --target heroes=170%", "from 0% to 100%"),
        (None, "--target heroes=70%", "just one thing to vary"),
        (None, "--vary Orc.hp=1..9 --target 70% --versus edge=1", "not in a comparison"),
        (None, "--versus Ork.hp=3", 'did you mean "Orc.hp"?'),
        (None, "--set Orc.hp", "should be written name=value"),
        (None, "--when 'spend=shrot > 1'", "a test can read who, foe and short"),
        (None, "--when 'spend=1d6 > 3'", "may roll no dice"),
        (None, "--when spend=short", "must be"),
        (None, "--when 'spent=short > 1'", 'did you mean "spend"?'),
        (DAY + "  - event: rest", "", "f.yaml:3:1: error: this day has no fight"),
        (DAY + FIGHT * 21, "", "at most 20 fights"),
        (DAY + FIGHT + "  - event: rets\n" + FIGHT, "", 'f.yaml:5:5: error: there is no event called "rets"'),
        (DAY + FIGHT + "  - sides: {orcs: {Orc: {hq: 1}}}", "", 'f.yaml:5:26: error: Orc has no sheet field "hq"'),
        (DAY + FIGHT + "  - sides: {heroes: {Bo: {}}}", "", "in fight 2 of the day: a fight needs at least two sides"),
        (DAY + FIGHT, "--vary Orc.hp --target orcs=70%", "for the side that goes through it, as in heroes=70%"),
        (None, "--versus flanking=yes", "by its name alone: --versus flanking"),
        (None, "--set Orc.hq=1", 'error: Orc has no sheet field "hq"; '),
        ("sides: {a: {A: {}}, b: {B: {hq: 1}}}", "--set A.hp=1", 'f.yaml:2:29: error: B has no sheet field "hq"'),
        (DAY + FIGHT, "--set Ada.copies=0", "no one to go through the day"),
        ("sides: {heroes: {}}\nday: [sides: {a: {A: {}}, b: {B: {}}}]", "", "no one to go through the day"),
        (DAY + FIGHT, "--exact", "never solved"),
    ],
)
def test_bad_input_is_refused_before_any_fight_is_played(files, monkeypatch, fight, flags, words):
    monkeypatch.delattr(Simulator, "tally")
    monkeypatch.delattr(Simulator, "day")
    if fight:
        files(fight)
    ran = cli(f"fight f.yaml {flags}")
    assert ran.code == 2 and words in ran.err and not ran.out


def test_a_comparison_sharpens_on_both_sides_and_ends_as_it_would_have():
    seen, asked = [], {"versus": "Ada.hp=3", "runs": 400, "seed": 1}
    found = study_fight(duel(), so_far=lambda study: seen.append([each.runs for each in study.all_odds]), **asked)
    assert seen == [[30, 30], [100, 100], [300, 300], [400, 400]]
    assert found.to_json() == study_fight(duel(), **asked).to_json()


def test_advice_comes_a_choice_at_a_time_and_can_be_stopped():
    def stop(advice):
        raise KeyboardInterrupt([each.label for each in advice.choices])

    encounter = at_the_table({"luck": 1}, {})
    with pytest.raises(KeyboardInterrupt, match=r"^\['yes'\]$"):
        advise(encounter, encounter.run("go", dice=[4]), runs=10, so_far=stop)


def test_a_grid_translates_the_rules_once():
    with patch.object(Translation, "__init__", autospec=True, side_effect=Translation.__init__) as translating:
        study_fight(duel(), vary=["Orc.copies=1..3", "edge=0,1"], versus="heroes.hp+=1", runs=5)
    assert translating.call_count == 1


def test_rows_come_as_they_are_played_and_can_be_stopped(files, monkeypatch):
    def stop_at_two(study):
        seen.append(len(study.cases))
        if len(seen) == 2:
            raise KeyboardInterrupt

    seen = []
    with pytest.raises(KeyboardInterrupt):
        study_fight("f.yaml", vary="Orc.hp=1..200", runs=50, so_far=stop_at_two)
    assert seen == [1, 2]
    monkeypatch.setattr("rulewright.frontends.cli.asking._MANY_FIGHTS", 0)
    rows = cli("fight f.yaml --vary Orc.hp=1..3 --runs 50").err.splitlines()
    assert [each.partition(": the heroes win ")[0] for each in rows] == ["Orc.hp=1", "Orc.hp=2", "Orc.hp=3"]


@pytest.mark.parametrize(
    ("fight", "flags", "label"),
    [
        (None, "", "Harm dealt, and taken (paler)"),
        (None, "--versus Orc.copies=2", "Orc.copies=2"),
        (None, "--vary Orc.hp=1..3 --vary Ada.skill+=0,1", "Ada.skill+="),
        (None, "--vary Orc.hp=1..20 --target 50%", "the target"),
        (DAY + FIGHT * 2, "", "2. orcs"),
        (DAY + FIGHT * 2, "--versus Ada.hp=9", "2. orcs"),
        (DAY + FIGHT * 2, "--vary Ada.hp=1..3", "heroes last the day"),
    ],
)
def test_each_answer_can_be_drawn_and_put_in_a_spreadsheet(files, folder, fight, flags, label):
    if fight:
        files(fight)
    assert cli(f"fight f.yaml {flags} --runs 50 --svg a.svg").code == 0
    assert label in [each.text for each in xml.parse(folder / "a.svg").iter()]
    assert len({line.count(",") for line in cli(f"fight f.yaml {flags} --runs 50 --csv").out.splitlines()}) == 1


def test_over_http():
    ask, reports = Service().ask, []
    text = "ruleset: torg-kit\n" + DAY + FIGHT + "  - {event: rest}\n  - sides: {orcs: {Orc: {hp: 3}}}\n"
    read = ask("/v1/fights/read", {"text": text})
    assert yaml.safe_load(ask("/v1/fights/write", read)["text"]) == yaml.safe_load(text)
    body = {"source": source(SPAR), "fight": read["fight"], "seed": 1, "versus": {"set": {"Ada.hp+": 2}}}
    reply = ask("/v1/fights/odds", body)
    same = study_fight({**read["fight"], "ruleset": spar()}, versus="Ada.hp+=2", seed=1)
    assert reply["day"] == same.all_odds[0].to_json() and reply["study"]["headline"].startswith("Ada.hp+=2 raises")
    ask("/v1/fights/odds", {"source": source(SPAR), "fight": {"sides": duel()["sides"]}, "runs": 900}, reports.append)
    assert next(each["study"] for each in reports if "study" in each)["results"][0]["odds"][0]["runs"] == 30
    asked = {"encounter": at_the_table({"luck": 1}, {}).to_json(), "source": source(SPAR), "action": "run", "runs": 500}
    assert ask("/v1/encounters/advise", {**asked, "request": {"procedure": "go", "dice": [3]}})["best"] == 0
    with fails("bad-input", "paused at a question"):
        ask("/v1/encounters/advise", {**asked, "request": {"procedure": "go", "dice": [1]}})
    with fails("bad-input", "in request", "procedure"):
        ask("/v1/encounters/advise", {**asked, "request": {}})
