"""A change to a fight gives what typing it gives."""

import random

import pytest
import yaml

import rulewright
from asking import SPAR, duel, spar, wins
from helpers import FIXTURES, cli, fails, source
from rulewright import study_fight


def outcome(fight, at=0, **asked):
    """All that a few fights come to, whatever the characters are called; or the words of the refusal."""
    try:
        odds = study_fight(fight, runs=20, seed=3, rounds=12, **asked).all_odds[at]
    except rulewright.Error as error:
        return str(error)
    return odds.won, odds.rounds, list(odds.characters.values())


def random_rules(dice, name="test", **changed):
    sheet = {
        "hp": {"type": "integer", "default": dice.randint(3, 6)},
        "full": {"type": "integer", "default_from": "hp"},
        "grit": {"type": "integer", "default_from": dice.choice(["self.hp // 3", "self.skill - 1", "hp"])},
        "skill": {"type": "integer", "default": dice.randint(2, 4), "max": 9},
        "weapon": {"row_of": "weapons", "default": "club"},
    }
    heal = {
        "if": "who.grit > 0 and who.hp <= who.full // 2",
        "then": [{"set": {"who.grit": "0", "who.hp": "who.full"}}],
    }
    hit = {"if": "1d6 <= who.skill + edge", "then": [{"set": {"t.hp": "t.hp - roll(who.weapon.damage)"}}]}
    target = {"set": {"t": dice.choice(["lowest_by(foes(who), hp)", "pick(foes(who))"])}}
    rules = {
        "format": 1,
        "id": name,
        "name": name,
        "out_when": "self.hp <= 0",
        "health": {"left": "self.hp"},
        "options": {"edge": {"type": "integer", "default": 0}},
        "tables": {
            "weapons": {"columns": {"damage": "dice"}, "rows": {"club": {"damage": "1d2"}, "axe": {"damage": "1d4"}}}
        },
        "sheet": sheet,
        "characters": {"brute": {"hp": dice.randint(5, 9)}, "scout": {"skill": 5, **dice.choice([{}, {"full": 9}])}},
        "fight": {"turn": "go", **dice.choice([{}, {"order": "1d6 + self.skill"}])},
        "procedures": {"go": {"inputs": {"who": "character"}, "steps": [heal, target, hit]}},
    }
    return yaml.safe_dump(rules, sort_keys=False)


def random_sides(dice):
    def sheet():
        parts = [{"hp": dice.randint(2, 8)}, {"like": dice.choice(["brute", "scout"])}, {"weapon": "axe"}, {"skill": 3}]
        return {key: value for each in dice.sample(parts, dice.randint(0, 3)) for key, value in each.items()}

    return {
        "heroes": {"Ada": sheet(), "Guard": {**sheet(), "copies": dice.randint(0, 2)}},
        "thugs": {"Guard": {**sheet(), "copies": dice.randint(1, 3)}, "Boss": sheet()},
    }


@pytest.mark.parametrize("seed", range(24))
def test_a_swept_value_gives_what_typing_it_gives(seed):
    dice = random.Random(seed)
    rules, sides = rulewright.loads(random_rules(dice)), random_sides(dice)
    whose, entries = dice.choice(
        [
            ("Ada", [("heroes", "Ada")]),
            ("thugs", [("thugs", "Guard"), ("thugs", "Boss")]),
            ("thugs.Guard", [("thugs", "Guard")]),
            ("heroes.guard", [("heroes", "Guard")]),
        ]
    )
    fields = [("hp", 2), ("hp", 12), ("hp+", 5), ("skill-", 1), ("weapon", "axe"), ("weapon.damage", "2d3")]
    field, value = dice.choice([*fields, ("like", "brute"), *[("copies", seed % 5)] * 4 * ("." in whose)])
    swept = outcome({"ruleset": rules, "sides": sides}, vary=f"{whose}.{field}={value}")
    for side, name in entries:
        sides[side][name][field] = value
    assert not isinstance(swept, str) and swept == outcome({"ruleset": rules, "sides": sides})


@pytest.mark.parametrize("seed", range(16))
def test_versus_gives_what_naming_that_ruleset_gives_or_the_same_refusal(seed):
    dice = random.Random(seed)
    text, sides = random_rules(dice), random_sides(dice)
    sides["heroes"]["Ada"] |= {"weapon": "axe", "skill": 6}
    old, new = [("axe", "hatchet"), ("skill", "talent"), ("max: 9", "max: 5"), ("1d6 <=", "1d8 <=")][seed % 4]
    base, other = rulewright.loads(text), rulewright.loads(text.replace(old, new))
    named = outcome({"ruleset": other, "sides": sides})
    assert isinstance(named, str) == (seed % 4 < 3)
    assert outcome({"ruleset": base, "sides": sides}, 1, versus=other) == named
    encounter = rulewright.Encounter(base)
    encounter.add_party({"sides": sides})
    from_encounter = outcome(encounter, 1, versus=other)
    assert named.removeprefix("Ada ") in from_encounter if isinstance(named, str) else from_encounter == named


def test_a_second_ruleset_may_lack_a_field_that_no_one_was_given():
    encounter = rulewright.Encounter(spar(SPAR.replace("sheet:", "sheet:\n  hat: {type: text, default: felt}")))
    encounter.add_party({"sides": duel()["sides"]})
    study = study_fight(
        encounter,
        versus=spar(SPAR.replace("skill: {type: integer, default: 2", "skill: {type: integer, default: 3")),
        runs=5,
    )
    assert "changes the default for skill, but an encounter's sheets stay" in study.notes[0]
    encounter.edit("Ada", {"hat": "straw"})
    with fails("bad-input", 'Ada has no sheet field "hat"'):
        study_fight(encounter, versus=spar())


def test_changes_agree_with_brute_force():
    def chances(**asked):
        return [each.wins["heroes"] for each in study_fight(duel(), exact=True, **asked).all_odds]

    assert chances(set={"Orc.hp": 3}) == pytest.approx([wins(foe_hp=3)])
    assert chances(set="heroes.skill+=1", versus="Ada.skill-=2") == pytest.approx([wins(skill=3), wins(skill=1)])
    assert chances(versus="edge=1") == pytest.approx([wins(), wins(skill=3, foe_skill=3)])
    assert chances(vary="Orc.hp=1..5:2") == pytest.approx([wins(foe_hp=each) for each in (1, 3, 5)])
    assert chances(set="Ada.hp+=1", vary="Ada.hp+=0..1") == pytest.approx([wins(hp=3), wins(hp=4)])
    grid = [wins(hp=hp, foe_skill=skill) for hp in (1, 2) for skill in (1, 2, 3)]
    assert chances(vary=["Ada.hp=1,2", "orcs.skill=1..3"]) == pytest.approx(grid)


def test_one_copy_can_be_changed_alone():
    typed = {"ruleset": spar(), "sides": {"heroes": {"Ada": {"hp": 5}}, "orcs": {"A": {}, "B": {"hp": 4}, "C": {}}}}
    assert outcome(duel({"hp": 5}, {"copies": 2}), set=["Orc 2.hp=4", "Orc.copies+=1"]) == outcome(typed)


def test_a_features_field_can_be_swept():
    def fight(dragon):
        sides = {
            "us": {"Ada": {"like": "rogue", "copies": 3}},
            "them": {"Dragon": {"like": "dragon", "health": 30, **dragon}},
        }
        return {"ruleset": rulewright.load(FIXTURES / "features.yaml"), "sides": sides}

    typed = outcome(fight({"features": {"Fire Breath": {"damage": "10d6"}}}))
    assert outcome(fight({}), vary="Dragon.fire_breath.damage=10d6") == typed != outcome(fight({}))
    assert outcome(fight({}), set="Dragon.fire_breath.damage+=8d6") == typed
    assert "Left out: of Dragon, flight." in study_fight(fight({}), runs=5).to_json()["summary"]
    assert study_fight(fight({}), runs=5).all_odds[0].to_json()["left_out"] == {"Dragon": ["flight"]}


def test_a_late_arrival_can_be_swept():
    study = study_fight(duel({"skill": 4}, {"skill": 4, "hp": 1}), vary="Orc.arrives=1,4", runs=5)
    assert [each.mean_rounds for each in study.all_odds] == [1, 4]


def test_copies_on_two_sides_must_be_told_apart():
    fight = {"ruleset": spar(), "sides": {"heroes": {"Guard": {"copies": 2}}, "thugs": {"Guard": {"copies": 2}}}}
    encounter = rulewright.Encounter(fight["ruleset"])
    encounter.add_party({"sides": fight["sides"]})
    for subject in (fight, encounter):
        with fails("bad-input", "heroes.Guard.copies or thugs.Guard.copies"):
            study_fight(subject, vary="Guard.copies=2..3")
        study = study_fight(subject, vary="thugs.Guard.copies=1..3", runs=5)
        assert [list(map(len, each.sides.values())) for each in study.all_odds] == [[2, 1], [2, 2], [2, 3]]
        assert "Guard is on 2 sides" in study_fight(subject, set="Guard.hp=1", runs=5).notes[0]


def test_copies_count_those_standing_whichever_died():
    def won(dead, **asked):
        encounter = rulewright.Encounter(spar())
        encounter.add_party(
            {"sides": duel({"hp": 9, "skill": 3}, {"copies": 6 if dead else asked.pop("copies")})["sides"]}
        )
        for number in dead:
            encounter.edit(f"Orc {number}", {"hp": 0})
        return [each.won for each in study_fight(encounter, runs=40, seed=1, **asked).all_odds]

    typed = [won((), copies=count)[0] for count in (2, 4, 5)]
    assert won((1, 2), vary="Orc.copies=2,4,5") == won((3, 6), vary="Orc.copies=2,4,5") == typed


def test_a_plus_sign_sets_and_says_how_to_add(folder):
    (folder / "r.yaml").write_text(source(SPAR))
    (folder / "f.yaml").write_text("ruleset: r.yaml\nsides: {heroes: {Ada: {}}, orcs: {Orc: {}}}")
    ran = cli("fight f.yaml --vary heroes.skill=+1,+2 --exact --json")
    assert ran.err == "note: heroes.skill is set to each value; to add to it, write heroes.skill+=1,2\n"
    assert ran.json["results"][0]["odds"][0]["wins"]["heroes"]["chance"] == pytest.approx(wins(skill=1))
    assert "Ada.hp is set to 5; to add, write Ada.hp+=5" in cli("fight f.yaml --set Ada.hp=+5 --runs 5").err


def test_a_difference_on_the_same_dice_has_a_narrow_interval_that_holds_the_truth():
    case = study_fight(duel(), versus="Ada.hp+=1", runs=2000, seed=1).cases[0]
    low, high = case.changes["heroes"]["interval"]
    one, other = (each.interval(each.wins["heroes"]) for each in case.odds)
    assert low < wins(hp=3) - wins() < high and high - low < max(one[1] - one[0], other[1] - other[0])
