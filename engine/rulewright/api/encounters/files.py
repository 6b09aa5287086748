"""An encounter in a file. A kill or a second writer leaves the old file or the new one, whole."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from rulewright.api.rulesets import Values, load
from rulewright.compiler.loading.text_files import decode
from rulewright.language.problems import Error, Fault

from . import format as saving
from . import rulesets as finding
from .encounter import Encounter, history_of, reopened
from .history import Undone
from .shapes import EncounterJson

_LOCK_SECONDS = 30
_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6)


def create(path: Path, ruleset: str, options: Values, root: str | None) -> Encounter:
    encounter = Encounter(load(ruleset, root=root), options)
    history_of(encounter).place = finding.place_from_file(encounter.ruleset, path, root)
    with _locked(path) as real:
        if os.path.lexists(path):
            raise Error(f"{path} already exists, and is left as it is; choose another name")
        _write(real, encounter.to_json())
    return encounter


def rebind(path: Path, ruleset: str, root: str | None) -> Encounter:
    """For when the ruleset has moved, or play goes on under another."""
    rules = load(ruleset, root=root)
    with _locked(path) as real:
        encounter = reopened(_read(path), rules)
        history_of(encounter).place = finding.place_from_file(rules, path, root)
        _write(real, encounter.to_json())
    return encounter


def _read(path: Path) -> EncounterJson:
    try:
        return saving.validate(json.loads(decode(path.read_bytes())))
    except FileNotFoundError:
        raise Error(f'there is no encounter at {path}; start one with "new RULESET"', "not-found") from None
    except OSError as error:
        raise Error(f"{path} cannot be read: {error.strerror}") from None
    except (ValueError, Fault, RecursionError) as error:
        raise _about(path, saving.damaged(f"it is not JSON ({error})")) from None
    except Error as error:
        raise _about(path, error) from None


def open_file(path: Path) -> Encounter:
    data = _read(path)
    rules = finding.from_file(data["ruleset"], path)
    try:
        return reopened(data, rules)
    except Error as error:
        raise _about(path, error) from None


def _about(path: Path, error: Error) -> Error:
    return Error(f"{path}: {error}. The file is left as it is.", error.code)


@contextmanager
def changing(path: Path) -> Iterator[Encounter]:
    """Saves the encounter afterwards, if an action went through."""
    if not path.is_file():
        open_file(path)  # for its error, before a lock file is left beside nothing
    with _locked(path) as real:
        encounter = open_file(path)
        yield encounter
        if history_of(encounter).changes:
            _write(real, encounter.to_json())
            with suppress(OSError):
                _beside(real, "redo").unlink()


@contextmanager
def retracing(path: Path) -> Iterator[Encounter]:
    """For undo and redo. What was undone is no part of the encounter, so it waits in a hidden file beside it."""
    if not path.is_file():
        open_file(path)
    with _locked(path) as real:
        encounter = open_file(path)
        history = history_of(encounter)
        with suppress(OSError, ValueError, TypeError, KeyError):
            kept = json.loads(_beside(real, "redo").read_bytes())
            history.undone = [Undone(*each) for each in kept["undone"]] if kept["of"] == _digest(real) else []
        yield encounter
        _write(real, saving.validate(encounter.to_json()))
        with suppress(OSError):
            _beside(real, "redo").write_text(json.dumps({"of": _digest(real), "undone": history.undone}), "utf-8")


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name}.{ending}")


@contextmanager
def _locked(path: Path) -> Iterator[Path]:
    real = Path(os.path.realpath(path))
    try:
        with FileLock(_beside(real, "lock"), timeout=_LOCK_SECONDS):
            yield real
    except Timeout:
        raise Error(f"another program has held {path} for {_LOCK_SECONDS} seconds; nothing was changed") from None
    except OSError as error:
        hint = "; if another program has it open, close that" * isinstance(error, PermissionError)
        raise Error(f"{path} cannot be written: {error.strerror}{hint}; nothing was changed") from None


def _write(path: Path, data: EncounterJson) -> None:
    draft = _beside(path, "new")
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            file.write(_laid_out(data))
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while any program has the file open, as a reader, a virus scanner or a sync tool briefly does."""
    for pause in _PAUSES:
        try:
            return os.replace(draft, path)
        except PermissionError:
            time.sleep(pause)
    return os.replace(draft, path)


def _laid_out(data: Mapping[str, Any]) -> str:
    """A line for each character and each action, so that the file can be read and compared."""

    def part(value: Any) -> str:
        if isinstance(value, list) and value:
            return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        return json.dumps(value)

    return "{\n" + ",\n".join(f' "{key}": {part(value)}' for key, value in data.items()) + "\n}\n"
