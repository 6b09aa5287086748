"""Translates a comprehension to a function of its own, and takes in what is done with it, so as to make no list."""

import ast
from collections.abc import Callable
from typing import Any, NamedTuple

from rulewright.language.expressions.evaluation import Tree

from .expressions import VARIABLE, Code, Expressions, called, is_small, truth
from .inference import BOOLEAN, COUNT, INTEGER, NONE, Shape, either, list_of, number_from


class _Each(NamedTuple):
    """A comprehension's parts. The test and the values are worked out for the item that is in `name`."""

    scope: Expressions
    source: Code
    name: str
    test: Code
    values: list[Code]
    cost: int

    def function(self, start: str, step: str, shape: Shape, otherwise: str = "", end: str = "a") -> Code:
        """It gathers into `a`, at each item that passes the test."""
        body = step if self.test.value is True else f"if({self.test}){{{step}}}{otherwise}"
        free = sorted(set(VARIABLE.findall(body)) - {self.name})
        own = {each: f"a{at}" for at, each in enumerate([self.name, *free])}  # so that the same test is one function
        passes = f"for(let i=0;i<list.length;i++){{const a0=list[i];{VARIABLE.sub(lambda e: own[e[0]], body)}}}"
        text = f"let t,{start};if((work-={self.cost}*list.length)<0)overLimit();{passes}return {end}"
        return called(
            self.scope.translation.define(["list", *list(own.values())[1:]], text), [self.source, *free], shape
        )


def _each(scope: Expressions, tree: Any, *values: Tree) -> _Each:
    loop = tree.generators[0]
    source, outer, before = scope.of(loop.iter), scope.known, scope.cost
    scope.known = {**outer, loop.target.id: source.shape.item}
    test, made = scope.test(ast.BoolOp(ast.And(), loop.ifs)), [scope.of(each) for each in values or [tree.elt]]
    scope.known, cost, scope.cost = outer, scope.cost - before, before
    source = source if source.shape.kind == "list" else called("sequence", [source], list_of(source.shape.item))
    return _Each(scope, source, scope.local(loop.target.id), test, made, cost)


def listed(scope: Expressions, tree: Any) -> Code:
    each = _each(scope, tree)
    (item,) = each.values
    if item.text != each.name:
        made = each.function("a=[]", f"a.push({item})", list_of(item.shape))
        return made if is_small(item.shape) else called("sized", [made], made.shape)
    if each.test.value is True and not each.source.shape.optional:
        return each.source
    # Most filters leave nothing out, and a list is never changed in place.
    shape = list_of(item.shape._replace(optional=False) if each.test.text == each.name else item.shape)
    return each.function("a=list", f"if(a!==list)a.push({item})", shape, "else if(a===list)a=firstItems(list,i)")


def _first_of(scope: Expressions, tree: Tree, start: Tree, stop: Tree) -> Code | None:
    """A slice that keeps only the first item."""
    if not isinstance(tree, ast.ListComp) or scope.of(start).value is not None or scope.of(stop).value != 1:
        return None
    each = _each(scope, tree)
    return each.function("a=NO_ITEMS", f"return [{each.values[0]}]", list_of(each.values[0].shape))


def _gathered(start: str, step: str, shape: Shape) -> Callable[..., Code | None]:
    def rule(scope: Expressions, tree: Tree) -> Code | None:
        if not isinstance(tree, ast.ListComp):
            return None
        each = _each(scope, tree)
        return each.function(start, step.format(truth(each.values[0])), shape)

    return rule


def _sum(scope: Expressions, tree: Tree, *others: Tree) -> Code | None:
    if others or not isinstance(tree, ast.ListComp):
        return None
    each = _each(scope, tree)
    if (item := each.values[0]).shape.is_whole:
        return each.function("a=0", f"a=exact(a+{item})", INTEGER)
    return each.function("a=0", f"a=add(a,number({item}))", number_from(list_of(item.shape)))


def _count(scope: Expressions, tree: Tree, value: Tree) -> Code | None:
    if not isinstance(tree, ast.ListComp) or not isinstance(value, ast.Constant):
        return None
    each = _each(scope, tree, ast.Compare(tree.elt, [ast.Eq()], [value]))
    return each.function("a=0", f"if({each.values[0]})a++", COUNT)


def _as_number(measure: Code) -> Code:
    return measure if measure.shape.is_whole else called("number", [measure])


def _by_measure(sign: str) -> Callable[..., Code]:
    def rule(scope: Expressions, tree: Any) -> Code:
        measure, item = (each := _each(scope, tree, *tree.elt.args)).values
        better = f"m{sign}best" if measure.shape.is_whole else f"compare(m,best){sign}0"
        step = f"const m={_as_number(measure)};if(!i||{better}){{best=m;a={item}}}"
        return each.function("best=0,a=null", step, either(item.shape, NONE))

    return rule


def _sorted_by(scope: Expressions, tree: Any) -> Code:
    measure, item = (each := _each(scope, tree, *tree.elt.args)).values
    step = f"measures.push({_as_number(measure)});a.push({item})"
    return each.function("a=[],measures=[]", step, list_of(item.shape), end="sortedBy(measures,a)")


RULES: dict[str, Callable[..., Code | None]] = {
    "len": _gathered("a=0", "a++", COUNT),
    "any": _gathered("a=false", "if({})return true", BOOLEAN),
    "all": _gathered("a=true", "if(!{})return false", BOOLEAN),
    "count": _count,
    "sum": _sum,
    "sliceOf": _first_of,
    "lowestBy": _by_measure("<"),
    "highestBy": _by_measure(">"),
    "sortedBy": _sorted_by,
}
"""By the function that is given the comprehension. None leaves it to make the list."""
