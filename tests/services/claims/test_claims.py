import re

from tests.services.calls import APR, FEB, JAN, MAR, W, contents, ok, refused
from tests.stored import stored_rows


def dispute(sam):
    ids = [sam.learn(f"I live in {city}.", at=JAN, session=city)["id"] for city in ["Oslo", "Lima"]]
    return [sam.claim(each) for each in ids]


def test_a_claim_says_where_it_came_from(sam):
    claim = sam.learn("Hello! My dog is called Pip.", at=JAN, agent_id="vet", metadata={"channel": "web"})
    expected = {
        "peer_id": sam.id,
        "agent_id": "vet",
        "session_id": sam.session(),
        "authority": "derived_memory",
        "state": "current",
        "eligibility": "eligible",
        "support_status": "supported",
        "invalid_at": None,
        "metadata": {"channel": "web"},
    }
    assert claim.items() >= expected.items()
    assert re.fullmatch("mem_[0-9a-f]{24}", claim["id"])
    assert claim["head_revision"].startswith("rev_")
    assert claim["valid_at"] < claim["created_at"] <= claim["updated_at"]
    assert isinstance(claim["categories"], list)
    (citation,) = claim["citations"]
    assert citation["source_label"]
    assert (citation["session_id"], citation["source_id"]) == (sam.session(), None)
    assert citation["said_at"] == claim["valid_at"]
    (entry,) = sam.history(claim)
    assert (entry["event"], entry["prior_claim"], entry["deterministic"]) == ("ADD", None, True)
    assert set(entry) >= {"id", "successor_claim", "valid_at", "invalid_at", "created_at", "reason"}


def test_lists_and_queries_narrow_by_peer_agent_and_session(sam, bob):
    dog = sam.learn("My dog is called Pip.", agent_id="vet", session="one")
    diet = sam.learn("I am vegetarian.", agent_id="chef", session="two")
    sam.say("My dog is called Rex.", peer_id=f"{sam.id}-neighbour")
    assert sam.claims(agent_id="vet") == sam.claims(session_id=sam.session("one")) == [dog]
    assert sam.claims(agent_id="vet", session_id=sam.session("two")) == []
    assert sam.claims(page_size=1) + sam.claims(page_size=1, page=2) in ([dog, diet], [diet, dog])
    (best,) = sam.search("What is my dog called?", top_k=1)
    assert best == dog | {"score": best["score"]}
    assert best["score"] > 0
    for narrowed in [{"agent_id": "chef"}, {"session_id": sam.session("two")}]:
        assert "Pip" not in str(sam.search("dog", **narrowed))
    assert sam.representation().items() >= {"peer_id": sam.id, "count": 2}.items()
    assert ok(bob.get(f"{W}/claims/{dog['id']}")) == dog, "keys of one account share its memory"


def test_a_correction_keeps_the_id_and_awaits_approval(sam):
    claim = sam.learn("My dog is called Pip.")
    receipt = ok(sam.correct(claim, "My dog is called Rex.", reason="A typo"))
    expected = {
        "id": claim["id"],
        "content": "My dog is called Rex.",
        "authority": "correction_memory",
        "state": "current",
        "eligibility": "pending_review",
        "head_revision": receipt["head_revision"],
    }
    assert receipt.items() >= (expected | {"event": "UPDATE", "deterministic": True, "invalid_at": None}).items()
    assert receipt["message"]
    assert sam.claim(claim["id"]).items() >= (expected | {"support_status": "user_asserted"}).items()
    added, updated = sam.history(claim)
    assert (added["event"], updated["event"], updated["reason"]) == ("ADD", "UPDATE", "A typo")
    assert "Pip" in str(updated["prior_claim"])
    assert "Rex" in str(updated["successor_claim"])

    pending = sam.ask("What is my dog called?")
    assert "Rex" in pending["context"]
    assert pending["warnings"]
    assert ok(sam.approve(receipt))["eligibility"] == "eligible"
    assert sam.ask("What is my dog called?")["warnings"] == []


def test_a_later_message_supersedes_a_correction(sam):
    claim = sam.learn("I live in Oslo.", at=JAN)
    ok(sam.correct(claim, "I live in Lima."))
    rome = sam.learn("I now live in Rome.")
    assert sam.claims() == [rome]


def test_a_withdrawn_claim_stays_in_history_and_cannot_be_changed(sam):
    claim = sam.learn("My dog is called Pip.")
    params = {"head_revision": claim["head_revision"], "reason": "Private"}
    receipt = ok(sam.client.delete(f"{W}/claims/{claim['id']}", params=params))
    assert set(receipt) == {"id", "invalid_at", "expired_at"}
    assert all(receipt.values())
    (withdrawn,) = sam.claims(state="withdrawn")
    assert (withdrawn["id"], withdrawn["eligibility"]) == (claim["id"], "ineligible")
    for change in [sam.correct(withdrawn, "My dog is Rex."), sam.approve(withdrawn), sam.withdraw(withdrawn)]:
        refused(change, 409, "revision_conflict")
    assert [(each["event"], each["reason"]) for each in sam.history(claim)][1:] == [("DELETE", "Private")]


def test_withdrawing_a_successor_does_not_revive_what_it_superseded(sam):
    acme = sam.learn("I work at Acme.", at=JAN)
    sam.say("I now work at Globex.", at=MAR)
    assert sam.changes(acme) == ["ADD", "UPDATE"]
    ok(sam.withdraw(*sam.claims()))
    assert sam.claims() == []
    sam.say("I work at Acme.", at=FEB)
    assert sam.claims() == []


def test_approving_one_side_of_a_dispute_supersedes_the_other(sam):
    oslo, lima = dispute(sam)
    assert sam.representation()["claims"] == []
    approved = ok(sam.approve(oslo))
    assert (approved["state"], approved["eligibility"]) == ("current", "eligible")
    assert sam.claim(lima["id"])["state"] == "superseded"
    refused(sam.approve(lima), 409, "revision_conflict")
    sam.say("I live in Oslo.", at=APR)
    assert [claim["id"] for claim in sam.claims()] == [oslo["id"]]
    assert sam.ask("Where do I live?")["status"] == "ready"


def test_withdrawing_one_side_of_a_dispute_makes_the_other_current(sam):
    oslo, lima = dispute(sam)
    ok(sam.withdraw(oslo))
    assert [(claim["id"], claim["state"]) for claim in sam.claims()] == [(lima["id"], "current")]


def test_a_later_statement_ends_a_dispute(sam):
    dispute(sam)
    sam.say("I live in Rome.", at=FEB)
    (current,) = contents(sam.claims())
    assert "Rome" in current


def test_large_metadata_is_stored_once_and_shown_on_every_claim(deployment, sam):
    metadata = {"notes": "quokka" * 1000}
    sam.say("My dog is called Pip. I am vegetarian. I live in Oslo.", metadata=metadata)
    ok(sam.correct(sam.claims()[0], "I live in Bergen."))
    assert [claim["metadata"] for claim in sam.claims()] == [metadata] * 3
    assert sum(metadata["notes"] in str(row) for row in stored_rows(deployment)) == 1
