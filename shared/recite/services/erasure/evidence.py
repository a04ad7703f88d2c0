"""Takes one session out of a peer's memory. A claim with evidence elsewhere keeps only that evidence."""

import numpy as np

from recite.domain.mentions import Mention
from recite.domain.reconcile import basis_of
from recite.services.memory.cues import code
from recite.services.memory.ledger import Ledger
from recite.services.memory.scope import opposed
from recite.services.memory.view import Memory
from recite.services.runtime import Runtime
from recite.store.log import Change
from recite.store.memory_items import CLAIM, HISTORY, ClaimItem, HistoryItem
from recite.store.table import FIRST, LAST, key_of

CLAIMS_A_STEP = 100
ROWS_A_STEP = 500


def forget_passages(session: str, memory: Memory, change: Change) -> bool:
    """Drop some of the passages, attachments and echoes of a session or a source. Returns whether it found any."""
    view = memory.view
    slots = np.flatnonzero(view.passage_index.alive & (view.passage_facts.values["session"] == code(session)))
    rows = [view.passage_keys[slot] for slot in slots[:ROWS_A_STEP]]
    rows += (key for key, attachment in view.attachments.items() if attachment.session == session)
    # Echo links hide words, so they outlast the passages.
    rows = rows or [echo.key for echo in view.echoes.of(session)[:ROWS_A_STEP]]
    change.drop(*map(memory.namespace.key, rows))
    return bool(rows)


def forget_evidence(runtime: Runtime, session: str, memory: Memory, change: Change) -> bool:
    """Returns whether it found any. Passages go first, since mentions are what hides their withdrawn words."""
    if forget_passages(session, memory, change):
        return True
    view = memory.view
    roots = sorted({view.claims[name].earlier_wording_of or name for name in view.mentions.claims_in(session)})[
        :CLAIMS_A_STEP
    ]
    if not roots:
        return False
    families = {root: [root] for root in roots}
    for name, claim in view.claims.items():
        if claim.earlier_wording_of in families:
            families[claim.earlier_wording_of].append(name)
    (any_claim,) = memory.fetch(ClaimItem, [CLAIM + roots[0]]).values()
    ledger = Ledger(runtime, memory, change, any_claim.peer_id)
    for family in families.values():
        _forget_in(ledger, family, session)
    ledger.settle()
    return True


def _forget_in(ledger: Ledger, family: list[str], session: str) -> None:
    """`family` is a claim and its earlier wordings. Corrections last as long as any message that they correct."""
    evidence = {name: ledger.memory.view.mentions.of(name) for name in family}
    elsewhere = [each for own in evidence.values() for each in own if each.message_id and each.session != session]
    if not elsewhere:
        _reopen_dispute(ledger, family[0], session)
    for name, own in evidence.items():
        kept = [each for each in own if elsewhere and (each.session != session or not each.message_id)]
        if gone := {each.key for each in own} - {each.key for each in kept}:
            ledger.remove_mentions(gone, basis_of(kept).key if kept else None)
        if not kept:
            ledger.remove_claim(name)
            continue
        basis = basis_of(kept)
        if basis.session == session:
            _move_correction(ledger, basis, elsewhere[0])
        claim = ledger.claim(name)
        if claim.basis != basis.key or basis.session == session:
            ledger.reword(claim, *ledger.mentions([basis.key]))
            ledger.put_claim(claim)


def _reopen_dispute(ledger: Ledger, winner: str, session: str) -> None:
    """The sides that lost to an erased claim stand again, unless something later has replaced the winner too."""
    view = ledger.memory.view
    if view.claims[winner].state != "current":
        return
    for name in opposed(view, winner):
        loser = view.claims[name]
        stays = any(each.session != session for each in view.mentions.of(name))
        if stays and loser.frozen and loser.state == "superseded" and not loser.earlier_wording_of:
            claim = ledger.claim(name)
            claim.frozen = False
            ledger.put_claim(claim)


def _move_correction(ledger: Ledger, correction: Mention, beside: Mention) -> None:
    item, model = ledger.mentions([correction.key, beside.key])
    item.session_id, item.agent_id = model.session_id, model.agent_id
    item.metadata, item.metadata_of = model.metadata, model.metadata_of
    ledger.put_mention(item)


def scrub_history(after: str, memory: Memory, change: Change) -> str | None:
    """Clear a page of history of words whose mention is gone. Returns where to go on, unless that was the last."""
    view = memory.view
    page = memory.table.query(memory.namespace.pk, (after or HISTORY) + FIRST, HISTORY + LAST, limit=ROWS_A_STEP)
    for entry in map(HistoryItem.of, page.rows):
        sides = [side for side in ("prior", "successor") if _is_gone(memory, getattr(entry, f"{side}_basis"))]
        if entry.sk.split("#")[1] not in view.claims:
            change.drop(entry.address)
        elif sides:
            for side in sides:
                setattr(entry, f"{side}_claim", None)
                setattr(entry, f"{side}_basis", None)
            # A person's reason may repeat the words that it was about.
            entry.reason = None if entry.request else entry.reason
            change.put(entry)
    return key_of(page.rows[-1]).sk if page.more else None


def _is_gone(memory: Memory, basis: str | None) -> bool:
    return basis is not None and basis not in memory.view.mentions
