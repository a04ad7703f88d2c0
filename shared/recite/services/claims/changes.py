"""Corrects, withdraws and approves claims. Each change is guarded by `head_revision`, and is safe to send again."""

import json
from collections.abc import Callable
from typing import cast

from recite.api.v1.claims import Approval, Claim, Correction, NewWording, State, Withdrawal, Withdrawn
from recite.domain.access import Caller
from recite.domain.clock import is_in_future
from recite.domain.errors import RevisionConflict
from recite.services.claims.correcting import correct
from recite.services.claims.reading import history_of, home_of, read_claim, require_claim
from recite.services.claims.retiring import withdraw, withdraw_twins
from recite.services.memory.ledger import Ledger
from recite.services.memory.models import Models
from recite.services.memory.scope import Scope
from recite.services.memory.statements import word_for_word
from recite.services.memory.view import Memory, read_memory, write_memory
from recite.services.runtime import Runtime
from recite.store.keys import digest
from recite.store.log import Change
from recite.store.memory_items import CLAIM, ClaimItem, HistoryItem
from recite.text.credentials import mask_credentials

CORRECTED = {
    "current": "The claim was corrected, and is served with a warning until it is approved.",
    "disputed": "The claim was corrected, and is still disputed. Approve a side to settle that.",
    "superseded": "The claim was corrected, and is superseded. If it holds again, give the day as valid_at.",
}
MASKED = "A credential in it was masked."
IN_FUTURE = "It is dated in the future, so nothing said before then can change it. Give the right day as valid_at."

Apply = Callable[[Ledger, ClaimItem, str], HistoryItem | None]
"""Changes a claim, and records that under the hash of the request."""


def correct_claim(runtime: Runtime, caller: Caller, claim_id: str, new: NewWording) -> Correction:
    content, masked = mask_credentials(new.content)
    words, models = word_for_word(runtime.reader, content), Models(runtime)

    def apply(ledger: Ledger, claim: ClaimItem, request: str) -> HistoryItem:
        prior = {"prior_claim": claim.content, "prior_basis": claim.basis}
        correct(models, ledger, claim, words, new.valid_at)
        return ledger.record(claim, "UPDATE", reason=_reason(new), request=request, state=claim.state, **prior)

    entry = _guarded(runtime, caller, claim_id, new, apply)
    assert entry is not None
    state = cast(State, entry.state or "current")
    remarks = [CORRECTED[state], *([MASKED] if masked else [])]
    remarks += [IN_FUTURE] if is_in_future(entry.valid_at, entry.created_at) else []
    return Correction(
        id=claim_id,
        content=content,
        message=" ".join(remarks),
        valid_at=entry.valid_at,
        invalid_at=entry.invalid_at,
        head_revision=entry.revision,
        state=state,
        eligibility="ineligible" if state == "superseded" else "pending_review",
    )


def withdraw_claim(runtime: Runtime, caller: Caller, claim_id: str, asked: Withdrawal) -> Withdrawn:
    def apply(ledger: Ledger, claim: ClaimItem, request: str) -> HistoryItem:
        withdraw_twins(ledger, claim, "A claim that said the same was withdrawn.")
        withdraw(ledger, claim)
        return ledger.record(claim, "DELETE", reason=_reason(asked), request=request)

    entry = _guarded(runtime, caller, claim_id, asked, apply)
    assert entry is not None and entry.invalid_at is not None
    return Withdrawn(id=claim_id, invalid_at=entry.invalid_at, expired_at=entry.created_at)


def approve_claim(runtime: Runtime, caller: Caller, claim_id: str, asked: Approval) -> Claim:
    def apply(ledger: Ledger, claim: ClaimItem, request: str) -> HistoryItem | None:
        if claim.state == "superseded":
            raise RevisionConflict("A superseded claim cannot be approved. Correct it with a later valid_at.")
        if claim.state == "current" and not claim.unreviewed:
            return None
        successor = {"successor_claim": claim.content, "successor_basis": claim.basis}
        for rival in map(ledger.claim, Scope().rivals(ledger.memory.view, claim.id)):
            # The dispute is settled for all time, so the loser was never held true after they met.
            ledger.retire(rival, "superseded", max(rival.said_at, claim.said_at))
            ledger.record(rival, "UPDATE", reason="The other side of its dispute was approved.", **successor)
        claim.state, claim.unreviewed = "current", False
        return ledger.record(claim, "UPDATE", reason="Approved.", request=request)

    entry = _guarded(runtime, caller, claim_id, asked, apply)
    return read_memory(
        runtime, *home_of(runtime, caller, claim_id), lambda memory: _as_approved(memory, claim_id, entry)
    )


def _as_approved(memory: Memory, claim_id: str, entry: HistoryItem | None) -> Claim:
    """The claim as the approval left it, so that a retry gets the same receipt after later changes."""
    basis = memory.view.mentions.get(entry.successor_basis or "") if entry else None
    if entry is None or basis is None:
        return read_claim(memory, claim_id)
    # If it has been corrected since, its earlier wording holds the words and evidence that were approved.
    claim = read_claim(memory, basis.claim_id or claim_id)
    claim.state, claim.eligibility, claim.invalid_at = "current", "eligible", None
    claim.head_revision, claim.updated_at = entry.revision, entry.created_at
    return claim


def _guarded(runtime: Runtime, caller: Caller, claim_id: str, asked: Approval, apply: Apply) -> HistoryItem | None:
    caller.require("memory.write")
    # A field that the first release lacked is left out while unused, so that a retry across an upgrade is known.
    fields = {name: value for name, value in asked.model_dump(mode="json").items() if value or name != "valid_at"}
    request = digest(json.dumps([type(asked).__name__, fields], sort_keys=True))

    def decide(memory: Memory, change: Change) -> HistoryItem | None:
        require_claim(memory, claim_id)
        (claim,) = memory.fetch(ClaimItem, [CLAIM + claim_id]).values()
        if claim.revision != asked.head_revision:
            if applied := next((each for each in history_of(memory, claim_id) if each.request == request), None):
                return applied
            raise RevisionConflict(
                "head_revision is not the claim's latest. Read the claim again; nothing was changed."
            )
        if claim.state == "withdrawn":
            raise RevisionConflict("This claim was withdrawn. Saying it again in a message makes a new one.")
        ledger = Ledger(runtime, memory, change, claim.peer_id, actor=caller.key_id)
        entry = apply(ledger, claim, request)
        if entry:
            ledger.put_claim(claim)
            ledger.settle()
        return entry

    return write_memory(runtime, *home_of(runtime, caller, claim_id), decide)


def _reason(asked: Withdrawal) -> str | None:
    return asked.reason and mask_credentials(asked.reason)[0]
