"""Writes a finished run as an example."""

import json
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from rulewright.api.rulesets import Ruleset
from rulewright.language.problems import Error
from rulewright.play.runs import Result, run_of
from rulewright.reports.yaml_writing import OneLine, to_yaml

from .shapes import ExampleChange
from .yaml_edits import bare


def example_of(rules: Ruleset, run: ExampleChange, name: str) -> str:
    """As an item of a list."""
    play = rules.roll if run["part"] == "tables" else rules.run
    result = play(run["name"], run["inputs"], run["options"], run["answers"], run["dice"])
    if result.needs:
        raise Error("this run is not finished, so it cannot be kept as an example")
    example = {"name": name, "inputs": run["inputs"], "options": run["options"], "dice": result.dice}
    example = {key: value for key, value in {**example, "answers": result.answers}.items() if value}
    return to_yaml([_written({**example, "expect": {**result.outputs, **dict(_changed_sheets(result))}})])


def _changed_sheets(result: Result) -> Iterator[tuple[str, Any]]:
    before, after = run_of(result).task.cast, run_of(result).cast
    if before is None or after is None:
        return
    for name, described in result.characters.items():
        was, now = before.characters[name], after.characters[name]
        yield from ((f"{name}.{key}", described["sheet"][key]) for key in now.sheet if now.sheet[key] != was.sheet[key])
        had, has = ({each.name for each in who.conditions} for who in (was, now))
        yield from ((f"{name}.{condition}", condition in has) for condition in sorted(had ^ has))


def _written(value: Any) -> Any:
    if isinstance(value, dict):
        return {bare(key): _written(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return (list if any(isinstance(each, dict) for each in value) else OneLine)(map(_written, value))
    if value is None:
        return bare("none")
    return bare(value if isinstance(value, str | Fraction) else json.dumps(value, default=str).strip('"'))
