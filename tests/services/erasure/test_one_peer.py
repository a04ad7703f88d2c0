"""A peer's erasure takes its private sources, and its own key erases nothing of another's."""

from functools import partial

import pytest

from recite.domain.access import ALL_SCOPES
from recite.services.jobs import steps
from recite.store import contention, snapshots
from tests.large_erasure import MARKER
from tests.services.calls import Peer, W, contents, refused
from tests.services.notes.calls import ok
from tests.services.sources.test_sources import finished, send
from tests.stored import stored_bytes


def in_one_room(deployment, admin, name, account="default"):
    """A peer with its own key, all of whose sessions are shared."""
    holder = {"account": account, "agent": "app", "scopes": sorted(ALL_SCOPES), "peer_id": name}
    peer = Peer(deployment.client(ok(admin.post("/admin/keys", json=holder), 201)["secret"]), name)
    peer.session = lambda name="chat": name
    return peer


@pytest.fixture
def peers(deployment, admin):
    return map(partial(in_one_room, deployment, admin), ("sam", "kim"))


def test_an_erased_peer_s_words_and_private_sources_are_in_no_row_blob_or_snapshot(
    deployment, alice, peers, monkeypatch
):
    monkeypatch.setattr(steps, "SLICE_MS", -1)
    monkeypatch.setattr(snapshots, "MIN_ROWS", 1)
    sam, kim = peers
    sam.client.post(f"{W}/sessions", json={"id": "chat", "metadata": {"topic": MARKER}}).raise_for_status()
    sam.say(f"My parrot is called {MARKER}.")
    kim.say("My dog is called Pip.")
    named = {"peerId": "sam", "documentId": MARKER, "metadata": {"tag": MARKER}, "filename": f"{MARKER}.txt"}
    finished(alice, send(alice, f"The contract is with {MARKER}.", **named))
    kept = finished(alice, send(alice, "Kim rents a barge.", peerId="kim"))["sourceId"]
    assert any("snapshots" in key for key in deployment.blobs.under(""))
    assert refused(sam.client.delete(f"{W}/peers/kim"), 404, "not_found") == refused(
        alice.delete(f"{W}/peers/nobody"), 404, "not_found"
    )
    with deployment.held():
        ok(send(alice, f"The new contract is with {MARKER}.", **named), 202)
        erasure = ok(sam.client.delete(f"{W}/peers/sam"), 202)
        deployment.wakeups.reverse()
    assert deployment.drain() == []
    sam.wait(erasure)

    assert MARKER.encode() not in stored_bytes(deployment)
    assert [each["id"] for each in ok(alice.get("/v1/sources"))["sources"]] == [kept]
    assert contents(kim.messages()) == contents(kim.claims()) == ["My dog is called Pip."]


def test_a_key_erases_its_own_part_of_a_session_which_goes_with_its_last_peer(deployment, alice, peers, monkeypatch):
    monkeypatch.setattr(steps, "SLICE_MS", -1)
    monkeypatch.setattr(contention, "ERASURE_WAIT_SECONDS", 0)
    sam, kim = peers
    sam.client.post(f"{W}/sessions", json={"id": "chat", "metadata": {"topic": MARKER}}).raise_for_status()
    sam.say(f"My parrot is called {MARKER}.")
    missing = refused(kim.client.delete(f"{W}/sessions/nothing"), 404, "not_found")
    assert refused(kim.client.delete(f"{W}/sessions/chat"), 404, "not_found") == missing
    with deployment.held():
        erasure = ok(sam.client.delete(f"{W}/sessions/chat"), 202)
        refused(sam.post("Hello."), 503, "unavailable", "erased")
        refused(sam.client.get(f"{W}/sessions/chat"), 404, "not_found")
        kim.send("My dog is called Pip.")
    sam.wait(erasure)

    assert MARKER.encode() not in stored_bytes(deployment)
    assert contents(kim.messages()) == contents(kim.claims()) == ["My dog is called Pip."]
    assert ok(alice.get(f"{W}/sessions/chat"))["peer_ids"] == ["kim"]
    assert ok(sam.client.post(f"{W}/sessions/list"))["total"] == 0

    kim.wait(ok(kim.client.delete(f"{W}/sessions/chat"), 202))
    assert (ok(alice.post(f"{W}/sessions/list"))["total"], kim.claims()) == (0, [])
    sam.say("Hello.")
    assert contents(sam.messages()) == ["Hello."]


@pytest.mark.parametrize("table", ["sqlite"], indirect=True)
def test_a_key_that_let_itself_into_the_account_s_session_cannot_erase_that(alice, peers):
    sam, _ = peers
    alice.post(f"{W}/sessions", json={"id": "chat", "metadata": {"for": "kim"}}).raise_for_status()
    sam.say("Hello.")
    sam.wait(ok(sam.client.delete(f"{W}/sessions/chat"), 202))
    session = ok(alice.get(f"{W}/sessions/chat"))
    assert (session["metadata"], session["peer_ids"]) == ({"for": "kim"}, [])
