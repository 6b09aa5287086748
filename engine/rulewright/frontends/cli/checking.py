"""check and test"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NotRequired

import click
from typing_extensions import TypedDict

from rulewright.api.loading import load_file
from rulewright.api.testing import Outcome, Tested, run_examples
from rulewright.compiler.loading.folders import is_fight_file, ruleset_files, rulesets_near
from rulewright.compiler.loading.loader import Loaded
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.primitives import Mark
from rulewright.language.problems import Error, Problem, ProblemJson, counted, printable

from .arguments import root_flag, together
from .terminal import print_json, say

_shared = together(
    click.argument("paths", nargs=-1, required=True, metavar="PATH..."),
    click.option("--format", "style", type=click.Choice(["text", "json", "github"]), default="text"),
    click.option("--changed", is_flag=True, help="Each PATH is a file that changed: take the rulesets that read it."),
    root_flag,
)


class UnreachedJson(TypedDict):
    """A step, branch or row that no example reaches."""

    file: str
    line: int
    kind: str
    message: str


class ExampleReport(TypedDict):
    """An example's outcome, with the ruleset that it was run under."""

    ruleset: str
    name: str
    file: str
    line: int
    status: str
    differences: list[str]


class TestReport(TypedDict):
    """What `test --format json` prints."""

    examples: list[ExampleReport]
    problems: list[ProblemJson]
    passed: int
    failed: int
    changed: int
    unreached: NotRequired[list[UnreachedJson]]


def _load_all(paths: Sequence[str], root: str | None, changed: bool) -> Iterator[tuple[str, Loaded]]:
    if changed:
        files = {Path(path).resolve() for path in paths}
        near = ((str(each), load_file(each, root, DEFAULT_LIMITS, whole=True)) for each in rulesets_near(paths))
        yield from ((path, loaded) for path, loaded in near if not files.isdisjoint(loaded.paths))
        return
    for path, folder in dict.fromkeys(ruleset_files(paths)):
        yield path, load_file(Path(path) if folder else path, root or folder, DEFAULT_LIMITS, whole=True)


@click.command()
@_shared
def check(paths: tuple[str, ...], style: str, changed: bool, root: str | None) -> int:
    """Find every problem in rulesets, without running them. A PATH may be a folder, or a fight file."""
    fights = [] if changed else [path for path in paths if is_fight_file(Path(path))]
    loaded = [each.problems for _, each in _load_all([path for path in paths if path not in fights], root, changed)]
    loaded += [_problems_of_fight(path, root) for path in fights]
    problems = list(dict.fromkeys(problem for each in loaded for problem in each))
    errors = sum(problem.severity == "error" for problem in problems)
    if style == "json":
        print_json({"problems": [problem.to_json() for problem in problems]})
    else:
        _print_problems(problems, style)
        found = (
            f"{counted(errors, 'error')} and {counted(len(problems) - errors, 'warning')}"
            if problems
            else "No problems"
        )
        say(f"{found} in {counted(len(loaded), 'file' if fights else 'ruleset')}.", bold=True)
    return int(errors > 0)


def _problems_of_fight(path: str, root: str | None) -> list[Problem]:
    from rulewright.api.fights.files import FightFile

    try:
        FightFile(path, root=root).encounter()
    except Error as error:
        return error.problems or [Problem(path, 1, 1, "error", "bad-value", error.message, "correct the fight file")]
    return []


def _print_problems(problems: Sequence[Problem], style: str) -> None:
    for problem in problems:
        if style == "github":
            place = {"file": problem.file, "line": problem.line, "col": problem.column, "title": problem.code}
            _annotate(problem.severity, place, f"{problem.message}\n{problem.hint}")
        else:
            heading, _, rest = str(problem).partition("\n")
            say(heading, fg="red" if problem.severity == "error" else "yellow")
            say(rest + "\n")


def _annotate(level: str, place: dict[str, Any], message: str) -> None:
    """A GitHub workflow command."""

    def escaped(text: object, special: str) -> str:
        return "".join(f"%{ord(each):02X}" if each in special else each for each in printable(str(text)))

    properties = ",".join(key + "=" + escaped(value, "%\n:,") for key, value in place.items())
    say(f"::{level} {properties}::" + escaped(message, "%\n"))


class _Suite(NamedTuple):
    path: str
    errors: list[Problem]
    tested: Tested

    def count(self, status: str) -> int:
        return sum(outcome.status == status for outcome in self.tested.outcomes)


@click.command()
@_shared
@click.option("--coverage", is_flag=True, help="List the steps, branches and rows that no example reaches.")
@click.option("--junit", metavar="FILE", help="Also write the results as JUnit XML.")
def test(paths: tuple[str, ...], style: str, changed: bool, root: str | None, coverage: bool, junit: str | None) -> int:
    """Run the examples in rulesets. A PATH may be a folder."""
    suites = []
    for path, loaded in _load_all(paths, root, changed):
        errors = [problem for problem in loaded.problems if problem.severity == "error"]
        suites.append(_Suite(path, errors, run_examples(loaded.program) if loaded.program else Tested([], [])))
    if junit:
        Path(junit).write_bytes(_junit(suites))
    if style == "json":
        print_json(_as_json(suites, coverage))
    else:
        for suite in suites:
            _print_suite(suite, style, coverage)
    return int(any(suite.errors or suite.count("failed") for suite in suites))


def _unreached(mark: Mark) -> str:
    what = {"step": f"the step {mark.id or mark.verb}", "branch": f"the {mark.title} of this {mark.verb}"}
    return f"no example reaches {what.get(mark.kind, mark.title)}, in {mark.within}"


def _example_json(ruleset: str, outcome: Outcome) -> ExampleReport:
    return {
        "ruleset": ruleset,
        "name": outcome.name,
        "file": outcome.file,
        "line": outcome.line,
        "status": outcome.status,
        "differences": outcome.differences,
    }


def _as_json(suites: list[_Suite], coverage: bool) -> TestReport:
    report: TestReport = {
        "examples": [_example_json(suite.path, each) for suite in suites for each in suite.tested.outcomes],
        "problems": [problem.to_json() for suite in suites for problem in suite.errors],
        "passed": sum(suite.count("passed") for suite in suites),
        "failed": sum(suite.count("failed") for suite in suites),
        "changed": sum(suite.count("changed") for suite in suites),
    }
    if coverage:
        report["unreached"] = [
            {"file": mark.place.source.name, "line": mark.place.line, "kind": mark.kind, "message": _unreached(mark)}
            for suite in suites
            for mark in suite.tested.unreached
        ]
    return report


def _print_suite(suite: _Suite, style: str, coverage: bool) -> None:
    _print_problems(suite.errors, style)
    for outcome in suite.tested.outcomes:
        if outcome.status != "passed":
            _print_outcome(outcome, style)
    for mark in suite.tested.unreached if coverage else ():
        if style == "github":
            _annotate("notice", {"file": mark.place.source.name, "line": mark.place.line}, _unreached(mark))
        else:
            say(f"{mark.place}: {_unreached(mark)}", fg="yellow")
    counts = [f"{suite.count('passed')} passed", f"{suite.count('failed')} failed"]
    counts += [f"{suite.count('changed')} of the base's changed"] * bool(suite.count("changed"))
    if coverage:
        counts.append(f"{len(suite.tested.unreached)} not reached" if suite.tested.unreached else "everything reached")
    verdict = "cannot be tested until its errors are mended" if suite.errors else ", ".join(counts)
    say(f"{suite.path}: {verdict}", fg="red" if suite.errors or suite.count("failed") else "green")


def _print_outcome(outcome: Outcome, style: str) -> None:
    failed = outcome.status == "failed"
    if style == "github":
        place = {"file": outcome.file, "line": outcome.line, "title": outcome.name}
        _annotate("error" if failed else "notice", place, "\n".join(outcome.differences))
        return
    say(f"{outcome.file}:{outcome.line}: {outcome.status}: {outcome.name}", fg="red" if failed else "yellow")
    for line in "\n".join(outcome.differences).split("\n"):
        say(f"    {line}")


def _junit(suites: list[_Suite]) -> bytes:
    from xml.etree.ElementTree import Element, SubElement, indent, tostring

    top = Element("testsuites")
    for suite in suites:
        name, outcomes = printable(suite.path), suite.tested.outcomes
        counts = {
            "failures": suite.count("failed"),
            "skipped": suite.count("changed"),
            "errors": int(bool(suite.errors)),
        }
        counts["tests"] = len(outcomes) + counts["errors"]
        element = SubElement(top, "testsuite", {key: str(count) for key, count in counts.items()}, name=name)
        if suite.errors:
            case = SubElement(element, "testcase", classname=name, name="the ruleset loads")
            SubElement(case, "error", message=printable(suite.errors[0].message)).text = "\n".join(
                map(str, suite.errors)
            )
        for outcome in outcomes:
            place = {"file": printable(outcome.file), "line": str(outcome.line)}
            case = SubElement(element, "testcase", place, classname=name, name=printable(outcome.name))
            if outcome.differences:
                kind = "failure" if outcome.status == "failed" else "skipped"
                SubElement(case, kind, message=printable("; ".join(outcome.differences)))
    indent(top)
    return bytes(tostring(top, encoding="utf-8", xml_declaration=True))
