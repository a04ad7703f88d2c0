"""The blob port on a folder."""

import hmac
import os
import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from recite.domain.errors import Forbidden, TooLarge, Unavailable
from recite.store.blobs import OUTAGE, UPLOADS, Form, marker_key

UPLOAD_PATH = "/uploads"
UPLOAD_LIFE_SECONDS = 24 * 3600
PARTIAL = ".partial"
SIGNED = ("key", "limit", "expires")


class FolderBlobs:
    """A blob is one file, named by its key with dots for slashes, so no key can lead out of the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._secret = secrets.token_bytes(32)

    def put(self, key: str, data: bytes) -> None:
        # Named after its key, so that what a crash leaves is deleted with its prefix.
        partial = self._path(f"{key}/{secrets.token_hex(8)}{PARTIAL}")
        with _reported():
            self.folder.mkdir(mode=0o700, exist_ok=True)
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(self._path(key))

    def get(self, key: str) -> bytes | None:
        with _reported(), suppress(FileNotFoundError):
            return self._path(key).read_bytes()
        return None

    def under(self, prefix: str) -> list[str]:
        return sorted(path.name.replace(".", "/") for path in self._files(prefix) if path.suffix != PARTIAL)

    def delete_prefix(self, prefix: str) -> None:
        with _reported():
            for path in self._files(prefix):
                path.unlink(missing_ok=True)

    def presign_upload(self, key: str, most_bytes: int, seconds: int) -> Form:
        self.expire_uploads()
        fields = {"key": key, "limit": str(most_bytes), "expires": str(int(time.time()) + seconds)}
        return Form(UPLOAD_PATH, fields | {"signature": self._sign(fields)})

    def receive(self, fields: Mapping[str, str], data: bytes) -> None:
        """Store what was posted with a form from `presign_upload`."""
        is_ours = hmac.compare_digest(self._sign(fields).encode(), fields.get("signature", "").encode())
        if not is_ours or int(fields["expires"]) < time.time():
            raise Forbidden("The upload's fields were changed, or have expired. Ask for a new upload.")
        if self.get(marker_key(fields["key"])) is None:
            raise Forbidden("This upload has been ingested or erased. Ask for a new upload.")
        if len(data) > int(fields["limit"]):
            raise TooLarge(f"The file is over this upload's limit of {fields['limit']} bytes.")
        self.put(fields["key"], data)

    def expire_uploads(self) -> None:
        """What the bucket's lifecycle rule does."""
        for path in self.folder.glob(f"*.{UPLOADS}.*"):
            with _reported(), suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - UPLOAD_LIFE_SECONDS:
                    path.unlink()

    def _sign(self, fields: Mapping[str, str]) -> str:
        return hmac.new(self._secret, repr([fields.get(name) for name in SIGNED]).encode(), "sha256").hexdigest()

    def _path(self, key: str) -> Path:
        return self.folder / key.replace("/", ".")

    def _files(self, prefix: str) -> list[Path]:
        start = prefix.replace("/", ".")
        with _reported(), suppress(FileNotFoundError):
            return [self.folder / name for name in os.listdir(self.folder) if name.startswith(start)]
        return []


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(OUTAGE) from error
