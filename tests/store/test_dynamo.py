"""Failures that DynamoDB has and no emulator produces, injected between the adapter and moto."""

import boto3
import pytest
from botocore.exceptions import ClientError, EndpointConnectionError, ReadTimeoutError

from recite.domain.errors import Unavailable
from recite.store import deadline, dynamo
from recite.store.table import ABSENT, Conflict, Delete, Key, OverLimit, Put, read_range
from tests.simulation.world import Time
from tests.store.rows import A, B, row

BOTH = [Put(row(A), ABSENT), Put(row(B), ABSENT)]


def refusal(code, *reasons, status=400, message=""):
    reply = {"Error": {"Code": code, "Message": message}, "ResponseMetadata": {"HTTPStatusCode": status}}
    return ClientError(reply | {"CancellationReasons": [{"Code": reason} for reason in reasons]}, "Operation")


class Flaky:
    """A client whose next calls meet `faults`: an error to raise, or a function to call in the operation's place."""

    def __init__(self):
        self.real, self.faults, self.calls = boto3.client("dynamodb"), [], []

    def __getattr__(self, name):
        def call(**request):
            self.calls.append((name, request))
            operation, fault = getattr(self.real, name), self.faults.pop(0) if self.faults else None
            if isinstance(fault, Exception):
                raise fault
            return fault(operation, request) if fault else operation(**request)

        return call


@pytest.fixture
def time(monkeypatch):
    time = Time()
    monkeypatch.setattr(dynamo, "time", time)
    monkeypatch.setattr(deadline, "time", time)
    return time


@pytest.fixture
def client(aws, time):
    return Flaky()


@pytest.fixture
def table(client, dynamodb_table_name):
    return dynamo.DynamoTable(dynamodb_table_name, client)


def test_passing_failures_are_retried_with_one_token_for_each_transaction(table, client):
    client.faults = [
        refusal("TransactionCanceledException", "None", "TransactionConflict"),
        refusal("TransactionCanceledException", "ThrottlingError", "None"),
        ReadTimeoutError(endpoint_url=""),
        refusal("TransactionInProgressException"),
        refusal("ProvisionedThroughputExceededException"),
        refusal("InternalServerError", status=500),
    ]
    table.transact(BOTH)
    table.transact([Delete(A, 1)])
    *tokens, later = (request["ClientRequestToken"] for _, request in client.calls)
    assert tokens == [tokens[0]] * 7 and later != tokens[0]
    assert table.batch_get([A, B]) == {B: row(B)}


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (refusal("TransactionCanceledException", "TransactionConflict", "ConditionalCheckFailed"), Conflict),
        (refusal("ValidationException", message="Item size has exceeded the maximum allowed size"), OverLimit),
        (refusal("AccessDeniedException"), ClientError),
    ],
)
def test_a_lasting_failure_is_not_retried(table, client, fault, raised):
    client.faults = [fault]
    with pytest.raises(raised):
        table.transact(BOTH)
    assert len(client.calls) == 1


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [
        (EndpointConnectionError(endpoint_url=""), 8),
        (refusal("InternalServerError", status=500), 8),
        (refusal("TransactionCanceledException", "ThrottlingError", "None"), 20),
    ],
)
def test_an_outage_ends_in_unavailable_only_when_the_time_is_up(table, client, time, fault, seconds):
    client.faults = [fault] * 1000
    with pytest.raises(Unavailable):
        table.transact(BOTH)
    assert seconds <= time.slept <= seconds + dynamo.MAX_PAUSE_SECONDS


def test_the_calls_of_a_request_share_its_deadline(table, client, time):
    client.faults = [refusal("ThrottlingException")] * 1000
    with deadline.one_request():
        for _ in range(3):
            with pytest.raises(Unavailable):
                table.get(A)
    assert deadline.RETRY_SECONDS <= time.slept <= deadline.RETRY_SECONDS + dynamo.MAX_PAUSE_SECONDS


def test_a_lone_insert_is_a_plain_write_that_survives_a_lost_reply(table, client):
    def lose_reply(operation, request):
        operation(**request)
        raise ReadTimeoutError(endpoint_url="")

    client.faults = [lose_reply]
    table.transact([Put(row(A, 41), ABSENT)])
    assert [name for name, _ in client.calls] == ["put_item", "put_item"]
    assert table.get(A) == row(A, 41)


def test_partial_batches_are_finished_and_every_read_is_consistent(table, client, dynamodb_table_name):
    def only(count):
        def answer(operation, request):
            asked = request["RequestItems"][dynamodb_table_name]
            assert asked["ConsistentRead"]
            some = {dynamodb_table_name: {"Keys": asked["Keys"][:count]}}
            reply = operation(RequestItems=some) if count else {"Responses": {}}
            return reply | {"UnprocessedKeys": {dynamodb_table_name: {"Keys": asked["Keys"][count:]}}}

        return answer

    keys = [Key("p", str(n)) for n in range(15)]
    table.transact([Put(row(key)) for key in keys])
    client.faults = [only(0), *[only(1)] * 12]
    assert table.batch_get(keys) == {key: row(key) for key in keys}
    client.faults = [only(0)] * 200
    with pytest.raises(Unavailable):
        table.batch_get(keys)
    client.faults = []
    table.get(A)
    table.query("p", "a", "b")
    assert all(request["ConsistentRead"] for _, request in client.calls[-2:])


def test_a_stalled_transaction_gets_a_retry_after_five_seconds(table, client, time):
    def stalled(operation, request):
        if time.slept <= 5:
            raise refusal("TransactionInProgressException")
        return operation(**request)

    client.faults = [stalled] * 200
    table.transact(BOTH)
    assert time.slept < dynamo.RETRY_SECONDS
    assert table.get(A) == row(A)


def test_a_request_that_is_out_of_time_starts_no_retry(table, client, monkeypatch):
    monkeypatch.setattr(deadline, "RETRY_SECONDS", 0)
    client.faults = [refusal("ThrottlingException")]
    with deadline.one_request():
        with pytest.raises(Unavailable):
            table.get(A)
        assert table.get(A) is None


@pytest.mark.parametrize("page_size", [None, 1, 3])
def test_pages_of_no_row_or_one_do_not_end_a_range(table, client, page_size):
    def empty(operation, request):
        return {"Items": [], "LastEvaluatedKey": request.get("ExclusiveStartKey", {"pk": {"S": "p"}, "sk": {"S": "0"}})}

    def single(operation, request):
        return operation(**request | {"Limit": 1})

    rows = [row(Key("p", str(n))) for n in range(1, 8)]
    table.transact(list(map(Put, rows)))
    client.faults = [empty, single, empty, *[single] * 20]
    assert list(read_range(table, "p", "0", "9", page_size=page_size)) == rows
    assert client.faults
