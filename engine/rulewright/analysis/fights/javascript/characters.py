"""Translates what a ruleset says of characters: their sheets, and the conditions and features that can come up."""

import ast
from collections.abc import Collection, Iterator, Mapping
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from rulewright.analysis.fights.standing import reads_others
from rulewright.characters.access import access_of
from rulewright.characters.parts import Parts
from rulewright.characters.state import WENT_OUT, Condition, Trigger
from rulewright.language.expressions.dice_values import add_dice
from rulewright.language.expressions.evaluation import Tree, call, constant, field, variable
from rulewright.language.expressions.operators import with_item
from rulewright.language.fields import Type
from rulewright.language.problems import folded

from .data import Numbering
from .expressions import Code, Expressions, called
from .features import Features, family_of
from .inference import CHARACTER, NONE, Shape, either, record_of, shape_of_type
from .triggers import TriggerFunction

if TYPE_CHECKING:
    from .translation import Translation

_EVENTS = ("turn_start", "turn_end", "round_end", "day_start", WENT_OUT, "applied", "ended", "combat_end")
"""Those that the runtime raises, in the order that it numbers them."""


class Kinds:
    """Only the conditions that can come up are translated: those that someone starts with, or that code applies."""

    def __init__(self, translation: "Translation", features: Features) -> None:
        self.translation, self.rules, self.features = translation, translation.rules, features
        self.still_certain = features
        """Without the fields that steps have turned out to set. If it differs, the translation is of no use."""
        self.numbers = Numbering[str]()
        self.reached: dict[str, Condition] = {}
        self.events = Numbering[str]((name, number) for number, name in enumerate(_EVENTS))
        self.raising = {*_EVENTS[:3], *_EVENTS[4:7], *(["day_start"] if translation.day else [])}
        self._triggers: dict[Trigger, str] = {}
        self._types: dict[str, Type] = {}
        self._shapes: dict[str, Shape] = {}
        self.groups = Numbering[tuple[str, ...]]()
        """Each list of features that come in at one step."""

    def may_be_held(self, name: str) -> bool:
        return name in self.features.held or not self.rules.conditions[name].is_feature

    def type_of(self, name: str) -> Type:
        return self._types.setdefault(name, Type("record", fields=self.rules.conditions[name].fields))

    def fixed_in(self, name: str) -> Mapping[str, Shape]:
        return self.features.fixed.get(family_of(self.rules, name), {})

    def shape_of(self, name: str) -> Shape:
        if name not in self._shapes:
            shape, fixed = shape_of_type(self.type_of(name)), self.fixed_in(name)
            self._shapes[name] = record_of({**dict(shape.fields or ()), **fixed}) if fixed else shape
        return self._shapes[name]

    def stored(self, scope: Expressions, name: str, fields: Code) -> Code:
        """New fields for a condition or a feature."""
        self._changed(name, [key for key, shape in self.fixed_in(name).items() if fields.shape.field(key) != shape])
        return scope.conformed(fields, self.type_of(name))

    def _changed(self, name: str, fields: Collection[str]) -> None:
        if fields:
            self.still_certain = self.still_certain.without(family_of(self.rules, name), fields)

    def reach(self, name: str) -> int:
        for each in (name, *self.rules.conditions[name].includes):
            self.reached[each] = self.rules.conditions[each]
        return self.numbers[name]

    def raised(self, event: str) -> int:
        self.raising.add(event)
        return self.events[event]

    def named(self, name: Code, applied: bool = False) -> str:
        known = self.rules.applicable if applied else self.rules.conditions
        numbers = {
            each: self.reach(each) if applied else self.numbers[each]
            for each in name.shape.choices or known
            if each in known
        }
        if name.is_constant and numbers:
            return f"KINDS[{numbers[name.value]}]"
        return f"KINDS[{self.translation.data.sent(self.translation.data.map(numbers))}.get({name})??fault()]"

    def translate_triggers(self) -> bool:
        """Whether there were any that had not been."""
        listeners = [self.rules.triggers, *(each.triggers for each in self.reached.values())]
        new = [
            own[name] for own in listeners for name in own if name in self.raising and own[name] not in self._triggers
        ]
        self._triggers |= {each: self._trigger(each) for each in new}
        return bool(new)

    def _trigger(self, trigger: Trigger) -> str:
        function = TriggerFunction(self.translation, trigger)
        body = function.body()
        self._changed(trigger.condition or "", function.kept)
        return self.translation.define(function.parameters, body)

    def _table(self, triggers: dict[str, Trigger]) -> str:
        own = [self._triggers.get(triggers[event]) if event in triggers else None for event in self.events]
        return f"[{','.join(each or 'null' for each in own)}]" if any(own) else "NO_TRIGGERS"

    def source(self) -> str:
        own = ",".join(self._table(self.rules.conditions[name].triggers) for name in self.numbers)
        everyones = self._table(self.rules.triggers)
        return f"const NO_TRIGGERS=[{'null,' * len(self.events)}],TRIGGERS={everyones},OWN_TRIGGERS=[{own}];"

    def described(self) -> Iterator[Any]:
        at = 0
        while at < len(self.numbers):  # what one includes may be new
            condition, data = self.rules.conditions[list(self.numbers)[at]], self.translation.data
            feature = self.rules.played_as.get(condition.name)
            heard = {self.events[name] % 32 for name, each in condition.triggers.items() if each in self._triggers}
            yield {
                "number": at,
                "name": condition.name,
                "stacking": condition.stacking,
                "expiresAtStart": condition.expires == "turn_start",
                "onSource": condition.counted_on == "source",
                "offersSource": condition.offers_source,
                "isFeature": condition.is_feature,
                "isWatched": condition.name in self.translation.sheets.watched.conditions,
                "mayName": any(_may_name(each.type) for each in condition.fields.values()),
                "includes": [self.numbers[each] for each in condition.includes],
                "endsOn": [self.events[each] for each in condition.ends_on if each in self.raising],
                "hears": sum(1 << bit for bit in heard),
                "endsAt": sum({1 << self.events[each] % 32 for each in condition.ends_on if each in self.raising}),
                "fields": [] if condition.is_feature else data.fields(condition.fields),
                "refills": [data.slot(each) for each in feature.refills] if feature else [],
                "action": folded(feature.name) if feature and feature.action else None,
            }
            at += 1


class Sheets:
    """A stored field is a property of its character. Only those that are used are sent."""

    def __init__(self, translation: "Translation") -> None:
        self.translation, self.rules = translation, (rules := translation.rules)
        self.fields = Numbering[str]((name, number) for number, name in enumerate(rules.refills))
        self._formulas, self._modified = Numbering[str](), Numbering[str]()
        left, full = rules.health or (None, None)
        self._tests = {"outWhen": rules.out_when, "defeatedWhen": rules.defeated_when}
        self._measures = {"healthLeft": left, "healthFull": full}
        self._standing = list(filter(None, (rules.out_when, rules.defeated_when, left)))
        self.watched = reduce(or_, (access_of(rules, each).reads for each in self._standing), Parts())
        self._decisive = access_of(rules, rules.out_when).reads if rules.out_when else Parts()

    def can_put_out(self, name: str) -> bool:
        """A change to this field of the sheet, or to the fields of this condition."""
        return name in (self._decisive.fields if name in self.rules.sheet else self._decisive.conditions)

    def base_value(self, who: Code, name: str) -> Code:
        kinds, declared = self.translation.kinds, self.rules.sheet.get(name)
        if declared is None:
            return Code(f"{who}.first[{kinds.numbers[name]}].fields", kinds.shape_of(name))
        if name in self.rules.formulas:
            return called(f"formula{self._formulas[name]}", [who], shape_of_type(declared.type))
        return Code(f"{who}.f{self.fields[name]}", shape_of_type(declared.type))

    def current_value(self, who: Code, name: str) -> Code:
        if name not in self.rules.modified:
            return self.base_value(who, name)
        return called(f"modified{self._modified[name]}", [who], shape_of_type(_unbounded(self.rules.sheet[name].type)))

    def store(self, scope: Expressions, who: Code, name: str, value: Code) -> Code:
        kinds = self.translation.kinds
        if name not in self.rules.sheet:
            body = f"keep(who,who.first[{kinds.numbers[name]}],value)"
            value = kinds.stored(scope, name, value)
        else:
            number, value = self.fields[name], scope.conformed(value, self.rules.sheet[name].type)
            spending = "spendWhole" if shape_of_type(self.rules.sheet[name].type).is_whole else "spend"
            body = f"{spending}(who,{number},who.f{number},value);" * (name in self.rules.refills)
            body += f"who.f{number}=value;" + "touch(who)" * (name in self.watched.fields)
        return called(self.translation.define(["who", "value"], body), [who, value])

    def _about_one(self) -> Expressions:
        scope = Expressions(self.translation, {"self": CHARACTER})
        scope.local("self")
        return scope

    def source(self) -> str:
        """To be asked for once every condition that can come up is known."""
        bodies: dict[str, str] = {}
        for name, test in self._tests.items():
            bodies[name] = f"return !!{self._about_one().test(test.tree)}" if test else "return false"
        for name, measure in self._measures.items():
            bodies[name] = f"return {self._about_one().of(measure.tree) if measure else 0}"
        while len(bodies) < 4 + len(self._formulas) + len(self._modified):
            for name, number in list(self._formulas.items()):
                if f"formula{number}" not in bodies:
                    scope = self._about_one()
                    value = scope.conformed(scope.of(self.rules.formulas[name].tree), self.rules.sheet[name].type)
                    bodies[f"formula{number}"] = f"return {value}"
            for name, number in list(self._modified.items()):
                bodies[f"modified{number}"] = bodies.get(f"modified{number}") or self._with_modifiers(name)
        fields = [f"who.f{number}" for number in self.fields.values()]
        setting = "".join(f"{each}=values[{at}];" for at, each in enumerate(fields))
        declared = "".join(f"f{number}=null;" for number in self.fields.values())
        return (
            "".join(f"function {name}(v0){{let t;{body}}}\n" for name, body in bodies.items())
            + f"class WithSheet extends Character{{{declared}}}\n"
            + "function newCharacter(name){return new WithSheet(name)}\n"
            + f"function setSheet(who,values){{{setting}}}\nfunction sheetOf(who){{return [{','.join(fields)}]}}\n"
        )

    def _with_modifiers(self, name: str) -> str:
        kinds, wanted = self.translation.kinds, _unbounded(self.rules.sheet[name].type)
        cases: dict[str, dict[int, str]] = {"features": {}, "held": {}}
        for condition in (each for each in kinds.reached.values() if name in each.modifiers):
            scope, number = self._about_one(), kinds.numbers[condition.name]
            fields = Code("each.fields", kinds.shape_of(condition.name))
            given = {"$value": Code("value", shape_of_type(wanted._replace(optional=False)))}
            given |= {key: scope.field(fields, key) for key in condition.fields}
            given |= {"source": Code("each.source", either(CHARACTER, NONE))} if condition.offers_source else {}
            scope.known = {key: each.shape for key, each in given.items()} | scope.known
            lines = [f"let {','.join(f'{scope.local(key)}={each}' for key, each in given.items() if key != 'self')};"]
            for path, amount in condition.modifiers[name]:
                added = scope.of(_added(variable("$value"), wanted, path, amount.tree))
                lines.append(f"value={scope.local('$value')}={scope.conformed(added, wanted)};")
            counts = "" if condition.stacking == "stack" else f"if(each===v0.first[{number}])"
            where = "features" if condition.is_feature else "held"
            cases[where][number] = f"case {number}:{counts}{{{''.join(lines)}}}break;"
        adding = ""
        for where, own in cases.items():
            held = "||".join(f"v0.first[{number}]!==null" for number in own)
            choice = f"const each=v0.{where}[i];switch(each.kind.number){{{''.join(own.values())}}}"
            adding += f"if(value!==null&&({held}))for(let i=0;i<v0.{where}.length;i++){{{choice}}}" * bool(own)
        return f"let value={self.base_value(Code('v0'), name)};{adding}return value"

    @property
    def may_name(self) -> bool:
        return any(_may_name(self.rules.sheet[name].type) for name in self.fields)

    @property
    def are_entangled(self) -> bool:
        """Whether one character's standing or health can depend on another, so that it cannot be remembered."""
        return reads_others(self.rules, self._standing, self.translation.kinds.reached.values())


def _may_name(held: Type) -> bool:
    """Whether such a value can hold a character."""
    if held.kind == "record":
        return not held.fields or any(_may_name(each.type) for each in held.fields.values())
    return _may_name(held.item) if held.kind == "list" else held.kind in ("character", "any")


def _added(value: Tree, wanted: Type, path: tuple[str, ...], amount: Tree) -> Tree:
    if path:
        part = _added(field(value, path[0]), wanted.fields[path[0]].type, path[1:], amount)
        total = call(with_item, value, constant(path[0]), part)
    else:
        total = (
            call(add_dice, value, amount, constant(1)) if wanted.kind == "dice" else ast.BinOp(value, ast.Add(), amount)
        )
    return (
        ast.IfExp(ast.Compare(value, [ast.Eq()], [constant(None)]), constant(None), total) if wanted.optional else total
    )


def _unbounded(held: Type) -> Type:
    """A modifier may take a number past its min or max."""
    if held.kind == "record":
        return held._replace(
            fields={name: each._replace(type=_unbounded(each.type)) for name, each in held.fields.items()}
        )
    return held._replace(low=None, high=None, simple=False, choices=() if held.kind == "integer" else held.choices)
