"""Compiles stock characters, from the ruleset itself and from table files."""

from graphlib import CycleError, TopologicalSorter

from rulewright.characters.reading import PlacedFault, at, is_blank, read_name, read_stock, split, stock_name
from rulewright.compiler.loading.stock_files import StockFile
from rulewright.language.budget import Budget
from rulewright.language.inputs import match_name
from rulewright.language.nodes import Map, Node, Source, Text, map_at, section, text_at
from rulewright.language.problems import Fault

from .scope import Context


def compile_stock(context: Context) -> None:
    program, rules = context.program, context.program.characters
    if "characters" not in program.tree or context.report.failed:
        return
    listing = program.tree["characters"] = _with_files_read(context, section(program.tree, "characters"))
    sheets, about, labels = {}, {}, {}
    for name, node in listing.items():
        try:
            with at(name):
                sheets[name], about[name] = split(
                    rules, read_name(name, "a character's"), node, ("label", "description")
                )
            labels[str(name)] = str(about[name].get("label", "")).strip() or name.replace("_", " ")
        except PlacedFault as fault:
            context.report.fault(fault.node, fault)
    likes = _likes(context, sheets, labels)
    try:
        order = list(TopologicalSorter({name: [like] if like else [] for name, like in likes.items()}).static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        message = f"these characters are like each other in a circle: {' → '.join(circle)}"
        context.report.error(listing.key(circle[0]), "cycle", message, "take one like out")
        return
    for name in order:
        if name in likes and (likes[name] is None or likes[name] in rules.stock):
            try:
                with Budget(program.limits), at(listing[name]):
                    stock = read_stock(rules, name, sheets[name], likes[name])
                description = str(about[name].get("description", "")).strip()
                rules.stock[str(name)] = stock._replace(label=labels[name], description=description)
            except PlacedFault as fault:
                context.report.fault(fault.node, fault)
    rules.stock = {name: rules.stock[name] for name in labels if name in rules.stock}


def _likes(context: Context, sheets: dict[Text, dict[Text, Node]], labels: dict[str, str]) -> dict[str, str | None]:
    rules, likes = context.program.characters, {}
    for name, sheet in sheets.items():
        like = split(rules, name, sheet, ("like",))[1].get("like")
        try:
            likes[str(name)] = None if is_blank(like) else stock_name(rules, like, labels)
        except PlacedFault as fault:
            context.report.fault(fault.node, fault)
    return likes


def _with_files_read(context: Context, listing: Map) -> Map:
    """What is written in a ruleset changes what its file gives, and its file changes what its bases give."""
    files = [each for each in listing.values() if isinstance(each, StockFile)]
    if not files:
        return listing
    from rulewright.compiler.loading.sheet_files import read_sheets
    from rulewright.readers.found import as_key

    program, combined = context.program, map_at(listing.place)
    written = {name: node for name, node in listing.items() if not isinstance(node, StockFile)}
    beneath: dict[Source, set[Source]] = {}
    for file in files:
        try:
            rows = read_sheets(file.data, file.name, program.characters.stored, program.limits, context.report)
        except Fault as fault:
            context.report.fault(file, fault)
            continue
        beneath[rows.place.source] = file.bases
        for name, row in rows.items():
            if "label" not in program.characters.sheet:
                row.setdefault(text_at("label", name.place), name)
            _lay(combined, text_at(as_key(name), name.place), row, {})
    for name, node in written.items():
        _lay(combined, match_name(name, combined) or name, node, beneath)
    return combined


def _lay(old: Map, key: str, new: Node, beneath: dict[Source, set[Source]]) -> None:
    if isinstance(old.get(key), Map) and isinstance(new, Map):
        for name, value in new.items():
            _lay(old[key], name, value, beneath)
    elif key not in old or not (is_blank(new) or new.place.source in beneath.get(old[key].place.source, ())):
        old[key] = new
