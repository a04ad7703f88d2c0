"""A stated claim supersedes the claims that its write names, whatever the reader makes of them."""

from collections.abc import Collection, Iterator

from recite.domain.errors import NotFound
from recite.services.memory.ledger import REASONS, Ledger
from recite.services.memory.scope import opposed
from recite.services.runtime import Runtime
from recite.store.inbox_items import MESSAGE, MessageItem
from recite.store.job_items import JobPointer, busy_key
from recite.store.journal import settled_head
from recite.store.keys import Namespace
from recite.store.memory_items import MentionItem, claim_key, memory
from recite.store.table import Table, read_prefix


def require_claims(runtime: Runtime, said: Namespace, claim_ids: list[str]) -> None:
    """A claim that a receipt has promised counts too, since a peer's writes are derived in order."""
    if missing := _not_derived(runtime.table, said, claim_ids):
        # Its job may end between the two reads, so the claims are read once more.
        missing = _not_derived(runtime.table, said, missing - set(_promised(runtime.table, said)))
    if missing:
        place = min(map(claim_ids.index, missing))
        raise NotFound(f"replaces[{place}] is not a claim of this peer. Nothing was stored.")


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


def _not_derived(table: Table, said: Namespace, claim_ids: Collection[str]) -> set[str]:
    if not claim_ids:
        return set()
    derived = memory(said.account, said.label)
    settled_head(table, derived)
    keys = {claim_key(derived, name): name for name in claim_ids}
    return {keys[key] for key in keys.keys() - table.batch_get(list(keys)).keys()}


def _promised(table: Table, said: Namespace) -> Iterator[str]:
    for job in map(JobPointer.of, read_prefix(table, busy_key(said.account, said.label, ""))):
        messages = map(MessageItem.of, read_prefix(table, said.key(f"{MESSAGE}{job.job_id}#")))
        yield from (message.claim_id for message in messages if message.claim_id)
