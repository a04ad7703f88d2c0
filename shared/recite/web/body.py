"""Reads every body as JSON, whatever its Content-Type says, and keeps requests and replies within their sizes."""

import json
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders

from recite.api.fields import MAX_BODY_BYTES
from recite.api.json_text import Crowded, few_enough, parse
from recite.api.problems import USE_AN_UPLOAD
from recite.domain.errors import TooLarge

FILE_PATH = "/v1/ingest/file"
# In base64, the largest inline file alone is as long as the limit.
FILE_FIELDS_BYTES = 256 * 1024
LAMBDA_PAYLOAD_BYTES = 6 * 1024 * 1024
# Less room for the status and the headers.
MAX_REPLY_BYTES = LAMBDA_PAYLOAD_BYTES - 1024
REPLY_TOO_LARGE = "The response is over Lambda's limit of 6 MB. Ask for less at a time."
# These can rightly hold more values than a body may, and bound their own faults: metadata has one at most, and an
# import stops at its first bad record.
_BOUNDED_APART = ("metadata", "records")


def too_large(path: str) -> TooLarge:
    return TooLarge("The request body is over the limit of 4 MiB." + (f" {USE_AN_UPLOAD}" if path == FILE_PATH else ""))


def too_crowded(error: Crowded) -> str:
    return f"The body {error}. Send less at a time."


def check_body_size(path: str, size: int) -> None:
    if size > MAX_BODY_BYTES + (FILE_FIELDS_BYTES if path == FILE_PATH else 0):
        raise too_large(path)


class Unreadable(str):
    """Stands in for a body that cannot be read, and says why. It fails validation, which follows authentication."""


class _JsonRequest(Request):
    async def json(self) -> Any:
        try:
            return few_enough(parse((await self.body()).decode("utf-8-sig")), besides=_BOUNDED_APART)
        except Crowded as error:
            return Unreadable(too_crowded(error))
        except UnicodeDecodeError:
            return Unreadable("The body is not valid JSON: it must be encoded as UTF-8.")
        except ValueError as error:
            return Unreadable(f"The body is not valid JSON: {error}.")


class JsonRoute(APIRoute):
    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        # FastAPI would start a thread for a plain function, but an invocation has its event loop to itself.
        @wraps(endpoint)
        async def on_this_thread(**arguments: Any) -> Any:
            return endpoint(**arguments)

        super().__init__(path, on_this_thread, **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def as_json(request: Request) -> Response:
            MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            request = _JsonRequest(request.scope, request.receive)
            check_body_size(self.path, len(await request.body()))
            return _if_it_fits(await handle(request))

        return as_json


def _if_it_fits(reply: Response) -> Response:
    """Lambda counts the body as a JSON string, which at most doubles it. Past its limit a caller gets a bare 500."""
    body = bytes(reply.body)
    if (
        2 * len(body) > MAX_REPLY_BYTES
        and len(json.dumps(body.decode(), ensure_ascii=False).encode()) > MAX_REPLY_BYTES
    ):
        raise TooLarge(REPLY_TOO_LARGE)
    return reply
