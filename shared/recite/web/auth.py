"""What a route asks for to learn who is calling, and on which runtime."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from recite.domain.access import Admin, Caller
from recite.services import wiring
from recite.services.accounts import auth
from recite.services.runtime import Runtime

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]

# Dependencies are coroutines only to spare FastAPI a thread for each: an invocation has its event loop to itself.


async def _runtime() -> Runtime:
    return wiring.current()


async def _secret(bearer: _Bearer) -> str | None:
    return header_text(bearer.credentials) if bearer else None


Here = Annotated[Runtime, Depends(_runtime)]
Secret = Annotated[str | None, Depends(_secret)]


async def _agent(runtime: Here, secret: Secret, request: Request) -> Caller:
    return auth.authenticate_agent(runtime, secret, header_text(request.headers.get("x-agent-name", "")))


async def _credential(secret: Secret, request: Request) -> auth.Credential:
    return auth.Credential(secret, has_cookie="cookie" in request.headers)


_Credential = Annotated[auth.Credential, Depends(_credential)]


async def _keyed(runtime: Here, credential: _Credential) -> Caller:
    return auth.authenticate_key(runtime, credential)


async def _admin(runtime: Here, credential: _Credential) -> Admin:
    return auth.authenticate_admin(runtime, credential)


Agent = Annotated[Caller, Depends(_agent)]
"""The caller of a /mem route, who in open mode needs no key."""
Keyed = Annotated[Caller, Depends(_keyed)]
"""The caller of a /v1 route."""
Operator = Annotated[Admin, Depends(_admin)]


def header_text(header: str) -> str:
    """Starlette reads a header's UTF-8 bytes as Latin-1."""
    return header.encode("latin-1").decode(errors="replace").strip()
