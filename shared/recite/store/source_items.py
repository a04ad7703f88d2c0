"""An account's documents: a record of each, its blobs, and the namespaces in which their passages are searched.

The shared ones have one namespace, and each peer's private ones another. No row of a private source lies where a
release without them would look.
"""

import unicodedata
from urllib.parse import unquote

from pynamodb.attributes import BooleanAttribute, UnicodeAttribute

from recite.store.blobs import blob_prefix
from recite.store.item import FORMAT, Integer, Item, Json, OptionalInteger, OptionalText
from recite.store.keys import Namespace, account_partition, digest, ordered
from recite.store.log import INDEXED
from recite.store.table import Key

RECORD = "source#"
LISTED_JOB = "job#"
PUBLISHED = INDEXED + "published#"
ALIAS = INDEXED + "alias#"
PRIVATE = "private#"
HAS_PRIVATE = "private_sources"
"""A count on the head of a peer's memory, set once the peer has had a private source."""


def sources(account: str, peer: str | None = None) -> Namespace:
    """A passage's `session_id` here is the id of its source, so a scope's sessions select sources.

    With `peer`, the hash of a label, these are that peer's private sources.
    """
    return Namespace(account, "sources", peer or "sources")


def sources_target(peer: str | None) -> str:
    """The sources of a namespace share one log, so their jobs take turns."""
    return f"sources-{peer}" if peer else "sources"


def of_peer(peer: str) -> str:
    """Leads the rows by which one peer's private sources, documents and jobs are found."""
    return f"peer#{peer}#"


def records_partition(account: str) -> str:
    return account_partition(account, "sources")


class PublishedItem(Item):
    """Written after a source's last passage. No passage is searched without it."""

    metadata = Json(default=dict)
    lineage = OptionalText()


class SourceItem(Item):
    """Its id is also that of the job that ingests it."""

    id = UnicodeAttribute()
    origin = UnicodeAttribute()
    """`file` or `url`."""
    label = UnicodeAttribute()
    """The filename or the URL."""
    content_type = OptionalText()
    upload_id = OptionalText()
    """Names the blob in which a file waits for its job."""
    dated_at = Integer()
    created_at = Integer()
    idempotency = OptionalText()
    peer_id = OptionalText()
    metadata = Json(default=dict)
    content_hash = OptionalText()

    document_id = OptionalText()
    version = OptionalInteger()
    """Orders the sources of one document. It is close to the time at which this one was accepted."""
    lineage = OptionalText()
    """Handed from each served version to the next. The aliases of the replaced ones name it."""
    imported = BooleanAttribute(default=False)
    aliases = Json(default=list)
    """The ids that an imported source had replaced, until it is served."""

    awaited_characters = OptionalInteger()
    """Set while an import is still sending the text."""
    characters = OptionalInteger()
    """Set, with the fields down to `quarantine`, once the extracted text is in its blob."""
    file_type = OptionalText()
    guessed_encoding = OptionalText()
    size = OptionalInteger()
    paged = BooleanAttribute(default=False)
    """Whether a blank line in the text ends each page, and nothing else."""
    masked = Integer(default=0)
    """How many credentials the text held."""
    quarantine = OptionalText()
    """The reason, until someone releases the source."""

    indexed = BooleanAttribute(default=True)
    """False only where it is certain that no passage was written."""
    passages = Integer(default=0)
    ready = BooleanAttribute(default=False)
    """Its job has succeeded."""
    erasure = OptionalText()
    """The job that is erasing it."""

    @property
    def readable(self) -> bool:
        return self.ready and self.erasure is None

    @property
    def account(self) -> str:
        return unquote(self.pk.partition("#")[0])

    @property
    def peer(self) -> str | None:
        return self.peer_id and digest(self.peer_id)

    @property
    def library(self) -> Namespace:
        return sources(self.account, self.peer)

    def listings(self) -> list[Key]:
        """The empty row by which a private source is found from its peer."""
        return [Key(self.pk, of_peer(self.peer) + RECORD + self.id)] if self.peer else []

    def published(self) -> PublishedItem:
        return PublishedItem.at(published_key(self.library, self.id), metadata=self.metadata, lineage=self.lineage)


class DocumentItem(Item):
    """Orders the sources that share a documentId. It lasts as long as any of them."""

    versions = Json(default=dict)
    """The version of each, by its id."""
    serving = OptionalText()
    served = Integer(default=0)
    """The latest version that succeeded. No earlier one is served after it."""


def new_source(account: str, source_id: str, peer_id: str | None, **attributes: object) -> SourceItem:
    key = source_key(account, source_id, private=peer_id is not None)
    source = SourceItem.at(key, id=source_id, peer_id=peer_id, **attributes)
    source.format = FORMAT if peer_id else source.format
    return source


def source_key(account: str, source_id: str, *, private: bool = False) -> Key:
    return Key(records_partition(account), (PRIVATE if private else "") + RECORD + source_id)


def document_key(account: str, peer: str | None, document_id: str) -> Key:
    """File systems differ in how they write the accents of one path."""
    name = digest(unicodedata.normalize("NFC", document_id))
    return Key(records_partition(account), f"{of_peer(peer) if peer else ''}document#{name}")


def replay_key(document: Key, key_hash: str) -> Key:
    """An empty row, which names the idempotency record of a version that is gone."""
    return Key(document.pk, f"{document.sk}#replay#{key_hash}")


def published_key(library: Namespace, source_id: str) -> Key:
    return library.key(PUBLISHED + source_id)


def alias_key(library: Namespace, lineage: str, source_id: str) -> Key:
    """An empty row, by which whoever holds the id of a replaced source finds the one that is served."""
    return library.key(f"{ALIAS}{lineage}#{source_id}")


def listed_job_key(account: str, created_at: int, job_id: str, shelf: str = "") -> Key:
    """An empty row, by which ingest jobs are listed in order."""
    return Key(records_partition(account), f"{shelf}{LISTED_JOB}{ordered(created_at)}#{job_id}")


def source_blobs(account: str, source_id: str) -> str:
    return f"{blob_prefix(account)}sources/{source_id}/"


def text_blob(account: str, source_id: str) -> str:
    """The extracted text, masked, in UTF-8."""
    return source_blobs(account, source_id) + "text"


def original_blob(account: str, source_id: str) -> str:
    """Absent if the file held a credential."""
    return source_blobs(account, source_id) + "original"
