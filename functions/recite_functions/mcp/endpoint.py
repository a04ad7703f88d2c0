"""MCP over stateless streamable HTTP. Callers are let in here, and the SDK does the rest."""

import codecs

import anyio
from fastapi import Request, Response
from fastapi.routing import APIRoute
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic_core import from_json
from starlette.datastructures import MutableHeaders
from starlette.types import Message

from recite.domain.access import Caller
from recite.domain.errors import RateLimited, Refusal, Unavailable, WrongCredential
from recite.services.accounts import auth
from recite.services.runtime import Runtime
from recite.web.app import create_app, lambda_handler, request_id
from recite.web.auth import Here, Secret, header_text
from recite.web.body import LAMBDA_PAYLOAD_BYTES
from recite.web.errors import MCP_PATH
from recite_functions.mcp.server import Visit, server

app = create_app("mcp")


async def exchange(runtime: Here, secret: Secret, request: Request) -> Response:
    body = (await request.body()).removeprefix(codecs.BOM_UTF8)
    caller: Caller | Refusal
    try:
        caller = _authenticate(runtime, secret, request)
    except (RateLimited, Unavailable) as passing:
        # A model can wait and call again, but many clients take an HTTP error for a lost server.
        if not _calls_a_tool(body):
            raise
        caller = passing
    request.state.visit = Visit(runtime, caller, request_id(request.scope), len(body))
    return await _through_the_sdk(request, body)


def _authenticate(runtime: Runtime, secret: str | None, request: Request) -> Caller:
    headers = request.headers
    if secret is not None or not runtime.settings.open_api or "x-agent-name" not in headers:
        return auth.authenticate_key(runtime, auth.Credential(secret, has_cookie="cookie" in headers))
    # Only here does Origin matter: a page that rebinds its host name to this machine still has no key.
    if "origin" in headers:
        raise WrongCredential("Open mode does not serve web pages. Send a key as Authorization: Bearer <secret>.")
    return auth.authenticate_agent(runtime, None, header_text(headers["x-agent-name"]))


def _calls_a_tool(body: bytes) -> bool:
    try:
        message = from_json(body)
    except ValueError:
        return False
    return isinstance(message, dict) and message.get("method") == "tools/call"


async def _through_the_sdk(request: Request, body: bytes) -> Response:
    # As on every other route, the body is read as JSON and the reply is JSON, whatever the headers say.
    MutableHeaders(scope=request.scope).update(
        {"content-type": "application/json", "accept": "application/json, text/event-stream"}
    )
    sent: list[Message] = []
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        if not unread:
            # The next message would say that the client has left, which a Lambda never learns.
            await anyio.sleep_forever()
        return unread.pop()

    async def send(message: Message) -> None:
        sent.append(message)

    # A manager runs once, and its tasks belong to one event loop, so each request has its own.
    # The size limit is Lambda's. Each tool applies its twin's, so that the refusal is a tool error.
    manager = StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, max_request_body_size=LAMBDA_PAYLOAD_BYTES
    )
    async with manager.run():
        await manager.handle_request(request.scope, receive, send)
    start, *parts = sent
    reply = Response(b"".join(part.get("body", b"") for part in parts), start["status"])
    reply.raw_headers = start["headers"]
    return reply


app.router.add_api_route(MCP_PATH, exchange, methods=["POST"], include_in_schema=False, route_class_override=APIRoute)
handler = lambda_handler(app)
