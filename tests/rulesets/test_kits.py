"""The kits, their sample fights, and the house rules on top of them."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import rulewright
from helpers import ROOT, cli, rules
from rulewright.compiler.loading import shipped

FIGHTS = {
    "only-war-kit": "only-war-ambush",
    "wfrp-kit": "wfrp-highway",
    "soak-kit": "soak-lair",
    "shapers-kit": "shapers-boarding",
    "torg-kit": "torg-rooftop",
    "fifth-edition": "fifth-edition-crypt",
}

SHOT = "use_weapon attacker.like=guardsman target.like=ork target.conditions=stunned mode=single --dice 65"
BLOW = "use_weapon attacker.like=soldier target.wounds=0 target.defences=dodge --dice 7,99,4"
SWING = "use_weapon attacker.like=knight target.like=ogre --dice 20,1"
FALLEN = "death_save target.hp=0 target.conditions=dying --dice 14"
# A house rule's kit, and then a run and what it says: without the rule, and with it.
EFFECTS = {
    "fury-on-nine": ("only-war-kit", (f"{SHOT},9", "9 Wounds"), (f"{SHOT},9,4", "13 Wounds")),
    "tough-hides": ("only-war-kit", (f"{SHOT},9", "9 Wounds"), (f"{SHOT},9", "5 Wounds")),
    "tough-and-furious": ("only-war-kit", (f"{SHOT},9", "9 Wounds"), (f"{SHOT},9,5", "10 Wounds")),
    "gentle-criticals": ("wfrp-kit", (f"{BLOW},1", "This is the end"), (f"{BLOW},1", "Something gives way")),
    "full-criticals": ("fifth-edition", (f"{SWING},1", "takes 5 damage"), (SWING, "takes 12 damage")),
    "harsh-death-saves": ("fifth-edition", (FALLEN, "succeeds"), (FALLEN, "fails")),
}


@pytest.mark.parametrize("kit", FIGHTS)
def test_a_kit_has_what_a_fight_needs(kit):
    about = rulewright.load(kit).describe()
    assert len(about["characters"]) >= 6
    assert about["sheet"]["weapon"]["row_of"] == "weapons"
    assert about["sheet"]["tactics"]["one_of"] == ["first_foe", "weakest_foe", "random_foe"]


def test_every_sample_fight_is_on_its_kits_page():
    assert set(shipped.bundled_fights()) >= set(FIGHTS.values())
    pages = [path.read_text("utf-8") for path in (*(ROOT / "docs" / "kits").glob("*.md"), ROOT / "docs" / "heroes.md")]
    for fight in shipped.bundled_fights():
        assert any(f"rulewright fight {fight}" in text for text in pages), fight


@pytest.mark.parametrize("kit", FIGHTS)
def test_a_whole_attack_needs_only_its_target(kit, folder):
    cli(f"encounter e.json new {kit}")
    cli(["encounter", "e.json", "party", shipped.bundled_fights()[FIGHTS[kit]]])
    cli("encounter e.json next")
    first, *_, last = cli("encounter e.json show --json").json["characters"]
    ran = cli(["encounter", "e.json", "run", "use_weapon", f"target={last}", "--seed", "1", "--defaults"])
    assert ran.code == 0, ran.err
    assert f"{first} attacks {last}" in ran.out


@pytest.mark.parametrize("kit", FIGHTS)
def test_every_stock_character_can_fight_with_every_weapon(kit):
    ruleset = rulewright.load(kit)
    about = ruleset.describe()
    stock, weapons = list(about["characters"]), about["sheet"]["weapon"]["one_of"]
    for seed, (name, weapon) in enumerate(product(stock, weapons)):
        inputs = {"attacker": {"like": name}, "target": {"like": stock[seed % len(stock)]}, "weapon": weapon}
        assert ruleset.run("use_weapon", inputs, seed=seed, defaults=True).status == "done"


def test_every_house_rule_is_tried_on_its_kit():
    paths = (ROOT / "rulesets" / "house").glob("*.yaml")
    assert set(EFFECTS) == {
        path.stem for path in paths if "extends: fifth-edition-srd" not in path.read_text("utf-8")
    } - {"order-by-side"}


@pytest.mark.parametrize("house_rule", EFFECTS)
def test_a_house_rule_stacks_on_its_kit_and_takes_effect(house_rule):
    kit, plain, changed = EFFECTS[house_rule]
    for name, (run, words) in [(kit, plain), (f"{kit}+{house_rule}", changed), (f"{house_rule}+{kit}", changed)]:
        ran = cli(f"run {name} {run} --defaults -q")
        assert ran.code == 0, ran.err
        assert words in ran.out


@pytest.mark.parametrize(("edge", "keep"), [({}, None), ({"advantage": True}, max), ({"disadvantage": True}, min)])
def test_a_fifth_edition_attack_has_the_odds_that_are_counted_by_hand(edge, keep):
    """A flaming sword at +5 against Armour Class 17, and a target who resists the steel and fears the fire."""

    def totals(count, sides):
        rolls = Counter(map(sum, product(range(1, sides + 1), repeat=count)))
        return [(total, Fraction(ways, sides**count)) for total, ways in rolls.items()]

    counted = Counter()
    kept = Counter(keep(pair) if keep else pair[0] for pair in product(range(1, 21), repeat=2))
    for natural, ways in kept.items():
        dice = 2 if natural == 20 else 1
        for (steel, one), (fire, other) in product(totals(dice, 8), totals(dice, 6)):
            counted[(steel + 3) // 2 + fire * 2 if natural + 5 >= 17 else 0] += Fraction(ways, 400) * one * other
    target = {"hp": 99, "ac": 17, "resistances": ["slashing"], "vulnerabilities": ["fire"]}
    inputs = {"attacker": {"like": "knight"}, "target": target, "weapon": "flaming_sword", **edge}
    assert dict(rulewright.load("fifth-edition").odds("use_weapon", inputs, of=["damage"])["damage"]) == counted


def test_two_casters_bless_for_one_die_until_both_have_stopped():
    fight = rulewright.Encounter(rulewright.load("fifth-edition"))
    for name in ("Ada", "Bo", "Cy"):
        fight.add(name, {})
    for caster in ("Ada", "Bo"):
        fight.run("cast_bless", {"caster": caster, "targets": ["Cy"]})

    def total(*dice):
        return fight.run("roll_d20", {"who": "Cy"}, dice=dice).outputs["total"]

    assert total(10, 4) == 14
    fight.apply("stunned", "Ada")
    assert total(10, 3) == 13
    fight.run("die", {"target": "Bo"})
    assert total(10) == 10


@pytest.mark.parametrize("kit", [kit for kit in FIGHTS if kit.endswith("-kit")])
def test_a_house_rule_may_keep_the_names_that_features_came_to_use(kit):
    names = ["rank", "level", "features", "actions", "uses", "reactions", "act", "rest", "short_rest"]

    def each(form):
        return ", ".join(form.replace("NAME", name) for name in names)

    mine = rules(f"""
        extends: {kit}
        events: [{each("NAME")}]
        sheet: {{{each("NAME: {type: integer, default: 2}")}}}
        characters:
          mine: {{{each("NAME: 5")}}}
        changes:
          - in: take_turn
            at: start
            steps:
              - set: {{{each("who.NAME: who.NAME + 1")}}}
    """)
    fight = rulewright.Encounter(mine)
    fight.add_party({"sides": {"us": {"Ada": {"like": "mine"}}, "them": {"Bo": {}}}})
    sheet = fight.next_turn(auto=True, seed=1, defaults=True).characters["Ada"]["sheet"]
    assert ([sheet[name] for name in names], mine.problems) == ([6] * len(names), [])
    assert any(stock["features"] for stock in mine.describe()["characters"].values())


def test_torgs_sides_take_turns_in_an_order_that_is_rolled_each_round():
    fight = rulewright.Encounter(rulewright.load("torg-kit+order-by-side"))
    fight.add_party({"sides": {"us": {"Ada": {}, "Bo": {}}, "them": {"Cy": {}, "Di": {}}}})
    for _ in range(4):
        fight.next_turn(dice=[])
    told = [line["text"] for line in fight.next_turn(dice=[20, 70]).explanation]
    assert told[:2] == ["Ada, initiative: 1d100 rolls 20", "Cy, initiative: 1d100 rolls 70"]
    assert fight.show()["order"] == ["Cy", "Di", "Ada", "Bo"]
