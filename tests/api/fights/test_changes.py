"""A change to a fight gives what typing it gives."""

import random

import pytest
import yaml

import rulewright
from asking import SPAR, duel, near, spar, wins
from helpers import FIXTURES, cli, fails, source
from rulewright import study_fight
from rulewright.analysis.fights.results import paired_change


def outcome(fight, at=0, **asked):
    """All that a few fights come to, whatever the characters are called; or the words of the refusal."""
    try:
        odds = study_fight(fight, runs=20, seed=3, rounds=12, **asked).all_odds[at]
    except rulewright.Error as error:
        return str(error)
    return [(each.won, each.rounds, list(each.characters.values())) for each in getattr(odds, "fights", [odds])]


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
    blast = {
        "cost": {"uses": 1},
        "targets": "foes(self)",
        "steps": [{"set": {"target.hp": "target.hp - roll(damage)"}}],
    }
    fields = {"damage": {"type": "dice", "default": "1d2"}, "uses": {"type": "integer", "default_from": "self.hp // 3"}}
    target = {"set": {"t": dice.choice(["lowest_by(foes(who), hp)", "pick(foes(who))"])}}
    attack = {"stop": "len(foes(who)) == 0"}, target, hit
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
        "features": {"blast": {"fields": fields, "action": blast}},
        "characters": {"brute": {"hp": dice.randint(5, 9)}, "scout": {"skill": 5, **dice.choice([{}, {"full": 9}])}},
        "fight": {"turn": "go", **dice.choice([{}, {"order": "1d6 + self.skill"}])},
        "procedures": {"go": {"inputs": {"who": "character"}, "steps": [heal, {"act": "who", "times": 1}, *attack]}},
    }
    return yaml.safe_dump(rules, sort_keys=False)


def random_sides(dice):
    def sheet():
        parts = [{"hp": dice.randint(2, 8)}, {"like": dice.choice(["brute", "scout"])}, {"weapon": "axe"}, {"skill": 3}]
        chosen = [{"features": {"blast": {}}}, *dice.sample(parts, dice.randint(0, 3))]
        return {key: value for each in chosen for key, value in each.items()}

    return {
        "heroes": {"Ada": sheet(), "Guard": {**sheet(), "copies": dice.randint(0, 2)}},
        "thugs": {"Guard": {**sheet(), "copies": dice.randint(1, 3)}, "Boss": sheet()},
    }


SWEPT = [
    *[("hp", 2), ("hp", 12), ("hp+", 5), ("skill-", 1), ("skill", 20), ("like", "brute"), ("arrives", 3)],
    *[("weapon", "axe"), ("weapon", "sword"), ("weapon.damage", "2d3"), ("blast.damage", "1d6"), ("blast.uses", 0)],
]
SWEPT_FIRST = {"hp": 7, "skill": 2, "like": "scout", "weapon": "club", "blast.damage": "1d3", "copies": 2}
"""Played before the value under test, so that anything left over from it would show."""
WHOSE = {
    "Ada": [("heroes", "Ada")],
    "thugs": [("thugs", "Guard"), ("thugs", "Boss")],
    "thugs.Guard": [("thugs", "Guard")],
    "heroes.guard": [("heroes", "Guard")],
}


@pytest.mark.parametrize(("seed", "swept"), list(enumerate([*SWEPT, *SWEPT, *(("copies", n) for n in range(5))])))
def test_a_swept_value_gives_what_typing_it_gives_or_the_same_refusal(seed, swept):
    dice, (field, value) = random.Random(seed), swept
    rules, sides = rulewright.loads(random_rules(dice)), random_sides(dice)
    whose = dice.choice([each for each in WHOSE if "." in each or field != "copies"])
    if field != "copies":
        sides["heroes"]["Guard"]["copies"] += 1

    def fight():
        """Every third is a day, with the thugs in its second fight."""
        day = [{"sides": {"rats": {"Rat": {"hp": 1}}}}, {"sides": {"thugs": sides["thugs"]}}]
        return {
            "ruleset": rules,
            **({"sides": sides} if seed % 3 else {"sides": {"heroes": sides["heroes"]}, "day": day}),
        }

    before, found = (
        outcome(fight()),
        outcome(fight(), 1, vary=f"{whose}.{field}={SWEPT_FIRST.get(field, value)},{value}"),
    )
    for sheet in (sides[side][name] for side, name in WHOSE[whose]):
        feature, _, own = field.partition("blast.")
        (sheet if feature else sheet["features"]["blast"])[own or field] = value
    assert found == outcome(fight()) and not isinstance(before, str)
    assert isinstance(found, str) == (value in (20, "sword"))


@pytest.mark.parametrize(("seed", "swept"), list(enumerate(each for each in SWEPT if each[0] != "like")))
def test_a_value_swept_in_an_encounter_gives_what_editing_it_gives(seed, swept):
    dice, (field, value) = random.Random(seed), swept
    encounter = rulewright.Encounter(rulewright.loads(random_rules(dice)))
    encounter.add_party({"sides": random_sides(dice)})
    encounter.next_turn(auto=True, seed=seed)
    found = outcome(encounter, vary=f"Boss.{field}={value}")
    try:
        encounter.edit("Boss", {field: value})
    except rulewright.Error as error:
        assert found == str(error)
    else:
        assert found == outcome(encounter) and not isinstance(found, str)


def test_a_change_to_an_encounter_says_what_has_not_followed_it():
    encounter = rulewright.Encounter(rulewright.load(FIXTURES / "features.yaml"))
    encounter.add_party({"sides": {"us": {"Ada": {"like": "rogue"}}, "them": {"Dragon": {"like": "dragon"}}}})
    (note,) = study_fight(encounter, vary="Ada.level=2..3", runs=1).notes
    assert "Ada's level has not changed with it: health" in note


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
    assert "Left out: flight (Dragon)." in study_fight(fight({}), runs=5).to_json()["summary"]
    assert study_fight(fight({}), runs=5).all_odds[0].to_json()["left_out"] == {"Dragon": ["flight"]}


def test_a_late_arrival_can_be_swept():
    study = study_fight(duel({"skill": 4}, {"skill": 4, "hp": 1}), vary="Orc.arrives=1,4", runs=5)
    assert [each.mean_rounds for each in study.all_odds] == [1, 4]


@pytest.mark.parametrize("asked", [{"exact": True}, {"runs": 4000, "seed": 1}])
def test_a_side_is_not_beaten_while_one_of_it_is_to_come(asked):
    """Ada fells the rat at once, and has the first blow in round 3. Hitting three times in four, she wins 6 of 7."""
    sure = spar(SPAR.replace("1d4 - who.skill", "(0 if foe.skill == 0 else 1d4) - who.skill"))
    foes = {"Rat": {"hp": 1, "skill": 0}, "Orc": {"hp": 1, "arrives": 3}}
    fight = {"ruleset": sure, "sides": {"heroes": {"Ada": {"hp": 1, "skill": 3}}, "orcs": foes}}
    odds = study_fight(fight, **asked).all_odds[0]
    assert odds.wins["heroes"] == (pytest.approx(6 / 7) if odds.exact else near(6 / 7, 4000)) and min(odds.rounds) == 3


def test_a_fight_with_a_feature_is_solved_as_by_hand():
    """Ada's one blast fells the orc half the time. If it does not, the orc has the first blow of a plain duel."""
    blast = "{cost: {uses: 1}, targets: foes(self), steps: [{if: 1d2 == 2, then: [{set: {target.hp: 0}}]}]}"
    feature = f"features: {{blast: {{fields: {{uses: {{type: integer, default: 1}}}}, action: {blast}}}}}\n"
    turn = "      - {act: who, as: used}\n      - stop: used > 0 or len(foes(who)) == 0\n"
    rules = spar(SPAR.replace("      - stop: len(foes(who)) == 0\n", turn) + feature)
    study = study_fight(duel({"features": ["blast"]}, rules=rules), vary="Ada.blast.uses=0,1", exact=True)
    assert [each.wins["heroes"] for each in study.all_odds] == pytest.approx([wins(), 1 / 2 + (1 - wins()) / 2])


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
    """Fifty lots of 200 fights. An interval that took the two for independent would be wider, and hardly ever miss."""
    one, other = study_fight(duel(), versus="Ada.hp+=1", runs=10_000, seed=1).all_odds
    lots = [[each.won["heroes"] >> 200 * at + 1 & 2**200 - 1 for each in (one, other)] for at in range(50)]
    intervals, truth = [paired_change(*each, 200)["interval"] for each in lots], wins(hp=3) - wins()
    assert 44 <= sum(low < truth < high for low, high in intervals) < 50
    apart = 2 * 1.96 * sum(chance * (1 - chance) / 200 for chance in (wins(hp=3), wins())) ** 0.5
    assert max(high - low for low, high in intervals) < 0.8 * apart
