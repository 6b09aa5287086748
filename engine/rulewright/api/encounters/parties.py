"""Reads a party from a YAML file or a table file."""

import os
from pathlib import Path

from rulewright.compiler.loading import shipped
from rulewright.compiler.loading.text_files import is_table_file, read_bytes
from rulewright.compiler.loading.yaml_tree import read_data_file
from rulewright.compiler.program import Program
from rulewright.language.budget import Budget
from rulewright.language.inputs import match_name
from rulewright.language.nodes import Map, Report
from rulewright.language.problems import Error, Fault, Problem, failure


def read_party(file: "str | os.PathLike[str]", program: Program) -> tuple[Map, list[Problem]]:
    """The party, whose nodes know where they were written, and any warnings. A bundled fight goes by its name."""
    path = Path(file)
    if not os.path.exists(path) and (fight := match_name(file, shipped.bundled_fights())):
        path = shipped.bundled_fights()[fight]
    tree, report = _read_table(path, program) if is_table_file(path.name) else read_data_file(path, program.limits)
    if not isinstance(tree, Map):
        raise Error(f'{path} should hold a "name: sheet" line for each character, as in Ada: {{}}')
    return tree, report.problems


def _read_table(path: Path, program: Program) -> tuple[Map, Report]:
    from rulewright.compiler.loading.sheet_files import read_sheets

    report, limits = Report(), program.limits
    try:
        with Budget(limits):
            party = read_sheets(read_bytes(path, limits), str(path), program.characters.stored, limits, report)
    except Fault as fault:
        raise fault.about(f"{path}:").as_error() from None
    except Report.Full:
        pass
    if report.failed:
        raise failure(report.problems, "bad-input")
    return party, report
