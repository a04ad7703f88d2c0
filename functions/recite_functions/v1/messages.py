"""Messages, and the events that follow them."""

from typing import Annotated
from uuid import UUID

from fastapi import Body

from recite.api.fields import Label
from recite.api.v1.basics import Page
from recite.api.v1.messages import Erasure, Event, EventListing, ListedEvent, Message, NewMessages, QueueStatus, Receipt
from recite.services.erasure import discarding
from recite.services.messages import accept, events, review, transcript
from recite.web.app import create_app, lambda_handler
from recite.web.auth import Here, Keyed
from recite.web.errors import V1Error
from recite.web.v1_params import Paging, workspace_router

app = create_app("messages", V1Error)
routes = workspace_router()


@routes.post("/sessions/{session}/messages", status_code=202)
def add_messages(runtime: Here, caller: Keyed, session: Label, body: NewMessages) -> Receipt:
    """Record messages, all or none. Claims are derived in the background: poll the event, or set `wait`."""
    return accept.add_messages(runtime, caller, session, body)


@routes.post("/sessions/{session}/messages/list")
def list_messages(runtime: Here, caller: Keyed, session: Label, body: Paging) -> Page[Message]:
    """List a session's messages, oldest first."""
    return transcript.list_messages(runtime, caller, session, body)


@routes.get("/peers/{peer}/messages/{id}")
def get_message(runtime: Here, caller: Keyed, peer: Label, id: Label) -> Message:
    """Read the whole message that a citation names."""
    return review.get_message(runtime, caller, peer, id)


@routes.post("/events/list")
def list_events(
    runtime: Here, caller: Keyed, body: Annotated[EventListing, Body(default_factory=EventListing)]
) -> Page[ListedEvent]:
    """List the events that have not succeeded, newest first."""
    return review.list_events(runtime, caller, body)


@routes.get("/events/{id}")
def get_event(runtime: Here, caller: Keyed, id: UUID) -> Event:
    """Read an event. Once it has succeeded, every reader sees its result."""
    return events.get_event(runtime, caller, str(id))


@routes.delete("/events/{id}", status_code=202)
def discard_event(runtime: Here, caller: Keyed, id: UUID) -> Erasure:
    """Discard a failed or quarantined event, and erase its text. Poll the erasure's event."""
    return discarding.discard_event(runtime, caller, str(id))


@routes.post("/events/{id}/messages/list")
def list_event_messages(runtime: Here, caller: Keyed, id: UUID, body: Paging) -> Page[Message]:
    """List an event's messages. Until it has succeeded, this also takes `memory.write`."""
    return review.list_event_messages(runtime, caller, str(id), body)


@routes.post("/events/{id}/retry", status_code=202)
def retry_event(runtime: Here, caller: Keyed, id: UUID) -> Event:
    """Run a failed event again."""
    return events.run_again(runtime, caller, str(id), release=False)


@routes.post("/events/{id}/release", status_code=202)
def release_event(runtime: Here, caller: Keyed, id: UUID) -> Event:
    """Accept a quarantined event's text, and run it again."""
    return events.run_again(runtime, caller, str(id), release=True)


@routes.get("/queue/status")
def queue_status(runtime: Here, caller: Keyed) -> QueueStatus:
    """Count the events that your key reaches, by status."""
    return events.queue_status(runtime, caller)


@routes.post("/reindex", status_code=202)
def reindex(runtime: Here, caller: Keyed) -> Event:
    """Embed again whatever the account stored under another embedding model."""
    return events.start_reindex(runtime, caller)


app.include_router(routes)
handler = lambda_handler(app)
