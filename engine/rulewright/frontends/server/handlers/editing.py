"""Help with writing a draft. The helper is imported at its first use, since most clients never edit."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from rulewright import Error
from rulewright.api.rulesets import program_of
from rulewright.editing.shapes import (
    Change,
    Changed,
    Completions,
    Definition,
    FixableProblem,
    Hover,
    Position,
    Reading,
    Symbol,
)
from rulewright.frontends.server.calls import Call
from rulewright.frontends.server.requests import DraftRequest, Rules, RulesetId, Source


class AssistRequest(DraftRequest):
    position: NotRequired[Annotated[Position, Field(description="The cursor. Without it, the end of the text.")]]
    include: NotRequired[
        Annotated[
            list[Literal["problems", "completions", "hover", "definition", "outline"]],
            Field(description="Left out, it is all of them; or with no position, the problems and the outline."),
        ]
    ]


class Assistance(TypedDict, total=False):
    """The parts that were asked for."""

    problems: list[FixableProblem]
    completions: Completions
    hover: Hover | None
    definition: Definition | None
    outline: list[Symbol]


class ChangeRequest(TypedDict):
    change: Change
    source: NotRequired[Source]
    ruleset: NotRequired[
        Annotated[RulesetId, Field(description="What was read. Unless the draft is built on it, a new one is started.")]
    ]


def assist(call: Call, body: AssistRequest) -> Assistance:
    """A draft's problems with their fixes, its outline, and what fits or stands at a position. It may be half typed."""
    from rulewright.editing.completion import completions
    from rulewright.editing.documents import Document
    from rulewright.editing.fixes import problems
    from rulewright.editing.hover import definition, hover
    from rulewright.editing.outline import outline

    document, reply = Document(body["source"]), Assistance()
    position = body.get("position") or document.position(len(document.text))
    include = body.get("include", Assistance.__annotations__ if "position" in body else ("problems", "outline"))
    if "problems" in include:
        reply["problems"] = problems(document)
    if "completions" in include:
        reply["completions"] = completions(document, position)
    if "hover" in include:
        reply["hover"] = hover(document, position)
    if "definition" in include:
        reply["definition"] = definition(document, position)
    if "outline" in include:
        reply["outline"] = outline(document)
    return reply


def read(call: Call, body: Rules) -> Reading:
    """A ruleset or a draft in words, each piece with the changes that fit it."""
    from rulewright.editing.reading import reading

    return reading(program_of(call.rules(body)))


def change(call: Call, body: ChangeRequest) -> Changed:
    """Write one of a reading's changes into a draft. The rest of its text stays as it was."""
    from rulewright.editing.changing import changed_draft

    if "source" not in body and "ruleset" not in body:
        raise Error("give source, ruleset, or both")
    return changed_draft(
        body.get("source"), call.served(body["ruleset"]) if "ruleset" in body else None, body["change"]
    )
