import uuid

from tests.services.calls import INJECTION, W, accepted, assert_empty, contents, invalid, queue, refused, served


def again(peer, event, how):
    return peer.client.post(f"{W}/events/{event['event_id']}/{how}")


def test_an_event_goes_from_queued_to_succeeded_and_the_queue_counts_it(deployment, sam):
    assert queue(sam.client) == {}
    with deployment.held():
        receipt = sam.send("I am vegetarian.")
        assert sam.event(receipt)["status"] == "queued"
        assert queue(sam.client) == {"queued": 1}
        assert contents(sam.messages()) == ["I am vegetarian."]
    deployment.drain()
    event = sam.wait(receipt)
    assert event["claim_ids"] == [claim["id"] for claim in sam.claims()] != []
    assert (event["event_id"], event["warnings"], event["error"]) == (receipt["event_id"], [], None)
    assert queue(sam.client) == {"succeeded": 1}


def test_a_message_that_breaks_the_extractor_fails_its_own_event_and_can_be_retried(deployment, sam, broken_extractor):
    with deployment.held():
        bad = sam.send("I am vegetarian.", "My band is called kaboom.")
        later = sam.send("My dog is called Pip.")
    deployment.drain()
    assert sam.wait(bad, "failed")["error"]
    sam.wait(later)
    assert queue(sam.client) == {"failed": 1, "succeeded": 1}
    assert contents(sam.messages()) == ["My dog is called Pip."]
    assert len(sam.claims()) == 1
    assert "vegetarian" not in served(sam.ask("Am I vegetarian?"))

    accepted(again(sam, bad, "retry"))
    sam.wait(bad, "failed")
    broken_extractor()
    accepted(again(sam, bad, "retry"))
    assert sam.wait(bad)["error"] is None
    assert queue(sam.client) == {"succeeded": 2}
    assert (len(sam.messages()), len(sam.claims())) == (3, 3)


def test_a_quarantined_event_is_served_only_after_its_release(sam):
    event = sam.say("My dog is called Pip.", INJECTION, status="quarantined")
    assert (sam.messages(), sam.claims(), event["claim_ids"]) == ([], [], [])
    assert_empty(sam.ask("What is my dog called?"), "withheld")
    refused(again(sam, event, "retry"), 409, "revision_conflict", "quarantined")
    sam.wait(event, "quarantined")

    accepted(again(sam, event, "release"))
    sam.wait(event)
    assert len(sam.messages()) == 2
    assert "Pip" in sam.ask("What is my dog called?")["context"]


def test_an_event_that_succeeded_does_not_run_again(sam):
    event = sam.say("My dog is called Pip.")
    claims = sam.claims()
    for how in ["retry", "release"]:
        refused(again(sam, event, how), 409, "revision_conflict", "succeeded")
        assert (sam.wait(event), sam.claims()) == (event, claims)


def test_an_unknown_event_is_missing_and_a_malformed_id_is_invalid(alice):
    refused(alice.get(f"{W}/events/{uuid.uuid4()}"), 404, "not_found")
    invalid(alice.get(f"{W}/events/not-a-uuid"))
