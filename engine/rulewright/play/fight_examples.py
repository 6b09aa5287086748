"""The figures of a whole fight that an example can pin, as in `odds: {wins.squad: {min: 55%}}`."""

from rulewright.characters.roster import character_called, match_character
from rulewright.characters.state import Cast
from rulewright.compiler.program import Example, Program
from rulewright.language.fields import BOOLEAN, INTEGER, Type
from rulewright.language.inputs import match_name
from rulewright.language.nodes import Map, Node, map_at, section, text_at
from rulewright.language.problems import Fault, nearest, quoted, suggest, swapping

from .tactics import fight_rule

_ALONE = {"draw": BOOLEAN, "undecided": BOOLEAN, "rounds": INTEGER}
_OF_SOMEONE = {"wins": BOOLEAN, "losses": INTEGER, "out": BOOLEAN}


def is_fight_example(program: Program, example: Example) -> bool:
    node = example.node
    if example.procedure or example.table or not (program.fight or "sides" in node):
        return False
    if not any(name in _ALONE or name.partition(".")[0] in _OF_SOMEONE for name in section(node, "odds")):
        return False
    fight_rule(program)
    if "then" in node:
        raise Fault("a fight starts from the characters as they are given", "take then away")
    return True


def fight_figure(cast: Cast, written: str) -> tuple[str, Type] | None:
    """Its name as it is declared, and its type. None if it is not one of a fight's own."""
    kind, _, whose = written.partition(".")
    if written in _ALONE:
        return str(written), _ALONE[written]
    if kind not in _OF_SOMEONE:
        return None
    sides = list(dict.fromkeys(each.side or name for name, each in cast.characters.items()))
    if not whose:
        first = next(iter(cast.characters if kind == "out" else sides), "name")
        raise Fault(f"{kind} does not say whose", f"write it like {kind}.{first}")
    found = character_called(whose, cast.characters) if kind == "out" else match_name(whose, sides)
    if found is None:
        raise Fault(f"there is no side called {quoted(whose)}", suggest(whose, sides))
    return f"{kind}.{found}", _OF_SOMEONE[kind]


def check_not_misspelt(cast: Cast, written: str) -> None:
    kind, dot, whose = written.partition(".")
    if dot and not match_character(kind, cast.characters) and (meant := nearest(kind, _OF_SOMEONE, 0.8)):
        raise Fault(f"there is no figure {quoted(written)}", swapping(written, f"{meant}.{whose}"))


def by_value(chances: Node, wanted: Type) -> Map:
    """A chance that stands alone is that of true."""
    if isinstance(chances, Map) and (wanted.kind in ("text", "any") or not chances.keys() <= {"min", "max"}):
        return chances
    if wanted.kind != "boolean":
        raise Fault("say what this is the chance of", "write it like {3: 25%}, or {mean: {min: 2, max: 4}}")
    return map_at(chances.place, {text_at("true", chances.place): chances})
