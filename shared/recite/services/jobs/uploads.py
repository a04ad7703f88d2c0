"""Removes uploaded files that nobody will ingest.

S3 honours a form until it expires, even once its file has been read or erased, so it can bring the file back. Each
upload therefore has a marker, which whatever deletes the file deletes too, and a file with no marker is unwanted.
"""

from recite.domain.clock import DAY
from recite.services.runtime import Runtime
from recite.store.blobs import marker_key
from recite.store.item import Item
from recite.store.keys import ordered, shared_partition
from recite.store.table import FIRST, LAST, Delete, Key, key_of, read_range

# A form only has to be valid when its post begins.
POSTING_MS = 300_000
# Outside the accounts, since it must outlive their erasure. Its rows hold only times, hashes and ids.
_VISITS = shared_partition("uploads")
_CLOSED, _EXPIRED = "closed", "expired"


def open_upload(runtime: Runtime, key: str, form_expires_at: int) -> None:
    visits = {_CLOSED: form_expires_at + POSTING_MS, _EXPIRED: form_expires_at + DAY}
    runtime.table.transact([Item.at(Key(_VISITS, f"{ordered(due)}#{why}#{key}")).put() for why, due in visits.items()])
    runtime.blobs.put(marker_key(key), b"")


def remove_unwanted_uploads(runtime: Runtime) -> None:
    """A visit's row goes after its file, so a sweep that is cut short loses none."""
    for visit in map(key_of, read_range(runtime.table, _VISITS, FIRST, ordered(runtime.clock()) + LAST)):
        _, why, key = visit.sk.split("#")
        if why == _EXPIRED or not runtime.blobs.under(marker_key(key)):
            runtime.blobs.delete_prefix(key)
        runtime.table.transact([Delete(visit)])
