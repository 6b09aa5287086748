"""Which house rule a line is due to."""

from collections.abc import Iterable, Sequence

from rulewright.compiler.program import Program
from rulewright.language.nodes import Map, Node, Source, section
from rulewright.play.recording import Computed, Step


class Attribution:
    """A house rule is named where it changes its base. What it only adds goes unnamed, as does a bundled kit."""

    def __init__(self, program: Program) -> None:
        layers = {tree.place.source: str(tree.get("name", "")).strip() for tree in program.house_rules}
        self._names = {each: name for each, name in layers.items() if not each.sealed_with or "house/" in each.name}
        self._first: dict[str, Source] = {}
        """For each procedure, table, feature and trigger: the file that brought it in."""
        for kind in ("features", "tables", "procedures"):
            self._first |= {str(name): name.place.source for name in section(program.tree, kind)}
        conditions = section(program.tree, "conditions")
        for name in conditions:
            self._first |= {
                each.name: name.place.source for each in program.characters.conditions[name].triggers.values()
            }
        self._options = self._changed(section(program.tree, "options"), "default")
        self._functions = self._changed(section(program.tree, "functions"), "formula")

    def _changed(self, declared: Map, key: str) -> dict[str, str]:
        parts: dict[str, Node | None] = {
            name: each.get(key) for name, each in declared.items() if isinstance(each, Map)
        }
        return {
            str(name): self._names.get(part.place.source, "")
            for name in declared
            if (part := parts.get(name)) is not None and part.place.source is not name.place.source
        }

    def of_step(self, step: Step | None) -> str:
        """A procedure or a table of the house rule's own is its doing where one of its changes calls it."""
        source = step.mark.place.source if step and step.mark else None
        while step and step.mark and step.mark.place.source is source and source in self._names:
            if self._first.get(step.mark.feature or step.mark.within, source) is not source:
                return self._names[source]
            step = step.call.step if step.call else None
        return ""

    def of_options(self, names: Iterable[str]) -> str:
        return next((self._options[name] for name in names if name in self._options), "") if self._options else ""

    def of_formula(self, event: Computed, slack: Sequence[str]) -> str:
        """By its step, or by an option or a function that it uses. The `slack` names are limits that did not bite."""
        if found := self.of_step(event.step) or self.of_options(each for each in event.names if each not in slack):
            return found
        parts = event.caption.formula.root.walk() if event.caption.formula and self._functions else ()
        return next(filter(None, (self._functions.get(part.value) for part in parts if part.kind == "call")), "")
