"""Changes made by hand, and conditions that outlast an edit to the ruleset."""

import pytest

import rulewright
from helpers import cli, fails, source

RULES = source("""
round: 6 seconds
out_when: self.gone
health: {left: self.life, full: self.most}
tables:
  gear:
    columns: {harm: dice}
    rows:
      stick: {harm: 1d4}
      pike: {harm: 1d10}
sheet:
  most: {type: integer, default: 10}
  life: {type: integer, default_from: most, min: 0}
  gone: {type: boolean, default: false}
  shield: {type: integer, default: 0}
  tool: {row_of: gear, default: stick}
  bag: {type: list, of: {row_of: gear}, default: []}
  knack: {type: dice, default: 1d6}
  motto: {type: text, default: ""}
  friend: {type: character, optional: true}
characters:
  giant: {most: 30}
conditions:
  chanting: {}
  warded: {}
  faint: {}
procedures:
  ward:
    inputs: {caster: character, target: character}
    steps:
      - say: A hum rises.
      - {apply: chanting, to: caster}
      - {apply: warded, to: target, by: caster, while: chanting}
""")
REACTING = (
    RULES
    + """
triggers:
  edited:
    - if: self.life == 0
      then: [{apply: faint, to: self}]
      else: [{remove: faint, from: self}]
"""
)


def started(text=RULES):
    fight = rulewright.Encounter(rulewright.loads(text))
    fight.add_party({"Ida": {}, "Jon": {"friend": "Ida"}})
    return fight


def under(fight, text):
    return rulewright.Encounter.from_json(fight.to_json(), rulewright.loads(text))


def conditions(fight, name):
    return [each["name"] for each in fight.show()["characters"][name]["conditions"]]


def without(condition):
    return "".join(line for line in RULES.splitlines(True) if condition not in line)


@pytest.mark.parametrize(
    ("change", "field", "value"),
    [
        ({"life-": 3}, "life", 7),
        ({"life": "+=3"}, "life", 13),
        ({"Life−": "3"}, "life", 7),
        ({"knack+": "2"}, "knack", "1d6+2"),
        ({"bag+": "pike, stick", "bag-": "pike"}, "bag", ["stick"]),
        ({"tool.harm+": 1, "tool": "pike"}, "tool", {"key": "pike", "harm": "1d10+1"}),
        ({"motto": "+=3"}, "motto", "+=3"),
    ],
)
def test_a_change_adds_or_takes_away_in_an_edit_and_in_a_new_sheet(change, field, value):
    fight = started()
    fight.edit("Ida", change)
    fight.add("Kit", change)
    assert [fight.show()["characters"][name]["base"][field] for name in ("Ida", "Kit")] == [value, value]


def test_a_change_starts_from_the_stock_character_and_from_what_a_field_starts_as():
    fight = started()
    fight.add("Magog", {"most+": 2, "life-": 4}, like="giant")
    assert fight.show()["characters"]["Magog"]["health"] == {"left": 28, "full": 32, "most": 32}


@pytest.mark.parametrize(
    ("change", "words"),
    [({"life-": 11}, "0 or more"), ({"tool+": 1}, "+= cannot"), ({"lief+": 1}, '"life"'), ({"bag-": "pike"}, "has no")],
)
def test_a_change_that_cannot_be_made_changes_nothing(change, words):
    fight = started()
    with pytest.raises(rulewright.Error) as caught:
        fight.edit("Ida", change)
    assert words in str(caught.value)
    assert fight == started()


def test_a_signed_number_is_set_with_a_note_and_d66_is_warned_of(folder):
    (folder / "rules.yaml").write_text(RULES)
    cli("encounter e.json new rules.yaml")
    assert cli("encounter e.json add Ida shield=+2").err == ""
    ran = cli("encounter e.json edit Ida life=+5")
    assert (ran.out, ran.err) == ("Ida's life: 10 → 5\n", "note: life is set to 5; to add, write life+=5\n")
    assert cli("encounter e.json edit Ida life+=2") == (0, "Ida's life: 5 → 7\n", "")
    assert "66 sides" in cli("encounter e.json edit Ida knack=d66").err
    assert cli("encounter e.json next").err == ""


def test_the_ruleset_reacts_to_adding_and_editing_and_one_undo_takes_both_back():
    fight = started(REACTING)
    fight.add("Kit", {"life": 0}, copies=2)
    assert (conditions(fight, "Kit 2"), fight.log[-1]["story"][0]) == (["faint"], "Kit 1 now has faint")
    fight.edit("Kit 2", {"life+": 5})
    assert conditions(fight, "Kit 2") == []
    fight.undo()
    assert conditions(fight, "Kit 2") == ["faint"]
    fight.undo()
    assert fight == started(REACTING)


def test_a_new_name_reaches_whatever_named_the_character_and_can_be_undone():
    fight = started()
    fight.next_turn(), fight.run("ward", {"target": "Jon"})
    before = fight.to_json()
    with fails("bad-input", 'already a character called "Jon"'):
        fight.edit("Ida", rename="jon")
    fight.edit("ida", rename="Ines")
    view = under(fight, RULES).show()
    jon = view["characters"]["Jon"]
    assert (view["turn"], jon["sheet"]["friend"], jon["conditions"][0]["source"]) == ("Ines",) * 3
    fight.undo()
    assert fight.to_json() == before


@pytest.mark.parametrize("gone", ["chanting", "warded"])
def test_a_link_survives_either_condition_leaving_the_ruleset(gone):
    fight = started()
    fight.run("ward", {"caster": "Ida", "target": "Jon"})
    for _ in range(2):
        fight = under(fight, without(gone))
        fight.next_turn()
    fight = under(fight, RULES)
    assert conditions(fight, "Jon") == ["warded"]
    fight.remove_condition("chanting", "Ida")
    assert conditions(fight, "Jon") == []


@pytest.mark.parametrize(
    ("gone", "act"),
    [
        ("warded", lambda fight: (fight.remove_condition("chanting", "Ida"), fight.apply("chanting", "Ida"))),
        ("warded", lambda fight: (fight.remove("Ida"),)),
        ("chanting", lambda fight: (fight.remove("Ida"),)),
        ("chanting", lambda fight: (fight.edit("Ida", {"gone": True}),)),
    ],
)
def test_what_lost_its_source_in_the_meantime_does_not_come_back_unless_that_is_undone(gone, act):
    fight = started()
    fight.run("ward", {"caster": "Ida", "target": "Jon"})
    fight = under(fight, without(gone))
    actions = act(fight)
    assert conditions(under(fight, RULES), "Jon") == []
    for _ in actions:
        fight.undo()
    assert under(fight, RULES).show()["characters"]["Jon"]["conditions"][0]["sustained_by"] == "chanting"


def test_a_link_that_an_older_file_set_aside_comes_back():
    fight = started()
    fight.run("ward", {"caster": "Ida", "target": "Jon"})
    saved = under(fight, without("chanting")).to_json()
    jon = saved["characters"][1]
    jon["set_aside"] = [{"of": "Jon's warded", "field": "while", "value": jon["conditions"][0].pop("sustained_by")}]
    fight = rulewright.Encounter.from_json(saved, rulewright.loads(RULES))
    fight.remove_condition("chanting", "Ida")
    assert conditions(fight, "Jon") == []


def test_show_gives_each_character_one_line_and_a_name_gives_the_rest(folder):
    cli("encounter e.json new wfrp-kit"), cli("encounter e.json party wfrp-highway")
    everyone = cli("encounter e.json show --json").json["order"]
    rows = cli("encounter e.json show").out.splitlines()[3:-1]
    assert [row.split("  ")[1].strip() for row in rows] == everyone
    assert ("Fate Points 1" in rows[0], "Strength" in rows[0]) == (True, False)
    assert "Strength 36" in " ".join(cli("encounter e.json show otto").out.split())
