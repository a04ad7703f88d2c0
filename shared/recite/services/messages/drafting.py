"""Works out the rows of a write from its screened messages, and what its caller is told of each."""

from collections import defaultdict
from dataclasses import dataclass, field

from recite.api.v1.basics import to_ms
from recite.api.v1.new_message import NewMessage
from recite.domain.clock import HOUR, is_in_future, utc_offset_of
from recite.services.memory.identifiers import new_id
from recite.services.messages.repeats import Earlier
from recite.services.messages.screening import ScreenedMessage
from recite.store.inbox_items import MessageItem, WriteItem, message_key
from recite.store.keys import Namespace

IN_FUTURE = (
    "created_at is in the future, so nothing said before then can change these claims. "
    "If that is a mistake, withdraw them, or correct them with the right valid_at."
)
LEFT_OUT = "Only text is stored, so parts of {places} were left out: {kinds}."
EMPTY = "Nothing was stored of {places}, for lack of text."
CHANGED = "The id of {places} is that of an earlier message with other words. The new words were not stored."
HELD = "The id of {places} is that of a message whose event failed or was quarantined. Retry, release or discard it."
# An export takes warnings of up to 250 characters.
PLACES_NAMED, KINDS_NAMED = 3, 3


@dataclass
class Draft:
    messages: list[MessageItem] = field(default_factory=list)
    """Those that are new."""
    answers: list[MessageItem | None] = field(default_factory=list)
    """What stands for each message of the request."""
    repeated: list[int] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    quarantine: str | None = None


def draft(
    said: Namespace, write: WriteItem, screened: list[ScreenedMessage], known: dict[str, Earlier], now: int
) -> Draft:
    """`write` has the date of the messages that have none."""
    result, known, kinds = Draft(), dict(known), set[str]()
    remarks: dict[str, list[int]] = defaultdict(list)
    for place, each in enumerate(screened):
        if earlier := known.get(each.id_hash or ""):
            result.answers.append(earlier.message)
            result.repeated.append(place)
            if earlier.message.content != each.utterances[-1].content:
                remarks[CHANGED].append(place)
            if earlier.job and earlier.job.status in ("failed", "quarantined"):
                remarks[HELD].append(place)
            continue
        items = _items(said, write, each, place, result.messages)
        result.messages += items
        result.answers.append(items[-1] if items else None)
        if each.id_hash:
            items[-1].id_hash, known[each.id_hash] = each.id_hash, Earlier(items[-1])
        if each.was_masked:
            result.warnings.append(f"A credential in messages[{place}] was masked.")
        if each.quarantine and not result.quarantine:
            result.quarantine = f"messages[{place}]: {each.quarantine}"
        if each.given.left_out or not items:
            remarks[LEFT_OUT if each.given.left_out else EMPTY].append(place)
            kinds |= each.given.left_out

    named = _some(sorted(kinds), KINDS_NAMED)
    for sentence, places in remarks.items():
        where = _some([f"messages[{place}]" for place in places], PLACES_NAMED)
        result.warnings.append(sentence.format(places=where, kinds=named)[:250])
    if any(is_in_future(message.said_at, now) for message in result.messages):
        result.warnings.append(IN_FUTURE)
    return result


def _items(
    said: Namespace, write: WriteItem, message: ScreenedMessage, place: int, before: list[MessageItem]
) -> list[MessageItem]:
    said_at, utc_offset = _date(write, message.given, before)
    return [
        MessageItem.at(
            message_key(said, write.event_id, position),
            id=new_id("msg"),
            position=position,
            place=None if place == position else place,
            peer_id=write.peer_id,
            said_at=said_at,
            utc_offset=None if utc_offset == write.utc_offset else utc_offset,
            claim_id=new_id("mem") if utterance.role == "user" and not write.infer else None,
            **utterance._asdict(),
        )
        for position, utterance in enumerate(message.utterances, len(before))
    ]


def _date(write: WriteItem, message: NewMessage, before: list[MessageItem]) -> tuple[int, int]:
    if message.created_at is None:
        return write.said_at, write.utc_offset
    own = to_ms(message.created_at)
    # A response is stamped as it begins, and an undated question as it is recorded, which is later.
    if message.is_response and before and 0 < before[-1].said_at - own < HOUR:
        return before[-1].said_at, write.utc_offset_of(before[-1])
    return own, utc_offset_of(message.created_at)


def _some(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
