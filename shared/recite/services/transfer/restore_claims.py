"""Restores a peer's claims with their evidence and history. A claim that is here already stays as it is."""

from collections.abc import Callable
from functools import cache

from recite.api.transfer.peers import (
    ClaimChangeRecord,
    ClaimRecord,
    EchoRecord,
    EvidenceRecord,
    MessageRecord,
    WriteRecord,
    check_citation,
    is_blanked,
)
from recite.api.transfer.records import Imported
from recite.services.memory.ledger import Ledger
from recite.services.memory.view import Memory, write_memory
from recite.services.transfer.blanking import BLANKED, blanked, blanked_evidence
from recite.services.transfer.import_call import ImportCall
from recite.services.transfer.mention_keys import mention_key
from recite.services.transfer.restore_writes import require_own_claims
from recite.store.inbox_items import MessageItem, WriteItem, inbox, message_key, write_key
from recite.store.journal import settled_head
from recite.store.keys import digest
from recite.store.log import Change
from recite.store.memory_items import (
    ClaimItem,
    ClaimPointer,
    HistoryItem,
    MentionItem,
    claim_key,
    claim_pointer_key,
    echo_item,
    history_key,
)
from recite.store.table import Key
from recite.text.credentials import mask_credentials
from recite.text.metadata import mask_metadata

Cites = ClaimRecord | EvidenceRecord
DIVERGED = "claims, with their evidence and history, that have another state here"


def restore_claims(call: ImportCall, records: list[Cites | ClaimChangeRecord]) -> Imported:
    peer_id, embed = records[0].peer_id, cache(call.runtime.embed)

    def decide(memory: Memory, change: Change) -> Imported:
        require_own_claims(call, peer_id, {each.id: each for each in records if isinstance(each, ClaimRecord)})
        restorer = _Restorer(call, memory, change, records, embed)
        for record in records:
            restorer.restore(record)
        return restorer.tally

    return write_memory(call.runtime, call.caller.account, digest(peer_id), decide)


def restore_echoes(call: ImportCall, records: list[EchoRecord]) -> Imported:
    def decide(memory: Memory, change: Change) -> Imported:
        tally = call.tally(len(records))
        for record in records:
            mention = mention_key(memory.namespace, record.of)
            item = echo_item(memory.namespace, mention, record.message_id, record.start, record.end, record.session)
            if mention not in memory.view.mentions:
                tally.skip(DIVERGED)
            elif any(echo.key == item.sk for echo in memory.view.echoes.of(record.message_id)):
                tally.present += 1
            else:
                change.put(item)
                tally.added += 1
        return tally

    return write_memory(call.runtime, call.caller.account, digest(records[0].peer_id), decide)


class _Restorer:
    def __init__(
        self,
        call: ImportCall,
        memory: Memory,
        change: Change,
        records: list[Cites | ClaimChangeRecord],
        embed: Callable[[str], bytes | None],
    ) -> None:
        self.tally = call.tally(len(records))
        self._memory, self._change, self._namespace = memory, change, memory.namespace
        self._inbox = inbox(call.caller.account, memory.namespace.label)
        self._ledger = Ledger(call.runtime, memory, change, records[0].peer_id, embed)
        settled_head(memory.table, self._inbox)
        self._rows = memory.table.batch_get(list({key for record in records for key in self._needs(record)}))
        self._claims = {row["id"]["S"]: ClaimItem.of(row) for key, row in self._rows.items() if "basis" in row}

    def restore(self, record: Cites | ClaimChangeRecord) -> None:
        if isinstance(record, ClaimChangeRecord):
            self._restore_change(record)
        elif isinstance(record, EvidenceRecord):
            self._restore_evidence(record)
        else:
            self._restore_claim(record)

    def _restore_claim(self, record: ClaimRecord) -> None:
        if record.id in self._claims and self._claims[record.id].revision == record.revision:
            self.tally.present += 1
        elif record.id in self._claims or self._has_mention(record) or not self._is_awaited(record):
            self.tally.skip(DIVERGED)
        else:
            fields = record.model_dump(exclude={"kind", "evidence"})
            claim = self._claims[record.id] = ClaimItem.at(claim_key(self._namespace, record.id), **fields)
            self._ledger.reword(claim, self._add_mention(record, claim.id))
            self._change.put(claim)
            if not claim.earlier_wording_of:
                pointer = claim_pointer_key(self._namespace.account, claim.id)
                self._change.put(ClaimPointer.at(pointer, peer=self._namespace.label))

    def _restore_evidence(self, record: EvidenceRecord) -> None:
        if self._has_mention(record):
            self.tally.present += 1
        elif not self._is_awaited(record) or record.claim_id not in self._claims:
            self.tally.skip(DIVERGED)
        else:
            self._add_mention(record, record.claim_id)

    def _restore_change(self, record: ClaimChangeRecord) -> None:
        key, claim = history_key(self._namespace, record.claim_id, record.number), self._claims.get(record.claim_id)
        if key in self._rows or key in self._change.writes:
            self.tally.present += 1
        elif claim is None or record.number > claim.changes:
            self.tally.skip(DIVERGED)
        else:
            entry = HistoryItem.at(key, **record.model_dump(exclude={"kind", "peer_id", "claim_id", "number"}))
            entry.prior_basis, entry.successor_basis = (
                mention_key(self._namespace, spot) if spot else None
                for spot in (record.prior_basis, record.successor_basis)
            )
            entry.prior_claim = self._as_stored(entry.prior_claim, entry.prior_basis)
            entry.successor_claim = self._as_stored(entry.successor_claim, entry.successor_basis)
            entry.reason = entry.reason and mask_credentials(entry.reason)[0]
            self._change.put(entry)
            self.tally.added += 1

    def _as_stored(self, words: str | None, basis: str | None) -> str | None:
        """History repeats a mention's words, and must not keep a credential that was overwritten there."""
        row = self._rows.get(self._namespace.key(basis)) if basis else None
        stored = MentionItem.of(row).wording if row else ""
        return words and (stored if is_blanked(stored, words) else words if row else blanked(words))

    def _needs(self, record: Cites | ClaimChangeRecord) -> list[Key]:
        claim = claim_key(self._namespace, record.id if isinstance(record, ClaimRecord) else record.claim_id)
        if isinstance(record, ClaimChangeRecord):
            spots = filter(None, (record.prior_basis, record.successor_basis))
            bases = (self._namespace.key(mention_key(self._namespace, spot)) for spot in spots)
            return [claim, history_key(self._namespace, record.claim_id, record.number), *bases]
        return [claim, *self._cited(record)]

    def _cited(self, record: Cites) -> tuple[Key, Key]:
        cited = record.evidence
        return write_key(self._inbox, cited.event_id), message_key(self._inbox, cited.event_id, cited.position)

    def _has_mention(self, record: Cites) -> bool:
        key = mention_key(self._namespace, record.evidence.at)
        return key in self._memory.view.mentions or self._namespace.key(key) in self._change.writes

    def _is_awaited(self, record: Cites) -> bool:
        """Checks the citation. A write that has its event here derives its own claims, and takes no others."""
        if not record.evidence.at.in_message:
            return True
        write_row, message_row = map(self._rows.get, self._cited(record))
        write = WriteItem.of(write_row) if write_row else None
        if write and not write.awaits_event:
            return False
        message = MessageRecord.stored(MessageItem.of(message_row).fields) if message_row else None
        check_citation(record, WriteRecord.stored(write.fields) if write else None, message)
        # An erasure removes the write first, so this keeps the import from bringing its words back.
        if write and write.check_unchanged() not in self._change.guarded:
            self._change.guarded.append(write.check_unchanged())
        return True

    def _add_mention(self, record: Cites, claim_id: str) -> MentionItem:
        row = self._rows.get(self._cited(record)[1]) if record.evidence.at.in_message else None
        cited = blanked_evidence(record.evidence, MessageItem.of(row).content if row else None)
        if cited.text != record.evidence.text:
            self.tally.notice(BLANKED)
        item = MentionItem.at(
            self._namespace.key(mention_key(self._namespace, cited.at)),
            **cited.model_dump(exclude={"at", "metadata", "comparisons", "carried"}),
            carried=[(each.message_id, each.start, each.end) for each in cited.carried],
            verdicts={mention_key(self._namespace, each.earlier): each.verdict for each in cited.comparisons},
            metadata=mask_metadata(cited.metadata),
            message_id=cited.at.origin if cited.at.in_message else None,
            start=cited.at.start,
            claim_id=claim_id,
        )
        self._change.put(item)
        self._rows[item.address] = item.serialize()
        self.tally.added += 1
        return item
