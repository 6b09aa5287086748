"""The things that a word can name, each with what an editor shows of it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rulewright.compiler.loading.deferred import Deferred
from rulewright.compiler.program import Program
from rulewright.language.expressions.functions import FUNCTIONS
from rulewright.language.fields import Field, Type
from rulewright.language.nodes import Map, Node, Place, Text, section
from rulewright.language.problems import listed
from rulewright.language.values import as_text

from .shapes import NameKind
from .steps import owners, step_in_words, walk

_KINDS: dict[str, NameKind] = {
    "procedures": "procedure",
    "tables": "table",
    "conditions": "condition",
    "features": "feature",
    "functions": "function",
    "characters": "character",
    "events": "event",
    "types": "type",
}
SECTIONS = tuple(_KINDS)


class Name(NamedTuple):
    label: str
    kind: NameKind
    detail: str = ""
    description: str = ""
    place: Place | None = None
    ending: str = ""
    """What is typed after it. A line break in it starts a line that is indented under this one."""
    is_offered: bool = True
    """A variable that is set on some paths only can be asked about, but is not suggested."""


def place_of(node: Node | None) -> Place | None:
    return None if node is None else node.place


def description_of(node: object) -> str:
    is_known_to_lack = isinstance(node, Deferred) and "description:" not in node.text
    found = node.get("description") if isinstance(node, Map) and not is_known_to_lack else None
    return " ".join(found.split()) if isinstance(found, Text) else ""


def type_in_words(found: Type) -> str:
    return f"a list, each {found.of}" if found.of else str(found)


def of_field(name: str, field: Field, kind: NameKind = "field") -> Name:
    default = "" if field.required else f"; default {as_text(field.default) or 'empty'}"
    return Name(str(name), kind, type_in_words(field.type) + default, field.description, place_of(field.origin))


def of_fields(fields: Mapping[str, Field], kind: NameKind = "field") -> list[Name]:
    return [of_field(name, field, kind) for name, field in fields.items()]


def of_words(words: Iterable[object], detail: str = "") -> list[Name]:
    return [Name(str(word), "word", detail) for word in words]


def of_choices(program: Program, wanted: Type) -> list[Name]:
    """The words that a value of this type may be. Those that are rows or conditions are defined somewhere."""
    wanted = wanted.item if wanted.kind == "list" else wanted
    if wanted.table:
        rows = section(section(section(program.tree, "tables"), wanted.table.name), "rows")
        places = {str(key): key.place for key in rows}
        return [Name(str(word), "word", wanted.noun, place=places.get(str(word))) for word in wanted.choices]
    conditions = {name.label: name for part in ("features", "conditions") for name in of_section(program, part)}
    return [conditions.get(name.label, name) for name in of_words(wanted.choices, str(wanted))]


def of_section(program: Program, part: str) -> list[Name]:
    """The procedures, the tables, or the like."""
    found = [
        Name(str(name), _KINDS[part], _detail(program, part, name), description_of(node), name.place)
        for name, node in section(program.tree, part).items()
        if isinstance(name, Text) and not (part == "characters" and isinstance(node, Text))
    ]
    if part == "events":
        own = {name.label for name in found}
        found += [Name(name, "event", "a built-in event") for name in program.characters.events if name not in own]
    return found


def _detail(program: Program, part: str, name: str) -> str:
    node = section(program.tree[part], name)
    if part == "procedures" and (routine := program.procedures.get(name)):
        return f"a procedure that gives {', '.join(routine.outputs)}" if routine.outputs else "a procedure"
    if part == "tables" and isinstance(node.get("roll"), Text):
        return f"a table, rolled with {node['roll']}"
    if part == "features" and (feature := program.characters.features.get(name)) and feature.fields:
        return f"a feature with {listed(feature.fields, most=6)}"
    if part == "functions":
        return f"{name}({', '.join(section(node, 'inputs'))})"
    return {"characters": "a stock character", "events": "an event"}.get(part, f"a {_KINDS[part]}")


def of_functions(program: Program) -> list[Name]:
    own = of_section(program, "functions")
    built_in = (Name(name, "function", each.usage, each.help) for name, each in FUNCTIONS.items())
    return [name._replace(ending="(") for name in (*own, *built_in)]


def of_owners(program: Program) -> list[Name]:
    named = {name.label: name for part in ("features", "tables", "procedures") for name in of_section(program, part)}
    return [
        named.get(name) or Name(name, "event", "a trigger", place=lists[0][1].place)
        for name, lists in owners(program.tree).items()
    ]


def of_steps(program: Program, owner: str) -> list[Name]:
    """Those that have an id."""
    lists = owners(program.tree).get(owner.removeprefix("conditions.").replace(".triggers.", "."), [])
    return [
        Name(
            str(step["id"]),
            "step",
            step_in_words(program, owner, step),
            " ".join(step.get("note", "").split()),
            step["id"].place,
        )
        for _, steps in lists
        for _, step in walk(steps)
        if isinstance(step.get("id"), Text)
    ]
