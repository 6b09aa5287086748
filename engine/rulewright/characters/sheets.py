"""Reads and writes a character's sheet. A condition's name stands for the record of its fields."""

from rulewright.language.budget import budget
from rulewright.language.expressions.dice_values import add_dice
from rulewright.language.expressions.evaluation import Expression
from rulewright.language.expressions.operators import number
from rulewright.language.fields import Type, conform
from rulewright.language.primitives import CAST
from rulewright.language.problems import Fault, quoted, suggest
from rulewright.language.values import Value, Who, exact_key

from .state import Cast, Instance


def base_value(cast: Cast, who: Who, name: str) -> Value:
    sheet = cast.character(who).sheet.entries
    if name in sheet:
        return sheet[name]
    if formula := cast.rules.formulas.get(name):
        return _fitted(who, name, worked_out(cast, who, formula), cast.rules.sheet[name].type)
    if name in cast.rules.conditions:
        return _instance(cast, who, name).fields
    raise Fault(f"the sheet has no field {quoted(name)}", suggest(name, cast.rules.sheet))


def current_value(cast: Cast, who: Who, name: str) -> Value:
    value = base_value(cast, who, name)
    if name not in cast.rules.modified or value is None:
        return value
    conditions, wanted, counted = cast.character(who).conditions, cast.rules.sheet[name].type, set()
    budget().spend(len(conditions))
    for instance in conditions:
        condition = cast.rules.conditions[instance.name]
        # Two sources' instances of a condition that does not stack are still one modifier.
        if name in condition.modifiers and (condition.stacking == "stack" or condition not in counted):
            counted.add(condition)
            variables = {**cast.options.entries, **instance.fields.entries, "self": who, CAST: cast}
            if condition.offers_source:
                variables["source"] = source_of(cast, instance)
            for path, amount in condition.modifiers[name]:
                value = _added(value, wanted, path, amount.evaluate(variables), instance.name)
    return _whole(who, name, value, wanted) if counted else value


def _added(value: Value, wanted: Type, path: tuple[str, ...], amount: Value, condition: str) -> Value:
    if value is None:
        return None
    if path:
        return value.replacing(
            path[0], _added(value[path[0]], wanted.fields[path[0]].type, path[1:], amount, condition)
        )
    if wanted.kind == "dice":
        return add_dice(value, amount, 1)
    return budget().number(value + number(amount, f"{condition}'s modifier"))


def _whole(who: Who, name: str, value: Value, wanted: Type) -> Value:
    """A modifier may take a number past its min or max, but may not leave a whole number a fraction."""
    if wanted.kind == "integer" and not isinstance(value, int):
        return _fitted(who, name, value, wanted)
    if wanted.kind == "record" and value is not None:
        for part, declared in wanted.fields.items():
            _whole(who, f"{name}.{part}", value[part], declared.type)
    return value


def store(cast: Cast, who: Who, name: str, value: Value) -> Cast:
    character, rules = cast.character(who), cast.rules
    budget().spend(len(cast.characters) // 20)
    if name in rules.sheet:
        value = _fitted(who, name, value, rules.sheet[name].type)
        if exact_key(value) == exact_key(character.sheet.entries[name]):
            return cast
        return cast.with_character(who.name, character._replace(sheet=character.sheet.replacing(name, value)))
    old = _instance(cast, who, name)
    new = old._replace(fields=_fitted(who, name, value, Type("record", fields=rules.conditions[name].fields)))
    held = tuple(new if each is old else each for each in character.conditions)
    return cast.with_character(who.name, character._replace(conditions=held))


def _instance(cast: Cast, who: Who, condition: str) -> Instance:
    """Of several, the oldest."""
    for each in cast.character(who).conditions:
        if each.name == condition:
            return each
    raise Fault(f"{who} does not have {condition}, so it has no fields", f"test has(..., {condition}) first")


def source_of(cast: Cast, instance: Instance) -> Who | None:
    return Who(instance.source) if instance.source and instance.source in cast.characters.entries else None


def stacks(cast: Cast, who: Who, condition: str) -> int:
    known = cast.rules.condition(condition)
    conditions = cast.character(who).conditions
    budget().spend(len(conditions))
    return sum(instance.name == known.name for instance in conditions)


def has(cast: Cast, who: Who, condition: str) -> bool:
    return stacks(cast, who, condition) > 0


def worked_out(cast: Cast, who: Who, formula: Expression) -> Value:
    return formula.evaluate({**cast.options.entries, "self": who, CAST: cast})


def is_out(cast: Cast, name: str) -> bool:
    if cast.characters.entries[name].arrives:
        return True
    test = cast.rules.out_when
    return bool(test and test.evaluate({**cast.options.entries, "self": Who(name), CAST: cast}))


def _fitted(who: Who, name: str, value: Value, wanted: Type) -> Value:
    try:
        return conform(value, wanted)
    except Fault as fault:
        raise fault if fault.code == "limit" else fault.about(f"{who}'s {name}") from None
