"""A fight file: a ruleset, any options, the sides, and perhaps a day of several fights."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rulewright.api.encounters.encounter import Encounter, history_of
from rulewright.api.loading import load_file
from rulewright.api.rulesets import Ruleset, Values, program_of
from rulewright.characters.reading import PlacedFault, at, is_blank
from rulewright.compiler.loading import shipped
from rulewright.compiler.loading.layers import find_bundled, stack_parts
from rulewright.compiler.loading.yaml_tree import read_data_file, read_tree, source_of
from rulewright.language.budget import Budget
from rulewright.language.inputs import match_name, read_some
from rulewright.language.limits import DEFAULT_LIMITS, Limits
from rulewright.language.nodes import Map, Report, lone_text, plain
from rulewright.language.primitives import Routine
from rulewright.language.problems import Error, Fault, failure, listed, quoted, suggest
from rulewright.play.examples import act_in
from rulewright.play.scenes import Scene

from .lineups import CARRIED, Lineup

MOST_FIGHTS, MOST_IN_A_DAY = 20, 100
ANY_VALUE = "correct this value"
_KEYS = ("ruleset", "options", "sides", "day")
_SHAPE = "a fight file has ruleset: and then sides:, with each side's characters under it"
_DAY = 'each line is a fight, as in "- sides: {pack: {Wolf: {}}}", or what comes between, as in "- wait: 1 hour"'


@contextmanager
def reading(limits: Limits) -> Iterator[None]:
    """Turns a fault into an error, which is located if it is in a file."""
    try:
        with Budget(limits, 100 * limits.work):
            yield
    except PlacedFault as fault:
        problem = fault.node.place.problem(fault.code, fault.message, fault.hint or ANY_VALUE)
        raise failure([problem], "limit" if fault.code == "limit" else "bad-input") from None
    except Fault as fault:
        raise fault.as_error() from None


class FightFile:
    """It can be set up under another ruleset too, whose own stock characters and defaults then count.

    In place of a name it takes what a file would hold, as a mapping, whose `ruleset` may be a Ruleset.
    """

    def __init__(
        self,
        name: "str | os.PathLike[str] | Mapping[str, Any]",
        options: Values = None,
        *,
        root: "str | os.PathLike[str] | None" = None,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        self.path = None if isinstance(name, Mapping) else _find(name)
        tree = name if self.path is None else read_data_file(self.path, limits)[0]
        with reading(limits):
            self._tree = checked(tree, "this fight" if isinstance(name, Mapping) else os.fspath(name))
            self.ruleset = self._ruleset(root, limits)
        typed, saved = dict(options or {}), self._tree.get("options") or {}
        saved = saved if isinstance(saved, Mapping) else {}
        self._written = {key: value for key, value in saved.items() if not match_name(key, typed)}
        self.options = {**(plain(self._written) if self.path else self._written), **typed}
        day = self._tree.get("day", [])
        self.fights = [at for at, each in enumerate(day) if _is_fight(each)]
        """For a day, the places of its fights among its lines."""

    def _ruleset(self, root: "str | os.PathLike[str] | None", limits: Limits) -> Ruleset:
        if isinstance(given := self._tree.get("ruleset"), Ruleset):
            return given
        written, folder = ruleset_names(self._tree), self.path.parent if self.path else Path()
        parts = [part for each in written for part in stack_parts(each, folder)]
        names = tuple(str(part) if find_bundled(part) else str(folder / part) for part in parts)
        try:
            return Ruleset(load_file(names, root, limits))
        except Error as error:
            if error.code != "not-found":
                raise
            with at(written[0]):
                raise Fault("this ruleset cannot be found", str(error), "unreadable") from None

    def lineup(self, ruleset: Ruleset) -> Lineup:
        day = {at: self._tree["day"][at]["sides"] for at in self.fights}
        return Lineup(program_of(ruleset).characters, {CARRIED: self._tree["sides"], **day})

    def empty(self, ruleset: Ruleset, others: Mapping[str, Any] | None = None) -> Encounter:
        """With the options set. One that is among `others`, and that the ruleset lacks, is another ruleset's."""
        own = program_of(ruleset).options
        options = {
            name: value
            for name, value in self.options.items()
            if match_name(name.partition(".")[0], own) or not match_name(name.partition(".")[0], others or {})
        }
        for key in filter(options.__contains__, self._written):
            with at(self._written[key] if match_name(key, own) else key):
                read_some({key: options[key]}, own, ruleset.id, "option")
        return Encounter(ruleset, options)

    def interludes(self, carried: Encounter) -> list[Routine | None]:
        """What comes before each fight of a day."""
        history, routines = history_of(carried), list[Routine | None]()
        scene: Scene | None = None
        for line in self._tree["day"]:
            if _is_fight(line):
                routines.append(scene.task().routine if scene else None)
                scene = None
                continue
            scene = scene or Scene(history.program, history.cast)
            with at(line):
                try:
                    act_in(scene, lone_text(line, "day") if type(line) is str else line)
                except Error as error:
                    message, _, hint = str(error).partition("; ")
                    raise Fault(message, hint) from None
        return routines

    def encounter(self, ruleset: Ruleset | None = None) -> Encounter:
        """Of a day, its first fight. The rest is checked too."""
        ruleset = ruleset or self.ruleset
        with reading(program_of(ruleset).limits):
            lineup, found = self.lineup(ruleset), []
            for fight in [*self.fights, CARRIED]:
                found.append(encounter := self.empty(ruleset))
                encounter.add_party(lineup.party(fight))
            if self.fights:
                self.interludes(found[-1])
        return found[0]


def checked(tree: Any, name: str) -> Mapping[str, Any]:
    """As far as that can be done without its ruleset."""
    if not isinstance(tree, Mapping) or "sides" not in tree:
        keys = tree if isinstance(tree, Mapping) else {}
        if "clock" in keys:
            raise Error(f"{name} is an encounter; use: rulewright encounter {name} fight")
        if "day" in keys:
            raise Error(f"{name} has no sides; put those who go through the day under sides:, before day:")
        raise Error(f"{name} {'is a ruleset' if 'format' in keys else 'has no sides'}; {_SHAPE}")
    for key in tree:
        if key not in _KEYS:
            hint = suggest(key, _KEYS, f"a fight file has only {listed(_KEYS)}; put characters under a side")
            with at(key):
                raise Fault(f"a fight file has no key {quoted(key)}", hint, "unknown-key")
    if not (isinstance(options := tree.get("options"), Mapping) or is_blank(options)):
        with at(options):
            raise Fault("options must be a mapping", 'write a "name: value" line for each', "wrong-shape")
    if "day" in tree:
        with at(tree.key("day") if isinstance(tree, Map) else None):
            _check_day(tree["day"], tree["sides"])
    return tree


def _check_day(day: Any, carried: Any) -> None:
    if not (isinstance(day, list | tuple) or is_blank(day)):
        raise Fault("a day must be a list", _DAY, "wrong-shape")
    fights = [each for each in day or () if _is_fight(each)]
    if not fights:
        raise Fault("this day has no fight", _DAY, "wrong-shape")
    if len(fights) > MOST_FIGHTS or len(day) > MOST_IN_A_DAY:
        raise Fault(f"a day may have at most {MOST_FIGHTS} fights, and {MOST_IN_A_DAY} lines in all", "split it up")
    if isinstance(carried, Mapping) and len(carried) != 1:
        raise Fault("a day is lived by one side", "keep that one under the top sides, and put its foes under day")
    for line in day:
        if not isinstance(line, Mapping | str):
            with at(line):
                raise Fault("this is neither a fight nor an action", _DAY, "wrong-shape")
    for key in (key for each in fights for key in each if key != "sides"):
        with at(key):
            raise Fault(f"a day's fight has only sides, not {quoted(key)}", "start a new line with -", "unknown-key")


def _is_fight(line: Any) -> bool:
    return isinstance(line, Mapping) and "sides" in line


def ruleset_names(tree: Mapping[str, Any]) -> Sequence[str]:
    named = tree.get("ruleset")
    written: list[Any] = list(named) if isinstance(named, list) else [named]
    if not written or not all(isinstance(each, str) and not is_blank(each) for each in written):
        with at(next(iter(tree)) if named is None else named):
            raise Fault("a fight file must name its ruleset", "add ruleset: and an id or a file", "missing-key")
    return written


def read_fight(text: str) -> tuple[list[str], dict[str, Any]]:
    """The rulesets that a fight file's text names, and the rest of it."""
    report, tree = Report(), None
    with suppress(Report.Full):
        tree = read_tree(source_of("fight", text), DEFAULT_LIMITS, report)
    if tree is None or report.failed:
        raise failure(report.problems, "bad-input")
    with reading(DEFAULT_LIMITS):
        names = ruleset_names(fight := checked(tree, "this file"))
    return plain(names), {key: plain(fight[key]) for key in _KEYS[1:] if key in fight and not is_blank(fight[key])}


def sample_text(name: str) -> str:
    samples = shipped.bundled_fights()
    if (found := match_name(name, samples)) is None:
        raise Error(f"there is no sample fight {quoted(name)}; {suggest(name, samples)}", "not-found")
    return samples[found].read_text(encoding="utf-8")


def fight_text(ruleset: str | Sequence[str], fight: Mapping[str, Any]) -> str:
    """As a GM would write it, with a short sheet on one line."""
    import yaml

    with reading(DEFAULT_LIMITS):
        names = ruleset_names(whole := checked({**fight, "ruleset": ruleset}, "this fight"))
    kept = {"ruleset": names[0] if len(names) == 1 else names, **{k: whole[k] for k in _KEYS[1:] if whole.get(k)}}
    return yaml.safe_dump(_with_numbers(kept), default_flow_style=None, sort_keys=False, allow_unicode=True, width=110)


def _with_numbers(value: Any) -> Any:
    """So that what was read as text is not written in quotes."""
    if isinstance(value, Mapping):
        return {key: _with_numbers(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_with_numbers, value))
    is_whole = isinstance(value, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,8}", value)
    return int(value) if is_whole else {"true": True, "false": False}.get(value, value)


def _find(name: "str | os.PathLike[str]") -> Path:
    """A file wins over a bundled fight of the same name."""
    if not isinstance(name, str | os.PathLike):
        raise Error("a fight is named by a path, or by the name of one that is bundled")
    if os.path.isfile(name):
        return Path(name)
    bundled = shipped.bundled_fights()
    if found := match_name(os.fspath(name), bundled):
        return bundled[found]
    hint = suggest(os.fspath(name), bundled, f"give a fight file, or one of {listed(bundled, 'or')}")
    raise Error(f"there is no fight {quoted(os.fspath(name))}; {hint}", "not-found")
