"""What an expression can ask about characters, and what follows when a step changes one."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager

from rulewright.characters import features, jobs, sheets
from rulewright.characters.access import function_of
from rulewright.characters.playing import play
from rulewright.characters.state import REFILLS, Condition, full_name
from rulewright.compiler.scope import Scope
from rulewright.language.expressions.evaluation import Expression, Tree, call, children, constant, field, variable
from rulewright.language.expressions.operators import item_of, with_item
from rulewright.language.expressions.parser import Syntax
from rulewright.language.expressions.registry import lowered
from rulewright.language.fields import BOOLEAN, CHARACTER, TEXT, Type
from rulewright.language.primitives import Assign
from rulewright.language.problems import swapping

from .translator import UNKNOWN, Translator, Typed

_PARTS = re.compile(r"(?:\.\w+)*")


def sheet_field(translation: Translator, node: Syntax, owner: Tree, modified: bool) -> Typed:
    rules, name = translation.scope.program.characters, node.value
    if name not in rules.sheet:
        if name in rules.conditions:
            return _condition(translation, node, owner, rules.conditions[name])
        if (feature := rules.features.get(translation.scope.feature)) and name in feature.fields:
            hint: str = swapping(translation.source(node), name, f"it is the feature's own, so write just {name}")
            return translation.error(node, "unknown-field", f"{name} is not on the sheet", hint)
        if name == "side":
            hint = f"write side({translation.source(node.parts[0])})"
            return translation.error(node, "unknown-field", "a side is not on the sheet", hint)
        damaged = translation.scope.context.damaged
        return UNKNOWN if damaged else translation.no_field(node, list(rules.sheet), "a character")
    translation.scope.sheet_reads.add((name, modified))
    found = rules.sheet[name].type
    read = f"{name}{_PARTS.match(translation.text, node.end)[0]}."  # type: ignore[index]
    if modified and any(read.startswith(f"{key}.") or key.startswith(read) for key in rules.modified.get(name, ())):
        translation.modified.add(f"{translation.source(node.parts[0])}.{name}")
        found = _unbounded(found)
    tree = call(
        sheets.current_value if modified else sheets.base_value, translation.scope.cast(), owner, constant(name)
    )
    return translation.show(node, tree), found


def _unbounded(found: Type) -> Type:
    """A modifier may take a number past its min or max."""
    parts = {name: each._replace(type=_unbounded(each.type)) for name, each in found.fields.items()}
    return found._replace(low=None, high=None, simple=False, fields=parts if found.kind == "record" else found.fields)


def _condition(translation: Translator, node: Syntax, owner: Tree, condition: Condition) -> Typed:
    """`target.dying` is whether they have it, and `target.dying.fails` one of its fields."""
    about = translation.scope.cast(), owner, constant(condition.name)
    if not translation.text[node.end :].lstrip().startswith((".", "[")):
        return translation.show(node, call(sheets.has, *about)), BOOLEAN
    if not condition.fields:
        hint = "give it some under fields, where the condition is described"
        return translation.error(node, "unknown-field", f"the condition {condition.name} has no fields", hint)
    return call(sheets.base_value, *about), Type("record", fields=condition.fields)


def as_stored(tree: Tree) -> Tree:
    """A sheet's record, or a part of one, without its modifiers: setting one part must not make them permanent."""
    if isinstance(tree, ast.Attribute):
        return field(as_stored(tree.value), tree.attr)
    if isinstance(tree, ast.Call) and function_of(tree) is item_of:
        return call(item_of, as_stored(tree.args[0]), tree.args[1])
    if isinstance(tree, ast.Call) and function_of(tree) is sheets.current_value:
        return call(sheets.base_value, *tree.args)
    return tree


@contextmanager
def watching_out(scope: Scope) -> Iterator[None]:
    """Goes round a `set` step. If that puts someone out, what waits for it happens once the whole step is done."""
    rules, start = scope.program.characters, len(scope.block)
    yield
    step, scope.block[start:], watched = scope.block[start:], [], []
    for primitive in step:
        if type(primitive) is Assign and function_of(store := primitive.value.tree) in (sheets.store, features.keep):
            if function_of(store) is sheets.store:
                _check_store(scope, primitive.value)
            if rules.watches_out:
                watched.append(scope.hidden_variable())
                who = call(jobs.unless_out, scope.cast(), children(store)[1])
                scope.emit(Assign(watched[-1], Expression(who, primitive.value.origin)))
        scope.emit(primitive)
    if watched:
        scope.emit(play(rules, call(jobs.after_change, scope.cast(), *map(variable, watched))))


def _check_store(scope: Scope, store: Expression) -> None:
    assert isinstance(store.tree, ast.Call)
    name, value = getattr(store.tree.args[2], "value", None), store.tree.args[3]
    if name not in scope.program.characters.sheet and function_of(value) is not with_item and store.origin is not None:
        hint = f"use a step apply: {name}, or remove: {name}"
        scope.report.error(store.origin, "wrong-type", f"{name} is a condition, so it cannot be set", hint)


@lowered("has(character, condition)", "Whether the character has the condition or the feature.", "{0} has {1}", 2)
@lowered(
    "stacks(character, condition)", "How many times the character has the condition.", "how many times {0} has {1}", 2
)
def _has(translation: Translator, node: Syntax) -> Typed:
    scope = translation.scope
    who, _ = translation.fitting(node.parts[0], CHARACTER, node.value)
    conditions = Type("text", choices=tuple(name for name in scope.program.characters.conditions if " " not in name))
    condition, _ = translation.fitting(node.parts[1], conditions, node.value)
    tree = call(sheets.has if node.value == "has" else sheets.stacks, scope.cast(), who, condition)
    return translation.show(node, tree), BOOLEAN if node.value == "has" else Type("integer", low=0)


@lowered("base(character.field)", "A sheet's field without the modifiers of conditions.", "{0} without modifiers", 1)
def _base(translation: Translator, node: Syntax) -> Typed:
    tree, found = _base_of(translation, node.parts[0])
    return translation.show(node, tree), found


def _base_of(translation: Translator, inner: Syntax) -> Typed:
    if inner.kind != "field":
        return translation.error(inner, "wrong-argument", "base needs a sheet field", "write base(target.field)")
    owner, sheet = inner.parts[0], translation.scope.program.characters.sheet
    if owner.kind == "field" and (whole := sheet.get(owner.value)) and inner.value in whole.type.fields:
        record = translation.parts[owner.start, owner.end, owner.kind] = _base_of(translation, owner)
        return field(record[0], inner.value), whole.type.fields[inner.value].type
    return sheet_field(translation, inner, translation.fitting(owner, CHARACTER, "base")[0], False)


@lowered("full(character.field)", "What a field that refills goes back to.", "the full value of {0}", 1)
def _full(translation: Translator, node: Syntax) -> Typed:
    tree, found = _full_of(translation, node.parts[0])
    return translation.show(node, tree), found


@lowered("own_name()", "In a feature's action or change: what this character calls it, as in Bite.", "its name", 0)
def _own_name(translation: Translator, node: Syntax) -> Typed:
    if translation.scope.inside is None:
        message = "own_name() has a meaning only in a feature's action or change"
        return translation.error(node, "wrong-argument", message, "write the name as text")
    return translation.show(node, call(features.label_at, *translation.scope.inside.about[:3])), TEXT


def _full_of(translation: Translator, inner: Syntax) -> Typed:
    scope, name = translation.scope, str(inner.value)
    rules, hidden = scope.program.characters, full_name(name)
    if inner.kind == "name" and (fact := scope.flow.get(hidden)):  # in a trigger or a modifier
        return variable(hidden), fact.type
    if inner.kind == "name" and scope.inside and name in scope.inside.feature.refills:
        return field(scope.inside.fields, hidden), scope.own_field(name)[1]
    if inner.kind == "field":
        owner, found = translation.of(inner.parts[0])
        if found.kind == "character" and name in rules.refills:
            return field(call(sheets.base_value, scope.cast(), owner, constant(REFILLS)), hidden), rules.sheet[
                name
            ].type
        if hidden in found.fields:
            return field(owner, hidden), found.fields[hidden].type
        if found.kind == "record" and name in found.fields:
            return field(_full_of(translation, inner.parts[0])[0], name), found.fields[name].type
    message = f"full needs a field that refills, and {translation.source(inner)} is not one"
    return translation.error(inner, "wrong-argument", message, "give the field refills: and an event")
