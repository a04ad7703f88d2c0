"""In-memory stand-ins for DynamoDB's client, S3 and SQS, each of which fails when `Faults` says so."""

from collections import Counter, defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import ceil

from botocore.exceptions import ClientError, ReadTimeoutError

from recite.domain.errors import Unavailable
from recite.store.table import key_of, row_bytes

UNITS_A_SECOND = 1000
UNIT_BYTES = 1024
CALL_SECONDS = 0.005
# The shortest is over within the retries, and the longest outlasts a request.
OUTAGE_SECONDS = (1, 10, 30)

# The chance of each, at every call where it can happen.
CHANCES = {
    "transaction conflict": 0.04,
    "throttling": 0.02,
    "outage": 0.002,
    "timeout after a commit": 0.04,
    "outage after a commit": 0.008,
    "partial batch read": 0.15,
    "short query page": 0.05,
    "lost message": 0.1,
    "doubled message": 0.15,
    "queue outage": 0.03,
    "corrupt snapshot": 0.15,
    "missing snapshot": 0.1,
    "blob outage": 0.03,
    "crash": 0.004,
    "crash after a commit": 0.015,
    "interleaving": 0.04,
}


class Crash(BaseException):
    """The instance is gone. It is not an `Exception`, so the product cannot handle it."""


@dataclass
class Invocation:
    """A crash or an outage belongs to one invocation, and not to one that is interleaved with it."""

    crashed: bool = False
    outage_ends: float = 0
    unconfirmed: set = field(default_factory=set)
    """The tokens of writes that were applied, although no reply has said so."""


class Faults:
    def __init__(self, random, time, interleave):
        self.random, self.time, self.interleave = random, time, interleave
        self.counts = Counter()
        self.chances = {}
        self.current = Invocation()

    def strikes(self, fault):
        if self.random.random() >= self.chances.get(fault, 0):
            return False
        self.counts[fault] += 1
        return True

    def step(self, crash="crash"):
        """A point between two calls. A crashed instance gets no further, even from a `finally`."""
        if self.current.crashed or self.strikes(crash):
            self.current.crashed = True
            raise Crash
        self.interleave()

    def is_out(self, fault):
        """Whether an outage is under way, which may begin now."""
        now = self.time.monotonic()
        if now >= self.current.outage_ends and self.strikes(fault):
            self.current.outage_ends = now + self.random.choice(OUTAGE_SECONDS)
        return now < self.current.outage_ends

    @contextmanager
    def invocation(self):
        outer, self.current = self.current, Invocation()
        try:
            yield
        finally:
            self.current = outer


class Throttle:
    """Each partition earns write units as time passes, and can save up one second's worth."""

    def __init__(self, time):
        self._time, self._full_at = time, defaultdict(float)

    def admits(self, units):
        """`units` is by partition. A write of more than a second's worth waits for a full one, and leaves a debt."""
        now = self._time.monotonic()
        owed = {pk: max(self._full_at[pk] - now, 0) for pk in units}
        if any(owed[pk] + min(units[pk] / UNITS_A_SECOND, 1) > 1 for pk in units):
            return False
        self._full_at.update({pk: now + owed[pk] + units[pk] / UNITS_A_SECOND for pk in units})
        return True


def _error(code, **more):
    return ClientError({"Error": {"Code": code}, "ResponseMetadata": {"HTTPStatusCode": 400}, **more}, "operation")


def _refused_alone(reason):
    return _error(f"{reason}Exception")


def _cancelled(reason):
    return _error("TransactionCanceledException", CancellationReasons=[{"Code": "None"}, {"Code": reason}])


class DynamoClient:
    """The calls and expressions that `DynamoTable` uses, and no others."""

    def __init__(self, faults):
        self.partitions = defaultdict(dict)
        self._faults, self._throttle = faults, Throttle(faults.time)
        self._tokens, self._sizes = set(), {}

    def get_item(self, TableName, Key, ConsistentRead):
        self._admit()
        return {"Item": row} if (row := self._row(Key)) else {}

    def batch_get_item(self, RequestItems):
        self._admit()
        ((name, request),) = RequestItems.items()
        keys, random = list(request["Keys"]), self._faults.random
        random.shuffle(keys)
        read = random.randrange(len(keys)) if self._faults.strikes("partial batch read") else len(keys)
        rows = [row for key in keys[:read] if (row := self._row(key))]
        return {"Responses": {name: rows}, "UnprocessedKeys": {name: {"Keys": keys[read:]}} if keys[read:] else {}}

    def query(self, ExpressionAttributeValues, ScanIndexForward, Limit=None, **_):
        self._admit()
        pk, low, high = (ExpressionAttributeValues[name]["S"] for name in (":pk", ":low", ":high"))
        rows = self.partitions[pk]
        sks = sorted((sk for sk in rows if low <= sk <= high), reverse=not ScanIndexForward)[:Limit]
        more = len(sks) == Limit
        # A page of 1 MB holds at least two items.
        if len(sks) > 2 and self._faults.strikes("short query page"):
            sks, more = sks[: self._faults.random.randrange(2, len(sks))], True
        return {"Items": [dict(rows[sk]) for sk in sks]} | ({"LastEvaluatedKey": {}} if more else {})

    def put_item(self, **request):
        return self._write([request], _refused_alone)

    def delete_item(self, **request):
        return self.put_item(**request, delete=True)

    def transact_write_items(self, TransactItems, ClientRequestToken=None):
        requests = [each | {"delete": kind == "Delete"} for item in TransactItems for kind, each in item.items()]
        return self._write(requests, _cancelled, ClientRequestToken, price=2)

    def _write(self, requests, refusal, token=None, price=1):
        faults = self._faults
        self._admit()
        if token and token in self._tokens:
            faults.current.unconfirmed.discard(token)
            return {}
        if faults.strikes("transaction conflict"):
            raise refusal("TransactionConflict")
        keys, units = [key_of(request.get("Item") or request["Key"]) for request in requests], Counter()
        sizes = [row_bytes(request["Item"]) if "Item" in request else 1 for request in requests]
        for key, size in zip(keys, sizes, strict=True):
            units[key.pk] += price * ceil(max(size, self._sizes.get(key, 0)) / UNIT_BYTES)
        if not self._throttle.admits(units):
            faults.counts["partition throttled"] += 1
            raise refusal("ProvisionedThroughputExceeded")
        if not all(map(self._holds, requests)):
            raise refusal("ConditionalCheckFailed")
        self._tokens.add(token)
        for request, key, size in zip(requests, keys, sizes, strict=True):
            if "Item" in request:
                self.partitions[key.pk][key.sk], self._sizes[key] = dict(request["Item"]), size
            elif request["delete"]:
                self.partitions[key.pk].pop(key.sk, None)
                self._sizes.pop(key, None)
        faults.step("crash after a commit")
        if faults.is_out("outage after a commit") or faults.strikes("timeout after a commit"):
            faults.current.unconfirmed.add(token)
            raise ReadTimeoutError(endpoint_url="simulated")
        return {}

    def _holds(self, request):
        row = self._row(request.get("Item") or request["Key"])
        guard = request.get("ExpressionAttributeValues", {}).get(":guard")
        terms = {"": True, "attribute_not_exists(pk)": not row, "#guard = :guard": row and row.get("guard") == guard}
        return any(terms[term] for term in request.get("ConditionExpression", "").split(" OR "))

    def _row(self, key):
        pk, sk = key_of(key)
        return dict(self.partitions[pk].get(sk, ()))

    def _admit(self):
        faults = self._faults
        faults.step()
        faults.time.sleep(CALL_SECONDS)
        if faults.is_out("outage") or faults.strikes("throttling"):
            raise _error("ProvisionedThroughputExceededException")


class Bucket:
    def __init__(self, faults):
        self._faults, self.blobs = faults, {}

    def put(self, key, data):
        self._admit()
        self.blobs[key] = data

    def get(self, key):
        self._admit()
        if "/snapshots/" not in key:
            return self.blobs.get(key)
        random = self._faults.random
        if key in self.blobs and self._faults.strikes("missing snapshot"):
            del self.blobs[key]
        if (data := self.blobs.get(key)) and self._faults.strikes("corrupt snapshot"):
            at = random.randrange(len(data))
            self.blobs[key] = data[:at] + random.choice([b"", bytes([data[at] ^ 0xFF]) + data[at + 1 :]])
        return self.blobs.get(key)

    def under(self, prefix):
        self._admit()
        return [key for key in self.blobs if key.startswith(prefix)]

    def delete_prefix(self, prefix):
        for key in self.under(prefix):
            del self.blobs[key]

    def _admit(self):
        self._faults.step()
        if self._faults.strikes("blob outage"):
            raise Unavailable("The bucket is out of reach.")


class Queue:
    def __init__(self, faults):
        self._faults, self.waiting = faults, []

    def send(self, wakeup):
        self._faults.step()
        if self._faults.strikes("queue outage"):
            raise Unavailable("The queue is out of reach.")
        if not self._faults.strikes("lost message"):
            self.waiting += [wakeup] * (1 + self._faults.strikes("doubled message"))

    def postpone(self, receipt, seconds):
        """The simulation picks the moment of every delivery."""
