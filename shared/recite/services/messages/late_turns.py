"""A turn that arrives late changes what the next few mean, as a question does its reply. They are read again."""

from collections.abc import Iterable
from typing import NamedTuple

from recite.domain.spans import overlap
from recite.services.memory.ledger import Ledger
from recite.services.messages.mentions import read_message
from recite.services.messages.surroundings import Surroundings
from recite.services.runtime import Runtime
from recite.store.inbox_items import MessageItem, WriteItem, inbox, message_key, write_key
from recite.store.keys import Namespace
from recite.store.memory_items import MentionItem, PassageItem


class Revision(NamedTuple):
    passage: PassageItem
    mentions: list[MentionItem]


def read_again(runtime: Runtime, namespace: Namespace, around: Surroundings) -> list[Revision]:
    said, revisions = inbox(namespace.account, namespace.label), []
    for passage in (each for each in around.after if each.by_reader and runtime.reader):
        write = WriteItem.find(runtime.table, write_key(said, passage.event_id))
        message = MessageItem.find(runtime.table, message_key(said, passage.event_id, passage.position))
        # A message of several passages is long enough to be understood alone.
        if write and message and message.content.strip() == passage.text:
            revisions.append(Revision(passage, read_message(runtime, namespace, write, message, around)))
    return revisions


def revise(ledger: Ledger, revisions: Iterable[Revision]) -> list[MentionItem]:
    """Returns the new and changed mentions. A message is left alone once a person has changed its claims."""
    view, revised = ledger.memory.view, []
    for passage, read in revisions:
        old = ledger.mentions(each.key for each in view.mentions.of(passage.message_id or ""))
        if passage.sk not in view.passage_slots or any(view.claims[each.claim_id or ""].frozen for each in old):
            continue
        same = {_reading(each) for each in old} & {_reading(each) for each in read}
        new = [MentionItem.of(each.serialize()) for each in read if _reading(each) not in same]
        for item in (each for each in old if _reading(each) not in same):
            _replace(ledger, item, new)
        for item in new:
            ledger.put_mention(item)
        revised += new
    return revised


def _replace(ledger: Ledger, item: MentionItem, new: list[MentionItem]) -> None:
    """A claim that has no other evidence passes to the mention that takes this one's place, or else goes."""
    claim_id = item.claim_id or ""
    heir = next((each.key for each in ledger.graph.of(claim_id) if each.key != item.sk), None)
    successor = next((each for each in new if not each.claim_id and overlap(_span(each), _span(item))), None)
    ledger.remove_mentions([item.sk], heir)
    if heir is None and successor:
        successor.claim_id = claim_id
    elif heir is None:
        ledger.remove_history(claim_id)
        ledger.remove_claim(claim_id)


def _span(item: MentionItem) -> tuple[int, int]:
    return item.start, item.start + len(item.text)


def _reading(item: MentionItem) -> tuple[object, ...]:
    return _span(item), item.wording, *item.categories
