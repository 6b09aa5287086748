"""What an action is called in the log."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from rulewright.characters.actions import action_called
from rulewright.characters.features import label_of
from rulewright.characters.roster import character_called, match_character
from rulewright.characters.state import Cast
from rulewright.compiler.program import Program
from rulewright.language.fields import Field
from rulewright.language.inputs import BOOLEANS, match_name
from rulewright.language.problems import listed
from rulewright.language.values import as_text
from rulewright.play.names import capitalised
from rulewright.play.runs import Task

_ACTED_ON = ("target", "targets", "victim", "defender")
_TITLES = {
    "next": "Next turn",
    "next --auto": "Next turn, played by its tactics",
    "auto": "The turn, played by its tactics",
}


def run_in_words(task: Task, given: Mapping[str, Any]) -> str:
    """As it could be typed again, with each character under their proper name."""
    inputs = task.routine.inputs
    cast = {
        name: task.inputs[name] for name, field in inputs.items() if field.type.holds_characters and task.inputs[name]
    }
    others = {name: value for name, value in given.items() if not match_name(name.partition(".")[0], cast)}
    return " ".join(
        [f"run {task.routine.name}", *(f"{name}={as_text(each)}" for name, each in (cast | others).items())]
    )


def act_in_words(cast: Cast, who: str, action: str, chosen: str | Sequence[str] | None) -> str:
    own = cast.characters[who].conditions[action_called(cast, who, action)[0]]
    typed = chosen or ()
    if isinstance(typed, str):
        typed = [typed] if match_character(typed, cast.characters) else typed.split(",")
    names = [character_called(each.strip(), cast.characters) for each in typed if each.strip()]
    return f"act {label_of(cast.rules, own)}" + f" target={','.join(names)}" * bool(names) + f" --by {who}"


def title_of(program: Program, action: str) -> str:
    """An action in words. It is made from the action's text, so that older logs have titles too."""
    verb, _, rest = action.partition(" ")
    name, _, details = rest.partition(" ")
    rules = program.characters
    if verb == "run":
        parts = re.split(r"(?:^| )([\w.-]+)=", details)
        routine = program.procedures.get(match_name(name, program.procedures) or "")
        inputs = routine.inputs if routine else {}
        given = {match_name(key, inputs) or key: value for key, value in zip(parts[1::2], parts[2::2], strict=True)}
        cast = {key: given.pop(key) for key, field in inputs.items() if field.type.holds_characters and key in given}
        first = next(iter(cast), "")
        actor = cast.pop(first) if cast and first not in _ACTED_ON else None
        others = "".join(f", {_input(program, key, inputs.get(key), value)}" for key, value in given.items())
        title = name.replace("_", " ") + (f", on {listed(cast.values())}" if cast else "") + others
        return f"{actor}: {title}" if actor else capitalised(title)
    if verb == "act":
        what, _, who = rest.rpartition(" --by ")
        what, _, targets = what.partition(" target=")
        return f"{who}: {what}" + f", on {listed(targets.split(','))}" * bool(targets)
    if verb in ("apply", "remove") and details.startswith(("to ", "from ")) and match_name(name, rules.conditions):
        return capitalised(f"{verb} {rules.conditions[match_name(name, rules.conditions) or ''].label} {details}")
    if verb == "event" and (event := match_name(name, rules.events)):
        return capitalised(rules.events[event].label + (f", for {details}" if details else ""))
    if verb == "wait" and rest.isdecimal():
        return f"Wait {rest} round{'s' * (rest != '1')}"
    return _TITLES.get(action, capitalised(action))


def _input(program: Program, name: str, field: Field | None, value: str) -> str:
    label = program.label_of(name, field)
    if field and field.type.kind == "boolean" and value.lower() in BOOLEANS:
        return f"{label}: {'yes' if BOOLEANS[value.lower()] else 'no'}"
    return f"{label} {value}"
