"""Variants of an encounter: under another ruleset, or with a number of copies, a field or an option changed."""

from typing import Any

from rulewright.analysis.fights.naming import copies_of, named_by, stem
from rulewright.api.encounters.encounter import Encounter
from rulewright.api.rulesets import Ruleset
from rulewright.characters import roster
from rulewright.characters.parties import MOST_WITH_COPIES
from rulewright.characters.sheets import worked_out
from rulewright.characters.state import Cast, Character
from rulewright.language.budget import Budget
from rulewright.language.inputs import match_name
from rulewright.language.problems import Error, quoted, suggest
from rulewright.language.values import Who


def under(encounter: Encounter, ruleset: Ruleset) -> Encounter:
    """A copy without the log."""
    return Encounter._from_validated({**encounter.to_json(), "log": []}, ruleset)


def varied(encounter: Encounter, name: str, value: Any, other: Ruleset) -> Cast:
    """Its characters with the change. An option or a field that only the `other` ruleset has changes nothing here."""
    program, cast, changed = encounter._program, encounter._cast, under(encounter, encounter.ruleset)
    if match_name(name.partition(".")[0], program.options):
        changed.set_options({name: value})
        return changed._cast
    for at in reversed([at for at, letter in enumerate(name) if letter == "."]):
        who, field = name[:at], name[at + 1 :]
        is_copies = match_name(field, ["copies"]) and "copies" not in cast.rules.sheet
        if is_copies and (names := copies_of(who, list(cast.characters))):
            return _with_copies(changed, names, value)
        if names := _members(cast, who):
            if is_copies:
                raise Error(f"{who} is a side; say whose copies, as in {stem(names[-1])}.copies")
            first = field.partition(".")[0]
            if match_name(first, cast.rules.sheet) or not match_name(first, other._program.characters.sheet):
                for each in names:
                    changed.edit(each, {field: value}, seed=0)
            return changed._cast
    if match_name(name.partition(".")[0], other._program.options):
        return cast
    stems = list(dict.fromkeys(map(stem, cast.characters)))
    if stems and match_name(name.partition(".")[0], [*cast.rules.sheet, "copies"]):
        raise Error(f"say whose {name} to vary, as in {stems[-1]}.{name}")
    known = [*program.options, *(f"{each}.copies" for each in stems)]
    hint = suggest(name, known, f"name an option, a character's field, or copies, as in {known[-1]}" if known else "")
    raise Error(f"there is nothing called {quoted(name)} to vary; {hint}")


def _members(cast: Cast, typed: str) -> list[str]:
    """A character, all the copies of one, or a side."""
    on_side = [name for name, each in cast.characters.items() if each.side and match_name(typed, [each.side])]
    return named_by(typed, list(cast.characters)) or on_side


def _with_copies(encounter: Encounter, names: list[str], count: Any) -> Cast:
    """Fewer takes the last ones away. More adds copies of whichever is in the best state."""
    most = MOST_WITH_COPIES - len(encounter._cast.characters) + len(names)
    if type(count) is not int or not 0 <= count <= most:
        raise Error(f"the number of copies must be a whole number from 0 to {most:,}, not {quoted(count)}")
    for name in names[count:]:
        encounter.remove(name, seed=0)
    if count > len(names):
        cast, order = encounter._cast, list(encounter._cast.characters)
        with Budget(cast.rules.limits, 10**9):
            model: Character = cast.characters[max(names, key=lambda name: _fitness(cast, name))]
        last = max(int(name[len(stem(name)) :] or 1) for name in names)
        added = [f"{stem(names[0])} {last + number}" for number in range(1, count - len(names) + 1)]
        after = order.index(names[-1]) + 1
        cast = cast.with_characters({**cast.characters, **dict.fromkeys(added, model)})
        return cast.in_order([*order[:after], *added, *order[after:]])
    return encounter._cast


def _fitness(cast: Cast, name: str) -> tuple[Any, ...]:
    health = worked_out(cast, Who(name), cast.rules.health.left) if cast.rules.health else 0
    return not roster.is_defeated(cast, name), health or 0, -len(cast.characters[name].conditions)
