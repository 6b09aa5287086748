"""Datasworn oracles, versions 0.0.10 and 0.1.0."""

import re
from collections.abc import Iterator
from typing import Any

from rulewright.language.keys import Span
from rulewright.language.problems import counted, listed, quoted

from .found import Findings, FoundRow, FoundTable, FurtherRoll
from .foundry import whole
from .rolls import is_roll, roll_for

_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_EMPHASIS = re.compile(r"(\*\*|__)(.+?)\1")
_TEXTS = ("text", "text2", "text3")
_OTHER_CONTENT = (
    "moves",
    "assets",
    "npcs",
    "atlas",
    "truths",
    "rarities",
    "delve_sites",
    "site_themes",
    "site_domains",
)


def is_datasworn(data: Any) -> bool:
    return isinstance(data, dict) and ("datasworn_version" in data or "oracle_type" in data or "oracles" in data)


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _mappings(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _plain(text: Any) -> str:
    return _EMPHASIS.sub(r"\2", _LINK.sub(r"\1", str(text or ""))).strip()


def read_package(data: dict[str, Any], file: str, findings: Findings) -> None:
    _credit(data, findings)
    for path, oracle in _oracles(data, ()):
        _credit(_mapping(oracle.get("_source")), findings)
        _read_oracle(oracle, "_".join(path), file, findings)
    if others := [key for key in _OTHER_CONTENT if data.get(key)]:
        findings.remark(file, "its top", f"only oracles are imported, so its {listed(others)} were left out")


def _credit(source: dict[str, Any], findings: Findings) -> None:
    authors = ", ".join(str(each.get("name")) for each in _mappings(source.get("authors")))
    written = {
        "title": source.get("title"),
        "author": authors,
        "address": source.get("url"),
        "licence": source.get("license"),
    }
    credit = {key: str(value) for key, value in written.items() if value}
    if credit and credit not in findings.credits:
        findings.credits.append(credit)


def _oracles(node: dict[str, Any], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    if isinstance(node.get("rows"), list):
        yield path, node
    for part in ("oracles", "contents", "collections"):
        for key, child in _mapping(node.get(part)).items():
            yield from _oracles(_mapping(child), (*path, str(key)))


def _read_oracle(oracle: dict[str, Any], name: str, file: str, findings: Findings) -> None:
    title, rows = str(oracle.get("name") or name), _mappings(oracle["rows"])
    own, name = str(oracle.get("_id") or name), name or title
    texts = [key for key in _TEXTS if key == "text" or any(row.get(key) for row in rows)]
    columns = [str(_mapping(oracle.get("column_labels")).get(key) or key) for key in texts]
    description = _plain(oracle.get("summary") or oracle.get("description"))
    table = FoundTable(file, title, columns, [], description=description, ids=(own,), name=name)
    for number, row in enumerate(rows, 1):
        where, ends = f"{name}, row {number}", _mapping(row.get("roll")) or row
        low, high = whole(ends.get("min")), whole(ends.get("max"))
        if low is None or high is None:
            findings.remark(file, where, f"{quoted(_plain(row.get('text')))} cannot be rolled, so it was left out")
            continue
        found = FoundRow(Span(min(low, high), max(low, high)), [[_plain(row.get(key))] for key in texts], where)
        for further in _mappings(row.get("oracle_rolls")):
            _further_roll(further, own, found, file, findings)
        table.rows.append(found)
    links = sum(len(_LINK.findall(str(row.get(key)))) for row in rows for key in texts)
    lost = [counted(links, "link") + " (the words stay)"] if links else []
    lost += [f"the rows' {key}s" for key in ("icon", "template") if any(row.get(key) for row in rows)]
    lost += [f"its {key.replace('_', ' ')}" for key in ("match", "recommended_rolls", "suggestions") if oracle.get(key)]
    if lost:
        findings.remark(file, name, f"not carried over: {listed(lost)}")
    if table.rows:
        dice = str(oracle.get("dice") or "1d100")
        table.roll = (
            dice if is_roll(dice) else roll_for([row.key for row in table.rows if isinstance(row.key, Span)], None)[0]
        )
        if table.roll != dice:
            findings.remark(file, name, f"the dice {quoted(dice)} cannot be rolled here, so {table.roll} stands in")
        findings.tables.append(table)


def _further_roll(further: dict[str, Any], own: str, row: FoundRow, file: str, findings: Findings) -> None:
    target, dice = str(further.get("oracle") or own), str(further.get("dice") or "")
    if str(further.get("auto")).lower() != "true":
        findings.remark(
            file, row.where, f"the source leaves its further roll on {target} to the player, so it is not made"
        )
        return
    duplicates = further.get("duplicates", "reroll")
    if duplicates == "make_it_worse":
        findings.remark(file, row.where, "a repeated result is kept; making it worse is left to the player")
    if dice and (duplicates == "reroll" or not is_roll(dice)):
        findings.remark(file, row.where, f"its further roll uses other dice ({dice}), so repeats are not rolled again")
    times = max(1, whole(further.get("number_of_rolls")) or 1)
    row.further.append(FurtherRoll(target, times, duplicates == "reroll" and not dice, dice if is_roll(dice) else None))
