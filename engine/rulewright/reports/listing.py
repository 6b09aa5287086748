"""Groups rulesets by system, with their kits, house rules and sample fights."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal

from typing_extensions import TypedDict

from rulewright.compiler.loading import shipped
from rulewright.compiler.loading.trusted import read_trusted
from rulewright.language.nodes import Map, Source, items, plain

Kind = Literal["system", "kit", "house"]
_BODY = re.compile(r"^(?!(?:format|id|name|version|description|source|extends|ruleset):)\w+:", re.MULTILINE)


class SampleFight(TypedDict):
    """A fight that ships with Rulewright, and runs by its id."""

    id: str
    name: str
    ruleset: str


class System(TypedDict):
    """A ruleset that extends no other, with the ids of those that build on it."""

    id: str
    name: str
    kit: str | None
    house_rules: list[str]
    fights: list[SampleFight]


class FileHead(TypedDict):
    """The head of a ruleset's file, as it is written."""

    id: str
    name: str
    version: str | None
    description: str | None
    extends: str | list[str] | None


class BundledRulesets(TypedDict):
    """What `list --json` prints."""

    rulesets: list[FileHead]
    systems: list[System]


def _sample_fights() -> list[SampleFight]:
    trees = {name: _tree(path) for name, path in shipped.bundled_fights().items()}
    # Each file opens with a comment that says who meets whom.
    return [
        {"id": name, "name": tree.place.source.line(1).strip("# ."), "ruleset": str(tree["ruleset"])}
        for name, tree in trees.items()
    ]


def _tree(path: Path) -> Map:
    """The keys at the top of a bundled file. Reading the rest would take a hundred times as long."""
    text = _BODY.split(path.read_text(encoding="utf-8"), maxsplit=1)[0]
    tree: Map = read_trusted(Source(path.name, text), text)
    return tree


def kind_of(ruleset_id: str, system: str) -> Kind:
    return "system" if ruleset_id == system else "kit" if ruleset_id in (f"{system}-kit", f"{system}-srd") else "house"


def by_system(names: Mapping[str, str], system_of: Callable[[str], str]) -> list[System]:
    """`names` holds the rulesets by id. A system that is not among them still gets its group."""
    fights = [(system_of(each["ruleset"].partition("+")[0]), each) for each in _sample_fights()]
    systems: dict[str, System] = {}
    for ruleset_id in names:
        own = system_of(ruleset_id)
        if own not in systems:
            samples = [each for system, each in fights if system == own]
            systems[own] = {"id": own, "name": names.get(own, own), "kit": None, "house_rules": [], "fights": samples}
        if (kind := kind_of(ruleset_id, own)) == "kit":
            systems[own]["kit"] = ruleset_id
        elif kind == "house":
            systems[own]["house_rules"].append(ruleset_id)
    return list(systems.values())


def bundled() -> BundledRulesets:
    """They extend one another by id, so none has to be compiled to find its system."""
    trees = {name: _tree(path) for name, path in shipped.bundled_paths().items()}

    def system_of(ruleset_id: str) -> str:
        bases = items(trees.get(ruleset_id) or _tree(shipped.part_paths()[ruleset_id]), "extends")
        return system_of(str(bases[0]).partition("+")[0]) if bases else ruleset_id

    names = {name: str(tree["name"]) for name, tree in trees.items()}
    return {"rulesets": list(map(_head, trees.values())), "systems": by_system(names, system_of)}


def _head(tree: Map) -> FileHead:
    version, description, extends = (
        tree.get(key) and plain(tree[key]) for key in ("version", "description", "extends")
    )
    return {
        "id": str(tree["id"]),
        "name": str(tree["name"]),
        "version": version,
        "description": description,
        "extends": extends,
    }
