"""MCP over stateless streamable HTTP. Callers are let in here, and the SDK does the rest."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

import anyio
from fastapi import Request, Response
from fastapi.routing import APIRoute
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import MutableHeaders
from starlette.types import Message

from recite.api.fields import MAX_NAME_BYTES
from recite.api.json_text import Crowded, few_enough, parse, whole_characters
from recite.domain.access import Caller
from recite.domain.errors import Invalid, RateLimited, Refusal, Unavailable, WrongCredential
from recite.services.accounts import auth
from recite.services.runtime import Runtime
from recite.web.app import create_app, lambda_handler, request_id
from recite.web.auth import Here, Secret, header_text
from recite.web.body import LAMBDA_PAYLOAD_BYTES, too_crowded
from recite.web.errors import reply_to_error
from recite_functions.mcp.origin import check_origin
from recite_functions.mcp.server import SERVERS, Visit

app = create_app("mcp")


NO_BATCHES = "JSON-RPC batches are not supported. Send one message in each request."


async def exchange(runtime: Here, secret: Secret, request: Request) -> Response:
    for origin in request.headers.getlist("origin"):
        check_origin(origin, runtime.settings.allowed_origins)
    body = await request.body()
    screened = _screened(body)
    caller: Caller | Refusal
    try:
        caller = _authenticate(runtime, secret, request)
    except Refusal as refusal:
        # A model can wait and call again, but many clients take an HTTP error for a lost server.
        if not (screened.calls_a_tool and isinstance(refusal, RateLimited | Unavailable)):
            return reply_to_error(request.scope["path"], request_id(request.scope), refusal, screened.id)
        caller = refusal
    if screened.refusal and not screened.calls_a_tool:
        raise screened.refusal
    peers = frozenset(filter(None, request.query_params.getlist("peer")))
    request.state.visit = Visit(runtime, screened.refusal or caller, request_id(request.scope), len(body), peers)
    return await _through_the_sdk(request, screened.body)


def _authenticate(runtime: Runtime, secret: str | None, request: Request) -> Caller:
    headers = request.headers
    if secret is not None or not runtime.settings.open_api or "x-agent-name" not in headers:
        return auth.authenticate_key(runtime, auth.Credential(secret, has_cookie="cookie" in headers))
    # With no key to show, even a page of an allowed origin is kept out.
    if "origin" in headers:
        raise WrongCredential("Open mode does not serve web pages. Send a key as Authorization: Bearer <secret>.")
    return auth.authenticate_agent(runtime, None, header_text(headers["x-agent-name"]))


class _Screened(NamedTuple):
    body: bytes
    """What the SDK is to read."""
    calls_a_tool: bool = False
    refusal: Refusal | None = None
    """Of the message. Or of a tool's arguments, which `body` then leaves out, so that the model gets a tool error."""
    id: int | str | None = None


def _screened(body: bytes) -> _Screened:
    """Holds a message to the rules of every body. The SDK has its own words for one that is not JSON."""
    try:
        text = body.decode("utf-8-sig")
    except UnicodeDecodeError:
        return _Screened(b"")
    try:
        # As the SDK reads it, so that nothing which it accepts goes unscreened.
        message = parse(text, allow_inf_nan=True)
    except Crowded as error:
        return _Screened(b"", refusal=Invalid(too_crowded(error)))
    except ValueError:
        return _Screened(text.encode())
    if isinstance(message, list):
        return _Screened(b"", refusal=Invalid(NO_BATCHES))
    fields = message if isinstance(message, dict) else {}
    calls_a_tool, rpc_id = fields.get("method") == "tools/call", _id_of(fields)
    try:
        few_enough(message)
    except Crowded as error:
        refusal = Invalid(too_crowded(error))
        if calls_a_tool and isinstance(fields.get("params"), dict):
            fields["params"]["arguments"] = {}
            with suppress(Crowded):
                return _Screened(json.dumps(few_enough(fields)).encode(), calls_a_tool, refusal, rpc_id)
        return _Screened(b"", refusal=refusal)
    return _Screened(whole_characters(text).encode(), calls_a_tool, id=rpc_id)


def _id_of(message: dict[str, Any]) -> int | str | None:
    """Only one that is safe to send back to a caller who has not been let in."""
    given = message.get("id")
    is_short_text = isinstance(given, str) and given.isprintable() and len(given) <= MAX_NAME_BYTES
    return given if type(given) is int or is_short_text else None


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
        SERVERS[request.scope["path"]], json_response=True, stateless=True, max_request_body_size=LAMBDA_PAYLOAD_BYTES
    )
    async with manager.run():
        await manager.handle_request(request.scope, receive, send)
    start, *parts = sent
    said = b"".join(part.get("body", b"") for part in parts)
    reply = Response(_without_null_id(said) if start["status"] >= 400 else said, start["status"])
    reply.raw_headers += [(name, value) for name, value in start["headers"] if name != b"content-length"]
    return reply


def _without_null_id(error: bytes) -> bytes:
    """The SDK follows JSON-RPC, where an unknown id is null. MCP's schema allows no null there."""
    try:
        fields = json.loads(error)
    except ValueError:
        return error
    return json.dumps({name: value for name, value in fields.items() if (name, value) != ("id", None)}).encode()


for path in SERVERS:
    app.router.add_api_route(path, exchange, methods=["POST"], include_in_schema=False, route_class_override=APIRoute)
handler = lambda_handler(app)
