"""Reads all the stat blocks in a file."""

from collections.abc import Container

from rulewright.language.problems import Fault, quoted
from rulewright.readers.found import Findings, FoundCharacter, as_key

from .blocks import as_stream, find_blocks, has_signs
from .monsters import read_monster, summary
from .spells import PEACEFUL

_WHOLE = "a stat block runs from its name, size and type to the end of its last action; paste all of it"


def read_stat_blocks(text: str, file: str, features: Container[str], findings: Findings) -> bool:
    """False if the text has nothing of a stat block in it. `features` holds the names that the ruleset has."""
    stream = as_stream(text)
    blocks = list(find_blocks(stream, lambda name: as_key(name) in features or as_key(name) in PEACEFUL))
    if not blocks and not has_signs(stream):
        return False
    if "multiattack" not in features:
        hint = "import it for the ruleset fifth-edition-srd (--extends fifth-edition-srd)"
        raise Fault("this is a stat block, which only a ruleset with monsters' features can play", hint, "bad-table")
    if not blocks:
        message = 'this is part of a stat block, with no line such as "Large Giant" just above its Armor Class'
        raise Fault(message, _WHOLE, "bad-table")
    found, faults = len(findings.characters), []
    for block in blocks:
        try:
            monster = read_monster(block, features)
        except Fault as fault:
            faults.append(f"the stat block {quoted(block.name) + ' ' if block.name else ''}{fault.message}")
            continue
        findings.characters.append(FoundCharacter(file, monster.name, monster.sheet, summary(monster)))
    if len(findings.characters) == found:
        raise Fault(faults[0], _WHOLE, "bad-table")
    for message in faults:
        findings.remark(file, "left out", message)
    return True
