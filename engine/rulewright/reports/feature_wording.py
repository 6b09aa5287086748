"""A feature in words: what it is made of, each part with its steps."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rulewright.characters.state import Stock
from rulewright.compiler.loading.changes import POSITIONS
from rulewright.compiler.program import Program
from rulewright.language.fields import Field
from rulewright.language.nodes import Map, Node, Text, items, section
from rulewright.language.primitives import Routine
from rulewright.language.problems import listed
from rulewright.language.values import Value
from rulewright.play.names import capitalised, field_label, in_words

from .wording import Wording, spoken

_WHEN = {
    "applied": "When it is gained",
    "ended": "When it ends",
    "turn_start": "At the start of the bearer's turn",
    "turn_end": "At the end of the bearer's turn",
    "round_end": "At the end of each round",
    "combat_end": "When the fight is over",
    "day_start": "At the start of each day",
    "went_out": "When the bearer goes out",
    "edited": "When the bearer's sheet is changed by hand",
}
_LONGEST_TERMS = 120
"""Past this, what an action needs and spends gets sentences of its own."""


def when(program: Program, event: str) -> str:
    return _WHEN.get(event) or f"On “{program.characters.events[event].label}”"


def refilled(program: Program, events: Sequence[str]) -> str:
    """To follow a field's default."""
    times = (when(program, each) for each in events)
    return f", refilled {listed(each[0].lower() + each[1:] for each in times)}" * bool(events)


def modifiers(wording: Wording, program: Program, node: Map) -> Iterator[str]:
    for field, amount in section(node, "modifiers").items():
        yield f"Adds {wording.value(amount)} to {field_label(program, field.split('.'))}."


def picked(program: Program, stock: Stock) -> str:
    """The sentences that follow a stock character's sheet, each after a space."""
    found = []
    for each in stock.features:
        feature = program.characters.features[each.feature]
        given = [f"as {feature.label}"] * (each.called != feature.name and not feature.advanced)
        given += [
            f"{program.label_of(name, feature.fields[name])} {in_words(value)}"
            for name, value in each.values.given.items()
        ]
        given += [f"from {program.label_of(name)} {least}" for name, least in each.needs.items()]
        found.append(
            (feature.label if each.called == feature.name else each.called) + f" ({', '.join(given)})" * bool(given)
        )
    lists = {"Features": found, "Left out": stock.left_out}
    return "".join(f" {title}: {'; '.join(names)}." for title, names in lists.items() if names)


class Aspect(NamedTuple):
    """A sentence, and the steps that it leads into."""

    text: str
    steps: Sequence[Map] = ()
    event: str = ""


class FeatureWording:
    """What a feature takes from the one that it is `like` is left to that one's words."""

    def __init__(self, program: Program, name: str, options: Mapping[str, Value] | None = None) -> None:
        self.program = program
        self.feature = program.characters.features[name]
        self.node = section(program.tree["features"], name)
        self.words = Wording(program, options, Routine(name, self.feature.fields, {}))

    def aspects(self) -> Iterator[Aspect]:
        node, fields = self.node, self.feature.fields
        if "like" in node:
            given = listed((self._default(name, fields[name]) for name in section(node, "with")), most=100)
            yield Aspect(f"As {self.program.characters.features[node['like']].label}{f', with {given}' * bool(given)}.")
        if own := [self._field(name, fields[name]) for name in section(node, "fields")]:
            yield Aspect(f"Fields: {'; '.join(own)}.")
        yield from map(Aspect, modifiers(self.words, self.program, node))
        if action := section(node, "action"):
            yield from self._action(action)
        for change in items(node, "changes"):
            yield Aspect(self._change(change), items(change, "steps"))
        for event, steps in section(node, "triggers").items():
            yield Aspect(f"{when(self.program, event)}:", steps, event)

    def _default(self, name: str, field: Field) -> str:
        return f"{self.program.label_of(name, field)} {in_words(field.default) or 'nothing'}"

    def _field(self, name: str, field: Field) -> str:
        label, formula = self.program.label_of(name, field), section(self.node["fields"], name).get("default_from")
        if formula is not None:
            words = f"{label}, which starts as {self.words.value(formula)}"
        else:
            words = f"{label}, given for each character" if field.required else self._default(name, field)
        return words + refilled(self.program, self.feature.refills.get(name, ()))

    def _cost(self, payer: Text, amount: Node) -> str:
        what, words = f"of {'its ' * payer.isidentifier()}{self.words.value(payer)}", self.words.value(amount)
        if sometimes := re.fullmatch(r"(\S+) (if .*), otherwise 0", words):
            return f"{sometimes[1]} {what} {sometimes[2]}"
        return f"({words}) {what}" if " if " in words else f"{words} {what}"

    def _terms(self, owner: Map) -> list[str]:
        costs = [self._cost(*each) for each in section(owner, "cost").items()]
        terms = [f"if {self.words.value(owner['when'])}"] if "when" in owner else []
        return terms + [f"spending {listed(costs)}"] * bool(costs)

    def _action(self, action: Map) -> Iterator[Aspect]:
        terms = self._terms(action)
        if len("".join(terms)) > _LONGEST_TERMS:
            terms = []
            if "when" in action:
                yield Aspect(f"It can be used if {self.words.value(action['when'])}.")
            yield from (Aspect(f"It spends {self._cost(*each)}.") for each in section(action, "cost").items())
        if "targets" in action:
            whom, most = self.words.value(action["targets"]), action.get("up_to")
            terms.append(
                f"on one of {whom}" if most is None else f"on some of {whom} (at most {self.words.value(most)})"
            )
        yield Aspect(", ".join(["As an action", *terms]) + (":" if "steps" in action else "."), items(action, "steps"))

    def _change(self, change: Map) -> str:
        position = next(key for key in POSITIONS if key in change)
        anchor = spoken(change[position])
        where = {"at": f"at the {anchor}", "replace": f"in place of the {anchor} step"}
        terms = [f"in “{spoken(change['in'])}”", where.get(position, f"{position} the {anchor} step")]
        if "self" in change:
            is_one = str(change["self"]).isidentifier()
            terms.append(f"when the bearer is {'' if is_one else 'among '}{self.words.value(change['self'])}")
        terms += self._terms(change) + ["if they choose"] * ("ask" in change)
        return capitalised(", ".join(terms)) + (":" if items(change, "steps") else ": nothing happens.")
