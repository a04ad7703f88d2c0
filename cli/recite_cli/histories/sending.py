"""Sends writes a few ahead of the worker. The server knows each message by its id, so nothing is remembered here."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

import click
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_exponential

from recite_cli.api import WORKSPACE, Api, Refused, Unreachable, segment
from recite_cli.display.text import printable
from recite_cli.histories.spool import Write

MAX_UNFINISHED = 4
"""Enough to keep the worker busy. The peer's live writes wait behind no more than these."""
QUARANTINED = (
    "Messages that read as orders to a model are quarantined. The console lists their events, to release or discard."
)


def _is_outage(error: BaseException) -> bool:
    return isinstance(error, Unreachable) or (isinstance(error, Refused) and error.status >= 500)


# An import can take hours, and each step is safe to repeat.
_patiently = retry(
    retry=retry_if_exception(_is_outage), wait=wait_exponential(0.25), stop=stop_after_attempt(7), reraise=True
)


class _Sent(NamedTuple):
    event_id: str
    size: int
    is_repeat: bool


class Sender:
    """Its counts are kept up to date, so that a failure can say how far the import got."""

    def __init__(self, api: Api, notices: Counter[str]) -> None:
        self._api, self._notices = api, notices
        self.added = self.present = self.failed = 0

    def send(self, writes: Iterable[Write], advance: Callable[[int], object]) -> None:
        """Returns when every event is final."""
        unfinished: deque[_Sent] = deque()
        for write in writes:
            unfinished.append(self._post(write))
            if len(unfinished) == MAX_UNFINISHED:
                advance(self._finish(unfinished.popleft()))
        for sent in unfinished:
            advance(self._finish(sent))

    @_patiently
    def _post(self, write: Write) -> _Sent:
        # `record` would add an idempotency key. Without one, a write with nothing new names the earlier event.
        body = {"peer_id": write.peer, "messages": write.messages, **write.fields}
        path = f"{WORKSPACE}/sessions/{segment(write.session)}/messages"
        try:
            receipt = self._api.call("POST", path, expect="event_id", json=body)
        except Refused as error:
            if _is_outage(error):
                raise
            where = printable(f"Peer {write.peer}, session {write.session}")
            raise click.ClickException(f"{where}: {error.message}") from None
        size, repeated = len(write.messages), len(receipt.get("repeated") or [])
        self.added += size - repeated
        self.present += repeated
        return _Sent(receipt["event_id"], size, repeated == size)

    @_patiently
    def _finish(self, sent: _Sent) -> int:
        event = self._api.wait_for_event(sent.event_id)
        if event["status"] == "failed" and sent.is_repeat:
            self._api.fetch(self._api.client.events.retry, sent.event_id)
            event = self._api.wait_for_event(sent.event_id)
        if event["status"] == "failed":
            self.failed += sent.size
            self._notices[f"Messages were stored, but their event failed: {event['error']['message']}"] += sent.size
        elif event["status"] == "quarantined":
            self._notices[QUARANTINED] += sent.size
        if not sent.is_repeat:
            # A place in a write means nothing to the user.
            self._notices.update(re.sub(r"messages\[\d+]", "a message", each) for each in event["warnings"])
        return sent.size
