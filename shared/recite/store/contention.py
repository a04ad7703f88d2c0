"""Optimistic concurrency: work that loses a race reads again and decides again."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar, cast

from tenacity import RetryCallState, retry, retry_if_exception_type, wait_random_exponential

from recite.domain.errors import Unavailable
from recite.store.deadline import may_retry
from recite.store.table import Conflict, Erasing

RETRY_SECONDS = 20
# Most erasures are over by then, so a write that follows one at once still succeeds.
ERASURE_WAIT_SECONDS = 5

F = TypeVar("F", bound=Callable[..., Any])


def _met_erasure(state: RetryCallState) -> bool:
    return state.outcome is not None and isinstance(state.outcome.exception(), Erasing)


def _out_of_patience(state: RetryCallState) -> bool:
    patience = ERASURE_WAIT_SECONDS if _met_erasure(state) else RETRY_SECONDS
    return (state.seconds_since_start or 0) >= patience or not may_retry()


def _give_up(state: RetryCallState) -> NoReturn:
    if _met_erasure(state):
        raise Unavailable("This memory is being erased. Try again when the erasure has finished.")
    raise Unavailable("Too many requests are changing this memory at once. Nothing was changed; try again.")


_retrying = retry(
    retry=retry_if_exception_type(Conflict),
    wait=wait_random_exponential(multiplier=0.005, max=0.4),
    stop=_out_of_patience,
    retry_error_callback=_give_up,
)


def retry_on_conflict(work: F) -> F:
    # The cast keeps the type variables of a generic function, which tenacity's own signature loses.
    return cast(F, _retrying(work))
