"""A copy of an encounter to ask "what if" of: under another ruleset, or with its sheets or copies changed."""

from collections.abc import Mapping
from typing import Any

from rulewright.analysis.fights.naming import Sides, sides_of, stem
from rulewright.api.encounters.encounter import Encounter, history_of, reopened
from rulewright.api.encounters.values import restored
from rulewright.api.rulesets import Ruleset, program_of
from rulewright.characters import roster
from rulewright.characters.changes import Change
from rulewright.characters.reading import known_name
from rulewright.characters.sheets import worked_out
from rulewright.characters.state import Cast
from rulewright.language.fields import Field
from rulewright.language.inputs import match_name, read_all, read_some
from rulewright.language.problems import Fault, listed
from rulewright.language.program import Program
from rulewright.language.values import Who

from .lineups import copies_after, numbered


def under(encounter: Encounter, ruleset: Ruleset) -> Encounter:
    """Refused, as a fight file would be, if anything that was given does not fit: nothing is swapped for it."""
    data, cast, program = encounter.to_json(), history_of(encounter).cast, program_of(ruleset)
    data["log"], rules = [], program.characters
    try:
        _check_fit(program, data["options"], program.options, ruleset.id)
        for each in data["characters"]:
            name = each["name"]
            each["sheet"] = {
                key: value
                for key, value in each["sheet"].items()
                if key in rules.stored or (key in cast.rules.stored and not _is_untouched(cast, name, key))
            }
            for key in each["sheet"].keys() - rules.stored.keys():
                read_some({key: None}, rules.stored, name, "sheet field")
            _check_fit(program, each["sheet"], rules.stored, name)
            lacking = {
                key: field for key, field in rules.stored.items() if key not in (*each["sheet"], *rules.default_from)
            }
            read_all({}, lacking, name, "sheet field")
            each["conditions"] = [held for held in each["conditions"] if held["name"] in cast.rules.conditions]
            for held in each["conditions"]:
                known_name(held["name"], rules.conditions, "condition")
        copy = reopened(data, ruleset)
        if lost := [each for each in copy.notices if "has been edited" not in each and "old value back" not in each]:
            raise Fault(lost[0].partition(";")[0].partition(", so")[0])
    except Fault as fault:
        raise fault.about(f"under {ruleset.id},") from None
    return copy


def _check_fit(program: Program, saved: Mapping[str, Any], fields: Mapping[str, Field], owner: str) -> None:
    for key in filter(fields.__contains__, saved):
        try:
            restored(program, saved[key], fields[key].type)
        except Fault as fault:
            raise fault.about(f"{owner}'s {key}") from None


def _is_untouched(cast: Cast, name: str, key: str) -> bool:
    """It is what it would be if no one had given it."""
    sheet, rules = cast.characters[name].sheet, cast.rules
    return sheet[key] in (rules.stored[key].default, sheet.get(rules.default_from.get(key, ""), ()))


def unseen_changes(first: Program, second: Program, label: str) -> list[str]:
    """What a second ruleset changes that cannot reach sheets which are already filled in."""
    one, other = first.characters, second.characters
    defaults = [
        key for key, each in one.stored.items() if str(other.stored.get(key, each).default) != str(each.default)
    ]
    stock = [key for key, each in one.stock.items() if str(other.stock.get(key, each).values) != str(each.values)]
    changed = [*(f"the default for {key}" for key in defaults), *(f"the stock character {key}" for key in stock)]
    if not changed:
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
        for name in (name for names in chosen.values() for name in names):
            self.encounter.edit(name, {change.key: change.value}, seed=0)
        for follower, source in history_of(self.encounter).cast.rules.default_from.items():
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
