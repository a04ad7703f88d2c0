from tests.services.calls import INJECTION, Peer, W, accepted, contents, invalid, refused, user
from tests.services.notes.calls import ok
from tests.services.queries import ingest


def listed(client, **body):
    return ok(client.post(f"{W}/events/list", json=body))


def text_of(client, event, **body):
    return client.post(f"{W}/events/{event['event_id']}/messages/list", json=body)


def message(peer, message_id):
    return peer.client.get(f"{W}/peers/{peer.id}/messages/{message_id}")


def test_events_that_have_not_succeeded_are_listed_newest_first(deployment, sam, broken_extractor):
    sam.say("My dog is called Pip.")
    failed = sam.say("My band is called kaboom.", status="failed")
    deployment.clock.advance(seconds=1)
    held = sam.say(INJECTION, session="mail", status="quarantined")
    deployment.clock.advance(seconds=1)
    with deployment.held():
        reindex = ok(sam.client.post(f"{W}/reindex"), 202)
        assert ok(sam.client.post(f"{W}/events/list"))["items"] == [
            reindex | {"peer_id": None, "session_id": None},
            held | {"peer_id": sam.id, "session_id": sam.session("mail")},
            failed | {"peer_id": sam.id, "session_id": sam.session()},
        ]
    assert [each["status"] for each in listed(sam.client, status="failed")["items"]] == ["failed"]
    second = listed(sam.client, status=["failed", "quarantined"], page=2, page_size=1)
    assert (second["total"], [each["event_id"] for each in second["items"]]) == (2, [failed["event_id"]])
    invalid(sam.client.post(f"{W}/events/list", json={"status": "succeeded"}), "status")


def test_only_a_key_that_could_release_quarantined_text_may_read_it(issue_key):
    sam, reader = Peer(issue_key("team")), issue_key("team", scopes=["memory.read"])
    event = sam.say("My dog is called Pip.", INJECTION, status="quarantined")
    first, second = ok(text_of(sam.client, event))["items"]
    assert contents([first, second]) == ["My dog is called Pip.", INJECTION]
    assert ok(text_of(sam.client, event, page=2, page_size=1)) == {"items": [second], "total": 2, "page": 2, "size": 1}
    refused(text_of(reader, event), 403, "forbidden_scope", "memory.write")
    refused(message(sam, first["id"]), 404, "not_found")

    accepted(sam.client.post(f"{W}/events/{event['event_id']}/release"))
    sam.wait(event)
    assert ok(text_of(reader, event))["items"] == [first, second]
    assert ok(message(sam, first["id"])) == first
    assert listed(reader)["total"] == 0


def test_a_citation_leads_to_its_whole_message_until_that_is_erased(sam):
    long = "  🎉 " + "What a week it was. " * 60 + "I live in Oslo."
    event = sam.say({"role": "assistant", "content": "?"}, user(long, name="Sam"))
    assert [ok(message(sam, each["id"])) for each in sam.messages()] == sam.messages()
    (citation,) = next(claim for claim in sam.claims() if "Oslo" in claim["content"])["citations"]
    whole = ok(message(sam, citation["message_id"]))["content"]
    assert whole == long
    assert whole[citation["char_offset_start"] : citation["char_offset_end"]] == citation["excerpt"]

    other = Peer(sam.client)
    other.say("Hello.")
    refused(message(other, citation["message_id"]), 404, "not_found")
    refused(message(sam, citation["message_id"][:-1]), 404, "not_found")
    sam.wait(ok(sam.client.delete(f"{W}/sessions/{sam.session()}"), 202))
    refused(message(sam, citation["message_id"]), 404, "not_found")
    assert ok(text_of(sam.client, event))["items"] == []


def test_a_source_is_not_a_message(sam):
    source_id = ingest(sam.client, "The ferry leaves at nine.")
    sam.say("Here is the timetable.", source_ids=[source_id])
    refused(message(sam, source_id), 404, "not_found")
    assert ok(text_of(sam.client, {"event_id": source_id}))["total"] == 0
