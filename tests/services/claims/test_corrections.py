"""A correction says what was true all along, unless it names the day of a change."""

from tests.services.calls import APR, FEB, JAN, MAR, W, contents, ok, served
from tests.services.claims.test_claims import dispute

FAR = "2062-01-10T09:00:00Z"
HOME, WORK = "Where do I live?", "Where do I work?"


def test_correcting_a_superseded_claim_keeps_its_place_in_time(sam):
    sam.say("I work at Acme.", at=JAN)
    typo, bosch = sam.learn("I work at Simens.", at=FEB), sam.learn("I now work at Bosch.", at=APR)
    typo = sam.claim(typo["id"])
    receipt = ok(sam.correct(typo, "I work at Siemens."))
    place = {"state": "superseded", "eligibility": "ineligible", "valid_at": FEB, "invalid_at": APR}
    assert receipt.items() >= place.items()
    assert sam.claim(typo["id"]).items() >= (place | {"head_revision": receipt["head_revision"]}).items()
    assert ok(sam.correct(typo, "I work at Siemens.")) == receipt
    assert sam.claims() == [bosch]
    then = served(sam.ask(WORK, as_of=MAR))
    assert "Siemens" in then and "Simens" not in then and "Acme" not in then
    assert "Simens" not in served(sam.ask("Where did I work before Bosch?"))


def test_a_correction_keeps_its_order_within_one_message(sam):
    sam.say("I live in Oslo. I have now moved to Lima.", at=JAN)
    (lima,) = sam.claims()
    assert ok(sam.correct(lima, "I live in Lyon."))["state"] == "current"
    assert contents(sam.claims()) == ["I live in Lyon."]


def test_a_change_dated_before_the_correction_was_made_supersedes_it(sam):
    ok(sam.correct(sam.learn("I live in Olso.", at=JAN), "I live in Oslo."))
    rome = sam.learn("I now live in Rome.", at=FEB)
    assert sam.claims() == [rome]


def test_the_corrected_words_said_again_are_a_change(sam):
    ok(sam.correct(sam.learn("I live in Oslo.", at=JAN), "I live in Lima."))
    oslo = sam.learn("I live in Oslo.", at=MAR)
    assert sam.claims() == [oslo]
    assert "Lima" in sam.ask(HOME, as_of=FEB)["context"]


def test_correcting_one_side_of_a_dispute_settles_nothing(sam):
    oslo, lima = dispute(sam)
    receipt = ok(sam.correct(oslo, "I live in Bergen."))
    assert (receipt["state"], sam.claim(lima["id"])["state"]) == ("disputed", "disputed")
    (conflict,) = sam.ask(HOME)["conflicts"]
    assert {side["text"] for side in conflict["sides"]} == {"I live in Bergen.", "I live in Lima."}
    ok(sam.approve(receipt))
    assert ok(sam.correct(sam.claim(lima["id"]), "I live in Lyon."))["state"] == "superseded"
    assert contents(sam.claims()) == ["I live in Bergen."]


def test_valid_at_says_when_the_fact_changed(sam):
    receipt = ok(sam.correct(sam.learn("I live in Oslo.", at=JAN), "I live in Lima.", valid_at=MAR))
    assert (receipt["state"], receipt["valid_at"]) == ("current", MAR)
    assert "Oslo" in sam.ask(HOME, as_of=FEB)["context"]
    assert "Oslo" not in served(sam.ask(HOME, as_of=APR))


def test_a_date_in_the_future_warns_and_can_be_put_right(sam):
    receipt = sam.send("I live in Lima.", at=FAR)
    (lima,) = sam.wait(receipt)["claim_ids"]
    assert "future" in receipt["warnings"][0]
    rome = sam.say("I now live in Rome.", at=MAR)
    assert rome["warnings"] == []
    assert "future" in ok(sam.correct(sam.claim(lima), "I live in Lima!"))["message"]
    fixed = ok(sam.correct(sam.claim(lima), "I live in Lima.", valid_at=JAN))
    assert (fixed["state"], fixed["invalid_at"]) == ("superseded", MAR)
    assert [claim["id"] for claim in sam.claims()] == rome["claim_ids"]


def test_withdrawing_a_claim_of_the_future_gives_back_what_holds_now(sam):
    oslo = sam.learn("I live in Oslo.", at=JAN)
    ok(sam.withdraw(sam.learn("I live in Lima.", at=FAR)))
    assert [(claim["id"], claim["state"]) for claim in sam.claims()] == [(oslo["id"], "current")]


def test_erasing_the_approved_side_of_a_dispute_leaves_the_other_current(sam):
    oslo, lima = dispute(sam)
    ok(sam.approve(oslo))
    sam.wait(ok(sam.client.delete(f"{W}/sessions/{sam.session('Oslo')}"), 202))
    assert [(claim["id"], claim["state"]) for claim in sam.claims()] == [(lima["id"], "current")]
