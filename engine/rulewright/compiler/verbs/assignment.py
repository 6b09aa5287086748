"""set"""

from rulewright.characters import features, sheets
from rulewright.compiler.checks.flow import Fact
from rulewright.compiler.checks.names import check_name
from rulewright.compiler.lowering import captions
from rulewright.compiler.lowering.characters import as_stored, watching_out
from rulewright.compiler.lowering.formulas import Lowered, lower
from rulewright.compiler.lowering.translation import Translation, Typed
from rulewright.compiler.scope import InFeature, Scope
from rulewright.language.expressions.evaluation import Expression, Tree, call, children, constant, variable
from rulewright.language.expressions.functions import make_list
from rulewright.language.expressions.operators import with_item
from rulewright.language.expressions.parser import Syntax, parse
from rulewright.language.fields import ANY, Field, Type
from rulewright.language.nodes import Map, Node, Text
from rulewright.language.primitives import CAST, Assign
from rulewright.language.problems import Fault, quoted, swapping

from .registry import verb


@verb("set")
def lower_set(scope: Scope, step: Map) -> None:
    with watching_out(scope):
        for target, value in step["set"].items():
            if "." in target or "[" in target or scope.is_own(target):
                set_part(scope, target, value)
            else:
                _set_variable(scope, target, value)


def _set_variable(scope: Scope, target: Text, value: Node) -> None:
    check_name(target, scope.report)
    old = scope.flow.get(target)
    if old and old.maker == "formula" and isinstance(value, Text) and value.startswith("+"):
        message = f"this replaces {target} with {value}; it does not add to it"
        scope.report.warn(value, "overwrite", message, swapping(value, f"{target} {value}", f"write {target} {value}"))
    wanted = scope.declared(target)
    stays_unrolled = wanted.kind == "dice" and target in scope.routine.outputs
    assign(scope, target, lower(scope, value, ANY if wanted.kind == "dice" and not stays_unrolled else wanted))


def assign(scope: Scope, name: str, value: Lowered, maker: str = "") -> None:
    name = str(name)
    scope.emit(Assign(name, value.expression, captions.assigned(name, value.formula, value.computed)))
    maker = maker or ("formula" if value.computed else "constant")
    scope.define(name, Fact(value.type, maker, value.expression.origin, modified=value.modified))


def set_part(scope: Scope, target: Text, node: Node, value: Lowered | None = None, why: str = "") -> None:
    """A field of a sheet or a feature, or part of a record or a list, however deep. A `value` stands for the node's."""
    try:
        path = _path(parse(target, scope.program.limits))
    except Fault as fault:
        scope.report.fault(target, fault)
        return
    errors, translation = scope.report.errors, Translation(scope, target)
    typed = [translation.of(part) for part in path]
    is_own = scope.is_own(path[0].value)
    value = value or lower(scope, node, typed[-1][1] if is_own else _declared(typed), subject=target)
    if scope.report.errors > errors:
        return
    if value.rolls and typed[-1][1].kind == "dice" and value.type.kind != "dice" and "roll(" not in str(node):
        hint = "to keep them as dice, put dice_only(...) round them; if you mean to roll now, write roll(...)"
        scope.report.warn(node, "wrong-type", f"{target} holds dice, but this rolls them and keeps the number", hint)
    new = scope.hidden_variable()
    scope.emit(
        Assign(new, value.expression, captions.part(str(target), value.formula, value.computed)._replace(words=why))
    )
    whole: Tree = variable(new)
    for depth in range(len(path) - 1, 0, -1):
        part, (owner, owner_type) = path[depth], typed[depth - 1]
        if owner_type.kind == "character":
            _store(scope, target, translation, part, owner, Expression(whole, node), value)
            return
        key = constant(part.value) if part.kind == "field" else children(typed[depth][0])[-1]
        whole = call(with_item, as_stored(owner), key, whole)
    if scope.inside and is_own:
        _keep(
            scope, scope.inside, Expression(call(with_item, scope.inside.fields, constant(path[0].value), whole), node)
        )
        return
    scope.emit(Assign(path[0].value, Expression(whole, node), captions.unseen(path[0].value)))
    if not scope.has_unknown(path[0].value):
        scope.define(path[0].value, Fact(_loosened(typed[0][1]), "formula", node))


def _keep(scope: Scope, inside: InFeature, fields: Expression) -> None:
    change = Expression(call(make_list, variable("self"), inside.fields, fields.tree), fields.origin)
    scope.emit(
        Assign(scope.hidden_variable(), change, captions.changed(inside.feature.condition.name)),
        Assign(CAST, Expression(call(features.keep, *inside.about, fields.tree), fields.origin), captions.STORED),
    )


def _loosened(found: Type) -> Type:
    return found._replace(of=None, fields=dict.fromkeys(found.fields, Field(ANY)))


def _declared(typed: list[Typed]) -> Type:
    """Only a sheet holds its parts to a type; a variable's parts may become anything."""
    return typed[-1][1] if any(found.kind == "character" for _, found in typed[:-1]) else ANY


def _path(node: Syntax) -> list[Syntax]:
    if node.rolls or node.kind not in ("name", "field", "index"):
        raise Fault("this cannot be set", "set a name, target.field or list[0]", "bad-name", node.span)
    return [node] if node.kind == "name" else [*_path(node.parts[0]), node]


def _store(
    scope: Scope, target: Text, translation: Translation, part: Syntax, who: Tree, whole: Expression, value: Lowered
) -> None:
    name = part.value
    if name in scope.program.characters.formulas:
        message = f"{quoted(name)} is worked out by a formula, so it cannot be set"
        scope.report.error(target, "formula-field", message, "set the fields that it is worked out from")
    if (written := f"{translation.source(part.parts[0])}.{name}") in value.modified:
        message = f"a condition or a feature modifies {name}, so this would make a passing modifier permanent"
        excused = name in scope.context.newly_modified and not target.place.source.sealed_with
        (scope.report.warn if excused else scope.report.error)(
            target, "modified-value", message, f"read base({written}) instead of {written}"
        )
    cast = scope.cast()
    change = call(make_list, who, call(sheets.base_value, cast, who, constant(name)), whole.tree)
    scope.emit(
        Assign(scope.hidden_variable(), Expression(change, whole.origin), captions.changed(name)),
        Assign(
            CAST, Expression(call(sheets.store, cast, who, constant(name), whole.tree), whole.origin), captions.STORED
        ),
    )
