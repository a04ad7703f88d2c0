"""The export of one peer holds all of that peer, and nothing of another."""

import json

import pytest

from recite.api.paging import to_cursor
from recite.services.transfer import paging
from tests.services.calls import Peer, W, contents, invalid, refused, served
from tests.services.erasure.test_one_peer import in_one_room
from tests.services.notes.calls import ok, put
from tests.services.sources.test_sources import finished, send


def records(client, **params):
    page = ok(client.get("/v1/export", params=params))
    return page["records"] + (
        records(client, **params | {"cursor": page["next_cursor"]}) if "next_cursor" in page else []
    )


def test_a_peer_s_export_imports_into_another_account(deployment, admin, alice, issue_key, monkeypatch):
    sam, kim = in_one_room(deployment, admin, "sam"), in_one_room(deployment, admin, "kimberly")
    alice.post(f"{W}/sessions", json={"id": "chat", "metadata": {"with": "kimberly"}}).raise_for_status()
    sam.client.post(f"{W}/sessions", json={"id": "empty", "metadata": {"topic": "boats"}}).raise_for_status()
    shared = finished(alice, send(alice, "Kimberly opens the office at nine."))["sourceId"]
    hers = finished(alice, send(alice, "Kimberly rents a barge.", peerId=kim.id))["sourceId"]
    finished(alice, send(alice, "The contract ends in March 2031.", peerId="sam", documentId="contract"))
    kim.say("My name is Kimberly.")
    claim = sam.learn("My dog is called Pip.", source_ids=[shared])
    ok(sam.correct(claim, "My dog is called Rex."))
    put(alice, "about", "kimberly")

    whole = records(alice, peer_id="sam")
    assert "kimberly" not in json.dumps(whole).lower()
    assert [each["id"] for each in whole if each["kind"] == "session"] == ["chat", "empty"]
    monkeypatch.setattr(paging, "PAGE_BYTES", 1000)
    assert records(sam.client) == whole

    other = issue_key("other")
    assert ok(other.post("/v1/import", json={"version": 3, "records": whole}))["added"] == len(whole)
    moved = Peer(other, "sam")
    assert contents(moved.claims()) == ["My dog is called Rex."]
    assert moved.history(claim) == sam.history(claim) and any(each["actor"] for each in moved.history(claim))
    assert records(in_one_room(deployment, admin, "sam", "other").client)[-2:] == whole[-2:]
    assert ok(other.get(f"{W}/sessions/empty"))["peer_ids"] == ["sam"]
    assert "2031" in served(moved.ask("When does the contract end?"))

    missing = refused(alice.get("/v1/export?peer_id=nobody"), 404, "not_found")
    assert refused(sam.client.get("/v1/export?peer_id=kimberly"), 404, "not_found") == missing
    refused(sam.client.post("/v1/import", json={"version": 3, "records": whole}), 403, "forbidden_scope")
    invalid(alice.get("/v1/export", params={"cursor": ok(sam.client.get("/v1/export"))["next_cursor"]}), "peer_id")
    for part, name in ((0, hers), (0, shared), (2, kim.id), (5, kim.id)):
        reply = sam.client.get("/v1/export", params={"cursor": to_cursor({"peer": "sam", "part": part, "name": name})})
        assert reply.status_code in (200, 404) and "kimberly" not in reply.text.lower()


@pytest.mark.parametrize("table", ["sqlite"], indirect=True)
def test_core_history_keeps_its_actor(alice, issue_key):
    for value in ("ship", "ship v2"):
        put(alice, "goal", value)
    other = issue_key("other")
    ok(other.post("/v1/import", json={"version": 3, "records": records(alice)}))
    assert [each["actor"] for each in ok(other.get("/mem/core/goal/history"))["history"]] == ["fixed:alice"]
