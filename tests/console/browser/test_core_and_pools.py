from urllib.parse import urlsplit

from playwright.sync_api import expect


def core(api):
    return {entry["key"]: entry["value"] for entry in api.get("/mem/core").json()["entries"]}


def paths_sent(tab, method):
    return {urlsplit(each.url).path for each in tab.requests if each.method == method}


def test_core_values_are_written_with_their_history_under_any_key(tab, api):
    tab.open("core")
    for key in ("user/../名前 ?#%41", "folder/", "..", "a+b&c/history"):
        tab.press("Add value")
        tab.confirm("Save value", Key=key, Value="one")
        tab.press("Edit", tab.card(key))
        tab.confirm("Save value", Value="two")
        assert core(api) == {key: "two"}
        expect(tab.card(key)).to_contain_text("Version 2")
        tab.page.get_by_text("History", exact=True).click()
        expect(tab.page.locator(".history .prose")).to_have_text(["one", "two"])
        tab.press("Delete")
        tab.page.get_by_label("Erase its history too").check()
        tab.confirm("Delete key")
        expect(tab.main).to_contain_text("No core memory yet")
        assert core(api) == {}
    assert api.get("/mem/core/folder//history").json()["history"] == []
    assert paths_sent(tab, "PUT") == paths_sent(tab, "DELETE") == {"/mem/core-entry"}


def test_a_core_write_never_overwrites_a_value_unseen(tab, api):
    api.put("/mem/core/goal", json={"value": "first"})
    tab.open("core")
    for opener, submit, fields in [
        ("Edit", "Save value", {"Value": "mine"}),
        ("Add value", "Save value", {"Key": "goal", "Value": "mine again"}),
        ("Delete", "Delete key", {}),
    ]:
        tab.settle()
        tab.press(opener)
        api.put("/mem/core/goal", json={"value": f"theirs before {opener}"})
        for label, text in fields.items():
            tab.type(label, text)
        tab.press(submit)
        expect(tab.dialog.get_by_role("alert")).to_contain_text("nothing was done")
        expect(tab.dialog.locator(".stored")).to_contain_text(f"theirs before {opener}")
        assert core(api) == {"goal": f"theirs before {opener}"}
        tab.confirm(submit)
        assert core(api).get("goal") == fields.get("Value")


def test_a_pool_is_made_shared_filled_and_deleted(tab, api, new_key, server):
    name, member = "équipe 二", "team/planner"
    planner = server.client(new_key(member)["secret"])
    tab.open("pools")
    tab.press("Create pool")
    tab.confirm("Save pool", Name=name, Members="critic, \n editor\n")
    tab.page.get_by_role("link", name=name).click()
    tab.press("Add member")
    tab.confirm("Save member", Agent_name=member)
    tab.press("Remove critic")
    tab.confirm("Remove member")
    assert set(api.get(f"/mem/pools/{name}").json()["members"]) == {"scout", "editor", member}

    planner.post(f"/mem/pools/{name}/notes", json={"content": "From the planner"}).raise_for_status()
    tab.press("Add note")
    tab.confirm("Save note", Content="From the console")
    expect(tab.main.locator(".prose")).to_have_text(["From the console", "From the planner"])
    assert planner.get(f"/mem/pools/{name}/notes").json()["count"] == 2
    tab.search("Author", member)
    expect(tab.main.locator(".prose")).to_have_text(["From the planner"])

    tab.press("Delete pool")
    expect(tab.dialog).to_contain_text("its 2 notes")
    tab.confirm("Delete pool")
    expect(tab.main).to_contain_text("No pools yet")
    assert api.get("/mem/pools").json()["count"] == 0


def test_removing_a_member_with_an_awkward_name_removes_nothing_else(tab, api):
    awkward = ["..", ".", "a?b", "a/", "a&agent=a"]
    pool = api.post("/mem/pools", json={"name": "crew", "members": ["a", *awkward]}).json()
    tab.open(f"pools/{pool['id']}")
    for member in awkward:
        tab.press(f"Remove {member}")
        tab.confirm("Remove member")
        expect(tab.button(f"Remove {member}")).to_have_count(0)
    assert api.get("/mem/pools/crew").json()["members"] == ["a", "scout"]
    assert paths_sent(tab, "DELETE") == {"/mem/pools/crew/members"}
