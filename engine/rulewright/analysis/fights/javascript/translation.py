"""One ruleset's fights as a program for the runtime. It grows as fights are added, and is never made twice."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from rulewright.analysis.fights.fight import Fight
from rulewright.language.primitives import Routine

from . import calls, comprehensions
from .characters import Kinds, Sheets
from .data import Data, Numbering
from .engine import runtime
from .expressions import Code, Expressions, called
from .features import Features
from .functions import Functions
from .inference import record_of, shape_of_type
from .routines import Function

_USUAL_LINE = 300
"""The characters of narration that a `say` counts for."""


class Translation:
    def __init__(self, fight: Fight, features: Features, has_whole_dice: bool) -> None:
        """It serves every fight that has this one's ruleset and answers, and whose features are as those say."""
        self.program, self.rules, self.answers = fight.program, fight.cast.rules, fight.answers
        self.day, self.has_whole_dice = fight.day, has_whole_dice
        self.has_personal_answers = bool(self.answers.key[1])
        limits = self.program.limits
        # The runtime counts only work, so each other limit is given its share of that.
        self.step_cost = math.ceil(limits.work / limits.steps)
        self.line_cost = math.ceil(_USUAL_LINE * limits.work / limits.narration_length)
        self.data, self.options, self.asks, self.scenes = Data(), Numbering[str](), Numbering[int](), Numbering[str]()
        self.constants: dict[int, Code] = {}
        """By the identity of the value."""
        self.kinds, self.sheets, self.functions = Kinds(self, features), Sheets(self), Functions(self)
        self._helpers, self._routines = Numbering[str](), Numbering[Routine]()
        self._translated: dict[Routine, str] = {}
        self._rule = fight.rule
        self._parts = {"tactics": fight.action, "initiative": fight.initiative, "afterwards": fight.after}
        self._made: tuple[object, tuple[str, str]] = None, ("", "")

    def call(self, scope: Expressions, tree: Any) -> Code:
        return calls.translate(scope, tree)

    def comprehension(self, scope: Expressions, tree: Any) -> Code:
        return comprehensions.listed(scope, tree)

    def option(self, name: str) -> Code | None:
        declared = self.program.options.get(name)
        return declared and Code(f"options[{self.options[name]}]", shape_of_type(declared.type))

    def define(self, parameters: Sequence[str], body: str) -> str:
        """The name of a function. The same text gets the same name."""
        text = f"({','.join(parameters)}){{{body}}}"
        return f"h{self._helpers[text]}"

    def routine(self, routine: Routine) -> str:
        return f"r{self._routines[routine]}"

    def _translate(self, routine: Routine) -> None:
        function = Function(self, routine)
        body = function.body()
        self._translated[routine] = f"function {self.routine(routine)}({','.join(function.parameters)}){{{body}}}\n"

    def invoked(self, scope: Expressions, routine: Routine, given: Mapping[str, Code]) -> Code:
        arguments = (scope.conformed(given[name], each.type) for name, each in routine.inputs.items())
        outputs = record_of({name: shape_of_type(each.type) for name, each in routine.outputs.items()})
        return called(self.routine(routine), arguments, outputs)

    def scene(self, routine: Routine) -> int:
        """The number by which a request names a routine that takes no inputs."""
        return self.scenes[self.define([], Function(self, routine).body())]

    def source(self) -> tuple[str, str]:
        """The code and its data. The code's value is a function that is given the data first, and then requests."""
        if self._made[0] != self._size():
            made = self._assembled()
            self._made = self._size(), made
        return self._made[1]

    def _size(self) -> tuple[int, ...]:
        kinds, data = self.kinds, self.data
        parts = self._helpers, self._routines, self.scenes, kinds.numbers, kinds.reached, kinds.raising
        return (*(len(each) for each in parts), len(data.names), len(data.tables))

    def _assembled(self) -> tuple[str, str]:
        parts = ""
        for name, routine in self._parts.items():
            result = f".{self.data.slot(name)}" * (name == "initiative")
            parts += f"function {name}(who){{{f'return {self.routine(routine)}(who){result}' if routine else ''}}}\n"
        sheets, size = "", None
        while size != self._size():
            while self.kinds.translate_triggers() or len(self._translated) < len(self._routines):
                for routine in list(self._routines)[len(self._translated) :]:
                    self._translate(routine)
            sheets, size = self.sheets.source(), self._size()
            if len(self._translated) < len(self._routines):  # a formula reads a table
                size = None
        data, rules, limits = self.data.text(list(self.kinds.described())), self.rules, self.program.limits
        most = {"work": limits.work, "depth": limits.call_depth, "items": limits.list_size, "nesting": limits.nesting}
        most |= {"text": limits.text_length, "sides": min(limits.die_sides, 2**31 - 1)}
        most["die"] = math.ceil(limits.work / limits.dice)
        flags = {"watchesOut": rules.watches_out, "raisesWentOut": rules.raises_went_out, "day": self.day}
        flags |= {"sustains": bool(rules.sustained), "countsOnSources": rules.counts_on_sources}
        flags |= {"entangled": self.sheets.are_entangled, "reorders": self._rule.reorders, "bySide": self._rule.by_side}
        flags |= {"hasAfter": bool(self._rule.after), "sheetsMayName": self.sheets.may_name}
        code = [
            f"const LIMITS={json.dumps(most)},RULES={json.dumps(flags)};\n{runtime()}{sheets}{parts}",
            *self._translated.values(),
            *(f"function h{number}{text}\n" for text, number in self._helpers.items()),
            f"{self.kinds.source()}\nconst SCENES=[{','.join(self.scenes)}];\nKINDS=decode(DATA.kinds);\n",
            *(f"const k{number}=decode(DATA.constants[{number}]);" for number in self.data.constants.values()),
        ]
        loading = f'(DATA=>{{"use strict";\n{"".join(code)}\nreturn respond}})(JSON.parse(text))'
        return f'(()=>{{let respond;return text=>respond?respond(text):(respond={loading},"")}})()', data
