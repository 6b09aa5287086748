"""What stands in for libyaml in a browser reads a file as libyaml does."""

import runpy

import pytest
import yaml

from helpers import FIXTURES
from web_helpers import WEB

STAND_IN = runpy.run_path(str(WEB / "python" / "parsed_yaml.py"))
TYPED = [
    "a:\tone\ttwo\t# three\nb: 'four\tfive'\t\n",
    "a: {ask: Spend it?,\tor: what ? now}\nb: [Who?, Why? Then]\n",
    '{\n\t"a": [\n\t\t1,\n\t\t2\n\t]\n}\n',
    "a: |\t\n  one\n  \ttwo?\tthree\n? b\n: c\n",
    "a:\n\tb: 1\n",
    "a:\n  -\tb\n",
    "a: ? b\n",
    "a: &x [é, 😀, two\n  lines]\nb: *x\n",
    (FIXTURES / "features.yaml").read_text("utf-8"),
]


def place(event):
    return [(mark.line, mark.column) for mark in (event.start_mark, event.end_mark)]


def events(text, loader):
    try:
        return [
            (type(each), *(getattr(each, name, "") or "" for name in ("value", "anchor", "style")), *place(each))
            for each in yaml.parse(text, loader)
        ]
    except yaml.MarkedYAMLError as error:
        return error.problem_mark.line


@pytest.mark.parametrize("text", TYPED, ids=range(len(TYPED)))
def test_text_is_parsed_and_played_back_as_libyaml_parses_it(text, tmp_path, monkeypatch):
    loader, wanted = STAND_IN["loader"], events(text, yaml.CSafeLoader)
    monkeypatch.setitem(loader.__globals__, "FILE", tmp_path / "parsed")
    assert events(text, loader) == wanted
    if isinstance(wanted, list):
        STAND_IN["record"]([text])
        assert not isinstance(loader(text), yaml.SafeLoader)
        assert events(text, loader) == wanted
