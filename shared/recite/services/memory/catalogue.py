"""Which sources of a namespace may be searched, what stands for each replaced one, and hashes of their metadata."""

import json
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from recite.store.keys import digest
from recite.store.source_items import ALIAS, PUBLISHED, PublishedItem
from recite.store.table import Row, key_of


class Published(NamedTuple):
    lineage: str | None
    tags: frozenset[str]
    """One for each field of its metadata."""


def tags_of(metadata: Mapping[str, Any]) -> frozenset[str]:
    """Equal JSON values give equal tags, whatever the order of keys and however numbers and accents are written."""
    plain = json.loads(json.dumps(metadata), parse_float=lambda text: int(n) if (n := float(text)).is_integer() else n)
    fields = (json.dumps(each, sort_keys=True, ensure_ascii=False) for each in plain.items())
    return frozenset(digest(unicodedata.normalize("NFC", each)) for each in fields)


class Catalogue:
    def __init__(self) -> None:
        self.published: dict[str, Published] = {}
        self._lineages: dict[str, str] = {}
        """By the id of each replaced source."""

    def __len__(self) -> int:
        return len(self.published) + len(self._lineages)

    def choose(self, source_ids: Iterable[str] | None, tags: frozenset[str]) -> set[str]:
        """Those with all the tags, among `source_ids` and their replacements, or else among all."""
        named = set(self.published if source_ids is None else source_ids)
        if lineages := {self._lineages[name] for name in named & self._lineages.keys()}:
            named |= {name for name, each in self.published.items() if each.lineage in lineages}
        return {name for name in named & self.published.keys() if tags <= self.published[name].tags}

    def put(self, row: Row) -> None:
        sk = key_of(row).sk
        if sk.startswith(PUBLISHED):
            item = PublishedItem.of(row)
            self.published[sk.removeprefix(PUBLISHED)] = Published(item.lineage, tags_of(item.metadata))
        else:
            lineage, source_id = sk.removeprefix(ALIAS).split("#")
            self._lineages[source_id] = lineage

    def drop(self, sk: str) -> None:
        source_id = sk.rpartition("#")[2]
        if sk.startswith(PUBLISHED):
            self.published.pop(source_id, None)
        elif sk == f"{ALIAS}{self._lineages.get(source_id)}#{source_id}":
            del self._lineages[source_id]

    def dump(self) -> object:
        return self.published, self._lineages

    def restore(self, dumped: Any) -> None:
        published, self._lineages = dumped
        self.published = {name: Published(lineage, frozenset(tags)) for name, (lineage, tags) in published.items()}
