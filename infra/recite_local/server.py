"""Puts the gateway on a socket. Handlers are synchronous, so each request runs on a thread of a pool."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import uvicorn
from starlette.requests import Request as HttpRequest
from starlette.types import Receive, Scope, Send

from recite.store.blobs import Blobs
from recite.web.body import LAMBDA_PAYLOAD_BYTES
from recite_local.folder_blobs import UPLOAD_PATH, FolderBlobs
from recite_local.gateway import Gateway
from recite_local.payload import Request
from recite_local.slots import Slots
from recite_local.uploads import receive_upload

THREADS = 512
"""For requests that work, as many as there are slots, and for those that wait."""
# Longer than clients keep an idle connection, so that the server does not close one as it is being reused.
KEEP_ALIVE_SECONDS = 120
SHUTDOWN_SECONDS = 30


def run(gateway: Gateway, listener: socket.socket, blobs: Blobs, slots: Slots) -> None:
    """Serve until SIGINT or SIGTERM, then finish the requests in hand."""
    with ThreadPoolExecutor(THREADS, thread_name_prefix="lambda") as pool:

        async def app(scope: Scope, receive: Receive, send: Send) -> None:
            if isinstance(blobs, FolderBlobs) and (scope["method"], scope["path"]) == ("POST", UPLOAD_PATH):
                reply = await receive_upload(blobs, HttpRequest({**scope, "app": app}, receive))
                await reply(scope, receive, send)
                return
            body = await _read_body(receive)
            if body is None:
                return
            source_ip = (scope["client"] or [""])[0]
            request = Request(
                scope["method"], scope["raw_path"], scope["query_string"], scope["headers"], body, source_ip
            )
            response = await asyncio.wrap_future(pool.submit(slots.run, partial(gateway.handle, request)))
            await send({"type": "http.response.start", "status": response.status, "headers": response.headers})
            await send({"type": "http.response.body", "body": response.body})

        # The access log stays off because a query string holds what was asked of the memory.
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            access_log=False,
            log_level="warning",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        uvicorn.Server(config).run([listener])


async def _read_body(receive: Receive) -> bytes | None:
    """The body, or enough of it for the gateway to refuse. None if the client left before sending it all."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        # The rest is read and dropped: a client that is cut off while sending never sees the refusal.
        if len(body) <= LAMBDA_PAYLOAD_BYTES:
            body += message["body"]
        if not message.get("more_body"):
            return bytes(body)
    return None
