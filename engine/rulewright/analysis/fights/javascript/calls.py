"""Translates calls. A Python function's counterpart in the runtime has its name, in camel case, and takes no cast."""

import ast
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from rulewright.characters.features import MOST_USES
from rulewright.language.expressions.evaluation import Tree
from rulewright.language.fields import Type
from rulewright.language.primitives import CAST
from rulewright.language.problems import Fault
from rulewright.language.values import Catalogue, Who

from . import comprehensions
from . import inference as shapes
from .data import Untranslatable
from .engine import runtime
from .expressions import VARIABLE, Code, Expressions, boolean, called, integer, is_small, joined, whole
from .inference import ANY, BOOLEAN, CHARACTER, COUNT, DICE, INTEGER, NONE, TEXT, Shape, either, list_of

Rule = Callable[..., Code | None]
"""Given the scope and the arguments. None leaves it to the runtime's function."""

_BY_TREES: dict[str, Rule] = dict(comprehensions.RULES)
_BY_CODE: dict[str, Rule] = {}


@cache
def name_of(function: Callable[..., Any]) -> str:
    return re.sub(r"_(.)", lambda found: found[1].upper(), function.__name__.lstrip("_"))


def is_translated(function: Callable[..., Any]) -> bool:
    name = name_of(function)
    return name in _BY_CODE or name in _BY_TREES or name in _in_runtime()


@cache
def _in_runtime() -> frozenset[str]:
    return frozenset(re.findall(r"^(?:function|const) (\w+)", runtime(), re.M))


def translate(scope: Expressions, tree: Any) -> Code:
    function, name = tree.func.function, name_of(tree.func.function)
    trees = [each for each in tree.args if getattr(each, "id", None) != CAST]
    if name in _BY_TREES and (code := _BY_TREES[name](scope, *trees)):
        return code
    if name in _TAKE_RAW_CONSTANTS:
        given = [
            Code("", ANY, each.value) if at < _TAKE_RAW_CONSTANTS[name] else scope.of(each)
            for at, each in enumerate(trees)
        ]
    else:
        given = [scope.of(each) for each in trees]
    if len(trees) == len(tree.args) and all(each.is_constant for each in given) and name not in _NEVER_FOLDED:
        try:
            return scope.constant(function(*(each.value for each in given)))
        except Fault:
            return Code("fault()", shapes.NOTHING)
    if name in _BY_CODE and (code := _BY_CODE[name](scope, *given)):
        return code
    if not is_translated(function):
        raise Untranslatable("unknown")
    result = _RESULTS.get(name, ANY)
    return called(name, given, result if isinstance(result, Shape) else result(*(each.shape for each in given)))


def _rule(*names: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _BY_CODE.update(dict.fromkeys(names, rule))
        return rule

    return register


def _ranked(values: Shape, *_: Shape) -> Shape:
    return list_of(values.item if values.item.kind in ("integer", "text") else ANY)


_CHARACTERS = list_of(CHARACTER)
_RESULTS: dict[str, Shape | Callable[..., Shape]] = {
    **dict.fromkeys(["floor", "ceil", "round"], INTEGER),
    **dict.fromkeys(["len", "count"], COUNT),
    **dict.fromkeys(["abs", "min", "max", "clamp", "sum"], shapes.number_from),
    **dict.fromkeys(["any", "all", "isInTurn"], BOOLEAN),
    **dict.fromkeys(["sorted", "highest", "lowest"], _ranked),
    **dict.fromkeys(["unique", "sliceOf"], lambda values, *_: list_of(values.item)),
    **dict.fromkeys(["join", "label", "plural", "fill"], TEXT),
    **dict.fromkeys(["buildDice", "asDice", "addDice", "diceOnly", "firstTerm", "dieFor"], DICE),
    **dict.fromkeys(["everyone", "foes", "allies"], _CHARACTERS),
    **dict.fromkeys(["unlessOut", "acting"], either(CHARACTER, NONE)),
    "range": list_of(INTEGER),
    "actionsOf": list_of(COUNT),
    "laterTerms": list_of(DICE),
    "columnOf": list_of(ANY),
    "side": either(TEXT, NONE),
    "toRounds": either(INTEGER, NONE),
    "picked": lambda choices, _: either(choices.item, NONE),
}
_TAKE_RAW_CONSTANTS = {"makeRecord": 1, "fit": 2, "fitCell": 2, "plainRow": 1, "rowNumber": 1, "atMostAll": 1}
"""How many of their first arguments are the compiler's own objects, which are not sent."""
_NEVER_FOLDED = ("range",)


def _rounding(name: str) -> Rule:
    def rule(scope: Expressions, tree: Tree) -> Code | None:
        if not (isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Div)):
            return None
        left, right = scope.of(tree.left), scope.of(tree.right)
        if left.shape.is_whole and right.shape.is_whole and right.shape.low > 0:
            return integer(f"(Math.{name}({left}/{right})+0)", min(left.shape.low, 0), max(left.shape.high, 0))
        return called(name, [scope.arithmetic(ast.Div, left, right)], INTEGER)

    return rule


_BY_TREES |= {name: _rounding(name) for name in ("floor", "ceil")}


def _extreme(choose: Callable[..., int]) -> Rule:
    def rule(scope: Expressions, *given: Code) -> Code | None:
        if not all(each.shape.is_whole for each in given):
            return None
        low, high = (choose([each.shape[end] for each in given]) for end in (2, 3))
        return called(f"Math.{choose.__name__}", given, Shape("integer", False, low, high))

    return rule


_BY_CODE |= {"min": _extreme(min), "max": _extreme(max)}


@_rule("floor", "ceil", "round")
def _already_whole(scope: Expressions, value: Code) -> Code | None:
    return whole(value) if value.shape.is_whole else None


@_rule("clamp")
def _clamp(scope: Expressions, value: Code, low: Code, high: Code) -> Code | None:
    if not (value.shape.is_whole and low.shape.is_whole and high.shape.is_whole and low.shape.high <= high.shape.low):
        return None
    return integer(f"Math.min(Math.max({value},{low}),{high})", low.shape.low, high.shape.high)


@_rule("sum")
def _sum(scope: Expressions, *given: Code) -> Code | None:
    is_plain = len(given) == 1 and given[0].shape.kind == "list" and given[0].shape.item.is_whole
    return called("wholeSum", given, INTEGER) if is_plain else None


@_rule("whole")
def _whole(scope: Expressions, value: Code, _: Code) -> Code:
    return whole(value)


@_rule("len")
def _len(scope: Expressions, values: Code) -> Code | None:
    if values.shape == list_of(shapes.NOTHING):
        return scope.constant(0)
    return Code(f"{values}.length", COUNT) if values.shape.kind == "list" else None


@_rule("sequence")
def _sequence(scope: Expressions, values: Code, _: Code) -> Code:
    if values.shape.kind == "list" and not values.shape.optional:
        return values
    return called("sequence", [values], list_of(values.shape.item))


@_rule("makeList")
def _make_list(scope: Expressions, *items: Code) -> Code:
    text, item = f"[{','.join(map(str, items))}]", joined(items)
    return Code(text if is_small(item) else f"sized({text})", list_of(item))


@_rule("makeRecord")
def _make_record(scope: Expressions, names: Code, *values: Code) -> Code:
    return scope.record(dict(zip(names.value, values, strict=True)))


@_rule("itemOf", "fieldOf")
def _item_of(scope: Expressions, owner: Code, index: Code) -> Code | None:
    shape = owner.shape
    if shape.kind == "list" and index.shape.is_whole and index.shape.low >= 0 and not _may_be_none(shape.item):
        return Code(f"({owner}[{whole(index)}]??fault())", shape.item)
    if shape.kind == "list":
        return called("itemAt", [owner, whole(index)], shape.item)
    if shape.kind in ("record", "row") and type(index.value) is str:
        return scope.field(owner, index.value)
    if shape.fields:
        return called("fieldOf", [owner, index], joined(Code("", each) for _, each in shape.fields))
    return None


def _may_be_none(shape: Shape) -> bool:
    return shape.optional or shape.kind == "any"


@_rule("withItem")
def _with_item(scope: Expressions, owner: Code, index: Code, value: Code) -> Code | None:
    shape, fields = owner.shape, dict(owner.shape.fields or ())
    if index.is_constant and index.value in fields:
        value = value if is_small(value.shape) else called("sizedIfAny", [value], value.shape)
        parts = {name: scope.field(Code("a", shape), name) for name in fields} | {index.value: Code("b", value.shape)}
        made = scope.record(parts)
        changing = f"return a.{scope.data.slot(index.value)}===b?a:{made}"
        return called(scope.translation.define(["a", "b"], changing), [owner, value], made.shape)
    if shape.table and index.is_constant and index.value in shape.table.columns and index.value != "key":
        return _with_cell(scope, owner, shape.table, index.value, value)
    if fields:
        shape = shapes.record_of({name: either(each, value.shape) for name, each in fields.items()})
    elif shape.kind == "list":
        shape = list_of(either(shape.item, value.shape))
    return called("withItem", [owner, index, value], shape._replace(optional=False))


def _with_cell(scope: Expressions, row: Code, table: Catalogue, column: str, value: Code) -> Code:
    cells = {slot: f"a.cells.{slot}" for slot in map(scope.data.slot, table.columns)}
    changed = ",".join(f"{slot}:{each}" for slot, each in (cells | {scope.data.slot(column): "b"}).items())
    bit, old = 1 << list(table.columns).index(column), cells[scope.data.slot(column)]
    body = f"return new Row(a.table,a.key,a.label,a.overridden|{bit}n,{old}===b?a.cells:{{{changed}}})"
    given = row, scope.conformed(value, table.columns[column].type)
    return called(scope.translation.define(["a", "b"], body), given, row.shape._replace(optional=False))


@_rule("maxRoll")
def _max_roll(scope: Expressions, dice: Code) -> Code:
    return scope.of_dice(called("maxRoll", [dice]))


@_rule("buildDice")
def _build_dice(scope: Expressions, form: Code, some: Code, sides: Code, *_: Code) -> Code | None:
    plain = Shape("dice", simple=True)
    return called("someDice", [whole(some), whole(sides)], plain) if form.value == (False, ()) else None


@_rule("asDice")
def _as_dice(scope: Expressions, dice: Code) -> Code | None:
    return dice if dice.shape.kind == "dice" and not dice.shape.optional else None


@_rule("fit")
def _fit(scope: Expressions, wanted: Code, _: Code, value: Code) -> Code:
    return scope.conformed(value, wanted.value)


@_rule("fitCell")
def _fit_cell(scope: Expressions, routine: Code, name: Code, value: Code) -> Code:
    return scope.conformed(value, routine.value.outputs[name.value].type)


@_rule("plainRow")
def _plain_row(scope: Expressions, table: Code, key: Code) -> Code:
    row = scope.translation.invoked(scope, table.value.finder, {"key": key})
    return scope.conformed(row, Type("record", fields=table.value.columns))


@_rule("rowNumber")
def _row_number(scope: Expressions, table: Code, key: Code) -> Code:
    return called("armFor", [scope.data.constant(table.value.index), key], INTEGER)


@_rule("atMostAll")
def _at_most_all(scope: Expressions, table: Code, times: Code) -> Code:
    return called("between", [times, -shapes.LARGEST, len(table.value.rows)], INTEGER)


# What follows reads or changes characters.


def character(who: Code) -> Code:
    """Reading from none throws, as it should."""
    return who if who.shape.kind == "character" else called("character", [who], CHARACTER)


_BY_TREES |= {
    name: lambda scope, who, name=name: called(name, [scope.constant(Who(who.value))], BOOLEAN)
    for name in ("isOut", "isDefeated")
}


@_rule("baseValue")
def _base_value(scope: Expressions, who: Code, name: Code) -> Code:
    return scope.translation.sheets.base_value(character(who), name.value)


@_rule("currentValue")
def _current_value(scope: Expressions, who: Code, name: Code) -> Code:
    return scope.translation.sheets.current_value(character(who), name.value)


@_rule("store")
def _store(scope: Expressions, who: Code, name: Code, value: Code) -> Code:
    return scope.translation.sheets.store(scope, character(who), name.value, value)


@_rule("has")
def _has(scope: Expressions, who: Code, name: Code) -> Code:
    kinds = scope.translation.kinds
    if name.is_constant and not kinds.may_be_held(name.value):
        return boolean(False)
    number = kinds.numbers[name.value] if name.is_constant else f"{kinds.named(name)}.number"
    return Code(f"({character(who)}.first[{number}]!==null)", BOOLEAN)


@_rule("stacks")
def _stacks(scope: Expressions, who: Code, name: Code) -> Code:
    return called("stacks", [character(who), scope.translation.kinds.named(name)], COUNT)


@_rule("applying")
def _applying(scope: Expressions, name: Code, who: Code, rounds: Code, given: Code, by: Code, keeper: Code) -> Code:
    kinds, by = scope.translation.kinds, _source(scope, by)
    sustained_by = "null" if keeper.shape == NONE else kinds.named(keeper)
    return called("applying", [kinds.named(name, applied=True), who, rounds, given, by, sustained_by])


@_rule("removing")
def _removing(scope: Expressions, name: Code, who: Code, by: Code) -> Code:
    kinds = scope.translation.kinds
    removing = called("removing", [kinds.named(name), who, _source(scope, by)])
    if who.shape == CHARACTER and VARIABLE.fullmatch(who.text) and name.is_constant and by.shape == NONE:
        return Code(f"({who}.present&&{who}.first[{kinds.numbers[name.value]}]&&{removing})")  # most remove nothing
    return removing


def _source(scope: Expressions, by: Code) -> Code:
    return scope.conformed(by, Type("character", optional=True))


def _event(scope: Expressions, event: Code, given: Code | None) -> list[object]:
    kinds, declared = scope.translation.kinds, scope.translation.rules.events[event.value].fields
    return [kinds.raised(event.value), scope.conformed(given or scope.record({}), Type("record", fields=declared))]


@_rule("emitting")
def _emitting(scope: Expressions, event: Code, who: Code, given: Code | None = None) -> Code:
    number, fields = _event(scope, event, given)
    return called("emitting", [number, who, fields])


@_rule("emittingToAll")
def _emitting_to_all(scope: Expressions, event: Code, given: Code | None = None) -> Code:
    return called("emittingToAll", _event(scope, event, given))


@_rule("afterChange")
def _after_change(scope: Expressions, *changed: Code) -> Code | None:
    return Code(f"({changed[0]}!==null&&isOut({changed[0]})&&goingOut({changed[0]}))") if len(changed) == 1 else None


@_rule("positions")
def _positions(scope: Expressions, who: Code, names: Code) -> Code:
    if not (held := tuple(filter(scope.translation.kinds.may_be_held, names.value))):
        return scope.constant(())
    return called("positions", [who, scope.translation.kinds.groups[held], scope.constant(held)], list_of(COUNT))


@_rule("own")
def _own(scope: Expressions, who: Code, position: Code, name: Code) -> Code:
    return Code(f"{who}.features[{position}].fields", scope.translation.kinds.shape_of(name.value))


@_rule("keep")
def _keep(scope: Expressions, who: Code, position: Code, name: Code, fields: Code) -> Code:
    fields = scope.translation.kinds.stored(scope, name.value, fields)
    return called("keep", [who, f"{who}.features[{position}]", fields])


@_rule("labelAt")
def _label_at(scope: Expressions, who: Code, position: Code) -> Code:
    return Code(f"{who}.features[{position}].own.label", TEXT)


@_rule("stillActing")
def _still_acting(scope: Expressions, count: Code, _: Code) -> Code:
    return called("between", [count, 0, MOST_USES], COUNT)
