"""Arguments and flags that several commands share."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import click

from rulewright.compiler.loading import shipped
from rulewright.language.inputs import PLAIN_DASHES, match_name
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.nodes import Map, plain
from rulewright.language.problems import Error, quoted

from .terminal import complain

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda done, decorate: decorate(done), reversed(decorators), command)


root_flag = click.option("--root", metavar="FOLDER", help="The folder that extends and file paths must stay in.")
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
option_flag = click.option("--option", "options", multiple=True, metavar="NAME=VALUE", help="Set an option.")
answer_flag = click.option("--answer", "answers", multiple=True, metavar="NAME=VALUE", help="Answer a question.")
inputs_flag = click.option("--inputs", "inputs_file", metavar="FILE", help="Read inputs from a YAML or JSON file.")
seed_flag = click.option("--seed", type=int, help="Make the dice repeatable.")


def split_pair(pair: str) -> tuple[str, str]:
    name, equals, value = pair.partition("=")
    if not equals or not name.strip():
        raise Error(f"{quoted(pair)} should be written name=value, with no spaces round the =")
    return name.strip(), value


def read_pairs(pairs: Iterable[str], file: str | None = None) -> dict[str, Any]:
    """What is typed wins over what is in the file."""
    typed: dict[str, Any] = {}
    for name, value in map(split_pair, pairs):
        if match_name(name, typed):
            raise Error(f"{name} is given twice")
        typed[name] = value
    saved = read_mapping(file) if file else {}
    return {**{name: value for name, value in saved.items() if not match_name(name, typed)}, **typed}


def read_mapping(file: str) -> dict[str, Any]:
    from rulewright.compiler.loading.yaml_tree import read_data_file

    tree, report = read_data_file(Path(file), DEFAULT_LIMITS)
    for warning in report.problems:
        complain(str(warning), "yellow")
    if not isinstance(tree, Map):
        raise Error(f'{file} should hold a "name: value" line for each name')
    return dict(plain(tree))


def read_answers(pairs: Iterable[str]) -> dict[str, Any]:
    """An answer that is given once stands for every time; given again, the answers are taken in turn."""
    answers: dict[str, list[str]] = {}
    for name, value in map(split_pair, pairs):
        answers.setdefault(match_name(name, answers) or name, []).append(value)
    return {name: values[0] if len(values) == 1 else values for name, values in answers.items()}


def read_faces(text: str) -> list[int]:
    faces = text.translate(PLAIN_DASHES).replace(",", " ").split()
    for face in faces:
        if not re.fullmatch(r"[-+]?[0-9]{1,18}", face):
            raise Error(f"{quoted(face)} is not a die's face; give whole numbers, as in 10,4,7")
    return [100 if face == "00" else int(face) for face in faces]


def names_a_ruleset(words: Sequence[str]) -> bool:
    """Whether the words are RULESET NAME ..., and not an expression that the shell has split at its spaces."""
    if len(words) == 1 and (
        match_name(words[0].partition("+")[0], shipped.bundled_paths()) or words[0].endswith((".yaml", ".yml"))
    ):
        raise Error(f'say which of its procedures or tables; "rulewright show {words[0]}" lists them')
    named = len(words) > 1 and re.fullmatch(r"[^\W\d][\w -]*", words[1]) and words[1] not in ("if", "and", "or", "in")
    return bool(named) and not re.search(r"[-+*/(,<>=]$", words[0]) and words[1] != "not"
