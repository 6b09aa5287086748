"""A change that is made to a character by hand, and the words for it."""

from collections.abc import Iterator
from typing import Any

from rulewright.characters.access import access_of
from rulewright.characters.features import held_by, label_of
from rulewright.characters.parties import Arrivals
from rulewright.characters.picking import picks_of
from rulewright.characters.reading import read_side, split, with_edits
from rulewright.characters.roster import matched
from rulewright.characters.state import Cast, Character, Values, full_name
from rulewright.compiler.program import Program
from rulewright.language.differences import differences
from rulewright.language.expressions.evaluation import Expression
from rulewright.language.problems import listed
from rulewright.language.values import Record
from rulewright.play.names import in_words


def edited(cast: Cast, name: str, sheet: Any, side: str | None) -> Character:
    values, extra = split(cast.rules, name, sheet, ("side",))
    new = with_edits(cast.rules, name, cast.characters[name], values)
    held = tuple(each._replace(fields=matched(cast, each.fields, may_come_later=True)) for each in new.conditions)
    new = new._replace(sheet=matched(cast, new.sheet, may_come_later=True), conditions=held)
    if side is not None or extra:
        chosen = read_side(extra.get("side") if side is None else side)
        new = new._replace(side=chosen and Arrivals(cast).side_called(chosen))
    return new


def edit_in_words(program: Program, name: str, old: Character, new: Character) -> Iterator[str]:
    from rulewright.explanation.announcements import sheet_changes

    rules = program.characters
    yield from sheet_changes(program, name, old.sheet, new.sheet)
    for field in rules.refills:
        was, now = (each.conditions[0].fields[full_name(field)] for each in (old, new))
        if was != now:
            yield f"{name}'s {program.label_of(field, rules.sheet[field])} now refills to {in_words(now)}"
    yield from _feature_changes(program, name, old, new)
    if new.side != old.side:
        yield f"{name} is now on the side {new.side}" if new.side else f"{name} is now on no side"
    if new.arrives != old.arrives:
        yield f"{name} now arrives in round {new.arrives}" if new.arrives else f"{name} is now here"
    if new.left_out != old.left_out:
        yield f"Left out of {name}: {listed(new.left_out) if new.left_out else 'nothing'}"


def left_behind(program: Program, name: str, old: Character, new: Character) -> list[str]:
    """A `default_from` formula is worked out only once, so a GM who raises a level must be told what has not risen."""
    rules = program.characters
    edits = {field for field in rules.stored if old.sheet[field] != new.sheet[field]}
    health = {field for each in rules.health or () if each for field in access_of(rules, each).reads.fields}
    if not (causes := edits - health - rules.refills.keys()):
        return []
    followers: list[str] = []
    read: set[str] = set()

    def follows(formula: Expression) -> bool:
        read.update(found := access_of(rules, formula).reads.fields & {*causes, *followers})
        return bool(found)

    followers.extend(
        field for field, formula in rules.default_formulas.items() if field not in edits and follows(formula)
    )
    labels = [program.label_of(field, rules.sheet[field]) for field in rules.stored if field in followers]
    for _, each in held_by(rules, new):
        labels += [label_of(rules, each)] * any(map(follows, rules.played_as[each.name].default_formulas.values()))
    if not labels:
        return []
    edited = listed(program.label_of(field, rules.sheet[field]) for field in rules.stored if field in causes & read)
    return [
        f"what started from {name}'s {edited} has not changed with it: {listed(labels, most=4)}. "
        f"For that, and for any features that it would bring, remove {name} and add them anew"
    ]


def _feature_changes(program: Program, name: str, old: Character, new: Character) -> Iterator[str]:
    rules = program.characters
    before, after = ({each[:2]: each.values for each in picks_of(rules, one)} for one in (old, new))
    labels = {each.called: label_of(rules, each) for one in (old, new) for _, each in held_by(rules, one)}
    if lost := [labels[called] for called, feature in before if (called, feature) not in after]:
        yield f"{name} no longer has {listed(lost)}"
    if gained := [labels[called] for called, feature in after if (called, feature) not in before]:
        yield f"{name} now has {listed(gained)}"
    for key in (each for each in after if each in before):
        for path, was, now in differences(_together(before[key]), _together(after[key])):
            what = " ".join(path).replace("_", " ")
            yield f"{name}'s {labels[key[0]]}, {what}: {in_words(was)} → {in_words(now)}"


def _together(values: Values) -> Record:
    return Record({**values.given, **{f"{name} when full": each for name, each in values.refills_to.items()}})
