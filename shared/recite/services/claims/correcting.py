"""Gives a claim new words: in its old place in time, or from a given date on."""

from datetime import datetime

from recite.api.v1.basics import to_ms
from recite.domain.candidates import Candidate
from recite.domain.clock import utc_offset_of
from recite.services.claims.retiring import withdraw_twins
from recite.services.memory.comparing import compare
from recite.services.memory.echoing import link_claims
from recite.services.memory.identifiers import new_id
from recite.services.memory.ledger import Ledger
from recite.services.memory.models import Models
from recite.services.memory.scope import opposed
from recite.services.memory.statements import mention_of
from recite.store.memory_items import ClaimItem, MentionItem, claim_key

WHERE = ("session_id", "agent_id", "speaker", "metadata", "metadata_of")
WHEN = ("said_at", "utc_offset", "event_id", "position", "happened_at")


def correct(models: Models, ledger: Ledger, claim: ClaimItem, words: Candidate, since: datetime | None) -> None:
    view = ledger.memory.view
    mention = _correction(ledger, claim, words, since)
    clashing = [view.claims[name].basis for name in opposed(view, claim.id)]
    twins = withdraw_twins(ledger, claim, "A claim that said the same was corrected.")
    old = [each for name in (claim.id, *twins) for each in view.mentions.of(name)]
    _keep_earlier_wording(ledger, claim, mention.said_at)
    ledger.void(each.key for each in old if each.said_at >= mention.said_at)

    ledger.put_mention(mention)
    compare(models, ledger, [mention], without=[claim.id, *twins])
    # It clashes with all that the old words did, whatever the reader makes of it now or later.
    mention.verdicts |= {key: "replaces" for key in clashing if mention.verdicts.get(key) != "same"}
    mention.compared = False
    ledger.put_mention(mention)
    ledger.reword(claim, mention)
    link_claims(models, ledger, [mention.sk])

    claim.unreviewed, claim.frozen = True, claim.frozen and since is None
    for run in ledger.runs(ledger.graph.connected([mention.sk])):
        if run.claim_id == claim.id:
            claim.state, claim.invalid_at = run.state, run.invalid_at


def _correction(ledger: Ledger, claim: ClaimItem, words: Candidate, since: datetime | None) -> MentionItem:
    (basis,), origin = ledger.mentions([claim.basis]), new_id("rev")
    mention = mention_of(ledger.memory.namespace, origin, words.content, words, event_id=origin)
    mention.claim_id, mention.authority, mention.compared = claim.id, "correction_memory", True
    for name in WHERE if since else WHERE + WHEN:
        setattr(mention, name, getattr(basis, name))
    if since:
        mention.said_at, mention.utc_offset = to_ms(since), utc_offset_of(since)
    else:
        mention.place = basis.mention().start
    return mention


def _keep_earlier_wording(ledger: Ledger, claim: ClaimItem, until: int) -> None:
    """Move the old words and their evidence to a retired record, which keeps them out of excerpts."""
    earlier = ClaimItem.of(claim.serialize())
    earlier.id, earlier.earlier_wording_of = new_id("mem"), claim.id
    earlier.sk = claim_key(ledger.memory.namespace, earlier.id).sk
    until = max(until, claim.said_at)
    earlier.invalid_at = until if claim.invalid_at is None else min(until, claim.invalid_at)
    ledger.retire(earlier, "superseded", until)
    for mention in ledger.mentions(each.key for each in ledger.memory.view.mentions.of(claim.id)):
        mention.claim_id = earlier.id
        ledger.put_mention(mention)
