"""A bundled file's entries are read when they are first used, and are then as if they had been read at once."""

import pytest

from rulewright.compiler.loading import shipped
from rulewright.compiler.loading.deferred import Deferred, read_deferring
from rulewright.compiler.loading.yaml_tree import read_tree, source_of
from rulewright.language.limits import DEFAULT_LIMITS
from rulewright.language.nodes import Map, Report, Text

FILES = [*shipped.bundled_paths().values(), *shipped.part_paths().values()]
TEXT = """characters:
  file: more.csv
  short: {health: 3}  # a comment

  # another
  long:
    health: 4

    description: >
      Two
      lines.
  blank:
  last: {health: 5,
    like: short}
round: 6 seconds
"""


def located(node):
    if isinstance(node, Text):
        return str(node), node.place[1:]
    return node.place[1:], list(map(located, [*node, *node.values()] if isinstance(node, Map) else node))


@pytest.mark.parametrize(
    "text", [TEXT, *(path.read_text("utf-8") for path in FILES)], ids=["odd", *(p.stem for p in FILES)]
)
def test_the_tree_is_the_same(text):
    source = source_of("any", text)
    assert located(read_deferring(source, DEFAULT_LIMITS, Report())) == located(
        read_tree(source, DEFAULT_LIMITS, Report())
    )


@pytest.mark.parametrize(
    "use", [dict, len, bool, list, lambda entry: {**entry}, lambda entry: entry.key("health").place.line]
)
def test_any_use_of_an_entry_reads_it_and_no_other(use):
    source = source_of("any", TEXT)
    stock, whole = (read(source, DEFAULT_LIMITS, Report())["characters"] for read in (read_deferring, read_tree))
    assert use(stock["long"]) == use(whole["long"])
    assert [name for name, each in stock.items() if isinstance(each, Deferred)] == ["short", "last"]
