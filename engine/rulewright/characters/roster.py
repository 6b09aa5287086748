"""Who is there, and who fights whom."""

from collections.abc import Iterable, Iterator

from rulewright.language.budget import budget
from rulewright.language.expressions.registry import built_in
from rulewright.language.fields import CHARACTER, TEXT, Type
from rulewright.language.inputs import match_name
from rulewright.language.problems import Fault, folded, quoted, suggest
from rulewright.language.values import Number, Record, Value, Who

from .sheets import is_out, worked_out
from .state import Cast

_CHARACTERS = Type("list", of=CHARACTER)


@built_in(
    "everyone()", "All who are still in the fight, in turn order.", "everyone", (), _CHARACTERS, reads=("roster",)
)
def everyone(cast: Cast) -> tuple[Who, ...]:
    budget().spend(len(cast.characters))
    return tuple(Who(name) for name in cast.characters.entries if not is_out(cast, name))


@built_in(
    "foes(character)",
    "Those of other sides who are still in the fight.",
    "{0}'s foes",
    (CHARACTER,),
    _CHARACTERS,
    reads=("roster", "defeated"),
)
def foes(cast: Cast, who: Who) -> tuple[Who, ...]:
    own = side(cast, who)
    budget().spend(len(cast.characters))
    return tuple(
        Who(name)
        for name, other in cast.characters.entries.items()
        if (name != who.name if own is None else other.side != own) and not is_defeated(cast, name)
    )


@built_in(
    "allies(character)", "The others of the same side.", "{0}'s allies", (CHARACTER,), _CHARACTERS, reads=("roster",)
)
def allies(cast: Cast, who: Who) -> tuple[Who, ...]:
    own = side(cast, who)
    budget().spend(len(cast.characters))
    return tuple(
        Who(name)
        for name, other in cast.characters.entries.items()
        if own is not None and other.side == own and name != who.name and not is_out(cast, name)
    )


@built_in(
    "side(character)",
    "The name of the character's side.",
    "{0}'s side",
    (CHARACTER,),
    TEXT._replace(optional=True),
    reads=("side",),
)
def side(cast: Cast, who: Who) -> str | None:
    return cast.character(who).side


def is_defeated(cast: Cast, name: str) -> bool:
    """Whoever is out has lost the fight too."""
    test = cast.rules.defeated_when
    return is_out(cast, name) or bool(test and worked_out(cast, Who(name), test))


def match_character(typed: object, names: Iterable[str]) -> str | None:
    """`ork_1` and `ork1` both find Ork 1."""
    if name := match_name(typed, names):
        return name
    squeezed = folded(str(typed)).replace("_", "")
    near = [name for name in names if folded(name).replace("_", "") == squeezed]
    return near[0] if len(near) == 1 else None


def character_called(typed: object, names: Iterable[str]) -> str:
    if name := match_character(typed, names):
        return name
    raise Fault(f"there is no character called {quoted(typed)}", suggest(str(typed), names), "unknown-name")


def matched(cast: Cast, value: Value, may_come_later: bool = False) -> Value:
    """A value that a person typed, with each character in it checked and named as the encounter names them."""
    if type(value) is Who:
        stays = may_come_later and not match_character(value.name, cast.characters)
        return value if stays else Who(character_called(value.name, cast.characters))
    if type(value) is tuple:
        return tuple(matched(cast, each, may_come_later) for each in value)
    if type(value) is Record:
        return Record({name: matched(cast, each, may_come_later) for name, each in value.entries.items()})
    return value


def named_in(value: Value) -> Iterator[str]:
    if type(value) is Who:
        yield value.name
    elif type(value) is tuple or type(value) is Record:
        for each in value.entries.values() if isinstance(value, Record) else value:
            if type(each) is not int:
                yield from named_in(each)


def forgetting(value: Value, who: Who) -> Value:
    """The value with a character taken out of its lists, and none wherever else they stood."""
    if type(value) is tuple:
        return tuple(forgetting(each, who) for each in value if each != who)
    if type(value) is Record:
        return Record({name: forgetting(each, who) for name, each in value.entries.items()})
    return None if value == who else value


def rollers(cast: Cast, by_side: bool) -> tuple[Who, ...]:
    """Who rolls for the order: everyone, or for each side the first who is not defeated."""
    if not by_side:
        return tuple(map(Who, cast.characters))
    return tuple(Who(min(names, key=lambda name: is_defeated(cast, name))) for names in _sides(cast))


def ranked(cast: Cast, by_side: bool, numbers: tuple[Number, ...]) -> Cast:
    """Given what each of the `rollers` got. The highest go first, and those who tie stay as they stood."""
    groups = _sides(cast) if by_side else [[name] for name in cast.characters]
    rolled = {name: number for names, number in zip(groups, numbers, strict=True) for name in names}
    if any(each.initiative is not None for each in cast.characters.values()):
        cast = cast.with_characters(
            {name: each._replace(initiative=rolled[name]) for name, each in cast.characters.items()}
        )
    return cast.in_order(sorted(rolled, key=rolled.__getitem__, reverse=True))


def _sides(cast: Cast) -> list[list[str]]:
    """Whoever has no side is one of their own."""
    sides: dict[object, list[str]] = {}
    for name, character in cast.characters.entries.items():
        sides.setdefault(character.side or Who(name), []).append(name)
    return list(sides.values())
