"""Reads what a hit or a failed save does, clause by clause from the left.

Reading stops at the first clause that is not known, since whatever follows may depend on it. If that clause could
qualify the words before it ("unless...", "until..."), the rest of its sentence is not played either.
"""

import copy
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .words import (
    ABILITY,
    AMOUNT,
    CONDITION,
    CREATURE_TYPE,
    DAMAGE,
    DAMAGE_TYPE,
    SIZE,
    SOMEONE,
    dice_in,
    search,
    sentences,
    words_in,
)

Fields = dict[str, Any]
_TARGET = rf"(?:(?:the|an?|that|each|any) (?:(?:{CONDITION}|swallowed|engulfed) )?(?:target|creature)|target|it)"
_JOINT = re.compile(r"[,;—]? ?(?:(?:and|but|in addition,|then) )?", re.I)
_QUALIFIER = re.compile(r"(?:unless|until|if|or|for|while|when|which|instead|at|except|provided|only|as|on)\b", re.I)
_WAYS_OUT = r"\b(repeats?|ends?|escapes?|check|until)\b"
_SUBJECT = re.compile(rf"(?:{_TARGET} )?(?:also )?", re.I)
_CONDITIONS = rf"(?:{CONDITION})(?:,? (?:and )?(?:{CONDITION}))*"
_RUN_UP = rf"{SOMEONE} moved \d+\+ feet straight toward (?:it|the target) immediately before the hit"
_CIRCUMSTANCES = {
    "charging": _RUN_UP,
    "advantage": rf"the attack roll had advantage|{SOMEONE} had advantage on the attack roll",
    "target_bloodied": "the target is bloodied",
    "target_grappled": rf"the target is grappled by {SOMEONE}(?=[,.—)]|$)",
    "target_hurt": "the target doesn't have all its hit points",
    "bloodied": rf"{SOMEONE} (?:is bloodied|has half of its hit points or fewer)",
}
_CIRCUMSTANCE = "|".join(_CIRCUMSTANCES.values())
_OWN = r"(?:its|the (?:target|creature)'s)"
_REPEATS = (
    r"(?:can )?repeats? the sav(?:e|ing throw)(?P<each> at the end of each of its turns)?"
    r"(?P<next> at the end of its next turn(?: if it is still \w+)?)?"
    r"(?:, ending the (?:effect|poison|condition)(?: on itself)? on a success)?"
)
# There is no map, so nothing comes of these.
_NO_BEARING = "|".join(
    (
        r"(?:is |be )?(?:pushed|pulled) (?:up to )?\d+ feet(?: straight)?(?: away| toward)?(?: from)?"
        rf"(?: it(?:self)?\b| {SOMEONE}(?=[,.]| and |$))?",
        rf"{SOMEONE} (?:pushes|pulls|moves) the target (?:up to )?\d+ feet straight (?:toward|away from) itself",
        r"(?:its|the target's) speed (?:decreases by \d+ feet|is reduced by \d+ feet|is halved|is 0)(?: until [^,.]*)?",
        rf"is pulled into {SOMEONE}'s space",
        r"is suffocating(?: unless it can breathe water)?|can't teleport|can't breathe|moves with the \w+",
        rf"moves to an unoccupied space within 5 feet of {SOMEONE}(?=\.)",
        r"by webbing|until the song ends|at which point it reappears [^.]*",
        r"from (?:one of|both|all) [\w' ]+",
        r"at which point the \w+ disappears|the \w+ disappears(?=\.)",
    )
)
_IDLE_SENTENCE = "|".join(
    (
        r"If the target is a flammable object.*",
        r"Being underwater .*",
        r"Hit or Miss: The \w+ magically returns .*",
        r"After 1 minute, it succeeds automatically\.",
        r"(?:If )?an? humanoid (?:is )?(?:slain|reduced to 0).* rises .*",
        rf"{SOMEONE} can have no more than \w+ \w+ under its control.*",
        rf"When {SOMEONE} moves, the \w+ target moves with it.*",
        rf"{SOMEONE} (?:then moves|can then fly) up to [\w ]* speed\.",
        r"On a successful check, the target escapes.*",
        r"Its body is then absorbed.*",
        r"Th(?:is|e) reduction lasts until the \w+ finishes a long rest\.",
        r"While [\w ]+, it appears \w+ years older\.",
        rf"If {SOMEONE} dies, (?:a|any|the) swallowed \w+ (?:is )?no longer [^.]* can escape from the corpse.*",
        r"The target dies if this (?:effect|reduction) reduces its hit point maximum to 0\.",
    )
)

# Nothing said before these can change what they mean.
_KILLS = r"dies(?: and turns to dust)? if (?:it is )?reduced to 0 hit points by this attack"
_STANDS_ALONE = rf"{_TARGET} {_KILLS}\."
DRAIN = (
    r"(?:its|the target's) hit point maximum (?:decreases|is reduced) by an amount equal to the "
    rf"(?:(?P<kind>{DAMAGE_TYPE}) )?damage taken"
)


class Read(NamedTuple):
    """A feature, with the words that it does not play and whatever had to be assumed."""

    fields: Fields
    unread: list[str]
    guesses: tuple[str, ...] = ()


@dataclass
class Outcome:
    """What comes of a hit, or of a failed save."""

    parts: list[Fields] = field(default_factory=list)
    """Each a damage and its type."""
    effects: list[Fields] = field(default_factory=list)


@dataclass
class Reading:
    hit: Outcome = field(default_factory=Outcome)
    failure: Outcome = field(default_factory=Outcome)
    fields: Fields = field(default_factory=dict)
    """Whatever else the feature is told, such as `dc` or `drains`."""
    unread: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)


class Clauses:
    def __init__(self) -> None:
        self.reading = Reading()
        self.is_failure = False
        self.guard: Fields = {}
        """Whom the sentence under way applies to."""
        self.save_guard: Fields = {}
        self.open: Fields | None = None
        """The effect that more conditions of this sentence join."""
        self.is_stopped = False

    @property
    def outcome(self) -> Outcome:
        return self.reading.failure if self.is_failure else self.reading.hit

    @property
    def last(self) -> Fields:
        if self.open is None and not self.outcome.effects:
            raise LookupError
        return self.open or self.outcome.effects[-1]

    def read(self, text: str, guard: Fields | None = None) -> None:
        """`guard` is whom it all applies to."""
        for sentence in sentences(text):
            if re.fullmatch(_IDLE_SENTENCE, sentence, re.I):
                continue
            if self.is_stopped and not re.fullmatch(_STANDS_ALONE, sentence, re.I):
                self.reading.unread.append(sentence)
            elif rest := self.sentence(sentence, guard or {}):
                self.is_stopped = True
                self.reading.unread.append(rest)
        effects, unread = self.outcome.effects, " ".join(self.reading.unread)
        if self.is_failure and self.outcome.parts and search(r"success\w*[^.]* half (as much|the \w*) ?damage", unread):
            self.reading.fields["half"] = True
        # How it ends is among what was not understood, and without that it would be far worse than it is.
        if effects and effects[-1].get("lasts") in (None, "minute", "hour") and search(_WAYS_OUT, unread):
            lost = effects[-1].get("conditions", ["prone"])
            if "prone" not in lost and "poisoned" not in lost:
                effects.pop()
                self.reading.unread.insert(0, f"being {' and '.join(lost) or 'cursed'};")

    def sentence(self, text: str, guard: Fields) -> str:
        """Gives what was not understood of it."""
        self.guard, self.open, at = guard, None, 0
        safe, safe_at = copy.deepcopy((self.reading, self.is_failure)), 0
        while text[at:] not in ("", "."):
            joint = _JOINT.match(text, at)
            assert joint is not None
            if at and (
                self.is_plain_damage(text[:at]) or (joint[0].strip() and not _QUALIFIER.match(text, joint.end()))
            ):
                safe, safe_at = copy.deepcopy((self.reading, self.is_failure)), joint.end()
            if (at := self.clause(text, joint.end())) < 0:
                self.reading, self.is_failure = safe
                return text[safe_at:]
        return ""

    def is_plain_damage(self, text: str) -> bool:
        return re.fullmatch(rf"{DAMAGE}(?:,? plus {DAMAGE})*", text, re.I) is not None

    def clause(self, text: str, start: int) -> int:
        subject = _SUBJECT.match(text, start)
        for at in dict.fromkeys((start, subject.end() if subject else start)):
            for pattern, handler in _CLAUSES:
                if found := pattern.match(text, at):
                    try:
                        handler(self, found)
                    except LookupError:  # it speaks of an effect, or a save, that was not read
                        return -1
                    return found.end()
        return -1

    def begin(self, **fields: Any) -> Fields:
        self.open = {**fields, **(self.save_guard if self.is_failure else {}), **self.guard}
        self.outcome.effects.append(self.open)
        return self.open


_Handler = Callable[[Clauses, re.Match[str]], None]
_CLAUSES: list[tuple[re.Pattern[str], _Handler]] = []


def _clause(pattern: str) -> Callable[[_Handler], _Handler]:
    def register(handler: _Handler) -> _Handler:
        _CLAUSES.append((re.compile(rf"(?:{pattern})(?!\w)", re.I), handler))
        return handler

    return register


def damage_parts(text: str) -> list[Fields]:
    found = re.findall(rf"({AMOUNT}) ({DAMAGE_TYPE}) damage", text, re.I)
    return [{"damage": dice_in(amount), "damage_type": kind.lower()} for amount, kind in found]


def damage_fields(parts: list[Fields]) -> Fields:
    return {**parts[0], **({"extra": parts[1:]} if parts[1:] else {})} if parts else {}


def circumstance_in(text: str) -> str | None:
    return next((name for name, pattern in _CIRCUMSTANCES.items() if search(pattern, text)), None)


@_clause(
    rf"if (?:(?:the )?target|it) is (?:an? )?(?P<size>{SIZE}) or smaller(?: creature)?(?P<run> and {_RUN_UP})?(?=,)"
    rf"|if the target is an? (?:non-(?P<non>\w+) )?creature(?P<but> (?:that isn't|other than) an? [\w ]+)?"
    r"(?: or a flammable object(?: that isn't being worn or carried)?| and doesn't already have an [\w ]+ wound)?(?=,)"
)
def _guard(self: Clauses, found: re.Match[str]) -> None:
    spared = words_in(CREATURE_TYPE, found["non"] or found["but"] or "")
    if others := re.sub(
        rf"\b(?:{CREATURE_TYPE}|that isn't|other than|an?|or)\b", "", found["but"] or "", flags=re.I
    ).strip():
        self.reading.unread.append(f"(it spares any {others})")
    if found["non"] and not spared:
        raise LookupError
    guard = {"size": found["size"] and found["size"].lower(), "charging": bool(found["run"]), "spares": spared}
    self.guard = {key: value for key, value in guard.items() if value}


@_clause(rf"takes (?P<parts>{DAMAGE}(?: plus {DAMAGE})*) at the (?:start|end) of each of (?:its|{SOMEONE}'s) turns")
def _harm_each_turn(self: Clauses, found: re.Match[str]) -> None:
    is_one_part = len(damage_parts(found["parts"])) == 1
    if self.last.get("ailment") != "swallowed" and ("ailment" in self.last or not is_one_part):
        raise LookupError
    self.last.update(damage_fields(damage_parts(found["parts"])))


@_clause(rf"(?P<how>or|plus) (?P<part>{DAMAGE}) if (?P<when>{_CIRCUMSTANCE})")
def _other_damage(self: Clauses, found: re.Match[str]) -> None:
    _change_damage(self, found["part"], found["how"].lower() == "plus", circumstance_in(found["when"]))


def _change_damage(self: Clauses, written: str, is_added: bool, circumstance: str | None) -> None:
    (part,), first = damage_parts(written), self.reading.hit.parts[0]
    if part["damage_type"] != first["damage_type"] or self.is_failure:
        raise LookupError
    dice = f"{first['damage']}+{part['damage']}" if is_added else part["damage"]
    self.reading.fields["instead"] = {"when": circumstance, "damage": dice}


@_clause(rf"(?:in melee,? )?or {DAMAGE} (?:if used with two hands(?: to make a melee attack)?|at range)")
def _other_grip(self: Clauses, found: re.Match[str]) -> None:
    self.reading.guesses.append("gives two figures for its damage, and the first is played")


@_clause(rf"(?:plus |takes? |taking )?(?P<extra>an extra )?(?P<part>{DAMAGE})(?! at the| if | for )")
def _damage(self: Clauses, found: re.Match[str]) -> None:
    if self.guard.get("charging") and found["extra"]:
        _change_damage(self, found["part"], True, "charging")
        self.reading.fields["instead"] |= {key: value for key, value in self.guard.items() if key == "size"}
    elif self.guard or found["extra"]:
        raise LookupError
    else:
        self.outcome.parts += damage_parts(found["part"])


@_clause(r"is subjected to the following effect|must make the following saving throw")
def _save_follows(self: Clauses, found: re.Match[str]) -> None:
    self.save_guard = self.guard


@_clause(rf"must (?:succeed on|make) a DC (\d\d?) ({ABILITY}) saving throw(?: against (?:this )?(\w+))?(?: or)?")
def _save(self: Clauses, found: re.Match[str]) -> None:
    if "dc" in self.reading.fields:
        raise LookupError
    self.reading.fields |= {"ability": found[2][:3].lower(), "dc": int(found[1])}
    self.reading.fields |= {"magical": True} if found[3] == "magic" else {}
    self.is_failure, self.save_guard, self.guard, self.open = True, self.guard, {}, None


@_clause(r"on a fail(?:ed save|ure)")
def _on_failure(self: Clauses, found: re.Match[str]) -> None:
    if not self.is_failure:
        raise LookupError


@_clause(
    r"(?:or )?half as much damage on a success(?:ful one|ful save)?"
    rf"|on a success(?:ful save)?, {_TARGET} takes half as much damage(?: and (?:isn't|suffers no) [\w ]+)?"
)
def _half(self: Clauses, found: re.Match[str]) -> None:
    self.reading.fields["half"] = True


@_clause(
    rf"(?:(?:has|have) the (?P<new>{_CONDITIONS}) conditions?"
    rf"|(?:(?:is|be|becomes?|falls?)(?: also)?(?: knocked)?|knocked) (?P<old>{_CONDITIONS}))"
    r"(?: \(escape DC (?P<dc>\d\d?)\))?"
)
def _conditions(self: Clauses, found: re.Match[str]) -> None:
    names = words_in(CONDITION, found["new"] or found["old"])
    if self.open is not None and self.open.get("ailment") == "swallowed":
        return
    # Prone outlasts whatever comes with it.
    if self.open is None or "conditions" not in self.open or "prone" in (*names, *self.open["conditions"]):
        self.begin(conditions=[])
    self.last["conditions"] += names
    if found["dc"]:
        self.last.update(lasts="escape", dc=int(found["dc"]))


@_clause(r"gains 1 exhaustion level")
def _exhaustion(self: Clauses, found: re.Match[str]) -> None:
    self.begin(conditions=["exhausted"])


@_clause(
    rf"(?:while (?:it has the )?(?P<name>{CONDITION}|swallowed|wounded|cursed)(?: condition| in this way)?"
    r"|until (?:the|this) (?P<what>grapple|poison|curse) ends)"
)
def _meanwhile(self: Clauses, found: re.Match[str]) -> None:
    name = found["name"] or {"grapple": "grappled", "poison": "poisoned", "curse": "cursed"}[found["what"].lower()]
    holders = [each for each in self.outcome.effects if name.lower() in _names_of(each)]
    if self.open is not None and self.open is not holders[-1]:
        self.outcome.effects.remove(self.open)
        holders[-1]["conditions"] += self.open["conditions"]
    self.open = holders[-1]


def _names_of(effect: Fields) -> list[str]:
    """A curse, or being engulfed, has no name of its own here: it is whatever comes with it."""
    return effect.get("conditions", [effect.get("ailment")]) or ["cursed"]


@_clause(r"is (?:cursed|engulfed)")
def _nameless(self: Clauses, found: re.Match[str]) -> None:
    self.begin(conditions=[])


@_clause(
    r"can try to escape by taking an action to make a DC (\d\d?) [^.]*"
    rf"|as an action, {_TARGET} can make a DC (\d\d?) strength check, \w+ing the \w+ on a success"
)
def _escape(self: Clauses, found: re.Match[str]) -> None:
    self.last.update(lasts="escape", dc=int(found[1] or found[2]))


@_clause(r"if the (?:target|creature) has (\d{1,3}) hit points or fewer, it (?:(dies)|drops to 0 hit points)")
def _felling(self: Clauses, found: re.Match[str]) -> None:
    self.reading.fields |= {"fells_at": int(found[1]), **({"kills": True} if found[2] else {})}


@_clause(r"otherwise")
def _otherwise(self: Clauses, found: re.Match[str]) -> None:
    if "fells_at" not in self.reading.fields:
        raise LookupError


@_clause(r"can't cast spells with a verbal component|is transported to a harmless demiplane")
def _not_played(self: Clauses, found: re.Match[str]) -> None:
    """Nothing after it depends on it, so reading goes on."""
    self.reading.unread.append(found[0])


@_clause(
    rf"(?:this effect lasts )?until the (?P<end>start|end) of (?:(?P<own>{_OWN})|{SOMEONE}'s) next turn"
    r"|for (?P<count>\d+) (?P<unit>minute|hour|day)s?|until the web is destroyed \(AC (?P<web>\d+)[^()]*\)"
)
def _duration(self: Clauses, found: re.Match[str]) -> None:
    effect = self.last
    if self.open is None and not found[0].lower().startswith("this"):
        raise LookupError
    if "ailment" in effect and not (effect["ailment"] == "slowed" and found["end"]):  # each keeps its own time
        raise LookupError
    if found["web"]:
        effect.update(lasts="escape", dc=int(found["web"]))
        self.reading.guesses.append("gives no DC to break free, so the web's Armour Class was taken for it")
    elif found["unit"]:
        effect["lasts"] = "minute" if (found["count"], found["unit"]) == ("1", "minute") else "hour"
    elif found["own"]:
        effect["lasts"] = "target_turn_end" if found["end"] == "end" else "source_turn_start"
    else:
        effect["lasts"] = f"source_turn_{found['end'].lower()}"


@_clause(rf"(?P<first>at the end of each of its turns, {_TARGET} )?(?P<then>(?:at which point|when) it )?{_REPEATS}")
def _repeated_save(self: Clauses, found: re.Match[str]) -> None:
    if not self.is_failure or not (found["first"] or found["each"] or found["next"] or found["then"]):
        raise LookupError
    if "ailment" in self.last:
        raise LookupError
    self.last["lasts"] = "save_ends" if found["first"] or found["each"] else "target_turn_end"


@_clause(
    r"(?:(?:or )?until it takes damage|which ends early if the target takes (?:any )?damage"
    r"|this effect ends for the target if it takes damage)"
    r"(?:,? or (?:until )?a creature within 5 feet of it takes an action to wake it|, or until it ends its turn [^.]*)?"
)
def _ends_on_damage(self: Clauses, found: re.Match[str]) -> None:
    self.last["ends_on_damage"] = True


@_clause(r"can't regain hit points")
def _no_healing(self: Clauses, found: re.Match[str]) -> None:
    if self.open is None or "ailment" in self.open:
        raise LookupError
    self.open["no_healing"] = True


_AILMENTS = {
    "burning": "starts burning",
    "sapped": "has disadvantage on the next attack roll it makes before the end of its next turn",
    "exposed": rf"the next attack roll made against the target before the start of {SOMEONE}'s next turn has advantage",
    "slowed": r"can't take reactions; [\w ]+; and it can take either [\w ,]*not both",
    "wounded": r"receives an \w+ wound(?: if it doesn't have one)?",
    "swallowed": rf"is swallowed(?: by {SOMEONE}(?=,))?(?:,? and (?:no longer grappled|the grappled condition ends))?"
    rf"|{SOMEONE} swallows the target, which is no longer grappled",
}


@_clause("|".join(f"(?P<{name}>{pattern})" for name, pattern in _AILMENTS.items()))
def _ailment(self: Clauses, found: re.Match[str]) -> None:
    self.begin(ailment=found.lastgroup)


@_clause(r"a swallowed creature(?= )|an engulfed target(?= )")
def _once_swallowed(self: Clauses, found: re.Match[str]) -> None:
    self.open = self.last


@_clause(rf"has total cover against attacks and other effects outside {SOMEONE}(?=[,.])|isn't grappled")
def _inside(self: Clauses, found: re.Match[str]) -> None:
    if self.last["ailment"] != "swallowed":
        raise LookupError


@_clause(
    rf"if {SOMEONE} takes (\d+) damage or more on a single turn from [\w ]+, {SOMEONE} must succeed on a DC (\d\d?) "
    r"constitution saving throw at the end of that turn or regurgitate [^.]*"
)
def _spitting_out(self: Clauses, found: re.Match[str]) -> None:
    if self.last["ailment"] != "swallowed":
        raise LookupError
    self.last.update(spits_at=int(found[1]), dc=int(found[2]))


@_clause(rf"loses ({AMOUNT}) hit points at the start of each of its turns")
def _bleeding(self: Clauses, found: re.Match[str]) -> None:
    if self.last["ailment"] != "wounded":
        raise LookupError
    self.last["damage"] = dice_in(found[1])


@_clause(DRAIN)
def _drain(self: Clauses, found: re.Match[str]) -> None:
    parts = self.outcome.parts or self.reading.hit.parts
    if self.is_failure and not self.outcome.parts:
        raise LookupError
    self.reading.fields["drains"] = (found["kind"] or parts[0]["damage_type"]).lower()


@_clause(rf"{SOMEONE} regains hit points equal to that amount")
def _feeding(self: Clauses, found: re.Match[str]) -> None:
    self.reading.fields["feeds"] = bool(self.reading.fields["drains"])


@_clause(_KILLS)
def _killing(self: Clauses, found: re.Match[str]) -> None:
    self.reading.fields["kills"] = True


@_clause(
    r"(?:if an? \w+'s saving throw is successful(?: or the effect ends for it)?, the \w+ "
    r"|on a successful sav(?:e|ing throw), the \w+ )?"
    r"is immune to [\w' ]+ for (?:the next )?24 hours"
)
def _inured(self: Clauses, found: re.Match[str]) -> None:
    self.reading.fields["once_ever" if "effect ends" in found[0] else "once_each"] = True


@_clause(_NO_BEARING)
def _nothing(self: Clauses, found: re.Match[str]) -> None:
    pass
