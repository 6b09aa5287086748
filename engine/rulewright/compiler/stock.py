"""Compiles stock characters, from the ruleset itself and from table files."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from rulewright.characters.reading import PlacedFault, at, is_blank, read_name, read_stock, split, stock_name
from rulewright.characters.state import Stock
from rulewright.compiler.loading.deferred import Deferred, may_wait
from rulewright.compiler.loading.stock_files import StockFile
from rulewright.compiler.program import Program
from rulewright.language.budget import Budget
from rulewright.language.inputs import match_name
from rulewright.language.nodes import Map, Node, Source, Text, map_at, section, text_at
from rulewright.language.problems import Fault, folded

from .scope import Context

_ABOUT = ("label", "description")


class _Stock(Mapping[str, Stock]):
    """A character of a long bundled ruleset is compiled when it is first asked for."""

    def __init__(self, program: Program, listing: Map) -> None:
        self.program = program
        self.listing = listing
        self.names = dict.fromkeys(map(str, listing))
        self.done: dict[str, Stock] = {}

    def __getitem__(self, name: str) -> Stock:
        if name not in self.done:
            sheet, about = split(self.program.characters, name, self.listing[name], _ABOUT)
            self.compile(name, sheet, about, None)
        return self.done[name]

    def compile(self, name: str, sheet: dict[Text, Node], about: dict[str, Node], like: str | None) -> None:
        with Budget(self.program.limits), at(self.listing[name]):
            stock = read_stock(self.program.characters, name, sheet, like)
        description = str(about.get("description", "")).strip()
        self.done[str(name)] = stock._replace(label=_label(name, about), description=description)

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


def _label(name: str, about: Mapping[str, Node]) -> str:
    return str(about.get("label", "")).strip() or name.replace("_", " ")


def compile_stock(context: Context) -> None:
    program, rules = context.program, context.program.characters
    if "characters" not in program.tree or context.report.failed:
        return
    listing = program.tree["characters"] = _with_files_read(context, section(program.tree, "characters"))
    rules.stock = stock = _Stock(program, listing)
    sheets, about = dict[Any, dict[Text, Node]](), dict[str, dict[str, Node]]()
    labels = {str(name): _label(name, {}) for name in listing}
    for name, node in _needed_now(listing).items():
        try:
            with at(name):
                sheets[name], about[name] = split(rules, read_name(name, "a character's"), node, _ABOUT)
            labels[name] = _label(name, about[name])
        except PlacedFault as fault:
            context.report.fault(fault.node, fault)
    likes = _likes(context, sheets, labels)
    try:
        order = list(TopologicalSorter({name: [like] if like else [] for name, like in likes.items()}).static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        message = f"these characters are like each other in a circle: {' → '.join(circle)}"
        context.report.error(listing.key(circle[0]), "cycle", message, "take one like out")
        order = []
    for key in order:
        if key in likes and (likes[key] is None or likes[key] in stock.done):
            try:
                stock.compile(key, sheets[key], about[key], likes[key])
            except PlacedFault as fault:
                context.report.fault(fault.node, fault)
    if context.report.failed:
        rules.stock = stock.done


def _needed_now(listing: Map) -> dict[Text, Node]:
    """Those that may have a problem, with those that they are like."""
    pending = [name for name, node in listing.items() if not may_wait(node)]
    needed = set(pending)
    for node in (listing[name] for name in pending):
        like = next((node[key] for key in node if key.lower() == "like"), None) if isinstance(node, Map) else None
        if isinstance(like, Text) and not is_blank(like):
            found = match_name(like, listing)
            pending += (more := {found} - needed if found else _labelled(like, listing) - needed)
            needed |= more
    return {name: node for name, node in listing.items() if name in needed}


def _labelled(label: str, listing: Map) -> set[str]:
    """Those who may have it for their label."""
    return {
        name for name, node in listing.items() if not isinstance(node, Deferred) or folded(label) in folded(node.text)
    }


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
