"""The distribution of a whole pool of dice: its sum, its count of successes, or its sorted faces."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce

from rulewright.language.budget import budget
from rulewright.language.dice.terms import COUNTS, KEEPS, REROLLS, Dice, Modifier, Term
from rulewright.language.limits import exceeded
from rulewright.language.values import Value

from .distributions import Distribution, added, certain, charge, hold, joined, mapped, mixed, reduced, sum_of_many
from .factors import summed

Add = Callable[[Distribution, Distribution], Distribution]


def dice_distribution(dice: Dice, faces: bool, tail: Fraction) -> Distribution:
    """About `tail` of each endless explosion is cut off."""
    if faces:
        return _Pool(dice.only_term(), True, tail).distribution()
    terms = []
    for term in dice.terms:
        distribution = _Pool(term, False, tail).distribution()
        terms.append(distribution if term.sign > 0 else mapped(distribution, lambda value: -value))
    total = reduce(added, terms) if terms else certain(0)
    return mapped(total, lambda value: value + dice.bonus) if dice.bonus else total


def _merged(one: Distribution, other: Distribution) -> Distribution:
    return joined(one, other, lambda left, right: tuple(sorted(left + right)))


class _Pool:
    """The modifiers fall into stretches that treat each die alone, with keeps and drops between them."""

    def __init__(self, term: Term, wants_faces: bool, tail: Fraction) -> None:
        self.term = term
        self.faces = term.faces
        self.wants_faces = wants_faces
        self._whole_tail = tail
        self._fates: dict[tuple[int, int], Distribution] = {}
        self._extras: dict[int, Distribution] = {}
        keeps = [at for at, modifier in enumerate(term.modifiers) if modifier.name in KEEPS]
        self.last_keep = max(keeps, default=-1)

    @property
    def tail(self) -> Fraction:
        """Each die's share."""
        return self._whole_tail / max(1, self.term.number)

    def distribution(self) -> Distribution:
        term, modifiers = self.term, self.term.modifiers
        if not term.number:
            return self.nothing(len(modifiers))
        if term.number > budget().limits.dice:
            raise exceeded(budget().limits, "dice")
        hold(term.sides)
        one_die = self.one_die()
        if self.last_keep < 0:
            return self.repeated(one_die, self.adder(0))
        at = self.stretch_end(0)
        keeps, at = self.keeps_from(at)
        if all(len(faces) == 1 for faces in one_die.weights):
            ranks = reduce(_kept, keeps, range(term.number))
            if at > self.last_keep and all(each.name in ("min", "max", *COUNTS) for each in modifiers[at:]):
                return self.ranked(one_die, ranks, lambda face: next(iter(self.fate(face, at).weights)))
            pool = self.ranked(one_die, ranks, lambda face: (face,))
        else:
            pool = self.kept_as_it_grows(one_die, keeps)
        while True:
            add, none = self.adder(at), self.nothing(at)
            fates = (
                (weight, reduce(add, (self.fate(face, at) for face in faces), none))
                for faces, weight in pool.weights.items()
            )
            pool = mixed(fates, pool.total)
            if at > self.last_keep:
                return pool
            keeps, at = self.keeps_from(self.stretch_end(at))
            pool = _keeping(pool, keeps)

    def stretch_end(self, at: int) -> int:
        return next(end for end in range(at, self.last_keep + 1) if self.term.modifiers[end].name in KEEPS)

    def keeps_from(self, at: int) -> tuple[Sequence[Modifier], int]:
        modifiers, end = self.term.modifiers, at
        while end < len(modifiers) and modifiers[end].name in KEEPS:
            end += 1
        return modifiers[at:end], end

    def as_faces(self, at: int) -> bool:
        """Whether the dice must still be told apart, or can already be summed."""
        return self.wants_faces or at <= self.last_keep

    def adder(self, at: int) -> Add:
        return _merged if self.as_faces(at) else added

    def nothing(self, at: int) -> Distribution:
        return certain(() if self.as_faces(at) else 0)

    def one_die(self) -> Distribution:
        """What a die comes to before the first keep or drop."""
        term = self.term
        if any(each.name not in (*COUNTS, *KEEPS) for each in term.modifiers) or (self.wants_faces and term.counts):
            return mixed(((1, self.fate(face, 0)) for face in self.faces), term.sides)
        budget().spend(2 * term.sides)
        if self.as_faces(0):
            return Distribution({(face,): 1 for face in self.faces}, term.sides)
        scores = [0] * term.sides if term.counts else list(self.faces)
        for each in term.counts:
            scores = [
                score + COUNTS[each.name] * each.hits(face, self.faces)
                for score, face in zip(scores, self.faces, strict=True)
            ]
        return reduced(summed(scores, [1] * term.sides), term.sides)

    def fate(self, face: int, at: int) -> Distribution:
        if (face, at) not in self._fates:
            self._fates[face, at] = self._fate(face, at)
        return self._fates[face, at]

    def _fate(self, face: int, at: int) -> Distribution:
        """What one die comes to, from this modifier to the end of its stretch."""
        budget().spend(6)
        modifiers, faces = self.term.modifiers, self.faces
        if at < len(modifiers) and modifiers[at].name in KEEPS:
            return certain((face,))
        if at == len(modifiers) or modifiers[at].name in COUNTS:
            return certain(self.term.shown([face]) if self.wants_faces else self.term.total([face]))
        modifier = modifiers[at]
        if modifier.name in ("min", "max"):
            return self.fate(modifier.bound(face), at + 1)
        if not modifier.hits(face, faces):
            return self.fate(face, at + 1)
        extra = self._extras[at] = self._extras.get(at) or self._extra_dice(at)
        if modifier.name == "!!":
            return mixed(
                ((weight, self.fate(face + more, at + 1)) for more, weight in extra.weights.items()), extra.total
            )
        return extra if modifier.name in REROLLS else self.adder(at)(self.fate(face, at + 1), extra)

    def _extra_dice(self, at: int) -> Distribution:
        """The dice that one reroll or explosion calls for. For !! it is their plain sum."""
        modifier, sides = self.term.modifiers[at], self.term.sides
        compounds = modifier.name == "!!"
        add = added if compounds else self.adder(at)
        hits: list[tuple[int, Distribution]] = []
        misses: list[tuple[int, Distribution]] = []
        for face in self.faces:
            fate = certain(face) if compounds else self.fate(face, at + 1)
            (hits if modifier.hits(face, self.faces) else misses).append((1, fate))
        if modifier.name in ("ro", "!o") or not hits:
            return mixed(hits + misses, sides)
        if modifier.name == "rr":
            return mixed(misses, len(misses))
        again, ends = mixed(hits, len(hits)), mixed(misses, len(misses))
        chain, chance = Distribution({}, 1), Fraction(len(hits), sides)
        tail = self.tail
        while chance > tail:
            chain = mixed([(len(hits), add(again, chain)), (len(misses), ends)], sides)
            chance *= Fraction(len(hits), sides)
        return chain

    def repeated(self, one_die: Distribution, add: Add) -> Distribution:
        if add is not added:
            return reduce(add, [one_die] * self.term.number)
        if not one_die.is_cut and (total := sum_of_many(one_die, self.term.number)):
            return total
        total = certain(0)
        for bit in bin(self.term.number)[2:]:
            total = self.trimmed(added(total, total))
            total = added(total, one_die) if bit == "1" else total
        return total

    def trimmed(self, distribution: Distribution) -> Distribution:
        """A sum of exploding dice has a long top end that is less likely than the cut itself."""
        if not distribution.is_cut:
            return distribution
        weights, room = dict(distribution.weights), math.floor(self.tail * distribution.total)
        for value in sorted(weights, reverse=True):
            if (room := room - weights[value]) < 0:
                break
            del weights[value]
        return Distribution(weights, distribution.total)

    def kept_as_it_grows(self, one_die: Distribution, keeps: Sequence[Modifier]) -> Distribution:
        """The highest few of a pool are the highest few of those so far and the next die, so the rest can go early."""
        early = keeps[:1] if keeps[0].name in ("kh", "kl") else ()
        one_die, pool = _keeping(one_die, early), certain(())
        for _ in range(self.term.number):
            pool = _keeping(_merged(pool, one_die), early)
        return _keeping(pool, keeps)

    def ranked(self, one_die: Distribution, ranks: range, piece: Callable[[int], Value]) -> Distribution:
        """Deals the faces out from one end, choosing how many dice show each, until the kept ranks are filled."""
        count = self.term.number
        from_top = count - ranks.start < ranks.stop
        first, end = (count - ranks.stop, count - ranks.start) if from_top else (ranks.start, ranks.stop)
        order = sorted(one_die.weights.items(), reverse=from_top)
        rest, total = sum(one_die.weights.values()), one_die.total**count
        dealing: dict[int, dict[Value, int]] = {0: {piece(order[0][0][0]) * 0: 1}}
        done: defaultdict[Value, int] = defaultdict(int)
        for (face,), weight in order:
            rest -= weight
            following: defaultdict[int, dict[Value, int]] = defaultdict(lambda: defaultdict(int))
            for dealt, so_far in dealing.items():
                left = count - dealt
                finishing = (weight + rest) ** left
                for showing in range(end - dealt + 1):
                    charge(len(so_far) // 2 + 3, total)
                    ways = math.comb(left, showing) * weight**showing
                    fills = dealt + showing >= end
                    finishing -= 0 if fills else ways * rest ** (left - showing)
                    into, ways = (done, finishing) if fills else (following[dealt + showing], ways)
                    more = piece(face) * max(0, dealt + showing - max(dealt, first))
                    for value, before in so_far.items() if fills or rest else ():
                        into[more + value if from_top else value + more] += before * ways
            dealing = following
            hold(len(done) + sum(map(len, dealing.values())))
        return Distribution({value: weight for value, weight in done.items() if weight}, total)


def _kept(ranked: Value, modifier: Modifier) -> Value:
    ranks = modifier.kept_ranks(len(ranked))
    return ranked[ranks.start : ranks.stop]


def _keeping(pool: Distribution, keeps: Sequence[Modifier]) -> Distribution:
    return mapped(pool, lambda faces: reduce(_kept, keeps, faces)) if keeps else pool
