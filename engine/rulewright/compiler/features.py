"""Declares features as the conditions that they are played as, and turns `refills` into their triggers."""

import ast

from rulewright.characters import sheets
from rulewright.characters.picking import OWN_KEYS
from rulewright.characters.state import REFILLS, Condition, Feature, Trigger, full_name
from rulewright.language.expressions.evaluation import Expression, call, constant, variable
from rulewright.language.fields import CHARACTER, Field
from rulewright.language.inputs import read
from rulewright.language.nodes import Map, Node, Text, items, map_at, section, text_at
from rulewright.language.primitives import CAST, Assign, Branch, Mark
from rulewright.language.problems import Fault

from .checks.names import check_name
from .declarations import is_true, read_fields
from .loading.feature_nodes import Redefaulted, spelt_out
from .lowering import captions
from .lowering.characters import watching_out
from .lowering.formulas import Lowered
from .scope import Context, Scope
from .verbs.assignment import set_part

_Declared = tuple[Field, tuple[str, ...]]
"""A feature's field, and the events that refill it."""


def declare_features(context: Context) -> None:
    program, rules = context.program, context.program.characters
    sheet = section(program.tree, "sheet")
    rules.refills = _refills(context, sheet)
    for name in rules.refills.keys() - rules.stored.keys():
        hint = "refill the fields that it is worked out from"
        context.report.error(sheet.key(name), "formula-field", f"{name} is worked out by a formula", hint)
        del rules.refills[name]
    if rules.refills:
        rules.conditions[REFILLS] = _condition(REFILLS, "refills", "", _full(rules.sheet, rules.refills))
    context.features = spelt_out(program.tree, context.report)
    known: dict[int, _Declared] = {}
    for name, node in context.features.items():
        check_name(name, context.report)
        context.damaged |= node.damaged
        fields, refills = _fields(context, section(node, "fields"), known)
        for key in (key for key in section(node, "fields") if key in OWN_KEYS or key == "self"):
            context.report.error(key, "bad-name", f"{key} already has a meaning in a feature", "choose another name")
        label, description = (str(node.get(key, "")).strip() for key in ("label", "description"))
        played_as = f"{name} (feature)" if name in rules.conditions else str(name)
        condition = _condition(played_as, label or program.label_of(name), description, fields | _full(fields, refills))
        feature = Feature(str(name), condition, fields, refills, is_true(node, "advanced"))
        rules.conditions[played_as], rules.features[str(name)], rules.played_as[played_as] = condition, feature, feature
        for key in section(node, "modifiers"):
            field = key.partition(".")[0]
            if not key.place.source.sealed_with:
                context.newly_modified.discard(field)
            elif field not in rules.modified:
                context.newly_modified.add(field)
            rules.modified.setdefault(field, set()).add(str(key))


def _fields(
    context: Context, declared: Map, known: dict[int, _Declared]
) -> tuple[dict[str, Field], dict[str, tuple[str, ...]]]:
    """With the events that refill them."""
    found = {str(name): known.get(id(node)) or _field(context, name, node, known) for name, node in declared.items()}
    return {name: each[0] for name, each in found.items()}, {name: each[1] for name, each in found.items() if each[1]}


def _field(context: Context, name: Text, node: Node, known: dict[int, _Declared]) -> _Declared:
    """One that a feature takes from another is read only once, whatever default it is given."""
    if isinstance(node, Redefaulted) and id(node.original) in known:
        field, events = known[id(node.original)]
        try:
            field = field._replace(default=read(node["default"], field.type))
        except Fault as fault:
            context.report.fault(node["default"], fault.about(name))
    else:
        alone = map_at(name.place, {name: node})
        field, events = read_fields(context, alone, True)[name], _refills(context, alone).get(name, ())
    known[id(node)] = field, events
    return field, events


def _condition(name: str, label: str, description: str, fields: dict[str, Field]) -> Condition:
    return Condition(name, label, description, fields, "stack", "turn_end", "bearer", is_feature=True)


def _full(fields: dict[str, Field], refills: dict[str, tuple[str, ...]]) -> dict[str, Field]:
    return {full_name(name): fields[name] for name in refills}


def _refills(context: Context, declared: Map) -> dict[str, tuple[str, ...]]:
    known = tuple(context.program.characters.events)
    written = {str(name): _events(section(context.program.tree, "types"), node) for name, node in declared.items()}
    found = {
        name: tuple(str(each) for each in events if context.check_event(each, known))
        for name, events in written.items()
    }
    return {name: events for name, events in found.items() if events}


def _events(types: Map, node: Node) -> list[Text]:
    """A field's own `refills`, or else its type's."""
    for _ in range(len(types) + 1):
        if isinstance(node, Map) and "refills" in node:
            return items(node, "refills")
        if (name := node.get("type") if isinstance(node, Map) else node) not in types:
            break
        node = types[name]
    return []


def emit_refills(scope: Scope, feature: Feature, event: str) -> None:
    """At the start of the feature's trigger, where its fields are variables."""
    for name in (name for name, events in feature.refills.items() if event in events):
        scope.emit(_mark(scope, feature.fields[name]))
        scope.emit(Assign(name, Expression(variable(full_name(name))), captions.assigned(name, None, computed=False)))


def compile_sheet_refills(context: Context) -> None:
    rules = context.program.characters
    for event in dict.fromkeys(event for events in rules.refills.values() for event in events):
        names = [name for name, events in rules.refills.items() if event in events]
        inputs = {**{full_name(name): rules.sheet[name] for name in names}, "self": Field(CHARACTER)}
        rules.conditions[REFILLS].triggers[event] = trigger = Trigger(REFILLS, event, inputs, {})
        scope = Scope(context, trigger)
        for name in names:
            mark, full = _mark(scope, rules.sheet[name]), variable(full_name(name))
            target = text_at(f"self.{name}", mark.place)
            with scope.collecting() as refill, watching_out(scope):
                scope.emit(mark)
                set_part(
                    scope, target, target, Lowered(Expression(full), rules.sheet[name].type, computed=False), "refill"
                )
            left = call(sheets.base_value, variable(CAST), variable("self"), constant(name))
            scope.emit(Branch(Expression(ast.Compare(left, [ast.NotEq()], [full])), (tuple(refill), ())))
        scope.finish()


def _mark(scope: Scope, field: Field) -> Mark:
    """No example need reach it, so the program does not list it."""
    assert field.origin is not None
    return Mark("step", "set", field.origin.place, scope.routine.name, title="refill", feature=scope.feature)
