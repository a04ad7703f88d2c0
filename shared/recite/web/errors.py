"""The one place where an error becomes a reply."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from recite.api.fields import only_when_set
from recite.api.problems import KEY_EXPIRED, NO_ROUTE, REASON_HEADER, RECORD_HEADER, issue_sentence
from recite.domain import errors
from recite.services.telemetry import log_failure, logger
from recite.web.body import Unreadable

KINDS: dict[type[errors.Refusal], tuple[int, str]] = {
    errors.Invalid: (400, "validation_error"),
    errors.UnsupportedWorkspace: (400, "unsupported_workspace"),
    errors.InvalidSource: (400, "invalid_source"),
    errors.Unauthorized: (401, "unauthorized"),
    errors.WrongCredential: (403, "wrong_credential_class"),
    errors.Forbidden: (403, "forbidden_scope"),
    errors.NotFound: (404, "not_found"),
    errors.Taken: (409, "name_taken"),
    errors.RevisionConflict: (409, "revision_conflict"),
    errors.IdempotencyConflict: (409, "idempotency_conflict"),
    errors.Stale: (412, "precondition_failed"),
    errors.TooLarge: (413, "too_large"),
    errors.RateLimited: (429, "rate_limited"),
    errors.Unavailable: (503, "unavailable"),
}
HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}
ENVELOPED = ("/v1/", "/admin/")
MCP_PATH, AGENT_MCP_PATH = "/mcp", "/mcp/agent"
# JSON-RPC's codes for a request that is refused whole, and for a server's failure.
RPC_REFUSED, RPC_FAILED = -32600, -32603
MAX_ISSUES = 5


class MemError(BaseModel):
    error: str


class Issue(BaseModel):
    path: str
    message: str


class Problem(BaseModel):
    code: str
    message: str
    issues: list[Issue] | None = only_when_set()


class V1Error(BaseModel):
    schemaVersion: Literal["recite-error-v1"] = "recite-error-v1"
    requestId: str
    error: Problem


def status_and_code(refusal: errors.Refusal) -> tuple[int, str]:
    return next(KINDS[kind] for kind in type(refusal).__mro__ if kind in KINDS)


def reply_to_error(path: str, request_id: str, error: Exception, rpc_id: int | str | None = None) -> JSONResponse:
    """In the shape of the API that `path` belongs to. `rpc_id` is that of the MCP request, where it is known."""
    status, problem = explain(error)
    if path.removesuffix("/") in (MCP_PATH, AGENT_MCP_PATH):
        code, data = RPC_FAILED if status >= 500 else RPC_REFUSED, {"code": problem.code, "requestId": request_id}
        body: dict[str, Any] = {
            "jsonrpc": "2.0",
            **({} if rpc_id is None else {"id": rpc_id}),
            "error": {"code": code, "message": problem.message, "data": data},
        }
    elif f"{path}/".startswith(ENVELOPED):
        body = V1Error(requestId=request_id, error=problem).model_dump()
    else:
        body = MemError(error=problem.message).model_dump()
    headers = error.headers if isinstance(error, HTTPException) else HEADERS.get(status)
    return JSONResponse(body, status, {**(headers or {}), **_cause_headers(error)})


def _cause_headers(error: Exception) -> dict[str, str]:
    """Tells apart causes that share a code, so that no client has to read the sentence."""
    match error:
        case HTTPException(status_code=404):
            return {REASON_HEADER: NO_ROUTE}
        case errors.KeyExpired():
            return {REASON_HEADER: KEY_EXPIRED}
        case errors.InvalidRecord():
            return {RECORD_HEADER: str(error.index)}
        case _:
            return {}


def explain(error: Exception) -> tuple[int, Problem]:
    match error:
        case errors.Refusal():
            status, code = status_and_code(error)
            if status >= 500:
                log_failure(error)
            return status, Problem(code=code, message=str(error))
        case RequestValidationError():
            issues = [Issue(path=_path(each["loc"]), message=_sentence(each)) for each in error.errors()[:MAX_ISSUES]]
            message = " ".join(issue.message for issue in issues)
            return 400, Problem(code="validation_error", message=message, issues=issues)
        case HTTPException(status_code=404):
            return explain(errors.NotFound("There is no such route. GET /mem and /openapi.json list the routes."))
        case HTTPException(status_code=405):
            return 405, Problem(code="method_not_allowed", message="This route does not take that method.")
        case HTTPException(status_code=400):
            return explain(errors.Invalid(error.detail))
        case errors.Misconfigured():
            logger.error("misconfigured", reason=str(error))
            return 500, Problem(code="internal_error", message=str(error))
        case _:
            log_failure(error)
            message = "Recite failed unexpectedly. The server's log has the details."
            return 500, Problem(code="internal_error", message=message)


def _sentence(issue: Mapping[str, Any]) -> str:
    if isinstance(issue.get("input"), Unreadable):
        return str(issue["input"])
    path = _path(issue["loc"])
    if issue["type"] == "missing":
        return f"{path} is required." if path != "body" else "A JSON body is required."
    if issue["type"] == "extra_forbidden":
        return f"{path} is not a known field."
    return issue_sentence(path, issue)


def _path(location: Sequence[str | int]) -> str:
    """A field as the caller would write it, such as `notes[3].content`."""
    steps = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:100]}" for step in location[1:])
    return steps.removeprefix(".") or str(location[0])
