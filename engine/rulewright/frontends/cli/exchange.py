"""import and export"""

import json
import os
import sys
from pathlib import Path

import click

from rulewright.api import rulesets as api
from rulewright.api.importing import SOURCE_LIMITS, import_tables
from rulewright.api.rulesets import loaded_of, program_of
from rulewright.characters.describing import known_name
from rulewright.compiler.loading.text_files import read_bytes
from rulewright.language.problems import Error, Fault, counted, listed
from rulewright.play.tasks import read_options
from rulewright.readers.found import ROLES, Choices
from rulewright.reports.escaping import file_names
from rulewright.reports.exchange.exporting import Exporter
from rulewright.reports.exchange.rulesets import Base
from rulewright.reports.handout import handout

from .arguments import option_flag, read_pairs, root_flag
from .terminal import complain, say

_ENDINGS = {"markdown": ".md", "html": ".html", "foundry": ".json", "csv": ".csv"}


def _read(file: str) -> tuple[str, bytes]:
    try:
        if file == "-":
            return "pasted", sys.stdin.buffer.read(SOURCE_LIMITS.file_bytes)
        return file, read_bytes(Path(file), SOURCE_LIMITS)
    except Fault as fault:
        raise fault.about(f"{file}:").as_error() from None


@click.command("import")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("-o", "--output", metavar="RULESET.yaml", help="The file to write. Without it, the YAML is printed.")
@click.option("--force", is_flag=True, help="Overwrite the file if it exists.")
@click.option("--roll-column", metavar="COLUMN", help="The column of rolls: its header, its number, or none.")
@click.option("--key-column", metavar="COLUMN", help="The column of names that rows are found by, or none.")
@click.option("--weight-column", metavar="COLUMN", help="The column that says how likely each row is, or none.")
@click.option("--as", "kind", type=click.Choice(["tables", "characters"]), help="What named rows become.")
@click.option("--extends", metavar="RULESET", help="Make a house rule on this, with its columns or its sheet.")
@root_flag
def import_command(
    files: tuple[str, ...],
    output: str | None,
    force: bool,
    roll_column: str | None,
    key_column: str | None,
    weight_column: str | None,
    kind: str | None,
    extends: str | None,
    root: str | None,
) -> None:
    """Make a ruleset from random tables, a weapons list, a bestiary or stat blocks.

    A FILE is CSV, .xlsx, Markdown, HTML, text, or from Foundry, Roll20 or Datasworn.
    """
    imported = import_tables(
        map(_read, files),
        Path(output).stem if output else "imported",
        Choices(roll_column, key_column, weight_column),
        None if kind is None else kind == "characters",
        _base(extends, output, root) if extends else None,
    )
    if output:
        try:
            with Path(output).open("w" if force else "x", encoding="utf-8", newline="\n") as file:
                file.write(imported.yaml)
        except FileExistsError:
            raise Error(f"{output} already exists, and is left as it is; add --force to overwrite it") from None
    for remark in imported.remarks:
        complain(f"note: {remark}" + (f" (--{remark.guess}-column)" if remark.guess in ROLES else ""), "yellow")
    if not output:
        say(imported.yaml.rstrip("\n"))
        return
    made = [counted(len(imported.characters), "stock character")] if imported.characters else []
    made += [counted(len(imported.tables), "table")] if imported.tables else []
    say(f"Wrote {output}, with {listed(made)}{':' if imported.tables else '.'}")
    for name, rows in imported.tables.items():
        say(f"  {name} ({counted(rows, 'row')})")


def _base(ruleset: str, output: str | None, root: str | None) -> Base:
    """A base that is a file is named from the folder of the file that extends it."""
    rules = api.load(ruleset, root=root)
    if output and Path(output).resolve() in loaded_of(rules).paths:
        raise Error(f"{output} is part of the base itself, and is left as it is; write to another file")
    is_file = Path(ruleset).resolve() in loaded_of(rules).paths
    folder = Path(output).parent if output else Path()
    return Base(Path(os.path.relpath(ruleset, folder)).as_posix() if is_file else ruleset, program_of(rules))


@click.command()
@click.argument("ruleset")
@click.option("--to", type=click.Choice(list(_ENDINGS)), required=True)
@click.option("-o", "--output", metavar="PATH", help="A file, or for several tables a folder. Without it, print.")
@click.option("--table", "names", multiple=True, metavar="NAME", help="For CSV and Foundry: only this table.")
@click.option("--brief", is_flag=True, help="For a handout: leave out the steps and the examples.")
@click.option("--short", is_flag=True, help="For a handout: only what the house rules change.")
@option_flag
@root_flag
def export(
    ruleset: str,
    to: str,
    output: str | None,
    names: tuple[str, ...],
    brief: bool,
    short: bool,
    options: tuple[str, ...],
    root: str | None,
) -> None:
    """Write a players' handout, or the tables for a spreadsheet or Foundry."""
    rules = api.load(ruleset, root=root)
    program, exporter = program_of(rules), Exporter(program_of(rules))
    try:
        chosen = read_options(program, read_pairs(options))
        tables = [program.tables[known_name(name, program.tables, "table")] for name in names or program.tables]
    except Fault as fault:
        raise fault.as_error() from None
    if to in ("markdown", "html"):
        by_name = {program.id: handout(program, to, chosen, brief, short)}
    elif to == "csv":
        by_name = {table.name: exporter.csv(table) for table in tables}
    else:
        found = ((table.name, exporter.foundry(table)) for table in tables)
        by_name = {name: json.dumps(each, indent=2) + "\n" for name, each in found if each}
    texts = dict(zip(file_names(by_name, _ENDINGS[to]), by_name.values(), strict=True))
    for remark in exporter.remarks:
        complain(f"note: {remark}", "yellow")
    if not texts:
        raise Error(f"{program.id} has no table that can be exported")
    for path, text in _places(texts, output, to).items():
        if path is None:
            say(text.rstrip("\n"))
            continue
        if path.resolve() in loaded_of(rules).paths:
            raise Error(f"{path} is part of the ruleset itself, and is left as it is")
        path.parent.mkdir(parents=True, exist_ok=True)
        # The byte-order mark is how Excel knows that a CSV is UTF-8.
        path.write_text(text, encoding="utf-8-sig" if to == "csv" else "utf-8", newline="\n")
        say(f"Wrote {path}")


def _places(texts: dict[str, str], output: str | None, to: str) -> dict[Path | None, str]:
    is_handout = to in ("markdown", "html")
    if output and (Path(output).is_dir() or output.endswith("/") or not (is_handout or Path(output).suffix)):
        return {Path(output) / name: text for name, text in texts.items()}
    if len(texts) > 1:
        raise Error(f"each of the {len(texts)} tables needs its own file; give -o a folder, or choose one with --table")
    return {Path(output) if output else None: next(iter(texts.values()))}
