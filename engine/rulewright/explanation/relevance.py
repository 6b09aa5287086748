"""Works back from a run's outputs, narration, dice and changes, to find what mattered: a backward slice."""

from collections.abc import Iterable, Mapping, Sequence

from rulewright.play.recording import Step

from .folding import ORDERINGS
from .terms import Chosen, Die, Fact, Item, Named, Phrase, Product, RowItem, Sum, Verdict, has_bare_number

_LONGEST_LINE = 4
"""How many numbers a line may come to by taking others into it."""
_LONGEST_TOTAL = 12
_NEAR_A_DIE = 3


def choose(items: Sequence[Item], tests: Mapping[Step, Fact], outputs: Iterable[Fact], thorough: bool) -> None:
    for fact in outputs:
        fact.needed = fact.pinned = True
    branches: set[Step] = set()
    worked: list[Fact] = []
    for item in reversed(items):
        if type(item) is Fact:
            if not item.needed and not ((item.worked or item.role == "amount") and _stands_alone(item, thorough)):
                continue
            item.needed = True
            if item.leaves:
                _need_sources(item)
            if item.row:
                item.row.needed = True
                if item.cell:
                    item.cell.needed = True
                elif item.row.roll and item.row.roll.luck:
                    item.row.leads_on = True
            elif item.worked and item.role != "unseen":
                worked.append(item)
        elif type(item) is RowItem and item.step in branches:
            item.needed = item.leads_on = True
        elif not item.needed:
            continue
        for fact in item.also:
            fact.needed = fact.pinned = fact.used = True
        # Whatever chose the branch that it is under mattered too.
        step = item.step
        while step and (step := step.within or (step.call.step if step.call else None)) and step not in branches:
            branches.add(step)
            if step in tests:
                tests[step].needed = True
    for fact in reversed(worked):
        _take_in(fact)


def _stands_alone(fact: Fact, thorough: bool) -> bool:
    """Dice are always told, and so is a test that they decided."""
    if fact.luck == 1 and fact.worked:
        return fact.role != "key"
    if fact.grounds and fact.role != "test":
        return True
    if fact.role == "amount":
        return bool(fact.name)
    if type(fact.term) is not Verdict or fact.role not in ("test", "set"):
        return False
    if not fact.term.reasons:
        return fact.role == "test" and any(each.luck and not each.value for each in fact.also)
    if fact.role == "set":
        return 0 < fact.luck <= _NEAR_A_DIE and fact.term.reasons[0].sign in ORDERINGS
    if thorough or (fact.value and fact.step and fact.step.mark and fact.step.mark.verb == "stop"):
        return True
    if fact.idle and fact.compound:  # unless the dice would be left with nothing said of them
        return any(
            type(leaf) is Named and leaf.origin and leaf.luck and not _is_read(leaf.origin) for leaf in fact.leaves
        )
    return 0 < fact.luck <= _NEAR_A_DIE


def _is_read(fact: Fact) -> bool:
    return fact.readers > 1 or fact.said


def _need_sources(fact: Fact) -> None:
    hidden = fact.muted or fact.role == "unseen" or fact.cell is not None
    for leaf in fact.leaves:
        if type(leaf) is Named and (source := leaf.fact):
            source.needed = True
            if fact.worked:
                source.uses, source.used = source.uses + 1, True
            else:
                source.uses += fact.uses
                source.used |= fact.used
            if hidden or (not fact.worked and (fact.pinned or fact.role == "amount")):
                source.pinned = True


def _take_in(fact: Fact) -> None:
    """A sum that only this fact uses is put in its line, if that stays short."""
    fact.size = max(2, len(fact.leaves))  # so that no line can take in others without end
    if fact.muted or fact.by_feature or type(fact.term) in (Phrase, Chosen, Verdict):
        return
    for leaf in fact.leaves:
        if type(leaf) is not Named or not (source := leaf.origin) or source.uses != 1 or not _can_be_taken_in(source):
            continue
        same_call = source.step and fact.step and source.step.call is fact.step.call
        totals = source.grows and fact.grows and source.name == fact.name and source.group is not fact.group
        totals = totals and type(fact.term) is Sum and fact.term.items[0] == (1, leaf)
        size = fact.size + source.size - 1
        if same_call and size <= (_LONGEST_TOTAL if totals else _LONGEST_LINE if source.group is fact.group else 0):
            source.inlined, fact.size = True, size
            fact.spans_passes |= totals or source.spans_passes


def _can_be_taken_in(fact: Fact) -> bool:
    if type(fact.term) not in (Sum, Product) or fact.pinned or fact.muted or fact.reasons or fact.attributed:
        return False
    if fact.row or any(type(leaf) is Die and leaf.dice.absorbed for leaf in fact.leaves):
        return False
    return not fact.qualifier or (type(fact.term) is Sum and not has_bare_number(fact))
