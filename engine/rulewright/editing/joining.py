"""Joins what was imported to a draft, leaving the draft's own rows, comments and layout as they are."""

from collections.abc import Callable

from typing_extensions import TypedDict

from rulewright.compiler.program import Program
from rulewright.language.inputs import match_name
from rulewright.language.nodes import Map, Seq, Text, items, section
from rulewright.language.problems import Error
from rulewright.reports.yaml_writing import OneLine, to_yaml

from .cursor import Keys
from .yaml_edits import YamlText, as_written, bare


class Merged(TypedDict):
    """A draft with the import in it. `extends` is a ruleset that it has come to extend for the import's sake."""

    source: str
    added: list[str]
    replaced: list[str]
    extends: str | None


def extend(draft: YamlText, name: str, program_of: Callable[[str], Program]) -> bool:
    """Makes the draft build on the named ruleset, such as its system's kit. False if it did so already."""
    old = {str(each): program_of(each) for each in items(draft.tree, "extends")}
    had = {each for program in old.values() for each in _lineage(program)}
    new = {part: program_of(part) for part in name.split("+")}
    new = {part: program for part, program in new.items() if program.id not in had}
    if not new:
        return False
    if len({program.system for program in (*old.values(), *new.values())}) > 1:
        raise Error(f"this draft builds on {next(iter(old))}, and {name} is another game; make a new draft for it")
    brought = {each for program in new.values() for each in _lineage(program)}
    bases = [*new, *(each for each, program in old.items() if program.id not in brought)]
    draft.put(("extends",), to_yaml({"extends": OneLine(bases) if len(bases) > 1 else bases[0]}))
    return True


def _lineage(program: Program) -> set[str]:
    return {program.system, *(str(each.get("id")) for each in program.house_rules)}


def join(draft: YamlText, imported: str, extended: str | None) -> Merged:
    new = YamlText(imported, "imported").tree
    merged = Merged(source="", added=[], replaced=[], extends=extended)

    def put(holder: Keys, entries: Map, key: Text, title: str) -> None:
        own = match_name(key, draft.get(holder) or ())
        merged["added" if own is None else "replaced"].append(title)
        written = as_written(entries[key], key) if own in (None, key) else to_yaml({bare(own): entries[key]})
        draft.put((*holder, str(own or key)), written)

    if "source" in new and "source" not in draft.tree:
        draft.put(("source",), as_written(new["source"], new.key("source")))
    for name in (fields := section(new, "sheet")):
        if name not in section(draft.tree, "sheet"):
            draft.put(("sheet", str(name)), as_written(fields[name], name))
    for name in (characters := section(new, "characters")):
        put(("characters",), characters, name, str(name))
    for name, table in (tables := section(new, "tables")).items():
        own, rows = draft.get(("tables", name, "rows")), table["rows"]
        if isinstance(own, Map) and "file" not in own and isinstance(rows, Map) and "roll" not in table:
            for key in rows:
                put(("tables", str(name), "rows"), rows, key, f"{name}: {key}")
        elif (
            isinstance(own, Seq) and isinstance(rows, Seq) and _columns(table) == _columns(draft.get(("tables", name)))
        ):
            for row in rows:
                draft.insert(("tables", str(name), "rows"), as_written(row))
            merged["added"].append(str(name))
        else:  # the ranges of two rolled tables would clash
            put(("tables",), tables, name, str(name))
    return {**merged, "source": draft.text}


def _columns(table: Map) -> list[str]:
    return list(section(table, "columns"))
