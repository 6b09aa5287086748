"""Strings actions together as one routine, so that they can be played or analysed as a whole."""

import ast
from typing import Any

from rulewright.characters import features, jobs, sheets
from rulewright.characters.actions import action_called
from rulewright.characters.playing import play
from rulewright.characters.reading import known_name, read_sustainer
from rulewright.characters.roster import character_called, is_defeated, match_character, matched
from rulewright.characters.state import EDITED, POSITION, Cast, Character
from rulewright.characters.time import read_rounds
from rulewright.characters.waiting import waiting
from rulewright.compiler.program import Program
from rulewright.language.expressions.evaluation import Expression, Tree, call, constant, field, variable
from rulewright.language.expressions.operators import field_of
from rulewright.language.fields import BOOLEAN, Field, Type
from rulewright.language.inputs import match_name, read_all
from rulewright.language.primitives import CAST, Assign, Invoke, Primitive, Routine
from rulewright.language.problems import Fault, folded, quoted, suggest
from rulewright.language.values import Record, Value, Who

from .runs import Task
from .tactics import automatic_turn
from .tasks import find_procedure, make_task

_CAST = variable(CAST)
_STANDING = {"out": sheets.is_out, "defeated": is_defeated}


class Scene:
    """Its outputs are those of the procedures that it ran, and whatever of the characters is watched."""

    def __init__(self, program: Program, cast: Cast) -> None:
        self.program = program
        self.cast = cast
        self.outputs: dict[str, Field] = {}
        self._body: list[Primitive] = []
        self._results: dict[str, Tree] = {}

    def perform(self, task: Task) -> "Scene":
        self.cast = task.cast or self.cast
        arguments = {name: Expression(constant(value)) for name, value in task.inputs.items()}
        held = f"$run{len(self._body)}"
        self._body.append(Invoke(task.routine, arguments, into=held))
        self.outputs |= task.routine.outputs
        self._results |= {name: field(variable(held), name) for name in task.routine.outputs}
        return self

    def run(self, procedure: object, inputs: Any) -> "Scene":
        return self.perform(make_task(self.program, find_procedure(self.program, procedure), inputs, None, self.cast))

    def _play(self, to_do: Tree) -> "Scene":
        self._body.append(play(self.cast.rules, to_do))
        return self

    def who(self, name: object) -> Who:
        return Who(character_called(name, self.cast.characters))

    def next_turn(self) -> "Scene":
        return self._play(call(jobs.next_turn, _CAST))

    def automatic_turn(self) -> "Scene":
        self._body.append(automatic_turn(self.program))
        return self

    def act(self, action: object, by: object = None, targets: Any = None) -> "Scene":
        """One action, by hand. With no targets it aims as tactics would, and with no action it is all by tactics."""
        if by is None and self.cast.clock.turn is None:
            raise Fault("no one has the turn", "say who does it, with by")
        who, routine = self.who(by or self.cast.clock.turn), self.cast.rules.act
        given = {name: each.default for name, each in routine.inputs.items()}
        if action is not None:
            position, found = action_called(self.cast, who.name, action)
            if isinstance(targets, str) and not match_character(targets, self.cast.characters):
                targets = [each.strip() for each in targets.split(",") if each.strip()]
            chosen = tuple(map(self.who, [targets] if isinstance(targets, str) else targets or ()))
            routine, given = found.by_hand, {POSITION: position, "$chosen": chosen}
        self._body.append(
            Invoke(routine, {name: Expression(constant(each)) for name, each in {**given, "self": who}.items()})
        )
        return self

    def wait(self, time: object) -> "Scene":
        self._body += waiting(self.cast.rules, read_rounds(self.cast.rules, time))
        return self

    def pass_on_turn(self) -> "Scene":
        """If no one has the turn, the next who can take it does."""
        return self._play(constant(jobs.starting_turn()))

    def event(self, event: object, name: object = None, fields: Any = None) -> "Scene":
        known = self.cast.rules.events[known_name(event, self.cast.rules.events, "event")]
        given = constant(matched(self.cast, Record(read_all(fields or {}, known.fields, known.name, "field"))))
        if name is None:
            return self._play(call(jobs.emitting_to_all, _CAST, constant(known.name), given))
        return self._play(call(jobs.emitting, _CAST, constant(known.name), constant(self.who(name)), given))

    def apply(
        self,
        condition: object,
        name: object,
        time: object = None,
        fields: Any = None,
        by: object = None,
        sustained_by: object = None,
    ) -> "Scene":
        rules = self.cast.rules
        known = rules.conditions[known_name(condition, rules.applicable, "condition")]
        given = matched(self.cast, known.read_fields(fields or {}), may_come_later=True)
        source = None if by is None else self.who(by)
        rounds = None if time is None else read_rounds(rules, time)
        if rounds and source is None and known.counted_on == "source":
            raise Fault(f"{known.name} is counted on its source's turns", "say who that is, with by")
        details = (
            known.name,
            self.who(name),
            rounds,
            given,
            source,
            read_sustainer(rules, known.name, sustained_by, source),
        )
        return self._play(call(jobs.applying, _CAST, *map(constant, details)))

    def remove(self, condition: object, name: object, by: object = None) -> "Scene":
        known = known_name(condition, self.cast.rules.applicable, "condition")
        details = known, self.who(name), None if by is None else self.who(by)
        return self._play(call(jobs.removing, _CAST, *map(constant, details)))

    def leave(self, name: object) -> "Scene":
        return self._play(constant(jobs.leaving(self.who(name).name)))

    def edit(self, name: str, character: Character) -> "Scene":
        """A change by hand, with whatever follows from it."""
        watched = jobs.unless_out(self.cast, Who(name)) if self.cast.rules.watches_out else None
        self._body.append(Assign(CAST, Expression(call(Cast.with_character, _CAST, *map(constant, (name, character))))))
        return self._play(call(jobs.after_change, _CAST, constant(watched))).edited(name)

    def edited(self, *names: str) -> "Scene":
        """Lets the ruleset react to characters who were added or changed by hand."""
        if self.cast.rules.raises_edited and self.cast.rules.listens_for(EDITED):
            self._play(call(jobs.emitting, _CAST, constant(EDITED), constant(tuple(map(Who, names)))))
        return self

    def after_change_from(self, before: Cast) -> "Scene":
        """Whatever follows for those who are out now, and were not `before`."""
        watched = (jobs.unless_out(before, Who(name)) for name in before.characters if before.rules.watches_out)
        return self._play(call(jobs.after_change, _CAST, *map(constant, watched)))

    def watch(self, path: object) -> str:
        """An output's name, or one such as `Ada.health`, `Ada.bleeding` or `Ada.out`. Returns it as it is declared."""
        if name := match_name(path, self.outputs):
            return name
        rules, text = self.cast.rules, str(path)
        named = (each for each in _prefixes(text) if match_character(each, self.cast.characters))
        if (typed := max(named, key=len, default=None)) is None:
            known = [*self.outputs, *(f"{name}.{key}" for name in self.cast.characters for key in rules.sheet)]
            raise Fault(f"there is no output {quoted(path)}", suggest(text, known), "unknown-name")
        who, (first, *deeper) = self.who(typed), text[len(typed) + 1 :].split(".")
        own = {
            folded(each.called): (at, each.name) for at, each in features.held_by(rules, self.cast.characters[who.name])
        }
        names = (*rules.sheet, *rules.applicable, "conditions", *_STANDING, *own, *rules.features)
        key = known_name(first, names, "sheet field or condition")
        about, held = (_CAST, constant(who), constant(key)), None
        if (
            key in own
            and key not in rules.sheet
            and deeper
            and (key not in rules.applicable or match_name(deeper[0], rules.played_as[own[key][1]].fields))
        ):
            tree = call(features.own, _CAST, constant(who), *map(constant, own[key]))
            found = Type("record", fields=rules.played_as[own[key][1]].fields)
        elif key in own and key not in (*rules.sheet, *rules.applicable):
            tree, found = constant(True), BOOLEAN
        elif key in rules.sheet:
            tree, found = call(sheets.current_value, *about), rules.sheet[key].type._replace(low=None, high=None)
        elif key in rules.conditions and deeper:
            tree, found = call(sheets.base_value, *about), Type("record", fields=rules.conditions[key].fields)
            held = call(sheets.has, *about)
        elif key in rules.conditions:
            tree, found = call(sheets.has, *about), BOOLEAN
        elif key in _STANDING:
            tree, found = call(_STANDING[key], _CAST, constant(who.name)), BOOLEAN
        else:
            tree = call(conditions_of, _CAST, constant(who))
            found = Type("list", of=Type("text", choices=tuple(rules.applicable)))
        for part in deeper:
            key += "." + (part := known_name(part, found.fields, "field"))
            tree, found = call(field_of, tree, constant(part)), found.fields[part].type
        if held:
            tree, found = ast.IfExp(held, tree, constant(None)), found._replace(optional=True)
        name = f"{who}.{key}"
        self.outputs[name], self._results[name] = Field(found), tree
        return name

    def task(self) -> Task:
        routine = Routine("scene", {}, {name: Field(each.type) for name, each in self.outputs.items()})
        results = (Assign(name, Expression(tree)) for name, tree in self._results.items())
        routine.body, routine.uses_cast = (*self._body, *results), True
        return Task(self.program, routine, {}, self.cast.options, self.cast)


def _prefixes(path: str) -> list[str]:
    return [path[:at] for at, character in enumerate(path) if character == "."]


def conditions_of(cast: Cast, who: Who) -> Value:
    return tuple(sorted({each.name for each in cast.character(who).conditions if each.number > 0}))
