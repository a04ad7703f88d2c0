"""What was derived for a peer: passages to search, mentions, the claims that they make up, echoes, and history."""

from pynamodb.attributes import BooleanAttribute, UnicodeAttribute

from recite.domain.carrying import Carried
from recite.domain.echoes import Echo
from recite.domain.mentions import Mention, Stance
from recite.store.item import Integer, Item, Json, OptionalBytes, OptionalInteger, OptionalText
from recite.store.keys import Namespace, account_partition, digest, ordered
from recite.store.log import INDEXED
from recite.store.table import Key

PASSAGE = INDEXED + "passage#"
MENTION = INDEXED + "mention#"
CLAIM = INDEXED + "claim#"
ECHO = INDEXED + "echo#"
ATTACHMENT = INDEXED + "attachment#"
HISTORY = "history#"


def memory(account: str, peer: str) -> Namespace:
    """`peer` is the hash of its label."""
    return Namespace(account, "memory", peer)


class Quote(Item):
    """A stretch of a message, with where and when it was said."""

    message_id = OptionalText()
    event_id = UnicodeAttribute()
    session_id = OptionalText()
    agent_id = OptionalText()
    speaker = OptionalText()
    said_at = Integer()
    utc_offset = Integer(default=0)
    """The speaker's, in seconds. It decides which day `said_at` was."""
    position = Integer(default=0)
    """Of the message in its write."""
    start = Integer()
    text = UnicodeAttribute()


class PassageItem(Quote):
    role = UnicodeAttribute()
    written = Integer()
    sentences = Json()
    """Spans within `text`."""
    source_label = OptionalText()
    """Set on a passage of a source: its filename or URL."""
    page = OptionalInteger()
    held = BooleanAttribute(default=False)
    """Quarantined: searched only to say that something is withheld."""
    linked = BooleanAttribute(default=False)
    """Whether its echoes are stored. If not, as in format 1 until a reindex, reads guess them by their words."""
    imported = BooleanAttribute(default=False)
    by_reader = BooleanAttribute(default=False)
    """Whether the reader derived its message's claims, and so may again if an earlier turn arrives late."""
    model = OptionalText()
    vectors = OptionalBytes()


class MentionItem(Quote):
    """A claim's evidence. Each is a row of its own, so a claim can have any amount."""

    claim_id = OptionalText()
    content = OptionalText()
    """The statement's words, where they are not `text`."""
    authority = UnicodeAttribute()
    group = UnicodeAttribute()
    identity = UnicodeAttribute()
    value = Json(default=list)
    negated = BooleanAttribute(default=False)
    happened_at = OptionalInteger()
    categories = Json(default=list)
    metadata = Json(default=dict)
    metadata_of = OptionalText()
    """The event whose write holds the metadata, where that is too large to copy to every claim."""
    deterministic = BooleanAttribute(default=True)
    compared = BooleanAttribute(default=False)
    """Whether the reader places it among the others, rather than its group and value."""
    verdicts = Json(default=dict)
    """By the key of each earlier mention that it was compared with. A correction's may name later ones."""
    carried = Json(default=list)
    place = OptionalInteger()
    """A correction's: where the words that it corrects start, which orders it among that message's mentions."""
    void = BooleanAttribute(default=False)

    @property
    def wording(self) -> str:
        return self.content or self.text

    @property
    def statement(self) -> str:
        """The wording without the date that code added to it."""
        is_dated = self.happened_at is not None and (self.content or "").endswith(")")
        return (is_dated and self.wording.rpartition(" (")[0]) or self.wording

    def mention(self) -> Mention:
        return Mention(
            said_at=self.said_at,
            event_id=self.event_id,
            position=self.position,
            start=self.place or self.start,
            end=self.start + len(self.text),
            key=self.sk,
            message_id=self.message_id,
            claim_id=self.claim_id,
            group=self.group,
            identity=self.identity,
            stance=Stance(frozenset(self.value), self.negated),
            session=self.session_id and digest(self.session_id),
            agent=self.agent_id and digest(self.agent_id),
            links=tuple(sorted(link for link in self.verdicts.items() if link[1] != "holds")),
            carried=tuple(map(Carried._make, self.carried)),
            void=self.void,
        )


def quote_key(namespace: Namespace, kind: str, origin: str, start: int) -> Key:
    return namespace.key(f"{kind}{origin}#{start:09d}")


class EchoItem(Item):
    """A stretch of a message that repeats a mention, and is hidden while that mention's claim is retired."""

    mention = UnicodeAttribute()
    message_id = UnicodeAttribute()
    start = Integer()
    end = Integer()
    session = UnicodeAttribute()
    """The hash of the label of the message's session."""

    def echo(self) -> Echo:
        return Echo(self.sk, self.mention, self.message_id, self.start, self.end, self.session)


def echo_item(namespace: Namespace, mention: str, message_id: str, start: int, end: int, session: str) -> EchoItem:
    key = namespace.key(f"{ECHO}{message_id}#{start:09d}#{mention.removeprefix(MENTION)}")
    return EchoItem.at(key, mention=mention, message_id=message_id, start=start, end=end, session=session)


class AttachmentItem(Item):
    """Makes a source evidence for the peer."""

    source_id = UnicodeAttribute()
    session_id = UnicodeAttribute()
    said_at = Integer()


def attachment_key(namespace: Namespace, event_id: str, source_id: str) -> Key:
    return namespace.key(f"{ATTACHMENT}{event_id}#{source_id}")


class ClaimItem(Item):
    id = UnicodeAttribute()
    peer_id = UnicodeAttribute()
    basis = UnicodeAttribute()
    """The sort key of the mention that the fields down to `vectors` were taken from."""
    content = UnicodeAttribute()
    authority = UnicodeAttribute()
    session_id = OptionalText()
    agent_id = OptionalText()
    speaker = OptionalText()
    metadata = Json(default=dict)
    metadata_of = OptionalText()
    categories = Json(default=list)
    valid_at = Integer()
    utc_offset = Integer(default=0)
    """In seconds: that with which `valid_at` falls on the day that the speaker meant."""
    said_at = Integer()
    model = OptionalText()
    vectors = OptionalBytes()

    state = UnicodeAttribute(default="current")
    invalid_at = OptionalInteger()
    unreviewed = BooleanAttribute(default=False)
    frozen = BooleanAttribute(default=False)
    """Retired by a person, so no later message changes it."""
    earlier_wording_of = OptionalText()
    """Set on the record of what a corrected claim said before. `as_of` finds it for as long as it was true."""
    created_at = Integer()
    updated_at = Integer()
    revision = UnicodeAttribute()
    changes = Integer(default=0)


def claim_key(namespace: Namespace, claim_id: str) -> Key:
    return namespace.key(CLAIM + claim_id)


class HistoryItem(Item):
    revision = UnicodeAttribute()
    """The claim's revision after this change."""
    event = UnicodeAttribute()
    prior_claim = OptionalText()
    successor_claim = OptionalText()
    prior_basis = OptionalText()
    successor_basis = OptionalText()
    """With `prior_basis`, the mentions whose words these are. Erasing a mention erases its words here too."""
    valid_at = Integer()
    invalid_at = OptionalInteger()
    created_at = Integer()
    deterministic = BooleanAttribute(default=True)
    reason = OptionalText()
    actor = OptionalText()
    """The id of the key that made the change."""
    request = OptionalText()
    """A hash of the request that made the change, by which its retry is recognised."""
    state = OptionalText()
    """As a correction left the claim, for the receipt of that retry."""


def history_key(namespace: Namespace, claim_id: str, number: int) -> Key:
    return namespace.key(f"{HISTORY}{claim_id}#{ordered(number)}")


class ClaimPointer(Item):
    peer = UnicodeAttribute()


def claim_pointer_key(account: str, claim_id: str) -> Key:
    return Key(account_partition(account, "claims"), claim_id)
