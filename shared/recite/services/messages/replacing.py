"""A stated claim supersedes the claims that its write names, whatever the reader makes of them."""

from recite.services.memory.ledger import REASONS, Ledger
from recite.services.memory.scope import opposed
from recite.store.memory_items import MentionItem


def replaced_by(ledger: Ledger, claim_ids: list[str]) -> list[str]:
    """Those that have not been erased or retired since the write was accepted."""
    claims = ledger.memory.view.claims
    return [name for name in dict.fromkeys(claim_ids) if name in claims and not claims[name].frozen]


def supersede(ledger: Ledger, claim_ids: list[str], new: MentionItem) -> None:
    """A link does it where it can, so the old claim stays in the past as any other superseded one does."""
    view = ledger.memory.view
    for name in claim_ids:
        ended = [name]
        if later := [each.key for each in view.mentions.of(name) if each.said_at >= new.said_at]:
            # Words that are dated later would end the new claim. What they had ended stays so.
            ended += opposed(view, name)
            ledger.void(later)
        bases = (view.mentions[view.claims[each].basis] for each in ended)
        new.verdicts |= {each.key: "replaces" for each in bases if each.said_at < new.said_at}
    # The reader must not revise these links when an earlier message arrives late.
    new.compared = False
    ledger.put_mention(new)

    runs = ledger.runs(ledger.graph.connected([new.sk]))
    linked = {run.claim_id for run in runs if run.state == "superseded"}
    # A link cannot end a claim that is dated later or has the same words.
    for claim in (ledger.claim(name) for name in claim_ids if name not in linked):
        ledger.retire(claim, "superseded", max(claim.said_at, new.said_at))
        ledger.record(
            claim, "UPDATE", reason=REASONS["superseded"], successor_claim=new.wording, successor_basis=new.sk
        )
