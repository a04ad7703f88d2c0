"""Makes a route group's app, and the Lambda handler that runs it."""

import time
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from mangum import Mangum
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from recite.api.fields import CONTROL_CHARACTER
from recite.domain.errors import Invalid
from recite.services.telemetry import log_request
from recite.store.deadline import one_request
from recite.web.body import JsonRoute
from recite.web.errors import MemError, reply_to_error

Handler = Callable[[dict[str, Any], Any], dict[str, Any]]


def create_app(tag: str, error: type = MemError) -> FastAPI:
    app = FastAPI(
        title="Recite",
        openapi_url=None,
        redirect_slashes=False,
        responses={status: {"model": error, "description": "Refused"} for status in ("4XX", "5XX")},
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={RequestValidationError: _raise, HTTPException: _raise},
    )
    app.router.route_class = JsonRoute
    app.router.tags = [tag]
    app.add_middleware(_Frame)
    return app


def lambda_handler(app: FastAPI) -> Handler:
    adapter = Mangum(app, lifespan="off")

    def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
        # API Gateway has decoded all of the path but %25, and Mangum would decode it a second time.
        http = event["requestContext"]["http"]
        path = http["path"].replace("%25", "%").removesuffix("/") or "/"
        http = http | {"path": quote(path, errors="replace")}
        with one_request():
            return adapter(event | {"requestContext": event["requestContext"] | {"http": http}}, context)

    return handler


def request_id(scope: Scope) -> str:
    return str(scope["aws.event"]["requestContext"].get("requestId", ""))


async def _raise(_: Request, error: Exception) -> Any:
    """Replaces FastAPI's own handlers, so that these errors reach `_Frame` like any other."""
    raise error


def _is_preflight(scope: Scope) -> bool:
    """It needs only a 2xx from here. API Gateway adds the headers that allow an origin, or leaves them out."""
    return scope["method"] == "OPTIONS" and "access-control-request-method" in Request(scope).headers


class _Frame:
    """Around every request: errors become replies, and one line is logged."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.perf_counter(), 500

        async def send_and_note(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            if CONTROL_CHARACTER.search(scope["path"]):
                raise Invalid("The path must not hold control characters.")
            app = Response(status_code=204) if _is_preflight(scope) else self._app
            await app(scope, receive, send_and_note)
        except Exception as error:
            await reply_to_error(scope["path"], request_id(scope), error)(scope, receive, send_and_note)
        route = getattr(scope.get("route"), "path", None)
        log_request(request_id(scope), scope["method"], route, status, (time.perf_counter() - started) * 1000)
