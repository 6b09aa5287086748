"""Hands a table file to the readers, with the loader's own ways of reading text and YAML."""

import dataclasses
from functools import partial
from typing import Any

from rulewright.language.limits import Limits
from rulewright.language.nodes import Map, Report, Seq
from rulewright.language.problems import Fault
from rulewright.readers.formats import Plumbing, read_file
from rulewright.readers.found import Findings

from .text_files import decode, tidy
from .yaml_tree import read_tree, source_of


def read_tables(data: bytes, file: str, limits: Limits, findings: Findings) -> str:
    """Adds what it finds to `findings`, and returns the file's text, for showing lines from."""
    plumbing = Plumbing(lambda data: tidy(decode(data)), partial(_read_yaml, file, limits))
    return read_file(data, file, limits, findings, plumbing)


def _read_yaml(file: str, limits: Limits, text: str) -> Any:
    report = Report()
    try:
        tree = read_tree(
            source_of(file, text), dataclasses.replace(limits, yaml_values=10 * limits.yaml_values), report
        )
    except Report.Full:
        tree = None
    if report.failed:
        problem = next(each for each in report.problems if each.severity == "error")
        raise Fault(f"line {problem.line}: {problem.message}", problem.hint, "bad-table")
    return _with_nulls(tree)


def _with_nulls(node: Any) -> Any:
    if isinstance(node, Map):
        return {str(key): _with_nulls(value) for key, value in node.items()}
    return list(map(_with_nulls, node)) if isinstance(node, Seq) else None if node.is_blank else str(node)
