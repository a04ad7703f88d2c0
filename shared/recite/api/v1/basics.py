"""What every /v1 body is made of: closed objects, RFC 3339 times and numbered pages."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, model_validator

from recite.api.fields import NotBoolean
from recite.api.paging import fill
from recite.domain.errors import TooLarge

WORKSPACE = "default"
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
M = TypeVar("M", bound=BaseModel)


def to_ms(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta(milliseconds=1)


def from_ms(ms: int) -> datetime:
    return EPOCH + timedelta(milliseconds=ms)


def rfc3339(ms: int) -> str:
    return from_ms(ms).isoformat(timespec="milliseconds" if ms % 1000 else "seconds").replace("+00:00", "Z")


def _parse_time(given: Any) -> datetime:
    try:
        # The plus of an offset arrives as a space when it is typed into a query string.
        text = re.sub(r"(:\d\d(?:\.\d+)?) (\d\d:\d\d)$", r"\1+\2", given.strip().upper())
        moment = datetime.fromisoformat(text)
    except (AttributeError, ValueError):
        raise ValueError("must be an RFC 3339 time or a date, such as 2025-03-01T09:30:00Z or 2025-03-01") from None
    if not 1800 <= moment.year <= 9000:
        raise ValueError("must lie between the years 1800 and 9000")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


When = Annotated[datetime, BeforeValidator(lambda given: given if isinstance(given, datetime) else _parse_time(given))]
"""A time in a request."""
Time = Annotated[int, PlainSerializer(rfc3339, return_type=str)]
"""A time in a reply: milliseconds here, RFC 3339 on the wire."""


class Closed(BaseModel):
    """A /v1 body. Unknown fields are refused, and null means the default."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, body: Any) -> Any:
        if not isinstance(body, dict):
            raise ValueError("must be a JSON object")
        return {name: value for name, value in body.items() if value is not None or name not in cls.model_fields}


class Paged(Closed):
    page: Annotated[int, Field(ge=1, le=10**9), NotBoolean] = 1
    page_size: Annotated[int, Field(ge=1, le=200), NotBoolean] = 100

    @property
    def start(self) -> int:
        return (self.page - 1) * self.page_size

    @property
    def end(self) -> int:
        return self.start + self.page_size


class Page(BaseModel, Generic[M]):
    items: list[M]
    total: int
    page: int
    size: int


def page_of(items: Iterable[M], total: int, asked: Paged) -> Page[M]:
    taken, more = fill(items)
    if more:
        raise TooLarge(f"This page is too large to return. Use a smaller page_size: {len(taken)} items would fit.")
    return Page(items=taken, total=total, page=asked.page, size=asked.page_size)
