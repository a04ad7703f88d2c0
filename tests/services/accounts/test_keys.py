import random
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from string import ascii_letters, digits, punctuation

import boto3
import pytest

from recite.domain.errors import Misconfigured
from recite.services.settings import Settings
from recite.store.key_items import by_hash, listing
from recite.store.table import LAST
from recite_local.template import load
from tests.harness import bearer

WANTED = {"account": "acme", "agent": "bot", "scopes": ["memory.read", "memory.write"]}
JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln"


def issue(admin, **changes):
    reply = admin.post("/admin/keys", json=WANTED | changes)
    assert reply.status_code == 201, reply.text
    return reply.json()


def status_with(client, key):
    return client.get("/mem/core", headers=bearer(key["secret"])).status_code


def refusal(reply):
    body = reply.json()
    assert body["schemaVersion"] == "recite-error-v1" and body["requestId"] and body["error"]["message"]
    return reply.status_code, body["error"]["code"]


def test_an_issued_key_has_its_accounts_memory_and_only_its_scopes(issue_key, alice):
    writer, reader = issue_key("acme", "alice"), issue_key("acme", "alice", ["memory.read"])
    writer.put("/mem/core/goal", json={"value": "ship"}).raise_for_status()
    assert reader.get("/mem/core/goal").json()["value"] == "ship"
    denied = reader.put("/mem/core/goal", json={"value": "stall"})
    assert denied.status_code == 403 and "memory.write" in denied.json()["error"]
    for outsider in (alice, issue_key("other", "alice")):
        assert outsider.get("/mem/core/goal").status_code == 404


def test_a_secret_is_shown_once_and_stored_hashed(admin, table):
    key = issue(admin, name="CI")
    secret = key.pop("secret")
    assert admin.get("/admin/keys").json() == {"items": [key], "next_cursor": None}
    (row,) = table.query(listing(), "key_", LAST).rows
    copies = [row, table.get(by_hash(row["secret_hash"]["S"])), *table.query(listing("acme"), "key_", LAST).rows]
    assert [each["id"]["S"] for each in copies] == [key["id"]] * 3
    assert secret not in str(copies)


@pytest.mark.on_stack
def test_rotation_and_revocation_reach_a_warm_instance_at_once(deployment, admin):
    warm, old = deployment.instance().client(), issue(admin)
    assert status_with(warm, old) == 200
    new = admin.post(f"/admin/keys/{old['id']}/rotate").json()
    assert new | {"secret": old["secret"]} == old
    assert (status_with(warm, old), status_with(warm, new)) == (401, 200)
    assert admin.delete(f"/admin/keys/{old['id']}").json() == {"id": old["id"], "revoked": True}
    assert status_with(warm, new) == 401
    assert old["id"] not in admin.get("/admin/keys").text + admin.get("/admin/keys?account=acme").text
    for missing in (old["id"], "x" * 2000):
        assert refusal(admin.delete(f"/admin/keys/{missing}")) == (404, "not_found")
        assert refusal(admin.post(f"/admin/keys/{missing}/rotate")) == (404, "not_found")


def test_racing_rotations_leave_one_secret(admin, anonymous):
    path = f"/admin/keys/{issue(admin)['id']}/rotate"
    with ThreadPoolExecutor(4) as pool:
        keys = list(pool.map(lambda _: admin.post(path).json(), range(4)))
    assert sorted(status_with(anonymous, key) for key in keys) == [200, 401, 401, 401]


def test_a_key_expires_by_the_clock(deployment, admin, anonymous):
    key = issue(admin, expires_at=(datetime.now(UTC) + timedelta(hours=1)).isoformat())
    assert (status_with(anonymous, key), key["expired"]) == (200, False)
    deployment.clock.advance(hours=2)
    assert status_with(anonymous, key) == 401
    assert admin.get("/admin/keys").json()["items"][0]["expired"]
    for written in ("2090-01-02", "2090-01-02T00:00:00", "2090-01-02T01:00:00+01:00"):
        assert issue(admin, expires_at=written)["expires_at"] == "2090-01-02T00:00:00Z"


@pytest.mark.off_stack("lists the keys of every account, and the stack is shared")
def test_keys_are_listed_in_pages_and_by_account(admin):
    ids = [issue(admin, account=account)["id"] for account in ("a", "青山", "a", "ab", "a")]

    def walk(**query):
        page = admin.get("/admin/keys", params=query | {"limit": 2}).json()
        assert len(page["items"]) <= 2
        rest = walk(**query | {"cursor": page["next_cursor"]}) if page["next_cursor"] else []
        return [key["id"] for key in page["items"]] + rest

    assert (walk(), walk(account="a"), walk(account="青山")) == (ids, ids[::2], ids[1:2])
    assert refusal(admin.get("/admin/keys?cursor=nonsense")) == (400, "validation_error")


def test_a_bad_request_names_its_field_and_issues_nothing(admin):
    before = admin.get("/admin/keys?account=acme").json()
    bad = [("account", ""), ("agent", None), ("scopes", []), ("scopes", ["root"]), ("colour", "red")]
    bad += [("expires_at", each) for each in (5, "soon", "2030-02-30", "9999-12-31T23:00:00-09:00")]
    for field, value in bad:
        reply = admin.post("/admin/keys", json=WANTED | {field: value})
        assert refusal(reply) == (400, "validation_error")
        assert reply.json()["error"]["issues"][0]["path"].startswith(field)
    assert refusal(admin.post("/admin/keys", content="{")) == (400, "validation_error")
    assert admin.get("/admin/keys?account=acme").json() == before


def test_each_credential_opens_only_its_own_routes(admin, anonymous, issue_key):
    wrong_class, unknown = (403, "wrong_credential_class"), (401, "unauthorized")
    browser = [
        ({"Cookie": "session=1"}, wrong_class),
        (bearer(JWT), wrong_class),
        ({}, unknown),
        (bearer("x"), unknown),
    ]
    for headers, expected in [*browser, (bearer("alice-key"), wrong_class), (issue_key("acme").headers, wrong_class)]:
        assert refusal(anonymous.post("/admin/keys", json=WANTED, headers=headers)) == expected
    for headers, expected in [*browser, (admin.headers, wrong_class)]:
        assert refusal(anonymous.post("/v1/workspaces/list", json={}, headers=headers)) == expected
    assert anonymous.post("/v1/workspaces/list", json={}, headers=bearer("alice-key") | {"Cookie": "a=1"}).is_success
    assert admin.get("/mem/core").status_code == 403


def test_open_mode_opens_neither_v1_nor_the_admin_routes(deployment):
    client = deployment.instance(MEM_API_KEYS=None, RECITE_ADMIN_KEY=None, MARINA_OPEN_API="true").client()
    client.headers["X-Agent-Name"] = "bot"
    assert refusal(client.post("/v1/workspaces/list", json={})) == (401, "unauthorized")
    reply = client.get("/admin/keys")
    assert refusal(reply) == (401, "unauthorized") and "RECITE_ADMIN_KEY" in reply.text


def test_a_generated_admin_secret_is_recognised_where_it_cannot_be_read(deployment, aws):
    secrets = boto3.client("secretsmanager")
    recipe = load().resources["AdminSecret"]["Properties"]["GenerateSecretString"]
    allowed = [each for each in ascii_letters + digits + punctuation if each not in recipe["ExcludeCharacters"]]
    secret = "".join(random.Random(0).choices(allowed, k=recipe["PasswordLength"]))
    arn = secrets.create_secret(Name=uuid.uuid4().hex, SecretString=secret)["ARN"]
    reader = deployment.instance(RECITE_ADMIN_KEY=None, RECITE_ADMIN_SECRET=arn)
    issue(reader.client(secret))
    assert refusal(reader.client(secret[::-1]).get("/admin/keys")) == (401, "unauthorized")
    assert deployment.instance(RECITE_ADMIN_KEY=None).client(secret).get("/mem/core").status_code == 403


def test_the_admin_secret_cannot_also_be_a_key():
    with pytest.raises(Misconfigured, match="must differ"):
        Settings.from_env({"MEM_API_KEYS": "same:agent", "RECITE_ADMIN_KEY": "same"})


def test_unknown_routes_and_methods_get_the_error_of_their_api(admin):
    for path in ("/v1", "/v1/nothing", "/admin", "/admin/nothing"):
        assert refusal(admin.get(path)) == (404, "not_found")
    assert refusal(admin.put("/admin/keys/")) == (405, "method_not_allowed")
    assert set(admin.get("/v1x").json()) == {"error"}


def test_health_answers_head(anonymous):
    assert anonymous.head("/mem/health").status_code == 200
