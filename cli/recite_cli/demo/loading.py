"""Stores the story and reads it back. Each write is one that a second run repeats without effect, or skips."""

from http import HTTPStatus
from typing import Any

from recite_cli import calls
from recite_cli.api import Api, Refused
from recite_cli.demo import story

WAIT_SECONDS = 120


def load(api: Api) -> dict[str, Any]:
    """The API's replies, by what they show."""
    notes, core = api.client.notes, api.client.core
    ids = {name: api.fetch(notes.add, **_body(note))["id"] for name, note in story.NOTES.items()}
    for source, relationship, target in story.LINKS:
        api.fetch(notes.link, ids[source], relationship, ids[target])
    _set_goal(api)
    _fill_pool(api)
    events = {said: _say(api, said) for said in story.MESSAGES}
    history = api.fetch(core.history, story.CORE_KEY)
    return {
        "trace": api.fetch(notes.trace, ids["burnt"], depth=1),
        "recall": _recall(api, story.NOTES_QUERY),
        "core": api.fetch(core.get, story.CORE_KEY),
        "core_history": {"key": story.CORE_KEY, "history": history, "count": len(history), "next_cursor": None},
        "pool": api.fetch(api.client.pools.get, story.POOL),
        "pool_recall": _recall(api, story.POOL_QUERY, story.POOL),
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
            api.fetch(api.client.core.set, story.CORE_KEY, goal, if_match=version)
        except Refused as refusal:
            if refusal.status != HTTPStatus.PRECONDITION_FAILED:
                raise


def _fill_pool(api: Api) -> None:
    calls.ensure_pool(api, story.POOL)
    pools = api.client.pools
    present = {note["content"] for note in api.fetch(pools.notes, story.POOL, metadata=story.METADATA)}
    for note in story.POOL_NOTES:
        if note.content not in present:
            api.fetch(pools.add_note, story.POOL, **_body(note))


def _say(api: Api, said: story.Said) -> Any:
    message = {"role": "user", "content": said.content}
    once = f"recite-{said.session}"
    receipt = calls.record(api, story.PEER, said.session, message, created_at=said.day, idempotency_key=once)
    event = calls.await_event(api, receipt, WAIT_SECONDS)
    if (said, event["status"]) != (story.INJECTION, "quarantined"):
        calls.require_success(api, f"Event {event['event_id']}", event["status"], event["error"])
    return event


def _recall(api: Api, query: str, *pools: str) -> Any:
    # Untouched, so that looking does not change the next run's scores.
    recall = api.client.notes.recall
    return api.fetch(recall, query, explain=True, touch=False, limit=3, metadata=story.METADATA, pools=pools)
