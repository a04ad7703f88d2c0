"""Stores the story and reads it back. Each write is one that a second run repeats without effect, or skips."""

from http import HTTPStatus
from typing import Any

from recite_cli import calls
from recite_cli.api import Api, Refused
from recite_cli.demo import story

CORE = f"/mem/core/{story.CORE_KEY}"
WAIT_SECONDS = 120


def load(api: Api) -> dict[str, Any]:
    """The API's replies, by what they show."""
    ids = {
        name: api.call("POST", "/mem/notes", expect="id", json=_body(note))["id"] for name, note in story.NOTES.items()
    }
    for source, relationship, target in story.LINKS:
        api.call("POST", f"/mem/notes/{ids[source]}/link", json={"target": ids[target], "relationship": relationship})
    _set_goal(api)
    _fill_pool(api)
    events = {said: _say(api, said) for said in story.MESSAGES}
    return {
        "trace": api.call("GET", f"/mem/notes/{ids['burnt']}/trace", params={"depth": 1}),
        "recall": _recall(api, story.NOTES_QUERY),
        "core": api.call("GET", CORE),
        "core_history": api.call("GET", f"{CORE}/history"),
        "pool": api.call("GET", f"/mem/pools/{story.POOL}"),
        "pool_recall": _recall(api, story.POOL_QUERY, pools=story.POOL),
        "now": calls.ask(api, story.PEER, query=story.HOME, top_k=1),
        "earlier": calls.ask(api, story.PEER, query=story.HOME, top_k=1, as_of=story.BETWEEN),
        "dispute": calls.ask(api, story.PEER, query=story.BREAD),
        "abstention": calls.ask(api, story.PEER, query=story.UNKNOWN),
        "quarantine": events[story.INJECTION],
    }


def _body(note: story.Note) -> dict[str, Any]:
    return note._asdict() | {"metadata": story.METADATA}


def _set_goal(api: Api) -> None:
    """Each value is written only over the version before it, so a later edit stays."""
    for version, goal in enumerate(story.GOALS):
        try:
            api.call("PUT", CORE, json={"value": goal}, headers={"If-Match": str(version)})
        except Refused as refusal:
            if refusal.status != HTTPStatus.PRECONDITION_FAILED:
                raise


def _fill_pool(api: Api) -> None:
    calls.ensure_pool(api, story.POOL)
    path = f"/mem/pools/{story.POOL}/notes"
    present = {note["content"] for note in api.call("GET", path, params={"meta.demo": "true"})["notes"]}
    for note in story.POOL_NOTES:
        if note.content not in present:
            api.call("POST", path, json=_body(note))


def _say(api: Api, said: story.Said) -> Any:
    message = {"role": "user", "content": said.content}
    once = f"recite-{said.session}"
    receipt = calls.record(api, story.PEER, said.session, message, created_at=said.day, idempotency_key=once)
    event = calls.await_event(api, receipt, WAIT_SECONDS)
    if (said, event["status"]) != (story.INJECTION, "quarantined"):
        calls.require_success(api, f"Event {event['event_id']}", event["status"], event["error"])
    return event


def _recall(api: Api, query: str, **options: str) -> Any:
    # Untouched, so that looking does not change the next run's scores.
    params = {"q": query, "explain": "true", "touch": "false", "limit": "3", "meta.demo": "true", **options}
    return api.call("GET", "/mem/recall", params=params)
