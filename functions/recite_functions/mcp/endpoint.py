"""MCP over stateless streamable HTTP. Callers are let in here, and the SDK does the rest."""

import json
from typing import NamedTuple

import anyio
from fastapi import Request, Response
from fastapi.routing import APIRoute
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import MutableHeaders
from starlette.types import Message

from recite.api.json_text import Crowded, few_enough, parse, whole_characters
from recite.domain.access import Caller
from recite.domain.errors import Invalid, RateLimited, Refusal, Unavailable, WrongCredential
from recite.services.accounts import auth
from recite.services.runtime import Runtime
from recite.web.app import create_app, lambda_handler, request_id
from recite.web.auth import Here, Secret, header_text
from recite.web.body import LAMBDA_PAYLOAD_BYTES, too_crowded
from recite.web.errors import MCP_PATH
from recite_functions.mcp.server import Visit, server

app = create_app("mcp")


async def exchange(runtime: Here, secret: Secret, request: Request) -> Response:
    body = await request.body()
    caller: Caller | Refusal
    try:
        caller = _authenticate(runtime, secret, request)
    except (RateLimited, Unavailable) as passing:
        # A model can wait and call again, but many clients take an HTTP error for a lost server.
        caller = passing
    try:
        readable, calls_a_tool, refusal = _screened(body)
    except Crowded as error:
        raise Invalid(too_crowded(error)) from None
    if isinstance(caller, Refusal) and not calls_a_tool:
        raise caller
    request.state.visit = Visit(runtime, refusal or caller, request_id(request.scope), len(body))
    return await _through_the_sdk(request, readable)


def _authenticate(runtime: Runtime, secret: str | None, request: Request) -> Caller:
    headers = request.headers
    if secret is not None or not runtime.settings.open_api or "x-agent-name" not in headers:
        return auth.authenticate_key(runtime, auth.Credential(secret, has_cookie="cookie" in headers))
    # Only here does Origin matter: a page that rebinds its host name to this machine still has no key.
    if "origin" in headers:
        raise WrongCredential("Open mode does not serve web pages. Send a key as Authorization: Bearer <secret>.")
    return auth.authenticate_agent(runtime, None, header_text(headers["x-agent-name"]))


class _Screened(NamedTuple):
    body: bytes
    """What the SDK is to read."""
    calls_a_tool: bool = False
    refusal: Refusal | None = None
    """Of the tool's arguments, which `body` then leaves out, so that it reaches the model as a tool error."""


def _screened(body: bytes) -> _Screened:
    """Holds a message to the rules of every body. The SDK has its own words for one that is not JSON."""
    try:
        text = body.decode("utf-8-sig")
    except UnicodeDecodeError:
        return _Screened(b"")
    try:
        # As the SDK reads it, so that nothing which it accepts goes unscreened.
        message = parse(text, allow_inf_nan=True)
    except Crowded:
        raise
    except ValueError:
        return _Screened(text.encode())
    calls_a_tool = isinstance(message, dict) and message.get("method") == "tools/call"
    try:
        few_enough(message)
    except Crowded as error:
        if not calls_a_tool or not isinstance(message.get("params"), dict):
            raise
        message["params"]["arguments"] = {}
        return _Screened(json.dumps(few_enough(message)).encode(), calls_a_tool, Invalid(too_crowded(error)))
    return _Screened(whole_characters(text).encode(), calls_a_tool)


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
