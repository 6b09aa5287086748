"""What happened to characters and to the clock, as data."""

from typing import Literal, NamedTuple

from rulewright.language.problems import Fault, listed
from rulewright.language.values import Record

from .roster import is_defeated
from .sheets import is_out
from .state import NO_FIELDS, Cast, CharacterRules, Clock, Instance
from .time import moment_in_words, time_in_words

Kind = Literal[
    "applied", "renewed", "ended", "kept", "lapsed", "absent",
    "arrived", "turn", "day", "waited",
    "out", "back", "defeated", "recovered",
]  # fmt: skip


class Notice(NamedTuple):
    kind: Kind
    who: str | None = None
    condition: str | None = None
    rounds: int | None = None
    """How long the condition lasts, or how long the wait was."""
    fields: Record = NO_FIELDS
    source: str | None = None
    others: tuple[str, ...] = ()
    """For `kept`, the conditions that include it. For `lapsed`, the one that its source lacks."""
    clock: Clock | None = None
    expired: bool = False


def about(kind: Kind, who: str, instance: Instance, expired: bool = False) -> Notice:
    return Notice(kind, who, instance.name, instance.rounds, instance.fields, instance.source, expired=expired)


def standing_changes(before: Cast, after: Cast) -> list[Notice]:
    """Who went out or was defeated between two states, and who came back."""
    if before.characters is after.characters or not (before.rules.out_when or before.rules.defeated_when):
        return []
    notices, old = [], before.characters.entries
    for name, character in after.characters.entries.items():
        earlier = old.get(name) or character
        if earlier is character or earlier == character or earlier.arrives:
            continue
        try:
            was, now = _standing(before, name), _standing(after, name)
        except Fault:  # in the middle of an action a sheet may not make sense yet
            continue
        if was != now:
            notices.append(Notice(now or ("back" if was == "out" else "recovered"), name))
    return notices


def _standing(cast: Cast, name: str) -> Kind | None:
    if is_out(cast, name):
        return "out"
    return "defeated" if cast.rules.defeated_when and is_defeated(cast, name) else None


_WORDS: dict[Kind, str] = {
    "applied": "{who} now has {condition}{origin}{lasting}",
    "renewed": "{who} still has {condition}{origin}{lasting}",
    "ended": "{who} no longer has {condition}{origin}",
    "kept": "{who} keeps {condition} as part of {others}",
    "lapsed": "{who} does not get {condition}, since {source} is out or lacks {others}",
    "absent": "{who} is not in the encounter",
    "arrived": "{who} arrives",
    "turn": "{moment}: it is {who}'s turn",
    "day": "A new day starts",
    "waited": "Time passes: {time}",
    "out": "{who} is out",
    "back": "{who} is no longer out",
    "defeated": "{who} is defeated",
    "recovered": "{who} is no longer defeated",
}


def in_words(rules: CharacterRules, notice: Notice) -> str:
    """As the trace has it, with the names that the ruleset uses."""
    time = "" if notice.rounds is None else time_in_words(rules, notice.rounds)
    return _WORDS[notice.kind].format(
        who=notice.who,
        condition=notice.condition,
        source=notice.source,
        origin=f" from {notice.source}" if notice.source else "",
        time=time,
        lasting=time and f" for {time}",
        others=listed(notice.others),
        moment=notice.clock and moment_in_words(rules, notice.clock),
    )
