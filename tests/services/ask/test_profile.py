from tests.services.calls import APR, JAN, MAR, Peer, W, assert_empty, assert_exact, invalid, ok, served

ALLERGY = "I'm allergic to peanuts."


def profile(peer, **params):
    return ok(peer.client.get(f"{W}/peers/{peer.id}/profile", params=params))


def test_constraints_lead_and_only_current_claims_are_in_it(sam):
    assert_empty(profile(sam), "insufficient_evidence")
    sam.say(ALLERGY, "I live in Oslo.", "My brother is a pilot.", at=JAN)
    sam.say("I moved to Lima.", "I bought a kettle yesterday.", at=MAR)
    found = profile(sam)
    assert [block["text"] for block in found["blocks"]][:1] == [ALLERGY]
    assert (found["status"], "Lima" in found["context"], "pilot" in found["context"]) == ("ready", True, True)
    assert "Oslo" not in served(found)
    assert "kettle" not in served(found)
    assert_exact(found["blocks"], sam.messages())
    invalid(sam.client.get(f"{W}/peers/{sam.id}/profile?max_tokens=0"), "max_tokens")


def test_ask_and_context_add_it_on_request_whatever_their_own_status(sam):
    sam.say(ALLERGY)
    assert "profile" not in sam.ask("Who won the World Cup?")
    for reply in [sam.ask("Who won the World Cup?", profile=True), sam.context(q="tungsten", profile=True)]:
        assert (reply["status"], reply["profile"]) == ("insufficient_evidence", profile(sam))


def test_trivia_never_push_out_an_allergy_and_no_model_is_asked(lite, monkeypatch):
    kim = Peer(lite.client("alice-key"))
    kim.say(ALLERGY, at=JAN)
    unjudged = Peer(lite.instance(RECITE_READER="none").client("alice-key"), kim.id)
    for start in (0, 100):
        unjudged.say(*(f"I like song number {number}." for number in range(start, start + 100)))
    for model in ("reader", "reranker"):
        monkeypatch.setattr(lite.default.runtime, model, None)
    monkeypatch.setattr(lite.default.runtime, "embed_query", None)
    assert profile(kim)["blocks"][0]["text"] == ALLERGY


def test_a_small_budget_drops_dates_first_and_warns_when_a_constraint_goes(sam):
    sam.say(ALLERGY, "I live in Oslo.", at=JAN)
    assert "2024-01-10" in profile(sam)["context"]
    bare = profile(sam, max_tokens=30)
    assert (bare["status"], len(bare["blocks"]), "2024" in bare["context"]) == ("ready", 2, False)
    assert len(bare["context"]) <= 30 * 4
    cut = profile(sam, max_tokens=20)
    assert (cut["status"], "constraint" in cut["warnings"][0]) == ("partial", True)


def test_a_change_told_as_an_event_keeps_the_place_of_what_it_replaced(sam):
    def state(text, at, *replaces):
        receipt = sam.send(text, at=at, infer=False, **({"replaces": list(replaces)} if replaces else {}))
        sam.wait(receipt)
        return receipt["results"][0]["id"]

    news = ["We unpacked the last box in Lima yesterday.", "We hauled everything to Quito last month."]
    home = state("I live in Oslo.", JAN)
    state("I bought a kettle yesterday.", JAN)
    for text, at in zip(news, (MAR, APR), strict=True):
        home = state(text, at, home)
        assert sam.claim(home)["categories"][0] == "event"
        assert [block["text"] for block in profile(sam)["blocks"]] == [text]
