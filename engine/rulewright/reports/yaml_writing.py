"""Writes YAML in the block style that the manual teaches."""

import re
from typing import Any

import yaml

from rulewright.language.nodes import Seq, Text

_TAG = "tag:yaml.org,2002:"
_GUESSER = yaml.resolver.Resolver()


class OneLine(list[Any]):
    """A short list, written in brackets."""


class Braced(dict[str, Any]):
    """A short mapping, written in braces."""


def compact(value: Any, room: int) -> Any:
    """With each mapping or list on one line, if it fits in that many columns."""
    if not isinstance(value, dict | list):
        return value
    if len(str(value).replace("'", "")) <= room:
        return Braced(value) if isinstance(value, dict) else OneLine(value)
    if isinstance(value, list):
        return [compact(each, room - 2) for each in value]
    return {key: compact(each, room - len(key)) for key, each in value.items()}


class _Dumper(yaml.SafeDumper):
    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012 - PyYAML's own way to switch off its guessing

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def to_yaml(value: Any, width: int = 110) -> str:
    """For plain values, and for located nodes, which keep the quoting that they were written with."""
    text: str = yaml.serialize(_node(value), Dumper=_Dumper, allow_unicode=True, width=width)
    return text.removesuffix("...\n")


def _node(value: Any) -> yaml.Node:
    if isinstance(value, dict):
        entries = [(_node(key), _node(each)) for key, each in value.items()]
        return yaml.MappingNode(_TAG + "map", entries, flow_style=isinstance(value, Braced) or None)
    if isinstance(value, list | tuple):
        bracketed = isinstance(value, OneLine) or (isinstance(value, Seq) and value.bracketed)
        return yaml.SequenceNode(_TAG + "seq", list(map(_node, value)), flow_style=bracketed)
    if isinstance(value, Text):
        return yaml.ScalarNode(_TAG + "str", str(value), style=value.style or None)
    if not isinstance(value, str):
        return yaml.ScalarNode(_TAG + "str", str(value).lower())
    # Rulewright would read `no` or `3:1` as text anyway; the quotes are for editors and other YAML tools.
    guessed = _GUESSER.resolve(yaml.ScalarNode, value, (True, False)) != _TAG + "str"  # type: ignore[no-untyped-call]
    return yaml.ScalarNode(
        _TAG + "str", value, style='"' if guessed or "\n" in value or re.search(r"^[{\[]|: ", value) else None
    )
