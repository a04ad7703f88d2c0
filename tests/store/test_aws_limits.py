"""What AWS does and the emulators don't. DynamoDB's own failures are in test_dynamo.py."""

import json
from string import punctuation

import pytest

from recite.providers import secrets_manager
from recite.services.notes import core
from recite.store import blobs, contention, deadline, queue
from recite.store.journal import JOURNAL, PART_BYTES, commit, settled_head
from recite.store.keys import Namespace
from recite.store.log import Change, read_head
from recite.store.table import Conflict, Put, read_prefix
from recite.web import body
from recite_local.template import load
from tests.store.rows import row

on_sqlite = pytest.mark.parametrize("table", ["sqlite"], indirect=True)


def test_the_admin_secret_requires_no_kind_of_character_that_it_excludes():
    recipe = load().resources["AdminSecret"]["Properties"]["GenerateSecretString"]
    assert set(recipe["ExcludeCharacters"]) == set(punctuation)
    assert recipe["ExcludePunctuation"] and not recipe["RequireEachIncludedType"]


def test_the_queue_limits_each_group_and_not_the_whole_deployment():
    jobs = load().resources["JobQueue"]["Properties"]
    assert (jobs["DeduplicationScope"], jobs["FifoThroughputLimit"]) == ("messageGroup", "perMessageGroupId")


@pytest.mark.parametrize(
    ("region", "endpoint", "url"),
    [
        ("eu-north-1", None, "https://files.s3.eu-north-1.amazonaws.com/"),
        ("us-east-1", None, "https://files.s3.amazonaws.com/"),
        ("eu-north-1", "http://localhost:9", "http://localhost:9/files"),
    ],
)
def test_an_upload_form_names_the_host_of_the_buckets_region(aws, monkeypatch, region, endpoint, url):
    monkeypatch.setattr("boto3.DEFAULT_SESSION", None)
    monkeypatch.setenv("AWS_DEFAULT_REGION", region)
    if endpoint:
        monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint)
    form = blobs.S3Blobs("files").presign_upload(blobs.upload_key("account", "id"), 10, 60)
    assert form.url == url
    assert f"/{region}/s3/" in form.fields["x-amz-credential"]


def test_no_client_outwaits_a_request(aws):
    clients = (blobs.S3Blobs("files")._client, queue.SqsQueue("url")._client, secrets_manager._provider().client)
    for config in (client.meta.config for client in clients):
        attempts = config.retries["total_max_attempts"]
        pauses = 2 ** (attempts - 1) - 1
        assert attempts * (config.connect_timeout + config.read_timeout) + pauses < load().timeouts["SourcesFunction"]


@on_sqlite
def test_a_request_that_is_out_of_time_gets_a_503_in_place_of_another_retry(alice, monkeypatch):
    tries = []

    @contention.retry_on_conflict
    def lose_a_race(*_):
        tries.append(None)
        if len(tries) < 3:
            raise Conflict

    set_core = core.set_core
    monkeypatch.setattr(core, "set_core", lambda *arguments: lose_a_race() or set_core(*arguments))
    monkeypatch.setattr(deadline, "RETRY_SECONDS", 0)
    reply = alice.put("/mem/core/goal", json={"value": "Ship it"})
    assert (reply.status_code, reply.headers["retry-after"], len(tries)) == (503, "1", 1)
    assert deadline.may_retry()


@on_sqlite
def test_the_function_itself_refuses_a_reply_that_is_too_large_once_escaped(alice, monkeypatch):
    alice.put("/mem/core/goal", json={"value": '"' * 1000}).raise_for_status()
    text = alice.get("/mem/core/goal").text
    monkeypatch.setattr(body, "MAX_REPLY_BYTES", len(json.dumps(text)))
    assert alice.get("/mem/core/goal").text == text
    monkeypatch.setattr(body, "MAX_REPLY_BYTES", len(json.dumps(text)) - 1)
    reply = alice.get("/mem/core/goal")
    assert (reply.status_code, reply.json()) == (413, {"error": body.REPLY_TOO_LARGE})


@on_sqlite
@pytest.mark.parametrize("unseen", [{0}, {1}, {2}, {0, 1, 2}])
def test_a_journal_that_shows_later_than_its_head_is_read_again(table, monkeypatch, unseen):
    namespace, change, query = Namespace("account", "notes", "agent"), Change(), table.query
    rows = [row(namespace.key(f"row#{n:03}")) | {"data": {"B": bytes(PART_BYTES // 50)}} for n in range(120)]
    change.writes = {put.key: put for put in map(Put, rows)}
    with monkeypatch.context() as crashed:
        crashed.setattr("recite.store.journal._copy", lambda *_: None)
        commit(table, namespace, read_head(table, namespace), change)

    def too_early(pk, low, high, **options):
        monkeypatch.setattr(table, "query", query)
        page = query(pk, low, high, **options)
        assert low.startswith(JOURNAL) and len(page.rows) == 3
        return page._replace(rows=[each for n, each in enumerate(page.rows) if n not in unseen], more=False)

    monkeypatch.setattr(table, "query", too_early)
    assert settled_head(table, namespace).journal is None
    assert list(read_prefix(table, namespace.key("row#"))) == rows
