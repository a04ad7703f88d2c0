"""The hook's standard streams, any of which the agent may have closed."""

import os
import sys
from typing import TextIO

import click

from recite_cli.display.text import printable


def read_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise click.ClickException("It takes a hook event on standard input. See `recite hook --help`.")
    # Unbuffered: a thread that the deadline leaves inside a buffered read aborts the interpreter at exit.
    data: bytes = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer).read()
    return data


def give(reply: str) -> None:
    if not _write(sys.stdout, reply):
        report("Standard output is closed, so the reply was not given.")


def report(problem: str) -> None:
    _write(sys.stderr, f"recite hook: {printable(problem)}")


def _write(stream: TextIO | None, line: str) -> bool:
    """In UTF-8, which the agent reads whatever the locale."""
    if stream is None:
        return False
    try:
        click.echo(line.encode(errors="replace"), stream)
    except OSError:
        # Python flushes again at exit, and would turn a second failure into the status 120.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return False
    return True
