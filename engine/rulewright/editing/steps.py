"""Finds a ruleset's steps, and words them one at a time."""

from collections.abc import Iterator

from rulewright.compiler.program import Program
from rulewright.language.nodes import Map, Seq, items, map_at, section
from rulewright.language.primitives import Routine
from rulewright.language.problems import Fault
from rulewright.reports.wording import Wording

from .cursor import Keys


def owners(tree: Map) -> dict[str, list[tuple[Keys, Seq]]]:
    """What a change can be `in`, each with its lists of steps and the way to them. A table has a list to a row."""
    found: dict[str, list[tuple[Keys, object]]] = {}
    for name, node in section(tree, "procedures").items():
        found[name] = [(("procedures", name, "steps"), node.get("steps"))]
    for name, node in section(tree, "conditions").items():
        for event, steps in section(node, "triggers").items():
            found[f"{name}.{event}"] = [(("conditions", name, "triggers", event), steps)]
    for name in section(tree, "features"):
        node, keys = section(tree["features"], name), ("features", name)
        changes = (((*keys, "changes", at), each) for at, each in enumerate(items(node, "changes")))
        holders = [((*keys, "action"), section(node, "action")), *changes]
        found[feature_owner(tree, name)] = [((*way, "steps"), each.get("steps")) for way, each in holders]
        for event, steps in section(node, "triggers").items():
            found[f"{name}.{event}"] = [((*keys, "triggers", event), steps)]
    for event, steps in section(tree, "triggers").items():
        found[f"triggers.{event}"] = [(("triggers", event), steps)]
    for name, node in section(tree, "tables").items():
        rows = section(node, "rows").items() or enumerate(items(node, "rows"))
        lists = [
            (("tables", name, "rows", key, "steps"), row.get("steps")) for key, row in rows if isinstance(row, Map)
        ]
        found.setdefault(name, [*lists])
    kept = {name: [(keys, steps) for keys, steps in each if isinstance(steps, Seq)] for name, each in found.items()}
    return {str(name): lists for name, lists in kept.items() if lists}


def feature_owner(tree: Map, name: str) -> str:
    """What a change calls a feature. A procedure or a table of the same name has the plain one."""
    return f"features.{name}" if name in section(tree, "procedures") or name in section(tree, "tables") else str(name)


def arms(step: Map) -> Iterator[tuple[Keys, Seq]]:
    """The lists of steps directly under a step."""
    found: list[tuple[Keys, object]] = [(("cases", key), steps) for key, steps in section(step, "cases").items()]
    found += [((key,), step.get(key)) for key in ("then", "do", "else")]
    return ((keys, steps) for keys, steps in found if isinstance(steps, Seq))


def walk(steps: Seq, keys: Keys = ()) -> Iterator[tuple[Keys, Map]]:
    """Every step, however deep, with the way to it."""
    for at, step in enumerate(steps):
        if isinstance(step, Map):
            yield (*keys, at), step
            for arm, inner in arms(step):
                yield from walk(inner, (*keys, at, *arm))


def step_in_words(program: Program, owner: str, step: Map) -> str:
    """Without the steps under it. Empty if it is too far from finished."""
    alone = map_at(step.place, {key: value for key, value in step.items() if key not in ("then", "else", "do")})
    if "cases" in alone:
        alone["cases"] = map_at(step.place)
    try:
        feature = program.characters.features.get(owner.removeprefix("features.").partition(".")[0])
        routine = program.procedures.get(owner) or (Routine(owner, feature.fields, {}) if feature else None)
        lines = [] if step.damaged else Wording(program, routine=routine).step(alone)
    except Fault:
        return ""
    return " ".join(line.text for line in lines)


def address_of(step: Map) -> str:
    """Tells a step from the others, with or without an id, whatever is laid over its file."""
    return f"{step.place.source.name}:{step.place.line}:{step.place.column}"
