"""Workspaces, peers and sessions."""

from typing import Annotated

from fastapi import Body

from recite.api.fields import Label
from recite.api.v1.basics import Page
from recite.api.v1.labels import (
    NewLabel,
    NewMetadata,
    NewWorkspace,
    Peer,
    PeerListing,
    Session,
    SessionListing,
    Workspace,
)
from recite.api.v1.messages import Erasure
from recite.services.erasure import requests
from recite.services.messages import labels, sessions
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Here, Keyed
from recite.web.errors import V1Error
from recite.web.v1_params import Paging, workspace_router

app = create_app("labels", V1Error)
routes = workspace_router()


@app.post("/v1/workspaces")
def create_workspace(
    runtime: Here, caller: Keyed, body: Annotated[NewWorkspace, Body(default_factory=NewWorkspace)]
) -> Workspace:
    """Get the account's one workspace, `default`."""
    return labels.create_workspace(runtime, caller, body.id)


@app.post("/v1/workspaces/list")
def list_workspaces(runtime: Here, caller: Keyed, body: Paging) -> Page[Workspace]:
    """List workspaces."""
    return labels.list_workspaces(runtime, caller, body)


@routes.post("/peers")
def create_peer(runtime: Here, caller: Keyed, body: NewLabel) -> Peer:
    """Get a peer, or create it."""
    return labels.create_peer(runtime, caller, body)


@routes.post("/peers/list")
def list_peers(
    runtime: Here, caller: Keyed, body: Annotated[PeerListing, Body(default_factory=PeerListing)]
) -> Page[Peer]:
    """List peers by id."""
    return labels.list_peers(runtime, caller, body)


@routes.get("/peers/{peer}")
def get_peer(runtime: Here, caller: Keyed, peer: Label) -> Peer:
    """Read a peer."""
    return labels.get_peer(runtime, caller, peer)


@routes.patch("/peers/{peer}")
def update_peer(runtime: Here, caller: Keyed, peer: Label, body: NewMetadata) -> Peer:
    """Replace a peer's metadata."""
    return labels.set_peer_metadata(runtime, caller, peer, body.metadata)


@routes.delete("/peers/{peer}", status_code=202)
def erase_peer(runtime: Here, caller: Keyed, peer: Label) -> Erasure:
    """Erase a peer with its messages, claims and history. Poll the event."""
    return requests.erase_peer(runtime, caller, peer)


@routes.post("/sessions")
def create_session(runtime: Here, caller: Keyed, body: NewLabel) -> Session:
    """Get a session, or create it."""
    return sessions.create_session(runtime, caller, body)


@routes.post("/sessions/list")
def list_sessions(
    runtime: Here, caller: Keyed, body: Annotated[SessionListing, Body(default_factory=SessionListing)]
) -> Page[Session]:
    """List sessions by id: all, or those of one peer."""
    return sessions.list_sessions(runtime, caller, body)


@routes.get("/sessions/{session}")
def get_session(runtime: Here, caller: Keyed, session: Label) -> Session:
    """Read a session with its peers."""
    return sessions.get_session(runtime, caller, session)


@routes.delete("/sessions/{session}", status_code=202)
def erase_session(runtime: Here, caller: Keyed, session: Label) -> Erasure:
    """Erase a session's messages, and whatever rests on them alone. Poll the event."""
    return requests.erase_session(runtime, caller, session)


app.include_router(routes)
handler = lambda_handler(app)
