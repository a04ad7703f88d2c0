"""The table port on DynamoDB."""

import random
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import ChecksumError, ClientError, ConnectionError, HTTPClientError

from recite.domain.errors import Unavailable
from recite.store.deadline import may_retry
from recite.store.limits import check_key, check_query, check_transaction
from recite.store.table import ABSENT, Action, Conflict, Delete, Key, OverLimit, Page, Put, Row, key_of

MAX_BATCH_KEYS = 100
# No attempt starts after this. It outlasts the five seconds after which a retry finishes a stalled transaction.
RETRY_SECONDS = 8
# A busy table does answer in the end, so it gets all the time that a request has.
BUSY_RETRY_SECONDS = 20
FIRST_PAUSE_SECONDS = 0.02
MAX_PAUSE_SECONDS = 1.0

# botocore does not retry a cancelled transaction, so all retries happen here and share one budget.
CONFIG = Config(
    connect_timeout=2, read_timeout=5, retries={"total_max_attempts": 1}, max_pool_connections=32, tcp_keepalive=True
)

# Error codes, then the reasons that a cancelled transaction gives.
TRANSIENT_ERRORS = {
    "ProvisionedThroughputExceededException",
    "RequestLimitExceeded",
    "ThrottlingException",
    "TransactionConflictException",
    "TransactionInProgressException",
    "ProvisionedThroughputExceeded",
    "ThrottlingError",
    "TransactionConflict",
}
UNMET = {"ConditionalCheckFailedException", "ConditionalCheckFailed"}
REJECTED = {"ValidationException", "ValidationError"}
OUTAGE = "The database is busy or out of reach. Try again shortly."


class DynamoTable:
    def __init__(self, name: str, client: Any = None) -> None:
        self._name = name
        self._client: Any = client or boto3.client("dynamodb", config=CONFIG)

    def get(self, key: Key) -> Row | None:
        check_key(key)
        reply = _call(self._client.get_item, TableName=self._name, Key=_typed(key), ConsistentRead=True)
        row: Row | None = reply.get("Item")
        return row

    def batch_get(self, keys: Sequence[Key]) -> dict[Key, Row]:
        for key in keys:
            check_key(key)
        waiting = [_typed(key) for key in dict.fromkeys(keys)]
        found: dict[Key, Row] = {}
        while waiting:
            asked, waiting = waiting[:MAX_BATCH_KEYS], waiting[MAX_BATCH_KEYS:]
            rows, unprocessed = self._get_some(asked)
            found.update((key_of(row), row) for row in rows)
            waiting += unprocessed
        return found

    def _get_some(self, keys: list[Row]) -> tuple[list[Row], list[Row]]:
        """The rows that were read and the keys that were not, which are fewer than were asked for."""
        request = {self._name: {"Keys": keys, "ConsistentRead": True}}
        for _ in _attempts(is_busy=lambda: True):
            reply = _call(self._client.batch_get_item, RequestItems=request)
            unprocessed = reply.get("UnprocessedKeys", {}).get(self._name, {}).get("Keys", [])
            if len(unprocessed) < len(keys):
                return reply["Responses"].get(self._name, []), unprocessed
        raise Unavailable(OUTAGE)

    def query(self, pk: str, low: str, high: str, *, reverse: bool = False, limit: int | None = None) -> Page:
        check_query(pk, low, high, limit)
        if low > high:
            return Page([], more=False)
        request = {
            "TableName": self._name,
            "KeyConditionExpression": "pk = :pk AND sk BETWEEN :low AND :high",
            "ExpressionAttributeValues": {":pk": {"S": pk}, ":low": {"S": low}, ":high": {"S": high}},
            "ScanIndexForward": not reverse,
            "ConsistentRead": True,
        }
        rows: list[Row] = []
        while True:
            reply = _call(self._client.query, **request, **({"Limit": limit - len(rows)} if limit else {}))
            rows += reply["Items"]
            more = "LastEvaluatedKey" in reply
            # DynamoDB promises no least size for a page. Callers go on from the last row, so they need two to advance.
            if not more or len(rows) >= 2 or len(rows) == limit:
                return Page(rows, more)
            request["ExclusiveStartKey"] = reply["LastEvaluatedKey"]

    def transact(self, actions: Sequence[Action]) -> None:
        check_transaction(actions)
        # A plain write costs half as much, but has no token. It serves only where repeating it does no harm.
        match actions:
            case []:
                return
            case [Put(row, None)]:
                _call(self._client.put_item, TableName=self._name, Item=row)
            case [Delete(key, None)]:
                _call(self._client.delete_item, TableName=self._name, Key=_typed(key))
            case [Put(row, expect)] if expect == ABSENT and "guard" in row:
                # Guards are random, so a row with this one is this same write, whose reply was lost.
                condition = _guard_is(row["guard"], prefix="attribute_not_exists(pk) OR ")
                _call(self._client.put_item, TableName=self._name, Item=row, **condition)
            case _:
                items = [self._transact_item(action) for action in actions]
                _call(self._client.transact_write_items, TransactItems=items, ClientRequestToken=str(uuid.uuid4()))

    def scrub(self) -> None:
        """Nothing to do: outside its backups, DynamoDB gives no access to a deleted item."""

    def _transact_item(self, action: Action) -> dict[str, Any]:
        request: dict[str, Any] = {"TableName": self._name}
        if action.expect == ABSENT:
            request["ConditionExpression"] = "attribute_not_exists(pk)"
        elif action.expect is not None:
            request |= _guard_is({"N": str(action.expect)})
        if isinstance(action, Put):
            return {"Put": request | {"Item": action.row}}
        return {"Delete" if isinstance(action, Delete) else "ConditionCheck": request | {"Key": _typed(action.key)}}


def _typed(key: Key) -> Row:
    return {"pk": {"S": key.pk}, "sk": {"S": key.sk}}


def _guard_is(guard: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    return {
        "ConditionExpression": f"{prefix}#guard = :guard",
        "ExpressionAttributeNames": {"#guard": "guard"},
        "ExpressionAttributeValues": {":guard": guard},
    }


def _attempts(is_busy: Callable[[], bool]) -> Iterator[None]:
    """Yield once for each attempt, after a growing pause with full jitter, until the time is up."""
    started, pause = time.monotonic(), FIRST_PAUSE_SECONDS
    yield
    while time.monotonic() < started + (BUSY_RETRY_SECONDS if is_busy() else RETRY_SECONDS) and may_retry():
        time.sleep(random.uniform(0, pause))
        pause = min(2 * pause, MAX_PAUSE_SECONDS)
        yield


def _call(operation: Callable[..., dict[str, Any]], **request: Any) -> dict[str, Any]:
    """Send the same request, token included, until it is answered or the time is up."""
    failure: Exception | None = None

    def is_busy() -> bool:
        return isinstance(failure, ClientError) and bool(_codes(failure) & TRANSIENT_ERRORS)

    for _ in _attempts(is_busy):
        try:
            return operation(**request)
        except (ConnectionError, HTTPClientError, ChecksumError) as error:
            failure = error
        except ClientError as error:
            _raise_unless_passing(error)
            failure = error
    raise Unavailable(OUTAGE) from failure


def _codes(error: ClientError) -> set[str]:
    reply: Any = error.response
    return {part.get("Code") for part in (reply.get("Error", {}), *reply.get("CancellationReasons", []))}


def _raise_unless_passing(error: ClientError) -> None:
    reply, codes = error.response, _codes(error)
    if codes & UNMET:
        raise Conflict from error
    # DynamoDB's count of bytes has the last word over `row_bytes`.
    if codes & REJECTED and "size" in str(reply).lower():
        raise OverLimit("DynamoDB refused the size of an item or a transaction.") from error
    if not codes & TRANSIENT_ERRORS and reply.get("ResponseMetadata", {}).get("HTTPStatusCode", 0) < 500:
        raise error
