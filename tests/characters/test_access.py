import pytest

import rulewright
from helpers import FIXTURES
from rulewright.characters.access import access_of, linked

RULES = rulewright.load(FIXTURES / "skirmish.yaml")
PROGRAM = RULES._program


def access(procedure):
    return access_of(PROGRAM.characters, PROGRAM.procedures[procedure])


def test_a_blow_is_known_by_field_through_modifiers_triggers_and_what_they_sustain():
    reads, writes, refuses = access("blow")
    assert (reads.fields - writes.fields, writes.fields) == ({"weapon", "to_hit", "saves"}, {"health", "rival"})
    assert (reads.conditions, writes.conditions) == (
        {"blessed", "concentrating", "slowed"},
        {"blessed", "concentrating"},
    )
    assert not (reads.roster or reads.clock or refuses)
    assert access("survey").reads.roster and not access("survey").writes


@pytest.mark.parametrize("name", ["wfrp-kit", "fifth-edition"])
def test_nothing_that_a_turn_changes_is_missing_from_its_writes(name):
    fight = rulewright.Encounter(name)
    stock = list(fight.ruleset.describe()["characters"])
    fight.add_party({f"C{at}": {"like": each, "side": "ab"[at % 2]} for at, each in enumerate(stock[:6])})
    writes = access_of(fight._program.characters, fight._program.procedures["take_turn"]).writes
    changed = set()
    for seed in range(25):
        fight.next_turn(seed=seed, defaults=True)
        before = fight.show()["characters"]
        fight.run("take_turn", seed=seed, defaults=True)
        for old, new in zip(before.values(), fight.show()["characters"].values(), strict=True):
            changed |= {key for key in old["base"] if old["base"][key] != new["base"][key]}
            changed |= {each["name"] for each in old["conditions"]} ^ {each["name"] for each in new["conditions"]}
    assert changed and changed <= writes.fields | writes.conditions
    assert writes.fields < fight._program.characters.stored.keys()


def test_links_follow_sources_both_ways():
    fight = rulewright.Encounter(RULES)
    fight.add_party({"Ada": {}, "Bo": {"notes": [1]}, "Cy": {"health": 3}, "Di": {"rival": "Cy"}})
    fight.apply("marked", "Bo", by="Ada")
    assert [linked(fight._cast, [name]) for name in ("Ada", "Bo", "Cy", "Di")] == [
        {"Ada", "Bo"},
        {"Ada", "Bo"},
        {"Cy"},
        {"Cy", "Di"},
    ]
