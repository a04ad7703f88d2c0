"""A key that is bound to one peer finds that peer's part of what earlier releases stored."""

from contextlib import closing

import pytest

from recite_local.sqlite_table import SqliteTable
from tests.formats.test_formats import copy_of
from tests.harness import ADMIN_KEY, Deployment
from tests.services.calls import W
from tests.services.notes.calls import ok


@pytest.mark.parametrize("version", [1, 2])
def test_each_peer_lists_its_sessions_and_open_events(version, tmp_path):
    with closing(SqliteTable(copy_of(version, tmp_path / "data") / "recite.db")) as table:
        deployment = Deployment(table)
        alice, admin = deployment.client("alice-key"), deployment.client(ADMIN_KEY)

        def listed(client, kind, name, **body):
            return [each[name] for each in ok(client.post(f"{W}/{kind}/list", json=body))["items"]]

        sessions, events = (ok(alice.post(f"{W}/{kind}/list"))["items"] for kind in ("sessions", "events"))
        assert sessions and events
        for peer in listed(alice, "peers", "id"):
            key = {"account": "default", "agent": "phone", "scopes": ["memory.read"], "peer_id": peer}
            own = deployment.client(ok(admin.post("/admin/keys", json=key), 201)["secret"])
            wanted = [each["id"] for each in sessions if peer in each["peer_ids"]]
            assert listed(own, "sessions", "id") == listed(alice, "sessions", "id", peer_id=peer) == wanted
            assert listed(own, "events", "event_id") == [each["event_id"] for each in events if each["peer_id"] == peer]
