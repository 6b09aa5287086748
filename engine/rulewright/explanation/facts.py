"""Makes a fact of each value that was worked out, tied to the facts and the dice that it came from."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from rulewright.characters.state import Cast
from rulewright.compiler.program import Program
from rulewright.language.primitives import CAST, Mark, Routine
from rulewright.language.problems import Fault
from rulewright.language.values import Record, Who
from rulewright.play.names import VAGUE, Labels, amount_label, chooses_actions, first_clear
from rulewright.play.recording import Call, Computed, Return, Rolled, Step

from .attribution import Attribution
from .context import Context
from .folding import reference, summed
from .grounds import grounds
from .simplifier import Simplifier
from .terms import (
    TACTICS,
    Comparison,
    DiceItem,
    Die,
    Fact,
    Item,
    Named,
    Phrase,
    RowItem,
    Term,
    Verdict,
    leaves,
)

Made = TypeVar("Made", bound=Item)
_MOST_DICE_IN_A_SUM = 6
_NO_NAME = {None, *VAGUE}


class Facts:
    """The items so far, and the facts that the variables of the routine in hand stand for."""

    def __init__(self, program: Program, routine: Routine) -> None:
        self.program = program
        self.items: list[Item] = []
        self.variables: dict[str, Fact] = {}
        self.labels = Labels(program, routine)
        self.context = Context(program, routine)
        self._simplifier = Simplifier(program, self.variables, self.labels)
        self._attribution = Attribution(program) if program.house_rules else None
        self._callers: list[tuple[dict[str, Fact], Labels, dict[str, Term], list[DiceItem]]] = []
        self._unclaimed: list[DiceItem] = []
        """Dice that have been rolled for a formula which is yet to be worked out."""

    def _add(self, kind: type[Made], step: Step | None) -> Made:
        item = kind(step, self.context.group)
        if self._attribution:
            item.house_rule = self._attribution.of_step(step)
        self.items.append(item)
        return item

    def _enter(self, call: Call, cast: Cast | None) -> None:
        outer, inner = self.variables, {}
        self._callers.append((outer, self.labels, self._simplifier.rolls, self._unclaimed))
        if outer:
            for name, argument in call.invoke.arguments.items():
                if type(tree := argument.tree) is ast.Name and tree.id in outer:
                    inner[name] = outer[tree.id]
        self.context.enter(call, cast)
        self._use(inner, Labels(self.program, call.invoke.routine), {}, [])
        for name, fact in inner.items():
            if fact.role == "input" and fact.step is call.step and not fact.vague:
                fact.title = self.labels[name]

    def _use(self, variables: dict[str, Fact], labels: Labels, rolls: dict[str, Term], dice: list[DiceItem]) -> None:
        """Each routine has its own dice too, since a formula may draw on a table between two of its rolls."""
        self._simplifier.rolls, self._unclaimed = rolls, dice
        self.variables = self._simplifier.variables = variables
        self.labels = self._simplifier.labels = labels

    def _leave(self, event: Return) -> None:
        invoke, inner, labels = event.call.invoke, self.variables, self.labels
        if self._unclaimed:
            self._name_dice(self._unclaimed[0].step, None)
        self._use(*self._callers.pop())
        self.context.leave()
        if invoke.into:
            fields = {name: inner[name] for name in event.outputs if name in inner}
            record = Fact(event.call.step, self.context.group, "unseen", "", "", Named(Record(event.outputs)))
            record.fields, record.also = fields, list(fields.values())
            self.variables[invoke.into] = record
            self.items.append(record)
            if not self._callers and not event.call.step:  # an action of an encounter, whose outputs are the run's
                self._use(self.variables | fields, labels, {}, [])
        for name in invoke.spread:
            if name in inner:
                self.variables[name] = inner[name]
            else:
                self.variables.pop(name, None)

    def _rolled(self, event: Rolled) -> None:
        simplifier, roll, name = self._simplifier, event.roll, ""
        sources = simplifier.facts_read_by(roll.dice)
        if isinstance(tree := roll.dice.tree, ast.Call) and len(tree.args) == 1:  # in roll(hazard), dice have a name
            name = self.labels[tree.args[0].id] if type(tree.args[0]) is ast.Name and "$" not in tree.args[0].id else ""
        terms: list[tuple[int, Term]] = []
        for throw in event.throws:
            if throw.faces:
                dice = self._add(DiceItem, event.step)
                dice.throw, dice.also = throw, sources
                dice.value = event.value if roll.faces else throw.term.total(throw.kept)
                if self._attribution:
                    dice.house_rule = dice.house_rule or self._attribution.of_options(roll.dice.reads)
                if chooses_actions(self.program, self.context.routine):
                    dice.title = TACTICS
                else:
                    self._unclaimed.append(dice)
                terms.append((throw.term.sign, Die(dice.value, dice, "" if name in VAGUE else name)))
        if not terms:
            simplifier.rolls[roll.target] = Named(event.value, name, "", sources[0] if sources else None)
        elif roll.faces:
            simplifier.rolls[roll.target] = terms[0][1]
        else:
            simplifier.rolls[roll.target] = summed(event.value, [*terms, (1, Named(event.dice.bonus))], [])

    def _make_fact(self, event: Computed, name: str) -> Fact:
        caption, step, simplifier, role = event.caption, event.step, self._simplifier, event.caption.role
        formula, group, title = caption.formula, self.context.group, self.labels[name]
        root = formula.root if formula and role != "test" else None
        slack: Sequence[str] = ()
        simplifier.feature = self.program.characters.features.get(step.mark.feature) if step and step.mark else None
        # Most formulas have nothing to simplify, and are told apart first for speed.
        if root and type(root.tree) is ast.Constant:
            fact = Fact(step, group, role, name, title, Named(event.value))
        elif root and type(root.tree) is ast.Name and root.kind == "name":
            copied = reference(self.variables.get(root.value), event.value, self.labels[root.value])
            self._copy(fact := Fact(step, group, role, name, title, copied), copied, "")
        elif formula and formula.is_plain_test and (sources := self._flags_read_by(event)) is not None:
            fact = Fact(step, group, role, name, title, Verdict(event.value, [], []))
            fact.also = sources if event.value else ()
        else:
            fact = Fact(step, group, role, name, title, term := self._simplified(event))
            fact.also, slack = simplifier.also, simplifier.slack
            if type(term) is Named and not simplifier.reasons and not self._unclaimed:
                self._copy(fact, term, simplifier.passed)
            else:
                self._work_out(fact, event)
        self.items.append(fact)
        if self._attribution:
            fact.house_rule = self._attribution.of_formula(event, slack)
            if fact.house_rule and role == "set":
                fact.worked, fact.origin = True, None
        if role in ("set", "input", "test") and formula and type(event.value) is bool:
            self._find_grounds(fact, event)
        if role == "set" and group and group.use and group.use.kind != "action" and step and step.mark:
            self._credit_feature(fact, step.mark, event)
        if role == "test" and caption.formula:
            fact.compound = caption.formula.root.kind == "logic"
        if event.target:
            self.variables[event.target] = fact
        return fact

    def _credit_feature(self, fact: Fact, mark: Mark, event: Computed) -> None:
        """Even a plain value has a line where a feature's change puts it in the place of the procedure's own."""
        old, routine = self.variables.get(fact.name), self.context.routine
        is_theirs = old or fact.name in routine.inputs or fact.name in routine.outputs
        if mark.feature and is_theirs and fact.value != (old.value if old else event.read.get(fact.name, False)):
            fact.by_feature, fact.worked, fact.origin = True, True, None
            fact.needed |= type(fact.value) in (bool, Who)

    def _find_grounds(self, fact: Fact, event: Computed) -> None:
        """A flag that others are made from leaves it to them to say why it holds."""
        flags = {name: each for name in event.names if (each := self.variables.get(name)) and each.grounds}
        if event.value and (flags or CAST in event.names):
            with suppress(Fault):  # the budget has run out
                found = grounds(self.program, event.expression.tree, event.read, flags)
                fact.grounds = list(dict.fromkeys(found))
        formula, guard = event.caption.formula, event.step and event.step.within
        root = formula.root if formula else None
        if event.value and root and root.kind == "constant" and guard and guard in self.context.tests:
            fact.grounds = self.context.tests[guard].grounds
        only_renames = root is None or root.kind in ("name", "field") or root.value == "has"
        if fact.role != "test" and not only_renames:
            for each in flags.values():
                each.subsumed = True
            if fact.grounds and not fact.worked:
                fact.term, fact.worked, fact.origin = Verdict(True, [], []), True, None

    def _flags_read_by(self, event: Computed) -> list[Fact] | None:
        """None if a plain test has something to tell after all: of dice, or by naming a branch that has no id."""
        mark = event.step.mark if event.step else None
        if type(event.value) is not bool or (event.value and mark and mark.verb == "if" and mark.id in _NO_NAME):
            return None
        sources = []
        for name in event.names:
            if fact := self.variables.get(name):
                if fact.luck:
                    return None
                sources.append(fact)
        return sources

    def _simplified(self, event: Computed) -> Term:
        simplifier, formula, is_test = self._simplifier, event.caption.formula, event.caption.role == "test"
        simplifier.begin(event.read)
        if formula is not None:
            try:
                term = simplifier.test(formula.root) if is_test else simplifier.of(formula.root)
                if term.value == (bool(event.value) if is_test else event.value):
                    return term
            except Fault:
                pass  # the budget has run out, so only its result is told
            simplifier.begin(event.read)
        simplifier.also = simplifier.facts_read_by(event.expression)
        if is_test:
            return Verdict(bool(event.value), [], [])
        return Phrase(event.value) if formula or self._unclaimed else Named(event.value)

    def _copy(self, fact: Fact, term: Named, passed: str) -> None:
        fact.leaves, fact.luck = (term,), term.luck
        fact.origin = origin = term.origin
        fact.alias = fact.title if passed == "limit" else term.fact.alias if term.fact else ""
        if origin is None or fact.role != "set" or fact.name in VAGUE:
            return
        # Dice that nothing else names, and a sum that is only there to be rounded, take the name of their copy.
        if (origin.vague and not origin.settled) or (passed == "rounding" and origin is self.items[-1]):
            origin.title, origin.settled = fact.title, True

    def _work_out(self, fact: Fact, event: Computed) -> None:
        simplifier, step, luck = self._simplifier, event.step, 0
        if fact.role == "test" and not (fact.term.parts or self._unclaimed):  # it has nothing to tell
            fact.worked = bool(fact.also) and not fact.value
            return
        fact.worked, fact.order, fact.leaves = True, len(self.items) + 1, leaves(fact.term)
        if simplifier.reasons:
            fact.reasons, fact.leaves = simplifier.reasons, leaves(Phrase(None, "", fact.term, *simplifier.reasons))
        for source in (*fact.leaves, *fact.also):
            # A die that picks a character decides nothing that is read from their sheet.
            if isinstance(source, Named | Fact) and source.luck and type(source.value) is not Who:
                luck = min(luck, source.luck) if luck else source.luck
            if type(source) is Named and source.origin:
                source.origin.readers += 1
        fact.luck, fact.grows = luck and luck + 1, fact.name in event.names
        if event.caption.condition:
            fact.title = amount_label(self.program, event.caption)
        elif not fact.name:
            fact.title = first_clear(self.program, [step.mark.id if step and step.mark else None]) or ""
            fact.vague = not fact.title
        elif step:
            fact.qualifier = (self.context.qualifier(step) if step.within else "") or simplifier.flag
        if self._unclaimed:
            self._claim_dice(fact)

    def _claim_dice(self, fact: Fact) -> None:
        """Dice go in the line of the formula that rolled them, if they are simple or it is about little else."""
        whole = [fact.term, *(reason.left for reason in fact.term.parts if type(reason) is Comparison)]
        # Those with lines of their own come first, so only the last to be rolled can wait for this one.
        earlier = (item for item in reversed(self.items) if type(item) in (DiceItem, RowItem))
        for leaf, dice in zip((each for each in reversed(fact.leaves) if type(each) is Die), earlier, strict=False):
            term = leaf.dice.throw.term
            if dice is not leaf.dice or not (
                leaf in whole or (not term.modifiers and term.number <= _MOST_DICE_IN_A_SUM)
            ):
                break
            leaf.dice.absorbed = True
        if fact.role != "key" and (not fact.title or (fact.name in VAGUE and not fact.grows)):
            purpose = self.context.purpose(fact.step, calls=2)
            fact.title = purpose or self.context.wider_purpose(fact.step) or ""
            fact.vague, fact.settled = True, bool(purpose)
        fact.luck = 1
        self._name_dice(fact.step, fact)

    def _name_dice(self, step: Step | None, fact: Fact | None) -> None:
        purpose = self.context.purpose(step) if fact is None or fact.grows else None
        title = purpose or (fact.title if fact else self.context.wider_purpose(step)) or ""
        is_part = fact and not purpose and not fact.vague and fact.role != "key"
        is_part = is_part and fact and (type(fact.term) is not Die or len(self._unclaimed) > 1)
        if is_part and not title.lower().endswith(("roll", "die", "dice", "test")):
            title += " roll"  # so that no line seems to give a value that it does not
        for dice in self._unclaimed:
            dice.title, dice.among_others = title, len(self._unclaimed) > 1
        self._unclaimed = []
