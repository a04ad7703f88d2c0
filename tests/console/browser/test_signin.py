import re

import pytest
from playwright.sync_api import expect

from tests.harness import ADMIN_KEY
from tests.services.calls import Peer


def test_a_key_is_taken_as_people_paste_it_and_ends_with_sign_out(tab, key):
    tab.page.goto(f"{tab.origin}/console/")
    for pasted in (f"  {key}\t", f'"{key}"', f"Bearer {key}", f"'Authorization: bearer {key}'", f"\u200b“{key}”"):
        tab.submit_key(pasted)
        expect(tab.page.get_by_role("banner")).to_contain_text("scout")
        assert key in tab.page.evaluate("JSON.stringify(sessionStorage)")
        assert tab.page.evaluate("[localStorage.length, document.cookie]") == [0, ""]
        tab.press("Sign out")
        assert tab.page.evaluate("sessionStorage.length") == 0


def test_each_bad_key_is_told_why(tab, key):
    tab.page.goto(f"{tab.origin}/console")
    for pasted, cause in {
        "wrong": "does not know this key",
        ADMIN_KEY: "The admin secret only manages keys",
        f"{key[:9]}…": "It has “…” in it",
        "two\x07parts": "no header can hold",
        '" "': "Paste a key first",
        "k" * 100_000: "too long",
    }.items():
        tab.submit_key(pasted)
        expect(tab.page.get_by_role("alert")).to_contain_text(cause)
    assert tab.page.evaluate("sessionStorage.length") == 0


def test_a_session_outlasts_a_reload_but_not_its_key(tab, new_key, server):
    issued = new_key()
    tab.page.context.add_cookies([{"name": "other", "value": "app", "url": tab.origin}])
    tab.open("core", issued["secret"])
    tab.page.reload()
    expect(tab.main).to_contain_text("No core memory yet")
    assert "cookie" not in tab.sent("GET", "/mem/core?limit=50")[-1].all_headers()

    server.client(ADMIN_KEY).delete(f"/admin/keys/{issued['id']}").raise_for_status()
    tab.go("pools")
    expect(tab.page.get_by_role("alert")).to_contain_text("no longer accepts your key")
    assert tab.page.evaluate("sessionStorage.length") == 0
    tab.submit_key(tab.key)
    expect(tab.main).to_contain_text("No pools yet")


def test_an_idle_page_is_cleared_once_its_key_is_revoked_but_not_by_an_outage(tab, api, new_key, server):
    issued = new_key()
    api.post("/mem/notes", json={"content": "The launch is on Friday"})
    tab.page.clock.install()
    tab.open("notes", issued["secret"])
    tab.press("Edit")
    tab.type("Content", "The launch is on Friday at noon")
    held = tab.hold("**/v1/access")
    tab.page.clock.fast_forward("00:30")
    tab.until(lambda: held)
    with tab.page.expect_event("requestfailed"):
        held[0].abort()
    expect(tab.dialog).to_be_visible()

    server.client(ADMIN_KEY).delete(f"/admin/keys/{issued['id']}").raise_for_status()
    tab.page.clock.fast_forward("00:30")
    expect(tab.page.get_by_role("alert")).to_contain_text("no longer accepts your key")
    expect(tab.page.locator("body")).not_to_contain_text("launch")


def test_a_key_is_offered_only_what_its_scopes_allow(tab, api, new_key):
    api.post("/mem/notes", json={"content": "Tabs, not spaces"})
    Peer(api).say("I keep bees.")
    tab.open("notes", new_key(scopes=["memory.read"])["secret"])
    expect(tab.page.get_by_role("banner")).to_contain_text("Read-only key")
    for view, text in {"notes": "Tabs, not spaces", "claims": "I keep bees."}.items():
        tab.go(view)
        expect(tab.card(text)).to_be_visible()
        expect(tab.main.get_by_role("button", name=re.compile("Add|Edit|Delete|Correct|Withdraw"))).to_have_count(0)

    tab.press("Sign out")
    tab.submit_key(new_key(scopes=["ingest"])["secret"])
    expect(tab.main).to_contain_text("needs the scope memory.read, and this key has only ingest")


def test_open_mode_takes_a_name_and_covers_notes_alone(tab, cramped):
    def enter():
        tab.page.goto(f"{tab.origin}/console#/core")
        tab.page.get_by_text("Use a server in open mode").click()
        tab.search("Agent name", " Zoë 李 ")

    enter()
    expect(tab.page.get_by_role("alert")).to_contain_text("not in open mode")
    assert tab.faults() == []
    tab.move_to(cramped.url)
    enter()
    tab.press("Add value")
    tab.confirm("Save value", Key="goal", Value="Explore")
    stored = cramped.client().get("/mem/core/goal", headers={"X-Agent-Name": "Zoë 李".encode()}).json()
    assert stored["value"] == "Explore"
    tab.go("claims")
    expect(tab.main).to_contain_text("This view needs a key")


def test_it_works_behind_a_path_prefix(tab, api):
    api.post("/mem/notes", json={"content": "Behind a proxy"})
    prefix = f"{tab.origin}/team/memory"

    def proxy(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace(prefix, tab.origin)))

    tab.page.route(f"{prefix}/**", proxy)
    tab.page.goto(f"{prefix}/console#/notes")
    tab.submit_key(tab.key)
    expect(tab.card("Behind a proxy")).to_be_visible()
    assert [each.url for each in tab.requests if not each.url.startswith(prefix)] == []


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("document.body.setAttribute('style', 'color: red')", "policy violation"),
        ("setTimeout(() => { document.body.innerHTML = '<b>' })", "page error"),
        ("(key) => { location.hash = key }", "key in a URL"),
    ],
)
def test_the_watch_on_every_test_can_fail(tab, script, fault):
    tab.page.goto(f"{tab.origin}/console")
    tab.page.evaluate(script, tab.key)
    tab.until(lambda: any(each.startswith(fault) for each in tab.faults()))
    tab.page.goto(f"{tab.origin}/console?again")
    tab.move_to(tab.origin)
