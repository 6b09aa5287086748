"""Translates a trigger, which the runtime calls with the same arguments whatever its inputs are."""

from typing import TYPE_CHECKING

from rulewright.characters.state import Trigger

from .assembly import Line
from .routines import Function

if TYPE_CHECKING:
    from .translation import Translation


class TriggerFunction(Function):
    """It gives back the fields that it was given, or else those that it may have changed."""

    def __init__(self, translation: "Translation", trigger: Trigger) -> None:
        super().__init__(translation, trigger)
        own, event = (
            translation.rules.conditions.get(trigger.condition or ""),
            translation.rules.events.get(trigger.event),
        )
        fixed = translation.kinds.fixed_in(trigger.condition or "")
        self.known |= {name: shape for name, shape in fixed.items() if name in trigger.inputs}
        self.parameters = [self.local("self"), "source", "fields", "given"]
        for name in (name for name in trigger.inputs if name != "self"):
            if own and name in own.fields:
                argument = f"fields.{self.data.slot(name)}"
            else:
                is_source = name == "source" and not (event and name in event.fields)
                argument = "source" if is_source else f"given.{self.data.slot(name)}"
            self.lines.append(Line(f"{self.local(name)}={argument};", self.local(name), None))

    @property
    def kept(self) -> list[str]:
        return [name for name in self.routine.outputs if name in self.assigned]

    def result(self) -> str:
        kept = {name: self.conformed(self.variable(name), self.routine.outputs[name].type) for name in self.kept}
        are_same = "&&".join(f"{self.variable(name)}===fields.{self.data.slot(name)}" for name in kept)
        return f"{are_same}?fields:{self.record(kept)}" if kept else "fields"
