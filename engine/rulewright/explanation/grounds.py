"""Why a flag holds: the conditions of characters that decided it, however deep in a ruleset's functions they lie."""

import ast
from collections.abc import Iterator, Mapping

from rulewright.characters import sheets
from rulewright.characters.access import function_of
from rulewright.compiler.program import Program
from rulewright.language.expressions.evaluation import Expression, Tree, children
from rulewright.language.values import Value
from rulewright.play.names import condition_label, field_label, is_state, person, state_of
from rulewright.play.recording import Variables

from .terms import Fact


def grounds(program: Program, tree: Tree, read: Variables, flags: Mapping[str, Fact]) -> Iterator[str]:
    """For a tree that is true. What holds only because something is absent goes without saying."""

    def value(part: Tree) -> Value:
        return Expression(part).evaluate(read)

    decisive: list[Tree] = []
    match tree:
        case ast.BoolOp(ast.And(), parts):
            decisive = parts
        case ast.BoolOp(_, parts):
            decisive = [next(filter(value, parts))]
        case ast.IfExp(test, first, second):
            decisive = [first if value(test) else second]
        case ast.Name(name) if name in flags:
            yield from flags[name].grounds
        case ast.Call() if function_of(tree) in (sheets.has, sheets.current_value):
            who, name = map(value, children(tree)[1:])
            is_field = function_of(tree) is sheets.current_value
            label = field_label(program, (name,)) if is_field else condition_label(program, name)
            if not is_field or (is_state(label) and value(tree) is True):
                yield state_of(person(who), label)
    for part in decisive:
        yield from grounds(program, part, read, flags)
