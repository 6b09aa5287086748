"""What is certain of the features in some fights, so that a test of a field that never varies can be left out."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from rulewright.analysis.fights.fight import Fight
from rulewright.characters.state import CharacterRules, Instance
from rulewright.language.fields import NO_DEFAULT

from .inference import Shape, only_value, shape_of_value


class Features(NamedTuple):
    held: frozenset[str]
    fixed: Mapping[str, Mapping[str, Shape]]
    """By family, the fields that have just one value."""

    def merged(self, other: "Features") -> "Features":
        """What is certain of both."""
        shared = self.fixed.keys() & other.fixed.keys()
        alike = {name: dict(self.fixed[name].items() & other.fixed[name].items()) for name in shared}
        return Features(self.held | other.held, {**self.fixed, **other.fixed, **alike})

    def without(self, family: str, fields: Collection[str]) -> "Features":
        if family not in self.fixed:
            return self
        left = {name: shape for name, shape in self.fixed[family].items() if name not in fields}
        return self._replace(fixed={**self.fixed, family: left})


def family_of(rules: CharacterRules, kind: str) -> str:
    """Features whose actions are the same steps share one translation of them."""
    feature = rules.played_as.get(kind)
    return rules.features[feature.acts_like].condition.name if feature and feature.acts_like else kind


def features_in(fights: Iterable[Fight]) -> Features:
    found = Features(frozenset(), {})
    for fight in fights:
        rules = fight.cast.rules
        for one in (one for each in fight.cast.characters.values() for one in each.conditions if one.number < 0):
            found = found.merged(Features(frozenset([one.name]), {family_of(rules, one.name): _fixed_in(rules, one)}))
    return found


def _fixed_in(rules: CharacterRules, held: Instance) -> dict[str, Shape]:
    """A field that a sheet gives is taken to vary, since it is what a GM changes next."""
    feature = rules.played_as.get(held.name)
    refilled, worked_out = (feature.refills, feature.default_formulas) if feature else ((), ())
    shapes = {
        name: shape_of_value(held.fields[name])
        for name, field in rules.conditions[held.name].fields.items()
        if name not in refilled and (name in worked_out or held.fields[name] == field.default)
    }
    return {name: shape for name, shape in shapes.items() if only_value(shape) is not NO_DEFAULT}
