"""Warns of what a file sets or declares to no effect, which is how a misspelt name makes a house rule do nothing."""

import re
from collections.abc import Iterable, Iterator

from rulewright.compiler.program import Program
from rulewright.language.expressions.evaluation import Expression
from rulewright.language.nodes import Map, Node, Place, Report, Seq, Text, mappings_in, section
from rulewright.language.primitives import (
    Ask,
    Assign,
    Block,
    Branch,
    Invoke,
    Loop,
    Mark,
    Primitive,
    Routine,
    Stop,
    walk,
)
from rulewright.language.problems import nearest, quoted, swapping

_NOUNS = {
    "tables": "table",
    "procedures": "procedure",
    "functions": "function",
    "conditions": "condition",
    "features": "feature",
    "sheet": "sheet field",
    "characters": "stock character",
    "types": "type",
}


def warn_of_unread(program: Program, own: Map, report: Report) -> None:
    """`own` is the file that was asked for. What its bases leave idle is not its to mend."""
    steps = {each.place: each for each in mappings_in(own) if "set" in each or ("ask" in each and "in" not in each)}
    needed: set[Place] = set()
    idle: dict[Place, tuple[Text, Routine, Mark]] = {}
    owners = {mark.within for mark in program.marks if mark.place in steps}
    for routine in (each for each in _routines(program, owners) if each.name in owners):
        liveness = _Liveness(routine)
        for step in routine.outline.values():
            _warn_of_who(steps.get(step.mark.place), routine, report)
            for name, primitive in _written(steps.get(step.mark.place), step.primitives):
                if id(primitive) in liveness.needed or _is_starting_value(primitive, liveness.reads):
                    needed.add(name.place)
                idle[name.place] = name, routine, step.mark
    for name, routine, mark in (entry for place, entry in idle.items() if place not in needed):
        _warn_of_variable(program, name, routine, mark, report)
    if program.house_rules:
        _warn_of_near_misses(program, own, report)


def _routines(program: Program, wanted: set[str]) -> Iterator[Routine]:
    yield from program.procedures.values()
    yield from (table.finder for table in program.tables.values())
    yield from program.characters.all_triggers
    for feature in program.characters.features.values():
        if feature.name in wanted and feature.action:
            yield from (each.routine for each in feature.action.by_hand.body[-1:] if isinstance(each, Invoke))


def _target(primitive: Primitive) -> str | None:
    return primitive.target if isinstance(primitive, Assign | Ask) else None


def _written(step: Map | None, primitives: Iterable[Primitive]) -> Iterator[tuple[Text, Primitive]]:
    """The names that a step gives values to, as they stand in the file."""
    names = {} if step is None else {name: name for name in ([step["as"]] if "as" in step else section(step, "set"))}
    return ((names[name], each) for each in primitives if (name := _target(each)) in names)


def _is_starting_value(primitive: Primitive, reads: set[str]) -> bool:
    """`x: 0` before an if that sets x either way is idle, but a good habit."""
    return isinstance(primitive, Assign) and not primitive.value.reads and primitive.target in reads


def _reads(primitive: Primitive) -> Iterator[str]:
    parts = primitive.arguments.values() if isinstance(primitive, Invoke) else primitive
    return (name for part in parts if isinstance(part, Expression) for name in part.reads)


class _Liveness:
    """Live-variable analysis: which assignments give a value that something may read afterwards."""

    def __init__(self, routine: Routine) -> None:
        self.outputs = frozenset(routine.outputs)
        self.reads = set(self.outputs)
        self.needed: set[int] = set()
        self._before(routine.body, set(self.outputs))

    def _before(self, block: Block, live: set[str]) -> set[str]:
        for primitive in reversed(block):
            if isinstance(primitive, Branch):
                live = set[str]().union(*(self._before(arm, set(live)) for arm in primitive.arms))
            elif isinstance(primitive, Loop):
                live.update(name for each in walk((primitive,)) for name in _reads(each) if name != _target(each))
                self._before(primitive.body, set(live))
            elif isinstance(primitive, Stop):
                live |= self.outputs
            elif (name := _target(primitive)) in live:
                self.needed.add(id(primitive))
                live.discard(name)
            elif isinstance(primitive, Invoke):
                live.difference_update(primitive.spread)
            for name in _reads(primitive):
                live.add(name)
                self.reads.add(name)
        return live


def _warn_of_variable(program: Program, name: Text, routine: Routine, mark: Mark, report: Report) -> None:
    own_fields = feature.fields if (feature := program.characters.features.get(mark.feature)) else {}
    read = [*routine.outputs, *sorted({each for primitive in walk(routine.body) for each in _reads(primitive)})]
    if name in read:
        message = f"nothing reads {quoted(name)} after this, or it is set again first"
        hint = "move this step to after the one that sets it, and before the one that needs it"
        report.warn(name, "unused-name", message, hint)
        return
    holders = [each for each, field in routine.inputs.items() if field.type.kind == "character"]
    if name in program.characters.stored and holders:
        hint = f"to change a sheet, say whose it is, as in {holders[-1]}.{name}"
    elif close := nearest(name, (each for each in (*own_fields, *read) if each.isidentifier()), cutoff=0.75):
        hint = swapping(name, close)
    else:
        hint = "use it in a later step, list it under outputs, or take it away"
    report.warn(name, "unused-name", f"{quoted(name)} is set, but never read", hint)


def _warn_of_who(step: Map | None, routine: Routine, report: Report) -> None:
    """A question's `who` is text unless it is a character's variable, so a misspelt one passes for text."""
    who = step and step.get("who")
    characters = [name for name, field in routine.inputs.items() if field.type.kind == "character"]
    if (
        who
        and who.islower()
        and who.isidentifier()
        and (close := nearest(who, characters, cutoff=0.8)) not in (None, who)
    ):
        is_variable = any(_target(each) == who for each in walk(routine.body))
        if close and not is_variable:
            report.warn(
                who, "unknown-name", f"{quoted(who)} is no character here, so it is taken as text", swapping(who, close)
            )


def _warn_of_near_misses(program: Program, own: Map, report: Report) -> None:
    """A new entry that nothing mentions, and whose name is all but one of the base's, was meant to change that."""
    for part, noun in _NOUNS.items():
        names = section(program.tree, part)
        theirs = [
            name for name in names if name.place.source is not own.place.source and name not in section(own, part)
        ]
        for name in (each for each in names if each.place.source is own.place.source):
            close = nearest(name, (each for each in theirs if abs(len(each) - len(name)) <= 1), cutoff=0.8)
            is_variant = "like" in section(names, name)
            if close and not is_variant and not name[-1].isdigit() and not _is_mentioned(name, own):
                message = f"this makes a new {noun} {quoted(name)}, which nothing uses, and leaves {close} as it was"
                report.warn(name, "unused-name", message, swapping(name, close))


def _is_mentioned(name: Text, node: Node) -> bool:
    if isinstance(node, Text):
        return node.place != name.place and name in re.findall(r"\w+", node)
    inside = (
        node
        if isinstance(node, Seq)
        else [*node, *(node[key] for key in node if key not in ("id", "name", "description"))]
    )
    return any(_is_mentioned(name, each) for each in inside)
