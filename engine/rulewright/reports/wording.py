"""Steps in words, for readers who will never see the YAML."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from rulewright.characters.time import split_unit
from rulewright.compiler.declarations import is_true
from rulewright.compiler.verbs.registry import verb_of
from rulewright.language.fields import Field
from rulewright.language.nodes import Map, Node, Text, items, section
from rulewright.language.problems import listed
from rulewright.play.names import capitalised, is_state

from .expression_wording import ExpressionWording
from .expression_wording import spoken as spoken


class Item(NamedTuple):
    """A numbered step, and the steps under it."""

    text: str
    under: tuple["Item", ...] = ()
    note: str = ""
    id: str = ""


class Wording(ExpressionWording):
    """Each verb has a method, whose name is the verb's after an underscore."""

    def steps(self, steps: Sequence[Map]) -> tuple[Item, ...]:
        return tuple(item for step in steps for item in self.step(step))

    def step(self, step: Map) -> list[Item]:
        """More than one item where it sets several names, or has an `else`. The first has its note."""
        first, *rest = getattr(self, f"_{verb_of(step)}")(step)
        return [first._replace(note=" ".join(step.get("note", "").split()), id=str(step.get("id", ""))), *rest]

    def _under(self, step: Map, key: str) -> tuple[Item, ...]:
        return self.steps(items(step, key))

    def _otherwise(self, step: Map) -> list[Item]:
        return [Item("Otherwise:", self._under(step, "else"))] if "else" in step else []

    def _clause(self, step: Map, key: str, words: str) -> str:
        return f"{words} {self.value(step[key])}" if step.get(key) else ""

    def _given(self, step: Map, taker: Literal["procedures", "tables", "conditions", "events"], name: str) -> str:
        """The end of a step that passes values on. Each is called what its taker calls it."""
        fields = self._fields_of(taker, name)
        given, sources = section(step, "with"), [self.value(each) for each in items(step, "using")]
        using = f", using {listed(sources)}'s own values" if sources else ""
        named = self._clause(step, "as", ", and call the result")
        return f"{using}{f', with {self.pairs(given, fields)}' if given else ''}{named}."

    def _fields_of(self, taker: str, name: str) -> Mapping[str, Field]:
        if (program := self.program) is None:
            return {}
        if taker in ("procedures", "tables"):
            return getattr(getattr(program, taker).get(name), "inputs", {})
        return getattr(getattr(program.characters, taker).get(name), "fields", {})

    def _set(self, step: Map) -> list[Item]:
        return [Item(self._setting(name, value)) for name, value in step["set"].items()]

    def _setting(self, name: Text, value: Node) -> str:
        if fallback := self.fallback(name, value):
            return f"If {self.value(name)} is not given, set it to {fallback}."
        target, new = ("whether " * self.is_test(each) + self.value(each) for each in (name, value))
        return f"Set {target} to {new}."

    def _if(self, step: Map) -> list[Item]:
        return [Item(f"If {self.value(step['if'])}:", self._under(step, "then")), *self._otherwise(step)]

    def _match(self, step: Map) -> list[Item]:
        cases = (Item(f"For {spoken(key)}:", self._under(step["cases"], key)) for key in step["cases"])
        return [Item(f"Depending on {self.value(step['match'])}:", (*cases, *self._otherwise(step)))]

    def _repeat(self, step: Map) -> list[Item]:
        return [Item(f"Repeat, {self.value(step['repeat'])} times:", self._under(step, "do"))]

    def _while(self, step: Map) -> list[Item]:
        return [Item(f"For as long as {self.value(step['while'])}:", self._under(step, "do"))]

    def _for_each(self, step: Map) -> list[Item]:
        return [Item(f"For each {self.label(step['as'])} in {self.value(step['for_each'])}:", self._under(step, "do"))]

    def _lookup(self, step: Map) -> list[Item]:
        table = f"the {spoken(step['lookup'])} table"
        text = f"Look up {self.value(step['key'])} on {table}" if "key" in step else f"Roll on {table}"
        text += self._clause(step, "column", ", in the column for")
        if "times" in step:
            text += f", {self.value(step['times'])} times" + ", never the same row twice" * is_true(step, "unique")
        return [Item(text + self._given(step, "tables", step["lookup"]))]

    def _call(self, step: Map) -> list[Item]:
        return [Item(f"Follow “{spoken(step['call'])}”{self._given(step, 'procedures', step['call'])}")]

    def _ask(self, step: Map) -> list[Item]:
        choices = items(step, "choices") or items(step, "one_of")
        offered = f" ({listed(map(spoken, choices), 'or')})" if choices else ""
        who = f" {self.label(self.template(step['who']))}" if "who" in step else ""
        return [Item(f"Ask{who}: “{self.template(step['ask'])}”{offered} Call the answer {self.label(step['as'])}.")]

    def _say(self, step: Map) -> list[Item]:
        return [Item(f"Say: “{self.template(step['say'])}”")]

    def _require(self, step: Map) -> list[Item]:
        return [Item(f"This can be done only if {self.value(step['require'])}.")]

    def _stop(self, step: Map) -> list[Item]:
        return [Item("Stop here." if step["stop"] == "true" else f"Stop here if {self.value(step['stop'])}.")]

    def _apply(self, step: Map) -> list[Item]:
        who, condition = self.value(step["to"]) if "to" in step else self.bearer, self.condition(step["apply"])
        text = f"Make {who} {condition}" if is_state(condition) else f"Give {who} “{condition}”"
        if "for" in step:
            end, unit = split_unit(step["for"])
            amount = self.value(step["for"], end)
            text += f" for {amount} {unit}{'' if amount == '1' else 's'}"
        if "by" in step:
            source = self.value(step["by"])
            text += f", from {source}"
            if "while" in step:
                held = self.condition(step["while"])
                text += f", for as long as {source} {'is' if is_state(held) else 'has'} {held}"
        return [Item(text + self._given(step, "conditions", step["apply"]))]

    def _remove(self, step: Map) -> list[Item]:
        whose = self._clause(step, "from", " on") + self._clause(step, "by", ", if it is from")
        return [Item(f"End “{self.condition(step['remove'])}”{whose}.")]

    def _emit(self, step: Map) -> list[Item]:
        event = self.program.characters.events.get(step["emit"]) if self.program else None
        label = event.label if event else spoken(step["emit"])
        text = f"This counts as “{label}”{self._clause(step, 'to', ' for')}"
        return [Item(text + self._given(step, "events", step["emit"]))]

    def _act(self, step: Map) -> list[Item]:
        which = self.value(step["only"]) if "only" in step else "the first of their actions that is allowed and wise"
        text = f"{capitalised(self.value(step['act']))} uses {which}"
        if "times" in step:
            text += "" if step["times"] == "1" else f", up to {self.value(step['times'])} times"
        elif "only" not in step:
            text += ", and so on until there is none"
        text += self._clause(step, "against", ", against")
        if "spending" in step:
            text += f", of those that cost {self.label(step['spending'].removeprefix('self.'))}"
        if step.get("free", "false") != "false":
            text += ", at no cost from their sheet" + self._clause(step, "free", " if") * (step["free"] != "true")
        counted = f" Call the number used {self.label(step['as'])}." if "as" in step else ""
        return [Item(f"{text}.{counted}")]
