"""An account's documents: a record of each, its blobs, and one namespace in which all their passages are searched."""

from pynamodb.attributes import BooleanAttribute, UnicodeAttribute

from recite.store.blobs import blob_prefix
from recite.store.item import Integer, Item, OptionalInteger, OptionalText
from recite.store.keys import Namespace, account_partition, ordered
from recite.store.log import INDEXED
from recite.store.table import Key

RECORD = "source#"
LISTED_JOB = "job#"
PUBLISHED = INDEXED + "published#"


def sources(account: str) -> Namespace:
    """A passage's `session_id` here is the id of its source, so a scope's sessions select sources."""
    return Namespace(account, "sources", "sources")


def records_partition(account: str) -> str:
    return account_partition(account, "sources")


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

    awaited_characters = OptionalInteger()
    """Set while an import is still sending the text."""
    characters = OptionalInteger()
    """Set, with the fields down to `quarantine`, once the extracted text is in its blob."""
    file_type = OptionalText()
    guessed_encoding = OptionalText()
    size = OptionalInteger()
    masked = Integer(default=0)
    """How many credentials the text held."""
    quarantine = OptionalText()
    """The reason, until someone releases the source."""

    ready = BooleanAttribute(default=False)
    """Its job has succeeded."""
    erasure = OptionalText()
    """The job that is erasing it."""

    @property
    def readable(self) -> bool:
        return self.ready and self.erasure is None


def source_key(account: str, source_id: str) -> Key:
    return Key(records_partition(account), RECORD + source_id)


def published_key(account: str, source_id: str) -> Key:
    """An empty row, written after a source's last passage. No passage is searched without it."""
    return sources(account).key(PUBLISHED + source_id)


def listed_job_key(account: str, created_at: int, job_id: str) -> Key:
    """An empty row, by which ingest jobs are listed in order."""
    return Key(records_partition(account), f"{LISTED_JOB}{ordered(created_at)}#{job_id}")


def source_blobs(account: str, source_id: str) -> str:
    return f"{blob_prefix(account)}sources/{source_id}/"


def text_blob(account: str, source_id: str) -> str:
    """The extracted text, masked, in UTF-8."""
    return source_blobs(account, source_id) + "text"


def original_blob(account: str, source_id: str) -> str:
    """Absent if the file held a credential."""
    return source_blobs(account, source_id) + "original"
