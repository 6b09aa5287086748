"""Turns a stat block into a character, whose features stand in the order that its tactics should try them."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby
from typing import Any

from rulewright.language.problems import Fault, listed, quoted, shorten
from rulewright.readers.found import as_key

from .attacks import ONCE_A_ROUND, Read, read_attack, read_save
from .blocks import Block, Entry
from .clauses import Fields
from .routines import Routine, Step
from .spells import PEACEFUL, Cast, beside_the_casts, read_casts
from .statistics import read_statistics
from .traits import has_no_bearing, read_trait
from .words import COUNT, COUNTS, DICE, mean_of, search

_TAKES = {"actions": None, "bonus actions": "bonus_action", "reactions": "reaction", "legendary actions": "legendary"}
_RAMPAGE = r"^immediately after dealing damage to .* bloodied,.* makes one ([\w ]+) attack\.$"
_DISABLING = {"incapacitated", "paralyzed", "petrified", "stunned", "unconscious"}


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
    _check_whole(block, monster)
    reader = _Features(monster, known, left_out, statistics["scores"])
    reader.read(block)
    monster.sheet = {**statistics, "monster": True, "attacks": 0, "tactics": "random_foe", **reader.sheet}
    monster.sheet["features"] = reader.in_order()
    if left_out:
        monster.sheet["left_out"] = list(dict.fromkeys(left_out))
    return monster


def _check_whole(block: Block, monster: Monster) -> None:
    if not block.name:
        raise Fault("has no name above its size and type")
    last = block.entries[-1] if block.entries else None
    if last and not last.text.rstrip(')"”').endswith(".") and not read_casts(last.text):
        raise Fault(f"stops in the middle of {last.name}")
    if not any(entry.section != "traits" for entry in block.entries):
        raise Fault("has no Actions")
    if not block.is_name_sure:
        monster.notes.append("its name was taken from more than one line")
    for text in (*block.stray, *(each for title, each in block.preambles.items() if title != "legendary actions")):
        if text.endswith("."):
            monster.notes.append(f"{quoted(text)} belongs to no trait or action, so it was passed over")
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
        self.spells: set[str] = set()
        self.absent: list[str] = []
        """Actions and spells that the block has, but that are not played."""

    def read(self, block: Block) -> None:
        entries = list(_with_shared_limits(block.entries))
        for entry in [entry for entry in entries if not self.plain(entry)]:
            if not self.routine(entry) and not self.casting(entry):
                self.leave_out(entry.name, entry.text)
        if any(each.get("takes") == "legendary" for each in self.features.values()):
            uses = search(rf"Uses: (\d)|take (\d|{COUNT}) legendary", block.preambles.get("legendary actions", ""))
            if not uses:
                self.monster.notes.append("it does not say how many legendary actions it has, so 3 were taken")
            count = (uses[1] or uses[2]) if uses else "3"
            self.sheet["legendary_actions"] = COUNTS.get(count) or int(count)
        self.choose_rank()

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
        if "up_to" in read.fields:
            self.monster.notes.append(
                f"{entry.name} has no area to go by, so it was taken to catch {read.fields['up_to']}"
            )
        if read.unread:
            self.leave_out(entry.name, " ".join(read.unread), in_part=True)

    def plain(self, entry: Entry) -> bool:
        """Whether it could be settled without knowing the other entries."""
        text = re.sub(ONCE_A_ROUND, "", entry.text, flags=re.I)
        is_passive = entry.section in ("traits", "reactions")
        if has_no_bearing(entry) or search(r"(?:uses one of the following|as detailed below)[^.]*[.:]$", text):
            self.monster.no_bearing.append(entry.name)
        elif entry.section not in (*_TAKES, "traits") or entry.limit == _SHARED:
            self.leave_out(entry.name, text)
        elif (uses := _limits(entry).get("uses")) and (rampage := search(_RAMPAGE, text)):
            self.add(entry, Read({"is": "rampage", "of": [rampage[1]], "uses": uses}, []), self.passive)
        elif is_passive and (read := read_trait(entry)) and read.fields["is"] in self.known:
            self.add(entry, read, self.passive)
        elif not is_passive and (read := read_attack(text) or read_save(text)):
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
        for key, pattern in (
            ("spell_dc", r"spell save DC (\d\d?)"),
            ("spell_attack", r"([-+]\d\d?) to hit with spell"),
        ):
            if found := search(pattern, entry.text):
                self.sheet[key] = int(found[1])
        if "spell_dc" in self.sheet:
            self.sheet.setdefault("spell_attack", self.sheet["spell_dc"] - 8)
        if ability := search(
            r"using (\w{3})\w+ as (?:the )?spell-?casting|spellcasting ability is (\w{3})", entry.text
        ):
            score = self.scores.get((ability[1] or ability[2]).lower(), 10)
            self.sheet["spell_bonus"] = score // 2 - 5
        if level := search(r"(\d\d?)\w\w-level spellcaster", entry.text):
            self.sheet["level"] = max(1, min(10, int(level[1])))
        played = [cast for cast in casts if self.is_played(cast)]
        if played and (more := beside_the_casts(text)):
            self.leave_out(entry.name, " ".join(more), in_part=True)
        limits = _limits(entry)
        if len(played) == 1 and limits.keys() - {"takes"} == {"uses"}:
            self.add_spell(played[0], {}, limits)
            return True
        if limits.keys() - {"takes"} or limits.get("takes") == "legendary":
            self.limited_casting(entry, played, limits)
            return True
        slots_taken: set[int | None] = set()
        for cast in played:
            if search("slots?\\):", entry.text) and cast.uses and cast.level in slots_taken:
                self.leave_out(cast.name, cast.name)
                continue
            slots_taken.add(cast.level)
            self.add_spell(cast, {"uses": cast.uses} if cast.uses else {"at_will": True}, limits)
        if search("slots?\\):", entry.text) and played:
            self.monster.notes.append("each level's slots all go to the first spell of that level that is played")
        return True

    def is_played(self, cast: Cast) -> bool:
        if cast.key in PEACEFUL or cast.is_spent:
            self.monster.no_bearing.append(cast.name)
        elif cast.key not in self.known:
            self.leave_out(cast.name, cast.name)
        return cast.key in self.known and not cast.is_spent

    def add_spell(self, cast: Cast, uses: Fields, limits: Fields) -> None:
        self.features[cast.name] = {"is": cast.key, **uses, **({"level": cast.level} if cast.level else {}), **limits}
        self.spells.add(cast.name)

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
        routine = Routine(re.sub(r", (?:using the same spellcasting|requiring no)[^.]*", "", text), unplayed | kinds)
        if not routine.ways:
            return False
        for number, way in enumerate(routine.ways):
            steps = [Step(times, sorted((name for name in of if name in kinds), key=self.rank)) for times, of in way]
            if not (steps := [step for step in steps if step.of]):
                self.leave_out(entry.name, "")
                continue
            fields = _routine_fields(steps)
            named = entry._replace(name=f"{entry.name} with {steps[0].of[0]}") if number else entry
            self.add(named, Read({**fields, **_limits(entry)}, [] if number else routine.unread), self.features)
        return True

    def worth(self, name: str) -> Fraction:
        """Roughly the damage of one use. A condition counts for some part of the monster's best blow."""
        feature = self.features[name]
        if name in self.spells:
            return self.best_blow() + 1
        if feature["is"] in ("one_of", "multiattack"):
            steps = feature.get("attacks", [feature])
            return sum((step.get("times", 1) * self.steady_worth(step["of"]) for step in steps), Fraction(0))
        effects = [*feature.get("inflicts", ()), *feature.get("on_failure", ())]
        names = {name for each in effects for name in (*each.get("conditions", ()), each.get("worsens", {}).get("to"))}
        share = Fraction(1 if names & _DISABLING else bool(effects) / 4) / (2 if feature["is"] == "attack" else 1)
        worth = _mean(feature) + _mean(feature.get("save", {})) + sum(map(_mean, effects)) + share * self.best_blow()
        # A monster that can do about as well in melee closes in.
        return worth * (2 if "area" in feature else Fraction(3, 4) if feature.get("reach") == "ranged" else 1)

    def steady_worth(self, names: list[str]) -> Fraction:
        return max(
            self.worth(name) for name in [each for each in names if not _is_limited(self.features[each])] or names
        )

    def best_blow(self) -> Fraction:
        return max((_mean(each) for each in self.features.values() if each["is"] == "attack"), default=Fraction(1))

    def rank(self, name: str) -> Fraction:
        """Lower comes first. Spells that run out are cast while there are still foes to catch."""
        feature = self.features[name]
        if _is_limited(feature) and self.spells & {name, *feature.get("attacks", [feature])[0].get("of", ())}:
            steady = (self.worth(each) for each, fields in self.features.items() if not _is_limited(fields))
            return -max(steady, default=Fraction(0)) - Fraction(1, feature.get("uses", 1))
        return -self.worth(name) * (Fraction(3, 2) if _is_limited(feature) else 1)

    def in_order(self) -> dict[str, Fields]:
        def group(name: str) -> int:
            return list(_TAKES.values()).index(self.features[name].get("takes"))

        ordered = sorted(self.features, key=lambda name: (group(name), self.rank(name)))
        actions = {name: dict(self.features[name]) for name in ordered}
        for name, feature in actions.items():
            if feature["is"] == as_key(name):
                del feature["is"]
        return {**actions, **self.passive}

    def choose_rank(self) -> None:
        attacks = [name for name, each in self.features.items() if each["is"] == "attack"]
        best = self.features[min(attacks, key=self.rank)].get("reach") if attacks else None
        if best == "ranged" or (best == "either" and self.spells):
            self.sheet["rank"] = "back"


_SHARED = "shared"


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
    numbers = {"recharge": r"recharge (\d)", "uses": r"(\d)/day", "costs": r"costs (\d)"}
    limits: Fields = {key: int(found[1]) for key, each in numbers.items() if (found := search(each, entry.limit))}
    flags = {"once_a_rest": search("recharges? after", entry.limit), "once_a_round": search(ONCE_A_ROUND, entry.text)}
    takes = _TAKES.get(entry.section)
    return {**({"takes": takes} if takes else {}), **limits, **{key: True for key, found in flags.items() if found}}


def _is_limited(feature: Fields) -> bool:
    return bool(feature.keys() & {"recharge", "uses", "once_a_rest"})


def _mean(feature: Fields) -> Fraction:
    return sum((mean_of(part.get("damage", 0)) for part in (feature, *feature.get("extra", ()))), Fraction(0))


def summary(monster: Monster) -> list[str]:
    """What a GM should be told of it."""
    whole = [name for name in monster.sheet.get("left_out", ()) if any(name == each for each, _ in monster.unread)]
    told = [f"not understood, so left out: {listed(whole, most=40)}"] if whole else []
    if monster.no_bearing:
        told.append(
            f"passed over, as nothing in a fight with no map: {listed(dict.fromkeys(monster.no_bearing), most=40)}"
        )
    return [*monster.notes, *told]
