"""One fight, told blow by blow."""

from dataclasses import dataclass

from rulewright.analysis.fights.dice import stream
from rulewright.analysis.fights.fight import Ending, Fight, highest_first
from rulewright.analysis.fights.plain import PlainPlayer, Played
from rulewright.analysis.fights.shapes import FightLine, FightStoryJson, FightTurn
from rulewright.explanation import explain
from rulewright.language.problems import Error, counted, listed
from rulewright.language.values import as_text
from rulewright.play.runs import play

from .fight_words import doing


@dataclass(frozen=True)
class FightStory:
    """`error` is what stopped a fight that did not come to its end. The turns before it are still told."""

    number: int
    seed: int
    winner: str | None
    rounds: int
    turns: list[FightTurn]
    ending: str
    error: Error | None = None

    def to_json(self) -> FightStoryJson:
        return {
            "number": self.number,
            "seed": self.seed,
            "winner": self.winner,
            "rounds": self.rounds,
            "turns": self.turns,
            "ending": self.ending,
        }


def story_of(fight: Fight, number: int, seed: int) -> FightStory:
    turns: list[FightTurn] = []

    def tell(played: Played) -> None:
        result = play(played.task, fight.answers, played.dice, defaults=True, explainer=explain)
        lines: list[FightLine] = [{"text": each["text"], "depth": each["depth"]} for each in result.explanation]
        who = None if played.task.routine in (fight.round_start, fight.round_end, fight.dawn) else played.name
        if played.task.routine is fight.after:
            who = None
        if turns and (turns[-1]["round"], turns[-1]["who"]) == (played.round, who):
            turns[-1]["lines"] += lines
        elif lines or played.task.routine is fight.action:
            turns.append({"round": played.round, "who": who, "lines": lines})

    player = PlainPlayer(fight, stream(seed, number), tell)
    try:
        ending, rounds = player.play()
    except Error as error:
        if error.code == "bad-input":
            raise
        stopped = (
            f"It could not go on {player.when}, after the dice {listed(player.dice, most=30) or '(none)'}.\n{error}"
        )
        return FightStory(number, seed, None, player.round, _with_order(turns, player), stopped, error)
    winner = ending.standing[0] if len(ending.standing) == 1 else None
    return FightStory(number, seed, winner, rounds, _with_order(turns, player), _ending(fight, ending, rounds))


def _with_order(turns: list[FightTurn], player: PlainPlayer) -> list[FightTurn]:
    """The rolls for order are one entry, with each character's under their name."""
    lines: list[FightLine] = []
    for turn in turns:
        if not turn["round"]:
            lines.append({"text": f"{turn['who']} rolls for order", "depth": 0})
            lines += [{"text": each["text"], "depth": each["depth"] + 1} for each in turn["lines"]]
    order = [f"{name} ({as_text(player.initiatives[name])})" for name in highest_first(player.initiatives)]
    if order:
        lines.append({"text": f"The order is {listed(order, most=100)}.", "depth": 0})
    before: list[FightTurn] = [{"round": 0, "who": None, "lines": lines}] if lines else []
    return before + [turn for turn in turns if turn["round"]]


def _ending(fight: Fight, ending: Ending, rounds: int) -> str:
    if fight.is_over:
        return "The fight is already over."
    if not ending.standing:
        return f"It is a draw: no one is left in round {rounds}."
    if len(ending.standing) > 1:
        return f"It is undecided after {counted(rounds, 'round')}."
    side = ending.standing[0]
    fallen = [name for name in fight.sides[side] if name in ending.fallen]
    cost = f", with {listed(fallen)} out" if fallen else "" if fight.sides[side] == [side] else ", with no one out"
    return f"{doing(side, fight.sides, 'win', first=True)} in round {rounds}{cost}."
