"""Features: picking them, their actions and changes, refills, and what goes wrong."""

from fractions import Fraction

import pytest

import rulewright
from helpers import FIXTURES, brute_force, cli, fails

TEXT = (FIXTURES / "features.yaml").read_text(encoding="utf-8")
RULES = rulewright.loads(TEXT)


def house(folder, body):
    (folder / "brawl.yaml").write_text(TEXT, encoding="utf-8")
    (folder / "mine.yaml").write_text(f"format: 1\nid: mine\nname: Mine\nextends: brawl.yaml\n{body}", encoding="utf-8")
    return folder / "mine.yaml"


def made(**given):
    return RULES.run("hurt", {"target": given, "harm": 0}).characters["target"]


def table(rules=RULES, **sides):
    fight = rulewright.Encounter(rules)
    fight.add_party({"sides": sides})
    return fight


def sheets(result, field="health"):
    return {name: each["sheet"][field] for name, each in result.characters.items()}


@pytest.mark.parametrize(
    "given",
    [
        ["fist", "roll_with_it"],
        "fist, Roll with it",
        "Fist; roll-with-it",
        "[fist, roll_with_it]",
        {"fist": {}, "roll_with_it": "yes"},
        [{"fist": {"damage": "1d4"}}, "roll_with_it"],
        "fist: {damage: 1d4}, roll_with_it: {}",
    ],
)
def test_features_are_listed_however_people_write_lists(given):
    assert made(features=given)["features"] == {
        "fist": {"is": "fist", "damage": "1d4"},
        "roll_with_it": {"is": "roll_with_it"},
    }


def test_features_are_added_changed_and_taken_away_over_a_stock_character():
    changed = made(like="dragon", **{"fire_breath.damage+": "1d6", "bite": "no", "features+": "fist"})["features"]
    assert list(changed) == ["fist", "Fire Breath"]
    assert sorted(changed["Fire Breath"]["damage"].split("+")) in (["3d6"], ["1d6", "2d6"])
    assert list(made(like="dragon", **{"features-": "Fire Breath"})["features"]) == ["Bite"]


def test_a_described_character_reads_back_as_itself():
    dragon = made(like="dragon", actions="0/2", **{"fire_breath.charges": "1/3"})
    assert dragon["refills_to"]["actions"] == 2
    assert dragon["features"]["Fire Breath"]["refills_to"] == {"charges": 3}
    assert dragon["left_out"] == ["flight"]
    assert made(**dragon) == dragon


@pytest.mark.parametrize(("level", "health", "armour"), [(1, 20, 0), (3, 40, 4), (5, 60, 6)])
def test_defaults_and_features_follow_a_level(level, health, armour):
    sheet = made(like="rogue", level=level)["sheet"]
    assert (sheet["health"], sheet["armour"]) == (health, armour)


def test_a_change_to_a_worked_out_default_waits_for_it(folder):
    rules = rulewright.load(house(folder, "characters:\n  veteran: {health+: 5}\n"))
    assert sheets(rules.run("hurt", {"target": {"like": "veteran", "level": 4}, "harm": 0})) == {"target": 55}


@pytest.mark.parametrize(
    ("harm", "answers", "health", "reactions"), [(8, {}, 16, 0), (4, {}, 16, 1), (4, {"roll_with_it": "yes"}, 18, 0)]
)
def test_a_reaction_is_offered_with_wise_as_its_default(harm, answers, health, reactions):
    result = RULES.run("hurt", {"target": "rogue", "harm": harm}, answers=answers, defaults=True)
    assert (sheets(result)["rogue"], sheets(result, "reactions")["rogue"]) == (health, reactions)


def test_a_reaction_is_not_offered_if_it_cannot_be_paid_for():
    assert RULES.run("hurt", {"target": "rogue", "harm": 8}).needs["name"] == "roll_with_it"
    assert sheets(RULES.run("hurt", {"target": {"like": "rogue", "reactions": 0}, "harm": 8})) == {"target": 12}


def test_a_feature_answers_what_happens_to_another():
    fight = table(us={"Ada": {}, "Guard": {"features": ["bodyguard"]}}, them={"Ork": {"features": ["bodyguard"]}})
    assert sheets(fight.run("hurt", {"target": "Ada", "harm": 5})) == {"Ada": 20, "Guard": 15, "Ork": 20}
    assert sheets(fight.run("hurt", {"target": "Ada", "harm": 5})) == {"Ada": 15, "Guard": 15, "Ork": 20}


@pytest.mark.parametrize(("harm", "health"), [(4, 20), (5, 15)])
def test_a_feature_replaces_a_step_only_when_it_comes_up(harm, health):
    assert sheets(RULES.run("hurt", {"target": {"features": ["ghostly"]}, "harm": harm})) == {"target": health}


def test_act_takes_the_first_wise_action_and_goes_on_while_it_can_pay():
    alone = table(us={"Ada": {"health": 50}}, them={"Dragon": {"like": "dragon", "actions": 2}})
    assert sheets(alone.run("take_turn", {"who": "Dragon"}, dice=[1, 1, 2, 2]))["Ada"] == 50 - 6 - 8
    two = table(us={"Ada": {}, "Bo": {"health": 15}}, them={"Dragon": {"like": "dragon", "actions": 2}})
    assert sheets(two.run("take_turn", {"who": "Dragon"}, dice=[1, 2, 1, 1])) == {"Ada": 17, "Bo": 6, "Dragon": 136}


def test_an_action_can_take_others_for_free():
    blows = {
        "flurry": {"blows": ["Claw", "Claw", "Bite"]},
        "Claw": {"is": "fist"},
        "Bite": {"is": "strike", "damage": 7},
    }
    result = table(us={"Ada": {}}, them={"Bear": {"features": blows}}).run("take_turn", {"who": "Bear"}, dice=[1, 2])
    assert (sheets(result)["Ada"], sheets(result, "actions")["Bear"]) == (10, 0)


def test_a_modifier_takes_an_action_away():
    fight = table(us={"Ada": {}}, them={"Ork": {"features": ["fist"], "conditions": ["dazed"]}})
    assert fight.run("take_turn", {"who": "Ork"}).dice == []


def test_fields_refill_to_what_was_given():
    fight = table(them={"Dragon": {"like": "dragon", "actions": "0/3", "fire_breath.charges": "0/2"}})
    rested = fight.event("rest").characters["Dragon"]
    assert (rested["features"]["Fire Breath"]["charges"], rested["sheet"]["actions"]) == (2, 0)
    assert sheets(fight.next_turn(), "actions") == {"Dragon": 3}


def test_exact_odds_agree_with_every_way_that_the_dice_can_fall():
    def fight():
        sides = {"us": {"Ada": {"like": "rogue"}, "Bo": {"features": ["bodyguard", "ghostly"]}}}
        return table(**sides, them={"Ork": {"actions": 2, "features": {"Axe": {"is": "strike", "damage": "1d8"}}}})

    odds = fight().odds("take_turn", {"who": "Ork"}, of=["Ada.health", "Bo.health"])

    def played(dice):
        result = fight().run("take_turn", {"who": "Ork"}, dice=dice, defaults=True)
        result.outputs = {f"{name}.health": left for name, left in sheets(result).items()}
        return result

    counted, _, unfinished = brute_force(played)
    assert unfinished == 0 and len(counted["Bo.health"]) > 2
    assert all(dict(odds[name]) == counted[name] for name in ("Ada.health", "Bo.health"))


EXTRAS = """
features:
  taunt:
    action:
      steps: [{set: {self.level: self.level + 1}}]
  tail:
    triggers:
      round_end: [{act: self, spending: reactions, times: 1}]
    action:
      cost: {self.reactions: 1}
      targets: foes(self)
      aim: shuffled(targets)
      steps: [{call: hurt, with: {harm: full(self.reactions)}}]
  frenzy:
    action:
      cost: {self.actions: 1}
      steps:
        - if: 1d2 == 2
          then: [{set: {self.actions: base(self.actions) + 1, self.level: self.level + 1}}]
  tireless:
    action:
      cost: {self.actions: 1}
      steps: [{set: {self.actions: 1}}]
  spite:
    changes:
      - in: hurt
        after: wound
        steps: [{call: hurt, with: {harm: 0}}]
"""


def test_an_action_with_no_cost_is_taken_once(folder):
    result = rulewright.load(house(folder, EXTRAS)).run("take_turn", {"who": {"features": ["taunt"]}})
    assert sheets(result, "level") == {"who": 2}


def test_act_in_a_trigger_spends_only_what_it_is_told_to(folder):
    lizard = {"reactions": 3, "features": ["taunt", "fist", "tail"]}
    fight = table(rulewright.load(house(folder, EXTRAS)), us={"Ada": {}, "Bo": {}}, them={"Lizard": lizard})
    assert sheets(fight.event("round_end", "Lizard", dice=[2])) == {"Ada": 20, "Bo": 17, "Lizard": 20}


def test_an_action_that_may_come_again_has_exact_odds(folder):
    odds = rulewright.load(house(folder, EXTRAS)).odds("take_turn", {"who": {"features": ["frenzy"]}}, of=["who.level"])
    assert [odds["who.level"][level] for level in (1, 2, 3)] == [Fraction(1, 2), Fraction(1, 4), Fraction(1, 8)]


@pytest.mark.parametrize(
    ("feature", "procedure", "inputs", "code", "words"),
    [
        ("tireless", "take_turn", {"who": "Ada"}, "run-error", "tireless never runs out"),
        ("spite", "hurt", {"target": "Ada", "harm": 1}, "limit", "spite sets itself off"),
    ],
)
def test_a_feature_that_never_ends_is_named_and_changes_nothing(folder, feature, procedure, inputs, code, words):
    fight = table(rulewright.load(house(folder, EXTRAS)), us={"Ada": {"features": [feature]}})
    before = fight.to_json()
    with fails(code, words, "mine.yaml:"):
        fight.run(procedure, inputs)
    assert fight.to_json() == before


def test_a_house_rule_changes_a_feature_and_the_step_that_one_hangs_on(folder):
    body = """
features:
  strike:
    action: {cost: {self.actions: 2}}
changes:
  - {in: strike, after: blow, steps: [{say: Thud.}]}
  - {in: hurt, replace: wound, steps: [{set: {target.health: target.health - 2 * harm}}]}
"""
    fight = table(
        rulewright.load(house(folder, body)), us={"Ada": {"like": "rogue"}}, them={"Ork": {"features": ["fist"]}}
    )
    assert fight.run("take_turn", {"who": "Ork"}).dice == []
    fight.edit("Ork", {"actions": 2})
    result = fight.run("take_turn", {"who": "Ork"}, dice=[4], answers={"roll_with_it": True})
    assert (sheets(result)["Ada"], result.narration) == (16, ["Thud."])


def test_a_features_names_do_not_disturb_the_procedures(folder):
    body = """
features:
  harm:
    fields: {harm: {type: integer, default: 99}}
    changes: [{in: hurt, before: wound, ask: Brace?, steps: [{set: {self.level: harm}}]}]
"""
    result = rulewright.load(house(folder, body)).run(
        "hurt", {"target": {"features": ["harm"]}, "harm": 3}, defaults=True
    )
    assert (sheets(result), sheets(result, "level")) == ({"target": 17}, {"target": 99})


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("characters:\n  ork:\n    features:\n      - fsit\n", 8, 'there is no feature "fsit"'),
        ("characters:\n  ork:\n    features:\n      Axe: {is: strike}\n", 8, 'Axe needs its field "damage"'),
        ("characters:\n  ork:\n    features:\n      fist:\n        damge: 2\n", 9, 'has no field "damge"'),
        ("characters:\n  ork:\n    features:\n      Axe: strike\n", 8, "Axe: {is: strike}"),
        ("characters:\n  ork:\n    features:\n      Axe:\n        like: strike\n", 9, "write is: strike"),
        ("characters:\n  ork:\n    features:\n      strike: 1d8\n", 8, "strike: {damage: 1d8}"),
        ("characters:\n  ork:\n    features:\n      fist: {needs: 3}\n", 8, "needs: {level: 3}"),
        ("features:\n  a:\n    action:\n      cost: {self.mana: 1}\n", 8, 'self has no field "mana"'),
        ("features:\n  a:\n    action:\n      cost: {actions: 1}\n", 8, "write self.actions"),
        ("features:\n  a:\n    action:\n      targets: 3\n", 8, "targets needs a character"),
        ("features:\n  a:\n    like: a\n", 7, "in a circle"),
        ("features:\n  a:\n    like: strike\n    with: {dmg: 1}\n", 8, 'a has no field "dmg"'),
        ("features:\n  a:\n    changes:\n      - {in: hurt, after: wuond, steps: [{say: x}]}\n", 8, '"wuond"'),
        ("features:\n  a:\n    triggers:\n      rest: [{apply: fist}]\n", 8, "that is a feature"),
        ("sheet:\n  luck: {type: integer, default: 1, refills: nap}\n", 6, 'there is no event "nap"'),
        ("sheet:\n  luck: {type: integer, formula: full(self.level)}\n", 6, "a field that refills"),
        ("sheet:\n  level: {type: integer, default_from: self.health}\n", 6, "would start from itself"),
        (
            "options:\n  n: {type: integer, default: 1}\nsheet:\n  luck: {type: integer, default_from: n + 1}\n",
            8,
            "cannot read n",
        ),
    ],
)
def test_a_slip_is_located(folder, body, line, words):
    problems = [each for each in rulewright.check(house(folder, body)) if each.severity == "error"]
    assert any(each.line == line and words in f"{each.message}; {each.hint}" for each in problems), problems


def test_a_ruleset_keeps_its_own_use_of_the_new_words():
    text = """
format: 1
id: old
name: Old
functions:
  full: {inputs: {n: integer}, formula: n * 2}
sheet:
  features: {type: list, of: text, default: []}
  refills: {type: integer, default: 4}
  left_out: {type: integer, default: 0}
procedures:
  act:
    inputs: {who: character}
    steps: [{set: {act: full(who.refills) + len(who.features) + who.left_out}}]
    outputs: {act: integer}
"""
    assert rulewright.loads(text).run("act", {"who": {"features": ["scar"], "left_out": 10}}).outputs == {"act": 19}


def test_the_order_is_rolled_again_each_round_for_each_side(folder):
    rules = rulewright.load(house(folder, "fight: {reorder: each_round, order_for: side}\n"))
    fight = table(rules, us={"Ada": {}, "Bo": {}}, them={"Ork": {}})
    turns = [fight.next_turn(dice=dice) and fight.show()["turn"] for dice in ([], [], [], [3, 15], [], [], [9, 12])]
    assert turns == ["Ada", "Bo", "Ork", "Ork", "Ada", "Bo", "Ada"]


def test_someone_arrives_at_the_start_of_their_round():
    fight = table(us={"Ada": {"features": ["fist"]}}, them={"Ork": {"arrives": 3}})
    assert fight.run("take_turn", {"who": "Ada"}).dice == []
    assert [fight.next_turn() and fight.show()["turn"] for _ in range(4)] == ["Ada", "Ada", "Ada", "Ork"]


def test_examples_act_by_hand_and_are_refused_what_is_not_allowed(folder):
    scene = "sides: {us: {Ada: {}, Bo: {}}, them: {Dragon: {like: dragon}}}"
    body = f"""
examples:
  - {{name: chosen, {scene}, then: [{{act: bite, by: Dragon, to: Bo}}], dice: [1, 1], expect: {{Bo.health: 14}}}}
  - {{name: aimed, {scene}, then: [{{act: Fire Breath, by: Dragon}}], dice: [1, 1], expect: {{Ada.health: 18}}}}
  - {{name: a friend, {scene}, then: [{{act: Bite, by: Dragon, to: Dragon}}], refused: true}}
  - {{name: too many, {scene}, then: [{{act: Bite, by: Dragon, to: [Ada, Bo]}}], refused: true}}
  - {{name: twice, {scene}, then: [{{act: Bite, by: Dragon}}, {{act: Bite, by: Dragon}}], dice: [1, 1], refused: true}}
"""
    ran = cli(["test", house(folder, body)])
    assert ran.code == 0 and "6 passed" in ran.out, ran


def test_a_feature_knows_what_its_bearer_calls_it(folder):
    body = 'changes: [{in: strike, at: start, steps: [{say: "{self} uses {own_name()}."}]}]\n'
    fight = table(rulewright.load(house(folder, body)), us={"Ada": {"like": "rogue"}}, them={"Ork": {}})
    assert fight.run("take_turn", {"who": "Ada"}).narration == ["Ada uses Rapier."]


def test_a_rider_joins_the_shared_steps_only_for_the_feature_in_use(folder):
    body = """
types:
  uses: {type: integer, default: 1, refills: rest}
features:
  sting:
    like: strike
    fields: {venom: uses}
    changes: [{in: sting, at: end, cost: {venom: 1}, steps: [{call: hurt, with: {harm: 10}}]}]
"""
    stings = {"Left": {"is": "sting", "damage": 1}, "Right": {"is": "sting", "damage": 1}}
    rules = rulewright.load(house(folder, body))
    wasp = table(rules, us={"Ada": {}}, them={"Wasp": {"actions": 2, "features": stings}})
    assert sheets(wasp.run("take_turn", {"who": "Wasp"}))["Ada"] == 20 - 11 - 1
    assert wasp.event("rest").characters["Wasp"]["features"]["Left"]["venom"] == 1
    ork = table(rules, us={"Ada": {}}, them={"Ork": {"features": {"fist": {"damage": 1}, **stings}}})
    assert sheets(ork.run("take_turn", {"who": "Ork"}))["Ada"] == 19


def test_dice_that_are_rolled_into_a_part_that_holds_dice_are_warned_of(folder):
    body = """
procedures:
  hone:
    inputs: {blade: {type: record, fields: {damage: dice}}}
    steps: [{set: {blade.damage: %s}}, {set: {most: max_roll(blade.damage)}}]
    outputs: {most: integer}
"""
    assert ["keeps the number" in each.message for each in rulewright.check(house(folder, body % "2d6+1"))] == [True]
    kept = rulewright.load(house(folder, body % "dice_only(2d6) + 1"))
    assert (kept.problems, kept.run("hone", {"blade": {"damage": "1d4"}}).outputs) == ([], {"most": 13})


def test_a_result_with_the_name_of_a_field_is_warned_of(folder):
    body = """
procedures:
  spend: {inputs: {uses: integer}, steps: [{set: {uses: uses - 1}}], outputs: {uses: integer}}
features:
  wand: {fields: {uses: integer}, action: {steps: [{call: spend}]}}
"""
    assert ["does not change" in each.message for each in rulewright.check(house(folder, body))] == [True]


def test_a_refusal_says_when_it_is_for_want_of_a_side(folder):
    body = "features:\n  cheer:\n    action: {targets: allies(self)}\n"
    fight = rulewright.Encounter(rulewright.load(house(folder, body)))
    fight.add("Ada", {"features": ["cheer"]})
    fight.add("Bo")
    with fails("refused", "it has no target", "give each a side"):
        fight.act("cheer", "Bo", by="Ada")


@pytest.mark.parametrize(
    ("action", "underlined", "words"),
    [
        ("cost: {self.actions: -1}", "-1", "of 0 or more"),
        ("cost: {self.actions: 0.5}", "0.5", "a whole number"),
        ("cost: {who.actions: 1}", "who", "whoever has the feature is self"),
        ("targets: foes(self), when: target.health > 0", "target", "no one is chosen yet"),
        ("targets: foes(self), up_to: all", "all", "such as 99"),
        ("steps: [say: '{target}']", "target", "targets: foes(self)"),
        ("steps: [act: strike]", "strike", "only: strike"),
        ("steps: [{act: self, only: Gore}]", "Gore", "'Gore'"),
        ("when: actions > 0", "actions", "self.actions"),
    ],
)
def test_a_slip_in_an_action_is_told_in_a_gms_words(folder, action, underlined, words):
    line = f"    action: {{{action}}}"
    (problem,) = rulewright.check(house(folder, f"features:\n  a:\n{line}\n"))
    assert problem.line == 7 and line[problem.column - 1 :].startswith(underlined)
    assert words in f"{problem.message}; {problem.hint}"


def test_only_takes_the_name_that_a_stock_character_gives_a_feature(folder):
    body = "procedures:\n  snap:\n    inputs: {who: character}\n    steps: [{act: who, only: Bite}]\n"
    fight = table(rulewright.load(house(folder, body)), us={"Ada": {}, "Bo": {}}, them={"Dragon": {"like": "dragon"}})
    assert sheets(fight.run("snap", {"who": "Dragon"}, dice=[1, 1])) == {"Ada": 14, "Bo": 20, "Dragon": 136}
