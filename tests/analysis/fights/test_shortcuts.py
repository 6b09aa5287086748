"""The translator leaves out what it finds certain. Each of these fights is one in which that could be wrong."""

import re

import pytest

from fighting import BRAWL, assert_javascript_is_plain, encounter, every_field, fight_of, translated

_BLOWS = """
out_when: self.health <= 0
sheet:
  health: {type: integer, default: 9}
fight: {turn: take_turn}
procedures:
  take_turn: {inputs: {who: character}, steps: [{act: who}]}
features:
  blow:
    fields: {harm: {type: integer, default: 1}, uses: {type: integer, default: 1, refills: turn_start}}
    action:
      cost: {uses: 1}
      targets: foes(self)
      steps:
        - set: {target.health: target.health - harm}
"""


def armed(more, ours="blow", theirs="blow"):
    return encounter(_BLOWS + more, us={"Ada": {"features": [ours]}}, them={"Orc": {"features": [theirs]}})


@pytest.mark.parametrize(
    "setting",
    [
        "        - set: {harm: harm + 1}",
        "        - set: {target.blow.harm: 2}",
        "    triggers: {turn_end: [{set: {harm: 3}}]}",
    ],
)
def test_a_field_that_starts_alike_on_every_sheet_may_yet_be_set(setting):
    found = armed(setting)
    assert_javascript_is_plain(fight_of(found, of=every_field(found)), 3)


def test_a_field_that_was_alike_may_differ_in_the_next_fight():
    found = armed("")
    assert_javascript_is_plain(fight_of(found), 1)
    found.add("Troll", {"features": {"blow": {"harm": 4}}}, side="them")
    assert_javascript_is_plain(fight_of(found, of=every_field(found)), 3)


@pytest.mark.parametrize(
    ("more", "is_shared"),
    [
        ("  kick: {like: blow, with: {harm: 2}}", True),
        ("  kick: {like: blow, changes: [{in: kick, at: end, steps: [{set: {self.health: 5}}]}]}", False),
        ("  kick: {like: blow, changes: [{in: blow, at: end, steps: [{set: {self.health: 5}}]}]}", False),
        ("  kick: {like: blow, action: {when: self.health > 7}}", False),
        ("  kick: {like: blow, fields: {harm: {type: integer, default: 2, max: 2}}}", False),
        ("        - {ask: 'Again?', as: again, default: true}\n  kick: {like: blow}", False),
    ],
)
def test_features_share_a_translation_only_if_their_actions_are_the_same(more, is_shared):
    fight = fight_of(found := armed(more, theirs="kick"), of=every_field(found))
    assert bool(re.search(r"case \d+:case \d+:", translated(fight)[0])) == is_shared
    assert_javascript_is_plain(fight, 3)


def test_an_argument_is_worked_out_only_if_its_function_reads_it():
    rules = BRAWL.replace("sheet:", "sheet:\n  ward: {type: character, optional: true}")
    rules += "      - set:\n          who.skill: warded(who, who.ward.health)\n"
    rules += "functions: {warded: {inputs: {who: character, health: integer}, formula: health if who.ward else 1}}"
    found = encounter(rules, us={"Ada": {}, "Bo": {"ward": "Ada"}}, them={"Orc": {}})
    assert_javascript_is_plain(fight_of(found, of=every_field(found)), 3)


def test_a_row_of_many_columns_keeps_just_the_cells_that_were_set():
    columns = ", ".join(f"c{at}: {{type: integer, default: 0}}" for at in range(70))
    rules = BRAWL.replace("sheet:", "sheet:\n  gear: {row_of: gear, default: pack}")
    rules += "      - set: {who.gear.c69: 1d6, who.gear.c33: 0}\n"
    found = encounter(
        f"{rules}tables: {{gear: {{columns: {{{columns}}}, rows: {{pack: {{c0: 1}}}}}}}}", us={"A": {}}, them={"B": {}}
    )
    assert_javascript_is_plain(fight_of(found, of=every_field(found)), 3)


def test_a_trigger_that_only_speaks_still_parts_a_wound_from_its_healing():
    rules = BRAWL + "      - {emit: hurt, to: target}\n      - set: {target.health: target.health + 1d2 - 1}\n"
    rules += "health: {left: self.health}\nevents: {hurt: {}}\nconditions: {loud: {triggers: {hurt: [{say: Ow.}]}}}"
    found = encounter(rules, us={"Ada": {"conditions": ["loud"]}}, them={"Orc": {"conditions": ["loud"]}})
    assert any(sum(tally.healed.values()) for (tally,) in assert_javascript_is_plain(fight_of(found), 5))


def test_a_change_to_one_of_a_family_is_not_shared_with_the_rest():
    more = "  kick: {like: blow}\n  boots: {changes: [{in: kick, at: end, steps: [{set: {self.health: 9}}]}]}"
    found = armed(more)
    found.add("Troll", {"features": ["kick", "boots"]}, side="them")
    found.add("Bo", {"features": ["blow", "boots"]}, side="us")
    assert_javascript_is_plain(fight_of(found, of=every_field(found)), 2)


@pytest.mark.parametrize(
    "more",
    [
        # A variable comes to hide the option that a function reads.
        "      - {repeat: 2, do: [{set: {who.health: who.health + rate()}}, {set: {bonus: -1}}]}\n"
        "options: {bonus: {type: integer, default: 0}}\nfunctions: {rate: {formula: bonus + 0}}",
        # A table that is drawn from in the middle of a step puts out someone whom the step has changed.
        "      - set: {target.skill: 1, who.skill: draw(fate)}\n"
        "tables: {fate: {roll: 1d2, columns: {n: integer}, rows: {1-2: {n: 1, steps: [{set: {last: 'everyone()[-1]'}}, "
        "{set: {last.health: 0}}]}}}}\ntriggers: {went_out: [{set: {self.skill: self.skill + 5}}]}",
    ],
)
def test_what_seems_to_need_no_second_look(more):
    found = encounter(BRAWL + more, us={"Ada": {"health": 9}}, them={"Orc": {"health": 9}})
    assert_javascript_is_plain(fight_of(found, of=every_field(found)), 3)


def test_a_conditions_own_field_can_put_someone_out():
    rules = BRAWL.replace("self.health <= 0", "has(self, fading) and self.fading.stage > 1")
    rules += "conditions: {fading: {fields: {stage: {type: integer, default: 0}}, triggers: {turn_end: [{set: {stage: stage + 1}}]}}}"
    found = encounter(rules, us={"Ada": {"skill": 0}}, them={"Orc": {"skill": 0, "conditions": ["fading"]}})
    assert [tally.rounds for (tally,) in assert_javascript_is_plain(fight_of(found), 1)] == [{2: 1}]
