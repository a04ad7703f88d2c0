"""`ready` means that the first block answers the question, about the right person or thing."""

import pytest

from recite.providers.reader.port import Answer, Change, calibration
from tests.services.calls import APR, FEB, JAN, MAR, Peer, W, accepted, assistant, ok, served, user

presets = pytest.mark.parametrize("preset", ["accuracy", "efficient"])


@pytest.fixture
def kim(lite):
    return Peer(lite.client("alice-key"))


def first(answer):
    return answer["status"], answer["blocks"][0]["text"]


@presets
def test_an_implied_answer_is_ready_and_a_near_miss_is_not(kim, preset):
    kim.say("I joined Globex.", "My husband is allergic to shellfish.", "we adopted a beagle")
    for question in ["Where do I work?", "Where does the user work?"]:
        assert first(kim.ask(question, preset=preset)) == ("ready", "I joined Globex.")
    assert kim.ask("What kind of dog do I have?", preset=preset)["status"] == "ready"
    for question in ["What am I allergic to?", "What is my salary at Globex?", "How old is my dog?"]:
        assert kim.ask(question, preset=preset)["status"] != "ready", question


@presets
def test_a_question_about_one_speaker_is_not_answered_by_another(kim, preset):
    kim.say(user("I adopted a greyhound.", name="Ann"), user("I ran a marathon in May.", name="Ben"))
    assert kim.ask("What did Ann adopt?", preset=preset)["status"] == "ready"
    assert kim.ask("What did Ben adopt?", preset=preset)["status"] != "ready"


def test_evidence_that_is_far_from_the_question_needs_more_than_the_readers_word(lite, kim, monkeypatch):
    monkeypatch.setattr(lite.default.runtime.reader, "answer", lambda *_: Answer(answers=0.7, related=0.9))
    kim.say("We swapped Redis for Valkey.")
    assert kim.ask("What is my nationality?")["status"] == "insufficient_evidence"
    assert kim.ask("What did we swap Redis for?")["status"] == "ready"


@pytest.mark.parametrize(("chance", "leads"), [(0.97, "latex"), (0.8, "wasps")])
def test_a_later_answer_leads_unless_the_reader_is_far_less_sure_of_it(lite, kim, monkeypatch, chance, leads):
    def answer(_, text):
        return Answer(answers=chance if "latex" in text else 0.98, related=0.99)

    monkeypatch.setattr(lite.default.runtime.reader, "answer", answer)
    kim.say("I am allergic to wasps.", at=JAN)
    kim.say("I am badly allergic to latex gloves and balloons.", at=FEB)
    status, text = first(kim.ask("What am I allergic to?"))
    assert (status, leads in text) == ("ready", True)


def test_a_short_reply_goes_before_the_question_that_it_answers(lite, kim, monkeypatch):
    monkeypatch.setattr(lite.default.runtime.reader, "answer", lambda *_: Answer(answers=0, related=0.9))
    kim.say(assistant("Any bonus this year?"), "800, bit stingy")
    status, text = first(kim.ask("How big was my bonus?"))
    assert (status, "800" in text) == ("partial", True)


def test_the_assistants_words_answer_only_what_it_said(kim):
    kim.say(assistant("You probably live in Denver."), assistant("We will refund you $40 by Friday."))
    kim.say(assistant("Would you like the express courier?"), "yes please", session="second")
    assert kim.ask("Where do I live?")["status"] != "ready"
    assert kim.ask("yes please")["status"] != "ready"
    assert first(kim.ask("What refund was I promised?")) == ("ready", "We will refund you $40 by Friday.")


def test_an_eager_reply_does_not_crowd_out_the_user(kim):
    tips = " ".join(f"Tip {n}: a sourdough starter needs regular feeding with flour and water." for n in range(40))
    kim.say("I feed my sourdough starter with rye flour.", assistant(tips))
    assert first(kim.ask("Which flour do I feed my sourdough starter?", top_k=1))[1].startswith("I feed")


@presets
def test_a_newer_look_alike_does_not_displace_the_exact_match(kim, preset):
    kim.say("Room 214 is booked for 9:30.", at=JAN)
    kim.say("Room 318 is booked for 14:00.", at=FEB)
    assert first(kim.ask("When is room 214 booked?", preset=preset)) == ("ready", "Room 214 is booked for 9:30.")


def test_a_question_about_the_past_gets_superseded_claims_but_never_withdrawn_ones(sam):
    oslo = sam.learn("I live in Oslo.", at=JAN)
    sam.say("I moved to Lima.", at=MAR)
    assert "Oslo" not in served(sam.ask("Where do I live?"))
    past = sam.ask("Where did I live before?")
    block = past["blocks"][0]
    assert (block["text"], block["state"], block["invalid_at"]) == ("I live in Oslo.", "superseded", MAR)
    assert "no longer true since 2024-03-10" in past["context"]
    ok(sam.withdraw(sam.claim(oslo["id"])))
    assert "Oslo" not in served(sam.ask("Where did I live before?"))


def test_an_unsure_change_shows_both_claims_the_later_first(lite, kim, monkeypatch):
    doubt = Change(replaces=(calibration().unsure + calibration().replaces) / 2, same=0, shared=0)
    monkeypatch.setattr(lite.default.runtime.reader, "change", lambda *_: doubt)
    kim.say("I live in Oslo.", at=JAN)
    kim.say("I live in Lima.", at=MAR)
    answer = kim.ask("Where do I live?")
    assert [block["text"] for block in answer["blocks"]] == ["I live in Lima.", "I live in Oslo."]
    assert (answer["status"], len(answer["warnings"])) == ("partial", 1)


def test_a_failed_write_warns_and_is_partial_if_it_is_later_than_the_evidence(sam, broken_extractor):
    sam.say("I live in Oslo.", at=FEB)
    earlier = sam.say("kaboom", at=JAN, status="failed")
    answer = sam.ask("Where do I live?")
    assert (answer["status"], "failed write" in answer["warnings"][0]) == ("ready", True)
    sam.say("I moved to Lima, kaboom", at=APR, status="failed", session="later")
    assert sam.ask("Where do I live?")["status"] == "partial"
    broken_extractor()
    sam.wait(accepted(sam.client.post(f"{W}/events/{earlier['event_id']}/retry")))
    sam.wait(accepted(sam.client.delete(f"{W}/sessions/{sam.session('later')}")))
    assert sam.ask("Where do I live?")["warnings"] == []


def test_a_reply_made_without_a_model_says_so(lite, kim):
    kim.say("I live in Oslo.")
    for setting, warnings, status in [("RECITE_READER", 1, "partial"), ("RECITE_EMBEDDER", 2, "ready")]:
        answer = Peer(lite.instance(**{setting: "none"}).client("alice-key"), kim.id).ask("Where do I live?")
        assert (answer["status"], sum(setting in each for each in answer["warnings"])) == (status, warnings)


def test_an_excluded_session_gives_claims_but_no_excerpts_and_is_not_waited_for(deployment, sam):
    sam.say("I live in Oslo.", "Can you book the Falcon room for the budget review?")
    assert "Falcon" not in served(sam.ask("Which room is the budget review in?", exclude_session=sam.session()))
    with deployment.held():
        sam.send("thanks")
        assert first(sam.ask("Where do I live?", exclude_session=sam.session())) == ("ready", "I live in Oslo.")
        assert sam.ask("Where do I live?", exclude_session="another")["status"] == "partial"


def test_a_fact_of_one_speaker_is_not_ready_for_another(kim):
    kim.say(
        user("I restored an old sailing boat last summer and named her Kestrel.", name="Ann"),
        user("I mostly read on the sofa last summer.", name="Will"),
    )
    assert kim.ask("What did Ann name the sailing boat she restored?")["status"] == "ready"
    assert kim.ask("What did Will name the sailing boat he restored?")["status"] != "ready"
