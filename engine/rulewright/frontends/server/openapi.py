"""The OpenAPI 3.1 document: the routes' own types, and each served procedure's inputs and outputs."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple
from urllib.parse import quote

from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from rulewright.types import ErrorJson, FieldJson, Needs, ResultJson, RulesetDescription
from rulewright.version import VERSION

from .fields import Schema, closed, fields_schema, value_schema
from .library import Library
from .replies import ProgressReport
from .routes import OPERATIONS, Operation, Work

_COMPONENTS = "#/components/schemas/"
_ALSO_NAMED = {"Error": ErrorJson, "Needs": Needs, "Result": ResultJson, "ProgressReport": ProgressReport}
_RENAMED = {
    "HealthJson": "CharacterHealth",
    "DescribedRuleset": "Ruleset",
    "ComparedOdds": "Comparison",
    "ChartedOdds": "Odds",
    "OddsJson": "PlainOdds",
}
_PROGRESS = (
    "With `Accept: application/x-ndjson`, the reply is lines of JSON: any number that hold a `progress`, "
    "and then one that holds the `result` or the `error`. Hanging up stops the work."
)


class _Generator(GenerateJsonSchema):
    def normalize_name(self, name: str) -> str:
        """In Python, "Json" tells a TypedDict from the class that makes it."""
        return _RENAMED.get(name) or super().normalize_name(name).removesuffix("Json")

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


class _Schemas(NamedTuple):
    components: dict[str, Schema]
    requests: dict[str, Schema]
    replies: dict[str, Schema]


class Document:
    def __init__(self, library: Library, needs_token: bool) -> None:
        self._library = library
        self._needs_token = needs_token

    @cached_property
    def _schemas(self) -> _Schemas:
        requests = {each.path: each.request_type for each in OPERATIONS if each.request_type}
        types = [*_ALSO_NAMED.values(), *requests.values(), *(each.reply_type for each in OPERATIONS)]
        # As one tuple, they share their definitions and this configuration.
        adapter = TypeAdapter(tuple[*types], config=ConfigDict(use_attribute_docstrings=True))  # type: ignore[valid-type]
        whole = adapter.json_schema(ref_template=_COMPONENTS + "{model}", schema_generator=_Generator)
        found = iter(whole["prefixItems"])
        components = {name: next(found) for name in _ALSO_NAMED} | whole["$defs"]
        bodies = {path: components[next(found)["$ref"].removeprefix(_COMPONENTS)] for path in requests}
        for schema in components.values():
            schema.pop("title", None)
        for schema in (*bodies.values(), components["ComparedRules"]):
            schema["additionalProperties"] = False
        replies = {
            each.path: _named("Result") if each.reply_type == ResultJson else schema
            for each, schema in zip(OPERATIONS, found, strict=True)
        }
        return _Schemas(components, bodies, replies)

    def current(self, ruleset_ids: Sequence[str]) -> dict[str, Any]:
        """With the procedures and tables of those rulesets; or if none is named, of all."""
        entries = map(self._library.find, dict.fromkeys(ruleset_ids or self._library.everything()))
        return self.of([entry.served.description for entry in entries if entry.served])

    def of(self, described: list[RulesetDescription]) -> dict[str, Any]:
        paths = {}
        for operation in OPERATIONS:
            request, reply = self._schemas.requests.get(operation.path), self._schemas.replies[operation.path]
            paths[operation.path] = _path_item(operation, operation.path, request, reply)
            if names := re.findall(r"\{(\w+)}", operation.path):
                paths[operation.path]["parameters"] = [_parameter(name, described) for name in names]
            for ruleset in described if "name" in names else ():
                paths |= dict(self._own_paths(operation, ruleset))
        paths["/healthz"]["get"]["security"] = []
        _make_ids_unique(paths)
        return {
            "openapi": "3.1.0",
            "info": {"title": "Rulewright", "version": VERSION, "description": "Tabletop rules, played and analysed."},
            "paths": paths,
            "components": {
                "schemas": self._schemas.components | dict(chain(*map(self._own_components, described))),
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            },
            **({"security": [{"token": []}]} if self._needs_token else {}),
        }

    def _own_components(self, ruleset: RulesetDescription) -> Iterator[tuple[str, Schema]]:
        questions = {name: value_schema(each, given=True) for name, each in ruleset["questions"].items()}
        answers = {name: {"anyOf": [each, {"type": "array", "items": each}]} for name, each in questions.items()}
        yield (name := _own_name(ruleset, "Answers")), closed(answers)
        yield _own_name(ruleset, "PausedResult"), _with(self._schemas.components["PausedResult"], answers=_named(name))

    def _own_paths(self, operation: Operation, ruleset: RulesetDescription) -> Iterator[tuple[str, Schema]]:
        """The route once for each procedure or table, with that one's own fields in place of open objects."""
        answers = _named(_own_name(ruleset, "Answers"))
        options = fields_schema(ruleset["options"], given=True)
        for name, description, inputs, outputs in _subjects(ruleset, tables="/tables/" in operation.path):
            request = _with(self._schemas.requests[operation.path], inputs=inputs, options=options, answers=answers)
            if "required" in inputs:
                request["required"] = ["inputs"]
            reply = self._schemas.replies[operation.path]
            if operation.reply_type == ResultJson:
                own = {"outputs": fields_schema(outputs, given=False), "answers": answers}
                done = _with(self._schemas.components["DoneResult"], **own)
                reply = {"anyOf": [done, _named(_own_name(ruleset, "PausedResult"))]}
            path = operation.path.format(id=ruleset["id"], name=quote(name))
            item = _path_item(operation, path, request, reply)
            item["post"] |= {"tags": [ruleset["id"]], "description": description}
            yield path, item


def _subjects(ruleset: RulesetDescription, tables: bool) -> Iterator[tuple[str, str, Schema, dict[str, FieldJson]]]:
    """Each one's name, description, inputs and outputs."""
    if not tables:
        for name, procedure in ruleset["procedures"].items():
            yield name, procedure["description"], fields_schema(procedure["inputs"], given=True), procedure["outputs"]
        return
    for name, table in ruleset["tables"].items():
        inputs = fields_schema(table["inputs"], given=True)
        key = {**value_schema(table["key"], given=True), "description": "Find this row instead."}
        inputs["properties"].setdefault("key", key)
        yield name, table["description"], inputs, table["columns"]


def _own_name(ruleset: RulesetDescription, component: str) -> str:
    return f"{ruleset['id'].replace('+', '.')}.{component}"


def _named(component: str) -> Schema:
    return {"$ref": _COMPONENTS + component}


def _with(schema: Schema, **properties: Schema) -> Schema:
    return {**schema, "properties": schema["properties"] | properties}


def _parameter(name: str, rulesets: list[RulesetDescription]) -> Schema:
    schema = {"type": "string", **({"examples": [each["id"] for each in rulesets]} if name == "id" else {})}
    return {"name": name, "in": "path", "required": True, "schema": schema}


def _path_item(operation: Operation, path: str, request: Schema | None, reply: Schema) -> Schema:
    def content(schema: Schema) -> Schema:
        return {"application/json": {"schema": schema}}

    success = _PROGRESS if operation.work in (Work.SLOW, Work.LONG) else "Done, or paused."
    described = {
        "operationId": re.sub(r"\W+", "_", re.sub(r"^/v1/(rulesets/(?!\{))?|procedures/", "", path)).strip("_"),
        "summary": operation.summary,
        "responses": {
            "200": {"description": success, "content": content(reply)},
            "4XX": {"description": "A wrong or refused request.", "content": content(_named("Error"))},
        },
    }
    if request is None:
        return {"get": described}
    return {"post": {**described, "requestBody": {"required": "required" in request, "content": content(request)}}}


def _make_ids_unique(paths: dict[str, Any]) -> None:
    taken: set[str] = set()
    for operation in (each.get("get") or each["post"] for each in paths.values()):
        while operation["operationId"] in taken:
            operation["operationId"] += "_"
        taken.add(operation["operationId"])
