"""What every record is made of."""

from datetime import UTC, datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field

from recite.api.v1.basics import to_ms
from recite.domain.clock import END_OF_TIME
from recite.domain.errors import Invalid

# A request may give the years 1800 to 9000, in any time zone.
_EARLIEST, _LATEST = (to_ms(datetime(year, 1, 1, tzinfo=UTC)) for year in (1799, 9002))

Moment = Annotated[int, Field(ge=_EARLIEST, le=_LATEST)]
AnyDate = Annotated[int, Field(ge=to_ms(datetime.min.replace(tzinfo=UTC)), le=to_ms(datetime.max.replace(tzinfo=UTC)))]
"""A date that someone spoke of."""
Since1970 = Annotated[int, Field(ge=0, le=_LATEST)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Order = Annotated[int, Field(gt=0, lt=END_OF_TIME // 2)]
"""When something was written, in microseconds. It orders lists, whatever dates their items were given."""
Uuid = Annotated[str, Field(pattern=r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")]
Actor = Annotated[str, Field(min_length=1, max_length=300, pattern=r"^[^\x00-\x1f\x7f]*$")]
"""The id of the key that made a change."""


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @classmethod
    def stored(cls, fields: dict[str, Any], /, **others: Any) -> Self:
        """From what is stored. It is not validated, so that no later rule can keep data from leaving."""
        given = fields | others
        return cls.model_construct(**{name: given[name] for name in cls.model_fields if name in given})


class BadRecord(Invalid):
    """A record that is well formed, but disagrees with another or with what is stored."""

    def __init__(self, record: Strict, problem: str) -> None:
        super().__init__(problem)
        self.record = record
