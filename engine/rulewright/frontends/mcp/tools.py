"""The tools. Each sends its arguments to a route or two, and keeps what is worth reading of the reply."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any, NamedTuple, Required, get_type_hints

from pydantic import Field
from typing_extensions import TypedDict

from rulewright import Error, Ruleset
from rulewright.api.rulesets import program_of
from rulewright.editing.names import description_of
from rulewright.editing.yaml_edits import as_written
from rulewright.frontends.server import requests
from rulewright.frontends.server.routes import OPERATIONS
from rulewright.language.inputs import match_name
from rulewright.language.nodes import Map, Seq
from rulewright.language.problems import quoted, suggest

_MOST_ITEMS = 60
_DESCRIBED = ("procedures", "tables", "options", "functions")


class Routes(NamedTuple):
    send: Callable[..., Awaitable[Any]]
    """Takes a route's path, its body, and the path's parameters by name."""
    rules: Callable[[requests.Rules], Ruleset]


class NoArguments(TypedDict):
    pass


class ReadArguments(requests.Rules, total=False):
    name: Annotated[str, Field(description="A procedure, table, feature, character or the like. Left out, an index.")]


class RunArguments(requests.Rules, requests.RunRequest):
    procedure: str


class OddsArguments(requests.Rules, requests.OddsRequest):
    procedure: Required[Annotated[str, Field(description="A procedure or a table.")]]


def _asked_of_fights() -> dict[str, Any]:
    route = next(each for each in OPERATIONS if each.path == "/v1/encounters/fight")
    hints = get_type_hints(route.request_type, include_extras=True)
    return {key: hint for key, hint in hints.items() if key not in ("encounter", "source")}


_SETS_UP = get_type_hints(requests.NewEncounterRequest, include_extras=True)
_SIDES = Annotated[
    requests.Values, Field(description='Sheets by side and name: {"orks": {"Ork": {"like": "ork", "copies": 3}}}.')
]
FightArguments = TypedDict("FightArguments", {**_SETS_UP, "sides": _SIDES, **_asked_of_fights()}, total=False)  # type: ignore[misc]


async def list_rulesets(routes: Routes, given: NoArguments) -> object:
    """The rulesets that can be read, played or extended, and the sample fights."""
    listing = await routes.send("/v1/rulesets", None)
    return {
        "rulesets": {
            each["id"]: each["name"] + " (has problems)" * bool(each["problems"]) for each in listing["rulesets"]
        },
        "fights": [fight["id"] for system in listing["systems"] for fight in system["fights"]],
    }


async def read_rules(routes: Routes, given: ReadArguments) -> object:
    """An index of a ruleset, or one entry's YAML. Read a procedure for its ids and variables before changing it."""
    tree = program_of(routes.rules(given)).tree
    parts = {part: node for part, node in tree.items() if isinstance(node, Map) and part not in ("source", "labels")}
    if "name" not in given:
        return {
            part: {name: description_of(each).partition(". ")[0] for name, each in node.items()}
            if part in _DESCRIBED
            else ", ".join(node)
            for part, node in parts.items()
        }
    found = [(part, node, name) for part, node in parts.items() if (name := match_name(given["name"], node))]
    if not found:
        names = [name for node in parts.values() for name in node]
        raise Error(
            f"there is nothing called {quoted(given['name'])}; {suggest(given['name'], names, 'read the index')}"
        )
    return "\n".join(f"# under {part}:\n{_without_examples(node, name)}" for part, node, name in found)


def _without_examples(holder: Map, name: str) -> str:
    """But for the first, which shows what inputs look like."""
    node = holder[name]
    if isinstance(node, Map) and len(node.get("examples", ())) > 1:
        node = Map({**node, node.key("examples"): Seq(node["examples"][:1])})
    return as_written(node, holder.key(name))


async def check(routes: Routes, given: requests.DraftRequest) -> object:
    """Every problem in a draft, with its line and a hint. Mend warnings too: they often mean that it does nothing."""
    return await routes.send("/v1/check", given)


async def test(routes: Routes, given: requests.Rules) -> object:
    """Run the examples. One of the base's that the house rules alter is "changed", and not a failure."""
    examples = (await routes.send("/v1/test", given))["examples"]
    others = [each for each in examples if each["status"] != "passed"]
    return {
        "passed": len(examples) - len(others),
        "others": sorted(others, key=lambda each: each["status"] != "failed"),
    }


async def _of_procedure(routes: Routes, verb: str, given: dict[str, Any]) -> Any:
    if ("source" in given) == ("ruleset" in given):
        raise Error("give either ruleset or source")
    if "source" in given:
        return await routes.send(f"/v1/drafts/{verb}", given)
    path = {"id": given.pop("ruleset"), "name": given.pop("procedure")}
    return await routes.send(f"/v1/rulesets/{{id}}/procedures/{{name}}/{verb}", given, **path)


async def run(routes: Routes, given: RunArguments) -> object:
    """Play a procedure once, with an explanation. If it pauses, call again with the dice so far and what it needs."""
    result = await _of_procedure(routes, "run", {"include": ["explanation"], **given})
    lines = ["  " * line["depth"] + line["text"] for line in result.pop("explanation", ())]
    return {
        "explanation": "\n".join(lines),
        **{key: each for key, each in result.items() if key not in ("narration", "characters")},
    }


async def odds(routes: Routes, given: OddsArguments) -> object:
    """The exact chance of each outcome of a procedure or a table. Narrow a long reply with `of`."""
    return await _of_procedure(routes, "odds", {**given})


async def compare(routes: Routes, given: requests.CompareRequest) -> object:
    """The odds of one procedure or table under two rulesets, such as a base and a draft, and the change."""
    return {key: each for key, each in (await routes.send("/v1/compare", given)).items() if key != "sides"}


async def fight(routes: Routes, given: dict[str, Any]) -> object:
    """Each side's chance to win a whole fight: a sample `fight`, or `sides`. With `versus`, under other rules too."""
    draft = {key: given[key] for key in ("source",) if key in given}
    reply = await routes.send("/v1/encounters/new", {key: given.pop(key) for key in _SETS_UP if key in given})
    if "sides" in given:
        party = {"encounter": reply["encounter"], "party": {"sides": given.pop("sides")}, **draft}
        reply = await routes.send("/v1/encounters/party", party)
    reply = await routes.send("/v1/encounters/fight", {"encounter": reply["encounter"], **draft, **given})
    for figures in (each for case in reply["study"]["results"] for each in case["odds"]):
        figures["rounds"] = figures["rounds"]["mean"]
        del figures["losses"], figures["sides"]
    return {"summary": reply["study"]["summary"], **reply["study"], "story": reply.get("story")}


TOOLS: dict[str, tuple[Callable[[Routes, Any], Awaitable[object]], type]] = {
    "list_rulesets": (list_rulesets, NoArguments),
    "read_rules": (read_rules, ReadArguments),
    "check": (check, requests.DraftRequest),
    "test": (test, requests.Rules),
    "run": (run, RunArguments),
    "odds": (odds, OddsArguments),
    "compare": (compare, requests.CompareRequest),
    "fight": (fight, FightArguments),
}


def shortened(reply: Any) -> Any:
    """Without charts and nulls, with figures to four significant digits, and with long lists cut and saying so."""
    if isinstance(reply, dict):
        return {
            key: shortened(each)
            for key, each in reply.items()
            if key != "chart" and (each is not None or key == "value")
        }
    if isinstance(reply, list):
        more = [f"and {len(reply) - _MOST_ITEMS} more, left out"] * (len(reply) > _MOST_ITEMS)
        return [*map(shortened, reply[:_MOST_ITEMS]), *more]
    return float(f"{reply:.4g}") if isinstance(reply, float) and abs(reply) < 1000 else reply
