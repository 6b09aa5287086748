"""Reads whom an attack or a save is aimed at: "each creature in a 15-foot Cone", "one prone target"."""

import re
from typing import NamedTuple

from .clauses import Fields, Read
from .words import CONDITION, COUNT, COUNTS, CREATURE_TYPE, SIZE, search, sentences, words_in

_AREAS = (
    ("cone", r"(\d+)[- ]foot cone"),
    ("line", r"(\d+)[- ]foot[- ](?:long,? (?:and )?\d+-foot[- ]wide )?line|line (?:of \w+ )?that is (\d+) feet long"),
    ("sphere", r"(\d+)[- ]foot[- ]radius"),
    ("cube", r"(\d+)[- ]foot cube"),
    ("emanation", r"(\d+)[- ]foot emanation|\b(?:each|any|every) (?!of )[^.]*?within (\d+) f(?:ee)?t"),
)
_MONSTER = r"(?:the (?!that )[\w-]+(?: [\w-]+){0,2}?|it|itself)"
_SPARED = rf"(?:isn't an? |non-)(?:{CREATURE_TYPE})\b"
_SEVERAL = rf"\b(?:up to )?({COUNT}) (?=creatures|targets|enemies)"
_HOLDS = rf"\([\w ]+ can have (?:only|up to) ({COUNT}) creatures? swallowed at a time\)"
# These phrases, and the plain words after them, are all that can be played or that make no difference with no map.
_KNOWN = "|".join(
    (
        _SPARED,
        _SEVERAL,
        _HOLDS,
        rf"\b(?:{CONDITION})(?: by {_MONSTER}(?=$|[,.]| \(| within| or| and))?",
        rf"\b(?:{SIZE}) or smaller",
        rf"\bcan (?:see|hear) (?:the|its) [\w'-]+(?: true form)?|\b{_MONSTER} can see|\bthe [\w -]+'s",
        rf"\b(?:feet of|originating from) {_MONSTER}(?=$|[,.]| \(| that| and| at| takes)",
        rf"whose space {_MONSTER} enters(?: for the first time during this move)?",
        r"and each object that isn't being worn or carried|starts its turn|centered on|\d+(?:/\d+)?",
    )
)
_PLAIN = """
    a an one each any every the that this it its is are has and or of in at to within can see hear aware choice other
    creature creatures target targets enemy hostile willing condition reach range feet ft foot long wide high radius
    cone line sphere cube cylinder emanation area aura space destination point originating from then
"""
_PLAIN_WORDS = frozenset(_PLAIN.split())
_PROVISO = rf"\b(?:if|unless|only|provided|while|when|whenever|after|two|three|four|five|{CONDITION})\b"


class Whom(NamedTuple):
    area: Fields
    number: int | None
    """None if it is everyone in some place."""
    limits: Fields
    """What a target must be."""
    holds: int
    """How many it can have swallowed."""
    is_understood: bool


def area_in(text: str) -> Fields:
    for shape, pattern in _AREAS:
        if found := search(pattern, text):
            return {"area": shape, "feet": int(next(filter(None, found.groups())))}
    return {}


def read_whom(text: str) -> Whom:
    text = text.strip()
    rest = set(re.findall(r"[a-z']+", re.sub(_KNOWN, " ", text, flags=re.I).lower())) - _PLAIN_WORDS
    size, holds = search(rf"({SIZE}) or smaller", text), search(_HOLDS, text)
    several = search(_SEVERAL, text.partition("(")[0])
    is_denied = any(word in ("not", "no", "non", "without", "unless") or word.endswith("n't") for word in rest)
    limits = {
        "size": size and size[1].lower(),
        "only_if": None if is_denied else words_in(CONDITION, text),
        "spares": words_in(CREATURE_TYPE, " ".join(re.findall(_SPARED, text, re.I))),
    }
    return Whom(
        area_in(text),
        COUNTS[several[1].lower()] if several else None if search(r"\b(each|any|every)\b", text) else 1,
        {key: value for key, value in limits.items() if value},
        COUNTS[holds[1].lower()] if holds else 1,
        not rest,
    )


def read_lead(text: str) -> Read:
    """The sentences before a save. They set the scene, unless they hold provisos."""
    held = search(rf"\b(?:an? (?:({SIZE}) or smaller )?creature|creatures) (grappled|charmed) by it\b", text)
    fields = {"size": held[1] and held[1].lower(), "only_if": [held[2].lower()]} if held else {}
    unread = [each for each in sentences(text) if search(_PROVISO, each.replace(held[0], "") if held else each)]
    return Read({key: value for key, value in fields.items() if value}, unread)
