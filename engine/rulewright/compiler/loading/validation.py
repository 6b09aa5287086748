"""Validates a file against the schema, then cuts out what failed so that checking can go on with the rest."""

from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from typing import Any

from rulewright.language.fields import KINDS
from rulewright.language.inputs import BOOLEANS, read_number
from rulewright.language.nodes import Map, Node, Report, Seq, Text, map_at, text_at, verbs_among
from rulewright.language.problems import Fault, listed, nearest, quoted, suggest, swapping

from . import shipped
from .yaml_slips import tight_colon

_NOUNS = {
    "object": 'a mapping of "name: value" lines',
    "array": "a list, each item after a dash",
    "string": "a single value",
    "boolean": "true or false",
    "number": "a number",
    "integer": "a whole number",
}
Keyword = Callable[[Any, Any, Any, Any], Iterable[Any]]
_MOST_ERRORS = 300
_OTHER_WORDS = {"if": "when", "is": "like", "who": "self", "default": "wise"}
_UNTITLED = ("set", "with", "cases", "rows", "triggers", "modifiers", "cost")


def _number(instance: Any) -> Any:
    try:
        return read_number(instance) if isinstance(instance, str) else None
    except Fault:
        return None


@cache
def _validator() -> Any:
    from jsonschema import Draft202012Validator, validators
    from referencing import Registry

    schema = shipped.schema("ruleset")
    for holder, target in _references(schema, schema["$defs"]):
        holder.update({key: value for key, value in target.items() if key not in holder})
    del schema["$schema"]  # or jsonschema would go back to its own class for the root
    # Every scalar is text until a field types it, so the schema's types are judged by how the text reads.
    types = Draft202012Validator.TYPE_CHECKER.redefine_many(
        {
            "null": lambda _, instance: isinstance(instance, Text) and instance.is_blank,
            "boolean": lambda _, instance: isinstance(instance, str) and instance.lower() in BOOLEANS,
            "number": lambda _, instance: _number(instance) is not None,
            "integer": lambda _, instance: isinstance(_number(instance), int),
        }
    )
    extend: Any = validators.extend
    keywords = {name: _once_for_keys(Draft202012Validator.VALIDATORS[name]) for name in ("not", "dependentSchemas")}
    return extend(Draft202012Validator, keywords, type_checker=types)(schema, registry=Registry())


def _once_for_keys(keyword: Keyword) -> Keyword:
    """For a keyword that our schema uses only on a step's keys, which repeat from one step to the next."""
    passed: set[frozenset[str]] = set()

    def errors(validator: Any, value: Any, instance: Any, schema: Any) -> Iterable[Any]:
        if not isinstance(instance, Map):
            return keyword(validator, value, instance, schema)
        if (keys := frozenset(map(str, instance))) in passed:
            return ()
        found = list(keyword(validator, value, instance, schema))
        if not found and len(passed) < 1000 and keys <= schema["properties"].keys():
            passed.add(keys)
        return found

    return errors


def _references(schema: Any, definitions: dict[str, Any]) -> list[tuple[Any, Any]]:
    """Following a $ref is most of jsonschema's time, so each is taken out here and replaced by what it names."""
    children = schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ()
    found = [pair for child in children for pair in _references(child, definitions)]
    if isinstance(schema, dict) and "$ref" in schema:
        found.append((schema, definitions[schema.pop("$ref").rpartition("/")[2]]))
    return found


def validate(tree: Map, report: Report) -> None:
    """Misspelt keys are dealt with first, since one of those would also make a required key seem missing."""
    errors = _errors(tree)
    if misspelt := [error for error in errors if error.validator == "additionalProperties"]:
        for error in misspelt:
            _unknown_keys(error.instance, error.schema, report)
        validate(tree, report)
        return
    for error in errors:
        _report(tree, error, report)


def _errors(tree: Map) -> list[Any]:
    found: Iterator[Any] = _validator().iter_errors(tree)
    return [error for _, error in zip(range(_MOST_ERRORS), found, strict=False)]


def keys_of_verb(verb: str) -> list[str]:
    rule = _validator().schema["$defs"]["step"]["dependentSchemas"][verb]
    return list(rule.get("else", rule)["propertyNames"]["enum"])


def _meant(key: str, known: list[str]) -> str | None:
    return _OTHER_WORDS[key] if _OTHER_WORDS.get(key) in known else nearest(key, known, cutoff=0.7)


def _holders_of(key: str, schema: Any) -> list[str]:
    """For a key that stands one level too far out."""
    parts = ((name, each.get("items", each)) for name, each in schema["properties"].items() if name != "examples")
    return [f"{name}:" for name, each in parts if key in each.get("properties", ())]


def _unknown_keys(mapping: Map, schema: Any, report: Report) -> None:
    known = [name for name in schema["properties"] if name not in mapping]
    verbs = list(schema.get("dependentSchemas", ()))
    if verb := next(iter(verbs_among(mapping, verbs)), None):
        known = [name for name in keys_of_verb(verb) if name not in mapping]
    for key in [key for key in mapping if key not in schema["properties"]]:
        value, meant = mapping.pop(key), _meant(key, known)
        if meant:
            mapping[text_at(meant, key.place)] = value
            hint: str = swapping(key, meant)
        elif key in ("remove", "delete") and "replace" in schema["properties"]:
            hint = f"to delete a step, write replace: {value if isinstance(value, Text) else 'its id'} with no steps"
        elif "like" in mapping and "with" in schema["properties"] and isinstance(value, Text):
            hint = f"to give a field of {mapping['like']} a new default, write with: {{{key}: {value}}}"
        elif not verbs and (holders := _holders_of(key, schema)):
            hint = f"it goes under {listed(holders, 'or')}"
        elif schema["title"] == "a feature" and isinstance(value, Text) and value in KINDS:
            hint = "it goes under fields:"
        elif verbs and not verb:
            hint = f"to give {key} a value, put it under set:; the verbs are {listed(verbs, most=20)}"
        else:
            hint = f"check its indentation; it could have {listed(known, 'or', most=20)}" if known else "take it away"
        mapping.damaged |= not meant
        report.error(key, "unknown-key", f"{schema['title']} has no key {quoted(key)}", hint)


def _report(tree: Map, error: Any, report: Report) -> None:
    holders: list[Any] = [tree]
    for step in error.absolute_path:
        holder = holders[-1]
        if isinstance(holder, Map) and step not in holder:
            return
        holders.append(holder[step])
    node = holders[-1]
    if isinstance(node, Map) and node.damaged:
        return
    if error.validator in ("required", "not") or error.instance is not node:
        if isinstance(node, Map):
            _wrong_keys(node, error, report)
            node.damaged = True
        return
    path = list(error.absolute_path)
    if isinstance(node, Text) and error.validator == "type" and tight_colon(*node.place[:2], report):
        _cut_out(holders, path, error.schema)
        return
    if node == "" and error.schema.get("title") == "a step":
        hint = "say what it does, with set:, if: or say:, or take the dash away"
        report.error(node, "missing-key", "this step is empty", hint)
        _cut_out(holders, path, error.schema)
        return
    name = quoted(path[-1]) if isinstance(path[-1], str) else f"each item of {quoted(path[-2])}"
    _wrong_value(holders[-2].key(path[-1]) if node == "" and isinstance(path[-1], str) else node, name, error, report)
    _cut_out(holders, path, error.schema)


def _cut_out(holders: list[Any], path: list[Any], schema: Any) -> None:
    """A step, a field or the like leaves a damaged blank, so its name is still known. Anything else goes."""
    if "title" in schema or isinstance(holders[-2], Seq):
        blank = holders[-2][path[-1]] = map_at(holders[-1].place)
        blank.damaged = True
        if "title" in schema:
            return
        holders, path = holders[:-1], path[:-1]
    if isinstance(holders[-2], Map):
        del holders[-2][path[-1]]
    owners = [each for each in holders[:-1] if isinstance(each, Map)]
    owners[-1].damaged = True
    if len(path) > 2 and path[-2] in _UNTITLED:
        owners[-2].damaged = True


def _wrong_keys(node: Map, error: Any, report: Report) -> None:
    if error.validator == "required":
        missing = [name for name in error.validator_value if name not in node]
        report.error(node, "missing-key", f"{listed(map(quoted, missing))} is missing here", f"add {missing[0]}:")
    elif error.validator == "not":
        report.error(node, "missing-key", "this step has no verb", "add one, such as set:, if: or say:")
    else:
        verbs = _validator().schema["$defs"]["step"]["dependentSchemas"]
        verb, *others = verbs_among(node, verbs)
        if others:
            message = f"this step has two verbs, {verb} and {others[0]}"
            report.error(others[0], "two-verbs", message, "start a new step by putting a dash before it")
        else:
            hint = f"{verb} goes with {listed((key for key in error.validator_value if key != verb), 'or')}"
            report.error(node.key(error.instance), "unknown-key", f"{verb} has no {quoted(error.instance)}", hint)


def _wrong_value(where: Node, name: str, error: Any, report: Report) -> None:
    if error.validator == "enum":
        allowed = list(dict.fromkeys(map(str, error.validator_value)))
        hint = (
            "a later format needs a later Rulewright" if name == '"format"' else suggest(str(error.instance), allowed)
        )
        report.error(where, "bad-value", f"{name} must be {listed(allowed, 'or')}", hint)
    elif error.validator == "type":
        types = error.validator_value if isinstance(error.validator_value, list) else [error.validator_value]
        nouns = [
            _NOUNS[each]
            for each in types
            if each in _NOUNS and not ("string" in types and each in ("number", "boolean"))
        ]
        hint = _reshaping(error.instance, types, error.schema.get("properties", ()), name)
        if "string" in types:
            hint = "if it is text that holds a colon or starts with a bracket, put it in quotes"
        elif not {"object", "array"} & set(types):
            hint = "correct this value"
        report.error(where, "wrong-shape", f"{name} must be {listed(nouns, 'or')}", hint)
    elif error.validator == "pattern":
        report.error(where, "bad-name", f"{name} cannot be {quoted(where)}", "use letters, digits, - and _")
    else:
        report.error(where, "wrong-shape", f"{name} cannot be empty", "fill it in, or take it away")


def _reshaping(written: Node, types: list[str], keys: Container[str], name: str) -> str:
    if name == '"cost"':
        return "say what pays and how much, as in cost: {self.actions: 1}"
    if isinstance(written, Seq) and "steps" in keys:
        return "put steps: above the dashes"
    if isinstance(written, Text) and " " in written and "description" in keys:
        return "put these words on the next line, indented, after description:"
    if isinstance(written, Map) and "array" in types:
        return "put a dash before its first line, and indent the others to match"
    return "check the indentation and the dashes"
