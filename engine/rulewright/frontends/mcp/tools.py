"""The tools. Each sends its arguments to a route or two, and keeps what is worth reading of the reply."""

from collections.abc import Awaitable, Callable, Iterator
from typing import Annotated, Any, NamedTuple, Required

from pydantic import Field
from typing_extensions import TypedDict

from rulewright import Error, Ruleset
from rulewright.analysis.fights.shapes import FightStoryJson, FightStudyJson
from rulewright.api.rulesets import program_of
from rulewright.editing.names import description_of
from rulewright.editing.yaml_edits import as_written
from rulewright.frontends.server import requests
from rulewright.frontends.server.handlers.fights import FightQuestion
from rulewright.language.inputs import match_name
from rulewright.language.nodes import Map, Seq
from rulewright.language.problems import quoted, suggest

_MOST_ITEMS = 60
_MOST_TURNS = 20
_DESCRIBED = ("procedures", "tables", "options", "functions")


class Routes(NamedTuple):
    send: Callable[..., Awaitable[Any]]
    """Takes a route's path, its body, and the path's parameters by name."""
    rules: Callable[[requests.Rules], Ruleset]


class NoArguments(TypedDict):
    pass


class ReadArguments(requests.Rules, total=False):
    name: Annotated[str, Field(description="A procedure, table, feature, character or the like. Left out, an index.")]


class SampleArguments(TypedDict):
    fight: str


class RunArguments(requests.Rules, requests.RunRequest):
    procedure: str


class OddsArguments(requests.Rules, requests.OddsRequest):
    procedure: Required[Annotated[str, Field(description="A procedure or a table.")]]


class FightArguments(requests.Rules, FightQuestion, total=False):
    fight: Annotated[str, Field(description="A sample fight. A `ruleset` is added to its own; a `source` replaces it.")]
    sides: Annotated[
        requests.Values, Field(description='Sheets by side and name: {"orks": {"Ork": {"like": "ork", "copies": 3}}}.')
    ]
    options: requests.Values
    day: Annotated[list[Any], Field(description='What `sides` meet in turn: [{"sides": {...}}, {"wait": "1 hour"}].')]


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


async def read_fight(routes: Routes, given: SampleArguments) -> object:
    """A sample fight's ruleset and sides. Its names are those that `set`, `vary` and `target` take."""
    return await routes.send("/v1/fights/read", {"sample": given["fight"]})


async def fight(routes: Routes, given: dict[str, Any]) -> object:
    """Each side's chance to win a whole fight: a sample `fight`, or `sides`. With `versus`, under other rules too.

    A draft for a sample must extend the ruleset that `read_fight` names, which holds its characters.
    """
    prepared = {key: given.pop(key) for key in ("options", "sides", "day") if key in given}
    if "fight" in given:
        sample = await routes.send("/v1/fights/read", {"sample": given["fight"]})
        for key in ("options", "sides"):
            prepared[key] = {**sample["fight"].get(key, {}), **prepared.get(key, {})}
        prepared = {**sample["fight"], **prepared}
        if "source" not in given:
            given["ruleset"] = "+".join(dict.fromkeys([*sample["ruleset"], *filter(None, [given.get("ruleset")])]))
    elif "sides" not in prepared:
        raise Error("give fight, which is a sample's id, or sides")
    reply = await routes.send("/v1/fights/odds", {**given, "fight": prepared})
    return "\n".join([*_in_words(reply["study"]), *(_told(reply["story"]) if "story" in reply else ())])


def _in_words(study: FightStudyJson) -> Iterator[str]:
    yield from (study["headline"], *study["notes"])
    for table in study["tables"]:
        yield from ("", *filter(None, [table["title"], *map(" | ".join, [table["header"], *table["rows"]])]))
    yield from ("", *(each for each in study["summary"] if each not in study["headline"]))


def _told(story: FightStoryJson) -> Iterator[str]:
    """Its last turns, without the sums, which are indented."""
    turns = story["turns"][-_MOST_TURNS:]
    yield f"\nThe last {len(turns)} of the {len(story['turns'])} turns in fight {story['number']}:"
    for turn in turns:
        if lines := [line["text"] for line in turn["lines"] if not line["depth"]]:
            yield f"Round {turn['round']}, {turn['who'] or 'all'}: {' / '.join(lines)}"
    yield story["ending"]


TOOLS: dict[str, tuple[Callable[[Routes, Any], Awaitable[object]], type]] = {
    "list_rulesets": (list_rulesets, NoArguments),
    "read_rules": (read_rules, ReadArguments),
    "read_fight": (read_fight, SampleArguments),
    "check": (check, requests.DraftRequest),
    "test": (test, requests.Rules),
    "run": (run, RunArguments),
    "odds": (odds, OddsArguments),
    "compare": (compare, requests.CompareRequest),
    "fight": (fight, FightArguments),
}


def shortened(reply: Any, key: str = "") -> Any:
    """Without charts, fractions and nulls, with chances as rows, and with long lists cut and saying so."""
    if isinstance(reply, dict):
        kept = {name: each for name, each in reply.items() if each is not None or name == "value"}
        return {name: shortened(each, name) for name, each in kept.items() if name != "chart"}
    if isinstance(reply, list):
        more = [f"and {len(reply) - _MOST_ITEMS} more, left out"] * (len(reply) > _MOST_ITEMS)
        if key == "chances" and reply:
            header = [name for name, each in reply[0].items() if name == "value" or isinstance(each, int | float)]
            return [
                header,
                *([shortened(row.get(name), name) for name in header] for row in reply[:_MOST_ITEMS]),
                *more,
            ]
        return [*map(shortened, reply[:_MOST_ITEMS]), *more]
    if not isinstance(reply, float) or abs(reply) >= 1000 or key == "value":
        return reply
    # What is nearly certain is not shown as certain. Past nine places, a change is only the tail that was cut off.
    rounded = float(f"{reply:.4g}")
    return round(reply, 9) + 0 if rounded == 1 or (key == "change" and abs(reply) < 1e-9) else rounded
