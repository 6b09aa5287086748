"""Lengths of time, and the time of day."""

import math
import re
from fractions import Fraction

from rulewright.language.budget import budget
from rulewright.language.expressions.operators import number
from rulewright.language.inputs import read_number
from rulewright.language.problems import Fault, counted, quoted
from rulewright.language.values import Number, Value, as_text

from .state import CharacterRules, Clock

SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}
_ROUNDS_A_FIGHT = 100
_WITH_UNIT = re.compile(r"(.*?(?:[\w)\]%!]\s|[0-9]))\s*(round|turn|second|minute|hour|day)s?\s*", re.I | re.S)
_DANGLING = re.compile(r"\b(?:if|else|and|or|not|in)\s*$")


def split_unit(text: str) -> tuple[int, str]:
    """Where the amount ends, and the unit after it. With none, the amount is in rounds."""
    found = _WITH_UNIT.fullmatch(text) if len(text) <= budget().limits.expression_length else None
    if not found or _DANGLING.search(found[1]):
        return len(text), "round"
    return len(found[1].rstrip()), found[2].lower().replace("turn", "round")


def rounds_a_unit(rules: CharacterRules, unit: str) -> Number:
    if unit == "round":
        return 1
    if rules.round_seconds is None:
        raise Fault(f"{unit}s cannot become rounds", 'say how long a round is, as in "round: 10 seconds"', "bad-time")
    return Fraction(SECONDS[unit]) / rules.round_seconds


def to_rounds(amount: Value, rounds_each: Number) -> int | None:
    if amount is None:
        return None
    if number(amount, "a length of time") < 0:
        raise Fault(f"a length of time cannot be {as_text(amount)}", "use max(0, ...)")
    return math.ceil(Fraction(amount) * rounds_each)


def read_amount(written: object) -> tuple[Number, str]:
    text = str(budget().number(written) if type(written) is int else written)
    end, unit = split_unit(text)
    amount = read_number(text[:end])
    if amount is None or amount < 0:
        hint = 'write a number and then rounds, seconds, minutes, hours or days, as in "10 minutes"'
        raise Fault(f"{quoted(text)} is not a length of time", hint, "bad-time")
    return amount, unit


def read_rounds(rules: CharacterRules, written: object) -> int:
    amount, unit = read_amount(written)
    return math.ceil(amount * rounds_a_unit(rules, unit))


def time_in_words(rules: CharacterRules, rounds: int) -> str:
    seconds = rounds * (rules.round_seconds or 0)
    if seconds < 120 and seconds != 60:
        return counted(rounds, "round")
    parts = []
    for unit, length in reversed(SECONDS.items()):
        whole, seconds = divmod(seconds, length)
        parts += [counted(int(whole), unit)] if whole else []
    return " ".join(parts)


def rounds_a_day(rules: CharacterRules) -> int | None:
    """None where nothing happens when a day starts."""
    if rules.round_seconds is None or not rules.listens_for("day_start"):
        return None
    return math.ceil(rounds_a_unit(rules, "day"))


def moment_in_words(rules: CharacterRules, clock: Clock) -> str:
    """A fight is counted in rounds; once there have been more than a fight takes, the time of day says more."""
    if clock.round <= _ROUNDS_A_FIGHT or rules.round_seconds is None:
        return f"Round {clock.round}" if clock.round else "Not started"
    day = math.ceil(rounds_a_unit(rules, "day"))
    days, rounds = divmod(clock.rounds_ended - clock.day_began, day)
    minutes, seconds = divmod(int(rounds * rules.round_seconds), 60)
    time = f"{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    return f"Day {1 + days + -(-clock.day_began // day)}, {time}"
