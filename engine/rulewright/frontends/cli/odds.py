"""odds and compare"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

import click

from rulewright.analysis.odds.comparison import ComparisonJson
from rulewright.analysis.odds.comparison import compare as compare_odds
from rulewright.analysis.odds.results import Odds, OddsJson
from rulewright.analysis.odds.sweeps import read_sweep
from rulewright.api import rulesets as api
from rulewright.language.inputs import match_name
from rulewright.language.problems import Error, quoted
from rulewright.language.values import as_text, to_json
from rulewright.play.tasks import find_either
from rulewright.reports import odds_tables, svg
from rulewright.reports.figures import Side
from rulewright.reports.odds_tables import Case

from . import arguments
from .arguments import names_a_ruleset, read_answers, read_pairs
from .asking import once, progress_bar, split_at_commas
from .terminal import print_json, say, say_columns

Ask = Callable[..., Odds]

asking_flags = arguments.together(
    click.option("--of", multiple=True, metavar="WHAT", help='Only this output; or Ada.health, or "harm >= 5".'),
    click.option(
        "--given", multiple=True, metavar="TEST", help='Count only the runs in which this holds, as in "harm > 0".'
    ),
    arguments.answer_flag,
    click.option("--wait", metavar="TIME", help='Let time pass for the characters afterwards, as in "3 rounds".'),
    click.option("--simulate", type=int, metavar="N", help="Estimate from N runs, instead of working it out."),
    arguments.seed_flag,
    click.option("--format", "style", type=click.Choice(["text", "json", "csv", "markdown"]), default="text"),
    arguments.json_flag,
    click.option("--csv", "as_csv", is_flag=True, help="Print CSV."),
    click.option("--svg", "svg_file", metavar="FILE", help="Also write a chart."),
)
_ruleset_flags = arguments.together(
    arguments.inputs_flag,
    arguments.option_flag,
    once("--vary", "NAME=0..10", "Sweep an input or an option over a range or a list."),
    asking_flags,
    arguments.root_flag,
)


@dataclass
class Asking:
    """The flags of a command that gives odds."""

    of: tuple[str, ...]
    given: tuple[str, ...]
    answers: tuple[str, ...]
    wait: str | None
    simulate: int | None
    seed: int | None
    style: str
    as_json: bool
    as_csv: bool
    svg_file: str | None

    def ask(self, question: Ask) -> Odds:
        of = split_at_commas(self.of) or None
        tests = [f"({each})" for each in self.given] if len(self.given) > 1 else self.given
        with progress_bar("Simulating", self.simulate) as progress:
            odds = question(
                answers=read_answers(self.answers),
                of=of,
                given=" and ".join(tests) if tests else None,
                wait=self.wait,
                simulate=self.simulate,
                seed=self.seed,
                progress=progress,
            )
        self.seed = odds.seed  # the same dice for every side, so that a difference is not just noise
        return odds

    def report(self, cases: Sequence[Case], title: str, varied: str | None = None) -> None:
        if self.svg_file:
            Path(self.svg_file).write_text(svg.chart(cases, varied, title), encoding="utf-8")
        style = "json" if self.as_json else "csv" if self.as_csv else self.style
        if style == "json":
            print_json(_as_json(cases, varied))
        elif style != "text":
            say((odds_tables.as_csv if style == "csv" else odds_tables.as_markdown)(cases, varied).rstrip("\n"))
        else:
            for number, grid in enumerate(odds_tables.grids(cases, varied)):
                say("\n" * bool(number) + grid.title, bold=True)
                say_columns(grid.header, grid.rows, right=True)
            for number, note in enumerate(odds_tables.notes(cases, varied)):
                say("\n" * (not number) + note)


class _LabelledOddsJson(OddsJson):
    label: str


class _ComparedJson(ComparisonJson):
    sides: list[_LabelledOddsJson]


class _SweptOddsJson(OddsJson):
    value: Any


class _SweptComparisonJson(_ComparedJson):
    value: Any


class _SweepJson(TypedDict):
    vary: str
    results: list[_SweptOddsJson | _SweptComparisonJson]


def _compared(sides: list[Side]) -> _ComparedJson:
    described: list[_LabelledOddsJson] = [{"label": side.label, **side.odds.to_json()} for side in sides]
    return {**compare_odds(sides[0].odds, sides[1].odds), "sides": described}


def _as_json(cases: Sequence[Case], varied: str | None) -> OddsJson | _ComparedJson | _SweepJson:
    if not varied:
        return _compared(cases[0].sides) if len(cases[0].sides) > 1 else cases[0].sides[0].odds.to_json()
    results: list[_SweptOddsJson | _SweptComparisonJson] = []
    for value, sides in cases:
        if len(sides) > 1:
            results.append({"value": to_json(value), **_compared(sides)})
        else:
            results.append({"value": to_json(value), **sides[0].odds.to_json()})
    return {"vary": varied, "results": results}


@dataclass
class _Subject:
    """One side of a comparison."""

    label: str
    rules: api.Ruleset
    procedure: str
    inputs: dict[str, Any]
    options: dict[str, Any]

    def changed(self, changes: dict[str, Any], label: str = "") -> "_Subject":
        """Each name is an input if the procedure has one so called, and otherwise an option."""
        parts = {"inputs": dict(self.inputs), "options": dict(self.options)}
        for name, value in changes.items():
            is_option = match_name(name, self.rules._program.options) and not self.takes(name)
            values = parts["options" if is_option else "inputs"]
            values[match_name(name, values) or name] = value
        return _Subject(label or self.label, self.rules, self.procedure, **parts)

    def takes(self, name: str) -> bool:
        return bool(match_name(name.partition(".")[0], find_either(self.rules._program, self.procedure, {}).inputs))

    def without_what_only(self, other: "_Subject") -> "_Subject":
        """An input or an option that a house rule adds means nothing to its base."""
        own, others = (each.rules._program.options for each in (self, other))
        inputs = {name: value for name, value in self.inputs.items() if self.takes(name) or not other.takes(name)}
        options = {
            name: value for name, value in self.options.items() if match_name(name, own) or not match_name(name, others)
        }
        return _Subject(self.label, self.rules, self.procedure, inputs, options)

    def odds(self, **question: Any) -> Odds:
        return self.rules.odds(self.procedure, self.inputs, self.options, **question)


def _report(subjects: list[_Subject], vary: str | None, asking: Asking) -> None:
    varied, values = read_sweep(vary, "armour=0..10 or weapon=1d6,1d8") if vary else (None, [None])
    cases = []
    for value in values:
        here = [each.changed({varied: value}) if varied else each for each in subjects]
        here = [each.without_what_only(other) for each, other in zip(here, reversed(here), strict=True)]
        try:
            cases.append(Case(value, [Side(each.label, asking.ask(each.odds)) for each in here]))
        except Error as error:
            if not cases or error.problems:
                raise
            raise Error(f"with {varied}={as_text(value)}: {error.message}", error.code) from None
    first = subjects[0]
    given = (f"{name}={value}" for name, value in {**first.inputs, **first.options}.items())
    asking.report(cases, " ".join([first.procedure, *given]), varied)


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="EXPRESSION | RULESET PROCEDURE [NAME=VALUE]...")
@_ruleset_flags
def odds(
    words: tuple[str, ...],
    inputs_file: str | None,
    options: tuple[str, ...],
    vary: str | None,
    root: str | None,
    **flags: Any,
) -> None:
    """Give the exact odds of dice, a procedure or a table."""
    asking = Asking(**flags)
    if names_a_ruleset(words):
        inputs = read_pairs(words[2:], inputs_file)
        _report([_Subject("", api.load(words[0], root=root), words[1], inputs, read_pairs(options))], vary, asking)
        return
    expression = " ".join(words)
    if vary or options or inputs_file or asking.wait or asking.answers:
        raise Error(f"{quoted(expression)} is an expression, so it has no inputs, options, questions or characters")
    arguments.warn_about(expression)
    found = asking.ask(lambda answers, wait, **question: api.odds(expression, **question))
    asking.report([Case(None, [Side("", found)])], expression)


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="RULESET [RULESET] PROCEDURE [NAME=VALUE]...")
@click.option("--versus", multiple=True, metavar="NAME=VALUE", help="An input or an option for the second side only.")
@_ruleset_flags
def compare(
    words: tuple[str, ...],
    versus: tuple[str, ...],
    inputs_file: str | None,
    options: tuple[str, ...],
    vary: str | None,
    root: str | None,
    **flags: Any,
) -> None:
    """Compare the odds of two rulesets, or of one with something changed."""
    named = [word for word in words if "=" not in word]
    if len(named) != 3 and not (len(named) == 2 and versus):
        raise Error("give two rulesets and a procedure; or one ruleset, a procedure and --versus NAME=VALUE")
    inputs = read_pairs((word for word in words if "=" in word), inputs_file)
    loaded = [api.load(name, root=root) for name in named[:-1]]
    first, second = (
        _Subject(each.id, each, named[-1], inputs, read_pairs(options)) for each in (loaded[0], loaded[-1])
    )
    if first.label == second.label and named[0] != named[-2]:
        first.label, second.label = named[:2]
    label = " ".join([*[second.label] * (first.label != second.label), *versus])
    _report([first, second.changed(read_pairs(versus), label)], vary, Asking(**flags))
