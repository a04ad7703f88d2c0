"""What the server holds of a folder. A source's metadata names the folder that sent it, and nothing else does."""

import hashlib
import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from recite_cli.folder.listing import Listing
from recite_client.polling import UNFINISHED

FOLDER_KEY = "recite_folder"


def default_name(root: Path) -> str:
    """Tells one `docs` from another, and does not show the path to those who read citations."""
    path = unicodedata.normalize("NFC", os.path.normcase(root)).encode(errors="replace")
    return f"{_stem(root)}-{hashlib.sha256(path).hexdigest()[:8]}"


def folder_of(source: Any) -> Any:
    return source["metadata"].get(FOLDER_KEY)


class Stored:
    def __init__(self, sources: Iterable[Any], folder: str) -> None:
        self._folder = folder
        self._versions: dict[str, list[Any]] = defaultdict(list)
        for source in sorted(sources, key=lambda each: each["createdAt"]):
            if source["documentId"]:
                self._versions[source["documentId"]].append(source)

    def serving(self, document_id: str) -> Any:
        return next((each for each in self._versions[document_id] if each["status"] == "succeeded"), None)

    def same_as(self, document_id: str, data: bytes, metadata: Mapping[str, str]) -> Any:
        """The version whose outcome sending `data` would only repeat, if there is one."""
        versions, content_hash = self._versions[document_id], hashlib.sha256(data).hexdigest()
        if not versions:
            return None
        latest = versions[-1]
        # A version that is on its way will replace the one that serves.
        candidates = [latest] if latest["status"] in UNFINISHED else [self.serving(document_id), latest]
        for source in filter(None, candidates):
            is_same = source["contentHash"] == content_hash and _given_metadata(source) == metadata
            if is_same and not (source["status"] == "failed" and source["failure"]["retryable"]):
                return source
        return None

    def own(self) -> dict[str, list[Any]]:
        """The versions that this folder sent, by document id."""
        sent = {name: [v for v in each if folder_of(v) == self._folder] for name, each in self._versions.items()}
        return {name: versions for name, versions in sorted(sent.items()) if versions}

    def gone(self, listing: Listing) -> dict[str, list[Any]]:
        return {name: versions for name, versions in self.own().items() if not listing.may_hold(name)}

    def namesakes(self, root: Path, listing: Listing) -> Counter[str]:
        """Counts the documents that are not in `root`, but may have been sent from it before it moved."""
        folders = (folder_of(each[-1]) for name, each in self._versions.items() if each and not listing.may_hold(name))
        others = (each for each in folders if isinstance(each, str) and each != self._folder)
        return Counter(each for each in others if each.rpartition("-")[0] == _stem(root))


def _given_metadata(source: Any) -> dict[str, Any]:
    return {key: value for key, value in source["metadata"].items() if key != FOLDER_KEY}


def _stem(root: Path) -> str:
    """Safe to paste into a shell."""
    return "".join(each if each.isalnum() else "_" for each in unicodedata.normalize("NFC", root.name))
