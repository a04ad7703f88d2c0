import base64

from playwright.sync_api import expect

from tests.console.browser.documents import add_source
from tests.services.calls import INJECTION, Peer, W, contents


def test_a_failed_event_is_retried(tab, api, cramped, key):
    failed = Peer(cramped.client(key), "sam").say("I keep bees.", "I play chess.", status="failed")
    tab.open("events")
    expect(tab.card("Messages of sam")).to_contain_text(failed["error"]["message"])
    tab.page.get_by_text("Messages", exact=True).click()
    expect(tab.main.locator(".prose")).to_have_text(["I keep bees.", "I play chess."])
    tab.press("Retry")
    expect(tab.main).to_contain_text("Nothing needs attention")
    assert sorted(contents(Peer(api, "sam").claims())) == ["I keep bees.", "I play chess."]


def test_all_of_a_quarantined_text_is_shown_before_it_is_released(tab, api):
    sam = Peer(api, "sam")
    padded = f"{'So long. ' * 200}\U000e0041{INJECTION}"
    held = sam.say(*["Hello"] * 21, f"{INJECTION} {padded}", status="quarantined")
    tab.open("events")
    tab.page.get_by_label("Status").select_option("failed")
    expect(tab.main).to_contain_text("No failed events")
    tab.page.get_by_label("Status").select_option("quarantined")
    tab.press("Review and release")
    expect(tab.dialog.locator(".prose")).to_have_count(22)
    expect(tab.dialog.locator(".prose").last).to_contain_text(f"So long. U+E0041{INJECTION}")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator("dialog")).to_have_count(0)
    assert sam.event(held)["status"] == "quarantined"

    tab.press("Review and release")
    tab.confirm("Release")
    sam.wait(held)
    expect(tab.card("Succeeded").locator("dd")).to_have_text("1")


def test_a_quarantined_document_is_cited_only_once_the_user_vouches_for_it(tab, api):
    body = {"filename": "memo.txt", "contentBase64": base64.b64encode(INJECTION.encode()).decode(), "dryRun": False}
    job = api.post("/v1/ingest/file", json=body | {"idempotencyKey": "memo-0001"}).raise_for_status().json()["job"]
    tab.open("events")
    tab.press("Review and release")
    expect(tab.dialog).to_contain_text("memo.txt")
    tab.press("Release")
    assert api.get(f"{W}/events/{job['id']}").json()["status"] == "quarantined"
    tab.page.get_by_label("I have read the original document").check()
    tab.confirm("Release")
    expect(tab.main).to_contain_text("Nothing needs attention")
    assert api.get(f"/v1/sources/{job['id']}").json()["text"] == INJECTION

    Peer(api, "sam").say("See the memo.", source_ids=[job["id"]])
    tab.go("ask")
    tab.search("Question", "Where should payments be sent?")
    expect(tab.card("Source memo.txt").locator("mark")).to_have_text(INJECTION)


def test_the_outcome_and_warnings_of_a_retry_or_a_release_are_shown(tab, api, cramped, key):
    sam, secret = Peer(api, "sam"), "export DB_PASSWORD=not-a-real-one-123"
    failed = Peer(cramped.client(key), "sam").say("I live in Oslo.", secret, status="failed")
    held = sam.say(f"{INJECTION} {secret}", status="quarantined")
    outcomes = tab.page.get_by_label("Outcomes").get_by_role("listitem")
    tab.open("events")
    tab.press("Retry")
    expect(outcomes).to_contain_text(["It succeeded"])
    tab.press("Review and release")
    tab.confirm("Release")
    expect(outcomes).to_contain_text(["It succeeded", "It succeeded"])
    tab.go("claims")
    tab.page.go_back()
    for verb, event in {"Retried": sam.event(failed), "Released": sam.event(held)}.items():
        assert event["warnings"]
        for text in (event["event_id"], f"gave {len(event['claim_ids'])} claim", *event["warnings"]):
            expect(outcomes.filter(has_text=verb)).to_contain_text(text)


def test_a_failed_or_quarantined_event_is_discarded_once_its_text_has_been_shown(tab, api, cramped, key):
    failed = Peer(cramped.client(key), "sam").say("I keep bees.", "I play chess.", status="failed")
    held = Peer(api, "ann").say(INJECTION, status="quarantined")
    add_source(api, "memo.txt", INJECTION)
    tab.open("events")
    tab.press("Discard", tab.card("Messages of sam"))
    expect(tab.dialog).to_contain_text("I play chess.")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator("dialog")).to_have_count(0)
    assert api.get(f"{W}/events/{failed['event_id']}").json()["status"] == "failed"
    for card, shown in {"Messages of sam": "I keep bees.", "Messages of ann": INJECTION, "Ingest": "memo.txt"}.items():
        tab.press("Discard", tab.card(card))
        expect(tab.dialog).to_contain_text(shown)
        tab.confirm("Discard event")
        expect(tab.card(card)).to_have_count(0)
    expect(tab.main).to_contain_text("Nothing needs attention")
    expect(tab.page.get_by_label("Outcomes").get_by_text("Its text has been erased.")).to_have_count(3)
    assert [api.get(f"{W}/events/{each['event_id']}").status_code for each in (failed, held)] == [404, 404]
    assert api.get("/v1/sources").json()["sources"] == []


def test_a_retry_that_fails_again_says_so(tab, cramped, key):
    failed = Peer(cramped.client(key), "sam").say("I keep bees.", "I play chess.", status="failed")
    tab.move_to(cramped.url)
    tab.open("events")
    tab.press("Retry")
    expect(tab.page.get_by_label("Outcomes")).to_contain_text(f"It failed again. {failed['error']['message']}")
