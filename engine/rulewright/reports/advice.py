"""Advice in words, and as a table."""

from collections.abc import Sequence

from rulewright.analysis.fights.advice import Choice, Choices
from rulewright.language.problems import counted

from .fight_tables import Table
from .fight_words import between, doing, percent, verb, with_margin


def _wins(advice: Choices, choice: Choice) -> str:
    return percent(advice.chance(choice.won)["chance"])


def alike(advice: Choices, among: Sequence[Choice]) -> dict[str, Choice]:
    """By what to call them. One action on different targets is one choice, if every fight came out the same."""
    groups: dict[object, list[Choice]] = {}
    for each in among:
        key = each.label if advice.question else (each.answer["action"], each.won, each.came_through)
        groups.setdefault(key, []).append(each)
    return {
        first.label + f" (or {counted(len(rest), 'other')} alike)" * bool(rest): first
        for first, *rest in groups.values()
    }


def headline(advice: Choices) -> str:
    every, contenders = alike(advice, advice.choices), alike(advice, advice.contenders)
    (label, leader), *rivals = contenders.items()
    chance, figure = f"the chance that {doing(advice.side, advice.sides, 'win')} is", _wins(advice, leader)
    if len(every) == 1:
        return f"There is only one choice, {label}, and then {chance} {figure}."
    if not rivals:
        second = max((each for each in every if each != label), key=lambda each: every[each].won.bit_count())
        best = f"The best {'answer' if advice.question else 'action'} is {label}"
        return f"{best}: {chance} {figure}, against {_wins(advice, every[second])} for {second}."
    some = "The choices" if len(contenders) == len(every) else f"The best {len(contenders)} choices"
    least = _wins(advice, min(contenders.values(), key=lambda each: each.won.bit_count()))
    span = f"about {figure}" if least == figure else f"{least} to {figure}"
    text = f"{some} cannot be told apart in {counted(advice.runs, 'fight')}: {chance} {span}."
    safest = max(contenders, key=lambda each: contenders[each].came_through.bit_count())
    others = (each.came_through for name, each in contenders.items() if name != safest)
    if all(advice.is_behind(contenders[safest].came_through, each) for each in others):
        text += f" But {advice.who} is likelier to come through with {safest}."
    return text


def row_in_words(advice: Choices, choice: Choice) -> str:
    """To show while the rest are weighed."""
    return f"{choice.label}: {doing(advice.side, advice.sides, 'win')} {between(**advice.chance(choice.won))}"


def summary(advice: Choices) -> list[str]:
    return [
        "After this one choice everyone is played by the ruleset's tactics. Nothing has been changed.",
        *advice.notes,
        f"{counted(advice.runs, 'fight')} for each choice, on the same dice, seed {advice.seed}, with 95% intervals.",
    ]


def table(advice: Choices) -> Table:
    def figure(fights: int) -> str:
        return between(**advice.chance(fights))

    leader, rows = advice.leader, []
    ordered = advice.choices if advice.question else sorted(advice.choices, key=lambda each: -each.won.bit_count())
    for label, each in (shown := alike(advice, ordered)).items():
        behind = "" if each is leader else with_margin(advice.change(leader.won, each.won), 0)
        rows.append([label, figure(each.won), figure(each.came_through), behind])
    wins = f"{advice.side} {verb(advice.side, advice.sides, 'win')}"
    header = [advice.question or "action", wins, f"{advice.who} comes through", "points behind"]
    return Table("", header, rows, [advice.chance(each.won)["chance"] for each in shown.values()])
