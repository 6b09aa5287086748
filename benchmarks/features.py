"""What features cost in a fight when they do not come up."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from .cold import from_cold
from .measuring import Figure

_RULES = """\
format: 1
id: talents
name: Many talents
out_when: self.health <= 0
events: [rest]
sheet:
  health: {type: integer, default: 40}
  defence: {type: integer, default: 10}
  stealth: {type: integer, default: 0}
  mounted: {type: boolean, default: false}
  actions: {type: integer, default: 1, refills: turn_start}
conditions:
  winded: {modifiers: {defence: -2}}
fight: {order: 1d20, turn: take_turn}
procedures:
  take_turn:
    inputs: {who: character}
    steps: [{act: who}]
  hurt:
    inputs: {target: character, harm: integer}
    steps:
      - {id: wound, set: {target.health: target.health - harm}}
      - {if: harm > 6, then: [{apply: winded, to: target, for: 1}]}
  fall:
    inputs: {who: character, feet: integer}
    steps:
      - {id: land, set: {who.health: who.health - feet // 10}}
features:
  strike:
    action:
      cost: {self.actions: 1}
      targets: foes(self)
      steps:
        - if: 1d20 >= target.defence
          then: [{call: hurt, with: {harm: 1d8}}]
  tough:
    modifiers: {defence: 1}
  roll_with_it:
    changes:
      - {in: hurt, before: wound, when: harm == 8, steps: [{set: {harm: 4}}]}
"""
_IDLE = """\
- action: {when: self.mounted, cost: {self.actions: 1}, targets: foes(self), steps: [{call: hurt, with: {harm: 2d6}}]}
- modifiers: {stealth: 2}
- triggers: {rest: [{set: {self.health: self.health + 1d4}}]}
- changes: [{in: fall, before: land, steps: [{set: {feet: feet // 2}}]}]
- changes: [{in: hurt, before: wound, when: self.mounted, steps: [{set: {harm: harm - 1}}]}]
"""
"""One of each sort, none of which does anything in this fight."""


def _fight(folder: str, defined: int, held: int) -> Path:
    """Three against three, each with three features that come up and so many that do not, listed first."""
    rules: Any = yaml.safe_load(_RULES)
    rules["features"] |= {f"talent_{number}": yaml.safe_load(_IDLE)[number % 5] for number in range(defined)}
    Path(folder, name := f"rules-{defined}.yaml").write_text(yaml.safe_dump(rules, sort_keys=False), encoding="utf-8")
    features = [*(f"talent_{number}" for number in range(held)), "strike", "tough", "roll_with_it"]
    sides = {side: {side.title(): {"features": [*features], "copies": 3}} for side in ("red", "blue")}
    path = Path(folder, f"fight-{defined}-{held}.yaml")
    path.write_text(yaml.safe_dump({"ruleset": name, "sides": sides}), encoding="utf-8")
    return path


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        few, many, unused = from_cold(*(_fight(folder, *each) for each in ((0, 0), (27, 27), (200, 0))), rounds=5)
    if not few.dice == many.dice == unused.dice:
        raise RuntimeError("a feature came up that was not meant to")
    name = "A turn with 30 features, 27 of which do not come up, against one with 3"
    yield Figure(name, many.playing / many.turns, few.playing / few.turns, "s", most=2)
    name = "2,000 fights under rules with 200 features that no one has, against none"
    yield Figure(name, unused.playing, few.playing, "s", most=1.15)
