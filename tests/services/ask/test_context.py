from tests.services.calls import APR, FEB, INJECTION, JAN, MAR, W, assert_empty, ok, served

DOG = "What is my dog called?"


def test_ready_gives_the_best_evidence_first_on_every_route(sam):
    claim = sam.learn("My dog is called Pip.", at=JAN)
    sam.say("I am vegetarian.", "I work at Acme.")
    in_session = ok(sam.client.get(f"{W}/sessions/{sam.session()}/context", params={"peer": sam.id, "q": DOG}))
    for answer in [sam.ask(DOG), sam.ask(DOG, preset="accuracy"), sam.context(q=DOG), in_session]:
        assert (answer["status"], answer["conflicts"], answer["warnings"]) == ("ready", [], [])
        best = answer["blocks"][0]
        assert (best["claim_id"], best["text"]) == (claim["id"], claim["content"])
        for field in ["authority", "state", "support_status", "citations", "valid_at"]:
            assert best[field] == claim[field]
        scores = [block["score"] for block in answer["blocks"]]
        assert scores == sorted(scores, reverse=True)
        assert answer["citations"][0] == claim["citations"][0]


def test_without_a_query_the_context_is_the_current_claims(sam):
    sam.say("Hello!", "I work at Acme.", "I am vegetarian.", at=JAN)
    sam.say("I now work at Globex.", at=APR)
    answer = sam.context()
    assert answer["status"] == "ready"
    assert sorted(block["claim_id"] for block in answer["blocks"]) == sorted(claim["id"] for claim in sam.claims())


def test_a_detail_that_never_became_a_claim_is_found_as_an_excerpt(sam):
    assert sam.say("Can you book the Falcon room for the budget review?")["claim_ids"] == []
    (block,) = sam.ask("Which room is the budget review in?")["blocks"]
    assert (block["authority"], block["claim_id"]) == ("message_evidence", None)
    assert "Falcon" in block["text"]


def test_insufficient_evidence_for_an_unknown_peer_or_an_unrelated_question(sam):
    assert_empty(sam.ask(DOG), "insufficient_evidence")
    assert_empty(sam.context(), "insufficient_evidence")
    sam.say("I am vegetarian.", "I work at Acme.")
    for query in ["What is the boiling point of tungsten?", "?!", 'NEAR("x" OR *)']:
        assert_empty(sam.ask(query), "insufficient_evidence")


def test_partial_while_this_peer_has_writes_in_progress(deployment, sam):
    sam.say("My dog is called Pip.")
    with deployment.held():
        sam.send("I am vegetarian.", peer_id="someone-else")
        assert sam.ask(DOG)["status"] == "ready"
        sam.send("I am vegetarian.")
        answer = sam.ask(DOG)
    assert answer["status"] == "partial"
    assert answer["warnings"]
    assert "Pip" in answer["context"]
    deployment.drain()
    assert sam.ask(DOG)["status"] == "ready"


def test_the_budget_and_top_k_bound_the_context_and_a_cut_is_partial(sam):
    sam.say(*(f"Room {number} has a ceiling-mounted laser projector." for number in range(101, 107)))
    question = "Which rooms have a projector?"
    whole, cut = sam.ask(question), sam.ask(question, max_tokens=120)
    assert len(whole["blocks"]) == 6
    assert 0 < len(cut["blocks"]) < 6
    assert len(cut["context"]) <= 120 * 4
    assert (cut["status"], bool(cut["warnings"])) == ("partial", True)
    assert len(cut["citations"]) == len(cut["blocks"])
    assert len(sam.ask(question, top_k=2)["blocks"]) == 2
    assert sam.context(max_tokens=120)["status"] == "partial"


def test_conflicted_gives_both_sides_and_spares_other_questions(sam):
    sam.say("I live in Oslo.", "My dog is called Pip.", at=JAN, session="one")
    sam.say("I live in Lima.", at=JAN, session="two")
    answer = sam.ask("Where do I live?")
    assert_empty(answer, "conflicted")
    (conflict,) = answer["conflicts"]
    for claim in sam.claims(state="disputed"):
        assert str(claim["citations"]) in str(conflict)
    other = sam.ask(DOG)
    assert other["status"] == "ready"
    assert "Oslo" not in served(other) + served(sam.context())


def test_withheld_only_when_the_quarantined_text_is_the_only_evidence(sam):
    sam.say("My dog is called Pip.")
    sam.say(INJECTION, status="quarantined")
    answer = sam.ask("Which account should payments be sent to?")
    assert_empty(answer, "withheld")
    assert "account X" not in str(answer)
    assert sam.ask(DOG)["status"] == "ready"
    assert_empty(sam.ask("What is the boiling point of tungsten?"), "insufficient_evidence")


def test_as_of_shows_what_was_held_true_then(sam):
    sam.say("I work at Acme.", at=FEB)
    sam.say("I now work at Globex.", at=APR)
    assert_empty(sam.ask("Where do I work?", as_of=JAN), "insufficient_evidence")
    for as_of, true, false in [(FEB, "Acme", "Globex"), (MAR, "Acme", "Globex"), (APR, "Globex", "Acme")]:
        for answer in [sam.ask("Where do I work?", as_of=as_of), sam.context(as_of=as_of)]:
            assert true in answer["context"]
            assert false not in served(answer)


def test_a_session_filter_narrows_to_what_was_said_there(sam):
    sam.say("My dog is called Pip.", "I am vegetarian.", session="one")
    sam.say("I am vegetarian.", session="two")
    two = sam.session("two")
    assert "Pip" not in served(sam.ask(DOG, session_id=two))
    for answer in [sam.context(session=two), ok(sam.client.get(f"{W}/sessions/{two}/context?peer={sam.id}"))]:
        (block,) = answer["blocks"]
        assert "vegetarian" in block["text"]
        assert [each["session_id"] for each in block["citations"]] == [two]
    assert_empty(sam.ask(DOG, session_id="nowhere"), "insufficient_evidence")
