"""The game's vocabulary, and the pieces of pattern that are built from it."""

import re
from fractions import Fraction

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")
CREATURE_TYPE = (
    "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead"
)
DAMAGE_TYPE = "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder"
CONDITION = (
    "blinded|charmed|deafened|frightened|grappled|incapacitated|invisible|paralyzed|petrified|poisoned|prone"
    "|restrained|stunned|unconscious"
)
SIZE = "|".join(SIZES)
ABILITY = "strength|dexterity|constitution|intelligence|wisdom|charisma"
COUNTS = {
    word: number
    for number, words in enumerate(("a an one once", "two twice", "three", "four", "five", "six", "seven", "eight"), 1)
    for word in words.split()
}
COUNT = "|".join(COUNTS)

DICE = r"\d{1,3}d\d{1,3}(?: ?[-+] ?\d{1,3}(?:d\d{1,3})?)*"
AMOUNT = rf"(?:\d{{1,4}} ?\( ?{DICE} ?\)|{DICE}|\d{{1,4}})"
DAMAGE = rf"{AMOUNT} (?:{DAMAGE_TYPE}) damage"
SOMEONE = r"the [\w' -]{1,40}?"
"""The monster, by whatever name its block gives it."""


def search(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.I)


def words_in(choices: str, text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(rf"\b(?:{choices})\b", text.lower())))


def dice_in(amount: str) -> str | int:
    """`7 (2d6)` is 2d6, and `7` is 7."""
    dice = re.search(DICE, amount)
    return dice[0].replace(" ", "") if dice else int(amount.split()[0])


def mean_of(dice: str | int) -> Fraction:
    terms = re.findall(r"(-?)(\d+)(?:d(\d+))?", str(dice))
    return sum(
        (Fraction(int(sign + count) * (int(sides or 1) + 1), 2) for sign, count, sides in terms), start=Fraction(0)
    )


def sentences(text: str) -> list[str]:
    return [each for each in re.split(r"(?<=\.) (?=[A-Z0-9])", text) if each]
