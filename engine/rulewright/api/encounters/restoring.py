"""Reads an encounter's JSON form back, under a ruleset that may have been edited since."""

from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from typing import Any

from rulewright.characters.conditions import with_includes
from rulewright.characters.reading import made_from
from rulewright.characters.state import Cast, Character, Clock, Instance, Picked, Stock, Values
from rulewright.compiler.program import Program
from rulewright.language.fields import Field, Type
from rulewright.language.inputs import read, read_number
from rulewright.language.problems import Error, Fault, quoted
from rulewright.language.values import Record, Value

from .format import Kept, State, damaged
from .health import health_left, with_full_health
from .shapes import SavedCharacter, SavedClock, SavedFeature, SavedLogEntry, SavedUndo, SetAside
from .values import restored, saved_values

_EMPTY: dict[str, Value] = {"boolean": False, "text": "", "list": (), "character": None}


class Restorer:
    """With `edited`, a value that no longer fits is set aside and noted; otherwise it can only be damage."""

    def __init__(self, program: Program, edited: bool, log: Sequence[SavedLogEntry] = ()) -> None:
        self.log = log
        self.program = program
        self.rules = program.characters
        self.edited = edited
        self.notices: list[str] = []

    def state(self, old: State, saved: SavedUndo) -> State:
        """The old state, with what is saved in its place."""
        characters, kept = dict(old.cast.characters), dict(old.kept)
        for each in saved["characters"]:
            characters[each["name"]], kept[each["name"]] = self._character(each)
        order = saved.get("order", list(old.cast.characters))
        if len(set(order)) < len(order) or not set(order) <= characters.keys():
            raise damaged("its turn order does not match its characters")
        options = self.options(saved["options"]) if "options" in saved else old.cast.options
        listed = Record({name: _placed(characters[name], order) for name in order})
        cast = Cast(self.rules, options, listed, _clock(saved["clock"], order))
        kept = {name: kept[name] for name in order if name in kept}
        ordered, acted = saved["clock"].get("ordered", False), saved["clock"].get("acted", False)
        state = State(cast, saved.get("options", old.options), kept, ordered, acted, saved["clock"].get("rolled_by"))
        unknown = [each for each in saved["characters"] if "full_health" not in each and each["name"] in kept]
        for each in unknown if self.rules.health and not self.rules.health.full else ():
            name = each["name"]
            with suppress(Error):
                first = Restorer(self.program, edited=True)._character(self._as_given(each))[0]
                kept[name] = kept[name]._replace(full_health=health_left(cast.with_character(name, first), name))
        return with_full_health(state, [each["name"] for each in unknown])

    def _as_given(self, saved: SavedCharacter) -> SavedCharacter:
        """An older file holds no full values, but its log has each character as they were before play touched them."""
        for entry in self.log:
            before = entry["undo"].get("characters") if not entry["action"].startswith("edit ") else None
            for each in before if isinstance(before, list) else ():
                if isinstance(each, dict) and each.get("name") == saved["name"] and isinstance(each.get("sheet"), dict):
                    return {"name": saved["name"], "sheet": each["sheet"], "conditions": []}
        return saved

    def options(self, saved: Mapping[str, Any]) -> Record:
        """One that no longer fits stays in the file, and counts again if the ruleset comes to allow it."""
        options = dict(self.program.default_options)
        for name, field in self.program.options.items():
            try:
                if name in saved:
                    options[name] = restored(self.program, saved[name], field.type)
            except (Fault, RecursionError) as fault:
                self.notices.append(f"the option {name} {fault}; that value is set aside, and the default is used")
        return Record(options)

    def _character(self, saved: SavedCharacter) -> tuple[Character, Kept]:
        name, aside = saved["name"], list(saved.get("set_aside", []))
        sheet, gone = self._values(saved["sheet"], self.rules.stored, name, aside)
        full, full_gone = self._full(saved.get("refills_to", {}), self.rules.refills, self.rules.stored)
        if new := [field for field in self.rules.refills if field not in full and type(sheet[field]) is int]:
            first = self._as_given(saved)["sheet"]
            higher = {
                field: first[field] for field in new if type(first.get(field)) is int and first[field] > sheet[field]
            }
            full = Record({**full, **self._full(higher, new, self.rules.stored)[0]})
        held, kept = self._conditions(saved, aside)
        picks, kept = self._features(saved, aside, kept)
        stock = Stock(name, "", sheet, held, saved.get("side"), picks, (), full, tuple(saved.get("left_out", ())))
        try:
            character = made_from(self.rules, name, self._without_new_fields(stock, saved))
        except Fault:
            character = made_from(self.rules, name, stock)
        rolled = read_number(str(saved["initiative"])) if "initiative" in saved else None
        kept = kept._replace(
            sheet=gone, set_aside=tuple(aside), refills_to=full_gone, full_health=saved.get("full_health")
        )
        return character._replace(arrives=saved.get("arrives") and int(saved["arrives"]), initiative=rolled), kept

    def _without_new_fields(self, stock: Stock, saved: SavedCharacter) -> Stock:
        """Those whose defaults are worked out from the others, so that they will be."""

        def known(values: Record, had: Mapping[str, Any], worked_out: Container[str]) -> Record:
            return Record({name: each for name, each in values.items() if name in had or name not in worked_out})

        had, picks = {each["name"]: each["fields"] for each in saved.get("features", ())}, []
        for each in stock.features:
            given = known(each.values.given, had[each.called], self.rules.features[each.feature].default_formulas)
            picks.append(each._replace(values=each.values._replace(given=given)))
        sheet = known(stock.values, saved["sheet"], {*self.rules.default_from, *self.rules.default_formulas})
        return stock._replace(values=sheet, features=tuple(picks))

    def _features(self, saved: SavedCharacter, aside: list[SetAside], kept: Kept) -> tuple[tuple[Picked, ...], Kept]:
        picks, unknown, parts = [], [], dict[str, SavedFeature]()
        for place, each in enumerate(saved.get("features", ())):
            called, owner = each["name"], f"{saved['name']}'s {each['name']}"
            if (feature := self.rules.features.get(each["is"])) is None:
                self._note(f"{owner} is a feature that is not in the ruleset; it is kept, but does nothing")
                unknown.append((place, each))
                continue
            fields, gone = self._values(each["fields"], feature.fields, owner, aside)
            full, full_gone = self._full(each.get("refills_to", {}), feature.refills, feature.fields)
            picks.append(Picked(called, feature.name, Values(fields, (), full)))
            if gone or full_gone:
                parts[called] = {"name": called, "is": feature.name, "fields": gone, "refills_to": full_gone}
        return tuple(picks), kept._replace(features=tuple(unknown), feature_parts=parts)

    def _full(
        self, saved: Mapping[str, Any], refilling: Container[str], fields: Mapping[str, Field]
    ) -> tuple[Record, dict[str, Any]]:
        """What fields go back to, and the values of those that do not refill any more."""
        full = {}
        for name, value in saved.items():
            with suppress(Fault, RecursionError):
                if name in refilling:
                    full[name] = restored(self.program, value, fields[name].type)
        return Record(full), {name: value for name, value in saved.items() if name not in refilling}

    def _conditions(self, saved: SavedCharacter, aside: list[SetAside]) -> tuple[tuple[Instance, ...], Kept]:
        name, held, unknown, fields_gone, links = saved["name"], [], [], {}, {}
        for each in saved["conditions"]:
            if (condition := self.rules.conditions.get(each["name"])) is None or condition.is_feature:
                self._note(
                    f"{name}'s condition {quoted(each['name'])} is not in the ruleset; it is kept, but does nothing"
                )
                unknown.append(each)
                continue
            key, owner = (condition.name, int(each["number"])), f"{name}'s {condition.name}"
            fields, fields_gone[key] = self._values(each["fields"], condition.fields, owner, aside)
            sustainer = each.get("sustained_by") or (_link_set_aside(aside, owner) if "source" in each else None)
            if sustainer and condition.name not in self.rules.sustained.get(sustainer, ()):
                self._note(f"{owner} no longer depends on {sustainer}; it will again if the ruleset ties the two")
                links[key], sustainer = sustainer, None
            timer = each["rounds"] and int(each["rounds"]), each["begun"]
            held.append(
                Instance(*key, fields, *timer, each["included"], each.get("source"), sustainer, each.get("place"))
            )
        return with_includes(self.rules, held, held), Kept(conditions=tuple(unknown), fields=fields_gone, links=links)

    def _values(
        self, saved: Mapping[str, Any], fields: Mapping[str, Field], owner: str, aside: list[SetAside]
    ) -> tuple[Record, dict[str, Any]]:
        """Those that the ruleset has a field for, and the others."""
        values, saved = {}, {**saved, **self._returning(saved, fields, owner, aside)}
        for name, field in fields.items():
            try:
                if name not in saved and not self.edited:
                    raise Fault("is missing")
                values[name] = restored(self.program, saved[name], field.type) if name in saved else _default(field)
            except (Fault, RecursionError) as fault:
                if not self.edited:
                    raise damaged(f"{owner}'s {name} {fault}") from None
                self._note(f"{owner}'s {name} no longer fits its field, so its old value is set aside in the file")
                values[name] = _salvaged(saved[name], field)
                instead = saved_values(self.program, {name: values[name]}, fields)[name]
                aside.append({"of": owner, "field": name, "value": saved[name], "instead": instead})
        gone = {name: value for name, value in saved.items() if name not in fields}
        for name in gone:
            self._note(f"{owner}'s {name} is not in the ruleset; its value is kept")
        return Record(values), gone

    def _returning(
        self, saved: Mapping[str, Any], fields: Mapping[str, Field], owner: str, aside: list[SetAside]
    ) -> dict[str, Any]:
        """What was set aside comes back once it fits again, unless play has since changed what stood in for it."""
        back: dict[str, Any] = {}
        for each in reversed(aside[:]) if self.edited else ():
            name = str(each.get("field"))
            if each.get("of") == owner and name in fields.keys() & saved.keys() and "instead" in each:
                with suppress(Fault, RecursionError, KeyError):
                    restored(self.program, each["value"], fields[name].type)
                    if each["instead"] == back.get(name, saved[name]):
                        back[name] = each["value"]
                        aside.remove(each)
                        self._note(f"{owner}'s {name} fits its field again, so it has its old value back")
        return back

    def _note(self, notice: str) -> None:
        if self.edited:
            self.notices.append(notice)


def _link_set_aside(aside: list[SetAside], owner: str) -> str | None:
    """Older files hold a link here, and not on its condition."""
    for each in aside:
        if (each.get("of"), each.get("field")) == (owner, "while") and isinstance(each.get("value"), str):
            aside.remove(each)
            return str(each["value"])
    return None


def _clock(saved: SavedClock, order: list[str]) -> Clock:
    this_round = tuple(saved.get("this_round", ()))
    clock = Clock(
        int(saved["round"]), int(saved["seated"]), saved["in_round"], saved["turn"], int(saved["day_began"]), this_round
    )
    seats = list(this_round or order)
    fits = sorted(seats) == sorted(order) and clock.seated <= (len(order) if clock.in_round else 0)
    if not fits or (clock.turn is not None and seats[clock.seated - 1 : clock.seated] != [clock.turn]):
        raise damaged("its clock does not match its turn order")
    return clock


def _placed(character: Character, order: list[str]) -> Character:
    """A condition that was kept while the ruleset lacked it may be counted on the place of someone who has left."""
    if all(not each.place or each.place in order for each in character.conditions):
        return character
    held = (
        each._replace(place="") if each.place and each.place not in order else each for each in character.conditions
    )
    return character._replace(conditions=tuple(held))


def _salvaged(old: Any, field: Field) -> Value:
    """The parts of a record, the items of a list or the key of a row that still fit."""
    wanted = field.type
    if isinstance(old, list) and wanted.kind == "list":
        return tuple(item for each in old for item in _if_it_fits(each, wanted.item))
    if isinstance(old, dict) and wanted.table:
        return next(iter(_if_it_fits(old.get("key"), wanted)), _default(field))
    if isinstance(old, dict) and wanted.fields:
        parts = wanted.fields.items()
        return Record({name: next(iter(_if_it_fits(old.get(name), each.type)), _default(each)) for name, each in parts})
    return _default(field)


def _if_it_fits(saved: Any, wanted: Type) -> list[Value]:
    try:
        return [read(saved, wanted)]
    except (Fault, RecursionError):
        return []


def _default(field: Field) -> Value:
    return _emptiest(field.type) if field.required else field.default


def _emptiest(wanted: Type) -> Value:
    """For a new field that has no default, so that the encounter still opens."""
    if wanted.choices:
        return read(wanted.choices[0], wanted)
    if wanted.kind == "record":
        return Record({name: _default(each) for name, each in wanted.fields.items()})
    if wanted.kind in _EMPTY:
        return _EMPTY[wanted.kind]
    return read(wanted.low or min(0, wanted.high or 0), wanted)
