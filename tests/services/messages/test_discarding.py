import uuid

from tests.services.calls import INJECTION, W, contents, queue, refused
from tests.services.notes.calls import ok
from tests.services.queries import ingest
from tests.stored import stored_bytes


def discard(client, event):
    return client.delete(f"{W}/events/{event['event_id']}")


def test_a_discarded_event_leaves_none_of_its_text(deployment, alice, sam, broken_extractor):
    sam.say("I live in Lima.")
    held = sam.say(f"{INJECTION} Quokka.", "Wombat.", status="quarantined", metadata={"pet": "numbat"})
    failed = sam.say("The bilby went kaboom.", status="failed", idempotency_key="once")
    markers = [b"quokka", b"wombat", b"numbat", b"bilby"]
    assert all(marker in stored_bytes(deployment) for marker in markers)

    with deployment.held():
        erasures = [ok(discard(alice, event), 202) for event in (held, failed)]
        for event in (held, failed):
            refused(alice.get(f"{W}/events/{event['event_id']}"), 404, "not_found")
            refused(discard(alice, event), 404, "not_found")
    deployment.drain()
    assert [sam.event(erasure)["status"] for erasure in erasures] == ["succeeded"] * 2
    assert [marker for marker in markers if marker in stored_bytes(deployment)] == []
    assert set(queue(alice)) == {"succeeded"}
    assert contents(sam.messages()) == ["I live in Lima."]
    assert (sam.context()["status"], sam.context()["warnings"]) == ("ready", [])
    assert sam.say("I have a cat.", idempotency_key="once")["event_id"] != failed["event_id"]


def test_only_a_failed_or_quarantined_event_is_discarded(deployment, alice, sam):
    refused(discard(alice, {"event_id": uuid.uuid4()}), 404, "not_found")
    with deployment.held():
        receipt = sam.send("Hello.")
        refused(discard(alice, receipt), 409, "revision_conflict", "queued")
    deployment.drain()
    refused(discard(alice, receipt), 409, "revision_conflict", "succeeded")


def test_a_failed_erasure_is_not_discarded(deployment, alice, sam, monkeypatch):
    sam.say("Hello.")
    monkeypatch.setattr(type(deployment.table), "scrub", lambda _: 1 / 0)
    erasure = sam.wait(ok(alice.delete(f"{W}/peers/{sam.id}"), 202), "failed")
    refused(discard(alice, erasure), 409, "revision_conflict", "Retry")


def test_a_peer_stays_in_the_session_of_its_only_write_until_it_is_erased(deployment, alice, sam):
    sam.wait(ok(discard(alice, sam.say(INJECTION, status="quarantined")), 202))
    (session,) = ok(alice.post(f"{W}/sessions/list", json={"peer_id": sam.id}))["items"]
    assert session["peer_ids"] == [sam.id]
    sam.wait(ok(alice.delete(f"{W}/peers/{sam.id}"), 202))
    assert all(each["peer_ids"] == [] for each in ok(alice.post(f"{W}/sessions/list"))["items"])


def test_discarding_an_ingest_erases_its_source(deployment, alice, sam):
    event = {"event_id": ingest(alice, f"{INJECTION} Quokka.")}
    assert queue(alice) == {"quarantined": 1}
    sam.wait(ok(discard(alice, event), 202))
    refused(alice.get(f"{W}/events/{event['event_id']}"), 404, "not_found")
    assert set(queue(alice)) == {"succeeded"}
    assert b"quokka" not in stored_bytes(deployment)
