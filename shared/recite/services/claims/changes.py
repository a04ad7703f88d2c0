"""Corrects, withdraws and approves claims. Each change is guarded by `head_revision`, and is safe to send again."""

import json
from collections.abc import Callable

from recite.api.v1.claims import Approval, Claim, Correction, NewWording, Withdrawal, Withdrawn
from recite.domain.access import Caller
from recite.domain.errors import RevisionConflict
from recite.services.claims.reading import history_of, peer_of, read_claim, require_claim
from recite.services.claims.twins import twins_of
from recite.services.memory.comparing import compare
from recite.services.memory.echoing import link_claims
from recite.services.memory.identifiers import new_id
from recite.services.memory.ledger import Ledger
from recite.services.memory.models import Models
from recite.services.memory.scope import Scope
from recite.services.memory.statements import mention_of, word_for_word
from recite.services.memory.view import Memory, read_memory, write_memory
from recite.services.runtime import Runtime
from recite.store.keys import digest
from recite.store.log import Change
from recite.store.memory_items import CLAIM, ClaimItem, HistoryItem, claim_key
from recite.text.credentials import mask_credentials

Apply = Callable[[Ledger, ClaimItem, str], HistoryItem | None]
"""Changes a claim, and records that under the hash of the request."""


def correct_claim(runtime: Runtime, caller: Caller, claim_id: str, new: NewWording) -> Correction:
    content, masked = mask_credentials(new.content)
    candidate, models = word_for_word(runtime.reader, content), Models(runtime)

    def apply(ledger: Ledger, claim: ClaimItem, request: str) -> HistoryItem:
        view, origin = ledger.memory.view, new_id("rev")
        where = {name: getattr(claim, name) for name in ("session_id", "agent_id", "speaker", "metadata")}
        mention = mention_of(ledger.memory.namespace, origin, content, candidate, event_id=origin, **where)
        mention.claim_id, mention.authority, mention.compared = claim.id, "correction_memory", True
        # It has to follow everything said on the subject, even what was dated in the future.
        earlier = view.mentions.connected([claim.basis, *(each.key for each in view.mentions.of(mention.group))])
        mention.said_at = max([ledger.now, *(each.said_at + 1 for each in earlier)])
        twins = _withdraw_twins(ledger, claim, "A claim that said the same was corrected.")
        _keep_earlier_wording(ledger, claim, mention.said_at)
        prior = {"prior_claim": claim.content, "prior_basis": claim.basis}
        ledger.put_mention(mention)
        compare(models, ledger, [mention], without=[claim.id, *twins])
        ledger.reword(claim, mention)
        link_claims(models, ledger, [mention.sk])
        claim.state, claim.invalid_at, claim.unreviewed, claim.frozen = "current", None, True, False
        return ledger.record(claim, "UPDATE", reason=_reason(new), request=request, **prior)

    entry = _guarded(runtime, caller, claim_id, new, apply)
    assert entry is not None
    message = "The claim was corrected, and is served with a warning until it is approved."
    message += " A credential in it was masked." if masked else ""
    return Correction(
        id=claim_id, content=content, message=message, valid_at=entry.valid_at, head_revision=entry.revision
    )


def withdraw_claim(runtime: Runtime, caller: Caller, claim_id: str, asked: Withdrawal) -> Withdrawn:
    def apply(ledger: Ledger, claim: ClaimItem, request: str) -> HistoryItem:
        _withdraw_twins(ledger, claim, "A claim that said the same was withdrawn.")
        _withdraw(ledger, claim)
        return ledger.record(claim, "DELETE", reason=_reason(asked), request=request)

    entry = _guarded(runtime, caller, claim_id, asked, apply)
    assert entry is not None and entry.invalid_at is not None
    return Withdrawn(id=claim_id, invalid_at=entry.invalid_at, expired_at=entry.created_at)


def approve_claim(runtime: Runtime, caller: Caller, claim_id: str, asked: Approval) -> Claim:
    def apply(ledger: Ledger, claim: ClaimItem, request: str) -> HistoryItem | None:
        if claim.state == "superseded":
            raise RevisionConflict("A superseded claim cannot be approved. Correct it to make it current again.")
        if claim.state == "current" and not claim.unreviewed:
            return None
        successor = {"successor_claim": claim.content, "successor_basis": claim.basis}
        for rival in map(ledger.claim, Scope().rivals(ledger.memory.view, claim.id)):
            # The dispute is settled for all time, so the loser was never held true after they met.
            _retire(ledger, rival, "superseded", max(rival.said_at, claim.said_at))
            ledger.record(rival, "UPDATE", reason="The other side of its dispute was approved.", **successor)
        claim.state, claim.unreviewed = "current", False
        return ledger.record(claim, "UPDATE", reason="Approved.", request=request)

    entry = _guarded(runtime, caller, claim_id, asked, apply)
    peer = peer_of(runtime, caller, claim_id)
    return read_memory(runtime, caller.account, peer, lambda memory: _as_approved(memory, claim_id, entry))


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
    request = digest(json.dumps([type(asked).__name__, asked.model_dump()], sort_keys=True))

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
        ledger = Ledger(runtime, memory, change, claim.peer_id)
        entry = apply(ledger, claim, request)
        if entry:
            ledger.put_claim(claim)
            ledger.settle()
        return entry

    return write_memory(runtime, caller.account, peer_of(runtime, caller, claim_id), decide)


def _withdraw(ledger: Ledger, claim: ClaimItem) -> None:
    wordings = [name for name, each in ledger.memory.view.claims.items() if each.earlier_wording_of == claim.id]
    for each in (claim, *map(ledger.claim, wordings)):
        _retire(ledger, each, "withdrawn", ledger.now)


def _withdraw_twins(ledger: Ledger, claim: ClaimItem, reason: str) -> list[str]:
    twins = twins_of(ledger.memory, claim)
    for twin in map(ledger.claim, twins):
        _withdraw(ledger, twin)
        ledger.record(twin, "DELETE", reason=reason)
    return twins


def _keep_earlier_wording(ledger: Ledger, claim: ClaimItem, until: int) -> None:
    """Move the old words and their evidence to a retired record, which keeps them out of excerpts."""
    earlier = ClaimItem.of(claim.serialize())
    earlier.id, earlier.earlier_wording_of = new_id("mem"), claim.id
    earlier.sk = claim_key(ledger.memory.namespace, earlier.id).sk
    _retire(ledger, earlier, "superseded", until)
    for mention in ledger.mentions(each.key for each in ledger.memory.view.mentions.of(claim.id)):
        mention.claim_id = earlier.id
        ledger.put_mention(mention)


def _retire(ledger: Ledger, claim: ClaimItem, state: str, at_time: int) -> None:
    claim.state, claim.frozen = state, True
    claim.invalid_at = at_time if claim.invalid_at is None else claim.invalid_at
    ledger.put_claim(claim)


def _reason(asked: Withdrawal) -> str | None:
    return asked.reason and mask_credentials(asked.reason)[0]
