"""The service as MCP tools."""

import asyncio
import inspect
import json
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from otherwords.errors import OtherwordsError
from otherwords.server.service import requests
from otherwords.server.service.service import Service
from otherwords.server.service.settings import Settings
from otherwords.server.service.workers import Fault

try:
    from mcp import MCPError, types
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server
except ImportError:
    raise OtherwordsError("this needs version 2 of the MCP SDK: pip install 'otherwords[mcp]'") from None

_TOOLS: dict[str, tuple[Any, type[requests.Request]]] = {
    "describe_query": (Service.describe, requests.Describe),
    "check_summary": (Service.check, requests.Check),
    "answer_set": (Service.answers, requests.Answers),
    "grade_answer": (Service.grade, requests.Grade),
}


def create_server(service: Service) -> Server[Any]:
    """The SDK's low-level server, since its other one quotes the arguments in its errors."""

    async def list_tools(_: Any, __: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(name, *parts) for name, parts in _TOOLS.items()])

    async def call_tool(_: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        if call.name not in _TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"there is no such tool. Choose from {', '.join(_TOOLS)}.")
        operation, form = _TOOLS[call.name]
        try:
            reply = await operation(service, form.read(call.arguments or {}))
        except (OtherwordsError, Fault) as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        text = types.TextContent(text=json.dumps(reply, ensure_ascii=False))
        return types.CallToolResult(content=[text], structured_content=reply)

    return Server(
        "otherwords", version=version("otherwords"), on_list_tools=list_tools, on_call_tool=call_tool
    )


def _tool(name: str, operation: Any, form: type[requests.Request]) -> types.Tool:
    return types.Tool(
        name=name,
        description=inspect.getdoc(operation),
        input_schema=form.model_json_schema(),
        annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
    )


def serve_tools(settings: Settings) -> None:
    """Serve on standard input and output, until the input ends."""

    async def converse(server: Server[Any]) -> None:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    with Service(settings) as service, suppress(KeyboardInterrupt):
        asyncio.run(converse(create_server(service)))
