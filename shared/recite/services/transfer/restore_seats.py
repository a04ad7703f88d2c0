"""Restores a peer's place in a session, so that its own key sees the session as it did before."""

from recite.api.transfer.peers import SeatRecord
from recite.api.transfer.records import Imported
from recite.services.messages.labels import labels_for_write
from recite.services.transfer.import_call import ImportCall
from recite.store.contention import retry_on_conflict
from recite.store.inbox_items import inbox, seat
from recite.store.journal import commit, settled_head
from recite.store.keys import digest
from recite.store.label_items import LabelItem, MemberItem, label_key, member_key
from recite.store.log import Change
from recite.text.metadata import mask_metadata


@retry_on_conflict
def restore_seat(call: ImportCall, records: list[SeatRecord]) -> Imported:
    (record,), table, account = records, call.runtime.table, call.caller.account
    said = inbox(account, digest(record.peer_id))
    head, place = settled_head(table, said), seat(account, record.peer_id, record.session_id)
    key = member_key(account, record.session_id, record.peer_id)
    member = MemberItem.find(table, key) or MemberItem.at(key, peer_id=record.peer_id)
    if member.joined_at is not None or table.get(place.address):
        return call.tally(1, present=1)
    labels = labels_for_write(call.runtime, account, record.peer_id, record.session_id)
    change = Change(guarded=[action for action in labels if action.key != key])
    if record.joined_at is not None:
        member.joined_at, member.metadata = record.joined_at, mask_metadata(record.metadata)
        label = LabelItem.find(table, label_key(account, "sessions", record.session_id))
        # They are the peer's words, so they must go when it is erased.
        if label and label.metadata and label.metadata == member.metadata and not label.creator:
            label.creator = said.label
            change.guarded.append(label.put_if_unchanged())
    change.put(place, member)
    commit(table, said, head, change, logged=False)
    return call.tally(1, added=1)
