"""Gives a character another name, wherever an encounter holds it."""

from rulewright.characters.state import Cast, Character, Instance
from rulewright.language.values import Record, Value, Who

from .format import State
from .shapes import SavedCondition


def renamed(state: State, old: str, new: str) -> State:
    def name(each: str) -> str:
        return new if each == old else each

    def value(each: Value) -> Value:
        if type(each) is tuple:
            return tuple(map(value, each))
        if type(each) is Record:
            return Record({key: value(part) for key, part in each.items()})
        return Who(name(each.name)) if type(each) is Who else each

    def condition(each: Instance) -> Instance:
        source, place = each.source and name(each.source), each.place and name(each.place)
        return each._replace(fields=value(each.fields), source=source, place=place)

    def character(each: Character) -> Character:
        return each._replace(sheet=value(each.sheet), conditions=tuple(map(condition, each.conditions)))

    def saved(each: SavedCondition) -> SavedCondition:
        each = each.copy()
        for key in ("source", "place"):
            if key in each:
                each[key] = name(each[key])
        return each

    cast, clock = state.cast, state.cast.clock
    clock = clock._replace(turn=clock.turn and name(clock.turn), this_round=tuple(map(name, clock.this_round)))
    characters = Record({name(key): character(each) for key, each in cast.characters.items()})
    kept = {name(key): each._replace(conditions=tuple(map(saved, each.conditions))) for key, each in state.kept.items()}
    return state._replace(cast=Cast(cast.rules, cast.options, characters, clock), kept=kept)
