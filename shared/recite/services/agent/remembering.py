"""Stores one statement as a claim, and waits until a search finds it."""

import json
from collections.abc import Sequence

from recite.api.v1.messages import NewMessages, Receipt
from recite.domain.access import Caller
from recite.domain.errors import Invalid, Unavailable
from recite.services.agent.items import own_session
from recite.services.agent.short_ids import find_claim, kind_of, short_id
from recite.services.memory.view import Memory, read_memory
from recite.services.messages.accept import add_messages
from recite.services.runtime import Runtime
from recite.store.keys import digest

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

    replaced, lapsed = read_memory(runtime, caller.reaching(peer_id).account, digest(peer_id), look)
    said = {"peer_id": peer_id, "messages": [{"role": "user", "content": content}], "replaces": replaced}

    def store(key: str) -> Receipt:
        new = NewMessages.model_validate(said | {"infer": False, "wait": True, "idempotency_key": key})
        return add_messages(runtime, caller, own_session(peer_id), new)

    # The same call again is a retry while its claim stands. Once that has lapsed, it is a new statement.
    receipt = store(digest(json.dumps(said)))
    while (claim_id := receipt.results[0].id) in lapsed:
        receipt = store(digest(claim_id))
    return _outcome(receipt, replaced)


def _no_longer_as_stated(memory: Memory) -> set[str]:
    """The claims that were superseded, withdrawn or corrected."""
    claims = memory.view.claims.items()
    return {claim.earlier_wording_of or name for name, claim in claims if claim.state not in ("current", "disputed")}


def _outcome(receipt: Receipt, replaced: Sequence[str]) -> str:
    event = receipt.event
    assert event is not None
    reason = event.error.message if event.error else ""
    if event.status == "quarantined":
        raise Invalid(f"Not remembered: it is in quarantine until a person releases event {event.event_id}. {reason}")
    if event.status == "failed":
        raise Unavailable(f"Not remembered. Tell the user to retry event {event.event_id}. {reason}")
    done = f"Remembered as [{short_id('c', receipt.results[0].id)}]."
    if replaced:
        done += " It replaces " + ", ".join(f"[{short_id('c', name)}]" for name in replaced) + "."
    warnings = (f"warning: {each}" for each in event.warnings)
    return "\n".join([done if event.status == "succeeded" else PENDING, *warnings])
