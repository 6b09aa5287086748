"""fight, and the flags that `encounter FILE fight` shares with it"""

import re
import shutil
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rulewright.language.problems import printable

from . import arguments
from .asking import once, progress_bar, rows_as_they_come
from .terminal import complain, paint, print_json, say, say_painted

if TYPE_CHECKING:
    from rulewright.api.fights.studies import FightStudy, Subject
    from rulewright.reports.fight_stories import FightStory
    from rulewright.reports.fight_tables import Table
    from rulewright.reports.fights import Block

_BAR, _PIPED_WIDTH = 20, 110

habit_flag = click.option(
    "--when", multiple=True, metavar="NAME=TEST", help="Answer a question by a test, as in spend='harm >= 5'."
)
fight_flags = arguments.together(
    click.option("--set", "changes", multiple=True, metavar="Ogre.hp=90", help="Change it, for this question only."),
    click.option("--versus", multiple=True, metavar="WHAT", help="Compare with another ruleset, or with a change."),
    click.option(
        "--vary",
        multiple=True,
        metavar="Ork.copies=3..8",
        help="Sweep copies, a field or an option. Twice makes a grid.",
    ),
    once("--target", "SIDE=70%", "With one --vary, find the value that comes nearest to this chance."),
    click.option("--of", multiple=True, metavar="Ada.health", help="Add how a field or a condition stands at the end."),
    click.option("--watch", type=int, metavar="N", help="Tell fight number N of this seed, blow by blow."),
    click.option(
        "--answer", "answers", multiple=True, metavar="NAME=VALUE", help="Answer a question; or Ada.NAME, or SIDE.NAME."
    ),
    habit_flag,
    click.option("--exact", is_flag=True, help="Solve it, or say that it cannot be. Never estimate."),
    click.option("--runs", type=int, metavar="N", help="Play it N times, even if it could be solved."),
    arguments.seed_flag,
    click.option("--rounds", type=int, default=100, metavar="N", help="Call it undecided after N rounds (100)."),
    click.option("--cores", type=int, metavar="N", help="Use no more than N of the processor's cores."),
    arguments.json_flag,
    click.option("--csv", "as_csv", is_flag=True, help="Print CSV."),
    click.option("--svg", "svg_file", metavar="FILE", help="Also write a chart."),
    arguments.root_flag,
)


@dataclass
class Fighting:
    """The flags of a command that gives a fight's odds."""

    changes: tuple[str, ...]
    versus: tuple[str, ...]
    vary: tuple[str, ...]
    target: str | None
    when: tuple[str, ...]
    of: tuple[str, ...]
    watch: int | None
    answers: tuple[str, ...]
    exact: bool
    runs: int | None
    seed: int | None
    rounds: int
    cores: int | None
    as_json: bool
    as_csv: bool
    svg_file: str | None
    root: str | None

    def report(self, subject: "Subject", title: str) -> None:
        from rulewright.analysis.odds.sweeps import split_at_commas
        from rulewright.api.fights.studies import Inquiry, names_a_ruleset
        from rulewright.api.rulesets import load
        from rulewright.reports.fights import row_in_words

        if self.watch is not None and (self.as_csv or self.svg_file or self.target):
            raise click.UsageError("--watch tells one fight, so it has no --csv, --svg or --target")
        inquiry = Inquiry(
            subject,
            set=self.changes,
            when=self.when,
            versus=[
                load(each, root=self.root) if names_a_ruleset(each) else each for each in dict.fromkeys(self.versus)
            ],
            vary=list(dict.fromkeys(self.vary)),
            target=self.target,
            rounds=self.rounds,
            answers=arguments.read_answers(self.answers),
            of=split_at_commas(self.of),
        )
        for note in (told := inquiry.notes):
            complain(f"note: {note}", "yellow")
        if self.watch is not None:
            self._tell(inquiry.story(self.watch, self.seed))
            return
        show = rows_as_they_come(planned := inquiry.planned(self.runs))

        def so_far(study: "FightStudy") -> None:
            show(row_in_words(study, case) for case in study.cases)

        with progress_bar("Fighting", planned) as progress:
            study = inquiry.study(self.runs, self.seed, self.exact, progress, self.cores, so_far if self.vary else None)
        for note in (each for each in study.notes if each not in told):
            complain(f"note: {note}", "yellow")
        self._print(study, title)

    def _print(self, study: "FightStudy", title: str) -> None:
        from rulewright.reports import fight_charts, fight_tables, fights

        if self.as_json:
            print_json(study.to_json() if self.vary or self.versus else study.all_odds[0].to_json())
        elif self.as_csv:
            say(fight_tables.as_csv(study).rstrip("\n"))
        else:
            say_blocks(fights.blocks(study))
        if self.svg_file:
            Path(self.svg_file).write_text(fight_charts.chart(study, title), encoding="utf-8")

    def _tell(self, story: "FightStory") -> None:
        if self.as_json and not story.error:
            print_json(story.to_json())
        elif not self.as_json:
            say(f"Fight {story.number} of seed {story.seed}")
            place = round_number = 0
            for turn in story.turns:
                if turn.get("beforehand"):
                    say(f"\nBefore fight {turn['fight']}", bold=True)
                elif turn.get("fight", 0) != place:
                    say(f"\nFight {(place := turn['fight'])} of the day", bold=True)
                    round_number = 0
                if turn["round"] not in (0, round_number):
                    say(f"\nRound {(round_number := turn['round'])}", bold=True)
                if turn.get("afterwards"):
                    say("After the fight", fg="cyan")
                elif turn["round"]:
                    say(f"{turn['who']}'s turn" if turn["who"] else "Between rounds", fg="cyan")
                for line in turn["lines"] or [{"text": "Nothing happens.", "depth": 0}]:
                    say("  " * (line["depth"] + bool(turn["round"] or turn.get("beforehand"))) + line["text"])
            say("\n" + story.ending.partition("\n")[0], bold=True)
        if story.error:
            raise story.error


def say_blocks(blocks: Sequence["Block"]) -> None:
    for number, block in enumerate(blocks):
        if number:
            say()
        if isinstance(block, list):
            for line in block:
                say(_wrapped(printable(line)))
        else:
            _say_table(block)


def _wrapped(text: str, start: str = "") -> str:
    width = max(len(start) + 30, shutil.get_terminal_size().columns - 1 if sys.stdout.isatty() else _PIPED_WIDTH)
    indent = " " * (len(start) or 2)
    # A line breaks between phrases, unless one is too long for a line of its own.
    phrases = re.split(r"(?<=[;,:]) " if start or ";" not in text else "(?<=;) ", text)
    kept = " ".join(e.replace(" ", "\0") if len(e) <= width - len(indent) else e for e in phrases)
    filled = textwrap.fill(
        kept, width, initial_indent=start, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return filled.replace("\0", " ")


def _say_table(table: "Table") -> None:
    """Each column of figures is lined up on where its first number ends."""
    header, *rows = [[" ".join(printable(cell).split()) for cell in row] for row in (table.header, *table.rows)]
    for at in range(1, len(rows[0]) - table.ends_in_words):
        widest = max(len(row[at].partition(" ")[0]) for row in rows)
        for row in rows:
            row[at] = " " * (widest - len(row[at].partition(" ")[0])) + row[at]
    lines = [header] * bool(header) + rows
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    drawn = [""] * bool(header) + ["█" * round(_BAR * each) for each in table.bars]
    if table.title:
        say(f"{table.title}:")
    for number, (cells, bar) in enumerate(zip_longest(lines, drawn, fillvalue="")):
        padded = [cell.ljust(width + 2) for cell, width in zip(cells, widths, strict=True)]
        text = _wrapped(cells[-1], "".join(padded[:-1])) if table.ends_in_words and cells[-1] else "".join(padded)
        text = text if bar else text.rstrip()
        say_painted(paint(text, dim=True) if header and not number else text, paint(bar, fg="cyan") if bar else "")


@click.command()
@click.argument("name", metavar="FIGHT")
@arguments.option_flag
@fight_flags
def fight(name: str, options: tuple[str, ...], **flags: Any) -> None:
    """Give the odds of a fight, or a day of them: who wins, who falls, and who does what.

    A FIGHT is a file with a ruleset and sides, or a bundled one such as only-war-ambush (see "list").
    """
    from rulewright.api.fights.files import FightFile

    fighting = Fighting(**flags)
    fighting.report(FightFile(name, arguments.read_pairs(options), root=fighting.root), Path(name).stem)
