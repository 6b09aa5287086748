"""An assistant's tools, driven over real pipes by the protocol's own client."""

import json
import re

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from helpers import COMMAND, HEAD, cli

DRAFT = (
    HEAD
    + "extends: only-war-kit\nchanges:\n  - in: one_hit\n    after: wounds\n    steps:\n      - set:\n          wound: wounds + 3\n"
)
MENDED = DRAFT.replace("wound: ", "wounds: ")


class Assistant:
    """Its event loop has a thread of its own, since the browser tests leave one running in this one."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def text(self, tool, fails=False, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error == fails, result.content
        assert len(result.content[0].text) < 12_000
        return result.content[0].text

    def ask(self, tool, **arguments):
        return json.loads(self.text(tool, **arguments))


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    (folder / "mine.yaml").write_text(MENDED)
    return folder


@pytest.fixture(scope="module")
def assistant(own):
    server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp", str(own)], cwd=own)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Assistant(portal, client)
    assert [each.name for each in own.iterdir()] == ["mine.yaml"]


def test_a_draft_is_written_mended_and_compared_in_a_fight(assistant, own):
    assert "one_hit" in assistant.ask("read_rules", ruleset="only-war-kit")["procedures"]
    assert "id: wounds" in assistant.text("read_rules", ruleset="only-war-kit", name="one_hit")
    (problem,) = assistant.ask("check", source=DRAFT)["problems"]
    assert (problem["line"], problem["hint"]) == (10, 'did you mean "wounds"?')
    assert assistant.ask("check", source=MENDED) == {"problems": []}
    assert {each["status"] for each in assistant.ask("test", source=MENDED)["others"][:9]} == {"changed"}

    assert assistant.ask("read_fight", fight="only-war-ambush")["ruleset"] == ["only-war-kit"]
    told = assistant.text("fight", fight="only-war-ambush", versus={"source": MENDED}, runs=100, seed=1)
    printed = cli(
        ["fight", "only-war-ambush", "--versus", own / "mine.yaml", "--runs", 100, "--seed", 1, "--json"]
    ).json
    before, after = (round(100 * each["wins"]["squad"]["chance"]) for each in printed["results"][0]["odds"])
    assert before != after and told.startswith("If Test changes who wins")
    assert re.search(rf"(?m)^squad wins \| {before}%.* \| {after}%", told)
    assert f"squad wins | {after}%" in assistant.text(
        "fight", fight="only-war-ambush", ruleset="test", runs=100, seed=1
    )


def test_runs_and_odds_are_of_a_ruleset_or_a_draft(assistant):
    asked = {"procedure": "attack", "inputs": {"weapon": "1d6"}}
    assert assistant.ask("run", ruleset="test", dice=[2], **asked)["outputs"]["wounds"] == 5
    assert "1d6 rolls 2" in assistant.ask("run", source=MENDED, dice=[2], **asked)["explanation"]
    assert assistant.ask("odds", ruleset="only-war", of=["wounds"], **asked)["outputs"]["wounds"]["mean"] == 3.5
    compared = assistant.ask("compare", first={"ruleset": "only-war"}, second={"source": MENDED}, **asked)
    assert compared["outputs"]["wounds"]["mean"] == {"first": 3.5, "second": 6.5, "change": 3}
    sides = {"one": {"Kell": {"like": "guardsman"}}, "many": {"Ork": {"like": "ork", "copies": 9}}}
    told = assistant.text("fight", source=MENDED, sides=sides, runs=20, seed=1, watch=1)
    assert re.search(r"(?m)^many wins? \| 100%", told) and "attacks Kell" in told


def test_chances_are_short_rows_and_what_is_nearly_certain_is_not_certain(assistant):
    source = HEAD + "procedures:\n  p:\n    outputs: {safe: boolean}\n    steps:\n      - set: {safe: 7d6 > 7}\n"
    header, *rows = assistant.ask("odds", source=source, procedure="p")["outputs"]["safe"]["chances"]
    assert (header[:2], {row[0]: row[1] for row in rows}) == (["value", "chance"], {False: 3.572e-6, True: 0.999996428})


def test_what_is_on_offer_is_listed(assistant):
    listing = assistant.ask("list_rulesets")
    assert listing["rulesets"]["test"] == "Test" and "only-war-ambush" in listing["fights"]
    tools = assistant.portal.call(assistant.client.list_tools).tools
    assert len(tools) == 9 and all(each.description and each.annotations.read_only_hint for each in tools)
    pages = assistant.portal.call(assistant.client.list_resources).resources
    texts = [assistant.portal.call(assistant.client.read_resource, each.uri).contents[0].text for each in pages]
    assert "## House rules" in texts[0] and all(texts)


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("odds", {"ruleset": "torg", "procedure": "damage", "input": {}}, 'did you mean "inputs"?'),
        ("run", {"procedure": "attack"}, "give either ruleset or source"),
        ("run", {"source": DRAFT + "tables: [", "procedure": "attack"}, "draft:11:"),
        ("read_rules", {"ruleset": "torg", "name": "damag"}, 'did you mean "damage"?'),
        ("fight", {"ruleset": "only-war-kit", "sides": {"a": {"Ork": {"like": "orc"}}}}, 'did you mean "ork"?'),
    ],
)
def test_a_wrong_call_is_told_why(assistant, tool, arguments, words):
    assert words in assistant.text(tool, fails=True, **arguments)
