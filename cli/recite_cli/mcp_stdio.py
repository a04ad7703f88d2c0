"""Carries MCP between standard input and output and a Recite. It knows no tool: each request is forwarded."""

import json
import signal

import anyio
import anyio.to_thread
import click
import httpx
from mcp import stdio_server, types
from mcp.shared import inbound
from mcp.shared.message import SessionMessage

from recite_cli.api import Api

Reply = types.JSONRPCResponse | types.JSONRPCError


def relay(http: httpx.Client, path: str) -> None:
    """Returns once standard input has closed and every request has its reply."""
    # The thread that reads standard input cannot be interrupted, and there is nothing to clean up.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    anyio.run(_relay, Forwarder(http, path))


async def _relay(forwarder: "Forwarder") -> None:
    async with stdio_server() as (incoming, outgoing), outgoing, anyio.create_task_group() as tasks:

        async def answer(request: types.JSONRPCRequest) -> None:
            await outgoing.send(SessionMessage(await anyio.to_thread.run_sync(forwarder.forward, request)))

        async for received in incoming:
            if isinstance(received, Exception):
                click.echo("A line of input is not a JSON-RPC message.", err=True)
            # The server keeps no session and asks nothing, so it has no use for a notification or a response.
            elif isinstance(request := received.message, types.JSONRPCRequest):
                if request.method == "initialize":
                    # Its reply settles the version of all that follows.
                    await answer(request)
                else:
                    tasks.start_soon(answer, request)


class Forwarder:
    def __init__(self, http: httpx.Client, path: str = "/mcp") -> None:
        self._api, self._path = Api(http), path
        self._agreed_version: str | None = None

    def forward(self, request: types.JSONRPCRequest) -> Reply:
        body = json.dumps(request.model_dump(exclude_unset=True), ensure_ascii=False, separators=(",", ":"))
        try:
            response = self._api.http.post(self._path, content=body, headers=self._headers(request))
        except httpx.RequestError as error:
            return self._failure(request, self._api.out_of_reach(error))
        reply, url = _reply_in(response), self._api.url
        if reply is None:
            problem = f"{url}{self._path} answered HTTP {response.status_code}. {_advice(response)}"
            return self._failure(request, problem)
        if isinstance(reply, types.JSONRPCError) and response.status_code in (401, 403):
            return self._failure(request, f"{url} refused RECITE_API_KEY: {reply.error.message}")
        if isinstance(reply, types.JSONRPCResponse) and request.method == "initialize":
            self._agreed_version = reply.result.get("protocolVersion")
        # A refusal that came before the body was read has no id.
        return reply.model_copy(update={"id": request.id})

    def _headers(self, request: types.JSONRPCRequest) -> dict[str, str]:
        """HTTP repeats in headers what stdio has only in the message, or in an earlier handshake."""
        params = request.params or {}
        meta = params.get("_meta")
        stated = meta.get(types.PROTOCOL_VERSION_META_KEY) if isinstance(meta, dict) else None
        repeated = {
            inbound.MCP_PROTOCOL_VERSION_HEADER: stated or self._agreed_version,
            inbound.MCP_METHOD_HEADER: request.method,
            inbound.MCP_NAME_HEADER: params.get(inbound.NAME_BEARING_METHODS.get(request.method, "")),
        }
        headers = {name: inbound.encode_header_value(str(value)) for name, value in repeated.items() if value}
        return headers | {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}

    def _failure(self, request: types.JSONRPCRequest, message: str) -> types.JSONRPCError:
        """Also on standard error, because many clients show only that when a server fails to start."""
        message = self._api.quoted(message)
        click.echo(message, err=True)
        error = types.ErrorData(code=types.INTERNAL_ERROR, message=message)
        return types.JSONRPCError(jsonrpc="2.0", id=request.id, error=error)


def _reply_in(response: httpx.Response) -> Reply | None:
    try:
        fields = response.json()
        # MCP leaves out an id that is not known, and the SDK wants a null in its place.
        message = types.jsonrpc_message_adapter.validate_python({"id": None, **fields})
    except (ValueError, TypeError):
        return None
    return message if isinstance(message, Reply) else None


def _advice(response: httpx.Response) -> str:
    """For a reply that is not Recite's: a gateway's own, or another server's."""
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error:
        return "The server is busy or failing. Try again shortly."
    if response.status_code == 413:
        return "The request is too large. Send less."
    return "Check that RECITE_URL is the root of a Recite server."
