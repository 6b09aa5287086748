"""A fight's odds as JSON."""

from typing import Any, NotRequired

from typing_extensions import TypedDict


class FightChance(TypedDict):
    """A chance from 0 to 1, with its 95% interval. The interval is null when the fight was solved."""

    chance: float
    interval: list[float] | None


class FightRounds(TypedDict):
    """How long a fight lasts, by number of rounds. An undecided one lasts the whole limit."""

    mean: float
    chances: dict[str, FightChance]


class FightValueChance(FightChance):
    """The chance that a field or a condition ends the fight with this value."""

    value: Any


class FightOutput(TypedDict):
    """How a field or a condition stands at the end. Only a number has a mean, and a range for nine fights of ten."""

    mean: float | None
    range: list[float] | None
    chances: list[FightValueChance]


class FightCharacter(TypedDict):
    """What one character did, as means for a fight. `fell` is defeated at any time, and `gone` is out at the end."""

    dealt: float
    taken: float
    healed: float
    spent: dict[str, float]
    fell: FightChance
    gone: FightChance


class FightAnswer(TypedDict):
    """An answer, and its share of the times that its question came up."""

    value: Any
    share: float


class FightQuestion(TypedDict):
    """A question that came up. `asked` is how many times in a fight, on average."""

    name: str
    prompt: str
    asked: float
    answers: list[FightAnswer]


class FightAssumption(TypedDict):
    """An option that stands for something which the rules do not play."""

    name: str
    label: str
    value: Any


class FightOddsJson(TypedDict):
    """The odds of one fight. `watch` gives, for each side that ever won, the number of a fight that it wins."""

    exact: bool
    runs: int | None
    seed: int | None
    round_limit: int
    sides: dict[str, list[str]]
    wins: dict[str, FightChance]
    draw: FightChance
    undecided: FightChance
    out: dict[str, FightChance]
    losses: dict[str, dict[str, FightChance]]
    rounds: FightRounds
    of: dict[str, FightOutput]
    watch: dict[str, int]
    characters: dict[str, FightCharacter]
    """From fights that were played, even if the rest was solved. Empty if an exact answer was asked for."""
    uncredited: float
    """The mean harm that no one caused."""
    questions: list[FightQuestion]
    assumptions: list[FightAssumption]
    left_out: dict[str, list[str]]


class DayWear(TypedDict):
    """How those who go through a day stand as a fight starts, on average. Shares are of what they have when fresh."""

    standing: float
    health: float | None
    left: dict[str, float]


class DayFight(FightOddsJson):
    """One fight of a day. But for `reached`, its figures are of the days that reach it."""

    reached: FightChance
    start: DayWear | None


class DayOddsJson(TypedDict):
    """The odds of several fights in a row. `survives` is the chance to win them all."""

    side: str
    runs: int
    seed: int
    survives: FightChance
    fights: list[DayFight]
    gone: dict[str, FightChance]
    assumptions: list[FightAssumption]
    left_out: dict[str, list[str]]


class FightChange(TypedDict):
    """The second chance less the first, with its 95% interval unless both were solved."""

    change: float
    interval: list[float] | None


class FightCase(TypedDict):
    """The fight with one value of a sweep (null without one): its odds under each ruleset, and the change by side."""

    value: Any
    across: NotRequired[Any]
    """In a grid, the value of the second sweep."""
    odds: list[FightOddsJson]
    """For a day, those of its first fight."""
    days: NotRequired[list[DayOddsJson]]
    change: dict[str, FightChange] | None


class FightTarget(FightChance):
    """The value that comes nearest to the chance wanted. `set` is that value as a change to the fight."""

    side: str
    wanted: float
    value: Any
    reached: bool
    """It is within five points, or cannot be told from what was wanted."""
    set: dict[str, Any]


class FightTable(TypedDict):
    """Figures as text, ready to show."""

    title: str
    header: list[str]
    rows: list[list[str]]


class FightWords(TypedDict):
    """An answer as people read it. Where there is a comparison or a sweep, `summary` starts with the headline."""

    headline: str
    tables: list[FightTable]
    summary: list[str]


class FightStudyJson(FightWords):
    """A fight under one ruleset or two, for each value of `vary`. `summary` says the rest in sentences."""

    vary: str | None
    across: str | None
    rulesets: list[str]
    """What is compared: a ruleset's id, or the changes that were made."""
    results: list[FightCase]
    target: NotRequired[FightTarget]
    notes: list[str]
    """About what was asked, such as a +1 that was set and not added."""


class AdviceChoice(TypedDict):
    """One thing to answer or to do. `change` is its chance to win less that of the likeliest to."""

    answer: Any
    label: str
    wins: FightChance
    survives: FightChance
    change: FightChange


class AdviceJson(TypedDict):
    """What each choice leads to for `who` and their side. `best` is its place, or null if no one is clearly best."""

    who: str
    side: str
    question: str | None
    runs: int
    seed: int
    advice: list[AdviceChoice]
    best: int | None
    headline: str
    summary: list[str]


class FightLine(TypedDict):
    """A line of a fight's story, and how far it is indented."""

    text: str
    depth: int


class FightTurn(TypedDict):
    """What happened in one turn. `who` is null for the roll for order (round 0) and for the end of a round."""

    fight: NotRequired[int]
    """In a day, the number of the fight."""
    beforehand: NotRequired[bool]
    """In a day, it came before this fight, as a rest does."""
    afterwards: NotRequired[bool]
    """It came once the fight was decided."""
    round: int
    who: str | None
    lines: list[FightLine]


class FightStoryJson(TypedDict):
    """One fight, blow by blow. `winner` is null for a draw or an undecided fight, and `ending` says which."""

    number: int
    seed: int
    winner: str | None
    rounds: int
    turns: list[FightTurn]
    ending: str
