"""The JavaScript module, installed from its tarball, in Node."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import rulewright
from helpers import HEAD, ROOT
from rulewright.api.rulesets import program_of
from rulewright.compiler.loading import shipped
from rulewright.language.nodes import items, plain, section
from typed_client import connect
from web_helpers import BUILT, WEB, needs_build, run

pytestmark = needs_build

REPLAY = """
import { readFileSync } from "node:fs";
import { open } from "rulewright";

const rules = await open();
for (const [path, body] of JSON.parse(readFileSync(0, "utf8"))) {
  const refusal = ({ code, message, problems }) => ({ error: { code, message, problems } });
  console.log(JSON.stringify(await rules.call(path, body).catch(refusal)));
}
"""
USE = """
import { EngineError, open, RulewrightError } from "rulewright";

const rules = await open({ rulesets: { "ours/mine.yaml": OWN } });
const found: unknown[] = [];

const luck = await rules.ruleset("test").table("luck").roll({ dice: [2] });
found.push(luck.status === "done" && luck.outputs);
const refused = await rules.roll({ expression: "2d" }).catch((error) => error);
found.push(refused instanceof RulewrightError && [refused.status, refused.code]);

let { encounter } = await rules.encounters.new({ fight: "torg-rooftop" });
({ encounter } = await rules.encounters.rollOrder({ encounter, by: "1d6", seed: 1 }));
const stopping = new AbortController();
const endless = rules.encounters.fight(
  { encounter, runs: 1_000_000 },
  { signal: stopping.signal, onProgress: () => rules.roll({ expression: "1d1" }).then(() => stopping.abort()) },
);
found.push(await endless.catch((error) => error.name));
found.push((await rules.odds({ expression: "2d6" })).outputs.value?.mean);

// @ts-expect-error: a key that the route does not have
found.push(await rules.roll({ expresion: "1d6" }).catch((error) => error.message));
const other = await open();
other.close();
found.push(await other.rulesets().catch((error) => error instanceof EngineError && error.code));
console.log(JSON.stringify(found));
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("front-end")
    tarball = run("npm", "pack", "--silent", BUILT / "rulewright", cwd=folder).stdout.strip()
    (folder / "package.json").write_text('{"type": "module"}')
    run("npm", "install", "--no-audit", "--no-fund", f"./{tarball}", cwd=folder)
    return folder


def examples_of(ruleset):
    """Those of its own procedures that are one run, as requests. `/v1/test` plays the rest."""
    program = program_of(rulewright.load(ruleset))
    own = {each.name for each in shipped.own_sources(program)}
    for name, procedure in section(program.tree, "procedures").items():
        for example in items(procedure, "examples"):
            given = {key: plain(example[key]) for key in ("inputs", "options", "answers") if key in example}
            if example.place.source.name in own and not {"characters", "sides"} & example.keys():
                dice = [int(each) for each in items(example, "dice")]
                yield f"/v1/rulesets/{ruleset}/procedures/{name}/run", {**given, "dice": dice, "seed": 1}


def compare(installed, server, requests):
    (installed / "replay.js").write_text(REPLAY)
    with connect(server) as client, ThreadPoolExecutor(1) as beside:
        in_node = beside.submit(run, "node", "replay.js", cwd=installed, input=json.dumps(requests))
        theirs = [client.request("POST" if body else "GET", path, json=body, timeout=600) for path, body in requests]
    ours = in_node.result().stdout.splitlines()
    assert all(each.status_code == 200 for each in theirs if re.search("/fight|/test", each.url.path))
    assert sum(each.status_code == 200 for each in theirs) > 0.8 * len(requests)
    for request, one, other in zip(requests, ours, theirs, strict=True):
        assert json.loads(one) == other.json(), request


def test_every_bundled_example_and_sample_fight_gives_the_servers_json(installed, serving):
    with serving("--max-seconds", 600) as server:
        requests = [("/v1/rulesets", None)]
        with connect(server) as client:
            for system in client.get("/v1/rulesets").json()["systems"]:
                # A house rule's test runs its base's examples again, so a system's house rules are tested as one stack.
                for ruleset in filter(None, [system["id"], system["kit"], "+".join(system["house_rules"])]):
                    requests.append(("/v1/test", {"ruleset": ruleset}))
                requests.append((f"/v1/rulesets/{system['kit'] or system['id']}", None))
            tested = {part for _, body in requests if body for part in body["ruleset"].split("+")}
            assert tested == set(shipped.bundled_paths())
            requests += [request for ruleset in shipped.bundled_paths() for request in examples_of(ruleset)]
            for name in shipped.bundled_fights():
                sample = client.post("/v1/fights/read", json={"sample": name}).json()
                asked = {"ruleset": "+".join(sample["ruleset"]), "runs": 100, "seed": 7, "watch": 1}
                requests.append(("/v1/fights/odds", {**sample, **asked}))
            encounter = client.post("/v1/encounters/new", json={"fight": "wfrp-highway"}).json()["encounter"]
        draft = {"source": HEAD + "extends: wfrp\noptions: {basic_armor: no}\n"}
        requests += [
            ("/v1/encounters/new", {"fight": "wfrp-highway"}),
            ("/v1/encounters/next", {"encounter": encounter, "auto": True, "defaults": True, "seed": 7}),
            ("/v1/encounters/fight", {"encounter": encounter, "runs": 100, "seed": 7}),
            ("/v1/check", draft),
            ("/v1/check", {"source": HEAD + "description: one: two\n"}),
            ("/v1/drafts/assist", {**draft, "position": {"line": 4, "column": 12}}),
            ("/v1/drafts/read", {"ruleset": "torg"}),
            ("/v1/handout", {"ruleset": "fury-on-nine", "to": "html"}),
            ("/v1/import", {"text": "| d4 | Café |\n|---|---|\n| 1-2 | Thé |\n| 3-4 | Crème |"}),
            ("/v1/import", {"text": "<table><tr><th>d2<th>Way<tr><td>1<td>Up<tr><td>2<td>Down</table>"}),
            ("/v1/odds", {"expression": "4d6kh3"}),
            ("/v1/roll", {"expression": "d66", "sed": 1}),
        ]
        compare(installed, server, requests)


def test_a_typed_program_plays_its_own_ruleset_and_stops_a_fight(installed):
    own = HEAD + "tables:\n  luck:\n    roll: 1d2\n    rows: {1: Ill, 2: Fair é}\n"
    (installed / "use.ts").write_text(USE.replace("OWN", json.dumps(own)))
    tsc = WEB / "node_modules" / "typescript" / "bin" / "tsc"
    run("node", tsc, "--strict", "--module", "nodenext", "--target", "es2022", "use.ts", cwd=installed)
    assert json.loads(run("node", "use.js", cwd=installed).stdout) == [
        rulewright.loads(own).roll("luck", dice=[2]).outputs,
        [400, "bad-input"],
        "AbortError",
        7,
        'the body has no key "expresion"; did you mean "expression"?',
        "closed",
    ]


def test_the_manuals_program_prints_what_it_says(installed):
    program = re.search(r"(?s)```js\n(.*?)```", (ROOT / "docs" / "web.md").read_text("utf-8"))[1]
    (installed / "manual.js").write_text(program)
    assert run("node", "manual.js", cwd=installed).stdout == program.rpartition("// ")[2]
