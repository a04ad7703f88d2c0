"""What every stored item has in common, and the attribute types that items are made of."""

import json
import secrets
from typing import Any, Self

from pynamodb.attributes import Attribute, UnicodeAttribute
from pynamodb.constants import BINARY, NULL, NUMBER, STRING
from pynamodb.models import Model

from recite.store.table import ABSENT, Check, Delete, Key, Put, Row, Table

FORMAT = 3
"""The latest that this release reads. A row gets it only if the release before would misread that row."""
COMMON_FORMAT = 2
"""That of every other row, so that a rollback still reads it."""


class Integer(Attribute[int]):
    attr_type = NUMBER

    def serialize(self, value: int) -> str:
        return str(value)

    def deserialize(self, value: str) -> int:
        return int(value)


class OptionalInteger(Attribute[int | None]):
    attr_type = NUMBER

    def __init__(self) -> None:
        super().__init__(null=True)

    def serialize(self, value: int) -> str:
        return str(value)

    def deserialize(self, value: str) -> int:
        return int(value)


class OptionalText(Attribute[str | None]):
    attr_type = STRING

    def __init__(self) -> None:
        super().__init__(null=True)


class OptionalBytes(Attribute[bytes | None]):
    attr_type = BINARY

    def __init__(self) -> None:
        super().__init__(null=True)


class Json(Attribute[Any]):
    """Unlike pynamodb's own, it keeps text as plain UTF-8, so that an operator can search for it."""

    attr_type = STRING

    def serialize(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    def deserialize(self, value: str) -> Any:
        return json.loads(value)


def new_guard() -> int:
    """Random, so that a row deleted and made again never passes for the one that a slow writer read."""
    return secrets.randbits(52) + 1


def _read(attribute: Attribute[Any], typed: dict[str, Any] | None) -> Any:
    if typed and NULL not in typed:
        return attribute.deserialize(attribute.get_value(typed))
    return attribute.default() if callable(attribute.default) else attribute.default


class Item(Model):
    """Items only describe rows. All reading and writing goes through the table port."""

    pk = UnicodeAttribute(hash_key=True)
    sk = UnicodeAttribute(range_key=True)
    format = Integer(default=COMMON_FORMAT)
    guard = OptionalInteger()

    @classmethod
    def at(cls, key: Key, /, **attributes: Any) -> Self:
        return cls(key.pk, key.sk, **attributes)

    @classmethod
    def of(cls, row: Row) -> Self:
        # pynamodb's `from_raw_data` sets each attribute up to three times, and took a quarter of a recall.
        item = cls.__new__(cls)
        item.attribute_values = {name: _read(each, row.get(name)) for name, each in cls.get_attributes().items()}
        if item.format > FORMAT:
            raise RuntimeError(f"This data has format {item.format}, from a later release. Upgrade Recite.")
        return item

    @classmethod
    def find(cls, table: Table, key: Key) -> Self | None:
        row = table.get(key)
        return None if row is None else cls.of(row)

    @property
    def address(self) -> Key:
        return Key(self.pk, self.sk)

    @property
    def fields(self) -> dict[str, Any]:
        """Every attribute by name, with None for those that are not set."""
        return {name: getattr(self, name) for name in self.get_attributes()}

    def put(self) -> Put:
        """Write whatever is there now."""
        return Put(self.serialize())

    def put_if_unchanged(self) -> Put:
        """Write only over the row that this item was read from, or, for a new item, over nothing."""
        expected, self.guard = self.guard or ABSENT, new_guard()
        return Put(self.serialize(), expected)

    def delete_if_unchanged(self) -> Delete:
        return Delete(self.address, self.guard or ABSENT)

    def check_unchanged(self) -> Check:
        return Check(self.address, self.guard or ABSENT)
