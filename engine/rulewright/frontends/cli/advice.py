"""advise, and the --advise of an encounter's actions"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import arguments
from .asking import progress_bar, rows_as_they_come
from .fight import habit_flag, say_blocks
from .terminal import print_json

if TYPE_CHECKING:
    from rulewright.api.encounters.encounter import Encounter
    from rulewright.api.fights.advice import Advice
    from rulewright.play.runs import Result

advise_flag = arguments.together(
    click.option("--advise", is_flag=True, help="At a question, give each answer's chance to win the fight."),
    click.option("--runs", type=int, metavar="N", help="With --advise, play N fights for each answer."),
)


def advice_on(
    encounter: "Encounter", paused: "Result | None", runs: int | None = None, seed: int | None = None, **terms: Any
) -> "Advice":
    from rulewright.analysis.fights.odds import DEFAULT_RUNS
    from rulewright.api.fights.advice import Dilemma
    from rulewright.reports.advice import row_in_words

    dilemma = Dilemma(encounter, paused, **terms)
    show = rows_as_they_come(planned := dilemma.planned(runs or DEFAULT_RUNS))
    with progress_bar("Fighting", planned) as progress:
        return dilemma.advice(
            runs, seed, progress, so_far=lambda advice: show(row_in_words(advice, each) for each in advice.choices)
        )


def print_advice(advice: "Advice | None") -> None:
    if advice:
        from rulewright.reports import advice as wording

        say_blocks(
            [*[[]] * bool(advice.question), [wording.headline(advice)], wording.table(advice), wording.summary(advice)]
        )


@click.command()
@arguments.answer_flag
@habit_flag
@click.option("--runs", type=int, metavar="N", help="Play N fights for each choice (2,000).")
@arguments.seed_flag
@click.option("--rounds", type=int, default=100, metavar="N", help="Call a fight undecided after N rounds (100).")
@arguments.json_flag
@click.option("--svg", "svg_file", metavar="FILE", help="Also write a chart.")
@click.pass_obj
def advise(file: Path, /, answers: tuple[str, ...], as_json: bool, svg_file: str | None, **asked: Any) -> None:
    """Give the chance to win after each action that whoever has the turn could take. Nothing changes."""
    from rulewright.reports.fight_charts import advice_chart

    from .encounter_playing import opened

    advice = advice_on(opened(file), None, answers=arguments.read_answers(answers), **asked)
    if as_json:
        print_json(advice.to_json())
    else:
        print_advice(advice)
    if svg_file:
        Path(svg_file).write_text(advice_chart(advice, file.stem), encoding="utf-8")
