"""Reads roll columns: their headers, their keys, and the dice that they imply."""

import math
import re
from collections.abc import Sequence

from rulewright.language.expressions.parser import Syntax, parse
from rulewright.language.inputs import PLAIN_DASHES
from rulewright.language.keys import Span, parse_key
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.problems import Fault
from rulewright.language.reach import reach_of

_DIE_IN_HEADER = re.compile(r"(?<![a-z0-9])[0-9]*[dw](?:[0-9]+|%)(?: *[-+] *(?:[0-9]*d)?[0-9]+)*(?![a-z0-9])", re.I)
_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"\d{{1,2}}[-. /]+{_MONTH}(?:[-. /]+\d{{2,4}})?|{_MONTH}[-. /]+\d{{1,4}}(?:,? \d{{4}})?"
    r"|\d{4}[-/.]\d\d?[-/.]\d\d?(?:[ T][\d:.]+Z?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}(?: [\d:]+)?",
    re.I,
)
_USUAL_KEY = re.compile(r"([1-9][0-9]{0,8})(?:-([1-9][0-9]{0,8}))?")
_OPEN_ENDS = ((r" or (?:less|lower|fewer|under|below)", "<={}"), (r" or (?:more|higher|over|above)", "{}+"))
_USUAL_SIDES = (4, 6, 8, 10, 12, 20)
D66 = "1d6 * 10 + 1d6"


def is_date(text: str) -> bool:
    return len(text) < 40 and _DATE.fullmatch(text.strip()) is not None


def read_span(text: str, percentile: bool = True) -> Span | None:
    if usual := _USUAL_KEY.fullmatch(text):
        low, high = int(usual[1]), int(usual[2] or usual[1])
        return Span(low, high) if low <= high else None
    if len(text) > 70:
        return None
    text = re.sub(r'^="(.*)"$|^\'(.*)$', r"\1\2", text.strip().translate(PLAIN_DASHES))
    text = re.sub(r"(?<=\d)(?:[.,]0{1,2})?[.):]?$", "", text)
    for words, spelling in _OPEN_ENDS:
        if found := re.fullmatch(rf"(-?\d+){words}", text, re.I):
            text = spelling.format(found[1])
    if (pair := re.fullmatch(r"(\d+), (\d+)", text)) and int(pair[1]) + 1 == int(pair[2]):
        text = f"{pair[1]}-{pair[2]}"
    if ten := re.fullmatch(r"([1-9])-0", text):
        text = f"{ten[1]}-10"
    try:
        key = parse_key(text, percentile) if re.search("[0-9]", text) else None
    except Fault:
        return None
    return key if isinstance(key, Span) else None


def is_roll(expression: str) -> bool:
    """Whether it is dice and numbers that our language can roll as they stand."""

    def plain(node: Syntax) -> bool:
        if node.kind == "call":
            return (
                node.value in ("floor", "ceil", "round", "abs", "min", "max")
                and bool(node.parts)
                and all(map(plain, node.parts))
            )
        if node.kind == "dice":
            return reach_of(node) is not None
        is_number = node.kind == "constant" and type(node.value) is int
        return is_number or (node.kind in ("binary", "unary") and node.value != "not" and all(map(plain, node.parts)))

    try:
        return plain(parse(expression, DEFAULT_LIMITS))
    except Fault:
        return False


def die_in(header: str) -> str | None:
    if len(header) > 200:
        return None
    if re.search(r"[dD][0-9%F]", header) and is_roll(header):
        written = header.strip()
    elif found := _DIE_IN_HEADER.search(header):
        written = found[0].lower().replace("w", "d")
    else:
        return None
    written = re.sub(r"(?<![0-9a-z)])d", "1d", written.replace("D", "d")).replace("d%", "d100").replace("d00", "d100")
    return written if is_roll(written) else None


def is_d66(spans: Sequence[Span]) -> bool:
    ends = [end for span in spans for end in span]
    return min(ends) == 11 and max(ends) == 66 and all(1 <= end % 10 <= 6 for end in ends)


def roll_for(spans: Sequence[Span], header: str | None) -> tuple[str, bool]:
    """The roll, and whether it is a guess that is worth a remark."""
    if is_d66(spans) and header in (None, "1d66"):
        return D66, False
    ends = [int(end) for span in spans for end in span if math.isfinite(end)]
    low, high = min(ends), max(ends)
    if header:
        return f"{header} - 1" if low == 0 and header == f"1d{high + 1}" else header, False
    if low == 1:
        return f"1d{high}", False
    if 1 < low <= 4 and high % low == 0 and high // low in _USUAL_SIDES:
        return f"{low}d{high // low}", True
    return f"1d{high - low + 1} {'+' if low > 0 else '-'} {abs(low - 1)}", low != 0


def reach(roll: str) -> list[Span] | None:
    return reach_of(parse(roll, DEFAULT_LIMITS))
