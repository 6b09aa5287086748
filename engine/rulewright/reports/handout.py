"""A players' handout: the rules in words and tables."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from rulewright.compiler.declarations import is_true
from rulewright.compiler.loading.changes import POSITIONS
from rulewright.compiler.program import Example, Program
from rulewright.explanation import explain
from rulewright.language.budget import Budget
from rulewright.language.fields import Field, Type
from rulewright.language.inputs import BOOLEANS
from rulewright.language.nodes import Map, Source, items, plain, section, text_at
from rulewright.language.primitives import Routine
from rulewright.language.problems import Error, listed
from rulewright.language.values import Record, TableRow, Value, as_text, to_python
from rulewright.play.examples import Unusable, plan_of
from rulewright.play.names import capitalised, condition_label, field_label, in_words, label_in
from rulewright.play.runs import play

from . import pages
from .catalogue import title_of
from .feature_wording import FeatureWording, modifiers, picked, refilled, when
from .pages import Heading, Listing, Part, Table
from .table_rows import table_grid
from .wording import Item, Wording, spoken


def handout(program: Program, to: str, options: Mapping[str, Value], brief: bool = False, short: bool = False) -> str:
    """`brief` leaves out the steps and the worked examples. `short` has only what the house rules change."""
    with Budget(program.limits):
        parts = list(_short(program, options) if short else _whole(program, options, brief))
    return pages.as_markdown(parts) if to == "markdown" else pages.as_html(parts, str(program.tree["name"]))


def _house_rules(program: Program) -> list[Map]:
    """A kit is part of the game that the players know, and not a change to it."""
    sources = [each for each in program.sources if not each.sealed_with or each.name.startswith("house/")]
    return [tree for tree in program.house_rules if tree.place.source in (*sources, program.sources[0])]


def _opening(program: Program, options: Mapping[str, Value], short: bool) -> Iterator[Part]:
    yield Heading(1, program.tree["name"] or program.id)
    yield program.tree.get("description", "")
    for source in items(program.tree, "source"):
        yield f"Source: {', '.join(source.values()) if isinstance(source, Map) else source}."
    changes = list(_changes(Wording(program, options), program, short))
    yield from _section("What these house rules change", _listing(changes))


def _whole(program: Program, options: Mapping[str, Value], brief: bool) -> Iterator[Part]:
    tree = program.tree
    yield from _opening(program, options, short=False)
    settings = [
        [_both(name, field.label), _value(options[name]), _kind(field.type), field.description]
        for name, field in program.options.items()
    ]
    yield from _section("Options", [Table(["option", "set to", "can be", "meaning"], settings)] if settings else [])
    procedures = sorted(section(tree, "procedures").items(), key=lambda entry: is_true(entry[1], "advanced"))
    shown = [entry for entry in procedures if not (brief and is_true(entry[1], "advanced"))]
    yield from _section(
        "Procedures", [part for name, node in shown for part in _procedure(program, options, name, node, brief)]
    )
    yield from _section("Terms", _listing(_terms(program, options, program.functions)))
    yield from _section("Tables", [part for name in program.tables for part in _table(program, name)])
    yield from _section("Characters and conditions", list(_characters(program, options, brief)))
    yield from _section("Features", _listing(_features(program, options, program.characters.features, brief)))
    yield from _section("Stock characters", _listing(_stock(program, brief)))
    yield from _section("Rulings", _listing(dict.fromkeys(_rulings(tree, ""))))


def _short(program: Program, options: Mapping[str, Value]) -> Iterator[Part]:
    """Stock characters are left out, since they are mostly the players' foes."""
    trees = _house_rules(program) or [program.tree]
    sources = [each for each in program.sources if not each.sealed_with] + [tree.place.source for tree in trees]

    def own(part: str, having: str = "") -> dict[str, Map]:
        written = (entry for tree in trees for entry in section(tree, part).items())
        return {name: program.tree[part][name] for name, node in written if not having or having in node}

    yield from _opening(program, options, short=True)
    procedures = (_procedure(program, options, *entry, brief=False) for entry in own("procedures", "steps").items())
    yield from _section("Procedures", [part for each in procedures for part in each])
    yield from _section("Terms", _listing(_terms(program, options, own("functions"))))
    yield from _section("Tables", [part for name in own("tables", "rows") for part in _table(program, name, sources)])
    stored = {name: field for name, field in program.characters.stored.items() if name in own("sheet")}
    found = [*_formulas(program, options, own("sheet"), False)]
    found += [_condition(program, options, name, node, False) for name, node in own("conditions").items()]
    for tree in trees:
        shared = _triggers(program, options, tree, program.characters.triggers)
        found += [Item("For everyone:", shared)] * bool(shared)
    yield from _section(
        "Characters and conditions", [*_fields(program, "sheet field", stored, False), *_listing(found)]
    )
    yield from _section("Features", _listing(_features(program, options, own("features"), False)))


def _features(program: Program, options: Mapping[str, Value], names: Iterable[str], brief: bool) -> Iterator[Item]:
    for name in names:
        words = FeatureWording(program, name, options)
        title = _both(name, words.feature.label) if brief else capitalised(words.feature.label)
        title = f"{title}: {words.feature.condition.description}".removesuffix(": ")
        if not brief:
            yield Item(title, tuple(Item(each.text, words.words.steps(each.steps)) for each in words.aspects()))
        elif not words.feature.advanced:
            fields = [name for name, field in words.feature.fields.items() if not field.advanced]
            yield Item(title, note=f"Fields: {', '.join(fields)}." * bool(fields))


def _table(program: Program, name: str, sources: Container[Source] | None = None) -> list[Part]:
    """A list of named things may be long, so with `sources` it has only their rows. One that is rolled on is whole."""
    table = program.tables[name]
    header, rows = table_grid(program, table)
    if sources is not None and table.roll is None:
        rows = [cells for cells, row in zip(rows, table.rows, strict=True) if row.node.place.source in sources]
    return [Heading(3, title_of(name, table.node)), table.node.get("description", ""), Table(header, rows)]


def _listing(found: Iterable[Item]) -> list[Part]:
    return [Listing(each)] if (each := list(found)) else []


def _section(title: str, parts: list[Part]) -> list[Part]:
    return [Heading(2, title), *parts] if parts else []


def _both(name: str, label: str) -> str:
    """For what a reader may have to type."""
    return f"{label} ({name})" if label.lower() not in ("", spoken(name)) else name


def _value(value: Value) -> str:
    return "nothing" if value in ((), []) else in_words(value)


def _kind(kind: Type) -> str:
    if kind.kind == "boolean":
        return "yes or no"
    if kind.choices and not kind.table:
        return f"one of {listed(map(spoken, kind.choices), 'or', most=100)}"
    if kind.fields and not kind.table:
        return f"a record of {listed((each.label or spoken(name) for name, each in kind.fields.items()), most=100)}"
    return f"a list, each {_kind(kind.of)}" if kind.of else spoken(kind)


def _default(field: Field) -> str:
    return "worked out" if "worked_out" in field.hints else "required" if field.required else _value(field.default)


def _fields(program: Program, noun: str, fields: Mapping[str, Field], brief: bool) -> list[Part]:
    refills = program.characters.refills if noun == "sheet field" else {}
    rows = [
        [
            _both(name, program.label_of(name, each)) if brief else program.label_of(name, each),
            _kind(each.type),
            _default(each) + refilled(program, refills.get(name, ())),
            each.description,
        ]
        for name, each in fields.items()
    ]
    return [Table([noun, "is", "default", "meaning"], rows)] if rows else []


def _procedure(program: Program, options: Mapping[str, Value], name: str, node: Map, brief: bool) -> Iterator[Part]:
    routine = program.procedures[name]
    wording = Wording(program, options, routine)
    yield Heading(3, name if brief else title_of(name, node))
    yield node.get("description", "")
    yield from _fields(program, "input", routine.inputs, brief)
    if not brief:
        yield Listing(wording.steps(items(node, "steps")), numbered=True)
    if routine.outputs:
        yield f"It gives {listed(routine.outputs if brief else map(wording.label, routine.outputs), most=100)}."
    examples = [] if brief else [_example(program, name, each) for each in items(node, "examples")]
    if any(examples):
        yield "Worked examples:"
        yield Listing([Item(words) for words in examples if words])


def _terms(program: Program, options: Mapping[str, Value], names: Container[str]) -> Iterator[Item]:
    """The ruleset's own functions."""
    for name, function in (entry for entry in program.functions.items() if entry[0] in names):
        wording, node = Wording(program, options, Routine(name, function.inputs, {})), program.tree["functions"][name]
        use = text_at(f"{name}({', '.join(function.inputs)})", node.place)
        link = "when" if function.type.kind == "boolean" else "is"
        yield Item(
            f"{capitalised(wording.value(use))} {link} {wording.value(node['formula'])}.", note=function.description
        )


def _stock(program: Program, brief: bool) -> Iterator[Item]:
    for key, stock in program.characters.stock.items():
        held = [condition_label(program, each.name) for each in stock.conditions]
        values = [
            f"{name if brief else field_label(program, [name])} {_nested(program, value)}"
            for name, value in stock.values.items()
        ]
        title, sheet = key if brief else capitalised(stock.label), "; ".join([*values, *held]) or "the usual sheet"
        yield Item(f"{title}: {sheet}.{picked(program, stock)}", note=stock.description)


def _example(program: Program, procedure: str, node: Map) -> str:
    """Run afresh, since a house rule may have changed what its base's example comes to."""
    if "expect" not in node or node.keys() & {"then", "characters", "sides"}:
        return ""
    try:
        with Budget(program.limits):
            plan = plan_of(program, Example(node, procedure))
            result = plan.task and play(plan.task, plan.answers, plan.dice, defaults=True, explainer=explain)
    except (Unusable, Error):
        return ""
    if not result or result.needs:
        return ""
    given = {
        key: value for part in ("inputs", "options", "answers") for key, value in plain(section(node, part)).items()
    }
    routine = program.procedures[procedure]
    start = [f"with {_pairs(program, routine, given)}"] * bool(given)
    start += [f"rolling {as_text(plan.dice)}"] * bool(plan.dice)
    outcome = _pairs(program, routine, {key: result.outputs[key] for key in plan.expected})
    told = f"{', '.join(start)}{', the result is ' if start else ''}{outcome}."
    # Its name may state what a house rule has since changed.
    holds = all(
        _unordered(to_python(value)) == _unordered(result.outputs[key]) for key, (value, _) in plan.expected.items()
    )
    return f"{node['name']}: {told}" if holds else capitalised(told)


def _unordered(value: Any) -> Any:
    """An example may list words in any order."""
    return sorted(value) if type(value) is list and all(type(each) is str for each in value) else value


def _pairs(program: Program, routine: Routine, values: Mapping[str, Any]) -> str:
    def label(name: str) -> str:
        who, _, field = name.partition(".")
        known = field.partition(".")[0] in (*program.characters.sheet, *program.characters.conditions)
        if known:
            return f"{who}'s {field_label(program, field.split('.'))}"
        return f"{who}'s {spoken(field)}" if field else spoken(label_in(program, routine, name))

    return listed((f"{label(name)} {_nested(program, value)}" for name, value in values.items()), most=100)


def _nested(program: Program, value: Any) -> str:
    """A value as an example gives it, where a character is a mapping and true is only a word."""
    if isinstance(value, Mapping):
        sheet = program.characters.sheet
        given = [(name, each) for name, each in value.items() if each or type(value) is not Record]
        parts = [f"{program.label_of(name, sheet.get(name))} {_nested(program, each)}" for name, each in given]
        return f"({', '.join(parts) or 'the usual sheet'})"
    if isinstance(value, TableRow) and value.overrides.entries:
        changed = (f"{program.label_of(name)} {in_words(each)}" for name, each in value.overrides.entries.items())
        return f"{in_words(value)} ({', '.join(changed)})"
    if isinstance(value, list | tuple):
        return ", ".join(_nested(program, each) for each in value) or "nothing"
    return in_words(BOOLEANS[value] if value in ("true", "false") else value)


def _characters(program: Program, options: Mapping[str, Value], brief: bool) -> Iterator[Part]:
    tree, rules = program.tree, program.characters
    wording = Wording(program, options, bearer="the character")
    if "round" in tree:
        yield f"A round is {tree['round']}."
    if "out_when" in tree:
        yield f"No turns are taken while {wording.value(tree['out_when'])}."
    if "defeated_when" in tree:
        yield f"A character has lost the fight while {wording.value(tree['defeated_when'])}."
    if fight := section(tree, "fight"):
        order = f"the order is by {wording.value(fight['order'])}, highest first, and " if "order" in fight else ""
        yield f"In a fight, {order}each turn follows “{spoken(fight.get('turn'))}”."
    yield from _fields(program, "sheet field", rules.stored, brief)
    yield from _listing(_formulas(program, options, rules.formulas, brief))
    conditions = [_condition(program, options, name, node, brief) for name, node in section(tree, "conditions").items()]
    if not brief and (shared := _triggers(program, options, tree, rules.triggers)):
        conditions.append(Item("For everyone:", shared))
    yield from _listing(conditions)


def _formulas(program: Program, options: Mapping[str, Value], names: Container[str], brief: bool) -> Iterator[Item]:
    wording, sheet = Wording(program, options, bearer="the character"), section(program.tree, "sheet")
    for name in (each for each in program.characters.formulas if each in names):
        yield Item(f"{name if brief else capitalised(wording.label(name))}: {wording.value(sheet[name]['formula'])}.")


def _condition(program: Program, options: Mapping[str, Value], name: str, node: Map, brief: bool) -> Item:
    condition, events = program.characters.conditions[name], program.characters.events
    wording = Wording(program, options, Routine(name, condition.fields, {}))
    facts = [condition.description]
    facts += modifiers(wording, program, node)
    if included := items(node, "includes"):
        facts.append(f"Includes {listed(map(wording.condition, included))}.")
    if condition.ends_on:
        facts.append(f"Ends on {listed((events[each].label for each in condition.ends_on), 'or')}.")
    if is_true(node, "puts_out"):
        facts.append("Whoever has it is out of the fight.")
    if condition.counted_on == "source":
        facts.append("Its time runs on the turns of whoever gave it.")
    title = _both(name, wording.condition(name)) if brief else capitalised(wording.condition(name))
    triggers = () if brief else _triggers(program, options, node, condition.triggers)
    return Item(f"{title}: {' '.join(facts).strip()}".removesuffix(": "), triggers)


def _triggers(
    program: Program, options: Mapping[str, Value], owner: Map, triggers: Mapping[str, Routine]
) -> tuple[Item, ...]:
    return tuple(
        Item(f"{when(program, event)}:", Wording(program, options, triggers[event]).steps(steps))
        for event, steps in section(owner, "triggers").items()
    )


def _rulings(node: Any, owner: str) -> Iterator[Item]:
    """Every note or description that says that it is one."""
    for key, child in node.items() if isinstance(node, Map) else enumerate(node) if isinstance(node, list) else ():
        if key in ("note", "description") and isinstance(child, str) and "Ruling:" in child:
            yield Item(f"{spoken(owner)}: {child.partition('Ruling:')[2].strip()}")
        elif (
            key in ("procedures", "tables", "conditions", "features", "sheet") and not owner and isinstance(child, Map)
        ):
            yield from (item for name, entry in child.items() for item in _rulings(entry, name))
        else:
            yield from _rulings(child, owner or str(key))


def _changes(wording: Wording, program: Program, short: bool) -> Iterator[Item]:
    """The short form goes on to give the new entries themselves, so it does not list them."""
    for tree in _house_rules(program):
        for name in section(tree, "options"):
            option = program.options[name]
            yield Item(
                f"The option {wording.label(name)} is now {_value(option.default)}.", note=option.description * short
            )
        for name, table in section(tree, "tables").items():
            is_new = program.tree["tables"][name] is table
            named = {"new rows for": section(table, "rows"), "lost": items(table, "remove")}
            rows = listed(f"{words} {listed(map(spoken, keys))}" for words, keys in named.items() if keys) or "changed"
            yield Item(f"The {spoken(name)} table is new." if is_new else f"The {spoken(name)} table has {rows}.")
        for name, node in section(tree, "procedures").items():
            if "steps" in node:
                yield Item(
                    f"“{spoken(name)}” {'is new' if program.tree['procedures'][name] is node else 'has all new steps'}."
                )
            elif added := [*section(node, "inputs"), *section(node, "outputs")]:
                yield Item(f"“{spoken(name)}” gains {listed(map(spoken, added))}.")
        for change in items(tree, "changes"):
            position = next(key for key in POSITIONS if key in change)
            anchor, steps = spoken(change[position]), wording.steps(items(change, "steps"))
            where = {
                "at": f"at the {anchor}:",
                "replace": f"in place of the {anchor} step:" if steps else f"the {anchor} step is gone.",
            }
            yield Item(f"In “{spoken(change['in'])}”, {where.get(position, f'{position} the {anchor} step:')}", steps)
        for part in ("sheet", "conditions", "features", "triggers", "functions", "characters", "fight"):
            if (names := section(tree, part)) and not short:
                yield Item(f"New or changed in the {part}: {listed(map(wording.label, names), most=100)}.")
