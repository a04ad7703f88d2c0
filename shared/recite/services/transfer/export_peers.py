"""Reads sessions, and each peer with its messages, claims and events, as records."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from recite.api.transfer.peers import (
    ClaimChangeRecord,
    ClaimRecord,
    Comparison,
    EchoRecord,
    EventRecord,
    Evidence,
    EvidenceRecord,
    LabelRecord,
    MessageRecord,
    Reason,
    SeatRecord,
    Stretch,
    WriteRecord,
)
from recite.api.transfer.records import Record
from recite.domain.access import Caller
from recite.services.memory.view import Memory, read_memory
from recite.services.messages.sessions import seen_by, sessions_of
from recite.services.runtime import Runtime
from recite.services.transfer.mention_keys import location_of
from recite.services.transfer.paging import Changed, Place, Room, Step, Taken, rows_after, rows_from
from recite.store.inbox_items import MESSAGE, SEAT, WRITE, MessageItem, SeatItem, WriteItem, inbox
from recite.store.job_items import JobItem, job_key
from recite.store.journal import settled_head
from recite.store.keys import Namespace, digest
from recite.store.label_items import LabelItem, MemberItem, label_key, member_key
from recite.store.log import read_head
from recite.store.memory_items import CLAIM, HISTORY, ClaimItem, HistoryItem, MentionItem
from recite.store.table import Table, read_prefix

ROWS_A_READ = 100
Positioned = Iterator[tuple[str, Record]]


def read_sessions(runtime: Runtime, caller: Caller, place: Place, room: Room) -> Taken:
    def sessions(after: str) -> Positioned:
        for label, row in rows_after(runtime.table, label_key(caller.account, "sessions", ""), after):
            yield label, LabelRecord.stored(LabelItem.of(row).fields, kind="session", id=label)

    return room.take([sessions], place)


def read_sessions_of_peer(runtime: Runtime, caller: Caller, place: Place, room: Room) -> Taken:
    """As the peer's own key sees them, since a session's metadata may be about others."""
    account, peer = caller.account, caller.peer_id or ""

    def sessions(after: str) -> Positioned:
        for name in sessions_of(runtime, account, peer):
            if name > after and (session := seen_by(runtime, account, peer, name)):
                yield name, LabelRecord.stored(dict(session), kind="session")

    return room.take([sessions], place)


def peer_names(runtime: Runtime, caller: Caller, after: str) -> Iterator[str]:
    if caller.peer_id is not None:
        return iter([] if after else [caller.peer_id])
    return (label for label, _ in rows_after(runtime.table, label_key(caller.account, "peers", ""), after))


def read_peer(runtime: Runtime, caller: Caller, place: Place, room: Room) -> Taken:
    """Claims only make sense together, so all of a peer's pages show one position of its memory."""
    table, peer = runtime.table, place.name or ""
    # The name may come from a cursor, which anyone can write.
    account = caller.reaching(peer).account
    label, said = LabelItem.find(table, label_key(account, "peers", peer)), inbox(account, digest(peer))

    def look(memory: Memory) -> Taken:
        seq, head = memory.head.seq, settled_head(table, said)
        gone = label is None or head.erasing or memory.head.erasing
        if place.seq not in (None, seq) or (gone and place.sent):
            raise Changed
        if label is None or gone:
            return Taken([], 0, None)
        newest = head.counts.get("written", 0) if place.written is None else place.written
        itself = LabelRecord.stored(label.fields, kind="peer", id=peer)
        steps: list[Step] = [
            lambda after: [] if after else [("sent", itself)],
            partial(_messages, table, said, newest),
            *(partial(step, memory, peer) for step in (_claims, _evidence, _echoes, _history)),
            partial(_events, memory, said, newest),
            partial(_seats, runtime, said, peer),
        ]
        taken = room.take(steps, place.model_copy(update={"seq": seq, "written": newest}))
        if read_head(table, memory.namespace).seq != seq:
            raise Changed
        return taken

    return read_memory(runtime, account, digest(peer), look)


def _messages(table: Table, said: Namespace, newest: int, after: str) -> Positioned:
    for write in map(WriteItem.of, rows_from(table, said.key(WRITE), after.partition("#")[0])):
        if write.written > newest:
            continue
        if write.event_id > after:
            yield write.event_id, WriteRecord.stored(write.fields)
        for message in map(MessageItem.of, read_prefix(table, said.key(f"{MESSAGE}{write.event_id}#"))):
            if (position := message.sk.removeprefix(MESSAGE)) > after:
                yield position, MessageRecord.stored(message.fields, event_id=write.event_id)


def _claims(memory: Memory, peer: str, after: str) -> Positioned:
    names = sorted(name for name in memory.view.claims if name > after)
    for start in range(0, len(names), ROWS_A_READ):
        claims = memory.fetch(ClaimItem, (CLAIM + name for name in names[start : start + ROWS_A_READ])).values()
        bases = memory.fetch(MentionItem, (claim.basis for claim in claims))
        for claim in claims:
            yield claim.id, ClaimRecord.stored(claim.fields, peer_id=peer, evidence=_cited(memory, bases[claim.basis]))


def _evidence(memory: Memory, peer: str, after: str) -> Positioned:
    bases = {claim.basis for claim in memory.view.claims.values()}
    keys = sorted(each.key for each in memory.view.mentions if each.key > after and each.key not in bases)
    for start in range(0, len(keys), ROWS_A_READ):
        for key, item in memory.fetch(MentionItem, keys[start : start + ROWS_A_READ]).items():
            yield key, EvidenceRecord.stored({}, peer_id=peer, claim_id=item.claim_id, evidence=_cited(memory, item))


def _echoes(memory: Memory, peer: str, after: str) -> Positioned:
    for echo in sorted(
        each for each in memory.view.echoes if each.key > after and each.mention in memory.view.mentions
    ):
        yield echo.key, EchoRecord.stored(echo._asdict(), peer_id=peer, of=location_of(echo.mention))


def _history(memory: Memory, peer: str, after: str) -> Positioned:
    for position, row in rows_after(memory.table, memory.namespace.key(HISTORY), after):
        fields, (claim_id, number) = HistoryItem.of(row).fields, position.split("#")
        fields |= {name: location_of(fields[name]) for name in ("prior_basis", "successor_basis") if fields[name]}
        if claim_id in memory.view.claims:
            yield position, ClaimChangeRecord.stored(fields, peer_id=peer, claim_id=claim_id, number=int(number))


def _events(memory: Memory, said: Namespace, newest: int, after: str) -> Positioned:
    table, facts = memory.table, memory.view.passage_facts.values
    unlinked = set(facts["written"][memory.view.passage_index.alive & ~facts["linked"]].tolist())
    writes = (WriteItem.of(row) for _, row in rows_after(table, said.key(WRITE), after))
    while batch := {job_key(said.account, write.event_id): write for write in islice(writes, ROWS_A_READ)}:
        jobs = table.batch_get(list(batch))
        # A write has no job while an import has yet to reach its event.
        for key in (key for key, write in batch.items() if key in jobs and write.written <= newest):
            yield key.sk, _event(JobItem.of(jobs[key]), batch[key].peer_id, batch[key].written not in unlinked)


def _seats(runtime: Runtime, said: Namespace, peer: str, after: str) -> Positioned:
    seated = {SeatItem.of(row).session_id for row in read_prefix(runtime.table, said.key(SEAT))}
    sessions = (session for session in sessions_of(runtime, said.account, peer) if session > after)
    while batch := {member_key(said.account, session, peer): session for session in islice(sessions, ROWS_A_READ)}:
        rows = runtime.table.batch_get(list(batch))
        for session, member in ((session, MemberItem.of(rows[key])) for key, session in batch.items() if key in rows):
            if not member.erasure and (member.joined_at is not None or session in seated):
                yield session, SeatRecord.stored(member.fields, session_id=session, metadata=member.metadata or {})


def _event(job: JobItem, peer: str, linked: bool) -> EventRecord:
    return EventRecord.stored(
        {"created_at": job.created_at, "warnings": job.warnings, "claim_ids": job.result.get("claim_ids", [])},
        peer_id=peer,
        event_id=job.id,
        linked=linked and job.status == "succeeded",
        status="queued" if job.unfinished else job.status,
        failure=Reason.stored(job.failure) if job.failure else None,
    )


def _cited(memory: Memory, item: MentionItem) -> Evidence:
    verdicts = sorted(each for each in item.verdicts.items() if each[0] in memory.view.mentions)
    comparisons = [Comparison(earlier=location_of(key), verdict=verdict) for key, verdict in verdicts]
    return Evidence.stored(
        item.fields,
        at=location_of(item.sk),
        comparisons=comparisons,
        carried=[Stretch.stored(each._asdict()) for each in item.mention().carried],
    )
