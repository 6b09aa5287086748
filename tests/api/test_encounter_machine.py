"""Any actions on an encounter, in any order, under a ruleset that keeps being edited."""

import contextlib
import json
from functools import cache
from typing import NamedTuple

import jsonschema
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import rulewright
from helpers import FIXTURES
from rulewright.api.encounters.encounter import history_of
from rulewright.compiler.loading import shipped

TEXT = (FIXTURES / "skirmish.yaml").read_text()
EDITS = [
    ("", ""),
    ("default: 1}", "default: 1, max: 2}"),
    ("health: {type: integer, default: 8}", "health: {type: integer, default: 8, min: -20, max: 12}"),
    ("spear", "pike"),
    ("marked", "branded"),
    ("fails", "failures"),
    ("rival: {type: character, optional: true}", "rival: {type: character, optional: true}\n  liege: character"),
    ("notes: {type: list, default: []}", "notes: {type: list, default: []}\n  luck: {type: integer, default: 2}"),
    ("counted_on: source", "counted_on: bearer"),
    (", while: concentrating", ""),
    ("out_when: self.health <= -5", "out_when: self.health <= 2"),
]
SCHEMA = jsonschema.Draft202012Validator(shipped.schema("encounter"))
NAMES = st.sampled_from(["Ada", "Bo", "7", "none"])
CONDITIONS = st.sampled_from(["concentrating", "blessed", "slowed", "marked", "dodging", "dying", "bleeding"])
SEED = {"seed": st.integers(0, 9)}


def action(name, *arguments, **keywords):
    return st.tuples(st.just(name), st.tuples(*arguments), st.fixed_dictionaries(keywords))


def given(**parts):
    return st.fixed_dictionaries(parts)


ACTIONS = st.one_of(
    action("add", NAMES, like=st.sampled_from([None, "bandit_chief"]), side=st.sampled_from([None, "red"]), **SEED),
    action("remove", NAMES),
    action("edit", NAMES, given(health=st.sampled_from([-9, 0, 5, 30]))),
    action("set_options", given(level=st.integers(1, 3))),
    action("set_order", st.lists(NAMES, min_size=1, max_size=3)),
    action("roll_order", st.just("1d6"), **SEED),
    action("apply", CONDITIONS, NAMES, st.none() | st.integers(1, 2), by=st.none() | NAMES),
    action("apply", st.just("hunting"), NAMES, st.none(), given(prey=NAMES)),
    action("remove_condition", CONDITIONS, NAMES),
    action("event", st.just("hurt"), st.none() | NAMES, given(amount=st.integers(0, 9))),
    action("wait", st.sampled_from([1, 3, "1 day"])),
    action("run", st.just("blow"), given(attacker=NAMES, target=NAMES), **SEED),
    action("run", st.just("bless"), given(caster=NAMES)),
    action("run", st.just("jot"), given(who=NAMES, other=NAMES)),
)


@cache
def ruleset(edit):
    return rulewright.loads(TEXT.replace(*edit))


class Round(NamedTuple):
    """Who has had a turn in the round under way, and who is owed one: they have been there, and not out, throughout."""

    had: frozenset = frozenset()
    owed: frozenset = frozenset()


class Encounters(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.fight, self.round, self.before = rulewright.Encounter(ruleset(EDITS[0])), Round(), []
        self.fight.add_party({"sides": {"red": {"Ada": {}, "Bo": {"weapon": "spear"}}, "blue": {"7": {}}}})

    def standing(self):
        return frozenset(name for name, each in self.fight.show()["characters"].items() if not each["out"])

    def attempt(self, name, *arguments, **keywords):
        saved, twin = self.fight.to_json(), self.reloaded()
        for each in (self.fight, twin):
            with contextlib.suppress(rulewright.Error):
                getattr(each, name)(*arguments, **keywords)
        assert twin == self.fight
        if done := len(self.fight.log) > len(saved["log"]):
            self.before.append((saved, self.round))
        else:
            assert self.fight.to_json() == saved
        return done

    def reloaded(self, rules=None):
        saved = json.loads(json.dumps(self.fight.to_json()))
        return rulewright.Encounter.from_json(saved, rules or self.fight.ruleset)

    @rule(action=ACTIONS)
    def act(self, action):
        name, arguments, keywords = action
        if self.attempt(name, *arguments, **keywords):
            had = self.round.had & set(self.fight.show()["order"])
            self.round = Round() if name == "wait" else Round(had, self.round.owed & self.standing())

    @rule(turns=st.integers(1, 3))
    def next_turn(self, turns):
        for _ in range(turns):
            number, standing = self.fight.show()["round"], self.standing()
            assert self.attempt("next_turn") == bool(standing)
            shown = self.fight.show()
            had, owed = self.round
            if shown["round"] != number:
                assert owed & self.standing() <= had and shown["round"] == number + 1
                had, owed = frozenset(), standing
            if standing and shown["turn"]:
                assert shown["turn"] in standing - had
                self.round = Round(had | {shown["turn"]}, owed & self.standing())

    @rule(edit=st.sampled_from(EDITS))
    def edit_the_ruleset(self, edit):
        self.fight, self.before = self.reloaded(ruleset(edit)), []
        self.round = Round(self.round.had, self.round.owed & self.standing())

    @precondition(lambda self: len(self.fight.log) > 1)
    @rule(again=st.booleans())
    def undo(self, again):
        after, round_after = self.fight.to_json(), self.round
        self.fight.undo()
        saved, self.round = self.before.pop() if self.before else (None, Round())
        assert saved in (None, self.fight.to_json())
        if again:
            self.before.append((self.fight.to_json(), self.round))
            self.fight.redo()
            self.round = round_after
            assert self.fight.to_json() == after

    @invariant()
    def saving_and_loading_changes_nothing(self):
        twin = self.reloaded()
        assert (twin, history_of(twin).cast) == (self.fight, history_of(self.fight).cast)

    def teardown(self):
        SCHEMA.validate(self.fight.to_json())


TestEncounters = Encounters.TestCase
TestEncounters.settings = settings(max_examples=30, stateful_step_count=25)
