"""Pasted tables and stat blocks."""

from contextlib import suppress
from functools import partial
from typing import Annotated, Literal, NotRequired, Required, cast

from pydantic import Field
from typing_extensions import TypedDict

from rulewright.api.importing import ImportedJson, import_tables
from rulewright.api.rulesets import program_of
from rulewright.editing.joining import Merged, extend, join
from rulewright.editing.yaml_edits import YamlText
from rulewright.frontends.server.calls import Call
from rulewright.frontends.server.requests import Column
from rulewright.language.problems import Error
from rulewright.readers.found import Choices
from rulewright.reports.exchange.rulesets import Base

ImportRequest = TypedDict(
    "ImportRequest",
    {
        "text": Required[Annotated[str, Field(description="As it was pasted: a table in any format, or stat blocks.")]],
        "name": str,
        "roll_column": Column,
        "key_column": Column,
        "weight_column": Column,
        "as": Annotated[Literal["tables", "characters"], Field(description="Left out, whichever fits the base.")],
        "extends": Annotated[str, Field(description="A ruleset whose columns or sheet the rows are fitted to.")],
        "into": Annotated[str, Field(description="A draft's text. The reply then has it, with the import joined in.")],
    },
    total=False,
)


class ImportReply(ImportedJson):
    """A ruleset made from pasted text, with notes on what was guessed or left out."""

    merged: NotRequired[Merged]


def import_table(call: Call, body: ImportRequest) -> ImportReply:
    """Make a ruleset from a pasted table or stat blocks, and join it to a draft."""
    name = " ".join(body.get("name", "").replace("/", " ").replace(".", " ").split())[:100] or "pasted"
    read = partial(
        import_tables,
        [(name, body["text"].encode("utf-8", "replace"))],
        name,
        Choices(body.get("roll_column"), body.get("key_column"), body.get("weight_column")),
        body["as"] == "characters" if "as" in body else None,
    )
    extends = body.get("extends")
    base = call.served(extends) if extends else None
    alone = fitted = read(Base(base.id, program_of(base)) if base else None)
    if "into" not in body:
        return cast(ImportReply, alone.to_json())
    draft = YamlText(body["into"], "draft")
    is_extended = bool(extends and extend(draft, extends, lambda name: program_of(call.served(name))))
    own = None
    with suppress(Error):  # a draft that has problems elsewhere can still take rows
        own = program_of(call.draft(draft.text))
    if own and (base or alone.characters or own.tables.keys() & alone.tables):
        fitted = read(Base("draft", own))
    merged = join(draft, fitted.yaml, extends if is_extended else None)
    return {**fitted.to_json(), "source": alone.yaml, "merged": merged}
