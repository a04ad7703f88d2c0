import pytest

from tests.harness import ADMIN_KEY

pytestmark = pytest.mark.xdist_group("cli")


def test_a_key_is_bound_to_a_peer(recite, account):
    issued = recite("keys", "issue", "phone", "--account", account, "--peer", "ann")
    assert "only the peer ann" in issued.stderr
    recite("claims", "--peer", "ann", RECITE_API_KEY=issued.stdout)
    assert "no such peer" in recite.error("claims", "--peer", "ben", RECITE_API_KEY=issued.stdout)
    assert recite("keys", "list", "--account", account).stdout.split()[-1] == "ann"


def test_a_key_is_issued_listed_rotated_and_revoked(recite, account):
    place = ["--account", f"{account}-é"]
    key = recite.json("keys", "issue", "bot", *place, "--scope", "memory.read", "--expires", "2999-01-01")
    recite("recall", "x", RECITE_API_KEY=key["secret"])
    assert "memory.write" in recite.error("note", "x", RECITE_API_KEY=key["secret"])
    _, row = recite("keys", "list", *place).stdout.splitlines()
    assert row.split() == [key["id"], f"{account}-é", "bot", "memory.read", "2999-01-01"]

    secret = recite("keys", "rotate", key["id"]).stdout
    refusal = recite.error("recall", "x", RECITE_API_KEY=key["secret"])
    assert "401" in refusal and key["secret"] not in refusal
    recite("recall", "x", RECITE_API_KEY=secret)
    recite("keys", "revoke", key["id"])
    assert "401" in recite.error("recall", "x", RECITE_API_KEY=secret)
    assert "404" in recite.error("keys", "revoke", key["id"])


def test_the_list_follows_every_page(recite, server, account):
    admin = server.client(ADMIN_KEY)
    for _ in range(100):
        admin.post("/admin/keys", json={"account": account, "agent": "a", "scopes": ["query"]}).raise_for_status()
    listed = recite.json("keys", "list", "--account", account)
    assert len({key["id"] for key in listed["items"]}) == 101 and listed["next_cursor"] is None
