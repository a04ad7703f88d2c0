"""An edit changes what the user saw and touched, once, and nothing else."""

import pytest
from playwright.sync_api import expect

from tests.services.calls import Peer

WINDOWS = "one\r\ntwo\r\nthree"


def add(api, content, **fields):
    return api.post("/mem/notes", json={"content": content, **fields}).raise_for_status().json()["id"]


def pool_notes(api):
    return [note["content"] for note in api.get("/mem/pools/crew/notes").json()["notes"]]


def test_numbers_in_metadata_keep_their_digits(tab, api):
    metadata = {"id": 1234567890123456789, "more": [{"ratio": 1.0}, -9007199254740993], "tag": "old"}
    note_id = add(api, "Order", metadata=metadata)
    tab.open("notes")
    expect(tab.main.get_by_role("list", name="Metadata")).to_contain_text("1234567890123456789")
    tab.press("Edit")
    shown = tab.dialog.get_by_label("Metadata").input_value()
    tab.type("Metadata", "12345678901234567891", tab.dialog)
    tab.press("Save note")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("must be a JSON object")
    tab.confirm("Save note", Metadata=shown.replace('"old"', "9876543210987654321"))
    stored = api.get(f"/mem/notes/{note_id}").json()["note"]["metadata"]
    assert stored == metadata | {"tag": 9876543210987654321}
    assert repr(stored["more"][0]["ratio"]) == "1.0"


def test_line_ends_outlast_an_edit(tab, api):
    mixed = "\none\r\ntwo\nthree\rfour\r\n"
    api.put("/mem/core/goal", json={"value": mixed})
    tab.open("core")
    tab.press("Edit")
    tab.confirm("Save value")
    assert api.get("/mem/core/goal").json().items() >= {"value": mixed, "version": 1}.items()
    for version, (typed, stored) in enumerate(
        {
            "\none\n2\nthree\nfour\n": "\none\r\n2\nthree\rfour\r\n",
            "\none\nthree\nfour\n": "\none\r\nthree\rfour\r\n",
        }.items(),
        2,
    ):
        tab.press("Edit")
        tab.confirm("Save value", Value=typed)
        expect(tab.card("goal")).to_contain_text(f"Version {version}")
        assert api.get("/mem/core/goal").json()["value"] == stored

    note_id = add(api, WINDOWS)
    tab.go("notes")
    tab.press("Edit")
    tab.confirm("Save note", Content="one\nnew\ntwo\nthree\nfour")
    assert api.get(f"/mem/notes/{note_id}").json()["note"]["content"] == "one\r\nnew\r\ntwo\r\nthree\r\nfour"

    sam = Peer(api)
    sam.learn(WINDOWS, infer=False)
    tab.go("claims")
    tab.press("Correct")
    tab.press("Save correction")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("already says this")
    tab.confirm("Save correction", Your_correction="one\ntwo\n3")
    assert sam.claims()[0]["content"] == "one\r\ntwo\r\n3"


def test_a_note_that_has_changed_is_not_deleted_unseen(tab, api):
    note_id = add(api, "Scratch")
    tab.open("notes")
    tab.press("Delete")
    api.patch(f"/mem/notes/{note_id}", json={"content": "The only copy of the plan"})
    tab.press("Delete note")
    expect(tab.dialog.locator(".stored")).to_contain_text("The only copy of the plan")
    tab.confirm("Cancel")
    tab.press("Delete", tab.card("The only copy of the plan"))
    tab.confirm("Delete note")
    assert api.get(f"/mem/notes/{note_id}").status_code == 404


def test_a_core_key_that_was_made_again_is_not_taken_for_the_old_one(tab, api):
    api.put("/mem/core/goal", json={"value": "first"})
    tab.open("core")
    for opener, submit in {"Delete": "Delete key", "Edit": "Save value"}.items():
        tab.press(opener)
        api.delete("/mem/core/goal")
        theirs = api.put("/mem/core/goal", json={"value": f"theirs before {opener}"}).json()
        assert theirs["version"] == 1
        if opener == "Edit":
            tab.type("Value", "mine")
        tab.press(submit)
        expect(tab.dialog.locator(".stored")).to_contain_text(theirs["value"])
        tab.confirm("Cancel")
        expect(tab.card(theirs["value"])).to_be_visible()
        assert api.get("/mem/core/goal").json() == theirs
    tab.page.get_by_text("History", exact=True).click()
    expect(tab.page.locator(".history strong")).to_have_text(["Deleted", "Deleted"])
    expect(tab.page.locator(".history .prose")).to_have_text(["theirs before Delete", "first"])


def test_nothing_is_done_to_another_pool_that_has_taken_the_name(tab, api):
    def create():
        return api.post("/mem/pools", json={"name": "crew", "members": ["critic"]}).raise_for_status().json()["id"]

    pool = create()
    tab.open()
    for opener, submit, fields in [
        ("Add member", "Save member", {"Agent name": "editor"}),
        ("Remove critic", "Remove member", {}),
        ("Delete pool", "Delete pool", {}),
        ("Add note", "Save note", {"Content": "For the old crew"}),
    ]:
        tab.go(f"pools/{pool}")
        tab.settle()
        tab.press(opener)
        for label, text in fields.items():
            tab.type(label, text)
        expect(tab.dialog).to_be_visible()
        api.delete("/mem/pools/crew").raise_for_status()
        pool = create()
        tab.press(submit, tab.dialog)
        expect(tab.dialog.get_by_role("alert")).to_contain_text("another now has its name")
        tab.confirm("Cancel")
        untouched = {"id": pool, "members": ["critic", "scout"], "note_count": 0}
        assert api.get("/mem/pools/crew").json().items() >= untouched.items()
    api.post("/mem/pools/crew/notes", json={"content": "Of the new crew"})
    tab.press("Filter")
    expect(tab.main.get_by_role("alert")).to_contain_text("This pool was deleted")


@pytest.mark.parametrize("reworded", [False, True])
def test_a_retry_after_a_lost_reply_does_not_double_a_pool_note(tab, api, reworded):
    pool = api.post("/mem/pools", json={"name": "crew"}).json()
    tab.open(f"pools/{pool['id']}")
    tab.press("Add note")
    tab.type("Content", "Only once")
    tab.page.route("**/mem/pools/crew/notes", lambda route: (route.fetch(), route.abort()), times=1)
    tab.press("Save note")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("could not be reached")
    assert pool_notes(api) == ["Only once"]
    if reworded:
        tab.type("Content", "Just once")
        tab.press("Save note")
        expect(tab.dialog.get_by_role("alert")).to_contain_text("earlier try was stored")
    tab.confirm("Cancel" if reworded else "Save note")
    expect(tab.main.locator(".prose")).to_have_text(["Only once"])

    tab.press("Add note")
    tab.confirm("Save note", Content="Only once")
    assert pool_notes(api) == ["Only once", "Only once"]


def test_a_draft_outlasts_escape_and_back(tab, api):
    tab.open("core")
    tab.go("notes")
    tab.press("Add note")
    tab.page.keyboard.press("Escape")
    expect(tab.page.locator("dialog")).to_have_count(0)

    tab.press("Add note")
    tab.type("Content", "A long thought")
    for _ in range(3):
        tab.page.keyboard.press("Escape")
    expect(tab.dialog).to_contain_text("To discard it, press Cancel")
    tab.page.go_back()
    expect(tab.page).to_have_title("Core memory · Recite")
    asked = []
    tab.page.once("dialog", lambda prompt: (asked.append(prompt.type), prompt.dismiss()))
    tab.page.evaluate("setTimeout(() => location.reload())")
    tab.until(lambda: asked == ["beforeunload"])
    tab.confirm("Save note")
    assert [note["content"] for note in api.get("/mem/notes").json()["notes"]] == ["A long thought"]


def test_a_member_is_offered_edits_of_its_own_notes_alone(tab, api, new_key, server):
    key = new_key("critic")["secret"]
    pool = api.post("/mem/pools", json={"name": "crew"}).json()["id"]
    theirs = api.post("/mem/pools/crew/notes", json={"content": "Deploy on Monday"}).json()["id"]
    server.client(key).post("/mem/pools/crew/notes", json={"content": "Deploy on Friday"})

    def editable():
        return tab.main.locator(".card", has=tab.button("Edit")).filter(has=tab.button("Delete")).locator(".prose")

    tab.open(f"pools/{pool}", key)
    expect(editable()).to_have_text(["Deploy on Friday"])
    tab.go("recall")
    tab.search("Query", "deploy")
    tab.press("Search every pool")
    expect(tab.main.locator(".prose")).to_have_count(2)
    expect(editable()).to_have_text(["Deploy on Friday"])
    tab.go(f"notes/{theirs}")
    expect(tab.button("Add link")).to_be_visible()
    expect(editable()).to_have_count(0)

    tab.press("Sign out")
    tab.open(f"pools/{pool}")
    expect(editable()).to_have_count(2)
    tab.card("Friday").get_by_role("link", name="Note").click()
    expect(editable()).to_have_text(["Deploy on Friday"])


def test_a_blank_or_odd_name_is_told_what_is_wrong_with_it(tab, api):
    pool = api.post("/mem/pools", json={"name": "crew", "members": []}).json()["id"]
    tab.open()
    for view, opener, label, submit, causes in [
        ("core", "Add value", "Key", "Save value", {"  ": "blank", "x" * 300: "256 bytes", "a\tb": "control"}),
        ("pools", "Create pool", "Name", "Save pool", {" ": "empty", "a/b": "must not hold /"}),
        (f"pools/{pool}", "Add member", "Agent name", "Save member", {"\u3000": "blank", "x" * 300: "256 bytes"}),
    ]:
        tab.go(view)
        tab.press(opener)
        for typed, cause in causes.items():
            tab.type(label, typed, tab.dialog)
            tab.press(submit)
            expect(tab.dialog.get_by_role("alert")).to_contain_text(cause)
        tab.confirm("Cancel")
    for odd in ("/", "/a//b/", "a/..", "%2F?#"):
        tab.press("Add member")
        tab.confirm("Save member", Agent_name=odd)
        assert odd in api.get("/mem/pools/crew").json()["members"]
