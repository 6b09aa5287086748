"""A copy of an encounter to ask "what if" of: under another ruleset, or with its sheets or copies changed."""

from collections.abc import Container, Mapping
from typing import Any

from rulewright.analysis.fights.naming import Sides, sides_of, stem
from rulewright.api.encounters.edits import left_behind
from rulewright.api.encounters.encounter import Encounter, history_of, reopened
from rulewright.api.encounters.values import restored
from rulewright.api.rulesets import Ruleset, program_of
from rulewright.characters import roster
from rulewright.characters.changes import Change
from rulewright.characters.reading import known_name, read_sustainer
from rulewright.characters.sheets import worked_out
from rulewright.characters.state import Cast
from rulewright.compiler.program import Program
from rulewright.language.fields import Field
from rulewright.language.inputs import match_name, read_all, read_some
from rulewright.language.nodes import section
from rulewright.language.problems import Fault, listed
from rulewright.language.values import Who, to_json

from .lineups import copies_after, numbered

Fields = Mapping[str, Field]


def under(encounter: Encounter, ruleset: Ruleset) -> Encounter:
    """Refused, as a fight file would be, if anything that was given does not fit: nothing is swapped for it."""
    data, cast, program = encounter.to_json(), history_of(encounter).cast, program_of(ruleset)
    data["log"], own, rules = [], cast.rules, program.characters

    def fitted(saved: dict[str, Any], old: Fields, new: Fields, owner: str, noun: str, derived: Container[str]) -> None:
        """Drops what only the old ruleset has, if it was left at its default."""
        for key in list(saved):
            if key in new:
                try:
                    restored(program, saved[key], new[key].type)
                except Fault as fault:
                    raise fault.about(f"{owner}'s {key}") from None
            elif key not in old or saved[key] in _usual(old[key], saved.get(own.default_from.get(key, ""))):
                del saved[key]
            else:
                read_some({key: None}, new, owner, noun)
        read_all({}, {key: each for key, each in new.items() if key not in saved and key not in derived}, owner, noun)

    try:
        fitted(data["options"], {}, program.options, ruleset.id, "option", program.options)
        for each in data["characters"]:
            name, derived = each["name"], {*rules.default_from, *rules.default_formulas}
            fitted(each["sheet"], own.stored, rules.stored, name, "sheet field", derived)
            for pick in (pick for pick in each.get("features", ()) if pick["is"] in own.features):
                old, new = own.features[pick["is"]], rules.features[known_name(pick["is"], rules.features, "feature")]
                fitted(
                    pick["fields"], old.fields, new.fields, f"{name}'s {pick['name']}", "field", new.default_formulas
                )
            for held in (held for held in each["conditions"] if held["name"] in own.conditions):
                kind = rules.conditions[known_name(held["name"], rules.applicable, "condition")]
                fitted(held["fields"], own.conditions[held["name"]].fields, kind.fields, kind.name, "field", ())
                read_sustainer(rules, kind.name, held.get("sustained_by"), name)
    except Fault as fault:
        raise fault.about(f"under {ruleset.id},") from None
    return reopened(data, ruleset)


def _usual(field: Field, source: Any) -> list[Any]:
    """What it would be saved as if no one had given it."""
    return [*([] if field.required else [to_json(field.default, exact=True)]), *[source] * (source is not None)]


def unseen_changes(first: Program, second: Program, label: str) -> list[str]:
    """What a second ruleset changes that cannot reach sheets which are already filled in."""

    def starts(program: Program) -> dict[str, str]:
        sheet, stock, features = (section(program.tree, key) for key in ("sheet", "characters", "features"))
        found = {f"the stock character {name}": repr(each) for name, each in stock.items()}
        for owner, fields in [("", sheet), *((f"{e}.", section(section(features, e), "fields")) for e in features)]:
            for name in fields:
                written = section(fields, name)
                found[f"the default for {owner}{name}"] = repr((written.get("default"), written.get("default_from")))
        return found

    others = starts(second)
    if not (changed := [key for key, each in starts(first).items() if others.get(key, each) != each]):
        return []
    return [f"{label} changes {listed(changed, most=4)}, but an encounter's sheets stay as they are; use a fight file"]


class Variant:
    """Copies are counted among those who are standing. Those who are down stay as they are."""

    def __init__(self, encounter: Encounter) -> None:
        self.encounter = reopened({**encounter.to_json(), "log": []}, encounter.ruleset)
        self.notes: list[str] = []
        self._copies: list[tuple[Sides, Change]] = []

    @property
    def sides(self) -> Sides:
        return sides_of(history_of(self.encounter).cast)

    def edit(self, chosen: Sides, change: Change) -> None:
        history = history_of(self.encounter)
        for name in (name for names in chosen.values() for name in names):
            old = history.cast.characters[name]
            self.encounter.edit(name, {change.key: change.value}, seed=0)
            self.notes += left_behind(history.program, name, old, history.cast.characters[name])
        for follower, source in history.cast.rules.default_from.items():
            if match_name(change.path, [str(source)]):
                self.notes.append(
                    f"{follower} stays as it is, as with edit; only in a fight file does it follow {source}"
                )

    def set_copies(self, chosen: Sides, change: Change) -> None:
        self._copies.append((chosen, change))

    @property
    def cast(self) -> Cast:
        """Fewer takes the last ones away. More adds copies of whichever is in the best state."""
        history, groups = history_of(self.encounter), dict[tuple[str, ...], int]()
        for chosen, change in self._copies:
            names = tuple(name for names in chosen.values() for name in names)
            now = groups.get(names, len(_standing(history.cast, names)))
            groups[names] = copies_after(change, now, len(history.cast.characters))
        for names, count in groups.items():
            for name in _standing(history.cast, names)[count:]:
                self.encounter.remove(name, seed=0)
        cast = history.cast
        for names, count in groups.items():
            standing = _standing(cast, names)
            if count > len(standing):
                cast = _with_more(cast, standing, stem(names[0]), count - len(standing))
        return cast


def _standing(cast: Cast, names: tuple[str, ...]) -> list[str]:
    return [name for name in names if name in cast.characters and not roster.is_defeated(cast, name)]


def _with_more(cast: Cast, standing: list[str], name: str, count: int) -> Cast:
    if not standing:
        raise Fault(f"no {name} is left standing to make copies of", "add one first")
    order, model = list(cast.characters), cast.character(Who(max(standing, key=lambda each: _fitness(cast, each))))
    added, after = numbered(name, count, [f"{name} 1", *order]), order.index(standing[-1]) + 1
    cast = cast.with_characters({**cast.characters, **dict.fromkeys(added, model)})
    return cast.in_order([*order[:after], *added, *order[after:]])


def _fitness(cast: Cast, name: str) -> tuple[Any, ...]:
    health = worked_out(cast, Who(name), cast.rules.health.left) if cast.rules.health else 0
    return health or 0, -len(cast.characters[name].conditions)
