"""What holds in every view: its states, hostile text, narrow screens, the keyboard and themes."""

import re
import uuid

from playwright.sync_api import expect

from tests.console.browser.documents import add_source
from tests.services.calls import INJECTION, JAN, Peer

API = re.compile(r":\d+/(mem|v1)/")
EMPTY = {
    "notes": "No notes yet",
    "graph": "Nothing to draw yet",
    "core": "No core memory yet",
    "pools": "No pools yet",
    "claims": "No peers yet",
    "ask": "No peers yet",
    "profile": "No peers yet",
    "disputes": "No peers yet",
    "events": "Nothing needs attention",
    "sources": "No sources yet",
}
# A label cannot hold a slash.
MARKUP = "<img src=x onerror=alert(1)><b class=planted>&amp;\"'"
LABEL = f"{MARKUP}{'W' * 120}"
TEXT = f"{MARKUP}</p><script>alert(1)</script> {'W' * 200} שלום עולם"


def test_every_view_has_an_error_state_that_leads_back_and_an_empty_one(tab):
    tab.open()
    failures = {
        "could not be reached": lambda route: route.abort(),
        "Wait 7 seconds": lambda route: route.fulfill(status=429, headers={"Retry-After": "7"}, json={}),
        "HTTP 502": lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"),
    }
    for cause, fail in failures.items():
        tab.page.route(API, fail)
        tab.go("recall")
        tab.search("Query", "anything")
        for view in ("recall", *EMPTY):
            tab.go(view)
            expect(tab.main.get_by_role("alert")).to_contain_text(cause)
        tab.page.unroute(API)
    tab.press("Try again")
    for view, text in reversed(EMPTY.items()):
        tab.go(view)
        expect(tab.main).to_contain_text(text)
    for view in (
        "notes/99999999",
        "graph/99999999",
        "pools/gone",
        f"sources/{uuid.uuid4()}",
        "constructor",
        "notes/1/2",
    ):
        tab.go(view)
        expect(tab.main).to_contain_text("Not found")


def test_a_citation_whose_message_did_not_load_says_so(tab, api):
    Peer(api).say("Hello! I keep bees.")
    tab.page.route("**/messages/*", lambda route: route.abort(), times=1)
    tab.open("claims")
    expect(tab.card("bees")).to_contain_text("Only the quoted words are shown")
    tab.press("Load the message")
    expect(tab.main.locator("blockquote")).to_have_text("Hello! I keep bees.")


def test_a_slow_reply_never_overwrites_a_later_one(tab, api):
    for content in ("Apples are red", "The train leaves at nine"):
        api.post("/mem/notes", json={"content": content})
    tab.open()
    held = tab.hold("**/mem/recall?*")
    tab.search("Query", "apples")
    expect(tab.main.get_by_text("Loading")).to_be_attached()
    tab.until(lambda: held)
    tab.search("Query", "train")
    expect(tab.card("train")).to_be_visible()
    with tab.page.expect_request_finished(lambda request: "apples" in request.url):
        held[0].continue_()
    tab.page.wait_for_timeout(200)
    expect(tab.main.locator(".prose")).to_have_text(["The train leaves at nine"])


def test_a_form_is_sent_once_and_keeps_its_text_when_that_fails(tab, api):
    pool = api.post("/mem/pools", json={"name": "crew"}).json()
    tab.open(f"pools/{pool['id']}")
    tab.press("Add note")
    tab.type("Content", "Only once")
    held = tab.hold("**/mem/pools/crew/notes")
    tab.button("Save note").focus()
    for key in ("Enter", "Enter", "Space", "Escape"):
        tab.page.keyboard.press(key)
    tab.until(lambda: held)
    held[0].abort()
    expect(tab.dialog.get_by_role("alert")).to_contain_text("could not be reached")
    assert len(tab.sent("POST", "/crew/notes")) == 1
    tab.confirm("Save note")
    assert [note["content"] for note in api.get("/mem/pools/crew/notes").json()["notes"]] == ["Only once"]


def test_markup_stays_text_and_long_text_fits_a_phone(tab, new_key, server):
    key = new_key(LABEL)["secret"]
    api = server.client(key)
    first = api.post("/mem/notes", json={"content": TEXT, "metadata": {"tags": [LABEL], LABEL: 1}}).json()["id"]
    api.post("/mem/notes", json={"content": f"שלום {TEXT}", "links": [{"target": first, "relationship": "supports"}]})
    for value in (TEXT, f"{TEXT}!"):
        api.put(f"/mem/core/{LABEL}", json={"value": value}).raise_for_status()
    pool = api.post("/mem/pools", json={"name": LABEL, "members": [f"{LABEL}2"]}).json()["id"]
    api.post(f"/mem/pools/{LABEL}/notes", json={"content": TEXT}).raise_for_status()
    peer = Peer(api, LABEL)
    peer.say({"role": "user", "name": LABEL, "content": TEXT}, infer=False)
    peer.correct(peer.learn("I keep bees."), f"{TEXT} again", reason=TEXT).raise_for_status()
    for town in ("Oslo", "Lima"):
        peer.say(f"I live in {town}. {TEXT}", at=JAN, session=town)
    peer.say(f"{INJECTION} {TEXT}", status="quarantined")

    about = {"documentId": TEXT, "peerId": LABEL, "metadata": {LABEL: TEXT}}
    source = add_source(api, f"{LABEL}.txt", TEXT, **about)
    add_source(api, f"{LABEL}.bin", "\0")

    def check(where):
        for summary in where.locator("details:not([open]) > summary").element_handles():
            summary.click()
        expect(where).to_contain_text(MARKUP)
        tab.settle()
        expect(tab.page.locator(".planted, body script, img[src=x]")).to_have_count(0)
        assert tab.overflow() == 0, tab.page.url

    tab.page.set_viewport_size({"width": 375, "height": 700})
    tab.open("recall", key)
    tab.press("Menu")
    check(tab.page.get_by_role("banner"))
    for view, openers in {
        "recall": [],
        "notes": ["Delete"],
        f"notes/{first}": ["Add link"],
        "graph": [],
        "core": ["Edit", "Delete"],
        "pools": [],
        f"pools/{pool}": ["Delete pool", f"Remove {LABEL}2"],
        "claims": ["Correct"],
        "ask": [],
        "profile": [],
        "disputes": [],
        "events": ["Review and release", "Discard"],
        "sources": ["Erase"],
        f"sources/{source}": ["Erase"],
    }.items():
        tab.go(view)
        if label := {"recall": "Query", "ask": "Question"}.get(view):
            tab.search(label, TEXT)
        tab.settle()
        check(tab.main)
        for opener in openers:
            tab.button(opener).first.click()
            check(tab.dialog)
            tab.confirm("Cancel")
    tab.go("notes")
    expect(tab.main.locator(".prose").last).to_have_text(TEXT)
    expect(tab.main.locator(".prose").nth(1)).to_have_css("direction", "rtl")


def test_a_claim_is_corrected_with_the_keyboard_alone(tab, api):
    sam = Peer(api)
    sam.learn("I keep bees.")
    keyboard, focused = tab.page.keyboard, tab.page.locator(":focus, input:focus-within")

    def reach(text, key="Tab"):
        for _ in range(30):
            keyboard.press(key)
            expect(focused).to_have_css("outline-style", re.compile("solid|auto"))
            if focused.inner_text() == text:
                return keyboard.press("Enter")
        raise AssertionError(f"{key} never reaches {text}.")

    tab.page.goto(f"{tab.origin}/console")
    keyboard.insert_text(tab.key)
    keyboard.press("Enter")
    expect(focused).to_have_text("Recall")
    reach("Claims", "Shift+Tab")
    expect(tab.page.get_by_role("heading", name="Claims")).to_be_focused()
    tab.settle()
    reach("Correct")
    keyboard.press("ControlOrMeta+A")
    keyboard.type("I keep goats.")
    reach("Save correction")
    expect(tab.card("I keep goats.")).to_be_visible()
    expect(tab.button("Correct")).to_be_focused()
    expect(tab.toast).to_contain_text("The claim was corrected")
    assert sam.claims()[0]["content"] == "I keep goats."


def test_the_theme_follows_the_system_until_one_is_chosen(tab):
    def is_dark():
        colour = tab.page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.search(r"\d+", colour)[0]) < 128

    tab.open()
    assert not is_dark()
    tab.page.emulate_media(color_scheme="dark")
    assert is_dark()
    tab.page.get_by_label("Light").check()
    tab.page.reload()
    expect(tab.page.get_by_label("Light")).to_be_checked()
    assert not is_dark()
    tab.page.get_by_label("Auto").check()
    assert is_dark()
