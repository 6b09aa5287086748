"""A fight as the runtime is told of it, and the runtime's sums as a tally."""

from collections.abc import Collection
from typing import Any

from rulewright.analysis.fights.fight import Fight
from rulewright.analysis.fights.ledger import AT_START, resources_of
from rulewright.analysis.fights.tally import Tally
from rulewright.characters.features import label_of
from rulewright.characters.state import Character, Instance
from rulewright.language.primitives import Routine
from rulewright.language.problems import folded
from rulewright.language.values import Who, exact_key

from .translation import Translation


class Stage:
    def __init__(
        self, translation: Translation, fight: Fight, carried: Collection[str], before: Routine | None
    ) -> None:
        """Adds to the translation whatever the fight needs of it."""
        self.translation, self.data, self.fight, self.carried = translation, translation.data, fight, carried
        self._before = before and translation.scene(before)
        self._opening = fight.opening and translation.scene(fight.opening)
        self._watching = translation.scene(fight.watching)
        rules, characters = fight.cast.rules, fight.cast.characters
        self._resources = {name: list(resources_of(rules, each)) for name, each in characters.items()}
        for name in dict.fromkeys(one.name for each in characters.values() for one in each.conditions):
            translation.kinds.reach(name)
        if carried:
            translation.kinds.raised("combat_end")

    def sent(self) -> Any:
        """To be asked for once the translation knows which fields and options its code reads."""
        fight, data, clock, opening = self.fight, self.data, self.fight.clock, self.fight.start.opening
        sides = {side: number for number, side in enumerate(fight.sides)}
        data.members = fight.side_of
        try:
            return {
                "entrants": [
                    self._entrant(name, each) | {"side": sides[fight.side_of[name]]}
                    for name, each in fight.cast.characters.items()
                ],
                "sides": [
                    fight.cast.characters[names[0]].side if names else side for side, names in fight.sides.items()
                ],
                "rounds": fight.rounds,
                "clock": {
                    "round": clock.round,
                    "seated": clock.seated,
                    "inRound": clock.in_round,
                    "turn": self._who(clock.turn),
                    "dayBegan": clock.day_began,
                    "seats": list(map(self._who, clock.this_round)) or None,
                },
                "rollsOrder": fight.rolls_order(0),
                "hasActed": fight.start.has_acted,
                "before": self._before,
                "opening": opening
                and {"scene": self._opening, "dice": list(opening.dice), "answers": data.map(opening.answers)},
                "watching": self._watching,
                "options": [data.encoded(fight.cast.options[name]) for name in self.translation.options],
            }
        finally:
            data.members = None

    def _who(self, name: str | None) -> Any:
        return name and self.data.encoded(Who(name))

    def _entrant(self, name: str, character: Character) -> dict[str, Any]:
        fields, resources = self.translation.sheets.fields, self._resources[name]
        positions = [each.position for each in resources]
        return {
            "who": self._who(name),
            "arrives": character.arrives or 0,
            "carried": name in self.carried,
            "sheet": [self.data.encoded(character.sheet[field]) for field in fields],
            "held": [
                self._instance(each, positions.index(at) if at in positions else 0)
                for at, each in enumerate(character.conditions)
            ],
            "resources": [
                [each.position, fields[each.field] if each.position < 0 else self.data.slot(each.field)]
                for each in resources
            ],
        }

    def _instance(self, held: Instance, resource: int) -> Any:
        numbers, rules = self.translation.kinds.numbers, self.translation.rules
        is_feature = held.name in rules.played_as
        return {
            "kind": numbers[held.name],
            "number": held.number,
            "fields": self.data.encoded(held.fields),
            "rounds": self.data.encoded(held.rounds or 0),
            "begun": held.begun,
            "included": held.included,
            "source": self._who(held.source),
            "place": self._who(held.place),
            "sustainedBy": None if held.sustained_by is None else numbers[held.sustained_by],
            "own": {"called": folded(held.called), "label": label_of(rules, held), "resource": resource}
            if is_feature
            else None,
        }

    def tally(self, sums: Any, first: int) -> Tally:
        """The sums' digits start at fight number `first`."""
        fight, decoded = self.fight, self.data.decoded
        tally, asks = Tally(fight.sides, len(fight.watched)), list(self.translation.asks)

        def bits(digits: str) -> int:
            return int(digits[::-1] or "0", 2) << first

        *won, drawn, undecided = sums["ended"]
        for side, digits, losses in zip(fight.sides, won, sums["losses"], strict=True):
            tally.wins[side], tally.won[side] = digits.count("1"), bits(digits)
            tally.losses |= {(side, lost): count for lost, count in losses}
        tally.unwon |= {False: drawn.count("1"), True: undecided.count("1")}
        tally.reached, tally.uncredited = sum(map(bits, sums["ended"])), sums["uncredited"]
        tally.rounds |= sums["rounds"]
        for weights, counted in zip(tally.watched, sums["watched"], strict=False):
            for value, count in counted:
                weights[exact_key(decoded(value))] += count
        for number, counted in sums["asked"]:
            for answer, count in counted:
                tally.asked[asks[number], exact_key(decoded(answer))] += count
        for (name, resources), account in zip(self._resources.items(), sums["accounts"], strict=True):
            for key in ("dealt", "taken", "healed", "fell", "out", "gone"):
                getattr(tally, key)[name] = account[key]
            tally.through[name], keys = bits(account["through"]), [(name, each.name) for each in resources]
            tally.spent |= zip(keys, account["spent"], strict=True)
            tally.at_start |= zip([*((name, each) for each in AT_START), *keys], account["atStart"], strict=True)
        return tally
