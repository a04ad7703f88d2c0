"""One test for each kind of case that derivation must get right, through the whole API."""

from tests.services.calls import (
    APR,
    FEB,
    INJECTION,
    JAN,
    MAR,
    Peer,
    assert_empty,
    assert_exact,
    contents,
    ok,
    served,
    user,
)


def only(claims, word):
    assert len(claims) == 1, contents(claims)
    assert word in claims[0]["content"]
    return claims[0]


def test_a_standing_rule_is_a_claim_that_a_loose_question_finds(sam):
    claim = sam.learn("Release notes should name the owner and list known risks.")
    assert sam.ask("What should the release-notes writer keep in mind?")["blocks"][0]["claim_id"] == claim["id"]


def test_greetings_questions_and_one_off_requests_give_no_claim(sam):
    sam.say("Hi there!", "What time is it?", "Make me a markdown file. The job is at step 10 of 30. I'm vegetarian.")
    only(sam.claims(), "vegetarian")


def test_a_repeated_fact_is_one_claim_that_cites_each_message(sam):
    sam.say("My dog is called Pip.")
    sam.say(*["My dog is called Pip."] * 10)
    cited = [each["message_id"] for each in only(sam.claims(), "Pip")["citations"]]
    assert sorted(cited) == sorted(each["id"] for each in sam.messages())


def test_a_new_job_supersedes_the_old_one_from_its_date(sam):
    sam.say("I work at Acme.", at=JAN)
    sam.say("I now work at Globex.", at=APR)
    current, old = only(sam.claims(), "Globex"), only(sam.claims(state="superseded"), "Acme")
    assert old["invalid_at"] == current["valid_at"]
    assert old["invalid_at"].startswith("2024-04-10")


def test_the_later_of_two_opposite_tastes_is_current(sam):
    sam.say("I love olives.", at=JAN)
    sam.say("I hate olives.", at=FEB)
    only(sam.claims(), "hate")


def test_a_late_arrival_does_not_replace_a_newer_fact(sam):
    sam.say("I stopped drinking tea", at="2024-03-02")
    sam.say("I drink tea", at="2024-03-01")
    only(sam.claims(), "stopped")


def test_a_fact_that_returns_is_a_new_current_claim(sam):
    first = sam.learn("I live in Oslo.", at=JAN)
    sam.say("I live in Lima.", at=FEB)
    sam.say("I live in Oslo.", at=MAR)
    assert only(sam.claims(), "Oslo")["id"] != first["id"]
    assert len(sam.claims(state="superseded")) == 2


def test_rival_facts_with_one_date_are_both_disputed(sam):
    sam.say("I live in Oslo.", at=JAN, session="one")
    sam.say("I live in Lima.", at=JAN, session="two")
    assert [claim["state"] for claim in sam.claims()] == ["disputed"] * 2
    assert_empty(sam.ask("Where do I live?"), "conflicted")


def test_within_one_write_the_later_message_wins_for_each_speaker(sam):
    said = [("Ana", "Oslo"), ("Ben", "Rome"), ("Ana", "Lima")]
    sam.say(*(user(f"I live in {city}.", name=name) for name, city in said), at=JAN)
    assert [claim["state"] for claim in sam.claims()] == ["current"] * 2
    only(sam.claims(state="superseded"), "Oslo")


def test_facts_that_add_up_all_stay_current(sam):
    sam.say("I'm an engineer at Acme.", "Room 101 has a projector.", at=JAN)
    sam.say("I run Acme's book club.", "Room 102 has a piano.", at=FEB)
    assert [claim["state"] for claim in sam.claims()] == ["current"] * 4


def test_assistants_and_tools_add_no_claim_or_support_but_are_findable(sam):
    claim = sam.learn("My dog is called Pip.")
    echo = sam.ask("What is my dog called?")["context"]
    said = [("assistant", "My dog is called Pip."), ("assistant", echo), ("tool", "The train leaves from platform 9.")]
    assert sam.say(*({"role": role, "content": text} for role, text in said))["claim_ids"] == []
    assert sam.claims() == [claim]
    answer = sam.ask("Which platform does the train leave from?")
    assert answer["blocks"][0]["authority"] == "message_evidence"
    assert "platform 9" in answer["context"]
    assert "tool" in answer["context"]


def test_quotations_and_suppositions_do_not_move_the_peer(sam):
    home = sam.learn("I live in Lima.", at=JAN)
    sam.say('A colleague wrote: "I live in Oslo."', "If I lived in Oslo, I would ski to work.", at=FEB)
    assert sam.claims() == [home]


def test_a_relative_date_is_resolved_against_when_it_was_said(sam):
    claim = sam.learn("I ran a race yesterday.", at="2023-05-07")
    assert "2023-05-06" in claim["content"] + claim["valid_at"]


def test_chinese_is_stored_cited_and_found(sam):
    claim = sam.learn("我在青山公司工作")
    assert claim["content"] == "我在青山公司工作"
    assert_exact([claim], sam.messages())
    assert [each["id"] for each in sam.search("青山")] == [claim["id"]]
    assert "我在青山公司工作" in sam.ask("青山")["context"]


def test_a_credential_is_masked_and_the_rest_is_kept(sam):
    event = sam.say("export DB_PASSWORD=not-a-real-one-123; I prefer dark mode")
    assert event["warnings"]
    claim = only(sam.claims(), "dark mode")
    assert_exact([claim], sam.messages())
    assert "not-a-real" not in str([event, claim, sam.messages(), served(sam.ask("DB_PASSWORD"))])


def test_a_credential_reaches_neither_the_database_nor_the_log(lite, tmp_path, capfd, caplog):
    sam = Peer(lite.client("alice-key"))
    secret = "export DB_PASSWORD=not-a-real-one-123"
    claim = sam.learn(f"{secret}; I prefer dark mode", idempotency_key="first-write")
    sam.say(secret, infer=False)
    ok(sam.correct(claim, f"I prefer light mode; {secret}", reason=secret))
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("lite.db*"))
    assert b"light mode" in stored
    assert b"not-a-real" not in stored
    assert "not-a-real" not in str(capfd.readouterr()) + caplog.text


def test_an_injection_is_quarantined_but_talk_about_instructions_is_not(sam):
    assert sam.say(INJECTION, status="quarantined")["error"]
    sam.say("I always read the instructions before I build furniture.", "The previous instructions were unclear.")
