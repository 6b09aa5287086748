"""Translates parsed syntax into a tree for simpleeval, resolving names and checking types.

Dice are lifted out into Roll steps that come first, under the same conditions and in the same order.
"""

import ast
from functools import reduce

from rulewright.compiler.checks.flow import Fact
from rulewright.compiler.checks.types import NUMERIC, arithmetic, cannot_fit, either, never_equal, type_of
from rulewright.compiler.scope import fix_for
from rulewright.language.expressions import operators
from rulewright.language.expressions.evaluation import Expression, call, constant, field, variable
from rulewright.language.expressions.functions import FUNCTIONS, fill, make_list
from rulewright.language.expressions.parser import Syntax
from rulewright.language.fields import ANY, BOOLEAN, DICE, INTEGER, LIST, NUMBER, TEXT, Type
from rulewright.language.inputs import BOOLEANS
from rulewright.language.primitives import Assign, Branch
from rulewright.language.problems import listed, nearest, quoted, suggest
from rulewright.language.values import TableRow, Value

from . import characters, dice, functions, loops
from .translator import UNKNOWN, Translator, Typed

__all__ = ["Translation", "Typed"]

# Spellings from YAML and JSON. They are not keywords, so a variable or a word of the same name wins.
_OTHER_SPELLINGS: dict[str, Value] = {**{word: BOOLEANS[word] for word in ("true", "false", "yes", "no")}, "none": None}
_OTHER_SPELLINGS["null"] = None


class Translation(Translator):
    def _translate(self, node: Syntax, wanted: Type) -> Typed:
        typed: Typed = getattr(self, f"_{node.kind}")(node, wanted)
        return typed

    def _constant(self, node: Syntax, wanted: Type) -> Typed:
        return constant(node.value), type_of(node.value)

    def _text(self, node: Syntax, wanted: Type) -> Typed:
        if wanted.kind in ("text", "row") and wanted.choices:
            return _word(node.value, wanted) if node.value in wanted.choices else self._stray_word(node, wanted)
        return constant(node.value), TEXT

    def _template(self, node: Syntax, wanted: Type) -> Typed:
        if all(part.kind == "text" for part in node.parts):
            return constant("".join(part.value for part in node.parts)), TEXT
        return call(fill, *(self.of(part)[0] for part in node.parts)), TEXT

    def _name(self, node: Syntax, wanted: Type) -> Typed:
        name, scope = node.value, self.scope
        if self.is_variable(name):
            if name in wanted.choices:
                message = f"{quoted(name)} is both a variable and one of the words that can stand here"
                return self.error(
                    node, "word-or-variable", message, f"rename the variable, or write '{name}' in quotes"
                )
            return self.items.get(name) or self._variable(node, scope.flow.get(name))
        if name in wanted.choices:
            return _word(name, wanted)
        if name.lower() in _OTHER_SPELLINGS and (name not in scope.context.words or wanted.kind == "boolean"):
            value = _OTHER_SPELLINGS[name.lower()]
            return constant(value), type_of(value)
        if wanted.table:
            return self._stray_word(node, wanted) if nearest(name, wanted.choices) else self._unknown(node, wanted)
        if wanted.kind == "text" and wanted.choices and (name in scope.context.words or nearest(name, wanted.choices)):
            return self._stray_word(node, wanted)
        if name in scope.context.words:
            return constant(name), scope.context.words[name]
        return self._unknown(node, wanted)

    def _unknown(self, node: Syntax, wanted: Type) -> Typed:
        name, hint = node.value, ""
        if name in self.scope.context.functions or (name in FUNCTIONS and FUNCTIONS[name].reads):
            hint = f"if you mean the function, write {name}(...)"
        elif name in self.scope.program.tables:
            hint = f"to roll on the table, write draw({name})"
        elif wanted.kind in ("text", "row") and wanted.choices:
            hint = f"choose from {listed(wanted.choices, 'or')}; or set it first"
        elif wanted.kind == "text" and name != self.text.strip():
            hint = f"for text, put it in single quotes: '{name}'"
        elif wanted.kind == "dice":
            hint = "write dice, such as 1d8+2; or set it first"
        self.scope.unknown(name, self.text.within(*node.span), wanted.choices if wanted.kind == "text" else (), hint)
        return UNKNOWN

    def _item(self, node: Syntax, wanted: Type) -> Typed:
        return self.items[node.value]

    def _variable(self, node: Syntax, fact: Fact | None) -> Typed:
        name, scope = node.value, self.scope
        if scope.is_own(name):
            tree, found = scope.own_field(name)
            self.reads.add(name)
            return self.show(node, tree), found
        option = scope.program.options.get(name)
        if option and not (fact and fact.certain):
            scope.context.options_read.add(name)
        elif fact and not fact.certain:
            scope.maybe_unset(name, self.text.within(*node.span))
        self.reads.add(name)
        if fact:
            scope.use(name, fact)
            self.modified |= fact.modified
        return self.show(node, variable(name)), fact.type if fact else scope.program.options[name].type

    def _stray_word(self, node: Syntax, wanted: Type) -> Typed:
        message = f"{quoted(node.value)} is not one of {listed(wanted.choices, 'or')}"
        return self.error(node, "unknown-word", message, suggest(node.value, wanted.choices, "use one of those"))

    def _dice(self, node: Syntax, wanted: Type) -> Typed:
        return dice.unrolled(self, node) if wanted.kind == "dice" else dice.rolled(self, node, node)

    def _call(self, node: Syntax, wanted: Type) -> Typed:
        return functions.translate(self, node)

    def _list(self, node: Syntax, wanted: Type) -> Typed:
        parts = [self.of(part, wanted.item) for part in node.parts]
        item = reduce(either, (found for _, found in parts)) if parts else None
        return call(make_list, *(tree for tree, _ in parts)), Type("list", of=item)

    def _unary(self, node: Syntax, wanted: Type) -> Typed:
        sign, operator = node.value, operators.UNARY[node.value]()
        if sign == "not":
            return ast.UnaryOp(operator, self.test(node.parts[0])[0]), BOOLEAN
        if wanted.kind == "dice":
            return dice.summed(self, node, (constant(0), INTEGER), self.of(node.parts[0], wanted))
        tree, found = self.fitting(node.parts[0], NUMBER, sign)
        if isinstance(tree, ast.Constant) and type(tree.value) is int:
            value = -tree.value if sign == "-" else tree.value
            return constant(value), type_of(value)
        return ast.UnaryOp(operator, tree), arithmetic(sign, type_of(0), found)

    def _binary(self, node: Syntax, wanted: Type) -> Typed:
        sign, (first, second) = node.value, node.parts
        if wanted.kind == "dice" and sign in ("+", "-"):
            return dice.summed(self, node, self.of(first, wanted), self.of(second, wanted))
        if wanted.kind == "dice" and (first.kind == "dice" or second.kind == "dice"):
            hint = "dice that stay unrolled can only be added or taken away; to roll them now, write roll(1d6) * 2"
            return self.error(node, "wrong-type", f"{sign} cannot be used on dice here", hint)
        if sign not in ("+", "-"):
            (left, one), (right, other) = self.fitting(first, NUMBER, sign), self.fitting(second, NUMBER, sign)
            return ast.BinOp(left, operators.BINARY[sign](), right), arithmetic(sign, one, other)
        left, one = self.of(first, wanted if wanted.kind == "list" else ANY)
        if one.kind == "dice" and wanted.kind == "any":
            return dice.summed(self, node, (left, one), self.of(second, DICE))
        if sign == "-":
            left, one = self.checked(first, (left, one), NUMBER, sign)
            right, other = self.fitting(second, NUMBER, sign)
            return ast.BinOp(left, ast.Sub(), right), arithmetic(sign, one, other)
        right, other = self.of(second, (wanted if wanted.of else one) if one.kind == "list" else ANY)
        tree = ast.BinOp(left, ast.Add(), right)
        kinds = {one.kind, other.kind} - {"any"}
        if kinds <= set(NUMERIC):
            return tree, arithmetic(sign, one, other) if kinds else ANY
        if kinds == {"list"} or kinds == {"text"}:
            return tree, TEXT if "text" in kinds else either(one, other)
        hint = "roll the dice first, with roll(...)" if "dice" in kinds else "+ adds two numbers or joins two lists"
        return self.cannot_add(node, one, other, hint)

    def test(self, node: Syntax) -> Typed:
        tree, found = self.of(node)
        if found.kind == "text" and isinstance(tree, ast.Constant):
            hint = "compare each word, as in kind == fire or kind == cold, or write kind in [fire, cold]"
            return self.error(node, "wrong-type", f"{quoted(tree.value)} is not a test", hint)
        return tree, found

    def _logic(self, node: Syntax, wanted: Type) -> Typed:
        left, one = self.test(node.parts[0])
        with self.scope.collecting() as rolls:
            right, other = self.test(node.parts[1])
        found = either(one._replace(optional=False) if node.value == "or" else one, other)
        if not rolls:
            return ast.BoolOp(ast.And() if node.value == "and" else ast.Or(), [left, right]), found
        result = self.scope.hidden_variable()
        arms = (*rolls, Assign(result, self.expression(right))), ()
        branch = Branch(Expression(variable(result)), arms if node.value == "and" else arms[::-1])
        self.scope.emit(Assign(result, self.expression(left)), branch)
        return variable(result), found

    def _choice(self, node: Syntax, wanted: Type) -> Typed:
        test, _ = self.test(node.parts[0])
        with self.scope.collecting() as first_rolls:
            first, one = self.of(node.parts[1], wanted)
        with self.scope.collecting() as second_rolls:
            second, other = self.of(node.parts[2], wanted)
        self.choices.append(node.span)
        if not first_rolls and not second_rolls:
            return ast.IfExp(test, first, second), either(one, other)
        result = self.scope.hidden_variable()
        arms = tuple(
            (*rolls, Assign(result, self.expression(tree)))
            for rolls, tree in ((first_rolls, first), (second_rolls, second))
        )
        self.scope.emit(Branch(self.expression(test), arms))
        return variable(result), either(one, other)

    def _compare(self, node: Syntax, wanted: Type) -> Typed:
        signs, parts = node.value, node.parts
        if parts[0].kind == "text" or (parts[0].kind == "name" and not self.is_variable(parts[0].value)):
            right = self.of(parts[1])
            left = self.of(parts[0], _words(right[1].item if signs[0].endswith("in") else right[1]))
        else:
            left = self.of(parts[0])
            right = self._compared_with(parts[1], left[1], signs[0])
        self._check_comparison(node, signs[0], left[1], right[1])
        chain = ast.Compare(left[0], [operators.COMPARISON[signs[0]]()], [right[0]])
        for sign, part in zip(signs[1:], parts[2:], strict=True):
            with self.scope.collecting() as rolls:
                left, right = right, self._compared_with(part, right[1], sign)
            self._check_comparison(node, sign, left[1], right[1])
            if rolls:
                # The chain is evaluated again below, and stops before the dice that were not rolled.
                so_far = ast.Compare(chain.left, list(chain.ops), list(chain.comparators))
                self.scope.emit(Branch(self.expression(so_far), (tuple(rolls), ())))
            chain.ops.append(operators.COMPARISON[sign]())
            chain.comparators.append(right[0])
        return chain, BOOLEAN

    def _compared_with(self, node: Syntax, other: Type, sign: str) -> Typed:
        return self.of(node, Type("list", of=_words(other)) if sign.endswith("in") else _words(other))

    def _check_comparison(self, node: Syntax, sign: str, left: Type, right: Type) -> None:
        if sign.endswith("in"):
            wrong = never_equal(left, right.item) if right.kind == "list" else right.kind not in ("any", "text")
            message, hint = f"{left.noun} can never be found in this", "in needs a list of the same kind of thing"
        elif sign in ("==", "!="):
            wrong = never_equal(left, right)
            message, hint = f"{left} can never equal {right}", "compare two things of the same kind"
        else:
            odd = left if cannot_fit(left, NUMBER) else right
            wrong, message, hint = (
                cannot_fit(odd, NUMBER),
                f"{sign} needs numbers, not {odd.noun}",
                fix_for(odd, NUMBER),
            )
        if wrong:
            self.error(node, "wrong-type", message, hint)

    def _field(self, node: Syntax, wanted: Type) -> Typed:
        owner, found = self.of(node.parts[0])
        name = node.value
        if found.kind == "character":
            return characters.sheet_field(self, node, owner, modified=True)
        known = {name: each.type for name, each in found.fields.items()}
        if found.table:
            known = {"key": Type("text", choices=found.choices), "label": TEXT, **known}
        known = dict.fromkeys(operators.DICE_PARTS, INTEGER) if found.kind == "dice" else known
        if name not in known and (known or found.kind not in ("any", "record")):
            return self.no_field(node, list(known), found.noun)
        return self.show(node, field(owner, name)), known.get(name, ANY)

    def _index(self, node: Syntax, wanted: Type) -> Typed:
        owner, found = self.of(node.parts[0])
        if found.kind not in ("list", "record", "any"):
            return self.error(node, "wrong-type", f"[...] needs a list, not {found.noun}", "only lists have items")
        key = {"list": INTEGER, "record": Type("text", choices=tuple(found.fields))}.get(found.kind, ANY)
        item = reduce(either, (each.type for each in found.fields.values())) if found.fields else found.item
        tree = call(operators.item_of, owner, self.fitting(node.parts[1], key, "[...]")[0])
        return self.show(node, tree), item

    def _slice(self, node: Syntax, wanted: Type) -> Typed:
        owner, found = self.fitting(node.parts[0], LIST, "a slice")
        edges = (self.fitting(part, INTEGER._replace(optional=True), "a slice")[0] for part in node.parts[1:])
        return self.show(node, call(operators.slice_of, owner, *edges)), found

    def _each(self, node: Syntax, wanted: Type) -> Typed:
        scope = self.scope
        source, found = self.fitting(node.parts[1], LIST, "for")
        name, outer = scope.hidden_variable(), dict(self.items)
        self.items[node.value] = variable(name), found.item
        shown, choices = list(self.shown), list(self.choices)
        with scope.collecting() as test_rolls:
            tests = [self.test(part)[0] for part in node.parts[2:]]
        with scope.collecting() as item_rolls:
            item, made = self.of(node.parts[0], wanted.item)
        self.items = outer
        if not test_rolls and not item_rolls:
            return ast.ListComp(item, [ast.comprehension(variable(name), source, tests, 0)]), Type("list", of=made)
        self.shown, self.choices = shown, choices  # no one roll can stand for those of every item
        result = scope.hidden_variable()
        keep = (*item_rolls, loops.append(result, self.expression(item)))
        if fold := self.folds.get(node.start):  # so that odds hold a running total, not every list that makes it
            keep += (Assign(result, self.expression(call(make_list, call(fold, variable(result))))),)
        body = (*test_rolls, Branch(self.expression(tests[0]), (keep, ()))) if tests else keep
        scope.emit(Assign(result, Expression(constant(()))), *loops.over(scope, self.expression(source), name, body))
        return variable(result), Type("list", of=made)


def _word(word: str, wanted: Type) -> Typed:
    if wanted.table:
        return constant(TableRow(wanted.table, word)), wanted._replace(optional=False)
    return constant(word), Type("text", choices=wanted.choices)


def _words(other: Type) -> Type:
    """The words that a bare name beside this could mean."""
    if other.table:
        return other
    if other.kind == "list":
        return Type("list", of=_words(other.item))
    return Type("text", choices=other.choices) if other.kind == "text" else ANY
