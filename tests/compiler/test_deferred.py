"""A long bundled ruleset is read and compiled only as far as it is used, and plays as if it had been at once."""

import pytest
import yaml

import rulewright
from helpers import HEAD, fails
from rulewright.api.loading import load_text
from rulewright.api.rulesets import program_of
from rulewright.compiler.loading import shipped
from rulewright.compiler.loading.deferred import Deferred, read_deferring
from rulewright.compiler.loading.foundations import are_disturbed
from rulewright.compiler.loading.layers import Reader
from rulewright.compiler.loading.trusted import read_trusted
from rulewright.compiler.loading.yaml_tree import LOADER, read_tree, source_of
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.nodes import Map, Report, Seq, Text
from rulewright.reports.listing import bundled

FILES = [*shipped.bundled_paths().values(), *shipped.part_paths().values()]
ON_THE_SRD = HEAD + "extends: fifth-edition-srd\n"
TEXT = """characters:
  file: more.csv
  short: {health: 3}  # a comment

  # another
  long:
    health: 4

    description: >
      Two
      lines.
  blank:
  last: {health: 5,
    like: short}
steps:
  - say: "a"
# between
  - do:
      - b
round: 6 seconds
"""


def located(node):
    if isinstance(node, Text):
        return str(node), node.style, node.place[1:]
    inside = [*node, *node.values()] if isinstance(node, Map) else node
    return list(map(located, inside)), node.place[1:], isinstance(node, Seq) and node.bracketed


@pytest.mark.parametrize(
    "text", [TEXT, *(path.read_text("utf-8") for path in FILES)], ids=["odd", *(p.stem for p in FILES)]
)
def test_the_tree_is_the_same(text):
    source = source_of("any", text)
    whole = located(read_tree(source, DEFAULT_LIMITS, Report()))
    assert located(read_deferring(source)) == whole
    assert located(read_trusted(source, source.text)) == whole


@pytest.mark.parametrize("use", [dict, len, list, repr, lambda entry: {**entry}, lambda entry: entry.place.line])
def test_any_use_of_an_entry_reads_it_and_no_other(use):
    source = source_of("any", TEXT)
    stock, whole = read_deferring(source)["characters"], read_tree(source, DEFAULT_LIMITS, Report())["characters"]
    assert use(stock["long"]) == use(whole["long"])
    assert [name for name, each in stock.items() if isinstance(each, Deferred)] == ["short", "last"]


@pytest.fixture
def trusted(monkeypatch):
    """As when it is installed, whether or not the list of validated files is up to date."""
    monkeypatch.setattr(shipped, "is_validated", lambda text: not text.startswith(HEAD))


def played(rules):
    encounter = rulewright.Encounter(rules)
    for name, side in (("paladin", "us"), ("cleric", "us"), ("wizard", "them"), ("rogue", "them")):
        encounter.add(name, {"like": name, "level": 5, "side": side})
    return [encounter.next_turn(auto=True, seed=seed, defaults=True).explanation for seed in range(6)]


def test_it_plays_as_it_does_when_all_is_compiled_at_once(trusted):
    waiting = rulewright.load("fifth-edition-srd")
    program, story = program_of(waiting), played(waiting)
    compiled, unread = (
        len(program.marks),
        sum(isinstance(each, Deferred) for each in program.tree["characters"].values()),
    )
    questions = set(program.questions)
    assert unread >= len(program.characters.stock) - 20 and compiled < 0.7 * len(program.compile_the_rest().marks)

    at_once = rulewright.loads(ON_THE_SRD + "events: {short_rest: {fields: {hours: {type: integer, default: 1}}}}\n")
    assert program_of(at_once).waiting == []
    assert (story, questions) == (played(at_once), set(program_of(at_once).questions))
    assert len(program.marks) == len(program_of(at_once).marks)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("changes:\n  - {in: use_weapon, at: end, steps: [say: '{nothing}']}\n", "unknown-name"),
        (
            "features:\n  mine:\n    changes:\n      - {in: use_weapon, at: end, steps: [say: '{nothing}']}\n",
            "unknown-name",
        ),
        ("features:\n  mine:\n    action:\n      when: nothing\n", "unknown-name"),
        ("functions:\n  mine: {formula: nothing}\n", "unknown-name"),
        ("characters:\n  paladin: {level: high}\n", "bad-value"),
        ("sheet:\n  ac: {type: text, default: none at all}\n", "wrong-type"),
        ("features:\n  tough: {modifiers: {hp: 5}}\n", "modified-value"),
        ("procedures:\n  die:\n    inputs: {why: {type: text, passed_from: heal}}\n", "wrong-argument"),
    ],
)
def test_a_house_rule_on_it_is_checked_at_once(trusted, body, code):
    with fails("bad-ruleset", f"[{code}]"):
        rulewright.loads(ON_THE_SRD + body)


@pytest.mark.parametrize(
    ("body", "is_disturbed"),
    [
        ("options: {death_save_dc: 12, lucky_rolls: {type: integer, default: 1}}", False),
        ("options: {death_save_dc: {default: 12}}", False),
        ("sheet: {luck: {type: integer, default: 1}}", False),
        ("features: {nimble: {modifiers: {ac: 1, actions: 1}}, fireball: {with: {damage: 9d6}}}", False),
        ("procedures: {heal: {description: Mine., steps: []}}", False),
        ("options: {necrotic: {type: integer, default: 1}}", True),
        ("functions: {len: {formula: 1}}", True),
        ("functions: {is_bloodied: {formula: 1}}", True),
        ("sheet: {quarry: {type: character}}", True),
        ("conditions: {rage: {}}", True),
        ("tables: {weapons: {roll: 1d6}}", True),
        ("features: {tough: {modifiers: {temp_hp: 5}}}", True),
    ],
)
def test_nothing_waits_under_a_house_rule_that_touches_what_it_is_built_on(trusted, body, is_disturbed):
    reader = Reader(None, DEFAULT_LIMITS, Report(), None)
    reader.read_source(source_of("mine", ON_THE_SRD + body), None)
    assert are_disturbed([each.tree for each in reader.layers]) == is_disturbed


def test_nothing_waits_when_the_whole_is_asked_for(trusted):
    assert load_text(ON_THE_SRD, "mine", DEFAULT_LIMITS).program.waiting
    assert not load_text(ON_THE_SRD, "mine", DEFAULT_LIMITS, whole=True).program.waiting


def test_a_listing_reads_only_the_heads_of_files_and_misses_nothing():
    for head in bundled()["rulesets"]:
        whole = yaml.load(shipped.bundled_paths()[head["id"]].read_text("utf-8"), LOADER)
        assert head == {key: whole.get(key) and (str(whole[key]) if key == "version" else whole[key]) for key in head}
