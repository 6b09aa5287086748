"""How an encounter says which ruleset it is played under, and finds it again."""

import os
from pathlib import Path

from rulewright.api.rulesets import Ruleset, load, loaded_of, loads, program_of
from rulewright.compiler.loading import shipped
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.problems import Error, quoted

from .shapes import RulesetPlace, SavedRuleset


def is_bundled(ruleset: Ruleset) -> bool:
    return loaded_of(ruleset).parts == tuple(map(shipped.bundled_paths().get, ruleset.id.split("+")))


def place_in_data(ruleset: Ruleset, saved: SavedRuleset) -> RulesetPlace:
    """Where saved data says that its ruleset is, now that it goes on under this one."""
    place: RulesetPlace = {"bundled": is_bundled(ruleset)}
    for key in ("path", "root"):
        if key in saved:
            place[key] = saved[key]
    if "stack" in saved:
        place["stack"] = saved["stack"]
    if "source" in saved and not loaded_of(ruleset).parts:
        place["source"] = program_of(ruleset).sources[0].text
    return place


def place_from_file(ruleset: Ruleset, file: Path, root: str | None) -> RulesetPlace:
    """Paths are kept relative to the file, so that the two can be moved together."""
    folder, parts = Path(os.path.realpath(file)).parent, loaded_of(ruleset).parts
    place: RulesetPlace = {"bundled": is_bundled(ruleset)}
    if place["bundled"]:
        return place
    if len(parts) == 1:
        place["path"] = _relative(parts[0], folder)
    else:
        place["stack"] = [part.stem if shipped.bundled_name(part) else _relative(part, folder) for part in parts]
    if root:
        place["root"] = _relative(Path(root), folder)
    return place


def from_data(saved: SavedRuleset) -> Ruleset:
    """Saved data is not trusted with paths, so this finds only a bundled ruleset, or one whose text it holds."""
    if saved["bundled"] and all(part in shipped.bundled_paths() for part in saved["id"].split("+")):
        return load(saved["id"])
    if "source" in saved:
        return loads(saved["source"], name=saved["id"])
    raise Error(f"this encounter uses the ruleset {quoted(saved['id'])}, which must be given with it")


def from_file(saved: SavedRuleset, file: Path) -> Ruleset | None:
    """None if it is for `from_data` to find."""
    from rulewright.api.loading import load_file

    names = saved.get("stack", [saved["path"]] if "path" in saved else [])
    if saved["bundled"] or ("source" in saved and not names):
        return None
    folder, parts = Path(os.path.realpath(file)).parent, list[str]()
    for name in names:
        if "stack" in saved and name in shipped.bundled_paths():
            parts.append(name)
        elif os.path.isfile(folder / name):
            parts.append(_relative(folder / name, Path.cwd()))
        else:
            raise _lost(file, name)
    if not parts:
        raise _lost(file, saved["id"])
    root = folder / saved["root"].replace("\0", "") if "root" in saved else None
    return Ruleset(load_file(tuple(parts) if "stack" in saved else Path(parts[0]), root, DEFAULT_LIMITS))


def _lost(file: Path, name: str) -> Error:
    return Error(f'{file}: its ruleset {quoted(name)} cannot be found; say where it is with "use RULESET"', "not-found")


def _relative(place: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(os.path.realpath(place), folder)).as_posix()
    except ValueError:  # on another drive
        return os.path.realpath(place)
