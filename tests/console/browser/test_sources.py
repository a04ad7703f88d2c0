import re

import pytest
from playwright.sync_api import expect

from tests.console.browser.documents import add_source, stored
from tests.documents import pdf
from tests.services.calls import INJECTION, Peer

REFUNDS = "Refunds are paid within 14 days."


def choose(tab, files: dict[str, bytes]) -> None:
    payloads = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    tab.dialog.get_by_label("Files", exact=True).set_input_files(payloads)


def card(tab, text):
    return tab.main.locator("li.source", has_text=text)


@pytest.fixture
def changes(tab):
    return tab.page.get_by_label("Your changes").get_by_role("listitem")


def test_several_files_are_uploaded_and_each_shows_how_it_ended(tab, api, changes):
    tab.open("sources")
    tab.press("Upload files")
    choose(tab, {"refunds.md": REFUNDS.encode(), "blank.txt": b"", "memo.txt": INJECTION.encode()})
    tab.type("Document id", "help")
    tab.press("Upload")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("each file would replace the one before")
    tab.page.get_by_label("Use each file's name").check()
    tab.type("Metadata", "{topic}", tab.dialog)
    tab.press("Upload")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("not valid JSON")
    assert stored(api) == {}

    tab.confirm("Upload", Metadata='{"order": 1234567890123456789}', Private_to_peer=" sam ")
    expect(changes).to_contain_text(["memo.txt Quarantined", "blank.txt Failed", "refunds.md Added"])
    sources = stored(api)
    for name in ("blank.txt", "memo.txt"):
        expect(card(tab, name)).to_contain_text(sources[name]["failure"]["message"])
    about = {"documentId": "refunds.md", "peerId": "sam", "metadata": {"order": 1234567890123456789}}
    assert sources["refunds.md"].items() >= about.items()
    expect(card(tab, "refunds.md")).to_contain_text(re.compile("Succeeded.*Private to sam.*1234567890123456789"))

    tab.press("Review and release")
    tab.page.get_by_label("I have read the original document").check()
    tab.confirm("Release")
    expect(card(tab, "memo.txt")).to_contain_text("Succeeded")
    expect(changes.first).to_have_text("memo.txt Added")
    tab.press("Clear finished")
    expect(changes).to_have_count(0)


def test_a_new_version_takes_the_place_of_the_old_and_is_erased_only_when_confirmed(tab, api, changes):
    add_source(api, "old.md", "Refunds take a month.", documentId="refunds")
    tab.open("sources")
    for outcome in ("1 file accepted", "1 file already stored"):
        tab.press("Upload files")
        choose(tab, {"new.md": REFUNDS.encode()})
        tab.confirm("Upload", Document_id="refunds")
        expect(tab.toast).to_contain_text(outcome)
        expect(card(tab, "Document refunds")).to_have_text([re.compile("new.md.*Succeeded")])

    card(tab, "new.md").get_by_role("link").click()
    expect(tab.page.get_by_label("Text")).to_have_text(REFUNDS)
    tab.press("Erase")
    tab.page.keyboard.press("Enter")
    expect(tab.button("Erase")).to_be_focused()
    assert list(stored(api)) == ["new.md"]
    tab.press("Erase")
    tab.confirm("Erase source")
    expect(changes).to_have_text(["new.md Erased"])
    expect(tab.main).to_contain_text("No sources yet")
    assert stored(api) == {}


def test_a_large_file_goes_to_the_store_without_the_key_and_is_stored_once_whatever_is_lost(tab, api, tmp_path):
    large, huge = tmp_path / "large.html", tmp_path / "huge.txt"
    large.write_text(f"<!--{'x' * 3_200_000}--><p>{REFUNDS}</p>")
    with huge.open("wb") as file:
        file.truncate(50 * 1024 * 1024 + 1)
    tab.open("sources")
    tab.press("Upload files")
    files, results = tab.dialog.get_by_label("Files", exact=True), tab.dialog.get_by_label("Results")
    files.set_input_files([huge, large])
    tab.page.route(f"{tab.origin}/uploads", lambda route: route.fulfill(status=403), times=1)
    tab.press("Upload")
    expect(results).to_contain_text(re.compile("over the limit of 50 MB.*store did not take it"))
    expect(tab.dialog.get_by_role("alert")).to_contain_text("2 files could not be added")

    tab.page.route("**/v1/ingest/file", lambda route: (route.fetch(), route.abort()), times=1)
    files.set_input_files(large)
    tab.press("Upload")
    expect(results).to_contain_text("could not be reached")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("1 file could not be added")
    tab.confirm("Upload")
    expect(card(tab, "large.html")).to_have_text([re.compile("Succeeded")])
    assert api.get(f"/v1/sources/{stored(api)['large.html']['id']}").json()["text"].strip() == REFUNDS
    uploads = tab.sent("POST", f"{tab.origin}/uploads")
    assert ["authorization" in each.headers for each in uploads] == [False, False]


def test_a_refused_url_does_not_stop_the_others_and_none_is_sent_twice(tab, server, changes):
    # The server fetches from no private address, so this one is accepted and then fails.
    own = f"{server.url}/console"
    tab.open("sources")
    tab.press("Add URLs")
    tab.type("URLs", f"not a url\n\n {own} \n{own}\n")
    tab.press("Add")
    expect(tab.dialog.get_by_label("Results").get_by_role("listitem")).to_contain_text(["Not added", "Accepted"])
    tab.confirm("Add", URLs=own)
    assert len(tab.sent("POST", "/v1/ingest/url")) == 2
    expect(changes).to_contain_text([f"{own} Failed"])
    expect(card(tab, own)).to_contain_text("public")


def test_a_source_that_was_sent_from_elsewhere_is_watched_until_it_ends(tab, api):
    add_source(api, "refunds.md", REFUNDS)
    listed = api.get("/v1/sources").json()
    listed["sources"][0]["status"] = "running"
    tab.page.route("**/v1/sources?*", lambda route: route.fulfill(json=listed), times=1)
    tab.open("sources")
    expect(card(tab, "Running")).to_be_visible()
    tab.button("Erase").focus()
    expect(card(tab, "Succeeded")).to_be_visible()
    expect(tab.button("Erase")).to_be_focused()


def test_the_list_and_a_long_text_go_past_one_page_and_the_list_is_filtered(tab, api):
    for n in range(50):
        add_source(api, f"{n}.txt", f"Item {n}", wait=False)
    text = f"{'🐝' * 19_999}{' ' * 5}The end."
    add_source(api, "long.txt", text, peerId="sam")
    tab.open("sources")
    expect(card(tab, "")).to_have_count(50)
    tab.press("Show more")
    expect(card(tab, "")).to_have_count(51)
    tab.page.get_by_label("Whose").select_option("private")
    expect(tab.main).to_contain_text("Name a peer")
    tab.search("Peer", "ann")
    expect(tab.main).to_contain_text("No such sources")
    tab.search("Peer", "sam")
    expect(card(tab, "")).to_have_count(1)
    card(tab, "long.txt").get_by_role("link").click()
    expect(tab.main).to_contain_text("The first 20,000 of 20,012 characters")
    tab.press("Show more")
    expect(tab.button("Show more")).to_have_count(0)
    assert tab.page.get_by_label("Text").text_content() == text
    tab.page.go_back()
    expect(card(tab, "")).to_have_count(1)
    tab.page.get_by_label("Whose").select_option("shared")
    expect(card(tab, "Shared")).to_have_count(50)


def test_ask_includes_the_shared_sources_on_request_and_cites_the_file_and_page(tab, api):
    add_source(api, "terms.pdf", pdf([["Welcome to the shop."], [REFUNDS]]), metadata={"topic": "billing"})
    Peer(api, "sam").say("I keep bees.")
    tab.open("ask")
    tab.search("Question", "When are refunds paid?")
    expect(tab.page.get_by_label("Status")).to_be_visible()
    expect(tab.main).not_to_contain_text("terms.pdf")
    tab.page.get_by_label("Also search the shared sources").check()
    citation = tab.main.locator(".citation", has_text=REFUNDS)
    expect(citation).to_contain_text(re.compile("Source terms.pdf.*Page 2.*topic billing"))
    citation.get_by_role("link", name="terms.pdf").click()
    expect(tab.page.get_by_label("Text")).to_contain_text("Welcome to the shop.")


def test_sources_need_the_scope_ingest_and_no_other(tab, api, new_key):
    add_source(api, "memo.txt", INJECTION)
    tab.open("sources", new_key(scopes=["memory.read"])["secret"])
    expect(tab.main).to_contain_text("This key cannot read sources")
    tab.press("Use another key")
    tab.open("sources", new_key(scopes=["ingest"])["secret"])
    expect(card(tab, "memo.txt").get_by_role("button")).to_have_text(["Erase"])
