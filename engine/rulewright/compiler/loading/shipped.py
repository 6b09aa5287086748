"""Finds the rulesets and schemas that ship with Rulewright."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from rulewright.compiler.program import Program
from rulewright.language.nodes import Source, items

Schema = dict[str, Any]
_PACKAGE = Path(__file__).resolve().parents[2]


def folder(name: str) -> Path:
    """Inside the package when it is installed; at the repository's root in a checkout."""
    return _PACKAGE / name if (_PACKAGE / name).is_dir() else _PACKAGE.parents[1] / name


@cache
def bundled_paths() -> dict[str, Path]:
    """By id: the systems, then their kits, then the house rules."""
    rulesets = folder("rulesets")
    return {
        path.stem: path
        for pattern in ("*.yaml", "kits/*.yaml", "house/*.yaml")
        for path in sorted(rulesets.glob(pattern))
    }


@cache
def part_paths() -> dict[str, Path]:
    """By name, as srd/heroes.yaml: the files that a long bundled ruleset is made of. No menu lists them."""
    rulesets = folder("rulesets")
    return {path.relative_to(rulesets).as_posix(): path for path in sorted(rulesets.glob("srd/*.yaml"))}


def own_sources(program: Program) -> list[Source]:
    """The file that was asked for, with the parts that it is made of."""
    extended = (name for tree in program.house_rules[-1:] for name in items(tree, "extends"))
    has_parts = any(name in part_paths() for name in extended) and bool(program.sources[0].sealed_with)
    return [program.sources[0], *(each for each in program.sources if has_parts and each.name in part_paths())]


@cache
def bundled_fights() -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder("rulesets").glob("fights/*.yaml"))}


def manual_page(name: str) -> Path:
    return folder("docs") / f"{name}.md"


def bundled_name(path: Path) -> str | None:
    """How messages and traces name a bundled file, the same on every machine."""
    return _names().get(path)


@cache
def _names() -> dict[Path, str]:
    paths = (*bundled_paths().values(), *part_paths().values())
    return {path: path.relative_to(folder("rulesets")).as_posix() for path in paths}


def fingerprint(text: str) -> str:
    """Of a ruleset's text together with the schema."""
    return hashlib.sha256((schema_text("ruleset") + text).encode("utf-8", "replace")).hexdigest()


def is_validated(text: str) -> bool:
    """Whether this is a bundled ruleset, to the letter, that the tests have held against this very schema.

    Importing jsonschema takes longer than all the rest of a short command, so these are not validated again.
    """
    listing = folder("rulesets") / "validated.txt"
    return listing.is_file() and fingerprint(text) in listing.read_text(encoding="utf-8")


@cache
def schema_text(name: str) -> str:
    return (folder("schemas") / f"{name}.schema.json").read_text(encoding="utf-8")


def schema(name: str) -> Any:
    return json.loads(schema_text(name))


def schema_under(schema: Schema, key: str | int, root: Schema) -> Schema:
    found = schema.get("items") if isinstance(key, int) else schema.get("properties", {}).get(key)
    found = found or (isinstance(key, str) and schema.get("additionalProperties")) or {}
    return {**root["$defs"][found["$ref"].rpartition("/")[2]], **found} if "$ref" in found else found
