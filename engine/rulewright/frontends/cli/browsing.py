"""list, show and schema"""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal

import click

from rulewright.api import rulesets as api
from rulewright.characters.describing import known_name
from rulewright.compiler.loading import shipped
from rulewright.language.fields import Field
from rulewright.language.problems import Error, Fault, shorten
from rulewright.language.program import Program
from rulewright.language.values import as_text

from .arguments import json_flag, root_flag
from .terminal import print_json, say, say_columns

if TYPE_CHECKING:
    from rulewright.editing.shapes import Piece


@click.command("list")
@json_flag
def list_command(as_json: bool) -> None:
    """List the bundled systems, each with its kit, house rules and sample fights."""
    from rulewright.reports.listing import bundled

    found = bundled()
    if as_json:
        print_json(found)
        return
    names = {each["id"]: each["name"] for each in found["rulesets"]}
    for system in found["systems"]:
        say(system["name"], bold=True)
        rows = [[system["id"], "the system"]]
        rows += [[kit, "its kit: weapons, stock characters and whole attacks"] for kit in [system["kit"]] if kit]
        rows += [[each, f"house rule: {names[each]}"] for each in system["house_rules"]]
        say_columns([], rows + [[each["id"], f"sample fight: {each['name']}"] for each in system["fights"]])


@click.command()
@click.argument("ruleset")
@click.argument("name", required=False, metavar="[PROCEDURE]")
@click.option("--combined", "--yaml", is_flag=True, help="Print it as one YAML file, with every house rule applied.")
@json_flag
@root_flag
def show(ruleset: str, name: str | None, combined: bool, as_json: bool, root: str | None) -> None:
    """Show what a ruleset offers, or one table, or one procedure with its steps and their ids."""
    rules = api.load(ruleset, root=root)
    program, described = api.program_of(rules), rules.describe()
    try:
        name = name and known_name(name, {**program.tables, **program.procedures}, "procedure or table")
    except Fault as fault:
        raise Error(str(fault), "not-found") from None
    part: Literal["procedures", "tables"] = "procedures" if name in program.procedures else "tables"
    if combined:
        from rulewright.reports.yaml_writing import to_yaml

        say(to_yaml({name: program.tree[part][name]} if name else program.tree).rstrip())
    elif as_json:
        print_json(described[part][name] if name else described)
    elif name is None:
        _show_ruleset(described, program.options)
    elif part == "procedures":
        _heading(name, described[part][name])
        _fields("Inputs", program.procedures[name].inputs, shows_defaults=True)
        _steps(program, name)
        _fields("Outputs", program.procedures[name].outputs, shows_defaults=False)
    else:
        from rulewright.reports.table_rows import table_grid

        _heading(name, described[part][name])
        _fields("Inputs", program.tables[name].inputs, shows_defaults=True)
        say()
        say_columns(*table_grid(program, program.tables[name]))


def _heading(name: str, described: Mapping[str, Any]) -> None:
    say(name, bold=True)
    if described["description"]:
        say(described["description"])


def _steps(program: Program, name: str) -> None:
    from rulewright.editing.reading import steps_of

    lines = list(_step_lines(steps_of(program, name), 0))
    width = max((len(step_id) for step_id, _ in lines), default=0)
    say("\nSteps, with the ids that a house rule can name" if width else "\nSteps", bold=True)
    for step_id, text in lines:
        say(f"  {step_id:{width}}  {text}" if width else f"  {text}")


def _step_lines(steps: list["Piece"], depth: int) -> Iterator[tuple[str, str]]:
    for step in steps:
        yield step["name"], "  " * depth + step["text"]
        yield from _step_lines(step["under"], depth + 1)


def _show_ruleset(described: Mapping[str, Any], options: dict[str, Field]) -> None:
    _heading(f"{described['name']} ({described['id']})", described)
    for source in described["source"]:
        say(f"Source: {', '.join(source.values())}", dim=True)
    for part in ("procedures", "tables", "conditions"):
        entries = sorted(described[part].items(), key=lambda entry: entry[1].get("advanced", False))
        if entries:
            say(f"\n{part.capitalize()}", bold=True)
            say_columns([], [[name, shorten(each["description"], 110)] for name, each in entries])
    _fields("Options", options, shows_defaults=True)
    for part, title in (("functions", "Functions"), ("sheet", "Sheet"), ("characters", "Stock characters")):
        if described[part]:
            say(f"\n{title}", bold=True)
            say(f"  {', '.join(described[part])}")


def _fields(title: str, fields: Any, shows_defaults: bool) -> None:
    if fields:
        say(f"\n{title}", bold=True)
        for name, field in fields.items():
            default = "required" if field.required else f"default {as_text(field.default) or 'empty'}"
            kind = f"a list, each {field.type.of}" if field.type.of else str(field.type)
            say(f"  {name}: {kind}{'; ' + default if shows_defaults else ''}")
            if field.description:
                say(f"      {field.description}", dim=True)


@click.command()
@click.argument("kind", type=click.Choice(["ruleset", "encounter"]), default="ruleset")
def schema(kind: str) -> None:
    """Print the JSON Schema of a ruleset, or of an encounter file."""
    say(shipped.schema_text(kind).rstrip())
