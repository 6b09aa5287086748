"""The editing helper and handouts know features. A ‸ marks the cursor."""

import re

import pytest

import rulewright
from editing_helpers import at_cursor, text_of
from helpers import FIXTURES, HEAD
from rulewright.api.rulesets import program_of
from rulewright.api.testing import run_examples
from rulewright.editing.changing import changed
from rulewright.editing.completion import completions
from rulewright.editing.documents import Document
from rulewright.editing.hover import definition, hover
from rulewright.editing.outline import outline
from rulewright.editing.reading import reading
from rulewright.reports.handout import handout

BASE = FIXTURES / "features.yaml"
RULE = HEAD + "extends: features.yaml\n"
NEW = RULE + "features:\n  mine:\n    fields: {uses: {type: integer, default: 2}}\n    "
CHANGE = NEW + "changes:\n      - in: hurt\n        "
HERO = RULE + "characters:\n  hero:\n    "
PATH = FIXTURES / "draft.yaml"


@pytest.mark.parametrize(
    ("text", "offered", "withheld"),
    [
        (RULE + "features:\n  ‸", "strike breath", "dazed"),
        (NEW + "‸", "action changes modifiers like", "fields stacking"),
        (NEW + "like: ‸", "strike", "rogue"),
        (NEW + "like: breath\n    with:\n      ‸", "damage catches", "health"),
        (NEW + "modifiers: {‸", "armour", "uses"),
        (NEW + "triggers:\n      ‸", "rest turn_start", "applied"),
        (RULE + "sheet:\n  luck: {type: integer, refills: ‸}", "rest turn_start", "health"),
        (NEW + "action:\n      cost: {‸", "uses self.actions", "actions"),
        (NEW + "action:\n      cost:\n        self.‸", "actions reactions", "uses"),
        (NEW + "action:\n      when: ‸", "uses self foes", "target"),
        (NEW + "action:\n      targets: foes(self)\n      wise: target.‸", "health dazed breath", "uses"),
        (NEW + "action:\n      targets: foes(self)\n      steps:\n        - say: '{‸", "uses target", "targets"),
        (NEW + "action:\n      steps:\n        - set:\n            ‸", "uses", "harm"),
        (NEW + "action:\n      steps:\n        - act: self\n          only: ‸", "strike", "dazed"),
        (NEW + "action:\n      when: has(self, ‸", "dazed ghostly", "rogue"),
        (NEW + "changes:\n      - in: ‸", "hurt strike breath.turn_start", "fist"),
        (CHANGE + "before: ‸", "wound", "blow"),
        (CHANGE + "at: start\n        ‸", "when cost ask wise self steps", "before"),
        (CHANGE + "at: start\n        when: ‸", "harm target self uses", "who"),
        (RULE + "changes:\n  - in: strike\n    after: ‸", "blow", "wound"),
        (HERO + "‸", "like features health", "is"),
        (HERO + "features: [‸", "ghostly fist", "dazed"),
        (HERO + "features:\n      ‸", "ghostly fist", "health"),
        (HERO + "features:\n      Claw: {is: ‸", "strike", "rogue"),
        (HERO + "features:\n      Claw:\n        is: breath\n        ‸", "damage catches needs", "health"),
        (HERO + "like: dragon\n    features:\n      ‸", "Bite ghostly", "Rapier"),
        (HERO + "like: dragon\n    features:\n      Bite: {‸", "damage", "catches"),
        (HERO + "features:\n      thick_hide: {‸", "points is", "damage"),
    ],
)
def test_completion(text, offered, withheld):
    labels = {item["label"] for item in completions(*at_cursor(text, path=PATH))["items"]}
    assert labels >= set(offered.split()) and labels.isdisjoint(withheld.split()), labels


def test_hover_definition_and_outline():
    place = at_cursor(HERO + "features:\n      Claw: {is: bre‸ath, damage: 1d6}", path=PATH)
    assert hover(*place)["title"] == "breath: a feature with damage, charges and catches"
    assert text_of(BASE.read_text(), definition(*place)["range"]) == "breath"
    assert hover(*at_cursor(NEW + "action:\n      when: us‸es > 0", path=PATH))["title"].startswith(
        "uses: a whole number"
    )
    (features,) = (each for each in outline(Document(BASE.read_text())) if each["name"] == "features")
    assert [(each["name"], [step["name"] for step in each["under"]]) for each in features["under"][:2]] == [
        ("strike", ["blow"]),
        ("fist", []),
    ]


def pieces(piece):
    for each in piece["under"]:
        yield each
        yield from pieces(each)


def offers():
    sections = reading(Document(RULE, PATH).loaded.program)["sections"]
    (features,) = (each for each in sections if each["text"] == "Features")
    return [offer for piece in pieces(features) for offer in piece["offers"]]


def test_whatever_is_copied_from_a_feature_plays_as_it_did():
    copying = [offer for offer in offers() if offer["title"].startswith(("Change", "Add a feature"))]
    assert len(copying) > 20
    for offer in copying:
        loaded = Document(changed(Document(RULE, PATH), offer["change"])["source"], PATH).loaded
        assert loaded.problems == [], offer
        assert {each.status for each in run_examples(loaded.program).outcomes} == {"passed"}


def test_a_step_is_added_to_one_of_a_features_lists():
    for offer in (each for each in offers() if each["title"].startswith("Add a step")):
        done = changed(Document(RULE, PATH), offer["change"])
        lines, at = done["source"].split("\n"), done["selection"]["start"]["line"] - 1
        lines[at] += "say: Mine."
        program = Document("\n".join(lines), PATH).loaded.program
        assert handout(program, "markdown", {}).partition("## Features")[2].count("Mine.") == 1, offer


@pytest.mark.parametrize(
    "words",
    [
        "As strike, with damage 1d4.",
        "charges 1, refilled on “rest”",
        "and 1 of its charges, on some of the bearer's foes (at most catches)",
        "In “hurt”, before the wound step, when the bearer is target, if harm is over 1",
        "Features: Fire Breath (as breath, damage 2d6); Bite (as strike, damage 2d10+4). Left out: flight.",
        "thick hide (from level 3)",
    ],
)
def test_a_handout_has_words_for_features(words):
    assert words in handout(program_of(rulewright.load(BASE)), "markdown", {}).replace("\\", "")


def test_a_handout_of_hundreds_of_entries_opens_with_links_to_its_sections():
    monsters = "".join(f"  ork_{number}: {{health: {number}}}\n" for number in range(1000))
    text = BASE.read_text("utf-8").replace("\ncharacters:\n", f"\ncharacters:\n{monsters}")
    page = handout(program_of(rulewright.loads(text)), "html", {})
    links = re.findall(r'<a href="#([\w-]+)">(.*?)</a>', page)
    assert links == re.findall(r'<h2 id="(.*?)">(.*?)</h2>', page) and links[-1][1] == "Stock characters"
    assert "<nav>" not in handout(program_of(rulewright.load(BASE)), "html", {})
