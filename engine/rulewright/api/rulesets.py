"""The Python interface."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rulewright.compiler.program import Program
from rulewright.explanation import explain
from rulewright.language.limits import DEFAULT_LIMITS, Limits
from rulewright.language.problems import Error, Problem, failure
from rulewright.play.runs import Result, play
from rulewright.play.tasks import expression_task, find_procedure, find_table, make_task

if TYPE_CHECKING:
    from rulewright.analysis.odds.results import Odds
    from rulewright.compiler.loading.loader import Loaded, StrPath
    from rulewright.reports.catalogue import RulesetDescription

Values = Mapping[str, Any] | None
Progress = Callable[[int], object] | None


class Ruleset:
    """A loaded ruleset. It never changes, so threads can share it. Get one from `load` or `loads`."""

    __slots__ = ("_loaded", "_program")

    def __init__(self, loaded: "Loaded") -> None:
        if loaded.program is None:
            errors = [problem for problem in loaded.problems if problem.severity == "error"]
            raise failure(errors, "limit" if any(each.code == "limit" for each in errors) else "bad-ruleset")
        self._loaded = loaded
        self._program: Program = loaded.program

    @property
    def id(self) -> str:
        return self._program.id

    @property
    def name(self) -> str:
        return str(self._program.tree["name"])

    @property
    def version(self) -> str | None:
        return self._program.identity["version"]

    @property
    def digest(self) -> str:
        """Changes whenever the text of the ruleset, or of anything that it extends, does."""
        return self._program.digest

    @property
    def problems(self) -> list[Problem]:
        """The warnings that it loaded with."""
        return list(self._loaded.problems)

    def describe(self) -> "RulesetDescription":
        """Its options, procedures, tables, sheet and conditions, ready for JSON."""
        from rulewright.reports.catalogue import describe

        return describe(self._program)

    def run(
        self,
        procedure: str,
        inputs: Values = None,
        options: Values = None,
        answers: Values = None,
        dice: Sequence[int] | None = None,
        seed: int | None = None,
        defaults: bool = False,
    ) -> Result:
        task = make_task(self._program, find_procedure(self._program, procedure), inputs, options)
        return play(task, answers, dice, seed, defaults, explainer=explain)

    def roll(
        self,
        table: str,
        inputs: Values = None,
        options: Values = None,
        answers: Values = None,
        dice: Sequence[int] | None = None,
        seed: int | None = None,
        defaults: bool = False,
    ) -> Result:
        """Rolls on a table, or with the input `key`, finds that row. The outputs are the row's columns."""
        task = make_task(self._program, find_table(self._program, table, inputs), inputs, options)
        return play(task, answers, dice, seed, defaults, explainer=explain)

    def odds(
        self,
        procedure: str,
        inputs: Values = None,
        options: Values = None,
        answers: Values = None,
        of: Sequence[str] | None = None,
        *,
        given: str | None = None,
        wait: str | int | None = None,
        simulate: int | None = None,
        seed: int | None = None,
        progress: Progress = None,
    ) -> "Odds":
        """The odds of a procedure or a table. With `wait`, that much time then passes for its characters.

        Each item of `of` is an output, a character's field or an expression. `given` is an expression too, and
        keeps only the runs in which it holds.
        """
        from rulewright.analysis.odds.questions import procedure_question

        return procedure_question(self._program, procedure, inputs, options, of, wait, given=given).answer(
            answers, simulate, seed, progress
        )

    def table_odds(
        self,
        table: str,
        inputs: Values = None,
        options: Values = None,
        answers: Values = None,
        of: Sequence[str] | None = None,
        *,
        given: str | None = None,
        simulate: int | None = None,
        seed: int | None = None,
        progress: Progress = None,
    ) -> "Odds":
        """The odds of a table, even where a procedure has the same name."""
        from rulewright.analysis.odds.questions import procedure_question

        routine = find_table(self._program, table, inputs)
        return procedure_question(self._program, routine, inputs, options, of, None, given=given).answer(
            answers, simulate, seed, progress
        )

    def __repr__(self) -> str:
        return f"<Ruleset {self.id}>"


def program_of(ruleset: Ruleset) -> Program:
    """For the rest of the engine. It is no attribute, since every public one is promised to users."""
    return ruleset._program


def loaded_of(ruleset: Ruleset) -> "Loaded":
    return ruleset._loaded


def load(ruleset: "StrPath", *, root: "StrPath | None" = None, limits: Limits = DEFAULT_LIMITS) -> Ruleset:
    """A bundled id, or a path. Files that it names must be inside `root`: by default, its own folder."""
    from .loading import load_file

    return Ruleset(load_file(ruleset, root, limits))


def loads(text: str, *, name: str = "<text>", limits: Limits = DEFAULT_LIMITS) -> Ruleset:
    """A ruleset given as text. It may extend a bundled one, but reads no file."""
    from .loading import load_text

    return Ruleset(load_text(text, name, limits))


def check(ruleset: "StrPath", *, root: "StrPath | None" = None, limits: Limits = DEFAULT_LIMITS) -> list[Problem]:
    """Every error and warning, without running anything."""
    from .loading import load_file

    return load_file(ruleset, root, limits, whole=True).problems


def roll(
    expression: str, dice: Sequence[int] | None = None, seed: int | None = None, *, limits: Limits = DEFAULT_LIMITS
) -> Result:
    return play(expression_task(_text(expression), limits), None, dice, seed, explainer=explain)


def odds(
    expression: str,
    *,
    of: Sequence[str] | None = None,
    given: str | None = None,
    simulate: int | None = None,
    seed: int | None = None,
    progress: Progress = None,
    limits: Limits = DEFAULT_LIMITS,
) -> "Odds":
    """The odds of a dice expression, as the one output `value`, which `of` and `given` may read."""
    from rulewright.analysis.odds.questions import dice_question

    return dice_question(expression_task(_text(expression), limits), of, given).answer(None, simulate, seed, progress)


def _text(expression: object) -> str:
    if not isinstance(expression, str):
        raise Error('an expression must be text, such as "2d6 + 1"')
    return expression
