"""Stores one statement as a claim, and waits until a search finds it."""

import json
from collections.abc import Sequence

from recite.api.v1.messages import Event, NewMessages, Receipt
from recite.domain.access import Caller
from recite.domain.errors import Invalid, Unavailable
from recite.services.agent.items import own_session
from recite.services.agent.lines import quoted
from recite.services.agent.short_ids import find_claim, kind_of, short_id
from recite.services.memory.citing import load_claims
from recite.services.memory.scope import Scope
from recite.services.memory.view import Memory, read_memory
from recite.services.messages.accept import add_messages
from recite.services.runtime import Runtime
from recite.store.keys import digest

MAX_ENDED, ENDED_CHARACTERS = 20, 200
ONLY_CLAIMS = (
    "Nothing was stored, because replaces takes only claims (ids with c). Leave the other ids out, and call forget"
    " for a note that is out of date."
)
PENDING = "Accepted, but not yet searchable, because the server is behind. There is no need to send it again."


def remember(runtime: Runtime, caller: Caller, peer_id: str, content: str, replaces: Sequence[str]) -> str:
    caller.require("memory.write")
    if any(kind_of(each) != "claim" for each in replaces):
        raise Invalid(ONLY_CLAIMS)

    def look(memory: Memory) -> tuple[list[str], set[str]]:
        return sorted({find_claim(memory.view, each) for each in replaces}), _no_longer_as_stated(memory)

    home = caller.reaching(peer_id).account, digest(peer_id)
    replaced, lapsed = read_memory(runtime, *home, look)
    said = {"peer_id": peer_id, "messages": [{"role": "user", "content": content}], "replaces": replaced}

    def store(key: str) -> Receipt:
        new = NewMessages.model_validate(said | {"infer": False, "wait": True, "idempotency_key": key})
        return add_messages(runtime, caller, own_session(peer_id), new)

    # The same call again is a retry while its claim stands. Once that has lapsed, it is a new statement.
    receipt = store(digest(json.dumps(said)))
    while (claim_id := receipt.results[0].id) in lapsed:
        receipt = store(digest(claim_id))
    event = _accepted(receipt)
    warnings = [f"warning: {each}" for each in event.warnings]
    if event.status != "succeeded":
        return "\n".join([PENDING, *warnings])
    ended = read_memory(
        runtime, *home, lambda memory: _ended(memory, lapsed, with_words="memory.read" in caller.scopes)
    )
    return "\n".join([f"Remembered as [{short_id('c', claim_id)}].", *ended, *warnings])


def _no_longer_as_stated(memory: Memory) -> set[str]:
    """The claims that were superseded, withdrawn or corrected."""
    claims = memory.view.claims.items()
    return {claim.earlier_wording_of or name for name, claim in claims if claim.state not in ("current", "disputed")}


def _accepted(receipt: Receipt) -> Event:
    if (event := receipt.event) is None:
        raise Unavailable("Not remembered, because this memory is being erased. Call again shortly.")
    reason = event.error.message if event.error else ""
    if event.status == "quarantined":
        raise Invalid(f"Not remembered: it is in quarantine until a person releases event {event.event_id}. {reason}")
    if event.status == "failed":
        raise Unavailable(f"Not remembered. Tell the user to retry event {event.event_id}. {reason}")
    return event


def _ended(memory: Memory, lapsed: set[str], *, with_words: bool) -> list[str]:
    """The reader also supersedes claims that the call did not name. A model that is shown them can undo a mistake."""
    claims = memory.view.claims
    names = sorted(name for name in _no_longer_as_stated(memory) - lapsed if claims[name].state == "superseded")
    return [
        f"No longer true: [{short_id('c', claim.id)}]" + (f" {_start_of(claim.content)}" if with_words else "")
        for claim in load_claims(memory, names[:MAX_ENDED], Scope(), 1)
    ]


def _start_of(content: str) -> str:
    return quoted(content if len(content) <= ENDED_CHARACTERS else content[:ENDED_CHARACTERS] + "…")
