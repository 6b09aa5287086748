import pytest

import rulewright
from helpers import FIXTURES, fails, rules

RULES = rulewright.load(FIXTURES / "skirmish.yaml")


@pytest.fixture
def fight():
    encounter = rulewright.Encounter(RULES)
    encounter.add_party({"sides": {"heroes": {"Ada": {}, "Bo": {}, "Cy": {}}, "raiders": {"Orc": {}}}})
    return encounter


def character(fight, name):
    return fight.show()["characters"][name]


def held(fight, name):
    return [(each["name"], each.get("source")) for each in character(fight, name)["conditions"]]


def ends_as_turn_passes_to(fight, name, condition):
    for _ in range(20):
        fight.next_turn()
        if condition not in dict(held(fight, name)):
            return fight.show()["round"], fight.show()["turn"]
    raise AssertionError("it never ends")


def turns(fight, count):
    for _ in range(count):
        fight.next_turn()


@pytest.mark.parametrize("fate", ["stays", "out", "gone", "gone later", "gone with the one before"])
def test_time_counted_on_a_source_runs_on_their_place_whatever_becomes_of_them(fight, fate):
    turns(fight, 2)
    fight.apply("marked", "Orc", 1, by="Bo")
    if fate == "out":
        fight.edit("Bo", {"health": -9})
    if fate == "gone later":
        turns(fight, 3)
    if fate.startswith("gone"):
        fight.remove("Bo")
    if fate == "gone with the one before":
        fight.remove("Ada")
    assert ends_as_turn_passes_to(fight, "Orc", "marked") == (2, "Cy")


def test_a_source_who_leaves_in_the_last_turn_that_counts_takes_the_condition_along(fight):
    fight.apply("marked", "Orc", 1, by="Ada")
    turns(fight, 1)
    assert fight.remove("Ada").narration == ["The mark of Ada fades from Orc."]


def test_until_the_start_of_the_sources_next_turn(fight):
    turns(fight, 2)
    fight.apply("dodging", "Ada", 1, by="Bo")
    assert ends_as_turn_passes_to(fight, "Ada", "dodging") == (2, "Bo")


def test_each_sources_instance_is_its_own(fight):
    for source in ("Ada", "Cy", "Ada"):
        fight.apply("marked", "Orc", 1, by=source)
    assert held(fight, "Orc") == [("marked", "Ada"), ("marked", "Cy")]
    turns(fight, 1)
    assert fight.next_turn().narration == ["The mark of Ada fades from Orc."]
    fight.remove_condition("marked", "Orc", by="Ada")
    assert held(fight, "Orc") == [("marked", "Cy")]
    with fails("bad-input", "source's turns"):
        fight.apply("marked", "Orc", 1)


@pytest.mark.parametrize(
    "end",
    [
        lambda fight: fight.remove_condition("concentrating", "Ada"),
        lambda fight: fight.event("hurt", "Ada", {"amount": 2}),
        lambda fight: fight.edit("Ada", {"health": -5}),
        lambda fight: fight.remove("Ada"),
        lambda fight: [fight.edit("Ada", {"saves.con": 9, "health": 1}), hit(fight, "Ada", 6)],
    ],
)
def test_a_sustained_condition_ends_when_its_source_cannot_keep_it_up(fight, end):
    fight.run("bless", {"caster": "Ada"})
    fight.run("bless", {"caster": "Bo"})
    assert held(fight, "Cy") == [("blessed", "Ada"), ("blessed", "Bo")]
    assert character(fight, "Cy")["sheet"]["to_hit"] == "1d4"
    end(fight)
    assert held(fight, "Cy") == [("blessed", "Bo")]


def hit(fight, target, harm):
    return fight.run("blow", {"attacker": "Orc", "target": target}, dice=[harm])


def test_what_cannot_be_sustained_is_not_applied_and_that_is_said(fight):
    result = fight.apply("blessed", "Bo", by="Ada", sustained_by="concentrating")
    assert (held(fight, "Bo"), "concentrating" in result.explanation[0]["text"]) == ([], True)
    with fails("bad-input", "never depends on"):
        fight.apply("slowed", "Bo", by="Ada", sustained_by="concentrating")


def test_an_events_fields_reach_its_triggers(fight):
    fight.apply("concentrating", "Ada")
    hit(fight, "Ada", 1)
    assert held(fight, "Ada") == [("concentrating", None)]
    hit(fight, "Ada", 2)
    assert held(fight, "Ada") == []
    with fails("bad-input", "amount"):
        fight.event("hurt")


def test_a_conditions_fields_are_read_and_set_from_outside(fight):
    with fails("run-error", "Ada does not have dying", "has("):
        fight.run("fail_save", {"who": "Ada"})
    fight.apply("dying", "Ada", fields={"fails": 2})
    assert fight.odds("fail_save", {"who": "Ada"}, of=["Ada.dying.fails"])["Ada.dying.fails"] == {3: 1}
    fight.run("fail_save", {"who": "Ada"})
    with fails("run-error", "Ada's dying.fails must be"):
        fight.run("fail_save", {"who": "Ada"})


def test_setting_one_part_of_a_record_leaves_the_modifier_on_another_passing(fight):
    fight.apply("slowed", "Ada")
    fight.run("train", {"who": "Ada"})
    ada = character(fight, "Ada")
    assert (ada["sheet"]["saves"], ada["base"]["saves"]) == ({"dex": -2, "con": 1}, {"dex": 0, "con": 1})


def test_the_defeated_take_turns_and_are_allies_but_not_foes(fight):
    fight.edit("Ada", {"health": 0})
    fight.edit("Bo", {"health": -5})
    fight.add("Loner")
    turns(fight, 1)
    assert fight.show()["turn"] == "Ada"
    everyone = ["Ada", "Cy", "Orc", "Loner"]
    expected = {
        "Cy": [everyone, ["Orc", "Loner"], ["Ada"], "heroes"],
        "Orc": [everyone, ["Cy", "Loner"], [], "raiders"],
        "Loner": [everyone, ["Cy", "Orc"], [], None],
    }
    assert {who: list(fight.run("survey", {"who": who}).outputs.values()) for who in expected} == expected


def test_went_out_fires_once_for_a_blow_a_trigger_or_an_edit(fight):
    fight.edit("Ada", {"health": -4})
    assert (hit(fight, "Ada", 1).narration, hit(fight, "Ada", 1).narration) == (["Ada falls."], [])
    fight.apply("bleeding", "Bo")
    assert fight.wait(30).narration == ["Bo falls."]
    assert fight.edit("Cy", {"health": -5}).narration == ["Cy falls."]


def test_went_out_fires_when_a_trigger_raises_a_field_that_a_modifier_reads():
    draining = rules("""
        out_when: self.vigour <= 0
        sheet: {vigour: {type: integer, default: 3}}
        triggers: {went_out: [say: falls]}
        conditions:
          drained:
            fields: {depth: {type: integer, default: 0}}
            modifiers: {vigour: -depth}
            triggers: {turn_end: [set: {depth: depth + 1}]}
        """)
    fight = rulewright.Encounter(draining)
    fight.add("Ada", {"conditions": ["drained"]})
    assert [fight.wait(1).narration for _ in range(4)] == [[], [], ["falls"], []]


def test_went_out_fires_when_an_option_puts_someone_out():
    fight = rulewright.Encounter(
        rules("""
        options: {floor: {type: integer, default: 0}}
        out_when: self.hp <= floor
        sheet: {hp: integer}
        triggers: {went_out: [say: "{self} falls."]}
        """)
    )
    fight.add_party({"Ada": {"hp": 2}, "Bo": {"hp": 0}, "Cy": {"hp": 9}})
    assert fight.set_options({"floor": 2}).narration == ["Ada falls."]
    assert fight.to_json()["options"] == {"floor": 2}


def test_whatever_named_a_character_who_is_removed_ends_or_becomes_none(fight):
    hit(fight, "Ada", 1)
    fight.run("jot", {"who": "Ada", "other": "Orc"})
    fight.apply("hunting", "Ada", fields={"prey": "Orc"})
    fight.apply("slowed", "Ada", by="Orc")
    before = fight.to_json()
    assert fight.remove("Orc").narration == ["Ada gives up on Orc."]
    assert "Orc" not in str(fight.to_json()["characters"])
    assert (held(fight, "Ada"), character(fight, "Ada")["sheet"]["rival"]) == ([("slowed", None)], None)
    fight.undo()
    assert fight.to_json() == before


def test_a_ruleset_keeps_its_own_source_and_went_out():
    own = rules("""
        events: [went_out]
        out_when: self.hp < 1
        sheet: {hp: {type: integer, default: 1}}
        conditions:
          lit:
            triggers:
              went_out: [call: tell]
        procedures:
          tell:
            inputs: {source: {type: text, default: the torch}}
            steps: [say: "{source} went out"]
        """)
    fight = rulewright.Encounter(own)
    fight.add("Ada", {"conditions": ["lit"]})
    assert fight.event("went_out").narration == ["the torch went out"]
    assert fight.edit("Ada", {"hp": 0}).narration == fight.event("went_out").narration == []


SHEET = """
sheet:
  hp: {type: integer, default: 1}
  saves: {type: record, fields: {dex: {type: integer, default: 0}}}
"""
STEP = "conditions: {a: {}, b: {counted_on: source}}\nprocedures: {p: {inputs: {t: character}, steps: [%s]}}"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("conditions: {a: {modifiers: {hp: 1d4}}}", 'give hp "type: dice"'),
        ("conditions: {a: {modifiers: {saves: 1}}}", "as in saves.dex"),
        ("conditions: {a: {modifiers: {saves.dax: 1}}}", 'did you mean "dex"'),
        (
            "conditions: {a: {modifiers: {saves.dex: 1}}}\ntriggers: {turn_end: [set: {self.saves.dex: self.saves.dex}]}",
            "permanent",
        ),
        ("out_when: len(foes(self)) == 0", "cannot use everyone, foes or allies"),
        ("functions: {n: {formula: len(everyone())}}\ndefeated_when: n() > 1", "cannot use everyone"),
        ("events: {hit: {fields: {n: integer}}}\n" + STEP % "{emit: hit, to: t}", 'hit needs its field "n"'),
        (
            "events: {hit: {fields: {n: integer}}}\nconditions: {a: {fields: {n: integer}, triggers: {hit: [say: x]}}}",
            "both have a field called n",
        ),
        (STEP % "{apply: a, to: t, while: b}", "add by:"),
        (STEP % "{apply: b, to: t, for: 1 round}", "gives it no source"),
        (STEP % "{apply: a, to: t, by: t, while: c}", 'no condition "c"'),
        (STEP % "{apply: a, to: t, by: 3}", "by must be a character"),
        (STEP % "{set: {t.a: true}}", "a is a condition, so it cannot be set"),
        (STEP % "{set: {x: t.a.n}}", "a has no fields"),
    ],
)
def test_a_slip_is_found_when_the_ruleset_is_checked(text, words):
    with fails("bad-ruleset", words):
        rules(SHEET + text)
