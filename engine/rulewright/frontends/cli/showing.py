"""What `show` prints of a ruleset."""

import textwrap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Literal

from rulewright.characters.describing import briefly, known_name
from rulewright.characters.reading import made_from
from rulewright.characters.state import Picked
from rulewright.compiler.declarations import is_true
from rulewright.compiler.loading.feature_nodes import spelt_out
from rulewright.compiler.program import Program
from rulewright.language.budget import Budget
from rulewright.language.fields import Field
from rulewright.language.inputs import match_name, read
from rulewright.language.nodes import Map, Report, items, map_at, plain, section
from rulewright.language.primitives import Routine
from rulewright.language.problems import Error, Fault, folded, quoted, shorten
from rulewright.language.values import Record, as_text
from rulewright.play.names import is_blank
from rulewright.reports.feature_wording import FeatureWording, modifiers, refilled, when
from rulewright.reports.table_rows import table_grid
from rulewright.reports.wording import Item, Wording

from .terminal import say, say_columns

Part = Literal["procedures", "tables", "conditions", "features", "characters"]
_TITLES: dict[Part, str] = {
    "procedures": "Procedures",
    "tables": "Tables",
    "conditions": "Conditions",
    "features": "Features",
    "characters": "Stock characters",
}
_TACTICS = (("aim", "Tactics aim at"), ("wise", "Tactics use it if"))
_MOST_DESCRIBED = 30
_MOST_NAMED = 60


def entries_called(program: Program, typed: str) -> list[tuple[Part, str]]:
    """A spell may be a feature and a condition too, so there may be several."""
    parts = {part: section(program.tree, part) for part in _TITLES}
    try:
        known_name(typed, {name for each in parts.values() for name in each}, "procedure, table, feature or character")
    except Fault as fault:
        raise Error(str(fault), "not-found") from None
    return [(part, str(name)) for part, names in parts.items() if (name := match_name(typed, names))]


def show_ruleset(program: Program) -> None:
    tree = program.tree
    _heading(f"{tree['name']} ({program.id})", tree)
    for source in items(tree, "source"):
        say(f"Source: {', '.join(plain(source).values()) if isinstance(source, Map) else source}", dim=True)
    for part in ("procedures", "tables", "conditions", "features"):
        if len(names := section(tree, part)) > _MOST_DESCRIBED:
            _names(_TITLES[part], names)
        else:
            _described(program, part, sorted(names, key=lambda name: is_true(section(names, name), "advanced")))
    _fields("Options", program.options)
    _names("Functions", program.functions)
    _names("Sheet", program.characters.sheet)
    _names("Stock characters", section(tree, "characters"))
    if any(len(section(tree, part)) > _MOST_DESCRIBED for part in _TITLES):
        say("\nAdd a name to see that one, or search with --find WORDS or --find FIELD=VALUE.", dim=True)


def show_matches(program: Program, wanted: str) -> None:
    field, equals, value = wanted.partition("=")
    with Budget(program.limits):
        found = {"characters": _with_value(program, field, value)} if equals else _mentioning(program, wanted)
    for part in _TITLES:
        _described(program, part, found.get(part, []))
    if not any(found.values()):
        say(f"Nothing in {program.id} matches {quoted(wanted)}.")


def _mentioning(program: Program, wanted: str) -> dict[str, list[str]]:
    def matches(name: str, node: Map) -> bool:
        text = folded(" ".join([name, *(str(node.get(key, "")) for key in ("name", "label", "description"))]))
        return all(folded(word) in text for word in wanted.split())

    parts = {part: section(program.tree, part) for part in _TITLES}
    return {part: [name for name in each if matches(name, section(each, name))] for part, each in parts.items()}


def _with_value(program: Program, field: str, value: str) -> list[str]:
    rules = program.characters
    try:
        field = known_name(field.strip(), rules.stored, "stored field of the sheet")
        wanted = read(value.strip(), rules.stored[field].type)
    except Fault as fault:
        raise fault.as_error() from None
    return [name for name in rules.stock if _sheet(program, name)[field] == wanted]


def show_entries(program: Program, found: Sequence[tuple[Part, str]]) -> None:
    for number, (part, name) in enumerate(found):
        node = section(program.tree[part], name)
        kind = f" ({_TITLES[part].lower().removesuffix('s')})" if len(found) > 1 else ""
        _heading("\n" * bool(number) + name + kind, node)
        with Budget(program.limits):
            _SHOWN[part](program, name, node)


def _procedure(program: Program, name: str, node: Map) -> None:
    routine = program.procedures[name]
    _fields("Inputs", routine.inputs)
    _steps("Steps", Wording(program, routine=routine).steps(items(node, "steps")))
    _fields("Outputs", routine.outputs, shows_defaults=False)


def _table(program: Program, name: str, node: Map) -> None:
    _fields("Inputs", program.tables[name].inputs)
    say()
    say_columns(*table_grid(program, program.tables[name]))


def _condition(program: Program, name: str, node: Map) -> None:
    condition = program.characters.conditions[name]
    _fields("Fields", condition.fields)
    _names("Includes", condition.includes)
    _names("Ends on", condition.ends_on)
    words, triggers = Wording(program, routine=Routine(name, condition.fields, {})), section(node, "triggers")
    steps = [Item(f"{when(program, event)}:", words.steps(each)) for event, each in triggers.items()]
    _steps("What it does", [*map(Item, modifiers(words, program, node)), *steps])


def _feature(program: Program, name: str, node: Map) -> None:
    feature, whole = FeatureWording(program, name), spelt_out(program.tree, Report())[name]
    notes = {field: refilled(program, events) for field, events in feature.feature.refills.items()}
    _fields("Fields", feature.feature.fields, notes=notes)
    feature.node = map_at(whole.place, {key: whole[key] for key in whole.keys() - {"like", "fields"}})
    steps = [Item(each.text, feature.words.steps(each.steps)) for each in feature.aspects()]
    for owner in (section(whole, "action"), *items(whole, "changes")):
        steps += [Item(f"{words} {feature.words.value(owner[key])}.") for key, words in _TACTICS if key in owner]
    _steps("What it does", steps)


def _character(program: Program, name: str, node: Map) -> None:
    rules, stock = program.characters, program.characters.stock[name]
    # Of a long sheet, most is the same for everyone.
    usual = {key: None if key in rules.default_formulas else field.default for key, field in rules.stored.items()}
    own = [
        [key, briefly(value) or "none"]
        for key, value in _sheet(program, name).items()
        if value != usual[key] and (key in stock.values or usual[key] is not None or not is_blank(value))
    ]
    _rows("Sheet, where it is not the default", own)
    _rows("Features", [[each.called, _picked(each)] for each in stock.features])
    _names("Conditions", [each.name for each in stock.conditions])
    _names("Left out", stock.left_out)


def _sheet(program: Program, name: str) -> Record:
    try:
        return made_from(program.characters, name, program.characters.stock[name]).sheet
    except Fault as fault:
        raise fault.about(name).as_error() from None


def _picked(picked: Picked) -> str:
    kind = "" if picked.feature == picked.called else f"is {picked.feature}"
    told = {key: briefly(value) or "none" for key, value in picked.values.given.items()}
    given = [f"{key} ({text})" if "," in text else f"{key} {text}" for key, text in told.items()]
    return ", ".join(filter(None, [kind, *given, *(f"from {key} {least}" for key, least in picked.needs.items())]))


_SHOWN = {
    "procedures": _procedure,
    "tables": _table,
    "conditions": _condition,
    "features": _feature,
    "characters": _character,
}


def _heading(title: str, node: Map) -> None:
    say(title, bold=True)
    if description := _description(node):
        say(description)


def _description(node: Map) -> str:
    return str(node.get("description", "")).strip()


def _rows(title: str, rows: Sequence[Sequence[str]]) -> None:
    if rows:
        say(f"\n{title}", bold=True)
        say_columns([], rows)


def _described(program: Program, part: Part, names: Iterable[str]) -> None:
    _rows(_TITLES[part], [[name, shorten(_description(section(program.tree[part], name)), 110)] for name in names])


def _names(title: str, names: Collection[str]) -> None:
    if names:
        say(f"\n{title}", bold=True)
        more = [f"and {len(names) - _MOST_NAMED} more"] if len(names) > _MOST_NAMED else []
        text = ", ".join([*list(names)[:_MOST_NAMED], *more])
        say(textwrap.indent(textwrap.fill(text, 118), "  "))


def _steps(title: str, steps: Sequence[Item]) -> None:
    if lines := list(_step_lines(steps, 0)):
        width = max(len(step_id) for step_id, _ in lines)
        say(f"\n{title}, with the ids that a house rule can name" if width else f"\n{title}", bold=True)
        for step_id, text in lines:
            say(f"  {step_id:{width}}  {text}" if width else f"  {text}")


def _step_lines(steps: Sequence[Item], depth: int) -> Iterator[tuple[str, str]]:
    for step in steps:
        yield step.id, "  " * depth + step.text
        yield from _step_lines(step.under, depth + 1)


def _fields(
    title: str, fields: Mapping[str, Field], shows_defaults: bool = True, notes: Mapping[str, str] = {}
) -> None:
    if fields:
        say(f"\n{title}", bold=True)
        for name, field in fields.items():
            default = "required" if field.required else f"default {as_text(field.default) or 'empty'}"
            default = "worked out, unless it is given" if field.to_json().get("worked_out") else default
            kind = f"a list, each {field.type.of}" if field.type.of else str(field.type)
            say(f"  {name}: {kind}{'; ' + default if shows_defaults else ''}{notes.get(name, '')}")
            if field.description:
                say(f"      {field.description}", dim=True)
