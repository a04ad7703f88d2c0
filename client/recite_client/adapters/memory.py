"""The two steps of every adapter, neither of which may stop or stall an agent."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from recite_client.adapters.conversation import Conversation, Said, storable
from recite_client.adapters.outbox import Outbox, Write
from recite_client.client import Recite
from recite_client.errors import Conflict, Forbidden, Invalid, InvalidArgument, NotFound, ReciteError, Refused, TooLarge

TIMEOUT_SECONDS = 5.0
MAX_TOKENS = 1000
MAX_REQUESTS_AT_ONCE = 64

NOT_RECALLED = "Recite recalled nothing, and the agent goes on without memory: %s"
NOT_CONFIRMED = "Recite did not confirm a write. What it lacks is sent again with that user's next turn: %s"

_REFUSED_FOR_GOOD = (Invalid, InvalidArgument, Forbidden, NotFound, Conflict, TooLarge)
_FAILURES = (ReciteError, TimeoutError)

logger = logging.getLogger("recite_client")


class AgentMemory:
    """What the adapters of one program share. Threads and event loops can share it too.

    `client` defaults to one for RECITE_URL and RECITE_API_KEY. A recall or a write holds the agent up for at most
    `timeout` seconds, whatever the client's own timeout and retries. `max_tokens` bounds the evidence, which comes
    on top of the profile. With `wait`, a turn ends when its facts can be recalled, and otherwise when it is stored.
    """

    def __init__(
        self,
        client: Recite | None = None,
        *,
        timeout: float = TIMEOUT_SECONDS,
        max_tokens: int = MAX_TOKENS,
        tool_output: bool = False,
        wait: bool = True,
    ) -> None:
        if not isinstance(client, Recite | None):
            raise TypeError("AgentMemory takes a Recite, also for async agents, whose requests it sends from threads")
        # Someone is waiting, so the next turn is the retry.
        self._client = client or Recite(timeout=timeout, retries=0)
        self._timeout = timeout
        self._max_tokens = max_tokens
        self._tool_output = tool_output
        self._wait = wait
        self._outbox = Outbox()
        # A thread can be left behind at the deadline. An HTTP timeout bounds only each read of each attempt.
        self._threads = ThreadPoolExecutor(MAX_REQUESTS_AT_ONCE, "recite")

    def recall(self, conversation: Conversation, query: str) -> str:
        """Text for the model, which is empty if memory has nothing or cannot be reached."""
        return self._attempt(partial(self._recall, conversation, query), NOT_RECALLED) or ""

    async def arecall(self, conversation: Conversation, query: str) -> str:
        return await self._aattempt(partial(self._recall, conversation, query), NOT_RECALLED) or ""

    def record(self, conversation: Conversation, messages: Iterable[Said], *, final: bool = True) -> None:
        """`final` is false in the middle of a turn, where nothing is gained by waiting for the facts."""
        if send := self._post(conversation, messages, final):
            self._attempt(send, NOT_CONFIRMED)

    async def arecord(self, conversation: Conversation, messages: Iterable[Said], *, final: bool = True) -> None:
        if send := self._post(conversation, messages, final):
            await self._aattempt(send, NOT_CONFIRMED)

    def flush(self) -> None:
        """Sends what an outage left unsent, as before the program ends. This alone raises a `ReciteError`."""
        self._send(self._outbox.waiting(), (), wait=self._wait)

    def _recall(self, conversation: Conversation, query: str) -> str:
        found = self._client.context(
            conversation.peer,
            query.encode(errors="replace").decode().strip() or None,
            exclude_session=conversation.session,
            max_tokens=self._max_tokens,
        )
        has_profile = found.profile is not None and found.profile.context
        return found.prompt if has_profile or found.status != "insufficient_evidence" else ""

    def _post(self, conversation: Conversation, messages: Iterable[Said], final: bool) -> Callable[[], None] | None:
        fresh = self._outbox.add(conversation, storable(messages, tool_output=self._tool_output))
        if not fresh:
            return None
        return partial(self._send, self._outbox.waiting(conversation.peer), fresh, wait=self._wait and final)

    def _send(self, writes: Sequence[Write], fresh: Sequence[Write], *, wait: bool) -> None:
        """Two threads may send one write, which the messages' ids make harmless."""
        for write in writes:
            try:
                receipt = self._client.record(
                    write.conversation.peer,
                    [_message(said) for said in write.messages],
                    session=write.conversation.session,
                    # A peer's writes are read in order, so waiting for the last is waiting for all.
                    wait=wait and write is writes[-1],
                    # A late write must not supersede what was said since.
                    created_at=None if write in fresh else write.said_at,
                )
            except _REFUSED_FOR_GOOD as error:
                logger.error("Recite refused %d messages, which are dropped: %s", len(write.messages), _cause(error))
            else:
                if receipt.event and receipt.event.status != "succeeded":
                    logger.warning(
                        "Recite stored a turn, but its event %s is %s", receipt.event_id, receipt.event.status
                    )
            self._outbox.remove(write)

    def _attempt(self, work: Callable[[], str | None], failure: str) -> str | None:
        future = self._threads.submit(work)
        try:
            return future.result(self._timeout)
        except _FAILURES as error:
            future.cancel()
            logger.warning(failure, _cause(error))
            return None

    async def _aattempt(self, work: Callable[[], str | None], failure: str) -> str | None:
        try:
            return await asyncio.wait_for(asyncio.wrap_future(self._threads.submit(work)), self._timeout)
        except _FAILURES as error:
            logger.warning(failure, _cause(error))
            return None


def _message(said: Said) -> dict[str, str]:
    return {"role": said.role, "content": said.text, "id": said.id} | ({"name": said.name} if said.name else {})


def _cause(error: Exception) -> str:
    """Never the error's own words, in which a server or a proxy may quote the request."""
    if not isinstance(error, Refused):
        return type(error).__name__
    details = (f"HTTP {error.status}", error.request_id and f"request {error.request_id}")
    return f"{type(error).__name__} ({', '.join(filter(None, details))})"
