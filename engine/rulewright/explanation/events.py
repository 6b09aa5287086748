"""Follows a recording forward, making an item of each thing that happened."""

from collections.abc import Callable
from itertools import takewhile
from typing import Any

from rulewright.characters.notices import standing_changes
from rulewright.characters.state import Cast, Trigger
from rulewright.language.captions import OPENING_VERBS
from rulewright.language.differences import Path, differences
from rulewright.language.values import Value, Who, is_number
from rulewright.play.names import capitalised, in_words, is_bookkeeping, person, refills_each_round
from rulewright.play.recording import (
    Answered,
    Asked,
    Call,
    Computed,
    Explained,
    Noticed,
    Return,
    Rolled,
    Said,
    Step,
)
from rulewright.play.runs import Run
from rulewright.play.shapes import ExplanationKind

from .facts import Facts
from .folding import luck_of, reference
from .terms import (
    Bounded,
    Cell,
    Change,
    DiceItem,
    Die,
    Fact,
    Item,
    Named,
    News,
    Phrase,
    RowItem,
    Sum,
    Told,
    Use,
    Verdict,
)


class Reading(Facts):
    """With `thorough`, even the tests that failed and decided nothing are kept."""

    def __init__(self, run: Run, thorough: bool) -> None:
        super().__init__(run.task.program, run.task.routine)
        self.passed_over = False
        self._thorough = thorough
        self._row: RowItem | None = None
        self._rows: dict[Step | None, RowItem] = {}
        """Those found since the last narration. One may still be open while its cell draws another."""
        self._explains: dict[int, Told] = {}
        """By the place of an `if` or a loop, the author's line that stands for its test."""
        self._own_fields: dict[Call, dict[tuple[str, str], Value]] = {}
        """For each trigger under way, its condition's fields as they were last told."""
        self._paying = False
        self._cast = run.task.cast
        self._changed_cast: Cast | None = None
        """As a step left it. Who is out is told once that step is over."""
        for event in run.recording.events:
            _READERS[type(event)](self, event)
        self._note_standing(run.cast, None)
        _mute_undone_endings(self.items)

    def _tell(self, step: Step | None, kind: ExplanationKind, text: str) -> Told:
        told = self._add(Told, step)
        # The author's words stay as they are, but a character whom no one named starts a sentence as any name does.
        named = text[:1].islower() and self._cast and any(map(text.startswith, self._cast.characters))
        told.kind, told.text = kind, capitalised(text) if named else text
        return told

    def _step(self, step: Step) -> None:
        if self._unclaimed:
            self._name_dice(self._unclaimed[0].step, None)
        if self._changed_cast:
            self._note_standing(self._changed_cast, self.items[-1].step if self.items else None)
        if self._own_fields and step.call in self._own_fields:
            self._note_own_fields(step.call)
        self.context.begin(step)

    def _call(self, call: Call) -> None:
        if call.cast:
            self._note_standing(call.cast, call.step)
        if isinstance(trigger := call.invoke.routine, Trigger) and trigger.condition and trigger.outputs:
            self._own_fields[call] = {(trigger.condition, name): call.fields[name] for name in trigger.outputs}
        self._enter(call, call.cast or self._cast)

    def _return(self, event: Return) -> None:
        if self._changed_cast:
            self._note_standing(self._changed_cast, event.call.step)
        if event.call in self._own_fields:
            self._note_own_fields(event.call)
            del self._own_fields[event.call]
        self._leave(event)

    def _note_own_fields(self, call: Call) -> None:
        """A trigger sets its condition's fields as plain variables, but they are news as a sheet's are."""
        known = self._own_fields[call]
        for path, old in known.items():
            if (fact := self.variables.get(path[1])) and fact.value != old:
                change = self._change(fact.step, call.bearer, path, old, fact.value)
                change.also, known[path] = [fact], fact.value
                change.muted |= fact.muted and not fact.said
                fact.recorded = fact.grows and not _says_more(fact)

    def _computed(self, event: Computed) -> None:
        caption, step = event.caption, event.step
        role, name = caption.role, caption.subject
        if role == "test":
            if step and step.mark and step.mark.verb == "feature" and not self._unclaimed:
                return  # a change's `when`. If it holds, the change's own lines show it
            if not self._may_matter(event):
                return
            name = ""
        elif role == "feature":
            return self._used(event)
        elif role == "feature_end":
            return None
        elif role == "row":
            return self._found_row(event)
        elif role == "change":
            return self._changed(event)
        elif role == "cast":
            self._changed_cast = event.value
            return
        elif caption.kind == "notice":
            return self._announced(event)
        elif role == "part":
            self._paying = caption.words == "cost"
            name = name.partition("[")[0].rpartition(".")[2]
        fact = self._make_fact(event, name)
        if step and step.mark and step.mark.verb != "set":
            self._place(fact, step, caption.kind == "skipped")

    def _used(self, event: Computed) -> None:
        use, (who, label) = self._add(Use, event.step), event.value
        use.kind, use.feature, use.who, use.label = event.caption.words, event.caption.subject, person(who), label
        use.needed = use.kind != "change"
        if use.kind == "action" and event.step and event.step.call:
            aimed = event.step.call.fields
            use.targets = aimed.get("targets") or tuple(aimed.values())
        self.context.begin_use(use)

    def _change(self, step: Step | None, who: object, path: Path, old: Value, new: Value) -> Change:
        change, group = self._add(Change, step), self.context.group
        change.who, change.path, change.old, change.new = person(who), path, old, new
        change.called = self.context.called(change.who, path[0])
        if is_bookkeeping(self.program, path):
            change.muted = True
        elif self._paying and group and group.use and is_number(new):
            group.use.costs, change.muted = [*group.use.costs, change], True
        elif step and step.mark and step.mark.title == "refill":
            change.muted = refills_each_round(self.program, path)
        return change

    def _announced(self, event: Computed) -> None:
        """A character's result, which needs a line only if none has worked it out."""
        fact = next(iter(self._simplifier.facts_read_by(event.expression)), None)
        if fact and fact.root.worked:
            fact.needed = fact.pinned = True
        else:
            self._tell(event.step, "sum", f"{person(event.caption.subject)}: {in_words(event.value)}")

    def _may_matter(self, event: Computed) -> bool:
        asked_for = self._thorough and not self.context.in_trigger  # no one wonders why a trigger did nothing
        if self._unclaimed or asked_for or (self._explains and self._explain_for(event.step)):
            return True
        if event.caption.subject in ("require", "while"):
            return False
        if event.value or event.caption.kind == "test":
            return True
        self.passed_over, variables = True, self.variables
        return any(name in variables and (variables[name].luck or variables[name].fields) for name in event.names)

    def _explain_for(self, step: Step | None) -> Told | None:
        return self._explains.get(id(step.mark.place)) if step and step.mark else None

    def _place(self, fact: Fact, step: Step, skippable: bool) -> None:
        """Ties a fact to the branch, the loop or the row that it belongs to."""
        assert step.mark
        group = self.context.group
        if fact.role in ("test", "amount") and step.mark.verb in OPENING_VERBS:
            self.context.tests[step] = fact
            fact.idle = skippable and not fact.value
            if self._explains and (told := self._explain_for(step)):
                _mute(fact)
                if told.text and (fact.value or not skippable):
                    self._tell(step, "say", told.text).also = told.also
                    told.text = ""  # a loop's test comes again
        elif step.mark.kind == "row" and step in self._rows:
            fact.row = self._row = self._rows[step]
            if not fact.worked or type(fact.term) is Named or (type(fact.term) is Phrase and not fact.term.words):
                lucky = bool(fact.luck) or any(each.luck or each.row for each in fact.also)
                fact.worked, fact.origin, fact.cell = True, None, Cell(fact.title, fact.value, lucky)
                self._row.cells.append(fact.cell)
        elif step.mark.verb == "for_each" and group and group.step is step:
            group.bearer = in_words(fact.value) if type(fact.value) in (Who, str) else ""
            group.is_for_character = type(fact.value) is Who

    def _found_row(self, event: Computed) -> None:
        row = self._row = self._rows[event.step] = self._add(RowItem, event.step)
        row.table, row.key, row.cells = self.program.label_of(event.caption.subject), event.value, []
        row.columns = len(self.program.tables[event.caption.subject].columns)
        key = self.variables.get("key")
        if key and key.role == "key":
            row.roll, row.needed = key, bool(key.luck)
            row.also = [*key.also, *(leaf.fact for leaf in key.leaves if type(leaf) is Named and leaf.fact)]
            self.variables["key"] = Fact(None, None, "unseen", "key", "", Named(event.value, "rolled"))
        elif key:
            row.also, row.needed = [key], key.role == "input" and key.worked and key.luck == 1
        if column := self.variables.get("column"):
            row.column, row.also = reference(column, column.value, ""), [*row.also, column]

    def _changed(self, event: Computed) -> None:
        who, old, new = event.value
        fact, field = self.items[-1], event.caption.subject
        assert type(fact) is Fact
        changes = list(differences(old, new, (field,)))
        says_more = len(changes) < 2 and _says_more(fact) and (changes or fact.luck == 1 or type(fact.term) is Bounded)
        for leaf in fact.leaves:
            if type(leaf) is Named and leaf.origin:
                leaf.origin.applied = True
        fact.role = "change" if says_more else "unseen"
        if says_more and not changes:
            changes = [((field,), fact.value, fact.value)]
        if not changes:  # a sum that came to nothing is why the sheet stays as it was
            for source in fact.also:
                source.needed |= type(source.root.term) in (Sum, Bounded) and source.value == 0
        for path, was, now in changes:
            change = self._change(event.step, who, path, was, now)
            if says_more:
                change.fact, fact.needed = fact, True
            else:
                change.also = [fact]
            if (origin := fact.origin) and type(origin.term) is Sum and not _says_more(origin):
                first = origin.leaves[0]
                origin.recorded = type(first) is Named and (first.owner, first.value) == (change.who, was)
        self._paying = False

    def _said(self, event: Said) -> None:
        sources, row = self._simplifier.facts_read_by(event.template), self._row
        for fact in sources:
            fact.said = fact.root.said = True
        self._row, self._rows = None, {}  # so that no cell is told ahead of this
        if row and len(sources) == 1 and sources[0].root.row is row and str(sources[0].value).strip() == event.text:
            row.text, row.needed = event.text, True
            sources[0].needed = True
            if row.roll is None:  # it goes after any dice that its text quotes
                at = next(at for at in reversed(range(len(self.items))) if self.items[at] is row)
                self.items.append(self.items.pop(at))
        else:
            told = self._tell(event.step, "say", event.text)
            told.also, told.is_narration = sources, True

    def _asked(self, event: Asked) -> None:
        """Whatever a question quotes must have been explained by then."""
        for fact in self._simplifier.facts_read_by(event.ask.prompt):
            fact.needed = fact.pinned = True

    def _answered(self, event: Answered) -> None:
        who, group = person(event.who or ""), self.context.group
        known = not who or event.prompt.startswith(who) or (group and group.bearer == who and not group.loop)
        if self._cast and len(self._cast.characters) == 1 and who.islower():  # they are alone, and no one named them
            known = True
        mark = event.step.mark if event.step else None
        if mark and mark.verb == "feature":
            label = self.program.characters.features[mark.feature].label
            if label.lower() not in event.prompt.lower():
                who, known = label if known else f"{who}, {label}", False
        answer = in_words(event.answer) + (" (the default)" if event.by_default else "")
        self._tell(event.step, "answer", f"{'' if known else capitalised(who) + ': '}{event.prompt.strip()} {answer}")
        self.variables.pop(event.ask.target, None)

    def _noticed(self, event: Noticed) -> None:
        if event.notice.kind in ("turn", "waited"):
            self._note_standing(event.before, event.step)
        news = self._add(News, event.step)
        news.notice = notice = event.notice
        news.muted = notice.condition is not None and is_bookkeeping(self.program, (notice.condition,))
        if notice.kind in ("applied", "ended") and event.after and notice.who and notice.who in event.after.characters:
            held = event.after.characters[notice.who].conditions
            news.stacks = sum(each.name == notice.condition for each in held)
        self._changed_cast = event.after

    def _note_standing(self, cast: Cast | None, step: Step | None) -> None:
        self._changed_cast = None
        if self._cast and cast and cast.characters is not self._cast.characters:
            for notice in standing_changes(self._cast, cast):
                news = News(step, self.context.group)
                news.notice = notice
                self.items.append(news)
            self._cast = cast

    def _explained(self, event: Explained) -> None:
        step = event.step
        sources = self._simplifier.facts_read_by(event.template) if event.template else []
        if step.mark and step.mark.verb in OPENING_VERBS:
            told = self._explains[id(step.mark.place)] = Told(step, None)
            told.text, told.also = event.text, sources
            return
        made = list(takewhile(lambda item: item.step and item.step.index >= step.index, reversed(self.items)))
        # A step that works something out has its line for that, so what it does to a sheet is still told.
        sums = any(type(item) is Fact and item.step is step and item.role == "set" for item in made)
        own = set(self.context.group.outwards()) if self.context.group else set()
        for item in made:
            if item.group and any(each.use and each.use.needed and each not in own for each in item.group.outwards()):
                continue  # an action or a reaction that the step set off is no part of its sums
            if type(item) is Fact or type(item) is RowItem or (item.step is step and type(item) is not DiceItem):
                if sums and type(item) is Change:
                    item.fact = None
                else:
                    _mute(item)
            if type(item) is Fact and item.step is step and event.text:
                item.said = True
        for fact in sources:
            fact.said = fact.root.said = fact.needed = fact.pinned = fact.used = True
        self._tell(step, "say", event.text)
        changes = [at for at, item in enumerate(made, 1) if type(item) is Change and item.step is step]
        if changes:  # the reason comes before the change
            self.items.insert(-changes[-1], self.items.pop())


def _mute(item: Item) -> None:
    """Its dice are still told, in lines of their own."""
    fact = item.roll if type(item) is RowItem else item
    item.muted = not (type(item) is RowItem and item.text)
    for leaf in fact.leaves if type(fact) is Fact and item.muted else ():
        if type(leaf) is Die:
            leaf.dice.absorbed = False


def _mute_undone_endings(items: list[Item]) -> None:
    """That a condition ended would mislead, if it is given again with nothing said."""
    ended: dict[tuple[str | None, str | None], News] = {}
    for news in (item for item in items if type(item) is News):
        earlier = ended.pop(key := (news.notice.who, news.notice.condition), None)
        if news.notice.kind == "ended":
            ended[key] = news
        elif earlier and news.muted and news.notice.kind == "applied":
            earlier.muted = True


def _says_more(fact: Fact) -> bool:
    """Whether a sheet's new value took more than adding one number to the old, or taking one away."""
    term = fact.term.left if type(fact.term) is Bounded else fact.term
    if any(type(leaf) is Die and leaf.dice.absorbed for leaf in fact.leaves):
        return True
    if type(term) is Verdict:
        return any(map(luck_of, term.reasons))
    if type(term) is Sum:
        return len(term.items) > 2 or any(type(part) is not Named for part in term.parts)
    return bool(term.parts)


_READERS: dict[type, Callable[[Reading, Any], None]] = {
    Step: Reading._step,
    Call: Reading._call,
    Return: Reading._return,
    Computed: Reading._computed,
    Rolled: Reading._rolled,
    Said: Reading._said,
    Asked: Reading._asked,
    Answered: Reading._answered,
    Noticed: Reading._noticed,
    Explained: Reading._explained,
}
