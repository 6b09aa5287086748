"""Carries a run on past its pauses by asking the person at the keyboard."""

import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click

from rulewright.language.inputs import match_name
from rulewright.language.problems import Error, counted
from rulewright.language.values import as_answer
from rulewright.play.runs import Result
from rulewright.play.shapes import AnswerNeeded, Needs

from .arguments import answer_flag, json_flag, read_answers, read_faces, seed_flag, together
from .terminal import complain, is_interactive, paint

_MOST_CHOICES = 20
_ANSWERS = {"boolean": "yes/no", "integer": "a whole number", "number": "a number"}

play_flags = together(
    answer_flag,
    click.option("--dice", metavar="10,4,7", help="Use these dice, in order."),
    click.option("--ask-dice", is_flag=True, help="Ask for each roll."),
    seed_flag,
    click.option("--defaults", is_flag=True, help="Let unanswered questions take their defaults."),
    click.option("--working", is_flag=True, help="Show each formula as it is written, instead of plain words."),
    click.option("--trace", "full", is_flag=True, help="Show every step, with its file and line."),
    click.option("--quiet", "-q", is_flag=True, help="Leave out the explanation."),
    json_flag,
)


@dataclass
class Sitting:
    """The flags of a command that may roll or ask."""

    answers: tuple[str, ...]
    dice: str | None
    ask_dice: bool
    seed: int | None
    defaults: bool
    full: bool
    quiet: bool
    as_json: bool
    working: bool = False

    def play(
        self, attempt: Callable[..., Result], questions: Any = None, before_asking: Callable[[Result], object] = id
    ) -> Result:
        """`attempt` takes answers, dice, seed and defaults, and is repeated with each new thing added."""
        if self.ask_dice and self.seed is not None:
            raise Error("--ask-dice asks for every roll, so it cannot go with --seed")
        dice = read_faces(self.dice) if self.dice is not None else [] if self.ask_dice else None
        answers = split_turns(read_answers(self.answers), questions or {})
        request = {"answers": answers, "dice": dice, "seed": self.seed, "defaults": self.defaults}
        result, told = attempt(**request), Counter[str]()
        for warning in result.warnings:
            complain(f"warning: {warning}", "yellow")
        while (needs := result.needs) and (
            self.ask_dice or (is_interactive() and not self.as_json and needs["kind"] == "answer")
        ):
            self._catch_up(result, told)
            before_asking(result)
            request["seed"] = result.seed
            reply = _ask(needs)
            if reply is None:
                break
            try:
                extended = _with_reply(request, result, needs, reply)
                result, request = attempt(**extended), extended
            except Error as error:
                if error.code != "bad-input" or not is_interactive():
                    raise
                complain(str(error))
        return result

    def _catch_up(self, result: Result, told: Counter[str]) -> None:
        """Tells what has happened since the last prompt. A choice needs the reasons; dice need only the narration."""
        lines = result.narration
        if result.needs and result.needs["kind"] == "answer" and not self.quiet:
            lines = [line["text"] for line in result.explanation if line["kind"] != "answer"]
        seen = Counter[str]()
        for line in lines:
            seen[line] += 1
            if seen[line] > told[line]:
                click.echo(paint(line, fg="green") if line in result.narration else paint(line), err=True)
        told |= seen


def split_turns(answers: dict[str, Any], questions: Any) -> dict[str, Any]:
    """`yes,no` answers a question twice, unless its answer may itself hold a comma."""
    for typed, answer in answers.items():
        types = questions.get(match_name(typed, questions), ())
        plain = types and all(
            each.choices or each.kind in ("boolean", "integer", "number", "character") for each in types
        )
        if plain and isinstance(answer, str) and "," in answer:
            answers[typed] = [each for each in answer.split(",") if each]
    return answers


def _ask(needs: Needs) -> str | None:
    """None when there is no more input."""
    prompt = needs["text"] if needs["kind"] == "dice" else f"{needs['text']} {_offer(needs)}"
    click.echo(paint(f"{prompt}: ", bold=True), nl=False, err=True)
    line = sys.stdin.readline() if sys.stdin else ""
    if not line or not is_interactive():
        click.echo(paint(line.strip()), err=True)
    return line.strip() if line else None


def _offer(needs: AnswerNeeded) -> str:
    choices = needs.get("choices") or needs.get("of", needs).get("one_of") or []
    offered = "/".join(map(str, choices[:_MOST_CHOICES])) + ("/..." if len(choices) > _MOST_CHOICES else "")
    if needs["type"] == "list":
        offered = f"any of {offered}, with commas between" if offered else "a list, with commas between"
    elif "min" in needs and "max" in needs:
        offered = offered or f"{needs['min']} to {needs['max']}"
    default = "" if needs["default"] is None else f" [{as_answer(needs['default'])}]"
    return f"({offered or _ANSWERS.get(needs['type'], needs['type'])}){default}"


def _with_reply(request: dict[str, Any], result: Result, needs: Needs, reply: str) -> dict[str, Any]:
    if needs["kind"] == "dice":
        faces = read_faces(reply)
        if not 0 < len(faces) <= needs["count"]:
            raise Error(f"give {counted(needs['count'], 'number')}, one for each die")
        return {**request, "dice": [*result.dice, *faces]}
    name, given = needs["name"], request["answers"]
    others = {key: value for key, value in given.items() if not match_name(key, [name])}
    answer = needs["default"] if not reply and needs["default"] is not None else reply
    return {**request, "answers": {**others, name: [*result.answers.get(name, []), answer]}}
