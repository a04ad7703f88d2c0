"""The list of accounts, and their settings."""

import pytest

from recite.store.account_items import ACCOUNTS
from recite.store.table import Delete, Key
from tests.services.calls import invalid
from tests.services.notes.calls import ok


def listed(admin, **params):
    page = ok(admin.get("/admin/accounts", params=params))
    rest = listed(admin, **params | {"cursor": page["next_cursor"]}) if page["next_cursor"] else []
    return [(each["account"], each["retention_days"]) for each in page["items"]] + rest


def test_accounts_are_listed_by_name_whichever_release_made_them(deployment, admin, issue_key):
    for name in ("über", "acme", "old", "acme", "keyless"):
        issue_key(name)
    # As an earlier release left it.
    deployment.table.transact([Delete(Key(ACCOUNTS, "old"))])
    (key,) = ok(admin.get("/admin/keys", params={"account": "keyless"}))["items"]
    ok(admin.delete(f"/admin/keys/{key['id']}"))
    ok(admin.put("/admin/accounts/acme", json={"retention_days": 90}))

    expected = [("acme", 90), ("default", None), ("keyless", None), ("old", None), ("über", None)]
    assert listed(admin, limit=2) == listed(admin) == expected
    ok(admin.delete("/admin/accounts/old"), 202)
    assert "old" not in dict(listed(admin))


@pytest.mark.parametrize("table", ["sqlite"], indirect=True)
def test_a_bad_setting_names_its_cause_and_changes_nothing(deployment, admin, alice):
    ok(admin.put("/admin/accounts/default", json={"retention_days": 90}))
    for body in ({}, {"days": 3}, *({"retention_days": each} for each in (0, -1, 1.5, True, "soon", 10**9))):
        invalid(admin.put("/admin/accounts/default", json=body), "days")
    invalid(admin.get("/admin/accounts", params={"cursor": "nonsense"}), "cursor")
    assert alice.put("/admin/accounts/default", json={"retention_days": 1}).is_client_error
    assert alice.get("/admin/accounts").is_client_error
    assert listed(admin) == [("default", 90)]
