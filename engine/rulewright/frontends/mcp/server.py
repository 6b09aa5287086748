"""Offers the tools and the manual on standard input and output."""

import asyncio
import json
from collections.abc import Sequence
from inspect import getdoc
from typing import Any

from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from pydantic import TypeAdapter

from rulewright import Error
from rulewright.compiler.loading import shipped
from rulewright.frontends.server.bodies import BodyChecker
from rulewright.frontends.server.routes import OPERATIONS, Work
from rulewright.frontends.server.service import Service
from rulewright.frontends.server.workers import Job, Workers
from rulewright.version import VERSION

from .tools import TOOLS, Routes, shortened

_SECONDS = {Work.SLOW: 20, Work.LONG: 200}
_PAGES = {
    "language": "How rulesets and house rules are written.",
    "cookbook": "Whole house rules to start from.",
    "effects": "Characters, conditions and turns.",
    "features": "Talents, spells and attacks that a character picks.",
    "problems": "What each code of check means.",
}
_INSTRUCTIONS = (
    "Rulewright runs tabletop role-playing rules. To write a house rule: read rulewright://manual/language and the "
    "procedure that you will change, write the YAML, check it until it has no problems, and compare it with its base. "
    "Report only figures that a tool gave, with what they assume. Nothing is saved, so give the user the YAML."
)


class Assistant:
    def __init__(self, service: Service) -> None:
        self.workers = Workers(service.library)
        self._service = service
        self._operations = {each.path: each for each in OPERATIONS}
        self._routes = Routes(self._send, service.call({}).rules)
        self._pages = {f"rulewright://manual/{name}": name for name in _PAGES}

    async def _send(self, route: str, body: Any, **path: str) -> Any:
        operation = self._operations[route]
        if operation.work in _SECONDS:  # in a process, which can be stopped
            return await self.workers.do(Job(operation.handle, path, body), _SECONDS[operation.work], lambda _: None)
        return await asyncio.to_thread(operation.handle, self._service.call(path), body)

    async def list_tools(self, context: object, params: object) -> types.ListToolsResult:
        only_reads = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=name,
                    description=getdoc(tool),
                    input_schema=TypeAdapter(takes).json_schema(),
                    annotations=only_reads,
                )
                for name, (tool, takes) in TOOLS.items()
            ]
        )

    async def call_tool(self, context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"there is no tool {params.name}")
        tool, takes = TOOLS[params.name]
        try:
            reply = await tool(self._routes, BodyChecker(takes).checked(params.arguments or {}))
        except Error as error:
            return types.CallToolResult(content=[types.TextContent(text=error.message)], is_error=True)
        text = (
            reply if isinstance(reply, str) else json.dumps(shortened(reply), ensure_ascii=False, separators=(",", ":"))
        )
        return types.CallToolResult(content=[types.TextContent(text=text)])

    async def list_resources(self, context: object, params: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(
            resources=[
                types.Resource(uri=uri, name=name, description=_PAGES[name], mime_type="text/markdown")
                for uri, name in self._pages.items()
                if shipped.manual_page(name).is_file()
            ]
        )

    async def read_resource(self, context: object, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        if params.uri not in self._pages:
            raise MCPError(types.INVALID_PARAMS, f"the manual has no page at {params.uri}")
        text = shipped.manual_page(self._pages[params.uri]).read_text(encoding="utf-8")
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=params.uri, text=text, mime_type="text/markdown")]
        )


async def serve(paths: Sequence[str], root: str | None) -> None:
    assistant = Assistant(Service(paths, root))
    server: Server[Any] = Server(
        "rulewright",
        version=VERSION,
        instructions=_INSTRUCTIONS,
        on_list_tools=assistant.list_tools,
        on_call_tool=assistant.call_tool,
        on_list_resources=assistant.list_resources,
        on_read_resource=assistant.read_resource,
    )
    try:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
    finally:
        assistant.workers.close()
