"""An agent that records every turn stores its questions too. They must not pass for answers."""

import pytest

from tests.services.calls import FEB, FILLER, JAN, MAR, Peer, assert_empty, assistant, served

pytestmark = pytest.mark.parametrize("preset", ["accuracy", "efficient"])


@pytest.fixture
def sam(lite):
    return Peer(lite.client("alice-key"), "sam")


def first(answer):
    return answer["status"], answer["blocks"][0]["text"]


def test_a_question_that_got_no_answer_is_never_ready(sam, preset):
    replies = [
        "I don't know.",
        "Noted.",
        "Sorry! You haven't told me your blood type.",
        "I don't have any information about your blood type.",
        "I'm not sure what your blood type is.",
        "Could you tell me your blood type?",
    ]
    questions = ["What is my blood type?", "what's my blood type", "Hi! Do you remember my blood type?"]
    sam.say("What is my blood type?", "Remind me what my blood type is.")
    for number, reply in enumerate(replies):
        sam.say(questions[number % len(questions)], assistant(reply), session=str(number))
    answer = sam.ask("What is my blood type?", preset=preset)
    assert answer["status"] != "ready"
    assert "What is my blood type?" not in served(answer)
    assert "blood type" in served(sam.ask("What did I ask about my blood type?", preset=preset))


def test_an_unanswered_question_that_says_more_is_only_related(sam, preset):
    sam.say("Which tyres fit my Volvo estate?")
    assert first(sam.ask("Which tyres fit my car?", preset=preset)) == ("partial", "Which tyres fit my Volvo estate?")


def test_repeats_of_a_question_do_not_bury_its_answer(sam, preset):
    sam.say(*FILLER, session="store")
    sam.say(*["Where do I work?", assistant("I don't know where you work.")] * 20, at=JAN)
    sam.say("I work at Acme.", session="later", at=FEB)
    answer = sam.ask("Where do I work?", preset=preset)
    assert first(answer) == ("ready", "I work at Acme.")
    assert "Where do I work" not in served(answer)


def test_an_answered_question_hides_no_update_dispute_or_withdrawal(sam, preset):
    sam.say("I work at Acme.", at=JAN)
    sam.say("Where do I work?", assistant("You work at Acme."), at=FEB, session="second")
    globex = sam.learn("I now work at Globex.", at=MAR, session="third")
    assert first(sam.ask("Where do I work?", preset=preset)) == ("ready", "I now work at Globex.")
    assert sam.withdraw(globex).is_success
    assert_empty(sam.ask("Where do I work?", preset=preset), "insufficient_evidence")

    sam.say("My favourite bread is rye.", at=JAN, session="phone")
    sam.say("My favourite bread is focaccia.", at=JAN, session="laptop")
    sam.say("What is my favourite bread?", assistant("I have heard two versions."), at=FEB, session="fourth")
    assert sam.ask("What is my favourite bread?", preset=preset)["status"] == "conflicted"


def test_a_short_reply_is_found_through_its_question(sam, preset):
    sam.say("Which port does the staging database use?", assistant("5433."))
    assert first(sam.ask("Which port does the staging database use?", preset=preset)) == ("partial", "5433.")
    sam.say(assistant("I don't know your blood type. What is it?"), "O negative.", session="second")
    assert "O negative" in served(sam.ask("What is my blood type?", preset=preset))


def test_a_user_who_does_not_know_something_has_told_that(sam, preset):
    sam.say("I don't know how to swim.")
    assert first(sam.ask("Do I know how to swim?", preset=preset)) == ("ready", "I don't know how to swim.")


def test_an_assistant_that_says_more_than_it_does_not_know_is_still_heard(sam, preset):
    sam.say("What is my blood type?", assistant("I don't know your blood type. A doctor can test it."))
    answer = sam.ask("What is my blood type?", preset=preset)
    assert (answer["status"], "doctor" in served(answer)) == ("partial", True)
    report = "The build failed because I could not find libssl."
    sam.say(assistant(report), session="second")
    assert first(sam.ask("Why did the build fail?", preset=preset)) == ("partial", report)
