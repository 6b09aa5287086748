"""Writes the change of a step into a draft.

A step of the draft's own is edited where it stands. A base's is reached by its id; and where it has none, the draft
first takes over the nearest step round it that has one, or else the whole list of steps.
"""

import textwrap
from collections.abc import Callable, Iterator

from rulewright.compiler.loading.namesakes import would_be_kept_apart
from rulewright.compiler.program import Program
from rulewright.language.inputs import match_name
from rulewright.language.nodes import Map, Node, Seq, Text, items, section
from rulewright.language.problems import Error, listed, quoted, suggest
from rulewright.reports.yaml_writing import to_yaml

from .cursor import Keys
from .shapes import EndChange, StepChange
from .steps import address_of, owners, walk
from .yaml_edits import YamlText, as_written, bare

_NEW_STEP = "- "
_ADDED = "A step was added. Choose what it does."
_DONE = {
    "change_step": "The step is in the draft, ready to change.",
    "add_before": _ADDED,
    "add_after": _ADDED,
    "remove_step": "The step was removed.",
}


def write(
    draft: YamlText, program: Program, base: Callable[[], Program], change: StepChange | EndChange
) -> tuple[str, Keys | int]:
    """Gives what was done, and where the cursor goes: the way to a step, or an offset."""
    owner, action = change["owner"], change["action"]
    if owner not in owners(program.tree):
        raise Error(f"these rules have no steps in {owner}; read them again")
    if change["action"] == "add_at_start" or change["action"] == "add_at_end":
        keys = owners(program.tree)[owner][0][0]
        if draft.get(keys) is not None:
            return _ADDED, draft.insert(keys, _NEW_STEP, 0 if action == "add_at_start" else None)
        return _ADDED, _add_change(draft, owner, "at", action.removeprefix("add_at_"), _NEW_STEP)
    address = change["step"]
    if not any(address_of(step) == address for _, step in _steps_of(program, owner)):
        raise Error("the draft has already changed or removed that step; read the draft's own rules to find it")
    own = next((keys for keys, node in _mappings(draft.tree, ()) if address_of(node) == address and keys), None)
    if own is None:
        rules = base()
        steps = dict(_steps_of(rules, owner))
        keys = next(keys for keys, step in steps.items() if address_of(step) == address)
        ids = [step.get("id") for step in steps.values()]
        named = {keys: step for keys, step in steps.items() if "id" in step and ids.count(step["id"]) == 1}
        if anchor := _anchor(action, keys, named, steps):
            return _DONE[action], _add_change(draft, owner, *anchor, "" if action == "remove_step" else _NEW_STEP)
        own = _take_over(draft, rules, owner, keys, named)
    return _DONE[action], _in_place(draft, own, action)


def change_by_id(program: Program, name: str) -> StepChange:
    """From `PROCEDURE.STEP`, where a trigger or a table may stand for the procedure."""
    known = owners(program.tree)
    owner, _, step_id = name.rpartition(".")
    if match_name(name, known) or not owner:
        owner, step_id = name, ""
    ids = {each: {str(step["id"]): step for _, step in _steps_of(program, each) if "id" in step} for each in known}
    elsewhere = [f"{each}.{named}" for each in known if (named := match_name(step_id or owner, ids[each]))]
    hint = f"did you mean {listed(elsewhere, 'or')}?" if elsewhere else ""
    if not (found := match_name(owner, known)):
        raise Error(f"there is no procedure or trigger {quoted(owner)}; {hint or suggest(owner, known)}", "not-found")
    if not step_id:
        raise Error(f"name a step, as {found}.STEP; {suggest('', ids[found])}", "not-found")
    if not (named := match_name(step_id, ids[found])):
        hint = hint or suggest(step_id, ids[found])
        raise Error(f"{found} has no step with the id {quoted(step_id)}; {hint}", "not-found")
    return {"action": "change_step", "owner": found, "step": address_of(ids[found][named])}


def _steps_of(program: Program, owner: str) -> Iterator[tuple[Keys, Map]]:
    return (each for keys, steps in owners(program.tree).get(owner, ()) for each in walk(steps, keys))


def _mappings(node: Node, keys: Keys) -> Iterator[tuple[Keys, Map]]:
    if isinstance(node, Map):
        yield keys, node
    for key, child in node.items() if isinstance(node, Map) else enumerate(node) if isinstance(node, Seq) else ():
        yield from _mappings(child, (*keys, key))


def _anchor(action: str, keys: Keys, named: dict[Keys, Map], steps: dict[Keys, Map]) -> tuple[str, str] | None:
    """How a change can say where, without copying anything."""
    if action in ("change_step", "remove_step"):
        return ("replace", named[keys]["id"]) if action == "remove_step" and keys in named else None
    gap = int(keys[-1]) + (action == "add_after")
    sides = [("before", (*keys[:-1], gap)), ("after", (*keys[:-1], gap - 1))]
    for position, neighbour in reversed(sides) if action == "add_after" else sides:
        if neighbour in named:
            return position, named[neighbour]["id"]
    outermost = {each[:-1] for each in steps if not any(each[:length] in steps for length in range(len(each)))}
    if keys[0] == "tables" or outermost != {keys[:-1]}:  # at: reaches only those lists, and adds to each
        return None
    return ("at", "start") if gap == 0 else None if (*keys[:-1], gap) in steps else ("at", "end")


def _add_change(draft: YamlText, owner: str, position: str, anchor: str, step: str, at: int | None = None) -> Keys:
    written = to_yaml([{"in": bare(owner), position: bare(anchor)}])
    keys = draft.insert(("changes",), written + (f"  steps:\n{textwrap.indent(step, '    ')}" if step else ""), at)
    return (*keys, "steps", 0) if step else (*keys, position)


def _take_over(draft: YamlText, base: Program, owner: str, keys: Keys, named: dict[Keys, Map]) -> Keys:
    """Copies the least that holds the step into the draft, and gives the way to the step there."""
    for length in range(len(keys), 0, -1):
        if (step := named.get(keys[:length])) is not None:
            # The draft's changes inside it must come after this one, or they would be replaced along with it.
            inside = {each.get("id") for _, each in walk(Seq([step]))} - {None, step["id"]}
            changes = enumerate(items(draft.tree, "changes"))
            at = next((at for at, each in changes if _is_anchored(each, owner, inside)), None)
            return (*_add_change(draft, owner, "replace", step["id"], as_written(step), at), *keys[length:])
    whole = next(each for each, _ in owners(base.tree)[owner] if keys[: len(each)] == each)
    if whole[0] == "tables":
        whole = whole[: 3 if isinstance(whole[3], int) else 4]
    elif whole[0] == "features" and whole[2] == "changes":
        whole = whole[:3]
    override(draft, base, whole)
    holder = base.tree
    for key in whole[:-1]:
        holder = holder[key]
    draft.put(whole, as_written(holder[whole[-1]], holder.key(str(whole[-1]))))
    return keys


def override(draft: YamlText, program: Program, keys: Keys) -> None:
    """Says that the draft means the base's entry, where it would otherwise be taken to have one of its own."""
    part, name, entries = str(keys[0]), str(keys[1]), section(program.tree, str(keys[0]))
    is_unsaid = part != "features" and name in entries and name not in items(draft.tree, "overrides")
    if is_unsaid and would_be_kept_apart(part, entries.key(name), program.sources):
        draft.add_word(("overrides",), name)


def _is_anchored(change: Node, owner: str, ids: set[object]) -> bool:
    if not isinstance(change, Map) or change.get("in") != owner:
        return False
    return any(isinstance(value, Text) and value in ids for key, value in change.items() if key != "in")


def _in_place(draft: YamlText, keys: Keys, action: str) -> Keys | int:
    steps, at = keys[:-1], keys[-1]
    if action == "change_step" or not isinstance(at, int):
        return keys
    if action != "remove_step":
        return draft.insert(steps, _NEW_STEP, at + (action == "add_after"))
    if len(draft.get(steps)) > 1:
        return draft.remove(keys)
    if len(steps) == 3 and steps[0] == "changes" and "replace" not in draft.get(steps[:2]):
        return draft.remove(steps[:2])
    draft.put(steps, to_yaml({bare(steps[-1]): []}))
    return draft.block(steps).end
