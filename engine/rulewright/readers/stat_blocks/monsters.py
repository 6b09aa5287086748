"""Turns a stat block into a character, whose features stand in the order that its tactics should try them."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from rulewright.language.problems import Fault, listed, quoted, shorten
from rulewright.readers.found import as_key

from .attacks import ONCE_A_ROUND, read_attack, read_save, read_unavoidable
from .blocks import Block, Entry
from .clauses import Fields, Read
from .routines import Routine, Step
from .spells import HIGHEST_SLOT, PEACEFUL, Cast, beside_the_casts, caster_fields, read_casts
from .statistics import read_statistics
from .tactics import Tactics
from .traits import CHARGE, add_charge, has_no_bearing, read_trait
from .wording import in_usual_words
from .words import CONDITION, COUNT, COUNTS, DICE, mean_of, search

_TAKES = {"actions": None, "bonus actions": "bonus_action", "reactions": "reaction", "legendary actions": "legendary"}
_SHARED = "shared"
_LIMITS = {
    "recharge": r"recharge ([2-6])(?: ?- ?6)?",
    "uses": r"(?<!or )\b(\d)(?:/| per )(?:day|long rest)",
    "costs": r"costs (\d) actions?",
    "once_a_rest": r"recharges? after an? (?:short or long|short|long) rest|1/(?:short )?rest",
}
_IDLE_LIMITS = r"or \d/day in lair|[\w ,]+ form only|1/turn"
_RAMPAGE = r"^immediately after dealing damage to .* bloodied,.* makes one ([\w ]+) attack\.$"


@dataclass
class Monster:
    name: str
    sheet: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unread: list[tuple[str, str]] = field(default_factory=list)
    """The name of each entry or spell that is not wholly played, and the words that are not."""
    no_bearing: list[str] = field(default_factory=list)


def read_monster(block: Block, known: Container[str]) -> Monster:
    """`known` holds the names of the ruleset's features. Raises a Fault for a block that is not whole."""
    monster, left_out = Monster(block.name), list[str]()
    statistics = read_statistics(block, monster.notes, left_out)
    _check_whole(block, monster, left_out)
    reader = _Features(monster, known, left_out, statistics["scores"])
    reader.read(in_usual_words(block))
    monster.sheet = {**statistics, "monster": True, "attacks": 0, "tactics": "random_foe", **reader.sheet}
    monster.sheet["features"] = reader.in_order()
    if left_out:
        monster.sheet["left_out"] = list(dict.fromkeys(left_out))
    return monster


def _check_whole(block: Block, monster: Monster, left_out: list[str]) -> None:
    if not block.name:
        raise Fault("has no name above its size and type")
    last = block.entries[-1] if block.entries else None
    if last and not last.text.rstrip(')"”').endswith(".") and not read_casts(last.text):
        if not search(rf"\b(damage|target|turn|success|attacks|{CONDITION})$", last.text):
            raise Fault(f"stops in the middle of {last.name}")
        monster.notes.append(f"{last.name} ends with no full stop, so see that nothing was cut off")
    if not any(entry.section != "traits" for entry in block.entries):
        raise Fault("has no Actions")
    if not block.is_name_sure:
        monster.notes.append("its name was taken from more than one line")
    for text in (*block.stray, *(each for title, each in block.preambles.items() if title != "legendary actions")):
        is_rule = search(r"\dd\d|\bDC \d|to hit\b|damage\b|advantage\b", text)
        if is_rule or "." in text:
            monster.notes.append(f"{quoted(text)} belongs to no trait or action, so it was passed over")
        left_out += ["Text under no name"] if is_rule else []
    for entry in block.entries:
        for printed, dice in re.findall(rf"(\d+) ?\(({DICE})\)", entry.text):
            if int(printed) != (mean := int(mean_of(dice.replace(" ", "")))):
                monster.notes.append(
                    f"{entry.name} prints {printed} for {dice}, which averages {mean}; the dice are used"
                )


class _Features:
    def __init__(self, monster: Monster, known: Container[str], left_out: list[str], scores: Fields) -> None:
        self.scores = scores
        self.monster = monster
        self.known = known
        self.left_out = left_out
        self.sheet: Fields = {}
        self.features: dict[str, Fields] = {}
        self.passive: dict[str, Fields] = {}
        self.spells: dict[str, int] = {}
        self.tactics = Tactics(self.features, self.spells)
        self.absent: list[str] = []
        """Actions and spells that the block has, but that are not played."""

    def read(self, block: Block) -> None:
        entries = list(_with_shared_limits(block.entries))
        for entry in [entry for entry in entries if not self.plain(entry)]:
            if (unread := add_charge(entry.text, self.features)) is not None:
                if unread:
                    self.leave_out(entry.name, " ".join(unread), in_part=True)
            elif not self.routine(entry) and not self.casting(entry):
                self.leave_out(entry.name, entry.text)
        if any(each.get("takes") == "legendary" for each in self.features.values()):
            uses = search(rf"Uses: (\d)|take (\d|{COUNT}) legendary", block.preambles.get("legendary actions", ""))
            if not uses:
                self.monster.notes.append("it does not say how many legendary actions it has, so 3 were taken")
            count = (uses[1] or uses[2]) if uses else "3"
            self.sheet["legendary_actions"] = COUNTS.get(count) or int(count)
        if self.tactics.hangs_back():
            self.sheet["rank"] = "back"
        if self.spells and "spell_dc" not in self.sheet:
            self.monster.notes.append("it gives no spell save DC, so any spell that needs one has the sheet's default")

    def leave_out(self, name: str, words: str, in_part: bool = False) -> None:
        self.monster.unread.append((name, words))
        self.left_out.append(f"{name} (in part)" if in_part else name)
        if in_part:
            self.monster.notes.append(f"{name} is played without {quoted(shorten(words, 58))}")
        else:
            self.absent.append(name)

    def add(self, entry: Entry, read: Read, into: dict[str, Fields]) -> None:
        name = entry.name
        while any(as_key(name) == as_key(each) for each in (*self.features, *self.passive)):
            name += " Again"
        if as_key(name) == read.fields["is"]:
            name = read.fields.pop("is") if into is self.passive else name
        into[name] = read.fields
        self.monster.notes += [f"{entry.name} {guess}" for guess in read.guesses]
        self.check_limit(entry, read.fields)
        if read.unread:
            self.leave_out(entry.name, " ".join(read.unread), in_part=True)

    def check_limit(self, entry: Entry, fields: Fields) -> None:
        """Tells of whatever stands in brackets after the name and is not played."""
        if search(r"form only", entry.limit):
            self.monster.notes.append(f"{entry.name} is played whatever its form")
        rest = re.sub(rf"{_IDLE_LIMITS}|{'|'.join(_LIMITS.values())}", "", entry.limit, flags=re.I)
        if re.search(r"\w", rest) or (_limits(entry).keys() & _LIMITS.keys()) - fields.keys():
            self.leave_out(entry.name, entry.limit, in_part=True)

    def plain(self, entry: Entry) -> bool:
        """Whether it could be settled without knowing the other entries."""
        text = re.sub(ONCE_A_ROUND, "", entry.text, flags=re.I)
        is_passive = entry.section in ("traits", "reactions")
        if search(r"(?:uses one of the following|as detailed below)[^.]*[.:]$", text):
            self.absent.append(entry.name)  # it only heads the entries after it
        elif CHARGE.match(text):
            return False
        elif has_no_bearing(entry):
            self.monster.no_bearing.append(entry.name)
        elif entry.section not in (*_TAKES, "traits") or entry.limit == _SHARED:
            self.leave_out(entry.name, text)
        elif (uses := _limits(entry).get("uses")) and (rampage := search(_RAMPAGE, text)):
            self.add(entry, Read({"is": "rampage", "of": [rampage[1]], "uses": uses}, []), self.passive)
        elif is_passive and (read := read_trait(entry)) and read.fields["is"] in self.known:
            self.add(entry, read, self.passive)
        elif not is_passive and (read := read_attack(text) or read_save(text) or read_unavoidable(text)):
            read.fields.update(_limits(entry))
            self.add(entry, read, self.features)
        elif search("spellcasting", entry.name) and self.casting(entry):
            pass
        elif as_key(entry.name) == "multiattack" or (not is_passive and search(r"\b(makes|uses)\b", text)):
            return False
        elif not self.casting(entry):
            self.leave_out(entry.name, text)
        return True

    def casting(self, entry: Entry) -> bool:
        text = re.sub(ONCE_A_ROUND, "", entry.text, flags=re.I)
        if not (casts := read_casts(text)):
            return False
        self.sheet |= caster_fields(text, self.scores)
        played = [cast for cast in casts if self.is_played(cast)]
        self.absent += [] if played else [entry.name]
        if played and (more := beside_the_casts(text)):
            self.leave_out(entry.name, " ".join(more), in_part=True)
        limits = _limits(entry)
        if len(played) == 1 and limits.keys() - {"takes"} == {"uses"}:
            self.add_spell(played[0], {}, limits)
            return True
        if limits.keys() - {"takes"} or limits.get("takes") == "legendary":
            self.limited_casting(entry, played, limits)
            return True
        spent: set[int | None] = set()
        for cast in played:
            if cast.slots and cast.level in spent:
                self.leave_out(cast.name, cast.name)
            elif cast.slots and (cast.level or 0) <= HIGHEST_SLOT:
                self.add_spell(cast._replace(level=None), {}, limits)
                self.spells[cast.name] = cast.level or 0
            else:
                # The sheet has no higher slots, so those of each such level all go to one spell.
                spent.add(cast.level if cast.slots else None)
                uses = cast.uses or cast.slots
                self.add_spell(cast, {"uses": uses} if uses else {"at_will": True}, limits)
        return True

    def is_played(self, cast: Cast) -> bool:
        if cast.key in PEACEFUL or cast.is_spent:
            self.monster.no_bearing.append(cast.name)
        elif cast.key not in self.known:
            self.leave_out(cast.name, cast.name)
        return cast.key in self.known and not cast.is_spent

    def add_spell(self, cast: Cast, uses: Fields, limits: Fields) -> None:
        self.features[cast.name] = {"is": cast.key, **uses, **({"level": cast.level} if cast.level else {}), **limits}
        self.spells[cast.name] = 0

    def limited_casting(self, entry: Entry, casts: list[Cast], limits: Fields) -> None:
        """The spells share the entry's uses or recharge. Having no uses of their own, they are cast only through it."""
        for cast in casts:
            if cast.name not in self.features:
                self.add_spell(cast, {}, {})
        if casts:
            step = Step(2 if search(r"\btwice, ", entry.text) else 1, [cast.name for cast in casts])
            fields = {**_routine_fields([step]), **limits}
            self.add(entry, Read(fields, []), self.features)

    def routine(self, entry: Entry) -> bool:
        kinds = {
            name: each.get("reach", "melee") if each["is"] == "attack" else "other"
            for name, each in self.features.items()
            if each["is"] not in ("multiattack", "one_of")
        }
        unplayed = dict.fromkeys([*self.absent, *self.monster.no_bearing], "other")
        text = re.sub(ONCE_A_ROUND, "", entry.text, flags=re.I)
        text = re.sub(r", (?:using the same spellcasting|requiring no)[^.]*", "", text)
        routine = Routine(text, unplayed | kinds, [name for name in self.spells if "takes" not in self.features[name]])
        if not routine.ways:
            return False
        for number, way in enumerate(routine.ways):
            steps = [
                Step(times, sorted((name for name in of if name in kinds), key=self.tactics.rank)) for times, of in way
            ]
            if not (steps := [step for step in steps if step.of]):
                self.leave_out(entry.name, "")
                continue
            fields = _routine_fields(steps)
            named = entry._replace(name=f"{entry.name} with {steps[0].of[0]}") if number else entry
            self.add(named, Read({**fields, **_limits(entry)}, [] if number else routine.unread), self.features)
        return True

    def in_order(self) -> dict[str, Fields]:
        actions = {name: dict(self.features[name]) for name in self.tactics.in_order()}
        for name, feature in actions.items():
            if feature["is"] == name.lower().replace(" ", "_"):
                del feature["is"]
        stances = {name: each for name, each in self.passive.items() if each.get("is") == "reckless_attack"}
        return {**stances, **actions, **self.passive}


def _with_shared_limits(entries: list[Entry]) -> Iterator[Entry]:
    """Under "Breath Weapons (Recharge 5-6)" stand several breaths with one recharge. The first is played.

    Under "Roar (3/Day)" stand a First, a Second and a Third Roar, which have one use each.
    """
    limit, is_first, series = "", False, ""
    for entry in entries:
        series = f" {entry.name}" if search("as detailed below", entry.text) else series
        if series and entry.name.endswith(series):
            yield entry._replace(limit="1/Day")
        elif limit and entry.name.endswith("Breath"):
            yield entry._replace(limit=limit if is_first else _SHARED)
            is_first = False
        else:
            limit, is_first = entry.limit if search("uses one of the following", entry.text) else "", True
            yield entry


def _routine_fields(steps: list[Step]) -> Fields:
    steps = [Step(sum(step.times for step in alike), of) for of, alike in groupby(steps, lambda step: step.of)]
    if len(steps) == 1 == steps[0].times:
        return {"is": "one_of", "of": steps[0].of}
    return {"is": "multiattack", "attacks": [{"times": times, "of": of} for times, of in steps]}


def _limits(entry: Entry) -> Fields:
    limits: Fields = {"takes": takes} if (takes := _TAKES.get(entry.section)) else {}
    for key, pattern in _LIMITS.items():
        if found := search(pattern, entry.limit):
            limits[key] = int(found[1]) if found.groups() else True
    return limits | ({"once_a_round": True} if search(ONCE_A_ROUND, entry.text) else {})


def summary(monster: Monster) -> list[str]:
    """What a GM should be told of it."""
    whole = [name for name in monster.sheet.get("left_out", ()) if any(name == each for each, _ in monster.unread)]
    told = [f"not understood or not in the ruleset, so left out: {listed(whole, most=40)}"] if whole else []
    if by_name := [name.replace("_", " ").title() for name, each in monster.sheet["features"].items() if not each]:
        told.append(f"known by name alone, so played in the usual way: {listed(by_name, most=40)}")
    if monster.no_bearing:
        told.append(
            f"passed over, as of no use in a fight with no map: {listed(dict.fromkeys(monster.no_bearing), most=40)}"
        )
    return [*monster.notes, *told]
