"""What befell characters and the clock, as it would be announced at the table."""

import re

from rulewright.characters.notices import Notice
from rulewright.characters.time import moment_in_words, time_in_words
from rulewright.compiler.program import Program
from rulewright.language.differences import Path, differences
from rulewright.language.problems import listed
from rulewright.language.values import Record, Value
from rulewright.play.names import (
    MODAL,
    capitalised,
    condition_label,
    field_label,
    in_words,
    is_blank,
    is_state,
    person,
    refills_each_round,
    singular,
    with_object,
)

from .terms import Use

_PLAIN_NEWS = re.compile(r"(.+? (?:is now|is no longer|now has|no longer has) )([^(0-9]+)")
_PASSED = {
    "may": "no longer stands to",
    "might": "no longer stands to",
    "must": "need no longer",
    "can": "can no longer",
    "cannot": "is again able to",
    "can't": "is again able to",
}
_STANDING = {
    "arrived": "arrives",
    "out": "is out",
    "back": "is no longer out",
    "defeated": "is defeated",
    "recovered": "is no longer defeated",
}


def has_now(who: str, label: str, how: str = "now") -> str:
    """`how` is "now", "still" or "no longer"."""
    who = capitalised(who)
    if modal := MODAL.match(label):
        return f"{who} {label}" if how != "no longer" else f"{who} {_PASSED[modal[1]]} {label[modal.end() :]}"
    return f"{who} is {how} {label}" if is_state(label) else f"{who} {how} has {label}"


def notice_in_words(program: Program, notice: Notice, stacks: int = 0) -> str:
    rules, kind, who = program.characters, notice.kind, person(notice.who)
    moment = moment_in_words(rules, notice.clock) if notice.clock else ""
    time = "" if notice.rounds is None else time_in_words(rules, notice.rounds)
    if kind in _STANDING:
        return f"{capitalised(who)} {_STANDING[kind]}"
    if kind == "turn":
        return f"{moment}: it is {who}'s turn"
    if kind == "day":
        return f"{moment}: a new day starts" if moment.startswith("Day") else "A new day starts"
    if kind == "waited":
        return f"Time passes: {time}"
    if kind == "absent" or notice.condition is None:
        return f"{who} is not in the encounter"
    label = condition_label(program, notice.condition)
    others = listed(condition_label(program, each) for each in notice.others)
    if kind == "kept":
        return f"{has_now(who, label, 'still')}, as part of {others}"
    if kind == "lapsed":
        return f"{who} is not given {label}, since {person(notice.source)} is out or lacks {others}"
    declared = rules.conditions[notice.condition].fields
    fields = {
        name: value
        for name, value in notice.fields.items()
        if not (is_blank(value) or value == declared[name].default or declared[name].advanced)
    }
    if (whole := with_object(label, fields.values())) != label:
        label, fields = whole, {name: value for name, value in fields.items() if type(value) is not str}
    if kind == "ended" and stacks:
        whose = f" from {person(notice.source)}" if notice.source else ""
        return f"{capitalised(who)}'s “{label}”{whose} ends ({stacks} left)"
    if kind == "ended":
        return has_now(who, label, "no longer")
    details = [_detail(program.label_of(name, declared[name]), value) for name, value in fields.items()]
    details += [f"from {person(notice.source)}"] if notice.source and notice.source != notice.who else []
    details += [f"{stacks} in all"] if stacks > 1 and rules.conditions[notice.condition].stacking == "stack" else []
    text = has_now(who, label, "now" if kind == "applied" else "still") + (f" for {time}" if time else "")
    return f"{text} ({', '.join(details)})" if details else text


def joined(first: str, second: str) -> str | None:
    """ "Ada is now dying and unconscious", from two such lines that have no details."""
    one, other = _PLAIN_NEWS.fullmatch(first), _PLAIN_NEWS.fullmatch(second)
    if not (one and other and one[1] == other[1]) or one[2] == other[2]:
        return None
    word = " or " if "no longer" in one[1] else " and "
    return f"{one[1]}{one[2].replace(word, ', ')}{word}{other[2]}"


def _detail(label: str, value: Value) -> str:
    return label if value is True else f"{label} {in_words(value)}"


def change_in_words(program: Program, who: str, path: Path, old: Value, new: Value, called: str = "") -> str:
    who, label = capitalised(who), field_label(program, path, called)
    of_feature = path[0] in program.characters.played_as and path[0] not in program.characters.sheet
    state = _without_owner(program, path) if of_feature else label * (len(path) == 1)
    if type(new) is bool and type(old) is bool and old != new and is_state(state):
        return has_now(who, state, "now" if new else "no longer")
    if old == new:
        return f"{who}'s {label}: still {in_words(new)}"
    return f"{who}'s {label}: {in_words(old)} → {in_words(new)}"


def _without_owner(program: Program, path: Path) -> str:
    return field_label(program, path, "…").removesuffix(" (…)")


def use_in_words(program: Program, use: Use) -> str:
    """ "Dragon uses Fire Breath on Ada and Bo, spending 1 action and 1 charge (0 left)"."""
    others = [person(each) for each in use.targets]
    aimed = f" on {listed(others, most=12)}" if others not in ([], [use.who]) else ""
    spent = []
    for cost in use.costs:
        amount, label = cost.old - cost.new, _without_owner(program, cost.path)
        if not cost.called and cost.path[0] not in program.characters.sheet:  # another feature pays
            label += f" of {condition_label(program, cost.path[0])}"
        left = f" ({in_words(cost.new)} left)" if cost.new or not refills_each_round(program, cost.path) else ""
        spent.append(f"{in_words(amount)} {singular(label) if amount == 1 else label}{left}")
    return f"{capitalised(use.who)} uses {use.label}{aimed}" + (f", spending {listed(spent)}" if spent else "")


def sheet_changes(program: Program, who: str, old: Record, new: Record) -> list[str]:
    """For an edit that was made by hand."""
    return [change_in_words(program, person(who), *change) for change in differences(old, new)]
