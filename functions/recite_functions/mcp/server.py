"""The SDK's server for each path: it lists the tools, runs them, and turns every refusal into a tool error."""

import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from recite.domain.access import Caller
from recite.domain.errors import Invalid, Refusal, TooLarge, Unauthorized
from recite.services.agent.peer import peer_of
from recite.services.runtime import Runtime
from recite.services.telemetry import log_failure, log_tool, logger
from recite.web.body import FILE_PATH, MAX_REPLY_BYTES, REPLY_TOO_LARGE, check_body_size
from recite.web.errors import AGENT_MCP_PATH, MCP_PATH, Problem, explain
from recite_functions.mcp import agent_tools, conversation_tools, note_tools, source_tools
from recite_functions.mcp.glossary import INSTRUCTIONS, NEXT_STEPS, OTHERWISE
from recite_functions.mcp.tool import R, Run, Tool, checked

Context = ServerRequestContext[Any]
TWINS = (*conversation_tools.TOOLS, *source_tools.TOOLS, *note_tools.TOOLS)
"""Each does what a REST route does."""
NEEDS_A_KEY = "Open mode covers only notes and core memory. This tool needs a key."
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
    peers: frozenset[str]
    """Those that the URL names."""


def _server(
    tools: Sequence[Tool[R]],
    instructions: str,
    run: Callable[[Tool[R], Visit, Caller, dict[str, Any]], types.CallToolResult],
    say: Callable[[Problem], types.TextContent],
) -> Server[Any]:
    by_name = {tool.name: tool for tool in tools}
    listing = cache(lambda: [tool.describe() for tool in tools])

    async def list_tools(_: Context, __: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listing())

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in by_name:
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. The tools are {', '.join(by_name)}.")
        assert context.request is not None
        visit: Visit = context.request.state.visit
        try:
            if isinstance(visit.caller, Refusal):
                raise visit.caller
            # On this thread, because an invocation has its event loop to itself.
            status, result = 200, run(by_name[params.name], visit, visit.caller, params.arguments or {})
        except Exception as error:
            status, problem = explain(error)
            # No structured content, which some clients hold to the output schema even in an error.
            result = types.CallToolResult(content=[say(problem)], is_error=True)
        log_tool(visit.request_id, params.name, status)
        return result

    return Server(
        "recite",
        title="Recite",
        version="1",
        instructions=instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # No argument travels in a header. Without this, the SDK lists every tool on each call to find that out.
        get_tool_input_schema=lambda _: None,
    )


def _run_for_peer(
    tool: Tool[agent_tools.Run], visit: Visit, caller: Caller, arguments: dict[str, Any]
) -> types.CallToolResult:
    if caller.key_id is None:
        raise Unauthorized(NEEDS_A_KEY)
    if len(visit.peers) > 1:
        raise Invalid("The URL names more than one peer. Ask the user to leave one ?peer= in it.")
    peer_id = peer_of(caller, checked(agent_tools.Address, {"peer": min(visit.peers, default=None)}).peer)
    said = tool.run(visit.runtime, caller, peer_id, checked(tool.arguments, arguments))
    return types.CallToolResult(content=[types.TextContent(type="text", text=said)])


def _plain_error(problem: Problem) -> types.TextContent:
    return types.TextContent(type="text", text=f"{problem.code}: {' '.join(problem.message.split())}")


def _json_error(problem: Problem) -> types.TextContent:
    return _text({"error": problem.model_dump() | {"next": NEXT_STEPS.get(problem.code, OTHERWISE)}})


def _run_twin(tool: Tool[Run], visit: Visit, caller: Caller, arguments: dict[str, Any]) -> types.CallToolResult:
    if caller.key_id is None and tool not in note_tools.TOOLS:
        raise Unauthorized(NEEDS_A_KEY)
    check_body_size(FILE_PATH if tool in source_tools.TOOLS else MCP_PATH, visit.body_bytes)
    asked = checked(tool.arguments, arguments)
    reply = tool.run(visit.runtime, caller, asked).model_dump(mode="json", by_alias=True)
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

SERVERS = {
    MCP_PATH: _server(TWINS, INSTRUCTIONS, _run_twin, _json_error),
    AGENT_MCP_PATH: _server(agent_tools.TOOLS, agent_tools.INSTRUCTIONS, _run_for_peer, _plain_error),
}
