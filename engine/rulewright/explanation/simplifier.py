"""Turns a formula into a term, by its values: only the side that was taken, and each value with its name."""

import ast
from collections.abc import Callable, Mapping

from rulewright.characters.sheets import base_value
from rulewright.characters.state import Feature
from rulewright.compiler.program import Program
from rulewright.language.captions import Part
from rulewright.language.dice.terms import Dice
from rulewright.language.expressions.evaluation import Expression
from rulewright.language.expressions.functions import FUNCTIONS
from rulewright.language.expressions.operators import COMPARISON, OPERATORS, field_of, item_of
from rulewright.language.primitives import CAST
from rulewright.language.values import Record, TableRow, Value, Who, is_number, simplest
from rulewright.play.names import condition_label, field_label, in_words, person
from rulewright.play.recording import Variables

from .folding import (
    ORDERINGS,
    is_worth_telling,
    limited,
    luck_of,
    multiplied,
    opposite,
    reference,
    rounding,
    set_aside,
    summed,
)
from .terms import Bounded, Comparison, Die, Fact, Named, Phrase, Rounded, Sum, Term, Verdict

_DENIED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==", "in": "not in", "not in": "in"}
_LONGEST_SUM = 12


class Simplifier:
    """Serves one formula at a time. Beside the term, it gathers what else the formula rested on."""

    read: Variables
    also: list[Fact]
    reasons: list[Comparison]
    slack: list[str]
    """The variables that were limits, and did not bite."""
    feature: Feature | None = None
    """The one whose step it is, and whose fields it can read by name."""
    flag = ""
    """The name of a flag that chose one side of an `a if c else b`."""
    passed = ""
    """ "limit" or "rounding", if a value went through one untouched."""

    def __init__(self, program: Program, variables: Mapping[str, Fact], labels: Mapping[str, str]) -> None:
        self.program = program
        self.variables = variables
        self.labels = labels
        self.rolls: dict[str, Term] = {}
        self._all_truths = True

    def begin(self, read: Variables) -> None:
        self.read, self.also, self.reasons, self.flag, self.passed = read, [], [], "", ""
        self.slack = []

    def of(self, part: Part) -> Term:
        if type(tree := part.tree) is ast.Constant:
            return Named(tree.value)
        if part.kind == "name":
            name = part.value
            if self.feature and type(tree) is not ast.Name:
                return Named(self._value(part), self.program.label_of(name, self.feature.fields.get(name)))
            if (fact := self.variables.get(name)) is None:
                return Named(self.read[name], self.labels[name])
            return reference(fact, self.read[name], self.labels[name])
        return _BY_KIND.get(part.kind, Simplifier._opaque)(self, part)

    def facts_read_by(self, expression: Expression) -> list[Fact]:
        found = []
        for name in expression.reads:
            if (fact := self.variables.get(name)) is None:
                continue
            if fact.fields is None or (name, None) in expression.paths:
                found.append(fact)
            else:
                found += [each for field, each in fact.fields.items() if (name, field) in expression.paths]
        return found

    def _value(self, part: Part) -> Value:
        return part.expression.evaluate(self.read)

    def _opaque(self, part: Part) -> Term:
        for each in part.walk():
            if each.kind in ("name", "field") and each.tree is not None:
                self.also += self.facts_read_by(each.expression)
        return Phrase(self._value(part))

    def _number(self, term: Term) -> Term:
        """True counts as 1."""
        if type(term.value) is not bool:
            return term
        set_aside(term, self.also)
        return Named(int(term.value), _name_of(term))

    def _dice(self, part: Part) -> Term:
        if isinstance(part.tree, ast.Name) and (rolled := self.rolls.get(part.tree.id)):
            return rolled if rolled.value == self.read[part.tree.id] else self._opaque(part)
        return self._opaque(part)

    def _field(self, part: Part) -> Term:
        name, whole = part.value, part.parts[0]
        if whole.kind == "name" and (call := self.variables.get(whole.value)) and call.fields is not None:
            return reference(call.fields.get(name), field_of(self.read[whole.value], name), self.labels[name])
        return self._part_of(part, name)

    def _index(self, part: Part) -> Term:
        return self._part_of(part, self.of(part.parts[1]).value)

    def _part_of(self, part: Part, key: Value) -> Term:
        whole = part.parts[0]
        if whole.kind == "field" and type(key) is str and type(who := self.of(whole.parts[0]).value) is Who:
            declared = self.program.characters.sheet.get(whole.value)
            if declared is None or declared.type.kind == "record":
                return Named(self._value(part), field_label(self.program, (whole.value, key)), person(who))
        owner = self.of(whole)
        if type(owner.value) is tuple:
            return self._taken_from(owner, item_of(owner.value, key))
        return self._within(owner, key, self._value(part) if type(owner.value) is Who else field_of(owner.value, key))

    def _taken_from(self, whole: Term, value: Value, lucky: bool = True) -> Term:
        """A number from a list goes by the list's name."""
        set_aside(whole, self.also)
        if type(whole) is not Named:
            return Named(value)
        return Named(value, whole.name, whole.owner, None, None, whole.luck if lucky else 0)

    def _within(self, owner: Term, name: str, value: Value) -> Term:
        program, whole = self.program, owner.value
        if type(owner) is Named and owner.fact and (fields := owner.fact.root.fields) is not None:
            return reference(fields.get(name), value, self.labels[name])
        set_aside(owner, self.also)
        if type(whole) is Who:
            return Named(value, self._sheet_label(whole, name, value), person(whole))
        if type(whole) is TableRow:
            return Named(value, program.label_of(name, whole.table.columns.get(name)), f"the {in_words(whole)}")
        label = program.label_of(name)
        if type(owner) is Named and owner.owner:
            return Named(
                value, f"{owner.name} {label}" if type(whole) is Dice else f"{label} {owner.name}", owner.owner
            )
        return Named(value, f"{_name_of(owner)} {label}".strip() if type(whole) is Dice else label)

    def _sheet_label(self, who: Who, name: str, value: Value) -> str:
        """With the conditions that modify it, if they do."""
        rules, cast = self.program.characters, self.read[CAST]
        if name not in rules.sheet:
            return condition_label(self.program, name)
        label = self.program.label_of(name, rules.sheet[name])
        if name not in rules.modified or type(value) is Record or value == base_value(cast, who, name):
            return label
        held = dict.fromkeys(each.name for each in cast.character(who).conditions)
        causes = [condition_label(self.program, each) for each in held if name in rules.conditions[each].modifiers]
        return f"{label} ({', '.join(causes)})"

    def _unary(self, part: Part) -> Term:
        if part.value == "not":
            return self.test(part)
        inner = self._number(self.of(part.parts[0]))
        if not is_number(inner.value):
            return self._opaque(part)
        return inner if part.value == "+" else summed(-inner.value, [(-1, inner)], self.also)

    def _binary(self, part: Part) -> Term:
        sign, left, right = part.value, self.of(part.parts[0]), self.of(part.parts[1])
        if type(left.value) is not int or type(right.value) is not int:
            if not (is_number(left.value) and is_number(right.value)):
                set_aside(Phrase(None, "", left, right), self.also)
                return Phrase(self._value(part))
            left, right = self._number(left), self._number(right)
        if sign == "+":
            return summed(simplest(left.value + right.value), [(1, left), (1, right)], self.also)
        if sign == "-":
            return summed(simplest(left.value - right.value), [(1, left), (-1, right)], self.also)
        return multiplied(left, sign, right, self.also)

    def _choice(self, part: Part) -> Term:
        verdict = self.test(part.parts[0])
        term = self.of(part.parts[1 if verdict.value else 2])
        if verdict.reasons:
            self.reasons += [each for each in verdict.reasons if verdict.value or luck_of(each)]
        if verdict.value and verdict.flags:
            if type(term) is Named and not term.name and is_number(term.value):
                return Named(term.value, f"({verdict.flags[-1]})")
            self.flag = verdict.flags[-1]
        return term

    def _logic(self, part: Part) -> Term:
        self._all_truths = True
        verdict = self.test(part)
        return verdict if self._all_truths else self._opaque(part)  # `a or 3` gives a value that is no truth

    def test(self, part: Part) -> Verdict:
        if part.kind == "compare":
            return self._compare(part)
        if part.kind == "logic":
            left, settles = self.test(part.parts[0]), part.value == "or"
            if left.value == settles or (right := self.test(part.parts[1])).value == settles:
                return left if left.value == settles else right
            return Verdict(right.value, left.reasons + right.reasons, left.flags + right.flags)
        if part.kind == "unary" and part.value == "not":
            truths, inner = self._all_truths, self.test(part.parts[0])
            self._all_truths = truths
            return Verdict(not inner.value, inner.reasons, [])
        truths, term = self._all_truths, self.of(part)
        self._all_truths = truths and type(term.value) is bool
        if type(term) is Verdict:
            return term
        set_aside(term, self.also)
        name = self.labels[part.value] if part.kind == "name" else _name_of(term)
        return Verdict(bool(term.value), [], [name] if term.value is True and name else [])

    def _compare(self, part: Part) -> Verdict:
        truths, verdict, left = self._all_truths, Verdict(True, [], []), self.of(part.parts[0])
        for at, sign in enumerate(part.value, 1):
            right = self.of(part.parts[at])
            if not (holds := OPERATORS[COMPARISON[sign]](left.value, right.value)):
                verdict, sign = Verdict(False, [], []), _DENIED[sign]
            if is_worth_telling(left, sign, right):
                comparison = Comparison(holds, left, sign, right)
                die_last = sign in ORDERINGS and luck_of(right) and not luck_of(left)
                verdict.reasons.append(opposite(comparison) if die_last else comparison)
            elif holds and sign in ("==", "in") and type(left.value) is str:
                verdict.flags.append(in_words(left.value))
            elif sign in ORDERINGS and (holds or _was_stopped(left)):
                set_aside(left, self.also)
            if not holds:
                break
            left = right
        self._all_truths = truths
        return verdict

    def _call(self, part: Part) -> Term:
        name, arguments = part.value, part.parts
        if name in self.program.functions:
            return self._own_function(part)
        if name in ("min", "max", "clamp", "sum") and len(arguments) > 1:
            terms = [self._number(self.of(each)) for each in arguments]
            value = FUNCTIONS[name].calculate(*[term.value for term in terms])
            if name == "sum":
                return summed(value, [(1, term) for term in terms], self.also)
            term = limited(name, value, terms)
            if term in terms:
                unused = [each for each, other in zip(arguments, terms, strict=True) if other.value != value]
                self.slack += [each.value for each in unused if each.kind == "name"]
            if type(term) is Named and all(type(each) is Named and each.name for each in terms):
                self.passed = "limit"
            return term
        if name in ("roll", "faces"):
            return self._dice(part)
        if name in ("floor", "ceil", "round"):
            inner = self._number(self.of(arguments[0]))
            if (value := FUNCTIONS[name].calculate(inner.value)) != inner.value:
                return Rounded(value, rounding(name), inner)
            self.passed = "rounding"
            return inner
        if name in ("sum", "len", "min", "max"):
            whole = self.of(arguments[0])
            return self._of_list(name, FUNCTIONS[name].calculate(whole.value), whole)
        if name == "draw":
            return reference(next(iter(self.facts_read_by(part.expression)), None), self._value(part), "")
        if name == "pick":
            among, value = self.of(arguments[0]), self._value(part)
            die = next((self.rolls[each] for each in part.expression.reads if each in self.rolls), None)
            return Phrase(value, "picked from {} by {}", among, die) if type(die) is Die else Named(value)
        if name in ("abs", "count", "highest", "lowest", "max_roll"):
            first, value = self.of(arguments[0]), self._value(part)
            if first.value == value:
                return first
            if name == "abs" and type(first) is Sum and [sign for sign, _ in first.items] == [1, -1]:
                return Phrase(value, "the gap between {} and {}", *first.parts)
            return Phrase(
                value,
                FUNCTIONS[name].in_words(len(arguments)),
                first,
                *[Named(self.of(each).value) for each in arguments[1:]],
            )
        return self._about_characters(part)

    def _own_function(self, part: Part) -> Term:
        label = self.program.functions[part.value].label or self.program.label_of(part.value)
        given, value = [self.of(each) for each in part.parts], self._value(part)
        if len(given) == 1 and type(given[0].value) is Who:
            set_aside(given[0], self.also)
            return Named(value, label, person(given[0].value))
        if type(value) is bool or not given:
            set_aside(Phrase(value, "", *given), self.also)
            return Named(value, label)
        return Phrase(value, f"{_literal(label)} of {' and '.join(['{}'] * len(given))}", *given)

    def _about_characters(self, part: Part) -> Term:
        name, arguments, program = part.value, part.parts, self.program
        if name == "base":
            who, field = self.of(arguments[0].parts[0]), arguments[0].value
            if type(who.value) is Who:
                label = program.label_of(field, program.characters.sheet.get(field))
                return Named(self._value(part), label, person(who.value))
        if name == "full":  # its argument is a field's name, and has no value of its own
            own = self.feature.fields if self.feature and arguments[0].kind == "name" else program.characters.sheet
            label = program.label_of(arguments[0].value, own.get(arguments[0].value))
            return Named(self._value(part), f"{label} when full")
        if name in ("has", "stacks"):
            label, who = condition_label(program, self._value(arguments[1])), self.of(arguments[0])
            return Named(self._value(part), label if name == "has" else f"stacks of {label}", person(who.value))
        if name in ("foes", "allies"):
            return Named(self._value(part), name, person(self._value(arguments[0])))
        if name in ("lowest_by", "highest_by"):
            field = program.label_of(arguments[1].value, program.characters.sheet.get(arguments[1].value))
            among, value = self.of(arguments[0]), self._value(part)
            words = f"the {name.removesuffix('_by')} {_literal(field)} among {{}}"
            return Phrase(value, words, among) if len(among.value) > 1 else Named(value)
        return self._opaque(part)

    def _of_list(self, name: str, value: Value, whole: Term) -> Term:
        items = whole.value
        if type(items) is not tuple:
            return whole
        if name in ("min", "max") and len(items) > 1:
            return Phrase(value, f"the {'lowest' if name == 'min' else 'highest'} of {{}}", whole)
        if name == "sum" and 1 < len(items) <= _LONGEST_SUM and not _name_of(whole).lower().endswith("dice"):
            set_aside(whole, self.also)
            return summed(value, [(1, Named(item + 0)) for item in items], self.also)
        return self._taken_from(whole, value, lucky=name != "len")


_BY_KIND: dict[str, Callable[[Simplifier, Part], Term]] = {
    "dice": Simplifier._dice,
    "field": Simplifier._field,
    "index": Simplifier._index,
    "unary": Simplifier._unary,
    "binary": Simplifier._binary,
    "choice": Simplifier._choice,
    "logic": Simplifier._logic,
    "compare": Simplifier._compare,
    "call": Simplifier._call,
}


def _name_of(term: Term) -> str:
    return term.name if type(term) is Named else ""


def _literal(words: str) -> str:
    return words.replace("{", "{{").replace("}", "}}")


def _was_stopped(term: Term) -> bool:
    """Dice were rolled for it, but a limit left nothing of them."""
    return type(term) is Named and bool(term.luck) and term.origin is not None and type(term.origin.term) is Bounded
