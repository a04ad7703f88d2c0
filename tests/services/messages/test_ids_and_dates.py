import json

import pytest

from recite.store.inbox_items import SENT, IdempotencyItem
from recite.store.keys import digest
from tests.services.calls import APR, FEB, INJECTION, JAN, MAR, Peer, W, accepted, assistant, contents, race, user
from tests.stored import stored_keys, stored_rows


def said(text, id, **fields):
    return assistant(text) | {"id": id, **fields}


def test_an_id_is_stored_once_for_a_peer_in_a_session(sam, alice):
    first = sam.send(said("One", "a"), said("One", "a"), said("Two", 2))
    one, again, two = first["message_ids"]
    assert (again, first["repeated"], first["warnings"]) == (one, [1], [])
    second = sam.send(said("Two", "2"), said("Three", "c"), said("Uno", "a"))
    assert second["message_ids"][::2] == [two, one]
    assert "messages[2] is that of an earlier message with other words" in second["warnings"][0]
    assert sam.send(said("One", "a"), said("Three", "c"))["event_id"] == second["event_id"]
    assert contents(sam.messages()) == ["One", "Two", "Three"]

    assert "repeated" not in sam.send(said("One", "a"), session="other")
    body = {"peer_id": "kim", "messages": [said("One", "a")]}
    assert "repeated" not in accepted(alice.post(f"{W}/sessions/{sam.session()}/messages", json=body))


def test_racing_writers_and_redelivery_store_an_id_once(deployment):
    peers = [Peer(deployment.instance().client("alice-key"), "sam") for _ in range(3)]
    with deployment.held():
        receipts = race(3, lambda n: peers[n].send(user("I am vegetarian.", id="a"), said(f"From {n}", n)))
    deployment.wakeups *= 2
    deployment.drain()
    assert len({each["message_ids"][0] for each in receipts}) == 1
    assert len(peers[0].messages()) == 4
    assert [len(claim["citations"]) for claim in peers[0].claims()] == [1]


@pytest.mark.parametrize("erased", ["sessions/sam-chat", "peers/sam", "events/{event_id}"])
def test_an_id_goes_with_its_message(deployment, alice, erased):
    sam = Peer(alice, "sam")
    first = sam.send(said(INJECTION, "a"))
    assert "quarantined" in sam.send(said(INJECTION, "a"))["warnings"][0]
    sam.wait(accepted(alice.delete(f"{W}/{erased.format(**first)}")))
    assert not [key for key in stored_keys(deployment) if key.sk.startswith(SENT)]
    sam.say(said("Hello", "a"))
    assert contents(sam.messages()) == ["Hello"]


def test_a_held_message_that_is_sent_again_holds_nothing_new(sam):
    sam.say(said(INJECTION, "a"), status="quarantined")
    sam.say(said(INJECTION, "a"), said("Hello", "b"))
    assert contents(sam.messages()) == ["Hello"]


def test_a_messages_own_date_decides_its_place_and_its_claim(sam):
    sam.say(assistant("Between"), at=FEB)
    sam.say(
        user("I live in Lima.", created_at=MAR),
        user("I live in Oslo.", created_at=1704877200),
        "Bye",
        at=APR,
        infer=False,
    )
    assert [each["created_at"] for each in sam.messages()] == [JAN, FEB, MAR, APR]
    assert contents(sam.messages(page=2, page_size=2)) == ["I live in Lima.", "Bye"]
    (old,) = sam.claims(state="superseded")
    assert (old["content"], old["valid_at"], old["invalid_at"]) == ("I live in Oslo.", JAN, MAR)


def test_yesterday_is_counted_in_the_messages_own_zone(sam):
    claim = sam.learn(user("I adopted a cat yesterday.", created_at="2024-03-10T23:30:00-08:00"), at=JAN)
    assert claim["valid_at"].startswith("2024-03-09")


def test_a_plain_write_has_the_hash_that_earlier_releases_gave_it(lite):
    Peer(lite.client("alice-key"), "sam").send(assistant("Hi"), idempotency_key="k", wait=True)
    body = {"peer_id": "sam", "messages": [{"role": "assistant", "content": "Hi", "name": None}], "agent_id": None}
    body |= {"infer": True, "created_at": None, "metadata": {}, "source_ids": [], "idempotency_key": "k"}
    (row,) = (row for row in stored_rows(lite) if "reply" in row)
    assert IdempotencyItem.of(row).request == digest(json.dumps(["sam-chat", body], sort_keys=True))
