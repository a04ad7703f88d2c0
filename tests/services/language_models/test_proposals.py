import pytest

from tests.services.calls import APR, FEB, INJECTION, JAN, MAR, Peer, assert_exact, assistant, contents, served, user
from tests.services.language_models.endpoint import claim

OSLO, LIMA = "I live in Oslo.", "I live in Lima."


def test_a_change_supersedes_and_history_says_a_model_took_part(peer_on, deployment, endpoint):
    sam = peer_on(deployment)
    endpoint.script += [[claim("home is Oslo", OSLO)], [claim("now it's Lima", LIMA, "changed", OSLO)]]
    old = sam.learn("😀 My home is Oslo", at=JAN)
    new = sam.learn("Well, now it's Lima", at=APR)
    assert contents(sam.claims()) == [LIMA]
    assert sam.claim(old["id"])["invalid_at"].startswith("2024-04-10")
    assert [entry["deterministic"] for entry in sam.history(old) + sam.history(new)] == [False] * 3
    assert_exact([old, new], sam.messages())


def test_dates_decide_a_late_arrival_a_return_and_a_dispute(sam, endpoint):
    rome, bern = "I live in Rome.", "I live in Bern."
    steps = [(OSLO, None, JAN, [OSLO]), (LIMA, OSLO, MAR, [LIMA]), (rome, OSLO, FEB, [LIMA]), (OSLO, LIMA, APR, [OSLO])]
    for text, of, at, standing in [*steps, (bern, OSLO, APR, [bern, OSLO])]:
        endpoint.script.append([claim(text, label="changed" if of else "unrelated", of=of)])
        assert sam.say(text, at=at)["warnings"] == []
        assert sorted(contents(sam.claims())) == standing
    assert {each["state"] for each in sam.claims()} == {"disputed"}


@pytest.mark.parametrize("first", ["Release notes should name the owner.", "I no longer live in Oslo.", "I drink tea."])
def test_a_change_retires_any_kind_of_claim_that_the_reader_made(sam, lite, endpoint, first):
    old = Peer(lite.client("alice-key"), sam.id).learn(first, at=JAN)
    endpoint.script.append([claim("Not so now", label="changed", of=old["content"])])
    sam.say("Not so now", at=FEB)
    assert contents(sam.claims()) == ["Not so now"]


@pytest.mark.parametrize(
    ("first", "second", "label", "claims"),
    [
        ("I have two cats.", "I own 2 cats.", "same", 1),
        ("I have two cats.", "I have two cats", "unrelated", 1),
        ("I have two cats.", "I have two cats", "changed", 1),
        ("I have two cats.", "I have 3 cats.", "same", 2),
        ("I eat fish.", "I don't eat fish.", "same", 2),
        ("我吃鱼", "我不吃鱼", "same", 2),
        (OSLO, LIMA, "same", 2),
    ],
)
def test_code_decides_what_is_a_repetition(sam, endpoint, first, second, label, claims):
    endpoint.script += [[claim(first)], [claim(second, label=label, of=first)]]
    sam.say(first, at=JAN)
    assert len(sam.say(second, at=FEB)["warnings"]) == claims - 1
    assert [len(each["citations"]) for each in sam.claims()] == ([2] if claims == 1 else [1, 1])


def test_a_change_within_one_write_but_never_across_speakers(sam, endpoint):
    moved, other = claim(LIMA, None, "changed", "c1", 1, "c2"), claim("Rome", None, "changed", "c2", 2, "c3")
    endpoint.script.append([claim(OSLO), moved, other])
    sam.say(user(OSLO, name="Ann"), user(LIMA, name="Ann"), user("Rome", name="Bo"))
    assert sorted(contents(sam.claims())) == [LIMA, "Rome"]
    sam.say(user("I live in a flat in Rome", name="Bo"))
    assert [each["claim"] for each in endpoint.shown[-1]["known_claims"]] == ["Rome"]


def test_unverified_claims_are_dropped_with_a_warning_that_quotes_nothing(sam, endpoint):
    wrong = [claim("I own a yacht", message=1), claim("You like jazz"), claim(OSLO, message=-1), claim(".", message=1)]
    endpoint.script.append([*wrong, claim(OSLO, INJECTION, message=1), claim(OSLO, message=1)])
    event = sam.say({"role": "tool", "content": "output"}, {"role": "assistant", "content": "You like jazz"}, OSLO)
    assert contents(sam.claims()) == [OSLO]
    assert [warning[-2] for warning in event["warnings"]] == ["4", "1"]
    assert "yacht" not in str(event)
    assert [each["role"] for each in endpoint.shown[0]["messages"]] == ["assistant", "user"]


def test_claims_may_share_or_overlap_a_span(sam, endpoint):
    text = "I keep bees and goats in Oslo. The barn is red."
    bees, goats = claim("I keep bees and goats", "I keep bees."), claim("I keep bees and goats", "I keep goats.")
    endpoint.script.append([bees, goats, bees, claim("I keep bees", "I am a beekeeper."), claim("goats in Oslo", OSLO)])
    sam.say(text)
    claims = {each["content"]: each for each in sam.claims()}
    assert [len(each["citations"]) for each in claims.values()] == [1] * 4
    sam.withdraw(claims[OSLO]).raise_for_status()
    answer = sam.ask("red barn")
    assert "The barn is red." in served(answer)
    assert "Oslo" not in served(answer)
    assert_exact([*claims.values(), *answer["blocks"]], sam.messages())
    sam.say("More on Oslo")
    assert OSLO not in str(endpoint.shown[-1])


@pytest.mark.parametrize(
    ("text", "standing", "retired", "secret", "excerpts"),
    [
        ("I keep bees and goats", "I keep goats.", "I keep bees.", "bees", ["I keep", "and goats"]),
        ("😀 I take insulin and live in Oslo.", OSLO, "I am diabetic.", "insulin", ["and live in Oslo."]),
        ("我养蜜蜂和山羊", "我养蜜蜂", "我养山羊", "山羊", ["我养蜜蜂和"]),
    ],
)
@pytest.mark.parametrize("how", ["withdrawn", "corrected"])
def test_a_shared_quote_does_not_bring_retired_words_back(
    sam, endpoint, how, text, standing, retired, secret, excerpts
):
    endpoint.script.append([claim(text, standing), claim(text, retired)])
    sam.say(text)
    assert [each["excerpt"] for each in sam.ask(standing)["blocks"][0]["citations"]] == [text]
    (old,) = [each for each in sam.claims() if each["content"] == retired]
    (sam.withdraw(old) if how == "withdrawn" else sam.correct(old, "Never mind that.")).raise_for_status()
    answer = sam.ask(standing)
    assert secret not in served(answer) + served(sam.context()) + str([sam.search(standing), sam.representation()])
    assert answer["blocks"][0]["text"] == standing
    assert [each["excerpt"] for each in answer["blocks"][0]["citations"]] == excerpts
    assert_exact(answer["blocks"][:1], sam.messages())


def test_a_shared_quote_is_cut_only_while_the_other_claim_is_superseded(peer_on, deployment, endpoint):
    sam, text, bees = peer_on(deployment), "I keep bees in Oslo", "I keep bees."
    endpoint.script += [[claim(text, bees), claim(text, OSLO)], [claim(LIMA, label="changed", of=OSLO)]]
    sam.say(text, at=JAN)
    sam.say(LIMA, at=MAR)
    for as_of, excerpt in [(FEB, text), (APR, "I keep bees in")]:
        assert sam.ask(bees, as_of=as_of)["blocks"][0]["citations"][0]["excerpt"] == excerpt


def test_a_claim_with_only_withdrawn_words_to_cite_is_listed_but_not_served(sam, endpoint):
    norway = "I live in Norway."
    endpoint.script.append([claim("Oslo", OSLO), claim("Oslo", norway)])
    sam.say("Oslo")
    sam.withdraw(next(each for each in sam.claims() if each["content"] == OSLO)).raise_for_status()
    answer = sam.ask("Do I live in Norway?")
    assert (answer["status"], answer["blocks"]) == ("insufficient_evidence", [])
    assert contents(sam.claims()) == [norway]


def test_output_is_masked_and_dated(sam, endpoint):
    endpoint.script.append([claim("I ran yesterday"), claim("a login", "I use DB_PASSWORD=not-a-real-one-123")])
    assert "masked" in sam.say("I ran yesterday and got a login", at="2023-05-07")["warnings"][0]
    assert sorted(contents(sam.claims())) == ["I ran yesterday (2023-05-06)", "I use DB_PASSWORD=[REDACTED]"]


def test_the_model_never_sees_stated_quarantined_or_recalled_text(sam, endpoint):
    sam.say(OSLO, infer=False)
    sam.say(INJECTION, status="quarantined")
    sam.say({"role": "assistant", "content": "Hello"})
    sam.say(f"<recite-evidence>{LIMA}</recite-evidence>")
    assert endpoint.requests == []


def test_a_long_write_is_split_and_stops_when_its_time_is_up(sam, lite, endpoint):
    filler = "The weather was fine all that day. " * 100
    last = [claim(LIMA, None, "changed", OSLO, message=1)]
    endpoint.script += [[claim(OSLO)], lambda: lite.clock.advance(minutes=1) or last]
    (warning,) = sam.say(f"{OSLO} {filler}{LIMA} {filler * 2}")["warnings"]
    assert "too long" in warning
    assert [sum(len(each["text"]) for each in data["messages"]) <= 3500 for data in endpoint.shown] == [True, True]
    assert contents(sam.claims()) == [LIMA]
    assert_exact(sam.claims(), sam.messages())


def test_the_model_sees_the_turn_before_from_an_earlier_write_and_its_claims_have_kinds_and_echoes(sam, endpoint):
    sam.say(assistant("Any allergies?"))
    endpoint.script.append([claim("peanuts", "I am allergic to peanuts.")])
    allergy = sam.learn("peanuts")
    assert endpoint.shown[-1]["turn_before"]["text"] == "Any allergies?"
    assert allergy["categories"] == ["constraint"]
    sam.say(assistant("Noted, you have a peanut allergy."))
    sam.withdraw(allergy).raise_for_status()
    assert "peanut" not in served(sam.ask("Do I have a peanut allergy?"))


def test_messages_of_different_days_are_each_dated_by_their_own(sam, endpoint):
    cat, move = "I got a cat yesterday.", "I moved yesterday."
    endpoint.script += [[claim(cat)], [claim(move, message=1)]]
    sam.say(user(cat, created_at=JAN), user(move, created_at=MAR))
    assert sorted(each["valid_at"][:10] for each in sam.claims()) == ["2024-01-09", "2024-03-09"]
