"""Retires claims on a person's word, which no later message undoes."""

from recite.domain.clock import is_in_future
from recite.services.claims.twins import twins_of
from recite.services.memory.ledger import Ledger
from recite.store.memory_items import ClaimItem


def withdraw(ledger: Ledger, claim: ClaimItem) -> None:
    """What it superseded stays so, unless it was dated in the future and so has yet to supersede anything."""
    view = ledger.memory.view
    wordings = [name for name, each in view.claims.items() if each.earlier_wording_of == claim.id]
    for each in (claim, *map(ledger.claim, wordings)):
        ledger.retire(each, "withdrawn", ledger.now)
        ledger.void(said.key for said in view.mentions.of(each.id) if is_in_future(said.said_at, ledger.now))


def withdraw_twins(ledger: Ledger, claim: ClaimItem, reason: str) -> list[str]:
    twins = twins_of(ledger.memory, claim)
    for twin in map(ledger.claim, twins):
        withdraw(ledger, twin)
        ledger.record(twin, "DELETE", reason=reason)
    return twins
