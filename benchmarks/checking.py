"""Checking beside PyYAML's pure loader, how it grows, and loading the longest bundled ruleset."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import yaml

import rulewright
from rulewright.api.fights.files import FightFile
from rulewright.compiler.loading import deferred, trusted

from .measuring import Figure, peak_bytes, seconds

_PROCEDURE = """\
  hit_{n}:
    description: Weapon hit number {n}.
    inputs:
      weapon: {{type: dice, default: 1d8}}
      kind: {{one_of: [cut, blunt, fire], default: cut}}
      armour: {{type: integer, min: 0, default: {n}}}
    steps:
      - id: roll
        set:
          damage: roll(weapon) + {n}
      - id: armour
        note: Armour stops everything but fire.
        if: kind != fire and armour > {n}
        then:
          - set:
              damage: max({n}, damage - armour)
      - if: damage >= {n} + 6
        then:
          - lookup: criticals
          - say: Critical number {n}. {{result}}.
    outputs:
      damage: integer
    examples:
      - name: Fire ignores armour
        inputs: {{kind: fire}}
        dice: [3]
        expect: {{damage: {total}}}
"""
_TOP = "format: 1\nid: long\nname: Long\ntables:\n  criticals:\n    rows: [Winded, Dazed]\nprocedures:\n"


def ruleset(lines: int) -> str:
    return _TOP + "".join(_PROCEDURE.format(n=n, total=n + 3) for n in range(-(-lines // _PROCEDURE.count("\n"))))


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short.yaml"), Path(folder, "long.yaml")
        short.write_text(ruleset(2_000))
        long.write_text(ruleset(20_000))
        assert rulewright.check(short) == rulewright.check(long) == []
        ours, peer, tenfold = seconds(
            lambda: rulewright.check(short), lambda: yaml.safe_load(short.read_text()), lambda: rulewright.check(long)
        )
        yield Figure("Checking 2,000 lines, against `yaml.safe_load`", ours, peer, "s", most=1)
        yield Figure("Checking 20,000 lines, against 2,000", tenfold, ours, "s", most=12)
        large, small = peak_bytes(lambda: rulewright.check(long)), peak_bytes(lambda: rulewright.check(short))
        yield Figure("Its peak memory, against 2,000", large, small, "bytes", most=12)
    srd, kit = seconds(lambda: _first_load("fifth-edition-srd"), lambda: _first_load("wfrp-kit"), rounds=15)
    yield Figure("Loading `fifth-edition-srd`, against `wfrp-kit`", srd, kit, "s", most=2)
    srd, kit = seconds(lambda: _first_turn("fifth-edition-dragon"), lambda: _first_turn("wfrp-highway"))
    yield Figure("The same, with a sample fight set up and a turn played", srd, kit, "s")


def _forget_what_was_parsed() -> None:
    trusted._events.cache_clear()
    deferred._carved.cache_clear()


def _first_load(name: str) -> None:
    _forget_what_was_parsed()
    rulewright.load(name)


def _first_turn(sample: str) -> None:
    """The SRD's steps are compiled as they are first needed, so loading is not all that a user waits for."""
    _forget_what_was_parsed()
    FightFile(sample).encounter().next_turn(auto=True, seed=1, defaults=True)
