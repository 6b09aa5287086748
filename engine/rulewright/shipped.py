"""Finds the rulesets and schemas that ship with Rulewright."""

import json
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parent


def _folder(name: str) -> Path:
    """Inside the package when it is installed; at the repository's root in a checkout."""
    return _PACKAGE / name if (_PACKAGE / name).is_dir() else _PACKAGE.parents[1] / name


@cache
def bundled_paths() -> dict[str, Path]:
    """By id: the systems, then the house rules."""
    folder = _folder("rulesets")
    return {path.stem: path for pattern in ("*.yaml", "house/*.yaml") for path in sorted(folder.glob(pattern))}


def bundled_name(path: Path) -> str | None:
    """How messages and traces name a bundled file, the same on every machine."""
    folder = _folder("rulesets")
    return path.relative_to(folder).as_posix() if path in bundled_paths().values() else None


def schema_text(name: str) -> str:
    return (_folder("schemas") / f"{name}.schema.json").read_text(encoding="utf-8")


def schema(name: str) -> Any:
    return json.loads(schema_text(name))
