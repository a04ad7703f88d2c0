"""moto in this process, made safe for threads and spared needless work. Its own code still decides every answer."""

import base64
import json
import threading
from contextlib import contextmanager
from unittest.mock import patch

import moto
from moto.core import DEFAULT_ACCOUNT_ID
from moto.core.botocore_stubber import BotocoreStubber
from moto.core.exceptions import HTTPException, ServiceException
from moto.dynamodb.models.dynamo_type import Item
from moto.dynamodb.models.table import Table
from moto.dynamodb.responses import DynamoHandler

from recite_tooling.offline import REGION

_URL = f"https://dynamodb.{REGION}.amazonaws.com/"
_ROW_ACTIONS = {
    b"GetItem": DynamoHandler.get_item,
    b"BatchGetItem": DynamoHandler.batch_get_item,
    b"Query": DynamoHandler.query,
    b"TransactWriteItems": DynamoHandler.transact_write_items,
}
# moto's conditions and transactions are not atomic across threads.
_lock = threading.Lock()
_call_action, _process_request, _query = DynamoHandler.call_action, BotocoreStubber.process_request, Table.query


@contextmanager
def mock_aws():
    with (
        moto.mock_aws(),
        patch.object(DynamoHandler, "call_action", _one_at_a_time),
        patch.object(BotocoreStubber, "process_request", _answer_directly),
        # Recite only replaces rows, so they can be shared.
        patch.object(Item, "__deepcopy__", lambda row, _: row, create=True),
        patch.object(Table, "__deepcopy__", _backup, create=True),
        patch.object(Table, "query", _query_partition),
    ):
        yield


def _one_at_a_time(handler):
    with _lock:
        return _call_action(handler)


def _answer_directly(stubber, request):
    """moto's routing and its serialiser for any protocol take three times as long as the actions do."""
    if request.url == _URL and (action := _ROW_ACTIONS.get(request.headers["X-Amz-Target"].partition(b".")[2])):
        handler = DynamoHandler()
        handler.current_account, handler.region = DEFAULT_ACCOUNT_ID, REGION
        handler.body = json.loads(request.body, object_hook=_with_bytes)
        try:
            with _lock:
                return 200, {}, json.dumps(action(handler).result, default=lambda data: base64.b64encode(data).decode())
        except (HTTPException, ServiceException):
            pass  # It changed nothing, so moto can run it again and word the error.
    return _process_request(stubber, request)


def _with_bytes(value):
    return {"B": base64.b64decode(value["B"])} if isinstance(value.get("B"), str) else value


def _with_rows(table, partitions):
    other = object.__new__(Table)
    vars(other).update(vars(table), items=partitions)
    return other


def _backup(table, _):
    """moto copies the whole table for each action of a transaction, in case it has to undo them."""
    partitions = table.items.copy()
    partitions.update({key: rows.copy() for key, rows in table.items.items()})
    return _with_rows(table, partitions)


def _query_partition(table, hash_key, *arguments, **options):
    """moto sorts the whole table for each query. Recite's has no index, so a query stays in one partition."""
    return _query(_with_rows(table, {hash_key: table.items.get(hash_key, {})}), hash_key, *arguments, **options)
