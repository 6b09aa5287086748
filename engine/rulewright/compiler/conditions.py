"""Compiles conditions, events and triggers."""

import re
from functools import partial
from graphlib import CycleError, TopologicalSorter

from rulewright.characters.access import access_of
from rulewright.characters.state import BUILT_IN_EVENTS, EDITED, OWN_EVENTS, WENT_OUT, Condition, Event, Trigger
from rulewright.compiler.checks.names import check_name
from rulewright.compiler.verbs.registry import lower_steps
from rulewright.language.fields import BOOLEAN, CHARACTER, Field, Type
from rulewright.language.nodes import Map, Node, Seq, Text, items, section, text_at
from rulewright.language.problems import listed, quoted, suggest

from .declarations import is_true, read_fields
from .features import compile_sheet_refills, emit_refills
from .loading.deferred import steps_with
from .scope import Context, Scope
from .waiting import body_when_needed

SELF = {"self": Field(CHARACTER)}
_SOURCE = {"source": Field(CHARACTER._replace(optional=True))}
_BY = re.compile(r"""\bby["']?\s*:""")


def _label(context: Context, name: str, node: Map) -> str:
    return str(node.get("label", "")).strip() or context.program.label_of(name)


def declare_events(context: Context) -> None:
    rules = context.program.characters
    for name, node in section(context.program.tree, "events").items():
        check_name(name, context.report)
        fields = read_fields(context, section(node, "fields"))
        if name == WENT_OUT:
            rules.raises_went_out = False
        elif name == EDITED:
            rules.raises_edited = False
        elif name in BUILT_IN_EVENTS and fields:
            hint = "give your event another name"
            context.report.error(node.key("fields"), "bad-field", f"{name} is built in, so it has no fields", hint)
        description = str(node.get("description", "")).strip()
        rules.events[str(name)] = Event(str(name), _label(context, name, node), description, fields)


def declare_conditions(context: Context) -> None:
    rules, conditions = context.program.characters, section(context.program.tree, "conditions")
    for name, node in conditions.items():
        check_name(name, context.report)
        context.damaged |= node.damaged
        rules.conditions[str(name)] = Condition(
            str(name),
            _label(context, name, node),
            str(node.get("description", "")).strip(),
            read_fields(context, section(node, "fields")),
            str(node.get("stacking", "longest")),
            str(node.get("expires", "turn_end")),
            str(node.get("counted_on", "bearer")),
            ends_on=tuple(str(each) for each in items(node, "ends_on") if context.check_event(each, (*rules.events,))),
            advanced=is_true(node, "advanced"),
        )
        for key in section(node, "modifiers"):
            rules.modified.setdefault(key.partition(".")[0], set()).add(str(key))
    context.declare_words(Type("text", choices=tuple(rules.conditions)))
    _declare_includes(context, conditions)
    _declare_sources(context, conditions)


def _declare_includes(context: Context, conditions: Map) -> None:
    known, direct = context.program.characters.conditions, {}
    for name, node in conditions.items():
        direct[name] = [each for each in items(node, "includes") if _can_be_included(context, each)]
    try:
        for name in TopologicalSorter(direct).static_order():
            reached = (each for first in direct[name] for each in (str(first), *known[first].includes))
            known[name].includes = tuple(dict.fromkeys(reached))
            if len(known[name].includes) > context.program.limits.nesting:
                context.report.error(
                    name, "limit", f"{name} includes too many others", "use fewer (the limit is nesting)"
                )
    except CycleError as error:
        circle = error.args[1][::-1]
        message = f"these conditions include each other in a circle: {' → '.join(circle)}"
        context.report.error(conditions[circle[0]]["includes"], "cycle", message, "take one out")


def _can_be_included(context: Context, name: Text) -> bool:
    known = context.program.characters.conditions
    if name not in known:
        context.report.error(name, "unknown-condition", f"there is no condition {quoted(name)}", suggest(name, known))
    elif needed := [key for key, field in known[name].fields.items() if field.required]:
        context.report.error(name, "wrong-argument", f"{name} needs {listed(needed)}", "give each a default")
    return name in known


def _declare_sources(context: Context, conditions: Map) -> None:
    """Any step that changes a sheet may end a sustained condition, so they are found before a step is lowered."""
    program, rules = context.program, context.program.characters

    def meant(name: Node) -> list[str]:
        return [str(name)] if isinstance(name, Text) and name in rules.conditions else list(rules.conditions)

    any_source = any(_BY.search(source.text) for source in program.sources)
    for step in (each for each in (steps_with("by", program.tree) if any_source else ()) if "apply" in each):
        for name in meant(step["apply"]):
            rules.conditions[name].offers_source = True
        for name in meant(step["while"]) if "while" in step else ():
            rules.sustained.setdefault(name, set()).update(meant(step["apply"]))
    for condition in rules.conditions.values():
        condition.offers_source |= condition.counted_on == "source"
        rules.counts_on_sources |= condition.counted_on == "source"
    features = (each for each in section(program.tree, "features").values() if isinstance(each, Map))
    listeners = [program.tree, *conditions.values(), *features]
    listened = any(WENT_OUT in section(each, "triggers") or WENT_OUT in items(each, "ends_on") for each in listeners)
    rules.watches_out = "out_when" in program.tree and bool(rules.sustained or (listened and rules.raises_went_out))


def offer_source(context: Context) -> None:
    """A ruleset that has its own use for the name `source` keeps it. Every signature must be known by now."""
    program = context.program
    takers = [each.inputs for each in program.procedures.values()] + [each.inputs for each in program.tables.values()]
    in_use = "source" in context.words or any("source" in inputs for inputs in takers)
    for condition in program.characters.applicable.values():
        hidden = "source" in condition.fields or "source" in program.options
        condition.offers_source = not hidden and (condition.offers_source or not in_use)


def variables_of(condition: Condition) -> dict[str, Field]:
    return {**(_SOURCE if condition.offers_source else {}), **condition.fields}


def compile_triggers(context: Context) -> None:
    tree, rules = context.program.tree, context.program.characters
    for name, node in section(tree, "conditions").items():
        condition = rules.conditions[name]
        for event, steps in section(node, "triggers").items():
            context.check_event(event, (*rules.events, *OWN_EVENTS))
            condition.triggers[str(event)] = _trigger(context, condition, event, steps)
    for name, node in context.features.items():
        feature, written = rules.features[name], section(node, "triggers")
        for event in written:
            context.check_event(event, (*rules.events,))
        refilling = (text_at(each, name.place) for events in feature.refills.values() for each in events)
        for event in dict.fromkeys([*written, *refilling]):
            feature.condition.triggers[str(event)] = _trigger(context, feature.condition, event, items(written, event))
    compile_sheet_refills(context)
    for event, steps in section(tree, "triggers").items():
        context.check_event(event, (*rules.events,))
        rules.triggers[str(event)] = _trigger(context, None, event, steps)
    if rules.watches_out and rules.out_when:
        deciding = access_of(rules, rules.out_when).reads.conditions
        for trigger in rules.all_triggers:
            trigger.may_put_out = bool(trigger.outputs) and trigger.condition in deciding
    context.calls += [(rules.play, trigger) for trigger in rules.all_triggers]


def _trigger(context: Context, condition: Condition | None, event: Text, steps: list[Map]) -> Trigger:
    declared, kept = context.program.characters.events.get(event), condition.fields if condition else {}
    given = {"expired": Field(BOOLEAN)} if condition and event == "ended" else dict(declared.fields if declared else {})
    if condition and declared and (both := [name for name in declared.fields if name in kept]):
        message = f"the event {event} and the condition {condition.name} both have a field called {both[0]}"
        context.report.error(event, "overwrite", message, "give one of the two another name")
    inputs = {**(variables_of(condition) if condition else {}), **given, **kept, **SELF}
    trigger = Trigger(condition.name if condition else None, str(event), inputs, kept)
    compile_it = partial(_compile_trigger, context, trigger, steps)
    body_when_needed(context, trigger, steps if isinstance(steps, Seq) else event, compile_it)
    return trigger


def _compile_trigger(context: Context, trigger: Trigger, steps: list[Map]) -> None:
    scope = Scope(context, trigger)
    if feature := context.program.characters.played_as.get(trigger.condition or ""):
        scope.feature = feature.name
        emit_refills(scope, feature, trigger.event)
    lower_steps(scope, steps)
    scope.check_outputs()
    scope.finish()
