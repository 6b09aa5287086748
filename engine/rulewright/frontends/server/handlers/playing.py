"""One run of a procedure, a table or dice."""

import rulewright
from rulewright.api.rulesets import program_of
from rulewright.explanation import explain
from rulewright.frontends.server.calls import Call, arguments
from rulewright.frontends.server.requests import DraftRollRequest, DraftRunRequest, Rolling, RollRequest, RunRequest
from rulewright.play.recording import Recording
from rulewright.play.runs import play
from rulewright.play.tasks import find_procedure, make_task
from rulewright.types import ResultJson


def as_asked(result: rulewright.Result, body: Rolling) -> ResultJson:
    return result.to_json(body["include"]) if "include" in body else result.to_json()


def run(call: Call, body: RunRequest) -> ResultJson:
    """Run a procedure."""
    # This is Ruleset.run, but recorded as it goes: the busiest route should not play each run twice.
    program, given = program_of(call.served(call.path["id"])), arguments(body)
    procedure = find_procedure(program, call.path["name"])
    task = make_task(program, procedure, given.pop("inputs", None), given.pop("options", None))
    recorder = None if body.get("include") == [] else Recording(program)
    return as_asked(play(task, **given, recorder=recorder, explainer=explain), body)


def roll_table(call: Call, body: RunRequest) -> ResultJson:
    """Roll on a table."""
    return as_asked(call.served(call.path["id"]).roll(call.path["name"], **arguments(body)), body)


def roll_dice(call: Call, body: RollRequest) -> ResultJson:
    """Roll dice."""
    return as_asked(rulewright.roll(**arguments(body)), body)


def run_draft(call: Call, body: DraftRunRequest) -> ResultJson:
    """Run a draft's procedure."""
    return as_asked(call.draft(body["source"]).run(**arguments(body)), body)


def roll_draft(call: Call, body: DraftRollRequest) -> ResultJson:
    """Roll on a draft's table."""
    return as_asked(call.draft(body["source"]).roll(**arguments(body)), body)
