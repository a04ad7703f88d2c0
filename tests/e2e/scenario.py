"""The first thing that a user tries, for each way of running Recite."""

import time

import httpx

from tests.services.calls import POLL_SECONDS

ANSWER = "Our puppy is ill, so I took him to the vet"
OTHERS = ["Invoices go out monthly", "The staging cluster runs Postgres 16"]
# It shares no word with the answer, so only the embedding model can find it.
QUESTION = "sick dog"
WORKSPACE = "/v1/workspaces/default"
SAID = "Hello 👋. I live in Oslo."


def store_and_recall(http: httpx.Client) -> None:
    for content in (OTHERS[0], ANSWER, OTHERS[1]):
        stored = http.post("/mem/notes", json={"content": content})
        assert stored.is_success, stored.text
    recalled = http.get("/mem/recall", params={"q": QUESTION})
    assert recalled.status_code == 200, recalled.text
    assert recalled.json()["results"][0]["content"] == ANSWER


def say(http: httpx.Client, content: str = SAID, peer: str = "ada") -> str:
    """Record a message, and return its event's id."""
    body = {"peer_id": peer, "messages": [{"role": "user", "content": content}]}
    accepted = http.post(f"{WORKSPACE}/sessions/{peer}-chat/messages", json=body)
    assert accepted.status_code == 202, accepted.text
    return accepted.json()["event_id"]


def wait_for(http: httpx.Client, event: str) -> None:
    deadline = time.monotonic() + POLL_SECONDS
    while (status := http.get(f"{WORKSPACE}/events/{event}").json()["status"]) != "succeeded":
        assert status in ("queued", "running") and time.monotonic() < deadline, status
        time.sleep(0.1)


def expect_cited_answer(http: httpx.Client, event: str) -> None:
    wait_for(http, event)
    answer = http.post(f"{WORKSPACE}/peers/ada/ask", json={"query": "Where do I live?"})
    assert answer.status_code == 200, answer.text
    citation = answer.json()["blocks"][0]["citations"][0]
    assert "Oslo" in citation["excerpt"]
    assert SAID[citation["char_offset_start"] : citation["char_offset_end"]] == citation["excerpt"]
