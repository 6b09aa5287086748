"""What rulesets and drafts offer, what is wrong with them, and what can be made from them."""

from rulewright import Limits
from rulewright.api.loading import load_text
from rulewright.api.rulesets import program_of
from rulewright.api.testing import run_examples
from rulewright.frontends.server.calls import Call, LibraryCall
from rulewright.frontends.server.library import Entry
from rulewright.frontends.server.replies import (
    DescribedRuleset,
    Examples,
    Handout,
    Health,
    Problems,
    Rulesets,
    RulesetSummary,
)
from rulewright.frontends.server.requests import DraftRequest, HandoutRequest, Rules
from rulewright.reports.catalogue import RulesetDescription
from rulewright.reports.handout import handout
from rulewright.reports.listing import FileHead, by_system, kind_of
from rulewright.version import VERSION


def health(call: Call, body: None) -> Health:
    """Whether the server is up."""
    return {"status": "ok", "version": VERSION}


def listing(call: LibraryCall, body: None) -> Rulesets:
    """The rulesets that are served, and the same grouped by system."""
    bundled, found = call.library.bundled, list[RulesetSummary]()
    heads = {each["id"]: each for each in bundled["rulesets"]}
    systems = {
        name: each["id"]
        for each in bundled["systems"]
        for name in (each["id"], each["kit"] or "", *each["house_rules"])
    }
    for name, entry in call.library.everything().items():
        head: FileHead | RulesetDescription
        if entry.is_bundled:
            head = heads[name]
        elif entry.served:
            head, systems[name] = entry.served.description, entry.served.description["system"]
        else:
            head, systems[name] = FileHead(id=name, name=name, version=None, description=None, extends=None), name
        found.append(_summary(entry, head, systems[name]))
    return {"rulesets": found, "systems": by_system({each["id"]: each["name"] for each in found}, systems.__getitem__)}


def _summary(entry: Entry, head: FileHead | RulesetDescription, system: str) -> RulesetSummary:
    extends = head["extends"] or []
    return {
        "id": head["id"],
        "name": head["name"],
        "version": head["version"],
        "description": (head["description"] or "").strip(),
        "extends": [extends] if isinstance(extends, str) else extends,
        "system": system,
        "kind": kind_of(entry.id, system),
        "bundled": entry.is_bundled,
        "problems": [each.to_json() for each in entry.problems],
    }


def describe(call: LibraryCall, body: None) -> DescribedRuleset:
    """A ruleset's options, procedures, tables, sheet, conditions and stock characters."""
    entry = call.library.find(call.path["id"])
    problems = [each.to_json() for each in entry.problems]
    return {**entry.usable().description, "bundled": entry.is_bundled, "problems": problems}


def describe_draft(call: Call, body: DraftRequest) -> DescribedRuleset:
    """What a draft offers."""
    rules = call.draft(body["source"])
    return {**rules.describe(), "bundled": False, "problems": [each.to_json() for each in rules.problems]}


def check(call: Call, body: DraftRequest) -> Problems:
    """Every problem in a draft."""
    return {"problems": [each.to_json() for each in load_text(body["source"], "draft", Limits(), whole=True).problems]}


def examples(call: Call, body: Rules) -> Examples:
    """Run the examples of a ruleset or a draft."""
    outcomes = run_examples(program_of(call.rules(body))).outcomes
    return {
        "examples": [
            {"name": name, "file": file, "line": line, "status": status, "differences": differences}
            for name, file, line, status, differences in outcomes
        ]
    }


def players_handout(call: Call, body: HandoutRequest) -> Handout:
    """A players' handout of a ruleset or a draft."""
    program = program_of(call.rules(body))
    return {"text": handout(program, body["to"], program.default_options, short=body.get("short", False))}
