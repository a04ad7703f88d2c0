"""A retired claim hides the words that repeat it, and nothing else."""

from tests.services.calls import APR, FEB, JAN, MAR, Peer, W, accepted, assistant, ok, served

ALLERGY, NOTED = "I'm allergic to peanuts.", "Noted, you have a peanut allergy."


def test_a_withdrawal_hides_echoes_from_before_and_after_it(deployment, sam):
    sam.say(assistant("Your file says that peanuts give you an allergic reaction."), at=JAN, session="earlier")
    claim = sam.learn(ALLERGY, at=FEB)
    sam.say(assistant(NOTED), at=FEB)
    assert "file" in served(sam.ask("What does my file say about peanuts?"))
    ok(sam.withdraw(claim))
    sam.say(assistant("I left out the satay because of your peanut allergy."), at=MAR, session="later")
    for peer in (sam, Peer(deployment.instance().client("alice-key"), sam.id)):
        assert "peanut" not in served(peer.ask("Do I have a peanut allergy?"))


def test_the_rest_of_a_sentence_and_a_number_that_merely_recurs_stay(sam):
    sam.say("I live in Leeds.", assistant("Since you live in Leeds, Saturday delivery is £4."), "I'm 34.", at=JAN)
    sam.say(assistant("The 34 bus stops outside the museum."), at=FEB)
    sam.say("I moved to York.", "I just turned 35.", at=MAR)
    assert len(sam.claims(state="superseded")) == 2
    delivery = served(sam.ask("What did you say Saturday delivery costs?"))
    assert "£4" in delivery
    assert "Leeds" not in delivery
    assert "The 34 bus" in served(sam.ask("Which bus did you say stops at the museum?"))


def test_a_claim_stated_twice_is_withdrawn_as_one(sam):
    first, _ = (sam.learn(ALLERGY, infer=False, at=at) for at in (JAN, APR))
    ok(sam.withdraw(first))
    assert sam.claims() == []
    assert "peanut" not in served(sam.ask("What am I allergic to?"))


def test_an_echo_stays_linked_when_the_claims_first_evidence_is_erased(sam):
    claim = sam.learn(ALLERGY, at=JAN, session="first")
    sam.say(ALLERGY, at=FEB, session="second")
    sam.say(assistant(NOTED), at=MAR, session="third")
    sam.wait(accepted(sam.client.delete(f"{W}/sessions/{sam.session('first')}")))
    ok(sam.withdraw(sam.claim(claim["id"])))
    assert "peanut" not in served(sam.ask("Do I have a peanut allergy?"))


def test_a_plain_recital_is_an_echo_and_the_users_later_talk_of_the_subject_is_not(sam):
    claim = sam.learn("I keep two beehives on the garage roof.", at=JAN)
    sam.say(assistant("You keep two beehives on the garage roof."), at=FEB, session="second")
    sam.say("Is it true that bees can recognise faces?", at=MAR, session="third")
    ok(sam.withdraw(claim))
    assert "beehives" not in served(sam.ask("What did you say about my beehives?"))
    assert "bees can recognise faces" in served(sam.ask("What did I ask about bees and faces?"))
