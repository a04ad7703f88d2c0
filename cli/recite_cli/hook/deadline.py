"""One limit on all that a hook waits for. A socket's timeout covers neither a name lookup nor a reply that trickles."""

from collections.abc import Callable
from threading import Thread
from typing import TypeVar

import click

T = TypeVar("T")


def within(seconds: float, work: Callable[[], T]) -> T:
    """Work that is late is left running, to end with the process."""
    results: list[T] = []
    errors: list[Exception] = []

    def run() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)

    thread = Thread(target=run, daemon=True)
    thread.start()
    thread.join(seconds)
    if errors:
        raise errors[0]
    if not results:
        raise click.ClickException(f"Gave up after {seconds} s. Check the server, or raise --timeout.")
    return results[0]
