"""Actions on an encounter, which comes with each request and goes back changed."""

from collections.abc import Callable
from typing import Any

from rulewright import Encounter, Error, Result
from rulewright.api.encounters import format as encounter_format
from rulewright.api.encounters.encounter import history_of
from rulewright.api.encounters.titles import title_of
from rulewright.api.fights.files import FightFile
from rulewright.compiler.loading import shipped
from rulewright.frontends.server import requests
from rulewright.frontends.server.calls import Call, arguments
from rulewright.frontends.server.replies import EncounterReply, UndoReply
from rulewright.language.inputs import match_name
from rulewright.language.problems import quoted, suggest

from .playing import as_asked


def opened(call: Call, body: requests.EncounterRequest) -> Encounter:
    data = body["encounter"]
    if "source" in body:
        return Encounter.from_json(data, call.draft(body["source"]))
    match data:
        case {"format": encounter_format.FORMAT, "ruleset": {"source": str(source), "bundled": False}}:
            return Encounter.from_json(data, call.draft(source))
        case {"format": encounter_format.FORMAT, "ruleset": {"id": str(ruleset_id)}}:
            return Encounter.from_json(data, call.served(ruleset_id))
    return Encounter.from_json(data)  # which says how it is damaged, or that it is too new


def _reply(encounter: Encounter) -> EncounterReply:
    titles = [title_of(history_of(encounter).program, entry["action"]) for entry in history_of(encounter).entries]
    return {"encounter": encounter.to_json(), "view": encounter.show(), "notices": encounter.notices, "titles": titles}


def _after(action: Callable[..., object], call: Call, body: Any) -> EncounterReply:
    encounter = opened(call, body)
    result = action(encounter, **arguments(body))
    return {**_reply(encounter), "result": as_asked(result, body)} if isinstance(result, Result) else _reply(encounter)


def new(call: Call, body: requests.NewEncounterRequest) -> EncounterReply:
    """Start an encounter: empty, from a sample fight, or with a party."""
    encounter = _sample(call, body) if "fight" in body else Encounter(call.rules(body), body.get("options"))
    if "party" in body:
        encounter.add_party(body["party"])
    return _reply(encounter)


def _sample(call: Call, body: requests.NewEncounterRequest) -> Encounter:
    samples = shipped.bundled_fights()
    if (name := match_name(body["fight"], samples)) is None:
        raise Error(f"there is no sample fight {quoted(body['fight'])}; {suggest(body['fight'], samples)}", "not-found")
    sample = FightFile(samples[name], body.get("options"))
    rules = call.rules(body) if "ruleset" in body or "source" in body else call.served(sample.ruleset.id)
    return sample.encounter(rules)


def show(call: Call, body: requests.EncounterRequest) -> EncounterReply:
    """Open an encounter."""
    return _reply(opened(call, body))


def add(call: Call, body: requests.AddRequest) -> EncounterReply:
    """Add a character, or copies of one."""
    return _after(Encounter.add, call, body)


def party(call: Call, body: requests.PartyRequest) -> EncounterReply:
    """Add several characters."""
    return _after(Encounter.add_party, call, body)


def edit(call: Call, body: requests.EditRequest) -> EncounterReply:
    """Change a character's sheet or side."""
    return _after(Encounter.edit, call, body)


def remove(call: Call, body: requests.RemoveRequest) -> EncounterReply:
    """Remove a character."""
    return _after(Encounter.remove, call, body)


def options(call: Call, body: requests.OptionsRequest) -> EncounterReply:
    """Change the ruleset's options from here on."""
    return _after(Encounter.set_options, call, body)


def order(call: Call, body: requests.OrderRequest) -> EncounterReply:
    """Set the turn order."""
    return _after(Encounter.set_order, call, body)


def roll_order(call: Call, body: requests.RollOrderRequest) -> EncounterReply:
    """Roll the turn order."""
    return _after(Encounter.roll_order, call, body)


def run(call: Call, body: requests.EncounterRunRequest) -> EncounterReply:
    """Run a procedure on its characters."""
    return _after(Encounter.run, call, body)


def act(call: Call, body: requests.ActRequest) -> EncounterReply:
    """Take one of a character's actions."""
    return _after(Encounter.act, call, body)


def apply(call: Call, body: requests.ApplyRequest) -> EncounterReply:
    """Apply a condition."""
    return _after(Encounter.apply, call, body)


def end(call: Call, body: requests.EndRequest) -> EncounterReply:
    """Remove a condition."""
    return _after(Encounter.remove_condition, call, body)


def next_turn(call: Call, body: requests.NextRequest) -> EncounterReply:
    """End the turn, and start the next."""
    return _after(Encounter.next_turn, call, body)


def auto(call: Call, body: requests.TurnRequest) -> EncounterReply:
    """Play the turn under way by the ruleset's tactics."""
    return _after(Encounter.play_turn, call, body)


def event(call: Call, body: requests.EventRequest) -> EncounterReply:
    """Raise an event."""
    return _after(Encounter.event, call, body)


def wait(call: Call, body: requests.WaitRequest) -> EncounterReply:
    """Let time pass."""
    return _after(Encounter.wait, call, body)


def undo(call: Call, body: requests.EncounterRequest) -> UndoReply:
    """Take back the last action."""
    encounter = opened(call, body)
    undone = encounter.undo()
    return {
        **_reply(encounter),
        "undone": undone,
        "message": f"Undone: {title_of(history_of(encounter).program, undone)}",
    }
