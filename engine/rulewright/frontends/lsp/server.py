"""Answers an editor's requests from the editing helper."""

import asyncio
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from rulewright.compiler.loading.text_files import decode
from rulewright.editing.completion import completions
from rulewright.editing.documents import Document, path_of
from rulewright.editing.fixes import problems
from rulewright.editing.hover import definition, hover
from rulewright.editing.outline import outline
from rulewright.version import VERSION

from .conversion import Converter

_PAUSE = 0.15
"""Seconds without a keystroke before the problems are looked for."""


def _path(uri: str) -> Path | None:
    found = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(found).resolve() if found else None


class RulesetServer(LanguageServer):
    def __init__(self, root: str | None) -> None:
        super().__init__("rulewright", VERSION, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.root = Path(root).resolve() if root else None
        self.files_read: dict[str, set[Path]] = {}
        """By each open ruleset's URI, so that a change to a base is followed to those that extend it."""
        self.due: dict[str, asyncio.TimerHandle] = {}
        self.was_shut_down = False

    def opened(self, uri: str) -> tuple[Document, Converter] | None:
        """None if it is no ruleset. One that was stays so while it is open, however it is cut about."""
        texts = {each.uri: each.source for each in self.workspace.text_documents.values()}
        if uri not in texts:
            return None
        path, unsaved = _path(uri), {found: text for each, text in texts.items() if (found := _path(each))}
        document = Document(texts[uri], path, path and self._root_of(path), unsaved)
        if uri not in self.files_read and not document.is_ruleset:
            return None
        return document, Converter(texts[uri], self.workspace.position_codec)

    def _root_of(self, path: Path) -> Path | None:
        folders = [
            self.root,
            *map(_path, [*(each.uri for each in self.workspace.folders.values()), self.workspace.root_uri or ""]),
        ]
        return next((folder for folder in folders if folder and path.is_relative_to(folder)), None)

    def check_soon(self, changed: str) -> None:
        path = _path(changed)
        for uri in {changed, *(uri for uri, files in self.files_read.items() if path in files)}:
            if uri in self.due:
                self.due[uri].cancel()
            self.due[uri] = asyncio.get_running_loop().call_later(_PAUSE, self.check, uri)

    def check(self, uri: str) -> None:
        del self.due[uri]
        found = []
        if opened := self.opened(uri):
            document, converter = opened
            found = [converter.diagnostic(each, document.name) for each in problems(document)]
            self.files_read[uri] = set(document.loaded.paths)
        elif self.files_read.pop(uri, None) is None:
            return
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found))


def _complete(ls: RulesetServer, params: types.CompletionParams) -> list[types.CompletionItem] | None:
    if not (opened := ls.opened(params.text_document.uri)):
        return None
    document, converter = opened
    return converter.completions(completions(document, converter.position_from(params.position)))


def _hover(ls: RulesetServer, params: types.HoverParams) -> types.Hover | None:
    if not (opened := ls.opened(params.text_document.uri)):
        return None
    document, converter = opened
    if not (found := hover(document, converter.position_from(params.position))):
        return None
    text = types.MarkupContent(types.MarkupKind.PlainText, f"{found['title']}\n\n{found['text']}".strip())
    return types.Hover(text, converter.range(found["range"]))


def _define(ls: RulesetServer, params: types.DefinitionParams) -> types.Location | None:
    if not (opened := ls.opened(params.text_document.uri)):
        return None
    document, converter = opened
    if not (found := definition(document, converter.position_from(params.position))):
        return None
    if found["file"] == document.name:
        return types.Location(params.text_document.uri, converter.range(found["range"]))
    path = path_of(found["file"])
    text = document.unsaved.get(path) or (decode(path.read_bytes()) if path.suffix in (".yaml", ".yml") else "")
    return types.Location(path.as_uri(), Converter(text, converter.codec).range(found["range"]))


def _quick_fixes(ls: RulesetServer, params: types.CodeActionParams) -> list[types.CodeAction] | None:
    if not (opened := ls.opened(uri := params.text_document.uri)):
        return None
    document, converter = opened
    return [
        types.CodeAction(
            fix["title"],
            types.CodeActionKind.QuickFix,
            [converter.diagnostic(problem, document.name)],
            is_preferred=True,
            edit=types.WorkspaceEdit({uri: [types.TextEdit(converter.range(fix["range"]), fix["text"])]}),
        )
        for problem in problems(document)
        if params.range.start.line < problem["range"]["start"]["line"] <= params.range.end.line + 1
        for fix in problem["fixes"]
    ]


def _outline(ls: RulesetServer, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol] | None:
    opened = ls.opened(params.text_document.uri)
    return list(map(opened[1].symbol, outline(opened[0]))) if opened else None


def _shut_down(ls: RulesetServer, params: None) -> None:
    ls.was_shut_down = True


def make_server(root: str | None = None) -> RulesetServer:
    server = RulesetServer(root)
    for notice in ("didOpen", "didChange", "didSave", "didClose"):
        server.feature(f"textDocument/{notice}")(lambda params: server.check_soon(params.text_document.uri))
    server.feature(types.SHUTDOWN)(_shut_down)
    triggers = types.CompletionOptions(trigger_characters=[".", "{", "("])
    server.feature(types.TEXT_DOCUMENT_COMPLETION, triggers)(_complete)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(_define)
    fixes = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, fixes)(_quick_fixes)
    server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(_outline)
    return server
