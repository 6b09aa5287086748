import re

import jsonschema
import pytest
import yaml

import rulewright
from helpers import ROOT, SYSTEMS, cli, rules
from rulewright.analysis.odds.exact import exact_odds
from rulewright.api.rulesets import program_of
from rulewright.compiler.loading import shipped
from rulewright.compiler.verbs.registry import VERBS
from rulewright.play.examples import plan_of
from rulewright.reports.wording import Wording

BUNDLED = shipped.bundled_paths()


def test_bundled_files_pass_every_check_before_they_are_listed_as_validated(matches_file):
    lines = []
    for name, path in BUNDLED.items():
        text = path.read_text(encoding="utf-8")
        rules = rulewright.loads(text)  # text is never taken on trust
        assert (rules.id, rules.problems) == (name, [])
        jsonschema.validate(yaml.safe_load(text), shipped.schema("ruleset"))  # as an editor would
        lines.append(f"{shipped.fingerprint(text)}  {name}\n")
    for name, path in shipped.part_paths().items():  # loading the whole has checked all but their schema
        text = path.read_text(encoding="utf-8")
        jsonschema.validate(yaml.safe_load(text), shipped.schema("ruleset"))
        lines.append(f"{shipped.fingerprint(text)}  {name}\n")
    matches_file(ROOT / "rulesets" / "validated.txt", "".join(lines))


def test_an_edited_copy_of_a_bundled_file_is_validated(folder):
    (folder / "torg.yaml").write_text(BUNDLED["torg"].read_text() + "colour: red\n")
    assert [problem.code for problem in rulewright.check("torg.yaml")] == ["unknown-key"]


@pytest.mark.parametrize("name", BUNDLED)
def test_examples_pass_and_reach_everything(name):
    report = cli(f"test {name} --coverage --format json").json
    assert report["passed"] > 0
    assert (report["failed"], report["unreached"]) == (0, [])
    assert BUNDLED[name].parent.name != "kits" or report["changed"] == 0  # a kit only adds to its system


@pytest.mark.parametrize("name", BUNDLED)
def test_every_procedure_has_examples(name):
    procedures = yaml.safe_load(BUNDLED[name].read_text(encoding="utf-8")).get("procedures", {})
    assert [key for key, each in procedures.items() if "examples" not in each] == []


@pytest.mark.parametrize("name", BUNDLED)
def test_every_input_is_described(name):
    procedures = rulewright.load(name).describe()["procedures"]
    assert [
        (key, field)
        for key, each in procedures.items()
        for field, it in each["inputs"].items()
        if not it["description"]
    ] == []


@pytest.mark.parametrize("name", SYSTEMS)
def test_every_example_has_odds_that_add_up(name):
    program = program_of(rulewright.load(name))
    for plan in (plan_of(program, example) for example in program.examples):
        odds = exact_odds(plan.task, plan.answers, list(plan.task.routine.outputs))
        assert odds.unresolved < 1e-9
        for output, chances in odds.items():
            assert sum(chances.values()) + odds.unresolved + odds.refused == 1, output


@pytest.mark.parametrize("name", BUNDLED)
def test_a_gm_can_copy_any_part_without_chasing_an_anchor(name):
    tokens = yaml.scan(BUNDLED[name].read_text(encoding="utf-8"))
    assert not any(isinstance(token, yaml.AnchorToken) for token in tokens)


def test_torgs_question_names_no_number_that_a_house_rule_changes():
    generous = rules("""
        extends: torg
        changes:
          - in: damage
            replace: buy_off
            steps:
              - set: {new_wounds: levels - 3}
    """)
    asked = generous.run("damage", {"damage_value": 30, "toughness": 10, "possibilities": 1}).needs["prompt"]
    assert re.findall(r"\d+", asked) == ["5"]


def test_a_handout_drops_the_chance_that_a_house_rule_replaced(folder):
    (folder / "mine.yaml").write_text(
        "format: 1\nid: mine\nname: Mine\nextends: wfrp\nchanges:\n"
        "  - {in: bleed, replace: roll, steps: [{set: {dead: 1d100 <= 7}}]}\n"
    )
    handout = cli("export mine.yaml --to markdown --brief").out
    assert [line for line in handout.splitlines() if "bleeding" in line and "20%" in line] == []
    assert "May die of it" in handout


def test_a_sheet_field_from_a_house_rule_does_not_take_over_an_input():
    mine = rules("extends: only-war\nsheet: {weapon: {type: integer, default: 0}, hits: {type: integer, default: 3}}")
    result = mine.run("strike", {"attacker": "Kell", "target": "Ork", "weapon": "1d10+3"}, dice=[4])
    assert result.outputs["wounds"] == 7


def test_house_rules_are_short():
    lengths = [len(path.read_text().splitlines()) for path in (ROOT / "rulesets" / "house").glob("*.yaml")]
    assert len(lengths) >= 6
    assert max(lengths) < 30


@pytest.mark.parametrize("name", ["ruleset", "encounter"])
def test_schemas_are_valid_and_describe_every_key(name):
    def undescribed(node):
        if isinstance(node, dict):
            yield from (key for key, each in node.get("properties", {}).items() if "description" not in each)
            children = [*node.get("properties", {}).values(), *node.get("$defs", {}).values(), node.get("items")]
            yield from (key for child in children for key in undescribed(child))

    jsonschema.Draft202012Validator.check_schema(shipped.schema(name))
    assert list(undescribed(shipped.schema(name))) == []


def test_the_schema_the_engine_and_the_handout_know_the_same_verbs():
    assert shipped.schema("ruleset")["$defs"]["step"]["dependentSchemas"].keys() == VERBS.keys()
    assert all(hasattr(Wording, f"_{verb}") for verb in VERBS)


def test_the_engine_knows_no_game_and_evaluates_no_python():
    for path in (ROOT / "engine").rglob("*.py"):
        text = path.read_text("utf-8")
        assert not re.search(r"(?<![\w.])(eval|exec)\(", text), path
        if path.parent.name != "stat_blocks":  # the reader of a game's own format
            assert not re.search(r"(?i)\bwounds?\b|barrier|ichor|hit.location", text), path
