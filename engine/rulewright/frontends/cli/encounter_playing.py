"""Opens an encounter's file for one command, and prints what the command did."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulewright.api.encounters import files
from rulewright.api.encounters.encounter import Encounter, history_of
from rulewright.api.encounters.shapes import ActionNews
from rulewright.characters.notices import in_words, standing_changes
from rulewright.characters.state import Cast
from rulewright.play.runs import Result
from rulewright.play.trace_lines import story

from .advice import advice_on, print_advice
from .prompting import Sitting, split_turns
from .results import PAUSED, print_account, print_outputs
from .terminal import complain, is_interactive, print_json, say

if TYPE_CHECKING:
    from rulewright.api.fights.advice import Advice


def warn(encounter: Encounter) -> None:
    for notice in encounter.notices:
        complain(f"note: {notice}", "yellow")


def opened(file: Path) -> Encounter:
    warn(encounter := files.open_file(file))
    return encounter


def change(file: Path, action: Callable[[Encounter], object]) -> None:
    """For an action that neither rolls nor asks."""
    with files.changing(file) as encounter:
        action(encounter)
    warn(encounter)
    entry = history_of(encounter).entries[-1]
    say("\n".join(entry["story"]) or f"Done: {entry['action']}")


def play(file: Path, action: Callable[..., Result], flags: dict[str, Any]) -> int:
    """The file is locked for each attempt, but never while a person is being asked."""
    advises, runs = flags.pop("advise"), flags.pop("runs")
    sitting = Sitting(**flags)
    latest: list[tuple[Encounter, Cast]] = []

    def attempt(answers: dict[str, Any], **request: Any) -> Result:
        with files.changing(file) as encounter:
            latest[:] = [(encounter, history_of(encounter).cast)]
            return action(
                encounter, answers=split_turns(dict(answers), history_of(encounter).program.questions), **request
            )

    def advice_for(result: Result) -> "Advice | None":
        is_asked = advises and result.needs and result.needs["kind"] == "answer"
        return advice_on(latest[0][0], result, runs, sitting.seed) if is_asked else None

    result = sitting.play(attempt, before_asking=lambda paused: print_advice(advice_for(paused)))
    encounter, before = latest[0]
    warn(encounter)
    after = history_of(encounter).cast
    untraced = [*history_of(encounter).told, *(in_words(after.rules, each) for each in standing_changes(before, after))]
    if sitting.as_json:
        told = [] if result.needs else [*story(result.trace), *untraced]
        advised = dict(advice.to_json()) if (advice := advice_for(result)) else {}
        print_json(
            {**advised, **result.to_json(), **ActionNews(story=told, round=after.clock.round, turn=after.clock.turn)}
        )
        return PAUSED if result.needs else 0
    if sitting.quiet:
        printed, told = False, result.narration if result.needs else [*story(result.trace), *untraced]
    else:
        printed, told = print_account(result, sitting), untraced if sitting.full or sitting.working else []
    if not (printed or told or result.needs or result.outputs):
        told = ["Nothing changes." if after == before else f"Done: {history_of(encounter).entries[-1]['action']}"]
    for line in told:
        say(line)
    if printed and result.outputs:
        say()
    print_outputs(result)
    print_advice(None if is_interactive() else advice_for(result))
    return PAUSED if result.needs else 0
