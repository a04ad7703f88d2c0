"""Ask, context and the profile."""

from typing import Annotated

from fastapi import Query

from recite.api.fields import Label
from recite.api.v1.context import MemoryContext, PeerContextQuery, ProfileQuery, Question, SessionContextQuery
from recite.services.ask.context import get_context, get_profile, get_session_context
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Here, Keyed
from recite.web.errors import V1Error
from recite.web.v1_params import workspace_router

app = create_app("context", V1Error)
routes = workspace_router()


@routes.post("/peers/{peer}/ask")
def ask(runtime: Here, caller: Keyed, peer: Label, body: Question) -> MemoryContext:
    """Get the cited evidence for a question. Check `status` before using it."""
    return get_context(runtime, caller, peer, body, body.query, body.session_id, body.top_k)


@routes.get("/peers/{peer}/context")
def peer_context(
    runtime: Here, caller: Keyed, peer: Label, asked: Annotated[PeerContextQuery, Query()]
) -> MemoryContext:
    """Get a peer's current claims or, with `q`, the evidence for it."""
    return get_context(runtime, caller, peer, asked, asked.q, asked.session)


@routes.get("/peers/{peer}/profile")
def profile(runtime: Here, caller: Keyed, peer: Label, asked: Annotated[ProfileQuery, Query()]) -> MemoryContext:
    """Get what an assistant should always know of a peer: constraints and instructions first."""
    return get_profile(runtime, caller, peer, asked.max_tokens)


@routes.get("/sessions/{session}/context")
def session_context(
    runtime: Here, caller: Keyed, session: Label, asked: Annotated[SessionContextQuery, Query()]
) -> MemoryContext:
    """Get a peer's context from one session."""
    return get_session_context(runtime, caller, session, asked)


app.include_router(routes)
handler = lambda_handler(app)
