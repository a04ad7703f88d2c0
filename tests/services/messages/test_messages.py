import re
import uuid
from datetime import UTC, datetime

import pytest

from tests.services.calls import JAN, Peer, W, assert_exact, contents, ok, queue, race, refused, user


def test_messages_are_listed_exactly_as_sent_oldest_first(sam):
    sent = [
        user("  Cafe\u0301 👩‍👩‍👧\r\n\ttwo lines \x00", name="Ana"),
        *({"role": role, "content": f"From the {role}"} for role in ["assistant", "system", "tool"]),
    ]
    receipt = sam.send(*sent, at=JAN)
    assert uuid.UUID(receipt["event_id"])
    assert (receipt["status"], receipt["results"]) == ("processing", [])
    assert (receipt["authority"], receipt["eligibility"]) == ("derived_memory", "eligible")
    sam.wait(receipt)
    sam.say("Goodbye")
    *listed, last = sam.messages()
    assert [each["id"] for each in listed] == receipt["message_ids"]
    for found, message in zip(listed, sent, strict=True):
        assert found.items() >= {**message, "peer_id": sam.id}.items()
        assert datetime.fromisoformat(found["created_at"]) == datetime.fromisoformat(JAN)
    assert last["content"] == "Goodbye"
    assert sam.messages(page=2, page_size=3) == [listed[3], last]


def test_times_may_be_a_bare_date_or_lack_a_zone(sam):
    for session, at in enumerate(["2024-03-05", "2024-03-05T00:00:00", "2024-03-05T02:00:00+02:00"]):
        sam.say("Hello", at=at, session=session)
        assert datetime.fromisoformat(sam.messages(session)[0]["created_at"]) == datetime(2024, 3, 5, tzinfo=UTC)


def test_without_inference_each_user_message_is_one_claim_word_for_word(sam):
    texts = ["Hello! I live in Oslo.", "I live in Lima.", "I live in Lima."]
    receipt = sam.send(*texts, {"role": "assistant", "content": "Noted."}, infer=False, metadata={"form": "intake"})
    assert receipt["authority"] == "stated_memory"
    ids = [each["id"] for each in receipt["results"]]
    assert sam.wait(receipt)["claim_ids"] == ids
    sam.say("I now live in Rome.")
    claims = [sam.claim(each) for each in ids]
    assert contents(claims) == texts
    for claim in claims:
        assert re.fullmatch("mem_[0-9a-f]{24}", claim["id"])
        assert (claim["authority"], claim["state"]) == ("stated_memory", "superseded")
        assert claim["metadata"] == {"form": "intake"}
    assert_exact(claims, sam.messages())


def test_an_idempotency_key_gives_the_first_receipt_or_a_conflict(sam):
    key = {"idempotency_key": sam.id}
    first = sam.send("My dog is called Pip.", **key)
    sam.wait(first)
    assert sam.send("My dog is called Pip.", **key) == first
    refused(sam.post("My dog is called Rex.", **key), 409, "idempotency_conflict")
    refused(sam.post("My dog is called Pip.", infer=False, **key), 409, "idempotency_conflict")
    assert contents(sam.messages()) == ["My dog is called Pip."]
    assert [len(claim["citations"]) for claim in sam.claims()] == [1]


def test_a_used_key_or_an_unknown_claim_is_answered_without_masking_the_text(lite, monkeypatch):
    sam = Peer(lite.client("alice-key"))
    first = sam.send("My password is heron482x", idempotency_key="same-key")
    monkeypatch.delattr("recite.services.messages.screening.mask_credentials")
    assert sam.send("My password is heron482x", idempotency_key="same-key") == first
    refused(sam.post("My password is otter5521", idempotency_key="same-key"), 409, "idempotency_conflict")
    refused(sam.post("My password is otter5521", infer=False, replaces=[f"mem_{'0' * 24}"]), 404, "not_found")


def test_racing_writes_with_one_key_make_one_event(deployment):
    peers = [Peer(deployment.instance().client("alice-key"), "sam") for _ in range(4)]
    with deployment.held():
        first, *others = race(4, lambda n: peers[n].send("I am vegetarian.", idempotency_key="same-key"))
    assert others == [first] * 3
    deployment.drain()
    assert queue(peers[0].client) == {"succeeded": 1}
    assert len(peers[0].messages()) == 1


@pytest.mark.on_stack
def test_a_write_of_100_messages_is_stored_and_derived_whole(lite):
    sam = Peer(lite.client("alice-key"))
    texts = [f"Room {number} has a projector." for number in range(100)]
    for session, infer in [("derived", True), ("stated", False)]:
        assert len(set(sam.say(*texts, infer=infer, session=session)["claim_ids"])) == 100
        assert contents(sam.messages(session)) == texts


def test_a_page_too_large_to_return_suggests_a_smaller_one(lite):
    sam = Peer(lite.client("alice-key"))
    text = "𝒜" * 25_000
    with lite.held():
        for _ in range(2):
            sam.send(*[text] * 35)
        refused(sam.client.post(f"{W}/sessions/{sam.session()}/messages/list", json={}), 413, "too_large", "page_size")
        assert contents(sam.messages(page=7, page_size=10)) == [text] * 10


def test_an_unknown_session_has_no_message_list(alice):
    refused(alice.post(f"{W}/sessions/nowhere/messages/list", json={}), 404, "not_found")
    assert ok(alice.post(f"{W}/claims/list", json={"peer_id": "nobody"}))["items"] == []


def test_a_credential_in_metadata_is_masked_by_its_name(sam):
    plain = {"channel": "web", "key": "home", "note": "a=b", "token_count": "12", "tries": 3}
    claim = sam.learn("I am vegetarian.", metadata=plain | {"login": {"password": "not-a-real-one-123"}})
    assert claim["metadata"].items() >= plain.items()
    assert "not-a-real" not in claim["metadata"]["login"]["password"]
