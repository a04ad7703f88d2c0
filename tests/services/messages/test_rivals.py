"""A change retires the claim that it fits best, even if the reader would accept it for others."""

from itertools import permutations

import pytest

from recite.providers.reader.port import Change, calibration
from tests.services.calls import APR, FEB, JAN, MAR, Peer

RENT, PARKING = "My rent is $900 a month.", "My parking costs $90 a month."
RISE, CUT = "My rent is now $1,050 a month.", "My rent is down to $850 a month."


@pytest.fixture
def reads(lite, monkeypatch):
    def give(chances):
        def change(*pair):
            return Change(replaces=chances.get(pair, 0), same=0, shared=0)

        monkeypatch.setattr(lite.default.runtime.reader, "change", change)

    return give


def current(lite, said):
    peer = Peer(lite.client("alice-key"))
    for content, date in said:
        peer.say(content, at=date, session=date[:7])
    return {claim["content"] for claim in peer.claims(state=["current"])}


def test_a_neighbouring_fact_stays_in_whatever_order_the_messages_arrive(lite, reads):
    reads({(RENT, RISE): 0.9999, (PARKING, RISE): 0.995})
    assert current(lite, [(PARKING, FEB), (RISE, MAR)]) == {RISE}
    for said in permutations([(RENT, JAN), (PARKING, FEB), (RISE, MAR)]):
        assert current(lite, said) == {PARKING, RISE}, said


def test_a_rival_that_had_already_ended_shields_nothing(lite, reads):
    reads({(RENT, RISE): 0.9999, (PARKING, RISE): 0.995, (RENT, CUT): 0.9999})
    rent, parking, cut, rise = (RENT, JAN), (PARKING, FEB), (CUT, MAR), (RISE, APR)
    assert current(lite, [rent, parking, cut, rise]) == current(lite, [rent, parking, rise, cut]) == {CUT, RISE}


def test_a_change_that_fits_two_claims_retires_both(lite, reads):
    paid = "I pay $900 in rent."
    reads({(RENT, RISE): 0.985, (paid, RISE): 0.98})
    assert current(lite, [(RENT, JAN), (paid, FEB), (RISE, MAR)]) == {RISE}


def test_the_same_odds_retire_a_like_claim_and_not_an_unlike_one(lite, reads):
    sister = "My sister breeds alpacas."
    bar = calibration().weighed_replaces
    twice_its_odds = 2 * bar / (1 + bar)
    reads({(RENT, RISE): twice_its_odds, (sister, RISE): twice_its_odds})
    assert current(lite, [(RENT, JAN), (RISE, JAN.replace("-10", "-11"))]) == {RISE}
    assert current(lite, [(sister, JAN), (RISE, JAN.replace("-10", "-11"))]) == {sister, RISE}
