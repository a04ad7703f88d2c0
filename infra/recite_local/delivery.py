"""Stands in for Lambda's SQS trigger: passes messages to the real worker handler as a real event."""

import hashlib
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from recite.services.runtime import Runtime
from recite_local.invocation import invoke
from recite_local.payload import ACCOUNT
from recite_local.template import load


def _unique() -> str:
    return str(uuid.uuid4())


@dataclass(frozen=True)
class Message:
    body: str
    group: str
    receives: int = 1
    id: str = field(default_factory=_unique)
    receipt: str = field(default_factory=_unique)


def deliver(runtime: Runtime, messages: Sequence[Message]) -> list[Message]:
    """Returns the messages that the worker wants again."""
    result = invoke(load().consumer.function, {"Records": list(map(record_of, messages))}, runtime)
    failed = {failure["itemIdentifier"] for failure in result["batchItemFailures"]}
    return [message for message in messages if message.id in failed]


def record_of(message: Message) -> dict[str, Any]:
    return {
        "messageId": message.id,
        "receiptHandle": message.receipt,
        "body": message.body,
        "attributes": {"ApproximateReceiveCount": str(message.receives), "MessageGroupId": message.group},
        "messageAttributes": {},
        "md5OfBody": hashlib.md5(message.body.encode(), usedforsecurity=False).hexdigest(),
        "eventSource": "aws:sqs",
        "eventSourceARN": f"arn:aws:sqs:local:{ACCOUNT}:jobs.fifo",
        "awsRegion": "local",
    }
