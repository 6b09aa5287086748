"""An editor loads a ruleset at each key press, for as long as it is open."""

import weakref

import rulewright
from rulewright.api.rulesets import program_of


def test_rulesets_that_are_no_longer_used_are_freed():
    loaded = [weakref.ref(program_of(rulewright.load("fifth-edition-srd"))) for _ in range(24)]
    assert sum(each() is not None for each in loaded) < 18
