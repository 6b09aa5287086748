"""The JavaScript is held to the interpreter: on the same dice, the same tallies, final sheets and conditions."""

import json
import random
import re
from functools import cache

import pytest

import generating_fights
from fighting import BRAWL, SKIRMISH, assert_javascript_is_plain, encounter, every_field, fight_of, sums_in, translated
from rulewright.analysis.fights.fight import Opening
from rulewright.analysis.fights.javascript.calls import is_translated
from rulewright.api.encounters.encounter import history_of
from rulewright.api.fights.files import FightFile
from rulewright.api.fights.setups import Terms, of_file
from rulewright.api.rulesets import program_of
from rulewright.compiler.loading import shipped
from rulewright.compiler.verbs.registry import VERBS
from rulewright.language.expressions.functions import FUNCTIONS
from rulewright.language.expressions.parser import _MODIFIER
from rulewright.play.scenes import Scene

SEEDS = range(24)


@cache
def generated(seed):
    return generating_fights.fight(random.Random(seed))


def from_file(name, rounds=100):
    file = FightFile(name)
    return of_file(file, file.ruleset, program_of(file.ruleset), (), Terms(rounds)).subject


@pytest.mark.parametrize("name", shipped.bundled_fights())
def test_each_bundled_fight(name):
    assert_javascript_is_plain(from_file(name), 3)


@pytest.mark.parametrize(
    "answers", [None, {"Ada.cut": True, "orcs.spend_luck": False}, {"cut": True, "Orc 2.cut": False}]
)
def test_questions_that_are_put_in_three_ways(answers):
    found = encounter(
        SKIRMISH, heroes={"Ada": {"hexer": True, "luck": 1}, "Bo": {}}, orcs={"Orc": {"luck": 1, "copies": 2}}
    )
    played = assert_javascript_is_plain(fight_of(found, answers=answers, of=every_field(found)), 20)
    assert len({tuple(sums_in(tally).items())[:-1] for (tally,) in played}) > 10


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_fights(seed):
    _, found, answers = generated(seed)
    assert_javascript_is_plain(fight_of(found, 4, answers), 3, seed)


@pytest.mark.parametrize("seed", range(100, 106))
def test_generated_fights_from_the_middle_of_a_round_with_an_opening(seed):
    _, found, answers = generating_fights.fight(random.Random(seed))
    for turn in range(1 + seed % 3):
        found.next_turn(seed=turn, defaults=True)
    scene = Scene(history_of(found).program, history_of(found).cast)
    scene.wait(2) if seed % 3 == 0 else scene.automatic_turn() if seed % 3 == 1 else scene.next_turn()
    scene.run("tend", {"self": "Bob"})
    assert_javascript_is_plain(fight_of(found, 3, answers, opening=Opening(scene.task())), 3, seed)


@pytest.mark.parametrize("seed", (200, 202, 203, 204, 205))
def test_generated_days(seed):
    played = assert_javascript_is_plain(from_file(generating_fights.day(random.Random(seed)), 8), 3, seed)
    assert any(last.played for _, last in played)


@pytest.mark.parametrize("seed", range(8))
def test_the_games_that_the_odds_are_tested_on(seed):
    assert_javascript_is_plain(generating_fights.of_a_game(random.Random(seed), rounds=4), 3, seed)


def _mappings_in(value):
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _mappings_in(each)


def test_the_generated_fights_use_the_whole_language():
    trees = [generated(seed)[0] for seed in SEEDS]
    text, shapes = json.dumps(trees), shipped.schema("ruleset")["$defs"]
    assert set(FUNCTIONS) - set(re.findall(r"(\w+)\(", text)) == set()

    modifiers = set(re.findall(r"(?<=\d)d[\dF]([\w!<>=]+)", text))
    known = {"".join(each) for each in re.findall(r"[a-z!]+(?:\[\w+\])?", _MODIFIER.pattern)}
    known = {each[0] + last for each in known if "[" in each for last in each[2:-1]} | {
        e for e in known if "[" not in e
    }
    assert known - {name for each in modifiers for name in _MODIFIER.findall(each)} == set()

    features = [each for tree in trees for each in tree["features"].values()]
    used = {
        "step": [each for each in _mappings_in(trees) if not set(VERBS).isdisjoint(each)],
        "condition": [each for tree in trees for each in tree["conditions"].values()],
        "feature": features,
        "feature_action": [each["action"] for each in features if "action" in each],
        "feature_change": [one for each in features for one in each.get("changes", ())],
    }
    not_played = {"examples", "note", "description"}
    unused = {name: set(shapes[name]["properties"]).difference(not_played, *found) for name, found in used.items()}
    assert unused == {name: set() for name in used}
    assert set(VERBS) <= set(shapes["step"]["properties"])
    assert set(shipped.schema("ruleset")["properties"]["fight"]["properties"]) == {k for t in trees for k in t["fight"]}


def test_everything_has_a_translation():
    assert [name for name, each in FUNCTIONS.items() if not (each.is_lowering or is_translated(each.calculate))] == []
    # What a verb or a function is lowered to is known only from its uses, and one may be where no fight has yet gone.
    fights = [fight_of(generated(seed)[1]) for seed in SEEDS]
    assert [seed for seed, each in zip(SEEDS, fights, strict=True) if "giveUp(" in translated(each)[0]] == []


def test_a_modifier_follows_the_source_whom_it_reads():
    rules = BRAWL.replace("out_when: self.health <= 0", "out_when: self.health + self.skill <= 0")
    rules += "conditions: {warded: {modifiers: {skill: source.health if source else 0}}}"
    found = encounter(rules, us={"Ada": {"health": 3}, "Bo": {"health": -1}}, them={"Orc": {"health": 9, "skill": 2}})
    found.apply("warded", "Bo", by="Ada")
    assert_javascript_is_plain(fight_of(found), 5)
    # Bo is never struck: he falls as Ada weakens.
    odds = found.fight_odds(exact=True, rounds=3, of=["Bo.health"])
    assert odds.of["Bo.health"] == [(-1, pytest.approx(1))] and odds.out == pytest.approx({"Ada": 0, "Bo": 1, "Orc": 0})


def test_a_formula_that_reads_a_name_tells_copies_apart():
    rules = BRAWL.replace(
        "  skill: {type: integer, default: 1}",
        "  skill: {type: integer, formula: \"2 if label(self) == 'Orc 2' else 0\"}",
    )
    found = encounter(rules, us={"Ada": {"health": 5}}, them={"Orc": {"copies": 3}})
    assert_javascript_is_plain(fight_of(found), 2)
    assert found.fight_odds(exact=True).rounds == found.fight_odds(runs=9).rounds == {5: 1}


def test_dice_that_turn_out_to_have_a_fraction_are_still_played_as_javascript():
    rules = BRAWL.replace("sheet:", "sheet:\n  blow: {type: dice, default: 1d2}\n  strain: {type: number, default: 0}")
    rules += "      - set: {who.strain: who.strain + roll(who.blow), who.blow: 1d2 + 1}\n"
    found = encounter(
        rules.replace("who.blow: 1d2 + 1", "who.blow: dice_only(who.blow) + 0.5"), us={"A": {}}, them={"B": {}}
    )
    assert_javascript_is_plain(fight_of(found, of=every_field(found)), 5)


_HOSTILE_NAMES = [
    "__proto__",
    "constructor",
    "prototype",
    "toString",
    "valueOf",
    "hasOwnProperty",
    "globalThis",
    "eval",
]
_HOSTILE_TEXTS = ['"', "*/", "`", "</script>", "//", ");throw 1;(", "$", "😀", "\\"]


@pytest.mark.parametrize("seed", range(4))
def test_no_spelling_of_a_ruleset_becomes_code(seed):
    """With other spellings in the same order, the code is the same to the letter, and so are the fights."""
    dice, spelt = random.Random(seed), {}
    names = dice.sample(_HOSTILE_NAMES, len(_HOSTILE_NAMES))

    def name(plain):
        if plain not in spelt:
            spelt[plain] = names.pop() if names and dice.random() < 0.15 else f"zq_{plain}"
        return spelt[plain]

    def text(plain):
        return spelt.setdefault((plain,), f"zq{''.join(dice.sample(_HOSTILE_TEXTS, 4))}{plain}")

    _, found, answers = generating_fights.fight(random.Random(seed), name, text)
    code, data = translated(fight := fight_of(found, 4, answers))
    assert "zq" in data and "zq" not in code
    assert [each for each in (*_HOSTILE_NAMES, "*/", "`", "$", "'", "\\") if each in code] == []
    assert_javascript_is_plain(fight, 2, seed)
