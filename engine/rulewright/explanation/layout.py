"""Lays the lines out: under headings, and for a long run only its start, its end and how the characters fared."""

from rulewright.compiler.program import Program
from rulewright.language.problems import counted
from rulewright.play.names import capitalised
from rulewright.play.shapes import ExplanationLine

from .summary import net_changes
from .terms import Change, Group, Line, News, Use

_WORKED = ("dice", "sum", "test", "row")
_MOST_LINES = 90
_FIRST_LINES = 10
_LAST_LINES = 6
_MOST_NEWS = 40
_MOST_CREDITED = 2
"""Lines of a feature's change that each name it. More have a heading."""


def shortened(program: Program, lines: list[Line]) -> list[Line]:
    headings = len({line.group for line in lines}) if len(lines) > _FIRST_LINES + 4 * _LAST_LINES else 0
    if len(lines) + headings <= _MOST_LINES:
        return lines
    start = _boundary(lines, range(_FIRST_LINES, 0, -1))
    end = _boundary(lines, range(len(lines) - _LAST_LINES, len(lines) - 2 * _LAST_LINES, -1))
    middle = lines[start:end]
    news = [line for _, line in net_changes(program, middle)]
    kinds = [line.kind for line in middle]
    counts = [(kinds.count("dice"), "roll"), (kinds.count("say"), "announcement"), (kinds.count("change"), "change")]
    among = ", ".join(counted(count, noun) for count, noun in counts if count)
    text = f"… {len(middle):,} lines are left out here" + (f" ({among})" if among else "")
    text += ". Between them, they come to this:" if news else "."
    if len(news) > _MOST_NEWS:
        more = counted(len(news) - _MOST_NEWS, "more change")
        news = [*news[:_MOST_NEWS], Line(f"… and {more}.", "cut", None, None, [])]
    return [*lines[:start], Line(text, "cut", None, None, []), *news, *lines[end:]]


def _boundary(lines: list[Line], places: range) -> int:
    """The first of these places that is not in the middle of a trigger or a pass."""
    return next((at for at in places if _outermost(lines[at]) is not _outermost(lines[at - 1])), places[0])


def _outermost(line: Line) -> object:
    return list(line.group.outwards())[-1] if line.group else line


def under_headings(lines: list[Line]) -> list[ExplanationLine]:
    """A trigger, or a pass of a loop, gets a heading where its lines would not be clear without one."""
    members: dict[Group, list[Line]] = {}
    for line in lines:
        group = line.group
        while group and (group.loop is None or group.loop.passes > 1 or group.within):
            members.setdefault(group, []).append(line)
            group = group.within
    if not members:
        return [_finished(line, line.text, 0) for line in lines]
    headings = {group: heading for group, own in members.items() if (heading := _heading(group, own))}
    headed = {group.loop for group in headings if group.loop}  # where one pass has a heading, so do the rest
    headings |= {group: _title(group) for group in members if group.loop in headed}
    waited = any(type(line.item) is News and line.item.notice.kind == "waited" for line in lines)
    made: list[ExplanationLine] = []
    opened: list[Group] = []
    moment, expiries = "", 0
    for line in lines:
        groups = list(line.group.outwards())[::-1] if line.group else []
        if type(line.item) is News and line.kind == "time":
            moment = line.text.rpartition(": ")[0] if line.item.notice.kind != "waited" else moment
        if waited and groups and groups[0].moment not in ("", moment):
            moment = groups[0].moment
            made.insert(len(made) - expiries, {"text": moment, "depth": 0, "steps": [], "kind": "time"})
        # A condition runs out just before the trigger that its end sets off.
        expiries = int(type(line.item) is News and line.item.notice.expired and not groups)
        unheaded = groups[-1] if groups and groups[-1] not in headings else None
        groups = [group for group in groups if group in headings]
        for depth, group in enumerate(groups):
            if opened[depth : depth + 1] != [group] and not _is_announced(group):
                made.append({"text": headings[group], "depth": depth, "steps": line.steps[:1], "kind": "heading"})
        opened = groups
        made.append(_finished(line, _in_place_of_heading(unheaded, line) if unheaded else line.text, len(groups)))
    return made


def _is_announced(group: Group) -> bool:
    """The line that says who uses what is its heading already."""
    return group.use is not None and group.use.needed


def _finished(line: Line, text: str, depth: int) -> ExplanationLine:
    if line.kind != "say":
        text = text[0].upper() + text[1:]
    return {"text": text, "depth": depth, "steps": line.steps, "kind": line.kind}


def _in_place_of_heading(group: Group, line: Line) -> str:
    if group.use:
        if group.title.lower() in line.text.lower():
            return line.text
        has_details = type(line.item) is News and line.text.endswith(")")
        return f"{line.text[:-1]}; {group.title})" if has_details else f"{line.text} ({group.title})"
    if group.loop is None and group.title:
        if _is_untitled(line):
            return f"{group.bearer}, {group.title}: {line.text}"
        gives = type(line.item) is News and line.item.notice.kind == "applied" and group.comes_unbidden
        unexplained = (gives or type(line.item) is Change) and f"({group.title})" not in line.text
        return f"{line.text} ({group.title})" if unexplained else line.text
    if line.kind in _WORKED and (group.loop is None or group.loop.passes > 1) and _leaves_unnamed(group, line):
        return f"{group.bearer}{', ' if line.text[0].isalpha() else ': '}{line.text}"
    return line.text


def _is_untitled(line: Line) -> bool:
    return line.kind == "dice" and line.text[0].isdigit()


def _leaves_unnamed(group: Group, line: Line) -> bool:
    return bool(group.bearer) and (line.kind in _WORKED or group.bearer.lower() not in line.text.lower())


def _heading(group: Group, lines: list[Line]) -> str:
    if group.use:
        is_short = len(lines) <= _MOST_CREDITED and all(line.group is group for line in lines)
        return "" if is_short and not _is_announced(group) else capitalised(f"{group.bearer}'s {group.title}:")
    if group.loop and not group.is_for_character and type(lines[0].item) is Use:
        return ""
    unnamed = [line for line in lines if _leaves_unnamed(group, line)]
    if group.loop is None and group.title:
        if len(lines) == 1 and _is_untitled(lines[0]):
            return ""
        is_long = any(line.kind == "answer" or (type(line.item) is Change and line.item.fact) for line in lines)
        return capitalised(f"{group.bearer}, {group.title}:") if unnamed or is_long else ""
    if group.loop and (group.loop.passes == 1 or not any(line.kind in _WORKED for line in lines)):
        return ""
    if group.bearer:
        fits_its_line = len(unnamed) == 1 and unnamed[0].kind in _WORKED and unnamed[0].group is group
        return "" if fits_its_line or not unnamed else _title(group)
    return "" if len(lines) == 1 else _title(group)


def _title(group: Group) -> str:
    if group.bearer or group.loop is None:
        return f"{capitalised(group.bearer)}:"
    return capitalised(f"{group.title} {group.number:,} of {group.loop.passes:,}:".lstrip())
