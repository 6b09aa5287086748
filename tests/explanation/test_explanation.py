"""How explanations read."""

import textwrap

import pytest

import rulewright
from helpers import HEAD, fails, procedure, rules

GAME = """
round: 6 seconds
out_when: self.health <= 0
labels: {harm: Harm}
sheet:
  health: {type: integer, default: 8, label: Health}
  skill: {type: integer, default: 40}
  armour: {type: record, fields: {head: {type: integer, default: 0}, body: {type: integer, default: 1}}}
conditions:
  bleeding:
    triggers:
      turn_start:
        - if: 1d100 <= 20
          then:
            - {ask: Grit your teeth?, as: grit, default: false}
            - {stop: grit}
            - set: {self.health: self.health - 1}
  dazed: {includes: [prone], modifiers: {skill: -10}}
  prone: {}
  fever: {}
  may_lose: {fields: {part: {one_of: [hand, eye]}}}
procedures:
  blow:
    inputs: {attacker: character, target: character}
    steps:
      - id: to_hit
        if: 1d100 <= attacker.skill
        then:
          - set:
              harm: max(1, 1d6 - target.armour.body)
              target.health: target.health - harm
  fireball:
    inputs: {targets: {type: list, of: character}}
    steps:
      - for_each: targets
        as: victim
        do:
          - set: {burn: 1d6, victim.health: victim.health - burn}
  choose:
    inputs: {who: character}
    outputs: {chosen: character}
    steps:
      - {ask: Whom?, as: chosen, type: character}
"""


def told(result):
    return "".join(f"{'  ' * line['depth']}{line['text']}\n" for line in result.explanation)


def lines(text):
    return textwrap.dedent(text).lstrip("\n")


@pytest.fixture(scope="module")
def game():
    return rules(GAME)


@pytest.fixture
def table(game):
    encounter = rulewright.Encounter(game)
    encounter.add_party({"Ada": {}, "Otto": {"health": 3}})
    return encounter


def test_the_readmes_attack():
    result = rulewright.load("only-war").run("attack", {"weapon": "1d10+4", "armour": 4}, dice=[10, 10, 3])
    assert len(result.explanation) <= 8
    assert "Fury die: 1d10 rolls 10, then 3, making 13\n" in told(result)
    assert "Wounds: 27 Damage − 4 armour = 23\n" in told(result)


def test_a_soak_hit_through_barrier_and_armour():
    inputs = {
        "damage_dice": 6,
        "damage_type": "piercing",
        "barrier": 4,
        "stamina": 1,
        "armour": 2,
        "covers": ["piercing"],
    }
    result = rulewright.load("soak").run("hit", inputs, dice=[6, 7, 8, 9, 10, 2, 6, 7, 1])
    assert len(result.explanation) <= 10
    assert "Barrier: 4 − 2 stopped = 2\n" in told(result)
    assert "3d10 rolls 6, 7, 1: 2 successes at 6 or more\n" in told(result)


@pytest.mark.parametrize(
    ("formula", "dice", "expected"),
    [
        ("power + none_at_all + 1 * hit_points", [], "X: 5 power + 7 hit points = 12"),
        ("max(1, power - hit_points)", [], "X: 5 power − 7 hit points is less than 1, so 1"),
        ("max(1, hit_points - power)", [], "X: 7 hit points − 5 power = 2"),
        ("max(power, hit_points)", [], "X: 7 (the higher of 5 power and 7 hit points)"),
        ("ceil(hit_points / 2)", [], "X: 7 hit points ÷ 2, rounded up = 4"),
        ("power + (2 if flanking else 1d4)", [], "X: 5 power + 2 (flanking) = 7"),
        ("power + penalty", [], "X: 5 power − 3 penalty = 2"),
        ("2d6 + power", [3, 4], "X: 7 on 2d6 (3, 4) + 5 power = 12"),
        ("4d6kh3", [6, 1, 5, 3], "X: 4d6 rolls 6, 1, 5, 3 (dropped 1), making 14"),
        ("3d10cs>=7df1", [7, 1, 9], "X: 3d10 rolls 7, 1, 9: 2 successes at 7 or more, less 1 at 1, leaves 1"),
    ],
)
def test_a_formula_is_simplified_by_its_values(formula, dice, expected):
    given = {"power": 5, "none_at_all": 0, "hit_points": 7, "penalty": -3, "flanking": True}
    inputs = ", ".join(f"{name}: {'boolean' if value is True else 'integer'}" for name, value in given.items())
    result = procedure(f"- set: {{x: '{formula}'}}", inputs=f"{{{inputs}}}").run("p", given, dice=dice)
    assert told(result) == f"{expected}\n"


def test_only_what_mattered_is_told_and_a_value_used_once_goes_in_its_users_line():
    steps = """
        - set: {unused: power * 3, copy: power, shield: armour - 1}
        - {if: power > 100, then: [set: {copy: 0}]}
        - set: {x: copy - shield}
    """
    result = procedure(steps, inputs="{power: integer, armour: integer}").run("p", {"power": 9, "armour": 4})
    assert told(result) == "X: 9 power − (4 armour − 1) = 6\n"
    assert [result.trace[step]["set"].keys() & {"shield", "x"} for step in result.explanation[0]["steps"]] == [
        {"shield"},
        {"x"},
    ]


def test_where_nothing_happened_the_test_that_failed_says_why():
    steps = "- {set: {x: 0}}\n- {id: choking, if: minutes > breath, then: [set: {x: 1d6}]}"
    result = procedure(steps, inputs="{minutes: integer, breath: integer}").run("p", {"minutes": 2, "breath": 3})
    assert told(result) == "Choking: no, since 2 minutes is no more than 3 breath\n"


def test_characters_read_as_news(table):
    table.apply("dazed", "Ada", 2)
    assert told(table.run("blow", {"attacker": "Ada", "target": "Otto"}, dice=[30, 5])) == lines("""
        To hit: 1d100 rolls 30, against Ada's 30 skill (dazed): yes
        Harm: 5 on 1d6 − Otto's 1 body armour = 4
        Otto's Health: 3 → −1
        Otto is out
    """)


def test_conditions_read_as_english(table):
    assert told(table.apply("dazed", "Otto")) == "Otto is now dazed and prone\n"
    assert told(table.apply("fever", "Otto", "1 hour")) == "Otto now has fever for 1 hour\n"
    assert told(table.apply("may_lose", "Otto", fields={"part": "hand"})) == "Otto may lose the hand\n"
    assert told(table.remove_condition("dazed", "Otto")) == "Otto is no longer dazed or prone\n"


def test_the_new_turn_comes_before_what_happens_in_it(table):
    table.apply("bleeding", "Ada")
    assert told(table.next_turn(dice=[7], answers={"grit": False})) == lines("""
        Round 1: it is Ada's turn
        Ada, bleeding:
          1d100 rolls 7, which is 20 or less
          Grit your teeth? no
          Ada's Health: 8 → 7
    """)


def test_each_pass_over_characters_says_whose_it_is(table):
    assert told(table.run("fireball", {"targets": ["Ada", "Otto"]}, dice=[2, 1])) == lines("""
        Ada, burn: 1d6 rolls 2
        Ada's Health: 8 → 6
        Otto, burn: 1d6 rolls 1
        Otto's Health: 3 → 2
    """)


def test_a_rolled_order_has_a_line_for_each(table):
    assert table.roll_order("1d10", dice=[3]).needs["text"] == "Otto, initiative: roll 1d10"
    assert told(table.roll_order("1d10 + self.skill // 10", dice=[3, 9])).splitlines()[1:] == [
        "Otto, initiative: 9 on 1d10 + Otto's 40 skill ÷ 10 = 13",
        "The order is Otto and Ada",
    ]


def test_every_pause_says_whose_it_is_and_what_it_is_for(table):
    for name in ("Ada", "Otto"):
        table.apply("bleeding", name)
    table.next_turn(dice=[90])
    dice, question = table.next_turn(dice=[]).needs, table.next_turn(dice=[5]).needs
    assert (dice["who"], dice["why"], dice["text"]) == ("Otto", "bleeding", "Otto, bleeding: roll 1d100")
    assert (question["who"], question["text"]) == ("Otto", "Otto, bleeding: Grit your teeth?")
    assert question["prompt"] == "Grit your teeth?"
    blow = {"attacker": "Otto", "target": "Ada"}
    assert table.run("blow", blow, dice=[]).needs["text"] == "Otto, to hit: roll 1d100"
    assert table.run("blow", blow, dice=[1]).needs["text"] == "Otto, Harm: roll 1d6"
    assert table.run("fireball", {"targets": ["Ada", "Otto"]}, dice=[1]).needs["who"] == "Otto"


def test_a_question_three_calls_from_any_character_still_names_one():
    target = {"name": "Otto", "fate_points": 1}
    needs = rulewright.load("wfrp").run("suffer_effect", {"target": target, "location": "body", "result": 10}).needs
    assert (needs["who"], needs["name"]) == ("Otto", "spend_fate")


def test_a_question_may_ask_for_a_character(table):
    assert table.run("choose", {"who": "Ada"}).needs["choices"] == ["Ada", "Otto"]
    assert table.run("choose", {"who": "Ada"}, answers={"chosen": "otto"}).outputs == {"chosen": "Otto"}
    with fails("bad-input", "Oto", "Otto"):
        table.run("choose", {"who": "Ada"}, answers={"chosen": "Oto"})


def test_a_house_rules_lines_say_so():
    house = rulewright.loads(
        HEAD.replace("name: Test", "name: Hard hides")
        + lines("""
            extends: only-war
            options: {vacuum_damage: 2d6}
            changes:
              - in: one_hit
                after: armour
                steps: [set: {protection: protection + 2}]
        """)
    )
    hit = told(house.run("attack", {"weapon": "1d10", "armour": 1}, dice=[6])).splitlines()
    assert [line for line in hit if "house rule" in line] == ["Protection: 1 armour + 2 = 3 (house rule: Hard hides)"]
    vacuum = house.run("vacuum", {"rounds_exposed": 9, "toughness": 30, "in_void": False}, dice=[1, 2])
    assert "2d6 rolls 1 + 2 = 3 (house rule: Hard hides)" in told(vacuum)


def test_explain_stands_for_a_line_but_not_for_its_dice():
    steps = """
        - set: {x: 1d6 + 2}
          explain: The blade bites for {x}.
        - set: {x: x * 2}
          explain: false
        - if: x > 5
          explain: A deep cut.
          then: [say: Ouch.]
        - {if: x > 500, explain: Never told., then: [say: No.]}
    """
    result = procedure(steps).run("p", dice=[4])
    assert told(result) == "X roll: 1d6 rolls 4\nThe blade bites for 6.\nA deep cut.\nOuch.\nX: 12\n"
    assert result.narration == ["Ouch."]


def test_an_explain_is_checked_at_load_and_cannot_spoil_a_run():
    with fails("bad-ruleset", "nothing here is called", "dmage"):
        procedure("- {set: {x: 1}, explain: 'It does {dmage}.'}")
    with fails("bad-ruleset", "explain may roll no dice"):
        procedure("- {set: {x: 1}, explain: 'It does {1d6}.'}")
    assert told(procedure("- {set: {x: 1d2 - 1}, explain: '{1 / x}'}").run("p", dice=[1])) == "X: 1 on 1d2 − 1 = 0\n"


def test_a_thousand_hits_are_told_briefly():
    result = rulewright.load("only-war").run("attack", {"weapon": "1d10+4", "armour": 4, "hits": 1000}, seed=1)
    assert len(result.explanation) < 40
    assert "lines are left out here" in told(result)
    assert "Hit 1,000 of 1,000:" in told(result)
    assert result.explanation[-1]["text"] == result.narration[-1]


def test_a_long_wait_is_told_briefly_with_what_it_came_to(table):
    table.edit("Ada", {"health": 1000})
    table.apply("bleeding", "Ada", "1 hour")
    result = table.wait("1 day", seed=1, defaults=True)
    texts = [line["text"].strip() for line in result.explanation]
    assert len(texts) < 40
    assert any("lines are left out here" in text for text in texts)
    changes = [text.removeprefix("Ada's Health: ").split(" → ") for text in texts if text.startswith("Ada's Health")]
    olds, news = zip(*changes, strict=True)
    assert (olds[0], olds[1:], news[-1]) == ("1000", news[:-1], str(result.characters["Ada"]["sheet"]["health"]))
    assert "Ada is no longer bleeding" in texts


def test_json_has_what_was_asked_for_and_a_result_owns_its_lines():
    def run():
        return rulewright.load("torg").run("intervene", {"wounds": 5})

    assert run().to_json().keys() - run().to_json(["trace"]).keys() == {"explanation"}
    assert not {"trace", "explanation"} & run().to_json([]).keys()
    with fails("bad-input", "include"):
        run().to_json(["working"])
    rulewright.roll("1d6", dice=[2]).explanation[0]["text"] = "spoilt"
    assert told(rulewright.roll("1d6", dice=[2])) == "1d6 rolls 2\n"


def test_steps_stay_within_a_trace_that_was_cut():
    limits = rulewright.Limits(trace_length=500)
    result = rulewright.load("only-war", limits=limits).run("attack", {"weapon": "1d10", "hits": 3}, seed=1)
    assert result.trace[-1]["verb"] == "cut"
    assert max(step for line in result.explanation for step in line["steps"] or [0]) < len(result.trace) - 1


def test_a_test_names_the_variable_that_it_tests():
    steps = "- set: {damage: 1d6 + 1, x: damage - armour}\n- say: A hit.\n- {if: x >= 5, then: [say: Ouch.]}"
    result = procedure(steps, inputs="{armour: integer}").run("p", {"armour": 0}, dice=[5])
    assert "Damage: 5 on 1d6 + 1 = 6" in told(result)
    assert "X is 6, which is 5 or more\n" in told(result)


@pytest.mark.parametrize(
    ("steps", "dice", "expected"),
    [
        ("- set: {a: 1d8, b: 1d6, x: 'max(a, b) + 1'}", [5, 3], "X: 5 (the higher of 5 a and 3 b) + 1 = 6"),
        ("- set: {x: '20 - (power - (armour - 1))'}", [], "X: 20 − 9 power + 4 armour − 1 = 14"),
        ("- set: {x: abs(armour - power)}", [], "X: 5 (the gap between 4 armour and 9 power)"),
        ("- set: {x: 'power * (4 - armour)'}", [], "X: 9 power × (4 − 4 armour) = 0"),
        ("- set: {hit: 1d6 <= armour, x: 1}", [2], "Hit: 1d6 rolls 2, against the armour of 4: yes"),
        ("- set: {x: 1d6}\n- {if: x >= 6, then: [say: Ouch.]}", [6], "X: 1d6 rolls 6, which is just enough"),
        ("- set: {x: 1d6, y: 1d4, mad: x >= 5}", [6, 1], "Mad: yes, since 6 x is 5 or more"),
        ("- set: {x: 0}\n- {id: bites, repeat: 2, do: [set: {x: 1d6}, say: Snap.]}", [1, 2], "Bite 2 of 2:"),
    ],
)
def test_lines_that_a_beginners_rule_gives(steps, dice, expected):
    rule = procedure(steps, inputs="{power: integer, armour: integer}")
    assert expected in told(rule.run("p", {"power": 9, "armour": 4}, dice=dice)).splitlines()


def test_a_formula_keeps_its_dice_when_it_draws_on_a_table():
    loot = rules("""
        tables:
          loot: {roll: 1d6, columns: {gold: integer}, rows: {1-6: 1d4}}
        procedures:
          search: {steps: [set: {coins: 1d8 + draw(loot)}], outputs: {coins: integer}}
    """)
    assert told(loot.run("search", dice=[7, 3, 2])) == lines("""
        Coins roll: 1d8 rolls 7
        Loot, 1d6 rolls 3: see below
        Gold: 1d4 rolls 2
        Coins: 7 rolled + 2 gold = 9
    """)


def test_a_second_pick_is_told_with_its_own_die():
    encounter = rulewright.Encounter(rulewright.load("wfrp-kit"))
    encounter.add_party(
        {"Chief": {"like": "bandit_chief", "side": "them"}, "Ada": {"side": "us"}, "Bo": {"side": "us"}}
    )
    text = told(encounter.run("take_turn", {"who": "Chief"}, dice=[1, 99, 2, 98]))
    assert "Target: Bo (picked from Chief's foes by 2 on 1d2)" in text


def test_narration_that_announces_a_test_stands_for_it():
    attack = {"weapon": "1d10+4"}
    assert told(rulewright.load("only-war").run("attack", attack, dice=[10, 3])).count("Righteous Fury") == 1
    assert "house rule" in told(rulewright.load("fury-on-nine").run("attack", attack, dice=[9, 3]))


def test_a_changed_limit_is_credited_only_where_it_bites(tmp_path):
    base = "options: {least: {type: integer, default: 1}}\n"
    base += "procedures: {p: {steps: [set: {x: 'max(least, 1d8)'}], outputs: {x: integer}}}"
    (tmp_path / "base.yaml").write_text(HEAD + base)
    (tmp_path / "grim.yaml").write_text("format: 1\nid: grim\nname: Grim\nextends: base.yaml\noptions: {least: 2}")
    grim = rulewright.load(tmp_path / "grim.yaml")
    assert told(grim.run("p", dice=[3])) == "X: 1d8 rolls 3\n"
    assert told(grim.run("p", dice=[1])).endswith("so 2 (house rule: Grim)\n")


def test_a_trigger_that_did_nothing_says_nothing():
    encounter = rulewright.Encounter(rulewright.load("soak"))
    encounter.add_party({"Gloam": {"ichor": 6, "ichor_max": 6}})
    assert told(encounter.next_turn()) == "Round 1: it is Gloam's turn\n"
    encounter.edit("Gloam", {"ichor": 2})
    assert "Gloam's Ichor: 2 → 3" in told(encounter.next_turn())


def test_a_condition_is_not_said_to_be_over_while_another_source_keeps_it():
    encounter = rulewright.Encounter(rulewright.load("fifth-edition"))
    encounter.add_party({"Ada": {}, "Bo": {}, "Cy": {}})
    for caster in ("Ada", "Cy"):
        encounter.run("cast_bless", {"caster": caster, "targets": ["Bo"]})
    assert "Bo's “blessed” from Cy ends (1 left)" in told(encounter.apply("stunned", "Cy"))
    assert "Bo is no longer blessed" in told(encounter.apply("stunned", "Ada"))


def test_a_row_is_told_when_it_draws_another_or_its_key_is_rolled():
    road = rules("""
        tables:
          weather: {rows: [rain, fog]}
          meetings: {rows: {1+: "A trader in the {draw(weather)}"}}
        procedures:
          travel: {steps: [{lookup: meetings, key: 1d6 + 1}]}
    """)
    assert "Meetings, 4: A trader in the fog\n" in told(road.run("travel", dice=[3, 2]))


def test_a_field_that_a_conditions_own_trigger_changes_is_news():
    game = rules("""
        sheet: {health: {type: integer, default: 1}}
        conditions:
          dying:
            fields: {fails: {type: integer, default: 1}}
            triggers: {turn_start: [set: {fails: fails + 1}, {if: fails == 2, then: [set: {self.health: 0}]}]}
    """)
    encounter = rulewright.Encounter(game)
    encounter.add_party({"Bo": {"conditions": ["dying"]}})
    assert told(encounter.next_turn()).splitlines()[1:] == [
        "Bo's fails (dying): 1 → 2",
        "Bo's health: 1 → 0 (dying)",
    ]


def test_an_unnamed_character_starts_a_sentence_with_a_capital():
    result = rulewright.load("fifth-edition").run("deal_damage", {"target": {}, "damage": 3, "damage_type": "fire"})
    assert told(result).startswith("Target takes 3 damage.\n")


def test_a_hit_that_does_no_harm_says_why():
    game = rules("""
        sheet: {health: {type: integer, default: 8}, armour: {type: integer, default: 4}}
        procedures:
          hit:
            inputs: {target: character}
            steps:
              - set:
                  damage: 1d6 + 1
                  harm: max(0, damage - target.armour)
                  target.health: target.health - harm
    """)
    assert told(game.run("hit", {"target": "Bo"}, dice=[3])).splitlines() == [
        "Damage: 3 on 1d6 + 1 = 4",
        "Harm: 4 damage − Bo's 4 armour = 0",
    ]
