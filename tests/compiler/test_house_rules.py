import pytest

import rulewright
from helpers import cli, fails

BASE = """
options:
  bonus: {type: integer, default: 0}
tables:
  t:
    roll: 1d10
    columns: {n: {type: integer, default: 0}, words: text}
    rows:
      1-10: {n: 5, words: old}
procedures:
  p:
    outputs: {x: integer}
    steps:
      - {id: start, set: {x: 1 + bonus}}
      - id: outer
        if: x > 0
        then:
          - {id: inner, say: base}
    examples:
      - {name: One, expect: {x: 1}}
sheet:
  health: {type: integer, default: 9}
conditions:
  burning:
    triggers:
      turn_end:
        - {id: burn, set: {self.health: self.health - 1}}
"""


@pytest.fixture
def write(folder):
    def file(name, body="", extends="base.yaml"):
        head = f"format: 1\nid: {name.rpartition('/')[2]}\nname: Any\n" + (f"extends: {extends}\n" if extends else "")
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / f"{name}.yaml").write_text(head + body)
        return f"{name}.yaml"

    file("base", BASE, None)
    return file


def change(where, *said):
    return f"changes:\n  - {{in: p, {where}, steps: [{', '.join(f'say: {each}' for each in said)}]}}\n"


@pytest.mark.parametrize(
    ("where", "said", "narration"),
    [
        ("before: inner", ["new"], ["new", "base"]),
        ("after: inner", ["new"], ["base", "new"]),
        ("replace: outer", ["a", "b"], ["a", "b"]),
        ("replace: inner", [], []),
        ("at: start", ["new"], ["new", "base"]),
        ("at: end", ["new"], ["base", "new"]),
    ],
)
def test_changes(write, where, said, narration):
    assert rulewright.load(write("house", change(where, *said))).run("p").narration == narration


def test_the_trace_names_the_file_of_each_step(write):
    trace = rulewright.load(write("house", change("after: start", "new"))).run("p").trace
    assert [entry["file"] for entry in trace] == ["base.yaml", "house.yaml", "base.yaml", "base.yaml"]


def test_a_row_splits_an_old_one_and_inherits_no_cell(write):
    rules = rulewright.load(write("house", "tables:\n  t:\n    rows:\n      4-5: {words: new}\n"))
    assert [tuple(rules.roll("t", dice=[n]).outputs.values()) for n in (3, 4, 6)] == [
        (5, "old"),
        (0, "new"),
        (5, "old"),
    ]


def test_a_bare_option_changes_the_default_and_the_bases_examples_are_listed(write):
    path = write("house", "options:\n  bonus: 2\n")
    assert rulewright.load(path).run("p").outputs == {"x": 3}
    tested = cli(f"test {path}")
    assert tested.code == 0
    assert "changed: p: One" in tested.out


def test_inputs_and_outputs_are_added_and_steps_replaced(write):
    body = "procedures:\n  p:\n    inputs: {a: integer}\n    outputs: {y: integer}\n    steps:\n      - set: {x: a, y: 2}\n"
    assert rulewright.load(write("house", body)).run("p", {"a": 7}).outputs == {"x": 7, "y": 2}


def test_a_base_reached_twice_applies_once_and_additions_keep_their_order(write):
    write("shared", change("at: end", "shared"))
    write("a", change("after: start", "a"), "shared.yaml")
    write("b", change("after: start", "b"), "shared.yaml")
    assert rulewright.load(write("both", "", "[a.yaml, b.yaml]")).run("p").narration == ["a", "b", "base", "shared"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (change("replace: inner", "a"), change("replace: inner", "b")),
        (change("replace: inner"), change("replace: inner")),
        (change("replace: outer", "a"), change("after: inner", "b")),
        (change("after: inner", "a"), change("replace: outer", "b")),
        ("options: {bonus: 1}\n", "options: {bonus: 2}\n"),
        ("tables: {t: {rows: {1-3: {words: a}}}}\n", "tables: {t: {rows: {3-4: {words: b}}}}\n"),
        ("tables: {u: {rows: [a]}}\n", "tables: {u: {rows: [b]}}\n"),
    ],
)
def test_two_that_replace_the_same_thing_conflict(write, first, second):
    write("a", first), write("b", second)
    (problem,) = rulewright.check(write("both", "", "[a.yaml, b.yaml]"))
    assert problem.code == "conflict"
    assert "a.yaml" in problem.message
    assert "b.yaml" in problem.message


def test_one_may_attach_to_a_step_that_another_replaced(write):
    write("a", change("replace: inner", "a")), write("b", change("after: inner", "b"))
    assert rulewright.load(write("both", "", "[a.yaml, b.yaml]")).run("p").narration == ["a", "b"]


def test_a_change_can_be_in_a_trigger(write):
    body = (
        "changes:\n  - in: burning.turn_end\n    after: burn\n    steps:\n      - set: {self.health: self.health - 2}\n"
    )
    encounter = rulewright.Encounter(rulewright.load(write("house", body)))
    encounter.add("Ada", {"conditions": ["burning"]})
    encounter.wait(1)
    assert encounter.show()["characters"]["Ada"]["sheet"] == {"health": 6}


def test_a_cycle_is_named(write):
    write("a", "", "b.yaml")
    with fails("bad-ruleset", "b.yaml → a.yaml → b.yaml"):
        rulewright.load(write("b", "", "a.yaml"))


def test_paths_stay_inside_the_root(write, folder):
    path = write("sub/house", "", "../base.yaml")
    (folder / "sub" / "link.yaml").symlink_to(folder / "base.yaml")
    for each in (path, write("sub/linked", "", "link.yaml")):
        assert [problem.code for problem in rulewright.check(each)] == ["outside-root"]
        assert rulewright.load(each, root=folder).run("p").outputs == {"x": 1}


@pytest.mark.parametrize("body", ["extends: base.yaml", "tables: {t: {rows: {file: base.yaml}}}"])
def test_text_reads_no_file(write, body):
    with fails("bad-ruleset", "given as text cannot read"):
        rulewright.loads(f"format: 1\nid: a\nname: A\n{body}")


@pytest.mark.parametrize("name", ["tough-and-furious", "gentle-criticals", "soak", "shapers", "torg"])
def test_the_combined_ruleset_stands_alone(name, folder):
    (folder / "one.yaml").write_text(cli(f"show {name} --combined").out)
    counts = [cli(f"test {each} --format json").json for each in (name, "one.yaml")]
    assert (counts[1]["problems"], counts[1]["passed"]) == ([], counts[0]["passed"])


KIT = """
tables:
  weapons:
    columns: {damage: dice}
    rows: {club: 1d4, axe: 1d8, whip: 1d2}
sheet:
  weapon: {row_of: weapons, default: club}
  health: {type: integer, default: 9}
out_when: self.health <= 0
characters:
  thug: {health: 5, weapon: axe}
  boss: {like: thug, health: 20}
examples:
  - {name: A thug, characters: {Bo: {like: thug}}, expect: {Bo.health: 5}}
"""


def test_rows_are_removed_by_their_keys(write):
    write("kit", KIT, None)
    for name in "ab":
        write(name, "tables: {weapons: {remove: [whip]}}\n", "kit.yaml")
    assert rulewright.load("a.yaml+b.yaml").describe()["sheet"]["weapon"]["one_of"] == ["club", "axe"]
    shorter = rulewright.load(write("house", "tables: {t: {roll: 1d6, remove: [7-10]}}\n"))
    assert (shorter.problems, shorter.roll("t", dice=[6]).outputs["n"]) == ([], 5)


@pytest.mark.parametrize(
    ("table", "key", "code"),
    [("weapons", "axe", "row-in-use"), ("weapons", "wip", "no-row"), ("arms", "axe", "unknown-table")],
)
def test_a_row_that_cannot_be_removed_is_the_house_rules_problem(write, table, key, code):
    write("kit", KIT, None)
    found = rulewright.check(write("house", f"tables:\n  {table}:\n    remove: [{key}]\n", "kit.yaml"))
    assert [(each.file, each.code) for each in found] == [("house.yaml", code)]


def test_conditions_that_put_out_add_up(write):
    write("kit", KIT, None)
    for name in ("fled", "asleep"):
        write(name, f"conditions:\n  {name}: {{puts_out: true}}\n", "kit.yaml")
    encounter = rulewright.Encounter(rulewright.load("fled.yaml+asleep.yaml"))
    for name, sheet in {
        "A": {"conditions": ["fled"]},
        "B": {"conditions": ["asleep"]},
        "C": {"health": 0},
        "D": {},
    }.items():
        encounter.add(name, sheet)
    assert [each["out"] for each in encounter.show()["characters"].values()] == [True, True, True, False]


def test_an_entry_that_is_replaced_takes_nothing_from_the_bases(write):
    write("kit", KIT, None)
    path = write("house", "replaces: [thug]\ncharacters:\n  thug: {health: 7}\n", "kit.yaml")
    encounter = rulewright.Encounter(rulewright.load(path))
    for name in ("thug", "boss"):
        encounter.add(name, {"like": name})
    sheets = [each["sheet"] for each in encounter.show()["characters"].values()]
    assert sheets == [{"weapon": "club", "health": 7}, {"weapon": "axe", "health": 20}]
    assert cli(f"test {path}").out == "house.yaml: 0 passed, 0 failed\n"


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("features:\n  tough:\n    modifiers:\n      hp: 5\n", 8, "changes hp as play goes on"),
        ("options:\n  dex: {type: boolean, default: true}\n", 6, 'has "dex" as one of its words'),
    ],
)
def test_what_breaks_the_base_is_told_once_in_the_house_rule(folder, body, line, words):
    (folder / "mine.yaml").write_text(f"format: 1\nid: mine\nname: Mine\nextends: fifth-edition\n{body}")
    (problem,) = rulewright.check("mine.yaml")
    assert (problem.file, problem.line, problem.severity) == ("mine.yaml", line, "error")
    assert problem.message.startswith("fifth-edition.yaml:") and words in problem.message
