"""list, show and schema"""

import click

from rulewright.api import rulesets as api
from rulewright.compiler.loading import shipped
from rulewright.language.problems import Error

from .arguments import json_flag, root_flag
from .terminal import print_json, say, say_columns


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
@click.argument("name", required=False)
@click.option("--find", metavar="WORDS", help="List only what mentions these, or the characters with FIELD=VALUE.")
@click.option("--combined", "--yaml", is_flag=True, help="Print it as one YAML file, with every house rule applied.")
@json_flag
@root_flag
def show(ruleset: str, name: str | None, find: str | None, combined: bool, as_json: bool, root: str | None) -> None:
    """Show what a ruleset offers, or one procedure, table, feature, condition or stock character."""
    from . import showing

    rules = api.load(ruleset, root=root)
    program = api.program_of(rules)
    if find is not None and (name or combined or as_json):
        raise Error("--find lists names, so it takes no NAME, --combined or --json")
    found = showing.entries_called(program, name) if name else []
    if combined:
        from rulewright.reports.yaml_writing import to_yaml

        say(to_yaml({key: program.tree[part][key] for part, key in found[:1]} or program.tree).rstrip())
    elif as_json:
        described = rules.describe()
        print_json(described[found[0][0]][found[0][1]] if found else described)
    elif found:
        showing.show_entries(program, found)
    elif find is not None:
        showing.show_matches(program, find)
    else:
        showing.show_ruleset(program)


@click.command()
@click.argument("kind", type=click.Choice(["ruleset", "encounter"]), default="ruleset")
def schema(kind: str) -> None:
    """Print the JSON Schema of a ruleset, or of an encounter file."""
    say(shipped.schema_text(kind).rstrip())
