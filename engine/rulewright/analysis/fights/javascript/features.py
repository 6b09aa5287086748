"""What is certain of the features in some fights, so that a test of a field that never varies can be left out."""

from collections.abc import Iterable, Mapping

from rulewright.analysis.fights.fight import Fight
from rulewright.language.fields import NO_DEFAULT

from .inference import Shape, only_value, shape_of_value

Features = Mapping[str, Mapping[str, Shape]]
"""Each that someone has, with those of its fields that have one value."""


def features_in(fights: Iterable[Fight]) -> Features:
    """A field that a sheet gives is taken to vary, since it is what a GM changes next."""
    found: Features = {}
    for fight in fights:
        rules = fight.cast.rules
        for held in (one for each in fight.cast.characters.values() for one in each.conditions if one.number < 0):
            feature, fixed = rules.played_as.get(held.name), {}
            for name, field in rules.conditions[held.name].fields.items():
                is_usual = held.fields[name] == field.default or (feature and name in feature.default_formulas)
                if is_usual and not (feature and name in feature.refills):
                    fixed[name] = shape_of_value(held.fields[name])
            fixed = {name: shape for name, shape in fixed.items() if only_value(shape) is not NO_DEFAULT}
            found = merged(found, {held.name: fixed})
    return found


def merged(one: Features, other: Features) -> Features:
    """What is certain of both."""
    shared = {name: dict(one[name].items() & other[name].items()) for name in one.keys() & other.keys()}
    return {**one, **other, **shared}
