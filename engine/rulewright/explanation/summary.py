"""What a run, or a part of one, came to."""

from collections.abc import Sequence

from rulewright.compiler.program import Program
from rulewright.play.names import capitalised, person, refills_each_round

from .announcements import change_in_words, joined, notice_in_words
from .terms import Change, Line, News, RowItem, Told, Use

_MOST_NARRATION = 12


def summary_of(program: Program, lines: Sequence[Line]) -> list[str]:
    """What was used, any table's text, the last narration of each target, blow and run, and then the changes."""
    said: dict[object, str] = {}
    for line in lines:
        if type(item := line.item) is RowItem and item.text:
            said[item] = item.text
        elif type(item) is Use and not (item.group and any(each.use for each in item.group.outwards())):
            said[item] = line.text
        elif type(item) is Told and item.is_narration:
            groups = item.group.outwards() if item.group else ()
            about = next((each for each in groups if each.loop or each.use), None)
            said.pop(about, None)
            said[about] = item.text
    by_character: dict[str, list[str]] = {}
    for who, line in net_changes(program, lines):
        text = line.text.removeprefix(capitalised(who)).removeprefix("'s").removeprefix(" is").strip()
        by_character.setdefault(who, []).append(text.replace(": ", " ", 1))
    changes = [f"{capitalised(who)}: {'; '.join(own)}" for who, own in by_character.items()]
    return [*list(said.values())[-_MOST_NARRATION:], *changes]


def net_changes(program: Program, lines: Sequence[Line]) -> list[tuple[str, Line]]:
    """Each field from its first value to its last, and the last word on each condition that did not come and go."""
    changes: dict[tuple[str, object], list[Change]] = {}
    news: dict[tuple[str, object], list[News]] = {}
    for line in lines:
        for item in (line.item, *line.joined):
            # Some changes of a field that counts actions go untold, so those that are told would not add up.
            if type(item) is Change and not refills_each_round(program, item.path):
                changes.setdefault((item.who, (item.path, item.called)), []).append(item)
            elif type(item) is News and line.kind == "change":
                news.setdefault((person(item.notice.who), item.notice.condition), []).append(item)
    found = [
        (who, _line(change_in_words(program, who, own[0].path, own[0].old, own[-1].new, own[0].called), own[-1]))
        for (who, _), own in changes.items()
        if own[0].old != own[-1].new
    ]
    # Being out or defeated is told last.
    for (who, _), told in sorted(news.items(), key=lambda each: each[0][1] is None):
        last = told[-1]
        if (told[0].notice.kind, last.notice.kind, last.stacks) != ("applied", "ended", 0):
            text = notice_in_words(program, last.notice, last.stacks)
            if found and (both := joined(found[-1][1].text, text)):
                found[-1][1].text = both
            else:
                found.append((who, _line(text, last)))
    return found


def _line(text: str, item: Change | News) -> Line:
    return Line(text, "change", None, None, [item.step.index] if item.step else [])
