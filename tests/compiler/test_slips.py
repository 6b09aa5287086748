"""A slip is reported, and the fix that is offered mends it."""

import random
import re

import pytest
import yaml

import rulewright
from editing_helpers import text_of
from helpers import HEAD, ROOT
from rulewright.compiler.loading import shipped
from rulewright.editing.documents import Document
from rulewright.editing.fixes import problems

COOKBOOK = re.findall(
    r"^```yaml\n# file: (\S+)\n(format.*?)^```$", (ROOT / "docs/cookbook.md").read_text("utf-8"), re.M | re.S
)
RULES = {
    **dict(COOKBOOK),
    **{path.name: path.read_text("utf-8") for path in sorted(ROOT.glob("rulesets/house/*.yaml"))},
}
RULES = {name: text for name, text in RULES.items() if not re.search(r"^extends:.*\.yaml", text, re.M)}
PROSE = ("id", "name", "label", "labels", "description", "note", "source", "examples", "left_out")
TEMPLATES = ("say", "ask", "message", "explain", "text")
FREE_NAMES = ("procedures", "characters")
"""A file may add one of these under any name, and never mention it again."""


def names_in(node, keys=()):
    """The span of each name that a rule sets or reads."""
    if isinstance(node, yaml.SequenceNode):
        yield from (span for item in node.value for span in names_in(item, keys))
    elif isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            is_declared_freely = len(keys) == 1 and keys[0] in FREE_NAMES
            if key.value not in PROSE:
                yield from () if is_declared_freely or keys[-1:] == ("rows",) else names_in(key, ("",))
                yield from names_in(value, (*keys, key.value))
    else:
        start, text = node.start_mark.index, node.start_mark.buffer[node.start_mark.index : node.end_mark.index]
        is_text = keys[-1] in TEMPLATES or ("rows" in keys and " " in text)
        for part in re.finditer(r"\{.*?\}" if is_text else r"(?s).+", text):
            at = start + part.start()
            yield from ((at + each.start(), at + each.end()) for each in re.finditer(r"\b[a-z][a-z_]{2,}\b", part[0]))


def misspelt(text, start, end, chance):
    word, at = text[start:end], chance.randrange(1, end - start)
    slips = [word[:at] + word[at] + word[at:], word + "s", *[word[:at] + word[at + 1 :]] * (len(word) > 5)]
    return text[:start] + chance.choice(slips) + text[end:]


def fixed(text, fix):
    document = Document(text)
    start, end = (document.offset(fix["range"][each]) for each in ("start", "end"))
    return document.text[:start] + fix["text"] + document.text[end:]


def assert_fixes_mend(text, found):
    for problem, fix in ((each, fix) for each in found for fix in each["fixes"]):
        same = ("code", "message", "line")
        left = [[each[key] for key in same] for each in problems(Document(fixed(text, fix)))]
        assert [problem[key] for key in same] not in left, (problem, fix)


@pytest.mark.parametrize("name", RULES)
def test_any_one_misspelt_name_is_reported(name, monkeypatch):
    monkeypatch.setattr(shipped, "is_validated", lambda text: True)  # only bundled files ask, and it saves much time
    text, chance = RULES[name], random.Random(name)
    assert problems(Document(text)) == []
    grammar = set(re.findall(r'"(\w+)": \{', (ROOT / "schemas/ruleset.schema.json").read_text()))
    spans = [
        (start, end)
        for start, end in names_in(yaml.compose(text))
        if not (text[start:end] in grammar and text[end] == ":")
    ]
    # Each name once where it is set or declared, and once where it is read.
    spans = {
        (text[start:end], text[end] == ":"): (start, end) for start, end in chance.sample(spans, len(spans))
    }.values()
    assert spans
    for number, span in enumerate(spans):
        slipped = misspelt(text, *span, chance)
        found = problems(Document(slipped))
        assert found, f"nothing is said of {slipped[span[0] :].splitlines()[0]!r}"
        assert_fixes_mend(slipped, found[: number % 4 == 0])


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/broken/*.yaml")), ids=lambda path: path.stem)
def test_a_hint_that_offers_text_has_a_fix_that_removes_the_problem(path):
    text = path.read_text("utf-8")
    found = problems(Document(text))
    for each in found:
        assert each["fixes"] or not re.match(r"did you mean|put it in quotes|write one key", each["hint"]), each
    assert_fixes_mend(text, found)


STEPS = HEAD + "procedures:\n  p:\n    outputs: {x: integer}\n    steps:\n"


@pytest.mark.parametrize(
    ("steps", "line", "x"),
    [
        ("- set: {x: [4, 5][0]}", 1, 4),
        ("- set: {a: [4, 5], x: a[1]}  # the second", 1, 5),
        ("- {id: it, set: {x: max(1, 2)}}", 1, 2),
        ("- {if: true, then: [{set: {x: [7][0]}}], else: [{set: {x: 1}}]}", 1, 7),
        ("- set: {a: 1,\n    x: max(a, 6)}", 1, 6),
        ("- set: {x:3}", 1, 3),
        ("- set:\n    x:max(0, 3)", 2, 3),
        ("- set:\n    a:max(0, 3)\n    x: a", 2, 3),
        ("- set:\n    a: 2\n    x:max(0, a)\n- say: done", 3, 2),
        ("- say:Hello\n- set: {x: 1}", 1, 1),
        ("- set:\n    x: 5 - three", 2, 2),
        ("- set:\n    x: 1\n    total: 2\n- set:\n    totl: 9\n- set:\n    x: total + x", 5, 10),
    ],
)
def test_one_press_mends_a_slip(steps, line, x):
    text = STEPS + "".join(f"      {each}\n" for each in steps.splitlines())
    (problem,) = problems(Document(text))
    assert problem["line"] == STEPS.count("\n") + line
    rules = rulewright.loads(fixed(text, *problem["fixes"]))
    assert (rules.problems, rules.run("p").outputs) == ([], {"x": x})


@pytest.mark.parametrize(
    ("where", "steps", "underlined", "words"),
    [
        ("replace: wounds", "set: {wounds: 1, wound: 2}", "wound", 'did you mean "wounds"?'),
        ("at: end", "set: {protection: damage}", "protection", "move this step"),
        ("before: wounds", "set: {wounds: damage + 1}", "wounds", "move this step"),
        ("at: end", "{ask: Again, as: once_more}", "once_more", "use it in a later step"),
    ],
)
def test_a_value_that_nothing_reads_is_a_warning(where, steps, underlined, words):
    text = f"{HEAD}extends: only-war\nchanges:\n  - in: one_hit\n    {where}\n    steps:\n      - {steps}\n"
    (problem,) = problems(Document(text))
    assert (problem["severity"], problem["code"], text_of(text, problem["range"])) == (
        "warning",
        "unused-name",
        underlined,
    )
    assert words in problem["hint"]


@pytest.mark.parametrize(
    "steps",
    [
        "- set: {x: 0}\n- if: 1d2 == 1\n  then: [set: {x: 1}]\n  else: [set: {x: 2}]",
        "- set: {x: 0, last: 0}\n- repeat: 3\n  do:\n    - set: {x: x + last, last: 1d6}",
        "- set: {x: 1d6}\n- stop: x > 3\n- set: {x: 0}",
        "- set: {x: 1, seen: 1d6}\n- say: It shows {seen}.",
    ],
)
def test_a_value_that_may_be_read_is_not(steps):
    assert rulewright.loads(STEPS + "".join(f"      {each}\n" for each in steps.splitlines())).problems == []
