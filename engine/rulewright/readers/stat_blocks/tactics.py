"""Puts a monster's actions in the order that it should try them, by a rough measure of what each is worth."""

from collections.abc import Mapping
from fractions import Fraction

from .clauses import Fields
from .words import mean_of

_DISABLING = {"incapacitated", "paralyzed", "petrified", "stunned", "unconscious"}
_TIMINGS = (None, "bonus_action", "reaction", "legendary")


class Tactics:
    """`spells` holds the features that are spells, each with the level of the slot that it needs, or 0."""

    def __init__(self, features: Mapping[str, Fields], spells: Mapping[str, int]) -> None:
        self.features = features
        self.spells = spells

    def in_order(self) -> list[str]:
        return sorted(
            self.features, key=lambda name: (_TIMINGS.index(self.features[name].get("takes")), self.rank(name))
        )

    def hangs_back(self) -> bool:
        attacks = [name for name, each in self.features.items() if each["is"] == "attack"]
        best = self.features[min(attacks, key=self.rank)].get("reach") if attacks else None
        return best == "ranged" or (best == "either" and bool(self.spells))

    def rank(self, name: str) -> Fraction:
        """Lower comes first. Spells that run out are cast early, the rarest first, while there are foes to catch."""
        feature = self.features[name]
        firsts = [step["of"][0] for step in feature.get("attacks", ())]
        if not self.is_limited(name) and (rare := list(filter(self.is_limited, firsts))):
            # What can be had as part of a Multiattack is not worth a whole action.
            return min(-self.worth(name), *map(self.rank, rare)) - 1
        if self.is_limited(name) and self.spells.keys() & {name, *feature.get("attacks", [feature])[0].get("of", ())}:
            steady = max((self.worth(each) for each in self.features if not self.is_limited(each)), default=Fraction(0))
            return -steady - Fraction(self.spells.get(name) or 9, 9 * feature.get("uses", 1))
        return -self.worth(name) * (Fraction(3, 2) if self.is_limited(name) else 1)

    def is_limited(self, name: str) -> bool:
        return bool(self.spells.get(name) or self.features[name].keys() & {"recharge", "uses", "once_a_rest"})

    def worth(self, name: str) -> Fraction:
        """Roughly the damage of one use. A condition counts for some part of the monster's best blow."""
        feature = self.features[name]
        best_blow = max((_mean(each) for each in self.features.values() if each["is"] == "attack"), default=Fraction(1))
        if name in self.spells:
            return best_blow + 1
        if feature["is"] in ("one_of", "multiattack"):
            steps = feature.get("attacks", [feature])
            return sum((step.get("times", 1) * self.steady_worth(step["of"]) for step in steps), Fraction(0))
        effects = [*feature.get("inflicts", ()), *feature.get("on_failure", ())]
        names = {name for each in effects for name in (*each.get("conditions", ()), each.get("worsens", {}).get("to"))}
        quarters = 4 if names & _DISABLING else 3 if names & {"restrained", "blinded"} else bool(effects)
        share = Fraction(quarters, 8 if feature["is"] == "attack" else 4)
        worth = _mean(feature) + _mean(feature.get("save", {})) + sum(map(_mean, effects)) + share * best_blow
        # A monster that can do about as well in melee closes in.
        return worth * (2 if "area" in feature else Fraction(3, 4) if feature.get("reach") == "ranged" else 1)

    def steady_worth(self, names: list[str]) -> Fraction:
        return max(map(self.worth, [each for each in names if not self.is_limited(each)] or names))


def _mean(feature: Fields) -> Fraction:
    return sum((mean_of(part.get("damage", 0)) for part in (feature, *feature.get("extra", ()))), Fraction(0))
