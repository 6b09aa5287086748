"""A house rule keeps its meaning when its base gains a name that it has too."""

import pytest

import rulewright
from helpers import HEAD
from rulewright.api.rulesets import program_of
from rulewright.api.testing import run_examples
from rulewright.compiler.loading import namesakes, shipped
from rulewright.editing.documents import Document

OWN = {
    "types": "{one_of: [mine, ours], default: mine}",
    "options": "{type: text, default: mine}",
    "sheet": "{type: text, default: mine}",
    "conditions": "{description: Mine.}",
    "events": "{fields: {mine: integer}}",
    "functions": "{formula: 7}",
    "tables": "{rows: [mine]}",
    "procedures": "{steps: [say: mine]}",
    "characters": "{description: Mine.}",
}


def failures(program):
    program.examples[:] = [each for each in program.examples if "odds" not in each.node]  # those are slow
    return [(each.name, each.differences) for each in run_examples(program).outcomes if each.status != "passed"]


@pytest.mark.parametrize(
    "base", [name for name in shipped.bundled_paths() if name.endswith("-kit") or name == "fifth-edition"]
)
def test_every_name_that_a_base_has_gained_can_be_a_house_rules_own(base):
    program = Document(f"{HEAD}extends: {base}\n").loaded.program
    later = {
        part: [
            name for name in program.tree.get(part, ()) if namesakes.would_be_kept_apart(part, name, program.sources)
        ]
        for part in (*OWN, "features")
    }
    later["conditions"] += [name for name in later.pop("features") if name not in later["conditions"]]
    body = "".join(
        f"{part}:\n" + "".join(f"  {name}: {OWN[part]}\n" for name in names) for part, names in later.items() if names
    )
    loaded = Document(f"{HEAD}extends: {base}\n{body}").loaded
    assert {each.code for each in loaded.problems} <= {"same-name", "unused-option"}, "\n".join(
        map(str, loaded.problems)
    )
    assert failures(loaded.program) == []


def test_every_bundled_ruleset_says_what_it_was_released_with():
    assert [name for name in shipped.bundled_paths() if (name, "procedures") not in namesakes._released()] == []


def test_a_ruleset_of_several_files_can_gain_a_name(monkeypatch):
    text = f"{HEAD}extends: fifth-edition-srd\nfunctions:\n  is_bloodied: {{inputs: {{who: character}}, formula: true}}"
    assert rulewright.loads(text).problems == []
    released = {key: [each for each in names if each != "is_bloodied"] for key, names in namesakes._released().items()}
    monkeypatch.setattr(namesakes, "_released", lambda: released)
    rules = rulewright.loads(text)
    assert [each.code for each in rules.problems] == ["same-name"]
    assert {"is_bloodied", "base_is_bloodied"} <= program_of(rules).functions.keys()


@pytest.fixture
def gained(monkeypatch):
    """As if Only War had been released without some of its names."""
    late = ("stunned", "wounds_taken", "one_hit", "locations", "reversed_digits", "toxic_per_hit", "day_start")
    released = {key: [name for name in names if name not in late] for key, names in namesakes._released().items()}
    monkeypatch.setattr(namesakes, "_released", lambda: released)


MINE = """extends: only-war-kit
sheet:
  wounds_taken: {type: text, default: none yet}
functions:
  reversed_digits: {formula: 7}
tables:
  locations: {rows: [a swamp]}
procedures:
  one_hit:
    inputs: {who: character}
    steps:
      - say: "{who.wounds_taken}, {reversed_digits()}, {draw(locations)}"
"""


def test_both_of_two_namesakes_work_as_they_were_written(gained):
    rules = rulewright.loads(HEAD + MINE)
    assert [each.code for each in rules.problems] == ["same-name"] * 4
    assert rules.run("one_hit", {"who": {}}).narration == ["none yet, 7, a swamp"]
    inputs = {"attacker": {"like": "guardsman"}, "target": {"like": "ork"}}
    for seed in range(8):
        ours, theirs = (
            each.run("use_weapon", inputs, seed=seed, defaults=True)
            for each in (rules, rulewright.load("only-war-kit"))
        )
        assert (ours.outputs, ours.narration) == (theirs.outputs, theirs.narration)


def test_what_can_only_be_a_change_is_one_and_so_is_what_overrides_names(gained):
    body = "extends: only-war\noverrides: [locations]\noptions: {toxic_per_hit: true}\ntables:\n  locations:\n    rows: {1-100: head}\n"
    rules = rulewright.loads(HEAD + body)
    assert (rules.problems, dict(rules.odds("locations")["location"])) == ([], {"head": 1})


def test_a_type_is_the_house_rules_own_unless_it_widens_the_bases():
    own = "types:\n  hit_count: {one_of: [few, many]}\nprocedures:\n  p:\n    inputs: {n: hit_count}\n    steps: [say: '{n}']\n"
    rules = rulewright.loads(f"{HEAD}extends: only-war\n{own}")
    assert rules.run("p", {"n": "many"}).narration == ["many"]
    assert rules.run("attack", {"weapon": "1d10", "hits": 2}, dice=[3, 4]).outputs["damage"] == 7
    wider = "types:\n  harm_source: {one_of: [ordinary, supernatural, primordial, odd], default: odd}\n"
    rules = rulewright.loads(f"{HEAD}extends: soak\n{wider}")
    assert rules.problems == []
    assert any(
        "odd" in field.get("one_of", ())
        for each in rules.describe()["procedures"].values()
        for field in each["inputs"].values()
    )


def test_a_new_condition_cannot_hide_a_feature_of_the_srd():
    rules = rulewright.loads(f"{HEAD}extends: fifth-edition-srd\nconditions:\n  weapon_mastery:\n")
    assert [(each.code, each.line) for each in rules.problems] == [("same-name", HEAD.count("\n") + 3)]
    given = {"attacker": {"like": "fighter"}, "target": {"like": "ogre"}}
    plain = rulewright.load("fifth-edition-srd").run("use_weapon", given, dice=[2], defaults=True)
    grazed = rules.run("use_weapon", given, dice=[2], defaults=True)
    assert grazed.characters["target"]["sheet"]["hp"] == plain.characters["target"]["sheet"]["hp"] < 68
