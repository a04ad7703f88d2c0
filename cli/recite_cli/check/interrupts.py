"""Ctrl-C, held back while a write is on its way: an erasure that overtook the write would miss it."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

import click

SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Interrupts:
    def __init__(self) -> None:
        self._holding = self._pending = False

    @contextmanager
    def caught(self) -> Iterator[None]:
        """A request to terminate, as when a CI job is cancelled, counts as Ctrl-C."""
        before = [signal.signal(each, self._receive) for each in SIGNALS]
        try:
            yield
        finally:
            for each, handler in zip(SIGNALS, before, strict=True):
                signal.signal(each, handler)

    @contextmanager
    def held(self) -> Iterator[None]:
        """The first takes effect after the block, and a second at once."""
        self._holding = True
        try:
            yield
        finally:
            self._holding, pending, self._pending = False, self._pending, False
            if pending:
                raise KeyboardInterrupt

    def _receive(self, _signal: int, _frame: FrameType | None) -> None:
        if self._pending or not self._holding:
            raise KeyboardInterrupt
        self._pending = True
        click.echo("Waiting for a request under way. Press Ctrl-C again to stop waiting.", err=True)
