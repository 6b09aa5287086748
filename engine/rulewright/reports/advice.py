"""Advice in words, and as a table."""

from rulewright.analysis.fights.advice import Choice, Choices
from rulewright.language.problems import counted

from .fight_tables import Table
from .fight_words import between, doing, percent, verb, with_margin


def _wins(advice: Choices, choice: Choice) -> str:
    return percent(advice.chance(choice.won)["chance"])


def headline(advice: Choices) -> str:
    leader, *rivals = advice.contenders
    chance, figure = f"the chance that {doing(advice.side, advice.sides, 'win')} is", _wins(advice, leader)
    if len(advice.choices) == 1:
        return f"There is only one choice, {leader.label}, and then {chance} {figure}."
    if not rivals:
        second = max((each for each in advice.choices if each is not leader), key=lambda each: each.won.bit_count())
        best = f"The best {'answer' if advice.question else 'action'} is {leader.label}"
        return f"{best}: {chance} {figure}, against {_wins(advice, second)} for {second.label}."
    some = "The choices" if len(rivals) + 1 == len(advice.choices) else f"The best {len(rivals) + 1} choices"
    text = f"{some} cannot be told apart in {counted(advice.runs, 'fight')}: {chance} about {figure}."
    safest = max((leader, *rivals), key=lambda each: each.came_through.bit_count())
    if all(advice.is_behind(safest.came_through, e.came_through) for e in (leader, *rivals) if e is not safest):
        text += f" But {advice.who} is likelier to come through with {safest.label}."
    return text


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
    for each in ordered:
        behind = "" if each is leader else with_margin(advice.change(leader.won, each.won), 0)
        rows.append([each.label, figure(each.won), figure(each.came_through), behind])
    wins = f"{advice.side} {verb(advice.side, advice.sides, 'win')}"
    header = [advice.question or "action", wins, f"{advice.who} comes through", "points behind"]
    return Table("", header, rows, [advice.chance(each.won)["chance"] for each in ordered])
