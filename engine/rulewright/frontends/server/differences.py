"""Finds a procedure, and inputs for it, whose odds show what a house rule changes."""

import time
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from typing_extensions import TypedDict

from rulewright import Error, Ruleset
from rulewright.api.rulesets import program_of
from rulewright.language.nodes import items, section
from rulewright.reports.catalogue import RulesetDescription, describe
from rulewright.reports.charts import chart_json
from rulewright.reports.figures import Side

from .calls import Call

_SECONDS = 4
Kind = Literal["procedures", "tables"]


class DifferenceRequest(TypedDict):
    """A draft's YAML, and the id of the served ruleset to hold it against."""

    source: str
    ruleset: str


class Difference(TypedDict):
    """A question to ask of both rulesets. `example` names the example that it was taken from, if it is one."""

    kind: Kind
    name: str
    inputs: dict[str, Any]
    options: dict[str, Any]
    answers: dict[str, Any]
    example: str | None


class DifferenceReply(TypedDict):
    """If no odds were seen to differ, it is the first thing that the draft changes or adds; null if there is none."""

    difference: Difference | None


def find(call: Call, body: DifferenceRequest) -> DifferenceReply:
    """A procedure or table, and inputs for it, whose odds show what a draft changes."""
    draft, base = call.draft(body["source"]), call.served(body["ruleset"])
    own, before = describe(program_of(draft)), describe(program_of(base))
    touched = _touched(draft, own)
    deadline = time.monotonic() + _SECONDS
    for trial in _trials(own, touched):
        if time.monotonic() > deadline:
            break
        if trial["name"] in before[trial["kind"]] and _differs(draft, base, before, trial):
            return {"difference": trial}
    return {"difference": next(_examples(own, *touched[0])) if touched else None}


def _touched(draft: Ruleset, own: RulesetDescription) -> list[tuple[Kind, str]]:
    """What the draft's own text names. An example that it adds to a procedure changes nothing."""
    found: list[tuple[Kind, str]] = []
    for layer in program_of(draft).house_rules[-1:]:
        found += [("procedures", str(change.get("in"))) for change in items(layer, "changes")]
        for kind in ("procedures", "tables"):
            found += [(kind, str(name)) for name, node in section(layer, kind).items() if set(node) != {"examples"}]
    return [(kind, name) for kind, name in dict.fromkeys(found) if name in own[kind]]


def _trials(own: RulesetDescription, touched: list[tuple[Kind, str]]) -> Iterator[Difference]:
    """The likeliest first: what was touched, as its examples and then varied; then whatever else may use it."""
    offered = [(kind, name) for kind, name in touched if kind == "tables" or not own[kind][name]["advanced"]]
    others: list[tuple[Kind, str]] = [("procedures", name) for name in own["procedures"]]
    for subjects in (offered, [each for each in others if each not in offered]):
        for subject in subjects:
            yield from _examples(own, *subject)
        for subject in subjects:
            yield from _variations(own, next(_examples(own, *subject)))


def _examples(own: RulesetDescription, kind: Kind, name: str) -> Iterator[Difference]:
    plain: Difference = {"kind": kind, "name": name, "inputs": {}, "options": {}, "answers": {}, "example": None}
    examples = own["procedures"][name]["examples"] if kind == "procedures" else []
    for each in examples:
        # Odds take one answer for every asking, where an example may list them in turn.
        answers = {
            key: given[0] if isinstance(given, list) and given else given for key, given in each["answers"].items()
        }
        yield {
            **plain,
            "inputs": each["inputs"],
            "options": each["options"],
            "answers": answers,
            "example": each["name"],
        }
    if not examples:
        yield plain


def _variations(own: RulesetDescription, start: Difference) -> Iterator[Difference]:
    """One input at a time is moved off its default."""
    for name, field in own[start["kind"]][start["name"]]["inputs"].items():
        default = field.get("default")
        values: list[Any] = [each for each in field.get("one_of", []) if each != default][:10]
        if field["type"] == "boolean":
            values = [not default]
        elif field["type"] == "integer" and not values:
            values = [1, 5]
        for value in values:
            yield {**start, "inputs": {**start["inputs"], name: value}, "example": None}


def _differs(draft: Ruleset, base: Ruleset, before: RulesetDescription, trial: Difference) -> bool:
    def shared(values: Mapping[str, Any], known: Mapping[str, object]) -> dict[str, Any]:
        return {name: value for name, value in values.items() if name.partition(".")[0] in known}

    name, inputs, options, answers = trial["name"], trial["inputs"], trial["options"], trial["answers"]
    old_inputs = shared(inputs, before[trial["kind"]][name]["inputs"])
    try:
        old = base.odds(name, old_inputs, shared(options, before["options"]), answers)
        new = draft.odds(name, inputs, options, answers)
        return chart_json([Side("base", old), Side("draft", new)])["differs"]
    except Error:
        return False  # these inputs are not enough for it, or are refused
