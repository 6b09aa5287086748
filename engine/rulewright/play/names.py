"""Names and values as people say them, for explanations and for pauses."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import takewhile

from rulewright.characters.features import label_of
from rulewright.characters.state import POSITION, REFILLS, TURN_EVENTS, Character, Trigger
from rulewright.compiler.program import Program
from rulewright.language.captions import Caption
from rulewright.language.dice.terms import Dice
from rulewright.language.expressions.parser import reads_as_dice
from rulewright.language.primitives import Routine
from rulewright.language.problems import shorten
from rulewright.language.values import Record, TableRow, Value, Who, as_text

_VAGUE_WORDS = frozenset({
    "check", "dice", "die", "face", "faces", "key", "natural", "outcome", "passed", "result", "roll", "rolled", "rolls",
    "success", "successes", "test", "throw", "total", "value",
})  # fmt: skip
VAGUE = _VAGUE_WORDS | {f"{verb}_{word}" for verb in ("do", "make", "take", "the") for word in _VAGUE_WORDS}
"""Names that do not say what a roll is for."""

_MOST_ITEMS = 12

# English alone tells "Otto is bleeding" from "Otto has sudden death". A label can always be worded to fit one.
_ADJECTIVE = (
    r"(?:\w{2,}(?:ed|less|ous|ible|able|ive|ful|ing|ant)|\w*(?:stuck|struck|bound|blind|stricken|ridden|broken|shaken)"
    r"|frozen|hidden|fallen|beaten|bitten|laden|unseen|prone|deaf|mute|numb|dead|alive|asleep|awake|afraid|ablaze|aflame"
    r"|alert|sick|ill|weak|slow|drunk|dizzy|hungry|thirsty|weary|lame|mad|insane|berserk|immune|ready|safe|held|hurt"
    r"|caught|spent|lost|gone|unaware|aware|airborne|ethereal|incorporeal|down|out)"
)
_PREPOSITION = r"(?:on|in|under|at|off|out|up|down|to|by|of|for|with|from|against|a|an|the|and)"
_STATE = re.compile(
    rf"(?:\w+ly |half |not )?(?:{_ADJECTIVE}(?: {_PREPOSITION}\b.*)?|(?:on|in|under|at|off|out|behind) .*)",
    re.IGNORECASE,
)
MODAL = re.compile(r"(may|might|must|cannot|can't|can) ")
_NOUNS = re.compile(r"(?:speed|greed|need|steed|bleed|bless|blessing|warning|\w*thing|string|sting|initiative)\b", re.I)


def label_in(program: Program, routine: Routine, name: str) -> str:
    """A variable's name for people. A label on a field of the same name serves for it too."""
    for fields in (routine.inputs, routine.outputs, program.options, program.characters.sheet):
        if (field := fields.get(name)) and field.label:
            return field.label
    return program.label_of(name)


class Labels(dict[str, str]):
    """Those of one routine's variables, each found when it is first wanted."""

    def __init__(self, program: Program, routine: Routine) -> None:
        self._program = program
        self._routine = routine

    def __missing__(self, name: str) -> str:
        return self.setdefault(name, label_in(self._program, self._routine, name))


def condition_label(program: Program, name: str) -> str:
    return program.characters.conditions[name].label


def field_label(program: Program, path: Sequence[str], called: str = "") -> str:
    """A sheet's `armour.body` is "body armour", and a condition's `dying.failures` is "failures (dying)".

    `called` is a character's own name for a feature.
    """
    rules, (first, *deeper) = program.characters, path
    if first in rules.sheet:
        labels, fields = [program.label_of(first, rules.sheet[first])], rules.sheet[first].type.fields
    else:
        labels, fields = [called or condition_label(program, first)], rules.conditions[first].fields
        labels = [f"({labels[0]})"] if deeper else labels
    if deeper and first in rules.sheet and rules.sheet[first].type.table:
        return f"{labels[0]} {program.label_of(deeper[-1], fields.get(deeper[-1]))}"
    for name in deeper:
        labels.insert(0, program.label_of(name, fields.get(name)))
        fields = fields[name].type.fields if name in fields else {}
    return " ".join(labels)


def amount_label(program: Program, caption: Caption) -> str:
    """ "Rounds stunned", or "rounds of fever"."""
    if caption.condition not in program.characters.conditions:
        return caption.subject
    label = condition_label(program, caption.condition)
    return f"{caption.subject} {label}" if is_state(label) else f"{caption.subject} of {label}"


def with_object(label: str, fields: Iterable[Value]) -> str:
    """ "May lose", whose one field is a word, is "may lose the hand"."""
    words = [each for each in fields if type(each) is str]
    return f"{label} the {in_words(words[0])}" if len(words) == 1 and MODAL.match(label) else label


def trigger_label(program: Program, trigger: Trigger, variables: Mapping[str, Value], bearer: Character | None) -> str:
    """A feature goes by the bearer's own name for it, and is told from others of its kind by its fields."""
    rules = program.characters
    if trigger.condition is None or trigger.condition == REFILLS:
        return rules.events[trigger.event].label
    if bearer and trigger.condition in rules.played_as:
        held = [each for each in bearer.conditions if each.name == trigger.condition]
        alike = (each for each in held if all(each.fields[name] == variables[name] for name in trigger.outputs))
        return label_of(rules, next(alike, held[0]))
    return with_object(condition_label(program, trigger.condition), map(variables.get, trigger.outputs))


def is_action(routine: Routine) -> bool:
    return POSITION in routine.inputs


def chooses_actions(program: Program, routine: Routine) -> bool:
    """Any dice that it rolls are those of `aim` and `wise`."""
    return routine is program.characters.act or "$chosen" in routine.inputs


def refills_each_round(program: Program, path: Sequence[str]) -> bool:
    """Such a field counts actions, and no one needs telling each time that it comes back."""
    rules = program.characters
    feature = rules.played_as.get(path[0])
    events = feature.refills.get(path[1], ()) if feature and len(path) > 1 else rules.refills.get(path[0], ())
    return any(event in TURN_EVENTS for event in events)


def first_clear(program: Program, names: Iterable[str | None]) -> str | None:
    """The first of these names that says what something is for."""
    for name in names:
        if name and name not in VAGUE:
            name = name.replace("-", "_")
            rest = name.removeprefix("roll_")  # `roll_damage` is for damage, but `roll_on` is not for "on"
            if not reads_as_dice(rest):
                return program.label_of(rest if len(rest) > 4 else name)
    return None


def own_name(program: Program, routines: Iterable[Routine]) -> str | None:
    """That of the first of these procedures or tables whose name is clear; failing that, the plainest word for it."""
    # The callers of a trigger or an action only set it off.
    own = takewhile(lambda each: not (isinstance(each, Trigger) or is_action(each)), routines)
    names = [each.name for each in own if each.name in program.procedures or each.name in program.tables]
    return first_clear(program, names) or (
        program.label_of(max(names[0].split("_"), key=_VAGUE_WORDS.__contains__)) if names else None
    )


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def possessive(owner: str) -> str:
    return f"{owner}'" if owner.startswith("the ") and owner.endswith("s") else f"{owner}'s"


def person(name: object) -> str:
    """A character whom no one named is called after an input, such as `targets_1`."""
    text = str(name)
    if text in ("who", "whom", "self"):
        return "the character"
    return text.replace("_", " ") if text.islower() else text


def in_words(value: Value) -> str:
    kind = type(value)
    if kind is int:
        return str(value) if value >= 0 else f"−{-value}"
    if kind is bool:
        return "yes" if value else "no"
    if kind is str:
        return value.replace("_", " ") if value.isidentifier() else shorten(" ".join(value.split()), 500) or "nothing"
    if kind is tuple or kind is list:
        separator = "; " if value and type(value[0]) in (tuple, Record) else ", "
        more = f", and {len(value) - _MOST_ITEMS} more" if len(value) > _MOST_ITEMS else ""
        return shorten(separator.join(map(_item_in_words, value[:_MOST_ITEMS])), 500) + more or "none"
    if kind is Record:
        return _fields_in_words(value)
    if kind is Who:
        return person(value)
    if kind is Fraction or kind is Dice:
        return as_text(value).replace("-", "−")
    return "none" if value is None else str(getattr(value, "label", value)).replace("_", " ")


def _item_in_words(value: Value) -> str:
    changed = type(value) is TableRow and value.overrides
    return f"{in_words(value)} ({_fields_in_words(value.overrides)})" if changed else in_words(value)


def _fields_in_words(fields: Mapping[str, Value]) -> str:
    said = [f"{in_words(name)} {in_words(value)}" for name, value in fields.items() if not is_blank(value)]
    return shorten(", ".join(said), 500) or "nothing"


def is_blank(value: Value) -> bool:
    """0, no, none, or empty: what goes without saying."""
    return not (value.terms or value.bonus) if type(value) is Dice else not value


def is_state(label: str) -> bool:
    return bool(_STATE.fullmatch(label)) and not _NOUNS.match(label)


def state_of(who: str, label: str) -> str:
    """ "Ada is prone", "Ada has fever" or "Ada cannot run"."""
    return f"{who} {label}" if MODAL.match(label) else f"{who} {'is' if is_state(label) else 'has'} {label}"


def is_bookkeeping(program: Program, path: Sequence[str]) -> bool:
    """An `advanced` condition or a field of one, or an `advanced` field of a feature."""
    if path[0] in program.characters.sheet or (held := program.characters.conditions.get(path[0])) is None:
        return False
    field = held.fields.get(path[1]) if held.is_feature and len(path) > 1 else None
    return held.advanced or bool(field and field.advanced)


def singular(label: str) -> str:
    """For "1 point" and "1 degree of success". Only plain English plurals are known."""
    words = label.split(" ")
    for at, word in enumerate(words):
        if at + 1 == len(words) or words[at + 1] in ("of", "left", "lost") or words[at + 1].endswith(("ed", "en")):
            if word.lower() == "dice":
                words[at] = word[0] + "ie"
            elif word.endswith("ies") and len(word) > 4:
                words[at] = word[:-3] + "y"
            elif word.endswith(("sses", "shes", "tches", "xes", "nuses")):
                words[at] = word[:-2]
            elif word.endswith("s") and not word.endswith(("ss", "us", "is", "os", "as", "'s")) and len(word) > 3:
                words[at] = word[:-1]
            break
    return " ".join(words)
