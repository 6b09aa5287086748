"""Where a house rule breaks its base, the house rule is the file to mend, so the error is moved there."""

from collections.abc import Iterator
from typing import NamedTuple

from rulewright.language.nodes import Map, Text, items, section
from rulewright.language.problems import Problem, quoted

from .layers import Layer


class _Cause(NamedTuple):
    key: Text
    sign: str
    """What the base's error says, if this is its cause."""
    code: str
    message: str
    """It follows the place in the base."""
    hint: str


def traced_to_house_rules(problems: list[Problem], layers: list[Layer]) -> list[Problem]:
    """Each cause is told once, with the first place that it breaks."""
    causes = [(cause, {each.name for each in layer.inherited}) for layer in layers for cause in _causes(layer.tree)]
    traced: dict[object, Problem] = {}
    for problem in problems:
        cause = next((each for each, bases in causes if problem.file in bases and each.sign in problem.message), None)
        if cause and problem.severity == "error":
            message = f"{problem.file}:{problem.line} {cause.message}"
            traced.setdefault(cause.key.place, cause.key.place.problem(cause.code, message, cause.hint))
        else:
            traced[problem] = problem
    return list(traced.values())


def _causes(tree: Map) -> Iterator[_Cause]:
    for table in (each for each in section(tree, "tables").values() if isinstance(each, Map)):
        for key in items(table, "remove"):
            message, hint = f"still uses the row {quoted(key)}", "keep the row, or also change what uses it"
            yield _Cause(key, quoted(key), "row-in-use", message, hint)
    if tree.place.source.sealed_with:
        return
    for key in section(tree, "options"):
        message = f"has {quoted(key)} as one of its words"
        yield _Cause(key, f"{quoted(key)} is both a variable", "word-or-variable", message, "rename your option")
    for owner in (*section(tree, "conditions").values(), *section(tree, "features").values()):
        for key in section(owner, "modifiers") if isinstance(owner, Map) else ():
            field = key.partition(".")[0]
            message = f"changes {field} as play goes on, which would make this modifier permanent"
            hint = "modify a field that steps only read, such as a maximum; or change this one with set, in a trigger"
            yield _Cause(key, f"modifies {field},", "modified-value", message, hint)
