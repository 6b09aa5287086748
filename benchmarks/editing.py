"""An editor's problems and completions, beside a plain check of the largest bundled ruleset."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import rulewright
from rulewright.compiler.loading import shipped
from rulewright.editing.completion import completions
from rulewright.editing.documents import Document
from rulewright.editing.fixes import problems

from .measuring import Figure, seconds

_DRAFT = """\
format: 1
id: cruel
name: Cruel blows
extends: {}
features:
  cruel:
    changes:
      - in: {}
        at: end
        steps:
          - say: A cruel blow.
"""


def figures() -> Iterator[Figure]:
    bundled = max(shipped.bundled_paths().values(), key=lambda path: path.stat().st_size)
    text = bundled.read_text(encoding="utf-8") + "# Edited.\n"
    # The file's last test, cut short as it would be while it is typed.
    test = list(re.finditer(r"(?<= if: ).*", text))[-1]
    typing = text[: test.start()] + "max(0, " + text[test.end() :]
    position = Document(typing).position(test.start() + len("max(0, "))
    assert problems(Document(text)) == []
    assert any(item["kind"] == "variable" for item in completions(Document(typing), position)["items"])
    with tempfile.TemporaryDirectory() as folder:
        (edited := Path(folder, bundled.name)).write_text(text, encoding="utf-8")
        found, offered, as_file, by_id = seconds(
            lambda: problems(Document(text)),
            lambda: completions(Document(typing), position),
            lambda: rulewright.check(edited),
            lambda: rulewright.check(bundled.stem),
        )
    for name, ours in (("problems", found), ("completions", offered)):
        yield Figure(
            f"An editor's {name} in `{bundled.stem}`, against `check` of that file", ours, as_file, "s", most=1.5
        )
        yield Figure("The same, against `check` by id, which skips the schema and examples", ours, by_id, "s")
    on_srd, on_kit = (
        Document(_DRAFT.format("fifth-edition-srd", "use_weapon")),
        Document(_DRAFT.format("wfrp-kit", "strike")),
    )
    assert problems(on_srd) == problems(on_kit) == []
    srd, kit = seconds(lambda: problems(Document(on_srd.text)), lambda: problems(Document(on_kit.text)))
    yield Figure("A key press in a house rule on `fifth-edition-srd`, against one on `wfrp-kit`", srd, kit, "s")
