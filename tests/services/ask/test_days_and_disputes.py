import json

from tests.services.calls import FEB, JAN, contents

# These two names have one CRC-32.
AGES = [("Plumless", 31), ("Buckeroo", 58)]
TOWNS = ["Oslo", "Lima", "Rome", "Cairo", "Perth", "Quito", "Dakar", "Hanoi", "Porto", "Leeds", "Turin", "Kyoto"]


def test_days_are_the_speakers(sam):
    sam.say("I had ramen with Kofi.", at="2024-11-20T07:15:00+13:00")
    sam.say("I ran a marathon yesterday.", at="2024-05-07T21:00:00-08:00", session="spring")
    answer = sam.ask("What did I do on 20 November 2024?")
    assert "2024-11-20 (" in answer["context"] and "ramen" in answer["blocks"][0]["text"]
    assert answer["citations"][0]["utc_offset"] == 13 * 60
    assert "ramen" in sam.ask("What happened yesterday?", as_of="2024-11-21T08:00:00+13:00")["context"]
    assert "2024-05-06 (claim)" in sam.context()["context"]


def test_values_whose_short_hashes_are_equal_still_differ(sam):
    sam.say("I live in Denmark.", at=JAN)
    sam.say("I live in Portugal.", at=FEB)
    sam.say(*({"role": "user", "name": name, "content": f"I am {age} years old."} for name, age in AGES), at=FEB)
    assert "Denmark" not in str(contents(sam.claims()))
    for name, age in AGES:
        assert sam.ask(f"How old is {name}?")["blocks"][0]["text"] == f"I am {age} years old."


def test_a_dispute_is_one_entry_within_the_budget(sam):
    for town in TOWNS:
        sam.say(f"I live in {town}.", at=JAN, session=town)
    for pet in ["Pip", "Rex"]:
        sam.say(f"My dog is called {pet}.", at=JAN, session=pet)
    answer = sam.ask("Where do I live?", max_tokens=50, top_k=5)
    (towns,) = answer["conflicts"]
    assert (answer["status"], len(towns["sides"]), towns["more"]) == ("conflicted", 2, len(TOWNS) - 2)
    assert towns["claim_ids"] == [side["claim_id"] for side in towns["sides"]]
    assert len(json.dumps(answer)) < 2000
    assert sorted((len(each["sides"]), each["more"]) for each in sam.context()["conflicts"]) == [(2, 0), (10, 2)]
    assert "max_tokens left out some disputes." in sam.context(max_tokens=60, q="my dog and my home")["warnings"]
