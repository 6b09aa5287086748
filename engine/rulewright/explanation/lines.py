"""Gives each item that mattered its line."""

from collections.abc import Mapping

from rulewright.language.problems import listed
from rulewright.language.values import is_number
from rulewright.play.names import VAGUE, capitalised, field_label, in_words, is_blank, refills_each_round
from rulewright.play.shapes import ExplanationKind

from .announcements import change_in_words, joined, notice_in_words, use_in_words
from .arithmetic import Phrasing, rolls
from .events import Reading
from .folding import ORDERINGS, luck_of
from .terms import (
    TACTICS,
    Bounded,
    Cell,
    Change,
    Comparison,
    DiceItem,
    Die,
    Fact,
    Group,
    Item,
    Line,
    Named,
    News,
    Phrase,
    RowItem,
    Sum,
    Told,
    Use,
    Verdict,
    has_bare_number,
    is_bare,
)

_MOST_CELLS = 8


def lines_of(reading: Reading, outputs: Mapping[str, Fact], thorough: bool) -> list[Line]:
    writer = _Writer(reading)
    for item in reading.items:
        if item.needed and not item.muted:
            if type(item) is not Fact:
                writer.write(item)
            elif item.worked and not item.inlined:
                writer.fact(item)
    writer.close_passes(None)
    writer.tell_remaining_dice()
    if writer.lines or thorough or not reading.passed_over:
        writer.sum_up(outputs)
    return writer.lines


def _credit(item: Item) -> str:
    return f" (house rule: {item.house_rule})" if item.house_rule else ""


def _titled(title: str, text: str) -> str:
    return f"{title}: {text}" if title else text


class _Writer:
    def __init__(self, reading: Reading) -> None:
        self.labels = reading.labels
        self.program = reading.program
        self.lines: list[Line] = []
        self._totals: list[tuple[Group, Line]] = []
        self._absorbed: list[tuple[int, DiceItem]] = []
        self._latest: dict[str, object] = {}
        """By title, the last value that a line gave."""

    def write(self, item: Item) -> None:
        if type(item) is DiceItem:
            if item.absorbed:
                self._absorbed.append((len(self.lines), item))
            elif item.title == TACTICS and self.lines and self.lines[-1].text.startswith(f"{TACTICS}: "):
                self.lines[-1].text += f", {rolls(item)}"
            else:
                self._add(item, "dice", _titled(item.title, rolls(item)))
        elif type(item) is Use:
            self._add(item, "heading", use_in_words(self.program, item))
            self.lines[-1].joined = [each for each in item.costs if not refills_each_round(self.program, each.path)]
        elif type(item) is Told:
            earlier = self.lines.pop().steps if self.lines and _only_foretells(self.lines[-1], item) else []
            self._add(item, item.kind, item.text)
            if earlier:
                self.lines[-1].steps[:0] = earlier
        elif type(item) is RowItem:
            self._row(item)
        elif type(item) is Change:
            text = change_in_words(self.program, item.who, item.path, item.old, item.new, item.called)
            if item.fact and (why := Phrasing(field_label(self.program, item.path), item.who).why(item.fact)):
                text += f", since {why}"
            self._add(item, "change", text)
        elif type(item) is News:
            self._news(item)

    def tell_remaining_dice(self) -> None:
        """Those whose formula turned out to need no line, or none that shows them."""
        for at, dice in reversed(self._absorbed):
            if not dice.told:
                self.lines.insert(at, Line(_titled(dice.title, rolls(dice)), "dice", dice, dice.group, _steps(dice)))

    def _news(self, news: News) -> None:
        notice, last = news.notice, self.lines[-1] if self.lines else None
        text = notice_in_words(self.program, notice, news.stacks)
        if notice.kind == "day" and last and _tells(last, "day", None):
            self.lines.pop()  # of days in which nothing happened, the last is enough
        if notice.kind == "out":  # which says more than being defeated a moment before
            self.lines[-4:] = [line for line in self.lines[-4:] if not _tells(line, "defeated", notice.who)]
        nearby = last and last.group in (news.group, news.group and news.group.within)
        if last and nearby and _tells(last, notice.kind, notice.who) and (both := joined(last.text, text)):
            last.text, last.steps = both, sorted({*last.steps, *_steps(news)})
            last.joined = [*last.joined, news]
        else:
            self._add(news, "time" if notice.kind in ("turn", "day", "waited") else "change", text)

    def _add(self, item: Item, kind: ExplanationKind, text: str) -> None:
        if not text:
            return
        line = Line(text + _credit(item), kind, item, item.group, _steps(item))
        if self._totals and any(_rests_on(item, total.item) for _, total in self._totals):
            for group, total in self._totals:  # one that its own pass goes on to use stays in that pass
                total.group = group if item.group and group in item.group.outwards() else total.group
            self.close_passes(None)
        if item.group and type(item) is Fact and item.spans_passes:
            line.group = item.group.within
            self._totals.append((item.group, line))
            return
        if self._totals:
            self.close_passes(item.group)
        self.lines.append(line)

    def close_passes(self, now: Group | None) -> None:
        """A total of several passes is told once the pass that ends it is over."""
        if self._totals:
            open_groups = list(now.outwards()) if now else []
            self.lines += [line for group, line in self._totals if group not in open_groups]
            self._totals = [(group, line) for group, line in self._totals if group in open_groups]

    def fact(self, fact: Fact) -> None:
        term = fact.term
        if fact.cell or fact.role in ("unseen", "change", "key"):
            return
        if type(term) is Verdict:
            if fact.grounds and fact.role != "test" and not (term.reasons or fact.subsumed):
                self._note(fact)
                self._add(fact, "test", f"{fact.title}: yes, since {listed(fact.grounds)}")
            elif term.reasons or fact.attributed:
                self._verdict(fact, term)
            return
        if fact.recorded and not (fact.uses or fact.attributed):
            fact.told = True
            return
        if type(term) is Bounded and not (fact.value or fact.said or fact.uses) and _left_over(fact):
            return
        bare = type(term) is Named or (type(term) is Phrase and not term.words)
        if bare and not (fact.reasons or fact.attributed or (fact.role == "set" and _is_news(fact))):
            return
        phrasing = Phrasing(fact.title)
        if roll := self._roll_to_take_in(fact):
            roll.inlined = True
            text, earlier = phrasing.whole(term), self.lines.pop().steps
            roll.inlined, fact.vague, fact.title = False, True, roll.title if roll.vague else fact.title
            self._note(fact)
            self._add(fact, "dice", _titled(fact.title, text))
            self.lines[-1].steps = sorted({*earlier, *self.lines[-1].steps})
            return
        text = phrasing.whole(term)
        if fact.reasons:
            text += ", since " + " and ".join(map(phrasing.statement, fact.reasons))
        title, qualifier = fact.title, fact.qualifier
        if qualifier and qualifier.lower() not in f"{title} {text}".lower():
            says_enough = type(term) is Sum and not has_bare_number(fact) and not _has_dice(fact)
            title = title if says_enough or type(term) is Die else f"{title} ({qualifier})"
        self._note(fact)
        self._add(
            fact, "dice" if _has_dice(fact) else "sum", _titled(title or ("" if type(term) is Die else "total"), text)
        )

    def _roll_to_take_in(self, fact: Fact) -> Fact | None:
        """The plain dice of the line before, if this only adds to them and has no name of its own."""
        roll = self.lines[-1].item if self.lines and fact.name in VAGUE and type(fact.term) is Sum else None
        if not (type(roll) is Fact and type(roll.term) is Die and roll.group is fact.group and not fact.spans_passes):
            return None
        term = roll.term.dice.throw.term
        plain = not (term.modifiers or fact.reasons or fact.qualifier or roll.reasons or roll.attributed)
        reads = [leaf for leaf in fact.leaves if type(leaf) is Named and leaf.origin is roll]
        return roll if plain and term.number <= 2 and len(reads) == 1 else None

    def _note(self, fact: Fact) -> None:
        fact.told = True
        if not fact.vague:
            self._latest[fact.title] = fact.value

    def _verdict(self, fact: Fact, verdict: Verdict) -> None:
        reasons, answer, is_variable = verdict.reasons, in_words(verdict.value), fact.role in ("set", "input")
        lucky = bool(reasons) and reasons[0].sign in ORDERINGS and luck_of(reasons[0].left) > 0
        if not (verdict.value or not is_variable or lucky or _has_dice(fact)) or not (reasons or is_variable):
            return
        if fact.vague and not (is_variable or _has_dice(fact)) and all(each.sign == "==" for each in reasons):
            return  # the roll's own line shows as much
        self._note(fact)
        phrasing = Phrasing(fact.title)
        # A test's own name says what a yes means. Without one, the comparison must speak for itself.
        named = is_variable or not fact.vague
        alone = reasons[0] if len(reasons) == 1 else None
        if alone and (lucky or (type(alone.left) is Die and alone.left.dice.absorbed)):
            if self._follows_its_roll(fact, alone, phrasing, named):
                return
            if named and type(alone.left) is Named and is_bare(alone.right):
                text = f"{answer}, since {phrasing.statement(alone)}"
            elif named:
                tested = phrasing.side(alone.left) if type(alone.left) is Named else phrasing.whole(alone.left)
                text = f"{tested}{phrasing.against(alone)}: {answer}"
            elif type(alone.left) is Named:
                text = phrasing.fact_and_test(alone)
            else:
                text = phrasing.whole(alone.left) + phrasing.measured(alone)
        elif alone and not named:
            text = phrasing.fact_and_test(alone)
        else:
            since = " and ".join(map(phrasing.statement, reasons))
            text = answer if not since else f"{answer}, since {since}" if named else since
        self._add(fact, "dice" if _has_dice(fact) else "test", _titled(fact.title, text))

    def _follows_its_roll(self, test: Fact, reason: Comparison, phrasing: Phrasing, named: bool) -> bool:
        """A roll and the test of it make one line."""
        source = reason.left.origin if type(reason.left) is Named else None
        if not (source and self.lines and (line := self.lines[-1]).item is source and source.group is test.group):
            return False
        if source.attributed or source.reasons or source.value != reason.left.value:
            return False
        answer = in_words(test.value)
        if not named:
            line.text += phrasing.measured(reason)
        elif test.vague or test.name in VAGUE or test.title.lower() == source.title.lower():
            line.text += f"{phrasing.against(reason)}: {answer}"
        else:
            line.text += f"{phrasing.against(reason)}. {capitalised(test.title)}: {answer}"
        line.text += _credit(test)
        line.item, line.steps = test, sorted({*line.steps, *_steps(test)})
        return True

    def _row(self, row: RowItem) -> None:
        cells = [cell for cell in row.cells if cell.needed]
        cells = cells or [cell for cell in row.cells if cell.lucky or not row.leads_on]
        cells = [cell for cell in cells if row.columns == 1 or not is_blank(cell.value)][:_MOST_CELLS]
        found = row.text or _cells_in_words(cells, row.columns) or ("see below" if row.leads_on else "")
        for cell in () if row.text else cells:
            cell.told, self._latest[cell.title] = True, cell.value
        rolled = row.roll is not None and row.roll.luck == 1
        if rolled or found or row.house_rule:
            key = Phrasing("").whole(row.roll.term) if row.roll and rolled else in_words(row.key)
            column = f", at {Phrasing('').operand(row.column)}" if row.column else ""
            self._add(row, "row", _titled(f"{row.table}, {key}{column}", found or "nothing"))

    def sum_up(self, outputs: Mapping[str, Fact]) -> None:
        """Gives the outputs that no line has, and any whose latest line is out of date."""
        untold = []
        acted = any(line.kind == "change" for line in self.lines)  # and so the news says what came of it
        for name, fact in outputs.items():
            title = self.labels[name]
            if title in self._latest:
                if self._latest[title] != fact.value:
                    untold.append((title, fact))
            elif not (acted or _is_told(fact) or (self.lines and (is_blank(fact.value) or _restates(fact, title)))):
                untold.append((title, fact))
        if untold:
            text = "; ".join(f"{title}: {in_words(fact.value)}" for title, fact in untold)
            steps = sorted({fact.step.index for _, fact in untold if fact.step})
            self.lines.append(Line(text, "sum", None, None, steps))


def _rests_on(item: Item, total: Item | None) -> bool:
    if type(item) is Fact and type(total) is Fact and item.title == total.title:
        return True
    leaves = item.leaves if type(item) is Fact else ()
    return any(each.root is total for each in item.also) or any(
        type(each) is Named and each.origin is total for each in leaves
    )


def _only_foretells(line: Line, told: Told) -> bool:
    """ "Fury: yes" says no more than the "Fury!" that follows it."""
    test = line.item
    if not (type(test) is Fact and line.kind == "test" and test.value is True and not test.attributed):
        return False
    return bool(test.title) and test.title.lower() == told.text.strip("!. ").lower()


def _tells(line: Line, kind: str, who: str | None) -> bool:
    return type(line.item) is News and line.item.notice[:2] == (kind, who)


def _left_over(fact: Fact) -> bool:
    """It is what remains of an amount whose real effect a sheet shows."""
    return any(type(leaf) is Named and leaf.origin and leaf.origin.applied for leaf in fact.leaves)


def _is_told(output: Fact) -> bool:
    root = output.root
    if (
        output.said
        or (root.cell and root.cell.told)
        or (root.told and (root is output or root.vague or root.recorded or root.applied))
    ):
        return True
    return output.used and (output.value is True or not (output.worked or output.origin))


def _restates(output: Fact, title: str) -> bool:
    return not output.worked and type(output.term) is Named and output.term.name == title


def _cells_in_words(cells: list[Cell], columns: int) -> str:
    """Prose comes first, and as it is."""
    prose = [cell for cell in cells if type(cell.value) is str and not cell.value.isidentifier()]
    if columns == 1 and cells and (not is_number(cells[0].value) or cells[0].title in VAGUE):
        prose = cells
    named = [
        cell.title if cell.value is True else f"{cell.title} {in_words(cell.value)}"
        for cell in cells
        if cell not in prose
    ]
    said, rest = " ".join(in_words(cell.value) for cell in prose), "; ".join(named)
    return f"{said} ({rest})" if said and rest else said or rest


def _has_dice(fact: Fact) -> bool:
    return fact.luck == 1 and any(type(leaf) is Die and leaf.dice.absorbed for leaf in fact.leaves)


def _is_news(fact: Fact) -> bool:
    """A value whose working cannot be put in words is still given, if dice or a special case made it."""
    return bool(fact.luck or fact.qualifier) and type(fact.value) is not str and not is_blank(fact.value)


def _steps(item: Item) -> list[int]:
    """The trace's entries for the item, and for whatever was taken into its line."""
    steps = [item.step.index] if item.step else []
    if type(item) is RowItem and item.roll and item.roll.step:
        return [item.roll.step.index, *steps]
    fact = item.fact if type(item) is Change else item
    if type(fact) is Fact and fact.size > len(fact.leaves):
        for leaf in fact.leaves:
            if type(leaf) is Named and leaf.origin and leaf.origin.inlined:
                steps += _steps(leaf.origin)
        return sorted(set(steps))
    return steps
