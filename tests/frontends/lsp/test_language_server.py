"""The language server, over real pipes."""

import asyncio
import subprocess
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

from editing_helpers import damaged_files
from helpers import COMMAND, HEAD

BASE = (
    HEAD
    + "procedures:\n  hit:\n    outputs: {harm: integer}\n    steps:\n      - {note: 🎲🎲, id: roll, set: {harm: 1d6}}\n"
)
RULE = HEAD + "extends: base.yaml\nchanges:\n  - in: hit\n    after: roll\n    steps:\n      - say: 🎲🎲 {harn}\n"


@contextmanager
def session(encoding, *flags, folders=None):
    """The client's event loop has a thread of its own, since the browser tests leave one running in this one."""
    capabilities = client_capabilities("neovim")
    capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    with start_blocking_portal() as portal:
        client = portal.call(ClientServerConfig(server_command=[*COMMAND, "lsp", *flags]).start)
        client.run = portal.call
        started = portal.call(
            client.initialize_session, types.InitializeParams(capabilities, workspace_folders=folders)
        )
        assert started.capabilities.position_encoding == encoding
        yield client
        portal.call(client.shutdown_session)
        portal.call(client.stop)


@pytest.fixture(scope="module")
def client():
    with session("utf-16") as client:
        yield client


class File:
    """A file that is open in the editor, and that need not be on disk."""

    def __init__(self, client, path, text):
        self.client, self.uri, self.id = client, path.as_uri(), types.TextDocumentIdentifier(path.as_uri())
        client.run(
            client.text_document_did_open,
            types.DidOpenTextDocumentParams(types.TextDocumentItem(self.uri, "yaml", 1, text)),
        )

    def retype(self, text):
        whole = types.TextDocumentContentChangeWholeDocument(text)
        self.client.diagnostics.clear()
        self.client.run(
            self.client.text_document_did_change,
            types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(2, self.uri), [whole]),
        )

    def problems(self):
        async def published():
            while self.uri not in self.client.diagnostics:
                await self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)

        self.client.run(asyncio.wait_for, published(), 60)
        return list(self.client.diagnostics[self.uri])

    def ask(self, method, line=0, character=0):
        at = types.Position(line, character)
        params = {
            "completion": types.CompletionParams(self.id, at),
            "hover": types.HoverParams(self.id, at),
            "definition": types.DefinitionParams(self.id, at),
            "codeAction": types.CodeActionParams(self.id, types.Range(at, at), types.CodeActionContext([])),
            "documentSymbol": types.DocumentSymbolParams(self.id),
        }
        return self.client.run(self.client.protocol.send_request_async, f"textDocument/{method}", params[method])


def span(found):
    return found.start.line, found.start.character, found.end.character


def test_a_house_rule_is_helped_from_its_slip_to_its_fix(client, tmp_path):
    (tmp_path / "base.yaml").write_text(BASE, encoding="utf-8")
    rule = File(client, tmp_path / "my rule.yaml", RULE.replace("\n", "\r\n"))
    (problem,) = rule.problems()
    assert (problem.code, span(problem.range)) == ("unknown-name", (8, 19, 23))
    (fix,) = rule.ask("codeAction", 8)
    assert [(span(edit.range), edit.new_text) for edit in fix.edit.changes[rule.uri]] == [((8, 19, 23), "harm")]
    first = rule.ask("completion", 8, 21)[0]
    assert (first.label, span(first.text_edit.range)) == ("harm", (8, 19, 23))
    assert "Set harm to 1d6" in rule.ask("hover", 6, 12).contents.value
    found = rule.ask("definition", 6, 12)
    assert (found.uri, span(found.range)) == ((tmp_path / "base.yaml").as_uri(), (7, 25, 29))
    assert [each.name for each in rule.ask("documentSymbol")[0].children] == ["in hit after roll"]
    rule.retype(RULE.replace("harn", "harm"))
    assert rule.problems() == []


def test_positions_are_in_the_encoding_that_the_client_chose(tmp_path):
    (tmp_path / "base.yaml").write_text(BASE, encoding="utf-8")
    with session("utf-8", "--stdio") as client:
        rule = File(client, tmp_path / "rule.yaml", RULE)
        assert span(rule.problems()[0].range) == (8, 23, 27)
        assert span(rule.ask("completion", 8, 23)[0].text_edit.range) == (8, 23, 27)


def test_an_open_base_counts_as_it_is_in_the_editor_until_it_is_closed(client, tmp_path):
    (tmp_path / "base.yaml").write_text(BASE, encoding="utf-8")
    base, rule = File(client, tmp_path / "base.yaml", BASE), File(client, tmp_path / "rule.yaml", RULE)
    assert len(rule.problems()) == 1
    base.retype(BASE.replace("harm", "harn"))
    assert rule.problems() == []
    base.retype(BASE.replace("harm", "harn").replace("1d6", "1d6 +"))
    (problem,) = rule.problems()
    assert problem.range.start.line == 3 and "base.yaml, line 8" in problem.message
    client.diagnostics.clear()
    client.run(client.text_document_did_close, types.DidCloseTextDocumentParams(base.id))
    assert [each.code for each in rule.problems()] == ["unknown-name"]


def test_a_definition_leads_into_a_bundled_base(client, tmp_path):
    rule = File(client, tmp_path / "rule.yaml", HEAD + "extends: only-war-kit\nchanges:\n  - in: use_weapon")
    assert rule.ask("definition", 5, 9).uri.endswith("/kits/only-war-kit.yaml")


def test_it_keeps_quiet_on_other_yaml(client, tmp_path):
    texts = ["extends: default\nrules: {x: [}\n", "format: html\ntitle: A\n", "name: CI\non: push\n", "tables:\n  - a\n", "ruleset: torg\nsides: {}\n"]  # fmt: skip
    others = [File(client, tmp_path / f"{at}.yaml", text) for at, text in enumerate(texts)]
    assert File(client, tmp_path / "last.yaml", "format: 1\n").problems()
    for other in others:
        assert other.uri not in client.diagnostics
        assert [other.ask(method, 2) for method in ("completion", "hover", "documentSymbol")] == [None] * 3


def test_it_survives_damaged_files_and_positions_that_are_not_there(client, tmp_path):
    file, answered = File(client, tmp_path / "damaged.yaml", HEAD), 0
    file.problems()
    for text, offset, _ in damaged_files(seed=3, count=6):
        file.retype(text)
        lines = text[:offset].split("\n")
        for at in ((len(lines) - 1, len(lines[-1])), (10**6, 10**6)):
            answered += file.ask("completion", *at) is not None
            for method in ("hover", "definition"):
                file.ask(method, *at)
        file.ask("codeAction", len(lines) - 1)
        assert file.ask("documentSymbol") is not None
        file.problems()
    assert answered == 12


def test_any_workspace_folder_is_a_root_and_exit_without_shutdown_fails(tmp_path):
    second = tmp_path / "Règles #2"
    (second / "house").mkdir(parents=True)
    (second / "base.yaml").write_text(BASE, encoding="utf-8")
    folders = [types.WorkspaceFolder(each.as_uri(), each.name) for each in (tmp_path / "first", second)]
    with session("utf-16", folders=folders) as client:
        rule = File(client, second / "house" / "rule.yaml", RULE.replace("base.yaml", "../base.yaml"))
        assert [each.code for each in rule.problems()] == ["unknown-name"]
    notice = b'{"jsonrpc": "2.0", "method": "exit"}'
    said = b"Content-Length: %d\r\n\r\n%b" % (len(notice), notice)
    assert subprocess.run([*COMMAND, "lsp"], input=said, capture_output=True, timeout=60).returncode == 1
