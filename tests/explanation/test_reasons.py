"""Explanations say why: every die in its order, the conditions behind a flag, and what was no help."""

import random
import re

import pytest

import rulewright
from explanation.test_explanation import told
from helpers import HEAD, cli, procedure, rules

GAME = """
out_when: self.health <= 0
labels: {amount: damage}
sheet:
  health: {type: integer, default: 8}
  charged: {type: boolean, default: false}
conditions: {prone: {}, blind: {}, fever: {}}
characters: {knight: {health: 20}, cave_bear: {health: 30}}
functions:
  is_open:
    inputs: {who: character, close: boolean}
    formula: (has(who, prone) and close) or has(who, blind)
procedures:
  swing:
    inputs: {attacker: character, target: character, close: {type: boolean, default: true}}
    steps:
      - say: "{attacker} swings at {target}."
      - set:
          weak: has(target, fever)
          edge: is_open(target, close) or weak
          target.health: target.health - (2d4 if edge else 1d4)
  recharge:
    inputs: {who: character}
    steps:
      - set: {who.charged: 1d6 >= 5}
      - {ask: Try harder?, as: harder, default: false}
      - say: "{who} waits."
  blast:
    inputs: {targets: {type: list, of: character}}
    steps:
      - for_each: targets
        as: victim
        do:
          - apply: blind
            to: victim
          - set: {burn: 1d10 - 1, victim.health: victim.health - burn}
          - say: "{victim} takes {burn}."
          - {remove: blind, from: victim}
          - {if: burn > 4, then: [{apply: prone, to: victim}]}
  mend:
    inputs: {amount: {type: integer, label: healing}}
    steps: [say: "{amount}"]
  rest:
    steps: [{call: mend, with: {amount: 3}}]
"""


@pytest.fixture(scope="module")
def game():
    return rules(GAME)


@pytest.mark.parametrize(
    ("formula", "dice", "expected"),
    [
        ("max(1d8, 5 - 2d6)", [3, 1, 4], "X: 3 (the higher of 3 on 1d8 and 0 (5 − 5 on 2d6 (1, 4)))"),
        ("min(1d8, 1d4)", [2, 2], "X: 2 (the lower of 2 on 1d8 and 2 on 1d4)"),
        ("clamp(3, 1d2, 1d8 + 2)", [1, 4], "X: 3 (3, kept between 1 on 1d2 and 6 (4 on 1d8 + 2))"),
        ("5 * 1d4", [1], "X: 5 × 1 on 1d4 = 5"),
    ],
)
def test_a_die_that_lost_is_still_in_the_working(formula, dice, expected):
    assert told(procedure(f"- set: {{x: '{formula}'}}").run("p", dice=dice)) == f"{expected}\n"


def test_every_die_is_told_once_in_the_order_that_it_was_rolled():
    forms = ["({} + {})", "({} - {})", "(-{} + {})", "({} * {})", "max({}, {})", "min({}, {}, {})", "abs({} - {})"]
    forms += ["({} if {} > {} else {})", "({} + ({} < {}))", "({} + (2 if {} > 3 or {} > 3 else 0))"]

    def formula(depth):
        if not depth:
            return chance.choice(["0", "1", "1d{}", "1d{}", "2d{}", "2d{}kh1"]).format(next(sides))
        form = chance.choice(forms)
        return form.format(*(formula(chance.randrange(depth)) for _ in range(form.count("{}"))))

    several = 0
    for seed in range(200):
        chance, sides = random.Random(seed), iter(range(2, 99))
        result = procedure(f"- set: {{x: '{formula(3)}'}}").run("p", seed=seed)
        working = " ".join(line["text"] for entry in result.trace for line in entry["lines"])
        rolled = re.findall(r"rolled (\d+d\d+)", working)
        assert re.findall(r"\d+d\d+", told(result)) == rolled, told(result)
        several += len(rolled) > 2
    assert several > 50


def test_a_flag_on_a_sheet_gives_its_roll_as_the_reason(game):
    def first_line(face):
        return told(game.run("recharge", {"who": "Ada"}, dice=[face], defaults=True)).splitlines()[0]

    assert first_line(3) == "Ada's charged: still no, since 3 on 1d6 is less than 5"
    assert first_line(6) == "Ada is now charged, since 6 on 1d6 is 5 or more"


@pytest.mark.parametrize(
    ("conditions", "close", "reason"),
    [(["prone"], True, "Bo is prone"), (["prone", "blind"], False, "Bo is blind"), (["fever"], True, "Bo has fever")],
)
def test_a_flag_names_the_condition_that_decided_it(game, conditions, close, reason):
    inputs = {"attacker": "Ada", "target": {"name": "Bo", "conditions": conditions}, "close": close}
    lines = told(game.run("swing", inputs, dice=[1, 1])).splitlines()
    assert [line for line in lines if "yes" in line] == [f"Edge: yes, since {reason}"]


def test_a_summary_tells_every_target(game):
    result = game.run("blast", {"targets": ["Ada", "Bo", "Cy"]}, dice=[10, 1, 3])
    assert result.to_json(["summary"])["summary"] == [
        "Ada takes 9.",
        "Bo takes 0.",
        "Cy takes 2.",
        "Ada: health 8 → −1; now prone; out",
        "Cy: health 8 → 6",
    ]


def test_a_summary_tells_every_blow_at_one_target():
    inputs = {"attacker": "knight", "attacker.attacks": 2, "target": "ogre"}
    result = rulewright.load("fifth-edition").run("multiattack", inputs, dice=[15, 4, 1])
    assert result.summary[:2] == ["Ogre takes 7 damage.", "A miss."]


def test_a_summary_has_a_criticals_own_text():
    target = {"name": "Otto", "fate_points": 1}
    result = rulewright.load("wfrp").run(
        "suffer_effect", {"target": target, "location": "head", "result": 9}, defaults=True
    )
    assert result.summary == ["The blow goes through the skull.", "Fate has other plans.", "Otto: Fate Points 1 → 0"]


def test_a_steps_wording_calls_an_input_what_its_procedure_does(folder):
    (folder / "game.yaml").write_text(HEAD + GAME)
    assert "Follow “mend”, with healing = 3." in cli("show game.yaml rest").out


def test_a_flag_that_is_set_under_a_condition_names_it():
    game = rules("""
        conditions: {weak: {}, down: {}, out_cold: {includes: [down], triggers: {ended: [{apply: down, explain: false}]}}}
        procedures:
          wake:
            inputs: {who: character}
            steps:
              - set: {hampered: false}
              - {if: "has(who, weak)", then: [set: {hampered: true}]}
              - {remove: out_cold, from: who}
            outputs: {hampered: boolean}
    """)
    result = game.run("wake", {"who": {"name": "Ada", "conditions": ["weak", "out_cold"]}})
    assert told(result) == "Hampered: yes, since Ada is weak\nAda is no longer out cold\n"


def test_stock_characters_go_by_their_own_names_but_results_keep_the_inputs(game):
    result = game.run("swing", {"attacker": {"like": "knight"}, "target": {"like": "cave bear"}}, dice=[1])
    assert told(result).startswith("Knight swings at cave bear.\nCave bear's health: 30 → 29")
    assert list(result.characters) == ["attacker", "target"]
    twins = game.run("swing", {"attacker": {"like": "knight"}, "target": {"like": "knight"}}, dice=[1])
    assert told(twins).startswith("Knight (attacker) swings at knight (target).")


def test_no_one_is_called_who(game):
    assert told(game.run("recharge", {"who": {}}, dice=[1], defaults=True)).splitlines()[1:] == [
        "Try harder? no (the default)",
        "The character waits.",
    ]
    assert game.run("recharge", {"who": {}}, dice=[1]).needs["text"] == "The character: Try harder?"
