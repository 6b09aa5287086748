"""Between the editing helper's JSON and the protocol's types."""

import re

from lsprotocol import types
from pygls.workspace import PositionCodec

from rulewright.editing import shapes

_Item, _Symbol = types.CompletionItemKind, types.SymbolKind
_KINDS: dict[shapes.NameKind, tuple[types.CompletionItemKind, types.SymbolKind]] = {
    "key": (_Item.Property, _Symbol.Namespace),
    "verb": (_Item.Keyword, _Symbol.Key),
    "word": (_Item.EnumMember, _Symbol.EnumMember),
    "variable": (_Item.Variable, _Symbol.Variable),
    "option": (_Item.Constant, _Symbol.Constant),
    "field": (_Item.Field, _Symbol.Field),
    "function": (_Item.Function, _Symbol.Function),
    "procedure": (_Item.Method, _Symbol.Method),
    "table": (_Item.Struct, _Symbol.Array),
    "condition": (_Item.Class, _Symbol.Class),
    "feature": (_Item.Interface, _Symbol.Interface),
    "event": (_Item.Event, _Symbol.Event),
    "character": (_Item.Value, _Symbol.Object),
    "step": (_Item.Reference, _Symbol.Key),
    "ruleset": (_Item.Module, _Symbol.Module),
    "type": (_Item.TypeParameter, _Symbol.TypeParameter),
}


class Converter:
    """For one text. The helper counts characters, and the protocol counts in the units that the client chose."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self.lines = re.split(r"\r\n?|\n", text)  # str.splitlines breaks at more than the protocol does
        self.codec = codec

    def position_from(self, position: types.Position) -> shapes.Position:
        units, column = 0, 1
        for character in self._line(position.line):
            if (units := units + self.codec.client_num_units(character)) > position.character:
                break
            column += 1
        return {"line": position.line + 1, "column": column}

    def _line(self, index: int) -> str:
        return self.lines[index] if index < len(self.lines) else ""

    def position(self, position: shapes.Position) -> types.Position:
        before = self._line(position["line"] - 1)[: position["column"] - 1]
        return types.Position(position["line"] - 1, self.codec.client_num_units(before))

    def range(self, span: shapes.Range) -> types.Range:
        return types.Range(self.position(span["start"]), self.position(span["end"]))

    def diagnostic(self, problem: shapes.FixableProblem, own_file: str) -> types.Diagnostic:
        elsewhere = "" if problem["file"] == own_file else f"{problem['file']}, line {problem['line']}: "
        return types.Diagnostic(
            self.range(problem["range"]),
            f"{elsewhere}{problem['message']}; {problem['hint']}",
            types.DiagnosticSeverity.Error if problem["severity"] == "error" else types.DiagnosticSeverity.Warning,
            problem["code"],
            source="rulewright",
        )

    def completions(self, found: shapes.Completions) -> list[types.CompletionItem]:
        return [
            types.CompletionItem(
                item["label"],
                kind=_KINDS[item["kind"]][0],
                detail=item["detail"] or None,
                documentation=item["description"] or None,
                sort_text=f"{at:05}",
                text_edit=types.TextEdit(self.range(found["range"]), item["text"]),
            )
            for at, item in enumerate(found["items"])
        ]

    def symbol(self, symbol: shapes.Symbol) -> types.DocumentSymbol:
        ranges = self.range(symbol["range"]), self.range(symbol["name_range"])
        children = list(map(self.symbol, symbol["under"]))
        return types.DocumentSymbol(symbol["name"], _KINDS[symbol["kind"]][1], *ranges, children=children)
