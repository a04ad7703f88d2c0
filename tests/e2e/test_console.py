"""The built console in Chromium, below the emulated gateway's path prefix, with each function under its own role."""

import uuid

import pytest
from playwright.sync_api import expect

from recite.domain.access import ALL_SCOPES
from tests.console.browser.chromium import chromium
from tests.console.browser.tab import Tab
from tests.e2e.deployment import SLOW_START_SECONDS
from tests.e2e.scenario import ANSWER, QUESTION, WORKSPACE, expect_cited_answer, say, store_and_recall
from tests.harness import bearer

SHOWN = {
    "Notes": ANSWER,
    "Graph": "puppy",
    "Core memory": "No core memory yet",
    "Pools": "No pools yet",
    "Claims": "Oslo",
    "Profile": "Oslo",
    "Disputes": "Nothing to settle",
    "Events": "Nothing needs attention",
    "Sources": "No sources yet",
    "Ask": "Question",
    "Recall": "Query",
}
OTHER_FUNCTIONS = ["/console", "/v1/access", "/mem/core", "/mem/pools", "/v1/sources", f"{WORKSPACE}/peers/ada"]


@pytest.fixture(scope="module")
def key(stack):
    """Of a new account with a little memory. The emulator can take longer to start a function than a page waits."""
    with stack.http(None) as http:
        body = {"account": f"console-{uuid.uuid4().hex[:8]}", "agent": "scout", "scopes": list(ALL_SCOPES)}
        issued = http.post("/admin/keys", json=body, headers=bearer(stack.admin_secret))
        secret = issued.raise_for_status().json()["secret"]
        http.headers.update(bearer(secret))
        store_and_recall(http)
        expect_cited_answer(http, say(http))
        for path in OTHER_FUNCTIONS:
            http.get(path).raise_for_status()
        http.post(f"{WORKSPACE}/claims/list", json={"peer_id": "ada"}).raise_for_status()
        return secret


@pytest.fixture
def tab(stack, key):
    """Signed in. Fails the test on any error, in the page or in a reply."""
    with chromium() as browser:
        opened, failed = Tab(browser.new_page(), stack.url, key), []
        opened.page.on("response", lambda reply: reply.status >= 400 and failed.append((reply.status, reply.url)))
        opened.open()
        yield opened
        assert (opened.faults(), failed) == ([], [])


def test_every_view_opens_without_an_error(tab):
    links = tab.page.get_by_role("navigation").get_by_role("link")
    assert set(links.all_inner_texts()) == set(SHOWN)
    for title, text in SHOWN.items():
        links.filter(has_text=title).click()
        expect(tab.main.get_by_role("heading", level=1)).to_have_text(title)
        # A view's parallel requests each start another instance.
        expect(tab.page.locator("[aria-busy]")).to_have_count(0, timeout=SLOW_START_SECONDS * 1000)
        expect(tab.main).to_contain_text(text)
        tab.settle()
        expect(tab.main.get_by_role("alert").filter(visible=True)).to_have_count(0)


def test_memory_is_written_recalled_and_asked(tab):
    tab.go("notes")
    tab.press("Add note")
    tab.confirm("Save note", Content="The ferry leaves at nine")
    tab.go("recall")
    for query, found in {"boat departure": "ferry", QUESTION: ANSWER}.items():
        tab.search("Query", query)
        expect(tab.main.locator(".card .prose").first).to_contain_text(found)

    tab.go("core")
    for name in ("a", "a?b/"):
        tab.press("Add value")
        tab.confirm("Save value", Key=name, Value=f"Under {name}.")
    tab.press("Delete", tab.card("Under a?b/."))
    tab.confirm("Delete key")
    expect(tab.main.locator(".prose")).to_have_text(["Under a."])
    tab.press("Delete")
    tab.confirm("Delete key")

    tab.go("ask")
    tab.search("Question", "Where do I live?")
    expect(tab.main.locator("mark").first).to_contain_text("Oslo")
