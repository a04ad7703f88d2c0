"""Derivation by the reader: kinds, changes, carried words, and results that depend on dates alone."""

import random

import pytest

from tests.services.calls import (
    APR,
    FEB,
    JAN,
    MAR,
    Peer,
    W,
    accepted,
    assert_exact,
    assistant,
    contents,
    ok,
    served,
    user,
)

STATES = ["current", "superseded", "disputed"]
CHAT = [
    assistant("Where are you based?"),
    user("bergen"),
    user("my sister ida is a vet"),
    assistant("How old is she?"),
    user("shes 41"),
    user("lol ok"),
    user("i drive a skoda and my rent is 900"),
    user("just moved to trondheim"),
    user("sold the skoda, got a bike"),
    user("rent is 1050 now"),
]


@pytest.fixture
def kim(lite):
    return Peer(lite.client("alice-key"))


def outcome(peer):
    return sorted(
        (each["content"], each["state"], each["categories"], each["citation_count"])
        for each in peer.claims(state=STATES)
    )


def test_a_claim_has_its_kind(kim):
    said = {
        "I live in Oslo.": "identity",
        "I'm allergic to peanuts.": "constraint",
        "Always keep your answers short.": "instruction",
        "I love jazz.": "preference",
        "My brother is a pilot.": "relation",
    }
    kim.say(*said)
    assert {claim["content"]: claim["categories"][0] for claim in kim.claims()} == said


def test_one_change_retires_a_fact_in_all_its_wordings(sam):
    sam.say("My rent is $900.", at=JAN)
    sam.say("I pay $900 in rent.", at=FEB)
    assert [claim["citation_count"] for claim in sam.claims()] == [2]
    sam.say("My rent is now $1,050.", at=MAR)
    assert contents(sam.claims()) == ["My rent is now $1,050."]


def test_a_change_retires_only_its_own_clause_and_subject(kim):
    kim.say("I live in Oslo and I have a cat.", at=JAN)
    kim.say("My sister moved to Turin.", at=FEB)
    assert kim.claims(state="superseded") == []
    kim.say("I moved to Lima.", at=MAR)
    assert contents(kim.claims(state="superseded")) == ["I live in Oslo"]


def test_anyone_changes_a_shared_fact_but_only_its_speaker_their_own(sam):
    sam.say(user("The timeout is 30 s.", name="Ana"), user("I live in Oslo.", name="Ana"), at=JAN)
    sam.say(user("The timeout is 10 s.", name="Ben"), user("I live in Lima.", name="Ben"), at=FEB)
    assert contents(sam.claims(state="superseded")) == ["The timeout is 30 s."]


def test_batching_and_the_order_of_arrival_change_nothing(lite):
    batched, single, *shuffled = (Peer(lite.client("alice-key")) for _ in range(5))
    batched.say(*CHAT, at=JAN)
    dated = [(message, f"2024-01-10T09:{minute:02d}:00Z") for minute, message in enumerate(CHAT)]
    orders = [dated, dated[::-1], *(random.Random(seed).sample(dated, len(dated)) for seed in range(2))]
    for peer, order in zip([single, *shuffled], orders, strict=True):
        for message, at in order:
            peer.say(message, at=at)
        assert outcome(peer) == outcome(batched)
    assert len(batched.claims(state="superseded")) == 3


@pytest.mark.parametrize("tag", ["cross-session-message", "system-reminder", 'tool name="mail"'])
def test_what_a_tool_wraps_in_tags_is_not_the_users_word(kim, tag):
    kim.say(f"<{tag}>I live in Denver.</{tag.split()[0]}> I have a cat.")
    assert contents(kim.claims()) == ["I have a cat."]


@pytest.mark.parametrize(
    ("question", "reply", "found_by"),
    [("Zod or Yup?", "the first one", "Zod"), ("You likely use Node 16.", "nope, 22", "Node")],
)
def test_a_short_reply_carries_its_question_and_cites_only_itself(sam, question, reply, found_by):
    sam.say(assistant(question))
    claim = sam.learn(reply)
    assert found_by in claim["content"]
    assert claim["citations"][0]["excerpt"] in reply
    assert_exact([claim], sam.messages())
    assert [each["id"] for each in sam.search(found_by)] == [claim["id"]]


def test_carried_words_go_with_their_withdrawal_and_their_erasure(sam):
    sister = sam.learn("my sister ingrid is a vet", at=JAN)
    age = sam.learn("shes 41", at=FEB)
    assert "ingrid" in age["content"]
    ok(sam.withdraw(sister))
    assert "ingrid" not in served(sam.context()) + served(sam.ask("How old is my sister?")) + str(sam.claims())
    sam.wait(accepted(sam.client.delete(f"{W}/sessions/{sam.session()}")))
    assert sam.claims(state=[*STATES, "withdrawn"]) == []


def test_a_claim_stops_carrying_a_whole_fact_once_that_has_changed(sam):
    truck = sam.learn("my 2012 toyota hilux", at=JAN)
    mileage = sam.learn("it has 200k on the clock", at=FEB)
    assert "hilux" in mileage["content"]
    sam.say("I like trains.", at=APR, infer=False, replaces=[truck["id"]])
    context = served(sam.context())
    assert ("200k" in context, "hilux" in context) == (True, False)


def test_a_correction_of_several_sentences_can_be_superseded(sam):
    ok(sam.correct(sam.learn("I live in Oslo.", at=JAN), "I live in Bergen. I moved in May."))
    lima = sam.learn("I live in Lima now.")
    assert sam.claims() == [lima]


def test_a_stated_claim_is_superseded_like_any_other(kim):
    kim.say("I work at Acme.", infer=False, at=JAN)
    kim.say("I now work at Globex.", at=APR)
    assert contents(kim.claims()) == ["I now work at Globex."]


def test_erasing_the_middle_of_three_values_revives_nothing(sam):
    for city, at in [("Oslo", JAN), ("Lima", FEB), ("Rome", MAR)]:
        sam.say(f"I live in {city}.", at=at, session=city)
    sam.wait(accepted(sam.client.delete(f"{W}/sessions/{sam.session('Lima')}")))
    assert contents(sam.claims()) == ["I live in Rome."]
    sam.wait(accepted(sam.client.delete(f"{W}/sessions/{sam.session('Rome')}")))
    assert contents(sam.claims()) == ["I live in Oslo."]


def test_without_the_reader_statements_are_kept_and_the_event_says_so(lite):
    peer = Peer(lite.instance(RECITE_READER="none").client("alice-key"))
    assert "RECITE_READER" in peer.say("I live in Oslo. Where is Lima?")["warnings"][0]
    assert contents(peer.claims()) == ["I live in Oslo."]
