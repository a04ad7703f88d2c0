"""Everything that the client raises. No message holds the key."""

from dataclasses import dataclass, field


class ReciteError(Exception):
    pass


class Misconfigured(ReciteError):
    """The URL or the key is missing or malformed."""


class InvalidArgument(ReciteError, ValueError):
    """The request could not be written, so nothing was sent."""


class Unreachable(ReciteError):
    """No reply came. A write may or may not have been stored."""


@dataclass(eq=False)
class Refused(ReciteError):
    """A reply other than the one asked for."""

    status: int
    message: str
    code: str | None = None
    """Such as `revision_conflict`. `/mem` has no codes."""
    issues: dict[str, str] = field(default_factory=dict)
    """What is wrong with each field at fault, by its path."""
    request_id: str | None = None
    reason: str | None = None
    """`no_route` or `key_expired`: causes that have no code of their own."""
    retry_after: float | None = None
    """In seconds."""
    record: int | None = None
    """The place in an import's batch of the record at fault."""

    def __str__(self) -> str:
        return f"{self.message} (HTTP {self.status})"


class NotRecite(Refused):
    """Something else answered, such as a proxy or a sign-in page."""


class Invalid(Refused):
    """400: see `issues`."""


class Unauthorized(Refused):
    """401: the key is unknown, revoked or expired."""


class Forbidden(Refused):
    """403: the key may not do this."""


class NotFound(Refused):
    """404."""


class Conflict(Refused):
    """409: a name is taken, a revision is not the latest, or an idempotency key was used for another body."""


class Stale(Refused):
    """412: `if_match` no longer holds."""


class TooLarge(Refused):
    """413."""


class RateLimited(Refused):
    """429, after any retries: see `retry_after`."""


class ServerError(Refused):
    """500 or above, after any retries."""
