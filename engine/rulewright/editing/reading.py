"""A ruleset in words, each piece with the changes that fit it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from rulewright.compiler.declarations import is_true
from rulewright.compiler.program import Program, Table
from rulewright.language.budget import Budget
from rulewright.language.fields import Field
from rulewright.language.nodes import Map, Node, Seq, items, section
from rulewright.language.problems import listed
from rulewright.language.values import as_answer
from rulewright.play.names import capitalised
from rulewright.reports.catalogue import title_of
from rulewright.reports.feature_wording import FeatureWording, picked
from rulewright.reports.table_rows import table_grid
from rulewright.reports.wording import Wording, spoken

from .cursor import Keys
from .grids import grid_of
from .names import description_of, type_in_words
from .shapes import Offer, Piece, Reading
from .steps import address_of, arms, feature_owner, owners, step_in_words

_STEP_OFFERS: dict[Literal["change_step", "add_before", "add_after", "remove_step"], str] = {
    "change_step": "Change this step",
    "add_before": "Add a step before",
    "add_after": "Add a step after",
    "remove_step": "Remove this step",
}


def reading(program: Program) -> Reading:
    with Budget(program.limits):
        return {"name": str(program.tree["name"]), "sections": list(Reader(program).sections())}


def _change(title: str, *keys: str | int) -> Offer:
    return {"title": title, "change": {"action": "change_entry", "keys": list(keys)}}


def _add_like(title: str, *keys: str | int) -> Offer:
    return {"title": title, "change": {"action": "add_like", "keys": list(keys)}}


class Reader:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.tree = program.tree
        self.words = Wording(program)
        self.owners = owners(program.tree)

    def piece(
        self,
        text: str,
        node: Node | None = None,
        name: object = "",
        note: str = "",
        offers: Iterable[Offer] = (),
        under: Iterable[Piece] = (),
    ) -> Piece:
        is_own = node is not None and bool(self.program.house_rules) and node.place.source is self.program.sources[0]
        return {
            "text": text,
            "name": str(name),
            "note": " ".join(note.split()),
            "is_own": is_own,
            "offers": list(offers),
            "under": list(under),
        }

    def sections(self) -> Iterator[Piece]:
        program, tree = self.program, self.tree
        procedures = sorted(section(tree, "procedures").items(), key=lambda entry: is_true(entry[1], "advanced"))
        found = {
            "Procedures": [self.procedure(name, node) for name, node in procedures],
            "Tables": [self.table(table) for table in program.tables.values()],
            "Options": self.fields(program.options, ("options",)),
            "Formulas": [self.function(name, node) for name, node in section(tree, "functions").items()],
            "The sheet": self.fields(program.characters.sheet, ("sheet",)),
            "Conditions": [self.condition(name, node) for name, node in section(tree, "conditions").items()],
            "Features": [self.feature(name) for name in program.characters.features],
            "For every character": self.triggers("triggers", tree),
            "Stock characters": [self.stock(name) for name in program.characters.stock],
        }
        return (self.piece(title, under=entries) for title, entries in found.items() if entries)

    def procedure(self, name: str, node: Map) -> Piece:
        inputs = self.fields(self.program.procedures[name].inputs, ("procedures", name, "inputs"))
        under = [*self.steps(name, items(node, "steps")), *[self.piece("Its inputs", under=inputs)] * bool(inputs)]
        return self.piece(capitalised(title_of(name, node)), node, name, description_of(node), _ends(name), under)

    def steps(self, owner: str, steps: list[Map]) -> list[Piece]:
        return [self.step(owner, step) for step in steps]

    def step(self, owner: str, step: Map) -> Piece:
        under = []
        for arm, steps in arms(step):
            inner = self.steps(owner, steps)
            heading = "Otherwise:" if arm == ("else",) else f"For {spoken(arm[-1])}:"
            under += inner if arm in (("then",), ("do",)) else [self.piece(heading, under=inner)]
        offers: list[Offer] = [
            {"title": title, "change": {"action": action, "owner": str(owner), "step": address_of(step)}}
            for action, title in _STEP_OFFERS.items()
        ]
        return self.piece(
            step_in_words(self.program, owner, step), step, step.get("id", ""), step.get("note", ""), offers, under
        )

    def fields(self, fields: Mapping[str, Field], keys: Keys) -> list[Piece]:
        holder = self.tree
        for key in keys:
            holder = section(holder, str(key))
        found = []
        for name, field in fields.items():
            form, label = section(holder, name), capitalised(self.program.label_of(name, field))
            formula = form.get("formula")
            if formula is not None:
                text, title = f"{label} is {self.words.value(formula)}.", "Change the formula"
            elif "worked_out" in field.hints:
                text, title = f"{label} starts as {self.words.value(form['default_from'])}.", "Change the formula"
            elif field.required:
                text, title = f"{label}: {type_in_words(field.type)}.", "Give it a default"
            else:
                default = spoken(as_answer(field.default) or "nothing")
                text, title = f"{label}: {default}, unless it is set.", "Change the default"
            written = section(holder, name).get("default", holder.get(name))
            offers = [_change(title, *keys, name)] * (field.type.kind != "character")
            found.append(self.piece(text, written, name, field.description, offers))
        return found

    def function(self, name: str, node: Map) -> Piece:
        text = f"{capitalised(spoken(name))} of {listed(map(spoken, section(node, 'inputs'))) or 'nothing'} is "
        offer = _change("Change the formula", "functions", name)
        return self.piece(
            f"{text}{self.words.value(node['formula'])}.", node["formula"], name, description_of(node), [offer]
        )

    def table(self, table: Table) -> Piece:
        (_, *headers), printed = table_grid(self.program, table)
        keys = ("tables", table.name, "rows")
        written = list(range(len(table.rows))) if isinstance(table.node["rows"], Seq) else [*table.node["rows"]]
        rows = []
        for key, row, (label, *cells) in zip(written, table.rows, printed, strict=True):
            said = {header: cell for header, cell in zip(headers, cells, strict=True) if cell}
            chance = f" ({said.pop('chance')})" if "chance" in said and "chance" not in table.columns else ""
            words = "; ".join(cell if len(said) == 1 else f"{header}: {cell}" for header, cell in said.items())
            offer = _change("Change this row", *keys, key if isinstance(key, int) else str(key))
            rows.append(self.piece(f"{label}{chance}: {words}", row.node, offers=[offer]))
        last = written[-1] if isinstance(written[-1], int) else str(written[-1])
        title, offer = capitalised(title_of(table.name, table.node)), _add_like("Add a row", *keys, last)
        piece = self.piece(title, table.node, table.name, description_of(table.node), [offer], rows)
        piece["grid"] = grid_of(table)
        return piece

    def condition(self, name: str, node: Map) -> Piece:
        facts = [
            f"Adds {self.words.value(amount)} to {spoken(to)}." for to, amount in section(node, "modifiers").items()
        ]
        for key, words, joint in (("includes", "Includes", "and"), ("ends_on", "Ends on", "or")):
            facts += [f"{words} {listed(map(spoken, items(node, key)), joint)}."] * bool(items(node, key))
        offers = [_change("Change this condition", "conditions", name)]
        offers.append(_add_like("Add a condition like it", "conditions", name))
        label, under = self.program.characters.conditions[name].label, [*map(self.piece, facts)]
        return self.piece(
            capitalised(label), node, name, description_of(node), offers, under + self.triggers(name, node)
        )

    def feature(self, name: str) -> Piece:
        words, under = FeatureWording(self.program, name), []
        for aspect in words.aspects():
            owner = f"{name}.{aspect.event}" if aspect.event else feature_owner(self.tree, name)
            is_alone = bool(aspect.steps) and len(self.owners[owner]) == 1
            under.append(
                self.piece(aspect.text, offers=_ends(owner) * is_alone, under=self.steps(owner, [*aspect.steps]))
            )
        fields = self.fields(
            {key: words.feature.fields[key] for key in section(words.node, "fields")}, ("features", name, "fields")
        )
        under += [self.piece("Its fields", under=fields)] * bool(fields)
        offers = [
            _change("Change this feature", "features", name),
            _add_like("Add a feature like it", "features", name),
        ]
        return self.piece(capitalised(words.feature.label), words.node, name, description_of(words.node), offers, under)

    def triggers(self, owner: str, node: Map) -> list[Piece]:
        return [
            self.piece(
                f"At {spoken(event)}:",
                event,
                f"{owner}.{event}",
                offers=_ends(f"{owner}.{event}"),
                under=self.steps(f"{owner}.{event}", steps),
            )
            for event, steps in section(node, "triggers").items()
        ]

    def stock(self, name: str) -> Piece:
        rules, node = self.program.characters, section(self.tree, "characters").get(name)
        stock = rules.stock[name]
        values = (
            f"{self.program.label_of(key, rules.sheet[key])} {as_answer(each)}" for key, each in stock.values.items()
        )
        offers = [
            _change("Change this character", "characters", name),
            _add_like("Add one like it", "characters", name),
        ]
        sheet = spoken("; ".join(values)) or "the usual sheet"
        text = f"{capitalised(stock.label)}: {sheet}.{picked(self.program, stock)}"
        return self.piece(text, node, name, stock.description, offers)


def _ends(owner: str) -> list[Offer]:
    return [
        {"title": "Add a step at the start", "change": {"action": "add_at_start", "owner": str(owner)}},
        {"title": "Add a step at the end", "change": {"action": "add_at_end", "owner": str(owner)}},
    ]
