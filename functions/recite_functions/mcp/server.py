"""The SDK's server: it lists the tools, runs them, and turns every refusal into a tool error."""

import json
import logging
from dataclasses import dataclass
from functools import cache
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from recite.domain.access import Caller
from recite.domain.errors import Refusal, TooLarge, Unauthorized
from recite.services.runtime import Runtime
from recite.services.telemetry import log_failure, log_tool, logger
from recite.web.body import FILE_PATH, MAX_REPLY_BYTES, REPLY_TOO_LARGE, check_body_size
from recite.web.errors import MCP_PATH, explain
from recite_functions.mcp import conversation_tools, note_tools, source_tools
from recite_functions.mcp.glossary import INSTRUCTIONS, NEXT_STEPS, OTHERWISE
from recite_functions.mcp.tool import Tool, checked

TOOLS = {tool.name: tool for tool in (*conversation_tools.TOOLS, *source_tools.TOOLS, *note_tools.TOOLS)}
# For the JSON-RPC envelope, and what the SDK adds to a result.
ENVELOPE_BYTES = 4096


@dataclass(frozen=True)
class Visit:
    """What the endpoint learned of one request."""

    runtime: Runtime
    caller: Caller | Refusal
    """Or why no tool may run: the caller cannot be let in just now, or sent too many arguments."""
    request_id: str
    body_bytes: int


@cache
def _listing() -> list[types.Tool]:
    return [tool.describe() for tool in TOOLS.values()]


async def _list_tools(_: ServerRequestContext[Any], __: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    return types.ListToolsResult(tools=_listing())


async def _call_tool(context: ServerRequestContext[Any], params: types.CallToolRequestParams) -> types.CallToolResult:
    if params.name not in TOOLS:
        raise MCPError(types.INVALID_PARAMS, f"There is no such tool. The tools are {', '.join(TOOLS)}.")
    assert context.request is not None
    visit: Visit = context.request.state.visit
    try:
        # On this thread, because an invocation has its event loop to itself.
        status, result = 200, _run(TOOLS[params.name], visit, params.arguments or {})
    except Exception as error:
        status, problem = explain(error)
        said = problem.model_dump() | {"next": NEXT_STEPS.get(problem.code, OTHERWISE)}
        # No structured content, which some clients hold to the output schema even in an error.
        result = types.CallToolResult(content=[_text({"error": said})], is_error=True)
    log_tool(visit.request_id, params.name, status)
    return result


def _run(tool: Tool, visit: Visit, arguments: dict[str, Any]) -> types.CallToolResult:
    if isinstance(visit.caller, Refusal):
        raise visit.caller
    if visit.caller.key_id is None and tool not in note_tools.TOOLS:
        raise Unauthorized("Open mode covers only notes and core memory. This tool needs a key.")
    check_body_size(FILE_PATH if tool in source_tools.TOOLS else MCP_PATH, visit.body_bytes)
    asked = checked(tool.arguments, arguments)
    reply = tool.run(visit.runtime, visit.caller, asked).model_dump(mode="json", by_alias=True)
    text = _text(reply)
    # The reply goes out twice, in a body that may escape all but ASCII, and Lambda counts that as a JSON string.
    if len(json.dumps(json.dumps([text.text, reply], separators=(",", ":")))) > MAX_REPLY_BYTES - ENVELOPE_BYTES:
        raise TooLarge(REPLY_TOO_LARGE)
    return types.CallToolResult(content=[text], structured_content=reply)


def _text(value: dict[str, Any]) -> types.TextContent:
    return types.TextContent(type="text", text=json.dumps(value, ensure_ascii=False, separators=(",", ":")))


class _WithoutText(logging.Handler):
    """The SDK's messages can quote a request, so only their place is logged."""

    def emit(self, record: logging.LogRecord) -> None:
        logger.warning("mcp", place=f"{record.name}:{record.lineno}")
        if record.exc_info and record.exc_info[1]:
            log_failure(record.exc_info[1])


_sdk_log = logging.getLogger("mcp")
_sdk_log.addHandler(_WithoutText(logging.WARNING))
_sdk_log.propagate = False

server: Server[Any] = Server(
    "recite",
    title="Recite",
    version="1",
    instructions=INSTRUCTIONS,
    on_list_tools=_list_tools,
    on_call_tool=_call_tool,
    # No argument travels in a header. Without this, the SDK lists every tool on each call to find that out.
    get_tool_input_schema=lambda _: None,
)
