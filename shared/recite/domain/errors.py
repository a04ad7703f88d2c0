"""Why a request is refused. Each message is a sentence for the caller that names the cause."""


class Refusal(Exception):
    """The web layer maps each kind to a status and a code."""


class Invalid(Refusal):
    pass


class InvalidRecord(Invalid):
    """`index` is the record's place in its batch."""

    def __init__(self, index: int, problem: str) -> None:
        super().__init__(f"records[{index}]: {problem}")
        self.index = index


class UnsupportedWorkspace(Refusal):
    pass


class InvalidSource(Refusal):
    """A source id is missing, foreign or not yet readable."""


class Unauthorized(Refusal):
    pass


class KeyExpired(Unauthorized):
    pass


class Forbidden(Refusal):
    pass


class WrongCredential(Refusal):
    """The credential is of a kind that this route never takes."""


class NotFound(Refusal):
    pass


class Taken(Refusal):
    """The name belongs to something else."""


class Stale(Refusal):
    """The caller's `If-Match` names a version that is not the present one."""


class RevisionConflict(Refusal):
    """The caller's `head_revision` is not the present one."""


class IdempotencyConflict(Refusal):
    """The idempotency key was first used with another body."""


class RateLimited(Refusal):
    pass


class TooLarge(Refusal):
    pass


class Unavailable(Refusal):
    """A passing outage or contention: the same request may succeed later."""


class Misconfigured(Exception):
    """A setting is wrong. The message names it and the fix, and never quotes a secret."""
