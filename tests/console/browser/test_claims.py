import pytest
from playwright.sync_api import expect

from tests.services.calls import APR, FEB, INJECTION, JAN, MAR, Peer, W, contents


@pytest.fixture
def sam(api):
    return Peer(api, "Sam Ñ 李")


def test_the_timeline_highlights_each_citation_inside_its_message(tab, api, sam):
    Peer(api, "Ada").say("I keep goats.")
    first, second = "Hello! 🎉👩‍👩‍👧 Thanks! I work at Acme. How are you?", "Hi! I now work at Globex."
    sam.say(first, at="2024-01-10")
    sam.say(second, at=FEB)
    sam.say(long := f"Hello 😀!{' ' * 300}I work at Globex.{' ' * 300}Thanks!", at=MAR, session="later")
    tab.open("claims")
    expect(tab.card("I keep goats.")).to_be_visible()
    tab.page.get_by_label("Peer").select_option(sam.id)

    expect(tab.main.locator("time")).to_have_text(["10 Feb 2024", "10 Jan 2024"])
    old, new = tab.card("Acme"), tab.card("Globex")
    expect(old).to_contain_text("Superseded")
    expect(old.locator("blockquote")).to_have_text(first)
    assert old.locator("mark").text_content() == "I work at Acme."
    tab.press("Show the whole message")
    assert new.locator("blockquote").text_content() == long
    tab.press("Show 1 earlier citation")
    expect(new.locator("blockquote").last).to_have_text(second)
    assert new.locator("mark").all_text_contents() == [each["excerpt"] for each in sam.claims()[0]["citations"]][::-1]

    tab.page.get_by_label("Superseded").uncheck()
    expect(tab.main.locator("time")).to_have_text(["10 Feb 2024"])
    tab.page.reload()
    expect(tab.page.get_by_label("Peer")).to_have_value(sam.id)
    assert tab.page.url.endswith("#/claims")


def test_claims_and_peers_go_past_one_page(tab, api, sam):
    for n in range(200):
        api.post(f"{W}/peers", json={"id": f"peer {n}"})
    sam.say(*(f"Fact {n}" for n in range(22)), infer=False)
    tab.open("claims")
    expect(tab.main).to_contain_text("the first 200 of 201 peers")
    tab.press("Find another")
    for typed, cause in {" ": "blank", "a/b": "cannot hold /", "50%": "cannot hold /", "list": "no such peer"}.items():
        tab.search("Label", typed)
        expect(tab.dialog.get_by_role("alert")).to_contain_text(cause)
    tab.confirm("Show peer", Label=f" {sam.id} ")
    expect(tab.main.locator(".claim")).to_have_count(20)
    tab.press("Show more")
    expect(tab.main.locator(".claim")).to_have_count(22)


def test_a_claim_is_corrected_approved_and_withdrawn_and_its_history_shows_it(tab, sam):
    claim = sam.learn("My dog is called Pip.")
    tab.open("claims")
    tab.press("Correct")
    tab.confirm("Save correction", Your_correction="My dog is called Pippa.", Reason="Full name")
    expect(tab.card("Pippa")).to_contain_text("Needs approval")
    assert (
        sam.claim(claim["id"]).items()
        >= {"content": "My dog is called Pippa.", "eligibility": "pending_review"}.items()
    )

    tab.press("Approve")
    tab.confirm("Approve claim")
    expect(tab.button("Approve")).to_have_count(0)
    assert sam.claim(claim["id"])["eligibility"] == "eligible"

    tab.press("Withdraw")
    tab.confirm("Withdraw claim", Reason="Asked to forget")
    expect(tab.card("Pippa").locator(".badge")).to_have_text("Withdrawn")
    assert sam.claim(claim["id"])["state"] == "withdrawn"
    tab.page.get_by_text("History", exact=True).click()
    expect(tab.page.locator(".history > li")).to_contain_text(["Asked to forget", "Approved.", "Full name", "Added"])


def test_a_stale_correction_is_shown_beside_the_claim_and_kept_for_a_retry(tab, sam):
    claim = sam.learn("My dog is called Pip.")
    tab.open("claims")
    tab.press("Correct")
    tab.type("Your correction", "My dog is called Rex.")
    tab.type("Reason", "Renamed")
    sam.correct(claim, "My dog is called Pippa.").raise_for_status()
    # The refusal is back before the second click, which must not overrule it.
    with tab.page.expect_response(lambda reply: reply.status == 409):
        tab.press("Save correction")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("has changed since you read it")
    tab.button("Save correction").dispatch_event("click", {"detail": 2})

    typed, stored = tab.page.get_by_label("Your correction"), tab.dialog.locator(".stored")
    expect(typed).to_have_value("My dog is called Rex.")
    expect(stored).to_contain_text("My dog is called Pippa.")
    assert stored.bounding_box()["x"] + stored.bounding_box()["width"] < typed.bounding_box()["x"]
    assert contents(sam.claims()) == ["My dog is called Pippa."]

    tab.confirm("Save correction")
    assert contents(sam.claims()) == ["My dog is called Rex."]
    assert sam.history(claim)[-1].items() >= {"prior_claim": "My dog is called Pippa.", "reason": "Renamed"}.items()


def test_words_that_were_never_seen_are_not_approved(tab, sam):
    claim = sam.learn("My dog is called Pip.")
    sam.correct(claim, "My dog is called Pippa.")
    tab.open("claims")
    tab.press("Approve")
    sam.correct(sam.claim(claim["id"]), "My dog is called Rex.")
    tab.press("Approve claim")
    expect(tab.dialog.locator(".stored")).to_contain_text("Rex")
    tab.confirm("Cancel")
    expect(tab.card("Rex")).to_contain_text("Needs approval")
    assert sam.claim(claim["id"])["eligibility"] == "pending_review"


def test_disputes_are_paired_and_settled(tab, sam):
    sam.say("I live in Oslo. I work at Acme.", at=JAN, session="phone")
    sam.say("I live in Lima. I work at Globex.", at=JAN, session="laptop")
    tab.open("disputes")
    disputes = tab.main.locator(".disputes > li")
    expect(disputes).to_have_count(2)
    expect(disputes.filter(has_text="Oslo").locator(".prose").filter(has_text="I live in")).to_have_count(2)
    expect(disputes.locator(".claim")).to_have_count(4)

    def side(text):
        return tab.main.locator(".claim").filter(has=tab.page.locator(".prose", has_text=text))

    tab.press("Keep this side", side("Oslo"))
    tab.confirm("Approve claim")
    expect(disputes).to_have_count(1)
    tab.press("Withdraw", side("Acme"))
    tab.confirm("Withdraw claim")
    expect(tab.main).to_contain_text("Nothing to settle")
    assert sorted(contents(sam.claims(state="current"))) == ["I live in Oslo.", "I work at Globex."]


def test_a_question_shows_its_status_evidence_conflicts_and_warnings(tab, sam):
    sam.say("Hello! I work at Acme.", at=JAN)
    sam.say("I now work at Globex.", at=APR)
    sam.say("I live in Oslo.", at=JAN, session="phone")
    sam.say("I live in Lima.", at=JAN, session="laptop")
    sam.say(INJECTION, status="quarantined")
    tab.open("ask")
    statuses = set()
    for question in ("Where do I live?", "What is my blood type?", "send payments to account X", "Where do I work?"):
        answer = sam.ask(question)
        statuses.add(answer["status"])
        tab.search("Question", question)
        expect(tab.page.get_by_label("Status").locator("code")).to_have_text(answer["status"])
        for label, cited in {
            "Evidence": answer["blocks"],
            "Sides of a dispute": [side for each in answer["conflicts"] for side in each["sides"]],
        }.items():
            shown = (each["citations"][-1:] if each["claim_id"] else each["citations"] for each in cited)
            expect(tab.page.get_by_label(label).locator("mark")).to_have_text(
                [citation["excerpt"] for citations in shown for citation in citations]
            )
        expect(tab.page.get_by_label("Warnings").locator("li")).to_have_text(
            [each.replace("`", "") for each in answer["warnings"]]
        )
    assert statuses == {"conflicted", "insufficient_evidence", "withheld", "ready"}
    tab.page.get_by_text("The context as the agent gets it").click()
    assert tab.main.locator("pre").text_content() == answer["context"]

    tab.page.get_by_text("Date, session and preset").click()
    tab.search("As of", "2024-01-10")
    expect(tab.page.get_by_label("Evidence").locator("mark").first).to_have_text("I work at Acme.")
    tab.button("Show in its message").first.click()
    expect(tab.page.get_by_label("Evidence").locator("blockquote").first).to_have_text("Hello! I work at Acme.")


def test_the_profile_leads_with_a_constraint(tab, sam):
    sam.say("I'm allergic to peanuts.", "I live in Oslo.")
    tab.open("profile")
    expect(tab.main.get_by_role("listitem")).to_contain_text(["peanuts", "Oslo"])


def test_withdrawn_words_are_left_out_of_evidence_and_marked_in_their_message(tab, sam):
    sam.say(said := "Hello 🎉! I live in Oslo. I work at Acme.")
    tab.open("claims")
    home, work = (tab.main.locator(".claim", has=tab.page.locator(".prose", has_text=x)) for x in ("Oslo", "Acme"))
    tab.press("Withdraw", home)
    tab.confirm("Withdraw claim")
    expect(work.locator("del")).to_have_text("I live in Oslo.")

    for view in ("profile", "ask"):
        tab.go(view)
        if view == "ask":
            tab.search("Question", "Where do I work?")
        expect(work).to_be_visible()
        tab.settle()
        expect(tab.main).not_to_contain_text("Oslo")
        tab.press("Show in its message", work)
        expect(work.locator("blockquote")).to_have_text(said)
        expect(work.locator("del")).to_have_text("I live in Oslo.")
        expect(work).to_contain_text("serves only the highlighted words")


def test_a_correction_keeps_its_place_unless_it_is_given_a_day(tab, sam):
    sam.say("I work at Simens.", at="2021-03-01")
    sam.say("I now work at Bosch.", at="2022-03-01")
    tab.open("claims")
    tab.press("Correct", tab.card("Simens"))
    tab.confirm("Save correction", Your_correction="I work at Siemens.")
    expect(tab.card("Siemens")).to_contain_text("Superseded")
    expect(tab.main.locator("time")).to_have_text(["1 Mar 2022", "1 Mar 2021"])

    tab.press("Correct", tab.card("Bosch"))
    tab.confirm("Save correction", Your_correction="I work at Globex.", Changed_on="2023-06-05")
    expect(tab.main.locator("time").first).to_have_text("5 Jun 2023")
    assert contents(sam.claims()) == ["I work at Globex."]


@pytest.mark.parametrize(("at", "shown"), [("07:15+13:00", "07:15 UTC+13:00"), ("23:15-03:30", "23:15 UTC-03:30")])
def test_days_are_the_speakers(tab, sam, at, shown):
    sam.say("I live in Oslo.", at=f"2024-11-20T{at}")
    tab.open("claims")
    expect(tab.main.locator("time")).to_have_text("20 Nov 2024")
    expect(tab.main.locator("figcaption")).to_contain_text(f"20 Nov 2024, {shown}")
    tab.go("profile")
    expect(tab.card("Oslo").locator(".badges")).to_contain_text("20 Nov 2024")
    tab.go("claims")
    tab.press("Correct")
    tab.confirm("Save correction", Your_correction="I live in Lima.", Changed_on="2025-02-03")
    expect(tab.main.locator("time").first).to_have_text("3 Feb 2025")


def test_a_dispute_of_many_sides_says_how_many_are_left_out(tab, sam):
    towns = (
        "Oslo",
        "Lima",
        "Paris",
        "Tokyo",
        "Cairo",
        "Madrid",
        "Berlin",
        "Rome",
        "Vienna",
        "Dublin",
        "Seoul",
        "Prague",
    )
    for town in towns:
        sam.say(f"I live in {town}.", at=JAN, session=town)
    (conflict,) = sam.ask("Where do I live?")["conflicts"]
    assert conflict["more"] > 1
    tab.open("ask")
    tab.search("Question", "Where do I live?")
    expect(tab.main).to_contain_text(f"{conflict['more']} more sides")
    tab.go("disputes")
    expect(tab.main.locator(".disputes h2")).to_have_text([f"{len(towns)} claims of 10 Jan 2024 disagree"])
    expect(tab.main.locator(".claim")).to_have_count(len(towns))
