"""Translates expression trees. Where inference knows enough, JavaScript's own operators stand for the runtime's."""

import ast
import re
from collections.abc import Callable, Iterable
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple

from rulewright.characters.access import function_of
from rulewright.language import fields
from rulewright.language.expressions.evaluation import Tree
from rulewright.language.expressions.functions import FUNCTIONS
from rulewright.language.expressions.operators import OPERATORS
from rulewright.language.fields import Type
from rulewright.language.problems import Fault
from rulewright.language.values import Record, Value

from .data import Numbering, Untranslatable
from .inference import (
    ANY,
    BOOLEAN,
    COUNT,
    INTEGER,
    LARGEST,
    NOTHING,
    NUMBER,
    TEXT,
    Shape,
    either,
    fits,
    list_of,
    only_value,
    record_of,
    shape_of_type,
    shape_of_value,
    whole_range,
)

if TYPE_CHECKING:
    from .translation import Translation

VARIABLE = re.compile(r"\bv\d+\b")
_LENGTH = FUNCTIONS["len"].calculate


class Code(NamedTuple):
    text: str
    """It needs no brackets round it."""
    shape: Shape = ANY
    value: Value = fields.NO_DEFAULT
    """If it is a constant."""

    @property
    def is_constant(self) -> bool:
        return self.value is not fields.NO_DEFAULT

    def __str__(self) -> str:
        return self.text


def called(function: str, arguments: Iterable[object], shape: Shape = ANY) -> Code:
    return Code(f"{function}({','.join(map(str, arguments))})", shape)


_BOOLEANS = {each: Code(str(each).lower(), shape_of_value(each), each) for each in (False, True)}


def boolean(value: bool) -> Code:
    return _BOOLEANS[value]


def integer(text: str, *ends: int, most: int = 16 * LARGEST) -> Code:
    """A whole number between the ends, checked where it could grow too large to be exact."""
    low, high = min(ends), max(ends)
    if -most <= low and high <= most:
        return Code(text, Shape("integer", False, low, high))
    return Code(f"exact({text})", Shape("integer", False, max(low, -LARGEST), min(high, LARGEST)))


def whole(code: Code) -> Code:
    if not code.shape.is_whole:
        return called("whole", [code], INTEGER)
    return code if code.shape.kind == "integer" else integer(f"(+{code})", 0, 1)


def truth(code: Code) -> Code:
    """Something that JavaScript finds true just where a rule does."""
    if code.is_constant:
        return boolean(bool(code.value))
    if code.shape.kind == "list" and not code.shape.optional:
        return boolean(False) if code.shape.of == NOTHING else Code(f"{code}.length")
    return code if code.shape.is_plain else called("truth", [code], BOOLEAN)


class Expressions:
    """Those of one JavaScript function. `t` is a spare variable, which is always read as soon as it is set."""

    def __init__(self, translation: "Translation", known: dict[str, Shape]) -> None:
        self.translation, self.data = translation, translation.data
        self.known = known
        self.cost = 0
        """No less than the work that the interpreter would count for what has been translated."""
        self.locals = Numbering[str]()

    def local(self, name: str) -> str:
        return f"v{self.locals[name]}"

    def of(self, tree: Tree) -> Code:
        self.cost += 4
        try:
            use = getattr(tree, "use", None)
            return (use and self.translation.functions.used(self, use)) or _BY_NODE[type(tree)](self, tree)
        except Untranslatable as reason:
            return called("giveUp", [self.data.constant(reason.args[0])])

    def constant(self, value: Value) -> Code:
        made = self.translation.constants
        if id(value) not in made:  # its code keeps it alive
            made[id(value)] = self._constant(value)
        return made[id(value)]

    def _constant(self, value: Value) -> Code:
        if type(value) is bool:
            return boolean(value)
        if type(value) is int:
            return Code(f"{value}" if self.data.encoded(value) >= 0 else f"({value})", shape_of_value(value), value)
        return Code("null" if value is None else self.data.constant(value), shape_of_value(value), value)

    def _read(self, text: str, shape: Shape) -> Code:
        value = only_value(shape)
        return Code(text, shape) if value is fields.NO_DEFAULT else self.constant(value)

    def variable(self, name: str) -> Code:
        if name in self.known:
            return self._read(self.local(name), self.known[name])
        return self.translation.option(name) or Code("fault()", NOTHING)

    def test(self, tree: Tree) -> Code:
        if not isinstance(tree, ast.BoolOp) or getattr(tree, "use", None):
            return truth(self.of(tree))
        deciding, parts = isinstance(tree.op, ast.Or), []
        for part in map(self.test, tree.values):
            if part.is_constant and part.value is deciding:
                return part
            parts += [] if part.is_constant else [part.text]
        if len(parts) < 2:
            return Code(parts[0]) if parts else boolean(not deciding)
        return Code(f"({('||' if deciding else '&&').join(parts)})")

    def assuming(self, test: Tree, holds: bool) -> dict[str, Shape]:
        """What is known where a test has come out so: that a variable is not none, or is a place in a list."""
        match test:
            case ast.Compare(ast.Name(name), [ast.Lt()], [ast.Call() as most]) if function_of(most) is _LENGTH:
                shape = self.known.get(name, ANY)
                if holds and shape.is_whole and shape.low < COUNT.high < shape.high:
                    return {**self.known, name: shape._replace(high=COUNT.high)}
            case ast.BoolOp(ast.And(), [first, *_]) if holds:
                return self.assuming(first, holds)
            case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq() as sign], [ast.Constant(None)]):
                shape = self.known.get(name, ANY)
                if holds == isinstance(sign, ast.NotEq) and shape.optional and shape.kind != "none":
                    return {**self.known, name: shape._replace(optional=False)}
        return self.known

    def _logic(self, tree: ast.BoolOp) -> Code:
        is_or, left = isinstance(tree.op, ast.Or), self.of(tree.values[0])
        for each in tree.values[1:]:
            if (known := truth(left)).is_constant:
                left = left if known.value is is_or else self.of(each)
                continue
            right = self.of(each)
            if right.value is (not is_or) and left.shape == BOOLEAN:
                continue
            if right.value is is_or and left.shape == BOOLEAN:
                left = right
                continue
            shape = either(left.shape._replace(optional=False) if is_or else left.shape, right.shape)
            if left.shape.is_plain:
                left = Code(f"({left}{'||' if is_or else '&&'}{right})", shape)
            else:
                test = truth(Code(f"(t={left})", left.shape))
                left = Code(f"({'' if is_or else '!'}{test}?t:{right})", shape)
        return left

    def _choice(self, tree: ast.IfExp) -> Code:
        if (test := self.test(tree.test)).is_constant:
            return self.of(tree.body if test.value else tree.orelse)
        known, self.known = self.known, self.assuming(tree.test, True)
        first, self.known = self.of(tree.body), known
        self.known = self.assuming(tree.test, False)
        second, self.known = self.of(tree.orelse), known
        return Code(f"({test}?{first}:{second})", either(first.shape, second.shape))

    def _unary(self, tree: ast.UnaryOp) -> Code:
        if isinstance(tree.op, ast.Not):
            test = self.test(tree.operand)
            return boolean(not test.value) if test.is_constant else Code(f"(!{test})", BOOLEAN)
        sign = ast.Sub if isinstance(tree.op, ast.USub) else ast.Add
        return self.arithmetic(sign, self.constant(0), self.of(tree.operand))

    def arithmetic(self, sign: type, left: Code, right: Code) -> Code:
        one, other = left.shape, right.shape
        if left.is_constant and right.is_constant and sign in (ast.Add, ast.Sub) and one.is_whole and other.is_whole:
            return self.constant(OPERATORS[sign](left.value, right.value))
        if {one.kind, other.kind} <= {"integer", "boolean"}:
            left, right = (each if each.shape.is_whole else whole(each) for each in (left, right))
            one, other = left.shape, right.shape
            if sign is ast.Add:
                return integer(f"({left}+{right})", one.low + other.low, one.high + other.high)
            if sign is ast.Sub:
                return integer(f"({left}-{right})", one.low - other.high, one.high - other.low)
            if sign is ast.Mult:
                ends = (a * b for a in (one.low, one.high) for b in (other.low, other.high))
                return integer(f"({left}*{right}+0)", *ends)
            if sign is ast.FloorDiv and other.low > 0:
                return integer(f"Math.floor({left}/{right})", min(one.low, 0), max(one.high, 0))
            if sign is ast.FloorDiv:
                most = max(-one.low, one.high)
                return integer(f"wholeDivide({left},{right})", -most, most)
            if sign is ast.Mod and other.low > 0:
                return integer(f"wholeModulo({left},{right})", 0, other.high - 1)
            if sign is ast.Mod:
                return called("modulo", [left, right], INTEGER)
        if sign is ast.Add and all(each.kind == "list" and not each.optional for each in (one, other)):
            item = either(one.item, other.item)
            return called("joinedLists" if is_small(item) else "add", [left, right], list_of(item))
        self.cost += 16
        shape = INTEGER if sign is ast.FloorDiv else NUMBER
        if sign is ast.Add and not {one.kind, other.kind} & {"integer", "boolean", "number"}:
            shape = TEXT if "text" in (one.kind, other.kind) else ANY
            shape = list_of(either(one.item, other.item)) if "list" in (one.kind, other.kind) else shape
        return called(_ARITHMETIC[sign], [left, right], shape)

    def _comparison(self, tree: ast.Compare) -> Code:
        match tree:  # as most costs are tested
            case ast.Compare(ast.IfExp(test, ast.Constant(1), ast.Constant(0)), [ast.Gt()], [ast.Constant(0)]):
                return self._unary(ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not(), test)))
        left, parts = self.of(tree.left), []
        for at, (sign, each) in enumerate(zip(tree.ops, tree.comparators, strict=True), 1):
            right = self.of(each)
            if len(tree.ops) == 1:
                return self._compared(type(sign), left, right)
            parts.append(self._compared(type(sign), left, Code(f"(t={right})", right.shape), chained=at).text)
            left = Code("t", right.shape)
        return Code(f"({'&&'.join(parts)})", BOOLEAN)

    def _compared(self, sign: type, left: Code, right: Code, chained: int = 0) -> Code:
        one, other = left.shape, right.shape
        if sign in (ast.NotEq, ast.NotIn):
            same = self._compared(ast.Eq if sign is ast.NotEq else ast.In, left, right, chained)
            return boolean(not same.value) if same.is_constant else Code(f"(!{same})", BOOLEAN)
        if not chained and left.is_constant and right.is_constant and (known := _known(sign, left.value, right.value)):
            return known
        if sign is ast.In:
            if other == list_of(NOTHING) and right.is_constant and not chained:
                return boolean(False)
            if other.kind == "list" and _are_scalars(one, other.item):
                return Code(f"among({left},{right})", BOOLEAN)
            return called("within", [left, right], BOOLEAN)
        if one.is_whole and other.is_whole:
            if not chained and sign in (ast.Lt, ast.Gt):  # so that a loop over nothing is dropped
                less, more = (one, other) if sign is ast.Lt else (other, one)
                if less.low >= more.high:
                    return boolean(False)
            return Code(f"({left}{_COMPARISONS[sign]}{right})", BOOLEAN)
        if sign is not ast.Eq:
            return Code(f"(compare({left},{right}){_COMPARISONS[sign]}0)", BOOLEAN)
        left, right = (self.field(each, "key", own=True) if _is_row(each.shape) else each for each in (left, right))
        if "none" in (one.kind, other.kind) or _are_scalars(left.shape, right.shape):
            return Code(f"({left}==={right})", BOOLEAN)
        return called("alike", [left, right], BOOLEAN)

    def field(self, owner: Code, name: str, own: bool = False) -> Code:
        """With `own`, a row's key even if it has a column of that name."""
        shape = owner.shape
        if not own and (found := shape.field(name)):
            return self._read(f"{owner}{'.cells' if shape.table else ''}.{self.data.slot(name)}", found)
        if shape.table and name in ("key", "label"):
            return Code(f"{owner}.{'key' if name == 'key' else 'label'}", TEXT)
        if shape.kind == "dice" and name in ("count", "sides", "bonus"):
            simple = owner if shape.simple else called("simple", [owner])
            return self.of_dice(Code(f"{simple}.bonus")) if name == "bonus" else Code(f"{simple}.{name}", INTEGER)
        return called("fieldOf", [owner, self.constant(name)])

    def of_dice(self, total: Code) -> Code:
        """Dice may have a fraction for their bonus, but are taken not to until one turns up."""
        return called("wholeTotal", [total], INTEGER) if self.translation.has_whole_dice else Code(total.text, NUMBER)

    def record(self, parts: dict[str, Code]) -> Code:
        if all(each.is_constant for each in parts.values()):
            return self.constant(Record({name: each.value for name, each in parts.items()}))
        text = ",".join(f"{self.data.slot(name)}:{each}" for name, each in parts.items())
        return Code(f"({{{text}}})", record_of({name: each.shape for name, each in parts.items()}))

    def conformed(self, code: Code, wanted: Type) -> Code:
        shape, held = code.shape, shape_of_type(wanted)
        if fits(shape, wanted):
            return code
        if shape.optional and shape.kind != "none" and fits(present := shape._replace(optional=False), wanted):
            return Code(f"({code}??fault())", present)
        if wanted.kind == "number" and shape.is_whole and fits(INTEGER, wanted):
            return called("exact", [whole(code)], INTEGER)
        if wanted.kind == "integer" and not wanted.choices and not (wanted.optional and not shape.is_whole):
            low, high = whole_range(wanted)
            ends = [] if (low, high) == (-LARGEST, LARGEST) else [low, high]
            return called("between" if ends else "exact", [whole(code), *ends], held._replace(optional=False))
        if wanted.kind == shape.kind == "record" and not shape.optional and shape.fields:
            parts = {
                name: self.conformed(self.field(Code("a", shape), name), each.type)
                if shape.field(name)
                else Code("fault()") if each.required else self.constant(each.default)
                for name, each in wanted.fields.items()
            }  # fmt: skip
            body, given = f"return {self.record(parts)}", dict(shape.fields)
            if [*given] == [*parts] and all(_stays(given[name], wanted.fields[name].type) for name in given):
                checked = (name for name in given if not fits(given[name], wanted.fields[name].type))
                body = "".join(f"{parts[name]};" for name in checked) + "return a"
            return called(self.translation.define(["a"], body), [code], held)
        if wanted.kind == shape.kind == "list" and not shape.optional:
            item = self.conformed(Code("a", shape.item), wanted.item)
            return Code(f"{code}.map({self.translation.define(['a'], f'return {item}')})", held)
        self.cost += 20
        return called("conform", [code, self.data.constant(wanted)], held)

    def _call(self, tree: Any) -> Code:
        return self.translation.call(self, tree)


def is_small(shape: Shape) -> bool:
    """It cannot hold a list, or a text that counts towards a list's size."""
    return shape.is_plain and (shape.kind != "text" or shape.choices is not None)


def _known(sign: type, left: Value, right: Value) -> Code | None:
    """How two constants compare, unless that is a fault."""
    try:
        return boolean(OPERATORS[sign](left, right))
    except Fault:
        return None


def _stays(shape: Shape, wanted: Type) -> bool:
    """Holding such a value to the type may refuse it, but cannot change it."""
    return fits(shape._replace(optional=False), wanted) or shape.kind == wanted.kind == "integer"


def _is_row(shape: Shape) -> bool:
    return shape.kind == "row" and not shape.optional


def _are_scalars(one: Shape, other: Shape) -> bool:
    """They are equal only if they are the same to JavaScript."""
    return one.kind in ("integer", "boolean", "text", "character") and other.kind in (one.kind, "nothing")


def joined(codes: Iterable[Code]) -> Shape:
    return reduce(either, (each.shape for each in codes), NOTHING)


_ARITHMETIC: dict[type, str] = {ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide"}
_ARITHMETIC |= {ast.FloorDiv: "floorDivide", ast.Mod: "modulo", ast.Pow: "power"}
_COMPARISONS: dict[type, str] = {ast.Eq: "==", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_BY_NODE: dict[type, Callable[[Expressions, Any], Code]] = {
    ast.Constant: lambda scope, tree: scope.constant(tree.value),
    ast.Name: lambda scope, tree: scope.variable(tree.id),
    ast.Attribute: lambda scope, tree: scope.field(scope.of(tree.value), tree.attr),
    ast.BinOp: lambda scope, tree: scope.arithmetic(type(tree.op), scope.of(tree.left), scope.of(tree.right)),
    ast.UnaryOp: Expressions._unary,
    ast.BoolOp: Expressions._logic,
    ast.Compare: Expressions._comparison,
    ast.IfExp: Expressions._choice,
    ast.ListComp: lambda scope, tree: scope.translation.comprehension(scope, tree),
    ast.Call: Expressions._call,
}
