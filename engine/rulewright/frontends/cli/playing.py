"""run and roll"""

from functools import partial
from typing import Any

import click

from rulewright.api import rulesets as api
from rulewright.language.problems import Error, Refused
from rulewright.language.values import as_text, to_json
from rulewright.play.names import condition_label
from rulewright.play.runs import Result, run_of

from .arguments import inputs_flag, names_a_ruleset, option_flag, read_pairs, root_flag
from .prompting import Sitting, play_flags
from .results import print_account, print_result
from .terminal import say


@click.command()
@click.argument("ruleset")
@click.argument("procedure", required=False)
@click.argument("pairs", nargs=-1, metavar="[NAME=VALUE]...")
@inputs_flag
@option_flag
@play_flags
@click.option("--save-example", metavar="NAME", help="Print the run as an example to paste into the ruleset.")
@root_flag
def run(
    ruleset: str,
    procedure: str | None,
    pairs: tuple[str, ...],
    inputs_file: str | None,
    options: tuple[str, ...],
    save_example: str | None,
    root: str | None,
    **flags: Any,
) -> int:
    """Run a procedure, and explain what happened."""
    rules, sitting = api.load(ruleset, root=root), Sitting(**flags)
    if procedure is None:
        raise Error(f"say which procedure to run: {', '.join(api.program_of(rules).procedures) or 'there are none'}")
    given = {"inputs": read_pairs(pairs, inputs_file), "options": read_pairs(options)}
    try:
        result = sitting.play(
            partial(rules.run, procedure, given["inputs"], given["options"]), api.program_of(rules).questions
        )
    except Refused as refusal:
        if save_example is None:
            raise
        _print_example(save_example, given, refusal.dice, refusal.answers, {"refused": True})
        return 0
    if save_example is None or result.needs:
        status = print_result(result, sitting)
        if not sitting.as_json and not result.needs:
            _print_characters(result, plainly=not (sitting.quiet or sitting.working or sitting.full))
        return status
    _print_example(save_example, given, result.dice, result.answers, {"expect": result.outputs})
    return 0


def _print_characters(result: Result, plainly: bool) -> None:
    for name, character in result.characters.items():
        if conditions := [each["name"] for each in character["conditions"]]:
            if plainly:
                conditions = [condition_label(run_of(result).task.program, each) for each in conditions]
            say(f"{name} has: {as_text(conditions)}")


def _print_example(name: str, given: dict[str, Any], dice: list[int], answers: Any, outcome: dict[str, Any]) -> None:
    from rulewright.language.nodes import lone_text
    from rulewright.reports.yaml_writing import OneLine, to_yaml

    def tidy(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: tidy(each) for key, each in value.items()}
        if isinstance(value, list):
            return OneLine(map(tidy, value))
        return lone_text(value, "") if isinstance(value, str) else value

    parts = {"name": name, **given, "dice": dice, "answers": answers}
    example = to_json({**{key: value for key, value in parts.items() if value}, **outcome}, exact=True)
    say(to_yaml([tidy(example)]).rstrip())


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, required=True, metavar="EXPRESSION | RULESET TABLE [NAME=VALUE]...")
@option_flag
@play_flags
@root_flag
def roll(words: tuple[str, ...], options: tuple[str, ...], root: str | None, **flags: Any) -> int:
    """Roll dice, or roll on a table."""
    sitting = Sitting(**flags)
    if stray := [word for word in words if word.startswith("--")]:
        raise click.NoSuchOption(stray[0])
    if names_a_ruleset(words):
        rules = api.load(words[0], root=root)
        attempt = partial(rules.roll, words[1], read_pairs(words[2:]), read_pairs(options))
        return print_result(sitting.play(attempt, api.program_of(rules).questions), sitting)
    result = sitting.play(lambda dice, seed, **_: api.roll(" ".join(words), dice, seed))
    if sitting.as_json or result.needs:
        return print_result(result, sitting)
    if not sitting.quiet:
        print_account(result, sitting)
    say(as_text(result.value), bold=True)
    return 0
