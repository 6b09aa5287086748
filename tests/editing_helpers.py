"""What the tests of editing share."""

import random

from rulewright.compiler.loading import shipped
from rulewright.editing.documents import Document

CURSOR = "‸"


def at_cursor(text, **arguments):
    """The document, and the position of the ‸ in its text."""
    document = Document(text.replace(CURSOR, ""), **arguments)
    return document, document.position(text.index(CURSOR))


def text_of(text, span):
    document = Document(text)
    return document.text[document.offset(span["start"]) : document.offset(span["end"])]


def damaged_files(seed, count):
    """Bundled files, cut and damaged as typing and pasting would. Each comes with an offset at the damage."""
    chance = random.Random(seed)
    texts = [path.read_text("utf-8") for path in shipped.bundled_paths().values()]
    debris = [
        *":-{}[]()'\"#\t\n.,&*|>",
        ": ",
        "- ",
        "\n  ",
        "\n- ",
        "if: ",
        "😀",
        "é",
        "\u2028",
        "\r\n",
        "1d",
        "\0",
        "---",
    ]
    for _ in range(count):
        text = chance.choice(texts)
        for _ in range(chance.randint(1, 3)):
            at, lines = chance.randrange(len(text) + 1), text.splitlines(keepends=True) or [""]
            line_end = text.find("\n", at) % (len(text) + 1)
            text = chance.choice(
                [
                    text[:at],
                    text[:at] + text[line_end:],
                    text[:at] + text[at + chance.randint(1, 200) :],
                    text[:at] + chance.choice(debris) + text[at:],
                    text[: line_end + 1] + chance.choice(lines) + text[line_end + 1 :],
                ]
            )
        yield text, min(at, len(text)), chance.randrange(len(text) + 1)
