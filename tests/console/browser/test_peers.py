"""Finding a peer, and a key that is bound to one."""

import pytest
from playwright.sync_api import expect

from tests.console.browser.documents import add_source, stored
from tests.services.calls import INJECTION, JAN, Peer, W

VIEWS = ["Claims", "Ask", "Profile", "Disputes", "Events", "Sources"]


@pytest.fixture
def refusals(tab):
    seen = []
    tab.page.on("response", lambda reply: reply.status >= 400 and seen.append(f"{reply.status} {reply.url}"))
    return seen


def visit_every_view(tab, views):
    expect(tab.page.get_by_role("navigation").get_by_role("link")).to_have_text(views)
    for view in views:
        tab.go(view.lower())
        if view == "Ask":
            tab.search("Question", "When are refunds paid?")
            for box in tab.page.get_by_label("Also search the shared sources").all():
                box.check()
        tab.settle()
        for summary in tab.main.locator("summary").element_handles():
            summary.click()
        tab.settle()
        expect(tab.page.get_by_role("alert")).to_have_count(0)
        expect(tab.main).not_to_contain_text("zelda")


def test_a_peer_is_found_by_the_start_of_its_label(tab, api):
    for label in ("ann", *(f"user-{n:02}" for n in range(12))):
        api.post(f"{W}/peers", json={"id": label})
    Peer(api, "user-11").learn("I keep bees.")
    matches = tab.dialog.get_by_label("Matches").get_by_role("button")
    tab.open("claims")
    tab.press("Find another")
    tab.search("Label", "user")
    expect(tab.dialog).to_contain_text("The first 10 of 12 peers")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("Several labels start so")
    tab.type("Label", "user-1")
    expect(matches).to_have_text(["user-10", "user-11"])
    for key in ("Tab", "Tab", "Enter"):
        tab.page.keyboard.press(key)
    expect(tab.card("I keep bees.")).to_be_visible()
    expect(tab.button("Find another")).to_be_focused()
    tab.press("Find another")
    tab.confirm("Show peer", Label="a")
    expect(tab.page.get_by_label("Peer", exact=True)).to_have_value("ann")


def test_a_bound_key_opens_on_its_peer_and_is_offered_only_what_it_can_do(tab, api, new_key, refusals):
    sam, other = Peer(api, "sam"), Peer(api, "zelda")
    for town in ("Oslo", "Lima"):
        sam.say(f"I live in {town}.", at=JAN, session=town)
    other.say("I keep bees.", session="Oslo")
    for peer in (sam, other):
        peer.say(INJECTION, status="quarantined")
    add_source(api, "help.md", "Refunds are paid within 14 days.")
    add_source(api, "memo.md", INJECTION)
    add_source(api, "zelda.md", "Refunds are paid at once.", peerId="zelda")
    tab.open("recall", new_key(peer_id="sam")["secret"])
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Claims")
    expect(tab.main.locator(".claim")).to_have_count(2)
    visit_every_view(tab, VIEWS)
    assert tab.sent("POST", "/sam/ask")[1].post_data_json["sources"] == "shared"

    expect(tab.main.locator("li.source", has_text="help.md")).to_be_visible()
    expect(tab.main.locator("li.source button")).to_have_count(0)
    tab.press("Upload files")
    expect(tab.dialog.get_by_label("Private to peer")).to_have_count(0)
    mine = {"name": "mine.txt", "mimeType": "text/plain", "buffer": b"My contract ends in May."}
    tab.dialog.get_by_label("Files", exact=True).set_input_files(mine)
    tab.confirm("Upload")
    expect(tab.page.get_by_label("Your changes")).to_contain_text("mine.txt Added")
    assert stored(api)["mine.txt"]["peerId"] == "sam"
    tab.press("Erase")
    tab.confirm("Erase source")
    expect(tab.page.get_by_label("Your changes")).to_contain_text("mine.txt Erased")
    tab.page.get_by_role("link", name="help.md").click()
    expect(tab.page.get_by_label("Text")).to_contain_text("14 days")
    expect(tab.button("Erase")).to_have_count(0)

    tab.go("events")
    tab.press("Discard")
    tab.confirm("Discard event")
    expect(tab.main).to_contain_text("Nothing needs attention")
    tab.go("notes")
    expect(tab.main).to_contain_text("This key is bound to one peer")
    assert refusals == []


def test_a_bound_key_whose_peer_has_said_nothing_meets_no_error(tab, new_key, refusals):
    tab.open("", new_key(peer_id="newcomer", scopes=["memory.read"])["secret"])
    expect(tab.main).to_contain_text("No claims yet")
    visit_every_view(tab, VIEWS[:-1])
    assert refusals == []


def test_history_names_the_key_that_made_each_change(tab, api, new_key, server):
    editor = new_key()
    claim = Peer(api, "sam").learn("I keep bees.")
    Peer(server.client(editor["secret"]), "sam").correct(claim, "I keep goats.").raise_for_status()
    for value in ("Ship it", "Test it"):
        server.client(editor["secret"]).put("/mem/core/goal", json={"value": value}).raise_for_status()
    entries = tab.main.locator(".history > li")
    tab.open("claims")
    tab.page.get_by_text("History", exact=True).click()
    expect(entries.first).to_contain_text(f"By key {editor['id']}")
    expect(entries.last).not_to_contain_text("By key")
    tab.go("core")
    tab.page.get_by_text("History", exact=True).click()
    expect(entries.first).to_contain_text(f"By key {editor['id']}")
