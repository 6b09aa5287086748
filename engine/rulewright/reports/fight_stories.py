"""One fight, told blow by blow."""

from collections import defaultdict
from dataclasses import dataclass

from rulewright.analysis.fights.dice import stream
from rulewright.analysis.fights.fight import Day, Ending, Fight, highest_first
from rulewright.analysis.fights.plain import PlainDay, PlainPlayer, Played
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


def story_of(subject: Fight | Day, number: int, seed: int) -> FightStory:
    """Of a day, each turn says which fight it is in, and the winner and the rounds are those of the last."""
    day = subject if isinstance(subject, Day) else Day((), [subject], [None])
    runs: dict[tuple[PlainPlayer, bool], list[Played]] = defaultdict(list)

    def keep(played: Played) -> None:
        runs[playing.player, playing.player.has_ended].append(played)

    playing = PlainDay(day, stream(seed, number), keep)
    endings, error = dict[PlainPlayer, str](), None
    winner: str | None = None
    try:
        for ending, rounds in playing.play():
            endings[playing.player] = _ending(playing.player.fight, ending, rounds)
            winner = ending.standing[0] if len(ending.standing) == 1 else None
    except Error as stopped:
        if stopped.code == "bad-input":
            raise
        error, winner, dice = stopped, None, listed(playing.player.dice, most=30) or "(none)"
        endings[playing.player] = f"It could not go on {playing.player.when}, after the dice {dice}.\n{error}"
    turns: list[FightTurn] = []
    for place, (player, words) in enumerate(endings.items(), 1):
        rest = [each for each in runs[player, False][:1] if each.task.routine is day.before[place - 1]]
        own: list[FightTurn] = [{**turn, "beforehand": True} for turn in _turns(player, rest)]
        own += _turns(player, runs[player, False][len(rest) :])
        last: list[FightLine] = [{"text": words, "depth": 0}] if player is not playing.player else []
        last += (line for turn in _turns(player, runs[player, True]) for line in turn["lines"])
        if last:
            own.append({"round": player.round, "who": None, "afterwards": True, "lines": last})
        for turn in own if day is subject else ():
            turn["fight"] = place
        turns += own
    return FightStory(number, seed, winner, playing.player.round, turns, endings[playing.player], error)


def _turns(player: PlainPlayer, runs: list[Played]) -> list[FightTurn]:
    """Whatever belongs to no one's turn is one entry, in which each roll for order stands under its roller's name."""
    fight, turns = player.fight, list[FightTurn]()

    def add(number: int, who: str | None, lines: list[FightLine]) -> None:
        if not turns or (turns[-1]["round"], turns[-1]["who"]) != (number, who):
            turns.append({"round": number, "who": who, "lines": []})
        turns[-1]["lines"] += lines

    for played, following in zip(runs, [*runs[1:], None], strict=False):
        routine, fight.answers.turn = played.task.routine, played.name
        told = play(played.task, fight.answers, played.dice, defaults=True, explainer=explain).explanation
        is_order = routine is fight.initiative
        is_named = is_order or routine is fight.after
        lines: list[FightLine] = [{"text": each["text"], "depth": each["depth"] + is_named} for each in told]
        if is_named and lines:
            lines.insert(0, {"text": played.name + " rolls for order" * is_order, "depth": 0})
        if (
            is_order
            and not played.round
            and not (following and following.task.routine is routine)
            and player.initiatives
        ):
            order = [f"{name} ({as_text(player.initiatives[name])})" for name in highest_first(player.initiatives)]
            lines.append({"text": f"The order is {listed(order, most=100)}.", "depth": 0})
        if lines or routine is fight.action:
            is_own = routine in (fight.turn_start, fight.action, fight.turn_end, fight.turn_passes)
            add(played.round, played.name if is_own else None, lines)
    return turns


def _ending(fight: Fight, ending: Ending, rounds: int) -> str:
    if fight.is_over:
        return "The fight is already over."
    if not ending.standing:
        return f"It is a draw: no one is left in round {rounds}."
    if len(ending.standing) > 1:
        return f"It is undecided after {counted(rounds, 'round')}."
    side = ending.standing[0]
    fallen = [name for name in fight.sides[side] if name in ending.fallen]
    cost = f", with {listed(fallen)} down" if fallen else "" if fight.sides[side] == [side] else ", with no one down"
    return f"{doing(side, fight.sides, 'win', first=True)} in round {rounds}{cost}."
