"""odds and compare"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import click

from rulewright.analysis.odds.comparison import ComparisonJson
from rulewright.analysis.odds.comparison import compare as compare_odds
from rulewright.analysis.odds.results import Odds, OddsJson
from rulewright.analysis.odds.sweeps import cells, read_sweeps, split_at_commas
from rulewright.api import rulesets as api
from rulewright.characters.changes import Change, change_of, outcome
from rulewright.language.budget import Budget
from rulewright.language.inputs import match_name
from rulewright.language.problems import Error, Fault, quoted
from rulewright.language.values import Who, as_text, to_json
from rulewright.play.tasks import find_either, make_task
from rulewright.reports import odds_tables, svg
from rulewright.reports.figures import Side
from rulewright.reports.odds_tables import Case

from . import arguments
from .arguments import names_a_ruleset, read_answers, read_pairs
from .asking import progress_bar
from .terminal import complain, print_json, say, say_columns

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
    click.option(
        "--vary", multiple=True, metavar="NAME=0..10", help="Sweep an input or an option. Twice makes a grid."
    ),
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

    def report(self, cases: Sequence[Case], title: str, varied: Sequence[str] = ()) -> None:
        for warning in dict.fromkeys(each for case in cases for side in case.sides for each in side.odds.warnings):
            complain(f"warning: {warning}", "yellow")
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
    across: NotRequired[Any]


class _SweptComparisonJson(_ComparedJson):
    value: Any
    across: NotRequired[Any]


class _SweepJson(TypedDict):
    vary: str
    across: NotRequired[str]
    results: list[_SweptOddsJson | _SweptComparisonJson]


def _compared(sides: list[Side]) -> _ComparedJson:
    described: list[_LabelledOddsJson] = [{"label": side.label, **side.odds.to_json()} for side in sides]
    return {**compare_odds(sides[0].odds, sides[1].odds), "sides": described}


def _as_json(cases: Sequence[Case], varied: Sequence[str]) -> OddsJson | _ComparedJson | _SweepJson:
    if not varied:
        return _compared(cases[0].sides) if len(cases[0].sides) > 1 else cases[0].sides[0].odds.to_json()
    results: list[Any] = [
        {
            "value": to_json(value),
            **({} if across is None else {"across": to_json(across)}),
            **(_compared(sides) if len(sides) > 1 else sides[0].odds.to_json()),
        }
        for value, sides, across in cases
    ]
    if len(varied) > 1:
        return {"vary": varied[0], "across": varied[1], "results": results}
    return {"vary": varied[0], "results": results}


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
            if (change := change_of(name, value)).sign:
                name, value = change.path, self._after(change)
            is_option = match_name(name, api.program_of(self.rules).options) and not self.takes(name)
            values = parts["options" if is_option else "inputs"]
            values[match_name(name, values) or name] = value
        return _Subject(label or self.label, self.rules, self.procedure, **parts)

    def _after(self, change: Change) -> Any:
        """What `+=` or `-=` makes of an input or an option."""
        program = api.program_of(self.rules)
        task = make_task(program, find_either(program, self.procedure, self.inputs), self.inputs, self.options)
        declared, values = {**program.options, **task.routine.inputs}, {**task.options, **task.inputs}
        whole, _, part = change.path.partition(".")
        if task.cast and type(who := values.get(match_name(whole, values) or "")) is Who:
            declared, values, change = (
                task.cast.rules.stored,
                {**task.cast.character(who).sheet},
                change._replace(path=part),
            )
        try:
            with Budget(program.limits):
                return outcome(declared, values, change)
        except Fault as fault:
            raise fault.as_error() from None

    def takes(self, name: str) -> bool:
        return bool(
            match_name(name.partition(".")[0], find_either(api.program_of(self.rules), self.procedure, {}).inputs)
        )

    def without_what_only(self, other: "_Subject") -> "_Subject":
        """An input or an option that a house rule adds means nothing to its base."""
        own, others = (api.program_of(each.rules).options for each in (self, other))
        inputs = {name: value for name, value in self.inputs.items() if self.takes(name) or not other.takes(name)}
        options = {
            name: value for name, value in self.options.items() if match_name(name, own) or not match_name(name, others)
        }
        return _Subject(self.label, self.rules, self.procedure, inputs, options)

    def odds(self, **question: Any) -> Odds:
        return self.rules.odds(self.procedure, self.inputs, self.options, **question)


def _case(subjects: list[_Subject], swept: dict[str, Any], asking: Asking) -> Case:
    here = [each.changed(swept) for each in subjects]
    here = [each.without_what_only(other) for each, other in zip(here, reversed(here), strict=True)]
    value, across, *_ = *swept.values(), None, None
    return Case(value, [Side(each.label, asking.ask(each.odds)) for each in here], across)


def _report(subjects: list[_Subject], vary: tuple[str, ...], asking: Asking) -> None:
    sweeps, cases = read_sweeps(vary, "armour=0..10, armour=0..20:5 or weapon=1d6,1d8"), list[Case]()
    varied = [each.name for each in sweeps]
    for note in (note for each in sweeps for note in each.notes):
        complain(f"note: {note}", "yellow")
    every = cells(sweeps)
    with progress_bar("Working it out", len(every) if sweeps and not asking.simulate else None) as progress:
        for values in every:
            try:
                cases.append(_case(subjects, dict(zip(varied, values, strict=True)), asking))
            except Error as error:
                if not cases or error.problems:
                    raise
                setting = " and ".join(f"{name}={as_text(value)}" for name, value in zip(varied, values, strict=True))
                raise Error(f"with {setting}: {error.message}", error.code) from None
            if progress:
                progress(len(cases))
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
    vary: tuple[str, ...],
    root: str | None,
    **flags: Any,
) -> None:
    """Give the exact odds of dice, a procedure or a table."""
    asking = Asking(**flags)
    if asking.given and "=" in words:
        raise Error('put the whole test in quotes, and write == to compare, as in --given "harm == 5"')
    if names_a_ruleset(words):
        inputs = read_pairs(words[2:], inputs_file)
        _report([_Subject("", api.load(words[0], root=root), words[1], inputs, read_pairs(options))], vary, asking)
        return
    expression = " ".join(words)
    if vary or options or inputs_file or asking.wait or asking.answers:
        raise Error(f"{quoted(expression)} is an expression, so it has no inputs, options, questions or characters")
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
    vary: tuple[str, ...],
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
