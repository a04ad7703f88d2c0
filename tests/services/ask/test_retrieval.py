"""Ranking and statuses do not depend on the table, so these run on SQLite alone."""

import pytest

from recite.services.ask.search import search
from recite.services.memory.scope import Scope
from recite.services.memory.view import MemoryView
from recite.store.keys import digest
from recite.store.memory_items import memory
from tests.services.calls import APR, FEB, FILLER, JAN, MAR, Peer, assert_empty, served, user

FACTS = ["I work at Acme.", "I live in Oslo.", "I'm vegetarian.", "My dog is called Pip.", "I drive a blue Volvo."]
presets = pytest.mark.parametrize("preset", ["accuracy", "efficient"])


@pytest.fixture
def sam(lite):
    return Peer(lite.client("alice-key"), "sam")


def texts(answer):
    return [block["text"] for block in answer["blocks"]]


@presets
def test_a_short_history_answers_with_the_claim_and_nothing_beside_it(sam, preset):
    sam.say(*FACTS)
    for question, fact in [
        ("Where do I work?", 0),
        ("Where does the user live?", 1),
        ("What is Sam's diet?", 2),
        ("What is the name of my pet?", 3),
        ("What colour is my car?", 4),
    ]:
        answer = sam.ask(question, preset=preset)
        assert (answer["status"], texts(answer)) == ("ready", [FACTS[fact]]), question
        assert answer["blocks"][0]["claim_id"]


@presets
def test_related_evidence_is_partial_and_unrelated_is_none(sam, preset):
    sam.say(*FACTS)
    for question in ["What is my cat called?", "Where do my parents live?"]:
        answer = sam.ask(question, preset=preset)
        assert (answer["status"], len(answer["warnings"])) == ("partial", 1), question
    assert_empty(sam.ask("Who won the 1998 World Cup?", preset=preset), "insufficient_evidence")


def test_a_question_about_the_whole_peer_gives_its_claims(sam):
    sam.say(*FACTS)
    for question in ["What do you know about me?", "Who is Sam?", "tell me about the user"]:
        answer = sam.ask(question)
        assert (answer["status"], sorted(texts(answer))) == ("ready", sorted(FACTS)), question
    assert texts(sam.ask("Who is Pip?")) == [FACTS[3]]


def test_efficient_tells_a_subject_from_its_answer_without_the_reranker(lite, sam, monkeypatch):
    sam.say(*FACTS)
    assert sam.ask("How old is my dog?", preset="efficient")["status"] == "partial"
    monkeypatch.setattr(lite.default.runtime.reranker, "score", None)
    assert texts(sam.ask("How old is my dog?", preset="efficient")) == [FACTS[3]]
    assert texts(sam.context(q="How old is my dog?", preset="efficient")) == [FACTS[3]]


def test_a_reply_is_found_by_the_question_before_it(sam):
    sam.say({"role": "assistant", "content": "Which instrument do you play?"}, "Cello, badly.", "I'm vegetarian.")
    answer = served(sam.ask("Which instrument do I play?"))
    assert "Cello" in answer
    assert "vegetarian" not in answer


@presets
def test_the_speaker_that_a_question_names_goes_first(sam, preset):
    sam.say(user("I adopted a greyhound.", name="Ann Lee"), user("I adopted a tortoise.", name="Will"))
    assert "greyhound" in texts(sam.ask("What did ann adopt?", preset=preset))[0]
    assert "tortoise" in texts(sam.ask("What did Will adopt?", preset=preset))[0]


def test_dates_in_a_question_meet_when_things_were_said_or_happened(sam):
    sam.say("I visited Porto.", at=JAN, session="one")
    sam.say("I visited Turin last month.", at=MAR, session="two")
    sam.say("I visited Ghent.", at=APR, session="three")
    for when, city in [
        ("in January", "Porto"),
        ("on 10 Jan 2024", "Porto"),
        ("in 2024-02", "Turin"),
        ("last week", "Ghent"),
    ]:
        assert city in texts(sam.ask(f"Which city did I visit {when}?", as_of="2024-04-17"))[0], when


def test_a_question_of_nothing_but_a_time_finds_what_was_said_then(sam):
    sam.say("I fixed the boiler.", at=JAN, session="one")
    sam.say("I bought a kayak.", at=MAR, session="two")
    assert texts(sam.ask("What happened in January 2024?")) == ["I fixed the boiler."]
    assert texts(sam.ask("What did I do last month?", as_of=APR))[0] == "I bought a kayak."


def test_impossible_and_extreme_dates_are_harmless(sam):
    sam.say("I visited Porto yesterday.", at=JAN)
    for when in ["on 31 February", "on 2024-00-99", "in May", "999 years ago"]:
        for as_of in [FEB, "8999-12-31"]:
            assert "Porto" in served(sam.ask(f"Did I visit Porto {when}?", as_of=as_of))


@presets
def test_the_later_answer_goes_first_unless_the_question_looks_back(sam, preset):
    sam.say("So far I have read 120 pages of the novel.", "My dog is called Pip.", at=JAN, session="one")
    sam.say("Good week: 300 pages of the novel read!", "My cat is called Tom.", at=APR, session="two")
    assert "300" in texts(sam.ask("How many pages of the novel have I read?", preset=preset))[0]
    assert "120" in texts(sam.ask("How many pages of the novel had I read in January?", preset=preset, as_of=APR))[0]
    assert "Pip" in texts(sam.ask("What is my dog called?", preset=preset))[0]


def test_a_long_history_still_answers_and_still_refuses(sam):
    sam.say(*FILLER[:30], *FACTS, *FILLER[30:])
    for question, fact in [("Where do I work?", 0), ("What is Sam's diet?", 2)]:
        answer = sam.ask(question)
        assert (answer["status"], texts(answer)[0]) == ("ready", FACTS[fact])
    assert_empty(sam.ask("Who won the World Cup?"), "insufficient_evidence")


def test_the_reranker_never_reads_retired_words(lite, sam, monkeypatch):
    sam.say("I live in Oslo. Can you find a gym with a pool?", at=JAN)
    sam.say("I now live in Lima.", at=APR)
    reranker, read = lite.default.runtime.reranker, []
    score = reranker.score
    monkeypatch.setattr(reranker, "score", lambda query, batch: read.extend(batch) or score(query, batch))
    assert "Lima" in texts(sam.ask("Where do I live?"))[0]
    assert read == [], "The reranker is not spent once the reader has an answer."
    sam.ask("How far is the gym from where I live?")
    assert "gym" in str(read)
    assert "Oslo" not in str(read)


@presets
def test_withdrawn_words_lend_nothing_to_the_turns_beside_them(sam, preset):
    sam.withdraw(sam.learn("My locker code is 4471.", at=JAN))
    sam.say("Where is locker 12?", at=JAN)
    sam.say("Where is locker 13?", at=JAN, session="elsewhere")
    blocks = sam.ask("What is my locker code?", preset=preset)["blocks"]
    assert [block["score"] for block in blocks] == pytest.approx([1, 1], abs=0.1)


def test_many_retired_statements_do_not_crowd_out_the_current_one(sam):
    towns = ["Oslo", "Porto", "Ghent", "Turin", "Leeds", "Lyon", "Graz", "Cork", "Riga", "Bern"]
    sam.say(*(f"I live in {town}." for town in towns * 6), at=JAN)
    sam.say("I now live in Lima.", at=APR, session="later")
    assert texts(sam.ask("Where do I live?")) == ["I now live in Lima."]


@pytest.mark.parametrize("embedder", ["minilm", "none"])
def test_keywords_decide_where_no_model_can_read(lite, embedder):
    sam = Peer(lite.instance(RECITE_EMBEDDER=embedder).client("alice-key"))
    sam.say("我在青山公司工作", "Я живу в Москве.", *FACTS)
    for question, word in [("青山", "青山"), ("Где я живу?", "Москве"), ("Where do I work?", "Acme")]:
        answer = sam.ask(question)
        assert (answer["status"], word in texts(answer)[0]) == ("ready", True), question
    assert sam.ask("What is my cat called?")["status"] == "partial"
    assert_empty(sam.ask("熊猫"), "insufficient_evidence")


def test_a_cold_instance_ranks_as_a_warm_one_does(lite, sam):
    for at, start in [(MAR, 0), (JAN, 20), (FEB, 40)]:
        sam.say(*FILLER[start : start + 20], f"I live in Town{start}.", at=at)
        sam.ask("box")
    sam.correct(sam.learn("My box is red."), "My box is green.")
    cold = Peer(lite.instance().client("alice-key"), sam.id)
    for question in ["Which shelf holds a box?", "What colour is my box?", "Where do I live?"]:
        assert cold.ask(question, top_k=30) == sam.ask(question, top_k=30)


def test_several_memories_are_searched_as_one(lite, sam):
    kim = Peer(sam.client, "kim")
    sam.say("I'm vegetarian.", "My dog is called Pip.")
    kim.correct(kim.learn("My dog is called Rex."), "My dog is called Max.")
    kim.say("Is a dog allowed at the office?")
    runtime = lite.default.runtime
    evidence = runtime.replicas.read_many(
        [memory("default", digest(label)) for label in ("sam", "nobody", "kim")],
        lambda: MemoryView(runtime.model),
        lambda memories: search(runtime, [(each, Scope()) for each in memories], "dog", 10, "accuracy"),
    )
    assert {block.text for block in evidence.blocks} == {
        "My dog is called Pip.",
        "My dog is called Max.",
        "Is a dog allowed at the office?",
    }
