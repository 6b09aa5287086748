"""Completion, hover, definition, fixes and the outline. A ‸ marks the cursor."""

import pytest

from editing_helpers import at_cursor, damaged_files, text_of
from helpers import HEAD
from rulewright.editing.completion import completions
from rulewright.editing.documents import Document
from rulewright.editing.fixes import problems
from rulewright.editing.hover import definition, hover
from rulewright.editing.outline import outline
from rulewright.language.expressions.functions import FUNCTIONS

GAME = f"""{HEAD}options:
  least: {{type: integer, default: 1, description: The least that a hit deals.}}
functions:
  half: {{inputs: {{n: integer}}, formula: n // 2}}
tables:
  weapons:
    columns: {{damage: dice, reach: integer}}
    rows:
      club: {{damage: 1d6, reach: 1}}
      spear: {{damage: 1d8, reach: 2}}
  scars:
    roll: 2d6
    rows:
      2-6: A nick
      7-12: A gash
sheet:
  health: {{type: integer, default: 8}}
  weapon: {{row_of: weapons, default: club}}
characters:
  bandit: {{health: 6}}
conditions:
  dazed:
    description: Seeing stars.
    fields: {{depth: {{type: integer, default: 1}}}}
procedures:
  heal:
    inputs: {{amount: integer, how: {{one_of: [herbs, magic], default: herbs}}}}
    steps:
      - say: "{{amount}} by {{how}}"
  hit:
    inputs:
      target: character
      kind: {{one_of: [cut, fire], default: cut}}
    steps:
      - id: roll
        set:
          damage: max(least, 1d6)
      - if: kind == fire
        then:
          - set:
              burn: 1
"""
LATER = "\n      - set:\n          later: target.health\n"
RULE = HEAD + "extends: only-war\nchanges:\n  - "


def labels(text):
    return [item["label"] for item in completions(*at_cursor(text))["items"]]


def step(typed):
    return f"{GAME}      - {typed}{LATER}"


@pytest.mark.parametrize(
    ("text", "offered", "withheld"),
    [
        (HEAD + "proc‸", "procedures tables extends", "format id steps"),
        (step("‸"), "set if call say id", "then with damage"),
        (step("call: heal\n        ‸"), "with as using", "call set then"),
        (step("{call: heal, w‸"), "with as", "call then"),
        (step("if: ‸"), "damage target kind least half max", "burn later amount"),
        (step("if: damage > max(1, le‸"), "least damage", "burn"),
        (step("set:\n          first: 1\n          second: 2 + ‸\n          third: 3"), "first damage", "second third"),
        (step("set:\n          ‸"), "damage burn", "max"),
        (step("set:\n          target.‸"), "health weapon", "damage dazed"),
        (step("if: target.‸ > 1\n        then: []"), "health weapon dazed", "damage"),
        (step("if: roll(target.weapon.‸"), "damage reach key", "health"),
        (step("if: target.weapon.damage.‸"), "count sides bonus", "reach"),
        (step("if: target.dazed.‸"), "depth", "health"),
        (step("stop: 1 if kind == ‸"), "cut fire", "herbs"),
        (step("stop: kind in [cut, ‸"), "fire", "herbs"),
        (step("stop: has(target, ‸"), "dazed", "cut"),
        (step("stop: lowest_by(foes(target), ‸"), "health", "damage"),
        (step("stop: any([‸ for foe in foes(target)])"), "foe damage", "later"),
        (step("say: {dam‸"), "damage", "set"),
        (step("say: It deals {1 + ‸} to {target}"), "damage", "later"),
        (step("say: \"A {draw(‸"), "scars weapons", "damage"),
        (step("match: kind\n        cases:\n          ‸"), "cut fire", "damage"),
        (step("apply: dazed\n        for: 1d4 r‸"), "rounds hours", "damage"),
        (step("call: ‸"), "heal hit", "scars damage"),
        (step("lookup: ‸"), "scars", "heal"),
        (step("apply: ‸"), "dazed", "damage"),
        (step("call: heal\n        with:\n          amount: 1\n          ‸"), "how", "amount kind"),
        (step("call: heal\n        with: {how: ‸}"), "herbs magic damage", "cut"),
        (step("apply: dazed\n        with:\n          ‸"), "depth", "amount"),
        (step("say: never closed: [\n      - stop: ‸"), "damage", "later"),
        (GAME + "    examples:\n      - name: x\n        inputs: {kind: ‸}", "cut fire", "damage"),
        (GAME + "    examples:\n      - name: x\n        inputs:\n          target:\n            like: ‸", "bandit", "cut"),
        (GAME + "    outputs:\n      damage: ‸", "integer dice", "damage"),
        (GAME.replace("{health: 6}", "\n    like: ‸"), "bandit", "health"),
        (GAME.replace("{health: 6}", "\n    weapon: ‸"), "club spear", "bandit"),
        (GAME.replace("    description: Seeing", "    triggers:\n      ‸\n    description: Seeing"), "turn_end ended", "set"),
        (GAME.replace("    description: Seeing", "    ends_on:\n      - ‸\n    description: Seeing"), "combat_end", "set"),
        (GAME.replace("n // 2", "‸"), "n least", "damage"),
        (HEAD + "extends: only-w‸", "only-war only-war-kit", "format"),
        (RULE + "in: ‸", "attack one_hit", "damage"),
        (RULE + "in: one_hit\n    after: ‸", "damage toughness", "report"),
        (RULE + "in: one_hit\n    after: roll\n    steps:\n      - if: ‸", "weapon_dice armour", "wounds"),
        (HEAD + "extends: only-war\noptions:\n  ‸", "vacuum_damage", "format"),
    ],
)  # fmt: skip
def test_completion_offers_what_fits_and_no_more(text, offered, withheld):
    found = labels(text)
    assert set(offered.split()) <= set(found)
    assert not set(withheld.split()) & set(found)


@pytest.mark.parametrize("typed", ["say: Plain wor‸", "stop: true  # a comm‸", "stop: 1d‸", "note: A rem‸"])
def test_prose_comments_and_dice_get_no_completions(typed):
    assert labels(step(typed)) == []


def test_the_words_being_compared_come_first_and_a_step_is_offered_in_words():
    assert labels(step("if: kind == ‸"))[:2] == ["cut", "fire"]
    found = completions(*at_cursor(HEAD + "extends: torg\nchanges:\n  - in: damage\n    replace: buy‸"))
    assert next(item["detail"] for item in found["items"] if item["label"] == "buy_off").startswith("Set new Wounds to")


def test_a_completion_replaces_its_whole_name_and_opens_the_next_line():
    document, position = at_cursor(HEAD + "extends: torg+only-w‸ar-k # hm")
    assert text_of(document.text, completions(document, position)["range"]) == "only-war-k"
    typed = {
        item["label"]: item["text"] + "|" + item["next_line"]
        for item in completions(*at_cursor(step("if: true\n        ‸")))["items"]
    }
    assert (typed["then"], typed["id"]) == ("then:|          - ", "id: |")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (step("stop: le‸ast > 1"), "least: a whole number; default 1 The least that a hit deals."),
        (step("stop: target.hea‸lth > 1"), "health: a whole number; default 8"),
        (step("stop: has(target, da‸zed)"), "dazed: a condition Seeing stars."),
        (step("stop: cl‸amp(1, 2, 3)"), "clamp(number, low, high) The number, kept"),
        (step("stop: 2d‸6 + 3 > 1"), "2d6 + 3: from 5 to 15 The mean is 10."),
        (step("stop: 1d‸6! > 1"), "1d6!: 1 or more The mean is 4.2."),
        (step("st‸op: true"), "stop Ends the procedure"),
        (GAME.replace("7-12", "7-‸12"), "Row 7-12 58.33% of rolls of 2d6"),
        (GAME.replace("  kind:", "  ki‸nd:"), "kind: one of cut or fire; default cut"),
        (RULE + "in: one_hit\n    replace: to‸tal", "total: Set rolled to the sum of"),
    ],
)
def test_hover(text, words):
    found = hover(*at_cursor(text))
    assert words in f"{found['title']} {found['text']}"


@pytest.mark.parametrize(
    ("typed", "line"),
    [("call: he‸al", "  heal:"), ("stop: ki‸nd == cut", "      kind:"), ("stop: dam‸age", "          damage: max"), ("stop: target.weapon == sp‸ear", "      spear:")],
)  # fmt: skip
def test_definition(typed, line):
    found = definition(*at_cursor(step(typed)))
    assert GAME.splitlines()[found["range"]["start"]["line"] - 1].startswith(line)


@pytest.mark.parametrize(
    ("slip", "right"),
    [
        ("stop: damge > 1", "stop: damage > 1"),
        ("stop: target.helth > 1", "stop: target.health > 1"),
        ("stop: kind == fier", "stop: kind == fire"),
        ("stop: kind = fire", "stop: kind == fire"),
        ("stop: flor(damage) > 1", "stop: floor(damage) > 1"),
        ("lookup: scras", "lookup: scars"),
        ("stopp: true", "stop: true"),
        ("call: heal\n        with: {amont: 1}", "call: heal\n        with: {amount: 1}"),
        ("say: {damage} dealt", 'say: "{damage} dealt"'),
        ("say: 😀\u2028          {damge}", "say: 😀\u2028          {damage}"),
        ("stop: true\n\t\t\t\tid: end", "stop: true\n        id: end"),
    ],
)
def test_a_fix_mends_its_problem(slip, right):
    document = Document(step(slip))
    (fix,) = problems(document)[0]["fixes"]
    start, end = (document.offset(fix["range"][side]) for side in ("start", "end"))
    assert document.text[:start] + fix["text"] + document.text[end:] == step(right)
    assert {each["code"] for each in problems(Document(step(right)))} <= {"unused-name"}  # the draft has idle names


def test_the_outline_survives_a_broken_line():
    sections = {each["name"]: each["under"] for each in outline(Document(step("say: [")))}
    assert [each["name"] for each in sections["tables"]] == ["weapons", "scars"]
    assert [each["name"] for each in sections["procedures"][1]["under"]] == ["roll"]


def test_every_built_in_function_is_described():
    assert [name for name, each in FUNCTIONS.items() if not (each.help and each.words)] == []


def test_anything_can_be_asked_anywhere_in_a_damaged_file():
    offered = 0
    for text, *offsets in damaged_files(seed=17, count=14):
        document = Document(text)
        spans = [each["range"] for each in (*problems(document), *outline(document))]
        for position in (document.position(min(offset, len(document.text))) for offset in offsets):
            found = completions(document, position)
            offered += bool(found["items"])
            spans += [each["range"] for each in (found, hover(document, position)) if each]
            definition(document, position)
        ends = [end for span in spans for end in span.values()]
        assert [document.position(document.offset(end)) for end in ends] == ends
    assert offered >= 5
