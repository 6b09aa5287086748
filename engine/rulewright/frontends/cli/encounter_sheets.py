"""A character's sheet in words: at a glance, in full, or as it would be typed."""

from collections.abc import Mapping
from typing import Any

from rulewright.characters.access import access_of
from rulewright.characters.describing import CharacterJson, briefly
from rulewright.characters.state import TURN_EVENTS
from rulewright.compiler.program import Program
from rulewright.language.fields import NO_DEFAULT, Field
from rulewright.language.values import as_text


def at_a_glance(program: Program, characters: Mapping[str, CharacterJson]) -> dict[str, list[str]]:
    """What a GM most needs comes first: whatever is modified, and then the counts that play changes, unless full.

    It leaves out what the measure of health already shows, a 0 unless the field starts higher, and what every turn
    refills unless some is spent.
    """
    rules = program.characters
    shown = {name for each in rules.health or () if each for name in access_of(rules, each).reads.fields}
    routines = [program.fight.turn] if program.fight else program.procedures.values()
    written = {name for each in routines for name in access_of(rules, each).writes.fields}
    changing = {name for name, field in rules.sheet.items() if name in written and not field.type.fields}

    def entries(character: CharacterJson) -> list[str]:
        sheet, base, words = character["sheet"], character["base"], in_full(program, character)
        modified = {name for name in base if base[name] != sheet[name]}
        full = {name: field.default for name, field in rules.sheet.items()} | character.get("refills_to", {})
        idle = {name for name in words if sheet[name] == 0 and full[name] in (0, None, NO_DEFAULT)}
        idle |= {name for name, events in rules.refills.items() if "turn_start" in events and sheet[name] == full[name]}
        names = [name for name in words if name in modified or name not in shown | idle]
        counts = changing - {name for name in rules.refills if sheet[name] == full[name]}
        return [words[name] for name in sorted(names, key=lambda name: (name not in modified, name not in counts))]

    return {name: entries(each) for name, each in characters.items()}


def in_full(program: Program, character: CharacterJson) -> dict[str, str]:
    """Each field by its label, unless it is empty, or advanced and no store that lasts beyond a turn."""
    entries, rules = {}, program.characters
    stores = {name for name, full in character.get("refills_to", {}).items() if full}
    stores -= {name for name, events in rules.refills.items() if set(events) & set(TURN_EVENTS)}
    for name, field in rules.sheet.items():
        value = character["sheet"][name]
        if (
            (field.advanced and name not in stores)
            or value is None
            or value is False
            or not (words := _in_words(value, field))
        ):
            continue
        label, base = program.label_of(name, field), character["base"].get(name, value)
        modified = "" if base == value else f" (base {_unmodified(base, value)})"
        if type(full := character.get("refills_to", {}).get(name)) in (int, float):
            words += f"/{as_text(full)}"
        entries[name] = label if value is True else f"{label} {words}{modified}"
    return entries


def features_in_words(program: Program, character: CharacterJson, everything: bool) -> dict[str, str]:
    """Each with its fields, by the character's name for it."""
    found = {}
    for called, values in character.get("features", {}).items():
        feature, full, parts = program.characters.features[values["is"]], values.get("refills_to", {}), []
        for name, field in feature.fields.items():
            if everything:
                parts.append(f"{name}={_typed(values[name])}")
            elif not field.advanced and (values[name] or full.get(name)):
                label, words = program.label_of(name, field), _in_words(values[name], field)
                words += f"/{briefly(full[name])}" if name in full else ""
                parts.append(label if values[name] is True else f"{label} {words}")
        title = feature.label if called == feature.name and not everything else called
        if everything or not feature.advanced:
            found[called] = title + f" ({', '.join(parts)})" * bool(parts)
    return found


def _unmodified(base: Any, value: Any) -> str:
    """Of a record, only the parts that are modified."""
    if not isinstance(base, dict):
        return briefly(base)
    return ", ".join(
        f"{briefly(key)} {_unmodified(each, value[key])}" for key, each in base.items() if each != value[key]
    )


def _in_words(value: Any, field: Field) -> str:
    if table := field.type.table:
        parts = dict(value) if isinstance(value, dict) else {"key": value}
        return table.labels[parts.pop("key")] + (f" ({briefly(parts)})" if parts else "")
    if field.type.item.table:
        return ", ".join(_in_words(each, Field(field.type.item)) for each in value)
    return briefly(value)


def as_typed(character: CharacterJson) -> str:
    """By the names that `edit` takes."""
    return " ".join(
        f"{name}={_typed(value)}"
        + (f"({_unmodified(base, value)})" if (base := character["base"].get(name, value)) != value else "")
        for name, value in character["sheet"].items()
    )


def _typed(value: Any) -> str:
    if isinstance(value, dict):
        return ",".join(f"{key}:{_typed(each)}" for key, each in value.items() if each)
    if isinstance(value, list):
        return ",".join(f"{{{_typed(each)}}}" if isinstance(each, dict) else _typed(each) for each in value)
    return as_text(value)
